"""Seeing, without playing, that two options of a reading come to the same: half of four is two either way."""

from collections import Counter
from collections.abc import Sequence

from ruleslawyer.core import expressions as e
from ruleslawyer.core.reads import Reads, named_in, reads, walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.statements import Do
from ruleslawyer.equivalence.seen import Both
from ruleslawyer.equivalence.values import answer
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.questions import Case, Query
from ruleslawyer.nodes import record


@record
class Gates:
    """Expressions that need no game to be worked out, and through which alone some rules depend on a reading."""

    queries: tuple[Query, ...]

    def agree(self, pair: Both[Configuration]) -> bool:
        return all(answer(query, Case(pair.old)) == answer(query, Case(pair.new)) for query in self.queries)


def gates_of(scenario: Scenario, roots: Sequence[str], reading: str) -> Gates | None:
    """`None` if the rules depend on the reading in some other way too."""
    gates: list[e.Expr] = []
    followed = list(roots)
    for name in followed:
        if name == reading:
            return None
        if name not in scenario.by_name or reading not in reads(scenario, rule := scenario.by_name[name]).names:
            continue
        inside: Counter[int] = Counter()
        for node in walk(rule):
            if not inside[id(node)] and isinstance(node, e.Expr):
                needed = reads(scenario, node)
                if reading not in needed.names or _is_gate(node, needed):
                    gates += [node] * (reading in needed.names)
                    inside.update(map(id, walk(node)))
            if inside[id(node)]:
                inside[id(node)] -= 1
            elif isinstance(node, e.Expr | Do):
                followed += sorted(_own_names(node) - set(followed))
    return Gates(tuple(Query("game", (), (), gate) for gate in gates))


def _own_names(node: object) -> set[str]:
    """Without those of its operands."""
    names = (getattr(node, holder, None) for holder in ("setup", "procedure", "via", "name"))
    return {name for name in names if isinstance(name, str)} & named_in(node)


def _is_gate(expr: e.Expr, needed: Reads) -> bool:
    if needed.state or needed.setups:
        return False
    nodes = list(walk(expr))
    bound = {node.variable for node in nodes if isinstance(node, e.Bind | e.Clause)}
    return all(node.variable in bound for node in nodes if isinstance(node, e.Local))
