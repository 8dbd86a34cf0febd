"""Findings as JSON. The keys are a contract with users' scripts."""

from dataclasses import asdict

from ruleslawyer.findings import Check, Finding, Json, Report, TraceStep, Witness
from ruleslawyer.reports.ids import finding_ids
from ruleslawyer.reports.ranking import cause_of
from ruleslawyer.sources import Span


def _place(span: Span) -> dict[str, Json]:
    return {
        "file": span.source.name,
        "line": span.line,
        "column": span.column,
        "end_line": span.end_line,
        "end_column": span.end_column,
    }


def step_json(step: TraceStep) -> Json:
    return {
        "move": step.move,
        "arguments": dict(step.arguments),
        "by": step.by,
        "rolls": list(step.rolls),
        "changes": dict(step.changes),
    }


def witness_json(witness: Witness) -> dict[str, Json]:
    data: dict[str, Json] = {"values": dict(witness.values)}
    if witness.trace is not None:
        data["trace"] = [step_json(step) for step in witness.trace]
    if witness.board:
        data["board"] = dict(witness.board)
    if witness.sides:
        data["sides"] = dict(witness.sides)
    return {**data, "story": list(witness.story)}


def finding_json(finding: Finding) -> dict[str, Json]:
    data: dict[str, Json] = {"code": finding.code, "severity": finding.severity, "subject": finding.subject}
    data |= _place(finding.span)
    data["message"] = finding.message
    if finding.consequence:
        data["consequence"] = finding.consequence
    if finding.related:
        data["related"] = [{**_place(label.span), "message": label.text} for label in finding.related]
    if finding.witness:
        data["witness"] = witness_json(finding.witness)
    if finding.host:
        data["host"] = True
    if finding.mend:
        data["mend"] = finding.mend
    if finding.question:
        data["question"] = finding.question
    data["fixes"] = [asdict(fix) for fix in finding.fixes]
    return data


def findings_json(findings: tuple[Finding, ...]) -> list[Json]:
    ids = dict(zip(map(id, findings), finding_ids(findings), strict=True))

    def whole(finding: Finding) -> Json:
        cause = cause_of(finding, findings)
        return {**finding_json(finding), "id": ids[id(finding)], **({"cause": ids[id(cause)]} if cause else {})}

    return [whole(finding) for finding in findings]


def _check_json(check: Check) -> Json:
    data: dict[str, Json] = {key: getattr(check, key) for key in ("code", "subject", "verdict", "engine", "file")}
    if searched := check.searched:
        data["searched"] = {"sizes": [dict(sizes) for sizes in searched.sizes], "games": searched.games}
    return data


def report_json(report: Report) -> dict[str, Json]:
    return {
        "version": 1,
        "findings": findings_json(report.findings),
        "checks": [_check_json(check) for check in report.checks],
        "accepted": findings_json(report.accepted),
        "unread": list(report.unread),
        "slow_paths": [path._asdict() for path in report.slow_paths],
    }
