"""How a game would end if it stopped now. Few games end at the moment when two outcomes hold, or none does.

A forecast only steers: what is reported comes from playing on until the game does stop.
"""

from collections import Counter
from collections.abc import Hashable
from random import Random

from ruleslawyer.core.declarations import written_name
from ruleslawyer.interpreter.configuration import StateValues
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.search.compiled.game import fairly, rolls_of
from ruleslawyer.search.tabletop.lookout import Lookout
from ruleslawyer.search.tabletop.novelty import News, Novelty
from ruleslawyer.search.tabletop.table import FlowGame, Trail
from ruleslawyer.values.faults import Fault

_SHARE_OF_THE_WORK = 0.15
_MOST_STEPS_OF_JUDGING, _MOST_STEPS_TO_THE_END = 12, 300
_MOST_FOLLOWED = 6
_WORK_OF_A_STEP = 60


class Forecasts:
    """Those of one configuration."""

    def __init__(self, lookout: Lookout, random: Random) -> None:
        self._lookout, self._random, self._roll = lookout, random, fairly(random)
        self._seen: Counter[Hashable] = Counter()
        self._novelties: dict[int, Novelty] = {}
        """For each forecast but the first, with which most states come."""
        self._work = 0

    def news(self, state: StateValues, trail: Trail) -> News | None:
        """Whether the state shows what none with its forecast has, so that one outcome is pursued while another holds.

        If the forecast is new, or of a fault that no game has shown, the game is played out with nobody doing anything.
        """
        game, before = trail.game, trail.game.work
        if game.stop is None or self._work > _SHARE_OF_THE_WORK * before:
            return None
        forecast, fault = self._forecast(game, state)
        times = self._seen[forecast] = self._seen[forecast] + 1
        # Idle rounds may change the result, so it is tried again, but less and less often.
        if times == 1 or (fault and not self._lookout.knows(fault) and times.bit_count() == 1):
            self._play_out(state, trail)
        news = None
        if 0 < (number := list(self._seen).index(forecast)) <= _MOST_FOLLOWED:
            game.spend(50 + 4 * game.slots)
            novelty = self._novelties[number] = self._novelties.get(number) or Novelty(game.world)
            news = News(number, "ending") if any(each.aspect != "tiles" for each in novelty.news(state)) else None
        self._work += game.work - before
        return news

    def _forecast(self, game: FlowGame, state: StateValues) -> tuple[Hashable, tuple[str, str] | None]:
        """With the code and the subject of the fault that it would be."""
        after: StateValues | Fault = (*state[: game.counter], game.stop, *state[game.counter + 1 :])
        for _ in range(_MOST_STEPS_OF_JUDGING):
            game.spend(_WORK_OF_A_STEP)
            if isinstance(after, Fault):
                return after.key, (after.code, written_name(after.subject))
            turn = game.turn(after)
            if not turn.options:
                fault = turn.problem and (turn.problem[0], written_name(turn.problem[1]))
                return frozenset((held.outcome, held.result) for held in turn.outcomes), fault
            after, _ = game.step(turn.options[0], after, self._roll)
        return None, None

    def _play_out(self, state: StateValues, trail: Trail) -> None:
        game, lookout = trail.game, self._lookout
        for _ in range(_MOST_STEPS_TO_THE_END):
            game.spend(_WORK_OF_A_STEP)
            lookout.at_state(state, trail)
            if (option := self._idlest(game, state)) is None:
                lookout.at_end(game.turn(state), trail)
                return
            lookout.at_option(option)
            after, picked = game.step(option, state, self._roll)
            trail = trail.then(option, rolls_of(picked))
            if isinstance(after, Fault):
                lookout.at_fault(after, trail)
                return
            state = after

    def _idlest(self, game: FlowGame, state: StateValues) -> LegalMove | None:
        endings = (move for move in game.agenda(state).free_moves if move.role == "end_phase")
        options = game.rules(state) or [option for move in endings for option in game.options_of(move, state)]
        return self._random.choice(some) if (some := options or game.turn(state).options) else None
