#!/usr/bin/env python3
"""Times one search of Sittuyin by `kwet engine`, the wheel and the npm package, by turns.

Usage, in a folder where both packages are installed: package_speed.py KWET
"""

import re
import statistics
import subprocess
import sys
import time

import kwet

FEN, NODES = "4r1r1/2knns2/2sfpppp/pppp4/4PPPP/PPPPFSN1/2S1NK2/1R1R4[] w", 200_000
SCRIPT = f"""
import {{ init, Board, Engine }} from "kwet";
await init();
const board = new Board("sittuyin", "{FEN}");
(await Engine.builtin("sittuyin")).search(board, {{ nodes: {NODES} }});
const engine = await Engine.builtin("sittuyin");
engine.search(new Board("sittuyin"), {{ nodes: 1 }});
const began = performance.now();
engine.search(board, {{ nodes: {NODES} }});
console.log((performance.now() - began) / 1000);
"""


def native() -> float:
    commands = f"uci\nposition fen {FEN}\ngo nodes {NODES}\n"
    lines = subprocess.check_output([sys.argv[1], "engine", "sittuyin"], input=commands, text=True)
    return int(re.findall(r" time (\d+)", lines)[-1]) / 1000


def python() -> float:
    engine = kwet.Engine()
    engine.search(kwet.Board(), nodes=1)
    began = time.perf_counter()
    engine.search(kwet.Board("sittuyin", FEN), nodes=NODES)
    return time.perf_counter() - began


def webassembly() -> float:
    """Its first search lets Node.js optimise the module."""
    return float(subprocess.check_output(["node", "--input-type=module", "-e", SCRIPT]))


if __name__ == "__main__":
    rounds = [(native(), python(), webassembly()) for _ in range(11)]
    for place, name in enumerate(["native", "Python", "WebAssembly"]):
        rate = statistics.median(NODES / times[place] for times in rounds)
        ratio = statistics.median(times[0] / times[place] for times in rounds)
        print(f"{name}: {rate:,.0f} simulations a second, {ratio:.2f} times native code's")
