import pytest

from ruleslawyer.checks.run import CheckOptions, check_scenario, find
from ruleslawyer.interpreter.questions import Case, Played, Survey
from ruleslawyer.typecheck.load import load_text
from ruleslawyer.values.faults import DoesNotReplay
from tests.support import check_text, finding, keys, verdict

ENGINES = pytest.mark.parametrize("engine", ["explore", "z3"])
RACE = """
players red, blue
state at: 0..4 = 0
action step(n: 1..2) by red:
    when at + n <= 4
    at += n
outcome home:
    when at == 4
    win red
"""


@ENGINES
def test_a_sound_game_is_proved(engine):
    report = check_text(RACE + "always c: at <= 4\npossible p: at == 3\n", engine=engine)
    assert not report.findings
    assert {check.verdict for check in report.checks} == {"proved"}


@ENGINES
def test_two_results_have_a_shortest_trace(engine):
    report = check_text(RACE + "outcome tie:\n    when at == 4\n    draw\n", engine=engine)
    assert keys(report) == {"two-results home"}
    trace = finding(report, "two-results", "home").witness.trace
    assert [(step.move, step.arguments, step.changes) for step in trace] == [
        ("step", {"n": 2}, {"at": 2}),
        ("step", {"n": 2}, {"at": 4}),
    ]


@ENGINES
def test_a_broken_claim_names_the_move(engine):
    assert "`step`" in finding(check_text(RACE + "never c: at == 3\n", engine=engine), "false-claim", "c").message


@ENGINES
def test_a_fault_in_play_hides_what_it_may_cut_off(engine):
    rest = "action leap by blue:\n    when at > 9\n    pass\npossible p: at == 9\n"
    assert keys(check_text(RACE + rest, engine=engine)) == {"unreachable leap", "false-claim p"}
    faulty = RACE.replace("    when at + n <= 4\n", "")
    assert keys(check_text(faulty + rest, engine=engine)) == {"invalid-value step"}


@ENGINES
def test_a_fault_in_a_claim_hides_nothing_else(engine):
    rest = "action leap by blue:\n    when at > 9\n    pass\nalways c: 8 / at > 100\n"
    assert keys(check_text(RACE + rest, engine=engine)) == {"unreachable leap", "invalid-value c"}


def test_a_move_is_reachable_if_one_param_value_lets_it_happen():
    assert not keys(check_text(RACE + "param windy: bool\nevent gust:\n    when windy and at == 1\n    at = 2\n"))


def test_a_claim_may_read_a_setup_that_play_does_not():
    report = check_text(RACE + "setup s:\n    choose trap: 3..9 by blue\nnever c: at == trap\n")
    assert finding(report, "false-claim", "c").witness.values["trap"] in (3, 4)


def test_a_stall_under_one_param_value_stands_in_for_the_time_limit():
    text = RACE + "param sly: bool\naction rest by red:\n    when sly\n    pass\nevent lull:\n    pass\n"
    assert "no-time-limit game" in keys(check_text(text, sly=False), notes=True)
    accepted = check_text(text.replace("event lull:\n    pass\n", "") + "ruling fine:\n    accept stall red\n")
    assert not keys(accepted, notes=True)
    assert [found.code for found in accepted.accepted] == ["stall"]


def test_a_search_that_stops_at_its_bound_proves_nothing():
    text = RACE.replace("4", "400") + "always c: at <= 400\n"
    report = check_text(text, engine="explore", max_states=20)
    assert verdict(report, "false-claim", "c") == verdict(report, "endless", "game") == "inconclusive"
    assert "--max-states" in finding(report, "inconclusive", "game").message


def test_the_solver_takes_over_what_the_search_leaves_open():
    report = check_text(RACE.replace("4", "40") + "always c: at <= 40\n", max_states=20)
    assert [(c.verdict, c.engine) for c in report.checks if c.subject == "c"] == [("proved", "z3")]
    assert keys(report) == {"inconclusive game"}


def test_a_proposed_case_that_does_not_replay_is_never_a_finding(monkeypatch):
    def lying(world, *_, **__):
        case = Case(world, trace=(Played("step", (1,)),))
        return Survey("explore", {("no-result", "game"): case})

    monkeypatch.setattr("ruleslawyer.search.survey.survey", lying)
    with pytest.raises(DoesNotReplay):
        check_text(RACE, engine="explore")


def test_find_can_stop_at_the_first_world_that_shows_it():
    scenario = load_text(RACE + "param goal: 1..4\nnever c: at == 5 - goal\n")
    assert len(find(scenario, "false-claim", "c").witness.trace) == 1
    assert find(scenario, "false-claim", "c", any_witness=True).witness.values == {"goal": 1}


def test_a_check_that_stops_at_a_finding_proves_nothing_else():
    scenario = load_text(RACE + "param goal: 1..4\nnever c: at == goal\nnever d: at + goal == 8\n")
    report = check_scenario(scenario, options=CheckOptions(stop_at=("false-claim", "c")))
    assert verdict(report, "false-claim", "d") == "inconclusive"


def test_find_gives_what_a_whole_check_gives():
    text = RACE + "table t on d6:\n    1..5 -> 0\nconst spare = 1\nnever c: at == 3\naction rest by red:\n    pass\n"
    report = check_text(text)
    assert keys(report, notes=True) == {"gap t", "unused spare", "false-claim c", "stall red"}
    for found in report.findings:
        assert find(load_text(text), found.code, found.subject).message == found.message
    assert find(load_text(text), "endless", "game") is None
