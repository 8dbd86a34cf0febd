"""Every result of an expression that may roll, with its exact chance, in every row of a batch."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ruleslawyer.core import expressions as e
from ruleslawyer.core.declarations import Def
from ruleslawyer.core.statements import Let
from ruleslawyer.core.types import Value
from ruleslawyer.interpreter import calls, pools
from ruleslawyer.interpreter import evaluate as plain
from ruleslawyer.interpreter import rolling as plain_rolling
from ruleslawyer.interpreter.configuration import Frame
from ruleslawyer.search.vectorised import operations as op
from ruleslawyer.search.vectorised.batch import TROUBLES, Batch, Machine
from ruleslawyer.search.vectorised.columns import (
    BOX,
    POISON,
    Array,
    Column,
    both,
    constant,
    faults_where,
    flags,
    groups,
    runs,
)
from ruleslawyer.search.vectorised.evaluate import Element, elements, enter, evaluate, operate, start_of
from ruleslawyer.search.vectorised.flow import Branches, Failed, Flow, Spreads, certain, forked, sure
from ruleslawyer.search.vectorised.tabulate import Answer, column_of_answers, in_frames, inputs_of, remembered
from ruleslawyer.values import dice
from ruleslawyer.values.distribution import Distribution
from ruleslawyer.values.faults import Fault

_WORTH_SHARING = frozenset((e.Aggregate, e.Call, e.Compare, e.Bind))
_FEW_ROWS = 200


class _Odds(NamedTuple):
    answers: list[Answer]
    weights: list[int]
    total: int


def roll(expr: e.Expr, batch: Batch) -> Spreads:
    if not expr.rolls:
        return sure(evaluate(expr, batch), batch.size)
    if not batch.machine.needs(expr).fields:
        compute = partial(_odds_of, batch.machine, partial(plain_rolling.roll, expr))
        return _drawn(*in_frames(expr, expr, batch, compute, None), batch)
    roller = ROLLERS.get(type(expr), _operate)
    if type(expr) in _WORTH_SHARING and batch.size > _FEW_ROWS:
        alike, places = groups(inputs_of(expr, batch), batch.size)
        if len(alike) * 2 < batch.size:
            return _shared(roller(expr, batch.take(alike)), len(alike), places, batch.machine)
    return roller(expr, batch)


def _shared(spreads: Spreads, count: int, places: Array, machine: Machine) -> Spreads:
    """Gives each row the branches of the one, among `count`, that was rolled for it."""

    def copied(branches: Branches) -> tuple[Branches, Array]:
        sources = branches.sources()
        lengths = np.bincount(sources, minlength=count)
        counts = lengths.take(places)
        machine.allow(int(counts.sum()))
        picks = sources.argsort(kind="stable").take(runs((lengths.cumsum() - lengths).take(places), counts))
        return branches.take(picks)._replace(rows=np.arange(len(places)).repeat(counts)), picks

    branches, picks = copied(spreads.branches)
    failed = [Failed(copies, each.faults.take(at)) for each in spreads.failed for copies, at in [copied(each.branches)]]
    return Spreads(branches, [value.take(picks) for value in spreads.values], failed)


def _odds_of(machine: Machine, compute: Callable[..., Distribution], *arguments: object) -> _Odds:
    try:
        spread = compute(*arguments)
    except TROUBLES as trouble:
        return _Odds([(POISON, machine.number(trouble))], [1], 1)
    answers = [(POISON, machine.number(r)) if isinstance(r, Fault) else (machine.boxes.code(r), 0) for r in spread]
    return _Odds(answers, list(spread.weights.values()), spread.total)


def _drawn(every: Sequence[_Odds], places: Any, batch: Batch) -> Spreads:
    """Gives each row the branches of its odds."""
    if batch.machine.weighs:
        total = math.lcm(*(odds.total for odds in every))
        weights = [weight * (total // odds.total) for odds in every for weight in odds.weights]
    else:
        total = max(len(odds.weights) for odds in every)
        weights = [w for odds in every for w in (total + 1 - len(odds.weights), *[1] * (len(odds.weights) - 1))]
    if len(every) == 1:
        batch.machine.allow(len(weights) * batch.size)
        rows, picks = np.tile(np.arange(batch.size), len(weights)), np.arange(len(weights)).repeat(batch.size)
    else:
        lengths = np.array([len(odds.answers) for odds in every])
        counts = lengths.take(places)
        batch.machine.allow(int(counts.sum()))
        rows, picks = np.arange(batch.size).repeat(counts), runs((lengths.cumsum() - lengths).take(places), counts)
    chances = np.array(weights, object if total > BOX else np.int64).take(picks)
    branches = Branches(len(picks), rows, chances, total)
    spreads = sure(column_of_answers([answer for odds in every for answer in odds.answers]).take(picks), len(picks))
    failed = [Failed(branches.then(each.branches), each.faults) for each in spreads.failed]
    return Spreads(branches.then(spreads.branches), spreads.values, failed)


def drawn_by(
    expr: e.Expr, function: Callable[[Any, Frame], Distribution], operands: list[Column], batch: Batch
) -> Spreads:
    machine = batch.machine

    def compute(codes: tuple[int, ...]) -> _Odds:
        return _odds_of(machine, function, tuple(map(machine.boxes.value, codes)), machine.world.frame(batch.owner))

    return _drawn(*remembered(("odds", expr), operands, batch, compute), batch)


def with_values(exprs: Sequence[e.Expr], batch: Batch) -> tuple[Flow, Callable[[Batch], list[Column]]]:
    """A flow in which they have been rolled, in order, and a way to read their values from its batch."""
    flow = Flow(batch)
    for position, expr in enumerate(exprs):
        flow.bind((expr, position), partial(roll, expr))
    return flow, lambda here: [here.variables[expr, position] for position, expr in enumerate(exprs)]


def from_values(exprs: Sequence[e.Expr], batch: Batch, then: Callable[[list[Column], Batch], Spreads]) -> Spreads:
    flow, values = with_values(exprs, batch)
    return flow.finish_merged(lambda here: then(values(here), here))


def _operate(expr: e.Expr, batch: Batch) -> Spreads:
    operands = plain.OPERATIONS[type(expr)][0](expr)
    return from_values(operands, batch, lambda values, here: sure(operate(expr, values, here), here.size))


def _dice(expr: e.Dice, batch: Batch) -> Spreads:
    def totals(values: tuple[Value, ...], frame: Frame) -> Distribution:
        return dice.totals(plain_rolling.pool_of(expr, values, frame))

    operands = (expr.count, expr.sides, expr.keep) if expr.keep else (expr.count, expr.sides)
    return from_values(operands, batch, partial(drawn_by, expr, totals))


def _pool(expr: e.Pool, batch: Batch) -> Spreads:
    return from_values(pools.operands_of(expr), batch, partial(drawn_by, expr, partial(pools.pool_odds, expr)))


def _call(expr: e.Call, batch: Batch) -> Spreads:
    callee = batch.machine.world.scenario.by_name[expr.name]
    if not isinstance(callee, Def) or not batch.machine.needs(callee).fields:
        return from_values(expr.arguments, batch, partial(drawn_by, expr, partial(calls.call, expr)))

    def inlined(arguments: list[Column], here: Batch) -> Spreads:
        flow = entered(*enter(callee, arguments, here))
        for let in callee.lets:
            flow.bind(let.variable, partial(roll_let, let))
        return flow.finish(partial(roll, callee.result))

    return from_values(expr.arguments, batch, inlined)


def entered(batch: Batch, faults: Any) -> Flow:
    """A flow of the rows that have no fault."""
    flow = Flow(batch)
    if faults is not None:
        flow.bind(None, lambda here: certain([constant(0)], here.size, faults))
    return flow


def _always(value: bool, batch: Batch) -> Spreads:
    return sure(flags(value), batch.size)


def _logic(expr: e.Logic, batch: Batch) -> Spreads:
    sides = [partial(roll, expr.right), partial(_always, expr.operator != "and")]
    yes, no = reversed(sides) if expr.operator == "or" else sides
    return from_values([expr.left], batch, lambda values, here: forked(values[0].truth(), here, yes, no))


def _conditional(expr: e.Conditional, batch: Batch) -> Spreads:
    yes, no = partial(roll, expr.then), partial(roll, expr.otherwise)
    return from_values([expr.condition], batch, lambda values, here: forked(values[0].truth(), here, yes, no))


def _compare(expr: e.Compare, batch: Batch) -> Spreads:
    def from_link(link: int, here: Batch) -> Spreads:
        flow = Flow(here)
        if link == 0:
            flow.bind((expr, 0), partial(roll, expr.operands[0]))
        flow.bind((expr, link + 1), partial(roll, expr.operands[link + 1]))
        return flow.finish_merged(partial(judged, link))

    def judged(link: int, here: Batch) -> Spreads:
        result = op.compared(expr, link, here.variables[expr, link], here.variables[expr, link + 1], here)
        if link + 1 == len(expr.operators):
            return sure(result, here.size)
        return forked(result.truth(), here, partial(from_link, link + 1), partial(_always, False))

    return from_link(0, batch)


def _aggregate(expr: e.Aggregate, batch: Batch) -> Spreads:
    flow = Flow(batch.binding(expr, start_of(expr)))

    def unchanged(here: Batch) -> Spreads:
        return sure(here.variables[expr], here.size)

    def with_element(here: Batch) -> Spreads:
        return from_values(
            [expr.element],
            here,
            lambda values, last: sure(op.folded(expr, last.variables[expr], values[0], True, last), last.size),
        )

    def met(element: Element, here: Batch) -> Spreads:
        assert element.faults is not None
        faults = element.faults.take(flow.branches.sources())
        so_far = here.variables[expr]
        return sure(so_far.after(faults_where(op.unsettled(expr, so_far), faults)), here.size)

    def taken(element: Element, here: Batch) -> Spreads:
        rows = flow.branches.sources()
        for clause in expr.clauses:
            here = here.binding(clause.variable, element.batch.variables[clause.variable].take(rows))
        mask = both(flags(element.mask).take(rows).codes, op.unsettled(expr, here.variables[expr]))
        return forked(mask, here, with_element, unchanged)

    for element in elements(expr.clauses, batch):
        if element.faults is not None:
            flow.bind(expr, partial(met, element))
        if element.mask is not False:
            flow.merge()
            flow.bind(expr, partial(taken, element))
    return flow.finish_merged(lambda here: sure(op.finished(expr, here.variables[expr], here), here.size))


def _bind(expr: e.Bind, batch: Batch) -> Spreads:
    flow = Flow(batch)
    flow.bind(expr.variable, partial(roll, expr.value))
    return flow.finish_merged(partial(roll, expr.body))


def roll_let(let: Let, batch: Batch) -> Spreads:
    """The value that a `let` keeps, rolled again until its condition holds."""
    until = let.until
    if until is None:
        return roll(let.value, batch)
    flow = Flow(batch)
    flow.bind(let.variable, partial(roll, let.value))
    flow.bind(until, partial(roll, until))
    if not flow.batch.size:
        return Spreads(flow.branches, (), flow.failed)
    is_kept = flow.batch.variables[until].spelt_out(flow.batch.size) != 0
    kept, refused = is_kept.nonzero()[0], flow.branches.take((~is_kept).nonzero()[0])
    left = Branches(batch.size).out_of(refused.total)
    np.subtract.at(left, refused.sources(), refused.out_of(refused.total))
    total = math.lcm(*set(left.tolist()) - {0})
    factors = total // np.maximum(left, 1).astype(object)

    def rescaled(branches: Branches) -> Branches:
        """Their chances, given that the roll was not refused."""
        common = math.gcd(branches.total, refused.total)
        weights = branches.out_of(branches.total) * factors.take(branches.sources()) * (refused.total // common)
        out_of = total * (branches.total // common)
        return Branches(branches.size, branches.sources(), weights if out_of > BOX else weights.astype(int), out_of)

    failed = [Failed(rescaled(each.branches), each.faults) for each in flow.failed]
    failed += certain((), batch.size, batch.invalid(left == 0)).failed
    values = [flow.batch.variables[let.variable].take(kept)] if len(kept) else []
    return Spreads(rescaled(flow.branches.take(kept)), values, failed)


ROLLERS: dict[type[e.Expr], Callable[[Any, Batch], Spreads]] = {
    e.Call: _call,
    e.Logic: _logic,
    e.Conditional: _conditional,
    e.Compare: _compare,
    e.Aggregate: _aggregate,
    e.Bind: _bind,
    e.Dice: _dice,
    e.Pool: _pool,
}
