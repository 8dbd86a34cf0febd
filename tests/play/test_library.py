"""The library is a promise: a change that fails here breaks users' programs."""

import inspect
import subprocess
import sys
from dataclasses import fields

import pytest

import ruleslawyer
from ruleslawyer import Game, Move, Refusal, check, load, odds

CHESTS = {"first": [10, 10], "second": [16, "21/2"]}


def parameters(function):
    signature = inspect.signature(function).parameters.values()
    return " ".join(f"{p.name}=" if p.kind == p.KEYWORD_ONLY else p.name for p in signature)


def public(kind):
    return " ".join(name for name in dir(kind) if not name.startswith("_"))


def test_the_names_and_their_parameters():
    assert (
        " ".join(dir(ruleslawyer))
        == "Check Finding Game Move Refusal Report Scenario TraceStep Witness check load odds"
    )
    assert all(getattr(ruleslawyer, name).__name__ == name for name in ruleslawyer.__all__)
    assert parameters(load) == "path as_written= settings= board= sources="
    assert parameters(check) == "paths as_written= settings= board= sources= max_states= timeout="
    assert parameters(odds) == "scenario of= max_states= timeout="
    assert parameters(Game) == "scenario seed= setup="
    assert parameters(Game.apply) == "self move rolls"
    assert public(ruleslawyer.Scenario) == "title"
    assert public(Game) == "apply fault legal_moves outcome rolls state values"
    assert [field.name for field in fields(Move)] == ["name", "arguments", "kind", "by", "wording"]


def test_importing_the_package_loads_nothing_else():
    code = "import sys, ruleslawyer; print([name for name in sys.modules if name.startswith(('ruleslawyer.', 'lark'))])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"


def test_findings_are_plain_and_their_witnesses_replay(bridge):
    report = check(bridge)
    (finding,) = [finding for finding in report.findings if finding.code == "two-results"]
    assert report.status == 1
    assert (finding.severity, finding.subject, finding.file, finding.column) == ("error", "across", bridge, 1)
    assert finding.line > 1 and finding.message and finding.mend and finding.witness.story
    assert ("gap", "footing", "failed") in {(each.code, each.subject, each.verdict) for each in report.checks}
    game = Game(load(bridge), setup=finding.witness.values)
    for step in finding.witness.trace:
        game = game.apply(Move(step.move, step.arguments), step.rolls)
        assert step.by == "raider"
        assert step.changes.items() <= game.state.items()
    assert (game.outcome, game.fault.code) == ("none", "two-results")


def test_a_game_is_played_without_changing_earlier_positions(bridge):
    scenario = load(bridge)
    start = Game(scenario, setup=CHESTS)
    assert scenario.title == "The Toll Bridge"
    assert start.values == CHESTS
    assert start.legal_moves() == [Move("advance"), Move("wait", {"turns": 1}), Move("wait", {"turns": 2})]
    advance = start.legal_moves()[0]
    assert (advance.kind, advance.by, advance.wording) == (
        "action",
        "raider",
        "The raider advances, for up to 3 turns.",
    )
    end = start.apply(advance, [6]).apply(advance, [2])
    assert (end.outcome, end.fault, end.rolls, end.legal_moves()) == ("raider", None, (2,), [])
    assert (start.outcome, start.state) == (None, {"turn": 1, "crossed": 0})


def test_a_seed_repeats_the_setup_and_the_rolls(bridge):
    one, other = (Game(load(bridge), seed=3) for _ in range(2))
    rolls = [[game.apply(Move("advance")).rolls for _ in range(20)] for game in (one, other)]
    assert (one.values, rolls[0]) == (other.values, rolls[1])
    assert len(set(rolls[0])) > 3


@pytest.mark.parametrize(
    ("move", "rolls", "message"),
    [
        (Move("wait", {"turns": 3}), None, "not a legal move"),
        (Move("advance"), [7], "cannot give 7"),
        (Move("advance"), [], "No roll is given"),
        (Move("advance"), [1, 1], "only the rolls"),
    ],
)
def test_an_illegal_move_is_refused(bridge, move, rolls, message):
    with pytest.raises(ValueError, match=message):
        Game(load(bridge)).apply(move, rolls)


@pytest.mark.parametrize(
    ("setup", "message"), [({"first": [0, 0]}, "edge_distance"), ({"frist": [5, 5]}, "Did you mean `first`")]
)
def test_an_illegal_setup_is_refused(bridge, setup, message):
    with pytest.raises(ValueError, match=message):
        Game(load(bridge), setup=setup)


def test_odds_are_what_the_command_prints_as_json(bridge):
    assert odds(of="2d6 > 7") == {"distribution": {"true": "5/12", "false": "7/12"}}
    assert odds(load(bridge))["results"]["warden"]["high"] == "1"


def test_input_that_cannot_be_used(write):
    file = write("const a = b\n")
    with pytest.raises(Refusal) as refused:
        load(file)
    assert [(finding.code, finding.line) for finding in refused.value.findings] == [("type", 1)]
    assert check(file).status == 2
    with pytest.raises(Refusal, match="time ran out"):
        odds(of="1000d6 + 1000d6", timeout=0.01)
    with pytest.raises(TypeError):
        odds("2d6")
