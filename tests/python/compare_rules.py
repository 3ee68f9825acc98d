"""Plays fresh random games of sittuyin-modern, and compares kwet with pyffish at every ply.

Usage: compare_rules.py GAMES [SEED]. A failure names the seed that repeats it.
"""

import json
import os
import random
import subprocess
import sys

import pyffish

VARIANT = "sittuyin"
START = pyffish.start_fen(VARIANT)


def sorted_hands(fen: str) -> str:
    board, rest = fen.split("[")
    hands, rest = rest.split("]")
    return f"{board}[{''.join(sorted(hands))}]{rest}"


def by_kwet(moves: list[str]) -> tuple[str, list[str], str | None]:
    command = [os.environ["KWET"], "moves", "sittuyin-modern", "--json", "--play", " ".join(moves)]
    answer = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return sorted_hands(answer["fen"]), answer["moves"], answer["outcome"]


def by_pyffish(start: str, moves: list[str]) -> tuple[str, list[str], str | None]:
    fen = pyffish.get_fen(VARIANT, start, moves, False, False, False, 0)
    legal = sorted(pyffish.legal_moves(VARIANT, start, moves))
    outcome = None
    if not legal and pyffish.game_result(VARIANT, start, moves) != 0:
        outcome = "0-1" if fen.split()[1] == "w" else "1-0"
    elif (
        not legal
        or pyffish.is_optional_game_end(VARIANT, start, moves)[0]
        or all(pyffish.has_insufficient_material(VARIANT, start, moves))
    ):
        outcome = "1/2-1/2"
    return sorted_hands(fen), legal, outcome


def main() -> None:
    seed = int(sys.argv[2]) if len(sys.argv) > 2 else random.randrange(2**32)
    rng = random.Random(seed)
    plies = 0
    for _ in range(int(sys.argv[1])):
        moves: list[str] = []
        # pyffish replays its moves slowly, so it starts from the last position that history cannot affect.
        start, skipped = START, 0
        while True:
            theirs, ours = by_pyffish(start, moves[skipped:]), by_kwet(moves)
            if ours != theirs:
                sys.exit(f"seed {seed}, after {' '.join(moves)}:\nkwet    {ours}\npyffish {theirs}")
            fen, legal, outcome = theirs
            if fen.split()[3:5] == ["-", "0"]:
                start, skipped = fen, len(moves)
            if outcome is not None:
                break
            moves.append(rng.choice(legal))
        plies += len(moves)
    print(json.dumps({"seed": seed, "plies": plies}))


if __name__ == "__main__":
    main()
