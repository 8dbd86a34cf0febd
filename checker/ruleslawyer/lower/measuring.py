"""Pieces on a field: what each covers, what is asked of that, and where one may stand. Arguments are core already."""

from __future__ import annotations

from dataclasses import replace

from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.lower import build as b
from ruleslawyer.lower import wording
from ruleslawyer.lower.expressions import Expressions
from ruleslawyer.lower.places import is_one_of
from ruleslawyer.model import expressions as m
from ruleslawyer.model.catalogue import Family, overlap
from ruleslawyer.sources import Span


def figure_at(lower: Expressions, piece: e.Expr | None, point: e.Expr) -> e.Expr:
    """What the piece would cover there. It may read the point several times."""
    zero = b.number(0, point.span)

    def own(family: Family, one: e.Expr) -> e.Expr:
        body = lower.places.declared(family).body
        sizes = [
            lower.places.field_of(replace(one, type=family.type), x, ty.NUMBER, point.span)
            if isinstance(x, str)
            else lower(x or zero)
            for x in (body.width, body.depth, body.diameter)
        ]
        return b.apply("figure", ty.FIGURE, point, *sizes)

    bare = b.apply("figure", ty.FIGURE, point, zero, zero, zero)
    is_piece = piece is not None and lower.catalogue.families_in(piece.type)
    return bare if piece is None or not is_piece else lower.places.by_family(piece, own, lambda _: bare, ty.FIGURE)


def own_figure(lower: Expressions, piece: e.Expr) -> e.Expr:
    return b.once(piece, lambda one: figure_at(lower, one, lower.places.point_of(one)))


def figure_of(lower: Expressions, value: e.Expr) -> e.Expr:
    """Of a point, or of a piece. One that is held has that of its holder."""
    catalogue, nowhere = lower.catalogue, b.constant(None, ty.FIGURE, value.span)
    if value.type == ty.POINT:
        return figure_at(lower, None, value)

    def step(here: e.Expr, above: e.Expr | None) -> e.Expr:
        if above is None:
            return nowhere
        if isinstance(above, e.Literal):
            return own_figure(lower, here)
        place = lower.places.place_of(here)
        is_held = b.all_of(
            [is_one_of(here, catalogue.pieces), b.once(place, lambda x: is_one_of(x, catalogue.pieces))], here.span
        )
        return b.choice(is_held, above, own_figure(lower, here), ty.FIGURE)

    return lower.places.chain(value, 0, step) if catalogue.holders_of(value.type) else own_figure(lower, value)


def _standing(lower: Expressions, value: e.Expr, span: Span) -> e.Expr:
    """Its figure, which it must have."""
    if value.type == ty.POINT:
        return figure_of(lower, value)
    failure = b.fail("invalid-value", wording.NOT_ON_THE_FIELD, span, value, type_=ty.FIGURE)
    return b.once(figure_of(lower, value), lambda figure: b.choice(b.is_none(figure), failure, figure, ty.FIGURE))


def may_stand(lower: Expressions, piece: e.Expr, point: e.Expr, span: Span) -> e.Expr:
    """Whether it would lie on the table there, and overlap no other base."""
    catalogue = lower.catalogue
    based = catalogue.joined(x.type for x in catalogue.families if lower.places.declared(x).body.is_base)

    def is_free(figure: e.Expr) -> e.Expr:
        def is_in_the_way(other: e.Expr) -> e.Expr:
            overlaps = b.apply("overlaps", ty.BOOL, figure, own_figure(lower, other))
            return b.all_of([b.compare(other, "!=", piece), overlaps], span)

        is_crowded = b.all_of([is_one_of(piece, based), b.over("any", [based], is_in_the_way, span)], span)
        return b.all_of([b.apply("lies_on_table", ty.BOOL, figure), b.negated(is_crowded)], span)

    return b.once(figure_at(lower, piece, point), is_free)


def standing(
    lower: Expressions, piece: e.Expr, place: e.Expr, point: e.Expr | None, code: e.FaultCode, span: Span
) -> list[s.Line]:
    """Whether the piece can go to that point, if the place is the field."""
    if not overlap(place.type, lower.catalogue.field):
        return []
    lines = [b.failing(b.fail("invalid-value", wording.NO_POINT, span, piece))]
    if point:
        is_illegal = b.negated(may_stand(lower, piece, b.present(point), span))
        lines = b.branch(is_illegal, [b.failing(b.fail(code, wording.NO_ROOM, span, piece, point))])
    return b.branch(is_one_of(place, lower.catalogue.field), lines)


def touching(lower: Expressions, one: e.Expr, other: e.Expr) -> e.Expr:
    return b.apply("touches", ty.BOOL, figure_of(lower, one), figure_of(lower, other))


def _differ(one: e.Expr, other: e.Expr) -> e.Expr:
    return b.compare(one, "!=", other) if overlap(one.type, other.type) else b.truth(True, one.span)


