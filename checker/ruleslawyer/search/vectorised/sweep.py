"""The breadth-first search of a large game, a slice of the frontier at a time."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from ruleslawyer import clock
from ruleslawyer.core.declarations import written_name
from ruleslawyer.interpreter.configuration import StateValues
from ruleslawyer.interpreter.questions import Goal
from ruleslawyer.memory import keep_freed_memory
from ruleslawyer.search import slow
from ruleslawyer.search.graph import NOWHERE
from ruleslawyer.search.space import CutShort, Errand, Path, Space
from ruleslawyer.search.vectorised.analyses import ArrayAnalyses
from ruleslawyer.search.vectorised.batch import MOST_ROWS, Batch, Machine, TooManyRows
from ruleslawyer.search.vectorised.columns import Array
from ruleslawyer.search.vectorised.edges import EdgeWriter, once_each
from ruleslawyer.search.vectorised.packing import Packing, Words
from ruleslawyer.search.vectorised.store import Store
from ruleslawyer.search.vectorised.turns import Rules, Turns
from ruleslawyer.values.faults import Fault

_MOST_STATES_AT_ONCE = 128_000
_BRANCHES_AT_ONCE = 1_000_000
_WORDS_A_STATE, _BRANCHES_A_STATE, _LEAST_ROOM = 8, 20, 1_000_000
"""States that are larger or busier than this use up the limit sooner, so that it bounds memory and time."""
_STATES_A_CASE = 20
"""Asking the interpreter about one case takes as long as searching so many states."""
T = TypeVar("T")


class Sweep:
    """The states of some worlds with one packing, which are seen and expanded."""

    def __init__(self, machines: Sequence[Machine], firsts: Sequence[StateValues | Fault]) -> None:
        keep_freed_memory()
        self._machines, self._packing = machines, machines[0].packing
        self.store = Store(self._packing.width)
        self.expanded = self._level_end = self._branches = 0
        self._bulk = -(-self._packing.width // _WORDS_A_STATE)
        self._at_once, self._ceiling = 256, _MOST_STATES_AT_ONCE
        sound = {start: first for start, first in enumerate(firsts) if not isinstance(first, Fault)}
        self.first_states = np.full(len(firsts), NOWHERE, np.int32)
        words = self._packing.pack(list(sound), list(sound.values()))
        self.first_states[list(sound)] = self.store.add(words, np.full(len(sound), NOWHERE))

    def slices(self, work: Callable[[Batch], T], max_states: float) -> Iterator[tuple[int, T]]:
        """The first state of each slice, and what `work` makes of the slice. None has states of two depths."""
        room = max(max_states, _LEAST_ROOM)
        while self.expanded < self.store.size <= max_states:
            if self.store.size * self._bulk > room or self._branches > room * _BRANCHES_A_STATE:
                return
            clock.tick(f"{self.store.size:,} states")
            first = self.expanded
            if first == self._level_end:
                self._level_end = self.store.size
            end = min(self._level_end, first + self._at_once)
            for machine in self._machines:
                machine.most_rows = MOST_ROWS // self._bulk if end - first > 1 else math.inf
            try:
                done = work(Batch(self._machines[0], self.store.between(first, end), "game", {}, {}))
            except TooManyRows:
                self._at_once = self._ceiling = max(1, (end - first) // 4)
                continue
            clock.spend(100 + (end - first) / 6)
            self.expanded = end
            yield first, done

    def follow(self, first: int, turns: Turns) -> list[Array]:
        """Stores where the moves lead. For each move that was made, the state that each of its branches leads to."""
        words, rows = successors(turns, self._packing.width)
        self.pace(len(turns.results), len(rows))
        self._branches += len(rows)
        rows += first
        numbers = self.store.add(words, rows)
        return np.split(numbers, np.cumsum([made.spreads.branches.size for made in turns.made]))[:-1]

    def pace(self, states: int, branches: int) -> None:
        self._at_once = max(
            1, min(self._ceiling, 4 * self._at_once, _BRANCHES_AT_ONCE * states // (branches * self._bulk + 1))
        )

    def path_to(self, state: int) -> Path:
        unpacked = [self._packing.unpack(self.store.words_of(each)) for each in self.store.lineage(state)]
        return Path(unpacked[0][0], [values for _, values in unpacked])

    def values_of(self, state: int) -> StateValues:
        return self._packing.unpack(self.store.words_of(state))[1]


def successors(turns: Turns, width: int) -> tuple[Words, Array]:
    """The state at the end of each branch, and the row that it comes from."""
    going = [made for made in turns.made if made.spreads.branches.size]
    if not going:
        return [np.zeros(0, np.int64)] * width, np.zeros(0, np.int64)
    words = [np.concatenate([made.spreads.values[at].codes for made in going]) for at in range(width)]
    rows = [made.rows if (picks := made.spreads.branches.rows) is None else made.rows.take(picks) for made in going]
    return words, np.concatenate(rows, dtype=np.int32, casting="same_kind")


def rules_for(errand: Errand) -> Rules:
    packing = Packing([errand.world], len(errand.starts))
    machine = Machine(errand.world, errand.starts, packing)
    machine.weighs = errand.chances
    return Rules(machine, errand.probes)


def sweep_space(errand: Errand, rules: Rules, firsts: Sequence[StateValues | Fault]) -> Space:
    sweep, writer = Sweep([rules.machine], firsts), EdgeWriter(with_chances=errand.chances)
    sightings: dict[Goal, int] = {}
    contested: dict[str, list[Array]] = defaultdict(list)
    try:
        for first, (turns, seen) in sweep.slices(rules.observed, errand.max_states):
            for goal, rows in seen:
                if sightings.get(goal, first) >= first:
                    sightings[goal] = min(first + int(rows.min()), sightings.get(goal, sweep.expanded))
            targets = sweep.follow(first, turns)
            if errand.edges:
                writer.add(turns, targets)
                for rule, rows in _contests(turns):
                    contested[rule].append(rows + first)
    except clock.OutOfTime:
        raise CutShort(sweep.store.size, {goal: sweep.path_to(state) for goal, state in sightings.items()}) from None
    _note_slow_paths(rules.machine, sweep.expanded)
    edges = writer.edges()
    return Space(
        sweep.store.size,
        sweep.expanded,
        sweep.first_states,
        sightings,
        {rule: np.concatenate(parts) for rule, parts in contested.items()},
        edges,
        ArrayAnalyses(edges),
        sweep.path_to,
        sweep.values_of,
    )


def _note_slow_paths(machine: Machine, states: int) -> None:
    scenario = machine.world.scenario
    for owner, cases in machine.asked.items():
        if cases > max(slow.MANY, states // _STATES_A_CASE):
            reason = (
                "It has very many different cases that are not plain arithmetic, such as a table, a way across the "
                "board, odds or huge numbers that depend on the state. Each was worked out by itself."
            )
            slow.note(written_name(owner), scenario.by_name.get(owner, scenario).span, reason)


def _contests(turns: Turns) -> Iterator[tuple[str, Array]]:
    """The rows in which several rules apply, by the first of those rules."""
    applied = [made for made in turns.made if made.move.kind == "rule"]
    if applied:
        is_contested = np.bincount(np.concatenate([made.rows for made in applied])) > 1
        for made in applied:
            if len(rows := once_each(made.rows[is_contested.take(made.rows)])):
                is_contested[rows] = False
                yield made.move.name, rows
