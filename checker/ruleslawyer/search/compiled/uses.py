"""What a part of the core reads, worked out once for each node."""

from dataclasses import fields, is_dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.types import EnumType, PlaceType, RangeType

_LOOP = 100
"""What a loop adds to a size."""


class Uses(NamedTuple):
    variables: frozenset[e.Variable] = frozenset()
    states: frozenset[str] = frozenset()
    setups: bool = False
    size: int = 1
    """Its nodes, and those of what it calls."""


class Usage:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._known: dict[int, tuple[Uses, object]] = {}

    def of(self, node: Any) -> Uses:
        if id(node) not in self._known:
            # Holding the node keeps its id from being used again.
            self._known[id(node)] = self._work_out(node), node
        return self._known[id(node)][0]

    def _work_out(self, node: Any) -> Uses:
        if isinstance(node, e.Local):
            return Uses(frozenset([node.variable]))
        if isinstance(node, e.Literal | e.ConstRef | e.SettingRef | EnumType | PlaceType):
            return Uses()
        parts = [self.of(part) for part in _parts(node)]
        match node:
            case e.StateRef(name):
                parts.append(Uses(states=frozenset([name]), size=0))
            case e.SetupRef():
                parts.append(Uses(setups=True, size=0))
            case e.Call(name) | e.Meets(name) | s.Do(name) | e.PathQuery(via=str(name)):
                parts.append(self.of(self._scenario.by_name[name])._replace(variables=frozenset()))
        own = _LOOP if isinstance(node, e.Clause | s.For) else 1
        return Uses(
            frozenset().union(*(part.variables for part in parts)),
            frozenset().union(*(part.states for part in parts)),
            any(part.setups for part in parts),
            0 if isinstance(node, e.Variable | RangeType) else own + sum(part.size for part in parts),
        )


def _parts(node: Any) -> list[Any]:
    skipped = ("span", "extent", "notes", "type") if isinstance(node, e.Expr) else ("span", "extent", "notes")
    held = [getattr(node, field.name) for field in fields(node) if field.name not in skipped]
    return [part for each in held for part in (each if isinstance(each, tuple) else (each,)) if is_dataclass(part)]


usage_of = lru_cache(4)(Usage)
