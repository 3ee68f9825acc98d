"""A folder from `kwet export`, for any game: its indices by name, and its network."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

Code = tuple[int, int, int]


class Space:
    """The features, or one head's rows or kinds."""

    def __init__(self, described: dict[str, Any]) -> None:
        self.size: int = described["size"]
        self.blocks = {block["name"]: block for block in described["blocks"]}

    def __call__(self, name: str, **values: int) -> int:
        """The index in the block `name` that has these values on its axes."""
        block = self.blocks[name]
        assert all(0 <= values[axis["name"]] < axis["size"] for axis in block["axes"]), (name, values)
        return int(block["offset"] + sum(values[axis["name"]] * axis["stride"] for axis in block["axes"]))


class Model:
    def __init__(self, folder: Path, *layouts: str) -> None:
        """`layouts` are the feature layouts that the caller was written for."""
        manifest = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))
        if manifest["layout"] not in layouts:
            raise ValueError(f"{folder} has the layout {manifest['layout']}, and not {' or '.join(layouts)}")
        heads = manifest["heads"].items()
        self.options: dict[str, str] = manifest["options"]
        self.feature = Space(manifest["features"])
        self.rows = {name: Space(head["rows"]) for name, head in heads}
        self.kinds = {name: Space(head["kinds"]) for name, head in heads}
        self.phases = {name: head["phase"] for name, head in heads}
        self.session = onnxruntime.InferenceSession(folder / "model.onnx")

    def run(self, features: list[int], codes: list[Code], head: str) -> tuple[list[float], list[float]]:
        """The mover's chances of a win, a draw and a loss, and the probability of each action."""
        inputs = {
            "features": np.bincount(features, minlength=self.feature.size)[None].astype(np.float32),
            "actions": np.array([codes], np.int32),
            "phase": np.array([self.phases[head]], np.int32),
        }
        [wdl], [logits] = self.session.run(["wdl", "logits"], inputs)
        weights = np.exp(logits - logits.max())
        return wdl.tolist(), (weights / weights.sum()).tolist()
