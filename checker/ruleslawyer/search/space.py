"""What a breadth-first search of a game leaves behind, however it was made."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import field
from fractions import Fraction
from typing import Any, NamedTuple, Protocol

from ruleslawyer.clock import OutOfTime
from ruleslawyer.core.types import RangeType
from ruleslawyer.interpreter.configuration import Choices, Configuration, StateValues
from ruleslawyer.interpreter.evaluate import bounds, domain
from ruleslawyer.interpreter.questions import Goal, Probes
from ruleslawyer.nodes import mutable, record
from ruleslawyer.values.faults import Fault


@record
class Errand:
    """What to search, and what to keep. `chances` implies `edges`."""

    world: Configuration
    starts: Sequence[Choices]
    max_states: int
    probes: Probes = field(default_factory=dict)
    edges: bool = False
    chances: bool = False


class Edges(NamedTuple):
    """As in `StateGraph`, but as lists or arrays, and only for the states that were expanded.

    Without `Errand.chances`, `chance_ids` means nothing, and branches may repeat.
    """

    results: Any
    choice_starts: Any
    owners: Any
    branch_starts: Any
    targets: Any
    chance_ids: Any
    chances: Sequence[Fraction]


class Path(NamedTuple):
    """A start, by its position, and the states that play goes through from its first state on."""

    start: int
    states: list[StateValues]


class CutShort(OutOfTime):
    """The time ran out during a search, which had met these goals."""

    def __init__(self, states: int, paths: Mapping[Goal, Path]) -> None:
        super().__init__(
            f"The time ran out when the search had got to {states:,} states. Raise --timeout to allow more."
        )
        self.states, self.paths = states, paths


class Analyses(Protocol):
    """Sets of expanded states, as flags, worked out from the edges."""

    def can_stop(self, *, unexplored_stops: bool) -> Any:
        """Those from which play can stop or meet a fault."""

    def can_go_on(self, theirs: Collection[int], ours: Collection[int]) -> Any:
        """Those from which play stays in the set for ever, given that any choice with an owner in `theirs` may be
        made, and one with an owner in `ours` may have to be. Unexplored states do not belong."""

    def first(self, flags: Any, other: Any = None, *, negated: bool = False) -> int | None:
        """The lowest state that is in both sets. `negated` applies to the first."""

    def doubtful(self, states: Any, *, backwards: bool) -> Iterable[int]:
        """Of states in which several rules apply, at least those in which the order matters, as `order` judges it."""


@mutable
class Space:
    """States are numbered breadth first. Those below `expanded` have had their moves followed."""

    states: int
    expanded: int
    first_states: Any
    sightings: dict[Goal, int]
    """The first state at which each goal is met, of those that one state or one move can show."""
    contested: Mapping[str, Any]
    """The states in which several rules apply, in order, by the first of those rules."""
    edges: Edges
    analyses: Analyses
    path_to: Callable[[int], Path]
    values_of: Callable[[int], StateValues]

    @property
    def is_whole(self) -> bool:
        return self.expanded == self.states


def players_of(world: Configuration) -> tuple[int, ...]:
    """A fault in the type's bounds is met by whatever names a player."""
    players = world.scenario.players
    try:
        if isinstance(players, RangeType):
            low, high = bounds(players, world.frame())
            return tuple(range(math.ceil(low), math.floor(high) + 1))
        return tuple(domain(players, world.frame())) if players else ()
    except Fault:
        return ()
