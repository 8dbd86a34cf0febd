"""Many games that play themselves, with every legal move equally likely: their results, and what went wrong."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import field
from functools import partial
from typing import NamedTuple

from ruleslawyer import clock
from ruleslawyer.checks.probes import is_wanted, probe_finding, probe_of, probed_in_play
from ruleslawyer.core.declarations import COUNTED_ROLES, Outcome, Ruling, written_name
from ruleslawyer.core.statements import Choose
from ruleslawyer.findings import Finding
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.evaluate import domain
from ruleslawyer.interpreter.game import DecisionPoint, LegalMove
from ruleslawyer.interpreter.names import result_key
from ruleslawyer.interpreter.questions import Case, Played, Query
from ruleslawyer.nodes import mutable
from ruleslawyer.play.chance import Chance
from ruleslawyer.play.matches import Matches
from ruleslawyer.play.position import Position
from ruleslawyer.search.compiled.game import CompiledGame, Picked, fairly, rolls_of
from ruleslawyer.values.dice import scripted
from ruleslawyer.values.faults import Fault

_Z_95 = 1.959964
_HIDDEN_STEPS_A_MOVE = 20

Steps = Sequence[tuple[LegalMove, Picked]]


class Share(NamedTuple):
    """How often something came up, with Wilson's 95% confidence interval."""

    games: int
    share: float
    low: float
    high: float


def share_of(hits: int, games: int) -> Share:
    square = _Z_95**2
    middle = (hits + square / 2) / (games + square)
    reach = _Z_95 * math.sqrt(hits * (games - hits) / games + square / 4) / (games + square)
    return Share(hits, hits / games, middle - reach if hits else 0.0, middle + reach if hits < games else 1.0)


@mutable
class Tally:
    world: Configuration
    """That of the first game."""
    asked: int
    """More than `games` if the time ran out."""
    seed: int
    most_moves: int
    varying: list[str]
    """What was picked anew for each game."""
    games: int = 0
    players: dict[str, None] = field(default_factory=dict)
    results: Counter[str] = field(default_factory=Counter)
    """By the keys of `odds`: a player, `draw` or `none`."""
    problems: dict[tuple[str, str], tuple[Finding, int]] = field(default_factory=dict)
    """Each with the number of games that showed it."""
    unfinished: int = 0
    """The games that were stopped at `most_moves`. They count as `none`."""
    moves: int = 0
    is_even: bool = True

    @property
    def shares(self) -> dict[str, Share]:
        return {key: share_of(self.results[key], self.games) for key in (*self.players, "draw", "none")}

    @property
    def status(self) -> int:
        """As for `check`: 1 if the time ran out, or for a finding that no ruling accepts."""
        rulings = self.world.scenario.all(Ruling)
        accepted = {(accept.code, accept.subject) for ruling in rulings for accept in ruling.accepts}
        found = {(finding.code, finding.subject) for finding, _ in self.problems.values()}
        return int(self.games < self.asked or bool(found - accepted))


class _Problem(NamedTuple):
    length: int
    tell: Callable[[], Finding | None]


class _Ending(NamedTuple):
    turn: DecisionPoint
    moves: int
    problems: dict[tuple[str, str], _Problem]


def tally(matches: Matches, games: int, seed: int, most_moves: int) -> Tally:
    """If the time runs out, it has the games so far. The choices of the setups count among the moves."""
    chance = Chance(seed)
    match = matches.draw(chance.random)
    found = Tally(match.world, games, seed, most_moves, matches.varying)
    probes = [probe_of(each, match.setups) for each in probed_in_play(match.world.scenario) if not is_wanted(each)]
    shortest: dict[tuple[str, str], _Problem] = {}
    counts: Counter[tuple[str, str]] = Counter()
    try:
        for number in range(games):
            clock.tick(None if number % 16 else f"Game {number + 1:,} of {games:,}")
            match = matches.draw(chance.random) if number else match
            start, choices = _set_up(match.start, chance)
            turn, moves, problems = _play(start, chance, probes, most_moves)
            world, result = match.world, turn.results[0] if len(turn.results) == 1 else None
            players = domain(world.scenario.players, world.frame()) if world.scenario.players else ()
            found.players.update({result_key(player, world): None for player in players})
            found.results.update(result_key(result, world).split("+"))
            found.games += 1
            found.moves += choices + moves
            found.unfinished += bool(turn.options)
            counts.update(problems.keys())
            for key, problem in problems.items():
                shortest[key] = min(shortest.get(key, problem), problem, key=lambda each: each.length)
    except clock.OutOfTime:
        if not found.games:
            raise
    with clock.running(None):
        found.problems = {key: (told, counts[key]) for key, each in shortest.items() if (told := each.tell())}
    found.is_even = chance.chooser.is_even
    return found


def _set_up(position: Position, chance: Chance) -> tuple[Position, int]:
    choices = 0
    while step := position.step:
        clock.tick()
        position = chance.step(position)
        choices += bool(
            position.last and isinstance(step.line, Choose) and step.line.chooser not in ("random", "nobody")
        )
    return position, choices


def _play(start: Position, chance: Chance, probes: Sequence[Query], most_moves: int) -> _Ending:
    if trouble := start.trouble:
        return _Ending(DecisionPoint(), 0, {(trouble.code, trouble.subject): _Problem(0, lambda: trouble)})
    game, state, random = CompiledGame(start.world, start.choices), start.state, chance.random
    roll, moves, probes = fairly(random), 0, list(probes)
    steps: list[tuple[LegalMove, Picked]] = []
    problems: dict[tuple[str, str], _Problem] = {}
    while True:
        for query in tuple(probes):
            for arguments, fault in game.probe(query, state)[:1]:
                probes.remove(query)
                tell = partial(_probe_finding, query, Case(game.world, game.choices, arguments), steps[:], fault)
                problems.setdefault(fault.key if fault else ("probe", query.owner), _Problem(len(steps), tell))
        turn = game.turn(state)
        if not turn.options or moves == most_moves or len(steps) > _HIDDEN_STEPS_A_MOVE * most_moves:
            break
        option = turn.options[random.randrange(len(turn.options))] if turn.options[1:] else turn.options[0]
        after, picked = game.step(option, state, roll)
        steps.append((option, picked))
        moves += option.move.role in COUNTED_ROLES
        if isinstance(after, Fault):
            turn = DecisionPoint(fault=after)
            break
        state = after
        if not len(steps) % 256:
            clock.tick()
    key = turn.fault.key if turn.fault else turn.problem
    if key and (turn.fault or game.world.scenario.all(Outcome)):
        problems[key[0], written_name(key[1])] = _Problem(len(steps), partial(_replayed_problem, start, steps))
    return _Ending(turn, moves, problems)


def _probe_finding(query: Query, case: Case, steps: Steps, fault: Fault | None) -> Finding:
    trace = tuple(Played(option.move.name, option.arguments, rolls_of(picked)) for option, picked in steps)
    return probe_finding(query, Case(case.world, case.choices, case.arguments, trace), fault.key if fault else None)


def _replayed_problem(position: Position, steps: Steps) -> Finding | None:
    for option, picked in steps:
        assert position.game is not None
        offered = position.game[0].offered(option.move.name, option.arguments, position.state)
        assert offered is not None
        position = position.after_move(offered, scripted(rolls_of(picked)))
    return position.problem
