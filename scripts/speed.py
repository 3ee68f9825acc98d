#!/usr/bin/env python3
"""Measures kwet's self-play, search and perft beside Fairy-Stockfish's search and perft, in turns.

Run it on a quiet machine: scripts/speed.py [KWET [FAIRY_STOCKFISH]]
The second is target/fairy-stockfish by default, which scripts/build-fairy-stockfish.sh can make.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time

ROUNDS = 3
SECONDS = 4
PERFT_DEPTH = 5
# For both engines. It is Fairy-Stockfish's default.
HASH_MEGABYTES = 16
GAMES = ["sittuyin", "maya", "kyarkwet"]
# A network that knows nothing searches shallow trees, and is faster than one in a real run.
GENERATIONS = 6
# The first move of a championship game, and a middlegame from another.
POSITIONS = [
    "4r1r1/2knns2/2sfpppp/pppp4/4PPPP/PPPPFSN1/2S1NK2/1R1R4[] w - - 0 1",
    "4rr2/2k2s2/3f2p1/ppP2sN1/8/P1PSn3/3KN3/5RR1[] w - - 0 15",
]


def ask(engine: list[str], fen: str, command: str, last_word: str) -> tuple[list[list[str]], float]:
    """The words of each line of the engine's answer, and the seconds that it took."""
    with subprocess.Popen(engine, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def exchange(text: str, until: str) -> list[list[str]]:
            assert process.stdin and process.stdout
            process.stdin.write(text + "\n")
            process.stdin.flush()
            lines = []
            for words in map(str.split, process.stdout):
                lines.append(words)
                if words[:1] == [until]:
                    return lines
            sys.exit(f"{engine[0]} stopped before it said {until}")

        exchange("uci\nsetoption name UCI_Variant value sittuyin", "uciok")
        exchange(f"setoption name Hash value {HASH_MEGABYTES}\nposition fen {fen}\nisready", "readyok")
        started = time.perf_counter()
        return exchange(command, last_word), time.perf_counter() - started


def search_speed(engine: list[str]) -> float:
    """Nodes a second, as the engine last reported them in each position."""

    def speed(fen: str) -> float:
        lines, _ = ask(engine, fen, f"go movetime {1000 * SECONDS // len(POSITIONS)}", "bestmove")
        return next(float(words[words.index("nps") + 1]) for words in reversed(lines) if "nps" in words)

    return statistics.mean(map(speed, POSITIONS))


def run(kwet: str, *arguments: object) -> dict[str, float]:
    command = [kwet, *map(str, arguments), "--json"]
    result: dict[str, float] = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return result


def perft_ratio(kwet: str, engine: str, fen: str) -> float:
    lines, seconds = ask([engine], fen, f"go perft {PERFT_DEPTH}", "Nodes")
    ours = run(kwet, "perft", "sittuyin-modern", PERFT_DEPTH, "--fen", fen)
    if ours["nodes"] != int(lines[-1][-1]):
        sys.exit(f"perft differs in {fen}: {ours['nodes']} against {lines[-1][-1]}")
    return seconds / ours["seconds"]


def loop_speed(bench: dict[str, float]) -> float:
    """Positions a second of self-play and training together."""
    share = bench["selfplay_seconds"] / (bench["selfplay_seconds"] + bench["training_seconds"])
    return bench["positions_per_second"] * share


def measure(kwet: str, engine: str, runs: str) -> dict[str, float]:
    peer, own = search_speed([engine]), search_speed([kwet, "engine"])
    figures = {
        "Fairy-Stockfish's Sittuyin nodes a second": peer,
        "alpha-beta, builtin: nodes a second": own,
        "alpha-beta, builtin: times Fairy-Stockfish's nodes": own / peer,
    }

    def bench(rules: str, model: str, threads: int) -> dict[str, float]:
        return run(kwet, "bench", rules, "--model", model, "--threads", threads, "--seconds", SECONDS)

    two = bench("sittuyin", f"{runs}/sittuyin", 2)
    benches = {f"{rules}, default": bench(rules, f"{runs}/{rules}", 1) for rules in GAMES}
    benches |= {f"{rules}, builtin": bench(rules, "builtin", 1) for rules in GAMES}
    one = benches["sittuyin, default"]
    for model, speeds in benches.items():
        name = f"{model}, width {speeds['width']}:"
        figures[f"{name} simulations a second"] = speeds["sims_per_second"]
        figures[f"{name} times Fairy-Stockfish's nodes"] = speeds["sims_per_second"] / peer
        figures[f"{name} training samples a second"] = speeds["train_samples_per_second"]
    figures["two threads over one, in self-play"] = two["sims_per_second"] / one["sims_per_second"]
    figures["two threads over one, with training"] = loop_speed(two) / loop_speed(one)
    for number, fen in enumerate(POSITIONS, 1):
        figures[f"perft of position {number}, times Fairy-Stockfish's"] = perft_ratio(kwet, engine, fen)
    return figures


def main() -> None:
    kwet = sys.argv[1] if len(sys.argv) > 1 else "target/release/kwet"
    engine = sys.argv[2] if len(sys.argv) > 2 else "target/fairy-stockfish"
    if not shutil.which(engine):
        sys.exit(f"{engine} is missing; build it with scripts/build-fairy-stockfish.sh {engine}")
    with tempfile.TemporaryDirectory() as runs:
        for rules in GAMES:
            flags = ["--run", f"{runs}/{rules}", "--generations", GENERATIONS, "--device", "cpu"]
            run(kwet, "train", rules, *flags)
        rounds = [measure(kwet, engine, runs) for _ in range(ROUNDS)]
    print(f"Medians of {ROUNDS}, with the range. One thread, unless it says two.")
    for name in rounds[0]:
        values = sorted(figures[name] for figures in rounds)
        form = ",.0f" if values[0] > 1000 else ".2f"
        print(f"{name}: {statistics.median(values):{form}} ({values[0]:{form}} to {values[-1]:{form}})")


if __name__ == "__main__":
    main()
