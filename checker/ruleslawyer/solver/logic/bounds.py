"""The bounds that linear conditions put on variables."""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.rewrite import variables
from ruleslawyer.solver.logic.terms import Bool, Num, Term, is_op


class Bound(NamedTuple):
    unknown: Term
    limit: Num
    is_upper: bool
    is_strict: bool


def bounds_in(parts: Sequence[Bool]) -> Iterator[Bound]:
    """Each linear comparison among them, solved for each of its variables."""
    for part in parts:
        is_negated = is_op(part, "not")
        atom = part.args[0] if is_negated else part
        if not (is_op(atom, "at_most_zero") or (is_op(part, "is"))):
            continue
        gap = n.subtract(atom.args[0], atom.data or 0)
        for unknown, factor in n.linear_parts(gap)[0]:
            if unknown.op == "variable":
                limit = n.weighted(((unknown, 1), (gap, -1 / Fraction(factor))))
                if unknown not in variables(limit):
                    sides = (True, False) if atom.op == "is" else ((factor > 0) != is_negated,)
                    yield from (Bound(unknown, limit, is_upper, is_negated) for is_upper in sides)


class Ranges(dict[Term, tuple[Any, Any]]):
    """For each variable, plain numbers between which it lies wherever all the parts hold."""

    def __init__(self, parts: Sequence[Bool]) -> None:
        bounds = list(bounds_in(parts))
        for unknown, limit, is_upper, _ in bounds * 3:
            (low, high), (least, most) = self[unknown], self.of(limit)
            self[unknown] = (low, min(high, most)) if is_upper else (max(low, least), high)

    def __missing__(self, term: Term) -> tuple[Any, Any]:
        return term.low, term.high

    def of(self, number: Num) -> tuple[Any, Any]:
        parts, constant = n.linear_parts(number)
        low = constant + sum(factor * self[term][factor < 0] for term, factor in parts)
        return low, constant + sum(factor * self[term][factor > 0] for term, factor in parts)


def spans(unknowns: Collection[Term], parts: Sequence[Bool], inset: Any) -> dict[Term, tuple[Num, Num]]:
    """For each of the unknowns, the ends that other variables leave it. A strict end is moved in by `inset`."""
    ends = {unknown: (unknown.low, unknown.high) for unknown in unknowns}
    for unknown, limit, is_upper, is_strict in bounds_in(parts):
        if unknown in ends and variables(limit).isdisjoint(ends):
            low, high = ends[unknown]
            limit = n.add(limit, is_strict * (-inset if is_upper else inset))
            ends[unknown] = (low, n.least(high, limit)) if is_upper else (n.greatest(low, limit), high)
    return ends
