"""Rows with numbers for keys, before it is known whether they make a table."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from ruleslawyer.prose.rolls.keys import Key
from ruleslawyer.sources import Span


@dataclass(frozen=True)
class Entry:
    key: Key
    span: Span
    result: str
    stands_apart: bool = False
    """Another paragraph lies between it and the row before."""


@dataclass(frozen=True)
class Setting:
    """The words around a listing, in plain form."""

    introduction: tuple[str, ...] = ()
    """The sentences or the caption that lead straight into it."""
    nearby: tuple[str, ...] = ()


@dataclass
class Listing:
    kind: Literal["column", "keyed", "numbered", "sentence", "cases"]
    """`cases` are sentences such as "On a 1 …", which need not name every roll."""
    span: Span
    entries: list[Entry]
    setting: Setting
    label: str = ""
    """The name of its column of keys."""
    leads: bool = True
    """Whether the keys come first in their rows, rather than among the results."""
    result_columns: int = 1
    names: tuple[str, ...] = ()
    """Of the columns of results."""
    folds: int = 1
    """Over how many columns its keys run. A lost row leaves a hole in each."""
    worded_after: list[int] = field(default_factory=list)
    """For each row whose key is in words, how many entries come before it."""
    ends_of_peers: tuple[int, int] | None = None
    """What the other groups of the same table run from and to."""
    is_marked_up: bool = False
    """Its keys run down a column of a table whose cells the file itself marks."""
    is_typed: bool = False
    """Its keys run down a column that only tabs, bars or spaces mark."""
    is_bracketed: bool = False
    """Its keys stand in brackets after headings."""
    is_spaced: bool = False
    """Its rows are bare lines, and only a space parts key from result."""

    @property
    def keys(self) -> list[Key]:
        return [entry.key for entry in self.entries if entry.key.ranges]

    @property
    def ends(self) -> tuple[int, int]:
        return min(key.low for key in self.keys), max(key.high for key in self.keys)


def steps(keys: list[Key]) -> list[int]:
    """From each range to the next: 1 where they adjoin, more at a hole, and less where they overlap."""
    ranges = sorted(
        (min(ends), max(ends))
        for key in keys
        if not key.special
        for part in key.ranges
        if (ends := [end for end in part if end is not None])
    )
    return [after[0] - before[1] for before, after in pairwise(ranges)]


def is_ordered(keys: list[Key]) -> bool:
    lows = [key.low for key in keys if key.ranges and not key.special]
    if len(lows) > 2 and lows[-1] == 0 and lows[0] == 1:
        lows.pop()
    pairs = list(pairwise(lows))
    slack = len(pairs) // 4
    return sum(a >= b for a, b in pairs) <= slack or sum(a <= b for a, b in pairs) <= slack


def mostly_adjoin(listing: Listing, share: float) -> bool:
    joints = steps(listing.keys)
    return bool(joints) and joints.count(1) >= share * len(joints)
