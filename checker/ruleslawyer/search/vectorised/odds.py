"""The forms that need the whole odds of a roll: `chance`, `average`, and ranks by dice.

Each row's odds are boxed as one value, so that the interpreter finishes the work once for all the rows that share them.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np

from ruleslawyer.core import expressions as e
from ruleslawyer.core.types import Value
from ruleslawyer.interpreter.configuration import Frame
from ruleslawyer.interpreter.ranking import ranked
from ruleslawyer.search.vectorised.batch import Batch, Machine
from ruleslawyer.search.vectorised.columns import BOXED, NONE, Codes, Column, constant, groups, select
from ruleslawyer.search.vectorised.evaluate import EVALUATORS, contenders
from ruleslawyer.search.vectorised.flow import Branches, Spreads, forked, sure, together
from ruleslawyer.search.vectorised.rolling import ROLLERS, drawn_by, entered, from_values, roll
from ruleslawyer.search.vectorised.tabulate import inputs_of, tabulated
from ruleslawyer.values.distribution import Distribution, certain

Odds: TypeAlias = tuple[tuple[int, int, int], ...]
"""For each result: a fault's number or 0, its code, and its weight."""
_TIE = object()


def boxed_odds(node: object, work: Callable[[Batch], Spreads], batch: Batch) -> Column:
    """Rolls once for all the rows that are alike in what the node reads."""
    alike, places = groups(inputs_of(node, batch), batch.size)
    weighs, batch.machine.weighs = batch.machine.weighs, True
    try:
        spreads = work(batch.take(alike))
    finally:
        batch.machine.weighs = weighs
    parts: list[tuple[Branches, Codes, Codes]] = [(each.branches, each.faults, 0) for each in spreads.failed]
    parts += [(spreads.branches, 0, spreads.values[0].codes)] if spreads.branches.size else []
    branches = together([part[0] for part in parts])
    faults = np.concatenate([np.broadcast_to(met, own.size) for own, met, _ in parts])
    codes = np.concatenate([np.broadcast_to(given, own.size) for own, _, given in parts])
    different, weights = np.unique(branches.out_of(branches.total), return_inverse=True)
    order = np.lexsort((codes, faults, branches.sources()))
    rows = branches.sources().take(order)
    table = np.full((3, np.bincount(rows).max(), len(alike)), -1)
    table[:, np.arange(len(rows)) - rows.searchsorted(rows), rows] = [x.take(order) for x in (faults, codes, weights)]
    kinds, which = groups([Column(line, 0, 0, BOXED) for line in table.reshape(-1, len(alike))], len(alike))
    shares = different.tolist()
    boxes = [
        batch.machine.boxes.code(tuple((fault, code, shares[weight]) for fault, code, weight in odds if weight >= 0))
        for odds in table.take(kinds, axis=2).T.tolist()
    ]
    return Column(np.array(boxes).take(which).take(places), 0, 0, BOXED)


def _distribution(odds: Odds, machine: Machine) -> Distribution:
    weights: dict[Value, int] = {}
    for fault, code, weight in odds:
        result = machine.fault(fault) if fault else machine.boxes.value(code)
        weights[result] = weights.get(result, 0) + weight
    return Distribution(weights, sum(weights.values()), dict.fromkeys(weights, ()))


def _expectation(expr: e.Expectation, batch: Batch) -> Column:
    odds = boxed_odds(expr.operand, partial(roll, expr.operand), batch)
    return tabulated("mean", [odds], batch, lambda values, _: _distribution(values[0], batch.machine).mean())


def _scores(expr: e.Rank, batch: Batch) -> Spreads:
    def joined(keys: Sequence[Column], here: Batch) -> Spreads:
        return sure(tabulated("score", keys, here, lambda values, _: values), here.size)

    return from_values(expr.keys, batch, joined)


def _rank(expr: e.Rank, batch: Batch) -> Spreads:
    machine, (faults, found) = batch.machine, contenders(expr, batch)
    operands = [inner.variables[expr.clause.variable] for _, _, inner in found]
    for _, mask, inner in found:
        operands.append(select(mask, boxed_odds(expr.keys, partial(_scores, expr), inner), constant(NONE)))

    def results(values: tuple[Value, ...], frame: Frame) -> Distribution:
        given = zip(values[: len(found)], values[len(found) :], strict=True)
        scores = {value: _distribution(odds, machine) for value, odds in given if odds is not None}
        return ranked(expr, tuple(scores), lambda value, _: scores[value], partial(certain, _TIE), frame)

    flow = entered(batch, faults)
    operands = [operand.take(flow.branches.sources()) for operand in operands]
    flow.bind(expr, partial(drawn_by, expr, results, operands))

    def settled(here: Batch) -> Spreads:
        is_tie = here.variables[expr].codes == machine.boxes.code(_TIE)
        return forked(is_tie, here, partial(roll, expr.ties or expr), partial(_unboxed, expr))

    return flow.finish_merged(settled)


def _unboxed(expr: e.Rank, batch: Batch) -> Spreads:
    """Without the ties among them, the results may be plain again."""
    return sure(tabulated("same", [batch.variables[expr]], batch, lambda values, _: values[0]), batch.size)


EVALUATORS[e.Expectation] = _expectation
ROLLERS[e.Rank] = _rank
