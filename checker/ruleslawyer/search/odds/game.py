"""The chance of each result of a game, under every manner of play."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from ruleslawyer import clock
from ruleslawyer.core.declarations import Move, Outcome
from ruleslawyer.core.reads import play_reads
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.findings import Finding, Refusal
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.configurations import Pins, single_world
from ruleslawyer.interpreter.game import Result
from ruleslawyer.limits import ONLY_SOME_POINTS, GaveUp
from ruleslawyer.nodes import record
from ruleslawyer.search.explore import build_graph
from ruleslawyer.search.graph import ANYONE, EVENT, RULE
from ruleslawyer.search.odds.assemble import SETUP, Whole, all_for, assemble, at_random, for_player
from ruleslawyer.search.odds.opening import Opening
from ruleslawyer.search.odds.reach import NEVER, Figure, chance_of, random_play

FigureName: TypeAlias = Literal["low", "high", "random", "best"]


class ResultOdds(NamedTuple):
    low: Figure
    high: Figure
    random: Figure
    best: Figure | None


@record
class GameOdds:
    world: Configuration
    results: dict[Result | None, ResultOdds]
    """For each player, a draw, and `None` for no result, two results, a fault or no end.

    A win together counts for each of the winners.
    """
    states: int
    moves: Figure | None
    """The mean number in random play. `None` if that may never stop, or takes too long to tell how long."""
    always_stops: bool
    """Whether random play does."""
    deciders: frozenset[Literal["players", "events", "nobody"]]
    """Who has a say wherever there is more than one way to go on."""
    no_best: str = ""
    """Why some player's `best` is left out, as a clause. That happens only in a game with secrets."""


@record
class OneFigure:
    """One field of `ResultOdds`, for each result that has it."""

    world: Configuration
    name: FigureName
    results: dict[Result | None, Figure]
    states: int


def scenario_odds(scenario: Scenario, pins: Pins, max_states: int) -> GameOdds:
    """Raises `Refusal` if there is no one game to solve, or it is too large."""
    with _one_game(scenario, pins) as world:
        return game_odds(world, max_states)


def one_figure(scenario: Scenario, pins: Pins, max_states: int, name: FigureName) -> OneFigure:
    """Like `scenario_odds`, without the work for the other figures."""
    with _one_game(scenario, pins) as world:
        whole, sinks_of, states = _built(world, max_states)
        arena, last = whole.arena, whole.arena.sinks - 1
        if name == "random":
            chances = random_play(at_random(arena)).chances
            results = {result: _together(chances, sinks) for result, sinks in sinks_of.items()}
        elif name == "best":
            wins = {result: sinks for result, sinks in sinks_of.items() if isinstance(result, int)}
            if world.scenario.secrets:
                best, no_best = _best_with_secrets(world, list(wins), max_states)
                if no_best:
                    raise GaveUp(f"With these secrets, best play cannot be worked out: {no_best}.")
                return OneFigure(world, name, dict(best.items()), states)
            results = {player: chance_of(for_player(whole, sinks[0]), sinks) for player, sinks in wins.items()}
        else:
            ours, theirs = (arena, all_for(arena)) if name == "low" else (all_for(arena), arena)
            results = {result: chance_of(ours, sinks) for result, sinks in sinks_of.items() if result is not None}
            results[None] = chance_of(theirs, range(last)).complement()
        return OneFigure(world, name, results, states)


@contextmanager
def _one_game(scenario: Scenario, pins: Pins) -> Iterator[Configuration]:
    if not scenario.all(Move) and not scenario.all(Outcome):
        message = "These rules have no moves and no outcomes. For the odds of a roll or a table, name it with --of."
        raise Refusal.of_file(scenario.span.source.name, message)
    world = single_world(play_reads(scenario), pins)
    try:
        yield world
    except GaveUp as reason:
        mend = "For an estimate, let the game play itself: `ruleslawyer play FILE --games 1000`."
        raise Refusal([Finding("input", "game", str(reason), scenario.span, mend=mend)]) from None


def _built(world: Configuration, max_states: int) -> tuple[Whole, dict[Result | None, list[int]], int]:
    """The arena, the sinks that count for each result, and the number of states. A player's own sink comes first."""
    if world.scenario.chooses_points:
        raise GaveUp(f"{ONLY_SOME_POINTS} So there are no exact odds.")
    opening = Opening(world, play_reads(world.scenario).setups, max_states)
    if world.scenario.flow:
        from ruleslawyer.search.odds.flow_graph import flow_graph

        graph, counted = flow_graph(world, opening.starts, max_states)
    else:
        graph, counted = build_graph(world, opening.starts, max_states), None
    whole = assemble(opening, graph, counted)
    sinks_of: dict[Result | None, list[int]] = {
        player: [at, *(sink for sink, winners in whole.shared.items() if winners >> at & 1)]
        for at, player in enumerate(graph.players)
    }
    clock.tick("Working out odds")
    return whole, sinks_of | {"draw": [len(graph.players)], None: [whole.arena.sinks - 1]}, graph.states


