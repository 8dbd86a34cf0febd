"""Play with pieces: what is found and at which size, what is proved, and what is only bounded."""

import json
from pathlib import Path

import pytest

from ruleslawyer.checks.tabletop import looks
from ruleslawyer.cli.main import run
from tests.support import check_text, finding, keys, verdict

RAID = """
players wolf, raven
areas ford, wood
pieces 1..12 Raider for each Player in ford:
    actions: 1 each turn
state trophies[Player]: 0..{most} = 0

action walk(m: Raider of active, a: Area) during battle:
    spend m.actions
    move m to a

action strike(m: Raider of active, foe: Raider not of active with m) during battle:
    spend m.actions
    if d6 >= 4:
        remove foe
        trophies[active] += 1

play:
    {rounds}:
        each player from wolf:
            phase battle

outcome renown:
    at end
    win most(trophies[p] for p in Player) ties draw
"""
SOUND = RAID.format(most=12, rounds="for 10 rounds")
PILE = """
players red
areas yard, shed
pieces 3 Bale in yard:
    wet: bool = false
state done: bool = false
rule carry:
    when not done
    done = true
    {first}
    move 1 Bale in yard to shed
"""


@pytest.fixture(autouse=True)
def short_ladder(monkeypatch):
    monkeypatch.setattr(looks, "_FIRST_SEARCH", 500_000)
    monkeypatch.setattr(looks, "_LADDER", 1_000_000)
    monkeypatch.setattr(looks, "_BATCHES", 1)
    monkeypatch.setattr(looks, "_GAMES", 1_500_000)


def test_a_fault_of_large_games_is_shown_in_the_smallest_that_has_it():
    report = check_text(RAID.format(most=6, rounds="for 10 rounds"), engine="explore")
    witness = finding(report, "invalid-value", "strike").witness
    assert keys(report) == {"invalid-value strike"}
    assert max(witness.values["Raider[wolf]"], witness.values["Raider[raven]"]) == 7
    assert [step.move for step in witness.trace].count("strike") == 7


def test_what_no_move_can_break_is_proved_at_every_size(monkeypatch):
    monkeypatch.setattr(looks, "_GAMES", 6_000_000)  # A crowd takes longer to gather.
    claims = """
always fair(p: Player): trophies[p] == count(Raider not of p in removed)
never crowded: count(Raider in wood) >= 14
action rout(m: Raider of active) during battle:
    when count(Raider in ford) + count(Raider in wood) + sum(trophies[p] for p in Player) > count(every Raider)
"""
    report = check_text(SOUND + claims)
    assert keys(report) == {"false-claim crowded", "unreachable rout"}
    for code, subject in (("false-claim", "fair"), ("invalid-value", "game"), ("endless", "game"), ("stall", "wolf")):
        assert verdict(report, code, subject) == "proved"


def test_what_is_not_proved_is_bounded_and_fails_only_a_strict_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("raid.rules").write_text(
        SOUND + "action flee during battle:\n    when trophies[wolf] + trophies[raven] == 24\n"
    )
    words = ["check", "raid.rules", "--engine", "explore", "--jobs", "1", "--no-fixes"]
    assert run([*words, "--format", "json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert [(each["code"], each["subject"]) for each in report["findings"]] == [("never-seen", "flee")]
    (check,) = [each for each in report["checks"] if each["code"] == "endless"]
    assert check["verdict"] == "bounded" and check["searched"]["games"] > 10
    assert check["searched"]["sizes"] and all(0 < min(each.values()) < 4 for each in check["searched"]["sizes"])
    assert run([*words, "--strict"]) == 1
    assert "no proof, for faults in play" in " ".join(capsys.readouterr().out.split())


def test_a_game_too_large_to_search_is_seen_to_go_round():
    rules = RAID.format(most=12, rounds="each round").replace(
        "    at end\n", "    at once\n    when no(Raider of raven)\n"
    )
    report = check_text(rules, engine="explore", Raider=12)
    assert {"no-time-limit game", "stall raven"} & keys(report, notes=True)


def test_which_piece_matters_only_if_something_tells_them_apart():
    assert keys(check_text(PILE.format(first="pass"))) == set()
    wetting = "choose b: Bale by red\n    b.wet = true"
    assert keys(check_text(PILE.format(first=wetting))) == {"undecided carry"}


def test_a_setup_that_no_way_completes_at_one_size_is_impossible_and_hides_nothing():
    report = check_text("""
        players red
        areas cape, cove
        pieces 1..3 Lamp
        setup lamps:
            deploy Lamp by red
            require no(Lamp in it.place)
        action douse(l: Lamp in removed) by red:
            pass
    """)
    assert keys(report) == {"impossible-setup lamps", "unreachable douse"}
    assert finding(report, "impossible-setup", "lamps").witness.values["Lamp"] == 3


def test_a_game_with_both_a_board_and_a_field_is_played():
    report = check_text("""
        players red, blue
        field 24 by 24
        board b:
            map:
                "####"
        pieces 1 Troop for each Player in centre
        state mark: tile or none = none
        play:
            each player from red:
                phase act
        action walk(m: Troop of active, p: point):
            when distance(m, p) <= 4
            move m to p
        action flag(t: tile):
            mark = t
        outcome flagged:
            at end
            when mark != none
            draw
        """)
    assert keys(report) == {"no-result game", "stall red"}
