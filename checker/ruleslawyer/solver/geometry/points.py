"""Which variables of a formula are points, and which of those can change places."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypeAlias

from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.distances import DISTANCE_OPS
from ruleslawyer.solver.logic.rewrite import nodes, substitute, variables
from ruleslawyer.solver.logic.terms import Bool, Term, all_of, conjuncts, in_order, is_op

Spot: TypeAlias = tuple[Term, Term]
"""The two variables of a point."""


def distance_atoms(condition: Bool) -> list[Term]:
    return [term for term in nodes(condition) if term.op in DISTANCE_OPS]


def spots_in(condition: Bool) -> list[Spot]:
    """The encoder makes the `y` of a point right after its `x`, and names them so."""
    reals = [unknown for unknown in in_order(variables(condition)) if unknown.sort == "real"]
    return [(x, y) for x, y in pairwise(reals) if x.data[1].endswith(".x") and y.data[1] == x.data[1][:-1] + "y"]


def unsigned(part: Term) -> tuple[Term, bool]:
    return (part.args[0], False) if is_op(part, "not") else (part, True)


def in_turn(condition: Bool, spots: Sequence[Spot]) -> Bool:
    """Points that the condition treats alike, in order from left to right. That loses no case but mirror images."""
    parts = conjuncts(condition)
    every = set(parts)

    def are_alike(one: Spot, other: Spot) -> bool:
        if any((a.low, a.high) != (b.low, b.high) for a, b in zip(one, other, strict=True)):
            return False
        swap = dict(zip((*one, *other), (*other, *one), strict=True))
        return all(substitute(part, swap) in every for part in parts)

    return all_of(n.at_most(one[0], other[0]) for one, other in pairwise(spots) if are_alike(one, other))
