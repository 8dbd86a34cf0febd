"""Random games that are steered to what has not been seen.

Each game has a temper of its own: the moves and places that it favours, and how its dice fall. So some do one thing
over and over, which even play never would. Half of them go on from a state that was the first to show something.
"""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from operator import itemgetter
from random import Random

from ruleslawyer.core.declarations import Move, State, written_name
from ruleslawyer.core.types import PlaceType, TileType, Value, without_none
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.search.compiled.game import Choose, fairly, rolls_of
from ruleslawyer.search.compiled.runtime import Odds, Ways
from ruleslawyer.search.tabletop.lookout import Lookout
from ruleslawyer.search.tabletop.symmetry import piece_runs
from ruleslawyer.search.tabletop.table import Budget, FlowGame, Trail
from ruleslawyer.search.tabletop.whole import WholeSearch
from ruleslawyer.values.faults import Fault

_MOST_STEPS = 2_500
_MOST_FAULTS_IN_A_ROW = 4
_MOST_MARKS = 3_000
_WORK_OF_A_DEAD_END = 300_000


class Temper:
    def __init__(self, random: Random, ways: Ways | None, tiles: int) -> None:
        self._random, self._ways, self._tiles = random, ways, tiles
        self._spread, self._haste = random.choice((0.0, 1.0, 3.0)), random.choice((0.002, 0.002, 0.05, 0.5))
        self._tries = random.choice((1, 1, 3, 12))
        self._weights: dict[Move, float] = {}
        self._likings: dict[Hashable, float] = {}
        self._goals: dict[int | None, int] = {}
        self.roll: Choose = random.choice((fairly(random), self._evenly, self._high, self._high, self._low))

    def _evenly(self, odds: Odds) -> int:
        return self._random.randrange(len(odds.results))

    def _high(self, odds: Odds) -> int:
        return len(odds.results) - 1 if self._random.random() < 0.9 else self._evenly(odds)

    def _low(self, odds: Odds) -> int:
        return 0 if self._random.random() < 0.9 else self._evenly(odds)

    def ordered(self, moves: Sequence[Move], happened: set[str]) -> Sequence[Move]:
        """A shuffle, in which the favoured tend to come first."""
        for move in moves:
            if move not in self._weights:
                eagerness = (
                    self._haste if move.role == "end_phase" else 1 if written_name(move.name) in happened else 20
                )
                self._weights[move] = eagerness * math.exp(self._random.gauss(0, self._spread))
        return sorted(moves, key=lambda move: self._random.expovariate(self._weights[move])) if moves[1:] else moves

    def pick(self, options: Sequence[LegalMove]) -> LegalMove:
        if len(options) == 1 or self._tries == 1:
            return options[int(self._random.random() * len(options))]
        return max(self._random.choices(options, k=min(self._tries, 2 * len(options))), key=self._liking)

    def _liking(self, option: LegalMove) -> float:
        """Each player has a tile to make for, and favourites among all else."""
        total = 0.0
        for parameter, value in zip(option.move.parameters, option.arguments, strict=True):
            if (key := (option.by, parameter, value)) not in self._likings:
                self._likings[key] = self._random.random() - self._steps(option.by, parameter.type, value)
            total += self._likings[key]
        return total

    def _steps(self, player: int | None, type_: object, value: Value) -> int:
        is_tile = isinstance(type_, TileType | PlaceType) and value >= 0
        if self._ways is None or not is_tile:
            return 0
        return self._ways[self._goals.setdefault(player, self._random.randrange(self._tiles))][value] or 0


class Novelty:
    """What a state shows: each value of a variable, how many pieces of a kind have each, and where they are carried."""

    def __init__(self, world: Configuration) -> None:
        self._run_of = {piece: number for number, run in enumerate(piece_runs(world)) for piece in run}
        self._place_of: dict[Value, int] = {}
        groups: dict[Hashable, list[int]] = {}
        places = set()
        for (name, indexes), at in layout(world).items():
            state = world.scenario.get(State, name)
            if state.role in ("place", "field") and indexes[0] in self._run_of:
                groups.setdefault((name, self._run_of[indexes[0]]), []).append(at)
            elif state.role != "hidden":
                groups[at] = [at]
            if state.role == "place" and isinstance(without_none(state.type), PlaceType):
                self._place_of.setdefault(indexes[0], at)
                places.add((name, self._run_of.get(indexes[0])))
        self._groups = [(itemgetter(*slots, slots[0]), key in places) for key, slots in groups.items()]
        self._seen: set[Hashable] = set()

    def is_new(self, state: StateValues) -> bool:
        before, run_of = len(self._seen), self._run_of
        for number, (read, is_place) in enumerate(self._groups):
            values = read(state)[:-1]
            if is_place and not run_of.keys().isdisjoint(values):
                held = [value for value in values if value in run_of]
                values = [run_of[holder] + 0.5 for holder in held] + [value for value in values if value not in run_of]
                self._seen.update((number, run_of[holder], "at", state[self._place_of[holder]]) for holder in held)
            self._seen.update([(number, value, values.count(value)) for value in set(values)])
        return len(self._seen) > before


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
        self._marks: list[_Mark] = []
        self._contests: Counter[Move] = Counter()
        self._dead_ends = 0
        self.games = 0

    def play(self, budget: Budget) -> bool:
        """Plays one game, if one can be set up."""
        random = self._random
        if self._marks and random.random() < 0.5:
            # Late marks tend to be the ones that were hard to reach.
            picks = [self._marks[int(len(self._marks) * random.random() ** 0.4)] for _ in range(3)]
            mark = min(picks, key=lambda each: each.uses)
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
        game, lookout, temper = trail.game, self._lookout, Temper(self._random, self._ways, self._tiles)
        faults, is_stale = 0, False
        game.spend(300)
        while trail.length < _MOST_STEPS:
            game.spend(110)
            if budget.is_spent and self.games:
                return
            lookout.at_state(state, trail)
            if is_stale and game.point(state).settled:
                is_stale = False
                game.spend(50 + 3 * game.slots)
                if self._novelty.is_new(state) and len(self._marks) < _MOST_MARKS and trail.length < _MOST_STEPS // 2:
                    self._marks.append(_Mark(state, trail))
            if not (options := self._options(state, trail, temper)):
                lookout.at_end(game.turn(state), trail)
                break
            option = temper.pick(options)
            lookout.at_option(option)
            after, picked = game.step(option, state, temper.roll)
            longer = trail.then(option, rolls_of(picked) if picked else ())
            if not isinstance(after, Fault):
                state, trail, faults = after, longer, 0
                is_stale = is_stale or (bool(picked or option.move.role != "flow") and self._random.random() < 0.5)
                continue
            lookout.at_fault(after, longer)
            if (faults := faults + 1) == _MOST_FAULTS_IN_A_ROW:
                break
        else:
            self._look_for_a_dead_end(state, trail, budget)
        self.games += 1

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
        for move in temper.ordered(moves, lookout.happened):
            if options := game.options_of(move, state):
                return options
        return ()

    def _look_for_a_dead_end(self, state: StateValues, trail: Trail, budget: Budget) -> None:
        """A game that has gone on so long may be among a few states that it cannot leave."""
        self._dead_ends += 1
        if self._dead_ends.bit_count() == 1:
            WholeSearch([(state, trail)], self._lookout).run(Budget(_WORK_OF_A_DEAD_END), _WORK_OF_A_DEAD_END)
            budget.watch(trail.game)
