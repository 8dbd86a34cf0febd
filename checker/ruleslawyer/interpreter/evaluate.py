"""The value of an expression that does not roll. `rolling` builds on this for those that do."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

from ruleslawyer import clock, limits
from ruleslawyer.core import expressions as e
from ruleslawyer.core.declarations import FIELD, Const, Procedure, Reading, State
from ruleslawyer.core.statements import Condition
from ruleslawyer.core.types import (
    BoolType,
    EnumType,
    OptionalType,
    PlaceType,
    Point,
    PointType,
    RangeType,
    TileType,
    Type,
    Value,
    without_none,
)
from ruleslawyer.interpreter import calls, numbers, rolling, tiles
from ruleslawyer.interpreter.configuration import Configuration, Frame, Slot
from ruleslawyer.interpreter.distribution import certain
from ruleslawyer.interpreter.faults import Fault, NotSetYet
from ruleslawyer.interpreter.values import element_name, number_text, show
from ruleslawyer.sources import Span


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
            return range(len(tiles.board_of(frame).tiles))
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
        codes = [code for run in type_.runs for code in range(run.first, run.first + evaluate(run.size, frame))]
        codes += range(len(tiles.board_of(frame).tiles)) if type_.tiles else ()
        # Holding the type keeps its id from being used again.
        world.memo[key] = {code: position for position, code in enumerate(codes)}, type_
    found: dict[int, int] = world.memo[key][0]
    return found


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
        allowed = f"it must be {'' if inner.real or isinstance(value, int) else 'a whole number '}from {low} to {high}"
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
                raise limits.OverLimit(f"With `{state.name}`, the state has more than {limits.STATE_VALUES:,} values.")
            for indexes in product(*domains):
                slots[state.name, indexes] = len(slots)
        world.memo["layout"] = slots
    found: dict[Slot, int] = world.memo["layout"]
    return found


def position(ref: e.StateRef, indexes: tuple[Value, ...], frame: Frame) -> int:
    found = layout(frame.world).get((ref.name, indexes))
    if found is None:
        raise frame.invalid(f"There is no `{_element(ref, indexes, frame)}`.", ref.span)
    return found


def _element(ref: e.StateRef | e.SetupRef, indexes: tuple[Value, ...], frame: Frame) -> str:
    return element_name(ref.name, indexes, [index.type for index in ref.indexes], frame.world)


def _chosen(ref: e.SetupRef, indexes: tuple[Value, ...], frame: Frame) -> Value:
    if (ref.name, indexes) in frame.choices:
        return frame.choices[ref.name, indexes]
    if (ref.setup, ()) in frame.choices:
        return None
    message = f"`{_element(ref, indexes, frame)}` is read, but no step of the setup has set it."
    raise NotSetYet("invalid-value", frame.owner, message, ref.span)


def _arithmetic(expr: e.Arithmetic, values: Sequence[Value], frame: Frame) -> Value:
    try:
        result = numbers.arithmetic(expr.operator, values[0], values[1])
    except ZeroDivisionError:
        raise frame.invalid(f"{number_text(values[0])} is divided by zero.", expr.span) from None
    if isinstance(result, int | Fraction) and (result.numerator.bit_length() | result.denominator.bit_length()) >> 15:
        raise limits.OverLimit(f"`{expr.span.text[:40]}` comes to a number with thousands of digits.")
    return result


def _builtin(expr: e.Builtin, values: Sequence[Value], frame: Frame) -> Value:
    if expr.name in ("kind", "adjacent", "exits"):
        tiles.require_tiles(values, expr.span, frame)
    match expr.name:
        case "length":
            return len(values[0])
        case "nth":
            if values[1] not in range(len(values[0])):
                raise frame.invalid("This asks for a place in the order that nobody has.", expr.span)
            return values[0][values[1]]
        case "min" | "max":
            return min(values) if expr.name == "min" else max(values)
        case "negate":
            return -values[0]
        case "abs":
            return abs(values[0])
        case "floor" | "ceil":
            return math.floor(values[0]) if expr.name == "floor" else math.ceil(values[0])
        case "point":
            return Point(*values)
        case "x" | "y":
            return getattr(values[0], expr.name)
        case "distance":
            return numbers.distance(*values)
        case "edge_distance":
            (x, y), (width, height) = values[0], field_size(frame.world)
            return numbers.exact(min(x, y, width - x, height - y))
        case "kind":
            return tiles.board_of(frame).kinds[values[0]]
        case "adjacent":
            return values[1] in tiles.board_of(frame).neighbours[values[0]]
        case "exits":
            return len(tiles.board_of(frame).neighbours[values[0]])
    raise NotImplementedError(expr.name)


def _fail(expr: e.Fail, values: Sequence[Value], frame: Frame) -> Value:
    message, *pieces = expr.message.split("{}", len(values))
    for value, shown, piece in zip(values, expr.shown, pieces, strict=False):
        message += show(value, shown.type, frame.world) + piece
    raise Fault(expr.code, expr.subject or frame.owner, message, expr.span)


def _meets(expr: e.Meets, arguments: Sequence[Value], frame: Frame) -> bool:
    from ruleslawyer.interpreter.statements import run

    procedure = frame.world.scenario.get(Procedure, expr.procedure)
    entered = certain(None).then(lambda _: run(procedure.body, calls.enter(procedure, arguments, expr.span, frame)))
    return any(fault.code == expr.code for fault in entered.faults)


def _present(expr: e.Present, values: Sequence[Value], frame: Frame) -> Value:
    if values[0] is None:
        raise frame.invalid(f"`{expr.operand.span.text}` is used here while it is none.", expr.span)
    return values[0]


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
OPERATIONS: dict[type[e.Expr], Operation] = {
    e.StateRef: (lambda x: x.indexes, lambda x, values, frame: frame.state[position(x, values, frame)]),
    e.SetupRef: (lambda x: x.indexes, _chosen),
    e.Column: (lambda x: (x.row,), lambda x, values, _: values[0][x.position]),
    e.Present: (lambda x: (x.operand,), _present),
    e.Not: (lambda x: (x.operand,), lambda _, values, __: not values[0]),
    e.Arithmetic: (lambda x: (x.left, x.right), _arithmetic),
    e.Builtin: (lambda x: x.arguments, _builtin),
    e.Fail: (lambda x: x.shown, _fail),
    e.Meets: (lambda x: x.arguments, _meets),
    e.PathQuery: (lambda x: x.arguments, lambda x, values, frame: tiles.answer(x, values, frame)),
    e.In: (
        lambda x: (x.subject, *option_operands(x.options)),
        lambda x, values, _: is_among(values[0], x.options, iter(values[1:])),
    ),
}
"""For each node that needs all its operands: what they are, and its result from their values."""


def _operate(expr: e.Expr, frame: Frame) -> Value:
    operands, result = OPERATIONS[type(expr)]
    return result(expr, tuple([EVALUATORS[type(operand)](operand, frame) for operand in operands(expr)]), frame)


def _const(expr: e.ConstRef, frame: Frame) -> Value:
    world, key = frame.world, ("const", expr.name)
    if key not in world.memo:
        world.memo[key] = evaluate(world.scenario.get(Const, expr.name).value, world.frame(expr.name))
    return world.memo[key]


def _setting(expr: e.SettingRef, frame: Frame) -> Value:
    declaration = frame.world.scenario.by_name[expr.name]
    if isinstance(declaration, Reading) and declaration.settled is not None:
        return declaration.settled
    if isinstance(declaration, Reading) and declaration.word:
        return frame.world.settings.get(expr.name, 0)
    return frame.world.settings[expr.name]


def _logic(expr: e.Logic, frame: Frame) -> Value:
    if evaluate(expr.left, frame) == (expr.operator == "or"):
        return expr.operator != "and"
    return evaluate(expr.right, frame)


def _compare(expr: e.Compare, frame: Frame) -> bool:
    left = evaluate(expr.operands[0], frame)
    for symbol, operand in zip(expr.operators, expr.operands[1:], strict=True):
        right = evaluate(operand, frame)
        if not numbers.compare(symbol, left, right):
            return False
        left = right
    return True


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
    "min": (None, lambda least, element: element if least is None else min(least, element)),
    "max": (None, lambda most, element: element if most is None else max(most, element)),
}


def is_settled(expr: e.Aggregate, so_far: Value) -> bool:
    return (expr.name == "all" and not so_far) or (expr.name == "any" and bool(so_far))


def finished(expr: e.Aggregate, result: Value, frame: Frame) -> Value:
    if result is None:
        raise frame.invalid(f"This takes the {'least' if expr.name == 'min' else 'greatest'} of nothing.", expr.span)
    return result


def _aggregate(expr: e.Aggregate, frame: Frame) -> Value:
    result, fold = FOLDS[expr.name]
    for inner in elements(expr.clauses, frame):
        result = fold(result, evaluate(expr.element, inner))
        if is_settled(expr, result):
            break
    return finished(expr, result, frame)


def _expectation(expr: e.Expectation, frame: Frame) -> Value:
    distribution = rolling.roll(expr.operand, frame.rolling(None))
    for result in distribution:
        if isinstance(result, Fault):
            raise result.with_traceback(None)
    return numbers.arithmetic(
        "/", sum(result * weight for result, weight in distribution.weights.items()), distribution.total
    )


EVALUATORS: dict[type[e.Expr], Callable[[Any, Frame], Value]] = {
    **dict.fromkeys(OPERATIONS, _operate),
    e.Literal: lambda x, _: x.value,
    e.Local: lambda x, frame: frame.variables[x.variable],
    e.ConstRef: _const,
    e.SettingRef: _setting,
    e.Call: lambda x, frame: calls.call(x, tuple([evaluate(a, frame) for a in x.arguments]), frame).only(),
    e.Logic: _logic,
    e.Conditional: lambda x, frame: evaluate(x.then if evaluate(x.condition, frame) else x.otherwise, frame),
    e.Compare: _compare,
    e.Aggregate: _aggregate,
    e.Expectation: _expectation,
    e.Bind: lambda x, frame: evaluate(x.body, frame.binding(x.variable, evaluate(x.value, frame))),
    e.Rank: lambda x, frame: rolling.rank(x, frame).only(),
}
