"""The operations that need all their operands. Whole numbers go through numpy, and the rest to the interpreter."""

import math
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

import numpy as np

from ruleslawyer.builtins.table import BUILT_INS
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.interpreter import evaluate as plain
from ruleslawyer.interpreter.configuration import Frame
from ruleslawyer.search.vectorised import ratios
from ruleslawyer.search.vectorised.batch import Batch
from ruleslawyer.search.vectorised.columns import (
    BOXED,
    NONE,
    OPTIONAL,
    PLAIN,
    POISON,
    SMALL,
    Codes,
    Column,
    Faults,
    Mask,
    both,
    constant,
    distinct,
    either,
    first_faults,
    flags,
    joined,
    negated,
    select,
    whole_arithmetic,
)
from ruleslawyer.search.vectorised.packing import START, Field
from ruleslawyer.search.vectorised.tabulate import answer_of, column_of_answers, faults_of, tabulated
from ruleslawyer.values import numbers
from ruleslawyer.values.faults import Fault

_FAR = 2**30
_MANY_ROWS = 500
_UNBOXED = (ty.BoolType, ty.RangeType, ty.NumberType, ty.EnumType, ty.TileType, ty.PlaceType)


def by_interpreter(expr: e.Expr, operands: Sequence[Column], batch: Batch) -> Column:
    return tabulated(("operation", expr), operands, batch, partial(plain.OPERATIONS[type(expr)][1], expr))


def combined(symbol: str, a: Column, b: Column, batch: Batch) -> Column:
    """For `+` and `-`, which meet no fault of their own."""
    return (
        whole_arithmetic(symbol, a, b)
        or ratios.combined(symbol, a, b, batch)
        or tabulated(symbol, (a, b), batch, lambda values, _: numbers.arithmetic(symbol, *values))
    )


def extreme(name: str, a: Column, b: Column, batch: Batch) -> Column:
    pick: Callable[..., Any] = min if name == "min" else max
    if a.kind != PLAIN or b.kind != PLAIN:
        return ratios.combined(name, a, b, batch) or tabulated(
            name, (a, b), batch, lambda values, _: BUILT_INS[name].meaning(*values)
        )
    each = pick if a.is_constant and b.is_constant else np.minimum if name == "min" else np.maximum
    return Column(each(a.codes, b.codes), pick(a.low, b.low), pick(a.high, b.high), PLAIN, faults_of((a, b)))


def compared(expr: e.Compare, link: int, a: Column, b: Column, batch: Batch) -> Column:
    symbol = expr.operators[link]
    if symbol in ("==", "!=") and _has_distance(expr.operands):
        return tabulated(symbol, (a, b), batch, lambda values, _: numbers.compare(symbol, *values))
    return ordered(symbol, a, b, batch)


def ordered(symbol: str, a: Column, b: Column, batch: Batch) -> Column:
    has_ratio = isinstance(a, ratios.Ratio) or isinstance(b, ratios.Ratio)
    if (a.kind == PLAIN and b.kind == PLAIN) or (symbol in ("==", "!=") and not has_ratio and _are_exact(batch, a, b)):
        return flags(numbers.COMPARISONS[symbol](a.codes, b.codes), first_faults(a.faults, b.faults))
    return ratios.combined(symbol, a, b, batch) or tabulated(
        symbol, (a, b), batch, lambda values, _: numbers.compare(symbol, *values)
    )


def _are_exact(batch: Batch, *values: Column) -> bool:
    return batch.machine.boxes.are_exact or all(value.kind != BOXED for value in values)


def _has_distance(operands: Sequence[e.Expr]) -> bool:
    return any(isinstance(operand.type, ty.DistanceType) for operand in operands)


def confined(value: Column, low: int, high: int, batch: Batch, *, optional: bool = False) -> Column:
    """Invalid unless it is a whole number from `low` to `high`. Boxes lie above every such range."""
    kind = OPTIONAL if optional and value.kind != PLAIN else PLAIN
    if value.kind <= kind and low <= value.low and value.high <= high:
        return value
    outside = either(value.low < low and value.codes < low, value.codes > high)
    faults = batch.invalid(both(outside, kind == PLAIN or value.codes != NONE))
    codes: Codes = value.codes if faults is None else low if value.is_constant else np.where(faults, low, value.codes)
    if type(codes) is not np.ndarray:
        return constant(codes).after(first_faults(value.faults, faults))
    return Column(codes, low, max(low, high), kind, first_faults(value.faults, faults))


def _one_of(value: Column, codes: Sequence[int], batch: Batch, *, optional: bool = False) -> Column:
    """Invalid unless it is one of the codes, which are in rising order."""
    low, high = (codes[0], codes[-1]) if codes else (0, -1)
    inside = confined(value, low, high, batch, optional=optional)
    if high - low < len(codes):
        return inside
    faults = batch.invalid(_positions(inside, codes, batch) < 0)
    if faults is None:
        return inside
    return Column(np.where(faults, low, inside.codes), low, high, inside.kind, first_faults(inside.faults, faults))


