"""Choices of points: whether any is left, and where a search should look."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.geometry.figures import Figure
from ruleslawyer.lower import build as b
from ruleslawyer.lower.expressions import Expressions
from ruleslawyer.lower.measuring import figure_at, own_figure
from ruleslawyer.lower.rewriting import free_variables, substituted
from ruleslawyer.lower.rulers import Ruler, rulers
from ruleslawyer.model import expressions as m
from ruleslawyer.model import statements as ms
from ruleslawyer.model.catalogue import overlap

_ORIGIN = ty.Point(0, 0)


class Aim(NamedTuple):
    """A choice of points, as it is written. With `is_placed`, the `mover` must be able to stand there."""

    tests: Sequence[e.Expr]
    is_chosen: Callable[[e.Expr], bool]
    """Whether that is one of the points, or the piece that is being deployed."""
    mover: e.Expr | None
    is_placed: bool


def aim_at(lower: Expressions, tests: Sequence[e.Expr], names: Sequence[e.Variable | str], *, is_placed: bool) -> Aim:
    """For locals, or variables of a setup. The mover is the first piece that the rules send to one of them."""

    def is_chosen(value: e.Expr) -> bool:
        value = value.operand if isinstance(value, e.Present) else value
        name = value.variable if isinstance(value, e.Local) else value.name if isinstance(value, e.SetupRef) else None
        return name in names and ty.without_none(value.type) == ty.POINT

    for line in lower.program.nodes:
        if isinstance(line, ms.Relocate) and is_chosen(line.places[0]):
            things = line.things.group if isinstance(line.things, ms.Some) else line.things
            return Aim(tests, is_chosen, b.local(things.it) if isinstance(things, m.Group) else things, is_placed)
    return Aim(tests, is_chosen, None, False)


def guides(lower: Expressions, aim: Aim, values: Sequence[e.Expr], tests: Sequence[e.Expr]) -> tuple[e.Guide, ...]:
    """`values` are all that is chosen, and `tests` the lowered conditions on them."""
    points = [value for value in values if value.type == ty.POINT]
    if not points:
        return ()
    known = {*free_variables((tuple(values), tuple(tests)))} - {*free_variables(tuple(points))}
    closed = (_closed(guide, known) for guide in _Guides(lower, aim, points[0]).all())
    kept = [guide for guide in closed if guide]
    return tuple(replace(x, shape="outline") if x.shape == "limit" and (x.clauses or points[1:]) else x for x in kept)


def _closed(guide: e.Guide, known: set[e.Variable]) -> e.Guide | None:
    """A piece that is not known yet may be any of its kind."""
    unknown = [variable for variable in free_variables(guide.figure) if variable not in known]
    if guide.figure.rolls or unknown[2:] or not all(isinstance(x.type, ty.PlaceType | ty.EnumType) for x in unknown):
        return None
    fresh = {variable: replace(variable) for variable in unknown}
    figure = substituted(guide.figure, {old: b.local(new) for old, new in fresh.items()})
    return e.Guide(guide.shape, figure, tuple(map(e.Clause, fresh.values())))


class _Guides:
    def __init__(self, lower: Expressions, aim: Aim, point: e.Expr) -> None:
        self._lower, self._aim, self._span = lower, aim, point.span
        origin = b.constant(_ORIGIN, ty.POINT, point.span)
        self._dot = b.constant(Figure(_ORIGIN), ty.FIGURE, point.span)
        self._body = figure_at(lower, lower(aim.mover), origin) if aim.mover else self._dot

    def all(self) -> Iterator[e.Guide]:
        lower, aim, zero = self._lower, self._aim, b.number(0, self._span)
        yield e.Guide("limit" if aim.is_placed else "lines", b.apply("inset", ty.FIGURE, self._body, zero))
        for ruler in (x for test in aim.tests for x in rulers(test, lower.program.written, must_hold=True)):
            if aim.is_chosen(ruler.one):
                yield self._guide(ruler)
        if aim.mover is None:
            return
        yield self._guide(Ruler(aim.mover, self._any_of(lower.catalogue.pieces), zero, False, False))
        found = {}
        for ruler in lower.program.rulers:
            if overlap(ruler.one.type, aim.mover.type):
                other = ruler.other
                is_piece = other and isinstance(other.type, ty.PlaceType)
                key = ruler.to_edge, other and (other.type if is_piece else other.span), _key(ruler.length)
                found[key] = ruler._replace(other=self._any_of(other.type) if other and is_piece else other)
        yield from map(self._guide, found.values())

    def _any_of(self, kind: ty.Type) -> e.Expr:
        return b.local(e.Variable("other", kind, self._span))

    def _guide(self, ruler: Ruler) -> e.Guide:
        lower, length, other = self._lower, self._lower(ruler.length), self._lower(ruler.other)
        own = self._dot if ruler.one.type == ty.POINT else self._body
        if other is None:
            return e.Guide("lines", b.apply("inset", ty.FIGURE, own, length))
        if ruler.to_edge:
            figure = b.apply("strip", ty.FIGURE, own, other, length)
        elif ty.POINT in (ruler.one.type, other.type):
            anchor = figure_at(lower, None, other if other.type == ty.POINT else lower.places.point_of(other))
            figure = b.apply("around", ty.FIGURE, anchor, self._dot, length)
        else:
            figure = b.apply("around", ty.FIGURE, own_figure(lower, other), own, length)
        return e.Guide("limit" if ruler.is_limit else "outline", figure)


def _key(length: e.Expr) -> object:
    return length.value if isinstance(length, e.Literal) else length.name if isinstance(length, e.ConstRef) else length


def reads_any(test: object, variables: Sequence[e.Variable]) -> bool:
    """Of the points among them."""
    return any(variable in variables and variable.type == ty.POINT for variable in free_variables(test))


def is_possible(variables: Sequence[e.Variable], tests: Sequence[e.Expr], hints: tuple[e.Guide, ...]) -> e.Expr:
    """Whether any values of the variables, some of which are points, pass the tests."""
    span, fresh = variables[0].span, {variable: replace(variable) for variable in variables}
    tests, hints = substituted((tuple(tests), hints), {old: b.local(new) for old, new in fresh.items()})
    points = [variable for variable in fresh.values() if variable.type == ty.POINT]
    placed = b.all_of((test for test in tests if reads_any(test, points)), span)
    found = e.Somewhere(tuple(map(e.Clause, points)), placed, hints, type=ty.BOOL, span=span)
    whole = b.all_of([*(test for test in tests if not reads_any(test, points)), found], span)
    clauses = tuple(e.Clause(variable) for variable in fresh.values() if variable.type != ty.POINT)
    return e.Aggregate("any", whole, clauses, type=ty.BOOL, span=span) if clauses else whole
