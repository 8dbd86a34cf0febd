"""Games that play themselves, with every legal move equally likely."""

from collections.abc import Iterator
from random import Random

from ruleslawyer import clock
from ruleslawyer.checks.choosing import Chooser
from ruleslawyer.core.statements import Choose
from ruleslawyer.interpreter.dice import Roller, at_random
from ruleslawyer.play.position import Position


class Chance:
    def __init__(self, seed: int | None) -> None:
        self.random = Random(seed)
        self.chooser, self.roller = Chooser(self.random), at_random(self.random)

    def step(self, position: Position, roller: Roller | None = None) -> Position:
        """The game must not be over."""
        if position.step is None:
            return position.after_move(self.random.choice(position.turn.options), roller or self.roller)
        if isinstance(position.step.line, Choose):
            return position.after_values(self.chooser.pick(position.step))
        (values,) = position.step.rolls(roller or self.roller)
        return position.after_values(values)

    def play_on(self, position: Position, most_moves: int) -> Iterator[Position]:
        """Each position that follows, up to the end or for so many more moves."""
        limit = position.moves + most_moves
        while not position.is_over and position.moves < limit:
            clock.tick()
            position = self.step(position)
            yield position

    def play_out(self, position: Position, most_moves: int) -> Position:
        return [position, *self.play_on(position, most_moves)][-1]
