"""Choices of points. Any legal point may be taken, but only a sample can be listed."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from itertools import islice
from random import Random

from ruleslawyer.core import expressions as e
from ruleslawyer.core.reads import walk
from ruleslawyer.core.types import Point
from ruleslawyer.geometry.curves import Curve, outline
from ruleslawyer.geometry.figures import Figure, inset
from ruleslawyer.geometry.sampling import Sample
from ruleslawyer.interpreter.configuration import Configuration, Frame
from ruleslawyer.interpreter.evaluate import elements, evaluate, field_size
from ruleslawyer.values.faults import Fault

Points = tuple[Point, ...]
WORK = "work on points"
_EFFORT, _EFFORT_IN_HASTE = "effort on points", 0.04
_WORK_OF_A_FIGURE, _WORK_OF_A_TEST, _WORK_OF_A_CASE = 700, 4_000, 60_000
TRIES = 40
"""Of the sample, before the solver is asked."""


def spend(frame: Frame, work: int) -> None:
    """Notes work for the searches' budgets, in about tenths of a microsecond."""
    frame.world.memo[WORK] = frame.world.memo.get(WORK, 0) + work


@contextmanager
def in_haste(world: Configuration) -> Iterator[None]:
    """Meanwhile the search for a last legal point soon gives up, since another game is worth more."""
    world.memo[_EFFORT] = _EFFORT_IN_HASTE
    try:
        yield
    finally:
        world.memo.pop(_EFFORT, None)


@lru_cache(1024)
def _read_by(guide: e.Guide) -> tuple[e.Variable, ...]:
    return tuple(dict.fromkeys(node.variable for node in walk(guide.figure) if isinstance(node, e.Local)))


def sample_of(guides: Sequence[e.Guide], frame: Frame, known: dict[Hashable, list[Curve]] | None = None) -> Sample:
    """`known` keeps the curves of one state."""
    known = {} if known is None else known
    table = inset(field_size(frame.world), Figure(Point(0, 0)), 0)
    limits = [figure for guide in guides if guide.shape == "limit" and (figure := _figure(guide, frame))]
    every = [
        (guide, inner) for guide in guides for inner in (elements(guide.clauses, frame) if guide.clauses else (frame,))
    ]
    spend(frame, _WORK_OF_A_FIGURE + 20 * len(every))
    return Sample([table, *limits], [partial(_curves, *each, known) for each in every])


def _figure(guide: e.Guide, frame: Frame) -> Figure | None:
    """A guide is only a hint, so a fault in it is none of the rules'."""
    spend(frame, _WORK_OF_A_FIGURE)
    with suppress(Fault):
        figure: Figure | None = evaluate(guide.figure, frame)
        return figure
    return None


def _curves(guide: e.Guide, frame: Frame, known: dict[Hashable, list[Curve]]) -> list[Curve]:
    if (key := (guide, *map(frame.variables.get, _read_by(guide)))) not in known:
        figure = _figure(guide, frame)
        known[key] = list(outline(figure, whole_lines=guide.shape == "lines")) if figure else []
    return known[key]


def tuples_of(sample: Sample, count: int, random: Random) -> Iterator[Points]:
    return zip(*(sample.points(random) for _ in range(count)), strict=False)


def exactly(test: Callable[[Frame], object], variables: Sequence[e.Variable], frame: Frame) -> Points | None:
    """Points that pass the test or meet a fault in it. `None` only if there are none. Raises `GaveUp`."""
    from ruleslawyer.geometry.deciding import passing_points

    def passes(points: Sequence[Point]) -> bool:
        spend(frame, _WORK_OF_A_CASE)
        try:
            return bool(test(_with(variables, points, frame)))
        except Fault:
            return True

    return passing_points(passes, len(variables), field_size(frame.world), frame.world.memo.get(_EFFORT, 1))


def _with(variables: Sequence[e.Variable], points: Sequence[Point], frame: Frame) -> Frame:
    for variable, point in zip(variables, points, strict=True):
        frame = frame.binding(variable, point)
    return frame


def somewhere(expr: e.Somewhere, frame: Frame) -> bool:
    variables = [clause.variable for clause in expr.clauses]
    tried = islice(tuples_of(sample_of(expr.guides, frame), len(variables), Random(0)), TRIES)
    for points in tried:
        spend(frame, _WORK_OF_A_TEST)
        if evaluate(expr.test, _with(variables, points, frame)):
            return True
    found = exactly(lambda inner: evaluate(expr.test, inner), variables, frame)
    return bool(found and evaluate(expr.test, _with(variables, found, frame)))
