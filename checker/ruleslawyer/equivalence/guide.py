"""Steering random games, so that they get somewhere."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from random import Random

from ruleslawyer.core.declarations import Move
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.search.compiled.runtime import Ways
from ruleslawyer.search.tabletop.novelty import Novelty
from ruleslawyer.search.tabletop.temper import Temper, goes_somewhere

_HOLDING_GROUND = 0.5


class Guide:
    def __init__(self, world: Configuration, random: Random) -> None:
        self.random, self._board = random, world.board
        self._ways = Ways(world.board, None) if world.board else None
        self._novelties = Novelty(world), Novelty(world)
        self._made: Counter[Move] = Counter()

    def new_game(self, *, is_idle: bool = False) -> Callable[[Sequence[LegalMove]], LegalMove]:
        """A way to pick moves, with favourites of its own. Some players stay put, and let things come to them."""
        holds_ground: dict[int | None, bool] = defaultdict(lambda: self.random.random() < _HOLDING_GROUND)
        temper = Temper(self.random, self._ways, len(self._board.tiles) if self._board else 0)
        if is_idle:
            temper.hurry()

        def pick(options: Sequence[LegalMove]) -> LegalMove:
            by_move: dict[Move, list[LegalMove]] = {}
            for option in options:
                by_move.setdefault(option.move, []).append(option)
            moves = [move for move, own in by_move.items() if not (holds_ground[own[0].by] and goes_somewhere(move))]
            move = temper.ordered(moves or list(by_move), self._made)[0]
            self._made[move] += 1
            return temper.pick(by_move[move])

        return pick

    def is_new(self, state: StateValues, have_parted: bool) -> bool:
        """Whether it shows what no state has yet. Those of games that have parted are counted apart."""
        return bool(state) and self._novelties[have_parted].is_new(state)
