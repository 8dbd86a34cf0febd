"""Every result of an expression that may roll, with its exact chance."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from ruleslawyer.core import expressions as e
from ruleslawyer.interpreter import evaluate as plain
from ruleslawyer.interpreter.pools import operands_of, pool_odds, thrown
from ruleslawyer.interpreter.ranking import ranked
from ruleslawyer.values import dice, numbers
from ruleslawyer.values.distribution import Distribution, certain
from ruleslawyer.values.faults import Fault

if TYPE_CHECKING:
    from ruleslawyer.core.statements import Let, Record
    from ruleslawyer.core.types import Value
    from ruleslawyer.interpreter.configuration import Frame


def roll(expr: e.Expr, frame: Frame) -> Distribution:
    """Never raises `Fault`: one is a result like any other. With a roller in the frame, there is a single result."""
    try:
        if not expr.rolls:
            return certain(plain.evaluate(expr, frame))
        return ROLLERS.get(type(expr), _operate)(expr, frame)
    except Fault as fault:
        return certain(fault)


def roll_all(exprs: Sequence[e.Expr], frame: Frame) -> Distribution:
    """Tuples of their values."""
    if not any(expr.rolls for expr in exprs):
        try:
            return certain(tuple([plain.evaluate(expr, frame) for expr in exprs]))
        except Fault as fault:
            return certain(fault)
    distribution = certain(())
    for expr in exprs:
        distribution = distribution.then(partial(_extended, _once(expr, frame)))
    return distribution


def _once(expr: e.Expr, frame: Frame) -> Callable[[], Distribution]:
    """Rolls when first asked. An operand's odds are the same after each result of those before it."""
    found: list[Distribution] = []

    def rolled() -> Distribution:
        if not found:
            found.append(roll(expr, frame))
        return found[0]

    return rolled


def _extended(operand: Callable[[], Distribution], values: tuple[Value, ...]) -> Distribution:
    return operand().map(lambda value: (*values, value))


def roll_let(let: Let | Record, frame: Frame) -> Distribution:
    """The value that a `let` keeps, rolled again until its condition holds."""
    until = let.until
    if until is None:
        return roll(let.value, frame)

    def judged(value: Value) -> tuple[Value, ...]:
        return (value,) if plain.evaluate(until, frame.binding(let.variable, value)) else ()

    distribution = roll(let.value, frame.rolling(None)).map(judged)
    kept = [result for result in distribution if result != ()]
    if not kept:
        return certain(frame.invalid("No roll can meet this `until`, so it would be rolled for ever.", until.span))
    if frame.roller is None:
        return distribution.keeping(kept).map(lambda result: result[0])
    refused: tuple[int, ...] = ()
    while () in (attempt := roll(let.value, frame).map(judged)).weights:
        refused += attempt.rolls[()]
    return certain(None, refused).then(lambda _: attempt.map(lambda result: result[0]))


def _operate(expr: e.Expr, frame: Frame) -> Distribution:
    operands, result = plain.OPERATIONS[type(expr)]
    *earlier, last = operands(expr)
    # The last operand is folded in directly, so that pairs of large pools are never held at once.
    rolled = _once(last, frame)
    return roll_all(earlier, frame).then(
        lambda values: rolled().map(lambda value: result(expr, (*values, value), frame))
    )


def _logic(expr: e.Logic, frame: Frame) -> Distribution:
    return roll(expr.left, frame).then(
        lambda left: certain(expr.operator != "and") if left == (expr.operator == "or") else roll(expr.right, frame)
    )


def _compare(expr: e.Compare, frame: Frame) -> Distribution:
    operands = [_once(operand, frame) for operand in expr.operands]

    def from_link(link: int, left: Value) -> Distribution:
        symbol, rights = expr.operators[link], operands[link + 1]()
        if link + 1 == len(expr.operators):
            return rights.map(lambda right: numbers.compare(symbol, left, right))
        return rights.then(
            lambda right: rest(link + 1, right) if numbers.compare(symbol, left, right) else certain(False)
        )

    rest = cache(from_link) if len(operands) > 2 else from_link
    return operands[0]().then(partial(from_link, 0))


def _aggregate(expr: e.Aggregate, frame: Frame) -> Distribution:
    start, fold = plain.FOLDS[expr.name]

    def with_element(element: Distribution, so_far: Value) -> Distribution:
        return certain(so_far) if plain.is_settled(expr, so_far) else element.map(partial(fold, so_far))

    distribution = certain(start)
    try:
        for inner in plain.elements(expr.clauses, frame):
            distribution = distribution.then(partial(with_element, roll(expr.element, inner)))
            if all(isinstance(result, Fault) or plain.is_settled(expr, result) for result in distribution):
                break
    except Fault as fault:
        distribution = distribution.then(partial(with_element, certain(fault)))
    return distribution.map(lambda result: plain.finished(expr, result, frame))


def rank(expr: e.Rank, frame: Frame) -> Distribution:
    """Finds all the contenders before it evaluates a key."""
    variable = expr.clause.variable
    contenders = tuple(inner.variables[variable] for inner in plain.elements((expr.clause,), frame))

    def score(contender: Value, here: Frame) -> Distribution:
        return roll_all(expr.keys, here.binding(variable, contender))

    return ranked(expr, contenders, score, _once(expr.ties or expr, frame), frame)


def pool_of(expr: e.Dice, values: Sequence[Value], frame: Frame) -> dice.Pool:
    """The dice to roll, from the values of the count, the sides and, if there is one, the number to keep."""
    count = plain.whole(values[0], "The number of dice", expr.span, frame)
    sides = plain.whole(values[1], "The number of sides", expr.span, frame)
    keep = plain.whole(values[2], "The number of dice to keep", expr.span, frame) if expr.keep else None
    if count < 0 or sides < 1:
        raise frame.invalid(f"Nobody can roll {count} dice with {sides} sides.", expr.span)
    if keep is not None and not 0 <= keep <= count:
        raise frame.invalid(f"Nobody can keep {keep} of {count} dice.", expr.span)
    return dice.Pool(count, sides, keep, expr.lowest)


def _dice(expr: e.Dice, frame: Frame) -> Distribution:
    operands = (expr.count, expr.sides, expr.keep) if expr.keep else (expr.count, expr.sides)
    return roll_all(operands, frame).then(lambda values: thrown(pool_of(expr, values, frame), frame))


ROLLERS: dict[type[e.Expr], Callable[[Any, Frame], Distribution]] = {
    e.Logic: _logic,
    e.Conditional: lambda x, frame: roll(x.condition, frame).then(lambda c: roll(x.then if c else x.otherwise, frame)),
    e.Compare: _compare,
    e.Aggregate: _aggregate,
    e.Bind: lambda x, frame: roll(x.value, frame).then(lambda value: roll(x.body, frame.binding(x.variable, value))),
    e.Rank: rank,
    e.Dice: _dice,
    e.Pool: lambda x, frame: roll_all(operands_of(x), frame).then(lambda values: pool_odds(x, values, frame)),
    e.TensAndUnits: lambda _, frame: thrown(dice.D66, frame),
}
