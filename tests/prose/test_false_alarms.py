"""Texts that look like a fault, each beside the fault that it looks like."""

import pytest

from tests.prose.texts import check

TWO_HEADINGS = "# Boats\n\n{}\n\n# Carts"
SOUND_AND_FAULTY = {
    "another book": (
        TWO_HEADINGS.format("See the section Oars and Sails in the Naval Rules."),
        TWO_HEADINGS.format("See the section Oars and Sails."),
        "dangling-reference",
    ),
    "another chapter": (
        TWO_HEADINGS.format('See "Ramming" under Battles.'),
        TWO_HEADINGS.format('See "Ramming".'),
        "dangling-reference",
    ),
    "a key with a full stop": (
        "> | D6 | Sky |\n| - | - |\n| 1 | Hail |\n| 2-5 | Rain |\n| 6. | Sun",
        "> | D6 | Sky |\n| - | - |\n| 1 | Hail |\n| 2-4 | Rain |\n| 6. | Sun",
        "gap",
    ),
    "a note below its mark": (
        "| Arm | Cost |\n| - | - |\n| Pike† | 5 |\n| †<br>Not on a boat. | |",
        "| Arm | Cost |\n| - | - |\n| Pike† | 5 |\n| ‡<br>Not on a boat. | |",
        "dangling-reference",
    ),
    "an amount in brackets": (
        "Roll a D6: 1-2 rats, 3-4 bats, 5 wolves, 6 an ogre (1).",
        "Roll a D6: 1-2 rats, 2-4 bats, 5 wolves, 6 an ogre (1).",
        "overlap",
    ),
    "a list that counts down, then another": (
        "Roll a D6.\n\nResults:\n5 or 6: safe\n2, 3 or 4: wet\n1: sunk\n\nThe sunk roll a D6.\n\n"
        "Shores:\n1: reeds\n2: mud\n3: sand\n4: rock\n5: ice\n6: grass",
        "Roll a D6.\n\n5-6: safe\n2-4: wet\n1-2: sunk",
        "overlap",
    ),
    "a few numbers": (
        "We love dice.\n\n| Number | Meaning |\n| - | - |\n| 6 | Crew |\n| 5 | Oars |\n| 3 | Masts |\n| 1 | Cook |",
        "We love dice.\n\n| Roll | Meaning |\n| - | - |\n| 6 | Crew |\n| 5 | Oars |\n| 3 | Masts |\n| 1 | Cook |",
        "gap",
    ),
    "a saying": ("The tyrant decrees that 2 + 2 = 5.", "She scores 3 + 2 = 6.", "wrong-sum"),
    "a price": ("A fence pays half the price.", "For that price, it takes half damage.", "missing-rounding"),
    "a length": ("Mud halves its movement rate.", "Within 10 feet, the damage is halved.", "missing-rounding"),
    "beside the table": ("Place spare models near the table.", "Place two models near the table edge.", "vague"),
    "a scene": ("One of the figures, placed near the door, grins.", "A figure is placed near the door.", "vague"),
    "advice": ("With six players, they deploy too far from the well.", "Players deploy far from the well.", "vague"),
    "a consequence": ("Rest allows a hero to lose some wounds.", "A hero loses some wounds.", "vague"),
    "entries with titles": (
        "**Oil.** It burns. A hero may carry only one flask.\n\n**Acid.** It bites. A hero may carry only one flask.",
        "Oil burns. A hero may carry only one flask.\n\nIt bites into wood as well. A hero may carry only one flask.",
        "repeated-sentence",
    ),
    "openings to be filled in": (
        "Each model in the lane must ...\n\nEach model in the lane must ...",
        "Each model in the lane must duck.\n\nEach model in the lane must duck.",
        "repeated-sentence",
    ),
}


@pytest.mark.parametrize("kind", SOUND_AND_FAULTY)
def test_only_the_fault_is_reported(kind):
    sound, faulty, code = SOUND_AND_FAULTY[kind]
    assert [[finding.code for finding in check(text).findings] for text in (sound, faulty)] == [[], [code]]


@pytest.mark.parametrize("pointer", ['Wading is slow (see "Deep Water").', "See the Morale section."])
def test_a_heading_that_may_be_in_another_file_is_only_a_note(pointer):
    (finding,) = check(TWO_HEADINGS.format(pointer)).findings
    assert (finding.code, finding.severity) == ("dangling-reference", "note")


@pytest.mark.parametrize("text", ["1. Move.\n2. Shoot.\n2. Rally.", "1. Boats\n2. Carts\n4. Mules"])
def test_a_slip_that_markdown_hides_is_only_a_note(text):
    found = [(f.code, f.severity) for name in ("a.md", "a.txt") for f in check(text, name).findings]
    assert found == [("numbering", "note"), ("numbering", "warning")]
