"""The built-ins as terms. One that is not listed here is worked out for each case of its arguments."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from operator import attrgetter

from ruleslawyer.builtins.table import BUILT_INS
from ruleslawyer.core.expressions import Builtin
from ruleslawyer.core.types import Point
from ruleslawyer.interpreter.evaluate import OPERATIONS
from ruleslawyer.limits import GaveUp
from ruleslawyer.solver.encoding import field, tiles
from ruleslawyer.solver.encoding.domains import field_size
from ruleslawyer.solver.encoding.folding import gathered, split
from ruleslawyer.solver.encoding.scope import Scope
from ruleslawyer.solver.encoding.values import Symbolic, as_order, placeholder, select
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.distances import Offset
from ruleslawyer.solver.logic.terms import any_of, both, negate

_TERMS: dict[str, Callable[..., Symbolic]] = {
    "min": lambda *values: reduce(n.least, values),
    "max": lambda *values: reduce(n.greatest, values),
    "negate": partial(n.subtract, 0),
    "abs": n.absolute,
    "floor": n.floor,
    "ceil": n.ceil,
    "point": Point,
    "x": attrgetter("x"),
    "y": attrgetter("y"),
    "distance": lambda *ends: Offset(*map(n.subtract, *ends)),
}


def applied(expr: Builtin, values: Sequence[Symbolic], scope: Scope) -> Symbolic:
    if field.is_left_open(expr, scope):
        return field.measured(expr, values, scope)
    if expr.name in _TERMS:
        return _TERMS[expr.name](*values)
    if BUILT_INS[expr.name].reads == "board":
        return tiles.fact(expr.name, values, scope)
    if expr.name == "edge_distance":
        return reduce(n.least, (*values[0], *map(n.subtract, field_size(scope), values[0])))
    if expr.name == "length":
        return as_order(values[0]).length
    if expr.name == "nth":
        return _nth(expr, values, scope)
    meaning = OPERATIONS[Builtin][1]
    cases = split(lambda frame, plain: meaning(expr, plain(tuple(values)), frame), None, scope)
    if cases is None:
        raise GaveUp(f"`{expr.span.text}` depends on too many unknown values to reason about.")
    return gathered(cases, expr.type, scope)


def _nth(expr: Builtin, values: Sequence[Symbolic], scope: Scope) -> Symbolic:
    order, position = as_order(values[0]), values[1]
    options = [(both(n.equal(position, at), n.below(at, order.length)), item) for at, item in enumerate(order.items)]
    scope.invalid(negate(any_of(when for when, _ in options)))
    return select(options) if options else placeholder(expr.type)
