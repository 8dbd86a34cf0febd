"""Circles as polygons, which are linear.

A polygon's corners lie on the unit circle exactly, so the polygon through them lies inside the circle, and the one
that touches there lies outside. `loose` follows from a comparison of distances; `tight` implies it.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, reduce
from typing import Any, TypeAlias

from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.distances import DISTANCE_OPS, exact_length
from ruleslawyer.solver.logic.rewrite import replace_atoms, value_in
from ruleslawyer.solver.logic.terms import Bool, Num, Term, all_of, negate

Direction: TypeAlias = tuple[Any, Any]
Polygon: TypeAlias = frozenset[Direction]


def direction(across: Any, along: Any, error: float) -> Direction:
    """A simple fraction on the unit circle, within `error` radians of that direction, or exactly it if there is one."""
    if (length := exact_length(across, along)) and (across / length).denominator < 1000:
        return across / length, along / length
    wanted = math.atan2(abs(along), abs(across))
    for most in (4**power for power in range(20)):
        half = Fraction(math.tan(wanted / 2)).limit_denominator(most)
        if abs(2 * math.atan(half) - wanted) <= error:
            break
    x, y = (1 - half * half) / (1 + half * half), 2 * half / (1 + half * half)
    return (x if across >= 0 else -x), (y if along >= 0 else -y)


@cache
def regular(corners: int) -> Polygon:
    turns = (2 * math.pi * corner / corners for corner in range(corners))
    return frozenset(direction(round(10**6 * math.cos(t)), round(10**6 * math.sin(t)), 0.25 / corners) for t in turns)


OCTAGON = regular(8)
ROUND_CORNERS = frozenset(direction(x, y, 0) for x in range(-5, 6) for y in range(-5, 6) if x * x + y * y == 25)
"""The directions in which a whole length can have whole sides."""


@cache
def _sides(polygon: Polygon, is_outer: bool) -> list[Direction]:
    """The polygon is where the product with each of these is at most 1."""
    corners = sorted(polygon, key=lambda corner: math.atan2(corner[1], corner[0]))
    if is_outer:
        return corners
    pairs = zip(corners, [*corners[1:], corners[0]], strict=True)
    return [((ax + bx) / (k := 1 + ax * bx + ay * by), (ay + by) / k) for (ax, ay), (bx, by) in pairs]


def _reaches(offset: Sequence[Num], sides: Iterable[Direction]) -> list[Num]:
    return [n.weighted(zip(offset, side, strict=True)) for side in sides]


def _as_polygon(atom: Term, polygon: Polygon, is_outer: bool) -> Bool:
    reaches = _reaches(atom.args[:2], _sides(polygon, is_outer))
    if atom.op == "within":
        return all_of((n.below if atom.data else n.at_most)(reach, atom.args[2]) for reach in reaches)
    other = reduce(n.greatest, _reaches(atom.args[2:], _sides(polygon, not is_outer)))
    return all_of(n.at_most(reach, other) for reach in reaches)


def loose(atom: Term, polygon: Polygon, holds: bool) -> Bool:
    """Follows from the atom, or with `holds` false, from its negation."""
    return _as_polygon(atom, polygon, True) if holds else negate(_as_polygon(atom, polygon, False))


def loosened(condition: Bool, polygon: Polygon) -> Bool:
    """If nothing meets this, nothing meets the condition."""
    return replace_atoms(condition, DISTANCE_OPS, lambda atom, sign: _as_polygon(atom, polygon, sign))


def tightened(condition: Bool, polygons: Mapping[Term, Polygon], usual: Polygon = OCTAGON) -> Bool:
    """What meets this meets the condition."""
    return replace_atoms(condition, DISTANCE_OPS, lambda a, sign: _as_polygon(a, polygons.get(a, usual), not sign))


def directions_in(model: Mapping[Term, Any], atom: Term, error: float) -> Polygon:
    """Which way the atom's offsets point there."""
    offsets = [atom.args[:2], atom.args[2:]] if atom.op == "no_longer" else [atom.args[:2]]
    return frozenset(direction(value_in(model, across), value_in(model, along), error) for across, along in offsets)


def tightened_around(condition: Bool, model: Mapping[Term, Any], error: float) -> Bool:
    """What meets this meets the condition. Points that must be apart keep their bearings in the model."""

    def around(atom: Term, sign: bool) -> Bool:
        own = directions_in(model, atom, error)
        if atom.op == "within" and not sign:
            return _as_polygon(atom, own, True)
        return _as_polygon(atom, OCTAGON | own, not sign)

    return replace_atoms(condition, DISTANCE_OPS, around)
