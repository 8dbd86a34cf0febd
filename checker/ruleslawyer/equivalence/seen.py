"""Values as both versions can hold them: by name, never by their place in a list, which any edit may shift."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from ruleslawyer.core import types as ty
from ruleslawyer.core.declarations import written_name
from ruleslawyer.core.expressions import Variable
from ruleslawyer.core.types import Type, Value
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.nodes import record
from ruleslawyer.values.faults import Fault

T = TypeVar("T", covariant=True)
U = TypeVar("U")

Seen: TypeAlias = Hashable
"""`None`, a number, a `Point`, a name (of a member, a place, `true` or `false`), or one of the classes below."""


class Both(NamedTuple, Generic[T]):
    """For a reading, `old` is the earlier of the two options."""

    old: T
    new: T


def each(function: Callable[..., U], *arguments: Both[Any]) -> Both[U]:
    """The function applied to the old ones, and to the new ones."""
    return Both(function(*(pair[0] for pair in arguments)), function(*(pair[1] for pair in arguments)))


@record
class Text:
    text: str


@record
class Row:
    cells: tuple[tuple[str, Seen], ...]
    """Sorted by the name of the column."""


@record
class Ranking:
    members: tuple[Seen, ...]


@record
class Failure:
    """A fault, as the finding that it would make."""

    code: str
    subject: str

    @classmethod
    def of(cls, fault: Fault) -> "Failure":
        return cls(fault.code, written_name(fault.subject))


class Element(NamedTuple):
    """One value of the state or of a setup. That of a piece has the piece as its index."""

    name: str
    indexes: tuple[Seen, ...] = ()
    is_of_piece: bool = False


def seen(value: Value, type_: Type, world: Configuration) -> Seen:
    if isinstance(value, Fault):
        return Failure.of(value)
    if value is None or isinstance(value, bool):
        return None if value is None else "true" if value else "false"
    if isinstance(value, str):
        return Text(value)
    match ty.without_none(type_):
        case ty.EnumType(members=members):
            return str(members[value])
        case ty.PlaceType(names=names) if value < 0:
            return str(names[value])
        case ty.TileType() | ty.PlaceType() if world.board:
            return str(world.board.tiles[value])
        case ty.RowType(columns):
            cells = ((name, seen(cell, own, world)) for (name, own), cell in zip(columns, value, strict=True))
            return Row(tuple(sorted(cells, key=lambda cell: cell[0])))
        case ty.OrderType(element):
            return Ranking(tuple(seen(member, element, world) for member in value))
    number: Seen = value
    return number


def all_seen(values: Sequence[Value], variables: Sequence[Variable], world: Configuration) -> tuple[Seen, ...]:
    return tuple(seen(value, variable.type, world) for value, variable in zip(values, variables, strict=True))


def stored(name: Seen, type_: Type, world: Configuration) -> Value:
    """The other way, for what can be chosen. Raises `ValueError` if the type has no such kind of value."""
    match name, ty.without_none(type_):
        case None, _:
            return None
        case str(), ty.BoolType():
            return bool(("false", "true").index(name))
        case str(), ty.EnumType(members=members):
            return members.index(name)
        case str(), ty.PlaceType(names=names) if name in names:
            return names.index(name) - len(names)
        case str(), ty.TileType() | ty.PlaceType() if world.board:
            return world.board.tiles.index(name)
        case ty.Point(), ty.PointType():
            return name
        case _, ty.RangeType() if not isinstance(name, str | ty.Point):
            return name
    raise ValueError(name)


def family(type_: Type) -> Hashable:
    """Equal for types in which one stored value means one thing, which the solver and the bulk search rely on."""
    match type_:
        case ty.OptionalType(inner):
            return family(inner)
        case ty.EnumType(members=names) | ty.PlaceType(names=names):
            return names
        case ty.OrderType(element):
            return ty.OrderType, family(element)
        case ty.RowType(columns):
            return tuple((name, family(column)) for name, column in columns)
    return "number" if ty.is_numeric(type_) else type(type_).__name__
