"""Makes the nodes of the tree as the parser recognises them, so that no depth of nesting needs recursion."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from lark import Token, Transformer, Tree

from ruleslawyer import limits
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.errors import over_limit, rewritten, syntax_error


class Built(NamedTuple):
    value: Any
    span: Span | None
    depth: int = 0


def _move(kind: Any, name: t.Name, parameters: Any, by: Any, during: Any, moment: Any, *, span: Span) -> t.Move:
    return t.Move(name, kind=kind, parameters=parameters, by=by, during=during, moment=moment, span=span)


def _claim(kind: Any, name: t.Name, parameters: Any, test: t.Node, *, span: Span) -> t.Claim:
    return t.Claim(name, kind=kind, parameters=parameters, test=test, span=span)


def _related(head: t.Node, relations: tuple[t.Relation, ...], *, span: Span) -> t.Node:
    match relations:
        case (t.Relation("in" | "not in" as word, operand),):
            return t.Binary(head, word, operand, span=span)
    return t.Group(head, relations, span=span)


def _filtered(group: t.Node, where: t.Node, *, span: Span) -> t.Group:
    return replace(as_group(group), where=where, span=span)


def as_group(node: t.Node) -> t.Group:
    match node:
        case t.Group():
            return node
        case t.Binary(head, "in" | "not in" as word, operand):
            return t.Group(head, (t.Relation(word, operand, span=node.span),), span=node.span)
    return t.Group(node, span=node.span)


def _pieces(sort: tt.Sort, placings: Any, *, span: Span) -> tt.Pieces:
    """Where the number is missing, it has no sorts."""
    name = sort.second or t.Name(sort.span.text, span=sort.span)
    return tt.Pieces(name, (sort,) if sort.second else (), placings, span=span)


def _allowance(name: t.Name, indexes: Any, most: t.Type, refill: t.Name, known_to: Any, *, span: Span) -> t.State:
    """`2 each turn` is short for `0..2 = 2 each turn`."""
    first, at = most.values, most.span
    if most.real or most.or_none or isinstance(first, t.Interval | t.Group) or at.text == "bool":
        message = f"`{name.text}` needs a first value to be given again each {refill.text}."
        raise syntax_error(at, message, rewritten(at, f"{at.text} = FIRST_VALUE"))
    counts = replace(most, values=t.Interval(t.Number(0, span=at), first, span=at))
    return t.State(name, indexes, counts, first, refill, known_to, span=span)


_NODES: dict[str, Callable[..., t.Node]] = {
    **{
        re.sub("(?<=.)([A-Z])", r"_\1", name).lower(): kind
        for name, kind in (vars(t) | vars(tt)).items()
        if isinstance(kind, type) and issubclass(kind, t.Node) and kind is not t.Wording
    },
    "source": t.SourceLine,
    "chain_of": t.Chain,
    "allowance": _allowance,
    "move": _move,
    "claim": _claim,
    "related": _related,
    "filtered": _filtered,
    "every": lambda name, relations=(), *, span: t.Group(name, relations, every=True, span=span),
    "group_type": lambda group, or_none=None, *, span: t.Type(None, as_group(group), or_none, span=span),
    "own_citation": lambda sentences, *, span: t.Citation(t.Text("", span=span), sentences, span=span),
    "pieces": _pieces,
    "family": tt.Pieces,
    "piece": lambda name, rest, *, span: tt.Pieces(name, (tt.Sort(name, None, span=name.span),), rest, span=span),
    "each_round": tt.Rounds,
    "step_line": tt.Step,
}
_LISTS = {
    "sentences", "members", "parameters", "columns", "indexes", "subscripts", "arguments", "targets", "symbols",
    "names", "kinds", "keys", "expressions", "ranges", "chain", "clauses", "citations", "sorts", "placings",
    "relations",
}  # fmt: skip
_SINGLES = {
    "wording", "result", "subject", "via", "by", "until", "loops", "filter", "ruling_kind", "option_test",
    "counted_name", "for_each", "refill", "during", "of_name", "destination", "at_a_time", "first_value", "starter",
    "known_to",
}  # fmt: skip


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
