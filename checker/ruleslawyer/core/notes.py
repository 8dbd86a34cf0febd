"""What a writer attaches to a rule: its wording, and its ties to the source text."""

from ruleslawyer.core.expressions import Expr
from ruleslawyer.nodes import node, record
from ruleslawyer.sources import Span


@node
class Wording:
    """Text, and the constant expressions that stood in it between braces."""

    parts: tuple[str | Expr, ...]
    span: Span


@record
class Cite:
    """A section of the source, or its sentences from `sentences[0]` to `sentences[1]`, counted from 1."""

    heading: str
    sentences: tuple[int, int] | None
    span: Span
    inline: bool = False
    """It is written with `@`, so the sentence is the line's wording."""


@record
class Quote:
    words: str
    span: Span


@record
class Notes:
    wording: Wording | None = None
    citations: tuple[Cite | Quote, ...] = ()


@record
class Skip:
    place: Cite
    reason: str


@record
class SourceLine:
    """A `source` line. It serves the citations of the file in which it stands."""

    path: str
    optional: bool
    span: Span
