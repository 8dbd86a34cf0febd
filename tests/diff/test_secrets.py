import pytest

from ruleslawyer.diff.scenarios import compare_scenarios
from ruleslawyer.typecheck.load import load_text

COIN = """\
players red, blue
state coin: 1..2 = 1 known to blue
state guess: 1..2 = 1
play:
    choose side: 1..2 by blue secretly
    coin = side
    choose call: 1..2 by red
    reveal coin
    guess = call
outcome called:
    at end
    win if guess == coin then red else blue
"""


@pytest.mark.parametrize(
    ("old", "new", "subject", "kind"),
    [
        ("known to blue", "known to red", "coin", "changed"),
        (" secretly", "", "play", "changed"),
        ("choose call: 1..2 by red\n    reveal coin", "reveal coin\n    choose call: 1..2 by red", "play", "unknown"),
    ],
)
def test_a_change_in_who_sees_what_is_told_with_its_odds(old, new, subject, kind):
    told, odds = compare_scenarios(load_text(COIN), load_text(COIN.replace(old, new))).changes
    assert (told.subject, told.kind) == (subject, kind)
    assert {(case.values["result"], case.before, case.after) for case in odds.cases} == {
        ("red", "1/2", "1"),
        ("blue", "1/2", "0"),
    }
