from fractions import Fraction
from unittest.mock import patch

import pytest
from hypothesis import given, settings

from ruleslawyer.interpreter.configurations import Pins
from ruleslawyer.reports.odds_json import game_odds_json, one_figure_json
from ruleslawyer.search.odds import bounds, reach
from ruleslawyer.search.odds.game import one_figure, scenario_odds
from ruleslawyer.typecheck.load import load_text
from tests.odds.brute_force import brute_force, rules_of, tiny_games

USUAL = {"FEW_BRANCHES": reach.FEW_BRANCHES}
PRUNED_FIRST = {"FEW_BRANCHES": 0}
FLOATS = {"FEW_BRANCHES": 0, "MOST_BRANCHES": 0}


def solved(game, limits):
    with patch.multiple(reach, **limits):
        return scenario_odds(load_text(rules_of(game)), Pins(), 1000)


@pytest.mark.parametrize("limits", [USUAL, PRUNED_FIRST], ids=["usual", "pruned first"])
@settings(max_examples=80, deadline=None, derandomize=True)
@given(game=tiny_games())
def test_fractions_are_those_of_brute_force(limits, game):
    figures, moves = brute_force(game)
    data = game_odds_json(solved(game, limits))
    assert data["results"] == {key: {name: str(p) for name, p in row.items()} for key, row in figures.items()}
    assert (data["moves"] and Fraction(data["moves"])) == moves
    assert "error" not in data


@settings(max_examples=25, deadline=None, derandomize=True)
@given(game=tiny_games())
def test_each_figure_alone_is_that_of_brute_force(game):
    figures, _ = brute_force(game)
    for name in ("low", "high", "random", "best"):
        data = one_figure_json(one_figure(load_text(rules_of(game)), Pins(), 1000, name))
        assert data["results"] == {key: {name: str(row[name])} for key, row in figures.items() if name in row}


@pytest.mark.parametrize("largest_to_factor", [3000, 0], ids=["factored", "iterated"])
@settings(max_examples=60, deadline=None, derandomize=True)
@given(game=tiny_games())
def test_bounds_are_tight_and_hold_the_true_figure(largest_to_factor, game):
    figures, moves = brute_force(game)
    with patch.object(bounds, "_LARGEST_TO_FACTOR", largest_to_factor):
        odds = solved(game, FLOATS)
    data = game_odds_json(odds)
    for (key, row), found in zip(figures.items(), odds.results.values(), strict=True):
        for name, true in row.items():
            figure = getattr(found, name)
            assert abs(figure.value - true) <= figure.error < 1e-9
            assert abs(Fraction(data["results"][key][name]) - true) <= Fraction(data.get("error", 0))
    assert (odds.moves is None) == (moves is None)
    assert moves is None or abs(odds.moves.value - moves) <= odds.moves.error < 1e-6
