"""The value of an expression that does not roll, in every row of a batch.

Both sides of a condition are worked out for all the rows, and a fault counts only in those that would have met it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from ruleslawyer import clock
from ruleslawyer.core import expressions as e
from ruleslawyer.core.declarations import Def, Procedure, Table
from ruleslawyer.core.types import OptionalType, PlaceType, RangeType, Type, Value, without_none
from ruleslawyer.interpreter import calls, tiles
from ruleslawyer.interpreter import evaluate as plain
from ruleslawyer.interpreter.configuration import Frame
from ruleslawyer.search.vectorised import operations as op
from ruleslawyer.search.vectorised import ranking, ratios
from ruleslawyer.search.vectorised.batch import Batch
from ruleslawyer.search.vectorised.columns import (
    NONE,
    PLAIN,
    Column,
    Faults,
    Mask,
    anywhere,
    both,
    constant,
    either,
    faults_where,
    first_faults,
    flags,
    negated,
    select,
)
from ruleslawyer.search.vectorised.packing import START
from ruleslawyer.search.vectorised.tabulate import faults_of, interpreted, tabulated
from ruleslawyer.sources import Span

_FEW_ROUNDS = 64
_MOST_CODES_KEPT = 20_000_000
_WORTH_KEEPING = frozenset((e.StateRef, e.Call, e.Compare, e.In, e.Aggregate, e.Rank, e.Expectation, e.Meets))


def evaluate(expr: e.Expr, batch: Batch) -> Column:
    """A value without faults is remembered if its variables are constant: for good, if it reads no state or setup."""
    if type(expr) is e.Local:
        return batch.variables[expr.variable]
    if type(expr) is e.Fail:
        return _operate(expr, batch)
    machine = batch.machine
    variables, fields = machine.known_needs.get(expr) or machine.needs(expr)
    key: object = expr
    for variable in variables:
        given = batch.variables[variable]
        if not given.is_constant:
            return EVALUATORS[type(expr)](expr, batch)
        key = key, given.codes
    memo = batch.memo if fields else machine.memo
    value: Column | None = memo.get(key)
    if value is None:
        value = EVALUATORS[type(expr)](expr, batch) if fields else interpreted(expr, batch)
        if value.faults is None and (not fields or type(expr) in _WORTH_KEEPING):
            if fields and len(memo) * batch.size > _MOST_CODES_KEPT:
                memo.clear()
            memo[key] = value
    return value


def holds(tests: Sequence[e.Expr], batch: Batch, mask: Mask = True) -> Column:
    """Whether they all hold, in the rows of the mask."""
    faults = None
    for test in tests:
        if not anywhere(mask):
            break
        value = evaluate(test, batch)
        if value.faults is not None:
            faults = first_faults(faults, faults_where(mask, value.faults))
        mask = both(mask, value.truth())
    return flags(mask, faults)


def operate(expr: e.Expr, operands: Sequence[Column], batch: Batch) -> Column:
    if isinstance(expr, e.PathQuery):
        allowed = _allowed_tiles(expr, batch)
        return tabulated(
            ("way", expr),
            (*operands, allowed),
            batch,
            lambda values, frame: tiles.answer_within(expr, values[:-1], values[-1], frame),
        )
    return op.OPERATIONS[type(expr)](expr, operands, batch)


def _operate(expr: e.Expr, batch: Batch) -> Column:
    return operate(expr, [evaluate(operand, batch) for operand in plain.OPERATIONS[type(expr)][0](expr)], batch)


def _state(expr: e.StateRef, batch: Batch) -> Column:
    return op.OPERATIONS[e.StateRef](expr, [evaluate(index, batch) for index in expr.indexes], batch)


def _allowed_tiles(query: e.PathQuery, batch: Batch) -> Column:
    machine = batch.machine
    if query.via is None or machine.world.board is None:
        return constant(NONE)
    test = machine.world.scenario.get(Def, query.via)
    key, tiles_there = ("allowed", test, batch.owner), range(len(machine.world.board.tiles))

    def worked_out(here: Batch) -> Column:
        each = [_called(test, [constant(tile)], query.span, here) for tile in tiles_there]
        return tabulated("allowed", each, here, lambda values, _: frozenset(compress(tiles_there, values)))

    if set(machine.needs(test).fields) - {START}:
        allowed: Column = batch.memo.get(key) or batch.memo.setdefault(key, worked_out(batch))
        return allowed
    if key not in machine.memo:
        starts = machine.packing.blank(np.arange(len(machine.starts)))
        machine.memo[key] = worked_out(Batch(machine, starts, batch.owner, {}, {}))
    by_start: Column = machine.memo[key]
    return by_start.take(op.state_value(START, (), batch).spelt_out(batch.size))


def enter(callee: Def | Procedure, arguments: Sequence[Column], batch: Batch) -> tuple[Batch, Faults]:
    """The callee's batch, and the faults met on the way in. The arguments' own are not included."""
    fitted = [op.fitted(a.sound(), p.type, batch) for p, a in zip(callee.parameters, arguments, strict=True)]
    inner = batch.inside(callee.name, {p: a.sound() for p, a in zip(callee.parameters, fitted, strict=True)})
    faults = faults_of(fitted)
    if isinstance(callee, Def) and callee.given:
        given = holds([line.test for line in callee.given], inner)
        faults = first_faults(faults, first_faults(given.faults, batch.invalid(negated(given.truth()))))
    return inner, faults


def _inlined(callee: Def, arguments: Sequence[Column], batch: Batch) -> Column:
    key = (callee, *[a.codes if a.is_constant else a for a in arguments])
    earlier = faults_of(arguments)
    if key in batch.memo:
        found: Column = batch.memo[key]
        return found.after(earlier)
    inner, faults = enter(callee, arguments, batch)
    for let in callee.lets:
        value = evaluate(let.value, inner)
        inner, faults = inner.binding(let.variable, value.sound()), first_faults(faults, value.faults)
        if let.until:
            met = evaluate(let.until, inner)
            faults = first_faults(faults, first_faults(met.faults, inner.invalid(negated(met.truth()))))
    result = evaluate(callee.result, inner).after(faults)
    if result.faults is None:
        batch.memo[key] = result
    return result.after(earlier)


def _call(expr: e.Call, batch: Batch) -> Column:
    callee = batch.machine.world.scenario.by_name[expr.name]
    assert isinstance(callee, Def | Table)
    return _called(callee, [evaluate(argument, batch) for argument in expr.arguments], expr.span, batch)


def _called(callee: Def | Table, arguments: Sequence[Column], span: Span, batch: Batch) -> Column:
    if isinstance(callee, Def) and batch.machine.needs(callee).fields:
        return _inlined(callee, arguments, batch)
    return tabulated(
        callee,
        arguments,
        batch,
        lambda values, frame: calls.results(callee, calls.enter(callee, values, span, frame)).only(),
    )


def _logic(expr: e.Logic, batch: Batch) -> Column:
    left = evaluate(expr.left, batch)
    goes_on = negated(left.truth()) if expr.operator == "or" else left.truth()
    if not anywhere(goes_on):
        return flags(expr.operator != "and", left.faults)
    right = evaluate(expr.right, batch)
    faults = first_faults(left.faults, faults_where(goes_on, right.faults))
    if expr.operator == "and":
        return flags(both(goes_on, right.truth()), faults)
    return flags(either(left.truth() if expr.operator == "or" else negated(goes_on), right.truth()), faults)


def _conditional(expr: e.Conditional, batch: Batch) -> Column:
    condition = evaluate(expr.condition, batch)
    mask = condition.truth()
    if not anywhere(mask) or not anywhere(negated(mask)):
        return evaluate(expr.then if anywhere(mask) else expr.otherwise, batch).after(condition.faults)
    return ratios.chosen(mask, evaluate(expr.then, batch), evaluate(expr.otherwise, batch), batch).after(
        condition.faults
    )


def _compare(expr: e.Compare, batch: Batch) -> Column:
    right = evaluate(expr.operands[1], batch)
    result = op.compared(expr, 0, evaluate(expr.operands[0], batch), right, batch)
    for link in range(1, len(expr.operators)):
        left, right = right.sound(), evaluate(expr.operands[link + 1], batch)
        further, mask = op.compared(expr, link, left, right, batch), result.truth()
        result = flags(both(mask, further.truth()), first_faults(result.faults, faults_where(mask, further.faults)))
    return result


def rounds(variable: e.Variable, batch: Batch) -> tuple[Faults, Iterable[tuple[Column, Mask]]]:
    """The faults of a loop's bounds, and each value of its variable, with the rows that have such a round."""
    machine = batch.machine
    if variable not in machine.memo:
        faults, values = _rounds(variable.type, batch)
        if faults is not None or any(machine.needs(variable)):
            return faults, values
        machine.memo[variable] = list(values)
    return None, machine.memo[variable]


