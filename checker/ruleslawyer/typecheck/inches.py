"""The table in inches: bases and shapes, the compass, and the built-ins that measure."""

from collections.abc import Sequence
from typing import Any

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.english import counted
from ruleslawyer.model import declarations as md
from ruleslawyer.model import expressions as m
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tree as t
from ruleslawyer.typecheck.fitting import describe, fit, present, quoted
from ruleslawyer.typecheck.folding import fold
from ruleslawyer.typecheck.scope import Scope

CALLS = ("sees", "crosses", "in_arc", "opposite", "corner")
TYPES: dict[str, ty.Type] = {each.name: each for each in (ty.EDGE, ty.CORNER, ty.FACING)}


def has_field(scope: Scope) -> bool:
    return d.FIELD in scope.context.kinds


def is_measurable(scope: Scope, value: e.Expr) -> bool:
    """Whether it is a point, or can be a piece that stands at one."""
    if ty.without_none(value.type) == ty.POINT:
        return True
    catalogue = scope.context.known_catalogue
    piece = value.piece if isinstance(value, m.PlaceOf) else value
    return bool(catalogue and catalogue.field.runs and catalogue.families_in(piece.type))


def spot(scope: Scope, value: e.Expr, role: str) -> e.Expr:
    """A point or a piece. Where a piece stands is its point."""
    if not is_measurable(scope, value := present(value)):
        if isinstance(value.type, ty.PlaceType):
            scope.needs_field(value.span)
        message = f"{role} must be a point or a piece, but {quoted(value.span)} is {describe(value.type)}."
        raise scope.error(value.span, message)
    if value.type != ty.POINT:
        scope.read(f"{value.span.text}.place", value.span)
    return measure("point", ty.POINT, value.span, value.piece) if isinstance(value, m.PlaceOf) else value


def as_point(scope: Scope, value: e.Expr, role: str) -> e.Expr:
    value = spot(scope, value, role)
    return value if value.type == ty.POINT else measure("point", ty.POINT, value.span, value)


def measure(name: Any, type_: ty.Type, span: Span, *operands: e.Expr) -> e.Expr:
    return m.Measure(name, operands, type=type_, span=span, rolls=any(operand.rolls for operand in operands))


def distance(scope: Scope, ends: Sequence[e.Expr], span: Span) -> e.Expr:
    one, other = (spot(scope, end, "An argument of `distance`") for end in ends)
    if one.type == other.type == ty.POINT:
        return e.Builtin("distance", (one, other), type=ty.DISTANCE, span=span, rolls=one.rolls or other.rolls)
    return measure("distance", ty.DISTANCE, span, one, other)


def named(scope: Scope, node: t.Name) -> e.Expr | None:
    if not has_field(scope) or scope.kind_of(node.text):
        return None
    for enum in (ty.EDGE, ty.CORNER):
        if node.text in enum.members:
            return e.Literal(enum.members.index(node.text), type=enum, span=node.span)
    if node.text != "centre":
        return None
    scope.needs_field(node.span)
    return measure("centre", ty.POINT, node.span)


def called(scope: Scope, node: t.Call) -> e.Expr | None:
    name, span = node.name.text, node.span
    if name not in (*CALLS, "edge_distance") or (not has_field(scope) and (name != "sees" or scope.kind_of(name))):
        return None
    if scope.kind_of(name) == "word":
        return None
    wanted = {"sees": 2, "crosses": 3, "in_arc": 3, "edge_distance": min(2, len(node.arguments))}.get(name, 1)
    if len(node.arguments) != wanted:
        raise scope.error(span, f"`{name}` takes {counted(wanted, 'argument')}, but has {len(node.arguments)} here.")
    values, role, errors = [scope.check(x) for x in node.arguments], f"An argument of `{name}`", scope.context.errors
    if name == "sees" and not all(is_measurable(scope, value) for value in values):
        return e.Builtin("clear_line", tuple(scope.fitted(x, ty.TILE, role) for x in values), type=ty.BOOL, span=span,
                         rolls=any(x.rolls for x in values))  # fmt: skip
    scope.needs_field(span)
    if name == "opposite":
        enum = ty.CORNER if ty.without_none(values[0].type) == ty.CORNER else ty.EDGE
        return measure(name, enum, span, fit(errors, values[0], enum, role))
    if name == "corner":
        return measure(name, ty.POINT, span, fit(errors, values[0], ty.CORNER, role))
    first = spot(scope, values[0], role)
    if name == "edge_distance":
        if first.type == ty.POINT and not values[1:]:
            return e.Builtin(name, (first,), type=ty.NUMBER, span=span, rolls=first.rolls)
        return measure(name, ty.NUMBER, span, first, *(fit(errors, x, ty.EDGE, role) for x in values[1:]))
    if name == "sees":
        _read_blockers(scope, span)
        return measure(name, ty.BOOL, span, first, spot(scope, values[1], role))
    if name == "crosses":
        return measure(name, ty.BOOL, span, first, as_point(scope, values[1], role), spot(scope, values[2], role))
    return _in_arc(scope, first, spot(scope, values[1], role), fit(errors, values[2], ty.NUMBER, role), span)


def _read_blockers(scope: Scope, span: Span) -> None:
    """They are checked first, so that one whose `when` asks `sees` is seen to depend on itself."""
    families = scope.context.known_catalogue.families if scope.context.known_catalogue else ()
    for family in families:
        if family.blocks_sight:
            scope.read(f"{d.written_name(scope.context.get(md.Pieces, family.name, span).name)}.place", span)


def _in_arc(scope: Scope, piece: e.Expr, goal: e.Expr, degrees: e.Expr, span: Span) -> e.Expr:
    if not any("facing" in family.fields for family in scope.context.catalogue(span).families_in(piece.type)):
        raise scope.error(piece.span, f"{quoted(piece.span)} has no facing.", "Add `faces` under its `pieces` line.")
    if fold(scope.context, degrees) not in (None, 90, 180, 360):
        raise scope.error(degrees.span, "An arc is 90, 180 or 360 degrees wide.")
    return measure("in_arc", ty.BOOL, span, piece, goal, degrees)
