"""The book rewords the checker's sentences, so each kind is pinned here, to fail when the checker changes one."""

from textwrap import dedent

import pytest

from ruleslawyer.book.document import Chapter, Document, Picture
from ruleslawyer.book.situations import situation_blocks
from ruleslawyer.checks.run import check_scenario
from ruleslawyer.typecheck.load import load_text
from tests.book.reading import in_print

PLAYERS = "players raider, warden\n"
READING = 'reading way:\n    near: "Near."\n    far: "Far."\n'
STORIES = {
    "a step that is blocked": (
        """
        setup one:
            choose camp: 1..2 by raider
        setup other:
            choose tower: 1..2 by warden
            require tower > camp
        """,
        "blocked-setup",
        "Say that the camp is 2. Now there is no legal way to do the step “Other”.",
    ),
    "a step that is blocked halfway": (
        """
        setup both:
            choose camp: 1..2 by raider
            choose tower: 1..2 by warden
            require tower > camp
        """,
        "blocked-setup",
        "Say that the camp is 2. Now there is no legal way to choose the tower.",
    ),
    "a step that is impossible": (
        """
        setup pitching:
            choose camp: 1..2 by raider
            require camp > 2
        """,
        "impossible-setup",
        "Pitching cannot be completed: nothing meets “the camp is more than 2”.",
    ),
    "rounds that are impossible": (
        """
        setup pitching:
            for n in 1..3:
                choose camp[n]: 1..2 by raider
                require all(camp[n] != camp[m] for m in 1..n - 1)
        """,
        "impossible-setup",
        "The step “Pitching” cannot be completed.",
    ),
    "a choice that is nobody's": (
        "setup pitching:\n    choose camp: 1..2",
        "undecided",
        "Say that the camp is 1. It could as well be 2 for the camp.",
    ),
    "a false claim": (
        "type Unit = scout | guard\ndef is_fast(u: Unit) = u == scout\nalways quick(u: Unit): is_fast(u)",
        "false-claim",
        "Here guard does not count as fast.",
    ),
    "a gap in a roll": (
        "table loot(luck: 0..1, size: 1..1) on d6 + luck:\n    1..6 -> size",
        "gap",
        "Say that the luck is 1 and the size is 1. The dice show 6. No row covers a roll of 7.",
    ),
    "a gap in cases": (
        "table loot(luck: 0..1, skill: 0..1):\n    luck + skill < 2 -> 0",
        "gap",
        "Say that the luck is 1 and the skill is 1. No row covers that.",
    ),
    "a value that is not set": (
        "state target: 1..2 or none = none\nstate hits: 0..3 = 0\naction shoot by raider:\n    hits = target + 1",
        "invalid-value",
        "Play goes: shoot (the raider). The target is needed here, but has not been set.",
    ),
    "an ending with no winner": (
        "state done: bool = false\naction finish by raider:\n    done = true\n"
        "outcome fight_ends:\n    when done\n    end",
        "no-result",
        "Play goes: finish (the raider). That leaves done marked. "
        "Now comes the ending “Fight ends”, and nothing says who has won.",
    ),
    "a circle": (
        """
        state lit: bool = false
        state done: bool = false
        action light by raider:
            when not lit
            lit = true
        action douse by raider:
            when lit
            lit = false
        action finish by raider:
            done = true
        outcome over:
            when done
            win raider
        """,
        "stall",
        "From the start, the raider can go round and round: light and douse, again and again.",
    ),
    "a reading of a number": (
        READING + "const reach = if way == near then 1 else 2",
        "ambiguous",
        "The words allow two answers. If the answer is “Near”: The reach is 1. If the answer is “Far”: The reach is 2.",
    ),
    "a reading of a choice": (
        READING + "setup pitching:\n    choose camp: 1..2 by raider\n    require camp == 1 or way == near",
        "ambiguous",
        "The words allow two answers. "
        "If the answer is “Near”: Choosing 2 for the camp is allowed. If the answer is “Far”: That is not allowed.",
    ),
    "a reading of what a move does": (
        READING + "state noise: 0..1 = 0\naction step by raider:\n    if way == far:\n        noise = 1",
        "ambiguous",
        "The words allow two answers. "
        "If the answer is “Near”: Step changes nothing. If the answer is “Far”: Step leaves noise at 1.",
    ),
    "a reading of when a move is made": (
        READING + "state noise: 0..1 = 0\naction step by raider:\n    when way == far\n    noise = 1\n"
        "action rest by warden:\n    pass",
        "ambiguous",
        "The words allow two answers. "
        "If the answer is “Near”: The raider may not step. If the answer is “Far”: The raider may step.",
    ),
}


def told(text, code):
    scenario = load_text(PLAYERS + dedent(text))
    finding = next(each for each in check_scenario(scenario).findings if each.code == code)
    blocks = [x for x in situation_blocks(finding, scenario, "rules") if not isinstance(x, Picture)]
    return in_print(Document("", "", [Chapter("", "rules", blocks)]))


@pytest.mark.parametrize("kind", STORIES)
def test_it_is_told_in_a_players_words(kind):
    text, code, expected = STORIES[kind]
    assert told(text, code) == expected


def test_a_claim_is_quoted_under_the_writers_own_question(book_of):
    text = """
    const reach = 1
    "Every shot carries far enough."
    always far(gap: 1..2): gap <= reach
    "How far do bows shoot? Two paces."
    ruling bows:
        const reach = 2
    """
    assert "That goes against “Every shot carries far enough.”" in in_print(book_of(text))
