"""`most`, `least` and `ranking`."""

from collections.abc import Sequence
from itertools import combinations

from ruleslawyer.core.expressions import Rank
from ruleslawyer.solver.encoding import domains, odds
from ruleslawyer.solver.encoding.dispatch import encode
from ruleslawyer.solver.encoding.scope import Scope
from ruleslawyer.solver.encoding.values import COMPARISONS, Order, Symbolic, equal, merge, placeholder, select
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.terms import Bool, all_of, any_of, both, either, implies, negate


def rank(expr: Rank, scope: Scope) -> Symbolic:
    if expr.ties is None and expr.rolls:
        return odds.by_interpreter(expr, scope)
    variable, condition = expr.clause.variable, expr.clause.condition
    takes_part: dict[Symbolic, Bool] = {}
    for when, value in domains.rounds(variable.type, scope):
        wanted = both(when, encode(condition, scope.binding(variable, value).under(when))) if condition else when
        if wanted is not False:
            takes_part[value] = wanted
    scope.invalid(expr.name != "ranking" and negate(any_of(takes_part.values())))
    keys = {
        value: tuple([encode(key, scope.binding(variable, value).under(when)) for key in expr.keys])
        for value, when in takes_part.items()
    }

    def beats(one: Symbolic, other: Symbolic) -> Bool:
        return _is_before("<" if expr.name == "least" else ">", keys[one], keys[other])

    if expr.name == "ranking":
        ahead = {c: n.how_many(both(when, beats(other, c)) for other, when in takes_part.items()) for c in keys}
        items = (select([(both(takes_part[c], n.equal(ahead[c], at)), c) for c in keys]) for at in range(len(keys)))
        result: Symbolic = Order(n.how_many(takes_part.values()), tuple(items))
        is_tie = any_of(both(takes_part[a], takes_part[b], equal(keys[a], keys[b])) for a, b in combinations(keys, 2))
    else:
        wins = [
            (both(when, all_of(implies(takes_part[other], beats(c, other)) for other in keys if other != c)), c)
            for c, when in takes_part.items()
        ]
        result, is_tie = select(wins) if wins else placeholder(expr.type), negate(any_of(when for when, _ in wins))
    if expr.ties is None:
        scope.fail(("tie", scope.owner), is_tie)
        return result
    return merge(is_tie, encode(expr.ties, scope.under(is_tie)), result)


def _is_before(symbol: str, ours: Sequence[Symbolic], theirs: Sequence[Symbolic]) -> Bool:
    """Later keys break ties."""
    found: Bool = False
    for one, other in reversed(list(zip(ours, theirs, strict=True))):
        found = either(COMPARISONS[symbol](one, other), both(equal(one, other), found))
    return found
