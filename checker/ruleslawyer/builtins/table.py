"""Every function that needs all of its arguments.

A row is enough for a new one: an engine that has no quicker way of its own works it out from `meaning`.
"""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeAlias

from ruleslawyer.builtins import meanings
from ruleslawyer.values import numbers
from ruleslawyer.values.kinds import Point, Value
from ruleslawyer.values.unbounded import extreme

Sort: TypeAlias = Literal["number", "bool", "point", "distance", "tile", "kind", "order", "any"]
"""`any` stands for a type that follows from the arguments."""


@dataclass(frozen=True)
class BuiltIn:
    takes: tuple[Sort, ...]
    gives: Sort
    meaning: Callable[..., Value]
    """Raises `Invalid`."""
    wording: str
    """A noun phrase or, if it gives a bool, a clause. Each `{}` is an argument, and `{via}` the tiles allowed."""
    reads: Literal["field", "board", "ways"] | None = None
    """What `meaning` is given before the arguments: the field's size; the board; or the board and the tiles allowed."""
    is_called: bool = True
    """Whether writers call it by this name. The others stand for a sign, or for something that is lowered."""
    repeats: bool = False
    """Whether it takes any number of arguments like its last."""

    def of(self, read: Sequence[Value], arguments: Sequence[Value]) -> Value:
        if "tile" in self.takes and min(arguments) < 0:
            raise meanings.Invalid("This asks about a tile, but is given some other place.")
        return self.meaning(*read, *arguments)


_NUMBER: tuple[Sort] = ("number",)
_POINT: tuple[Sort] = ("point",)
_TILE: tuple[Sort] = ("tile",)
_TILES: tuple[Sort, Sort] = ("tile", "tile")

BUILT_INS: dict[str, BuiltIn] = {
    "negate": BuiltIn(_NUMBER, "number", operator.neg, "minus {}", is_called=False),
    "abs": BuiltIn(_NUMBER, "number", abs, "{} without its sign"),
    "floor": BuiltIn(_NUMBER, "number", math.floor, "{}, rounded down"),
    "ceil": BuiltIn(_NUMBER, "number", math.ceil, "{}, rounded up"),
    "min": BuiltIn(("any", "any"), "any", partial(extreme, min), "the lower of {} and {}", repeats=True),
    "max": BuiltIn(("any", "any"), "any", partial(extreme, max), "the higher of {} and {}", repeats=True),
    "point": BuiltIn(("number", "number"), "point", Point, "the point {} across and {} up"),
    "x": BuiltIn(_POINT, "number", lambda point: point.x, "the distance of {} from the left edge", is_called=False),
    "y": BuiltIn(_POINT, "number", lambda point: point.y, "the distance of {} from the bottom edge", is_called=False),
    "edge_distance": BuiltIn(
        _POINT, "number", meanings.edge_distance, "the distance of {} from the nearest edge", "field"
    ),
    "distance": BuiltIn(("point", "point"), "distance", numbers.distance, "the distance from {} to {}"),
    "kind": BuiltIn(_TILE, "kind", lambda board, tile: board.kinds[tile], "the kind of {}", "board"),
    "adjacent": BuiltIn(_TILES, "bool", lambda board, a, b: b in board.neighbours[a], "{} is next to {}", "board"),
    "exits": BuiltIn(
        _TILE, "number", lambda board, tile: len(board.neighbours[tile]), "the number of exits from {}", "board"
    ),
    "connected": BuiltIn(_TILES, "bool", meanings.connected, "there is a way from {} to {}{via}", "ways"),
    "steps": BuiltIn(_TILES, "number", meanings.steps, "the number of steps from {} to {}{via}", "ways"),
    "longest_path": BuiltIn(
        (), "number", meanings.longest_path, "the number of tiles on the longest path{via}", "ways"
    ),
    "longest_ends": BuiltIn(
        _TILES, "bool", meanings.longest_ends, "{} and {} are the two ends of a longest path{via}", "ways"
    ),
    "diagonal": BuiltIn(_TILES, "bool", meanings.diagonal, "{} touches {} at a corner", "board", is_called=False),
    "farthest_ends": BuiltIn(
        _TILES, "bool", meanings.farthest_ends, "{} and {} are as far apart as any tiles{via}", "ways", is_called=False
    ),
    "nth": BuiltIn(("order", "number"), "any", meanings.nth, "the one in {} with {} before it", is_called=False),
    "length": BuiltIn(("order",), "number", len, "the length of {}", is_called=False),
}
