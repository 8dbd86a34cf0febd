"""Whether an `assume` leaves anything to check."""

from collections.abc import Collection
from dataclasses import replace

from ruleslawyer.checks.context import CheckContext
from ruleslawyer.checks.faults import check_faults
from ruleslawyer.checks.queries import anything, value_query
from ruleslawyer.checks.sweep import Sweep
from ruleslawyer.core.declarations import Assumption
from ruleslawyer.core.reads import Reads, reads
from ruleslawyer.evidence.kinds import VacuousAssumption
from ruleslawyer.explain.findings import explain
from ruleslawyer.interpreter.configurations import with_assumptions


def check_assumption(context: CheckContext, assumption: Assumption) -> None:
    scenario = context.scenario
    needed = with_assumptions(reads(scenario, assumption))
    linked = [each for each in scenario.all(Assumption) if each.name in needed.names]
    earlier, later = linked[: linked.index(assumption)], linked[linked.index(assumption) + 1 :]
    context.rests_on = {each.name for each in earlier}
    check_faults(context, _without(needed, [assumption]), value_query(scenario, assumption))
    sweep, query = Sweep(context, _without(needed, later)), anything(assumption.name, assumption.span)
    if sweep.first(lambda world: context.engine.satisfy(world, query)):
        context.case_found("vacuous-claim", assumption.name, sweep.confidence.engine)
        return
    finding = explain(VacuousAssumption(assumption.name, tuple(each.name for each in earlier)), scenario)
    context.no_case_found(finding, f"`{assumption.name}` leaves anything to check", sweep.confidence)


def _without(needed: Reads, assumptions: Collection[Assumption]) -> Reads:
    kept = tuple(each for each in needed.scenario.declarations if each not in assumptions)
    return Reads(replace(needed.scenario, declarations=kept), needed.names)
