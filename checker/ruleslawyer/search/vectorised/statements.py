"""Running statements in every row of a batch. The results are states."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ruleslawyer.core import statements as s
from ruleslawyer.core.declarations import Procedure, State
from ruleslawyer.core.expressions import Expr, Meets
from ruleslawyer.core.reads import walk
from ruleslawyer.search.vectorised import operations as op
from ruleslawyer.search.vectorised.batch import Batch, Machine
from ruleslawyer.search.vectorised.columns import BOX, NONE, OPTIONAL, PLAIN, Column, Mask, first_faults, flags, select
from ruleslawyer.search.vectorised.evaluate import EVALUATORS, enter, evaluate, rounds
from ruleslawyer.search.vectorised.flow import Branches, Flow, Spreads, certain, forked, of_words, united
from ruleslawyer.search.vectorised.rolling import entered, roll, roll_let, with_values
from ruleslawyer.search.vectorised.tabulate import faults_of
from ruleslawyer.values.faults import Fault


def run(block: Sequence[s.Statement], batch: Batch) -> Spreads:
    if len(block) == 1 and not isinstance(block[0], s.Let):
        return RUNNERS[type(block[0])](block[0], batch)
    return _continued(block, Flow(batch))


def _continued(block: Sequence[s.Statement], flow: Flow) -> Spreads:
    for statement in block:
        if _rolls(statement, flow.batch.machine):
            flow.merge()
        if isinstance(statement, s.Let):
            flow.bind(statement.variable, partial(roll_let, statement))
        else:
            flow.change(partial(RUNNERS[type(statement)], statement))
    return flow.finish(_unchanged)


def _rolls(statement: s.Statement, machine: Machine) -> bool:
    if statement not in machine.memo:
        machine.memo[statement] = any(
            any(_rolls(inner, machine) for inner in machine.world.scenario.get(Procedure, node.procedure).body)
            if isinstance(node, s.Do)
            else isinstance(node, Expr) and node.rolls
            for node in walk(statement)
        )
    return bool(machine.memo[statement])


def _unchanged(batch: Batch) -> Spreads:
    return certain(of_words(batch.words), batch.size)


def _with_values(exprs: Sequence[Expr], batch: Batch, then: Callable[[list[Column], Batch], Spreads]) -> Spreads:
    if not any(expr.rolls for expr in exprs):
        plain = [evaluate(expr, batch) for expr in exprs]
        if faults_of(plain) is None:
            return then(plain, batch)
    flow, values = with_values(exprs, batch)
    # The values are not carried any further.
    return flow.finish(
        lambda here: then(values(here), here.inside(here.owner, {v: here.variables[v] for v in batch.variables}))
    )


def _assign(assign: s.Assign, batch: Batch) -> Spreads:
    return _with_values((*assign.target.indexes, assign.value), batch, partial(_assigned, assign))


def _assigned(assign: s.Assign, values: list[Column], batch: Batch) -> Spreads:
    *indexes, value = values
    name, machine = assign.target.name, batch.machine
    field = machine.packing.fields[name]
    spot, faults = op.spot_of(field, indexes, batch)
    if not field.count:
        return certain((), batch.size, faults)
    if assign.operator != "=":
        before = field.read(batch.words, spot)
        if before.kind != PLAIN:
            is_none = before.codes == NONE
            faults = first_faults(faults, batch.invalid(is_none))
            before = select(is_none, Column(0, 0, 0), before)
            before.kind = PLAIN if before.kind == OPTIONAL else before.kind
        value = op.combined(assign.operator[0], before, value, batch)
    value = op.fitted(value, machine.world.scenario.get(State, name).type, batch)
    words = field.written(batch.words, spot, value.codes)
    return certain(of_words(words), batch.size, first_faults(faults, value.faults))


def _if(statement: s.If, batch: Batch) -> Spreads:
    yes, no = partial(run, statement.then), partial(run, statement.otherwise)
    condition = statement.condition
    if condition.rolls and not any(batch.machine.needs(condition)):
        memo, key = batch.machine.memo, ("odds", condition, batch.machine.weighs, batch.owner)
        odds = memo[key] = memo.get(key) or roll(condition, batch.take(np.zeros(1, int)))
        if not odds.failed and odds.branches.size == 2:
            return _both_ways(statement, odds, batch)
    return _with_values([condition], batch, lambda values, here: forked(values[0].truth(), here, yes, no))


def _both_ways(statement: s.If, odds: Spreads, batch: Batch) -> Spreads:
    """Where all the rows have the same odds, both blocks run on the batch as it is, with all that it remembers."""
    batch.machine.allow(2 * batch.size)
    total, sides = odds.branches.total, []
    for truth, weight in zip(odds.values[0].codes.tolist(), odds.branches.out_of(total).tolist(), strict=True):
        chosen = Branches(batch.size, None, np.full(batch.size, weight, object if total > BOX else np.int64), total)
        sides.append((chosen, run(statement.then if truth else statement.otherwise, batch)))
    return united(sides)


def _for(loop: s.For, batch: Batch) -> Spreads:
    faults, values = rounds(loop.variable, batch)
    flow = entered(batch, faults)

    def one_round(value: Column, mask: Mask, here: Batch) -> Spreads:
        if (rows := flow.branches.rows) is not None:
            value, mask = value.take(rows), flags(mask).take(rows).codes
        return forked(mask, here.binding(loop.variable, value), partial(run, loop.body), _unchanged)

    for value, mask in values:
        if _rolls(loop, batch.machine):
            flow.merge()
        flow.change(partial(one_round, value, mask))
    return flow.finish(_unchanged)


def _do(do: s.Do, batch: Batch) -> Spreads:
    procedure = batch.machine.world.scenario.get(Procedure, do.procedure)
    return _with_values(
        do.arguments, batch, lambda values, here: _continued(procedure.body, entered(*enter(procedure, values, here)))
    )


def _meets(expr: Meets, batch: Batch) -> Column:
    procedure = batch.machine.world.scenario.get(Procedure, expr.procedure)
    arguments = [evaluate(argument, batch) for argument in expr.arguments]
    met, limits = np.zeros(batch.size, bool), np.zeros(batch.size, int)
    for branches, faults in _continued(procedure.body, entered(*enter(procedure, arguments, batch))).failed:
        for number in np.unique(faults).tolist():
            rows, trouble = branches.sources()[faults == number], batch.machine.troubles[number]
            if isinstance(trouble, Fault):
                met[rows] = trouble.code == expr.code
            else:
                limits[rows] = number
    return flags(met, first_faults(faults_of(arguments), limits if limits.any() else None))


EVALUATORS[Meets] = _meets
RUNNERS: dict[type, Callable[[Any, Batch], Spreads]] = {
    s.Assign: _assign,
    s.If: _if,
    s.For: _for,
    s.Do: _do,
    s.Pass: lambda _, batch: _unchanged(batch),
}
