"""Whether a state shows something that no earlier one did."""

from collections.abc import Hashable, Iterator
from operator import itemgetter
from random import Random
from typing import Literal, NamedTuple

from ruleslawyer.core.declarations import State
from ruleslawyer.core.types import PlaceType, Point, Value, is_continuous, without_none
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.evaluate import field_size, layout
from ruleslawyer.search.tabletop.symmetry import piece_runs

_SQUARE = 8
"""Inches."""


class News(NamedTuple):
    """A variable shows new values; or pieces are in new places, on new tiles, or carried somewhere new.

    The other two are told by the game: that it would have some ending if it stopped, and that it goes on and on.
    """

    variable: int
    aspect: Literal["values", "places", "tiles", "carried", "ending", "going on"]


class Novelty:
    """What a state shows: each value of a variable, how many pieces of a kind have each, and where they are carried."""

    def __init__(self, world: Configuration) -> None:
        self._run_of = {piece: number for number, run in enumerate(piece_runs(world)) for piece in run}
        self._place_of: dict[Value, int] = {}
        groups: dict[Hashable, list[int]] = {}
        places, points = set(), dict[Hashable, list[int]]()
        for (name, indexes), at in layout(world).items():
            state = world.scenario.get(State, name)
            if is_continuous(state.type):
                if state.role == "field" and state.label == "point":
                    points.setdefault((name, self._run_of.get(indexes[0])), []).append(at)
                continue
            if state.role in ("place", "field") and indexes[0] in self._run_of:
                groups.setdefault((name, self._run_of[indexes[0]]), []).append(at)
            elif state.role != "hidden":
                groups[at] = [at]
            if state.role == "place" and isinstance(without_none(state.type), PlaceType):
                self._place_of.setdefault(indexes[0], at)
                places.add((name, self._run_of.get(indexes[0])))
        self._groups = [(itemgetter(*slots, slots[0]), key in places) for key, slots in groups.items()]
        self._last: list[Value] = [None] * len(groups)
        self._seen: set[tuple[Value, ...]] = set()
        kinds = world.board.kinds if world.board else ()
        self._rooms = [[tile for tile, own in enumerate(kinds) if own == kind] for kind in sorted(set(kinds) - {0})]
        self._places = [read for read, is_place in self._groups if is_place]
        self._points = [itemgetter(*slots, slots[0]) for slots in points.values()]
        self._last_points: list[Value] = [None] * len(points)
        self._size = field_size(world) if points else (0, 0)

    def landmarks(self, state: StateValues, random: Random) -> list[Value]:
        """Tiles of each special kind, or points on the edges; and for each kind of piece, where one stands."""
        if self._points:
            width, depth = self._size
            x, y = random.randint(0, int(width)), random.randint(0, int(depth))
            edges = (Point(x, 0), Point(x, depth)), (Point(0, y), Point(width, y))
            standing = ([point for point in read(state) if point] for read in self._points)
            return [random.choice(some) for some in (*edges, *standing) if some]
        stood_on = ([place for place in read(state) if place >= 0] for read in self._places)
        return [random.choice(tiles) for tiles in (*self._rooms * 3, *stood_on) if tiles]

    def news(self, state: StateValues) -> list[News]:
        run_of, seen, news = self._run_of, self._seen, set()
        for number, (read, is_place) in enumerate(self._groups):
            values = read(state)
            is_carried = is_place and not run_of.keys().isdisjoint(values)
            if values == self._last[number] and not is_carried:
                continue
            self._last[number], values = values, values[:-1]
            if is_carried:
                holders = [value for value in values if value in run_of]
                values = [*(-run_of[each] - 0.5 for each in holders), *(each for each in values if each not in run_of)]
                if carried := {(number, run_of[each], "at", state[self._place_of[each]]) for each in holders} - seen:
                    seen |= carried
                    news.add(News(number, "carried"))
            for fact in {(number, value, values.count(value)) for value in set(values)} - seen:
                seen.add(fact)
                news.add(News(number, "values" if not is_place else "places" if fact[1] < 0 else "tiles"))
        return sorted(news) + list(self._new_squares(state))

    def _new_squares(self, state: StateValues) -> Iterator[News]:
        """Nearly every point is new, so on a field only the square in which a piece stands counts."""
        for at, read in enumerate(self._points):
            if (points := read(state)) != self._last_points[at]:
                self._last_points[at], number = points, len(self._groups) + at
                if squares := {(number, p.x // _SQUARE, p.y // _SQUARE) for p in points if p} - self._seen:
                    self._seen |= squares
                    yield News(number, "tiles")

    def is_new(self, state: StateValues) -> bool:
        return bool(self.news(state))