def _sees(lower: Expressions, one: e.Expr, other: e.Expr, span: Span) -> e.Expr:
    def is_clear(start: e.Expr, goal: e.Expr) -> e.Expr:
        tests = [b.negated(b.is_none(start)), b.negated(b.is_none(goal))]
        for family in lower.catalogue.families:
            if condition := (pieces := lower.places.declared(family)).body.blocks_sight:
                blocker = e.Variable("blocker", family.type, span)
                hides = b.apply("hides", ty.BOOL, own_figure(lower, b.local(blocker)), start, goal)
                blocks = b.all_of([hides, lower.with_values({pieces.it: b.local(blocker)})(condition)], span)
                tests.append(e.Aggregate("all", b.negated(blocks), (e.Clause(blocker),), type=ty.BOOL, span=span))
        return b.all_of(tests, span)

    return b.once(figure_of(lower, one), lambda start: b.once(figure_of(lower, other), lambda x: is_clear(start, x)))


def _distance(lower: Expressions, node: m.Measure, one: e.Expr, other: e.Expr) -> e.Expr:
    """For a loose word, a piece that is not on the field is out of all reach."""
    if one.type == other.type == ty.POINT:
        return b.apply("distance", ty.DISTANCE, one, other)
    ends = [figure_of(lower, x) if node.name == "separation" else _standing(lower, x, node.span) for x in (one, other)]
    if ty.POINT in (one.type, other.type):
        ends = [b.apply("at_centre", ty.FIGURE, end) for end in ends]
    return b.apply("gap", ty.DISTANCE, *ends)


def _by_member(member: e.Expr, values: list[e.Expr]) -> e.Expr:
    if isinstance(member, e.Literal):
        return values[int(member.value)]
    result = values[-1]
    for position in reversed(range(len(values) - 1)):
        result = b.choice(
            b.compare(member, "==", b.constant(position, member.type, member.span)), values[position], result
        )
    return result


def _of_the_table(lower: Expressions, node: m.Measure, values: list[e.Expr]) -> e.Expr:
    """In plain arithmetic, which every engine can reason about."""
    field, span = lower.program.written.field, node.span
    assert field is not None
    width, depth, zero = lower(field.width), lower(field.height), b.number(0, span)
    match node.name, values:
        case "centre", _:
            halves = (e.Arithmetic("/", x, b.number(2, span), type=ty.NUMBER, span=span) for x in (width, depth))
            return b.apply("point", ty.POINT, *halves)
        case "opposite", [side]:
            return _by_member(side, [b.constant(each, node.type, span) for each in (2, 3, 0, 1)])
        case "corner", [corner]:
            ends = ((width, depth), (width, zero), (zero, zero), (zero, depth))
            return _by_member(corner, [b.apply("point", ty.POINT, *each) for each in ends])
        case _, [point]:
            return b.apply("edge_distance", ty.NUMBER, point)
    x, y = (b.apply(name, ty.NUMBER, values[0]) for name in "xy")
    return _by_member(values[1], [b.calculate(depth, "-", y), b.calculate(width, "-", x), y, x])


def _measured(lower: Expressions, node: m.Measure, values: list[e.Expr]) -> e.Expr:
    span = node.span
    match node.name, values:
        case "point", [one]:
            return one if one.type == ty.POINT else b.apply("centre_of", ty.POINT, _standing(lower, one, span))
        case "distance" | "separation", [one, other]:
            return _distance(lower, node, one, other)
        case "edge_distance", [one, *edge] if one.type != ty.POINT:
            return b.apply("margin", ty.NUMBER, _standing(lower, one, span), *(edge or [b.nothing(span)]))
        case "sees", [one, other]:
            return _sees(lower, one, other, span)
        case "with", [one, other]:
            return touching(lower, one, other)
        case "on", [one, other]:
            is_on = b.apply("stands_on", ty.BOOL, figure_of(lower, one), own_figure(lower, other))
            return b.all_of([_differ(one, other), is_on], span)
        case "crosses", [one, goal, other]:
            meets = b.apply("crosses", ty.BOOL, figure_of(lower, one), goal, figure_of(lower, other))
            return b.all_of([_differ(one, other), meets], span)
        case "in_arc", [one, other, degrees]:
            facing = lower.places.field_of(one, "facing", ty.FACING, span)
            return b.apply("in_arc", ty.BOOL, figure_of(lower, one), facing, figure_of(lower, other), degrees)
    return _of_the_table(lower, node, values)


def measure(lower: Expressions, node: m.Measure) -> e.Expr:
    def with_values(values: list[e.Expr]) -> e.Expr:
        if len(values) == len(node.operands):
            return _measured(lower, node, values)
        return b.once(lower(node.operands[len(values)]), lambda value: with_values([*values, value]))

    return replace(with_values([]), span=node.span)
