"""Long and wide games take work in proportion, and one that is too large is told why."""

from unittest.mock import patch

import pytest

from ruleslawyer.interpreter.game import Game
from ruleslawyer.reports.json import report_json
from ruleslawyer.search import goals, slow, walk
from tests.support import check_text, finding, keys


def numbered_moves(count):
    moves = "".join(f"action m{at} by a:\n    when s == {at}\n    s += 1\n" for at in range(count))
    return f"players a, b\nstate s: 0..{count} = 0\noutcome o:\n    when s == {count}\n    win a\n{moves}"


def test_ten_times_the_moves_are_asked_about_ten_times_as_often():
    asked = []
    for count in (10, 100):
        with patch.object(Game, "option", autospec=True, side_effect=Game.option) as option:
            assert not keys(check_text(numbered_moves(count)))
        asked.append(option.call_count)
    assert 0 < asked[1] <= 11 * asked[0]


def test_a_chain_is_followed_past_the_change_to_compiled_rules():
    text = "state s: 0..40 = 0\nrule step:\n    s += 1\n"
    with patch.object(goals, "MANY_STEPS", 10), patch.object(walk, "MANY_STEPS", 10):
        assert len(finding(check_text(text), "invalid-value", "step").witness.trace) == 41


def test_the_state_that_makes_a_game_too_large_is_named():
    text = """
        players red, blue
        state spent[1..18]: bool = false
        state turn: 0..3 = 0
        action spend(card: 1..18) by red:
            when not spent[card]
            spent[card] = true
        outcome over:
            when all(spent[card] for card in 1..18) and turn == 0
            draw
    """
    message = finding(check_text(text, engine="explore", max_states=100), "inconclusive", "game").message
    assert "Most of that is `spent`" in message
    assert "`pieces`" in message


WIDE = """
state a: 1..60 = 1
state b: 1..60 = 1
table odds_of(x: 1..60, y: 1..60):
    x > y -> 1
    otherwise -> 0
event left:
    when a < 60 and {test}
    a += 1
event right:
    when b < 60
    b += 1
"""


@pytest.mark.parametrize(
    ("text", "subjects"),
    [
        (WIDE.format(test="a / b < 100"), []),
        (WIDE.format(test="chance(d6 + a > 3) > 0"), []),
        (WIDE.format(test="odds_of(a, b) < 2"), ["left"]),
        ("state s: 0..600 = 0\nevent step:\n    when s < 600\n    s += 1\n", ["game"]),
    ],
    ids=["ratio", "chance", "table", "chain"],
)
def test_json_says_where_the_search_was_slow(text, subjects):
    with patch.object(slow, "MANY", 500):
        paths = report_json(check_text(text, engine="explore"))["slow_paths"]
    assert [path["subject"] for path in paths] == subjects
    assert all(path["reason"] and path["line"] for path in paths)
