"""The odds of games with pieces and turns."""

from fractions import Fraction
from unittest.mock import patch

from ruleslawyer.interpreter.configurations import Pins
from ruleslawyer.search.explore import build_graph
from ruleslawyer.search.odds import flow_graph
from ruleslawyer.search.odds.game import scenario_odds
from ruleslawyer.typecheck.load import load_text

GAME = """
players red, blue, green
areas camp, hill
pieces {count} Scout for each Player in camp
play:
    each player from red:
        phase scouting once
action climb(scout: Scout of active in camp) during scouting:
    if d6 >= 4:
        move scout to hill
outcome held:
    at end
    win together p for p in Player if any(Scout of p in hill)
"""


def test_sorting_like_pieces_changes_no_chance():
    scenario = load_text(GAME.format(count=2))
    by_sorting = scenario_odds(scenario, Pins(), 10_000)
    with patch.object(flow_graph, "flow_graph", lambda *arguments: (build_graph(*arguments), None)):
        plainly = scenario_odds(scenario, Pins(), 10_000)
    assert by_sorting.results == plainly.results
    assert by_sorting.states < plainly.states


def test_a_win_together_counts_for_each_and_hidden_steps_are_no_moves():
    for count in (1, 2):
        odds = scenario_odds(load_text(GAME.format(count=count)), Pins(), 10_000)
        assert [odds.results[player].random.value for player in range(3)] == [Fraction(1, 2)] * 3
        assert odds.results[None].random.value == Fraction(1, 8)
        assert odds.moves.value == 3
