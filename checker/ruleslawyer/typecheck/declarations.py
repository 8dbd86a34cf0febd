"""Turns each declaration, as the rulings left it, into the model's."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.model import declarations as md
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.errors import rewritten
from ruleslawyer.typecheck import boards, inches, moves, pieces, references, secrets, setups, tables, word_uses
from ruleslawyer.typecheck import written_types as written
from ruleslawyer.typecheck.context import Failed, Summary
from ruleslawyer.typecheck.entries import Entry
from ruleslawyer.typecheck.folding import fold
from ruleslawyer.typecheck.lines import DeclarationFields, cite, leading_conditions, let, misplaced, wording
from ruleslawyer.typecheck.scope import FIXED, Scope
from ruleslawyer.typecheck.statements import statements

_RULING_KINDS = ("erratum", "answer", "house_rule")


def declaration(scope: Scope, entry: Entry) -> d.Declaration:
    """Without its notes: wording may print a constant that depends on the declaration itself."""
    line, name = entry.line, entry.name
    fields: DeclarationFields = {
        "span": line.span,
        "extent": line.extent,
        "section": entry.section,
        "rulings": entry.rulings,
        "host": line.host,
        "amended": entry.amended,
        "options": entry.options,
    }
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
            test = t.Binary(entry.condition, "implies", head.test, span=head.span) if entry.condition else head.test
            return d.Assumption(name, scope.banning(place, *FIXED).condition(test, place), **fields)
        case t.Reading():
            answers = [wording(scope, inner.head.answer) for inner in line.block if isinstance(inner.head, t.Option)]
            return d.Reading(name, scope.context.options[name], tuple(answers), entry.settled, **fields)
        case t.Def():
            return _def(scope, entry, head, fields)
        case t.Table():
            return _table(scope, entry, head, fields)
        case t.Setup():
            return setups.setup(scope, name, line, fields)
        case t.Board():
            return d.BoardDef(name, *boards.board(scope, name, line), **fields)
        case t.Route():
            scope = scope.banning("A route", "dice", "state")
            start, goal = (scope.expect(end, ty.TILE, "Each end of a route") for end in (head.start, head.goal))
            return d.Route(
                name, start, goal, references.via(scope, head.via) if head.via else None, _given(scope, entry), **fields
            )
        case t.State():
            return _state(scope, entry, head, fields)
        case t.Move():
            return moves.move(scope.banning("Play", "continuous"), head, line.block, fields)
        case t.Procedure():
            return moves.procedure(scope.banning("Play", "continuous"), head, line.block, fields)
        case t.Outcome():
            return moves.outcome(scope.banning("Play", "continuous"), head, line.block, fields)
        case t.Claim():
            scope, parameters, belongs = written.parameters(scope, head.parameters)
            claimed = scope.condition(head.test, "A claim")
            return d.Claim(name, head.kind, parameters, claimed, (*_given(scope, entry), *belongs), **fields)
        case t.Odds():
            scope, parameters, belongs = written.parameters(scope, head.parameters)
            return d.Odds(name, parameters, scope.check(head.value), (*_given(scope, entry), *belongs), **fields)
        case t.Ruling():
            return _ruling(scope, entry, head, fields)
    return _tabletop(scope, entry, fields)


def _tabletop(scope: Scope, entry: Entry, fields: DeclarationFields) -> d.Declaration:
    line, name = entry.line, entry.name
    match head := line.head:
        case tt.OptionalRules(test=None):
            return d.Param(name, ty.BOOL, **fields)
        case tt.OptionalRules(test=t.Node() as test):
            test = t.Binary(entry.condition, "and", test, span=test.span) if entry.condition else test
            return d.Def(name, (), (), (), scope.banning("An option", "state").condition(test, "An option"), **fields)
        case tt.Areas(names) | tt.Piles(names):
            each = isinstance(head, tt.Piles) and bool(head.for_each)
            words, catalogue = tuple(word.text for word in names), scope.context.catalogue(line.span)
            no_owner = "" if each else "Only piles `for each Player` have an owner."
            known = secrets.known_to(scope, head.known_to, no_owner) if isinstance(head, tt.Piles) else None
            return md.Places(name, words, isinstance(head, tt.Areas), each, catalogue, known, **fields)
        case tt.Pieces():
            return pieces.pieces(scope, entry, head, fields)
        case tt.Word():
            return word_uses.word(scope, line, head, fields)
        case tt.Zone():
            catalogue = scope.context.catalogue(line.span)
            scope, parameters, _ = written.parameters(scope, head.parameters, on_table=False)
            anywhere = catalogue.joined([catalogue.pieces, catalogue.table])
            is_of_points = inches.has_field(scope) and not anywhere.runs and not anywhere.tiles
            scope, it = scope.bind(t.Name("it", span=line.span), ty.POINT if is_of_points else anywhere)
            written.require_all(parameters, head.parameters)
            return md.Zone(name, parameters, it, scope.condition(head.test, "A zone"), **fields)
    scope = replace(scope.banning("Play", "continuous"), stage="play")
    return md.Play(name, statements(scope, line.block), references.option_of(scope, entry), **fields)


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


def _def(scope: Scope, entry: Entry, head: t.Def, fields: DeclarationFields) -> d.Def:
    scope, parameters, belongs = written.parameters(scope, head.parameters, on_table=False)
    given, rest = leading_conditions(scope, entry.line.block, "given")
    given = (*_given(scope, entry), *belongs, *given)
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


def _table(scope: Scope, entry: Entry, head: t.Table, fields: DeclarationFields) -> d.Table:
    # A table reads no setup variable, so under an option that does, it is checked whether that holds or not.
    trial = replace(scope, summary=Summary())
    optional = _given(trial, entry)
    scope = scope.banning("A table", "state", "setup variable")
    scope, parameters, belongs = written.parameters(scope, head.parameters, on_table=False)
    given, rest = leading_conditions(scope, entry.line.block, "given")
    given = (*(() if trial.summary.reads else optional), *belongs, *given)
    subject = scope.check(head.subject) if head.subject else None
    rows = tables.rows(scope, head, subject, rest)
    type_ = tables.result_type(scope, head, rows)
    written.require_all(parameters, head.parameters)
    columns = tuple(column.text for column in head.columns)
    return d.Table(head.name.text, parameters, given, subject, columns, rows, type_, **fields)


def _state(scope: Scope, entry: Entry, head: t.State, fields: DeclarationFields) -> d.State:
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
    written.refuse_continuous(scope, type_, head.type.span, "State", but_points=True)
    initial: e.Expr = e.Literal(None, type=type_, span=head.initial.span)
    with suppress(Failed):
        first = scope.banning("A state's first value", "dice", "state", "continuous")
        initial = first.expect(head.initial, type_, f"The first value of `{head.name.text}`")
    core = (head.name.text, tuple(indexes), type_, initial)
    if head.refill or head.known_to or entry.condition:
        refill = pieces.refill(scope, head.refill) if head.refill else None
        option, known = references.option_of(scope, entry), secrets.known_state(scope, head, indexes)
        return md.TabletopState(*core, refill=refill, option=option, known_to=known, **fields)
    return d.State(*core, **fields)


def _given(scope: Scope, entry: Entry) -> tuple[s.Condition, ...]:
    """Under an option, it is checked only where that holds."""
    test = references.option_of(scope, entry)
    return (s.Condition(test, span=entry.line.span),) if test else ()


def _ruling(scope: Scope, entry: Entry, head: t.Ruling, fields: DeclarationFields) -> d.Ruling:
    heads = [line.head for line in entry.line.block]
    usual = "answer" if all(isinstance(each, t.Read | t.Accept) for each in heads) else "erratum"
    kind: Any = head.kind.text if head.kind else usual
    if head.kind and kind not in _RULING_KINDS:
        message = "A ruling is an `erratum`, an `answer` or a `house_rule`."
        raise scope.context.errors.misspelt(head.kind, message, _RULING_KINDS)
    edits = []
    for edit in (each for each in heads if isinstance(each, t.Edit)):
        if (edit.word == "strike") == bool(edit.wording):
            message = "`strike` takes no new text." if edit.wording else f"`{edit.word}` needs its new text, in quotes."
            raise scope.error(edit.span, message)
        edits.append(
            d.TextEdit(edit.word, cite(scope, edit.place), wording(scope, edit.wording) if edit.wording else None)
        )
    return d.Ruling(entry.name, entry.accepts, entry.dropped, kind, tuple(edits), **fields)
