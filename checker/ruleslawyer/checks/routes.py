"""Whether a way joins the ends of a route after every setup."""

from collections.abc import Iterator
from dataclasses import replace

from ruleslawyer.checks.context import CheckContext
from ruleslawyer.checks.faults import check_faults
from ruleslawyer.checks.queries import negated, value_query
from ruleslawyer.checks.sweep import Sweep
from ruleslawyer.core.declarations import Route
from ruleslawyer.core.reads import reads
from ruleslawyer.english import listed
from ruleslawyer.findings import Finding
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.evaluate import evaluate
from ruleslawyer.interpreter.questions import Case, Query
from ruleslawyer.interpreter.replay import completed_choices, shows
from ruleslawyer.interpreter.tiles import allowed_tiles, board_of
from ruleslawyer.interpreter.witness import witness_of

_MOST_TILES_NAMED = 8


def check_route(context: CheckContext, route: Route) -> None:
    needed, joined = reads(context.scenario, route), value_query(context.scenario, route)
    if check_faults(context, needed, joined):
        return
    cut = replace(joined, value=negated(joined.value))

    def cuts(world: Configuration) -> Iterator[Finding]:
        if case := shows(cut, context.engine.satisfy(world, cut)):
            yield _no_route(route, cut, case)

    sweep = Sweep(context, needed)
    found = sweep.findings(cuts)
    context.conclude("no-route", route.name, f"`{route.name}` always has a way", found, sweep.confidence)


def _no_route(route: Route, query: Query, case: Case) -> Finding:
    frame = case.world.frame(route.name, choices=completed_choices(case.world, query.setups, case.choices))
    tiles, allowed = board_of(frame).tiles, allowed_tiles(route.via, route.span, frame)
    barred = [name for tile, name in enumerate(tiles) if allowed is not None and tile not in allowed]
    because = f", since it may not use {listed(barred, 'or')}" if 0 < len(barred) <= _MOST_TILES_NAMED else ""
    start, goal = (tiles[evaluate(end, frame)] for end in (route.start, route.goal))
    ending = f"No way leads from {start} to {goal}{because}."
    return Finding(
        "no-route",
        route.name,
        f"A legal setup can leave `{route.name}` with no way from its start to its goal.",
        route.span,
        witness=witness_of(case, query.setups, ending=[ending]),
        mend="Have the setup require that the ends are `connected`, or rule such boards out with an `assume`.",
    )
