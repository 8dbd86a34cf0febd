"""The outline of the part of a table where a test holds, by marching squares."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from math import ceil
from typing import TypeAlias

from ruleslawyer import clock
from ruleslawyer.book.pictures.canvas import Position
from ruleslawyer.core.types import Number, Point
from ruleslawyer.values.numbers import exact

_Node: TypeAlias = tuple[int, int]
_Crossing: TypeAlias = tuple[_Node, _Node]
"""A side of a square, from its end inside the zone to its end outside."""
_HALVINGS = 5


def spacing(length: Number, most: int) -> Number:
    """A power of two, so that whole inches fall on the grid wherever they can."""
    step = Fraction(1)
    while length / step > most:
        step *= 2
    while 0 < length / step <= most / 2:
        step /= 2
    result: Number = exact(step)
    return result


def outlines(width: Number, height: Number, holds: Callable[[Point], bool], squares: int = 80) -> list[list[Position]]:
    """Closed lines, to be filled by the even-odd rule. A part narrower than a square may be missed."""
    step = spacing(max(width, height), squares)
    columns, rows = ceil(width / step), ceil(height / step)

    def at(node: _Node) -> Point:
        return Point(exact(max(0, min(width, node[0] * step))), exact(max(0, min(height, node[1] * step))))

    @cache
    def border(crossing: _Crossing) -> Point:
        return _border(at(crossing[0]), at(crossing[1]), holds)

    inside: set[_Node] = set()
    for column in range(columns + 1):
        clock.tick()
        inside.update((column, row) for row in range(rows + 1) if holds(at((column, row))))
    following: dict[_Crossing, _Crossing] = {}
    for x in range(-1, columns + 1):
        for y in range(-1, rows + 1):
            corners = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)]
            for start in range(4):
                if corners[start] in inside and corners[start - 1] not in inside:
                    end = next(n for n in range(start, start + 4) if corners[(n + 1) % 4] not in inside)
                    following[corners[start], corners[start - 1]] = corners[end % 4], corners[(end + 1) % 4]
    found = []
    while following:
        crossing, line = next(iter(following)), []
        while crossing in following:
            onward = following.pop(crossing)
            line.append(border(crossing))
            # Round one node the line would cut a corner, which may be a real one.
            one, other = line[-1], border(onward)
            corner = Point(one.x, other.y) if crossing[0][1] == crossing[1][1] else Point(other.x, one.y)
            line += [corner] if crossing[0] == onward[0] and holds(corner) else []
            crossing = onward
        found.append(_straightened([(float(x), float(y)) for x, y in line]))
    return found


def _border(inner: Point, outer: Point, holds: Callable[[Point], bool]) -> Point:
    """Always on the legal side."""
    for _ in range(_HALVINGS if inner != outer else 0):
        middle = Point(exact(Fraction(inner.x + outer.x, 2)), exact(Fraction(inner.y + outer.y, 2)))
        inner, outer = (middle, outer) if holds(middle) else (inner, middle)
    return inner


def _straightened(line: list[Position]) -> list[Position]:
    line = list(dict.fromkeys(line))
    around = zip(line[-1:] + line, line, line[1:] + line[:1], strict=False)
    return [b for a, b, c in around if not (a[0] == b[0] == c[0] or a[1] == b[1] == c[1])] or line
