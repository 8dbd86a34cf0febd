"""What a book says."""

import re
from pathlib import Path

import pytest

from ruleslawyer.book.compose import compose
from ruleslawyer.book.edition import editions
from ruleslawyer.project.settings import Settings
from ruleslawyer.typecheck.load import read_manuscript
from tests.book.reading import in_each_format, in_print, on_screen

HARBOUR = Path(__file__).parent / "harbour.rules"
BRIDGE = """
scenario "The Toll Bridge"
players raider, warden
const deadline = 6
table footing on d6:
    1    -> 0
    2..4 -> 1
    6    -> 2
state turn: 1..deadline + 1 = 1
state crossed: 0..4 = 0
"The raider advances as far as the footing allows."
action advance by raider:
    crossed = min(4, crossed + footing)
    turn += 1
outcome across:
    when crossed == 4
    win raider
"The warden wins when time is up."
outcome dawn:
    when turn > deadline
    win warden
"""
FIVE = '"A 5 is as good as a 6."\nruling five:\n    amend footing:\n        5 -> 2\n'
FIRST = '"Who wins on the last turn? The raider does."\nruling first:\n    amend dawn:\n        when crossed < 4\n'


def in_order(text, *pieces):
    assert re.search(".*".join(map(re.escape, pieces)), text), text


def test_the_parts_come_in_the_order_of_play(harbour):
    in_order(
        in_print(harbour),
        "What you need", "A table 48 inches wide and 36 inches deep", "Setting up", "Moorings.", "Lanterns.", "Doors.",
        "Playing the game", "How the game ends", "Worked examples", "The odds", "Frequently asked questions",
        "Glossary", "A counter that one fighter can carry.", "Quick reference",
    )  # fmt: skip


def test_it_is_a_rulebook_and_not_a_listing(harbour):
    for text in in_each_format(harbour).values():
        assert not re.search(r"\w_\w|==|>=|<=|->|`|\d\.\.\d|\b(z3|solver|witness|param|def)\b", text)


def test_wording_is_printed_and_the_exact_rule_is_a_click_away(harbour):
    exact = "Raise the landed count by the result of a roll on the footing table"
    assert "carries as many crates as the footing allows" in in_print(harbour)
    assert exact not in in_print(harbour)
    assert exact in on_screen(harbour)


def test_rows_have_their_chances_and_an_added_row_is_in_its_place(harbour):
    in_order(in_print(harbour), "1 0 A slip. 1/6 (16.7%) 2–4 1 1/2 (50%) 5 2 1/6 (16.7%) 6 2 1/6 (16.7%)")
    in_order(in_print(harbour), "Chance with noise 0", "6 or less Dozing 0 41.7% 27.8% 16.7%")


def test_a_table_of_an_argument_takes_the_dice_that_are_rolled_for_it(book_of):
    text = (
        "table loot(r: 2..12) on r:\n    ..6 -> 0\n    7.. -> 1\nsetup haul:\n    let r = 2d6\n    let gold = loot(r)"
    )
    assert "2D6 Result Chance 6 or less 0 5/12 (41.7%)" in in_print(book_of(text))


def test_odds(harbour):
    in_order(in_print(harbour), "Chance by noise", "7/12 (58.3%)", "13/18 (72.2%)", "On average: 8.46")


@pytest.mark.parametrize(
    ("odds", "printed"),
    [
        (
            "odds hit(skill: 1..2, cover: bool): d6 + skill > (if cover then 5 else 4)",
            "Cover: No Cover: Yes 1 50% 33.3%",
        ),
        ("param edge: 1..2\nodds hit: d6 > edge", "Edge 1 5/6 (83.3%) Edge 2 2/3 (66.7%)"),
        ('odds mood(n: 1..2): if d6 > n then "Calm" else "Wild"', "Wild Calm 1 16.7% 83.3%"),
        ("odds hit(gap: real 0..9): d6 > gap", "This has no one figure"),
    ],
)
def test_odds_of_other_shapes(book_of, odds, printed):
    assert printed in in_print(book_of(odds))


def test_each_ruling_stands_beside_its_rule_and_in_the_faq(book_of):
    in_order(
        in_print(book_of(BRIDGE + FIRST + FIVE)),
        "Footing Table", "Clarification 1 A 5 is as good as a 6.", "Advance",
        "The warden wins when time is up.", "Clarification 2 Who wins on the last turn? The raider does.",
        "1. What does a roll of 5 give on the footing table?", "No row covers a roll of 5.", "Answer. A 5 is as good",
        "2. Who wins on the last turn?", "That leaves turn at 7 and crossed at 4.",
        "the raider wins by across and the warden wins by dawn", "Answer. The raider does.",
    )  # fmt: skip


def test_a_reading_gives_the_question_and_both_sides(harbour):
    in_order(
        in_print(harbour),
        "1. Does a fighter exactly 8 inches away count as within 8 inches?", "the gap is 8",
        "If the answer is “Yes”: Can be heard applies.", "If the answer is “No”: Can be heard does not apply.",
    )  # fmt: skip


