"""Statements that move pieces or pause, and the lines of `play:`. They stand in blocks among the core's."""

from __future__ import annotations

import typing
from typing import TypeAlias

from ruleslawyer.core.expressions import Expr, Variable
from ruleslawyer.core.statements import Assign, Condition, Line
from ruleslawyer.core.types import PlaceType, Type
from ruleslawyer.model.expressions import FieldOf, Group
from ruleslawyer.nodes import node

Block: TypeAlias = tuple[Line, ...]
Chooser: TypeAlias = Expr | typing.Literal["anyone", "random", "nobody", "host"]


@node
class SetField(Line):
    target: FieldOf
    operator: typing.Literal["=", "+=", "-="]
    value: Expr


@node
class Spend(Condition):
    """`test` asks whether there is enough, and `taking` is done as the move begins."""

    taking: Assign | SetField


@node
class Some:
    """Up to `count` members of the group; without one, as many as the placer likes."""

    count: Expr | None
    group: Group


@node
class Relocate(Line):
    """`move`. With several places, there is one for each part. With `part`, only that one moves."""

    things: Expr | Group | Some
    places: tuple[Expr, ...]
    part: str | None = None


@node
class Remove(Line):
    things: Expr | Group | Some


@node
class Choice(Line):
    """A `choose` whose names are local. `requires` read `tried`; later lines read `kept`, which may be `none`."""

    tried: tuple[Variable, ...]
    kept: tuple[Variable, ...]
    chooser: Chooser
    if_possible: bool
    requires: tuple[Condition, ...]
    secretly: bool = False


@node
class Reveal(Line):
    """A state, a setup's variable, a field, a pile or a local. With no index or player, it is all of them."""

    secret: Expr


@node
class TurnOrder:
    """From a player, in an order, or by a roll. For a roll, `value` is the ranking of the players."""

    word: typing.Literal["from", "in", "by"]
    value: Expr


@node
class TakingTurns:
    order: TurnOrder | None
    at_a_time: int


@node
class Deploy(Line):
    """A piece goes to `place`, or to any value of `among` that the requirements allow. They read `it`.

    Where `among` is the field, it goes to any point.
    """

    things: Group | Some
    place: Expr | None
    among: PlaceType
    placer: Chooser | TakingTurns
    it: Variable
    requires: tuple[Condition, ...]
    at_last: tuple[Condition, ...]
    if_possible: bool


@node
class ForEach(Line):
    """A `for` over a group, or over an order."""

    variable: Variable
    members: Group | Expr
    body: Block


@node
class While(Line):
    condition: Expr
    body: Block


@node
class End(Line):
    pass


@node
class Rounds(Line):
    count: Expr | None
    body: Block


@node
class Turns(Line):
    order: TurnOrder | None
    when: tuple[Condition, ...]
    body: Block


@node
class Phase(Line):
    """`player` is who is active meanwhile or, if it is alternating, who goes first."""

    name: str
    pace: typing.Literal["plain", "once", "alternating"]
    player: Expr | None


@node
class Step(Line):
    name: str
    body: Block


def kind_of(things: Expr | Group | Some) -> Type:
    things = things.group if isinstance(things, Some) else things
    return things.it.type if isinstance(things, Group) else things.type
