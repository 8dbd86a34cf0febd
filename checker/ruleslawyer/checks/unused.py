"""State, defs, constants and params that nothing reads."""

import re
from collections.abc import Iterator

from ruleslawyer.core import declarations as d
from ruleslawyer.core.expressions import StateRef
from ruleslawyer.core.reads import named_in, walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.statements import Assign
from ruleslawyer.evidence.kinds import Unused
from ruleslawyer.explain.findings import explain
from ruleslawyer.findings import Finding


def unused(scenario: Scenario) -> Iterator[Finding]:
    printed = {name for each in scenario.declarations for name in _printed_by(each)}
    read = {name for declaration in scenario.declarations for name in _read_by(declaration)}
    for declaration in scenario.declarations:
        if isinstance(declaration, d.State | d.Def | d.Const | d.Param) and declaration.name not in read:
            yield explain(Unused(declaration.name, declaration.name in printed), scenario)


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
