"""The leanings of one guided game: the moves and places that it favours, and how its dice fall.

So some games do one thing over and over, or make for one tile, as even play never would.
"""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from random import Random

from ruleslawyer.core.declarations import Move
from ruleslawyer.core.types import POINT, PlaceType, Point, TileType, Value
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.search.compiled.game import Choose, fairly
from ruleslawyer.search.compiled.runtime import Odds, Ways

_OVERRULING = 1e6
_HASTES, _TRIES = (0.002, 0.002, 0.05, 0.5), (1, 3, 12, 12)
_SHARE_SHUNNED = 0.35
_MOST_POINTS_TRIED = 5


@lru_cache(256)
def goes_somewhere(move: Move) -> bool:
    types = [parameter.type for parameter in move.parameters]
    is_to_a_tile = any(isinstance(own, TileType) or getattr(own, "tiles", False) for own in types)
    return move.role == "written" and (is_to_a_tile or move.takes_points)


class Temper:
    def __init__(self, random: Random, ways: Ways | None, tiles: int, *, has_points: bool = False) -> None:
        self._random, self._ways, self._tiles = random, ways, tiles
        self._spread, self._haste = random.choice((0.0, 1.0, 3.0)), random.choice(_HASTES)
        self._tries = random.choice(_TRIES if ways or has_points else (1, 1, 3, 12))
        self._weights: dict[Move, float] = {}
        self._likings: dict[Hashable, float] = {}
        self._goals: dict[int | None, int] = {}
        self._point_goals: dict[int | None, Point] = {}
        self._landmarks: Sequence[int] = ()
        self._points: Sequence[Point] = ()
        self._favourite = random.random()
        self._hero: Value = None
        self.roll: Choose = random.choice(
            (fairly(random), self._evenly, self._high, self._high, self._low, self._alike)
        )
        self._level = random.random()

    def _evenly(self, odds: Odds) -> int:
        return self._random.randrange(len(odds.results))

    def _high(self, odds: Odds) -> int:
        return len(odds.results) - 1 if self._random.random() < 0.9 else self._evenly(odds)

    def _alike(self, odds: Odds) -> int:
        """So that rolls tie."""
        return int(self._level * len(odds.results)) if self._random.random() < 0.9 else self._evenly(odds)

    def _low(self, odds: Odds) -> int:
        return 0 if self._random.random() < 0.9 else self._evenly(odds)

    def hurry(self) -> None:
        """From now on it ends every phase at once."""
        self._haste = _OVERRULING
        self._weights = {move: weight for move, weight in self._weights.items() if move.role != "end_phase"}

    def favour(self, piece: Value) -> None:
        """This piece goes first whenever it can."""
        self._hero, self._tries = piece, max(3, self._tries)

    def travel(self, made: Iterable[Move]) -> None:
        """Pieces go straight to their goals, and on the way try only what has never been `made`."""
        self._tries, self._haste, self._spread = max(_TRIES), _HASTES[0], 0.0
        for move in made:
            if move.role == "written":
                self._weights[move] = 1 if goes_somewhere(move) else 1 / _OVERRULING

    def aim(self, landmarks: Sequence[Value]) -> None:
        """Each player will make for a new tile or point, most likely one of these."""
        self._points = [each for each in landmarks if isinstance(each, Point)]
        self._landmarks = [each for each in landmarks if not isinstance(each, Point)]
        self._likings, self._goals, self._point_goals = {}, {}, {}

    def ordered(self, moves: Sequence[Move], made: Mapping[Move, int]) -> Sequence[Move]:
        """A shuffle, in which the favoured tend to come first, and those that have seldom been `made`."""
        for move in moves:
            if move not in self._weights:
                rarity = 1 + 30 / math.sqrt(1 + made.get(move, 0))
                # One move may undo another, so a game leaves some out.
                rarity /= _OVERRULING if move in made and self._random.random() < _SHARE_SHUNNED else 1
                eagerness = self._haste if move.role == "end_phase" else rarity
                self._weights[move] = eagerness * math.exp(self._random.gauss(0, self._spread))
        return sorted(moves, key=lambda move: self._random.expovariate(self._weights[move])) if moves[1:] else moves

    def firsts(self, values: Sequence[Value]) -> Sequence[Value]:
        """All of them, from a place that it keeps to, unless it has no favourites."""
        start = int(len(values) * (self._random.random() if self._tries == 1 else self._favourite))
        start = values.index(self._hero) if self._hero in values else start
        return [*values[start:], *values[:start]]

    @property
    def points_tried(self) -> int:
        return min(self._tries, _MOST_POINTS_TRIED)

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
            total += self._likings[key] + _OVERRULING * (value == self._hero)
        return total

    def _steps(self, player: int | None, type_: object, value: Value) -> float:
        if type_ == POINT and self._points:
            return math.dist(value, self._point_goals.setdefault(player, self._random.choice(self._points)))
        is_tile = isinstance(type_, TileType | PlaceType) and value >= 0
        if self._ways is None or not is_tile:
            return 0
        if player not in self._goals:
            is_aimed = self._landmarks and self._random.random() < 0.8
            self._goals[player] = self._random.choice(self._landmarks if is_aimed else range(self._tiles))
        return self._ways[self._goals[player]][value] or 0
