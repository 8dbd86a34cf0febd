"""Dice expressions against icepool, which shares no code with the interpreter."""

import operator
from collections import Counter
from fractions import Fraction
from random import Random

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.rolling import roll
from ruleslawyer.search.odds.rolls import NO_SCENARIO
from ruleslawyer.typecheck.load import load_expression, load_text
from ruleslawyer.values.dice import at_random, scripted

OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
COMPARISONS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne, ">=": operator.ge}
D66 = 10 * icepool.d6 + icepool.d6


def rolled(text, roller=None, scenario=NO_SCENARIO):
    return roll(load_expression(text, scenario), Configuration(scenario).frame(roller=roller))


def chances(die):
    return {value: Fraction(ways, die.denominator()) for value, ways in die.items() if ways}


def joint(function, *parts):
    return icepool.map(function, *(die for _, die in parts), star=False)


@st.composite
def pools(draw):
    count, sides = draw(st.integers(1, 5)), draw(st.integers(1, 8))
    keep, end = draw(st.integers(1, count)), draw(st.sampled_from(["all", "highest", "lowest"]))
    if end == "all":
        return f"{count}d{sides}", count @ icepool.d(sides)
    return f"{end}({keep}, {count}d{sides})", getattr(icepool.d(sides), end)(count, keep)


def conditions(numbers):
    signs = st.sampled_from(sorted(COMPARISONS))
    plain = st.one_of(
        st.builds(lambda a, s, b: (f"({a[0]} {s} {b[0]})", joint(COMPARISONS[s], a, b)), numbers, signs, numbers),
        st.builds(
            lambda a, b, c: (f"({a[0]} < {b[0]} <= {c[0]})", joint(lambda x, y, z: x < y <= z, a, b, c)),
            *[numbers] * 3,
        ),
        st.builds(lambda a, b: (f"({a[0]} in 2..{b[0]})", joint(lambda x, y: 2 <= x <= y, a, b)), numbers, numbers),
    )
    words = {"and": lambda p, q: p and q, "or": lambda p, q: p or q, "implies": lambda p, q: q or not p}
    joined = st.builds(
        lambda p, w, q: (f"({p[0]} {w} {q[0]})", joint(words[w], p, q)), plain, st.sampled_from(sorted(words)), plain
    )
    return plain | joined


def compounds(numbers):
    signs, times, tests = st.sampled_from(sorted(OPERATORS)), st.integers(1, 3), conditions(numbers)
    return st.one_of(
        st.builds(lambda a, s, b: (f"({a[0]} {s} {b[0]})", joint(OPERATORS[s], a, b)), numbers, signs, numbers),
        st.builds(lambda a, b: (f"max({a[0]}, {b[0]})", joint(max, a, b)), numbers, numbers),
        st.builds(lambda a: (f"abs(-{a[0]})", abs(a[1])), numbers),
        st.builds(lambda a: (f"floor({a[0]} / 2)", a[1] // 2), numbers),
        st.builds(lambda a: (f"({a[0]} mod 3)", a[1] % 3), numbers),
        st.builds(lambda a: (f"dice({a[0]} mod 3, 4)", (a[1] % 3) @ icepool.d4), numbers),
        st.builds(lambda a, n: (f"sum({a[0]} for i in 1..{n})", n @ a[1]), numbers, times),
        st.builds(lambda a, n: (f"min({a[0]} for i in 1..{n})", a[1].lowest(n, 1)), numbers, times),
        st.builds(lambda c, n: (f"count({c[0]} for i in 1..{n})", n @ c[1].if_else(1, 0)), tests, times),
        st.builds(
            lambda c, a, b: (f"(if {c[0]} then {a[0]} else {b[0]})", c[1].if_else(a[1], b[1])), tests, numbers, numbers
        ),
    )


CONSTANTS = st.integers(0, 9).map(lambda n: (str(n), icepool.Die([n])))
NUMBERS = st.recursive(pools() | CONSTANTS | st.just(("d66", D66)), compounds, max_leaves=3)


@settings(max_examples=120, deadline=None, derandomize=True)
@given(NUMBERS | conditions(pools()))
def test_expressions_agree_with_icepool_and_their_rolls_replay(case):
    text, die = case
    spread = rolled(text)
    assert spread.chances() == chances(die)
    for value in list(spread)[:: max(1, len(spread.weights) // 5)]:
        assert rolled(text, scripted(spread.rolls[value])).only() == value


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("100d6", lambda: 100 @ icepool.d6),
        ("highest(3, 20d6)", lambda: icepool.d6.highest(20, 3)),
        ("lowest(9, 14d10)", lambda: icepool.d10.lowest(14, 9)),
        ("count(d6 >= 5 for i in 1..40)", lambda: 40 @ (icepool.d6 >= 5).if_else(1, 0)),
        ("any(d6 == 6 for i in 1..30)", lambda: icepool.d6.highest(30, 1) == 6),
        ("all(d6 > 1 for i in 1..30)", lambda: icepool.d6.lowest(30, 1) > 1),
        ("d6 + (" * 20 + "d6" + ")" * 20, lambda: 21 @ icepool.d6),
        (" <= ".join(["d6"] * 25), lambda: icepool.Die({True: 142506, False: 6**25 - 142506})),
    ],
)
def test_large_pools_are_not_enumerated(text, die):
    assert rolled(text).chances() == chances(die())


def test_rolling_again_until_a_condition_holds():
    scenario = load_text("def other:\n    let r = 2d6 until r != 7\n    return r + d4\n")
    assert rolled("other", scenario=scenario).chances() == chances(
        (2 @ icepool.d6).reroll([7], depth="inf") + icepool.d4
    )


@pytest.mark.parametrize("text", ["2d6", "d66", "highest(2, 4d6)", "lowest(1, 3d4)", "dice(d2, 3)"])
def test_thrown_dice_follow_the_exact_odds(text):
    expression, frame = load_expression(text), Configuration(NO_SCENARIO).frame(roller=at_random(Random(1)))
    tally = Counter(roll(expression, frame).only() for _ in range(3000))
    exact = rolled(text).chances()
    assert set(tally) <= set(exact)
    assert all(abs(tally[value] / 3000 - chance) < 0.03 for value, chance in exact.items())
