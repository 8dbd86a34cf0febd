"""The declarations that lowering makes, and what every pass needs to know of the scenario."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import TypeVar

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.core.flow import ACTIVE, ROUND
from ruleslawyer.core.reads import walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.findings import Finding, Refusal
from ruleslawyer.lower import build as b
from ruleslawyer.lower.rulers import Ruler, rulers
from ruleslawyer.model.catalogue import Catalogue
from ruleslawyer.model.extremes import Extremes, extremes, hull, type_extremes
from ruleslawyer.model.statements import Rounds
from ruleslawyer.sources import Span

D = TypeVar("D", bound=d.Declaration)

_FIXED = (e.Literal, e.ConstRef, e.SettingRef, e.Arithmetic, e.Builtin, e.Conditional, e.Compare, e.Not, e.Logic)


class Program:
    def __init__(self, written: Scenario, catalogue: Catalogue) -> None:
        self.written, self.catalogue, self.span = written, catalogue, written.span
        self.made: dict[str, d.Declaration] = {}
        self.known: dict[e.Variable | str, Extremes] = {}
        """How far the locals and the setup variables can range."""
        self._numbers = Counter[str]()

    @cached_property
    def nodes(self) -> list[object]:
        return list(walk(self.written.declarations))

    @cached_property
    def rulers(self) -> list[Ruler]:
        return list(rulers(self.written.declarations, self.written))

    def name_for(self, owner: str) -> str:
        owner = d.written_name(owner)
        while True:
            self._numbers[owner] += 1
            if (name := f"{owner}#{self._numbers[owner]}") not in self.written.by_name and name not in self.made:
                return name

    def add(self, declaration: D) -> D:
        self.made[declaration.name] = declaration
        return declaration

    def state(
        self,
        name: str,
        type_: ty.Type,
        span: Span,
        indexes: Sequence[ty.Type] = (),
        role: d.StateRole = "hidden",
        label: str = "",
    ) -> d.State:
        """One with the default first value. It is made when it is first asked for."""
        if not isinstance(state := self.made.get(name), d.State):
            variables = tuple(e.Variable("index", index, span) for index in indexes)
            state = self.add(
                d.State(name, variables, type_, default_of(type_, span), role, label, span=span, extent=span)
            )
        return state

    def scratch(self, type_: ty.Type, span: Span, indexes: Sequence[ty.Type] = (), label: str = "") -> d.State:
        return self.state(self.name_for(""), type_, span, indexes, label=label)

    def define(self, owner: str, parameters: Sequence[e.Variable], value: e.Expr) -> d.Def:
        """A fault inside it is the owner's."""
        span = value.span
        return self.add(d.Def(self.name_for(owner), tuple(parameters), (), (), value, span=span, extent=span))

    def procedure(self, owner: str, parameters: Sequence[e.Variable], body: Sequence[s.Line], span: Span) -> str:
        name = self.name_for(owner)
        return self.add(d.Procedure(name, tuple(parameters), b.block(body), span=span, extent=span)).name

    @property
    def players(self) -> ty.Type:
        players = self.written.players
        assert players is not None
        return players

    @property
    def active(self) -> d.State:
        return self.state(ACTIVE, b.optional(self.players), self.span, role="active", label="active")

    @cached_property
    def most_rounds(self) -> int | None:
        """Of all the loops together, if they are all counted."""
        loops = [node.count and self.extremes(node.count) for node in self.nodes if isinstance(node, Rounds)]
        return sum(max(0, ends[1]) for ends in loops if ends) if all(loops) else None

    @property
    def round(self) -> d.State:
        ends = hull(self.extremes(node.count) for node in self.nodes if isinstance(node, Rounds) and node.count)
        type_ = b.counts(0, max(0, ends[1]), self.span) if ends else ty.NUMBER
        return self.state(ROUND, type_, self.span, role="round", label="round")

    def extremes(self, value: e.Expr) -> Extremes:
        return extremes(value, self.written.by_name, self.known)

    def storable(self, type_: ty.Type, ends: Extremes = None) -> ty.Type:
        """A type that holds the same values or more, and whose bounds do not change in play."""
        inner = ty.without_none(type_)
        if not ty.is_numeric(inner):
            return type_
        if isinstance(inner, ty.RangeType) and all(isinstance(x, _FIXED) for x in walk((inner.low, inner.high))):
            return type_
        ends = ends or type_extremes(inner, self.written.by_name, self.known)
        wider = b.counts(*ends, self.span) if ends else ty.NUMBER
        return wider if inner is type_ else ty.OptionalType(wider)

    def listable(self, type_: ty.Type, span: Span) -> ty.Type:
        wider = self.storable(type_)
        if ty.without_none(wider) == ty.NUMBER:
            message = "The checker cannot tell how far this can range."
            mend = "Give it a range of plain numbers, and put the limit in a `require` or an `if`."
            raise Refusal([Finding("type", span.source.name, message, span, mend=mend)])
        return wider


def default_of(type_: ty.Type, span: Span) -> e.Expr:
    match type_:
        case ty.OptionalType():
            return b.nothing(span)
        case ty.PointType():
            return b.constant(ty.Point(0, 0), type_, span)
        case ty.BoolType():
            return b.truth(False, span)
        case ty.RangeType(low=low):
            return low
        case ty.PlaceType(runs=(run, *_)):
            return b.constant(run.first, type_, span)
    return b.constant(0, type_, span)


def call(function: d.Def, *arguments: e.Expr) -> e.Expr:
    return e.Call(function.name, arguments, type=function.result.type, span=function.span)


def player_range(players: ty.Type, span: Span) -> tuple[e.Expr, e.Expr]:
    """The first player, and how many there are."""
    if isinstance(players, ty.RangeType):
        return players.low, b.calculate(b.calculate(players.high, "-", players.low), "+", 1)
    assert isinstance(players, ty.EnumType)
    return b.number(0, span), b.number(len(players.members), span)


def seated_after(player: e.Expr, seats: e.Expr | int, players: ty.Type) -> e.Expr:
    low, count = player_range(players, player.span)
    if isinstance(players, ty.EnumType):
        return b.calculate(b.calculate(player, "+", seats), "mod", count, players)
    offset = b.calculate(b.calculate(b.calculate(player, "-", low), "+", seats), "mod", count)
    return b.calculate(offset, "+", low, players)
