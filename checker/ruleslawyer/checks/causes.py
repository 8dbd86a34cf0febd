"""Findings that only follow from another. They keep their codes and ids, and reports tell them with their cause."""

from collections.abc import Sequence
from dataclasses import replace

from ruleslawyer.core.declarations import Outcome, written_name
from ruleslawyer.core.expressions import Literal
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.types import EnumType
from ruleslawyer.findings import Finding, Key


def with_causes(findings: Sequence[Finding], scenario: Scenario) -> tuple[Finding, ...]:
    keys = [(finding.code, finding.subject) for finding in findings]
    outcomes = [each for each in scenario.written if isinstance(each, Outcome)]
    absent = {subject: (code, subject) for code, subject in keys if code in ("unreachable", "never-seen")}
    dead = {each.name: absent[name] for each in outcomes if (name := written_name(each.name)) in absent}
    endless = next((key for key in keys if key[0] == "endless"), None)
    no_result = endless or next((key for key in keys if key[0] == "no-result"), None)
    # Where no game has a result, that is all there is to say of the outcomes and of who can win.
    never = no_result if all(each.name in dead for each in outcomes if each.result != "end") else None
    causes: dict[Key, Key | None] = {}
    for outcome in (each for each in outcomes if each.name in dead):
        causes[dead[outcome.name]] = never or (endless if outcome.at_end else None)
    for key in (key for key in keys if key[0] == "cannot-win"):
        own = [dead.get(each.name) for each in outcomes if _may_win(key[1], each, scenario)]
        first = own[0] if own and all(own) else None
        causes[key] = never or (first and (causes[first] or first))

    def placed(finding: Finding) -> Finding:
        if finding.code == "ambiguous" and finding.cause:
            # Until that fault is mended, it is not known whether the reading matters.
            return replace(finding, is_slight=True) if finding.cause in keys else replace(finding, cause=None)
        return replace(finding, cause=cause) if (cause := causes.get((finding.code, finding.subject))) else finding

    return tuple(map(placed, findings))


def _may_win(player: str, outcome: Outcome, scenario: Scenario) -> bool:
    if not isinstance(winner := outcome.winner, Literal):
        return winner is not None
    players = scenario.players
    return bool(winner.value == (players.members.index(player) if isinstance(players, EnumType) else int(player)))
