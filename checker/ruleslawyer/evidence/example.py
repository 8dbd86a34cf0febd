"""A case without its scenario, so that it can pass between processes."""

from typing import NamedTuple, TypeAlias

from ruleslawyer.boards.board import Board
from ruleslawyer.core.types import Value
from ruleslawyer.nodes import record

Chosen: TypeAlias = tuple[tuple[tuple[str, tuple[Value, ...]], Value], ...]
"""Elements of setup variables, each as its name and indexes, with their values."""
Named: TypeAlias = tuple[tuple[str, Value], ...]


class Played(NamedTuple):
    """A move that was made, with one roll for each throw of dice in it."""

    move: str
    arguments: tuple[Value, ...] = ()
    rolls: tuple[int, ...] = ()


@record
class Example:
    """Declarations are named as in the core."""

    settings: Named = ()
    board: Board | None = None
    setups: tuple[str, ...] = ()
    choices: Chosen = ()
    arguments: Named = ()
    trace: tuple[Played, ...] | None = None
    """The moves from the first state, where play is involved."""
    rival: Chosen = ()
    """A choice that could as well have been made, or that two readings disagree on."""
    decisive: frozenset[str] = frozenset()
    """The settings on which the finding was seen to depend."""
    other: "Example | None" = None
    """For a reading: the same case under the other option."""
    parting: str = ""
    """For a reading: the writer's name of the next move, if it is only that move's effect that differs."""
