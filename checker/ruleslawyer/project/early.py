"""Which findings can be told while other tasks of their file still run."""

from collections.abc import Collection, Sequence

from ruleslawyer.checks.combine import MAY_BE_WITHDRAWN
from ruleslawyer.checks.run import Part
from ruleslawyer.findings import Finding
from ruleslawyer.project.jobs import Opened


def settled_findings(opened: Opened, parts: Sequence[Part]) -> tuple[Finding, ...]:
    """A part counts once all that it rests on is checked, and has proved to leave it some case."""
    sound = {part.owner for part in parts if not _has(part, ("impossible-setup", "vacuous-claim"))}
    doubted = set(opened.owners) - sound
    findings = {
        (finding.code, finding.subject): finding
        for part in parts
        if not part.rests_on & doubted
        for finding in part.findings
        if finding.code not in (*MAY_BE_WITHDRAWN, "unused") and not finding.cause
    }
    return tuple(finding for key, finding in findings.items() if key not in opened.accepts)


def _has(part: Part, codes: Collection[str]) -> bool:
    return any(finding.code in codes for finding in part.findings)
