"""Turns each declaration, as the rulings left it, into the model's."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypedDict

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.findings import Label
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.errors import rewritten
from ruleslawyer.typecheck import boards, references, setups, tables
from ruleslawyer.typecheck import written_types as written
from ruleslawyer.typecheck.context import Failed
from ruleslawyer.typecheck.folding import fold
from ruleslawyer.typecheck.lines import leading_conditions, let, misplaced, wording
from ruleslawyer.typecheck.rulings import Entry
from ruleslawyer.typecheck.scope import FIXED, Scope
from ruleslawyer.typecheck.statements import statements


class _Fields(TypedDict):
    span: Span
    extent: Span
    section: str | None
    rulings: tuple[str, ...]


def declaration(scope: Scope, entry: Entry) -> d.Declaration:
    """Without its notes: wording may print a constant that depends on the declaration itself."""
    line, name = entry.line, entry.name
    fields: _Fields = {"span": line.span, "extent": line.extent, "section": entry.section, "rulings": entry.rulings}
    match head := line.head:
        case t.Players() | t.Enum() | t.TypeName():
            return d.TypeDef(name, _type(scope, name, head), **fields)
        case t.Field(width, height):
            return d.Field(name, _side(scope, width), _side(scope, height), **fields)
        case t.Const():
            value = scope.banning("A constant", *FIXED).check(head.value)
            if (number := fold(scope.context, value)) is not None:
                scope.context.values[name] = number
            return d.Const(name, value, **fields)
        case t.Param():
            return d.Param(name, written.declared_type(scope, head.type), **fields)
        case t.Assume():
            place = "An assumption"
            return d.Assumption(name, scope.banning(place, *FIXED).condition(head.test, place), **fields)
        case t.Reading():
            answers = [wording(scope, inner.head.answer) for inner in line.block if isinstance(inner.head, t.Option)]
            return d.Reading(name, scope.context.options[name], tuple(answers), entry.settled, **fields)
        case t.Def():
            return _def(scope, head, line.block, fields)
        case t.Table():
            return _table(scope, head, line.block, fields)
        case t.Setup():
            return d.Setup(name, *setups.setup(scope, name, line.block), **fields)
        case t.Board():
            return d.BoardDef(name, *boards.board(scope, name, line), **fields)
        case t.Route():
            scope = scope.banning("A route", "dice", "state")
            start, goal = (scope.expect(end, ty.TILE, "Each end of a route") for end in (head.start, head.goal))
            return d.Route(name, start, goal, references.via(scope, head.via) if head.via else None, **fields)
        case t.State():
            return _state(scope, head, fields)
        case t.Move():
            return _move(scope.banning("Play", "continuous"), head, line.block, fields)
        case t.Procedure():
            scope, parameters = written.parameters(scope.banning("Play", "continuous"), head.parameters, finite=True)
            body = statements(scope, line.block)
            written.require_all(parameters, head.parameters)
            return d.Procedure(name, parameters, body, **fields)
        case t.Outcome():
            return _outcome(scope.banning("Play", "continuous"), head, line.block, fields)
        case t.Claim():
            scope, parameters = written.parameters(scope, head.parameters)
            return d.Claim(name, head.kind, parameters, scope.condition(head.test, "A claim"), **fields)
        case t.Odds():
            scope, parameters = written.parameters(scope, head.parameters)
            return d.Odds(name, parameters, scope.check(head.value), **fields)
    assert isinstance(head, t.Ruling)
    return d.Ruling(name, entry.accepts, entry.dropped, **fields)


def _type(scope: Scope, name: str, head: t.Players | t.Enum | t.TypeName) -> ty.Type:
    if name in scope.context.enums:
        return scope.context.enums[name]
    if isinstance(head, t.TypeName):
        type_ = written.declared_type(scope, head.type)
    elif isinstance(head, t.Players) and len(head.players) == 1 and not isinstance(head.players[0], t.Number):
        type_ = written.declared_type(scope, t.Type(None, head.players[0], None, span=head.players[0].span))
    else:
        message = "Players are names, as in `players red, blue`, or a range, as in `players 1..4`."
        match head:
            case t.Players([t.Number() as count]):
                raise scope.error(head.span, message, rewritten(count.span, f"1..{count.span.text}"))
        raise scope.error(head.span, message)
    if name == "Player":
        if not isinstance(type_, ty.RangeType | ty.EnumType) or ty.is_continuous(type_):
            raise scope.error(head.span, "`Player` is the type of the players.", "Declare it as `players red, blue`.")
        written.check_size(scope, t.Name("Player", span=head.span), [type_])
    return replace(type_, name=name) if isinstance(type_, ty.RangeType) else type_


def _side(scope: Scope, node: t.Node) -> e.Expr:
    side = scope.banning("The size of the field", *FIXED).number(node, "The size of the field")
    if (length := fold(scope.context, side)) is not None and length <= 0:
        raise scope.error(node.span, "Each side of the field must be longer than 0.")
    return side


def _def(scope: Scope, head: t.Def, lines: Sequence[t.Line], fields: _Fields) -> d.Def:
    scope, parameters = written.parameters(scope, head.parameters)
    given, rest = leading_conditions(scope, lines, "given")
    lets, result, sound = [], head.result, True
    for line in rest:
        if isinstance(line.head, t.Let) and (result is None or line.ruling):
            scope, named = let(scope, line)
            lets += [named] if named else []
        elif isinstance(line.head, t.Return) and result is None:
            result = line.head.value
        elif isinstance(line.head, t.Let | t.Return):
            scope.error(line.span, "A def ends with its one `return`, so nothing can follow that.")
        else:
            hint = "In a def, choose with `return if … then … else …`." if isinstance(line.head, t.Branch) else ""
            misplaced(scope.context.errors, line, hint)
            sound = False
    if result is None:
        raise scope.error(head.span, "This def gives no value.", "End it with a `return` line.") if sound else Failed
    value = scope.check(result)
    written.require_all(parameters, head.parameters)
    return d.Def(head.name.text, parameters, given, tuple(lets), value, **fields)


def _table(scope: Scope, head: t.Table, lines: Sequence[t.Line], fields: _Fields) -> d.Table:
    scope, parameters = written.parameters(scope.banning("A table", "state", "setup variable"), head.parameters)
    given, rest = leading_conditions(scope, lines, "given")
    subject = scope.check(head.subject) if head.subject else None
    rows = tables.rows(scope, head, subject, rest)
    type_ = tables.result_type(scope, head, rows)
    written.require_all(parameters, head.parameters)
    columns = tuple(column.text for column in head.columns)
    return d.Table(head.name.text, parameters, given, subject, columns, rows, type_, **fields)


def _state(scope: Scope, head: t.State, fields: _Fields) -> d.State:
    indexes = []
    for position, index in enumerate(head.indexes, 1):
        node = index.type if isinstance(index, t.Parameter) else index
        index_type = written.declared_type(scope, node)
        written.check_index(scope, index_type, node.span)
        variable = e.Variable(f"index {position}", index_type, index.span)
        if isinstance(index, t.Parameter):
            if index.name.text in scope.locals:
                raise scope.error(index.name.span, f"`{index.name.text}` stands twice in this list.")
            scope, variable = scope.bind(index.name, index_type)
        indexes.append(variable)
    written.check_size(scope, head.name, (index.type for index in indexes))
    type_ = written.declared_type(scope, head.type)
    written.refuse_continuous(scope, type_, head.type.span, "State")
    initial: e.Expr = e.Literal(None, type=type_, span=head.initial.span)
    with suppress(Failed):
        first = scope.banning("A state's first value", "dice", "state", "continuous")
        initial = first.expect(head.initial, type_, f"The first value of `{head.name.text}`")
    return d.State(head.name.text, tuple(indexes), type_, initial, **fields)


def _move(scope: Scope, head: t.Move, lines: Sequence[t.Line], fields: _Fields) -> d.Move:
    scope, parameters = written.parameters(scope, head.parameters, finite=True)
    by = None
    if head.kind == "action" and head.by is None:
        mend = rewritten(head.span, f"{head.span.text[:-1].rstrip()} by anyone:")
        scope.error(head.span, "An action needs `by` and the player who may do it, or `by anyone`.", mend)
    elif head.kind != "action" and head.by:
        mend = rewritten(head.span, "action" + head.span.text.removeprefix(head.kind))
        scope.error(head.by.span, f"Only an action is done by a player, not {references.a_kind(head.kind)}.", mend)
    elif head.by:
        with suppress(Failed):
            by = setups.actor(scope, head.by)
    when, rest = leading_conditions(scope, lines, "when")
    return d.Move(head.name.text, head.kind, parameters, by, when, statements(scope, rest), **fields)


def _outcome(scope: Scope, head: t.Outcome, lines: Sequence[t.Line], fields: _Fields) -> d.Outcome:
    scope, parameters = written.parameters(scope, head.parameters, finite=True)
    results = [line.head for line in lines if isinstance(line.head, t.Win | t.Ending)]
    tests = [line for line in lines if not isinstance(line.head, t.Win | t.Ending | t.AtEnd)]
    when, rest = leading_conditions(scope, tests, "when")
    if rest:
        raise misplaced(scope.context.errors, rest[0], "An outcome holds `when` lines, and then its result.")
    if not results:
        raise scope.error(head.span, "This outcome has no result.", "End it with `win` and a player, `draw` or `end`.")
    result, *others = results
    if others:
        message, first = "An outcome has only one result.", Label(result.span, "its first result")
        raise scope.error(others[0].span, message, "Give this one an outcome of its own.", related=first)
    at_end = any(isinstance(line.head, t.AtEnd) for line in lines)
    if isinstance(result, t.Ending):
        return d.Outcome(head.name.text, parameters, at_end, when, result.kind, None, **fields)
    place = "What follows `win`"
    winner = scope.banning(place, "dice").expect(result.winner, scope.players(result.span), place)
    return d.Outcome(head.name.text, parameters, at_end, when, "win", winner, **fields)