def _rounds(type_: Type, batch: Batch) -> tuple[Faults, Iterator[tuple[Column, Mask]]]:
    inner = without_none(type_)
    if isinstance(inner, PlaceType):
        every = plain.domain(type_, batch.machine.world.frame())
        return None, ((constant(batch.machine.boxes.code(value)), True) for value in every)
    ends = [evaluate(inner.low, batch), evaluate(inner.high, batch)] if isinstance(inner, RangeType) else []

    def extent(values: tuple[Value, ...], frame: Frame) -> int:
        known = inner
        if isinstance(inner, RangeType):
            low, high = (e.Literal(value, type=inner, span=inner.low.span) for value in values)
            known = RangeType(low, high, inner.real)
        return len(plain.rounds(known, frame))

    counts = tabulated(("rounds", id(inner)), ends, batch, extent)
    faults, first = counts.faults, ends[0].sound() if ends else constant(0)
    if counts.kind != PLAIN:
        return faults, iter(())
    count = counts.codes if faults is None else counts.codes * (faults == 0)

    def each() -> Iterator[tuple[Column, Mask]]:
        if isinstance(type_, OptionalType):
            yield constant(NONE), True
        for step in range(counts.high):
            if step > _FEW_ROUNDS:
                clock.tick()
            if anywhere(mask := count > step):
                yield op.combined("+", first, constant(step), batch), mask

    return faults, each()


