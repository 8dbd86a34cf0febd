"""Ruling out goals of play at every size."""

from collections.abc import Collection, Iterator

from ruleslawyer.interpreter.questions import Goal
from ruleslawyer.solver.encoding.field import rests_on_a_measure
from ruleslawyer.solver.logic.terms import Bool, any_of, negate
from ruleslawyer.solver.play.asking import Asker
from ruleslawyer.solver.play.induction import without_quantifiers
from ruleslawyer.solver.tabletop.invariants import Invariants
from ruleslawyer.solver.tabletop.ranking import must_end
from ruleslawyer.solver.tabletop.reach import Reach
from ruleslawyer.solver.tabletop.system import START, FlowSystem

_UNENDING = ("endless", "stall", "no-time-limit")
_WORK = 11_000_000


def ruled_out(system: FlowSystem, goals: Collection[Goal], effort: float) -> Iterator[Goal]:
    """Those of the goals that no game shows."""
    invariants = Invariants(Reach(system, Asker(int(_WORK * effort))), _hopes(system, goals))
    if (unending := [goal for goal in goals if goal[0] in _UNENDING]) and must_end(invariants):
        yield from unending
    for goal in sorted(goals, key=lambda goal: goal[0] != "probe"):
        if goal[0] not in (*_UNENDING, "undecided") and _is_never_shown(goal, system, invariants):
            yield goal


def _is_never_shown(goal: Goal, system: FlowSystem, invariants: Invariants) -> bool:
    faults = (when for key, when in system.first_faults.items() if goal in (key, (key[0], "*")))
    if not invariants.rule_out(START, any_of(faults)):
        return False
    signs = system.signs_of(goal)
    for point in invariants.reach.bands:
        here = [any_of(sign.condition for sign in signs if not sign.way)]
        here += [sign.condition for sign in signs if sign.way and point in (sign.way.move.at or ())]
        if not all(invariants.rule_out(point, system.at(point, condition)) for condition in here):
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
    return {
        number: [hope for hope in own if hope is not False and not rests_on_a_measure(hope)]
        for number, own in hopes.items()
    }
