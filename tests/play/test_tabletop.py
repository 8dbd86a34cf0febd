"""A game with pieces is told and played in the writer's words, never in those of its lowering."""

import io
import json
import re
from pathlib import Path
from random import Random

import pytest

import ruleslawyer
from ruleslawyer import Game, Move
from ruleslawyer.cli.main import run
from tests.support import check_text, finding

CARAVAN = Path(__file__).parent.parent / "book" / "caravan.rules"
LOWERED = re.compile(r"\w#|#\w")
PLACED = {"wagon.front": "A1", "wagon.rear": "B1", "trader's Guard 1.place": "A1", "bandit's Guard 1.place": "C1"}
SALT = """
players runner, warden
host:
    areas marsh, depot
    pieces 1..2 Model for each Player in marsh:
        actions: 1 each turn
    action walk(m: Model of active, a: Area) during movement:
        spend m.actions
        move m to a
    event kill(m: Model) during movement:
        remove m
    never wiped_out: no(Model)
pieces 1 Sack in depot
amend Model:
    holds Sack
action lift(m: Model of active, s: Sack in m.place) during movement:
    spend m.actions
    move s to m
setup weather:
    move Sack to depot
    let wind = d3
play:
    for 2 rounds:
        each player from runner:
            phase movement
outcome over:
    at end
    win if wind > 1 then runner else warden
"""


@pytest.fixture(scope="module")
def caravan():
    return ruleslawyer.load(CARAVAN, settings={"Guard": 1, "windy": False})


def test_a_witness_speaks_of_pieces_rounds_and_phases():
    report = check_text(SALT)
    witness = finding(report, "left-behind", "Sack").witness
    story = "\n".join(witness.story)
    assert {"Model[runner]": 1, "Model[warden]": 1}.items() <= witness.values.items() and "wind" in witness.values
    assert re.search(
        r"Round 2, (\w+)'s turn, movement:\n2\. \w+: lift\(\1's Model 1, Sack\) -> Sack to \1's Model 1\n", story
    )
    assert re.search(r"removed +\w+'s Model 1 \(holds Sack\)", story)
    assert not LOWERED.search(story + repr(witness.trace)) and "actions = 1" not in story
    assert [each.code for each in report.findings if each.host] == ["false-claim"]


def test_faults_name_fields_and_rules_as_the_writer_does():
    report = check_text("""
        areas camp
        pieces 2 Scout in camp:
            speed: 1..2
        state luck: 0..2 = 0
        play:
            for 1 rounds:
                phase march
        event hurry(s: Scout):
            s.speed += 2
        rule rest(s: Scout) after round:
            luck = s.speed
        never slow(s: Scout): s in camp and luck == 1
        """)
    assert finding(report, "invalid-value", "hurry").message.startswith("`Scout 1.speed` would be ")
    assert re.match(
        r"Setting up:- The host gives Scout 1 speed \d, Scout 2 speed \d",
        "".join(finding(report, "undecided", "rest").witness.story),
    )
    assert finding(report, "false-claim", "slow").witness.ending == ("Here `luck` is 1.",)


@pytest.mark.parametrize("form", ["text", "json"])
def test_a_game_plays_itself_to_the_end(form, capsys):
    assert run(["play", str(CARAVAN), "--seed", "3", "--format", form]) == 0
    printed = capsys.readouterr().out
    assert not LOWERED.search(printed)
    if form == "json":
        game = json.loads(printed)
        assert game["finished"] and game["state"]["round"] == 2 and "wagon.front" in game["state"]
    else:
        assert re.search(r"1\. Trader places wagon on \w\d and \w\d", printed) and re.search(r"\n  \d .*WAG", printed)


def test_the_prompt_narrows_a_long_list_and_takes_it_back(monkeypatch, capsys):
    typed = ["A1", "B1", "undo", "wagon A1 B1", "B1", "C1", "walk t1 A1", "end", "quit"]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(typed) + "\n"))
    assert run(["play", str(CARAVAN), "--set", "Guard=1", "--set", "windy=false"]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert printed.count("1. Trader places wagon on A1 and B1") == 2 and "1) A1 ..." in printed
    assert "4. Trader: walk(trader's Guard 1, A1) ==" in printed
    assert "== Round 1, bandit's turn, march ==" in printed and "Type a number" not in printed


def test_the_library_stands_only_where_somebody_has_a_say(caravan):
    game = Game(caravan, seed=1, setup=PLACED)
    assert PLACED.items() <= game.state.items() and (game.state["round"], game.state["active"]) == (1, "trader")
    assert {move.name for move in game.legal_moves()} == {"walk", "grab", "end_phase"}
    game = game.apply(Move("grab", {"g": "trader's Guard 1", "s": "Spice 1"})).apply(Move("end_phase"))
    game = game.apply(Move("walk", {"g": "bandit's Guard 1", "t": "B1"})).apply(Move("end_phase"))
    game = game.apply(Move("ambush", {"g": "trader's Guard 1"}))
    (choice,) = game.legal_moves()
    assert (choice.name, choice.kind, choice.by) == ("ambush", "choice", "trader")
    assert game.apply(choice, [5]).state["bandit's Guard 1.place"] == "removed"
    assert game.apply(choice, [4]).state["bandit's Guard 1.place"] == "B1"
    for rolls in ([], [5, 5]):
        with pytest.raises(ValueError, match="roll"):
            game.apply(choice, rolls)
    with pytest.raises(ValueError, match="setups cannot"):
        Game(caravan, setup={"trader's Guard 1.place": "D2"})


def test_any_game_ends_by_the_moves_that_are_offered(caravan):
    random, game = Random(2), Game(caravan, seed=2)
    while game.outcome is None:
        assert not LOWERED.search(repr((game.legal_moves(), game.state, game.values)))
        game = game.apply(random.choice(game.legal_moves()))
    assert game.outcome in ("trader", "bandit")


@pytest.mark.parametrize(("second", "offered"), [("n += 2", []), ("n = n * 2", ["first", "second"])])
def test_an_order_is_asked_for_only_where_it_matters(tmp_path, second, offered):
    path = tmp_path / "order.rules"
    rules = "".join(
        f"rule {name} after round:\n    {body}\n" for name, body in (("first", "n += 1"), ("second", second))
    )
    path.write_text(f"state n: 0..9 = 1\nplay:\n    for 1 rounds:\n        step idle\n{rules}")
    assert [move.name for move in Game(ruleslawyer.load(path)).legal_moves()] == offered


def test_a_roll_off_is_told_as_its_outcome_and_upkeep_as_nobodys_turn(write, capsys):
    path = write("""
        players red, blue
        state gold: 0..9 = 0
        play:
            for 1 round:
                each player from red:
                    phase march
                gold += 1
        outcome roll_off:
            at end
            win most(d6 for p in Player) ties reroll
        """)
    assert run(["play", path, "--seed", "2"]) == 0
    printed = capsys.readouterr().out
    assert "Later in round 1:\n- In the order of play -> gold = 1" in printed and "- In roll_off, rolling" in printed
