"""A value for each of many rows.

Every value has a 64-bit code. A whole number of ordinary size is its own code, and so is a truth value, an enum member
or a tile. Anything else (`none`, a fraction, a huge number, text, a row of a table) is put in a box, and its code is
`BOX` plus the number of the box. So equal values have equal codes, and nothing can overflow.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from ruleslawyer.core.types import Value
from ruleslawyer.values.unbounded import Unbounded

Array: TypeAlias = np.ndarray[Any, Any]
Faults: TypeAlias = Array | None
"""A fault's number or 0 for each row, or `None` if no row has one."""
Codes: TypeAlias = Any
"""An array, or one Python number that stands for all the rows. The same goes for `Mask`."""
Mask: TypeAlias = Any

SMALL = 2**61
BOX = 2**62
NONE, POISON = BOX, BOX + 1
"""`POISON` fills rows that met a fault, where no value of the right type is at hand."""
PLAIN, OPTIONAL, BOXED = range(3)
"""What a column may hold: no boxes, only `none`, or any."""


class Column:
    """The codes that are not boxes lie from `low` to `high`. `faults` is `None`, or has a fault's number or 0 for each
    row; a row with a fault still has a code, which means nothing."""

    __slots__ = ("codes", "faults", "high", "is_constant", "kind", "low")

    def __init__(self, codes: Codes, low: int, high: int, kind: int = PLAIN, faults: Faults = None) -> None:
        self.codes, self.low, self.high, self.kind, self.faults = codes, low, high, kind, faults
        self.is_constant = type(codes) is not np.ndarray

    def parts(self) -> "Sequence[Column]":
        """Rows that are alike in these have the same value."""
        return (self,)

    def take(self, rows: Array) -> "Column":
        if self.is_constant and self.faults is None:
            return self
        codes = self.codes if self.is_constant else self.codes.take(rows)
        return Column(codes, self.low, self.high, self.kind, None if self.faults is None else self.faults.take(rows))

    def after(self, faults: Faults) -> "Column":
        """The same, where those faults were met first."""
        if faults is None:
            return self
        return Column(self.codes, self.low, self.high, self.kind, first_faults(faults, self.faults))

    def sound(self) -> "Column":
        """The same without its faults."""
        return self if self.faults is None else Column(self.codes, self.low, self.high, self.kind)

    def truth(self) -> Mask:
        codes = self.codes
        return codes if type(codes) is np.ndarray and codes.dtype.kind == "b" else codes != 0

    def spelt_out(self, size: int) -> Array:
        return np.full(size, self.codes, np.int64) if self.is_constant else self.codes


class Boxes:
    def __init__(self) -> None:
        self._values: list[Value] = [None, object()]
        self._codes: dict[Value, int] = {None: NONE}
        self.are_exact = True
        """Whether each stands for one value. An exploding die can stand for many, and only the interpreter can tell."""

    def code(self, value: Value) -> int:
        if isinstance(value, int) and -SMALL <= value <= SMALL:
            return int(value)
        code = self._codes.setdefault(value, BOX + len(self._values))
        if code - BOX == len(self._values):
            self._values.append(value)
            self.are_exact &= not isinstance(value, Unbounded)
        return code

    def value(self, code: int) -> Value:
        return code if code < BOX else self._values[code - BOX]


def constant(code: int) -> Column:
    return Column(code, code, code) if code < BOX else Column(code, 0, 0, OPTIONAL if code == NONE else BOXED)


def column_of(codes: Sequence[int]) -> Column:
    different = set(codes)
    if len(different) == 1:
        return constant(codes[0])
    plain = [code for code in different if code < BOX]
    kind = BOXED if max(different) > NONE else OPTIONAL if NONE in different else PLAIN
    return Column(np.array(codes, np.int64), min(plain, default=0), max(plain, default=0), kind)


def flags(mask: Mask, faults: Faults = None) -> Column:
    return Column(mask, 0, 1, PLAIN, faults)


def anywhere(mask: Mask) -> bool:
    return bool(np.count_nonzero(mask) if type(mask) is np.ndarray else mask)


def negated(mask: Mask) -> Mask:
    return ~mask if type(mask) is np.ndarray else not mask


def both(one: Mask, other: Mask) -> Mask:
    if type(one) is not np.ndarray:
        return other if one else False
    if type(other) is not np.ndarray:
        return one if other else False
    return one & other


def either(one: Mask, other: Mask) -> Mask:
    if type(one) is not np.ndarray:
        return True if one else other
    if type(other) is not np.ndarray:
        return True if other else one
    return one | other


def rows_where(mask: Mask, size: int) -> Array:
    return mask.nonzero()[0] if type(mask) is np.ndarray else np.arange(size if mask else 0)


