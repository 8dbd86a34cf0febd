"""Best play when players see only what the rules show them."""

import os
from fractions import Fraction
from functools import cache
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import assume, given, settings

from ruleslawyer.interpreter.configurations import Pins
from ruleslawyer.reports.odds_json import game_odds_json
from ruleslawyer.search.odds.game import one_figure, scenario_odds
from ruleslawyer.typecheck.load import load, load_text
from tests.odds.brute_force import brute_force, rules_of, tiny_games

GUESSED = """
state is_right: bool = false
outcome guessed:
    at end
    win if is_right then red else blue
"""
SHELLS = """
    players red, blue
    areas table
    piles bag {}
    pieces 3 Shell in table:
        pea: 1..3 one each known to nobody
    state rattles: bool = false
    play:
        choose shaken: Shell by red
        rattles = shaken.pea == 1
        move Shell to bag
        deploy Shell in bag to table at random
        choose lifted: Shell by red
        is_right = lifted.pea == 1
"""
COIN = """
    players red, blue
    {}
    play:
        {}
        choose guess: 1..2 by red
        is_right = guess == coin
"""


def odds_of(text, max_states=100_000):
    return game_odds_json(scenario_odds(load_text(dedent(text) + GUESSED), Pins(), max_states))


@cache
def chips_won(game, sides):
    scenario = load(Path(__file__).with_name("games") / f"{game}.rules")
    first, second = one_figure(scenario, Pins(), 5_000_000, "best").results.values()
    assert abs(first.value + second.value - 1) <= first.error + second.error < 1e-9
    return (first.value - Fraction(1, 2)) * sides


def test_kuhn_poker_is_exact():
    assert chips_won("kuhn", 4) == Fraction(-1, 18)


@pytest.mark.slow
def test_leduc_poker():
    assert round(float(chips_won("leduc", 26)), 4) == -0.0856


@pytest.mark.slow
@pytest.mark.parametrize(("game", "sides"), [("kuhn", 4), ("leduc", 26)])
def test_open_spiel_brackets_the_figure(game, sides):
    """No way of playing guarantees more than the value, so the best replies to any pair of them lie on either side."""
    pyspiel = pytest.importorskip("pyspiel")
    rules = pyspiel.load_game(f"{game}_poker")
    solver = pyspiel.CFRPlusSolver(rules)
    for _ in range(200):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    most, least = (
        pyspiel.TabularBestResponse(rules, p, policy).value_from_state(rules.new_initial_state()) for p in (0, 1)
    )
    assert -least <= chips_won(game, sides) <= most < 0.02 - least


@pytest.mark.slow
@settings(max_examples=int(os.environ.get("RULESLAWYER_EXAMPLES", "25")))
@given(game=tiny_games())
def test_a_secret_that_hides_nothing_changes_nothing(game):
    text = f"{rules_of(game)}\nstate idle: bool = false known to nobody\n"
    data = game_odds_json(scenario_odds(load_text(text), Pins(), 100_000))
    assume("best_left_out" not in data)
    expected = {key: str(row["best"]) for key, row in brute_force(game)[0].items() if "best" in row}
    assert {key: row["best"] for key, row in data["results"].items() if "best" in row} == expected


@pytest.mark.parametrize(("bag", "best"), [("", "2/3"), ("known to red", "2/3"), ("known to blue", "1/3")])
def test_a_piece_is_followed_only_through_a_pile_that_is_seen(bag, best):
    assert odds_of(SHELLS.format(bag))["results"]["red"]["best"] == best


@pytest.mark.parametrize(
    ("declared", "played", "best"),
    [
        ("", "choose coin: 1..2 by blue secretly", "1/2"),
        ("", "choose coin: 1..2 by blue secretly\n        reveal coin", "1"),
        ("state idle: bool = false known to nobody", "let coin = d2", "1/2"),
        ("state idle: bool = false known to nobody", "let coin = d2\n        reveal coin", "1"),
        ("setup toss:\n        choose coin: 1..2 by blue secretly", "pass", "1/2"),
        ("setup toss:\n        choose coin: 1..2 by blue secretly", "reveal coin", "1"),
        ("setup toss:\n        let side = d2\n    state coin: 1..2 = side known to blue", "pass", "1/2"),
        ("setup toss:\n        let side = d2\n    state coin: 1..2 = side known to red", "pass", "1"),
        ("setup toss:\n        let coin = d2\n    state idle: bool = false known to nobody", "pass", "1"),
        ("state own[Player]: 1..2 = 1 known to owner\n    def coin = own[blue]", "own[blue] = d2", "1/2"),
        ("state own[Player]: 1..2 = 1 known to owner\n    def coin = own[red]", "own[red] = d2", "1"),
        (
            "state own[Player]: 1..2 = 1 known to owner\n    def coin = own[blue]",
            "own[blue] = d2\n        reveal own",
            "1",
        ),
        ("piece cup of blue:\n        under: 1..2 known to owner\n    def coin = cup.under", "pass", "1/2"),
        ("piece cup of red:\n        under: 1..2 known to owner\n    def coin = cup.under", "pass", "1"),
        ("piece cup:\n        under: 1..2 known to nobody\n    def coin = cup.under", "reveal cup.under", "1"),
    ],
)
def test_who_sees_the_coin(declared, played, best):
    assert odds_of(COIN.format(declared, played))["results"]["red"]["best"] == best


@pytest.mark.parametrize(
    ("played", "best"),
    [
        ("pass", "1/2"),
        ("reveal hand[red]", "1/2"),
        ("reveal hand[blue]", "1"),
        ("reveal hand", "1"),
        ("reveal deck", "1"),
    ],
)
def test_who_sees_the_card(played, best):
    declared = """piles deck known to nobody
    piles hand for each Player known to owner
    pieces Card = one | two in deck
    def coin = if one in deck then 1 else 2
    setup deal:
        choose c: Card in deck at random
        move c to hand[blue]"""
    assert odds_of(COIN.format(declared, played))["results"]["red"]["best"] == best


@pytest.mark.parametrize(
    ("players", "played", "max_states", "reason"),
    [
        (
            "blue",
            "choose coin: 1..2 by blue secretly\n        while d2 == 1:\n            choose again: bool by blue",
            1000,
            "come back",
        ),
        (
            "blue",
            "for i in 1..12:\n            choose idle: bool by blue\n        choose coin: 1..2 by blue secretly",
            1000,
            "too many",
        ),
        (
            "blue, green",
            "choose coin: 1..2 by blue secretly\n        choose hint: bool by green",
            1000,
            "several opponents",
        ),
    ],
)
def test_what_cannot_be_worked_out_is_left_out(players, played, max_states, reason):
    data = odds_of(COIN.format("", played).replace("blue", players, 1), max_states)
    assert reason in data["best_left_out"].lower()
    assert set(data["results"]["red"]) == {"low", "high", "random"}
