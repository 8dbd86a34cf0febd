"""The findings of play, each from a case that is replayed to see that it shows it."""

from collections.abc import Sequence

from ruleslawyer.checks.context import FAULT_CODES
from ruleslawyer.core.declarations import Setup
from ruleslawyer.evidence.kinds import Stopped, Undecided, Unending
from ruleslawyer.explain.faults import fault_finding
from ruleslawyer.explain.findings import explain
from ruleslawyer.findings import Finding
from ruleslawyer.interpreter.cases import example_of
from ruleslawyer.interpreter.game import DecisionPoint
from ruleslawyer.interpreter.questions import Case, Goal, Played
from ruleslawyer.interpreter.replay import replay_play
from ruleslawyer.values.faults import DoesNotReplay, Fault


def _turn_after(case: Case, setups: Sequence[Setup]) -> DecisionPoint:
    replay = replay_play(case.world, setups, case.choices, case.trace or ())
    game, end = replay.game, replay.end
    return DecisionPoint(fault=end) if isinstance(end, Fault) else game.turn(end)


def _not_shown(goal: Goal) -> DoesNotReplay:
    return DoesNotReplay(f"The case that was proposed for {' '.join(goal)} does not show it.")


def confirm_happens(name: str, case: Case, setups: Sequence[Setup]) -> None:
    turn = _turn_after(case, setups)
    if name not in [option.move.name for option in turn.options] + [held.outcome.name for held in turn.outcomes]:
        raise _not_shown(("happens", name))


def play_finding(goal: Goal, case: Case, setups: Sequence[Setup], loop: Sequence[Played]) -> Finding:
    turn, code = _turn_after(case, setups), goal[0]
    if code in FAULT_CODES:
        if turn.fault is None or turn.fault.key != goal:
            raise _not_shown(goal)
        return fault_finding(turn.fault, case, setups)
    example, scenario = example_of(case, setups), case.world.scenario
    if code in ("no-result", "two-results"):
        if turn.problem != goal:
            raise _not_shown(goal)
        return explain(Stopped(example), scenario)
    if code == "undecided":
        if len(turn.options) < 2 or (turn.options[0].move.kind, turn.options[0].move.name) != ("rule", goal[1]):
            raise _not_shown(goal)
        return explain(Undecided(example), scenario)
    if not turn.options:
        raise _not_shown(goal)
    _confirm_circle(case, setups, loop)
    return explain(Unending(example, code, goal[1], tuple(loop)), scenario)


def _confirm_circle(case: Case, setups: Sequence[Setup], loop: Sequence[Played]) -> None:
    trace = case.trace or ()
    made = replay_play(case.world, setups, case.choices, (*trace, *loop)).made[len(trace) :]
    if made and made[-1].after not in [move.before for move in made]:
        raise DoesNotReplay("The moves that were proposed as a circle do not come back.")
