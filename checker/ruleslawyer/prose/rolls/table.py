"""A dice table or a set of bands, as found in a text."""

from dataclasses import dataclass
from fractions import Fraction

from ruleslawyer.prose.rolls.dice import Roll
from ruleslawyer.sources import Span

Bound = int | Fraction | None


@dataclass(frozen=True)
class Stretch:
    """From `low` to `high`. `None` is no end, and a strict end is itself left out."""

    low: Bound
    high: Bound
    strict_low: bool = False
    strict_high: bool = False


@dataclass(frozen=True)
class Line:
    """With no stretches, it takes what no other line takes."""

    stretches: tuple[Stretch, ...]
    span: Span
    result: str


@dataclass(frozen=True)
class Scale:
    """What is looked up where it is no plain roll: a modified one, a length, a count."""

    low: int | Fraction
    high: int | Fraction
    continuous: bool = False
    unit: str = ""


@dataclass(frozen=True)
class ProseTable:
    span: Span
    subject: Roll | Scale
    lines: tuple[Line, ...]
    doubts: frozenset[str] = frozenset()
    """The codes of the findings that would only be notes."""
    allowed: frozenset[str] = frozenset()
    """The codes of the findings that are no fault in a table of this kind."""
    fits: Roll | None = None
    """Another roll, which the rows cover exactly."""
    is_sentence: bool = False
    is_plain: bool = False
    """Its keys lead the rows of a marked-up table, so there is little to misread."""
    is_typed: bool = False
    """Only tabs, bars or spaces mark its cells, so it may have been cut short."""
    names_die: bool = False
    """Its column of keys is headed by a die."""
    columns: tuple[str, ...] = ()
    """The names of its columns of results."""
