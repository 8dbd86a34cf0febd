"""Exact numbers that no fraction can express, such as √2. They act as numbers, so the interpreter replays them."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache, total_ordering
from typing import Any

import z3

from ruleslawyer.values.numbers import exact


@cache
def _context() -> Any:
    return z3.Context()


def from_z3(numeral: Any) -> Any:
    """An `int`, a `Fraction` or an `Algebraic`, from a numeral of any context."""
    if not z3.is_algebraic_value(numeral):
        return exact(Fraction(z3.Z3_get_numeral_string(numeral.ctx_ref(), numeral.ast)))
    if numeral.ctx is not _context():
        return _parsed(numeral.sexpr())
    return Algebraic(numeral)


def _parsed(text: str) -> Algebraic:
    (equation,) = z3.parse_smt2_string(f"(declare-const v Real)(assert (= v {text}))", ctx=_context())
    return Algebraic(equation.arg(1))


def _numeral(number: Any) -> Any:
    return number.numeral if isinstance(number, Algebraic) else z3.RealVal(str(number), _context())


def _operation(function: Callable[..., Any], is_reflected: bool = False) -> Callable[[Any, Any], Any]:
    def operate(one: Any, other: Any) -> Any:
        if not isinstance(other, int | Fraction | Algebraic):
            return NotImplemented
        left, right = map(_numeral, (other, one) if is_reflected else (one, other))
        return from_z3(z3.ArithRef(function(_context().ref(), left.ast, right.ast), _context()))

    return operate


@total_ordering
class Algebraic:
    """Never rational: an operation that comes to a rational number gives an `int` or a `Fraction`."""

    def __init__(self, numeral: Any) -> None:
        self.numeral = numeral

    def __reduce__(self) -> tuple[Callable[[str], Algebraic], tuple[str]]:
        return _parsed, (self.numeral.sexpr(),)

    __add__ = __radd__ = _operation(z3.Z3_algebraic_add)
    __mul__ = __rmul__ = _operation(z3.Z3_algebraic_mul)
    __sub__, __rsub__ = _operation(z3.Z3_algebraic_sub), _operation(z3.Z3_algebraic_sub, True)
    __truediv__, __rtruediv__ = _operation(z3.Z3_algebraic_div), _operation(z3.Z3_algebraic_div, True)

    def __pow__(self, power: int) -> Any:
        return math.prod([self] * power)

    def __neg__(self) -> Any:
        return self * -1

    def __abs__(self) -> Any:
        return -self if self < 0 else self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Algebraic) and self._holds(z3.Z3_algebraic_eq, other)

    def __lt__(self, other: Any) -> bool:
        if isinstance(other, float):
            return other > 0 if math.isinf(other) else self < Fraction(other)
        return self._holds(z3.Z3_algebraic_lt, other)

    def _holds(self, relation: Callable[..., bool], other: Any) -> bool:
        theirs = _numeral(other)
        return bool(relation(_context().ref(), self.numeral.ast, theirs.ast))

    def nearby(self) -> Any:
        """A fraction that agrees with it to twenty places."""
        return from_z3(
            z3.ArithRef(z3.Z3_get_algebraic_number_upper(_context().ref(), self.numeral.ast, 20), _context())
        )

    def __float__(self) -> float:
        return float(self.nearby())

    def __floor__(self) -> int:
        whole: int = math.floor(self.nearby())
        return whole - 1 if self < whole else whole

    def __ceil__(self) -> int:
        return math.floor(self) + 1

    def __hash__(self) -> int:
        return hash(math.floor(self * 1000))

    def __repr__(self) -> str:
        return f"{float(self)}?"


def rational(number: Any) -> Any:
    """The number itself, or a fraction very near it."""
    return exact(Fraction(number.nearby()).limit_denominator(10**6)) if isinstance(number, Algebraic) else number


def has_irrational(numbers: Any) -> bool:
    return any(isinstance(number, Algebraic) for number in numbers)
