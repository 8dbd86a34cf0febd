"""Which variables of a formula are points."""

from itertools import pairwise
from typing import TypeAlias

from ruleslawyer.solver.logic.distances import DISTANCE_OPS
from ruleslawyer.solver.logic.rewrite import nodes, variables
from ruleslawyer.solver.logic.terms import Bool, Term, in_order, is_coordinate, is_op

Spot: TypeAlias = tuple[Term, Term]
"""The two variables of a point."""


def distance_atoms(condition: Bool) -> list[Term]:
    return [term for term in nodes(condition) if term.op in DISTANCE_OPS]


def spots_in(condition: Bool) -> list[Spot]:
    reals = [unknown for unknown in in_order(variables(condition)) if unknown.sort == "real"]
    return [(x, y) for x, y in pairwise(reals) if is_coordinate(x, "x") and y.data[1] == x.data[1][:-1] + "y"]


def unsigned(part: Term) -> tuple[Term, bool]:
    return (part.args[0], False) if is_op(part, "not") else (part, True)
