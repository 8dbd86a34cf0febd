"""Makes the nodes of the tree as the parser recognises them, so that no depth of nesting needs recursion."""

from collections.abc import Callable
from typing import Any, NamedTuple

from lark import Token, Transformer, Tree

from ruleslawyer import limits
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.errors import over_limit


class Built(NamedTuple):
    value: Any
    span: Span | None
    depth: int = 0


def _move(kind: Any, name: t.Name, parameters: Any, by: t.Node | None, *, span: Span) -> t.Move:
    return t.Move(name, kind=kind, parameters=parameters, by=by, span=span)


def _claim(kind: Any, name: t.Name, parameters: Any, test: t.Node, *, span: Span) -> t.Claim:
    return t.Claim(name, kind=kind, parameters=parameters, test=test, span=span)


_NODES: dict[str, Callable[..., t.Node]] = {
    **{name.lower(): kind for name, kind in vars(t).items() if isinstance(kind, type) and issubclass(kind, t.Node)},
    "source": t.SourceLine,
    "type_name": t.TypeName,
    "chain_of": t.Chain,
    "at_end": t.AtEnd,
    "move": _move,
    "claim": _claim,
}
_LISTS = {
    "sentences", "members", "parameters", "columns", "indexes", "subscripts", "arguments", "targets", "symbols",
    "names", "kinds", "keys", "expressions", "ranges", "chain", "clauses",
}  # fmt: skip
_SINGLES = {"wording", "result", "subject", "via", "by", "until", "loops", "filter"}


class Builder(Transformer[Token, Built]):
    """A rule gives a node, a list, its one part, or else its own words. A token's `value` is a `Built`."""

    def __default__(self, data: str, children: list[Token | Built | None], meta: object) -> Built | Tree[Any]:
        if data.startswith("_"):  # A repetition, which lark merges into the rule around it.
            return Tree(data, list(children))
        pieces: list[Built | None] = [child.value if isinstance(child, Token) else child for child in children]
        spans = [piece.span for piece in pieces if piece and piece.span]
        if not spans:
            return Built((), None)
        span = Span(spans[0].source, spans[0].start, spans[-1].end)
        depth = max(piece.depth for piece in pieces if piece)
        parts = [
            piece and piece.value
            for child, piece in zip(children, pieces, strict=True)
            if not (isinstance(child, Token) and isinstance(child.value.value, str))
        ]
        if data in _LISTS:
            return Built(tuple(parts), span, depth)
        if data in _SINGLES:
            return Built(parts[0] if parts else None, span, depth)
        if data not in _NODES:
            return Built(" ".join(piece.value for piece in pieces if piece), span)
        if depth > limits.EXPRESSION_DEPTH:
            raise over_limit(
                spans[-1],
                f"This expression is over the limit of {limits.EXPRESSION_DEPTH} operations in a row.",
                "Use `sum`, `all` or `any` with `for`, or a table.",
            )
        return Built(_NODES[data](*parts, span=span), span, depth + 1)
