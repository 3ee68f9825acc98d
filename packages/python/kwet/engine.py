"""A player who is asked for moves."""

import os
import secrets
import warnings
from dataclasses import dataclass

from ._kwet import Board, Searcher


@dataclass(frozen=True)
class Line:
    """The play that a search expects, and the mover's prospects in it."""

    moves: list[str]
    sans: list[str]
    wdl: list[float]
    centipawns: int
    mate: int | None


@dataclass(frozen=True)
class Advice:
    """What to play. `wdl` is the mover's chances of a win, a draw and a loss."""

    move: str
    san: str
    wdl: list[float]
    mate: int | None
    lines: list[Line]
    nodes: int
    depth: int | None


class Engine:
    """A player, written as for `kwet match`: "builtin", a model's file or a run's folder, with any keys.

    It may also be a model's bytes. `seed` decides drawn set-ups, and where a low level errs.
    """

    def __init__(
        self, player: str | os.PathLike[str] | bytes = "builtin", *, seed: int | None = None
    ) -> None:
        text, model = ("builtin", player) if isinstance(player, bytes) else (os.fspath(player), None)
        self._searcher = Searcher(text, model, secrets.randbits(64) if seed is None else seed % 2**64)

    def search(
        self,
        board: Board,
        *,
        nodes: int | None = None,
        ms: int | None = None,
        lines: int | None = None,
        level: int | None = None,
    ) -> Advice:
        """Thinks until a limit is reached, or for a second. Other threads go on, and Ctrl-C stops it."""
        found, notes = self._searcher.search(board, (nodes, ms, lines, level))
        for note in notes:
            warnings.warn(note, stacklevel=2)
        found["lines"] = [Line(**line) for line in found["lines"]]
        return Advice(**found)
