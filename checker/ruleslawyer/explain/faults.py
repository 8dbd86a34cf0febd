"""The findings of what stops an evaluation. A fault says what went wrong; this adds the case and the mend."""

from collections.abc import Sequence
from dataclasses import replace

from ruleslawyer.core.declarations import Setup, written_name
from ruleslawyer.core.expressions import Variable
from ruleslawyer.english import listed
from ruleslawyer.evidence.kinds import FaultMet
from ruleslawyer.explain.host import with_host
from ruleslawyer.explain.witness import witness_of
from ruleslawyer.findings import Finding
from ruleslawyer.interpreter.questions import Case
from ruleslawyer.values.faults import Fault

_LABELS_AND_MENDS = {
    "gap": (
        "a row is missing",
        "Add a row for it, widen a neighbouring row, or end the table with an `otherwise` row.",
    ),
    "overlap": ("and so does this one", "Narrow one of the rows, so that each case has one result."),
    "invalid-value": (
        "it goes wrong here",
        "Say what happens in this case, rule it out with a condition, or widen the range.",
    ),
    "tie": (
        "what if they are equal?",
        "Say how a tie is broken: add `ties reroll`, `ties` and who gets it, or a second figure to compare.",
    ),
    "blocked-choice": (
        "there can be nothing to choose",
        "Add `if possible` and say what happens without it, or rule the case out with a `when` line.",
    ),
    "blocked-setup": (
        "this can be left with no legal way",
        "Restrict the earlier choice, ease this one, or say what happens to a piece that cannot be placed.",
    ),
    "overloaded": (
        "this goes over the limit",
        "Say what happens to the piece that does not fit, or test for room first.",
    ),
    "undecided": ("which one?", "Have a player `choose`, or add a condition that leaves just one."),
}


def fault_finding(
    fault: Fault, case: Case, setups: Sequence[Setup], parameters: Sequence[Variable] = (), rolls: Sequence[int] = ()
) -> Finding:
    ending = [f"The dice show {listed(map(str, rolls))}."] if rolls else []
    witness = witness_of(case, setups, parameters, ending=ending)
    assert witness.example is not None
    label, mend = _LABELS_AND_MENDS[fault.code]
    finding = Finding(
        fault.code,
        written_name(fault.subject),
        fault.message,
        fault.span,
        label,
        fault.related,
        replace(witness, values={**fault.values, **witness.values}),
        mend,
        evidence=FaultMet(witness.example, fault.code, fault.subject, fault.arguments, tuple(rolls)),
    )
    return with_host(finding, case.world.scenario)