def _positions(value: Column, codes: Sequence[int], batch: Batch) -> Codes:
    """Where each value stands among the codes, between whose ends it lies: -1 if nowhere, and last if it is `none`."""
    memo, key = batch.machine.memo, ("positions", codes)
    if key not in memo:
        memo[key] = np.full(codes[-1] - codes[0] + 2, -1)
        memo[key][[*(code - codes[0] for code in codes), -1]] = range(len(codes) + 1)
    found = memo[key].take(value.codes - codes[0], mode="clip")
    return int(found) if value.is_constant else found


def fitted(value: Column, type_: ty.Type, batch: Batch) -> Column:
    inner = ty.without_none(type_)
    ends = batch.machine.memo.get(id(inner))
    if ends and value.kind == PLAIN and ends[0] <= value.low and value.high <= ends[1]:
        return value
    if isinstance(inner, ty.TileType) and value.low < 0:
        return confined(value, 0, max(0, value.high), batch, optional=inner is not type_)
    if isinstance(inner, ty.PlaceType):
        return _one_of(value, tuple(plain.places(inner, batch.machine.world)), batch, optional=inner is not type_)
    if not isinstance(inner, ty.RangeType | ty.PointType):
        return value
    memo = batch.machine.memo
    if id(inner) not in memo:
        memo[id(inner)] = _small_range(inner, batch.machine.world.frame())
    if (ends := memo[id(inner)]) is not None and _are_exact(batch, value):
        return confined(value, ends[0], ends[1], batch, optional=inner is not type_)
    span = batch.machine.world.scenario.span
    return tabulated(type_, (value,), batch, lambda values, frame: plain.fitted(values[0], type_, "", span, frame))


def _small_range(type_: ty.Type, frame: Frame) -> tuple[int, int] | None:
    if not isinstance(type_, ty.RangeType) or type_.real:
        return None
    try:
        low, high = plain.bounds(type_, frame)
    except Fault:
        return None
    return (math.ceil(low), math.floor(high)) if max(abs(low), abs(high)) < SMALL else None


def spot_of(field: Field, indexes: Sequence[Column], batch: Batch) -> tuple[Codes, Faults]:
    """Which of `field.spots` is meant, and the faults of indexes that name none."""
    if not indexes:
        return field.shift, None
    if all(index.is_constant for index in indexes) and (spot := field.spot_at.get(tuple([i.codes for i in indexes]))):
        return spot, None
    varying: Codes = None
    fixed, faults, stride = field.shift, None, field.bits
    for index, values in zip(reversed(indexes), reversed(field.indexes), strict=True):
        if not isinstance(values, range):
            index = _one_of(index.sound(), values, batch)
            faults = first_faults(faults, index.faults)
            index, values = Column(_positions(index, values, batch), 0, len(values) - 1), range(len(values))
        elif abs(values.start) > _FAR:
            first = constant(batch.machine.boxes.code(values.start))
            index, values = combined("-", index, first, batch), range(len(values))
        inside = confined(index.sound(), values.start, values.stop - 1, batch)
        faults = first_faults(faults, inside.faults)
        if inside.is_constant:
            fixed += (inside.codes - values.start) * stride
        else:
            fixed -= values.start * stride
            varying = inside.codes * stride if varying is None else inside.codes * stride + varying
        stride *= len(values)
    return fixed if varying is None else varying + fixed, faults


def state_value(name: str, indexes: Sequence[Column], batch: Batch) -> Column:
    key = (name, *[index.codes if index.is_constant else index for index in indexes])
    if key in batch.memo:
        found: Column = batch.memo[key]
        return found
    field = batch.machine.packing.fields[name]
    spot, outside = spot_of(field, indexes, batch)
    value = _read(field, spot, batch) if field.count else constant(0)
    faults = first_faults(faults_of(indexes), outside)
    if faults is None:
        batch.memo[key] = value
    return value.after(faults)


def _read(field: Field, spot: Codes, batch: Batch) -> Column:
    """States of one depth often share their turn or phase, and all that follows from a constant is quicker."""
    if batch.size >= _MANY_ROWS and field.kind != BOXED and type(spot) is not np.ndarray:
        at, shift = field.place(spot)
        if batch.agrees(at, field.mask << shift):
            held = (int(batch.words[at][0]) >> shift & field.mask) + field.low
            return constant(NONE if held > field.high else held)
    return field.read(batch.words, spot)


def _state(expr: e.StateRef, indexes: Sequence[Column], batch: Batch) -> Column:
    earlier = faults_of(indexes)
    return state_value(expr.name, indexes if earlier is None else [i.sound() for i in indexes], batch).after(earlier)


def _chosen(expr: e.SetupRef, indexes: Sequence[Column], batch: Batch) -> Column:
    machine, read = batch.machine, plain.OPERATIONS[e.SetupRef][1]

    def by_start(codes: tuple[int, ...]) -> Column:
        key = (expr.name, codes, batch.owner)
        if key not in machine.memo:
            values = tuple(map(machine.boxes.value, codes))
            frames = (machine.world.frame(batch.owner, choices=choices) for choices in machine.starts)
            machine.memo[key] = column_of_answers([answer_of(machine, read, expr, values, frame) for frame in frames])
        found: Column = machine.memo[key]
        return found

    cases, places = distinct(indexes, batch.size)
    columns, count = [by_start(case) for case in cases], len(machine.starts)
    rows = state_value(START, (), batch).spelt_out(batch.size)
    if len(cases) == 1:
        table = columns[0]
    else:
        table, rows = joined([column.sound() for column in columns], [count] * len(columns)), places * count + rows
        if any(column.faults is not None for column in columns):
            table = table.after(
                np.concatenate([np.zeros(count, int) if c.faults is None else c.faults for c in columns])
            )
    return table.take(rows).after(faults_of(indexes))


