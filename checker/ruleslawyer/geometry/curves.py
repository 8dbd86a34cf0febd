"""Circles and straight lines, and points on them that have exact coordinates."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from ruleslawyer.geometry.figures import COMPASS, Figure
from ruleslawyer.values.kinds import Number, Point
from ruleslawyer.values.numbers import exact

_FINE = 100
"""Where two curves meet at no exact point, those next to it on a grid of this many to the inch stand in."""


class Circle(NamedTuple):
    centre: Point
    radius: Number


class Line(NamedTuple):
    """Where the coordinate `axis` is `at`, and the other one is from `low` to `high`."""

    axis: int
    at: Number
    low: float = -math.inf
    high: float = math.inf

    def point(self, other: Number) -> Point:
        return tidy(other, self.at) if self.axis else tidy(self.at, other)


Curve: TypeAlias = Circle | Line


def tidy(x: Number, y: Number) -> Point:
    return Point(exact(x), exact(y))


def _directions() -> Iterator[tuple[Fraction, Fraction]]:
    """Turns by the angle of a 3-4-5 triangle keep coordinates decimal, however many moves build on each other."""
    found = set()
    for x, y in ((Fraction(x), Fraction(y)) for x, y in COMPASS[:4]):
        for _ in range(4):
            found |= {(x, y), (y, x)}
            x, y = (3 * x - 4 * y) / 5, (4 * x + 3 * y) / 5
    yield from sorted(found)


DIRECTIONS = tuple((float(x), float(y), x, y) for x, y in _directions())


def outline(figure: Figure, *, whole_lines: bool = False) -> Iterator[Curve]:
    (x, y), halves, radius = figure.centre, (figure.across, figure.along), figure.radius
    for axis in (0, 1):
        middle, half = float(figure.centre[1 - axis]), float(halves[1 - axis])
        for side in (-1, 1) if half or whole_lines else ():
            at = figure.centre[axis] + side * (halves[axis] + radius)
            yield Line(axis, at) if whole_lines else Line(axis, at, middle - half, middle + half)
    if radius >= 0 and any(halves):
        yield from (Circle(Point(x + a * halves[0], y + b * halves[1]), radius) for a, b in COMPASS[4:])
    elif radius >= 0:
        yield Circle(figure.centre, radius)


def towards(circle: Circle, x: float, y: float) -> Point:
    """A point exactly on it, very nearly in the direction of that one."""
    angle = math.atan2(y - circle.centre.y, x - circle.centre.x)
    side = 1 if abs(angle) <= math.pi / 2 else -1
    slope = Fraction(math.tan((angle if side == 1 else math.pi - angle) / 2)).limit_denominator(50)
    scale = circle.radius / (1 + slope * slope)
    return tidy(circle.centre.x + side * scale * (1 - slope * slope), circle.centre.y + scale * 2 * slope)


def meetings(one: Curve, other: Curve) -> Iterator[Point]:
    if isinstance(one, Line) and isinstance(other, Line):
        yield from [one.point(other.at)] * (one.axis != other.axis)
    elif isinstance(one, Line) and isinstance(other, Circle):
        off = one.at - other.centre[one.axis]
        for root in _roots(other.radius * other.radius - off * off):
            yield from map(one.point, _near(other.centre[1 - one.axis] + root))
    elif isinstance(other, Line):
        yield from meetings(other, one)
    elif isinstance(one, Circle) and one.centre != other.centre:
        x, y = other.centre.x - one.centre.x, other.centre.y - one.centre.y
        square = Fraction(x * x + y * y)
        ahead = (square + one.radius * one.radius - other.radius * other.radius) / (2 * square)
        for aside in _roots(one.radius * one.radius / square - ahead * ahead):
            xs, ys = _near(one.centre.x + ahead * x - aside * y), _near(one.centre.y + ahead * y + aside * x)
            yield from (tidy(a, b) for a in xs for b in ys)


def _roots(square: Number) -> tuple[Number | float, ...]:
    if square < 0:
        return ()
    root = Fraction(math.isqrt(square.numerator), math.isqrt(square.denominator))
    size = root if root * root == square else math.sqrt(square)
    return (-size, size) if size else (size,)


def _near(value: Number | float) -> tuple[Number, ...]:
    if not isinstance(value, float):
        return (value,)
    below = math.floor(value * _FINE)
    return Fraction(below, _FINE), Fraction(below + 1, _FINE)
