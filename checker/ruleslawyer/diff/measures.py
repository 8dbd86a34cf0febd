"""What one version of a rule gives in a case, in a form that can be set beside the other version's."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial

from ruleslawyer.boards.paths import steps
from ruleslawyer.core import declarations as d
from ruleslawyer.core.expressions import Variable
from ruleslawyer.core.types import OptionalType, RangeType, Type, is_continuous, without_none
from ruleslawyer.diff.words import Chances, fault_text, result_text
from ruleslawyer.english import counted, listed
from ruleslawyer.findings import Json
from ruleslawyer.interpreter import calls
from ruleslawyer.interpreter.configuration import Frame, StateValues
from ruleslawyer.interpreter.distribution import Distribution, certain
from ruleslawyer.interpreter.evaluate import bounds, domain, evaluate, field_size
from ruleslawyer.interpreter.faults import Fault
from ruleslawyer.interpreter.questions import Case, Query
from ruleslawyer.interpreter.replay import query_results
from ruleslawyer.interpreter.rolling import roll
from ruleslawyer.interpreter.tiles import allowed_tiles, board_of
from ruleslawyer.interpreter.values import number_text, show, to_json


@dataclass(frozen=True)
class Answer:
    chances: Chances
    by_roll: dict[str, Chances] = field(default_factory=dict)
    """For a table that is looked up in the same way on both sides: what each value of its subject gives."""
    rolls: dict[str, Json] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Formula:
    """One version of something that is worked out without play. Engines can take it on only if it has a `query`."""

    roots: Sequence[object]
    measure: Callable[[Case], Answer | None]
    """`None` where the case's arguments do not occur."""
    parameters: tuple[Variable, ...] = ()
    query: Query | None = None
    table: d.Table | None = None


def of_query(query: Query, roots: Sequence[object], table: d.Table | None = None) -> Formula:
    """With a `table`, what each roll gives counts too, and not only the odds."""
    return Formula(roots, partial(answer, query, table=table), query.parameters, query, table)


def answer(query: Query, case: Case, state: StateValues = (), table: d.Table | None = None) -> Answer | None:
    def shown(results: Distribution) -> Chances:
        chances: dict[str, Fraction] = defaultdict(Fraction)
        for result, chance in results.chances().items():
            chances[result_text(result, query.value.type, case.world, query.owner)] += chance
        return dict(chances)

    results = query_results(query, case.world, case.choices, case.arguments, state)
    if results is None:
        return None
    found = Answer(shown(results))
    if table and (subject := table.subject):
        frame = case.world.frame(table.name, dict(zip(query.parameters, case.arguments, strict=True)))
        for value in certain(None).then(lambda _: roll(subject, frame)):
            if not isinstance(value, Fault):
                name = show(value, subject.type, case.world)
                found.by_roll[name] = shown(certain(value).then(lambda rolled: calls.look_up(table, rolled, frame)))
                found.rolls[name] = to_json(value, subject.type, case.world)
    return found


def _in_words(owner: d.Declaration, describe: Callable[[Frame], str], roots: Sequence[object]) -> Formula:
    def measure(case: Case) -> Answer:
        try:
            return Answer({describe(case.world.frame(owner.name, choices=case.choices)): Fraction(1)})
        except Fault as fault:
            return Answer({fault_text(fault, owner.name): Fraction(1)})

    return Formula(roots, measure)


def of_field(declared: d.Field) -> Formula:
    return _in_words(declared, lambda frame: " by ".join(map(number_text, field_size(frame.world))), [declared])


def of_param(param: d.Param) -> Formula:
    return _in_words(param, partial(_values_text, param.type), [param.type])


def of_entries(state: d.State) -> Formula:
    types = [index.type for index in state.indexes]
    return _in_words(state, lambda frame: " by ".join(_values_text(type_, frame) for type_ in types) or "one", types)


def _values_text(type_: Type, frame: Frame) -> str:
    inner, or_none = without_none(type_), " or none" if isinstance(type_, OptionalType) else ""
    if isinstance(inner, RangeType):
        return "real " * inner.real + "..".join(map(number_text, bounds(inner, frame))) + or_none
    if is_continuous(inner):
        return f"a point{or_none}"
    return listed(sorted(show(value, inner, frame.world) for value in domain(inner, frame)), "or") + or_none


def of_route(route: d.Route) -> Formula:
    """Its ends, and every tile on a shortest way: from these all the shortest ways follow."""

    def describe(frame: Frame) -> str:
        board, start, goal = board_of(frame), evaluate(route.start, frame), evaluate(route.goal, frame)
        allowed, ends = allowed_tiles(route.via, route.span, frame), f"from {board.tiles[start]} to {board.tiles[goal]}"
        if (length := steps(board, start, goal, allowed)) is None:
            return f"no way {ends}"
        legs = [
            (steps(board, tile, start, allowed), steps(board, tile, goal, allowed)) for tile in range(len(board.tiles))
        ]
        passed = [name for name, (a, b) in zip(board.tiles, legs, strict=True) if a and b and a + b == length]
        return f"{counted(length, 'step')} {ends}" + (f" (over {listed(passed)})" if passed else "")

    return _in_words(route, describe, [route])
