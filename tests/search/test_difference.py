import pytest

from ruleslawyer.equivalence.play import compare_play
from ruleslawyer.equivalence.seen import Both
from ruleslawyer.equivalence.verdicts import Divergence, Same, Unknown
from ruleslawyer.explain.sides import clauses
from tests.search.oracles import worlds_of

pytestmark = pytest.mark.usefixtures("each_way")

GAME = """
players red, blue
state x: 0..9 = 0
action go by red:
    when x < 8
    x += if d6 > 3 then 1 else 0
outcome home:
    when x == 5
    win red
"""


def parting(old, new, max_states=100):
    """The length of the trace, and what happens on each side."""
    (world,), setups, _ = worlds_of(old)
    (other,), others, _ = worlds_of(new)
    verdict = compare_play(Both(world, other), Both(setups, others), max_states)
    if isinstance(verdict, Divergence):
        return len(verdict.cases.new.trace), *clauses(verdict)
    return None if isinstance(verdict, Same) else verdict


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("d6 > 3", "d2 == 1"),
        ("x < 8", "x < 7"),
        ("0..9", "-3..99"),
        ("red, blue", "blue, red"),
        ("state", "state y: 0..1 = 0\nstate"),
    ],
)
def test_edits_that_change_nothing_in_play(old, new):
    assert parting(GAME, GAME.replace(old, new)) is None


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("= 0\n", "= 1\n", (0, "play begins with x = 0", "play begins with x = 1")),
        ("by red", "by (if x < 2 then red else blue)", (2, "red may go", "blue may go")),
        ("x == 5", "x == 4", (4, "play goes on", "play stops with a win for red")),
        ("win red", "draw", (5, "play stops with a win for red", "play stops with a draw")),
        (
            "outcome",
            "event slip:\n    when x == 3\n    pass\noutcome",
            (3, "slip cannot happen", "slip may happen as an event"),
        ),
    ],
)
def test_edits_that_do(old, new, expected):
    assert parting(GAME, GAME.replace(old, new)) == expected


def test_a_change_of_odds_alone_is_a_difference():
    length, ours, theirs = parting(GAME, GAME.replace("d6 > 3", "d6 > max(3, x + 1)"))
    assert length == 3 and "1/2" in ours and "1/3" in theirs


def test_a_narrower_type_is_a_difference_where_it_is_left():
    length, _, theirs = parting(GAME, GAME.replace("0..9", "0..2"))
    assert length == 2 and "an invalid value" in theirs


def test_only_setups_that_both_sides_allow_are_compared():
    text = "setup s:\n    choose n: 1..{} by anyone\nstate x: 0..9 = {}\nevent e:\n    x = n"
    assert parting(text.format(5, "n"), text.format(3, "min(n, 3)")) is None
    assert parting(text.format(5, "n"), text.format(4, "min(n, 3)"))[0] == 0


def test_it_gives_up_rather_than_call_two_games_the_same():
    verdict = parting(GAME, GAME.replace("win red", "draw"), 3)
    assert isinstance(verdict, Unknown) and "--max-states" in verdict.reason
