"""Asking the interpreter, once for each different case among the rows, and remembering its answers."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeAlias

import numpy as np

from ruleslawyer import clock
from ruleslawyer.core.expressions import Expr
from ruleslawyer.core.types import Value
from ruleslawyer.interpreter import evaluate as plain
from ruleslawyer.interpreter.configuration import Frame
from ruleslawyer.search.vectorised.batch import TROUBLES, Batch, Machine
from ruleslawyer.search.vectorised.columns import (
    BOXED,
    PLAIN,
    POISON,
    Array,
    Column,
    Faults,
    column_of,
    distinct,
    first_faults,
)

Answer: TypeAlias = tuple[int, int]
"""A code, and a fault's number or 0."""
_MOST_REMEMBERED = 300_000


def answer_of(machine: Machine, compute: Callable[..., Value], *arguments: object) -> Answer:
    try:
        return machine.boxes.code(compute(*arguments)), 0
    except TROUBLES as trouble:
        return POISON, machine.number(trouble)


def column_of_answers(answers: Sequence[Answer]) -> Column:
    codes, faults = zip(*answers, strict=True)
    if POISON not in codes:
        return column_of(codes)
    filler = next((code for code in codes if code != POISON), POISON)
    column = column_of([filler if code == POISON else code for code in codes])
    return column.after(np.array(faults) if any(faults) else None)


def remembered(
    key: Hashable, operands: Sequence[Column], batch: Batch, compute: Callable[[tuple[int, ...]], Any]
) -> tuple[list[Any], Array]:
    """What `compute` gives for each different row of codes, and which of them each row has."""
    memo = batch.machine.memo.setdefault((key, batch.owner), {})
    if len(memo) > _MOST_REMEMBERED:
        memo.clear()
    cases, places = distinct(operands, batch.size)
    for case in cases:
        if case not in memo:
            clock.tick()
            memo[case] = compute(case)
            batch.machine.asked[batch.owner] += 1
    return [memo[case] for case in cases], places


def tabulated(
    key: Hashable, operands: Sequence[Column], batch: Batch, function: Callable[[tuple[Value, ...], Frame], Value]
) -> Column:
    """A function of the operands' values that reads neither state nor setups. Their faults come first."""
    machine = batch.machine

    def compute(codes: tuple[int, ...]) -> Answer:
        if POISON in codes:
            return POISON, 0
        return answer_of(machine, function, tuple(map(machine.boxes.value, codes)), machine.world.frame(batch.owner))

    answers, places = remembered(key, operands, batch, compute)
    return column_of_answers(answers).take(places).after(faults_of(operands))


def faults_of(operands: Sequence[Column]) -> Faults:
    faults = None
    for operand in operands:
        if operand.faults is not None:
            faults = first_faults(faults, operand.faults)
    return faults


def inputs_of(node: object, batch: Batch) -> list[Column]:
    """The variables that it reads, and then, if it reads any state, the words with all else left out."""
    machine = batch.machine
    variables, fields = machine.needs(node)
    operands = [batch.variables[variable] for variable in variables]
    if fields:
        if ("masks", fields) not in machine.memo:
            machine.memo["masks", fields] = machine.packing.masks(fields)
        masks = zip(batch.words, machine.memo["masks", fields], strict=True)
        operands += (Column(word & mask if mask else 0, 0, mask, BOXED if mask < 0 else PLAIN) for word, mask in masks)
    return operands


def in_frames(
    key: Hashable, node: object, batch: Batch, compute: Callable[[Frame], Any], spoilt: Any
) -> tuple[list[Any], Array]:
    """Like `remembered`, for a function of a frame that holds just what the node reads."""
    machine = batch.machine
    variables, fields = machine.needs(node)

    def in_frame(codes: tuple[int, ...]) -> Any:
        own, words = codes[: len(variables)], codes[len(variables) :]
        if POISON in own:
            return spoilt
        start, state = machine.packing.unpack(words) if fields else (0, ())
        values = dict(zip(variables, map(machine.boxes.value, own), strict=True))
        return compute(machine.world.frame(batch.owner, values, machine.starts[start], state))

    return remembered(key, inputs_of(node, batch), batch, in_frame)


def interpreted(expr: Expr, batch: Batch) -> Column:
    """The value of any expression that does not roll."""
    answers, places = in_frames(
        expr, expr, batch, lambda frame: answer_of(batch.machine, plain.evaluate, expr, frame), (POISON, 0)
    )
    return column_of_answers(answers).take(places)
