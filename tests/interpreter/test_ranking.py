"""`most`, `least` and `ranking` against plain counting of every way for the dice to fall."""

from collections import Counter
from fractions import Fraction
from itertools import groupby, product
from random import Random

import pytest

from ruleslawyer.core import expressions as e
from ruleslawyer.core.declarations import Def
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.rolling import roll
from ruleslawyer.typecheck.load import load_text
from ruleslawyer.values.dice import at_random, scripted
from ruleslawyer.values.faults import Fault

KEYS = {
    "d3": lambda x: [1, 2, 3],
    "d3 + x": lambda x: [1 + x, 2 + x, 3 + x],
    "2d2 * (x mod 2)": lambda x: [total * (x % 2) for total in (2, 3, 3, 4)],
    "6 / (d3 - x)": lambda x: [Fraction(6, face - x) if face != x else "invalid-value" for face in (1, 2, 3)],
    "x mod 3": lambda x: [x % 3],
}


def contest(name, key, ties):
    scenario = load_text(f"def key(x: 1..4) = {key}\n")
    score, place = scenario.get(Def, "key"), {"type": scenario.get(Def, "key").result.type, "span": scenario.span}
    otherwise = e.Fail("tie", "", **place) if ties else None
    rank = e.Rank(name, (score.result,), e.Clause(score.parameters[0]), otherwise, rolls=True, **place)
    return rank, Configuration(scenario).frame()


def counted(name, faces, group, ties):
    """The chance of each order, or of each code of fault."""
    chances = Counter()
    for scores in product(*map(faces, group)):
        if "invalid-value" in scores:
            chances["invalid-value"] += 1
            continue
        score = dict(zip(group, scores, strict=True)).get
        levels = [tuple(level) for _, level in groupby(sorted(group, key=score, reverse=name != "least"), score)]
        levels = levels if name == "ranking" else levels[:1]
        if ties and any(level[1:] for level in levels):
            chances["tie"] += 1
        elif levels != [group]:
            parts = [counted(name, faces, level, ties) if level[1:] else {level: 1} for level in levels]
            for picks in product(*(part.items() for part in parts)):
                orders, weight = [order for order, _ in picks], Fraction(1)
                for _, chance in picks:
                    weight *= chance
                chances[next((order for order in orders if isinstance(order, str)), None) or sum(orders, ())] += weight
    return {order: Fraction(weight) / chances.total() for order, weight in chances.items()} or {"tie": 1}


def plainly(result):
    return result.code if isinstance(result, Fault) else result if isinstance(result, tuple) else (result,)


@pytest.mark.parametrize("ties", [False, True])
@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize("name", ["most", "least", "ranking"])
def test_the_odds_are_exact_and_every_result_replays(name, key, ties):
    rank, frame = contest(name, key, ties)
    odds = roll(rank, frame)
    expected = counted(name, KEYS[key], (1, 2, 3, 4), ties)
    assert {plainly(result): chance for result, chance in odds.chances().items()} == expected
    for result in odds:
        replayed = roll(rank, frame.rolling(scripted(odds.rolls[result])))
        assert replayed.rolls[result] == odds.rolls[result]
    for seed in range(10):
        played = roll(rank, frame.rolling(at_random(Random(seed))))
        (result,) = played
        assert result in odds.weights
        assert list(roll(rank, frame.rolling(scripted(played.rolls[result])))) == [result]
