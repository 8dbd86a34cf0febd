"""How a game would end if it stopped now. Few games end at the moment when two outcomes hold, or none does.

A forecast only steers: what is reported comes from playing on until the game does stop.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from random import Random

from ruleslawyer.core.declarations import written_name
from ruleslawyer.interpreter.configuration import StateValues
from ruleslawyer.interpreter.game import DecisionPoint
from ruleslawyer.interpreter.questions import Goal
from ruleslawyer.search.compiled.game import Choose, fairly, rolls_of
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
        if self._work > _SHARE_OF_THE_WORK * before or (turn := forecast_of(game, state, self._roll)) is None:
            self._work += game.work - before
            return None
        fault = _fault_of(turn)
        forecast = fault, frozenset((held.outcome, held.result) for held in turn.outcomes)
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

    def _play_out(self, state: StateValues, trail: Trail) -> None:
        for after, longer in idle_play(state, trail, self._random):
            if longer.option:
                self._lookout.at_option(longer.option)
            if isinstance(after, Fault):
                self._lookout.at_fault(after, longer)
                return
            self._lookout.at_state(after, longer)
            state, trail = after, longer
        if trail.game.point(state).stage == "over":
            self._lookout.at_end(trail.game.turn(state), trail)


def forecast_of(game: FlowGame, state: StateValues, roll: Choose) -> DecisionPoint | None:
    """`None` if there is no telling."""
    if game.stop is None:
        return None
    after: StateValues | Fault = (*state[: game.counter], game.stop, *state[game.counter + 1 :])
    for _ in range(_MOST_STEPS_OF_JUDGING):
        game.spend(_WORK_OF_A_STEP)
        if isinstance(after, Fault):
            return DecisionPoint(fault=after)
        if not (turn := game.turn(after)).options:
            return turn
        after, _picked = game.step(turn.options[0], after, roll)
    return None


def idle_play(state: StateValues, trail: Trail, random: Random) -> Iterator[tuple[StateValues | Fault, Trail]]:
    """Where each move leads if every phase is ended at once, until play stops or has gone on for long."""
    game, roll = trail.game, fairly(random)
    for _ in range(_MOST_STEPS_TO_THE_END):
        game.spend(_WORK_OF_A_STEP)
        endings = (move for move in game.agenda(state).free_moves if move.role == "end_phase")
        options = game.rules(state) or [option for move in endings for option in game.options_of(move, state)]
        if not (some := options or game.turn(state).options):
            return
        after, picked = game.step(option := random.choice(some) if some[1:] else some[0], state, roll)
        yield after, (trail := trail.then(option, rolls_of(picked)))
        if isinstance(after, Fault):
            return
        state = after


def _fault_of(turn: DecisionPoint) -> Goal | None:
    key = turn.fault.key if turn.fault else turn.problem
    return key and (key[0], written_name(key[1]))
