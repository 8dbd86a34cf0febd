"""Games that play themselves, with every legal move equally likely."""

from collections.abc import Iterator
from itertools import count
from random import Random

from ruleslawyer import clock
from ruleslawyer.checks.choosing import Chooser
from ruleslawyer.core.statements import Choose
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.limits import GaveUp
from ruleslawyer.play.position import Position
from ruleslawyer.values.dice import Roller, at_random

_STEPS_A_MOVE = 20
_MOST_UNASKED = 10_000


class Chance:
    def __init__(self, seed: int | None) -> None:
        self.random = Random(seed)
        self.chooser, self.roller = Chooser(self.random), at_random(self.random)

    def step(self, position: Position, roller: Roller | None = None) -> Position:
        """The game must not be over."""
        if position.step is None:
            option = self.random.choice(position.turn.options)
            return position.after_move(option, self._rolling(option, roller or self.roller))
        if isinstance(position.step.line, Choose):
            return position.after_values(self.chooser.pick(position.step))
        (values,) = position.step.rolls(roller or self.roller)
        return position.after_values(values)

    def _rolling(self, option: LegalMove, roller: Roller) -> Roller:
        """The first roll of a draw is of no real die."""
        first = iter([self.roller] * (option.move.role == "draw"))
        return lambda pool: next(first, roller)(pool)

    def play_on(self, position: Position, most_moves: int) -> Iterator[Position]:
        """Each position that follows, up to the end or for so many more moves."""
        limit, steps = position.moves + most_moves, count()
        while not position.is_over and position.moves < limit:
            if position.world.scenario.flow and next(steps) > _STEPS_A_MOVE * most_moves + _MOST_UNASKED:
                return
            clock.tick()
            position = self.step(position)
            yield position

    def go_on(self, position: Position, roller: Roller | None = None) -> Position:
        """Through all that happens by itself. Raises `GaveUp` if there is no end to that."""
        for _ in range(_MOST_UNASKED):
            if position.is_over or position.is_decision or position.step:
                return position
            clock.tick()
            position = self.step(position, roller)
        raise GaveUp(f"Play has gone on for {_MOST_UNASKED:,} steps in which nobody has a say.")

    def play_out(self, position: Position, most_moves: int) -> Position:
        return [position, *self.play_on(position, most_moves)][-1]
