"""What has been found so far about two options of one reading."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import field

from ruleslawyer.core.declarations import Setup
from ruleslawyer.equivalence.positions import Position, offers, standings
from ruleslawyer.equivalence.seen import Both, Failure, each
from ruleslawyer.equivalence.verdicts import STRONGEST_FIRST, Completion, Divergence, Ending, Results
from ruleslawyer.findings import Consequence
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.nodes import mutable


@mutable
class Record:
    best: Divergence | None = None
    failures: dict[Failure, Configuration] = field(default_factory=dict)
    """The faults that only one side has met in some case, each with that side."""
    games: Counter[Configuration] = field(default_factory=Counter)
    """How many pairs of games were played at random from the start, by their old side."""

    def wants(self, consequence: Consequence) -> bool:
        return self.best is None or -STRONGEST_FIRST.index(consequence) > self.best.strength

    def add(self, divergence: Divergence | None) -> None:
        if divergence is None:
            return
        self._add_failures(divergence.failures, each(lambda case: case.world, divergence.cases))
        if self.wants(divergence.consequence):
            self.best = divergence

    def include(self, other: "Record") -> None:
        self.add(other.best)
        self.failures |= other.failures
        self.games += other.games

    def look_at(self, position: Position, setups: Both[Sequence[Setup]]) -> None:
        """For a position that the same moves and rolls have led to, and where neither side runs on by itself."""
        games, states = position.games, position.states
        turns = each(lambda game, state: game.turn(state), games, states)
        if self.wants("legal") and turns.old != turns.new:
            for offer in offers(games, states, each(lambda game, state: game.entries(state), games, states))[:1]:
                if turns.old.options or turns.new.options or self.wants("value"):
                    self.add(position.divergence(setups, offer))
        if self.wants("value") and states.old != states.new:
            for standing in standings(games, states)[:1]:
                self.add(position.divergence(setups, standing))

    def is_blocked(self, position: Position, setups: Both[Sequence[Setup]], failures: Both[Failure | None]) -> bool:
        """Whether one side's setup has come to a dead end, while the other has got through."""
        for side in (0, 1):
            failure, other = failures[side], position.states[1 - side]
            point = position.games[1 - side].side.point(other) if other else None
            if failure and failure.code == "blocked-setup" and point and point.stage != "setup":
                self.failures.setdefault(failure, position.games[side].side.world)
                if self.wants("setup"):
                    self.add(position.divergence(setups, Completion(Both(side == 1, side == 0))))
                return True
        return False

    def end_at(self, position: Position, setups: Both[Sequence[Setup]], endings: Both[Ending]) -> None:
        failures = each(lambda ending: ending.failure, endings)
        if failures.old != failures.new:
            self._add_failures(failures, each(lambda game: game.side.world, position.games))
        if endings.old.results != endings.new.results and self.wants("result"):
            self.add(position.divergence(setups, Results(endings)))

    def _add_failures(self, failures: Both[Failure | None], pair: Both[Configuration]) -> None:
        for failure, world in zip(failures, pair, strict=True):
            if failure:
                self.failures.setdefault(failure, world)
