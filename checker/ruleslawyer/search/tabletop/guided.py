"""Random games that are steered to what has not been seen.

Each has a temper of its own, and most go on from a state that was the first to show something.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from ruleslawyer.core.declarations import Move
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.search.compiled.game import rolls_of
from ruleslawyer.search.compiled.runtime import Ways
from ruleslawyer.search.tabletop.lookout import Lookout
from ruleslawyer.search.tabletop.novelty import Novelty
from ruleslawyer.search.tabletop.table import Budget, FlowGame, Trail
from ruleslawyer.search.tabletop.temper import Temper
from ruleslawyer.search.tabletop.whole import look_for_a_circle
from ruleslawyer.values.faults import Fault

_MOST_STEPS = 3_000
_MOST_FAULTS_IN_A_ROW = 4
_PATIENCES = (40, 40, 100, 100, 250, 800)
_STEPS_OF_HURRYING = 150
_CHANCE_OF_A_NEW_AIM = 0.03


@dataclass(slots=True)
class _Mark:
    state: StateValues
    trail: Trail
    uses: int = 0


class GuidedGames:
    """In one configuration. `start` gives a game whose setups are done at random, if it finds one."""

    def __init__(
        self, world: Configuration, start: Callable[[], FlowGame | None], lookout: Lookout, random: Random
    ) -> None:
        self._start, self._lookout, self._random = start, lookout, random
        self._tiles = len(world.board.tiles) if world.board else 0
        self._ways = Ways(world.board, None) if world.board else None
        self._novelty = Novelty(world)
        self._marks: dict[int, list[_Mark]] = {}
        """By the variable that showed something new, so that none crowds out the others."""
        self._contests: Counter[Move] = Counter()
        self._made: Counter[Move] = Counter()
        self._unfinished = 0
        self.games = 0

    def play(self, budget: Budget) -> bool:
        """Plays one game, if one can be set up."""
        random = self._random
        if self._marks and random.random() < 0.7:
            # Late marks tend to be the ones that were hard to reach.
            kinds = random.choices(list(self._marks.values()), k=2)
            mark = min((own[int(len(own) * random.random() ** 0.25)] for own in kinds), key=lambda each: each.uses)
            mark.uses += 1
            budget.watch(mark.trail.game)
            self._play_on(mark.state, mark.trail, budget)
        elif game := self._start():
            budget.watch(game)
            if isinstance(game.first, Fault):
                self._lookout.at_fault(game.first, Trail(game))
                game.spend(10_000)
            else:
                self._play_on(game.first, Trail(game), budget)
        else:
            return False
        return True

    def _play_on(self, state: StateValues, trail: Trail, budget: Budget) -> None:
        """Once it has long shown nothing new, the game is hurried to its end, and given up if it has none."""
        game, lookout, random = trail.game, self._lookout, self._random
        temper, patience = Temper(random, self._ways, self._tiles), random.choice(_PATIENCES)
        faults, idle, is_stale = 0, 0, False
        game.spend(300)
        while trail.length < _MOST_STEPS and idle < patience + _STEPS_OF_HURRYING:
            game.spend(110)
            if budget.is_spent and self.games:
                return
            if idle == patience:
                temper.hurry()
            if self._tiles and (not idle or random.random() < _CHANCE_OF_A_NEW_AIM) and random.random() < 0.3:
                temper.aim(self._novelty.landmarks(state, random))
            lookout.at_state(state, trail)
            idle += 1
            if is_stale and game.point(state).settled:
                is_stale = False
                game.spend(50 + 4 * game.slots)
                if news := self._novelty.news(state):
                    idle = 0 if idle < patience else patience + 1
                    self._mark(state, trail, news)
            if not (options := self._options(state, trail, temper)):
                lookout.at_end(game.turn(state), trail)
                break
            option = temper.pick(options)
            self._made[option.move] += 1
            lookout.at_option(option)
            after, picked = game.step(option, state, temper.roll)
            longer = trail.then(option, rolls_of(picked) if picked else ())
            if not isinstance(after, Fault):
                state, trail, faults = after, longer, 0
                is_stale |= (
                    bool(picked or option.move.role != "flow") and random.random() * self._made[option.move] < 200
                )
                continue
            lookout.at_fault(after, longer)
            if (faults := faults + 1) == _MOST_FAULTS_IN_A_ROW:
                break
        else:
            self._unfinished += 1
            if self._unfinished < 4 or not self._unfinished % 4:
                look_for_a_circle(state, trail, lookout)
        self.games += 1

    def _mark(self, state: StateValues, trail: Trail, news: Sequence[int]) -> None:
        if trail.length < _MOST_STEPS - 2 * _STEPS_OF_HURRYING:
            for variable in news:
                self._marks.setdefault(variable, []).append(_Mark(state, trail))

    def _options(self, state: StateValues, trail: Trail, temper: Temper) -> Sequence[LegalMove]:
        """The rules that apply, or else all the ways to make one move."""
        game, lookout = trail.game, self._lookout
        if options := game.rules(state):
            if options[1:]:
                # Trying the orders takes long, so it is done less and less often.
                self._contests[options[0].move] += 1
                if self._random.random() * self._contests[options[0].move] < 12:
                    lookout.at_rules(options, state, trail)
            return options
        moves = game.agenda(state).free_moves
        game.spend(15 * len(moves))
        for move in temper.ordered(moves, self._made):
            if options := game.options_of(move, state):
                return options
        return ()
