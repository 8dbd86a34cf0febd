"""What a piece covers, and the questions about it. Only Python's operators are used, so unknowns can be traced."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from ruleslawyer.values.kinds import Number, Point
from ruleslawyer.values.numbers import Distance, distance, exact

Size = tuple[Number, Number]
COMPASS = ((0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1))
"""North, east, south and west, and then the corners from the north-east."""


class Figure(NamedTuple):
    """All that is within `radius` of a rectangle, which reaches `across` and `along` from the centre."""

    centre: Point
    across: Number = 0
    along: Number = 0
    radius: Number = 0


@lru_cache(256)
def halved(length: Number) -> Number:
    half: Number = exact(Fraction(length, 2))
    return half


def _size(number: Number) -> Number:
    return number if number >= 0 else -number


def widened(figure: Figure, other: Figure, reach: Number = 0) -> Figure:
    """Where the other's centre is when their rims are no more than `reach` apart."""
    if not (other.across or other.along or other.radius or reach):
        return figure
    radius = exact(figure.radius + other.radius + reach)
    return Figure(figure.centre, figure.across + other.across, figure.along + other.along, radius)


def enlarged(*figures: Figure) -> Sequence[Figure]:
    """The same scene at a scale where all is in whole numbers, which are much quicker. Unknowns stay as they are."""
    try:
        ratios = [number.as_integer_ratio() for (x, y), *sizes in figures for number in (x, y, *sizes)]
    except AttributeError:
        return figures
    scale = math.lcm(*[below for _, below in ratios])
    every = iter([above * (scale // below) for above, below in ratios])
    return [Figure(Point(x, y), *sizes) for x, y, *sizes in zip(*[every] * 5, strict=True)]


def _square_to(figure: Figure, point: Point) -> Number:
    """From its rectangle."""
    x, y = point.x - figure.centre.x, point.y - figure.centre.y
    x = max(_size(x) - figure.across, 0) if figure.across else x
    y = max(_size(y) - figure.along, 0) if figure.along else y
    return x * x + y * y


def gap(one: Figure, other: Figure) -> Distance:
    both = widened(one, other)
    is_round = not (both.across or both.along)
    square = distance(one.centre, other.centre).square if is_round else _square_to(both, other.centre)
    return Distance(square, both.radius) if square > both.radius * both.radius else Distance(0)


def covers(figure: Figure, point: Point) -> bool:
    return _square_to(figure, point) <= figure.radius * figure.radius


def touch(one: Figure, other: Figure) -> bool:
    return covers(widened(one, other), other.centre)


def bases_overlap(one: Figure, other: Figure) -> bool:
    """To touch is not to overlap."""
    reach = one.radius + other.radius
    return _square_to(one, other.centre) < reach * reach


def margin(size: Size, figure: Figure, edge: int) -> Number:
    """From the rim to the north, east, south or west edge."""
    axis = 1 - edge % 2
    own = figure.centre[axis] if edge >= 2 else size[axis] - figure.centre[axis]
    length: Number = exact(own - (figure.along if axis else figure.across) - figure.radius)
    return length


def lies_on_table(size: Size, figure: Figure) -> bool:
    across, along = figure.across + figure.radius, figure.along + figure.radius
    return across <= figure.centre.x <= size[0] - across and along <= figure.centre.y <= size[1] - along


def inset(size: Size, figure: Figure, length: Number) -> Figure:
    """The rectangle on whose sides its centre is when its rim is that far from an edge. It may be inside out."""
    centre, less = Point(halved(size[0]), halved(size[1])), figure.radius + length
    return Figure(centre, centre.x - figure.across - less, centre.y - figure.along - less)


def strip(size: Size, figure: Figure, edge: int, length: Number) -> Figure:
    """Where its centre is when its rim is no farther than that from the edge. Half of it lies off the table."""
    (x, y), (east, north) = (halved(size[0]), halved(size[1])), COMPASS[edge]
    across, along = (figure.radius + half + length for half in (figure.across, figure.along))
    return Figure(Point(x + x * east, y + y * north), across if east else x, along if north else y)


def is_in_arc(start: Point, facing: int, goal: Point, degrees: Number) -> bool:
    (ahead_x, ahead_y), x, y = COMPASS[facing], goal.x - start.x, goal.y - start.y
    ahead, aside = x * ahead_x + y * ahead_y, x * ahead_y - y * ahead_x
    return degrees == 360 or ahead >= (_size(aside) if degrees == 90 else 0)


def hides(figure: Figure, start: Point, goal: Point) -> bool:
    """Whether the line goes through it, with neither end on it. To graze it is not enough."""
    if figure.radius:
        is_across = _slack_to_line(figure.centre, figure.radius, start, goal) > 0
    else:
        is_across = all(slack > 0 for slack in _slacks_to_rectangle(figure, start, goal))
    return is_across and not covers(figure, start) and not covers(figure, goal)


def touches_on_the_way(mover: Figure, goal: Point, other: Figure) -> bool:
    both, start = widened(other, mover), mover.centre
    if covers(both, start) or covers(both, goal):
        return True
    corners = (Point(both.centre.x + x * both.across, both.centre.y + y * both.along) for x, y in COMPASS[4:])
    if any(_slack_to_line(corner, both.radius, start, goal) >= 0 for corner in corners):
        return True
    return all(slack >= 0 for slack in _slacks_to_rectangle(both, start, goal))


def _slack_to_line(centre: Point, radius: Number, start: Point, goal: Point) -> Number:
    """Above 0 if the line enters the circle, and 0 if it only touches it."""
    x, y, way_x, way_y = centre.x - start.x, centre.y - start.y, goal.x - start.x, goal.y - start.y
    ahead, length = x * way_x + y * way_y, way_x * way_x + way_y * way_y
    if ahead <= 0 or ahead >= length:
        return radius * radius - _square_to(Figure(centre), start if ahead <= 0 else goal)
    aside = x * way_y - y * way_x
    return radius * radius * length - aside * aside


def _slacks_to_rectangle(figure: Figure, start: Point, goal: Point) -> tuple[Number, ...]:
    """How far the two overlap in each direction that could part them: along x, along y, and across the line."""
    way_x, way_y = goal.x - start.x, goal.y - start.y
    x, y = figure.centre.x - start.x, figure.centre.y - start.y
    return (
        2 * figure.across + _size(way_x) - _size(2 * x - way_x),
        2 * figure.along + _size(way_y) - _size(2 * y - way_y),
        figure.across * _size(way_y) + figure.along * _size(way_x) - _size(x * way_y - y * way_x),
    )
