"""Whether an `assume` leaves anything to check."""

from collections.abc import Collection
from dataclasses import replace

from ruleslawyer.checks.faults import check_faults
from ruleslawyer.checks.inquiry import Inquiry
from ruleslawyer.checks.queries import anything, value_query
from ruleslawyer.checks.sweep import Sweep
from ruleslawyer.findings import Finding, Label
from ruleslawyer.model.declarations import Assumption
from ruleslawyer.model.reads import Reads, reads
from ruleslawyer.runtime.worlds import with_assumptions


def check_assumption(inquiry: Inquiry, assumption: Assumption) -> None:
    scenario = inquiry.scenario
    needed = with_assumptions(reads(scenario, assumption))
    linked = [each for each in scenario.all(Assumption) if each.name in needed.names]
    earlier, later = linked[: linked.index(assumption)], linked[linked.index(assumption) + 1 :]
    inquiry.rests_on = {each.name for each in earlier}
    check_faults(inquiry, _without(needed, [assumption]), value_query(scenario, assumption))
    sweep, query = Sweep(inquiry, _without(needed, later)), anything(assumption.name, assumption.span)
    if sweep.first(lambda world: inquiry.engine.satisfy(world, query)):
        inquiry.case_found("vacuous-claim", assumption.name, sweep.standing.engine)
        return
    finding = Finding(
        "vacuous-claim",
        assumption.name,
        f"`{assumption.name}` leaves nothing to check: no value of a param and no board fits it.",
        assumption.span,
        "this is never true",
        tuple(Label(each.span, "given this") for each in earlier),
        mend="Loosen the assumption, or widen the params or add a board so that something fits it.",
    )
    inquiry.no_case_found(finding, f"`{assumption.name}` leaves anything to check", sweep.standing)


def _without(needed: Reads, assumptions: Collection[Assumption]) -> Reads:
    kept = tuple(each for each in needed.scenario.declarations if each not in assumptions)
    return Reads(replace(needed.scenario, declarations=kept), needed.names)
