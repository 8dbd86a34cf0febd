"""Groups of pieces, and the questions `in`, `of` and `with`."""

from dataclasses import replace
from functools import reduce
from typing import Literal

from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.core.declarations import written_name
from ruleslawyer.english import capitalized
from ruleslawyer.model import declarations as md
from ruleslawyer.model import expressions as m
from ruleslawyer.model.catalogue import has_tiles, is_place, overlap
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.builder import as_group
from ruleslawyer.syntax.errors import rewritten
from ruleslawyer.syntax.nodes import unbracketed
from ruleslawyer.typecheck import inches, references
from ruleslawyer.typecheck.context import Failed
from ruleslawyer.typecheck.fitting import describe, present, quoted
from ruleslawyer.typecheck.scope import Scope


def kind_named(scope: Scope, node: t.Node) -> ty.PlaceType | None:
    """The pieces that a name stands for as a type."""
    if not isinstance(node, t.Name) or scope.is_local(node.text) or scope.kind_of(node.text) not in ("piece", "pieces"):
        return None
    return scope.context.catalogue(node.span).kinds[written_name(node.text)]


def is_group(scope: Scope, node: t.Node, *, even_single: bool = False) -> bool:
    """A named piece is a value, unless only a group can stand there."""
    group = as_group(unbracketed(node))
    head = unbracketed(group.head)
    if not isinstance(head, t.Name):
        return head is not group.head and is_group(scope, head)
    if head.text in scope.groups:
        return True
    is_single = scope.kind_of(head.text) == "piece" and not even_single and not group.where
    return group.every or (not is_single and kind_named(scope, head) is not None)


def group_of(scope: Scope, node: t.Node, *, on_table: bool = True) -> m.Group:
    """Without `on_table`, it holds its pieces wherever they are."""
    written = as_group(unbracketed(node))
    head = unbracketed(written.head)
    if isinstance(head, t.Name) and head.text in scope.groups:
        group = scope.groups[head.text]
    elif not isinstance(head, t.Name) and head is not written.head and is_group(scope, head):
        group = group_of(scope, head, on_table=on_table)
    elif kind := kind_named(scope, head):
        group = m.Group(e.Variable("it", kind, head.span), (), on_table and not written.every, False, node.span)
    else:
        raise not_a_kind(scope, head)
    it = e.Local(group.it, type=group.it.type, span=head.span)
    for relation in written.relations:
        test = related(scope.banning("A group", "dice"), it, relation)
        group = replace(group, tests=(*group.tests, test))
        if relation.word == "in" and isinstance(test, m.Inside | e.Logic) and _names_its_places(scope, test):
            group = replace(group, on_table=False, says_where=True)
    if written.where:
        inner = replace(scope, locals={**scope.locals, "it": group.it})
        group = replace(group, tests=(*group.tests, inner.condition(written.where, "What follows `where`")))
    if group.on_table:
        read_places(scope, it)
    return replace(group, span=node.span)


def _names_its_places(scope: Scope, test: e.Expr) -> bool:
    """A kind of piece after `in` stands for those on the table, as it does anywhere."""
    if isinstance(test, e.Logic):
        return _names_its_places(scope, test.left) and _names_its_places(scope, test.right)
    if not isinstance(test, m.Inside) or not test.by_place:
        return False
    return not (isinstance(test.region, ty.PlaceType) and scope.context.catalogue(test.span).are_pieces(test.region))


def not_a_kind(scope: Scope, node: t.Node) -> Failed:
    kinds = [
        name for name in (*scope.context.kinds, *scope.context.places) if scope.kind_of(name) in ("piece", "pieces")
    ]
    if isinstance(node, t.Name) and not scope.kind_of(node.text) and not scope.is_local(node.text):
        message = f"No kind of piece is called `{node.text}`."
        return scope.context.errors.misspelt(node, message, kinds, f"Declare it, as in `pieces 4 {node.text}`.")
    return scope.error(node.span, f"A kind of piece is due here, and {quoted(node.span)} is not one.")


def read_places(scope: Scope, piece: e.Expr) -> None:
    scope.read(f"{piece.span.text}.place", piece.span)


def a_piece(scope: Scope, value: e.Expr, role: str) -> e.Expr:
    value = present(value)
    if not scope.context.has_places or not overlap(value.type, scope.context.catalogue(value.span).pieces):
        raise scope.error(value.span, f"{role} must be a piece, but {quoted(value.span)} is {describe(value.type)}.")
    return value


