"""`deploy`: pieces are placed one after another."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.lower import build as b
from ruleslawyer.lower import pointing, script, wording
from ruleslawyer.lower.choosing import Offer, blocked, first_player, offered, picked
from ruleslawyer.lower.expressions import Expressions
from ruleslawyer.lower.moving import has_room, put, some_of, whole_count
from ruleslawyer.lower.places import is_one_of
from ruleslawyer.lower.program import default_of, player_range, seated_after
from ruleslawyer.lower.statements import Statements
from ruleslawyer.model import expressions as m
from ruleslawyer.model import statements as ms
from ruleslawyer.model.catalogue import Family, runs_of


def deploy(self: Statements, line: ms.Deploy) -> list[s.Line]:
    return _Deployment(self, line).lines()


class _Deployment:
    def __init__(self, statements: Statements, line: ms.Deploy) -> None:
        self.statements, self.line, self.span = statements, line, line.span
        self.lower, self.program = statements.lower, statements.program
        self.group = line.things.group if isinstance(line.things, ms.Some) else line.things
        self.kind = self.group.it.type
        self.most = sum(run.most for run in runs_of(self.kind))
        self.pending = self.program.scratch(ty.BOOL, self.span, [self.kind])
        self.left = b.read(self.program.scratch(b.counts(0, self.most, self.span), self.span))
        self.is_open_ended = isinstance(line.things, ms.Some) and line.things.count is None

    def lines(self) -> list[s.Line]:
        line, span, statements = self.line, self.span, self.statements
        wanted = line.things.count if isinstance(line.things, ms.Some) else None
        lines, count = statements.kept(self.lower(wanted) if wanted else b.number(self.most, span))
        lines += b.for_all([self.kind], lambda x: [b.assign(b.read(self.pending, x), self._is_waiting(x))], span)
        lines.append(b.assign(self.left, whole_count(statements, count, self.most, span)))
        if isinstance(line.placer, ms.TakingTurns):
            lines += self._taking_turns(line.placer)
        elif line.placer == "nobody" and not self.is_open_ended:
            lines += self._by_nobody(wanted is not None)
        else:
            noting, placer = statements.kept(self.lower(line.placer)) if isinstance(line.placer, e.Expr) else ([], None)
            anyone = lambda _: b.truth(True, span)  # noqa: E731
            lines += [*noting, script.Loop(self._goes_on(anyone), self._one(placer or line.placer, anyone), span=span)]
        lines += [*self._giving_up(lambda _: b.truth(True, span)), b.assign(self.left, 0)]
        for each in line.at_last:
            lines += b.branch(
                b.negated(self.lower(each.test)), [blocked(statements, wording.NOT_MET_AT_LAST, each.span)]
            )
        return lines

    def _is_waiting(self, piece: e.Expr) -> e.Expr:
        """The pieces of an option that does not hold stay aside."""
        lower, span, catalogue = self.lower, self.span, self.program.catalogue
        tests = [] if self.group.says_where else [b.compare(lower.places.place_of(piece), "==", catalogue.aside)]
        for family in catalogue.families_in(self.kind):
            if option := lower.places.declared(family).option:
                tests.append(b.any_of([b.negated(is_one_of(piece, family.type)), lower(option)], span))
        return b.all_of([*tests, lower.belongs(self.group, piece)], span)

    def _goes_on(self, is_own: Callable[[e.Expr], e.Expr]) -> e.Expr:
        has_one = b.over(
            "any", [self.kind], lambda x: b.all_of([b.read(self.pending, x), is_own(x)], self.span), self.span
        )
        return b.all_of([b.compare(self.left, ">", 0), has_one], self.span)

    def _giving_up(self, is_own: Callable[[e.Expr], e.Expr]) -> list[s.Line]:
        return b.for_all(
            [self.kind], lambda x: b.branch(is_own(x), [b.assign(b.read(self.pending, x), False)]), self.span
        )

    def _offer(self, is_own: Callable[[e.Expr], e.Expr]) -> Offer:
        line, span = self.line, self.span
        families = self.program.catalogue.families_in(self.kind)
        parts = max((family.parts for family in families), key=len) if line.among.tiles and not line.place else ()
        variables = [e.Variable(self.group.it.span.text, self.kind, span)]
        is_on_field = bool(line.among.runs) and line.among == self.program.catalogue.field
        picks = self._picks() if is_on_field or (line.place and line.place.type == ty.POINT) else {}
        variables += [
            e.Variable(name, _widest([x.type for x in states.values()]), span) for name, states in picks.items()
        ]
        if is_on_field:
            variables.append(e.Variable("point", ty.POINT, span))
        elif parts:
            variables += [e.Variable(part, ty.TILE, span) for part in parts]
        elif not line.place:
            variables.append(e.Variable("place", line.among if line.among.runs else ty.TILE, span))

        def places_of(piece: e.Expr, chosen: Sequence[e.Expr]) -> Sequence[e.Expr]:
            return [self.lower.with_values({line.it: piece})(line.place)] if line.place else chosen

        def supposing(piece: e.Expr, values: Sequence[e.Expr]) -> Expressions:
            fields = dict(zip(picks, values, strict=False))
            return self.lower.with_values({line.it: piece}).supposing(
                piece, places_of(piece, values[len(picks) :]), **fields
            )

        def aiming(piece: e.Expr, *values: e.Expr) -> tuple[Expressions, pointing.Aim]:
            tests = [each.test for each in line.requires]
            return supposing(piece, values), pointing.Aim(tests, self._is_it, b.local(line.it), True)

        def is_legal(piece: e.Expr, *values: e.Expr) -> list[e.Expr]:
            chosen, lower = values[len(picks) :], supposing(piece, values)
            room = b.once(
                places_of(piece, chosen)[0], lambda place: has_room(lower if picks else self.lower, piece, place, span)
            )
            fitting = [self._suits(piece, value, states) for states, value in zip(picks.values(), values, strict=False)]
            tests = [b.read(self.pending, piece), is_own(piece), *fitting, *self._in_a_row(piece, chosen), room]
            return [*tests, *(lower(each.test) for each in line.requires)]

        def then(piece: e.Expr, *values: e.Expr) -> list[s.Line]:
            chosen = values[len(picks) :]
            noting, place = self.statements.kept(places_of(piece, chosen)[0])
            place, point = self.lower.places.parted(place)
            for states, value in zip(picks.values(), values, strict=False):
                for family, state in states.items():
                    noting += b.branch(is_one_of(piece, family.type), [b.assign(b.read(state, piece), value)])
            counting = [b.assign(b.read(self.pending, piece), False), b.assign(self.left, 1, "-=")]
            return [*noting, *put(self.lower, piece, [place, *chosen[1:]], span, point=point), *counting]

        return Offer(variables, is_legal, then, aiming)

    def _is_it(self, value: e.Expr) -> bool:
        value = value.operands[0] if isinstance(value, m.Measure) and value.name == "point" else value
        return isinstance(value, e.Local) and value.variable is self.line.it

    def _picks(self) -> dict[str, dict[Family, d.State]]:
        """The facing and the sizes, which the placer picks too, each with its state in the families that have it."""
        picks: dict[str, dict[Family, d.State]] = {}
        for family in self.program.catalogue.families_in(self.kind):
            for name in self.lower.places.declared(family).body.picked:
                picks.setdefault(name, {})[family] = self.lower.places.field_state(family, name)
        return picks

    def _suits(self, piece: e.Expr, value: e.Expr, states: Mapping[Family, d.State]) -> e.Expr:
        """A piece that has no such field takes the first value, so that it is offered once."""
        first = b.compare(value, "==", default_of(value.type, self.span))
        return self.lower.places.by_family(
            piece,
            lambda family, _: self.lower.is_of_type(value, states[family].type),
            lambda _: first,
            ty.BOOL,
            list(states),
        )

    def _in_a_row(self, piece: e.Expr, tiles: Sequence[e.Expr]) -> list[e.Expr]:
        """Each part stands next to the one before it. A piece with fewer parts has no use for the last tiles."""
        tests = []
        for position, (before, tile) in enumerate(pairwise(tiles), 1):
            having = [x.type for x in self.program.catalogue.families_in(self.kind) if len(x.parts) > position]
            joins = [
                b.apply("adjacent", ty.BOOL, before, tile),
                *(b.compare(tile, "!=", x) for x in tiles[: position - 1]),
            ]
            has_part = is_one_of(piece, self.program.catalogue.joined(having))
            tests.append(b.choice(has_part, b.all_of(joins, self.span), b.compare(tile, "==", before)))
        return tests

    def _one(self, placer: ms.Chooser | ms.TakingTurns, is_own: Callable[[e.Expr], e.Expr]) -> list[s.Line]:
        assert not isinstance(placer, ms.TakingTurns)
        offer, span = self._offer(is_own), self.span
        if self.is_open_ended:
            return picked(self.statements, placer, [offer, Offer([], list, lambda: self._giving_up(is_own))], span)
        otherwise = (
            self._giving_up(is_own) if self.line.if_possible else [blocked(self.statements, wording.NOWHERE, span)]
        )
        return offered(self.statements, placer, offer, otherwise, span, is_needed=not self.line.if_possible)

    def _by_nobody(self, is_counted: bool) -> list[s.Line]:
        """Which piece goes first is no doubt of its own: only which are taken, and where each goes."""
        span, lines = self.span, list[s.Line]()
        if is_counted:
            source = m.Inside(b.nothing(span), b.nothing(span), True, type=ty.BOOL, span=span)
            group = self.group if self.group.says_where else replace(self.group, tests=(*self.group.tests, source))
            lines, chosen = some_of(self.statements, group, lambda x: b.read(self.pending, x), self.left, span)

            def keeping(piece: e.Expr) -> list[s.Line]:
                return [
                    b.assign(b.read(self.pending, piece), b.read(chosen, piece)),
                    b.assign(b.read(chosen, piece), False),
                ]

            lines += b.for_all([self.kind], keeping, span)
        piece = e.Variable(self.group.it.span.text, self.kind, span)
        body = self._one("nobody", lambda x: b.compare(x, "==", b.local(piece)))
        return [*lines, *self.statements.each(piece, lambda x: b.read(self.pending, x), body, span, any_order=True)]

    def _taking_turns(self, turns: ms.TakingTurns) -> list[s.Line]:
        span, statements, players = self.span, self.statements, self.program.players
        lines, start = statements.kept(self.lower(turns.order.value)) if turns.order else first_player(statements, span)
        is_listed = bool(turns.order and turns.order.word == "in")
        seats = b.apply("length", ty.NUMBER, start) if is_listed else player_range(players, span)[1]
        seat = e.Variable("seat", ty.RangeType(b.number(0, span), player_range(players, span)[1]), span)
        placer, placed = (
            e.Variable("placer", players, span),
            e.Variable("placed", b.counts(0, turns.at_a_time, span), span),
        )

        def is_owned_by(piece: e.Expr, player: e.Expr) -> e.Expr:
            owner = self.lower(m.OwnerOf(piece, type=b.optional(players), span=span))
            return b.once(owner, lambda x: b.any_of([b.is_none(x), b.compare(x, "==", player)], span))

        def player_at(seat: e.Expr) -> e.Expr:
            return b.apply("nth", players, start, seat) if is_listed else seated_after(start, seat, players)

        def is_own(piece: e.Expr) -> e.Expr:
            return is_owned_by(piece, b.local(placer))

        def has_a_placer(piece: e.Expr) -> e.Expr:
            every = ty.RangeType(b.number(0, span), b.calculate(seats, "-", 1))
            return (
                b.over("any", [every], lambda x: is_owned_by(piece, player_at(x)), span)
                if is_listed
                else b.truth(True, span)
            )

        go = b.branch(self._goes_on(is_own), self._one(b.local(placer), is_own))
        if turns.at_a_time > 1:
            has_more = b.all_of([b.compare(b.local(placed), "<", turns.at_a_time), self._goes_on(is_own)], span)
            again = [b.let(placed, b.calculate(b.local(placed), "+", 1)), *self._one(b.local(placer), is_own)]
            go = [b.let(placed, b.number(0, span)), script.Loop(has_more, again, span=span)]
        passing = [
            b.let(placer, player_at(b.local(seat))),
            b.let(seat, b.calculate(b.calculate(b.local(seat), "+", 1), "mod", seats)),
        ]
        return [
            *lines,
            b.let(seat, b.number(0, span)),
            script.Loop(self._goes_on(has_a_placer), [*passing, *go], span=span),
        ]


def _widest(types: Sequence[ty.Type]) -> ty.Type:
    ranges = [each for each in types if isinstance(each, ty.RangeType)]
    if len(ranges) < 2:
        return types[0]
    return ty.RangeType(
        b.apply("min", ty.NUMBER, *(x.low for x in ranges)), b.apply("max", ty.NUMBER, *(x.high for x in ranges))
    )
