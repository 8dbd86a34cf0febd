"""What a field, a param, a state's entries or a route come to, so that two versions of them can be compared."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import field
from fractions import Fraction
from functools import partial

from ruleslawyer.boards.paths import steps
from ruleslawyer.core import declarations as d
from ruleslawyer.core.types import OptionalType, RangeType, Type, is_continuous, without_none
from ruleslawyer.english import counted, listed
from ruleslawyer.equivalence.seen import Failure, seen
from ruleslawyer.equivalence.values import Formula
from ruleslawyer.equivalence.verdicts import Answer
from ruleslawyer.explain.seen import seen_text
from ruleslawyer.interpreter.configuration import Frame
from ruleslawyer.interpreter.evaluate import bounds, domain, evaluate, field_size
from ruleslawyer.interpreter.questions import Case
from ruleslawyer.interpreter.tiles import allowed_tiles, board_of
from ruleslawyer.interpreter.values import number_text
from ruleslawyer.nodes import record
from ruleslawyer.values.faults import Fault


@record
class Measured:
    value: Hashable
    text: str = field(compare=False)


def _formula(owner: d.Declaration, work_out: Callable[[Frame], Measured], roots: Sequence[object]) -> Formula:
    def measure(case: Case) -> Answer:
        try:
            return Answer({work_out(case.world.frame(owner.name, choices=case.choices)): Fraction(1)})
        except Fault as fault:
            return Answer({Failure.of(fault): Fraction(1)})

    return Formula(owner.name, roots, measure)


def of_field(declared: d.Field) -> Formula:
    def size(frame: Frame) -> Measured:
        sides = tuple(field_size(frame.world))
        return Measured(sides, " by ".join(map(number_text, sides)))

    return _formula(declared, size, [declared])


def of_param(param: d.Param) -> Formula:
    return _formula(param, partial(_values, param.type), [param.type])


def of_entries(state: d.State) -> Formula:
    types = [index.type for index in state.indexes]

    def entries(frame: Frame) -> Measured:
        every = tuple(_values(type_, frame) for type_ in types)
        return Measured(every, " by ".join(values.text for values in every) or "one")

    return _formula(state, entries, types)


def _values(type_: Type, frame: Frame) -> Measured:
    inner, is_optional = without_none(type_), isinstance(type_, OptionalType)
    or_none = " or none" * is_optional
    if isinstance(inner, RangeType):
        ends = bounds(inner, frame)
        return Measured(
            (inner.real, *ends, is_optional), "real " * inner.real + "..".join(map(number_text, ends)) + or_none
        )
    if is_continuous(inner):
        return Measured((inner, is_optional), f"a point{or_none}")
    members = frozenset(seen(value, inner, frame.world) for value in domain(inner, frame))
    return Measured((members, is_optional), listed(sorted(map(seen_text, members)), "or") + or_none)


def of_route(route: d.Route) -> Formula:
    """Its ends, and every tile on a shortest way: from these all the shortest ways follow."""

    def way(frame: Frame) -> Measured:
        board, start, goal = board_of(frame), evaluate(route.start, frame), evaluate(route.goal, frame)
        allowed, ends = allowed_tiles(route.via, route.span, frame), f"from {board.tiles[start]} to {board.tiles[goal]}"
        if (length := steps(board, start, goal, allowed)) is None:
            return Measured((start, goal), f"no way {ends}")
        legs = [
            (steps(board, tile, start, allowed), steps(board, tile, goal, allowed)) for tile in range(len(board.tiles))
        ]
        passed = tuple(name for name, (a, b) in zip(board.tiles, legs, strict=True) if a and b and a + b == length)
        text = f"{counted(length, 'step')} {ends}" + (f" (over {listed(passed)})" if passed else "")
        return Measured((start, goal, length, passed), text)

    return _formula(route, way, [route])
