"""A run's self-play games as batches to train on."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._kwet import Samples


def read_shards(
    path: str | os.PathLike[str], batch_size: int = 1024, seed: int | None = 0
) -> Iterator[dict[str, NDArray[Any]]]:
    """Every position of a run, a folder of shards or a shard, oldest shard first.

    Each shard is shuffled, unless `seed` is None, and its last batch may be short. A batch has the inputs of
    `Board.inputs`, and the targets `wdl` and `policy`.
    """
    path = Path(path)
    files = [path] if path.is_file() else sorted([*path.glob("*.shard"), *path.glob("shards/*.shard")])
    if not files:
        raise ValueError(f"there is no shard at {path}")
    if batch_size < 1:
        raise ValueError("batch_size must be at least 1")

    def batches() -> Iterator[dict[str, NDArray[Any]]]:
        rng = np.random.default_rng(seed)
        for samples in map(Samples, files):
            rows = np.arange(len(samples)) if seed is None else rng.permutation(len(samples))
            for first in range(0, len(rows), batch_size):
                yield samples.batch(rows[first : first + batch_size].tolist())

    return batches()