class Element(NamedTuple):
    """Faults that a generator meets on its way, and then the rows, if any, that have an element in `batch`."""

    faults: Faults
    mask: Mask
    batch: Batch


def elements(clauses: Sequence[e.Clause], batch: Batch, mask: Mask = True) -> Iterator[Element]:
    clause, rest = clauses[0], clauses[1:]
    faults, values = rounds(clause.variable, batch)
    if faults is not None:
        yield Element(faults_where(mask, faults), False, batch)
    for value, has_round in values:
        inner = batch.binding(clause.variable, value)
        kept = holds([clause.condition] if clause.condition else [], inner, both(mask, has_round))
        yield Element(kept.faults, False if rest else kept.codes, inner)
        if rest and anywhere(kept.codes):
            yield from elements(rest, inner, kept.codes)


def start_of(expr: e.Aggregate) -> Column:
    return constant(NONE if expr.name in ("min", "max") else int(expr.name == "all"))


def _aggregate(expr: e.Aggregate, batch: Batch) -> Column:
    result, faults = start_of(expr), None
    is_open: Mask = True
    for met, mask, inner in elements(expr.clauses, batch):
        faults = first_faults(faults, faults_where(is_open, met))
        if anywhere(mask):
            element = evaluate(expr.element, inner)
            if element.faults is not None:
                faults = first_faults(faults, faults_where(both(is_open, mask), element.faults))
            result = op.folded(expr, result, element.sound(), mask, batch)
            is_open = op.unsettled(expr, result)
    return op.finished(expr, result, batch).after(faults)


def _bind(expr: e.Bind, batch: Batch) -> Column:
    value = evaluate(expr.value, batch)
    return evaluate(expr.body, batch.binding(expr.variable, value.sound())).after(value.faults)


def contenders(expr: e.Rank, batch: Batch) -> tuple[Faults, list[Element]]:
    """The faults of finding them, and those that take part in some row."""
    faults, found = None, []
    has_any: Mask = expr.name == "ranking"
    for element in elements((expr.clause,), batch):
        faults, has_any = first_faults(faults, element.faults), either(has_any, element.mask)
        found += [element] if anywhere(element.mask) else []
    return first_faults(faults, batch.invalid(negated(has_any))), found


def _rank(expr: e.Rank, batch: Batch) -> Column:
    faults, found = contenders(expr, batch)
    scored = []
    for _, mask, inner in found:
        keys = [evaluate(key, inner) for key in expr.keys]
        faults = first_faults(faults, faults_where(mask, faults_of(keys)))
        scored.append(ranking.Contender(inner.variables[expr.clause.variable], mask, [key.sound() for key in keys]))
    if expr.name == "ranking":
        result, is_tie = ranking.order(scored, batch)
    elif scored:
        result, is_tie = ranking.best(scored, "<" if expr.name == "least" else ">", batch)
    else:
        return op.filler(expr.type).after(faults)
    if expr.ties is None or not anywhere(is_tie):
        return result.after(first_faults(faults, batch.failing(is_tie, "tie")))
    return select(is_tie, evaluate(expr.ties, batch), result).after(faults)


EVALUATORS: dict[type[e.Expr], Callable[[Any, Batch], Column]] = {
    **dict.fromkeys(plain.OPERATIONS, _operate),
    e.StateRef: _state,
    e.Call: _call,
    e.Logic: _logic,
    e.Conditional: _conditional,
    e.Compare: _compare,
    e.Aggregate: _aggregate,
    e.Bind: _bind,
    e.Rank: _rank,
}
"""`odds` and `statements` add the forms that need dice or statements."""
