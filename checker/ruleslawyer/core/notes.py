"""What a writer attaches to a rule: its wording, and its ties to the source text."""

from dataclasses import dataclass

from ruleslawyer.core.expressions import Expr
from ruleslawyer.nodes import node
from ruleslawyer.sources import Span


@node
class Wording:
    """Text, and the constant expressions that stood in it between braces."""

    parts: tuple[str | Expr, ...]
    span: Span


@dataclass(frozen=True)
class Cite:
    """A section of the source, or its sentences from `sentences[0]` to `sentences[1]`, counted from 1."""

    heading: str
    sentences: tuple[int, int] | None
    span: Span
    inline: bool = False
    """It is written with `@`, so the sentence is the line's wording."""


@dataclass(frozen=True)
class Quote:
    words: str
    span: Span


@dataclass(frozen=True)
class Notes:
    wording: Wording | None = None
    citations: tuple[Cite | Quote, ...] = ()


@dataclass(frozen=True)
class Skip:
    place: Cite
    reason: str


@dataclass(frozen=True)
class SourceLine:
    """A `source` line. It serves the citations of the file in which it stands."""

    path: str
    optional: bool
    span: Span
