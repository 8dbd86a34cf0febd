"""Exact arithmetic and comparison. Only Python's operators are used, so exact irrational numbers work too."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction

from ruleslawyer.nodes import record
from ruleslawyer.values.kinds import Point, Value
from ruleslawyer.values.unbounded import Unbounded

COMPARISONS: dict[str, Callable[[Value, Value], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_RATIOS = (int, Fraction)


@record
class Distance:
    """The root of `square`, less the radii of two rims, so it stays exact. It is never below 0."""

    square: Value
    less: Value = 0


def distance(p: Point, q: Point) -> Distance:
    if type(p.x) in _RATIOS and type(p.y) in _RATIOS and type(q.x) in _RATIOS and type(q.y) in _RATIOS:
        # In whole numbers, since each step with fractions would put its result in lowest terms.
        (a, b), (c, d), (e, f), (g, h) = (part.as_integer_ratio() for part in (p.x, q.x, p.y, q.y))
        x, y, below = (a * d - c * b) * f * h, (e * h - g * f) * b * d, b * d * f * h
        return Distance(x * x + y * y if below == 1 else Fraction(x * x + y * y, below * below))
    across, along = p.x - q.x, p.y - q.y
    return Distance(across * across + along * along)


def exact(number: Value) -> Value:
    return number.numerator if type(number) is Fraction and number.denominator == 1 else number


def arithmetic(symbol: str, left: Value, right: Value) -> Value:
    """Raises `ZeroDivisionError`."""
    if symbol == "+":
        return exact(left + right)
    if symbol == "-":
        return exact(left - right)
    if symbol == "*":
        return exact(left * right)
    if symbol == "mod" and type(left) is int and type(right) is int:
        return left % right
    if right == 0:
        raise ZeroDivisionError
    quotient = (Fraction(left) if type(left) is int else left) / right
    return exact(quotient if symbol == "/" else left - right * math.floor(quotient))


def compare(symbol: str, left: Value, right: Value) -> bool:
    if type(left) is Distance or type(right) is Distance:
        has_rims = any(type(side) is Distance and side.less for side in (left, right)) and None not in (left, right)
        left, right = _without_roots(left, right) if has_rims else (_signed_square(left), _signed_square(right))
    elif type(left) is Unbounded and type(right) is Unbounded:
        left, right = left - right, 0
    return bool(COMPARISONS[symbol](left, right))


def _without_roots(left: Value, right: Value) -> tuple[Value, Value]:
    """Two numbers that compare as these do."""
    if type(left) is not Distance:
        return _signed_square(left + right.less), right.square
    if type(right) is not Distance or left.less < right.less:
        return _without_roots(right, left)[::-1]
    # The root of one square, against the root of the other and `more`: both sides are squared twice.
    more = left.less - right.less
    return _signed_square(left.square - right.square - more * more), 4 * more * more * right.square


def _signed_square(length: Value) -> Value:
    if length is None:
        return None
    return length.square if type(length) is Distance else length * abs(length)


def lies_between(value: Value, low: Value, high: Value) -> bool:
    """An end that is `None` is open."""
    if value is None:
        return False
    return (low is None or compare("<=", low, value)) and (high is None or compare("<=", value, high))