def a_place(scope: Scope, node: t.Node, role: str, *, or_point: bool = False) -> e.Expr:
    value = present(scope.check(node))
    if not is_place(value.type) and not (or_point and value.type == ty.POINT):
        message = f"{role} must be a piece or a place, but {quoted(node.span)} is {describe(value.type)}."
        raise scope.error(node.span, message)
    return value


def question(scope: Scope, node: t.Group) -> e.Expr:
    """Such as `m with foe`, or `m of red in camp`."""
    if is_group(scope, node) or node.where:
        group_of(scope, node)
        raise not_a_value(scope, node)
    subject = a_place(scope, node.head, f"What comes before `{node.relations[0].word}`", or_point=True)
    if subject.rolls and len(node.relations) > 1:
        raise scope.error(subject.span, "This would be rolled once for each question.", "Keep it with `let` first.")
    return _joined("and", [related(scope, subject, relation) for relation in node.relations], node.span)


def not_a_value(scope: Scope, node: t.Node) -> Failed:
    text = " ".join(node.span.text.split())
    mend = f"Ask about it with `count({text})`, `any(…)`, `no(…)` or `the(…)`."
    return scope.error(node.span, f"{capitalized(quoted(node.span))} is a group of pieces, not one value.", mend)


def _joined(operator: Literal["and", "or"], tests: list[e.Expr], span: Span) -> e.Expr:
    rolls = any(test.rolls for test in tests)
    return reduce(lambda left, right: e.Logic(operator, left, right, type=ty.BOOL, span=span, rolls=rolls), tests)


def related(scope: Scope, subject: e.Expr, relation: t.Relation) -> e.Expr:
    word, span = relation.word.removeprefix("not "), relation.span
    test: e.Expr
    if word == "in":
        test = inside(scope, subject, relation.operand, span)
    elif word == "of":
        players = scope.players(span)
        piece = a_piece(scope, subject, "What comes before `of`")
        owner = m.OwnerOf(piece, type=ty.OptionalType(players), span=subject.span, rolls=piece.rolls)
        player = scope.expect(relation.operand, ty.OptionalType(players), "What follows `of`")
        test = e.Compare(("==",), (owner, player), type=ty.BOOL, span=span, rolls=owner.rolls or player.rolls)
    elif is_group(scope, relation.operand):
        others = group_of(scope, relation.operand)
        beside = _with(scope, word, subject, e.Local(others.it, type=others.it.type, span=span), span)
        test = m.GroupQuery("any", replace(others, tests=(*others.tests, beside)), type=ty.BOOL, span=span)
    else:
        test = _with(
            scope,
            word,
            subject,
            a_place(scope, relation.operand, f"What follows `{word}`", or_point=word == "with"),
            span,
        )
    return e.Not(test, type=ty.BOOL, span=span, rolls=test.rolls) if word != relation.word else test


def _with(scope: Scope, word: str, left: e.Expr, right: e.Expr, span: Span) -> e.Expr:
    """Also for `on`."""
    if word == "on" and not inches.has_field(scope):
        raise scope.error(span, "`on` is for pieces on a field.", "For a tile or an area, write `in`.")
    catalogue = scope.context.catalogue(span)
    only_field = catalogue.field.runs and not (catalogue.areas.runs or catalogue.tiles)
    if word == "on" or ty.POINT in (left.type, right.type) or (only_field and isinstance(right, m.PlaceOf)):
        return inches.measure(
            word, ty.BOOL, span, *(inches.spot(scope, x, f"Each side of `{word}`") for x in (left, right))
        )
    read_places(scope, left)
    part = part_reading(scope, span, left.type, right.type, through_holders=True)
    return m.With(left, right, part, type=ty.BOOL, span=span, rolls=left.rolls or right.rolls)


def part_reading(
    scope: Scope, span: Span, *types: ty.Type, through_holders: bool = False, with_all: bool = False
) -> str | None:
    """The reading of `part`, if any of these can stand on several tiles."""
    catalogue = scope.context.catalogue(span)
    if all(catalogue.most_parts(type_, through_holders=through_holders) == 1 for type_ in types):
        return None
    return scope.context.words.reading(scope, "part", span, 3 if with_all else 2)


def is_region(scope: Scope, node: t.Node) -> bool:
    """Whether `in` can only be about places, going by what follows it."""
    name = node.name if isinstance(node, t.Call) else node
    if not isinstance(name, t.Name) or scope.is_local(name.text):
        return False
    enum = scope.context.members.get(name.text)
    return scope.kind_of(name.text) == "zone" or (enum is not None and enum.name == "Kind")


