"""State, defs, constants, params, setup variables and fields that nothing reads."""

import re
from collections.abc import Iterator

from ruleslawyer.core import declarations as d
from ruleslawyer.core.expressions import SetupRef, StateRef
from ruleslawyer.core.reads import named_in, walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.statements import Assign, Record, Target
from ruleslawyer.evidence.kinds import Unused
from ruleslawyer.explain.findings import explain
from ruleslawyer.findings import Finding
from ruleslawyer.sources import Span


def unused(scenario: Scenario) -> Iterator[Finding]:
    """What is lowered away shows only as written, and what reads a field shows only as lowered."""
    every = [*scenario.written, *(scenario.declarations if scenario.surface else ())]
    printed = {name for each in scenario.written for name in _printed_by(each)}
    read = {name for declaration in every for name in _read_by(declaration)}
    variables = {node.name for node in walk(scenario.written) if isinstance(node, SetupRef)}
    # In a game with secrets, a state informs even if no rule reads it.
    read |= {state.name for state in scenario.all(d.State)} if scenario.secrets else set()
    hosts = [each.extent for each in scenario.written if each.host]
    for declaration in scenario.written:
        if declaration.host:
            continue
        if isinstance(declaration, d.State | d.Def | d.Const | d.Param) and declaration.name not in read:
            yield _finding(declaration.name, declaration.span, scenario, declaration.name in printed)
        for node in walk(declaration):
            if (own := node.variable if isinstance(node, Record) else node if isinstance(node, Target) else None) and (
                own.name not in variables
            ):
                yield _finding(own.name, own.span, scenario)
    for state in scenario.all(d.State):
        is_hosts = any(x.source is state.span.source and x.start <= state.span.start < x.end for x in hosts)
        if state.role == "field" and state.label != "point" and state.name not in read and not is_hosts:
            yield _finding(state.label, state.span, scenario)


def _finding(name: str, span: Span, scenario: Scenario, is_printed: bool = False) -> Finding:
    return explain(Unused(d.written_name(name), span, is_printed), scenario)


def _printed_by(declaration: d.Declaration) -> set[str]:
    wording = declaration.notes.wording
    return named_in(wording.parts) if wording else set()


def _read_by(declaration: d.Declaration) -> set[str]:
    if isinstance(declaration, d.BoardDef):
        # The constants of a `generate` line have been worked out by now.
        return set(re.findall(r"\w+", declaration.extent.text))
    nodes = list(walk(declaration))
    written = {node.target for node in nodes if isinstance(node, Assign)}
    state_read = {node.name for node in nodes if isinstance(node, StateRef) and node not in written}
    return named_in(declaration) - {target.name for target in written} | state_read
