"""Declarations of pieces, and what follows a piece's name after a dot."""

from collections.abc import Sequence

from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.english import listed
from ruleslawyer.findings import Label
from ruleslawyer.model import declarations as md
from ruleslawyer.model import expressions as m
from ruleslawyer.model.catalogue import Catalogue, overlap
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.errors import rewritten
from ruleslawyer.syntax.nodes import unbracketed
from ruleslawyer.typecheck import bodies, groups, inches, references, secrets
from ruleslawyer.typecheck import written_types as written
from ruleslawyer.typecheck.context import Failed
from ruleslawyer.typecheck.entries import Entry
from ruleslawyer.typecheck.fitting import describe, join, optional, quoted
from ruleslawyer.typecheck.lines import DeclarationFields, line_fields, misplaced
from ruleslawyer.typecheck.scope import FIXED, Scope

_OWN_WORDS = ("place", "owner")


def pieces(scope: Scope, entry: Entry, head: tt.Pieces, fields: DeclarationFields) -> md.Pieces:
    catalogue = scope.context.catalogue(head.span)
    family = next(family for family in catalogue.families if family.name == entry.name)
    fixed = scope.banning("What a piece begins with", "dice", "state", "continuous")
    inner, it = fixed.bind(t.Name("it", span=head.name.span), family.type)
    owner, place = _placings(fixed, inner, head, catalogue, family.type)
    _refuse_doubles(scope, entry.line.block)
    own_fields, holds, is_sound = [], [], True
    for line in entry.line.block:
        try:
            match line.head:
                case tt.PieceField() as field:
                    own_fields.append(
                        _field(inner, line, field, any(run.owner is not None for run in family.runs) or bool(owner))
                    )
                case tt.Holds() as holding:
                    holds.append(_holds(fixed, line, holding))
                case tt.Covers() if not catalogue.tiles:
                    raise scope.error(line.span, "A piece `covers` tiles, and there is no board.", "Add a `board`.")
                case tt.Covers() | tt.BodyLine():
                    pass
                case t.Assign(name, (), "=", value):
                    type_ = "bool" if isinstance(value, t.Constant) else "0..6"
                    mend = rewritten(name.span, f"{name.text}: {type_}")
                    raise scope.error(line.span, "A field needs a type before its first value.", mend)
                case _:
                    mend = "A piece has fields such as `hurt: bool = false`, and `holds` and `covers` lines."
                    raise misplaced(scope.context.errors, line, mend)
        except Failed:
            is_sound = False
    if not is_sound:
        raise Failed
    option = references.option_of(fixed, entry)
    body, picked = bodies.body(scope, entry.line.block)
    scope.context.piece_fields[entry.name] = (*own_fields, *picked)
    body = bodies.with_sight(scope, body, it, entry.line.block)
    return md.Pieces(
        entry.name, it, owner, place, (*own_fields, *picked), tuple(holds), option, catalogue, body, **fields
    )


def _placings(
    scope: Scope, inner: Scope, head: tt.Pieces, catalogue: Catalogue, kind: ty.PlaceType
) -> tuple[e.Expr | None, e.Expr | None]:
    owner = place = None
    seen: set[str] = set()
    for placing in head.placings:
        word = placing.word if isinstance(placing, tt.Placing) else "of"
        if word in seen:
            raise scope.error(placing.span, f"A piece has only one {'owner' if word == 'of' else 'place'}.")
        seen.add(word)
        if isinstance(placing, tt.Placing) and word == "of":
            owner = scope.expect(placing.operand, scope.players(placing.span), "What follows `of`")
        elif isinstance(placing, tt.Placing):
            node = placing.operand
            if isinstance(node, t.Name) and node.text in catalogue.hands:
                own = t.Column(t.Name("it", span=node.span), t.Name("owner", span=node.span), span=node.span)
                node = t.Element(node, (own,), span=node.span)
            place = destination(inner, node, kind)
    return owner, place


def destination(scope: Scope, node: t.Node, kind: ty.Type) -> e.Expr:
    """A place that such pieces can be put in."""
    if groups.is_group(scope, node):
        mend = f"Pick one with `choose`, or write `the({node.span.text})` if there is only one."
        raise scope.error(node.span, f"A piece goes to one place, and {quoted(node.span)} is a group.", mend)
    place = groups.a_place(scope, node, "Where a piece goes", or_point=True)
    if place.type == ty.POINT:
        return place
    if not overlap(place.type, scope.context.catalogue(node.span).places_of(kind)):
        name = kind.name if isinstance(kind, ty.PlaceType) else "it"
        mend = f"Give it a line such as `holds {name}`, or write `{node.span.text}.place` for where it stands."
        raise scope.error(node.span, f"Nothing says that {quoted(node.span)} can hold {describe(kind)}.", mend)
    return place


def _refuse_doubles(scope: Scope, lines: Sequence[t.Line]) -> None:
    seen: dict[str, t.Name] = {}
    given = {name for line in lines for name in bodies.picked_fields(line.head)} | (
        {"point"} if inches.has_field(scope) else set()
    )
    for head in (line.head for line in lines):
        for name in (
            [head.name] if isinstance(head, tt.PieceField) else head.parts if isinstance(head, tt.Covers) else ()
        ):
            if name.text in given:
                raise scope.error(name.span, f"This piece has its `{name.text}` already.", "Use another name.")
            if name.text in _OWN_WORDS:
                raise scope.error(name.span, f"Every piece has its `{name.text}` already.", "Use another name.")
            if (first := seen.setdefault(name.text, name)) is not name:
                related = Label(first.span, "it is first declared here")
                mend = "`amend` only adds lines. To change one, declare the pieces again with all their lines."
                is_amended = first.span.source is not name.span.source
                raise scope.error(name.span, f"This piece has `{name.text}` twice.", mend * is_amended, related=related)


