"""Comparisons of distances. They stay whole, as terms of their own, so that the geometry can find them."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.terms import Bool, Num, Term, both, is_coordinate, make

DISTANCE_OPS = ("within", "no_longer")


class Offset(NamedTuple):
    """From one point to another. As a value, it stands for its length."""

    across: Num
    along: Num


def exact_length(across: Any, along: Any) -> Fraction | None:
    square = Fraction(across * across + along * along)
    root = Fraction(math.isqrt(square.numerator), math.isqrt(square.denominator))
    return root if root * root == square else None


def _latest_factors(offset: Offset) -> tuple[Any, Any]:
    """The factors, on each side, of the `x` of the latest point; or of some other term."""
    across, along = (dict(n.linear_parts(side)[0]) for side in offset)
    terms = [*across, *along]
    latest = max((t for t in terms if is_coordinate(t, "x")), key=lambda t: t.data[0], default=None)
    if latest is not None:
        return across.get(latest, 0), along.get(latest, 0)
    return (-1 if terms and {**along, **across}[terms[0]] < 0 else 1), 0


def turned(offset: Offset) -> Offset:
    """The one of an offset and its opposite that both share."""
    return offset if _latest_factors(offset) > (0, 0) else Offset(n.scale(offset.across, -1), n.scale(offset.along, -1))


def _standard(offset: Offset, reach: Num) -> tuple[Num, Num, Num]:
    """Turned and scaled alike, so that comparisons which differ only by that are seen to be about one length."""
    a, b = _latest_factors(offset)
    size = None if not b and abs(a) == 1 else exact_length(a, b)
    if size is None:
        return *turned(offset), reach
    cosine, sine = a / size**2, b / size**2
    across, along = (n.weighted(zip(offset, row, strict=True)) for row in ((cosine, sine), (-sine, cosine)))
    return across, along, n.scale(reach, 1 / size)


def _square_bounds(offset: Offset) -> tuple[Any, Any]:
    ends = [(n.low_of(side), n.high_of(side)) for side in offset]
    return sum(max(low, -high, 0) ** 2 for low, high in ends), sum(max(-low, high) ** 2 for low, high in ends)


def within(offset: Offset, reach: Num, strictly: bool = False) -> Bool:
    """The length is at most `reach`, or with `strictly` below it."""
    fits = n.below if strictly else n.at_most
    (nearest, farthest), low, high = _square_bounds(offset), n.low_of(reach), n.high_of(reach)
    if low >= 0 and fits(farthest, low * low):
        return True
    if high < 0 or not fits(nearest, high * high):
        return False
    for side, other in (offset, offset[::-1]):
        if type(other) is not Term and other == 0:
            return both(fits(side, reach), fits(n.scale(side, -1), reach))
    if type(reach) is not Term and reach == 0:
        return both(n.equal(offset.across, 0), n.equal(offset.along, 0))
    return make("within", _standard(offset, reach), strictly)


def no_longer(offset: Offset, other: Offset) -> Bool:
    offset, other = turned(offset), turned(other)
    gaps = [n.subtract(ours, theirs) for ours, theirs in zip(offset, other, strict=True)]
    if all(type(gap) is not Term for gap in gaps):
        # Nearer to one fixed point than to another is one side of a line.
        return n.at_most(n.weighted(zip(map(n.add, offset, other), gaps, strict=True)), 0)
    return make("no_longer", (*offset, *other))


def as_polynomial(term: Term) -> Bool:
    squares = [n.multiply(side, side) for side in term.args]
    length = n.add(squares[0], squares[1])
    if term.op == "no_longer":
        return n.at_most(length, n.add(squares[2], squares[3]))
    return both(n.at_most(0, term.args[2]), (n.below if term.data else n.at_most)(length, squares[2]))
