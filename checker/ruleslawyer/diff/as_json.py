"""A comparison as JSON. The keys are a contract with users' scripts."""

from dataclasses import asdict

from ruleslawyer.diff.changes import Change, Comparison, Rewording
from ruleslawyer.findings import Json
from ruleslawyer.reports.json import findings_json, witness_json


def comparison_json(comparison: Comparison) -> dict[str, Json]:
    return {
        "version": 1,
        "changes": [_change(change) for change in comparison.changes],
        "wording": [_rewording(rewording) for rewording in comparison.rewordings],
        "new_findings": findings_json(comparison.new_findings),
        "fixed_findings": findings_json(comparison.fixed_findings),
        "unchecked": findings_json(comparison.unchecked),
        "compared": [asdict(compared) for compared in comparison.compared],
        "remarks": list(comparison.remarks),
    }


def _rewording(rewording: Rewording) -> Json:
    span = rewording.span
    data: dict[str, Json] = {"subject": rewording.subject, "kind": rewording.kind, "message": rewording.message}
    data |= {"file": span.source.name, "line": span.line, "column": span.column}
    return data | {"before": rewording.before, "after": rewording.after}


def _change(change: Change) -> Json:
    data: dict[str, Json] = {"subject": change.subject, "kind": change.kind, "message": change.message}
    data |= {"file": change.span.source.name, "line": change.span.line, "column": change.span.column}
    if change.because:
        data["because"] = list(change.because)
    for key, witness in (("witness", change.witness), ("old_witness", change.old_witness)):
        if witness:
            data[key] = witness_json(witness)
    if change.cases:
        data["cases"] = [
            {"message": case.text, "values": dict(case.values), "before": case.before, "after": case.after}
            for case in change.cases
        ]
    return data
