"""Listing the ways to make a move that takes points. The list is empty only if there is no way at all."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from functools import lru_cache
from itertools import islice, product
from random import Random
from typing import Generic, NamedTuple, TypeVar

from ruleslawyer import clock, limits
from ruleslawyer.core import expressions as e
from ruleslawyer.core.declarations import Def, Move
from ruleslawyer.core.reads import walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.types import POINT, Point, Value
from ruleslawyer.geometry.curves import Curve
from ruleslawyer.geometry.sampling import Sample
from ruleslawyer.interpreter.configuration import Frame
from ruleslawyer.interpreter.evaluate import domain, evaluate, holds
from ruleslawyer.interpreter.points import TRIES, Points, exactly, sample_of, spend, tuples_of
from ruleslawyer.values.faults import Fault

T = TypeVar("T")
Arguments = tuple[Value, ...]
_MOST_TRIED, _FEWEST_TRIED, _VALUES_TRIED = 48, 12, 1_000
"""The ways that are tried for a list, over all the other arguments: fewer where the state has many values."""


class _Plan(NamedTuple):
    points: tuple[e.Variable, ...]
    others: tuple[e.Variable, ...]
    first_tests: tuple[e.Expr, ...]
    """Those that no point has a part in."""
    tested: tuple[int, ...]
    guiding: tuple[int, ...]
    """Which of the others the first tests read, and which the guides do."""


@lru_cache(256)
def _plan(move: Move, scenario: Scenario) -> _Plan:
    points = tuple(each for each in move.parameters if each.type == POINT)
    others = tuple(each for each in move.parameters if each.type != POINT)
    tests = (part for line in move.when for part in e.conjuncts(line.test))
    first_tests = tuple(test for test in tests if _read_by(test, scenario).isdisjoint(points))
    tested, guiding = (
        tuple(at for at, each in enumerate(others) if each in _read_by(root, scenario))
        for root in (first_tests, move.guides)
    )
    return _Plan(points, others, first_tests, tested, guiding)


def _read_by(root: object, scenario: Scenario) -> set[e.Variable]:
    """A point that is only handed to a def which has no use for it is not read, as in `may_walk(m, p) = m.awake`."""
    read: Counter[e.Variable] = Counter()
    for node in walk(root):
        if isinstance(node, e.Local):
            read[node.variable] += 1
        elif isinstance(node, e.Call) and isinstance(callee := scenario.by_name[node.name], Def):
            used = {each.variable for each in walk(callee) if isinstance(each, e.Local)}
            for given, taken in zip(node.arguments, callee.parameters, strict=True):
                if isinstance(given, e.Local) and taken.type == POINT and taken not in used:
                    read[given.variable] -= 1
    return set(+read)


class PointMove(Generic[T]):
    """In one state, which `frame` has. `option` gives the move with those arguments, if it applies."""

    def __init__(self, move: Move, frame: Frame, option: Callable[[Arguments], T | None]) -> None:
        self._move, self._frame, self._option, self._plan = move, frame, option, _plan(move, frame.world.scenario)
        self._samples: dict[Arguments, Sample] = {}
        self._curves: dict[Hashable, list[Curve]] = {}
        self._are_open: dict[Arguments, bool] = {}

    def listed(self) -> list[T]:
        """The same points are tried whatever is legal, so that two readings of one position can be compared."""
        # So that a game tries other points as it goes on. The hashes of numbers are the same in every run.
        seed = hash(tuple(value for value in self._frame.state if type(value) is Point))
        random, every = Random(seed), list(filter(self._is_open, self._others()))
        most = min(_MOST_TRIED, max(_FEWEST_TRIED, _VALUES_TRIED // len(self._frame.state)))
        kept = [every[at] for at in sorted(random.sample(range(len(every)), min(len(every), most)))]
        tries = max(2, most // max(1, len(kept)))
        return [found for others in kept for found in self._tried(others, tries, random)] or self._any(every, random)

    def at_random(self, most: int, random: Random) -> list[T]:
        """A few ways, which differ only in their points."""
        some = self._others(random)
        random.shuffle(some)
        for others in islice(filter(self._is_open, some), 4):
            if found := list(islice(self._tried(others, TRIES, random), most)):
                return found
        if not any(map(self._is_open, some)):
            return []
        every = self._others()
        random.shuffle(every)
        return self._any(list(filter(self._is_open, every)), random)

    def _others(self, random: Random | None = None) -> list[Arguments]:
        """With `random`, those that the first tests do not read have only one value each."""
        domains = [domain(each.type, self._frame) for each in self._plan.others]
        if random:
            domains = [
                own if at in self._plan.tested or not own else [random.choice(own)] for at, own in enumerate(domains)
            ]
        every = list(islice(product(*domains), limits.LOOP_ROUNDS + 1))
        if len(every) > limits.LOOP_ROUNDS:
            raise limits.OverLimit(f"`{self._move.name}` has more than {limits.LOOP_ROUNDS:,} choices of arguments.")
        spend(self._frame, 20 * len(every))
        return every

    def _frame_with(self, others: Arguments) -> Frame:
        return self._frame.inside(self._move.name, dict(zip(self._plan.others, others, strict=True)))

    def _is_open(self, others: Arguments) -> bool:
        if (key := tuple(others[at] for at in self._plan.tested)) not in self._are_open:
            spend(self._frame, 500)
            frame = self._frame_with(others)
            frame.variables.update(dict.fromkeys(self._plan.points, Point(0, 0)))
            try:
                self._are_open[key] = all(evaluate(test, frame) for test in self._plan.first_tests)
            except Fault:
                self._are_open[key] = True
        return self._are_open[key]

    def _tried(self, others: Arguments, tries: int, random: Random) -> Iterator[T]:
        clock.tick()
        if (key := tuple(others[at] for at in self._plan.guiding)) not in self._samples:
            self._samples[key] = sample_of(self._move.guides, self._frame_with(others), self._curves)
        for points in islice(tuples_of(self._samples[key], len(self._plan.points), random), tries):
            if found := self._with(others, points):
                yield found

    def _with(self, others: Arguments, points: Points) -> T | None:
        values = dict(zip((*self._plan.others, *self._plan.points), (*others, *points), strict=True))
        return self._option(tuple(values[parameter] for parameter in self._move.parameters))

    def _any(self, every: list[Arguments], random: Random) -> list[T]:
        for others in every:
            for found in self._tried(others, TRIES, random):
                return [found]
        for others in every:
            points = exactly(lambda inner: holds(self._move.when, inner), self._plan.points, self._frame_with(others))
            if points and (option := self._with(others, points)):
                return [option]
        return []
