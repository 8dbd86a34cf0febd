"""The questions that checks put to an engine, and the cases that engines propose in answer.

An engine returns `None` (or an empty list) only where it has proved that there is no case, and raises `GaveUp`, with a
sentence on how far it got, where it cannot tell. A case is only a proposal until the interpreter has replayed it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import NamedTuple, Protocol, TypeAlias

from ruleslawyer.core.declarations import Setup
from ruleslawyer.core.expressions import Expr, Variable
from ruleslawyer.core.statements import Condition
from ruleslawyer.core.types import Value
from ruleslawyer.evidence.example import Played as Played
from ruleslawyer.interpreter.configuration import Choices, Configuration
from ruleslawyer.nodes import mutable, node, record


@record
class Case:
    """A situation. Its world has no open params."""

    world: Configuration
    choices: Choices = field(default_factory=dict)
    arguments: tuple[Value, ...] = ()
    trace: tuple[Played, ...] | None = None
    """The moves from the first state, where play is involved."""


@node
class Query:
    """An expression over all values of `parameters` that `given` allows, and every completion of `setups`.

    `setups` are in file order and include all that are read. Faults in `given` or `value` are blamed on `owner`.
    `value` may roll. It reads state only in a survey of play.
    """

    owner: str
    parameters: tuple[Variable, ...]
    given: tuple[Condition, ...]
    value: Expr
    setups: tuple[Setup, ...] = ()


class Clash(NamedTuple):
    """A world in which a setup cannot be completed, and a smallest set of requirements that cannot hold together."""

    case: Case
    requirements: tuple[Condition, ...]


class Engine(Protocol):
    """Answers questions that do not involve play. `setups` always ends with the setup that is asked about."""

    name: str

    def satisfy(self, world: Configuration, query: Query) -> Case | None:
        """A case in which the value can come out true, without a fault."""

    def faults(self, world: Configuration, query: Query) -> list[Case]:
        """Cases which between them show every code and subject of fault that the query can meet."""

    def impossible(self, world: Configuration, setups: Sequence[Setup]) -> Clash | None:
        """Values of the open params for which the earlier setups can be completed, but never the last one."""

    def blocked(self, world: Configuration, setups: Sequence[Setup]) -> Case | None:
        """Legal choices up to a `choose` of the last setup, not `if possible`, that has no legal value and no fault.

        Values of the open params for which the setup can never be completed may be passed over.
        """

    def undecided(self, world: Configuration, setups: Sequence[Setup]) -> tuple[Case, Case] | None:
        """Legal choices up to and including a `choose` of the last setup that names nobody, which differ only there."""

    def setup_faults(self, world: Configuration, setups: Sequence[Setup]) -> list[Case]:
        """For every code and subject of fault in the last setup, legal choices up to it. Where a requirement meets it,
        the values that were being tested are included."""


Goal: TypeAlias = tuple[str, str]
"""Something to look for in play, as a kind and a subject:

- `("gap" | "overlap" | "invalid-value", subject)`: a move, an outcome or the first state meets that fault. The trace
  ends with the move that meets it, if a move does.
- `("happens", name)`: the move is among the options, or the outcome holds, in the state that the trace leads to.
- `("probe", key)`: that probe's value is true there, for the case's arguments.
- `("probe-fault", key + " " + code + " " + subject)`: evaluating that probe there meets that fault.
- `("no-result" | "two-results", subject)`: as `Turn.problem` gives them. Only where the scenario has an outcome.
- `("undecided", rule)`: the order of the rules that apply there matters.
- `("endless", "game")`, `("stall", player's name or number)`, `("no-time-limit", "game")`: from there. Only where the
  scenario has an outcome.
"""


@mutable
class Survey:
    """What an engine learnt about play in one world."""

    engine: str
    found: dict[Goal, Case] = field(default_factory=dict)
    ruled_out: set[Goal] = field(default_factory=set)
    """Goals that are proved never to be met. The subject `*` stands for all of that kind that are not in `found`."""
    states: int = 0
    shortfall: str = ""
    """Where something is left open: a sentence on how far the engine got, and which option raises the limit."""
    loops: dict[Goal, tuple[Played, ...]] = field(default_factory=dict)
    """For `endless`, `stall` and `no-time-limit`: moves that follow the case's trace, and end in a state already seen
    among them. Left out where that takes many moves."""

    def rules_out(self, goal: Goal) -> bool:
        return goal not in self.found and (goal in self.ruled_out or (goal[0], "*") in self.ruled_out)


Probes: TypeAlias = Mapping[str, Query]
"""Conditions on the state of play, by a key without spaces."""
