"""Columns of fractions, held as two arrays, so that sums and comparisons of them stay in numpy."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from ruleslawyer.search.vectorised.batch import Batch
from ruleslawyer.search.vectorised.columns import (
    BOXED,
    PLAIN,
    SMALL,
    Array,
    Boxes,
    Codes,
    Column,
    Faults,
    Mask,
    column_of,
    constant,
    distinct,
    first_faults,
    flags,
    select,
    whole_arithmetic,
)
from ruleslawyer.values.numbers import COMPARISONS, exact


class _TooLarge(Exception):
    """A product might not fit in a code."""


class Ratio(Column):
    """`top / bottom`, not in lowest terms. Both are plain, and `bottom` is above 0. It is boxed only if need be."""

    __slots__ = ("_boxes", "_codes", "bottom", "top")

    def __init__(self, top: Column, bottom: Column, boxes: Boxes, faults: Faults = None) -> None:
        self.top, self.bottom, self._boxes = top, bottom, boxes
        self._codes: Array | None = None
        self.low, self.high, self.kind = min(0, top.low), max(0, top.high), BOXED
        self.faults, self.is_constant = faults, False

    @property
    def codes(self) -> Codes:
        if self._codes is None:
            common = np.gcd(self.top.codes, self.bottom.codes)
            parts = (
                Column(self.top.codes // common, self.low, self.high),
                Column(self.bottom.codes // common, 1, self.bottom.high),
            )
            cases, places = distinct(parts, len(common))
            self._codes = np.array([self._boxes.code(exact(Fraction(*case))) for case in cases]).take(places)
        return self._codes

    def parts(self) -> Sequence[Column]:
        return self.top, self.bottom

    def take(self, rows: Array) -> Column:
        faults = None if self.faults is None else self.faults.take(rows)
        return Ratio(self.top.take(rows), self.bottom.take(rows), self._boxes, faults)

    def after(self, faults: Faults) -> Column:
        return self if faults is None else Ratio(self.top, self.bottom, self._boxes, first_faults(faults, self.faults))

    def sound(self) -> Column:
        return self if self.faults is None else Ratio(self.top, self.bottom, self._boxes)


def _parts(value: Column, batch: Batch) -> tuple[Column, Column] | None:
    """Its top and bottom, if it holds only fractions of ordinary size."""
    if isinstance(value, Ratio):
        return value.top, value.bottom
    if value.kind == PLAIN:
        return value.sound(), constant(1)
    cases, places = distinct([value], batch.size)
    numbers = [batch.machine.boxes.value(code) for (code,) in cases]
    if not all(isinstance(x, int | Fraction) and max(abs(x.numerator), x.denominator) < SMALL for x in numbers):
        return None
    return column_of([x.numerator for x in numbers]).take(places), column_of([x.denominator for x in numbers]).take(
        places
    )


def _times(a: Column, b: Column) -> Column:
    if b.low == b.high == 1:
        return a
    return _whole("*", a, b)


def _whole(symbol: str, a: Column, b: Column) -> Column:
    if (result := whole_arithmetic(symbol, a, b)) is None:
        raise _TooLarge
    return result


def combined(symbol: str, a: Column, b: Column, batch: Batch) -> Column | None:
    """Arithmetic, a comparison, `min` or `max`. `None` where the interpreter must do it."""
    if (a.is_constant and b.is_constant) or symbol == "mod":
        return None
    ours = _parts(a, batch)
    theirs = ours and _parts(b, batch)
    try:
        result = ours and theirs and _combined(symbol, *ours, *theirs, batch)
    except _TooLarge:
        return None
    return result.after(first_faults(a.faults, b.faults)) if result else None


def _combined(
    symbol: str, top: Column, bottom: Column, other_top: Column, other_bottom: Column, batch: Batch
) -> Column:
    if symbol == "*":
        return _ratio(_times(top, other_top), _times(bottom, other_bottom), batch)
    left, right = _times(top, other_bottom), _times(other_top, bottom)
    if symbol in COMPARISONS:
        return flags(COMPARISONS[symbol](left.codes, right.codes))
    if symbol in ("min", "max"):
        is_ours: Mask = COMPARISONS["<" if symbol == "min" else ">"](left.codes, right.codes)
        return _ratio(select(is_ours, top, other_top), select(is_ours, bottom, other_bottom), batch)
    if symbol != "/":
        return _ratio(_whole(symbol, left, right), _times(bottom, other_bottom), batch)
    if right.low > 0:
        return _ratio(left, right, batch)
    is_zero, is_negative = right.codes == 0, right.codes < 0
    size = Column(abs(right.codes) + is_zero, 1, max(1, -right.low, right.high))
    return _ratio(select(is_negative, _whole("-", constant(0), left), left), size, batch).after(batch.invalid(is_zero))


def _ratio(top: Column, bottom: Column, batch: Batch) -> Column:
    if top.is_constant and bottom.is_constant:
        return constant(batch.machine.boxes.code(exact(Fraction(top.codes, bottom.codes))))
    return Ratio(top, bottom, batch.machine.boxes)


def rounded(name: str, value: Ratio) -> Column:
    """`floor` or `ceil`."""
    top, bottom = value.top.codes, value.bottom.codes
    return Column(top // bottom if name == "floor" else -(-top // bottom), value.low, value.high, PLAIN, value.faults)


def chosen(mask: Mask, yes: Column, no: Column, batch: Batch) -> Column:
    """`select`, which keeps fractions unboxed."""
    if (
        (isinstance(yes, Ratio) or isinstance(no, Ratio))
        and (ours := _parts(yes, batch))
        and (theirs := _parts(no, batch))
    ):
        top = select(mask, ours[0].after(yes.faults), theirs[0].after(no.faults))
        return _ratio(top.sound(), select(mask, ours[1], theirs[1]), batch).after(top.faults)
    return select(mask, yes, no)
