"""How much it matters that two options of a reading differ: the search for the strongest consequence in play."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import field
from functools import cached_property

from ruleslawyer.clock import OutOfTime
from ruleslawyer.core.declarations import Outcome, Setup
from ruleslawyer.equivalence.completion import bears_on_setups, compare_completion
from ruleslawyer.equivalence.effort import until_spent
from ruleslawyer.equivalence.lockstep import follow_every_game
from ruleslawyer.equivalence.record import Record
from ruleslawyer.equivalence.seen import Both, each
from ruleslawyer.equivalence.verdicts import Divergence
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.questions import Case
from ruleslawyer.limits import ONLY_SOME_POINTS, GaveUp
from ruleslawyer.nodes import mutable
from ruleslawyer.search.setup_tree import Budget

_MOST_COMPLETED = 6
_SOLVED_STATES = 20_000
_RANDOM_SHARE = 6
"""Random games get this much more work than the other searches: they find the most, and their moves cost least."""


@mutable
class Weighing:
    """`work` is in moves of the core, for each of the searches."""

    every_pair: Callable[[], Iterable[Both[Configuration]]]
    """The smallest first."""
    some_pairs: Callable[[], Sequence[Both[Configuration]]]
    setups: Sequence[Setup]
    work: int
    pinned: Collection[str]
    record: Record = field(default_factory=Record)
    doubt: str = ""
    """Why the results may yet differ. With none, every pair of games has been followed to its end."""
    is_sampled: bool = False
    """Whether generated boards were among the pairs."""

    @cached_property
    def sample(self) -> Sequence[Both[Configuration]]:
        return self.some_pairs()

    def run(self) -> None:
        self.follow_every_game(self.work)
        if self.doubt and self.record.wants("result"):
            from ruleslawyer.equivalence.paired_games import play_pairs

            play_pairs(self.sample, self.setups, self.record, _RANDOM_SHARE * self.work, self.pinned)

    def follow_every_game(self, work: int) -> None:
        budget, self.doubt = Budget(work), ""
        try:
            for pair in self.every_pair():
                self.is_sampled |= bool(pair.old.board and pair.old.board.generated)
                self.doubt = ONLY_SOME_POINTS * pair.old.scenario.chooses_points
                follow_every_game(pair, self.setups, self.record, budget)
                if not self.record.wants("result"):
                    return
        except OutOfTime:
            raise
        except GaveUp as reason:
            self.doubt = str(reason)

    def try_completing(self) -> None:
        """For setups that move pieces or set state. A dead end after the same choices has shown in play."""
        with until_spent(self.work) as budget:
            for pair in self.sample[:_MOST_COMPLETED]:
                if self.record.wants("setup") and bears_on_setups(pair):
                    self.record.add(compare_completion(each(Case, pair), self.setups, budget, into_play=True))

    def try_odds(self) -> None:
        scenario = self.sample[0].old.scenario if self.sample else None
        if not (scenario and scenario.all(Outcome) and self.record.wants("odds")) or (self.doubt and scenario.flow):
            return
        from ruleslawyer.equivalence.figures import figures
        from ruleslawyer.search.odds.game import game_odds

        with until_spent(_SOLVED_STATES) as room:
            for pair in self.sample:
                odds = each(lambda world: game_odds(world, room.left), pair)
                for figure in figures(odds):
                    self.record.add(Divergence(each(Case, pair), Both((), ()), figure))
                    return
                room.left -= max(odds.old.states, odds.new.states, _SOLVED_STATES // 10)
                room.spend()
