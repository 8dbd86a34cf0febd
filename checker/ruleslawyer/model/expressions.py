"""Expressions about pieces, places and the sequence of play, and loose words."""

from __future__ import annotations

import typing
from dataclasses import field

from ruleslawyer.core.expressions import Expr, Variable
from ruleslawyer.core.types import PlaceType
from ruleslawyer.nodes import node
from ruleslawyer.sources import Span


@node
class Group:
    """The values of `it` that pass all the tests, which are asked in order, after `on_table`."""

    it: Variable
    tests: tuple[Expr, ...]
    on_table: bool
    says_where: bool
    """It has an `in`, so `deploy` takes its pieces from there and not from `aside`."""
    span: Span = field(repr=False)


@node
class InGroup(Expr):
    piece: Expr
    group: Group


@node
class GroupQuery(Expr):
    """The last two serve the word `size`."""

    name: typing.Literal["count", "any", "no", "the", "count_at_start", "count_in_game"]
    group: Group


@node
class PlaceOf(Expr):
    piece: Expr
    part: str | None = None


@node
class OwnerOf(Expr):
    piece: Expr


@node
class FieldOf(Expr):
    piece: Expr
    name: str


@node
class PileOf(Expr):
    """`hand[p]`."""

    name: str
    player: Expr


@node
class AsTile(Expr):
    """Stands wherever a piece or a place is used as a tile: it is the tile that it is on, or an invalid value."""

    place: Expr


@node
class Inside(Expr):
    """`subject in region`. The region is a place, a kind of tile, a type of place, or a group.

    With `by_place`, it asks about where the subject is, and otherwise about the subject itself. `part` is the reading
    that says which parts of a piece on several tiles count.
    """

    subject: Expr
    region: Expr | PlaceType | Group
    by_place: bool
    part: str | None = None


@node
class InZone(Expr):
    subject: Expr
    zone: str
    arguments: tuple[Expr, ...]
    part: str | None = None


@node
class With(Expr):
    left: Expr
    right: Expr
    part: str | None = None


@node
class Separation(Expr):
    """The steps between two tiles or pieces. Where no way joins them, it is more than any board has."""

    left: Expr
    right: Expr
    part: str | None = None


@node
class Measure(Expr):
    """A question about the field, by the writer's word for it. Its pieces may be points too.

    `point` is where a piece stands. `separation` is `distance` for a loose word, which takes pieces off the field too.
    """

    name: typing.Literal[
        "point", "distance", "separation", "edge_distance", "with", "on", "crosses", "sees", "in_arc",
        "centre", "corner", "opposite",
    ]  # fmt: skip
    operands: tuple[Expr, ...]


@node
class Progress(Expr):
    """Where play stands. The last two serve the word `turns_passed`."""

    name: typing.Literal["active", "round", "completed_rounds", "completed_turns"]


@node
class Opponent(Expr):
    player: Expr


@node
class Won(Expr):
    player: Expr


@node
class OutcomeHolds(Expr):
    name: str


@node
class WordUse(Expr):
    """The arguments are worked out once, and then the meaning that the reading picks. With no reading, the first."""

    word: str
    reading: str | None
    parameters: tuple[Variable, ...]
    arguments: tuple[Expr, ...]
    meanings: tuple[Expr, ...]
