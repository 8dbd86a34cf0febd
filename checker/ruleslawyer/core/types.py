"""Types. The ends of a range are expressions, so the base of those is here too."""

from __future__ import annotations

from dataclasses import KW_ONLY, field
from typing import NamedTuple, TypeAlias

from ruleslawyer.nodes import node, record
from ruleslawyer.sources import Span
from ruleslawyer.values.kinds import Number as Number
from ruleslawyer.values.kinds import Point as Point
from ruleslawyer.values.kinds import Value as Value


@node
class Expr:
    _: KW_ONLY
    type: Type = field(repr=False)
    span: Span = field(repr=False)
    rolls: bool = field(default=False, repr=False)
    """Whether evaluating it can roll dice, here or in what it calls. `chance` and `average` do not."""


@record
class BoolType:
    pass


@record
class NumberType:
    """Any exact number: the type of arithmetic. Only a `RangeType` is ever declared."""


@record
class RangeType:
    """`low..high`, ends included: whole numbers unless `real`. After `for`, the bounds may read anything in scope."""

    low: Expr
    high: Expr
    real: bool = False
    name: str | None = None


@record
class EnumType:
    """An enum, named players, or the options of the reading called `name`."""

    name: str
    members: tuple[str, ...]


@record
class TileType:
    pass


class Run(NamedTuple):
    """The places with the codes from `first` up. `size` may read params, and is never more than `most`."""

    first: int
    most: int
    size: Expr


@record
class PlaceType:
    """Some areas, piles and pieces, and perhaps the tiles. All places share one set of codes, so none is converted.

    A tile keeps its number, and the others are negative. `runs` are in rising order, and tiles come after them.
    `names[code]` is how reports show one that is not a tile.
    """

    name: str = field(compare=False)
    runs: tuple[Run, ...]
    tiles: bool = False
    names: tuple[str, ...] = field(default=(), compare=False, repr=False)


@record
class OrderType:
    """What `ranking` gives: a tuple of values, from the highest down."""

    element: Type


@record
class PointType:
    pass


@record
class DistanceType:
    """What `distance` gives. It stands only directly inside a `Compare` or an `In`."""


@record
class TextType:
    pass


@record
class NoneType:
    """The type of the word `none` alone."""


@record
class OptionalType:
    inner: Type


@record
class RowType:
    """What a table with `gives` columns returns."""

    columns: tuple[tuple[str, Type], ...]


Type: TypeAlias = (
    BoolType
    | NumberType
    | RangeType
    | EnumType
    | TileType
    | PlaceType
    | OrderType
    | PointType
    | DistanceType
    | TextType
    | NoneType
    | OptionalType
    | RowType
)

BOOL, NUMBER, TILE, POINT = BoolType(), NumberType(), TileType(), PointType()
DISTANCE, TEXT, NONE = DistanceType(), TextType(), NoneType()
FIGURE = OptionalType(RowType((("centre", POINT), ("across", NUMBER), ("along", NUMBER), ("radius", NUMBER))))
"""What a piece covers of the field, or `none` if it is elsewhere."""

EDGE = EnumType("Edge", ("north", "east", "south", "west"))
CORNER = EnumType("Corner", ("north_east", "south_east", "south_west", "north_west"))
FACING = EnumType("Facing", (*EDGE.members, *CORNER.members))


def without_none(type_: Type) -> Type:
    return type_.inner if isinstance(type_, OptionalType) else type_


def is_continuous(type_: Type) -> bool:
    inner = without_none(type_)
    return isinstance(inner, PointType) or (isinstance(inner, RangeType) and inner.real)


def is_numeric(type_: Type) -> bool:
    return isinstance(type_, NumberType | RangeType)
