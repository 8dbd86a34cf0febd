"""The value of an expression that does not roll, and of the types that such expressions bound.

`forms` fills in the tables of what each node means, since most nodes need the modules that build on this one.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, product
from typing import Any

from ruleslawyer import clock, limits
from ruleslawyer.core import expressions as e
from ruleslawyer.core.declarations import FIELD, State, written_name
from ruleslawyer.core.statements import Condition
from ruleslawyer.core.types import (
    BoolType,
    EnumType,
    OptionalType,
    PlaceType,
    PointType,
    RangeType,
    TileType,
    Type,
    Value,
    without_none,
)
from ruleslawyer.interpreter.configuration import Configuration, Frame, Slot, board_of
from ruleslawyer.interpreter.values import element_name, number_text, show, slot_name
from ruleslawyer.sources import Span
from ruleslawyer.values import numbers
from ruleslawyer.values.unbounded import UNDECIDED, Unbounded, extreme


def evaluate(expr: e.Expr, frame: Frame) -> Value:
    """Raises `Fault`."""
    return EVALUATORS[type(expr)](expr, frame)


def holds(conditions: Sequence[Condition], frame: Frame) -> bool:
    return first_broken(conditions, frame) is None


def first_broken(conditions: Sequence[Condition], frame: Frame) -> Condition | None:
    for condition in conditions:
        if not evaluate(condition.test, frame):
            return condition
    return None


def whole(number: Value, what: str, span: Span, frame: Frame) -> int:
    if isinstance(number, Unbounded):
        raise limits.GaveUp(UNDECIDED)
    if not isinstance(number, int):
        raise frame.invalid(f"{what} comes to {number_text(number)}, but must be a whole number.", span)
    return number


def bounds(type_: RangeType, frame: Frame) -> tuple[Value, Value]:
    return evaluate(type_.low, frame), evaluate(type_.high, frame)


def field_size(world: Configuration) -> tuple[Value, Value]:
    field, frame = world.scenario.field, world.frame(FIELD.strip("<>"))
    assert field is not None
    return evaluate(field.width, frame), evaluate(field.height, frame)


def domain(type_: Type, frame: Frame) -> Sequence[Value]:
    """Every value of a finite type, in order, with `none` first."""
    match type_:
        case RangeType(real=False):
            low, high = bounds(type_, frame)
            low = whole(low, "The start of this range", type_.low.span, frame)
            high = whole(high, "The end of this range", type_.high.span, frame)
            if high - low >= 2**62:
                raise limits.OverLimit(f"The range {low}..{high} is too large.")
            return range(low, high + 1)
        case EnumType(members=members):
            return range(len(members))
        case BoolType():
            return (False, True)
        case TileType():
            return range(len(board_of(frame).tiles))
        case PlaceType():
            return tuple(places(type_, frame.world))
        case OptionalType(inner):
            return (None, *rounds(inner, frame))
    raise limits.GaveUp("Points and real numbers cannot be listed one by one. Use --engine z3 or auto.")


def places(type_: PlaceType, world: Configuration) -> dict[int, int]:
    """The places that exist, in rising order, each with its position."""
    key = ("places", id(type_))
    if key not in world.memo:
        frame = world.frame()
        runs = [range(run.first, run.first + evaluate(run.size, frame)) for run in type_.runs]
        # Holding the type keeps its id from being used again.
        world.memo[key] = _positions(*runs, range(len(board_of(frame).tiles) if type_.tiles else 0)), type_
    found: dict[int, int] = world.memo[key][0]
    return found


@lru_cache(256)
def _positions(*runs: range) -> dict[int, int]:
    return {code: position for position, code in enumerate(chain(*runs))}


def rounds(type_: Type, frame: Frame) -> Sequence[Value]:
    """The domain of a loop."""
    values = domain(type_, frame)
    if len(values) > limits.LOOP_ROUNDS:
        raise limits.OverLimit(f"A loop of {len(values):,} rounds is over the limit of {limits.LOOP_ROUNDS:,}.")
    if len(values) > 50:
        clock.tick()
    return values


def is_member(value: Value, type_: Type, frame: Frame) -> bool:
    if value is None:
        return isinstance(type_, OptionalType)
    type_ = without_none(type_)
    if isinstance(type_, RangeType):
        low, high = bounds(type_, frame)
        if isinstance(value, Unbounded) and low <= value <= high:
            raise limits.GaveUp(UNDECIDED)
        return bool((type_.real or isinstance(value, int)) and low <= value <= high)
    if isinstance(type_, PointType):
        width, height = field_size(frame.world)
        return bool(0 <= value.x <= width and 0 <= value.y <= height)
    if isinstance(type_, PlaceType):
        return type_.tiles if value >= 0 else value in places(type_, frame.world)
    return not isinstance(type_, TileType) or value >= 0


def fitted(value: Value, type_: Type, what: str, span: Span, frame: Frame) -> Value:
    """The value, if it is one of that type."""
    if is_member(value, type_, frame):
        return value
    inner = without_none(type_)
    if value is None:
        allowed = "it must have a value"
    elif isinstance(inner, RangeType):
        low, high = map(number_text, bounds(inner, frame))
        is_whole = isinstance(value, int | Unbounded)
        allowed = f"it must be {'' if inner.real or is_whole else 'a whole number '}from {low} to {high}"
    elif isinstance(inner, TileType):
        raise frame.invalid(f"{what} must be a tile, but would be some other place.", span)
    elif isinstance(inner, PlaceType):
        allowed = f"it must be of the type {inner.name}"
    else:
        allowed = "that is off the field"
    raise frame.invalid(f"{what} would be {show(value, type_, frame.world)}, but {allowed}.", span)


def layout(world: Configuration) -> dict[Slot, int]:
    """Where each element of each state variable stands in a state."""
    if "layout" not in world.memo:
        slots: dict[Slot, int] = {}
        for state in world.scenario.all(State):
            domains = [domain(index.type, world.frame(state.name)) for index in state.indexes]
            if len(slots) + math.prod(map(len, domains)) > limits.STATE_VALUES:
                raise limits.OverLimit(
                    f"With `{written_name(state.name)}`, the state has more than {limits.STATE_VALUES:,} values."
                )
            for indexes in product(*domains):
                slots[state.name, indexes] = len(slots)
        world.memo["layout"] = slots
    found: dict[Slot, int] = world.memo["layout"]
    return found


def position(ref: e.StateRef, indexes: tuple[Value, ...], frame: Frame) -> int:
    found = layout(frame.world).get((ref.name, indexes))
    if found is None:
        raise frame.invalid(f"There is no `{element_text(ref, indexes, frame)}`.", ref.span)
    return found


def element_text(ref: e.StateRef | e.SetupRef, indexes: tuple[Value, ...], frame: Frame) -> str:
    if isinstance(ref, e.StateRef) and frame.world.scenario.flow:
        return slot_name(frame.world.scenario.get(State, ref.name), indexes, frame.world)
    return element_name(ref.name, indexes, [index.type for index in ref.indexes], frame.world)


def is_among(value: Value, options: Sequence[e.Expr | e.Interval], ends: Iterator[Value]) -> bool:
    """`ends` are the values of `option_operands(options)`."""
    found = False
    for option in options:
        if isinstance(option, e.Interval):
            low, high = (next(ends) if end else None for end in (option.low, option.high))
            found |= numbers.lies_between(value, low, high)
        else:
            found |= numbers.compare("==", value, next(ends))
    return found


def option_operands(options: Sequence[e.Expr | e.Interval]) -> list[e.Expr]:
    ends = [(option.low, option.high) if isinstance(option, e.Interval) else (option,) for option in options]
    return [end for pair in ends for end in pair if end is not None]


Operation = tuple[Callable[[Any], Sequence[e.Expr]], Callable[[Any, tuple[Value, ...], Frame], Value]]
OPERATIONS: dict[type[e.Expr], Operation] = {}
"""For each node that needs all its operands: what they are, and its result from their values."""
EVALUATORS: dict[type[e.Expr], Callable[[Any, Frame], Value]] = {}


def elements(clauses: Sequence[e.Clause], frame: Frame) -> Iterator[Frame]:
    """A frame for each element of a generator."""
    clause, rest = clauses[0], clauses[1:]
    for value in rounds(clause.variable.type, frame):
        inner = frame.binding(clause.variable, value)
        if clause.condition is None or evaluate(clause.condition, inner):
            yield from elements(rest, inner) if rest else (inner,)


FOLDS: dict[str, tuple[Value, Callable[[Value, Value], Value]]] = {
    "all": (True, lambda _, element: element),
    "any": (False, lambda _, element: element),
    "count": (0, lambda total, element: total + element),
    "sum": (0, lambda total, element: numbers.exact(total + element)),
    "min": (None, lambda least, element: element if least is None else extreme(min, least, element)),
    "max": (None, lambda most, element: element if most is None else extreme(max, most, element)),
}


def is_settled(expr: e.Aggregate, so_far: Value) -> bool:
    return (expr.name == "all" and not so_far) or (expr.name == "any" and bool(so_far))


def finished(expr: e.Aggregate, result: Value, frame: Frame) -> Value:
    if result is None:
        raise frame.invalid(f"This takes the {'least' if expr.name == 'min' else 'greatest'} of nothing.", expr.span)
    return result
