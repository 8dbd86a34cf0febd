"""Which moves are worth asking about in a state, by the one variable that says where play stands."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from ruleslawyer.core import expressions as e
from ruleslawyer.core.declarations import Move, Outcome
from ruleslawyer.core.flow import COUNTER
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.types import Value


class Agenda(NamedTuple):
    """All that may apply at one point of play, in file order."""

    outcomes: list[Outcome]
    rules: list[Move]
    free_moves: list[Move]
    last_outcomes: list[Outcome]


class Agendas(NamedTuple):
    """By the value of the state called `counter`, if there is one."""

    counter: str | None
    at: dict[Value, Agenda]
    elsewhere: Agenda


@lru_cache(8)
def agendas_of(scenario: Scenario) -> Agendas:
    """Without a flow, the counter is the writer's own: the state that most moves begin by comparing with a value."""
    moves, flow = scenario.all(Move), scenario.flow
    if flow:
        counter: str | None = COUNTER
        points = {move: move.at for move in moves}
        is_judged: dict[Value, bool] = {at: point.stage == "over" for at, point in enumerate(flow.points)}
    else:
        guards = {move: guard for move in moves if move.when and (guard := _guard(move.when[0].test))}
        counter = next((name for name, _ in Counter(name for name, _ in guards.values()).most_common(1)), None)
        points = {move: frozenset((value,)) for move, (name, value) in guards.items() if name == counter}
        is_judged = {value: True for name, value in guards.values() if name == counter}
    at_once, at_end = ([o for o in scenario.all(Outcome) if o.at_end == last] for last in (False, True))
    at = {p: Agenda(at_once if judged else [], [], [], at_end if judged else []) for p, judged in is_judged.items()}
    elsewhere = Agenda(at_once, [], [], at_end)
    for move in moves:
        own = points.get(move)
        for agenda in (*at.values(), elsewhere) if own is None else (at[point] for point in own):
            (agenda.rules if move.kind == "rule" else agenda.free_moves).append(move)
    return Agendas(counter, at, elsewhere)


def _guard(test: e.Expr) -> tuple[str, Value] | None:
    match test:
        case e.Logic("and", left):
            return _guard(left)
        case e.Compare(("==",), (e.StateRef(name, ()), e.Literal(value))):
            return name, value
    return None
