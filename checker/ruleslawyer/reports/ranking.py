"""The order in which findings deserve a writer's time."""

from collections.abc import Iterable

from ruleslawyer.findings import REFUSALS, Finding

# By what they do to a game: it has no result, it has another winner, it cannot be set up, it stops at a rule, ...
_GRAVEST_FIRST = """no-result two-results endless stall ambiguous:result tie impossible-setup blocked-setup
    ambiguous:setup no-route blocked-choice gap overlap invalid-value overloaded undecided left-behind ambiguous:odds
    ambiguous ambiguous:legal false-claim changed-source broken-citation number-mismatch unreachable
    ambiguous:value""".split()  # noqa: SIM905
_PLACES = {kind: place for place, kind in enumerate(_GRAVEST_FIRST)}


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    """What could not be read is first, and notes are last. The host game's faults follow the scenario's own."""
    return sorted(findings, key=_rank)


def grouped(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Ranked. Those that one ruling can settle are together: the uses of a loose word, or the ways not to end."""
    groups: dict[object, list[Finding]] = {}
    for finding in ranked(findings):
        word = finding.subject.partition(".")[2] if finding.code == "ambiguous" else ""
        cause = "no end" if finding.code in ("endless", "stall") else word
        groups.setdefault((finding.file, cause) if cause else id(finding), []).append(finding)
    return list(groups.values())


def _rank(finding: Finding) -> tuple[bool, bool, bool, bool, int]:
    usual = _PLACES.get(finding.code, len(_PLACES))
    place = _PLACES.get(f"{finding.code}:{finding.consequence}", usual)
    return finding.code not in REFUSALS, finding.severity == "note", finding.code == "inconclusive", finding.host, place
