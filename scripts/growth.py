#!/usr/bin/env python3
"""Measures how kwet's time and memory grow when a job is ten times as large.

Run it on a quiet machine, on Linux: scripts/growth.py [KWET]
"""

import os
import resource
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

KWET = str(Path(sys.argv[1] if len(sys.argv) > 1 else "target/release/kwet").resolve())
CAPS = {resource.RLIMIT_DATA: 1 << 30, resource.RLIMIT_CPU: 300}
ANALYSE = "analyse input --player builtin,nodes=1 --threads 1"
GAME = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 *\n\n"
TINY_RUN = (
    "train kyarkwet --run run --threads 1 --set network.width=32 --set selfplay.games_per_round=1"
    " --set selfplay.simulations=2 --set generation.rounds=1 --set evaluation.games=0 --set replay.window=200"
)


def apply_caps() -> None:
    for kind, most in CAPS.items():
        resource.setrlimit(kind, (most, most))


def kwet(line: str, status: int = 0) -> tuple[float, float]:
    """The seconds of processor time, and the peak megabytes."""
    quiet = subprocess.DEVNULL
    process = subprocess.Popen([KWET, *shlex.split(line)], stdout=quiet, stderr=quiet, preexec_fn=apply_caps)
    _, ending, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(ending) != status:
        sys.exit(f"kwet {line} ended with status {os.waitstatus_to_exitcode(ending)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def on_file(line: str, part: str, copies: int, status: int = 0) -> tuple[float, float]:
    with open("input", "w") as file:
        file.writelines(part for _ in range(copies))
    return kwet(line, status)


def after(first: str, line: str) -> tuple[float, float]:
    kwet(first)
    return kwet(line)


def study(games: int) -> str:
    """Kyar Kwet has seven first moves."""
    return f"openings kyarkwet --player random --games {games // 7} --out study --threads 1"


JOBS: list[tuple[str, int, Callable[[int], tuple[float, float]]]] = [
    ("Plies of one game, in `analyse`", 6000, lambda n: on_file(ANALYSE, "Nf3 Nf6 Ng1 Ng8\n", n // 4)),
    ("Games, in `analyse`", 1000, lambda n: on_file(ANALYSE, GAME, n)),
    (
        "The same, under two rules by turns",
        1000,
        lambda n: on_file(ANALYSE, f'[Variant "maya"]\n{GAME}{GAME}', n // 2),
    ),
    ("Lines of a list of squares, refused", 10_000, lambda n: on_file(ANALYSE, "(My): C2 / B6\n", n, 2)),
    ("Games of a match's book", 10_000, lambda n: on_file("match chess random random --book input", GAME, n)),
    ("Games of a study, resumed", 7000, lambda n: after(study(n), study(n))),
    ("Tiny generations of a run", 300, lambda n: kwet(f"{TINY_RUN} --generations {n}")),
    (
        "Self-play games, exported",
        1000,
        lambda n: after(
            f"{TINY_RUN} --set selfplay.games_per_round=100 --generations {n // 100}",
            f"inspect run --games {n} --pgn games.pdn",
        ),
    ),
]


def measured(job: Callable[[int], tuple[float, float]], size: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        seconds, megabytes = job(size)
    return f"{seconds:.2f} s, {megabytes:.0f} MB"


if __name__ == "__main__":
    print("| Job | Size | Cost | At ten times the size |\n|---|---:|---:|---:|")
    for name, size, job in JOBS:
        print(f"| {name} | {size:,} | {measured(job, size)} | {measured(job, 10 * size)} |", flush=True)
