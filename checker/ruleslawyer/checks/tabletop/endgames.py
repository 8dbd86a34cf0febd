"""The loose words of outcomes, on a field.

A pair of games can go only to the few points that are listed, so it seldom crosses the table. Here single guided games
are played under the first meanings, and are judged under the others as if play had stopped.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from random import Random

from ruleslawyer import clock
from ruleslawyer.checks.tabletop.family import Family
from ruleslawyer.core.declarations import Move, Reading, Setup, written_name
from ruleslawyer.core.reads import reads
from ruleslawyer.equivalence.record import Record
from ruleslawyer.equivalence.seen import Both, each
from ruleslawyer.equivalence.sides import sides_of
from ruleslawyer.equivalence.verdicts import Divergence, Results
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.points import in_haste
from ruleslawyer.interpreter.questions import Case, Played
from ruleslawyer.limits import GaveUp
from ruleslawyer.search.compiled.game import rolls_of
from ruleslawyer.search.tabletop.following import Follower, as_rolled
from ruleslawyer.search.tabletop.forecasts import forecast_of, idle_play
from ruleslawyer.search.tabletop.guided import GuidedGames
from ruleslawyer.search.tabletop.lookout import Lookout
from ruleslawyer.search.tabletop.novelty import Novelty
from ruleslawyer.search.tabletop.shrinking import Shrinker
from ruleslawyer.search.tabletop.table import Budget, FlowGame, Trail
from ruleslawyer.values.faults import Fault

_WORK_IN_A_WORLD = 12_000_000
_ON_ERRANDS = 0.85
_MOST_TRIES = 4
_GOAL = "ambiguous", ""


def judge_endgames(family: Family, words: Sequence[Reading], records: Mapping[str, Record], effort: float) -> None:
    """Adds to the records the games that end with other winners."""
    scenario, random = family.scenario, Random(0)
    assert scenario.flow is not None
    last_points = {at for at, point in enumerate(scenario.flow.points) if point.stage == "ending"}
    judged = reads(scenario, *(move for move in scenario.all(Move) if last_points.intersection(move.at or ()))).names
    for sizes in (family.small(random), family.largest()):
        rivals = [
            _Rival(word.name, meaning, family.setups, records[word.name])
            for word in words
            if word.name in judged and word.word != "timing" and records[word.name].wants("result")
            for meaning in range(1, len(word.answers))
        ]
        if rivals and (world := family.drawn(sizes, random, is_first=True)):
            _play(family, world, rivals, Budget(int(_WORK_IN_A_WORLD * effort)), random)
            for rival in rivals:
                rival.shorten(family)


def _play(family: Family, world: Configuration, rivals: Sequence["_Rival"], budget: Budget, random: Random) -> None:
    games = GuidedGames(world, family.starter(world, random, budget), _Search(world, rivals), random)
    try:
        with in_haste(world):
            while not budget.is_spent and any(rival.is_wanted for rival in rivals) and games.play(budget, _ON_ERRANDS):
                clock.tick()
    except clock.OutOfTime:
        raise
    except GaveUp:
        return


class _Rival:
    """A later meaning of a word."""

    def __init__(self, word: str, meaning: int, setups: Sequence[Setup], record: Record) -> None:
        self._word, self._meaning, self._setups, self._record = word, meaning, setups, record
        self._worlds: dict[Configuration, Both[Configuration]] = {}
        self._games: dict[FlowGame, Both[FlowGame]] = {}
        self._tries = 0
        self._case: Case | None = None

    @property
    def is_wanted(self) -> bool:
        return self._tries < _MOST_TRIES and self._record.wants("result")

    def _beside(self, game: FlowGame) -> Both[FlowGame]:
        if game not in self._games:
            world = game.world
            if world not in self._worlds:
                self._worlds[world] = Both(*(world.closed({self._word: own}) for own in (0, self._meaning)))
            self._games[game] = each(lambda own: FlowGame(own, game.choices), self._worlds[world])
        return self._games[game]

    def judges_otherwise(self, game: FlowGame, state: StateValues) -> bool:
        other = self._beside(game).new
        before, turns = other.work, [forecast_of(own, state, lambda _: 0) for own in (game, other)]
        game.spend(other.work - before)
        return len({frozenset(turn.results) for turn in turns if turn and not turn.fault}) > 1

    def try_out(self, trail: Trail) -> None:
        self._tries += 1
        if divergence := self._played_out(trail.game, (case := trail.case()).trace or ()):
            self._case = case
            self._record.add(divergence)

    def shorten(self, family: Family) -> None:
        with suppress(GaveUp):
            shrinker = Shrinker(Follower(_GOAL, {}, partial(_Watch, self)), family.least, family.resized)
            if self._case and (shown := shrinker.shrunk(self._case)):
                self._record.best = self._played_out(shown.stops[0][1].game, shown.trace) or self._record.best

    def _played_out(self, game: FlowGame, trace: Sequence[Played]) -> Divergence | None:
        """Both sides follow the trace for as long as they agree, and then nobody does anything."""
        games = self._beside(game)
        ends = each(_idle_end, *_followed(games, trace))
        if not (ends.old and ends.new) or not _are_alike(
            *(trail.case().trace or () for _, trail in (ends.old, ends.new))
        ):
            return None
        stops = Both(ends.old, ends.new)
        sides = sides_of(each(lambda own: own.world, games))
        endings = each(lambda side, own, stop: side.ending(own.turn(stop[0])), sides, games, stops)
        cases = each(lambda stop: stop[1].case(), stops)
        setups = Both(self._setups, self._setups)
        return Divergence(cases, setups, Results(endings)) if endings.old.results != endings.new.results else None


def _followed(games: Both[FlowGame], trace: Sequence[Played]) -> tuple[Both[StateValues | Fault], Both[Trail]]:
    states, trails = each(lambda game: game.first, games), each(Trail, games)
    for played in trace:
        if (state := states.old) != states.new or isinstance(state, Fault):
            break
        options = [game.offered(played.move, played.arguments, state) for game in games]
        steps = [
            (option, *game.step(option, state, partial(as_rolled, list(played.rolls))))
            for game, option in zip(games, options, strict=True)
            if option
        ]
        if len(steps) < 2:
            break
        states = Both(*(after for _, after, _ in steps))
        trails = Both(*(trail.then(x, rolls_of(picked)) for trail, (x, _, picked) in zip(trails, steps, strict=True)))
    return states, trails


def _idle_end(state: StateValues | Fault, trail: Trail) -> tuple[StateValues, Trail] | None:
    if not isinstance(state, Fault):
        *_, (state, trail) = (state, trail), *idle_play(state, trail, Random(0))
    return None if isinstance(state, Fault) or trail.game.point(state).stage != "over" else (state, trail)


def _are_alike(*traces: Sequence[Played]) -> bool:
    """Whether the same moves are made with the same rolls, for as long as both games last."""
    told = (
        [(written_name(move), arguments, rolls) for move, arguments, rolls in trace if arguments or rolls]
        for trace in traces
    )
    return all(len(set(pair)) == 1 for pair in zip(*told, strict=False))


class _Search(Lookout):
    def __init__(self, world: Configuration, rivals: Sequence[_Rival]) -> None:
        super().__init__({})
        self._novelty, self._rivals = Novelty(world), rivals

    def at_state(self, state: StateValues, trail: Trail) -> None:
        point = trail.game.point(state)
        if point.settled and point.stage != "setup" and self._novelty.is_new(state):
            for rival in self._rivals:
                if rival.is_wanted and rival.judges_otherwise(trail.game, state):
                    rival.try_out(trail)

    def at_rules(self, *_: object) -> None:
        """The order of rules is for another check."""


class _Watch(Lookout):
    def __init__(self, rival: _Rival) -> None:
        super().__init__({})
        self._rival = rival

    def at_state(self, state: StateValues, trail: Trail) -> None:
        point = trail.game.point(state)
        if point.settled and point.stage != "setup" and self._rival.judges_otherwise(trail.game, state):
            self.note(_GOAL, trail)
