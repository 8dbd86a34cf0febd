"""What each form of expression means."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from ruleslawyer import limits
from ruleslawyer.builtins.meanings import Invalid
from ruleslawyer.builtins.table import BUILT_INS
from ruleslawyer.core import expressions as e
from ruleslawyer.core.declarations import Const, Procedure, Reading
from ruleslawyer.core.types import Value
from ruleslawyer.interpreter import calls, points, pools, rolling, tiles
from ruleslawyer.interpreter.configuration import Frame, board_of
from ruleslawyer.interpreter.evaluate import (
    EVALUATORS,
    FOLDS,
    OPERATIONS,
    element_text,
    elements,
    evaluate,
    field_size,
    finished,
    is_among,
    is_settled,
    option_operands,
    position,
)
from ruleslawyer.interpreter.statements import run
from ruleslawyer.interpreter.values import number_text, show
from ruleslawyer.values import numbers
from ruleslawyer.values.distribution import Distribution, certain
from ruleslawyer.values.faults import Fault, NotSetYet


def _chosen(ref: e.SetupRef, indexes: tuple[Value, ...], frame: Frame) -> Value:
    if (ref.name, indexes) in frame.choices:
        return frame.choices[ref.name, indexes]
    if (ref.setup, ()) in frame.choices:
        return None
    message = f"`{element_text(ref, indexes, frame)}` is read, but no step of the setup has set it."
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
    row = BUILT_INS[expr.name]
    if frame.world.log is not None:
        frame.world.log.append((expr, values))
    read = () if row.reads is None else (field_size(frame.world) if row.reads == "field" else board_of(frame),)
    try:
        return row.of(read, values)
    except Invalid as reason:
        raise frame.invalid(str(reason), expr.span) from None


def _fail(expr: e.Fail, values: Sequence[Value], frame: Frame) -> Value:
    message, *pieces = expr.message.split("{}", len(values))
    for value, shown, piece in zip(values, expr.shown, pieces, strict=False):
        message += show(value, shown.type, frame.world) + piece
    raise Fault(expr.code, expr.subject or frame.owner, message, expr.span)


def _meets(expr: e.Meets, arguments: Sequence[Value], frame: Frame) -> bool:
    procedure = frame.world.scenario.get(Procedure, expr.procedure)
    entered = certain(None).then(lambda _: run(procedure.body, calls.enter(procedure, arguments, expr.span, frame)))
    return any(fault.code == expr.code for fault in entered.faults)


def _present(expr: e.Present, values: Sequence[Value], frame: Frame) -> Value:
    if values[0] is None:
        raise frame.invalid(f"`{expr.operand.span.text}` is used here while it is none.", expr.span)
    return values[0]


def _operate(expr: e.Expr, frame: Frame) -> Value:
    operands, result = OPERATIONS[type(expr)]
    return result(expr, tuple([EVALUATORS[type(operand)](operand, frame) for operand in operands(expr)]), frame)


def _state(expr: e.StateRef, frame: Frame) -> Value:
    return frame.state[position(expr, tuple([EVALUATORS[type(i)](i, frame) for i in expr.indexes]), frame)]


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
    if EVALUATORS[type(expr.left)](expr.left, frame) == (expr.operator == "or"):
        return expr.operator != "and"
    return EVALUATORS[type(expr.right)](expr.right, frame)


def _compare(expr: e.Compare, frame: Frame) -> bool:
    operands = expr.operands
    left = EVALUATORS[type(operands[0])](operands[0], frame)
    for link, symbol in enumerate(expr.operators, start=1):
        right = EVALUATORS[type(operands[link])](operands[link], frame)
        if not numbers.compare(symbol, left, right):
            return False
        left = right
    return True


def _aggregate(expr: e.Aggregate, frame: Frame) -> Value:
    result, fold = FOLDS[expr.name]
    for inner in elements(expr.clauses, frame):
        result = fold(result, evaluate(expr.element, inner))
        if is_settled(expr, result):
            break
    return finished(expr, result, frame)


def _rolled_call(expr: e.Call, frame: Frame) -> Distribution:
    return rolling.roll_all(expr.arguments, frame).then(lambda values: calls.call(expr, values, frame))


OPERATIONS |= {
    e.StateRef: (lambda x: x.indexes, lambda x, values, frame: frame.state[position(x, values, frame)]),
    e.SetupRef: (lambda x: x.indexes, _chosen),
    e.Column: (lambda x: (x.row,), lambda x, values, _: values[0][x.position]),
    e.Present: (lambda x: (x.operand,), _present),
    e.Not: (lambda x: (x.operand,), lambda _, values, __: not values[0]),
    e.Arithmetic: (lambda x: (x.left, x.right), _arithmetic),
    e.Builtin: (lambda x: x.arguments, _builtin),
    e.Fail: (lambda x: x.shown, _fail),
    e.Meets: (lambda x: x.arguments, _meets),
    e.Pool: (pools.operands_of, lambda x, values, frame: pools.pool_odds(x, values, frame).only()),
    e.PathQuery: (lambda x: x.arguments, tiles.answer),
    e.In: (
        lambda x: (x.subject, *option_operands(x.options)),
        lambda x, values, _: is_among(values[0], x.options, iter(values[1:])),
    ),
}
EVALUATORS |= {
    **dict.fromkeys(OPERATIONS, _operate),
    e.Literal: lambda x, _: x.value,
    e.Local: lambda x, frame: frame.variables[x.variable],
    e.StateRef: _state,
    e.SetupRef: lambda x, frame: _operate(x, frame) if x.indexes else _chosen(x, (), frame),
    e.ConstRef: _const,
    e.SettingRef: _setting,
    e.Call: lambda x, frame: calls.call(x, tuple([evaluate(a, frame) for a in x.arguments]), frame).only(),
    e.Logic: _logic,
    e.Conditional: lambda x, frame: evaluate(x.then if evaluate(x.condition, frame) else x.otherwise, frame),
    e.Compare: _compare,
    e.Aggregate: _aggregate,
    e.Expectation: lambda x, frame: rolling.roll(x.operand, frame.rolling(None)).mean(),
    e.Bind: lambda x, frame: evaluate(x.body, frame.binding(x.variable, evaluate(x.value, frame))),
    e.Somewhere: points.somewhere,
    e.Rank: lambda x, frame: rolling.rank(x, frame).only(),
}
rolling.ROLLERS[e.Call] = _rolled_call
