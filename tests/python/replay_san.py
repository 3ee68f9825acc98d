"""Replays the Sittuyin games of a PGN file in pyffish, and prints how many there were."""

import re
import sys
from pathlib import Path

import pyffish
from exchange_san import VARIANT, main_line

games = re.split(r"(?=^\[Event )", Path(sys.argv[1]).read_text(), flags=re.MULTILINE)[1:]
for game in games:
    fen = re.findall(r'\[FEN "(.*)"\]', game)[0]
    for san in main_line(game):
        moves = {pyffish.get_san(VARIANT, fen, move): move for move in pyffish.legal_moves(VARIANT, fen, [])}
        fen = pyffish.get_fen(VARIANT, fen, [moves[san]])
print(len(games))
