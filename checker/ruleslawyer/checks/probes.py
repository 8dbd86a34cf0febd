"""The claims and watches about play, as conditions to test in its states."""

from collections.abc import Sequence
from dataclasses import replace

from ruleslawyer.checks.claims import broken_claim
from ruleslawyer.checks.queries import telling_case
from ruleslawyer.core.declarations import Claim, Setup, Watch
from ruleslawyer.core.reads import reads
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.evidence.kinds import Watched
from ruleslawyer.explain.faults import fault_finding
from ruleslawyer.explain.findings import explain
from ruleslawyer.findings import Finding
from ruleslawyer.interpreter.cases import example_of
from ruleslawyer.interpreter.questions import Case, Query
from ruleslawyer.interpreter.replay import replay_query, shows
from ruleslawyer.values.faults import DoesNotReplay


def probed_in_play(scenario: Scenario) -> list[Claim | Watch]:
    return [*(claim for claim in scenario.all(Claim) if reads(scenario, claim).state), *scenario.all(Watch)]


def is_wanted(probed: Claim | Watch) -> bool:
    """Whether the finding is that no state shows it, and not that one does."""
    return probed.kind == "possible" if isinstance(probed, Claim) else probed.wanted


def probe_of(probed: Claim | Watch, setups: Sequence[Setup]) -> Query:
    query = Query(probed.name, probed.parameters, (), probed.test, tuple(setups))
    return replace(query, given=probed.given, value=telling_case(probed)) if isinstance(probed, Claim) else query


def probe_finding(query: Query, case: Case, fault: tuple[str, str] | None = None) -> Finding:
    """For a case in which the probe is true, or meets the fault with that key. Raises `DoesNotReplay`."""
    scenario = case.world.scenario
    probed = scenario.by_name[query.owner]
    if fault:
        met = next((each for each in replay_query(query, case).faults if each.key == fault), None)
        if met is None:
            raise DoesNotReplay(f"`{query.owner}` meets no fault in the case that was proposed.")
        return fault_finding(met, case, query.setups, query.parameters)
    if isinstance(probed, Claim):
        return broken_claim(probed, query, case)
    shows(query, case)
    return explain(Watched(example_of(case, query.setups, query.parameters), probed.name), scenario)
