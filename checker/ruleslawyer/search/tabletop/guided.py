"""Random games that are steered to what has not been seen.

Each has a temper of its own, and most go on from a state that was the first to show something.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from random import Random

from ruleslawyer.core.declarations import Move, Outcome
from ruleslawyer.core.flow import ACTIVE
from ruleslawyer.core.types import Value
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.evaluate import domain, layout
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.search.compiled.game import rolls_of
from ruleslawyer.search.compiled.runtime import Ways
from ruleslawyer.search.space import players_of
from ruleslawyer.search.tabletop.errands import Errands, journeys_of
from ruleslawyer.search.tabletop.forecasts import Forecasts
from ruleslawyer.search.tabletop.lookout import Lookout
from ruleslawyer.search.tabletop.novelty import News, Novelty
from ruleslawyer.search.tabletop.openings import play_setups
from ruleslawyer.search.tabletop.symmetry import holds_places
from ruleslawyer.search.tabletop.table import Budget, FlowGame, Trail
from ruleslawyer.search.tabletop.temper import Temper
from ruleslawyer.search.tabletop.whole import WORK_OF_A_SHORT_CIRCLE, look_for_a_circle
from ruleslawyer.values.faults import Fault

_MOST_STEPS = 3_000
_MOST_FAULTS_IN_A_ROW = 4
_PATIENCES = (10, 40, 40, 100, 250, 600)
_PATIENCE_ON_ERRANDS = 250
_STEPS_OF_HURRYING = 150
_STEPS_OF_A_STRETCH = 50
_SHARE_FROM_MARKS, _SHARE_TO_THE_END = 0.93, 0.2
_SHARE_AMONG_AREAS = 0.6
"""Where nothing is far away, a fresh game shows more than one from a mark."""
_SHARES_TRAVELLING = {"carried": 0.5, "places": 0.3}
"""What has just been picked up is mostly meant to be taken somewhere."""
_SHARE_ON_ERRANDS, _SHARE_OF_FRESH_ERRANDS = 0.3, 0.5
"""Of the work; and of those games, since a mark may have been reached too late to finish anything."""
_SHARE_RESTING = 0.4
_SHARE_OF_ORDERS = 0.15
_CHANCE_OF_A_NEW_AIM = 0.01
_MANY_OPTIONS = 12
_WORK_OF_A_FIRST_GAME = 3_000_000
"""It may go on so much longer, so that at least one is played."""
_MOST_SETUPS = 400
_LENGTHS_OF_SETUPS = (*[20] * 12, 1_000, 1_000)
"""The first steps cost the least to try."""
_WORK_OF_A_LONG_CIRCLE = 1_600_000
_OFTEN = 300
"""After a move has been made so many times, what follows it is looked at less and less."""
_WORTH = {"going on": 12, "ending": 8, "places": 8, "values": 3, "carried": 2, "tiles": 1}
_GOING_ON = News(-1, "going on")
"""Where play goes round in a circle, there is time enough for one side to make sure that it always will."""


@dataclass(slots=True)
class _Mark:
    state: StateValues
    trail: Trail
    aspect: str
    uses: int = 0


def _last_piece(trail: Trail) -> Value:
    """That made the last of the writer's moves, if a piece did."""
    while trail.earlier and trail.option and trail.option.move.role != "written":
        trail = trail.earlier
    parameters = trail.option.move.parameters if trail.option else ()
    return trail.option.arguments[0] if trail.option and parameters and holds_places(parameters[0].type) else None


