import pytest

from ruleslawyer.equivalence.confirm import confirmed
from ruleslawyer.equivalence.paired_games import play_pairs
from ruleslawyer.equivalence.record import Record
from ruleslawyer.equivalence.seen import Both
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.typecheck.load import load_text
from tests.support import check_text, finding, keys

HEAD = 'players red, blue\nreading way:\n    near: "Near."\n    mid: "Between."\n    far: "Far."\n'
BOARD = "board line:\n    link a, b, c\nsetup ends:\n    choose x: tile, y: tile by red\n    require x < y\n"
GAME = "state n: 0..3 = {}\naction go by {}:\n    when n < {}\n    n = {}\n"
PLACES = {
    "const": "const k = {}",
    "def": "def f(n: 1..3) = n * {}",
    "table": "table t on d6:\n    1..6 -> {}",
    "odds": "odds o: d6 > {}",
    "setup": "setup s:\n    choose a: 1..3 by red\n    require a > {}",
    "chooser": "setup s:\n    choose a: 1..3 by (if {} == 1 then red else blue)",
    "route": BOARD + "route r from x to (if {} == 1 then y else x)",
    "claim": "possible c(n: 1..3): n == 3 * {}\nruling r:\n    accept false-claim c",
    "claim on play": GAME.format(0, "red", 3, "n + 1") + "always c: n <= 4 - {}\nruling r:\n    accept false-claim c",
    "first state": GAME.format("{}", "red", 3, "n + 1"),
    "mover": GAME.format(0, "(if {} == 1 then red else blue)", 3, "n + 1"),
    "legal moves": GAME.format(0, "red", "{}", "n + 1"),
    "effect": GAME.format(0, "red", 1, "{}"),
    "outcome": GAME.format(0, "red", 3, "n + 1") + "outcome o:\n    when n == {}\n    win red",
}


@pytest.mark.parametrize("engine", ["explore", "z3"])
@pytest.mark.parametrize("place", PLACES)
def test_options_differ_in(place, engine):
    report = check_text(HEAD + PLACES[place].format("(if way == far then 2 else 1)") + "\n", engine=engine)
    sides = finding(report, "ambiguous", "way").witness.sides
    assert set(sides) == {"mid", "far"}
    assert sides["mid"] != sides["far"]


@pytest.mark.parametrize("place", PLACES)
def test_options_agree_in(place):
    report = check_text(HEAD + PLACES[place].format("(if way == far then 1 else 1)") + "\n")
    assert "harmless-reading way" in keys(report, notes=True)
    assert "ambiguous way" not in keys(report)


def test_a_difference_in_a_state_that_never_comes_is_harmless():
    text = HEAD + GAME.format(0, "red", 1, "(if way == far and n == 2 then 3 else 1)")
    assert keys(check_text(text), notes=True) == {"harmless-reading way"}


def test_a_reading_that_is_settled_or_pinned_is_not_compared():
    text = HEAD + "odds o: d6 > (if way == far then 2 else 1)\n"
    assert not keys(check_text(text + "ruling r:\n    read way as far\n"), notes=True)
    assert not keys(check_text(text, way="far"), notes=True)


def test_an_option_that_makes_a_setup_impossible_is_a_difference():
    text = HEAD + "setup s:\n    choose a: 1..3 by red\n    require way != far\n"
    assert keys(check_text(text)) == {"ambiguous way", "impossible-setup s"}


TWO = 'players red, blue\nreading way:\n    near: "Near."\n    far: "Far."\n'
TOSS = "state n: 0..9 = 0\n{}\noutcome o:\n    when n > 0\n    win (if {} then red else blue)\n"
PICK = "action pick(k: 1..3) by red:\n    when k < (if way == far then 4 else 3)\n    n = k"
CONSEQUENCES = [
    ("result", TOSS.format("rule toss:\n    n = d6", "n > (if way == far then 4 else 3)")),
    (
        "result",
        "setup s:\n    let high = d6 > (if way == far then 4 else 3)\n" + TOSS.format("event e:\n    n = 1", "high"),
    ),
    ("setup", "setup s:\n    choose a: 1..3 by red\n    choose b: 1..3 by blue\n    require b > a or way == far\n"),
    ("setup", "param teams: 2..6\nassume few: way == far or teams <= 4\nodds o: teams\n"),
    ("setup", "param side: real 2..6\nassume few: way == far or side <= 4\nodds o: side\n"),
    ("setup", "param teams: 2..(if way == far then 6 else 4)\nodds o: teams\n"),
    ("odds", TOSS.format(PICK, "n == 1")),
    ("legal", TOSS.format(PICK, "n > 0")),
    ("legal", "setup s:\n    when way == far\n    choose a: 1..2 by red\n"),
    ("value", "setup s:\n    when way == far\n    let sight = 12\n"),
    ("value", TOSS.format("rule toss:\n    n = if way == far then 2 else 1", "n > 0")),
    ("value", TOSS.format("rule toss:\n    n = 1", "n > 0") + "odds shown: n * (if way == far then 2 else 1)\n"),
]


@pytest.mark.parametrize(("consequence", "text"), CONSEQUENCES)
def test_the_strongest_consequence_is_shown(consequence, text):
    found = finding(check_text(TWO + text), "ambiguous", "way")
    assert (found.consequence, found.severity) == (consequence, "warning")
    assert len(set(found.witness.sides.values())) == 2


def test_an_assumption_that_rules_an_option_out_is_no_difference():
    assert not keys(check_text(TWO + "param teams: 2..6\nassume only: way == near and teams < 6\nodds o: teams\n"))


def test_a_fault_that_one_option_brings_is_named():
    table = "table t(k: 1..7) on k:\n    1..6 -> k\nrule toss:\n    n = t(d6 + (if way == far then 1 else 0))"
    found = finding(check_text(TWO + TOSS.format(table, "n > 0")), "ambiguous", "way")
    assert found.consequence == "result" and "Read as far, it brings a gap in `t`" in found.message


def test_a_game_too_large_to_go_through_is_played_in_pairs_and_the_case_is_shortened():
    text = """
state pile[1..6]: 0..20 = 0
state is_over: bool = false
action add(i: 1..6) by red:
    when pile[i] < 18
    pile[i] += d2
action stop by blue:
    is_over = true
outcome o:
    when is_over
    win (if pile[1] > (if way == far then 11 else 10) then red else blue)
"""
    scenario, record = load_text(TWO + text), Record()
    play_pairs([Both(*(Configuration(scenario, {"way": option}) for option in (0, 1)))], [], record, 10_000)
    assert confirmed(record.best).consequence == "result" and 7 <= len(record.best.cases.old.trace) <= 12
