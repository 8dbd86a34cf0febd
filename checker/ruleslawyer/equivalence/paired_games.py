"""Seeded pairs of games with the same moves and rolls, for games that are too large to go through."""

from collections.abc import Collection, Iterator, Sequence
from random import Random

from ruleslawyer.core.declarations import Setup
from ruleslawyer.equivalence.effort import until_spent
from ruleslawyer.equivalence.guide import Guide
from ruleslawyer.equivalence.record import Record
from ruleslawyer.equivalence.same_dice import JointSetup
from ruleslawyer.equivalence.seeded import Decision, Spot, Table
from ruleslawyer.equivalence.seen import Both
from ruleslawyer.equivalence.shortening import Shortening
from ruleslawyer.equivalence.verdicts import Divergence
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.search.setup_tree import Budget
from ruleslawyer.values.faults import Fault

_MOST_GAMES = 2_000
_MOST_MARKS = 500
_PATIENCE = 70
"""A game that has shown nothing new for so many decisions is probably stalled."""


class Arena:
    """One pair of configurations, with the spots that were the first to show something."""

    def __init__(self, table: Table, guide: Guide) -> None:
        self.table, self._guide, self._setup = table, guide, JointSetup.of(table.pair, table.setups)
        self._marks: tuple[list[Spot], list[Spot]] = [], []
        """Those before the sides have parted, and those after."""
        self.best: Divergence | None = None
        self.telling: Spot | None = None
        """Where the `best` that was found here shows."""

    def start(self, budget: Budget) -> Spot | None:
        """Most games go on from a mark."""
        random = self._guide.random
        for marks in reversed(self._marks):
            if marks and random.random() < 0.5:
                return self._one_of(marks)
        choices = next(self._setup.starts(budget, random), None)
        return choices and self.table.begin(choices, random.getrandbits(32), budget)

    def parted_mark(self) -> Spot | None:
        return self._one_of(self._marks[1]) if self._marks[1] else None

    def _one_of(self, marks: Sequence[Spot]) -> Spot:
        """Late ones tend to be those that were hard to reach."""
        return marks[int(len(marks) * self._guide.random.random() ** 0.5)]

    def game_from(self, first: Spot, budget: Budget, *, is_idle: bool = False) -> Iterator[tuple[Spot, bool]]:
        """Each spot, and whether it has been marked."""
        pick, random, patience = self._guide.new_game(is_idle=is_idle), self._guide.random, _PATIENCE

        def decide(options: Sequence[LegalMove]) -> Decision | None:
            side = not spot.runs.old.turn.options
            option = pick(options, spot.position.games[side], spot.position.states[side])
            return Decision(option.move, option.arguments, random.getrandbits(32)) if patience else None

        for spot in self.table.spots(first, decide, budget):
            is_new = self._mark(spot)
            patience = _PATIENCE if is_new else patience - 1
            yield spot, is_new

    def compare_from(self, first: Spot, record: Record, budget: Budget) -> None:
        for spot, _ in self.game_from(first, budget):
            best, goes_on = record.best, self.table.look(spot, record)
            if record.best is not best:
                self.best, self.telling = record.best, spot
            if not goes_on:
                return

    def _mark(self, spot: Spot) -> bool:
        """To have one side stop before the other is always new."""
        playing = [run.end for run in spot.runs if run.turn.options and not isinstance(run.end, Fault)]
        have_parted = spot.position.states.old != spot.position.states.new or len(playing) == 1
        marks = self._marks[have_parted]
        if not playing or len(marks) == _MOST_MARKS:
            return False
        is_first_alone = len(playing) == 1 and spot.are_both_in_play and not any(spot is mark for mark in marks)
        if is_new := self._guide.is_new(playing[0], have_parted) or is_first_alone:
            marks.append(spot)
        return is_new


def play_pairs(
    pairs: Sequence[Both[Configuration]],
    setups: Sequence[Setup],
    record: Record,
    work: int,
    pinned: Collection[str] = (),
) -> None:
    """Until the results differ or the work is done. What is found is made small, but for the `pinned` sizes."""
    random, arenas = Random(0), list[Arena]()
    with until_spent(work) as budget:
        for number in range(_MOST_GAMES if pairs else 0):
            # Each configuration takes time to compile, so the later ones join in only as the games go on.
            for pair in pairs[len(arenas) : 3 + number // 10]:
                arenas.append(Arena(Table(pair, setups, pinned), Guide(pair.old, random)))
            arena = arenas[number % len(arenas)]
            if first := arena.start(budget):
                record.games[arena.table.pair.old] += not first.earlier
                arena.compare_from(first, record, budget)
            if not record.wants("result"):
                break
    for arena in arenas:
        if arena.telling and arena.best is record.best:
            Shortening(arena.table, arena.telling, record).run(work // 4)
