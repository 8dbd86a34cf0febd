"""Long and wide games take work in proportion, and one that is too large is told why."""

from unittest.mock import patch

from ruleslawyer.interpreter.game import Game
from ruleslawyer.search import goals, walk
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
