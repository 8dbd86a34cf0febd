"""Games that play themselves, with every legal move equally likely, and tallies of their results."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from ruleslawyer import clock
from ruleslawyer.core.statements import Choose
from ruleslawyer.findings import Finding
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.dice import Roller, at_random
from ruleslawyer.interpreter.evaluate import domain
from ruleslawyer.interpreter.names import result_key
from ruleslawyer.play.choosing import Chooser
from ruleslawyer.play.matches import Matches
from ruleslawyer.play.position import Position

_Z_95 = 1.959964


class Chance:
    def __init__(self, seed: int | None) -> None:
        self.random = Random(seed)
        self.chooser, self.roller = Chooser(self.random), at_random(self.random)

    def step(self, position: Position, roller: Roller | None = None) -> Position:
        """The game must not be over."""
        if position.step is None:
            return position.after_move(self.random.choice(position.turn.options), roller or self.roller)
        if isinstance(position.step.line, Choose):
            return position.after_values(self.chooser.pick(position.step))
        (values,) = position.step.rolls(roller or self.roller)
        return position.after_values(values)

    def play_on(self, position: Position, most_moves: int) -> Iterator[Position]:
        """Each position that follows, up to the end or for so many more moves."""
        limit = position.moves + most_moves
        while not position.is_over and position.moves < limit:
            clock.tick()
            position = self.step(position)
            yield position

    def play_out(self, position: Position, most_moves: int) -> Position:
        return [position, *self.play_on(position, most_moves)][-1]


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


@dataclass
class Tally:
    world: Configuration
    """That of the first game."""
    games: int
    seed: int
    most_moves: int
    varying: list[str]
    """What was picked anew for each game."""
    players: dict[str, None] = field(default_factory=dict)
    results: Counter[str] = field(default_factory=Counter)
    """By the keys of `odds`: a player, `draw` or `none`."""
    problems: dict[tuple[str, str], tuple[Finding, int]] = field(default_factory=dict)
    unfinished: int = 0
    """The games that were stopped at `most_moves`. They count as `none`."""
    moves: int = 0
    is_even: bool = True

    @property
    def shares(self) -> dict[str, Share]:
        return {key: share_of(self.results[key], self.games) for key in (*self.players, "draw", "none")}


def tally(matches: Matches, games: int, seed: int, most_moves: int) -> Tally:
    """Moves are counted as `odds` counts them: the choices of the setups are among them."""
    chance = Chance(seed)
    match = matches.draw(chance.random)
    found = Tally(match.world, games, seed, most_moves, matches.varying)
    for number in range(games):
        clock.tick(f"Game {number + 1:,} of {games:,}")
        match = matches.draw(chance.random) if number else match
        world, end = match.world, match.start
        for end in chance.play_on(match.start, most_moves):
            step = end.previous.step if end.previous and end.last else None
            found.moves += bool(
                step and isinstance(step.line, Choose) and step.line.chooser not in ("random", "nobody")
            )
        players = domain(world.scenario.players, world.frame()) if world.scenario.players else ()
        found.players.update({result_key(player, world): None for player in players})
        found.results.update(result_key(end.result, world).split("+"))
        found.moves += end.moves
        found.unfinished += not end.is_over
        if problem := end.problem:
            first, so_far = found.problems.get((problem.code, problem.subject), (problem, 0))
            found.problems[problem.code, problem.subject] = first, so_far + 1
    found.is_even = chance.chooser.is_even
    return found
