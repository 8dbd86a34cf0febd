"""Comparisons of distances. They stay whole, as terms of their own, so that the geometry can find them."""

from typing import Any, NamedTuple

from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.terms import Bool, Num, Term, both, make

DISTANCE_OPS = ("within", "no_longer")


class Offset(NamedTuple):
    """From one point to another. As a value, it stands for its length."""

    across: Num
    along: Num


def turned(offset: Offset) -> Offset:
    """The one of an offset and its opposite that both share."""
    for side in offset:
        if parts := n.linear_parts(side)[0]:
            return offset if parts[0][1] > 0 else Offset(n.scale(offset.across, -1), n.scale(offset.along, -1))
    return offset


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
    return make("within", (*turned(offset), reach), strictly)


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
