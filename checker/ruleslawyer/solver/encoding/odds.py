"""Dice: as free totals where the question is what can happen, and with exact chances where it is how often."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ruleslawyer import clock
from ruleslawyer.core.types import NUMBER, Value
from ruleslawyer.interpreter import rolling
from ruleslawyer.interpreter.evaluate import evaluate
from ruleslawyer.interpreter.pools import pool_odds
from ruleslawyer.limits import GaveUp
from ruleslawyer.solver.encoding.dispatch import branches_of, encode, require_bounded
from ruleslawyer.solver.encoding.folding import gathered, split
from ruleslawyer.solver.encoding.scope import FaultKey, Roll, Scope
from ruleslawyer.solver.encoding.script import Branch as Branch
from ruleslawyer.solver.encoding.script import Script
from ruleslawyer.solver.encoding.values import Symbolic, equal
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.terms import Bool, Num, any_of, both, either, implies, negate, variable
from ruleslawyer.values import dice
from ruleslawyer.values.distribution import Distribution, certain
from ruleslawyer.values.faults import Fault

if TYPE_CHECKING:
    from ruleslawyer.core.expressions import Dice, Expectation, Expr, Pool
    from ruleslawyer.core.statements import Let, Record
    from ruleslawyer.interpreter.configuration import Frame

_MOST_BRANCHES = 3_000
_TOO_MANY = "The odds here depend on too many dice and unknown values together."


def odds_of(
    work: Callable[[Scope], Symbolic], exactly: Callable[[Frame], Distribution] | None, node: object, scope: Scope
) -> list[Branch]:
    """Every result of `work` with its chance. `exactly` is the same work, done by the interpreter."""
    if exactly and (cases := split(lambda frame, _: exactly(frame), node, scope)):
        return branches_of(cases)
    branches: list[Branch] = []
    script: Script | None = Script()
    for _ in range(_MOST_BRANCHES):
        if script is None:
            return [branch for branch in branches if branch.when is not False]
        clock.tick()
        inner = scope.apart(script)
        value = work(inner)
        branches += [Branch(both(script.when, met), script.weight, None, key) for key, met in inner.run.faults.items()]
        branches.append(Branch(both(script.when, inner.run.ok), script.weight, value))
        script = script.advance()
    raise GaveUp(_TOO_MANY)


def odds_of_expression(expr: Expr, scope: Scope) -> list[Branch]:
    exactly = (lambda frame: rolling.roll(expr, frame)) if expr.rolls else None
    return odds_of(lambda inner: encode(expr, inner), exactly, expr, scope)


def chance_of(value: Symbolic, fault: FaultKey | None, branches: Sequence[Branch]) -> Num:
    alike = (branch for branch in branches if branch.fault == fault)
    return n.total(n.pick(both(b.when, bool(fault) or equal(b.value, value)), b.weight, 0) for b in alike)


def differ(ours: Sequence[Branch], theirs: Sequence[Branch]) -> Bool:
    """That some result or fault has another chance on one side than on the other."""
    if all(n.equal(branch.weight, 1) is True for branch in (*ours, *theirs)):
        pairs = ((one, other) for one in ours for other in theirs if one.fault == other.fault)
        return negate(any_of(both(a.when, b.when, bool(a.fault) or equal(a.value, b.value)) for a, b in pairs))
    results = dict.fromkeys((branch.value, branch.fault) for branch in ours)
    if len(results) * (len(ours) + len(theirs)) > 100 * _MOST_BRANCHES:
        raise GaveUp(_TOO_MANY)
    return any_of(negate(n.equal(chance_of(*result, ours), chance_of(*result, theirs))) for result in results)


def expectation(expr: Expectation, scope: Scope) -> Num:
    if cases := split(lambda frame, _: evaluate(expr, frame), expr, scope):
        return gathered(cases, expr.type, scope)
    parts = []
    for branch in odds_of(lambda inner: encode(expr.operand, inner), None, expr, scope):
        if branch.fault:
            scope.fail(branch.fault, branch.when)
        elif expr.name == "chance":
            parts.append(n.pick(both(branch.when, branch.value), branch.weight, 0))
        else:
            parts.append(n.multiply(branch.chance, branch.value))
    return n.total(parts)


def _free_total(low: Num, high: Num, scope: Scope) -> Num:
    """Where the run has met no fault, `low` is at most `high`."""
    least, most, run = n.low_of(low), n.high_of(high), scope.run
    total = least
    if least < most:
        total = variable("roll", "int", least, most)
        run.unknowns.append(total)
    is_made = both(scope.path, run.ok)
    run.possible = both(run.possible, implies(is_made, n.between(total, low, high)))
    run.rolls.append(Roll(is_made, total))
    return total


def throw(expr: Dice, values: tuple[Num, ...], scope: Scope) -> Num:
    """`values` are the count, the sides and, if there is one, the number to keep."""
    if scope.run.script:
        cases = split(lambda frame, plain: dice.totals(rolling.pool_of(expr, plain(values), frame)), None, scope)
        if cases is None:
            raise GaveUp(_TOO_MANY)
        return scope.take(branches_of(cases), NUMBER)
    count, sides, kept = values[0], values[1], values[-1] if expr.keep else values[0]
    is_pool = both(*map(n.is_whole, values), n.at_most(1, sides), n.between(kept, 0, count))
    scope.invalid(negate(is_pool))
    kept = n.greatest(n.floor(kept), 0)
    return _free_total(kept, n.multiply(kept, n.greatest(n.floor(sides), 1)), scope)


def throw_d66(scope: Scope) -> Num:
    total = _free_total(11, 66, scope)
    scope.run.possible = both(scope.run.possible, any_of(n.between(total, t + 1, t + 6) for t in range(10, 70, 10)))
    return total


def by_interpreter(expr: Expr, scope: Scope) -> Symbolic:
    """Any of the results that the interpreter finds for an expression that rolls, with rolls that give it."""
    return _any_of(split(lambda frame, _: rolling.roll(expr, frame), expr, scope), expr, scope)


def pool(expr: Pool, values: tuple[Symbolic, ...], scope: Scope) -> Symbolic:
    cases = split(lambda frame, plain: pool_odds(expr, plain(values), frame), None, scope)
    if expr.rolls or cases is None:
        return _any_of(cases, expr, scope)
    return gathered(
        [(when, odds if isinstance(odds, Fault) else odds.only()) for when, odds in cases], expr.type, scope
    )


def _any_of(cases: Sequence[tuple[Bool, Distribution | Fault]] | None, expr: Expr, scope: Scope) -> Symbolic:
    run = scope.run
    if cases is None:
        raise GaveUp(_TOO_MANY)
    if run.script:
        return scope.take(branches_of(cases), expr.type)
    every = [(when, certain(odds) if isinstance(odds, Fault) else odds) for when, odds in cases]
    if sum(len(odds.weights) for _, odds in every) > _MOST_BRANCHES:
        raise GaveUp(_TOO_MANY)
    require_bounded(result for _, odds in every for result in odds)
    which = variable("roll", "int", 0, max(len(odds.weights) for _, odds in every))
    ways = [(both(when, n.equal(which, at)), result, odds) for when, odds in every for at, result in enumerate(odds)]
    is_made = both(scope.path, run.ok)
    run.unknowns.append(which)
    run.possible = both(run.possible, implies(is_made, any_of(when for when, _, _ in ways)))
    run.rolls += [Roll(both(is_made, when), total) for when, result, odds in ways for total in odds.rolls[result]]
    return gathered([(when, result) for when, result, _ in ways], expr.type, scope)


def roll_let(let: Let | Record, scope: Scope) -> Symbolic:
    """The value that a `let` keeps. Of the rolls for an `until`, only the last is recorded."""
    until, run = let.until, scope.run
    if until is None:
        return encode(let.value, scope)
    if run.script:
        return scope.take(let_odds(let, scope), let.value.type)
    scope.invalid(negate(_can_end(let, scope)))
    value = encode(let.value, scope)
    is_kept = encode(until, scope.binding(let.variable, value))
    run.possible = both(run.possible, implies(both(scope.path, run.ok), is_kept))
    return value


def _attempts(let: Let | Record, scope: Scope) -> list[Branch]:
    """The branches of one attempt that end the rolling: those that meet the `until`, or a fault."""
    until = let.until
    assert until is not None

    def judged(inner: Scope) -> Symbolic:
        value = encode(let.value, inner)
        return value, encode(until, inner.binding(let.variable, value))

    def exactly(frame: Frame) -> Distribution:
        def judge(value: Value) -> tuple[Value, bool]:
            return value, evaluate(until, frame.binding(let.variable, value))

        return rolling.roll(let.value, frame).map(judge)

    every = odds_of(judged, exactly, let, scope)
    kept = [b if b.fault else b._replace(when=both(b.when, b.value[1]), value=b.value[0]) for b in every]
    return [branch for branch in kept if branch.when is not False]


def _can_end(let: Let | Record, scope: Scope) -> Bool:
    return any_of(branch.when for branch in _attempts(let, scope))


def let_odds(let: Let | Record, scope: Scope) -> list[Branch]:
    if let.until is None:
        return odds_of_expression(let.value, scope)
    if cases := split(lambda frame, _: rolling.roll_let(let, frame), let, scope):
        return branches_of(cases)
    attempts = _attempts(let, scope)
    whole = n.total(branch.chance for branch in attempts)
    never = Branch(negate(either(*(branch.when for branch in attempts))), 1, None, ("invalid-value", scope.owner))
    return [*(branch._replace(weight=n.divide(branch.weight, whole)) for branch in attempts), never]
