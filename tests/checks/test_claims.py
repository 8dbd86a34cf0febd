import pytest

from tests.support import check_text, finding, keys, verdict

ENGINES = pytest.mark.parametrize("engine", ["explore", "z3"])
GENERATED = "board any_small:\n    generate 5..12 tiles with 0..2 loops\n"


@ENGINES
@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("always c(n: 1..9): n * n >= n", True),
        ("always c(n: 1..9): n * n < 81", False),
        ("never c(n: 1..9): n mod 10 == 0", True),
        ("never c(n: 1..9): n mod 7 == 0", False),
        ("possible c(n: 1..9): n * 3 == 12", True),
        ("possible c(n: 1..9): n * 3 == 13", False),
        ("example c: chance(2d6 == 7) == 1/6", True),
        ("example c: average(d6) == 3", False),
    ],
)
def test_each_kind_of_claim(claim, holds, engine):
    report = check_text(claim, engine=engine)
    assert keys(report) == (set() if holds else {"false-claim c"})
    assert verdict(report, "false-claim", "c") == ("proved" if holds else "failed")


def test_a_false_claim_shows_the_values_that_break_it():
    found = finding(check_text("always c(n: 1..9): all(n + k != 11 for k in 1..2)"), "false-claim", "c")
    assert found.witness.values == {"n": 9}
    assert found.witness.story[-1] == "Here k is 2 and `n + k` is 11."


@ENGINES
def test_a_claim_that_meets_a_fault_is_only_that(engine):
    assert keys(check_text("always c(n: 0..3): 6 / n > 100", engine=engine)) == {"invalid-value c"}


@pytest.mark.parametrize("test", ["n > 9 implies n == 0", "all(k > n + 3 implies k == 0 for k in 1..3)"])
def test_a_premise_that_is_never_true(test):
    assert keys(check_text(f"always c(n: 1..9): {test}")) == {"vacuous-claim c"}


def test_possible_needs_only_one_value_of_a_param():
    assert not keys(check_text("param n: 1..3\npossible c: n == 3"))


@pytest.mark.parametrize("type_", ["1..9", "real 1..9"])
def test_an_assumption_that_leaves_nothing_is_the_one_finding(type_):
    report = check_text(
        f"param n: {type_}\nassume low: n < 3\nassume high: n > 6\npossible c: n == 5\nalways d: n == 0"
    )
    assert keys(report) == {"vacuous-claim high"}
    assert "d" not in {check.subject for check in report.checks}


def test_generated_boards_prove_nothing():
    report = check_text(GENERATED + "always c: longest_path <= 12\npossible p: longest_path > 12\n")
    assert verdict(report, "false-claim", "c") == "sampled"
    assert keys(report) == {"inconclusive p"}


def test_a_fault_on_a_generated_board_is_shown_on_a_smallest_one():
    found = finding(check_text(GENERATED + "always c(t: tile): exits(t) < 3\n"), "false-claim", "c")
    assert len(found.witness.board["tiles"]) == 5


def test_listing_that_stops_at_its_bound_is_not_a_proof():
    report = check_text("always c(n: 1..100000): n > 0", engine="explore", max_states=1000)
    assert verdict(report, "false-claim", "c") == "inconclusive"
    assert "--max-states" in finding(report, "inconclusive", "c").message


def test_auto_turns_to_the_solver_where_there_is_too_much_to_list():
    report = check_text("always c(a: 1..100000, b: 1..100000): a + b > 1")
    assert {(check.verdict, check.engine) for check in report.checks} == {("proved", "z3")}