def first_faults(earlier: Faults, later: Faults) -> Faults:
    if earlier is None or later is None:
        return later if earlier is None else earlier
    return np.where(earlier != 0, earlier, later)


def faults_where(mask: Mask, faults: Faults) -> Faults:
    """Only those in rows that got as far as meeting them."""
    if faults is None:
        return None
    faults = faults * mask
    return faults if faults.any() else None


def select(mask: Mask, yes: Column, no: Column) -> Column:
    if type(mask) is not np.ndarray:
        return yes if mask else no
    faults = None
    if yes.faults is not None or no.faults is not None:
        faults = first_faults(faults_where(mask, yes.faults), faults_where(~mask, no.faults))
    is_same = yes.is_constant and no.is_constant and yes.codes == no.codes
    codes = yes.codes if is_same else np.where(mask, yes.codes, no.codes)
    return Column(codes, min(yes.low, no.low), max(yes.high, no.high), max(yes.kind, no.kind), faults)


def whole_arithmetic(symbol: str, a: Column, b: Column) -> Column | None:
    if a.kind != PLAIN or b.kind != PLAIN:
        return None
    if symbol == "+":
        low, high = a.low + b.low, a.high + b.high
    elif symbol == "-":
        low, high = a.low - b.high, a.high - b.low
    elif symbol == "*":
        corners = a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high
        low, high = min(corners), max(corners)
    elif symbol == "mod" and b.low > 0:
        # numpy divides by one number much faster than it takes a remainder.
        return Column(a.codes - a.codes // b.codes * b.codes, 0, b.high - 1, PLAIN, first_faults(a.faults, b.faults))
    else:
        return None
    if low < -SMALL or high > SMALL:
        return None
    codes = a.codes + b.codes if symbol == "+" else a.codes - b.codes if symbol == "-" else a.codes * b.codes
    return Column(codes, low, high, PLAIN, first_faults(a.faults, b.faults))


def joined(columns: Sequence[Column], sizes: Sequence[int]) -> Column:
    """One after another. They have no faults."""
    if all(column.is_constant and column.codes == columns[0].codes for column in columns):
        return columns[0]
    codes = np.concatenate([column.spelt_out(size) for column, size in zip(columns, sizes, strict=True)])
    return Column(codes, min(c.low for c in columns), max(c.high for c in columns), max(c.kind for c in columns))


def groups(columns: Sequence[Column], size: int) -> tuple[Array, Array]:
    """Sorts out the rows that are alike in all the columns: one row of each group, and the group of each row."""
    keys, span = np.zeros(size, np.int64), 1
    for column in (part for whole in columns for part in whole.parts()):
        if column.is_constant:
            continue
        width = column.high - column.low + 1 + (column.kind == OPTIONAL)
        if column.kind == BOXED or width > SMALL // size:
            different, digits = np.unique(column.codes, return_inverse=True)
            width = len(different)
        else:
            digits = column.codes - column.low
            if column.kind == OPTIONAL:
                digits = np.minimum(digits, width - 1)
        if span * width > BOX:
            members, keys = _ranked(keys, span)
            span = len(members)
        keys, span = digits if span == 1 else keys * width + digits, span * width
    return _ranked(keys, span)


def _ranked(keys: Array, span: int) -> tuple[Array, Array]:
    if span > 8 * len(keys) + 1024:
        order = keys.argsort()
        ordered = keys.take(order)
        is_first = np.ones(len(keys), bool)
        is_first[1:] = ordered[1:] != ordered[:-1]
        ranks = np.empty(len(keys), np.int64)
        ranks[order] = is_first.cumsum() - 1
        return order[is_first], ranks
    table = np.full(span, -1)
    table[keys] = np.arange(len(keys))
    present = (table >= 0).nonzero()[0]
    members = table.take(present)
    table[present] = np.arange(len(present))
    return members, table.take(keys)


def distinct(columns: Sequence[Column], size: int) -> tuple[list[tuple[int, ...]], Array]:
    """The different rows, and which of them each row is."""
    if all(column.is_constant for column in columns):
        return [tuple(column.codes for column in columns)], np.zeros(size, np.int64)
    members, places = groups(columns, size)
    lists = [[c.codes] * len(members) if c.is_constant else c.codes.take(members).tolist() for c in columns]
    return list(zip(*lists, strict=True)), places


def runs(starts: Array, lengths: Array) -> Array:
    """`range(start, start + length)` for each pair, one after another."""
    ends = lengths.cumsum()
    found: Array = np.arange(ends[-1] if len(ends) else 0) + (starts - ends + lengths).repeat(lengths)
    return found
