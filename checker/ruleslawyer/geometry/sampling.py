"""The points that are worth trying: a coarse lattice, points on boundaries, and points where two boundaries meet."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import islice, product
from random import Random
from typing import TypeVar

from ruleslawyer.geometry.curves import DIRECTIONS, Circle, Curve, Line, meetings, tidy, towards
from ruleslawyer.geometry.figures import Figure
from ruleslawyer.values.kinds import Number, Point

T = TypeVar("T")
_MARKS = 12
"""The lattice has no more lines than this each way."""
_MOST_PAIRS = 300
_SLACK = 1e-9


class Sample:
    """Its points lie in all of `limits`, as near as floats can tell. There must be at least one.

    Each of `sources` gives some curves, and is asked only when more points are wanted.
    """

    def __init__(self, limits: Sequence[Figure], sources: Sequence[Callable[[], Iterable[Curve]]]) -> None:
        self._limits = [tuple(map(float, (*figure.centre, *figure[1:]))) for figure in limits]
        self._box = [
            (
                max(limit[axis] - limit[2 + axis] - limit[4] for limit in self._limits) - _SLACK,
                min(limit[axis] + limit[2 + axis] + limit[4] for limit in self._limits) + _SLACK,
            )
            for axis in (0, 1)
        ]
        self._sources, self._curves = sources, dict[int, list[Curve]]()

    def points(self, random: Random) -> Iterator[Point]:
        """Each once. The three sorts take turns, so that the first few are varied."""
        seen = set()
        streams = [self._lattice(random), self._on_curves(random), self._at_meetings(random)]
        for point in _in_turn(streams):
            if point not in seen:
                seen.add(point)
                yield point

    def _holds(self, x: float, y: float) -> bool:
        return all(
            math.hypot(max(abs(x - left) - across, 0), max(abs(y - up) - along, 0)) <= radius + _SLACK
            for left, up, across, along, radius in self._limits
        )

    def _inside(self, points: Iterable[Point]) -> Iterator[Point]:
        return (point for point in points if self._holds(float(point.x), float(point.y)))

    def _near_curves(self, random: Random) -> Iterator[Curve]:
        for at in _shuffled(list(range(len(self._sources))), random):
            if at not in self._curves:
                self._curves[at] = list(filter(self._is_near, self._sources[at]()))
            yield from _shuffled([*self._curves[at]], random)

    def _is_near(self, curve: Curve) -> bool:
        if isinstance(curve, Line):
            (low, high), (start, end) = self._box[curve.axis], self._box[1 - curve.axis]
            return low <= float(curve.at) <= high and curve.low <= end and start <= curve.high
        spans = [(low - float(at), high - float(at)) for at, (low, high) in zip(curve.centre, self._box, strict=True)]
        nearest = math.hypot(*(max(low, -high, 0) for low, high in spans))
        return nearest <= float(curve.radius) <= math.hypot(*(max(-low, high) for low, high in spans))

    def _lattice(self, random: Random) -> Iterator[Point]:
        crossings = list(product(*(_marks(low, high) for low, high in self._box)))
        return self._inside(Point(*each) for each in _shuffled(crossings, random))

    def _on_curves(self, random: Random) -> Iterator[Point]:
        begun = []
        for curve in self._near_curves(random):
            begun.append(self._on(curve, random))
            yield from islice(begun[-1], 1)
        yield from _in_turn(begun)

    def _on(self, curve: Curve, random: Random) -> Iterator[Point]:
        if isinstance(curve, Line):
            low, high = self._box[1 - curve.axis]
            marks = _marks(max(low, curve.low), min(high, curve.high))
            yield from self._inside(map(curve.point, _shuffled(marks, random)))
            return
        (x, y), radius, is_met = map(float, curve.centre), float(curve.radius), False
        for rough_x, rough_y, across, along in _shuffled(list(DIRECTIONS), random):
            if self._holds(x + radius * rough_x, y + radius * rough_y):
                is_met = True
                yield tidy(curve.centre.x + curve.radius * across, curve.centre.y + curve.radius * along)
        if not is_met:
            yield from self._inside(towards(curve, limit[0], limit[1]) for limit in self._limits)

    def _at_meetings(self, random: Random) -> Iterator[Point]:
        def pairs() -> Iterator[tuple[Curve, Curve]]:
            earlier: list[Curve] = []
            for curve in self._near_curves(random):
                yield from ((curve, other) for other in earlier)
                earlier.append(curve)

        for one, other in islice(pairs(), _MOST_PAIRS):
            if _may_meet(one, other):
                yield from islice(self._inside(_shuffled(list(meetings(one, other)), random)), 2)


def _may_meet(one: Curve, other: Curve) -> bool:
    if not (isinstance(one, Circle) and isinstance(other, Circle)):
        return True
    apart, radii = math.dist(one.centre, other.centre), (float(one.radius), float(other.radius))
    return abs(radii[0] - radii[1]) - _SLACK <= apart <= sum(radii) + _SLACK


def _marks(low: float, high: float) -> list[Number]:
    """Whole inches, or halves and quarters where there is little room."""
    step: Number = max(1, math.ceil((high - low) / _MARKS))
    if high - low < 4:
        step = Fraction(1, 2 if high - low >= 2 else 4)
    marks = (number * step for number in range(math.ceil(low / step), math.floor(high / step) + 1))
    return [mark.numerator if mark.denominator == 1 else mark for mark in marks]


def _shuffled(items: list[T], random: Random) -> Iterator[T]:
    """Lazily, since the first is often enough. It empties the list."""
    while items:
        at = int(random.random() * len(items))
        items[at], items[-1] = items[-1], items[at]
        yield items.pop()


def _in_turn(streams: Iterable[Iterator[Point]]) -> Iterator[Point]:
    waiting = deque(streams)
    while waiting:
        if (point := next(stream := waiting.popleft(), None)) is not None:
            yield point
            waiting.append(stream)
