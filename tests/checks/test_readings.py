import pytest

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
