"""Every way through the setups, as a tree whose leaves are the starts of play."""

from collections import deque
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import field
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from ruleslawyer import clock
from ruleslawyer.core.declarations import Setup
from ruleslawyer.core.statements import Choose
from ruleslawyer.core.types import Value
from ruleslawyer.english import listed
from ruleslawyer.findings import Finding
from ruleslawyer.interpreter.configuration import Choices, Configuration
from ruleslawyer.interpreter.setups import Completed, Stage, Step, begin, public_names
from ruleslawyer.limits import GaveUp
from ruleslawyer.nodes import mutable
from ruleslawyer.values.faults import Fault

_STATES_FOR_A_TRY = 10
"""A way to set up takes the time and memory of many states."""
_FEWEST_TRIES = 100_000


class Start(NamedTuple):
    """A position in `Opening.starts`."""

    number: int


class Blocked(NamedTuple):
    """A `choose` that has no legal value."""

    step: Step

    @property
    def finding(self) -> Finding:
        message = f"There is no legal way to choose {listed(blank.name for blank in self.step.blanks)}."
        return Finding("blocked-setup", self.step.setup.name, message, self.step.line.span)


@mutable
class Fork:
    """A step of a setup. `chances` are those of random play. If it `is_choice`, someone may pick instead."""

    is_choice: bool
    player: int | None
    chances: list[Fraction]
    by_anyone: bool = False
    ways: list["Way"] = field(default_factory=list)


Way: TypeAlias = Fork | Start | Blocked | Fault


class Opening:
    """`forks` lists parents before children. Ways that differ only in a roll inside a loop share a start."""

    def __init__(self, world: Configuration, setups: Sequence[Setup], max_states: int) -> None:
        self.forks: list[Fork] = []
        self.starts: list[Choices] = []
        self._public = public_names(setups) | {setup.name for setup in setups}
        self._known: dict[Hashable, Start] = {}
        self._waiting: deque[tuple[Fork, Step, list[tuple[Value, ...] | Fault]]] = deque()
        self._tries, self._most_tries = 0, max(_FEWEST_TRIES, max_states // _STATES_FOR_A_TRY)
        try:
            self.root: Way = self._way(begin(world, setups))
        except Fault as fault:
            self.root = fault
        while self._waiting:
            fork, step, results = self._waiting.popleft()
            fork.ways = [self._after(step, values) for values in results]

    def ends(self) -> Iterator[tuple[Start | Blocked | Fault, Fraction]]:
        """Each leaf, with its chance under random play."""
        pending = [(self.root, Fraction(1))]
        while pending:
            way, chance = pending.pop()
            if isinstance(way, Fork):
                pending += reversed([(on, chance * share) for on, share in zip(way.ways, way.chances, strict=True)])
            else:
                yield way, chance

    def _spend(self) -> None:
        self._tries += 1
        if self._tries % 1000 == 0:
            clock.tick(f"{self._tries:,} ways to set up tried")
        if self._tries > self._most_tries:
            raise GaveUp(
                f"{self._most_tries:,} ways to set up were tried, and there are more. --max-states raises that."
            )

    def _after(self, step: Step, values: tuple[Value, ...] | Fault) -> Way:
        try:
            return values if isinstance(values, Fault) else self._way(step.after(values))
        except Fault as fault:
            return fault

    def _way(self, stage: Stage) -> Way:
        self._spend()
        if isinstance(stage, Completed):
            key = tuple(item for item in stage.choices.items() if item[0][0] in self._public)
            if key not in self._known:
                self._known[key] = Start(len(self.starts))
                self.starts.append(stage.choices)
            return self._known[key]
        player = stage.chooser()
        if isinstance(stage.line, Choose):
            results = list(stage.legal(self._spend))
            if not results:
                return Blocked(stage)
            chooser = stage.line.chooser
            is_choice = len(results) > 1 if chooser == "nobody" else chooser != "random"
            fork = Fork(is_choice, player, [Fraction(1, len(results))] * len(results), chooser == "anyone")
        else:
            chances = stage.rolls().chances()
            results, fork = list(chances), Fork(False, None, list(chances.values()))
        self.forks.append(fork)
        self._waiting.append((fork, stage, results))
        return fork
