"""Whole games: what counts as what, and those that are hard to solve."""

from fractions import Fraction
from pathlib import Path
from textwrap import dedent
from unittest.mock import patch

import pytest

from ruleslawyer import Refusal, load, odds
from ruleslawyer.search.odds import bounds, reach

PIG = Path(__file__).parent / "games" / "pig.rules"
RUIN = """
    players gambler, house
    state purse: 0..{goal} = {start}
    action bet(stake: 1..{most}) by gambler:
        when stake <= min(purse, {goal} - purse)
        purse += if d{sides} <= {wins} then stake else -stake
    outcome over:
        when purse in (0, {goal})
        win if purse == 0 then house else gambler
"""


@pytest.fixture
def solve(tmp_path):
    def solve(text, **options):
        (tmp_path / "game.rules").write_text(dedent(text))
        return odds(load(tmp_path / "game.rules"), **options)

    return solve


def test_a_long_loop_is_solved_exactly(solve):
    data = solve(RUIN.format(goal=1000, start=300, most=1, sides=2, wins=1))
    assert (data["results"]["gambler"]["random"], data["moves"]) == ("3/10", 300 * 700)


def test_bold_play_is_best_against_the_odds_and_timid_play_worst(solve):
    gambler = solve(RUIN.format(goal=16, start=4, most=8, sides=5, wins=2))["results"]["gambler"]
    ratio = Fraction(3, 2)
    assert Fraction(gambler["best"]) == Fraction(2, 5) ** 2
    assert Fraction(gambler["low"]) == (ratio**4 - 1) / (ratio**16 - 1)


def test_bounds_hold_where_every_choice_ties(solve):
    with patch.multiple(reach, FEW_BRANCHES=0, MOST_BRANCHES=0):
        data = solve(RUIN.format(goal=20, start=7, most=5, sides=2, wins=1))
    error = Fraction(data["error"])
    assert error <= 1e-8
    assert all(abs(Fraction(figure) - Fraction(7, 20)) <= error for figure in data["results"]["gambler"].values())


def test_bounds_hold_along_a_chain_of_many_levels(solve):
    text = """
        players climber, mountain
        state height: -1..600 = 0
        action climb(roped: bool) by climber:
            height = if d1000 <= (if roped then 1 else 3) then -1 else height + 1
        outcome over:
            when height in (-1, 600)
            win if height == 600 then climber else mountain
    """
    with patch.object(reach, "FEW_BRANCHES", 0), patch.object(reach, "MOST_BRANCHES", 0):
        data = solve(text)
    assert 0 < float(data["error"]) < 1e-8
    for figure, safe in {"high": 0.999, "random": 0.998, "low": 0.997}.items():
        assert abs(float(data["results"]["climber"][figure]) - safe**600) <= float(data["error"])


def test_a_wrong_guess_gives_wide_bounds_and_never_a_wrong_figure(solve):
    with (
        patch.multiple(reach, FEW_BRANCHES=0, MOST_BRANCHES=0),
        patch.object(bounds._Level, "solver", lambda *_: lambda earned: earned * 0 + 0.9),
        patch.multiple(bounds, _WIDENING_WORK=0, _MOST_IMPROVEMENTS=2),
    ):
        data = solve(RUIN.format(goal=60, start=6, most=2, sides=2, wins=1))
    for figure in data["results"]["gambler"].values():
        assert abs(Fraction(figure) - Fraction(1, 10)) <= Fraction(data["error"])


def test_decimals_agree_with_fractions_in_a_game_of_many_loops():
    pig = load(PIG, settings={"goal": 9})
    exact = odds(pig)
    with patch.multiple(reach, FEW_BRANCHES=0, MOST_BRANCHES=0):
        rough = odds(pig)
    assert "error" not in exact
    for name, figure in exact["results"]["first"].items():
        assert abs(Fraction(rough["results"]["first"][name]) - Fraction(figure)) <= Fraction(rough["error"]) <= 1e-9


def test_a_chance_too_small_for_floating_point_is_exact(solve):
    data = solve("""
        players red, blue
        state roll: 0..2 = 0
        rule try:
            roll = if 500d6 == 500 then 1 else 2
        outcome over:
            when roll > 0
            win if roll == 1 then red else blue
    """)
    assert data["results"]["red"]["random"] == f"1/{6**500}"


def test_blocked_setups_faults_and_two_results_count_as_none(solve):
    data = solve("""
        players 1..2
        setup first:
            let die = d4
            choose spot: 1..3 by 2
            require spot == die
        state done: 0..2 = 0
        rule go:
            done = spot
        outcome one:
            when done >= 1
            win 1
        outcome two:
            when done == 2
            win 2
    """)
    assert {key: row["random"] for key, row in data["results"].items()} == {
        "1": "1/4",
        "2": "0",
        "draw": "0",
        "none": "3/4",
    }


def test_a_lone_player_makes_the_moves_that_are_anyones(solve):
    data = solve("""
        players hero
        state door: 0..2 = 0
        action open(which: 1..2) by anyone:
            door = which
        outcome out:
            when door == 1
            win hero
    """)
    assert data["results"]["hero"] == {"low": "0", "high": "1", "random": "1", "best": "1"}


def test_a_game_that_may_never_end_has_no_mean_length(solve):
    data = solve("""
        state spot: 0..2 = 0
        rule go:
            spot = if spot == 0 then d2 else spot
        outcome out:
            when spot == 1
            draw
    """)
    assert (data["results"]["none"]["random"], data["moves"]) == ("1/2", None)


def test_too_many_states_are_refused_with_a_way_out():
    with pytest.raises(Refusal) as refused:
        odds(load(PIG, settings={"goal": 9}), max_states=50)
    (finding,) = refused.value.findings
    assert "--max-states" in finding.message
    assert "--games" in finding.mend
