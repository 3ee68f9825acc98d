from os import PathLike
from typing import Any, Literal, TypedDict, final

import numpy as np
from numpy.typing import NDArray

class Way(TypedDict):
    move: str
    steps: list[dict[str, str]]

@final
class Board:
    """A game as far as it has been played. Bad input raises ValueError, and changes nothing."""

    def __new__(cls, rules: str = "sittuyin", fen: str | None = None) -> Board: ...
    @property
    def rules(self) -> str: ...
    @property
    def sides(self) -> list[str]:
        """The names of sides 0 and 1."""
    @property
    def kinds(self) -> str:
        """The letter of each kind of piece."""
    def fen(self) -> str: ...
    def turn(self) -> int:
        """The side to move: 0 or 1."""
    def is_check(self) -> bool: ...
    def outcome(self) -> Literal["1-0", "0-1", "1/2-1/2"] | None: ...
    def reason(self) -> str | None:
        """How the game has ended, such as "checkmate"."""
    def legal_moves(self) -> list[str]:
        """Sorted, in coordinate notation."""
    def moves(self) -> list[str]:
        """Those that have been played."""
    def san(self, move: str) -> str:
        """A legal move as records write it."""
    def push(self, move: str) -> str:
        """Plays a move in any notation, and returns it in coordinate notation."""
    def pop(self) -> str:
        """Takes back the last move."""
    def pieces(self) -> dict[str, str]:
        """Each occupied square's letter, in upper case for side 0."""
    def hands(self) -> str:
        """The letters of both sides' pieces in hand."""
    def ways(self) -> list[Way]:
        """The steps by which a person makes each legal move."""
    def seen_by(self, side: int) -> Board:
        """A copy without whatever a curtain hides from that side."""
    def features(self) -> NDArray[np.float32]:
        """The network's input, for the side to move."""
    def inputs(self) -> dict[str, NDArray[Any]]:
        """A batch of one, with `features`, `actions`, `legal` and `phase`."""
    def copy(self) -> Board: ...

@final
class Searcher:
    def __new__(cls, player: str, model: bytes | None, seed: int) -> Searcher: ...
    def search(self, board: Board, limits: tuple[int | None, ...]) -> tuple[dict[str, Any], list[str]]: ...

@final
class Samples:
    def __new__(cls, path: str | PathLike[str]) -> Samples: ...
    def __len__(self) -> int: ...
    def batch(self, rows: list[int]) -> dict[str, NDArray[Any]]: ...
