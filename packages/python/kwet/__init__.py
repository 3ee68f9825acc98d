"""Boards and engines for Sittuyin, Maya Chess and Kyar Kwet."""

from importlib import import_module
from types import ModuleType

from ._kwet import Board
from .engine import Advice, Engine, Line
from .shards import read_shards

__all__ = ["Advice", "Board", "Engine", "Line", "read_shards"]


def __getattr__(name: str) -> ModuleType:
    """`kwet.pettingzoo` is imported when it is first used, since it needs PettingZoo."""
    if name == "pettingzoo":
        return import_module("kwet.pettingzoo")
    raise AttributeError(f"module 'kwet' has no attribute {name!r}")
