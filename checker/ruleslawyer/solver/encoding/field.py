"""Pieces on a field, with the geometry left open: a measure may come to anything.

That allows too much, so it serves only to rule things out. No case may be taken from it.
"""

from collections.abc import Sequence

from ruleslawyer.builtins.table import BUILT_INS
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.limits import GaveUp
from ruleslawyer.solver.encoding.dispatch import encode
from ruleslawyer.solver.encoding.scope import Scope
from ruleslawyer.solver.encoding.values import Symbolic, is_missing, maybe
from ruleslawyer.solver.logic.distances import Offset
from ruleslawyer.solver.logic.rewrite import nodes
from ruleslawyer.solver.logic.terms import Bool, Term, variable

LEFT_OPEN = "geometry is left open"
"""A key of a configuration's memo, by which a caller says that it takes no cases."""
_NAME = "<measured>"


def is_left_open(expr: e.Builtin, scope: Scope) -> bool:
    row = BUILT_INS[expr.name]
    return "figure" in (*row.takes, row.gives) or (expr.name == "distance" and LEFT_OPEN in scope.world.memo)


def any_value(type_: ty.Type, scope: Scope) -> Symbolic:
    if LEFT_OPEN not in scope.world.memo:
        raise GaveUp("The solver cannot follow pieces on a field.")
    if type_ == ty.POINT:
        return ty.Point(any_value(ty.NUMBER, scope), any_value(ty.NUMBER, scope))
    if type_ == ty.DISTANCE:
        return Offset(any_value(ty.NUMBER, scope), 0)
    scope.run.unknowns.append(unknown := variable(_NAME, "bool" if type_ == ty.BOOL else "real"))
    return unknown


def measured(expr: e.Builtin, values: Sequence[Symbolic], scope: Scope) -> Symbolic:
    """Of a figure, only whether there is one is kept."""
    if expr.name == "in_arc" and values[-1] not in (90, 180, 360):
        scope.invalid()
    if expr.type == ty.FIGURE:
        return maybe(is_missing(values[0]), True)
    return any_value(expr.type, scope)


def forgotten(value: Symbolic, type_: ty.Type, scope: Scope) -> Symbolic:
    """What a state gives. Points are not followed from one move to the next."""
    if ty.without_none(type_) != ty.POINT:
        return value
    return maybe(is_missing(value), any_value(ty.POINT, scope))


def somewhere(expr: e.Somewhere, scope: Scope) -> Symbolic:
    """The test is encoded for its faults."""
    inner = scope
    for clause in expr.clauses:
        inner = inner.binding(clause.variable, any_value(ty.POINT, scope))
    encode(expr.test, inner.under(any_value(ty.BOOL, scope)))
    return any_value(ty.BOOL, scope)


def rests_on_a_measure(condition: Bool) -> bool:
    """Then it means something else after a move, though its term is the same."""
    return type(condition) is Term and any(node.op == "variable" and node.data[1] == _NAME for node in nodes(condition))
