"""Types: new unknowns of them, whether a value lies in them, and going through them."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from ruleslawyer import clock, limits
from ruleslawyer.core import types as ty
from ruleslawyer.core.declarations import FIELD
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.configurations import open_assumptions
from ruleslawyer.interpreter.evaluate import domain
from ruleslawyer.solver.encoding.dispatch import encode
from ruleslawyer.solver.encoding.scope import Scope
from ruleslawyer.solver.encoding.values import Maybe, Symbolic, is_missing, maybe, placeholder, unwrapped
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.terms import Bool, Num, Sort, Term, all_of, both, either, negate, variable

_MOST_ROUNDS = 20_000
Make: TypeAlias = Callable[..., Term]
"""`variable`, or a cache of it, with which two versions of the rules share their unknowns."""


class Fresh(NamedTuple):
    """Any value of a type: `value`, for those `unknowns` that meet `fits`."""

    value: Symbolic
    fits: Bool
    unknowns: tuple[Term, ...]


def field_size(scope: Scope) -> tuple[Num, Num]:
    field, inner = scope.world.scenario.field, scope.inside(FIELD.strip("<>"), {})
    assert field is not None
    return encode(field.width, inner), encode(field.height, inner)


def _ends(type_: ty.RangeType, scope: Scope) -> tuple[Num, Num]:
    return encode(type_.low, scope), encode(type_.high, scope)


def _whole_ends(type_: ty.RangeType, scope: Scope) -> tuple[Num, Num]:
    low, high = _ends(type_, scope)
    scope.invalid(negate(both(n.is_whole(low), n.is_whole(high))))
    return n.floor(low), n.floor(high)


def _number(name: str, sort: Sort, low: Num, high: Num, make: Make) -> Fresh:
    least, most = n.low_of(low), n.high_of(high)
    if least >= most:
        return Fresh(least, n.between(least, low, high), ())
    unknown = make(name, sort, least, most)
    return Fresh(unknown, n.between(unknown, low, high), (unknown,))


def fresh(name: str, type_: ty.Type, scope: Scope, make: Make = variable) -> Fresh:
    match type_:
        case ty.BoolType():
            unknown = make(name)
            return Fresh(unknown, True, (unknown,))
        case ty.RangeType(real=True):
            return _number(name, "real", *_ends(type_, scope), make)
        case ty.RangeType():
            return _number(name, "int", *_whole_ends(type_, scope), make)
        case ty.PointType():
            x, y = (
                _number(f"{name}.{axis}", "real", 0, end, make)
                for axis, end in zip("xy", field_size(scope), strict=True)
            )
            return Fresh(ty.Point(x.value, y.value), both(x.fits, y.fits), x.unknowns + y.unknowns)
        case ty.PlaceType():
            codes = [code for _, code in rounds(type_, scope)] or [0]
            some = _number(name, "int", codes[0], codes[-1], make)
            return some._replace(fits=both(some.fits, is_member(some.value, type_, scope)))
        case ty.NumberType() | ty.OrderType():
            raise limits.GaveUp("The solver cannot follow an order, or a number with no range, through a pause.")
        case ty.OptionalType(inner):
            is_none, some = make(f"{name} is none"), fresh(name, inner, scope, make)
            return Fresh(Maybe(is_none, some.value), either(is_none, some.fits), (is_none, *some.unknowns))
    return _number(name, "int", 0, len(domain(type_, scope.world.frame())) - 1, make)


def is_member(value: Symbolic, type_: ty.Type, scope: Scope) -> Bool:
    gone, inner = is_missing(value), ty.without_none(type_)
    fits: Bool = True
    if value is not None:
        value, scope = unwrapped(value), scope.under(negate(gone))
        if isinstance(inner, ty.RangeType):
            fits = both(n.between(value, *_ends(inner, scope)), inner.real or n.is_whole(value))
        elif isinstance(inner, ty.PointType):
            fits = all_of(n.between(side, 0, end) for side, end in zip(value, field_size(scope), strict=True))
        elif isinstance(inner, ty.TileType):
            fits = n.at_most(0, value)
        elif isinstance(inner, ty.PlaceType):
            sizes = [(run.first, encode(run.size, scope)) for run in inner.runs]
            runs = (n.between(value, first, n.add(size, first - 1)) for first, size in sizes)
            fits = either(inner.tiles and n.at_most(0, value), *runs)
    return either(gone, fits) if isinstance(type_, ty.OptionalType) else both(negate(gone), fits)


def fitted(value: Symbolic, type_: ty.Type, scope: Scope) -> Symbolic:
    """The value in the form that the type's values have. It is invalid if it is not one of them."""
    scope.invalid(negate(is_member(value, type_, scope)))
    if value is None:
        return placeholder(type_)
    inner, some = ty.without_none(type_), unwrapped(value)
    if isinstance(inner, ty.RangeType) and not inner.real:
        some = n.floor(some)
    return maybe(is_missing(value), some) if isinstance(type_, ty.OptionalType) else some


def rounds(type_: ty.Type, scope: Scope) -> Sequence[tuple[Bool, ty.Value]]:
    """Each value that a finite type may have, in order, with the condition under which it has it."""
    if isinstance(type_, ty.OptionalType):
        return [(True, None), *rounds(type_.inner, scope)]
    if isinstance(type_, ty.PlaceType):
        sizes = [(run.first, encode(run.size, scope)) for run in type_.runs]
        pieces = [(n.below(at, size), first + at) for first, size in sizes for at in range(n.high_of(size))]
        return [*pieces, *(rounds(ty.TILE, scope) if type_.tiles else ())]
    if not isinstance(type_, ty.RangeType):
        return [(True, value) for value in domain(type_, scope.world.frame())]
    low, high = _whole_ends(type_, scope)
    first, last = n.low_of(low), n.high_of(high)
    if last - first >= _MOST_ROUNDS or math.isinf(last - first):
        raise limits.GaveUp(f"A loop may have more than {_MOST_ROUNDS:,} rounds, which is too many to reason about.")
    clock.tick()
    every = ((n.between(value, low, high), value) for value in range(first, last + 1))
    return [(when, value) for when, value in every if when is not False]


def open_world(world: Configuration) -> tuple[Scope, Bool, tuple[Term, ...]]:
    """A scope with an unknown for each open param, what their types and the assumptions ask, and those unknowns."""
    params = {param.name: fresh(param.name, param.type, Scope(world)) for param in world.open_params}
    scope = Scope(world, {name: param.value for name, param in params.items()})
    unknowns = tuple(unknown for param in params.values() for unknown in param.unknowns)
    return scope, both(*(param.fits for param in params.values()), assumed(scope)), unknowns


def assumed(scope: Scope) -> Bool:
    """That the assumptions about the open params hold, without a fault."""
    kept = []
    for assumption in open_assumptions(scope.world) if scope.world.open_params else ():
        inner = scope.apart().inside(assumption.name, {})
        kept += [encode(assumption.test, inner), inner.run.ok]
    return all_of(kept)
