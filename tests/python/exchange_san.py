"""Writes random Sittuyin games in pyffish's SAN, has kwet annotate them, and compares what comes back.

The games are new each time. To repeat a failure, give the seed that it printed as the argument.
"""

import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pyffish

VARIANT = "sittuyin"
GAMES = 3
MOST_PLIES = 260


class Game(NamedTuple):
    moves: list[str]
    san: list[str]
    final_fen: str


def random_game(rng: random.Random) -> Game:
    fen: str = pyffish.start_fen(VARIANT)
    moves: list[str] = []
    san: list[str] = []
    while len(moves) < MOST_PLIES and (legal := sorted(pyffish.legal_moves(VARIANT, fen, []))):
        # Promotions have the oddest SAN, and uniform play seldom makes one.
        move = rng.choices(legal, [20 if move.endswith("f") else 1 for move in legal])[0]
        moves.append(move)
        san.append(pyffish.get_san(VARIANT, fen, move))
        fen = pyffish.get_fen(VARIANT, fen, [move])
    return Game(moves, san, fen)


def pgn(game: Game) -> str:
    words = [f"{ply // 2 + 1}. {san}" if ply % 2 == 0 else san for ply, san in enumerate(game.san)]
    tags = f'[Event "?"]\n[Variant "Sittuyin"]\n[FEN "{pyffish.start_fen(VARIANT)}"]\n[SetUp "1"]\n'
    return f"{tags}\n{' '.join(words)} *\n\n"


def main_line(text: str) -> list[str]:
    """The moves of one game, without tags, comments, variations, numbers, glyphs and result."""
    moves = text.split("\n\n")[1]
    for aside in [r"\{[^}]*\}", r"\([^)]*\)", r"(?<!\S)\d+\.+", r"\$\d+"]:
        moves = re.sub(aside, " ", moves)
    return moves.split()[:-1]


def main() -> None:
    seed = int(sys.argv[1]) if len(sys.argv) > 1 else random.randrange(2**32)
    print(f"seed {seed}")
    rng = random.Random(seed)
    games = [random_game(rng) for _ in range(GAMES)]
    Path("theirs.pgn").write_text("".join(map(pgn, games)))

    arguments = "analyse theirs.pgn --player builtin,nodes=1 --pgn ours.pgn --force --json"
    output = subprocess.check_output([os.environ["KWET"], *arguments.split()])
    written = Path("ours.pgn").read_text().split("[Event ")[1:]
    for game, read, text in zip(games, json.loads(output)["games"], written, strict=True):
        assert read["rules"] == "sittuyin-modern"
        assert read["moves"] == game.moves
        assert read["final_fen"].split()[:2] == game.final_fen.replace("~", "").split()[:2]
        # pyffish has no SAN reader. Its users match a move against the SAN of each legal one.
        for ply, (ours, theirs) in enumerate(zip(main_line(text), game.san, strict=True)):
            assert ours == theirs, f"after {game.moves[:ply]}: kwet writes {ours}, pyffish {theirs}"


if __name__ == "__main__":
    main()
