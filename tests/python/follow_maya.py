"""Maya's features and action codes, written from the words of manifest.json to test that they are exact."""

from collections.abc import Iterator

from exported import Code, Model
from sittuyin import DIAGONAL, LEAPS, STRAIGHT, line

LAYOUT = "maya-2"
LETTERS = "pnbrqk"
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = range(6)
OFFICERS = range(KNIGHT, KING)
WORTH = [1, 3, 3, 5, 9, 10]
STEPS = [DIAGONAL[:2], LEAPS, DIAGONAL, STRAIGHT, DIAGONAL + STRAIGHT, DIAGONAL + STRAIGHT]
CASTLERS = {"K": "e1h1", "Q": "e1a1", "k": "e8h8", "q": "e8a8"}

Pieces = dict[int, tuple[int, int]]


class Board:
    """Pieces by side and role, as the player to act sees them."""

    def __init__(self, pieces: Pieces, unmoved: set[int], lending: bool) -> None:
        self.pieces, self.unmoved, self.lending = pieces, unmoved, lending
        self.kings = {side: square for square, (side, role) in pieces.items() if role == KING}
        self.lent: list[list[set[int]]] = [[set() for _ in range(64)] for _ in range(2)]
        for square, (side, role) in pieces.items():
            if lending and square not in unmoved and not (role == PAWN and square // 8 == 1 + 5 * side):
                for target in self.pattern(side, role, square):
                    if not (role == PAWN and target // 8 == 7 - 7 * side):
                        self.lent[side][target].add(role)
        self.attackers: list[list[list[int]]] = [[[] for _ in range(64)] for _ in range(2)]
        for square, (side, role) in pieces.items():
            for target in self.attacks(square):
                self.attackers[side][target].append(role)

    def pattern(self, side: int, role: int, square: int) -> Iterator[int]:
        for files, ranks in STEPS[role]:
            for target in line(square, files, -ranks if side else ranks):
                yield target
                if role not in (BISHOP, ROOK, QUEEN) or target in self.pieces:
                    break

    def powers(self, square: int) -> set[int]:
        side, role = self.pieces[square]
        return self.lent[side][square] or {role} if role in OFFICERS else {role}

    def attacks(self, square: int) -> set[int]:
        side = self.pieces[square][0]
        return {target for power in self.powers(square) for target in self.pattern(side, power, square)}

    def side_at(self, square: int) -> int | None:
        return self.pieces[square][0] if square in self.pieces else None

    def danger(self, side: int, role: int, square: int, defenders: int = 1) -> int | None:
        enemies = self.attackers[1 - side][square]
        if not enemies:
            return None
        if role == KING or any(WORTH[enemy] < WORTH[role] for enemy in enemies):
            return 0
        return 1 + (len(self.attackers[side][square]) >= defenders)

    def after(self, origin: int, to: int, role: int) -> "Board":
        pieces, unmoved = dict(self.pieces), self.unmoved - {origin, to}
        old = pieces.pop(origin)[1]
        if old == PAWN and to not in pieces and origin % 8 != to % 8:
            del pieces[to - 8]
        if old == KING and abs(origin - to) == 2:
            corner = 7 if to > origin else 0
            pieces[(origin + to) // 2] = pieces.pop(corner)
            unmoved.discard(corner)
        return Board(pieces | {to: (0, role)}, unmoved, self.lending)


def board_features(model: Model, board: Board, mid_turn: bool) -> Iterator[int]:
    feature, en_prise = model.feature, set()
    for square, (side, role) in board.pieces.items():
        if board.powers(square) == {role}:
            yield feature("plain", side=side, role=role, square=square)
        else:
            yield feature("altered", side=side, officer=role - 1, square=square)
            for power in board.powers(square):
                yield feature("borrowed", side=side, power=power, square=square)
                yield feature("borrowers", side=side, power=power)
        if (danger := board.danger(side, role, square)) is not None:
            yield feature("attacked", side=side, danger=danger, square=square)
            if danger < 2:
                en_prise.add(feature("en_prise", mid_turn=mid_turn, side=side, role=role, danger=danger))
    yield from en_prise
    yield from (feature("unmoved", square=square) for square in board.unmoved)
    pieces = list(board.pieces.values())
    for side, role in set(pieces) - {(0, KING), (1, KING)}:
        yield feature("counts", side=side, role=role, more=pieces.count((side, role)) - 1)

    for side, king in board.kings.items():
        own, enemies = board.attackers[side], board.attackers[1 - side]
        ring = list(board.pattern(side, KING, king))
        flights = sum(board.side_at(square) != side and not enemies[square] for square in ring)
        weak = sum(bool(enemies[square]) and own[square] == [KING] for square in ring)
        yield feature("shelter", king=side, flights=min(flights, 4), weak=min(weak, 4))
        yield feature("pressure", king=side, attacks=min(sum(min(len(enemies[at]), 2) for at in ring), 10))
        for role in OFFICERS:
            models = [at for at, piece in board.pieces.items() if piece == (1 - side, role)]
            covered = {square for at in models for square in board.pattern(1 - side, role, at)}
            safeties = [
                not own[square] or (own[square] == [KING] and len(enemies[square]) > 1)
                for square in board.pattern(side, role, king)
                if board.side_at(square) != 1 - side
                and any(enemy in OFFICERS for enemy in enemies[square])
                and square in covered
            ]
            if safeties:
                yield feature("checks", king=side, officer=role - 1, safe=any(safeties))


def code(model: Model, board: Board, origin: int, to: int, new: int) -> Code:
    row, kind, role = model.rows["play"], model.kinds["play"], board.pieces[origin][1]
    ends = row("leaves", role=role, square=origin), row("arrives", role=new, square=to)
    if new != role:
        attacked = bool(board.attackers[1][to])
        return *ends, kind("change", old=role, new=new - 1, moves=origin != to, attacked=attacked)
    if role == KING and abs(origin - to) in (0, 2):
        return *ends, kind("decline") if origin == to else kind("castling", long=to < origin)
    after, straight = board.after(origin, to, role), origin % 8 == to % 8
    powers = after.powers(to)
    return *ends, kind(
        "move",
        role=role,
        en_prise=board.danger(0, role, origin) in (0, 1),
        victim=1 + board.pieces[to][1] if to in board.pieces else role == PAWN and not straight,
        risk={None: 0, 2: 1}.get(board.danger(0, role, to, 1 if role == PAWN and straight else 2), 2),
        powers=2 if powers & {ROOK, QUEEN} else bool(powers & {KNIGHT, BISHOP}),
        check=after.kings[1] in after.attacks(to),
    )


def inputs(model: Model, fen: str, begun: str | None, moves: list[str]) -> tuple[list[int], dict[str, Code]]:
    rows, mover, castling, en_passant, clock, _, *listed = fen.split()
    flip, quiet, lending = 56 * (mover == "b"), int(clock), model.options["transference"] == "on"

    def squares(text: str) -> list[int]:
        pairs = zip(text[::2], text[1::2], strict=False)
        return [(8 * (int(rank) - 1) + "abcdefgh".index(file)) ^ flip for file, rank in pairs]

    def action(text: str) -> tuple[int, int, int]:
        """From, to and the new role, for `e7e8q` or `c8=n`."""
        origin, to = squares(text[:2] * 2 if "=" in text else text)
        return origin, to, LETTERS.index(text[-1]) if text[-1].isalpha() else board.pieces[origin][1]

    cells = "".join("." * int(c) if c.isdigit() else c for c in "".join(reversed(rows.split("/"))))
    letters = {square: c for square, c in enumerate(cells) if c != "."}
    pieces = {
        at ^ flip: (int(c.islower() != bool(flip)), LETTERS.index(c.lower())) for at, c in letters.items()
    }
    unmoved = {square for right in castling.strip("-") for square in squares(CASTLERS[right])}
    if lending:
        homes = ".NBQ.BN." + "." * 48 + ".nbq.bn."
        unmoved |= {square ^ flip for square, letter in letters.items() if homes[square] == letter}
    board = Board(pieces, set(squares(listed[0])) if listed else unmoved, lending)

    passed, offers = squares(en_passant), {}
    if begun:
        first, *exchanges = begun.split(",")
        origin, to, role = action(first)
        was_pawn = board.pieces[origin][1] == PAWN
        quiet = 0 if was_pawn or to in board.pieces else quiet + 1
        passed = [to - 8] if was_pawn and to - origin == 16 else []
        board = board.after(origin, to, role)
        for pawn in sorted(range(48, 56), key=lambda square: square == to):
            is_standing = pawn != to
            makes_offers = not is_standing or model.options["maya_promotion"] == "every-move"
            if makes_offers and board.pieces.get(pawn) == (0, PAWN):
                for at in board.pattern(0, PAWN, pawn):
                    if at != to and board.side_at(at) == 0 and board.pieces[at][1] in OFFICERS:
                        offers[at] = is_standing
        for text in exchanges:
            origin, to, role = action(text)
            board = board.after(origin, to, role)
            offers = {
                at: standing for at, standing in offers.items() if at > to and not (standing and offers[to])
            }

    features = list(board_features(model, board, bool(begun)))
    features += [model.feature("en_passant", square=square) for square in passed]
    features += [model.feature("on_offer", square=square) for square in offers]
    features += [model.feature("offers", standing=standing) for standing in set(offers.values())]
    features.append(model.feature("quiet", bucket=sum(quiet >= least for least in [1, 2, 4, 8, 16, 24, 32])))
    decline = board.kings[0], board.kings[0], KING
    steps = {move: decline if move == begun else action(move.split(",")[-1]) for move in moves}
    return features, {move: code(model, board, *step) for move, step in steps.items()}
