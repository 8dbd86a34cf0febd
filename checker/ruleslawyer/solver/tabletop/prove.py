"""Ruling out goals of play at every size."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from ruleslawyer.interpreter.questions import Goal
from ruleslawyer.solver.logic.smt import Undecided
from ruleslawyer.solver.logic.terms import Bool, any_of, negate
from ruleslawyer.solver.play.asking import Asker
from ruleslawyer.solver.play.induction import without_quantifiers
from ruleslawyer.solver.tabletop.invariants import Invariants
from ruleslawyer.solver.tabletop.measures import Values
from ruleslawyer.solver.tabletop.ranking import must_end
from ruleslawyer.solver.tabletop.system import FlowSystem

_UNENDING = ("endless", "stall", "no-time-limit")
_WORK = 30_000_000


def ruled_out(system: FlowSystem, goals: Collection[Goal], samples: Iterable[Values], effort: float) -> Iterator[Goal]:
    """Those of the goals that no game shows. The samples, which are states of real games, only save time."""
    invariants = Invariants(system, _hopes(system, goals), Asker(int(_WORK * effort)))
    for state in samples:
        invariants.admit(state)
    try:
        invariants.settle()
    except Undecided:
        return
    for goal in goals:
        if goal[0] not in (*_UNENDING, "undecided"):
            with suppress(Undecided):
                if _is_never_shown(goal, system, invariants):
                    yield goal
    if unending := [goal for goal in goals if goal[0] in _UNENDING]:
        with suppress(Undecided):
            yield from unending if must_end(system.edges, invariants) else ()


def _is_never_shown(goal: Goal, system: FlowSystem, invariants: Invariants) -> bool:
    if any(goal in (key, (key[0], "*")) and when is not False for key, when in system.first_faults.items()):
        return False
    shown = any_of(sign.condition for sign in system.signs_of(goal))
    for point in filter(invariants.is_reached, range(len(system.flow.points))):
        here = system.at(point, shown)
        if negate(here) not in invariants.at(point) and invariants.allow(point, here) is not None:
            return False
    return True


def _hopes(system: FlowSystem, goals: Collection[Goal]) -> dict[int, list[Bool]]:
    """A claim may well hold in the middle of a move too, and a result be sound before play is quite over."""
    points = list(enumerate(system.flow.points))
    hopes: dict[int, list[Bool]] = {number: [] for number, _ in points}
    for goal in goals:
        if goal[0] in ("probe", "no-result", "two-results"):
            is_claim = goal[0] == "probe"
            shown = any_of(sign.condition for sign in system.signs_of(goal))
            judged = [number for number, point in points if (point.settled if is_claim else point.stage == "over")]
            for number, point in points:
                if judged and (point.stage != "setup" if is_claim else point.stage in ("ending", "over")):
                    hopes[number].append(without_quantifiers(negate(system.at(judged[0], shown))))
    return {number: [hope for hope in own if hope is not False] for number, own in hopes.items()}
