"""Says why a line does not parse."""

from ruleslawyer.findings import Refusal
from ruleslawyer.sources import Source, Span
from ruleslawyer.syntax.errors import syntax_error
from ruleslawyer.syntax.grammar import Stuck


def explain(source: Source, stuck: Stuck, start: str) -> Refusal:
    token = stuck.tokens[min(stuck.position, len(stuck.tokens) - 1)]
    return syntax_error(Span(source, token.start, token.end), "This line cannot be understood from here.")
