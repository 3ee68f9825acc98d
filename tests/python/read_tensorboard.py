"""Prints the scalars that TensorBoard finds in a run, as {tag: [[step, value], ...]}."""

import json
import sys
from pathlib import Path

from tensorboard.backend.event_processing.event_accumulator import EventAccumulator


def main() -> None:
    events = EventAccumulator(str(Path(sys.argv[1]) / "tensorboard"))
    events.Reload()
    tags = events.Tags()["scalars"]
    print(json.dumps({tag: [[point.step, point.value] for point in events.Scalars(tag)] for tag in tags}))


if __name__ == "__main__":
    main()
