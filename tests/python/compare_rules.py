"""Plays fresh random games of sittuyin-modern, and compares kwet with pyffish at every ply.

Usage: compare_rules.py GAMES [SEED [SITKE SIN MYIN]]. A failure names the seed that repeats it. The last
three are the pieces' leaps.
"""

import json
import os
import random
import subprocess
import sys

import pyffish

LEAPS = sys.argv[3:]
RULES, VARIANT = "sittuyin-modern", "sittuyin"
START = pyffish.start_fen(VARIANT)
if LEAPS:
    # Fairy-Stockfish counts by its own kinds of piece, so neither side counts here.
    RULES += ":counting=false,sitke_moves={},sin_moves={},myin_moves={}".format(*LEAPS)
    VARIANT = "changed"
    pyffish.load_variant_config(
        """[changed:sittuyin]
fers = -
silver = -
knight = -
customPiece1 = f:{}
customPiece2 = s:{}
customPiece3 = n:{}
promotionPieceTypes = f
promotionLimit = f:1
countingRule = none
nMoveRule = 50
""".format(*LEAPS)
    )


def sorted_hands(fen: str) -> str:
    board, rest = fen.split("[")
    hands, rest = rest.split("]")
    return f"{board}[{''.join(sorted(hands))}]{rest}"


def comparable(moves: list[str]) -> list[str]:
    """Fairy-Stockfish puts a promoted piece where its leaps reach, and kwet on a diagonal neighbour."""
    return [move for move in moves if not LEAPS or len(move) == 4 or move[:2] == move[2:4]]


def by_kwet(moves: list[str]) -> tuple[str, list[str], str | None]:
    command = [os.environ["KWET"], "moves", RULES, "--json", "--play", " ".join(moves)]
    answer = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return sorted_hands(answer["fen"]), comparable(answer["moves"]), answer["outcome"]


def is_dead(start: str, moves: list[str], fen: str) -> bool:
    if LEAPS:
        return sum(letter.isalpha() for letter in fen.split()[0]) == 2
    return all(pyffish.has_insufficient_material(VARIANT, start, moves))


def by_pyffish(start: str, moves: list[str]) -> tuple[str, list[str], str | None]:
    fen = pyffish.get_fen(VARIANT, start, moves, False, False, False, 0)
    legal = sorted(pyffish.legal_moves(VARIANT, start, moves))
    outcome = None
    if not legal and pyffish.game_result(VARIANT, start, moves) != 0:
        outcome = "0-1" if fen.split()[1] == "w" else "1-0"
    elif not legal or pyffish.is_optional_game_end(VARIANT, start, moves)[0] or is_dead(start, moves, fen):
        outcome = "1/2-1/2"
    return sorted_hands(fen), comparable(legal), outcome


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
