"""The writer's expressions as the core's."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any

from ruleslawyer import limits
from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.core.reads import reads
from ruleslawyer.lower import build as b
from ruleslawyer.lower import tallies, wording
from ruleslawyer.lower.places import Places, is_one_of
from ruleslawyer.lower.program import Program, call, player_range, seated_after
from ruleslawyer.lower.rewriting import Rewriter
from ruleslawyer.model import expressions as m
from ruleslawyer.model.catalogue import Family, runs_of
from ruleslawyer.model.declarations import Zone
from ruleslawyer.sources import Span

_NO_WAY = 1_000 * limits.BOARD_TILES


class Expressions(Rewriter):
    """Call it on any node. A copy from `with_values` or `supposing` reads some things differently."""

    def __init__(self, program: Program) -> None:
        super().__init__()
        self.program, self.catalogue = program, program.catalogue
        self.places = Places(program, self)
        self.values: Mapping[e.Variable | e.Expr, e.Expr] = {}
        """What stands for a local, or for one whole expression."""
        self.tried: Mapping[str, Callable[[Sequence[e.Expr], e.Expr], e.Expr]] = {}
        """For a setup variable that is being chosen: its value, from its indexes and what it holds so far."""
        self.tallies = tallies.Tallies(program)
        self._conditions: dict[str, d.Def] = {}

    def with_values(self, values: Mapping[Any, e.Expr]) -> Expressions:
        other = copy(self)
        other.values, other._copies = {**self.values, **values}, dict(self._copies)
        return other

    def supposing(self, piece: e.Expr, places: Sequence[e.Expr]) -> Expressions:
        other = self.with_values({})
        other.places = self.places.supposing(piece, places)
        return other

    def special(self, node: Any) -> Any:
        if isinstance(node, e.Expr) and (
            found := self.values.get(node.variable if isinstance(node, e.Local) else node)
        ):
            return found if found.span is node.span else replace(found, span=node.span)
        handler = _HANDLERS.get(type(node))
        return handler and handler(self, node)

    def bound(
        self, variables: Sequence[e.Variable], values: Sequence[e.Expr], body: Callable[[Expressions], e.Expr]
    ) -> e.Expr:
        """`values` are core already. Each is worked out once, in order."""
        if not variables:
            return body(self)
        return b.once(values[0], lambda x: self.with_values({variables[0]: x}).bound(variables[1:], values[1:], body))

    def belongs(self, group: m.Group, piece: e.Expr) -> e.Expr:
        def tests(inner: Expressions) -> e.Expr:
            it = inner.values[group.it]
            first = [is_one_of(it, group.it.type), *([inner.places.is_on_table(it)] if group.on_table else [])]
            return b.all_of([*first, *map(inner, group.tests)], group.span)

        return self.bound([group.it], [piece], tests)

    def count(self, group: m.Group) -> e.Expr:
        return b.over("count", [group.it.type], lambda piece: self.belongs(group, piece), group.span)

    def condition_of(self, outcome: d.Outcome) -> e.Expr:
        """Whether it holds for some arguments. A fault in it is its own."""
        if outcome.name not in self._conditions:
            plain = Expressions(self.program)
            plain.tallies, plain._conditions = self.tallies, self._conditions

            def holds(*arguments: e.Expr) -> e.Expr:
                inner = plain.with_values(dict(zip(outcome.parameters, arguments, strict=True)))
                return b.all_of((inner(line.test) for line in outcome.when), outcome.span)

            types = [plain(parameter.type) for parameter in outcome.parameters]
            self._conditions[outcome.name] = self.program.define(
                outcome.name, (), b.over("any", types, holds, outcome.span)
            )
        return call(self._conditions[outcome.name])

    def is_read_as(self, reading: str, meaning: int, span: Span) -> e.Expr:
        declared = self.program.written.get(d.Reading, reading)
        if declared.settled is not None:
            return b.truth(declared.settled == meaning, span)
        option = e.SettingRef(reading, type=declared.type, span=span)
        return b.compare(option, "==", b.constant(meaning, declared.type, span))

    def _by_parts(
        self, reading: str | None, tests: Sequence[e.Expr], span: Span, *, can_be_all: bool = False
    ) -> e.Expr:
        """The first test is that of the first parts."""
        if reading is None or len(tests) == 1:
            return tests[0]
        result = b.any_of(tests, span)
        if can_be_all and len(self.program.written.get(d.Reading, reading).type.members) > 2:
            result = b.choice(self.is_read_as(reading, 2, span), b.all_of(tests, span), result)
        return b.choice(self.is_read_as(reading, 1, span), tests[0], result)

    def _parts(self, piece: e.Expr, reading: str | None, *, through_holders: bool = False) -> range:
        return range(self.catalogue.most_parts(piece.type, through_holders=through_holders) if reading else 1)

    def _group_query(self, node: m.GroupQuery) -> e.Expr:
        group, span, places = node.group, node.span, self.places
        match node.name:
            case "count":
                return replace(self.count(group), span=span)
            case "any" | "no":
                found = b.over("any", [group.it.type], lambda piece: self.belongs(group, piece), span)
                return found if node.name == "any" else b.negated(found)
            case "count_at_start":
                return self.tallies.at_start(self.count(group), group.it.type)
            case "count_in_game":

                def is_in_game(piece: e.Expr) -> e.Expr:
                    aside, removed = b.number(self.catalogue.aside, span), self.catalogue.removed
                    gone = b.compare(aside, "<=", places.ground(piece), "<=", removed)
                    return b.all_of([b.negated(gone), self.belongs(replace(group, on_table=False), piece)], span)

                return b.over("count", [group.it.type], is_in_game, span)

        def only(count: e.Expr) -> e.Expr:
            none = b.fail("invalid-value", wording.NO_MEMBER, span, type_=node.type)
            several = b.fail("undecided", wording.SEVERAL_MEMBERS, span, count, type_=node.type)
            member = b.first_of(group.it.type, lambda piece: self.belongs(group, piece), span)
            return b.choice(b.compare(count, "==", 1), member, b.choice(b.compare(count, "==", 0), none, several))

        return b.once(self.count(group), only)

    def _owner(self, node: m.OwnerOf) -> e.Expr:
        span, players = node.span, self.program.players

        def owner(family: Family, piece: e.Expr) -> e.Expr:
            if written := self.places.declared(family).owner:
                return self(written)

            def by_run(piece: e.Expr) -> e.Expr:
                runs = [run for run in family.runs if run.run in runs_of(piece.type)]
                owners = [
                    b.nothing(span) if run.owner is None else b.constant(run.owner, players, span) for run in runs
                ]
                result = owners[-1]
                for run, own in reversed(list(zip(runs, owners[:-1], strict=False))):
                    if run.owner != runs[-1].owner or isinstance(result, e.Conditional):
                        result = b.choice(b.compare(piece, "<", run.run.first + run.run.most), own, result, players)
                return result

            return b.once(piece, by_run)

        return self.places.by_family(self(node.piece), owner, lambda _: b.nothing(span), node.type)

    def _pile(self, node: m.PileOf) -> e.Expr:
        first = self.catalogue.hands[node.name].runs[0].first - self.catalogue.first_player

        def pile(player: e.Expr) -> e.Expr:
            code, players = b.calculate(player, "+", first, node.type), self.program.players
            if not isinstance(players, ty.RangeType):
                return code
            failure = b.fail("invalid-value", wording.NO_PLAYER, node.span, player, type_=node.type)
            return b.choice(self.is_of_type(player, players), code, failure)

        return b.once(self(node.player), pile)

    def is_of_type(self, value: e.Expr, type_: ty.Type) -> e.Expr:
        """It may read the value several times."""
        if isinstance(value.type, ty.OptionalType):
            inner = self.is_of_type(b.present(value), ty.without_none(type_))
            return b.choice(b.is_none(value), b.truth(isinstance(type_, ty.OptionalType), value.span), inner)
        type_ = ty.without_none(type_)
        if isinstance(type_, ty.RangeType) and type_ != value.type:
            is_whole = b.compare(b.apply("floor", ty.NUMBER, value), "==", value)
            tests = [b.compare(type_.low, "<=", value, "<=", type_.high)]
            return b.all_of(tests if self.program.extremes(value) else [*tests, is_whole], value.span)
        return is_one_of(value, type_) if isinstance(type_, ty.PlaceType | ty.TileType) else b.truth(True, value.span)

    def _inside(self, node: m.Inside) -> e.Expr:
        region, span = node.region, node.span
        is_tile_kind = isinstance(region, e.Expr) and isinstance(region.type, ty.EnumType)

        def holds(spot: e.Expr, value: e.Expr | None) -> e.Expr:
            if isinstance(region, m.Group):
                return self.belongs(region, spot)
            if value is None:
                assert isinstance(region, ty.PlaceType)
                return b.once(spot, lambda place: is_one_of(place, region))
            if not is_tile_kind:
                return b.compare(spot, "==", value)

            def is_of_kind(tile: e.Expr) -> e.Expr:
                kind = b.apply("kind", value.type, replace(tile, type=ty.TILE))
                return b.all_of([is_one_of(tile, ty.TILE), b.compare(kind, "==", value)], span)

            return b.once(spot, is_of_kind)

        def test(subject: e.Expr, value: e.Expr | None) -> e.Expr:
            parts = self._parts(subject, node.part)
            spots = [self.places.place_of(subject, part) for part in parts] if node.by_place else [subject]
            return self._by_parts(node.part, [holds(spot, value) for spot in spots], span, can_be_all=is_tile_kind)

        if not isinstance(region, e.Expr):
            return b.once(self(node.subject), lambda subject: test(subject, None))
        if node.part is None and not node.subject.rolls:
            return test(self(node.subject), self(region))
        return b.once(self(node.subject), lambda subject: b.once(self(region), lambda value: test(subject, value)))

    def _in_zone(self, node: m.InZone) -> e.Expr:
        zone, span = self.program.written.get(Zone, node.zone), node.span

        def test(inner: Expressions) -> e.Expr:
            it = inner.values[zone.it]
            parts = self._parts(it, node.part)
            views = [inner.supposing(it, [self.places.place_of(it, part)]) for part in parts] if node.part else [inner]
            tests = self._by_parts(node.part, [view(zone.test) for view in views], span, can_be_all=True)
            return b.all_of([self.places.is_on_table(it), tests], span)

        return self.bound([zone.it, *zone.parameters], self((node.subject, *node.arguments)), test)

    def _between(self, node: m.With | m.Separation, measure: Callable[[e.Expr, e.Expr], e.Expr]) -> list[e.Expr]:
        """For each pair of parts. Both sides must be locals or constants by now."""
        left, right, ground = self(node.left), self(node.right), self.places.ground

        def measured(one: int, other: int) -> e.Expr:
            return b.once(
                ground(left, one), lambda here: b.once(ground(right, other), lambda there: measure(here, there))
            )

        ones, others = (self._parts(side, node.part, through_holders=True) for side in (left, right))
        return [measured(one, other) for one in ones for other in others]

    def _sides(self, node: m.With | m.Separation, use: Callable[[Expressions, e.Expr, e.Expr], e.Expr]) -> e.Expr:
        def both(left: e.Expr, right: e.Expr) -> e.Expr:
            return use(self.with_values({node.left: left, node.right: right}), left, right)

        return b.once(self(node.left), lambda left: b.once(self(node.right), lambda right: both(left, right)))

    def _with(self, node: m.With) -> e.Expr:
        def together(here: e.Expr, there: e.Expr) -> e.Expr:
            return b.all_of([b.compare(here, "==", there), self.places.is_table(here)], node.span)

        def test(inner: Expressions, left: e.Expr, right: e.Expr) -> e.Expr:
            shared = self._by_parts(node.part, inner._between(node, together), node.span)
            if not set(self.catalogue.families_in(left.type)) & set(self.catalogue.families_in(right.type)):
                return shared
            return b.all_of([b.compare(left, "!=", right), shared], node.span)

        return self._sides(node, test)

    def _separation(self, node: m.Separation) -> e.Expr:
        span = node.span

        def steps(here: e.Expr, there: e.Expr) -> e.Expr:
            ends = (replace(here, type=ty.TILE), replace(there, type=ty.TILE))
            joined = e.PathQuery("connected", ends, type=ty.BOOL, span=span)
            is_way = b.all_of([is_one_of(here, ty.TILE), is_one_of(there, ty.TILE), joined], span)
            return b.choice(is_way, e.PathQuery("steps", ends, type=ty.NUMBER, span=span), b.number(_NO_WAY, span))

        def least(inner: Expressions, *_: e.Expr) -> e.Expr:
            first, *others = inner._between(node, steps)
            if not others or not node.part:
                return first
            return b.choice(self.is_read_as(node.part, 1, span), first, b.apply("min", ty.NUMBER, first, *others))

        return self._sides(node, least)

    def _progress(self, node: m.Progress) -> e.Expr:
        if node.name in ("active", "round"):
            return b.read(self.program.active if node.name == "active" else self.program.round, span=node.span)
        return b.read(self.tallies.completed(node.name), span=node.span)

    def _opponent(self, node: m.Opponent) -> e.Expr:
        players = self.program.players
        if isinstance(players, ty.EnumType):
            return seated_after(self(node.player), 1, players)

        def other(player: e.Expr) -> e.Expr:
            failure = b.fail("invalid-value", wording.NO_OPPONENT, node.span, player, type_=players)
            two_play = b.compare(player_range(players, node.span)[1], "==", 2)
            return b.choice(two_play, seated_after(player, 1, players), failure)

        return b.once(self(node.player), other)

    def _won(self, node: m.Won) -> e.Expr:
        records = [self.tallies.winners(x) for x in self.program.written.all(d.Outcome) if x.result == "win"]
        return b.once(self(node.player), lambda player: b.any_of((b.read(x, player) for x in records), node.span))

    def _word(self, node: m.WordUse) -> e.Expr:
        def meant(inner: Expressions) -> e.Expr:
            if node.reading is None:
                return inner(node.meanings[0])
            *earlier, result = map(inner, node.meanings)
            for position, meaning in reversed(list(enumerate(earlier))):
                result = b.choice(self.is_read_as(node.reading, position, node.span), meaning, result, self(node.type))
            return result

        return replace(self.bound(node.parameters, self(node.arguments), meant), span=node.span)

    def _setup_variable(self, node: e.SetupRef) -> e.Expr | None:
        if not isinstance(state := self.program.made.get(node.name), d.State) or state.role != "variable":
            return None
        indexes = self(node.indexes)
        value: e.Expr = b.read(state, *indexes, span=node.span)
        value = self.tried[node.name](indexes, value) if node.name in self.tried else value
        return value if isinstance(node.type, ty.OptionalType) else b.present(value)

    def _call(self, node: e.Call) -> e.Expr | None:
        """A def that is asked about what is only supposed is written out, so that it sees the supposition."""
        if not self.places.supposed and not self.tried:
            return None
        callee, arguments = self.program.written.by_name[node.name], self(node.arguments)
        if not isinstance(callee, d.Def) or callee.rolls:
            return None
        is_named = any(isinstance(key, int) for key in self.places.supposed)
        is_tried = bool(self.tried) and bool(reads(self.program.written, callee).names - {callee.name})
        if not (is_named or is_tried or any(map(self.places.is_supposed, arguments))):
            return None

        def after_lets(inner: Expressions, position: int) -> e.Expr:
            if position == len(callee.lets):
                return inner(callee.result)
            let = callee.lets[position]
            return inner.bound([let.variable], [inner(let.value)], lambda then: after_lets(then, position + 1))

        return self.bound(callee.parameters, arguments, lambda inner: after_lets(inner, 0))


_HANDLERS: dict[type, Callable[[Expressions, Any], e.Expr | None]] = {
    m.InGroup: lambda x, node: x.belongs(node.group, x(node.piece)),
    m.GroupQuery: Expressions._group_query,
    m.PlaceOf: lambda x, node: x.places.place_of(x(node.piece), node.part or 0, node.span),
    m.OwnerOf: Expressions._owner,
    m.FieldOf: lambda x, node: x.places.field_of(x(node.piece), node.name, x(node.type), node.span),
    m.PileOf: Expressions._pile,
    m.AsTile: lambda x, node: x.places.tile_of(x(node.place), node.span),
    m.Inside: Expressions._inside,
    m.InZone: Expressions._in_zone,
    m.With: Expressions._with,
    m.Separation: Expressions._separation,
    m.Progress: Expressions._progress,
    m.Opponent: Expressions._opponent,
    m.Won: Expressions._won,
    m.OutcomeHolds: lambda x, node: x.condition_of(x.program.written.get(d.Outcome, node.name)),
    m.WordUse: Expressions._word,
    e.SetupRef: Expressions._setup_variable,
    e.Call: Expressions._call,
}