def test_a_ruling_that_a_later_one_needs_still_has_its_situation(book_of):
    text = """
    players red, blue
    state done: bool = false
    action wait by red:
        pass
    action finish by red:
        done = true
    outcome over:
        when done
        win red
    "There are three turns."
    ruling clock:
        state turn: 0..3 = 0
        amend wait:
            when turn < 3
            turn += 1
    "Finishing takes a turn too."
    ruling tidy:
        amend finish:
            turn = 3
    """
    printed = in_print(book_of(text))
    in_order(printed, "Can the red player keep the game going for ever?", "wait, again and again", "three turns.")
    assert printed.count("How it comes up.") == 1


def test_an_accepted_finding_is_the_situation_and_no_open_question(book_of):
    printed = in_print(
        book_of('table relic on d6:\n    1..5 -> 0\n"Roll a 6 again."\nruling six:\n    accept gap relic')
    )
    in_order(printed, "Relic", "Clarification 1 Roll a 6 again.", "What does a roll of 6 give")
    assert "Open question" not in printed


def test_what_is_unsettled_is_an_open_question(book_of):
    printed = in_print(book_of(BRIDGE))
    in_order(printed, "still have 2 open questions", "5 No rule yet 1/6", "Open question 1 What does a roll of 5")


def test_a_false_example_is_not_printed_as_true(book_of):
    printed = in_print(book_of('"Half of all rolls are sixes."\nexample sixes: chance(d6 == 6) == 1/2'))
    assert "Worked examples" not in printed
    in_order(printed, "Open question 1", "Half of all rolls are sixes.", "1/6")


def test_an_unfinished_check_is_not_passed_over(book_of):
    assert "was not finished" in in_print(book_of(BRIDGE + FIVE + FIRST, engine="explore", max_states=3))


def test_wording_that_a_ruling_overturns_is_not_printed(book_of):
    text = '"Take 3 rocks."\nconst rocks = 3\n"Take {rocks}."\nruling more:\n    const rocks = 5'
    printed = in_print(book_of(text))
    assert "Take 5." in printed
    assert "3 rocks" not in printed


def test_a_move_that_a_ruling_reads_away_or_drops_is_left_out(book_of):
    text = """
    reading leaps:
        yes: "Yes."
        no: "No."
    state far: bool = false
    action vault by anyone:
        when leaps == yes
        far = true
    action swim by anyone:
        far = true
    action stroll by anyone:
        far = true
    ruling grounded:
        read leaps as no
        drop swim
    """
    printed = in_print(book_of(text))
    assert "Stroll Action" in printed
    assert "Vault Action" not in printed
    assert "Swim Action" not in printed


def test_a_pinned_param_is_printed_as_its_value():
    printed = on_screen(compose(editions([read_manuscript(HARBOUR)], Settings(values={"crates": "3"}))))
    in_order(printed, "The number of crates is 3.", "The landed count is 3.")


def test_errata_has_only_the_faq_and_the_changes(book_of):
    printed = in_print(book_of(BRIDGE + FIVE + FIRST, errata=True))
    in_order(printed, "Who wins on the last turn?", "Changes to the rules", "Was. The turn is more than 6: the warden")
    assert "Now. The turn is more than 6 and the crossed count is less than 4" in printed
    assert "as far as the footing allows" not in printed


def test_a_constant_and_a_ruling_change_every_format(book_of):
    whole = BRIDGE + FIVE + FIRST
    usual, longer, lacking = (
        in_each_format(book_of(text)) for text in (whole, whole.replace("deadline = 6", "deadline = 9"), BRIDGE + FIRST)
    )
    for form, text in usual.items():
        assert "deadline 6" in text
        assert "deadline 9" in longer[form]
        assert "A 5 is as good as a 6." in text
        assert "A 5 is as good as a 6." not in lacking[form]
        assert "Open question" in lacking[form]


def test_a_modifier_keeps_its_plus_sign(book_of):
    assert "1–3 -1 1/2 (50%) 4–6 +1" in in_print(book_of("table morale on d6:\n    1..3 -> -1\n    4..6 -> +1"))


def test_steps_for_only_some_games_say_so(book_of):
    text = """
    param night: bool
    section "In the dark"
    "Put out the lamps."
    setup lamps:
        when night
        let lit = d3
    """
    in_order(in_print(book_of(text)), "Take this step only if you play with night.", "Lamps (In the dark only).")


def test_an_option_is_agreed_in_the_writers_words(book_of):
    printed = in_print(book_of('"Whether the sun has set."\nparam night: bool'))
    assert "Night. Agree whether the sun has set." in printed


def test_a_list_starts_alike_for_each(book_of):
    text = 'type Unit = scout | guard\n"Who is pinned."\nstate pinned[Unit]: bool = false'
    assert "Who is pinned. No, for each unit" in in_print(book_of(text))
