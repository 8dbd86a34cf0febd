"""The solver alone against the interpreter's search, on generated games."""

import os
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, given, settings

from ruleslawyer.checks.play_findings import confirm_happens, play_finding
from ruleslawyer.interpreter.questions import Survey
from ruleslawyer.interpreter.replay import replay_play, replay_query, shows
from ruleslawyer.limits import GaveUp
from ruleslawyer.search.survey import survey
from ruleslawyer.solver.encoding import statements
from ruleslawyer.solver.play.decide import decide
from ruleslawyer.values.faults import DoesNotReplay
from tests.generators.games import game, games
from tests.search.oracles import worlds_of

KINDS = ("gap", "overlap", "invalid-value", "tie", "happens", "probe", "probe-fault", "no-result", "two-results")
EXAMPLES = int(os.environ.get("RULESLAWYER_EXAMPLES", "40"))


def compare(text):
    """Gives the kinds of goal that the solver left open."""
    every, setups, probes = worlds_of(text)
    world = every[len(text) % len(every)]
    truth = survey(world, setups, probes, 50_000)
    if truth.shortfall:
        return []
    try:
        answer = decide(world, setups, probes, [(kind, "*") for kind in KINDS], Survey("z3"))
    except GaveUp:
        return list(KINDS)
    assert not [goal for goal in truth.found if goal[0] in KINDS and answer.rules_out(goal)]
    for (kind, subject), case in answer.found.items():
        assert (kind, subject) in truth.found
        if kind == "happens":
            confirm_happens(subject, case, setups)
        elif kind == "probe":
            shows(probes[subject], case)
        elif kind == "probe-fault":
            key, *fault = subject.split()
            assert tuple(fault) in [each.key for each in replay_query(probes[key], case).faults]
        elif kind == "tie":
            assert replay_play(case.world, setups, case.choices, case.trace).end.key == (kind, subject)
        else:
            play_finding((kind, subject), case, setups, ())
    return [kind for kind in KINDS if (kind, "*") not in answer.ruled_out]


@pytest.mark.slow
@settings(max_examples=EXAMPLES, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(games())
def test_the_solver_agrees_with_the_search(text):
    compare(text)


def test_the_solver_settles_nearly_all_small_games():
    assert sum(bool(compare(game(seed))) for seed in range(20)) <= 1


def test_a_slip_in_the_encoder_is_caught():
    def swapped(condition, then, otherwise, merge=statements.merge_states):
        return merge(condition, otherwise, then)

    with patch.object(statements, "merge_states", swapped), pytest.raises((AssertionError, DoesNotReplay)):
        for seed in range(40):
            compare(game(seed))
