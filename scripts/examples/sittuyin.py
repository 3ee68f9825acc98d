#!/usr/bin/env python3
"""Draws a Sittuyin set-up from an exported model, and then plays the model's first choices.

    kwet export builtin --rules sittuyin-modern --out model
    pip install onnxruntime pyffish
    python sittuyin.py model

pyffish supplies the rules, which are kwet's sittuyin-modern. All the rest follows manifest.json, and the
names here are those of its terms, blocks and axes.
"""

import argparse
import random
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import pyffish
from exported import Code, Model

LAYOUTS = ["sittuyin-2", "sittuyin-3"]
LETTERS = "PFSNRK"
NE, SITKE, SIN, MYIN, YATTAH, KING = range(6)
WORTH = [0, 1, 2, 2, 3, 4]
DROP_ORDER = "RKFSNP"

# Steps of (files, ranks), for side 0.
DIAGONAL = [(-1, 1), (1, 1), (-1, -1), (1, -1)]
STRAIGHT = [(0, 1), (0, -1), (1, 0), (-1, 0)]
LEAPS = [(file, rank) for file in range(-2, 3) for rank in range(-2, 3) if abs(file * rank) == 2]
STEPS = [DIAGONAL[:2], DIAGONAL, [*DIAGONAL, (0, 1)], LEAPS, STRAIGHT, DIAGONAL + STRAIGHT]


@cache
def line(square: int, files: int, ranks: int) -> tuple[int, ...]:
    """The squares from `square`, which is left out, to the edge."""
    file, rank = square % 8 + files, square // 8 + ranks
    if not (0 <= file < 8 and 0 <= rank < 8):
        return ()
    return (8 * rank + file, *line(8 * rank + file, files, ranks))


def cheaper(attacker: int, role: int) -> bool:
    return role == KING or WORTH[attacker] < WORTH[role]


class Position:
    """A FEN as the player to act sees it. That player is side 0."""

    def __init__(self, fen: str) -> None:
        board, mover, _, self.limit, clock, *_ = fen.split()
        board, hands = board.rstrip("]").split("[")
        self.black, self.clock = mover == "b", int(clock)
        self.hands = [self.man(letter) for letter in hands]
        cells = "".join("." * int(c) if c.isdigit() else c for c in "".join(reversed(board.split("/"))))
        self.men = {self.seen(square): self.man(c) for square, c in enumerate(cells) if c != "."}
        self.kings = {side: square for square, (side, role) in self.men.items() if role == KING}
        # For each side and square, the roles of the men that attack it.
        self.attackers: list[list[list[int]]] = [[[] for _ in range(64)] for _ in range(2)]
        for square, (side, role) in self.men.items():
            for target in self.pattern(side, role, square, through=self.kings.get(1 - side)):
                self.attackers[side][target].append(role)

    def man(self, letter: str) -> tuple[int, int]:
        return int(letter.islower() != self.black), LETTERS.index(letter.upper())

    def seen(self, square: int) -> int:
        return 63 - square if self.black else square

    def square(self, name: str) -> int:
        return self.seen(8 * (int(name[1]) - 1) + "abcdefgh".index(name[0]))

    def side_at(self, square: int) -> int | None:
        return self.men[square][0] if square in self.men else None

    def pattern(self, side: int, role: int, square: int, through: int | None = None) -> Iterator[int]:
        for files, ranks in STEPS[role]:
            for target in line(square, files, -ranks if side else ranks):
                yield target
                if role != YATTAH or (target in self.men and target != through):
                    break

    def danger(self, side: int, role: int, square: int, defended: bool) -> int | None:
        """As in the block `attacked`, or None if no enemy attacks the square."""
        enemies = self.attackers[1 - side][square]
        if not enemies:
            return None
        return 0 if any(cheaper(enemy, role) for enemy in enemies) else 1 + defended


