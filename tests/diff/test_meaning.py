"""Edits of other kinds than the small ones of the mutation test."""

import re
from pathlib import Path

import pytest

from ruleslawyer.checks.options import CheckOptions
from ruleslawyer.diff import play, summary
from ruleslawyer.diff.scenarios import compare_scenarios
from ruleslawyer.typecheck.load import load_text

TEXTS = {path.stem: path.read_text(encoding="utf-8") for path in (Path(__file__).parent / "scenarios").iterdir()}
TEXTS["chests"] = """\
players raider, warden
field 48 by 48
param gap: real 1..4
table worth(length: real 2..24):
    length > 12 -> 1
    length <= 12 -> 0.5
setup chests:
    choose first: point by warden
    require edge_distance(first) >= 3
    choose second: point by raider
    require distance(first, second) in 5..10
def is_roomy = gap > 2
"""
TEXTS["huge"] = """\
state pile[1..6]: 0..99 = 0
state flag: bool = false
def total = sum(pile[i] for i in 1..6)
event add(i: 1..6):
    when pile[i] < 90 and total < 500
    pile[i] += d3
event wave:
    when pile[1] > 80 and pile[2] > 80
    flag = true
"""
TEXTS["race"] = """\
state a: 0..40 = 0
state b: 0..40 = 0
def is_far = a >= 30
event left:
    when a < 40
    a += 1
event right:
    when b < 40
    b += if is_far then 0 else 1
event back:
    when a == 20 and b == 35
    a = 0
"""
TEXTS["sampled"] = """\
board some:
    generate 5..6 tiles with 0..1 loops
def is_end(t: tile) = exits(t) < 2
"""


def compared(name, *edits, **options):
    text = TEXTS[name]
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        text, count = re.subn(old, new, text, flags=re.DOTALL)
        assert count, old
    return compare_scenarios(load_text(TEXTS[name]), load_text(text), options=CheckOptions(**options))


def told(comparison):
    return {change.subject: change.message for change in comparison.changes}


@pytest.mark.parametrize(
    "edit",
    [
        ("market", "\naction buy", '\n# Shopping.\n"The buyer buys."\naction buy'),
        ("market", r"\bitem\b", "ware", r"\bi\b", "k", "amount", "due"),
        ("market", "coins", "cash", r"\bprice\b", "cost", r"\bbuy\b", "shop", "visitors", "guests", r"\bsky\b", "air"),
        ("market", "Weather", "Sky", "storm", "gale", "shout", "yell", "seller", "trader", "strict", "hard"),
        ("market", "buyer, seller", "seller, buyer", r"fair \| rain", "rain | fair"),
        ("market", r"(    \.\.2  -> 1\n)(.*?tax\n)", r"\2\1"),
        (
            "market",
            r"(state coins.*?\n)(state bought.*?\n)",
            r"\2\1",
            r"(action buy.*?\n\n)(action wait.*?\n\n)",
            r"\2\1",
        ),
        (
            "market",
            r"(    when can_pay\n)(.*?\n)",
            r"\2\1",
            "hour < 3",
            "not hour >= 3",
            r"hour \+= 1",
            "hour = 1 + hour",
        ),
        (
            "market",
            "when coins > 0 and hour == 1",
            "when is_busy",
            "\nevent",
            "\ndef is_busy = coins >= 1 and hour == 1\nevent",
        ),
        ("market", "when can_pay", "when coins >= 2", "def can_pay.*?\n", "", "const tax = 1\n", "", r"2 \+ tax", "3"),
        ("market", "d6 >= 5", "d6 <= 2", "hour: 0..3", "hour: 0..9", r"stalls \+ purse <= 6", "stalls < 7 - purse"),
        ("night-raid", "table footing.*?-> 2\n", "def footing:\n    let r = d6\n    return floor((r + 1) / 3)\n"),
        ("night-raid", "\noutcome across", "\nevent flood:\n    when turn > 99\n    crossed = 0\n\noutcome across"),
        ("tunnels", r'"(#)', r'".\1', "burn", "used"),
        ("chests", "length > 12", "not length <= 12", r"edge_distance\(first\) >= 3", "3 <= edge_distance(first)"),
        ("chests", "raider, warden", "warden, raider", "first", "near", "gap > 2", "2 * gap > 4"),
        ("huge", "< 90", "<= 89", "total < 500", "499 >= total", r"\+= d3", "= d3 + pile[i]"),
    ],
)
def test_what_changes_nothing(edit):
    comparison = compared(*edit, max_states=2_000 if edit[0] == "huge" else 5_000_000)
    assert told(comparison) == {} and summary.play_verdict(comparison) == "No change in play."


