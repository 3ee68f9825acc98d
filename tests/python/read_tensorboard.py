"""Prints what each of TensorBoard's loaders finds in a run, as {loader: {tag: [[step, value], ...]}}."""

import json
import sys
import time
from pathlib import Path
from typing import Any

from tensorboard.backend.event_processing import data_provider, plugin_event_multiplexer
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tensorboard.context import RequestContext
from tensorboard.data import server_ingester
from tensorboard.util import grpc_util

Curves = dict[str, list[list[float]]]


def by_accumulator(folder: str) -> Curves:
    events = EventAccumulator(folder)
    events.Reload()
    return {
        tag: [[point.step, point.value] for point in events.Scalars(tag)] for tag in events.Tags()["scalars"]
    }


def scalars(provider: Any) -> Curves:
    runs = provider.read_scalars(RequestContext(), experiment_id="", plugin_name="scalars", downsample=1000)
    return {tag: [[point.step, point.value] for point in points] for tag, points in runs.get(".", {}).items()}


def by_python(folder: str) -> Curves:
    events = plugin_event_multiplexer.EventMultiplexer(tensor_size_guidance={"scalars": 1000})
    events.AddRunsFromDirectory(folder).Reload()
    return scalars(data_provider.MultiplexerDataProvider(events, folder))


def by_rust(folder: str, last_step: float) -> Curves:
    """The data server listens on loopback, and loads in the background."""
    binary = server_ingester.get_server_binary()
    security = grpc_util.ChannelCredsType.LOCAL
    server = server_ingester.SubprocessServerDataIngester(
        binary, folder, reload_interval=0, channel_creds_type=security
    )
    server.start()
    for _ in range(600):
        found = scalars(server.data_provider)
        if found and all(
            points[-1][0] == last_step for points in (found["run/games"], found["earlier/score"])
        ):
            return found
        time.sleep(0.1)
    return found


def main() -> None:
    folder = str(Path(sys.argv[1]) / "tensorboard")
    found = {"accumulator": by_accumulator(folder), "python": by_python(folder)}
    found["rust"] = by_rust(folder, found["python"]["run/games"][-1][0])
    print(json.dumps(found))


if __name__ == "__main__":
    main()
