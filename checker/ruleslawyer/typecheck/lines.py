"""What all blocks share: wording and citations, leading conditions, `let`, and lines that stand in the wrong place."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypedDict

from ruleslawyer.core import expressions as e
from ruleslawyer.core import notes as n
from ruleslawyer.core import statements as s
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.errors import rewritten
from ruleslawyer.typecheck.context import Errors, Failed, Summary
from ruleslawyer.typecheck.pools import kept_by_let
from ruleslawyer.typecheck.scope import FIXED, Scope

_HOMES: tuple[tuple[tuple[type[t.Node], ...], str], ...] = (
    ((t.Row,), "in a table"),
    ((t.Option,), "in a reading"),
    ((tt.Rounds, tt.Turns, tt.Phase, tt.Step), "under `play:`"),
    ((tt.PieceField, tt.Holds, tt.Covers, tt.BodyLine), "under a `piece` or `pieces` line that ends in `:`"),
    ((tt.Spend,), "at the top of an action, an event or a rule, among its `when` lines"),
    ((tt.RequireFinally,), "directly after its `deploy`"),
    ((t.Return,), "at the end of a def"),
    ((t.Timing, t.Win, tt.WinTogether, t.Ending), "in an outcome"),
    ((t.Map, t.Legend, t.Link, t.Mark, t.Generate, tt.Hex, tt.Opaque), "in a board"),
    ((t.Read, t.Accept, t.Edit), "in a ruling"),
    ((t.Amend, t.Drop), "at the top level, or in a ruling"),
    ((t.Let,), "in a def, a setup, a rule, an action, an event or a procedure"),
    (
        (
            t.For,
            t.Assign,
            t.Branch,
            t.Else,
            t.Do,
            t.Pass,
            t.Choose,
            tt.FieldAssign,
            tt.While,
            tt.MovePieces,
            tt.Remove,
            tt.Reveal,
            tt.Deploy,
        ),
        "in a setup, a rule, an action, an event or a procedure",
    ),
)
_CONDITION_HOMES = {
    "when": "at the top of a rule, an action, an event, an outcome or a setup, before its other lines",
    "given": "at the top of a def or a table, before its other lines",
    "require": "directly after its `choose` or `deploy`",
}


class DeclarationFields(TypedDict):
    span: Span
    extent: Span
    section: str | None
    rulings: tuple[str, ...]
    host: bool
    amended: bool
    options: tuple[str, ...]


class LineFields(TypedDict):
    span: Span
    notes: n.Notes
    ruling: str | None


def line_fields(scope: Scope, line: t.Line) -> LineFields:
    return {"span": line.span, "notes": notes(scope, line.notes), "ruling": line.ruling}


def misplaced(errors: Errors, line: t.Line, mend: str = "") -> Failed:
    head = line.head
    home = next((home for kinds, home in _HOMES if isinstance(head, kinds)), "at the top level, with no indentation")
    if isinstance(head, t.Condition):
        home = _CONDITION_HOMES[head.kind]
    return errors.add(line.span, f"This line belongs {home}.", mend)


def notes(scope: Scope, nodes: Sequence[t.Wording | t.Cite | t.Quote]) -> n.Notes:
    citations = [
        cite(scope, node) if isinstance(node, t.Cite) else n.Quote(node.words.value, node.span)
        for node in nodes
        if not isinstance(node, t.Wording)
    ]
    written = [node for node in nodes if isinstance(node, t.Wording)]
    return n.Notes(wording(scope, *written) if written else None, tuple(citations))


def cite(scope: Scope, node: t.Cite | t.Skip) -> n.Cite:
    if not node.sentences:
        return n.Cite(node.heading.value, None, node.span, isinstance(node, t.Citation))
    first, last = node.sentences[0].value, node.sentences[-1].value
    if not (isinstance(first, int) and isinstance(last, int) and 1 <= first <= last):
        scope.error(node.span, "Sentences are counted from 1, with the lower number first, as in `2..4`.")
    return n.Cite(node.heading.value, (int(first), int(last)), node.span, isinstance(node, t.Citation))


def wording(scope: Scope, *nodes: t.Wording) -> n.Wording:
    """Several strings, one below another, are one text."""
    printing = Scope(scope.context, Summary(), scope.checker, unseen=frozenset(scope.locals)).banning("Wording", *FIXED)
    parts: list[str | e.Expr] = []
    for part in [part for node in nodes for part in (" ", *node.parts)][1:]:
        if not isinstance(part, str):
            with suppress(Failed):
                parts.append(printing.check(part))
        elif parts and isinstance(parts[-1], str):
            parts[-1] += part
        else:
            parts.append(part)
    return n.Wording(tuple(parts), nodes[0].span)


def condition(scope: Scope, line: t.Line) -> s.Condition:
    assert isinstance(line.head, t.Condition)
    return s.Condition(scope.condition(line.head.test, f"A `{line.head.kind}` line"), **line_fields(scope, line))


def leading_conditions(
    scope: Scope, lines: Sequence[t.Line], kind: str
) -> tuple[tuple[s.Condition, ...], Sequence[t.Line]]:
    """The `when`, `given` or `require` lines at the top, and the lines after them."""
    conditions: list[s.Condition] = []
    for position, line in enumerate(lines):
        head = line.head
        if not isinstance(head, t.Condition) or (kind == "require" and head.kind != kind):
            return tuple(conditions), lines[position:]
        with suppress(Failed):
            if head.kind != kind:
                keyword = replace(line.span, end=line.span.start + len(head.kind))
                raise misplaced(scope.context.errors, line, "" if scope.setup else rewritten(keyword, kind))
            conditions.append(condition(scope, line))
    return tuple(conditions), ()


def let(scope: Scope, line: t.Line) -> tuple[Scope, s.Let | None]:
    """The scope of the lines below it, and the line itself unless it has an error."""
    head = line.head
    assert isinstance(head, t.Let)
    try:
        value = kept_by_let(scope, head.name, scope.check(head.value))
    except Failed:
        return scope.spoil(head.name), None
    scope, variable = scope.bind(head.name, value.type)
    until = None
    with suppress(Failed):
        until = scope.condition(head.until, "What follows `until`") if head.until else None
    return scope, s.Let(variable, value, until, **line_fields(scope, line))