def _field(scope: Scope, line: t.Line, head: tt.PieceField, is_owned: bool) -> md.PieceField:
    name, values, initial = head.name.text, unbracketed(head.type.values), head.initial
    renewal = refill(scope, head.renewal) if isinstance(head.renewal, t.Name) else None
    if isinstance(values, t.Constant) and values.word != "none" and not initial:
        raise scope.error(
            values.span, "A field needs a type before its first value.", rewritten(values.span, f"bool = {values.word}")
        )
    is_number = isinstance(values, t.Name) and references.is_value(scope, values.text)
    node = head.type
    if not initial and (is_number or isinstance(values, t.Number | t.Binary | t.Call)):
        initial, span = values, values.span
        node = t.Type(None, t.Interval(t.Number(0, span=span), values, span=span), None, span=span)
    type_ = written.declared_type(scope, node)
    written.refuse_continuous(scope, type_, node.span, "A field", but_points=bool(initial))
    one_each = head.renewal == "one each"
    if one_each and initial:
        raise scope.error(initial.span, "Values that are dealt `one each` come from a type, with no first value.")
    if renewal and not initial:
        mend = rewritten(node.span, f"{node.span.text} = FIRST_VALUE")
        raise scope.error(line.span, f"`{name}` needs a first value to be given again each {renewal}.", mend)
    first = scope.expect(initial, type_, f"The first value of `{name}`") if initial else None
    known = secrets.known_to(scope, head.known_to, "" if is_owned else "These pieces have no owner.")
    if known == "owner" and (it := scope.locals["it"]):
        piece = e.Local(it, type=it.type, span=line.span)
        known = m.OwnerOf(piece, type=optional(scope.players(line.span)), span=line.span)
    return md.PieceField(name, type_, first, renewal, one_each, known, **line_fields(scope, line))


def refill(scope: Scope, word: t.Name) -> md.Refill:
    for each in ("phase", "turn", "round"):
        if word.text == each:
            scope.context.sequence.require(scope, each, word.span)
            return each
    message = "Something is refilled each `phase`, each `turn` or each `round`."
    raise scope.context.errors.misspelt(word, message, ("phase", "turn", "round"))


def _holds(scope: Scope, line: t.Line, head: tt.Holds) -> md.Holds:
    count, things = (
        (head.things.count, head.things.things) if isinstance(head.things, t.Counted) else (None, head.things)
    )
    if count is None and "up" in line.span.text.split()[1:2] and things.span.text != "up":
        raise scope.error(things.span, "Say how many it holds.", rewritten(things.span, f"1 {things.span.text}"))
    items = things.items if isinstance(things, t.Brackets) else (things,)
    kinds = []
    for item in items:
        if not (kind := groups.kind_named(scope, item)):
            raise groups.not_a_kind(scope, item)
        kinds.append(kind)
    limit = scope.banning("A limit", *FIXED).number(count, "A limit") if count else None
    held = scope.context.catalogue(line.span).joined(kinds, listed((kind.name for kind in kinds), "or"))
    option = scope.condition(head.option, "An option") if head.option else None
    return md.Holds(held, limit, option, **line_fields(scope, line))


def after_dot(scope: Scope, piece: e.Expr, node: t.Column) -> e.Expr:
    catalogue, name, span = scope.context.catalogue(node.span), node.name, node.span
    piece = groups.a_piece(scope, piece, f"What comes before `.{name.text}`")
    families = catalogue.families_in(piece.type)
    if name.text == "owner":
        return m.OwnerOf(piece, type=optional(scope.players(span)), span=span, rolls=piece.rolls)
    if name.text == "place" or any(name.text in family.parts for family in families):
        scope.read(f"{piece.span.text}.{name.text}", span)
        part = None if name.text == "place" else name.text
        return m.PlaceOf(piece, part, type=catalogue.places_of(piece.type), span=span, rolls=piece.rolls)
    having = [family for family in families if name.text in family.fields]
    if not having and catalogue.field.runs and name.text in ("point", "x", "y"):
        point = inches.as_point(scope, piece, "It")
        return (
            point
            if name.text == "point"
            else e.Builtin(name.text, (point,), type=ty.NUMBER, span=span, rolls=piece.rolls)
        )
    if not having:
        known = dict.fromkeys((*_OWN_WORDS, *(word for each in families for word in (*each.parts, *each.fields))))
        message = f"{quoted(piece.span)} has no `{name.text}`, only {listed(f'`{word}`' for word in known)}."
        mend = f"Add a line such as `{name.text}: bool = false` under its `pieces` line."
        raise scope.context.errors.misspelt(name, message, known, mend)
    scope.read(f"{piece.span.text}.{name.text}", span)
    type_: ty.Type | None = None
    for family in having:
        declared = scope.context.piece_fields.get(family.name) or scope.context.get(md.Pieces, family.name, span).fields
        own = next(field.type for field in declared if field.name == name.text)
        if not (type_ := join(type_ or own, own)):
            raise scope.error(name.span, f"The pieces that this can be have different types of `{name.text}`.")
    assert type_
    return m.FieldOf(piece, name.text, type=type_, span=span, rolls=piece.rolls)