def men_features(model: Model, position: Position) -> Iterator[int]:
    for square, (side, role) in position.men.items():
        yield model.feature("men", side=side, role=role, square=square)
        own, enemies = position.attackers[side][square], position.attackers[1 - side][square]
        if (danger := position.danger(side, role, square, bool(own))) is not None:
            yield model.feature("attacked", side=side, danger=danger, square=square)
            defence = 0 if not own else 1 if len(own) == 1 < len(enemies) else 2
            yield model.feature("exchange", side=side, role=role, attacker=min(enemies), defence=defence)
        if role != NE and (king := position.kings.get(1 - side)) is not None:
            steps = max(abs(square % 8 - king % 8), abs(square // 8 - king // 8))
            if steps <= 4:
                yield model.feature("approach", side=side, role=role, distance=steps - 1)
    owned = [*position.men.values(), *position.hands]
    for side, role in set(owned):
        if role != KING:
            yield model.feature("owned", side=side, role=role, number=owned.count((side, role)))
        if held := position.hands.count((side, role)):
            yield model.feature("held", side=side, role=role, several=held > 1)


def king_features(model: Model, position: Position, side: int, king: int) -> Iterator[int]:
    own, enemies, them = position.attackers[side], position.attackers[1 - side], 1 - side
    ring = set(position.pattern(side, KING, king))
    flights = {square for square in ring if position.side_at(square) != side and not enemies[square]}
    weak = sum(bool(enemies[square]) and own[square] == [KING] for square in ring)
    yield model.feature("shelter", king=side, flights=min(len(flights), 4), weak=min(weak, 4))
    attacks = sum(min(len(enemies[square]), 2) for square in ring)
    yield model.feature("pressure", king=side, attacks=min(attacks, 10))

    for role in range(KING):
        # The pattern turned round gives the squares whose pattern holds the king.
        for square in position.pattern(side, role, king):
            reaches = role in enemies[square]
            if role == NE and square not in position.men:
                reaches = position.men.get(square + (8 if them else -8)) == (them, NE)
            if reaches and position.side_at(square) != them:
                safe = not own[square] or (own[square] == [KING] and len(enemies[square]) > 1)
                left = flights - set(position.pattern(them, role, square, through=king))
                yield model.feature("checks", king=side, role=role, safe=safe, flights=min(len(left), 2))

    for step in STRAIGHT:
        men = [position.men[square] for square in line(king, *step) if square in position.men]
        if men[1:2] == [(them, YATTAH)]:
            yield model.feature("shields", king=side, side=men[0][0], role=men[0][1])


def hunt_features(model: Model, position: Position, hunted: int) -> Iterator[int]:
    king, flees = position.kings[hunted], hunted == 0
    turn = 63 if flees else 0
    view = turn ^ (7 if (king ^ turn) % 8 >= 4 else 0)
    rank, file = divmod(king ^ view, 8)
    sitkes = [square for square, (_, role) in position.men.items() if role == SITKE]
    colours = {(square + square // 8 + king + king // 8) % 2 for square in sitkes}
    yield model.feature("quarry", flees=flees, rank=rank, file=file, same=0 in colours, other=1 in colours)

    room = [king]
    for square in room:
        steps = position.pattern(hunted, KING, square)
        room += [to for to in steps if to not in room and not position.attackers[1 - hunted][to]]
    yield model.feature("room", flees=flees, squares=min(len(room) - 1, 39))

    for square, (side, role) in position.men.items():
        if side != hunted:
            seen = square ^ view
            ranks, files = (max(0, min(gap + 4, 8)) for gap in (seen // 8 - rank, seen % 8 - file))
            yield model.feature("hunters", flees=flees, role=role, place=seen)
            yield model.feature("offsets", flees=flees, role=role, rank=ranks, file=files)


def features(model: Model, position: Position) -> list[int]:
    found = list(men_features(model, position))
    for side, king in position.kings.items():
        found += king_features(model, position, side, king)
    left = int(model.options["quiet_plies"])
    if position.limit == "-":
        left -= position.clock
    else:
        # While counting, a FEN has no room for the quiet plies, so they are taken as 0.
        left = min(left, int(position.limit) - position.clock)
        found.append(model.feature("counting"))
    found.append(model.feature("clock", eights=min(max(left, 0), 96) // 8))
    if position.hands and position.black:
        found.append(model.feature("arranging_as_black"))
    armed = {side for side, role in position.men.values() if role != KING}
    if len(armed) == 1 and not position.hands and "hunters" in model.feature.blocks:
        found += hunt_features(model, position, 1 - armed.pop())
    return found


def code(model: Model, position: Position, move: str) -> Code:
    to = position.square(move[2:4])
    if "@" in move:
        row, role = model.rows["setup"], LETTERS.index(move[0])
        drop = model.kinds["setup"]("drop", role=role, displaces=to in position.men)
        return row("leaves_hand", role=role), row("arrives", role=role, square=to), drop

    row, kind, origin = model.rows["play"], model.kinds["play"], position.square(move[:2])
    (own, enemies), role = position.attackers, position.men[origin][1]
    leaves = row("leaves", role=role, square=origin)
    if move.endswith("f"):
        # Under these rules a Ne promotes where it stands, and `to` is where the Sit-ke is put.
        return leaves, row("promoted", square=to), kind("promotion", direction=0, attacked=bool(enemies[to]))

    guarded = len(own[to]) >= (1 if role == NE and to == origin + 8 else 2)
    targets = {at: position.men[at][1] for at in position.pattern(0, role, to) if position.side_at(at) == 1}
    threatens = any(cheaper(role, target) or not enemies[at] for at, target in targets.items())
    step = kind(
        "step",
        role=role,
        victim=1 + position.men[to][1] if to in position.men else 0,
        safety={None: 0, 2: 1}.get(position.danger(0, role, to, guarded), 2),
        flees=position.danger(0, role, origin, bool(own[origin])) in (0, 1),
        threat=2 if KING in targets.values() else threatens,
    )
    return leaves, row("arrives", role=role, square=to), step


def legal_moves(fen: str) -> list[str]:
    """Of drops, only those of the next man in the drop order."""
    moves: list[str] = sorted(pyffish.legal_moves("sittuyin", fen, []))
    drops = ([move for move in moves if move.startswith(f"{letter}@")] for letter in DROP_ORDER)
    return next(filter(None, drops), moves)


def policy(model: Model, fen: str) -> dict[str, float]:
    """The probability of each move."""
    position, moves = Position(fen), legal_moves(fen)
    if not moves:
        return {}
    codes = [code(model, position, move) for move in moves]
    _, chances = model.run(features(model, position), codes, "setup" if "@" in moves[0] else "play")
    return dict(zip(moves, chances, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--fen", default=pyffish.start_fen("sittuyin"), help="with all six fields")
    parser.add_argument("--plies", type=int, default=40, help="the most to play, drops included")
    parser.add_argument("--seed", type=int, help="decides the set-up")
    args = parser.parse_args()
    model, rng, fen = Model(args.folder, *LAYOUTS), random.Random(args.seed), args.fen
    for _ in range(args.plies):
        chances = policy(model, fen)
        if not chances or pyffish.is_optional_game_end("sittuyin", fen, [])[0]:
            break
        move = max(chances, key=lambda move: chances[move])
        if "@" in move:
            [move] = rng.choices(list(chances), list(chances.values()))
        fen = pyffish.get_fen("sittuyin", fen, [move], False, False, False, 0)
        print(f"{move:6} {chances[move]:6.1%}  {fen}")


if __name__ == "__main__":
    main()
