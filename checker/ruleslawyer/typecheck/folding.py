"""The value of a number that depends on nothing, so that empty types and huge sizes are refused at once."""

import math
from collections.abc import Callable
from functools import partial

from ruleslawyer import limits
from ruleslawyer.builtins.table import BUILT_INS
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.typecheck.context import Context
from ruleslawyer.values.numbers import arithmetic

_LARGEST = 10 ** (10 * limits.NUMBER_DIGITS)


def fold(context: Context, expression: e.Expr) -> ty.Number | None:
    match expression:
        case e.Literal(value) if ty.is_numeric(expression.type):
            number: ty.Number = value
            return number
        case e.ConstRef(name):
            return context.values.get(name)
        case e.Arithmetic(symbol, left, right):
            return _apply(context, expression, partial(arithmetic, symbol), (left, right))
        case e.Builtin(name, arguments) if {*BUILT_INS[name].takes, BUILT_INS[name].gives} <= {"number", "any"}:
            return _apply(context, expression, BUILT_INS[name].meaning, arguments)
    return None


def _apply(
    context: Context, whole: e.Expr, operation: Callable[..., ty.Number], operands: tuple[e.Expr, ...]
) -> ty.Number | None:
    values = [fold(context, operand) for operand in operands]
    if None in values:
        return None
    try:
        result = operation(*values)
    except ZeroDivisionError:
        return None
    if max(abs(result.numerator), result.denominator) >= _LARGEST:
        message = f"This comes to a number over the limit of {10 * limits.NUMBER_DIGITS:,} digits."
        raise context.errors.add(whole.span, message, code="input")
    return result


def least_size(context: Context, type_: ty.Type) -> int:
    """How many values a finite type holds, or 1 where that depends on something."""
    match type_:
        case ty.BoolType():
            return 2
        case ty.EnumType(members=members):
            return len(members)
        case ty.PlaceType(runs=runs):
            return max(1, sum(run.most for run in runs))
        case ty.OptionalType(inner):
            return least_size(context, inner) + 1
        case ty.RangeType(low=low, high=high):
            first, last = fold(context, low), fold(context, high)
            return 1 if first is None or last is None else max(0, math.floor(last - first) + 1)
    return 1
