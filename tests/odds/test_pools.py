"""Exploding dice, re-rolls, mixed pools and kept faces: against icepool, and in every engine."""

from fractions import Fraction
from random import Random

import icepool
import pytest
from icepool import Pool, d, d4, d6, d8, d10

from ruleslawyer.findings import Refusal
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.configurations import Pins
from ruleslawyer.interpreter.rolling import roll
from ruleslawyer.limits import GaveUp
from ruleslawyer.reports.odds_json import roll_odds_json
from ruleslawyer.search.odds.game import scenario_odds
from ruleslawyer.search.odds.rolls import NO_SCENARIO, roll_odds
from ruleslawyer.typecheck.load import load_expression, load_text
from ruleslawyer.values.dice import at_random, scripted
from tests.search.oracles import WAYS, searching
from tests.support import check_text, finding, keys

KEPT = load_text("""
def risk:
    let assault = 3d6
    let guard = 2d6
    let first = highest(1, assault) > highest(1, guard)
    let second = highest(2, assault) - highest(1, assault) > lowest(1, guard)
    return (if first then 1 else 0) + (if second then 1 else 0)
def spread:
    let faces = 3d4 until faces != 6
    return 100 * faces + 10 * highest(1, faces) + showing(1, faces)
def second_try:
    let first = 3d4
    let second = reroll(1..2, first)
    return 10 * showing(1, first) + showing(4, second)
""")
DEEP = 40


def again(die, faces):
    return die.reroll(faces, depth=1)


def second_try(first):
    return 10 * first.count(1) + sum((d4 == 4) if face < 3 else int(face == 4) for face in first)


def risk(assault, guard):
    return int(assault[2] > guard[1]) + int(assault[1] > guard[0])


ROLLS = {
    "highest(2, d6, d8, d10)": lambda: Pool([d6, d8, d10]).highest(2).sum(),
    "lowest(3, 2d4, 2d6, d4 + 1)": lambda: Pool([d4, d4, d6, d6, d4 + 1]).lowest(3).sum(),
    "highest(3, reroll(1, 4d6))": lambda: again(d6, [1]).highest(4, 3),
    "reroll((1, 5..6), d6, d8)": lambda: again(d6, [1, 5, 6]) + again(d8, [1, 5, 6]),
    "showing(5.., 30d6)": lambda: 30 @ (d6 >= 5),
    "showing(1, dice(d3, 6), d4)": lambda: d(3) @ (d6 == 1) + (d4 == 1),
    "explode(2d6, 2)": lambda: 2 @ d6.explode(depth=2),
    "explode(d6, 0)": lambda: d6,
    "lowest(1, explode(3d4, 1))": lambda: d4.explode(depth=1).lowest(3, 1),
    "explode(reroll(1, d4), 1)": lambda: again(d4, [1]).map({4: 4 + d4}),
    "explode(d6) >= 14": lambda: d6.explode(depth=DEEP) >= 14,
    "min(30, explode(3d6) - 2)": lambda: (3 @ d6.explode(depth=DEEP) - 2).clip(None, 30),
    "max(0, 9 - floor(explode(d4) / 2))": lambda: (9 - d4.explode(depth=DEEP) // 2).clip(0, None),
    "highest(1, explode(d8), explode(d6)) >= 12": lambda: (
        icepool.highest(*(x.explode(depth=9) for x in (d8, d6))) >= 12
    ),
    "min(40, highest(3, explode(7d10)))": lambda: d10.explode(depth=4).highest(7, 3).clip(None, 40),
    "min(9, lowest(2, explode(3d2)))": lambda: d(2).explode(depth=5).lowest(3, 2).clip(None, 9),
    "lowest(1, explode(d4), d6)": lambda: icepool.lowest(d4.explode(depth=9), d6),
    "showing(8.., explode(4d6))": lambda: 4 @ (d6.explode(depth=9) >= 8),
    "risk": lambda: icepool.map(risk, d6.pool(3).expand(), d6.pool(2).expand(), star=False),
    "spread": lambda: (
        d4.pool(3)
        .expand()
        .map(lambda f: icepool.Reroll if sum(f) == 6 else 100 * sum(f) + 10 * f[2] + f.count(1), star=False)
    ),
    "second_try": lambda: d4.pool(3).expand().map(second_try, star=False),
}


def rolled(text, roller=None):
    return roll(load_expression(text, KEPT), Configuration(KEPT).frame(roller=roller))


@pytest.mark.parametrize("text", ROLLS)
def test_the_odds_are_icepools_and_every_result_replays(text):
    odds, die = rolled(text), ROLLS[text]()
    assert odds.chances() == {value: Fraction(ways, die.denominator()) for value, ways in die.items() if ways}
    for result in odds:
        assert rolled(text, scripted(odds.rolls[result])).rolls == {result: odds.rolls[result]}
    for seed in range(5):
        assert rolled(text, at_random(Random(seed))).only() in odds.weights


@pytest.mark.parametrize(
    ("text", "mean"),
    [("explode(d6)", "21/5"), ("explode(3d10) + d4", "125/6"), ("2 * explode(d2) - explode(d6)", "9/5")],
)
def test_the_mean_of_an_endless_die_is_exact(text, mean):
    assert rolled(f"average({text})").only() == Fraction(mean)


def test_the_endless_tail_is_one_result_with_all_that_it_overlaps():
    data = roll_odds_json(roll_odds(NO_SCENARIO, "explode(d6) + d4", Pins()))
    assert list(data["distribution"])[-2:] == ["121", "122 or more"]
    assert sum(map(Fraction, data["distribution"].values())) == 1
    assert data["mean"] == "67/10"


@pytest.mark.parametrize(
    "text",
    [
        "explode(d6) > explode(d6)",
        "explode(d6) == explode(d6)",
        "explode(d6) == 500",
        "explode(d6) mod 2 == 0",
        "dice(explode(d2), 2)",
        "average(highest(1, explode(2d6)))",
    ],
)
def test_what_depends_on_the_endless_tail_is_never_guessed(text):
    with pytest.raises(GaveUp, match="Limit the extra rolls"):
        rolled(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("reroll(d6, 1)", "the dice come last"),
        ("showing(6, 2d6 + 1)", "just a number"),
        ("explode(d6, d8)", "one kind"),
        ("explode(explode(d6))", "already explode"),
        ("explode(d6, 101)", "limit of 100"),
        ("highest(3d6)", "how many to keep"),
    ],
)
def test_a_mistake_is_named(text, words):
    with pytest.raises(Refusal) as refusal:
        load_expression(text, KEPT)
    assert words in refusal.value.findings[0].message