def inside(scope: Scope, subject: e.Expr, node: t.Node, span: Span) -> e.Expr:
    catalogue, subject, node = scope.context.catalogue(span), present(subject), unbracketed(node)
    if isinstance(node, t.Brackets):
        return _joined("or", [inside(scope, subject, item, span) for item in node.items], span)
    name = node.name if isinstance(node, t.Call) else node
    if isinstance(name, t.Name) and not scope.is_local(name.text) and scope.kind_of(name.text) == "zone":
        zone = scope.use(md.Zone, name.text, name.span)
        arguments = references.arguments(scope, zone, node.arguments if isinstance(node, t.Call) else (), node.span)
        if catalogue.families_in(subject.type):
            read_places(scope, subject)
        if subject.type == ty.POINT or zone.it.type == ty.POINT:
            subject = inches.spot(scope, subject, "What is in this zone")
        elif isinstance(subject, m.PlaceOf) and catalogue.field.runs and not (catalogue.areas.runs or catalogue.tiles):
            subject = subject.piece
        part = part_reading(scope, span, subject.type, with_all=True)
        rolls = subject.rolls or any(argument.rolls for argument in arguments)
        return m.InZone(subject, zone.name, arguments, part, type=ty.BOOL, span=span, rolls=rolls)
    region = region_of(scope, node)
    type_ = (
        region if isinstance(region, ty.PlaceType) else region.it.type if isinstance(region, m.Group) else region.type
    )
    is_tile_kind = isinstance(type_, ty.EnumType)
    type_ = ty.TILE if is_tile_kind else type_
    is_open = _is_zones_own(scope, subject)
    by_place = (is_open or catalogue.are_pieces(subject.type)) and overlap(catalogue.places_of(subject.type), type_)
    if not by_place and not overlap(subject.type, type_):
        raise _never_inside(scope, subject, node, type_)
    if by_place:
        read_places(scope, subject)
    has_parts = by_place and has_tiles(type_) and not is_open
    part = part_reading(scope, span, subject.type, with_all=is_tile_kind) if has_parts else None
    rolls = subject.rolls or (isinstance(region, e.Expr) and region.rolls)
    return m.Inside(subject, region, by_place, part, type=ty.BOOL, span=span, rolls=rolls)


def _is_zones_own(scope: Scope, subject: e.Expr) -> bool:
    """A zone's `it` is whichever piece or place is asked about."""
    in_zone = scope.entry is not None and isinstance(scope.entry.line.head, tt.Zone)
    is_it = isinstance(subject, e.Local) and subject.variable.name == "it"
    return in_zone and is_it and not scope.context.catalogue(subject.span).are_pieces(subject.type)


def region_of(scope: Scope, node: t.Node) -> e.Expr | ty.PlaceType | m.Group:
    catalogue = scope.context.catalogue(node.span)
    if isinstance(node, t.Name) and not scope.is_local(node.text):
        kind = scope.kind_of(node.text)
        if node.text == "Area" and not kind and not catalogue.areas.runs:
            raise scope.error(node.span, "There are no areas.", "Add a line such as `areas camp, ford`.")
        if kind == "pieces" or (kind == "pile" and node.text in catalogue.hands):
            return {**catalogue.kinds, **catalogue.hands}[node.text]
        if kind is None and node.text not in scope.context.members and node.text in ("Area", "tile"):
            return catalogue.areas if node.text == "Area" else catalogue.joined([ty.TILE])
    if is_group(scope, node):
        return group_of(scope, node)
    value = present(scope.check(node))
    if not is_place(value.type) and not (isinstance(value.type, ty.EnumType) and value.type.name == "Kind"):
        mend = (
            f"For whose it is, write `of {node.span.text}`." if value.type == scope.context.enums.get("Player") else ""
        )
        message = f"A piece is `in` a place, a zone or a kind of tile, but {quoted(node.span)} is"
        raise scope.error(node.span, f"{message} {describe(value.type)}.", mend)
    return value


def _never_inside(scope: Scope, subject: e.Expr, node: t.Node, type_: ty.Type) -> Failed:
    # After `deploy … to`, the piece has no words of its own, and there is no `in` to put `with` for.
    who = describe(subject.type) if subject.span == node.span else quoted(subject.span)
    message = f"{capitalized(who)} can never be in {quoted(node.span)}."
    if not scope.context.catalogue(node.span).are_pieces(type_):
        return scope.error(node.span, message)
    before, mend = node.span.source.text[: node.span.start].rstrip(), ""
    if before.endswith("in"):
        word = replace(node.span, start=len(before) - 2, end=node.span.start)
        mend = f"{rewritten(word, 'with ')} That asks whether they stand together."
    return scope.error(node.span, f"{message} Only a piece that `holds` it is a place for it.", mend)
