"""An expression as a value that may hold terms. Its faults and rolls go into the scope's run."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from ruleslawyer.core import expressions as e
from ruleslawyer.core.declarations import Const, Reading
from ruleslawyer.core.types import Value
from ruleslawyer.interpreter.configuration import Slot
from ruleslawyer.interpreter.evaluate import evaluate, layout, option_operands
from ruleslawyer.interpreter.pools import operands_of
from ruleslawyer.solver.encoding import builtins, calls, domains, field, odds, ranking, tiles
from ruleslawyer.solver.encoding import values as v
from ruleslawyer.solver.encoding.dispatch import ENCODERS
from ruleslawyer.solver.encoding.dispatch import encode as encode
from ruleslawyer.solver.encoding.dispatch import holds as holds
from ruleslawyer.solver.encoding.folding import gathered, split
from ruleslawyer.solver.encoding.scope import Scope
from ruleslawyer.solver.encoding.values import Symbolic
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.counting import plainly_follows
from ruleslawyer.solver.logic.terms import Bool, Term, all_of, any_of, both, either, implies, negate


def _all(exprs: Sequence[e.Expr], scope: Scope) -> tuple[Symbolic, ...]:
    return tuple([encode(expr, scope) for expr in exprs])


def elements_at(name: str, indexes: tuple[Symbolic, ...], slots: Mapping[Slot, Any]) -> list[tuple[Bool, Any]]:
    """What `slots` has for each element that the indexes may name, with the condition under which they do."""
    if not any(isinstance(index, Term | v.Maybe) for index in indexes):
        return [(True, slots[name, indexes])] if (name, indexes) in slots else []
    every = ((all_of(map(v.equal, indexes, at)), held) for (other, at), held in slots.items() if other == name)
    return [(when, held) for when, held in every if when is not False]


def _names_one(indexes: tuple[Symbolic, ...], found: Sequence[tuple[Bool, Any]]) -> Bool:
    ways = 1
    for index in indexes:
        options = n.options_of(index, len(found) + 1) if not isinstance(index, v.Maybe) else None
        ways *= len(options) if options else len(found) + 1
    return ways == len(found) or any_of(when for when, _ in found)


def positions(ref: e.StateRef, indexes: tuple[Symbolic, ...], scope: Scope) -> list[tuple[Bool, int]]:
    """Where in the state the element may stand. It is invalid if there is no such element."""
    found = elements_at(ref.name, indexes, layout(scope.world))
    scope.invalid(negate(_names_one(indexes, found)))
    return found


def _state(ref: e.StateRef, scope: Scope) -> Symbolic:
    found = positions(ref, _all(ref.indexes, scope), scope)
    value = v.select([(when, scope.state[at]) for when, at in found]) if found else v.placeholder(ref.type)
    return field.forgotten(value, ref.type, scope)


def _chosen(ref: e.SetupRef, scope: Scope) -> Symbolic:
    indexes = _all(ref.indexes, scope)
    found, skipped = elements_at(ref.name, indexes, scope.choices), scope.skipped.get(ref.setup, False)
    is_set = both(_names_one(indexes, found), *(implies(when, held.is_set) for when, held in found))
    # In a loop of a rolled length, earlier rounds are known to have happened. Saying so keeps requirements plain.
    if is_set is not True and not plainly_follows(is_set, scope.path):
        scope.invalid(negate(either(is_set, skipped)))
    if not found:
        return v.placeholder(ref.type)
    return v.maybe(skipped, v.select([(when, held.value) for when, held in found]))


def _setting(ref: e.SettingRef, scope: Scope) -> Symbolic:
    declaration = scope.world.scenario.by_name[ref.name]
    if isinstance(declaration, Reading) and declaration.settled is not None:
        return declaration.settled
    if isinstance(declaration, Reading) and declaration.word:
        return scope.world.settings.get(ref.name, 0)
    return scope.params[ref.name] if ref.name in scope.params else scope.world.settings[ref.name]


def _const(ref: e.ConstRef, scope: Scope) -> Symbolic:
    if ("const", ref.name) in scope.world.memo:
        return scope.world.memo["const", ref.name]
    if results := split(lambda frame, _: evaluate(ref, frame), None, scope, 1):
        return gathered(results, ref.type, scope)
    value = scope.world.scenario.get(Const, ref.name).value
    return calls.remembered(ref.name, scope, lambda inner: encode(value, inner.inside(ref.name, {})))


def _present(expr: e.Present, scope: Scope) -> Symbolic:
    value = encode(expr.operand, scope)
    scope.invalid(v.is_missing(value))
    return v.placeholder(expr.type) if value is None else v.unwrapped(value)


def _logic(expr: e.Logic, scope: Scope) -> Bool:
    left = encode(expr.left, scope)
    right = encode(expr.right, scope.under(negate(left) if expr.operator == "or" else left))
    return {"and": both, "or": either, "implies": implies}[expr.operator](left, right)


def _conditional(expr: e.Conditional, scope: Scope) -> Symbolic:
    condition = encode(expr.condition, scope)
    then = encode(expr.then, scope.under(condition))
    return v.merge(condition, then, encode(expr.otherwise, scope.under(negate(condition))))


def _compare(expr: e.Compare, scope: Scope) -> Bool:
    so_far: Bool = True
    left = encode(expr.operands[0], scope)
    for symbol, operand in zip(expr.operators, expr.operands[1:], strict=True):
        right = encode(operand, scope.under(so_far))
        so_far, left = both(so_far, v.COMPARISONS[symbol](left, right)), right
    return so_far


def _in(expr: e.In, scope: Scope) -> Bool:
    return v.is_among(encode(expr.subject, scope), expr.options, iter(_all(option_operands(expr.options), scope)))


ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": n.add,
    "-": n.subtract,
    "*": n.multiply,
    "/": n.divide,
    "mod": n.modulo,
}


def _arithmetic(expr: e.Arithmetic, scope: Scope) -> Symbolic:
    left, right = encode(expr.left, scope), encode(expr.right, scope)
    if expr.operator in ("/", "mod"):
        scope.invalid(n.equal(right, 0))
    return ARITHMETIC[expr.operator](left, right)


def _elements(clauses: Sequence[e.Clause], scope: Scope, open_: Callable[[], Bool]) -> Iterator[tuple[Bool, Scope]]:
    """A scope for each element of a generator, and whether it is one. Nothing is evaluated once `open_` is false."""
    clause, rest = clauses[0], clauses[1:]
    for when, value in domains.rounds(clause.variable.type, scope.under(open_())):
        inner = scope.binding(clause.variable, value).under(when)
        wanted = encode(clause.condition, inner.under(open_())) if clause.condition else True
        if wanted is not False:
            deeper = _elements(rest, inner.under(wanted), open_) if rest else [(True, inner.under(wanted))]
            yield from ((both(when, wanted, also), innermost) for also, innermost in deeper)


def _quantified(expr: e.Aggregate, scope: Scope) -> Bool:
    is_open: Bool = True
    for when, inner in _elements(expr.clauses, scope, lambda: is_open):  # noqa: B023
        element = encode(expr.element, inner.under(is_open))
        is_open = both(is_open, implies(when, element if expr.name == "all" else negate(element)))
        if is_open is False:
            break
    return is_open if expr.name == "all" else negate(is_open)


def _aggregate(expr: e.Aggregate, scope: Scope) -> Symbolic:
    if expr.name in ("all", "any"):
        return _quantified(expr, scope)
    items = [(when, encode(expr.element, inner)) for when, inner in _elements(expr.clauses, scope, lambda: True)]
    if expr.name == "count":
        return n.how_many(both(when, element) for when, element in items)
    if expr.name == "sum":
        return n.total(n.pick(when, element, 0) for when, element in items)
    better = n.least if expr.name == "min" else n.greatest
    has_any: Bool = False
    best: Value = items[0][1] if items else 0
    for when, element in items:
        best = n.pick(when, n.pick(has_any, better(best, element), element), best)
        has_any = either(has_any, when)
    scope.invalid(negate(has_any))
    return best


def _fail(expr: e.Fail, scope: Scope) -> Symbolic:
    _all(expr.shown, scope)
    scope.fail((expr.code, expr.subject or scope.owner))
    return v.placeholder(expr.type)


ENCODERS |= {
    e.Literal: lambda x, _: x.value,
    e.Local: lambda x, scope: scope.variables[x.variable],
    e.ConstRef: _const,
    e.SettingRef: _setting,
    e.StateRef: _state,
    e.SetupRef: _chosen,
    e.Call: lambda x, scope: calls.call(x, _all(x.arguments, scope), scope),
    e.Column: lambda x, scope: encode(x.row, scope)[x.position],
    e.Present: _present,
    e.Not: lambda x, scope: negate(encode(x.operand, scope)),
    e.Logic: _logic,
    e.Conditional: _conditional,
    e.Compare: _compare,
    e.In: _in,
    e.Arithmetic: _arithmetic,
    e.Builtin: lambda x, scope: builtins.applied(x, _all(x.arguments, scope), scope),
    e.PathQuery: lambda x, scope: tiles.answer(x, _all(x.arguments, scope), scope),
    e.Aggregate: _aggregate,
    e.Bind: lambda x, scope: encode(x.body, scope.binding(x.variable, encode(x.value, scope))),
    e.Rank: ranking.rank,
    e.Fail: _fail,
    e.Somewhere: field.somewhere,
    e.Dice: lambda x, scope: odds.throw(x, _all([x.count, x.sides, *filter(None, [x.keep])], scope), scope),
    e.Pool: lambda x, scope: odds.pool(x, _all(operands_of(x), scope), scope),
    e.TensAndUnits: lambda _, scope: odds.throw_d66(scope),
    e.Expectation: lambda x, scope: odds.expectation(x, scope),
}
