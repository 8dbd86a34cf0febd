import json
from pathlib import Path

import pytest

from ruleslawyer.cli.main import run

GAMES = Path(__file__).parent / "games"
RULES = """\
players red, blue
type Cover = open | partial
param bonus: 0..1
table morale(lost: 0..2, size: 1..2) on 2d6 - lost:
    given lost <= size
    ..4       -> "[red]Flee\\u001b"
    otherwise -> "Hold"
table footing on d6:
    1..4 -> 1
    6    -> 2
odds hit(skill: 2..3, cover: Cover): d6 - (if cover == partial then 1 else 0) >= skill
odds damage(n: 1..2): dice(n, 20) + bonus
def far(x: real 0..4) = x + d6
def maybe = if d4 == 1 then none else d2
setup doors:
    choose door: 1..2 by red
state spot: 0..4 = door
action step by red:
    spot = if d6 >= 3 then 3 else 4
event ambush:
    spot = 4
outcome over:
    when spot >= 3
    win if spot == 3 then red else blue
""".replace("\\u001b", "\x1b")


@pytest.fixture
def ask(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    Path("game.rules").write_text(RULES)

    def ask(*words, status=0):
        assert run(["odds", *map(str, words)]) == status
        out, err = capsys.readouterr()
        return json.loads(out) if "json" in words else out + err

    return ask


def rows(text):
    return [" ".join(line.split()) for line in text.splitlines()]


@pytest.mark.parametrize(
    ("expression", "data"),
    [
        ("2d6 > 7", {"distribution": {"true": "5/12", "false": "7/12"}}),
        ("d2 / 2", {"distribution": {"1/2": "1/2", "1": "1/2"}, "mean": "3/4"}),
        ("d3 - 3", {"distribution": {"-2": "1/3", "-1": "1/3", "0": "1/3"}, "mean": -1}),
        ("maybe", {"distribution": {"1": "3/8", "2": "3/8", "none": "1/4"}}),
        ("if d2 == 1 then open else partial", {"distribution": {"open": "1/2", "partial": "1/2"}}),
        ("hit(3, partial)", {"distribution": {"true": "1/2", "false": "1/2"}}),
        ("spot + door", {"distribution": {"2": "1/2", "4": "1/2"}, "mean": 3}),
    ],
)
def test_an_expression_as_json(ask, expression, data):
    assert ask("game.rules", "--of", expression, "--format", "json") == data


def test_a_chart_has_fractions_at_least_figures_bars_and_the_mean(ask):
    shown = rows(ask("--of", "2d6"))
    assert "7 16.67% 1/6 58.33% " + "█" * 40 in shown
    assert "The mean is 7." in shown


def test_a_large_pool_is_shown_in_bands_and_never_as_a_long_fraction(ask):
    text = ask("--of", "100d6")
    assert len(text.splitlines()) < 45
    assert "/" not in text
    assert "100 to 283 <0.01% 100%" in rows(text)


def test_a_grid_leaves_out_what_given_rules_out_and_text_stays_text(ask):
    text = ask("game.rules", "--of", "morale")
    assert rows(text)[-6:] == [
        "lost size [red]Flee? Hold",
        "0 1 16.67% 83.33%",
        "0 2 16.67% 83.33%",
        "1 1 27.78% 72.22%",
        "1 2 27.78% 72.22%",
        "2 2 41.67% 58.33%",
    ]


def test_a_condition_over_two_arguments_is_a_matrix(ask):
    assert rows(ask("game.rules", "--of", "hit"))[-3:] == ["skill open partial", "2 83.33% 66.67%", "3 66.67% 50.00%"]
    assert ask("game.rules", "--of", "hit", "--format", "json")["grid"][1] == {
        "arguments": {"skill": 2, "cover": "partial"},
        "distribution": {"true": "2/3", "false": "1/3"},
    }


def test_a_grid_of_many_results_is_summed_up(ask):
    assert "2 3 41 22" in rows(ask("game.rules", "--of", "damage", "--set", "bonus=1"))


def test_a_roll_that_meets_a_gap_says_how_often(ask):
    assert "No row covers a roll of 5." in ask("game.rules", "--of", "footing", status=1)
    data = ask("game.rules", "--of", "footing", "--format", "json", status=1)
    assert [(fault["code"], fault["chance"]) for fault in data["faults"]] == [("gap", "1/6")]
    assert "mean" not in data


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ((), "Name a .rules file"),
        (("2d6+1",), "Dice go after --of"),
        (("--of", "nonsense"), "Nothing is called `nonsense`"),
        (("--of", "5000d6"), "over the limit"),
        (("missing.rules",), "no such file"),
        (("game.rules", "--of", "damage"), "--set bonus=VALUE"),
        (("game.rules", "--of", "far"), "too many values for a grid"),
        ((GAMES / "pig.rules",), "--set goal=VALUE"),
    ],
)
def test_what_cannot_be_answered_is_refused(ask, words, message):
    assert message in ask(*words, status=2)


def test_a_game_says_that_events_matter_and_what_best_assumes(ask):
    text = ask("game.rules")
    assert "red wins 33.33% (1/3) 0% 0% 66.67% (2/3)" in rows(text)
    assert "differ because of players' choices and events" in text
    assert "if nothing is hidden" in text


def test_people_never_see_a_long_fraction(ask):
    words = (GAMES / "risk.rules", "--set", "attacking=10", "--set", "defending=10")
    assert len(ask(*words, "--format", "json")["results"]["attacker"]["random"]) > 50
    assert "attacker wins 56.76%" in rows(ask(*words))
