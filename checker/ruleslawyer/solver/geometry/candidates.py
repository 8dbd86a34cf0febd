"""Answers to "is there a place left?" that stay good while the earlier points and the params change."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, reduce
from itertools import combinations, product
from typing import Any, TypeAlias

from ruleslawyer.solver.geometry.floats import goal_of
from ruleslawyer.solver.geometry.packing import centres
from ruleslawyer.solver.geometry.points import Spot, distance_atoms, spots_in, unsigned
from ruleslawyer.solver.geometry.polygons import regular
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.bounds import spans
from ruleslawyer.solver.logic.rewrite import Model, holds_in, resting_value, substitute, value_in, variables
from ruleslawyer.solver.logic.terms import (
    Bool,
    Num,
    Term,
    all_of,
    any_of,
    both,
    conjuncts,
    is_coordinate,
    is_op,
    negate,
)

Answer: TypeAlias = dict[Term, Any]
"""For each variable of a quantifier, a value or a term over the variables outside it."""

_HAIR = Fraction(1, 100)
_MOST_LATTICE_POINTS = 400
_SHARES_OF_REACH = (1, Fraction(9, 10), Fraction(3, 4), Fraction(1, 2), 0)
_APEXES = [(m - 1 / (4 * m)) / 2 for m in map(Fraction, ("1/2", "1", "5/4", "3/2", "7/4", "2", "9/4", "5/2", "3", "4"))]
"""Heights of triangles with two equal sides on a base of 1, for which those sides are fractions."""


def instance(question: Term, answer: Answer) -> Bool:
    """That this answer is a good one. It implies the question."""
    inside = (n.between(value, u.low, u.high) for u, value in answer.items() if u.sort != "bool")
    return both(*inside, substitute(question.args[0], answer))


def _own_spots(question: Term) -> list[Spot]:
    return [spot for spot in spots_in(question.args[0]) if all(side in question.data for side in spot)]


def _part_way(ends: tuple[Num, Num], share: Any) -> Num:
    return n.weighted(((ends[0], 1 - share), (ends[1], share)))


class Candidates:
    def __init__(self, question: Term) -> None:
        self.question, self.parts = question, conjuncts(question.args[0])
        self.reals = [unknown for unknown in question.data if unknown.sort == "real"]
        self.spans = spans(self.reals, self.parts, _HAIR)
        self.spots = _own_spots(question)
        self.anchors: dict[tuple[Num, Num], Num] = {}
        """Places outside the quantifier that a point must be near, and how near."""
        for atom in (part for part in self.parts if is_op(part, "within")):
            for _, centre in centres(atom.args, self.spots):
                outside = variables(centre[0]) | variables(centre[1])
                if outside and outside.isdisjoint(question.data):
                    self.anchors[centre] = atom.args[2]
        self.rivals: list[Sequence[tuple[Num, Num]]] = list(combinations(list(self.anchors)[:4], 2))
        """Pairs of places outside the quantifier that both bear on where a point may go."""
        for atom in (unsigned(part)[0] for part in self.parts if is_op(unsigned(part)[0], "no_longer")):
            pair = [centre for at in (0, 2) for _, centre in centres(atom.args[at : at + 2], self.spots)]
            if len(pair) == 2 and all(variables(side).isdisjoint(question.data) for place in pair for side in place):
                self.rivals.append(pair)
        self._pool = list(self._likely()) if len(self.spots) == 1 and len(question.data) == 2 else []

    def _likely(self) -> Iterator[tuple[int, tuple[Num, Num]]]:
        """Places, each with a rank: a lower one stays good under more changes of the earlier points."""
        half = Fraction(1, 2)
        for ((ax, ay), (bx, by)), turn in product(self.rivals, [side * t for t in _APEXES for side in (1, -1)]):
            x = n.weighted(((ax, half), (bx, half), (ay, turn), (by, -turn)))
            yield 0, (x, n.weighted(((ay, half), (by, half), (bx, turn), (ax, -turn))))
        for (x, y), reach in self.anchors.items():
            for share, (across, along) in product(_SHARES_OF_REACH, sorted(regular(16))):
                yield 1, (n.weighted(((x, 1), (reach, across * share))), n.weighted(((y, 1), (reach, along * share))))
        if not self.anchors:
            shares = [Fraction(eighths, 8) for eighths in (0, 8, 4, 2, 6, 1, 3, 5, 7)]
            lines = ([_part_way(self.spans[side], share) for share in shares] for side in self.spots[0])
            yield from ((1, (x, y)) for x, y in product(*lines))

    def roomiest(self, model: Model) -> Answer | None:
        """Of the likely places for a single point, the one with most room to spare in the model, if any is good."""
        if not self._pool:
            return None
        spot, closed = self.spots[0], substitute(self.question.args[0], model)
        distances = (part for part in conjuncts(closed) if not is_op(unsigned(part)[0], "at_most_zero"))
        whole = goal_of(closed, spot)
        room = whole if self.anchors else goal_of(all_of(distances), spot)
        value = cache(lambda term: float(value_in(model, term)))

        def roughly(number: Num) -> float:
            parts, constant = n.linear_parts(number)
            return float(constant) + sum(value(term) * float(factor) for term, factor in parts)

        places = ((rank, place, [roughly(side) for side in place]) for rank, place in self._pool)
        good = {place: (rank, room.miss(at, 0)) for rank, place, at in places if whole.miss(at, 0) <= 1e-9}
        for place in sorted(good, key=good.__getitem__)[:3]:
            if holds_in(model, instance(self.question, answer := dict(zip(spot, place, strict=True)))):
                return answer
        return None

    def like(self, found: Model, model: Model) -> Iterator[Answer]:
        """Answers that all come to `found` in the model: fixed, stretched with the field, and moved with an anchor."""
        fixed = {unknown: found.get(unknown, resting_value(unknown)) for unknown in self.question.data}
        stretched = dict(fixed)
        for unknown, ends in self.spans.items():
            low, high = (value_in(model, end) for end in ends)
            if low <= high:
                share = Fraction(fixed[unknown] - low, high - low) if low < high else 0
                stretched[unknown] = _part_way(ends, share)
        yield stretched
        yield fixed
        for anchor in list(self.anchors)[:1]:
            shifts = [n.subtract(side, value_in(model, side)) for side in anchor]
            yield {
                **fixed,
                **{u: n.add(fixed[u], shift) for spot in self.spots for u, shift in zip(spot, shifts, strict=True)},
            }


def leaves_a_place(question: Term) -> Bool:
    """Something that implies that a single point can be placed: there are more good places than earlier points, and
    they are too far apart for one earlier point to spoil two."""
    spots = _own_spots(question)
    if len(spots) != 1 or len(question.data) != 2:
        return False
    (spot,), parts = spots, conjuncts(question.args[0])
    spoilers: dict[Term, tuple[Bool, Term]] = {}
    for part in parts:
        spoilt = conjuncts(negate(part))
        for atom in (piece for piece in spoilt if is_op(piece, "within")):
            centre = next((centre for _, centre in centres(atom.args, spots)), None)
            if (
                centre
                and any(map(variables, centre))
                and all(variables(t).isdisjoint(spot) for t in (*centre, atom.args[2]))
            ):
                spoilers[part] = all_of(piece for piece in spoilt if variables(piece).isdisjoint(spot)), atom
    if not spoilers:
        return False
    reach = reduce(n.greatest, dict.fromkeys(atom.args[2] for _, atom in spoilers.values()))
    if n.high_of(reach) <= 0 or math.isinf(n.high_of(reach)):
        return False
    gap = 2 * n.high_of(reach) + (0 if all(atom.data for _, atom in spoilers.values()) else _HAIR)
    rest, ends = all_of(part for part in parts if part not in spoilers), spans(spot, parts, _HAIR)
    measured = {unknown for atom in distance_atoms(rest) for unknown in variables(atom)}
    if any(map(is_coordinate, measured.difference(spot))):
        return False
    earlier = n.how_many(is_there for is_there, _ in spoilers.values())

    def is_good(place: Sequence[Num]) -> Bool:
        inside = (n.between(value, side.low, side.high) for side, value in zip(spot, place, strict=True))
        return both(*inside, substitute(rest, dict(zip(spot, place, strict=True))))

    lattices = _lattices(ends[spot[0]], ends[spot[1]], gap)
    return any_of(n.below(earlier, n.how_many(map(is_good, lattice))) for lattice in lattices)


def _lattices(across: tuple[Num, Num], along: tuple[Num, Num], gap: Any) -> Iterator[list[tuple[Num, Num]]]:
    """Places that are all at least `gap` apart."""
    width, height = (max(0, n.high_of(n.subtract(high, low))) for low, high in (across, along))
    gap = max(gap, math.isqrt(int(width * height / _MOST_LATTICE_POINTS)), Fraction(max(width, height), 100))
    columns, rows = int(width / gap), int(height / gap)

    def laid(step: Any, rise: Any, shift: Any) -> list[tuple[Num, Num]]:
        cells = product(range(int(height / rise) + 1), range(columns + 1))
        return [(n.add(across[0], at * step + row % 2 * shift), n.add(along[0], row * rise)) for row, at in cells]

    yield laid(Fraction(width, columns) if columns else gap, Fraction(height, rows) if rows else gap, 0)
    yield laid(gap, gap, 0)
    yield laid(gap, gap * Fraction(867, 1000), Fraction(gap, 2))
