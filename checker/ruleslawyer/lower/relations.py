"""`in`, `with`, and how far apart two pieces are."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from ruleslawyer import limits
from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.lower import build as b
from ruleslawyer.lower.expressions import Expressions, Handler
from ruleslawyer.lower.measuring import measure, touching
from ruleslawyer.lower.places import is_one_of
from ruleslawyer.model import expressions as m
from ruleslawyer.model.catalogue import overlap
from ruleslawyer.model.declarations import Zone
from ruleslawyer.sources import Span

_NO_WAY = 1_000 * limits.BOARD_TILES


def _by_parts(
    lower: Expressions, reading: str | None, tests: Sequence[e.Expr], span: Span, *, can_be_all: bool = False
) -> e.Expr:
    """The first test is that of the first parts."""
    if reading is None or len(tests) == 1:
        return tests[0]
    result = b.any_of(tests, span)
    if can_be_all and len(lower.program.written.get(d.Reading, reading).type.members) > 2:
        result = b.choice(lower.is_read_as(reading, 2, span), b.all_of(tests, span), result)
    return b.choice(lower.is_read_as(reading, 1, span), tests[0], result)


def _parts(lower: Expressions, piece: e.Expr, reading: str | None, *, through_holders: bool = False) -> range:
    return range(lower.catalogue.most_parts(piece.type, through_holders=through_holders) if reading else 1)


def _at_one_point(lower: Expressions, one: e.Expr, other: e.Expr) -> e.Expr:
    """Two pieces on the field are in the same place only if they stand at the same point."""

    def same(first: e.Expr, second: e.Expr) -> e.Expr:
        looks = (lower.places.place_of, lower.places.point_of)
        return b.all_of((b.compare(look(first), "==", look(second)) for look in looks), one.span)

    return b.once(lower(one), lambda first: b.once(lower(other), lambda second: same(first, second)))


def _same_place(lower: Expressions, node: e.Compare) -> e.Expr | None:
    match node.operators, node.operands:
        case ("==" | "!=" as symbol,), (m.PlaceOf(one, None), m.PlaceOf(other, None)) if lower.catalogue.field.runs:
            same = _at_one_point(lower, one, other)
            return replace(same if symbol == "==" else b.negated(same), span=node.span)
    return None


def _is_by_place(lower: Expressions, node: m.Inside) -> bool:
    """In a zone, this depends on what is asked about: a piece has a place, and a tile or an area is one."""
    catalogue, region = lower.catalogue, node.region
    if not node.by_place or catalogue.are_pieces(node.subject.type):
        return node.by_place
    asked = lower(node.subject).type
    type_ = region.it.type if isinstance(region, m.Group) else region.type if isinstance(region, e.Expr) else region
    is_tile_kind = isinstance(type_, ty.EnumType)
    return catalogue.are_pieces(asked) and (is_tile_kind or overlap(catalogue.places_of(asked), type_))


def _inside(lower: Expressions, node: m.Inside) -> e.Expr:
    region, span, by_place = node.region, node.span, _is_by_place(lower, node)
    if isinstance(region, m.PlaceOf) and by_place and lower.catalogue.field.runs and not (node.part or region.part):
        return _at_one_point(lower, node.subject, region.piece)
    is_tile_kind = isinstance(region, e.Expr) and isinstance(region.type, ty.EnumType)

    def holds(spot: e.Expr, value: e.Expr | None) -> e.Expr:
        if isinstance(region, m.Group):
            return lower.belongs(region, spot)
        if value is None:
            assert isinstance(region, ty.PlaceType)
            return b.once(spot, lambda place: is_one_of(place, region))
        if not is_tile_kind:
            return b.compare(spot, "==", value)

        def is_of_kind(tile: e.Expr) -> e.Expr:
            kind = b.apply("kind", value.type, replace(tile, type=ty.TILE))
            return b.all_of([is_one_of(tile, ty.TILE), b.compare(kind, "==", value)], span)

        return b.once(spot, is_of_kind)

    def test(subject: e.Expr, value: e.Expr | None) -> e.Expr:
        parts = _parts(lower, subject, node.part)
        spots = [lower.places.place_of(subject, part) for part in parts] if by_place else [subject]
        return _by_parts(lower, node.part, [holds(spot, value) for spot in spots], span, can_be_all=is_tile_kind)

    if not isinstance(region, e.Expr):
        return b.once(lower(node.subject), lambda subject: test(subject, None))
    if node.part is None and not node.subject.rolls:
        return test(lower(node.subject), lower(region))
    return b.once(lower(node.subject), lambda subject: b.once(lower(region), lambda value: test(subject, value)))


def _in_zone(lower: Expressions, node: m.InZone) -> e.Expr:
    zone, span = lower.program.written.get(Zone, node.zone), node.span

    def test(inner: Expressions) -> e.Expr:
        it = inner.values[zone.it]
        parts = _parts(lower, it, node.part)
        views = [inner.supposing(it, [lower.places.place_of(it, part)]) for part in parts] if node.part else [inner]
        tests = _by_parts(lower, node.part, [view(zone.test) for view in views], span, can_be_all=True)
        return tests if it.type == ty.POINT else b.all_of([lower.places.is_on_table(it), tests], span)

    return lower.bound([zone.it, *zone.parameters], lower((node.subject, *node.arguments)), test)


def _between(
    lower: Expressions, node: m.With | m.Separation, measure: Callable[[e.Expr, e.Expr], e.Expr]
) -> list[e.Expr]:
    """For each pair of parts. Both sides must be locals or constants by now."""
    left, right, ground = lower(node.left), lower(node.right), lower.places.ground

    def measured(one: int, other: int) -> e.Expr:
        return b.once(ground(left, one), lambda here: b.once(ground(right, other), lambda there: measure(here, there)))

    ones, others = (_parts(lower, side, node.part, through_holders=True) for side in (left, right))
    return [measured(one, other) for one in ones for other in others]


def _sides(
    lower: Expressions, node: m.With | m.Separation, use: Callable[[Expressions, e.Expr, e.Expr], e.Expr]
) -> e.Expr:
    def both(left: e.Expr, right: e.Expr) -> e.Expr:
        return use(lower.with_values({node.left: left, node.right: right}), left, right)

    return b.once(lower(node.left), lambda left: b.once(lower(node.right), lambda right: both(left, right)))


def _with(lower: Expressions, node: m.With) -> e.Expr:
    def together(here: e.Expr, there: e.Expr) -> e.Expr:
        apart = [b.compare(here, "!=", run.first) for run in lower.catalogue.field.runs]
        return b.all_of([b.compare(here, "==", there), lower.places.is_table(here), *apart], node.span)

    def test(inner: Expressions, left: e.Expr, right: e.Expr) -> e.Expr:
        if ty.POINT in (left.type, right.type):
            return touching(lower, left, right)
        shared = _by_parts(lower, node.part, _between(inner, node, together), node.span)
        if lower.catalogue.field.runs:
            table = lower.catalogue.table
            shared = b.any_of([*[shared] * bool(table.runs or table.tiles), touching(lower, left, right)], node.span)
        if not set(lower.catalogue.families_in(left.type)) & set(lower.catalogue.families_in(right.type)):
            return shared
        return b.all_of([b.compare(left, "!=", right), shared], node.span)

    return _sides(lower, node, test)


def _separation(lower: Expressions, node: m.Separation) -> e.Expr:
    span = node.span

    def steps(here: e.Expr, there: e.Expr) -> e.Expr:
        ends = (replace(here, type=ty.TILE), replace(there, type=ty.TILE))
        joined = e.PathQuery("connected", ends, type=ty.BOOL, span=span)
        is_way = b.all_of([is_one_of(here, ty.TILE), is_one_of(there, ty.TILE), joined], span)
        return b.choice(is_way, e.PathQuery("steps", ends, type=ty.NUMBER, span=span), b.number(_NO_WAY, span))

    def least(inner: Expressions, *_: e.Expr) -> e.Expr:
        first, *others = _between(inner, node, steps)
        if not others or not node.part:
            return first
        return b.choice(lower.is_read_as(node.part, 1, span), first, b.apply("min", ty.NUMBER, first, *others))

    return _sides(lower, node, least)


RELATIONS: dict[type, Handler] = {
    m.Inside: _inside,
    m.InZone: _in_zone,
    m.With: _with,
    m.Measure: measure,
    e.Compare: _same_place,
    m.Separation: _separation,
}
