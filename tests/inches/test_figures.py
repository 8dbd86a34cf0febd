"""The geometry against brute force, on scenes so small that boundaries are met all the time."""

from cmath import phase
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import islice, product
from math import degrees
from random import Random

import pytest

from ruleslawyer.boards.maps import as_hexagons, board_from_map
from ruleslawyer.boards.sight import is_clear
from ruleslawyer.builtins import inches
from ruleslawyer.geometry.curves import Circle, Line, meetings, towards
from ruleslawyer.geometry.deciding import passing_points
from ruleslawyer.geometry.figures import COMPASS, Figure, covers
from ruleslawyer.geometry.sampling import Sample
from ruleslawyer.limits import GaveUp
from ruleslawyer.values.kinds import Point
from ruleslawyer.values.numbers import COMPARISONS, Distance, compare, distance

HALF = Fraction(1, 2)


def scenes(count, figures):
    random = Random(count)

    def figure():
        centre, size = Point(random.randint(0, 5), random.randint(0, 5)), random.choice((HALF, 1, 2))
        return random.choice((Figure(centre), Figure(centre, radius=size), Figure(centre, size, random.randint(1, 2))))

    return ([figure() for _ in range(figures)] for _ in range(count))


def clearance(one, other, x, y):
    """In floats, with the first one's centre at that point. It is below 0 where they overlap."""
    across = abs(x - other.centre.x) - float(one.across + other.across)
    along = abs(y - other.centre.y) - float(one.along + other.along)
    between = max(across, along) if max(across, along) < 0 else (max(across, 0) ** 2 + max(along, 0) ** 2) ** 0.5
    return between - float(one.radius + other.radius)


def least_on_the_way(one, goal, other):
    """Clearance is convex along a line, so thirds of the way can be ruled out in turn."""

    def at(share):
        return clearance(one, other, *(a + share * (b - a) for a, b in zip(one.centre, goal, strict=True)))

    low, high = 0.0, 1.0
    for _ in range(70):
        near, far = low + (high - low) / 3, high - (high - low) / 3
        low, high = (low, far) if at(near) < at(far) else (near, high)
    return round(at(low), 7)


def test_distances_touching_and_overlap():
    for one, other in scenes(600, 2):
        apart = round(clearance(one, other, *one.centre), 9)
        assert inches.touches(one, other) == (apart <= 0)
        for (symbol, holds), length in product(COMPARISONS.items(), (-1, 0, HALF, 1, 3)):
            assert compare(symbol, inches.separation(one, other), length) == holds(max(apart, 0), length)
            assert compare(symbol, length, inches.separation(one, other)) == holds(length, max(apart, 0))
        if not (one.across or other.across):
            assert inches.overlaps(one, other) == (apart < 0)


def test_one_distance_against_another():
    lengths = [Distance(square, less) for square in (4, 8, 9, 16, 18, 25) for less in (0, 1, 2)]
    with localcontext(prec=50):
        for one, other in product(lengths, repeat=2):
            values = [round(Decimal(each.square).sqrt() - each.less, 40) for each in (one, other)]
            assert all(compare(symbol, one, other) == holds(*values) for symbol, holds in COMPARISONS.items())


def test_crossing_and_sight():
    grazes = 0
    for mover, goal, other in scenes(700, 3):
        assert inches.crosses(mover, goal.centre, other) == (least_on_the_way(mover, goal.centre, other) <= 0)
        least = least_on_the_way(Figure(mover.centre), goal.centre, other)
        is_stood_on = any(clearance(Figure(end.centre), other, *end.centre) <= 0 for end in (mover, goal))
        assert inches.hides(other, mover, goal) == (least < 0 and not is_stood_on)
        grazes += least == 0 and not is_stood_on
    assert grazes > 5


def test_arcs():
    for (facing, ahead), x, y, arc in product(enumerate(COMPASS), range(-3, 4), range(-3, 4), (90, 180, 360)):
        angle = round(abs(degrees(phase(complex(x, y) / complex(*ahead)))), 6) if x or y else 0
        assert inches.in_arc(Figure(Point(0, 0)), facing, Figure(Point(x, y)), arc) == (angle <= arc / 2)


@pytest.mark.parametrize("is_hex", [False, True])
def test_sight_on_a_map_is_blocked_by_the_tile_nearest_to_some_point_of_the_line(is_hex):
    whole = board_from_map("whole", ["####"] * 4, {})
    middles = [complex(x + y % 2 / 2, y * 0.75**0.5) if is_hex else complex(x, y) for x, y in whole.cells]
    for start, goal in product(range(16), repeat=2):
        entered = set()
        for step in range(97):
            spot = middles[start] + (middles[goal] - middles[start]) * step / 97
            (near, tile), (next_near, _) = sorted((abs(spot - x), at) for at, x in enumerate(middles))[:2]
            entered |= {tile} if next_near - near > 1e-9 else set()
        for hole in {5, 6, 10} - {start, goal}:
            rows = ["".join("." if 4 * y + x == hole else "#" for x in range(4)) for y in range(4)]
            board = board_from_map("holed", rows, {})
            board, ends = as_hexagons(board) if is_hex else board, (at - (at > hole) for at in (start, goal))
            # Along the side of a hex map, a line can leave the board.
            if not is_hex or {whole.cells[start][0], whole.cells[goal][0]} not in ({0}, {3}):
                assert is_clear(board, *ends) == (hole not in entered)


def test_hexagons_touch_those_whose_middles_are_one_apart():
    board = as_hexagons(board_from_map("hive", ["###", "#.#", "###", "###"], {}))
    middles = [complex(x + y % 2 / 2, y * 0.75**0.5) for x, y in board.cells]
    pairs = product(range(len(middles)), repeat=2)
    assert list(board.links) == [(a, b) for a, b in pairs if a < b and abs(middles[a] - middles[b]) < 1.01]


def test_a_sample_has_points_exactly_on_each_boundary_and_where_two_meet():
    circles, line = [Circle(Point(10, 10), 5), Circle(Point(16, 10), 5)], Line(1, Fraction(51, 5))
    sample = Sample([Figure(Point(12, 10), radius=6)], [lambda: circles, lambda: [line]])
    points = list(sample.points(Random(0)))
    assert len(set(points)) == len(points)
    assert all(covers(Figure(Point(12, 10), radius=6), point) for point in points)
    assert {Point(13, 14), Point(13, 6)} <= set(points)
    assert any(point.y == line.at for point in islice(points, 12))
    assert all(point.y == line.at for point in meetings(line, circles[0]))
    on = towards(circles[0], 3.3, 17.1)
    assert (on.x - 10) ** 2 + (on.y - 10) ** 2 == 25


def test_whether_any_point_is_left_is_decided_exactly():
    def between_rings(least):
        def passes(points):
            return all(distance(points[0], Point(x, y)).square >= least for x in (0, 6) for y in (0, 8))

        return passing_points(passes, 1, (6, 8))

    assert between_rings(25) == (Point(3, 4),)
    assert between_rings(25 + Fraction(1, 10**9)) is None
    with pytest.raises(GaveUp, match="fractions"):
        passing_points(lambda points: points[0].x * points[0].x == 2, 1, (6, 8))
