import pytest

from tests.support import check_text, finding, keys

pytestmark = pytest.mark.parametrize("engine", ["explore", "z3"])
PLAYERS = "players red, blue\n"
IMPOSSIBLE = """
setup camps:
    choose a: 1..6 by red
    require a > 4
    require a != 2
    require a < 3
"""


def test_an_impossible_setup_names_only_the_requirements_that_clash(engine):
    report = check_text(PLAYERS + IMPOSSIBLE, engine=engine)
    assert keys(report) == {"impossible-setup camps"}
    assert [label.span.text for label in report.findings[0].related] == ["require a > 4", "require a < 3"]


def test_what_reads_an_impossible_setup_is_neither_reported_nor_proved(engine):
    rest = """
setup later:
    choose b: 1..6 by blue
    require b > a
state n: 0..9 = a
action go by red:
    n = 0
possible p: b == 6
always q: a == 99
"""
    report = check_text(PLAYERS + IMPOSSIBLE + rest, engine=engine)
    assert keys(report) == {"impossible-setup camps"}
    assert {check.subject for check in report.checks} == {"camps"}


def test_a_choice_in_an_earlier_setup_can_block_a_later_one(engine):
    text = "setup one:\n    choose a: 1..6 by red\nsetup two:\n    choose b: 1..6 by blue\n    require b > a\n"
    report = check_text(PLAYERS + text, engine=engine)
    assert keys(report) == {"blocked-setup two"}
    assert finding(report, "blocked-setup", "two").witness.values == {"a": 6}
    assert not keys(check_text(PLAYERS + text.replace("by blue", "by blue if possible"), engine=engine))


def test_a_setup_can_be_impossible_for_one_param_value_and_blocked_for_another(engine):
    text = "param n: 1..2\nsetup s:\n    choose a: 1..n by red\n    choose b: 1..n by blue\n    require b > a\n"
    report = check_text(PLAYERS + text, engine=engine)
    assert keys(report) == {"impossible-setup s", "blocked-setup s"}
    assert [found.witness.values["n"] for found in report.findings] == [1, 2]


@pytest.mark.parametrize(("requirement", "expected"), [("a > 4", {"undecided s"}), ("a > 5", set())])
def test_nobody_is_needed_for_a_choice_with_one_value(requirement, expected, engine):
    assert keys(check_text(f"setup s:\n    choose a: 1..6\n    require {requirement}\n", engine=engine)) == expected


def test_a_choice_that_meets_a_fault_is_only_that(engine):
    text = "setup s:\n    choose a: 0..6\n    require 6 / a > 1\n"
    assert keys(check_text(text, engine=engine)) == {"invalid-value s"}


def test_a_roll_that_meets_a_gap_does_not_hide_a_later_block(engine):
    text = """
table size on d6:
    1..3 -> 1
    4..5 -> 3
setup s:
    let n = size
    choose a: 1..3 by red
    require a > n
"""
    assert keys(check_text(PLAYERS + text, engine=engine)) == {"gap size", "blocked-setup s"}
