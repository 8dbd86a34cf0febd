"""Refusals of what cannot be parsed."""

from ruleslawyer.findings import Finding, Refusal
from ruleslawyer.sources import Span

_LONGEST_ADVICE = 1_000


def syntax_error(span: Span, message: str, mend: str = "") -> Refusal:
    return Refusal([Finding("syntax", span.source.name, message, span, mend=mend)])


def over_limit(span: Span, message: str, mend: str = "") -> Refusal:
    return Refusal([Finding("input", span.source.name, message, span, mend=mend)])


def rewritten(span: Span, replacement: str) -> str:
    """Advice that shows the line of `span`, with `replacement` in its place."""
    source = span.source
    before = source.text[source.line_span(span.line).start : span.start]
    after = source.text[span.end : source.line_span(span.end_line).end]
    return write_this(before + replacement + after)


def write_this(line: str) -> str:
    shown = " ".join(part.strip() for part in line.strip().splitlines())
    return f"Write `{shown}`." if len(shown) <= _LONGEST_ADVICE else ""
