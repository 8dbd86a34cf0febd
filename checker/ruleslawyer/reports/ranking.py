"""The order in which findings deserve a writer's time."""

from collections.abc import Iterable, Sequence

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
    """Ranked. Together are the uses of a loose word, the ways not to end, and a fault with what follows from it."""
    every, groups = ranked(findings), dict[object, list[Finding]]()
    for finding in sorted(every, key=lambda each: bool(cause_of(each, every))):
        first = cause_of(finding, every) or finding
        word = first.subject.partition(".")[2] if first.code == "ambiguous" else ""
        kind = "no end" if first.code in ("endless", "stall") else word
        groups.setdefault((first.file, kind) if kind else id(first), []).append(finding)
    return list(groups.values())


def cause_of(finding: Finding, among: Sequence[Finding]) -> Finding | None:
    """Several files may have a finding of that code and subject."""
    if not finding.cause:
        return None
    causes = (each for each in among if (each.code, each.subject) == finding.cause)
    return next((x for x in causes if finding.file in (x.file, x.witness and x.witness.scenario)), None)


def _rank(finding: Finding) -> tuple[bool, bool, bool, bool, int]:
    usual = _PLACES.get(finding.code, len(_PLACES))
    place = _PLACES.get(f"{finding.code}:{finding.consequence}", usual)
    return finding.code not in REFUSALS, finding.severity == "note", finding.code == "inconclusive", finding.host, place
