"""From a case that a search proposes to a finding, by way of the interpreter."""

from collections.abc import Sequence

from ruleslawyer.checks.probes import probe_finding
from ruleslawyer.checks.tabletop.questions import Questions
from ruleslawyer.core.declarations import written_name
from ruleslawyer.evidence.kinds import ImpossibleSetup, Stopped, Undecided, Unending
from ruleslawyer.explain.faults import fault_finding
from ruleslawyer.explain.findings import explain
from ruleslawyer.findings import Finding
from ruleslawyer.interpreter.cases import example_of
from ruleslawyer.interpreter.game import DecisionPoint
from ruleslawyer.interpreter.questions import Case, Goal, Played
from ruleslawyer.interpreter.replay import replay_play
from ruleslawyer.values.faults import DoesNotReplay, Fault


def finding_of(goal: Goal, case: Case, loop: Sequence[Played], questions: Questions) -> Finding:
    """Raises `DoesNotReplay` unless the case shows the goal."""
    (kind, subject), setups, scenario = goal, questions.needed.setups, case.world.scenario
    if kind == "probe":
        return probe_finding(questions.probes[subject], case)
    if kind == "probe-fault":
        key, code, blamed = subject.split(" ")
        return probe_finding(questions.probes[key], case, (code, blamed))
    trace, example = case.trace or (), example_of(case, setups)
    replay = replay_play(case.world, setups, case.choices, (*trace, *loop))
    turn = DecisionPoint(fault=replay.end) if isinstance(replay.end, Fault) else replay.game.turn(replay.end)
    if kind == "impossible-setup":
        start = example_of(Case(case.world, case.choices), setups)
        return explain(ImpossibleSetup(start, subject, dead_end=turn.fault.span if turn.fault else None), scenario)
    if turn.fault and (turn.fault.code, written_name(turn.fault.subject)) == goal:
        return fault_finding(turn.fault, case, setups)
    if turn.problem and (turn.problem[0], written_name(turn.problem[1])) == goal:
        return explain(Stopped(example), scenario)
    if turn.options[1:] and goal == ("undecided", written_name(turn.options[0].move.name)):
        return explain(Undecided(example), scenario)
    comes_back = not loop or replay.end in [made.before for made in replay.made[len(trace) :]]
    if turn.options and comes_back and kind in ("endless", "stall", "no-time-limit"):
        return explain(Unending(example, kind, subject, tuple(loop)), scenario)
    raise DoesNotReplay(f"The case that was proposed for {kind} {subject} does not show it.")
