"""Gaps, overlaps and invalid values, from the cases that meet them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ruleslawyer.checks.context import CheckContext, Confidence
from ruleslawyer.checks.sweep import Sweep
from ruleslawyer.core.declarations import Setup
from ruleslawyer.core.expressions import Variable
from ruleslawyer.core.reads import Reads
from ruleslawyer.english import listed
from ruleslawyer.findings import Finding, Witness
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.faults import DoesNotReplay, Fault
from ruleslawyer.interpreter.questions import Case, Query
from ruleslawyer.interpreter.replay import replay_query
from ruleslawyer.interpreter.witness import witness_of

_MENDS = {
    "gap": "Add a row for it, widen a neighbouring row, or end the table with an `otherwise` row.",
    "overlap": "Narrow one of the rows, so that each case has one result.",
    "invalid-value": "Say what happens in this case, rule it out with a condition, or widen the range.",
}
_LABELS = {"gap": "a row is missing", "overlap": "and so does this one", "invalid-value": "it goes wrong here"}


def fault_finding(fault: Fault, witness: Witness) -> Finding:
    label, mend = _LABELS[fault.code], _MENDS[fault.code]
    return Finding(fault.code, fault.subject, fault.message, fault.span, label, fault.related, witness, mend)


def fault_in_case(
    fault: Fault, case: Case, setups: Sequence[Setup], parameters: Sequence[Variable] = (), rolls: Sequence[int] = ()
) -> Finding:
    ending = [f"The dice show {listed(map(str, rolls))}."] if rolls else []
    witness = witness_of(case, setups, parameters, ending=ending)
    return fault_finding(fault, replace(witness, values={**fault.values, **witness.values}))


def query_faults(context: CheckContext, world: Configuration, query: Query) -> Iterator[tuple[Case, Finding]]:
    seen: set[Fault] = set()
    for case in context.engine.faults(world, query):
        results = replay_query(query, case)
        if not results.faults:
            raise DoesNotReplay(f"`{query.owner}` meets no fault in the case that was proposed.")
        for fault in results.faults:
            if fault not in seen:
                seen.add(fault)
                yield case, fault_in_case(fault, case, query.setups, query.parameters, results.rolls[fault])


def sweep_faults(context: CheckContext, needed: Reads, query: Query) -> tuple[list[Finding], Confidence]:
    sweep = Sweep(context, needed)
    found = sweep.findings(lambda world: (finding for _, finding in query_faults(context, world, query)))
    return found, sweep.confidence


def check_faults(context: CheckContext, needed: Reads, query: Query) -> bool:
    """Records what it finds, and says whether it found any."""
    found, confidence = sweep_faults(context, needed, query)
    context.conclude("invalid-value", query.owner, f"`{query.owner}` always has a value", found, confidence)
    return bool(found)
