#!/usr/bin/env python3
"""Measures kwet's self-play beside Fairy-Stockfish's search, in turns, on one thread.

Run it on a quiet machine: scripts/speed.py [KWET [FAIRY_STOCKFISH]]
"""

import json
import shutil
import statistics
import subprocess
import sys

ROUNDS = 3
SECONDS = 4
# The first move of a championship game, and a middlegame from another.
POSITIONS = [
    "4r1r1/2knns2/2sfpppp/pppp4/4PPPP/PPPPFSN1/2S1NK2/1R1R4[] w - - 0 1",
    "4rr2/2k2s2/3f2p1/ppP2sN1/8/P1PSn3/3KN3/5RR1[] w - - 0 15",
]


def search_speed(engine: str, fen: str) -> float:
    """Nodes a second, as the engine last reported them."""
    with subprocess.Popen([engine], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdin and process.stdout
        process.stdin.write(f"uci\nsetoption name UCI_Variant value sittuyin\nposition fen {fen}\n")
        process.stdin.write(f"go movetime {1000 * SECONDS // len(POSITIONS)}\n")
        process.stdin.flush()
        speeds = []
        for words in map(str.split, process.stdout):
            if "nps" in words:
                speeds.append(float(words[words.index("nps") + 1]))
            if words[:1] == ["bestmove"]:
                break
    return speeds[-1]


def bench(kwet: str, rules: str) -> dict[str, float]:
    command = [kwet, "bench", rules, "--threads", "1", "--seconds", str(SECONDS), "--json"]
    result: dict[str, float] = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return result


def main() -> None:
    kwet = sys.argv[1] if len(sys.argv) > 1 else "target/release/kwet"
    engine = sys.argv[2] if len(sys.argv) > 2 else shutil.which("fairy-stockfish")
    engine = engine or "/usr/games/fairy-stockfish"
    peer: list[float] = []
    runs: dict[str, list[dict[str, float]]] = {"sittuyin": [], "maya": [], "kyarkwet": []}
    for _ in range(ROUNDS):
        peer.append(statistics.mean(search_speed(engine, fen) for fen in POSITIONS))
        for rules, results in runs.items():
            results.append(bench(kwet, rules))

    print(f"Medians of {ROUNDS}. Fairy-Stockfish: {statistics.median(peer):,.0f} Sittuyin nodes a second")
    for rules, results in runs.items():
        simulations = [result["sims_per_second"] for result in results]
        ratios = sorted(ours / theirs for ours, theirs in zip(simulations, peer, strict=True))
        samples = statistics.median(result["train_samples_per_second"] for result in results)
        print(
            f"{rules:9} width {results[0]['width']}:"
            f" {statistics.median(simulations):,.0f} simulations a second,"
            f" {statistics.median(ratios):.2f} times its nodes ({ratios[0]:.2f} to {ratios[-1]:.2f});"
            f" {samples:,.0f} training samples a second"
        )


if __name__ == "__main__":
    main()
