"""Whole files, checked by z3 alone. Each says at its top which findings it has, and what their messages say."""

import re
from pathlib import Path

import pytest

from tests.support import check_file, check_text, finding, keys

FILES = sorted((Path(__file__).parent / "setups").glob("*.rules"))
SLOW = {
    "24-points-in-turn-do-not-fit",
    "a-chain",
    "a-third-near-both",
    "ambush-from-an-edge",
    "crates-round-a-wreck",
    "an-equilateral-triangle",
    "eight-stashes-far-apart",
    "eight-stashes-spaced",
    "nearer-to-the-enemy",
    "sealed-area",
    "small-table-in-turn",
}


@pytest.mark.parametrize(
    "path", [pytest.param(path, id=path.stem, marks=[pytest.mark.slow] * (path.stem in SLOW)) for path in FILES]
)
def test_file(path):
    text, report = path.read_text(), check_file(path, engine="z3")
    assert keys(report) == set(re.findall("# expect: (.*)", text)) - {"nothing"}
    for words in re.findall("# says: (.*)", text):
        assert any(words in found.message for found in report.findings)


def test_the_fewest_requirements_that_clash_are_named():
    report = check_text(
        """
        players red, blue
        field 24 by 24
        setup flags:
            choose flag: point by red
            require flag.y > 30 - flag.x
            require distance(flag, point(12, 12)) > 1
            require flag.x < 10
            require flag.y < 10
            require edge_distance(flag) > 12
        """
    )
    named = [label.span.text for label in finding(report, "impossible-setup", "flags").related]
    assert named == ["require edge_distance(flag) > 12"]


def test_a_witness_has_small_and_whole_numbers():
    report = check_text(
        """
        players red, blue
        param width: real 24.3..72
        field width by 48
        setup counters:
            choose first: point, second: point by red
            require edge_distance(first) > 4.2 and edge_distance(second) > 4.2
        always close: distance(first, second) < 7.7
        """
    )
    values = finding(report, "false-claim", "close").witness.values
    assert values["width"] == 25
    assert all(isinstance(number, int) for number in (*values["first"], *values["second"]))


def test_a_witness_has_half_inches_where_whole_ones_will_not_do():
    report = check_text("always outside(gap: real 0..9): gap <= 2 or gap >= 3")
    assert finding(report, "false-claim", "outside").witness.values == {"gap": "5/2"}


def test_an_irrational_witness_is_marked():
    report = check_text("always never_two(x: real 0..2): x * x != 2")
    assert finding(report, "false-claim", "never_two").witness.values == {"x": "1.4142135624?"}


READING = """
    reading way:
        plain: "As it stands."
        shifted: "With one more."
    param width: real 10..20
    """


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("always c(x: real 0..50): if way == plain then x < width else x + 1 < width", "harmless-reading way"),
        ("possible c(x: real 0..15): if way == plain then x > width else x + 1 > width", "ambiguous way"),
        ("def near(x: real 0..30) = if way == plain then x <= width else x < width", "ambiguous way"),
        ("def near(x: real 0..30) = if way == plain then x <= width else not x > width", "harmless-reading way"),
        ("odds seen(x: 1..9): if way == plain then 2d6 > width - x else d6 + d6 + x > width", "harmless-reading way"),
        ("odds seen(x: 1..9): if way == plain then 2d6 > width - x else d12 > width - x", "ambiguous way"),
    ],
)
def test_readings_are_compared_for_every_value_of_a_real_param(claim, expected):
    assert expected in keys(check_text(READING + claim), notes=True)


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("always c(gap: real 0..14): chance(2d6 >= gap) >= chance(2d6 >= gap + 0.5)", True),
        ("always c(gap: real 0..14): chance(2d6 >= gap) > 0", False),
        ("always c(gap: real 0..6): average(max(d6, gap)) >= 3.5", True),
        ("always c(gap: real 1..5): chance(high(gap) == 6) == 1 / (6 - floor(gap))", True),
        ("always c(gap: real 1..5): chance(high(gap) == 6) < 1", False),
    ],
)
def test_chances_are_exact_over_real_numbers(claim, holds):
    text = f"def high(least: real 0..5):\n    let r = d6 until r > least\n    return r\n{claim}"
    assert keys(check_text(text)) == (set() if holds else {"false-claim c"})


@pytest.mark.parametrize("engine", ["z3", "explore"])
def test_a_reading_that_only_decides_whether_none_may_be_chosen_matters(engine):
    text = """
        players red, blue
        reading way:
            plain: "A guard must be posted."
            lax: "The post may stay empty."
        setup posts:
            choose guard: 1..2 or none by red
            require way == lax or guard != none
        """
    assert keys(check_text(text, engine=engine)) == {"ambiguous way"}
