#!/usr/bin/env python3
"""Plays the matches of the strength ladder, and prints a Markdown row as each one ends.

The timed matches need a quiet machine. The whole ladder takes about four core-hours.
"""

import argparse
import json
import shlex
import shutil
import subprocess

# Rules, the two players and the games. MODEL and ENGINE are filled in.
LADDER = [
    ("sittuyin-modern", "MODEL,nodes=1000", "ENGINE,nodes=1000", 400),
    ("sittuyin-modern", "MODEL,nodes=10000", "ENGINE,nodes=10000", 400),
    ("sittuyin-modern", "MODEL,ms=100", "ENGINE,ms=100", 400),
    ("sittuyin", "MODEL,setup=head", "MODEL,setup=random", 1000),
    ("maya", "MODEL,nodes=1000", "minimax,nodes=10000", 400),
    ("kyarkwet", "MODEL,nodes=1000", "minimax,nodes=10000", 400),
    ("sittuyin-modern", "MODEL,ms=1000", "ENGINE,ms=1000", 40),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rungs", nargs="*", type=int, help=f"which to play, from 1 to {len(LADDER)}")
    parser.add_argument("--kwet", default="target/release/kwet")
    parser.add_argument("--engine", default="target/fairy-stockfish")
    parser.add_argument("--model", default="builtin", help="a model or run, for the rungs of its game")
    parser.add_argument("--games", type=int, help="in place of each rung's own number")
    parser.add_argument("--seed", type=int, default=2026)
    parser.add_argument("--adjudicate", action="store_true", help="end a game once both sides agree")
    options = parser.parse_args()
    if any(not 1 <= rung <= len(LADDER) for rung in options.rungs):
        parser.error(f"the rungs are 1 to {len(LADDER)}")

    print("| Rules | A | B | Won, drawn, lost | A's score |\n|---|---|---|---|---|")
    for rules, *sides, games in [LADDER[rung - 1] for rung in options.rungs] or LADDER:
        if "ENGINE" in sides[1] and not shutil.which(options.engine):
            parser.error(f"build the opponent with scripts/build-fairy-stockfish.sh {options.engine}")
        engine = f"uci:{shlex.quote(options.engine)}"
        players = [side.replace("ENGINE", engine).replace("MODEL", options.model) for side in sides]
        command = [options.kwet, "match", rules, *players, "--json"]
        command += ["--games", str(options.games or games), "--seed", str(options.seed)]
        command += ["--adjudicate"] if options.adjudicate else []
        played = subprocess.run(command, check=False, stdout=subprocess.PIPE)
        if played.returncode:
            raise SystemExit(played.returncode)
        result = json.loads(played.stdout)
        counts = "{wins}, {draws}, {losses}".format_map(result)
        if result["forfeits"]:
            counts += f" ({result['forfeits']} by forfeit)"
        score = "{score:.3f} [{score_low:.3f}, {score_high:.3f}]".format_map(result)
        print(f"| `{rules}` | `{players[0]}` | `{players[1]}` | {counts} | {score} |", flush=True)


if __name__ == "__main__":
    main()
