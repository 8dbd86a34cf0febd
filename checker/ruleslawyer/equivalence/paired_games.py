"""Seeded pairs of games with the same moves and rolls, for games that are too large to go through."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from random import Random

from ruleslawyer.clock import OutOfTime
from ruleslawyer.core.declarations import Setup
from ruleslawyer.equivalence.guide import Guide
from ruleslawyer.equivalence.record import Record
from ruleslawyer.equivalence.same_dice import JointSetup
from ruleslawyer.equivalence.seeded import Decision, Spot, Table
from ruleslawyer.equivalence.seen import Both
from ruleslawyer.equivalence.shortening import Shortening
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.limits import GaveUp
from ruleslawyer.search.setup_tree import Budget
from ruleslawyer.values.faults import Fault

_MOST_GAMES = 2_000
_MOST_MARKS = 500
_PATIENCE = 120
"""A game that has shown nothing new for so many decisions is probably stalled."""


@dataclass
class _Arena:
    """One pair of configurations, with the spots that were the first to show something."""

    table: Table
    setup: JointSetup
    guide: Guide
    marks: tuple[list[Spot], list[Spot]] = field(default_factory=lambda: ([], []))
    """Those before the sides have parted, and those after."""

    def start(self, random: Random, budget: Budget) -> Spot | None:
        """Most games go on from a mark. Late ones tend to be those that were hard to reach."""
        for marks in reversed(self.marks):
            if marks and random.random() < 0.5:
                return marks[int(len(marks) * random.random() ** 0.5)]
        choices = next(self.setup.starts(budget, random), None)
        return choices and self.table.begin(choices, random.getrandbits(32), budget)

    def mark(self, spot: Spot) -> bool:
        """Whether it is new. To have one side stop before the other always is."""
        playing = [run.end for run in spot.runs if run.turn.options and not isinstance(run.end, Fault)]
        have_parted = len(set(spot.position.states)) > 1 or len(playing) == 1
        is_first_alone = len(playing) == 1 and spot.are_both_in_play
        is_new = bool(playing) and (self.guide.is_new(playing[0], have_parted) or is_first_alone)
        if is_new and len(self.marks[have_parted]) < _MOST_MARKS:
            self.marks[have_parted].append(spot)
        return is_new


def play_pairs(
    pairs: Sequence[Both[Configuration]],
    setups: Sequence[Setup],
    record: Record,
    work: int,
    pinned: Collection[str] = (),
) -> None:
    """Until the results differ or the work is done. What is found is made small, but for the `pinned` sizes."""
    random, budget = Random(0), Budget(work)
    arenas = [
        _Arena(Table(pair, setups, pinned), JointSetup.of(pair, setups), Guide(pair.old, random)) for pair in pairs
    ]
    telling: tuple[Table, Spot] | None = None
    try:
        for number in range(_MOST_GAMES if arenas else 0):
            # Each configuration takes time to compile, so the later ones join in only as the games go on.
            arena = arenas[number % min(len(arenas), 2 + number // 10)]
            first, patience = arena.start(random, budget), _PATIENCE
            for spot in arena.table.spots(first, _guided(arena.guide, random), budget) if first else ():
                best = record.best
                goes_on = arena.table.look(spot, record)
                telling = telling if record.best is best else (arena.table, spot)
                patience = _PATIENCE if spot is first or arena.mark(spot) else patience - 1
                if not (goes_on and patience):
                    break
            record.games[arena.table.pair.old] += bool(first and not first.earlier)
            if not record.wants("result"):
                break
    except OutOfTime:
        raise
    except GaveUp:
        pass
    if telling:
        Shortening(*telling, record).run(work // 4)


def _guided(guide: Guide, random: Random) -> Callable[[Sequence[LegalMove]], Decision]:
    pick = guide.new_game()

    def decide(options: Sequence[LegalMove]) -> Decision:
        option = pick(options)
        return Decision(option.move, option.arguments, random.getrandbits(32))

    return decide
