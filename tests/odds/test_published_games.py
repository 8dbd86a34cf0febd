"""Games whose odds are well known."""

from fractions import Fraction
from pathlib import Path

import pytest

from ruleslawyer import load, odds

GAMES = Path(__file__).parent / "games"


def test_the_pass_line_in_craps():
    data = odds(load(GAMES / "craps.rules"))
    assert data["results"]["shooter"] == dict.fromkeys(("low", "high", "random", "best"), "244/495")
    assert data["moves"] == "557/165"


def test_three_dice_against_two_in_risk():
    chances = odds(load(GAMES / "risk.rules"), of="attackers_lost(3, 2)")["distribution"]
    assert [Fraction(chances[lost]) * 7776 for lost in "012"] == [2890, 2611, 2275]


@pytest.mark.parametrize(("armies", "chance"), [(5, 0.506), (10, 0.568)])
def test_an_even_battle_in_risk(armies, chance):
    data = odds(load(GAMES / "risk.rules", settings={"attacking": armies, "defending": armies}))
    assert round(float(Fraction(data["results"]["attacker"]["random"])), 3) == chance


def test_noughts_and_crosses():
    data = odds(load(GAMES / "noughts-and-crosses.rules"))
    results = data["results"]
    assert data["states"] == 5478
    assert [results[key]["random"] for key in ("crosses", "noughts", "draw")] == ["737/1260", "121/420", "8/63"]
    assert results["crosses"]["best"] == results["noughts"]["best"] == "0"


def test_pig_to_two_by_hand():
    # Any face but a 1 wins, so the first player has 5/6 + 1/36 of the same again.
    assert odds(load(GAMES / "pig.rules", settings={"goal": 2}))["results"]["first"]["best"] == "6/7"
