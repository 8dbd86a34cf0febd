"""Whether a way joins the ends of a route after every setup."""

from collections.abc import Iterator
from dataclasses import replace

from ruleslawyer.checks.context import CheckContext
from ruleslawyer.checks.faults import check_faults
from ruleslawyer.checks.queries import negated, value_query
from ruleslawyer.checks.sweep import Sweep
from ruleslawyer.core.declarations import Route
from ruleslawyer.core.reads import reads
from ruleslawyer.evidence.kinds import NoRoute
from ruleslawyer.explain.findings import explain
from ruleslawyer.findings import Finding
from ruleslawyer.interpreter.cases import example_of
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.replay import shows


def check_route(context: CheckContext, route: Route) -> None:
    needed, joined = reads(context.scenario, route), value_query(context.scenario, route)
    if check_faults(context, needed, joined):
        return
    cut = replace(joined, value=negated(joined.value))

    def cuts(world: Configuration) -> Iterator[Finding]:
        if case := shows(cut, context.engine.satisfy(world, cut)):
            yield explain(NoRoute(example_of(case, cut.setups), route.name), context.scenario)

    sweep = Sweep(context, needed)
    found = sweep.findings(cuts)
    context.conclude("no-route", route.name, f"`{route.name}` always has a way", found, sweep.confidence)
