"""All the pieces and places of a scenario, and the types that they make."""

from collections.abc import Iterable, Mapping

from ruleslawyer.core.declarations import Param
from ruleslawyer.core.flow import PieceRun
from ruleslawyer.core.types import PlaceType, Run, TileType, Type, without_none
from ruleslawyer.nodes import node


@node
class Family:
    """The pieces of one declaration. They have the same fields and parts."""

    name: str
    type: PlaceType
    runs: tuple[PieceRun, ...]
    parts: tuple[str, ...]
    fields: tuple[str, ...]
    holds: PlaceType
    blocks_sight: bool


@node
class Catalogue:
    """Codes rise from the pieces, through the piles, the areas and the field, to the tiles."""

    families: tuple[Family, ...]
    kinds: Mapping[str, PlaceType]
    """Each name of pieces, which is a type."""
    named: Mapping[str, PlaceType]
    """Each name of a single area, pile or piece, which is a value."""
    hands: Mapping[str, PlaceType]
    """The piles `for each Player`, in the order of the players."""
    pieces: PlaceType
    piles: PlaceType
    areas: PlaceType
    field: PlaceType
    """The one place of all the pieces that stand at points. It is empty if there is no field, or no piece."""
    aside: int
    removed: int
    tiles: bool
    sizes: tuple[Param, ...]
    first_player: int

    def joined(self, types: Iterable[Type], name: str = "place") -> PlaceType:
        inner = [without_none(type_) for type_ in types]
        runs = {run.first: run for type_ in inner if isinstance(type_, PlaceType) for run in type_.runs}
        return PlaceType(name, tuple(runs[first] for first in sorted(runs)), any(map(has_tiles, inner)), self.names)

    @property
    def names(self) -> tuple[str, ...]:
        return self.pieces.names

    @property
    def table(self) -> PlaceType:
        """The areas and the tiles."""
        return PlaceType("place", self.areas.runs, self.tiles, self.names)

    def families_in(self, type_: Type) -> list[Family]:
        return [family for family in self.families if overlap(family.type, type_)]

    def holders_of(self, type_: Type) -> list[Family]:
        return [family for family in self.families if overlap(family.holds, type_)]

    def places_of(self, type_: Type) -> PlaceType:
        """Where such pieces can directly be."""
        return self.joined([self.table, self.field, self.piles, *(family.type for family in self.holders_of(type_))])

    def are_pieces(self, type_: Type) -> bool:
        return isinstance(inner := without_none(type_), PlaceType) and contains(self.pieces, inner)

    def most_parts(self, type_: Type, *, through_holders: bool = False) -> int:
        families = self.families_in(type_)
        for family in families if through_holders else ():
            families += [holder for holder in self.holders_of(family.type) if holder not in families]
        return max([1, *(len(family.parts) for family in families)])


def runs_of(type_: Type) -> tuple[Run, ...]:
    return inner.runs if isinstance(inner := without_none(type_), PlaceType) else ()


def has_tiles(type_: Type) -> bool:
    inner = without_none(type_)
    return isinstance(inner, TileType) or (isinstance(inner, PlaceType) and inner.tiles)


def is_place(type_: Type) -> bool:
    return isinstance(without_none(type_), PlaceType | TileType)


def overlap(one: Type, other: Type) -> bool:
    return (has_tiles(one) and has_tiles(other)) or not set(runs_of(one)).isdisjoint(runs_of(other))


def contains(outer: Type, inner: Type) -> bool:
    return (has_tiles(outer) or not has_tiles(inner)) and set(runs_of(inner)) <= set(runs_of(outer))