def _together(chances: list[Figure], sinks: list[int]) -> Figure:
    parts = [chances[sink] for sink in sinks]
    return Figure(sum((part.value for part in parts), Fraction(0)), sum((part.error for part in parts), Fraction(0)))


def game_odds(world: Configuration, max_states: int) -> GameOdds:
    """Raises `GaveUp` if there are more states than that."""
    whole, sinks_of, states = _built(world, max_states)
    played, deciders = random_play(at_random(whole.arena)), _deciders(whole)
    possible = [sink for sink, figure in enumerate(played.chances[:-1]) if figure != NEVER]
    extremes = _Extremes(whole, possible)
    results, unsettled = {}, []
    for name, sinks in sinks_of.items():
        random = _together(played.chances, sinks)
        low, high = extremes.of(sinks) if deciders else (random, random)
        is_settled = not deciders or (low == high and not low.error)
        best = low if isinstance(name, int) and is_settled else None
        if isinstance(name, int) and not is_settled:
            unsettled.append(name)
            best = None if world.scenario.secrets else extremes.best(sinks, low, high)
        results[name] = ResultOdds(low, high, low if is_settled else random, best)
    guarantees, no_best = _best_with_secrets(world, unsettled, max_states) if world.scenario.secrets else ({}, "")
    results |= {player: results[player]._replace(best=figure) for player, figure in guarantees.items()}
    return GameOdds(world, results, states, played.moves, played.always_stops, deciders, no_best)


def _best_with_secrets(world: Configuration, players: list[int], max_states: int) -> tuple[dict[int, Figure], str]:
    """Those figures that can be worked out, and why the others cannot."""
    from ruleslawyer.search.odds.secret_play import DIVIDED, SecretPlay

    play, figures, reason = SecretPlay(world, max_states), {}, ""
    for player in players:
        try:
            figures[player] = play.best(player)
        except clock.OutOfTime:
            raise
        except GaveUp as error:
            reason = str(error)
            if reason != DIVIDED:
                break
    return figures, reason


def _deciders(whole: Whole) -> frozenset[Literal["players", "events", "nobody"]]:
    owners = whole.contested
    kinds: dict[Literal["players", "events", "nobody"], bool] = {
        "players": bool((owners >= ANYONE).any()),
        "events": bool((owners == EVENT).any()),
        "nobody": bool(np.isin(owners, (RULE, SETUP)).any()),
    }
    return frozenset(kind for kind, is_there in kinds.items() if is_there)


class _Extremes:
    """`possible` are the sinks of the results that can come about at all."""

    def __init__(self, whole: Whole, possible: list[int]) -> None:
        self.whole, self.possible = whole, possible
        self.against, self.towards = whole.arena, all_for(whole.arena)
        self.found: dict[int, tuple[Figure, Figure]] = {}
        self.guarantees: dict[int, Figure] = {}
        least, most = self.range_of(possible) if possible else (NEVER, NEVER)
        self.found[whole.arena.sinks - 1] = most.complement(), least.complement()
        if len(possible) == 1:
            self.found[possible[0]] = least, most
        self.is_either_or = len(possible) == 2 and not whole.shared and least.complement() == NEVER

    def range_of(self, sinks: list[int]) -> tuple[Figure, Figure]:
        return chance_of(self.against, sinks), chance_of(self.towards, sinks)

    def of(self, sinks: list[int]) -> tuple[Figure, Figure]:
        if len(sinks) > 1:
            return self.range_of(sinks)
        (sink,) = sinks
        if sink not in self.found and sink in self.possible:
            low, high = self.found[sink] = self.range_of([sink])
            if self.is_either_or:
                self.found[sum(self.possible) - sink] = high.complement(), low.complement()
        return self.found.get(sink, (NEVER, NEVER))

    def best(self, sinks: list[int], low: Figure, high: Figure) -> Figure:
        """The first of the sinks is the player's own win."""
        player = sinks[0]
        is_own = self.whole.contested == player
        if is_own.all() or not is_own.any():
            return high if is_own.all() else low
        rival = sum(self.possible) - player
        if self.is_either_or and rival in self.guarantees and self.whole.is_duel(player, rival):
            return self.guarantees[rival].complement()
        self.guarantees[player] = chance_of(for_player(self.whole, player), sinks)
        return self.guarantees[player]
