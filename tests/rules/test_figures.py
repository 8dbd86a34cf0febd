"""Figures of the bundled scenarios that were also worked out by enumeration and by icepool."""

from collections import Counter
from functools import cache
from itertools import product

import pytest

from ruleslawyer.interpreter.pinning import pin
from ruleslawyer.search.odds.rolls import roll_odds
from ruleslawyer.typecheck.load import load
from tests.support import RULES

SPOTTED = {
    "open": "5/6 5/6 175/216 55/72 25/36 65/108 35/72 25/72 25/108 5/36 5/72 5/216 0",
    "partial": "1/2 1/2 35/72 11/24 5/12 13/36 7/24 5/24 5/36 1/12 1/24 1/72 0",
    "full": "1/6 1/6 35/216 11/72 5/36 13/108 7/72 5/72 5/108 1/36 1/72 1/216 0",
}

# The chance that a condition holds, for N = 1, 2, 3 and so on.
SERIES = [
    ("stealth-raid", "shot_is_heard(N)", "1/6 5/18 5/12 7/12 13/18 5/6 11/12 35/36 1 1"),
    ("stealth-raid", "scuffle_is_heard(N)", "1/6 1/3 1/2 2/3 5/6 1 1"),
    ("stealth-raid", "enters(N, d6)", "1 5/6 2/3 1/2 1/3" + " 1/6" * 9),
    ("stealth-raid", "spots(true, true, 6)", "5/6"),
    *(("stealth-raid", f"spots(N <= 2d6, false, spotted_on({cover}, false))", row) for cover, row in SPOTTED.items()),
    ("grab-the-cache", "caches(N) == 0", "2/3 4/9 8/27 16/81 32/243 64/729"),
    ("search-for-spuck", "lot.impassable + lot.impassable == N - 1", "1/4 1/3 5/18 1/9 1/36"),
]

# The chance of each value, from the lowest.
SPREADS = [
    ("stealth-raid", "wandering(d6)", "1/6 1/6 1/6 1/6 1/6 1/6"),
    ("stealth-raid", "entry_edge(south)", "2/3 1/6 1/6"),
    ("stealth-raid", "abs(wandering(d6))", "1/6 1/3 1/3 1/6"),
    ("random-battle", "battle_roll", "1/10 9/50 3/10 11/50 7/50 3/50"),
    ("random-battle", "side_for(north)", "1/3 1/3 1/6 1/6"),
    ("grab-the-cache", "caches(1)", "2/3 1/3"),
    ("grab-the-cache", "caches(2)", "4/9 4/9 1/9"),
    ("grab-the-cache", "caches(3)", "8/27 4/9 2/9 1/27"),
    ("grab-the-cache", "caches(4)", "16/81 32/81 8/27 8/81 1/81"),
    ("grab-the-cache", "caches(5)", "32/243 80/243 80/243 40/243 10/243 1/243"),
    ("grab-the-cache", "caches(6)", "64/729 64/243 80/243 160/729 20/243 4/243 1/729"),
    ("search-for-spuck", "lot.cover + lot.cover", "1/9 1/3 13/36 1/6 1/36"),
    ("search-for-spuck", "lot.blocking + lot.blocking", "1/9 1/3 13/36 1/6 1/36"),
    ("search-for-spuck", "lot.difficult + lot.difficult", "1/9 2/9 2/9 2/9 5/36 1/18 1/36"),
]

# As the text stands, with some settings: the chance of each value, and then of each fault.
ORDER = "ranking(2d6 for p in Player if plays(p))"
AS_WRITTEN = [
    ("stealth-raid", "spots(true, true, 6)", {"spots.scores": "exactly"}, "5/6 1/6", {}),
    ("stealth-raid", "4 <= 2d6 and spots(true, true, 6)", {"spots.scores": "exactly"}, "61/72 11/72", {}),
    ("stealth-raid", "4 <= 2d6 and spots(true, true, 6)", {}, "17/72 55/72", {}),
    ("random-battle", "battle_roll", {"second_roll": "single"}, "1/10 1/5 1/5 1/5 1/5", {"gap": "1/10"}),
    ("random-battle", "most(d10 for g in Gang)", {}, "9/20 9/20", {"tie": "1/10"}),
    ("grab-the-cache", ORDER, {"teams": 3}, "895/7776 " * 6, {"tie": "401/1296"}),
    ("grab-the-cache", ORDER, {"teams": 4}, "10841/559872 " * 24, {"tie": "12487/23328"}),
    ("grab-the-cache", f"{ORDER} ties reroll", {"teams": 3}, "1/6 " * 6, {}),
    ("grab-the-cache", f"{ORDER} ties reroll", {"teams": 4}, "1/24 " * 24, {}),
]


@cache
def scenario_of(name, as_written):
    return load(RULES / f"{name}.rules", as_written=as_written)


def odds_of(name, expression, settings=None):
    scenario = scenario_of(name, settings is not None)
    (case,) = roll_odds(scenario, expression, pin(scenario, settings or {})).cases
    return case


def chances(name, expression):
    return odds_of(name, expression).chances


@pytest.mark.parametrize(("name", "condition", "expected"), SERIES)
def test_the_chance_of_a_condition(name, condition, expected):
    numbers = range(1, len(expected.split()) + 1)
    assert [str(chances(name, condition.replace("N", str(n))).get(True, 0)) for n in numbers] == expected.split()


@pytest.mark.parametrize(("name", "expression", "expected"), SPREADS)
def test_the_spread_of_a_roll(name, expression, expected):
    assert [str(chance) for _, chance in sorted(chances(name, expression).items())] == expected.split()


@pytest.mark.parametrize(("name", "expression", "settings", "expected", "faults"), AS_WRITTEN)
def test_a_roll_as_written(name, expression, settings, expected, faults):
    case = odds_of(name, expression, settings)
    assert [str(chance) for _, chance in sorted(case.chances.items())] == expected.split()
    assert {each.finding.code: str(each.chance) for each in case.mishaps} == faults


def test_the_terrain_that_two_players_roll():
    rolled = chances("search-for-spuck", "lot")
    totals = Counter()
    for one, other in product(rolled, repeat=2):
        totals[sum(one) + sum(other)] += rolled[one] * rolled[other]
    expected = "1/36 1/18 5/36 1/9 1/6 1/9 1/6 1/9 1/36 1/18 1/36"
    assert [str(totals[pieces]) for pieces in range(10, 21)] == expected.split()