DUEL = """
players red, blue
state wounds: 0..6 = 0
state shots: 0..3 = 3
action shoot by red:
    when shots > 0
    let volley = reroll(1, dice(shots, 4))
    wounds = {wounds}
    shots -= 1
outcome down:
    when wounds == 6
    win red
outcome standing:
    when shots == 0 and wounds < 6
    win blue
"""


@pytest.mark.parametrize("harm", ["showing(4, volley) + lowest(1, volley) - 1", "explode(d4) - highest(1, volley)"])
def test_the_searches_agree_on_a_game(harm):
    scenario, found = load_text(DUEL.format(wounds=f"max(0, min(6, wounds + {harm}))")), []
    for way in WAYS:
        with searching(way):
            found.append(scenario_odds(scenario, Pins(), 1000).results)
    assert found[0] == found[1] == found[2]
    assert 0 < found[0][0].random.value < 1


@pytest.mark.parametrize("engine", ["explore", "z3"])
def test_a_fault_in_a_pool_is_found_and_told_die_by_die(engine):
    report = check_text(DUEL.format(wounds="wounds + highest(2, volley)"), engine=engine)
    assert len(finding(report, "invalid-value", "shoot").witness.trace[0].rolls) >= 3
    assert not keys(check_text("always fair: chance(showing(6, 3d6) > 0) < 1/2", engine=engine))


def test_a_table_on_an_exploding_die_needs_an_open_row():
    table = "table harm on explode(d6):\n    1..5 -> 0\n    {} -> 1\n"
    assert keys(check_text(table.format("7+"))) == set()
    assert "13" in finding(check_text(table.format("7..11")), "gap", "harm").message


def test_kept_faces_outlive_a_choice():
    scenario = load_text("""
players red, blue
state hits: 0..3 or none = none
action shoot by red:
    when hits == none
    let volley = 3d6
    choose greedy: bool by red
    hits = if greedy then showing(6, reroll(1..5, volley)) else showing(6, volley)
outcome hit:
    when hits != none and hits > 0
    win red
outcome missed:
    when hits == 0
    win blue
""")
    odds = scenario_odds(scenario, Pins(), 1000).results[0]
    assert (odds.low.value, odds.high.value) == (1 - Fraction(5, 6) ** 3, 1 - Fraction(5, 6) ** 6)


@pytest.mark.parametrize(
    ("row", "holds", "lacks"),
    [
        ("1,000+", 1000, 500),
        ("500-1,500", 1500, 1501),
        ("12,500", 12500, 12),
        ("99,100", 99, 99100),
        ("1, 500", 1, 1500),
    ],
)
def test_a_comma_in_a_key_may_part_thousands(row, holds, lacks):
    scenario = load_text(f"table size(n: 0..100000) on n:\n    {row} -> true\n    otherwise -> false\n")
    frame = Configuration(scenario).frame()
    assert [roll(load_expression(f"size({n})", scenario), frame).only() for n in (holds, lacks)] == [True, False]