def _present(expr: e.Present, operands: Sequence[Column], batch: Batch) -> Column:
    (value,) = operands
    if value.kind == PLAIN:
        return value
    if value.kind == OPTIONAL and isinstance(expr.type, _UNBOXED):
        return confined(value, value.low, value.high, batch)
    return by_interpreter(expr, operands, batch)


def _fail(expr: e.Fail, shown: Sequence[Column], batch: Batch) -> Column:
    return filler(expr.type).after(first_faults(faults_of(shown), batch.failing(True, expr.code, expr.subject)))


def filler(type_: ty.Type) -> Column:
    """For rows that have a fault."""
    return constant(0 if isinstance(ty.without_none(type_), _UNBOXED) else POISON)


def _arithmetic(expr: e.Arithmetic, operands: Sequence[Column], batch: Batch) -> Column:
    a, b = operands
    quickly = whole_arithmetic(expr.operator, a, b) or ratios.combined(expr.operator, a, b, batch)
    return quickly or by_interpreter(expr, operands, batch)


def _builtin(expr: e.Builtin, operands: Sequence[Column], batch: Batch) -> Column:
    first = operands[0]
    if expr.name in ("min", "max"):
        return reduce(lambda a, b: extreme(expr.name, a, b, batch), operands)
    if expr.name == "negate":
        return combined("-", constant(0), first, batch)
    if first.kind == PLAIN and expr.name in ("floor", "ceil"):
        return first
    if isinstance(first, ratios.Ratio) and expr.name in ("floor", "ceil"):
        return ratios.rounded(expr.name, first)
    if isinstance(first, ratios.Ratio) and expr.name == "abs":
        return extreme("max", first, combined("-", constant(0), first, batch), batch)
    if first.kind == PLAIN and expr.name == "abs":
        return Column(abs(first.codes), 0, max(-first.low, first.high), PLAIN, first.faults)
    return by_interpreter(expr, operands, batch)


def _among(expr: e.In, operands: Sequence[Column], batch: Batch) -> Column:
    if not isinstance(operands[0], ratios.Ratio) and any(operand.kind != PLAIN for operand in operands):
        return by_interpreter(expr, operands, batch)
    subject, ends = operands[0], iter(operands[1:])

    def stands(symbol: str) -> Mask:
        return ordered(symbol, subject, next(ends), batch).truth()

    found: Mask = False
    for option in expr.options:
        if isinstance(option, e.Interval):
            above = option.low is None or stands(">=")
            found = either(found, both(above, option.high is None or stands("<=")))
        else:
            found = either(found, stands("=="))
    return flags(found, faults_of(operands))


def folded(expr: e.Aggregate, so_far: Column, element: Column, mask: Mask, batch: Batch) -> Column:
    """Takes in the element in those rows, which are not settled yet. Neither column has faults."""
    if expr.name == "all":
        return flags(both(so_far.truth(), either(negated(mask), element.truth())))
    if expr.name == "any":
        return flags(either(so_far.truth(), both(mask, element.truth())))
    if expr.name == "count":
        return Column(so_far.codes + both(mask, element.truth()), 0, so_far.high + 1)
    if expr.name == "sum":
        return combined("+", so_far, ratios.chosen(mask, element, constant(0), batch), batch)
    earlier = so_far if so_far.kind == PLAIN else select(so_far.codes == NONE, element, so_far)
    if earlier.kind == OPTIONAL:
        earlier = Column(earlier.codes, earlier.low, earlier.high)
    return select(mask, extreme(expr.name, earlier, element, batch), so_far)


def unsettled(expr: e.Aggregate, so_far: Column) -> Mask:
    return so_far.truth() if expr.name == "all" else negated(so_far.truth()) if expr.name == "any" else True


def finished(expr: e.Aggregate, result: Column, batch: Batch) -> Column:
    if result.kind <= OPTIONAL:
        return result if result.kind == PLAIN else confined(result, result.low, result.high, batch)
    return tabulated(("finished", expr), (result,), batch, lambda values, frame: plain.finished(expr, values[0], frame))


OPERATIONS: dict[type[e.Expr], Callable[[Any, Sequence[Column], Batch], Column]] = {
    e.StateRef: _state,
    e.SetupRef: _chosen,
    e.Column: by_interpreter,
    e.Pool: by_interpreter,
    e.Present: _present,
    e.Not: lambda _, operands, __: flags(negated(operands[0].truth()), operands[0].faults),
    e.Arithmetic: _arithmetic,
    e.Builtin: _builtin,
    e.In: _among,
    e.Fail: _fail,
}
