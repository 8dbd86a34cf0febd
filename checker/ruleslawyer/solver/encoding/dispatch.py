"""The way in to the encoding of an expression. `expressions` fills in the table, since its nodes need all the rest."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ruleslawyer.core.expressions import Expr
from ruleslawyer.core.statements import Condition
from ruleslawyer.interpreter import rolling
from ruleslawyer.limits import GaveUp
from ruleslawyer.solver.encoding.folding import split
from ruleslawyer.solver.encoding.scope import Scope
from ruleslawyer.solver.encoding.script import Branch
from ruleslawyer.solver.encoding.values import Symbolic, placeholder
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.terms import Bool, both
from ruleslawyer.values.distribution import Distribution, certain
from ruleslawyer.values.faults import Fault
from ruleslawyer.values.numbers import exact
from ruleslawyer.values.unbounded import is_unbounded

ENCODERS: dict[type[Expr], Callable[[Any, Scope], Symbolic]] = {}


def encode(expr: Expr, scope: Scope) -> Symbolic:
    if scope.path is False:
        return placeholder(expr.type)
    if expr.rolls and scope.run.script and (known := known_odds(expr, scope)):
        return scope.take(known, expr.type)
    return ENCODERS[type(expr)](expr, scope)


def holds(conditions: Sequence[Condition], scope: Scope) -> Bool:
    """That all are true. Each is evaluated only if those before it are."""
    so_far: Bool = True
    for condition in conditions:
        so_far = both(so_far, encode(condition.test, scope.under(so_far)))
    return so_far


def require_bounded(results: Iterable[object]) -> None:
    if any(map(is_unbounded, results)):
        raise GaveUp("The solver cannot follow a die that explodes without end.")


def branches_of(cases: Sequence[tuple[Bool, Distribution | Fault]]) -> list[Branch]:
    spreads = [(when, (certain(spread) if isinstance(spread, Fault) else spread).chances()) for when, spread in cases]
    require_bounded(result for _, chances in spreads for result in chances)
    branches = []
    for result in dict.fromkeys(result for _, chances in spreads for result in chances):
        weight = n.cases((when, exact(chances.get(result, 0))) for when, chances in spreads)
        fault = result.key if isinstance(result, Fault) else None
        branches.append(Branch(n.below(0, weight), weight, None if fault else result, fault))
    return branches


def known_odds(expr: Expr, scope: Scope) -> list[Branch] | None:
    """The odds of an expression that reads nothing unknown."""
    known = split(lambda frame, _: rolling.roll(expr, frame), expr, scope, 1)
    return branches_of(known) if known else None
