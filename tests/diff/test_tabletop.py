import pytest

from ruleslawyer.checks.options import CheckOptions
from ruleslawyer.diff import summary
from ruleslawyer.diff.scenarios import compare_scenarios
from ruleslawyer.typecheck.load import load_text

RUN = """\
players runner, warden
areas marsh, depot
piles sold
pieces 1..6 Model for each Player in marsh:
    actions: 1 each turn
    holds up to 1 Sack
pieces 3 Sack in depot
const price = 2
action walk(m: Model of active, a: Area) during movement:
    spend m.actions
    move m to a
action lift(m: Model of active, s: Sack in m.place) during movement:
    spend m.actions
    move s to m
action sell(m: Model of runner in marsh, s: Sack in m) by runner during movement:
    if d6 >= price:
        move s to sold
rule spill(m: Model) before remove:
    move Sack in m to m.place
event kill(m: Model of active, foe: Model not of active with m) during combat:
    remove foe
play:
    for 8 rounds:
        each player from runner:
            phase movement
            phase combat
outcome rich:
    at once
    when count(Sack in sold) >= half(size(Sack))
    win runner
"""


def compared(*edits, max_states=5_000_000):
    text = RUN
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return compare_scenarios(load_text(RUN), load_text(text), options=CheckOptions(max_states=max_states))


@pytest.fixture(autouse=True)
def _without_the_odds_of_the_game(monkeypatch):
    monkeypatch.setattr("ruleslawyer.diff.scenarios.odds_changes", lambda *_: ([], []))


@pytest.mark.parametrize(
    "edit",
    [
        ("areas marsh, depot\npiles sold", "piles sold\nareas depot, marsh"),
        ("pieces 3 Sack in depot\n", "", "piles sold\n", "piles sold\npieces 3 Sack in depot\n"),
        ("lift", "pick_up", "foe", "enemy", "rich", "wealthy"),
        ("Sack", "Bag"),
        ("price = 2", "price = 1 + 1"),
    ],
)
def test_what_only_renumbers_the_lowered_game_is_no_change_at_any_size(edit):
    assert summary.play_verdict(compared(*edit, max_states=100)) == "No change in play."


@pytest.mark.parametrize(
    ("edit", "subject", "words"),
    [
        (("from runner", "from warden"), "play", "warden may now"),
        (("for 8 rounds", "for 7 rounds"), "play", "instead of further play"),
        (("d6 >= price", "d6 > price"), "sell", "67% of the time instead of 83%"),
        (("Sack in m to m.place", "Sack in m to depot"), "spill", "depot"),
        (("    win runner", "    draw"), "rich", "a draw by `rich`"),
        (("pieces 3 Sack", "pieces 4 Sack"), "Sack", "is now 4 instead of 3"),
        (("piles sold", "piles sold, lost"), "lost", "The pile `lost` is new."),
    ],
)
def test_a_change_is_put_down_to_the_writers_declaration(edit, subject, words):
    changes = compared(*edit).changes
    assert changes[0].subject == subject and words in changes[0].message
    assert not any("#" in change.subject + change.message for change in changes)


def test_a_rule_that_uses_an_edited_constant_says_so():
    assert [(c.subject, c.because) for c in compared("price = 2", "price = 3").changes] == [
        ("price", ()),
        ("sell", ("price",)),
    ]


def test_an_edit_that_lies_beyond_another_change_is_not_proved_the_same():
    old = """\
players red, blue
areas camp, hill
pieces 1 Scout for each Player
setup forces:
    deploy Scout taking turns
play:
    step race
outcome top:
    at end
    win most(count(Scout of p in hill) for p in Player) ties red
"""
    new = old.replace("taking turns", "taking turns from red").replace("ties red", "ties blue")
    verdicts = {each.subject: each.verdict for each in compare_scenarios(load_text(old), load_text(new)).compared}
    assert verdicts == {"forces": "changed", "top": "inconclusive"}


def test_a_game_too_large_to_go_through_is_left_open():
    (change,) = compared(">= half(size(Sack))", "> half(size(Sack)) - 1", max_states=20_000).changes
    assert (change.subject, change.kind) == ("rich", "unknown")
