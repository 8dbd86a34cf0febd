"""Every function that needs all of its arguments.

A row is enough for a new one: an engine that has no quicker way of its own works it out from `meaning`.
"""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal, TypeAlias

from ruleslawyer.builtins import inches, meanings
from ruleslawyer.geometry import figures
from ruleslawyer.nodes import record
from ruleslawyer.values import numbers
from ruleslawyer.values.kinds import Point, Value
from ruleslawyer.values.unbounded import extreme

Sort: TypeAlias = Literal["number", "bool", "point", "distance", "tile", "kind", "order", "figure", "any"]
"""`any` stands for a type that follows from the arguments."""


@record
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
_FIGURES: tuple[Sort, Sort] = ("figure", "figure")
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
    "clear_line": BuiltIn(_TILES, "bool", meanings.clear_line, "{} can see {}", "board", is_called=False),
    "farthest_ends": BuiltIn(
        _TILES, "bool", meanings.farthest_ends, "{} and {} are as far apart as any tiles{via}", "ways", is_called=False
    ),
    "nth": BuiltIn(("order", "number"), "any", meanings.nth, "the one in {} with {} before it", is_called=False),
    "length": BuiltIn(("order",), "number", len, "the length of {}", is_called=False),
}

_OF_FIGURES = {
    "figure": BuiltIn(("point", *_NUMBER * 3), "figure", inches.figure, "the piece at {}, {} by {} or {} across"),
    "centre_of": BuiltIn(("figure",), "point", operator.attrgetter("centre"), "the centre of {}"),
    "at_centre": BuiltIn(("figure",), "figure", inches.at_centre, "the centre of {}"),
    "gap": BuiltIn(_FIGURES, "distance", inches.separation, "the distance from {} to {}"),
    "margin": BuiltIn(("figure", "any"), "number", inches.margin, "the distance of {} from the {} edge", "field"),
    "lies_on_table": BuiltIn(("figure",), "bool", figures.lies_on_table, "{} lies on the table", "field"),
    "touches": BuiltIn(_FIGURES, "bool", inches.touches, "{} touches {}"),
    "overlaps": BuiltIn(_FIGURES, "bool", inches.overlaps, "{} overlaps {}"),
    "stands_on": BuiltIn(_FIGURES, "bool", inches.stands_on, "{} is on {}"),
    "crosses": BuiltIn(("figure", "point", "figure"), "bool", inches.crosses, "{} on its way to {} would touch {}"),
    "hides": BuiltIn(("figure", *_FIGURES), "bool", inches.hides, "{} lies between {} and {}"),
    "in_arc": BuiltIn(("figure", "any", "figure", "number"), "bool", inches.in_arc, "{}, facing {}, has {} within {}°"),
    "around": BuiltIn((*_FIGURES, "number"), "figure", inches.around, "where {} has {} within {}"),
    "strip": BuiltIn(
        ("figure", "any", "number"), "figure", figures.strip, "where {} has the {} edge within {}", "field"
    ),
    "inset": BuiltIn(("figure", "number"), "figure", figures.inset, "where {} is {} from an edge", "field"),
}
BUILT_INS |= {name: replace(row, is_called=False) for name, row in _OF_FIGURES.items()}
