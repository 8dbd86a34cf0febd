"""Gaps, overlaps and invalid values, from the cases that meet them."""

from collections.abc import Iterator

from ruleslawyer.checks.context import CheckContext, Confidence
from ruleslawyer.checks.sweep import Sweep
from ruleslawyer.core.reads import Reads
from ruleslawyer.explain.faults import fault_finding
from ruleslawyer.findings import Finding
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.questions import Case, Query
from ruleslawyer.interpreter.replay import replay_query
from ruleslawyer.values.faults import DoesNotReplay, Fault


def query_faults(context: CheckContext, world: Configuration, query: Query) -> Iterator[tuple[Case, Finding]]:
    seen: set[Fault] = set()
    for case in context.engine.faults(world, query):
        results = replay_query(query, case)
        if not results.faults:
            raise DoesNotReplay(f"`{query.owner}` meets no fault in the case that was proposed.")
        for fault in results.faults:
            if fault not in seen:
                seen.add(fault)
                yield case, fault_finding(fault, case, query.setups, query.parameters, results.rolls[fault])


def sweep_faults(context: CheckContext, needed: Reads, query: Query) -> tuple[list[Finding], Confidence]:
    sweep = Sweep(context, needed)
    found = sweep.findings(lambda world: (finding for _, finding in query_faults(context, world, query)))
    return found, sweep.confidence


def check_faults(context: CheckContext, needed: Reads, query: Query) -> bool:
    """Records what it finds, and says whether it found any."""
    found, confidence = sweep_faults(context, needed, query)
    context.conclude("invalid-value", query.owner, f"`{query.owner}` always has a value", found, confidence)
    return bool(found)
