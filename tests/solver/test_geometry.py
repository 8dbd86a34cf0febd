"""Each rung of the ladder is sound in the direction in which it is used."""

from fractions import Fraction
from itertools import combinations
from random import Random

import pytest

from ruleslawyer.solver.geometry import packing, polygons
from ruleslawyer.solver.geometry.placement import Placer
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.distances import Offset, no_longer, within
from ruleslawyer.solver.logic.rewrite import holds_in
from ruleslawyer.solver.logic.terms import all_of, both, negate, variable


def points(count, width, height):
    return [(variable(f"p{at}.x", "real", 0, width), variable(f"p{at}.y", "real", 0, height)) for at in range(count)]


def offset(one, other):
    return Offset(*map(n.subtract, one, other))


def apart(every, gap):
    return all_of(negate(within(offset(*pair), gap, strictly=True)) for pair in combinations(every, 2))


@pytest.mark.parametrize("polygon", [polygons.OCTAGON, polygons.ROUND_CORNERS, polygons.regular(32)], ids=len)
def test_loose_polygons_follow_from_a_circle_and_tight_ones_imply_it(polygon):
    assert all(x * x + y * y == 1 for x, y in polygon)
    random, (a, b, c) = Random(0), points(3, 6, 6)
    atoms = [within(offset(a, b), 5), within(offset(a, b), 5, strictly=True), no_longer(offset(a, b), offset(b, c))]
    for condition in (*atoms, *map(negate, atoms)):
        tight, loose = polygons.tightened(condition, {}, polygon), polygons.loosened(condition, polygon)
        for _ in range(40):
            model = {unknown: random.randint(0, 6) for unknown in (*a, *b, *c)}
            assert holds_in(model, tight) <= holds_in(model, condition) <= holds_in(model, loose)


def in_a_square(count, gap):
    return apart(points(count, 100, 100), gap)


def in_a_disc(count, gap):
    every = points(count, 200, 200)
    return both(apart(every, gap), *(within(offset(point, (100, 100)), 100) for point in every))


def in_a_cluster(count, gap):
    every = points(count, 300, 300)
    return both(apart(every, gap), *(within(offset(*pair), 100) for pair in combinations(every, 2)))


SHAPES = [(in_a_square, packing.IN_A_SQUARE), (in_a_disc, packing.IN_A_DISC), (in_a_cluster, packing.IN_A_CLUSTER)]


@pytest.mark.parametrize(
    ("shape", "count", "best"),
    [
        pytest.param(shape, count, best, id=f"{shape.__name__}-{count}", marks=[pytest.mark.slow] * (count > 5))
        for shape, table in SHAPES
        for count, best in table.items()
        if 3 <= count <= 12
    ],
)
def test_packing_bounds_lie_just_above_what_can_be_placed(shape, count, best):
    assert packing.is_overfull(shape(count, 100 * best + Fraction(1, 100)))
    roomy = shape(count, 97 * best)
    assert not packing.is_overfull(roomy)
    assert holds_in(Placer(roomy, {}, {}).place(400, 10_000), roomy)


@pytest.mark.parametrize(("count", "width", "height"), [(4, 5, 5), (9, 10, 10), (25, 20, 20), (7, 30, 1), (14, 30, 5)])
def test_points_that_just_fit_are_placed_and_not_ruled_out(count, width, height):
    condition = apart(points(count, width, height), 5)
    assert not packing.is_overfull(condition)
    assert holds_in(Placer(condition, {}, {}).place(3, 10_000), condition)
