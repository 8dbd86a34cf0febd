"""Steering random games, so that they get somewhere."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from random import Random

from ruleslawyer.core.declarations import Move
from ruleslawyer.equivalence.seen_game import SeenGame
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.search.compiled.runtime import Ways
from ruleslawyer.search.tabletop.errands import Errands, journeys_of
from ruleslawyer.search.tabletop.novelty import Novelty
from ruleslawyer.search.tabletop.temper import Temper, goes_somewhere

Pick = Callable[[Sequence[LegalMove], SeenGame, StateValues], LegalMove]

_HOLDING_GROUND, _SHARE_ON_ERRANDS = 0.5, 0.5


class Guide:
    def __init__(self, world: Configuration, random: Random, ever_made: Counter[Move] | None = None) -> None:
        """Guides of one scenario that share `ever_made` send pieces on the errands that all have run the least."""
        self.random, self._board = random, world.board
        self._ways = Ways(world.board, None) if world.board else None
        self._novelties = Novelty(world), Novelty(world)
        self._made: Counter[Move] = Counter()
        self._ever_made = Counter[Move]() if ever_made is None else ever_made
        # A pair of games can only go to the points that are listed, which are too few to get anywhere.
        self._world, self._journeys = world, None if world.scenario.chooses_points else journeys_of(world, random)

    def new_game(self, *, is_idle: bool = False) -> Pick:
        """A way to pick moves, with favourites of its own. Some players stay put, and let things come to them."""
        holds_ground: dict[int | None, bool] = defaultdict(lambda: self.random.random() < _HOLDING_GROUND)
        temper = Temper(self.random, self._ways, len(self._board.tiles) if self._board else 0)
        if is_idle:
            temper.hurry()
        journeys = self._journeys if not is_idle and self.random.random() < _SHARE_ON_ERRANDS else None
        errands = journeys and Errands(journeys, self._world, self._ever_made, self.random)

        def pick(options: Sequence[LegalMove], game: SeenGame, state: StateValues) -> LegalMove:
            # Under another meaning, a game may have other pieces.
            is_ours = len(state) == len(layout(self._world))
            if errands and is_ours and (wanted := errands.option(game.compiled(), state)) and wanted in options:
                self._ever_made[wanted.move] += 1
                return wanted
            by_move: dict[Move, list[LegalMove]] = {}
            for option in options:
                by_move.setdefault(option.move, []).append(option)
            moves = [move for move, own in by_move.items() if not (holds_ground[own[0].by] and goes_somewhere(move))]
            move = temper.ordered(moves or list(by_move), self._made)[0]
            self._made[move] += 1
            self._ever_made[move] += 1
            return temper.pick(by_move[move])

        return pick

    def is_new(self, state: StateValues, have_parted: bool) -> bool:
        """Whether it shows what no state has yet. Those of games that have parted are counted apart."""
        return bool(state) and self._novelties[have_parted].is_new(state)
