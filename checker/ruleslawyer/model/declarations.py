"""The declarations of the tabletop layer."""

from __future__ import annotations

import typing
from dataclasses import KW_ONLY, field
from typing import TypeAlias

from ruleslawyer.core import declarations as d
from ruleslawyer.core.expressions import Clause, Expr, Variable
from ruleslawyer.core.notes import Wording
from ruleslawyer.core.statements import Condition, Line
from ruleslawyer.core.types import PlaceType, Type
from ruleslawyer.model.catalogue import Catalogue
from ruleslawyer.model.statements import Block
from ruleslawyer.nodes import node, record

END_PHASE = "end_phase"
"""The action that ends a plain phase."""
PLAY = "play"
Refill: TypeAlias = typing.Literal["phase", "turn", "round"]
KnownTo: TypeAlias = Expr | typing.Literal["nobody", "owner"]
"""Who sees a secret. Only piles say `owner`: for a state or a field, that is an expression too."""


@node
class Places(d.Declaration):
    """An `areas` or a `piles` line."""

    places: tuple[str, ...]
    on_table: bool
    for_each_player: bool
    catalogue: Catalogue = field(repr=False)
    known_to: KnownTo | None = None


@node
class PieceField(Line):
    """Without a first value, the host gives each piece one, or they are dealt `one_each`."""

    name: str
    type: Type
    initial: Expr | None
    refill: Refill | None
    one_each: bool
    known_to: KnownTo | None = None


@node
class Holds(Line):
    kind: PlaceType
    limit: Expr | None
    option: Expr | None


@node
class Body:
    """How a piece stands on a field. A size that is a name is that field of the piece. `blocks_sight` may read `it`."""

    width: Expr | str | None = None
    depth: Expr | str | None = None
    diameter: Expr | str | None = None
    is_base: bool = False
    blocks_sight: Expr | None = None
    picked: tuple[str, ...] = ()
    """The fields that its placer picks."""


@node
class Pieces(d.Declaration):
    """The catalogue has its family, under the same name. `place` and first values may read `it`."""

    it: Variable
    owner: Expr | None
    place: Expr | None
    fields: tuple[PieceField, ...]
    holds: tuple[Holds, ...]
    option: Expr | None
    catalogue: Catalogue = field(repr=False)
    body: Body = Body()


@node
class Zone(d.Declaration):
    parameters: tuple[Variable, ...]
    it: Variable
    test: Expr


@node
class Word(d.Declaration):
    """Its meanings are typed where it is used."""

    meanings: tuple[str, ...]
    answers: tuple[Wording, ...]


@node
class TabletopState(d.State):
    """A state that is refilled, is secret, or belongs to an option."""

    _: KW_ONLY
    refill: Refill | None
    option: Expr | None
    known_to: KnownTo | None = None


@node
class ActingSetup(d.Declaration):
    """A setup that moves pieces or reads state, or that comes after one that does. Its steps include statements."""

    when: tuple[Condition, ...]
    steps: Block


@node
class Play(d.Declaration):
    body: Block
    option: Expr | None


@node
class PhasedMove(d.Move):
    """An action, a reaction, an event or a plain rule in a file with `play:`. No phases means all of them."""

    _: KW_ONLY
    during: tuple[str, ...]
    taker: typing.Literal["active", "named", "anyone"]
    is_reaction: bool


@record
class Moment:
    """`name` is that of the step, the phase, or the move or procedure (`doing`)."""

    kind: typing.Literal["step", "phase", "turn", "round", "game", "doing", "remove", "move", "once"]
    name: str = ""

    @property
    def has_arguments(self) -> bool:
        return self.kind in ("doing", "remove", "move")


@node
class MomentRule(d.Declaration):
    word: typing.Literal["before", "after"]
    moment: Moment
    parameters: tuple[Variable, ...]
    when: tuple[Condition, ...]
    body: Block


@node
class TimedOutcome(d.Outcome):
    """It is judged at `moment`, or `at end`, or as the reading `timing` says.

    With `sharing`, the winners are the values of `winner` over those clauses. With `ties_draw`, no winner is a draw.
    """

    _: KW_ONLY
    moment: Moment | None
    timing: str | None
    sharing: tuple[Clause, ...]
    ties_draw: bool