@pytest.mark.parametrize(
    ("edit", "subject", "words"),
    [
        (
            ("night-raid", "1    -> 0(.*)5..6 -> 2", r"6    -> 0\g<1>1, 5 -> 2"),
            "footing",
            "roll of 1, `footing` now gives 2",
        ),
        (("night-raid", "= 6", "= 5"), "caught", "When turn is 6, crossed is 0 and alarm is false, `caught` now holds"),
        (
            ("night-raid", "advance by raider", "advance by sentry"),
            "advance",
            "a move for sentry instead of a move for raider",
        ),
        (("night-raid", "action advance.*?\n\n", ""), "advance", "raider may no longer do `advance`"),
        (("race", "then 0 else 1", "then 0 else d2"), "right", "now leads to b = 1, 50% of the time instead of 100%"),
        (("huge", "= d3", "= d2"), "add", "no longer leads to pile[1] = 3 (it did 33% of the time)"),
        (("night-raid", "win sentry", "draw"), "game", "sentry now wins 0% of the time"),
        (("night-raid", "0..4 = 0", "0..4 = 1"), "crossed", "`crossed` now starts as 1 instead of 0"),
        (("night-raid", "\naction advance", "\nstate tired: bool = false\naction advance"), "tired", "is new"),
        (("night-raid", r"\Z", "table luck on d2:\n    1..2 -> 0\n"), "luck", "The table `luck` is new"),
        (("market", r"fair \| rain", "fair | fog | rain"), "dawn", "choosing sky = fog is now allowed"),
        (
            ("market", r"fair \| rain", "fair | fog | rain"),
            "price",
            "When weather is fog and crowd is 0, `price` now applies",
        ),
        (("market", r"\Z", "ruling ties:\n    read haggle as lenient\n"), "bargain", "When haggle was read as strict"),
        (("market", "purse <= 6", "purse <= 5"), "affordable", "may no longer be played"),
        (("market", "stalls: 2..4", "stalls: 2..3"), "stalls", "may now be 2..3, instead of 2..4"),
        (("market", "d2 - 1", "d3 - 1"), "dawn", "the dice now give visitors = 0 33% of the time instead of 50%"),
        (("market", "stalls >= 3", "stalls >= 4"), "pitches", "are now skipped"),
        (("market", " if possible", ""), "pitches", "choosing pitch[2] = none is no longer allowed"),
        (("market", "coins >= 2\ndef", "coins >= 3\ndef"), "can_pay", "is now false"),
        (("tunnels", '"#.#"', '"###"'), "mine", "it gains B2"),
        (("tunnels", "lair via dry", "lair"), "haul", "`haul` now has"),
        (
            ("chests", "length > 12", "length >= 12"),
            "worth",
            "When length is 12, `worth` now gives two results instead of 0.5",
        ),
        (("chests", ">= 3", "> 3"), "chests", "is no longer allowed"),
        (("chests", "48 by", "36 by"), "field", "The field is now 36 by 48 instead of 48 by 48"),
        (("chests", "gap > 2", "gap >= 2"), "is_roomy", "When gap is 2"),
    ],
)
def test_what_a_change_is_called(edit, subject, words):
    assert words in told(compared(*edit))[subject]


def test_only_the_columns_that_differ_are_told():
    text = 'table fate on d2 gives steps, note:\n    1 -> 1, "Slow, wet"\n    2 -> 2, "Dry"\n'
    (change,) = compare_scenarios(load_text(text), load_text(text.replace("wet", "cold"))).changes
    assert [case.text for case in change.cases] == [
        'On a roll of 1, `fate` now gives note "Slow, cold" instead of note "Slow, wet".'
    ]


def test_a_roll_that_now_has_one_result():
    (change,) = compare_scenarios(load_text("def hits = d3\n"), load_text("def hits = min(1, d3)\n")).changes
    assert change.message == "`hits` now always gives 1 (it did 33% of the time)."


def test_a_bound_is_never_called_no_change():
    comparison = compared("huge", "> 80 and", "> 81 and", max_states=300)
    assert [(change.subject, change.kind) for change in comparison.changes] == [("wave", "unknown")]
    assert "--max-states" in told(comparison)["wave"] and summary.play_verdict(comparison).startswith("Could not tell")


@pytest.mark.parametrize("quick_states", [4_000, 0])
def test_one_change_does_not_hide_another_that_lies_beyond_it(quick_states, monkeypatch):
    monkeypatch.setattr(play, "QUICK_STATES", quick_states)
    comparison = compared("race", "a: 0..40 = 0", "a: 0..41 = 1", "b == 35", "b == 2")
    assert {change.subject: change.is_beyond for change in comparison.changes} == {"a": False, "back": True}
    assert comparison.changes[1].old_witness is None and len(comparison.changes[1].witness.trace) == 21


def test_nothing_is_proved_by_versions_that_never_meet():
    comparison = compared("race", "a: 0..40 = 0", "a: 0..40 = 1\nstate c: bool = false", "b == 35", "b == 2")
    assert "no position in common" in told(comparison)["back"]


