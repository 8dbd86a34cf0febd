"""The one way from evidence to a finding."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ruleslawyer.core.scenario import Scenario
from ruleslawyer.evidence import kinds as k
from ruleslawyer.explain import absences, claims, play, setups
from ruleslawyer.explain.host import with_host
from ruleslawyer.findings import Finding

_TELLERS: dict[type, Callable[[Any, Scenario], Finding]] = {
    k.Stopped: play.stopped,
    k.Undecided: play.undecided,
    k.Unending: play.unending,
    k.Watched: play.watched,
    k.NeverHappens: absences.never_happens,
    k.NeverSeen: absences.never_seen,
    k.CannotWin: absences.cannot_win,
    k.DeadRows: absences.dead_rows,
    k.Unused: absences.unused,
    k.UnusedAccepts: absences.unused_accepts,
    k.BrokenClaim: claims.broken,
    k.ImpossibleClaim: claims.impossible,
    k.VacuousClaim: claims.vacuous,
    k.VacuousAssumption: claims.vacuous_assumption,
    k.ImpossibleSetup: setups.impossible,
    k.BlockedSetup: setups.blocked,
    k.OpenChoice: setups.open_choice,
    k.NoRoute: setups.no_route,
}


def explain(evidence: k.Evidence, scenario: Scenario) -> Finding:
    """Raises `DoesNotReplay` if its example is not legal."""
    return with_host(replace(_TELLERS[type(evidence)](evidence, scenario), evidence=evidence), scenario)


def with_remark(finding: Finding, sentence: str) -> Finding:
    return replace(finding, message=f"{finding.message} {sentence}".strip())