class GuidedGames:
    """In one configuration. `start` gives a game whose setups are done at random, if it finds one."""

    def __init__(
        self, world: Configuration, start: Callable[[], FlowGame | None], lookout: Lookout, random: Random
    ) -> None:
        self._start, self._lookout, self._random = start, lookout, random
        self._tiles = len(world.board.tiles) if world.board else 0
        self._has_points = world.scenario.chooses_points
        self._has_distances = bool(self._tiles or self._has_points)
        self._ways = Ways(world.board, None) if world.board else None
        self._active = layout(world).get((ACTIVE, ()), 0)
        self._players = players_of(world) if (ACTIVE, ()) in layout(world) else ()
        self._resting: int | None = None
        """A player who does nothing in the game in hand."""
        self._novelty = Novelty(world)
        self._marks: dict[News, list[_Mark]] = {}
        """By the variable that showed something new, so that none crowds out the others."""
        self._contests: Counter[Move] = Counter()
        self._made: Counter[Move] = Counter()
        self._firsts: dict[Move, Sequence[Value]] = {}
        self._starts, self._openings = 0, list[tuple[StateValues, Trail]]()
        """Where play began. The more setups come to a dead end, the more games begin at one of these instead."""
        self._journeys = journeys_of(world, random)
        self._forecasts = Forecasts(lookout, random) if world.scenario.all(Outcome) else None
        self._unfinished = self._work_on_orders = self._work = self._work_on_errands = 0
        self.games = 0

    def try_setups(self, budget: Budget) -> None:
        """Plays many setups, and then sees whether all could stand idle from the start."""
        begun, has_choices = None, True
        for most_steps in islice(cycle(_LENGTHS_OF_SETUPS), _MOST_SETUPS):
            if budget.is_spent or not has_choices or not (game := self._start()) or isinstance(game.first, Fault):
                break
            budget.watch(game)
            has_choices = game.point(game.first).stage == "setup"
            begun = play_setups(game.first, Trail(game), self._lookout, budget, self._random, most_steps) or begun
        self._openings += [begun] if begun and has_choices else []
        if begun and not self._lookout.has_seen_a_circle:
            look_for_a_circle(*begun, self._lookout, _WORK_OF_A_LONG_CIRCLE, only_idly=True)

    def play(self, budget: Budget, share_on_errands: float = _SHARE_ON_ERRANDS) -> bool:
        """Plays one game, or a stretch of one, if any can be set up."""
        left, on_errands = budget.left, bool(self._journeys) and self._work_on_errands < share_on_errands * self._work
        try:
            return self._play(budget, on_errands=on_errands)
        finally:
            self._work += left - budget.left
            self._work_on_errands += (left - budget.left) * on_errands

    def _play(self, budget: Budget, *, on_errands: bool) -> bool:
        random, share = self._random, _SHARE_FROM_MARKS if self._has_distances else _SHARE_AMONG_AREAS
        if self._marks and random.random() < (1 - _SHARE_OF_FRESH_ERRANDS if on_errands else share):
            # The latest marks tend to be those that were hard to reach.
            marks = [own[int(len(own) * random.random() ** 0.15)] for own in self._marks.values()]
            (mark,) = random.choices(marks, [_WORTH[each.aspect] / (1 + each.uses) for each in marks])
            mark.uses += 1
            budget.watch(mark.trail.game)
            travels = self._has_distances and random.random() < _SHARES_TRAVELLING.get(mark.aspect, 0)
            to_the_end = travels or on_errands or random.random() < _SHARE_TO_THE_END
            self._play_on(mark.state, mark.trail, budget, to_the_end=to_the_end, travels=travels, on_errands=on_errands)
        elif self._openings and random.random() * self._starts > len(self._openings):
            state, trail = random.choice(self._openings)
            budget.watch(trail.game)
            self._play_on(state, trail, budget, to_the_end=True, on_errands=on_errands)
        elif game := self._start():
            budget.watch(game)
            self._starts += not isinstance(game.first, Fault) and game.point(game.first).stage == "setup"
            if isinstance(game.first, Fault):
                self._lookout.at_fault(game.first, Trail(game))
                game.spend(10_000)
            else:
                self._play_on(game.first, Trail(game), budget, to_the_end=True, on_errands=on_errands)
        else:
            return False
        return True

    def _play_on(
        self,
        state: StateValues,
        trail: Trail,
        budget: Budget,
        *,
        to_the_end: bool,
        on_errands: bool,
        travels: bool = False,
    ) -> None:
        """Once it has long shown nothing new, the game is left, or hurried to its end and given up if it has none."""
        game, lookout, random = trail.game, self._lookout, self._random
        temper = Temper(random, self._ways, self._tiles, has_points=self._has_points)
        patience = random.choice(_PATIENCES) if to_the_end else _STEPS_OF_A_STRETCH
        self._resting = random.choice(self._players) if self._players and random.random() < _SHARE_RESTING else None
        if random.random() < 0.6 and (piece := _last_piece(trail)) is not None:
            temper.favour(piece)
        if travels:
            temper.travel(self._made)
        errands = Errands(self._journeys, game.world, self._made, random) if self._journeys and on_errands else None
        patience = max(patience, _PATIENCE_ON_ERRANDS) if errands else patience
        faults, idle, is_stale, has_acted, is_aimless = 0, 0, False, True, True
        is_setting_up = game.point(state).stage == "setup"
        game.spend(300)
        while trail.length < _MOST_STEPS and idle < patience + _STEPS_OF_HURRYING:
            game.spend(90)
            if (budget.is_spent and (self.games or budget.left < -_WORK_OF_A_FIRST_GAME)) or (
                idle == patience and not to_the_end
            ):
                return
            if idle == patience:
                temper.hurry()
            if self._has_distances and (is_aimless or random.random() < _CHANCE_OF_A_NEW_AIM):
                temper.aim(self._novelty.landmarks(state, random))
            lookout.at_state(state, trail)
            if is_setting_up and not (is_setting_up := game.point(state).stage == "setup"):
                self._openings.append((state, trail))
            idle, is_aimless = idle + (not is_setting_up), False
            if is_stale and game.point(state).settled:
                is_stale = False
                # Only to stand on other tiles is no progress.
                if (aspects := self._mark(state, trail)) - {"tiles"}:
                    idle, is_aimless = 0 if idle < patience else patience + 1, "places" in aspects
            if has_acted and game.point(state).waits:
                has_acted = False
                if self._forecasts and (news := self._forecasts.news(state, trail)):
                    self._keep(news, state, trail)
            if not (options := self._options(state, trail, temper, errands if idle < patience else None)):
                lookout.at_end(game.turn(state), trail)
                break
            option = temper.pick(options)
            made = self._made[option.move] = self._made[option.move] + 1
            lookout.at_option(option)
            after, picked = game.step(option, state, temper.roll)
            longer = trail.then(option, rolls_of(picked) if picked else ())
            if isinstance(after, Fault):
                lookout.at_fault(after, longer)
                if (faults := faults + 1) == _MOST_FAULTS_IN_A_ROW:
                    break
            else:
                state, trail, faults = after, longer, 0
                has_acted |= option.move.role in ("written", "rule")
                is_stale |= random.random() * made < (_OFTEN if picked or option.move.role != "flow" else _OFTEN / 10)
        else:
            self._unfinished += 1
            is_thorough = self._unfinished.bit_count() == 1
            work = _WORK_OF_A_LONG_CIRCLE // 4 if is_thorough else WORK_OF_A_SHORT_CIRCLE
            look_for_a_circle(state, trail, lookout, work, only_idly=not is_thorough)
            if not lookout.has_seen_a_stall and trail.length < _MOST_STEPS // 3:
                self._keep(_GOING_ON, state, trail)
        self.games += 1

    def _mark(self, state: StateValues, trail: Trail) -> set[str]:
        """If the state shows something new. Gives the aspects in which it does."""
        trail.game.spend(50 + 4 * trail.game.slots)
        news = self._novelty.news(state)
        for kind in news:
            self._keep(kind, state, trail)
        return {kind.aspect for kind in news}

    def _keep(self, news: News, state: StateValues, trail: Trail) -> None:
        if trail.length < _MOST_STEPS - 2 * _STEPS_OF_HURRYING:
            self._marks.setdefault(news, []).append(_Mark(state, trail, news.aspect))

    def _options(
        self, state: StateValues, trail: Trail, temper: Temper, errands: Errands | None
    ) -> Sequence[LegalMove]:
        """The rules that apply, or else all the ways to make one move."""
        game = trail.game
        if options := game.rules(state):
            if options[1:]:
                self._try_orders(options, state, trail)
            return options
        if errands and (option := errands.option(game, state)):
            return (option,)
        moves: Sequence[Move] = game.agenda(state).free_moves
        game.spend(15 * len(moves))
        moves = temper.ordered(moves, self._made)
        if self._resting is not None and state[self._active] == self._resting:
            moves = sorted(moves, key=lambda move: move.role != "end_phase")
        for move in moves:
            if some := self._some_options(move, state, game, temper):
                return some
        return ()

    def _try_orders(self, rules: Sequence[LegalMove], state: StateValues, trail: Trail) -> None:
        """It takes long, so it is done less and less often, and with only a share of the work."""
        before, contests = trail.game.work, self._contests[rules[0].move]
        self._contests[rules[0].move] += 1
        is_due = self._random.random() * (contests + 1) < 12
        if is_due and (contests < 2 or self._work_on_orders < _SHARE_OF_ORDERS * before):
            self._lookout.at_rules(rules, state, trail)
            self._work_on_orders += trail.game.work - before

    def _some_options(self, move: Move, state: StateValues, game: FlowGame, temper: Temper) -> Sequence[LegalMove]:
        """Of a move that tends to have many, only those with one first argument."""
        if move.takes_points:
            return game.point_move(move, state).at_random(temper.points_tried, self._random)
        if move not in self._firsts:
            options = game.options_of(move, state)
            if len(options) > _MANY_OPTIONS and move.parameters[1:]:
                self._firsts[move] = domain(move.parameters[0].type, game.world.frame())
            return options
        for first in temper.firsts(self._firsts[move]):
            if options := game.options_with(move, first, state):
                return options
        return ()