def test_odds_that_are_not_exact_are_the_same_only_within_their_error(monkeypatch):
    coin = "players x, y\nstate n: 0..3 = 0\nrule toss:\n    n = {}\noutcome o:\n    when n > 0\n    win {}\n"
    winner = "(if n == 1 then x else y)"
    old, new = (load_text(coin.format(roll, winner)) for roll in ("d2", "2 * d2 - 1"))
    assert compare_scenarios(old, new).remarks == ("The chance of each result of the game is as it was.",)
    monkeypatch.setattr("ruleslawyer.search.odds.reach.MOST_BRANCHES", 0)
    assert compare_scenarios(old, new).remarks[0].endswith("as it was (to within 0.0001%).")


def test_generated_boards_are_only_a_sample():
    comparison = compared("sampled", "< 2", "<= 1")
    assert told(comparison) == {} and "only sampled" in summary.play_verdict(comparison)


def test_the_fast_search_finds_one_change_after_another_and_clears_the_rest(monkeypatch):
    monkeypatch.setattr(play, "QUICK_STATES", 10)
    comparison = compared(
        "race", ">= 30", ">= 31", "b == 35", "b == 36", "a < 40", "a < 40 and not (b == 40 and a < 0)"
    )
    assert {each.subject: each.verdict for each in comparison.compared} == {
        "left": "same", "right": "changed", "back": "changed", "is_far": "changed",
    }  # fmt: skip
    lengths = {change.subject: len(change.witness.trace) for change in comparison.changes}
    assert (lengths["right"], lengths["back"]) == (30, 55)


def test_each_side_of_a_witness_has_its_own_rolls_only_where_it_must():
    comparison = compared("night-raid", "1    -> 0(.*)5..6 -> 2", r"6    -> 0\g<1>1, 5 -> 2", "= 6\n", "= 5\n")
    (change,) = [change for change in comparison.changes if change.subject == "caught"]
    for old, new in zip(change.old_witness.trace, change.witness.trace, strict=True):
        assert old.changes == new.changes and (old.rolls == new.rolls or "crossed" not in new.changes)


def test_who_chooses_first_is_a_change_if_play_reads_both():
    first, second = "setup s:\n    choose a: 1..2 by x\n", "setup t:\n    choose b: 1..2 by y\n"
    for rest, expected in (("", set()), ("outcome o:\n    win (if a == b then x else y)\n", {"t", "game"})):
        old, new = (load_text(f"players x, y\n{setups}{rest}") for setups in (first + second, second + first))
        assert set(told(compare_scenarios(old, new))) == expected


def changed(old, new):
    return set(told(compare_scenarios(load_text(old), load_text(new))))


FLAGS = "setup {}:\n    for p in Player:\n        choose {}[p]: 1..2 by p\n"
SPIES, VAULTS = FLAGS.format("spies", "spy"), FLAGS.format("vaults", "vault")
MARKERS = (
    "field 24 by 24\nsetup s:\n    choose a: point by x\n    choose b: point by y\n    require distance(a, b) >= 20\n"
)
EXTRA = "setup s:\n    let extra = 2\nsetup t:\n    let other = 1\nodds o: extra\n"


@pytest.mark.parametrize(
    ("text", "old", "new", "subject"),
    [
        ("setup s:\n    choose a: 1..3 by x\n    require fits\ndef fits = a <= 3\n", "<= 3", "<= 2", "s"),
        ("setup s:\n    choose a: 1..3 by x\n    require fits\ndef fits = a <= 2\n", "a <= 2", "true", "s"),
        (MARKERS, "by y", "by y if possible", "s"),
        ("param side: real 24..72\nsetup s:\n    when side >= 36\n    let extra = 2\n", "36", "48", "s"),
        ("setup s:\n    choose a: 1..3 by chance\n", "by chance", "at random", "s"),
        (SPIES + VAULTS + "odds o: spy[x] == vault[y]\n", SPIES + VAULTS, VAULTS + SPIES, "vaults"),
        (EXTRA, "let extra = 2\nsetup t:", "let more = 2\n    let most = 2\nsetup t:\n    let extra = 3", "o"),
    ],
)
def test_edits_to_setups_that_look_harmless(text, old, new, subject):
    text = f"players x, y, chance\n{text}"
    assert subject in changed(text, text.replace(old, new))


def test_a_roll_that_only_one_version_keeps_may_matter_late(monkeypatch):
    monkeypatch.setattr(play, "QUICK_STATES", 5)
    game = "state n: 0..30 = 0\n{}event walk:\n    when n < 29\n    n += 1\n{}"
    game += "event finish:\n    when n == 29{}\n    n = 30\n"
    lucky = game.format("state luck: 1..2 = 1\n", "    luck = if n == 1 then d2 else luck\n", " and luck == 1")
    assert changed(lucky, game.format("", "", "")) == {"luck", "finish"}


def test_a_change_is_shown_after_a_move_that_throws_other_dice_for_the_same_odds():
    game = "state x: 0..2 = 0\nstate luck: 1..2 = 1\ndef step = {}\n"
    game += "event go:\n    when x == 0\n    x += step\n    luck = d2\nevent stop:\n    when x == 1\n    x = {}\n"
    assert changed(game.format("min(d2, 1)", 2), game.format("1", 0)) == {"stop"}
