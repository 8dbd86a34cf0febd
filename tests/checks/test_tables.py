import pytest

from tests.support import check_text, finding, keys, verdict

ENGINES = pytest.mark.parametrize("engine", ["explore", "z3"])


@ENGINES
def test_a_gap_names_every_uncovered_roll(engine):
    report = check_text("table loot on d12:\n    1 -> 1\n    5..8 -> 2\n    10..11 -> 3\n", engine=engine)
    assert keys(report) == {"gap loot"}
    assert finding(report, "gap", "loot").message == "No row covers a roll of 2 to 4, 9 or 12."
    assert finding(report, "gap", "loot").witness.values["roll"] in (2, 3, 4, 9, 12)
    assert {check.engine for check in report.checks} == {engine}


@pytest.mark.parametrize(
    ("table", "cases"),
    [
        ("(x: real 0..24):\n    x > 12 -> 1\n    x < 10 -> 2", "10 to 12"),
        ("(x: real 0..24) on x:\n    0..8 -> 1\n    9..24 -> 2", "more than 8 but less than 9"),
        ("(x: real 0..24):\n    x < 6 -> 1\n    x > 6 -> 2", "6"),
        ("(x: 0..1000000) on x:\n    0..8 -> 1\n    50..999999 -> 2", "9 to 49 or 1000000"),
    ],
)
def test_a_hole_between_bands_is_named_whole(table, cases):
    message = finding(check_text(f"table band{table}\n"), "gap", "band").message
    assert message == f"No row covers the case in which `x` is {cases}."


@ENGINES
def test_only_rows_that_disagree_overlap(engine):
    text = "table a on d6:\n    1..4 -> 0\n    3..6 -> 1\ntable b on d6:\n    1..4 -> 0\n    3..6 -> 0\n"
    report = check_text(text, engine=engine)
    assert keys(report) == {"overlap a"}
    assert "3 to 4" in finding(report, "overlap", "a").message
    assert verdict(report, "overlap", "b") == "proved"


@ENGINES
def test_all_dead_rows_make_one_finding(engine):
    text = "table t on 2d6:\n    1 -> 0\n    2..12 -> 1\n    13 -> 2\n    otherwise -> 3\n"
    found = finding(check_text(text, engine=engine), "unreachable", "t")
    assert [found.line, *(label.span.line for label in found.related)] == [2, 4, 5]


def test_a_row_that_some_param_reaches_is_live():
    assert not keys(check_text("param bonus: 0..1\ntable t on d6 + bonus:\n    1..6 -> 0\n    7 -> 1\n"))


READING = 'reading way:\n    one: "One die."\n    two: "Two dice."\n'


def test_a_row_dead_under_one_option_counts_only_in_a_table_on_a_subject():
    on_subject = "table t on (if way == one then d6 else 2d6):\n    1 -> 0\n    2..12 -> 0\n"
    on_reading = "table u on way:\n    one -> 0\n    two -> 0\n"
    on_conditions = "table v(n: 1..2):\n    way == one -> n\n    way == two -> n\n"
    report = check_text(READING + on_subject + on_reading + on_conditions)
    assert keys(report) == {"unreachable t"}
    assert "when `way` is read as two" in finding(report, "unreachable", "t").message


def test_a_fault_says_which_param_values_it_needs():
    report = check_text("param bonus: 0..3\ntable t on d6 + bonus:\n    1..7 -> 0\n")
    assert finding(report, "gap", "t").message.endswith("It happens only when `bonus` is 2 or 3.")
    assert not keys(check_text("param bonus: 0..3\ntable t on d6 + bonus:\n    1..7 -> 0\n", bonus=1))


def test_a_fault_says_that_a_real_param_can_spare_it():
    report = check_text("param reach: real 1..9\ntable t(x: real 0..9):\n    x <= reach -> 0\n")
    assert "It does not happen when `reach` is 9." in finding(report, "gap", "t").message


def test_a_gap_met_from_many_places_is_one_finding():
    text = """
        players a, b
        table t on d6:
            1..5 -> 1
        def twice = t + t
        state n: 0..2 = 0
        action go by a:
            n = twice
        example mean: average(t) == 1
    """
    assert [(f.code, f.subject) for f in check_text(text).findings if f.severity != "note"] == [("gap", "t")]
