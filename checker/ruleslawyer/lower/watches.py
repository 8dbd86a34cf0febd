"""The findings that a state of play shows by itself."""

from collections.abc import Iterator
from dataclasses import replace

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.lower import build as b
from ruleslawyer.lower.expressions import Expressions
from ruleslawyer.lower.places import is_one_of
from ruleslawyer.model import statements as ms
from ruleslawyer.model.catalogue import is_place, overlap
from ruleslawyer.model.extremes import type_extremes


def left_behind(lower: Expressions, is_settled: e.Expr) -> Iterator[d.Watch]:
    program, catalogue, places = lower.program, lower.catalogue, lower.places
    removed = catalogue.named["removed"]
    gone = [ms.kind_of(x.things) for x in program.nodes if isinstance(x, ms.Remove)]
    gone += [ms.kind_of(x.things) for x in program.nodes if isinstance(x, ms.Relocate) and _names(x.places[0], removed)]
    for family in catalogue.families:
        holders = [x for x in catalogue.holders_of(family.type) if any(overlap(x.type, kind) for kind in gone)]
        declared = places.declared(family)
        span, holding = declared.span, catalogue.joined(holder.type for holder in holders)

        def has_gone(holder: e.Expr, holding: ty.PlaceType = holding) -> e.Expr:
            is_removed = b.compare(places.place_of(replace(holder, type=holding)), "==", catalogue.removed)
            return b.all_of([is_one_of(holder, holding), is_removed], holder.span)

        for kind in dict.fromkeys(run.kind for run in family.runs) if holders else ():
            piece = e.Variable(
                kind, replace(family.type, runs=tuple(x.run for x in family.runs if x.kind == kind)), span
            )
            test = b.all_of([is_settled, b.once(places.place_of(b.local(piece)), has_gone)], span)
            host = declared.host and all(places.declared(x).host and not places.declared(x).amended for x in holders)
            yield d.Watch(
                program.name_for(kind), "left-behind", kind, (piece,), test, span=span, extent=span, host=host
            )


def _names(place: e.Expr, pile: ty.PlaceType) -> bool:
    """Going where some other piece is removes nothing that was not gone already."""
    return is_place(place.type) and isinstance(place, e.Literal | e.Conditional) and overlap(place.type, pile)


def cannot_win(lower: Expressions, is_over: e.Expr) -> Iterator[d.Watch]:
    program = lower.program
    players, outcomes = program.written.players, program.written.all(d.Outcome)
    if players is None or not outcomes:
        return
    ends = type_extremes(players, program.written.by_name) or (0, -1)
    names = (
        dict(enumerate(players.members))
        if isinstance(players, ty.EnumType)
        else {n: str(n) for n in range(ends[0], ends[1] + 1)}
    )
    span = program.written.by_name["Player"].span
    for value, name in names.items():
        player = b.constant(value, players, span)
        plays = lower.is_of_type(b.number(value, span), players)
        possible = [
            x for x in outcomes if x.winner and not (isinstance(x.winner, e.Literal) and x.winner.value != value)
        ]
        wins = b.any_of((b.read(lower.tallies.winners(outcome), player) for outcome in possible), span)
        test = b.all_of([is_over, plays, wins], span) if possible else wins
        yield d.Watch(program.name_for(name), "cannot-win", name, (), test, wanted=True, span=span, extent=span)


def cut_route(route: d.Route, is_settled: e.Expr) -> d.Watch:
    """For a route whose ends are set in play. It is core already."""
    span = route.span
    joined = e.PathQuery("connected", (route.start, route.goal), route.via, type=ty.BOOL, span=span)
    test = b.all_of([is_settled, *(line.test for line in route.given), b.negated(joined)], span)
    subject = d.written_name(route.name)
    return d.Watch(route.name, "no-route", subject, (), test, span=span, extent=route.extent, host=route.host)
