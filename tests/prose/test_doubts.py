"""What is only a note, or nothing, because real rulebooks showed it to be seldom a fault."""

import pytest

from tests.prose.texts import check

WHOLE_GAME = "Set up the fort. Hold it to win.\n\n"
FILLER = "\n\n" + "It rains. " * 50
TWO_LINKS = "# Boats\n\nSee [oars](#oars) and [carts](#carts).\n\n"
SKY = "## D4 Skies\n\n1. Rain\n2. Fog\n"
DOUBTFUL_AND_SURE = {
    "links into the other files of a book": (TWO_LINKS, TWO_LINKS + "# Carts"),
    "very many links": (
        "# Boats\n\n" + " ".join(f"[a](#boats{name})" for name in "abcdefghijkl"),
        "# Boats\n\n[a](#boatsa)",
    ),
    "an excerpt": ("### Fen\n\nWade (see Pools below).\n\nSlowly.", "# Fen\n\nWade (see Pools below).\n\nSlowly."),
    "an outline": (
        "# Contents\n\n- Oars\n- Nets\n- Tar\n- Fog\n\n# Oars\n\n# Nets",
        "# Contents\n\n- Oars\n- Nets\n- Tar\n\n# Oars\n\n# Nets",
    ),
    "a list that Markdown renumbers": (SKY + "2. Sun\n4. Hail", SKY + "4. Hail"),
    "a caption between two lists": (
        "Hull\n\n1-2: dent\n\n3-4: hole\n\n5: fire\n\nCrew\n\n7+: panic",
        "Hull\n\n1-2: dent\n\n3-4: hole\n\n5: fire\n\n7+: panic",
    ),
    "amounts": ("1-2 Weeks\n\n3-6 Weeks\n\n6-9 Weeks", "1-2: Calm\n\n3-6: Wind\n\n6-9: Gale"),
    "a stray number": (
        "Roll a D6 and see below.\n\n1-3: Rain\n\n4-6: Sun\n\n9: The ninth wave",
        "Roll a D6 and see below.\n\n1-3: Rain\n\n4-6: Sun\n\n7: The ninth wave",
    ),
    "a die that has lost its letter": (
        "| 10 | Sky |\n| - | - |\n| 1-2 | Rain |\n| 3-5 | Fog |\n| 6-7 | Hail |\n| 8-10 | Sun |",
        "| Roll | Sky |\n| - | - |\n| 1-2 | Rain |\n| 3-5 | Fog |\n| 6-8 | Hail |\n| 8-10 | Sun |",
    ),
    "ordinary values": tuple(
        f"| Vigour | Rest |\n| - | - |\n| 3-4 | Long |\n| 5-{top} | Slow |\n| 16-17 | Quick |\n| 18+ | None |"
        for top in (6, 14)
    ),
    "a marked exception": tuple(
        f"| D6 | Sky |\n| - | - |\n| 1-3 | Sun |\n| 4-6 | Fog |\n| {key} | Rain |" for key in ("6*", "6")
    ),
    "bare numbers in a book": tuple("## 1. Oars\n\n## 2. Nets\n\n## 2. Tar" + FILLER * n for n in (5, 0)),
    "a summary in a book": tuple(
        "# Moving\n\nA scout moves 6 inches.\n\n# Summary\n\n- Scouts move 8 inches" + FILLER * n for n in (5, 0)
    ),
    "a page of a site": tuple(top + "# Fen\n\nWade (see Pools below)." for top in ("---\ntitle: Fen\n---\n", "")),
    "many slips": tuple("## 1. Oars\n\n## 2. Nets\n\n## 2. Tar\n\na) Row.\n\n" + end for end in ("c) Bail.", "")),
    "a count in a book": tuple("A turn has three steps:\n\n1. Move\n2. Shoot" + FILLER * n for n in (5, 0)),
    "a mark in many headings": tuple(f"# Oars{mark}\n\n# Nets{mark}\n\nTarring† is slow." for mark in ("†", "")),
    "below, at the end of a chapter": tuple(FILLER * n + "\n\nIt stings (see below)." for n in (5, 0)),
    "dice that are read one by one": tuple(
        f"| {dice} | Find |\n|-|-|\n| 1-2 | Ash |\n| 3-4 | Elm |\n| 5-6 | Oak |" for dice in ("4D6", "2D6")
    ),
    "a pasted table that breaks off": tuple(
        "d20\tFind\n\n1-5\tAsh\n6-10\tElm\n11-16\tOak\n\n" + "It rains.\n\n" * 5 + end for end in ("17‒20   Yew", "")
    ),
    "a pasted table that loses its tabs": tuple(
        "d20\tFind\n\n1-5\tAsh\n6-10\tElm\n11-14\tOak\n\n" + end
        for end in ("15-16 Yew\n\n17 Fir\n\n18-19 Box\n\n20 Bay", "")
    ),
    "values that give no modifier": tuple(
        f"| Wit | Pay |\n|-|-|\n| 3-5 | -20% |\n| 6-8 | {pay} |\n| 12-15 | +20% |\n| 16-18 | +30% |"
        for pay in ("-10%", "+10%")
    ),
    "a starred entry in a book": tuple(
        FILLER * n + "\n\n| Arm | Cost |\n|-|-|\n| Pike* | 5 |\n| Axe | 3 |" for n in (5, 0)
    ),
    "a bookmark of the contents": tuple(f"# Boats\n\n[Boats](#{name})" for name in ("_Toc4471", "boatss")),
    "two rows on a line": tuple(
        f"Roll a D8 on this table:\n\n1 Calm{rest}\n\n4-5 Gale\n\n6-7 Storm\n\n8 Fog" for rest in (" 2-3 Wind", "")
    ),
    "steps of five": tuple(
        f"| Drop | Harm |\n|-|-|\n| {top} ft or less | a |\n| 10-30 ft | b |\n| 30 ft or more | c |" for top in (5, 6)
    ),
    "a grade called total": tuple(
        f"| Cover | Cost |\n|-|-|\n| Wall | 20 |\n| {name} | 50 |\n| Total | 80 |" for name in ("Partial", "Roof")
    ),
    "wrapped rows in a book": tuple(
        "d6\tFind\n1-2\tAsh that is split in\n  two\n3-4\tElm that is split in\n  three\n4-6\tOak" + FILLER * n
        for n in (5, 0)
    ),
    "a term that is explained": tuple(
        "# Fen\n\nWade (see Pools below).\n\n" + end for end in ("Wet squares are called Pools.", "Slowly.")
    ),
    "numbers after headings": tuple(
        top + "## Oars (1-5)\n\n## Nets (6-10)\n\n## Tar (11-14)\n\n## Rope (16-20)" for top in ("", "Roll a D20.\n\n")
    ),
}
SOUND = {
    "pages": "# Boats\n\n[Boats](#boats), [the first page](#p1)",
    "a heading with a footnote": "# Boats[^a]\n\n[Boats](#boats)\n\n[^a]: And rafts.",
    "an ampersand": "# Contents\n\n- Oars and Nets\n- Tar\n- Fog\n\n# Oars & Nets\n\n# Tar\n\n# Fog",
    "a script": "<script>name.replace(/[^a-z]/g, '')</script>\n\nRow.",
    "one die for another": "| Die | Faces | | | |\n|-|-|-|-|-|\n| D4 | 1-4 | 2 | 3 | 4 |\n| D2 | 1 | 1 | 2 | 2 |",
    "keys over columns": "| 1-3 | 4-6 |\n| - | - |\n| 1. Rain | 1. Fog |\n| 2. Sun | 2. Ice |\n| 3. Hail | 3. Dew |",
    "up to": "| D20 | Sky |\n| - | - |\n| -5 | Rain |\n| 6-15 | Fog |\n| 16+ | Sun |",
    "a second list": "Hull\n\n1-2: dent\n\n3-5: hole\n\n6: fire\n\nCrew\n\n4+: panic",
    "faces in headings": "Roll a D8.\n\n## Rain (1-2)\n\n## Fog (3-4)\n\n## Ice (5-6)\n\n## Sun (7-8)",
    "the last of the cases": "Roll a D6:\n\n- On a 1-2, it sinks,\n- On a 3-4, it leaks,\n- And on a 5-6, it floats.",
    "either half": "On a D6, there is a 50% chance to roll 1-3 or 4-6.",
    "a row that counts twice": "| Unit | Cost |\n| - | - |\n| Chief | 50 |\n| 2x Dog | 5 |\n| Total | 60 |",
    "a heading with no stop": "## 1. Oars\n\n## 2. Nets\n\n## 3 Tar\n\n## 4. Fog",
    "remarks on sections": "- Section 1: fine.\n- Section 1: too long.\n- Section 2: fine.",
    "a remark after the items": "A raft has two modes:\n\n- It drifts\n- It is poled\n- Limit: four riders",
    "a captioned table": "Use the cost on table 2.\n\nTable 1. Oars\n\nRAFTS—TABLE 2 (SMALL)",
    "a last row under a caption": "| D100 | Foe |\n|-|-|\n| 1-50 | Rat |\n| 51-99 | Bat |\n| Rare | |\n| 00 | Imp |",
    "a mistyped label": "Step 1: row.\n\nSteps 2: bail.\n\nStep 3: rest.",
    "a term": "A scout may make a Half Move.",
    "a sum over two cells": "| Rank | Dice |\n| - | - |\n| 8 | +1 = 6 |",
    "counting down to nought": "| Fuel | Pace |\n|-|-|\n| 100-50 | Fast |\n| 49-25 | Slow |\n| 24-0 | None |",
    "two amounts": "| D4 | Rank |\n|-|-|\n| 1 | 1 |\n| 2 | 2 |\n| 3 | 3 |\n| 4 | 4/1 |",
    "two dice in one name": "| D32 | 1 | 2 | 3 |\n|-|-|-|-|\n| 1 | Ash | Elm | Oak |\n| 2 | Fir | Yew | Box |",
    "a plural": "# Contents\n\n- Oar\n- Tar\n- Fog\n\n# Oars\n\n# Tar\n\n# Fog",
    "a dagger within a word": "The source is 12†L3.",
    "a group of links": "# Contents\n\n- Gear\n- [Tar](#tar)\n- [Fog](#fog)\n\n# Tar\n\n# Fog",
    "grades of a score": "| Might | Lift |\n|-|-|\n| 1-9 | a |\n| 10-15 | b |\n| 16 | c |\n| 16/01-60 | d |\n"
    "| 16/61-99 | e |\n| 16/00 | f |\n| 17-20 | g |",
    "profiles side by side": "| | Rat | Bat | Imp |\n|-|-|-|-|\n| Bite | yes | yes | no |\n| Size | S | S | M |\n"
    "| Nerve | 5-6 | 6 | 7-8 |\n| Lair | Pit | Cave | Well |",
    "the rest in another table": "| D4 | Blow |\n|-|-|\n| 1 | Jab |\n| 2 | Hook |\n\n"
    "| D2 | Hard blow |\n|-|-|\n| 3 | Kick |\n| 4 | Butt |",
    "the title of a page": "---\ntitle: Boats\n---\n\n[Boats](#boats), [Oars](#oars)\n\n## Oars",
    "either die": "| D4/6 | Foe |\n|-|-|\n| 1-2 | Rat |\n| 3-4 | Bat |\n| 5 | Imp |\n| 6 | Ogre |",
    "two dice for one list": "| D2 | D100 | Foe |\n|-|-|-|\n| 1 | 01-20 | Rat |\n| | 21-50 | Bat |\n"
    "| 2 | 51-70 | Imp |\n| | 71-99 | Elk |\n| | 00 | Ogre |",
    "two hyphens": "Roll a D8 on this table:\n\n1 -- 3 Calm\n\n4 - 5 Gale\n\n6 - 8 Fog",
    "a table after an open end": "| Roll | Sky |\n|-|-|\n| 2-5 | Rain |\n| 6-9 | Fog |\n| 10+ | Sun |\n\n"
    "| Roll | Sea |\n|-|-|\n| 11-13 | Calm |\n| 14-16 | Chop |\n| 17-20 | Gale |",
    "a frame for each group": "".join(
        f"| D6 | D3 | Tree |\n|-|-|-|\n| {key} | 1 | Ash |\n| | 2 | Elm |\n| | 3 | Oak |\n\n"
        for key in ("1-2", "3-4", "5-6")
    ),
    "entries of a reference": "**Fire:** Wet clothes halve the damage.\n\n**Frost:** It numbs.",
    "a spell": "The spell deals half damage.",
    "a monster": "The ooze (2 HD) takes half damage.",
    "a chapter": "Its Move is halved." + FILLER,
    "a rough share": "A sack holds about half the coins.",
}


def sureness(text, name="text.md"):
    return {finding.severity != "note" for finding in check(text, name).findings}


@pytest.mark.parametrize("kind", DOUBTFUL_AND_SURE)
def test_only_the_plain_fault_is_more_than_a_note(kind):
    assert [sureness(text) for text in DOUBTFUL_AND_SURE[kind]] == [{False}, {True}]


@pytest.mark.parametrize("kind", SOUND)
def test_nothing_is_reported(kind):
    assert check(SOUND[kind]).findings == ()


def test_rounding_is_asked_of_a_whole_game_and_not_of_a_record_of_play():
    text = WHOLE_GAME + "Its Move is halved." + FILLER
    assert [len(check(text, name).findings) for name in ("fort.md", "playtest-2.md")] == [1, 0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("| D6 | Sky |\n| - | - |\n| 1 | Ice |\n| 2 | Fog |\n| 1-6 | Sun |", "A roll of 1 or 2 is covered twice."),
        ("# Boat\n\n[One](#boats), [two](#boats)", 'This link leads to "#boats", and no heading has that name.'),
        ("Row.[^a] Bail.[^a]", "The footnote mark [^a] has no note."),
    ],
)
def test_one_slip_gives_one_finding(text, message):
    assert [finding.message for finding in check(text).findings] == [message]


def test_errata_may_point_into_the_book_that_they_correct():
    text = "2. Bail before you row.\n\nSkip the oars in step 4."
    assert [sureness(text, name) for name in ("errata.md", "boats.md")] == [{False}, {True}]


def test_chances_in_wrapped_rows_are_only_notes():
    rows = "D6\tChance\tFind\n1\t17%\tAsh{0}\n2-3\t33%\tElm{0}\n4\t17%\tOak\n5-6\t50%\tYew"
    wrapped, whole = rows.format(" that has long lain in the\n  river"), rows.format("")
    found = [{f.severity for f in check(text, "a.txt").findings if f.code == "wrong-odds"} for text in (wrapped, whole)]
    assert found == [{"note"}, {"warning"}]


def test_a_stray_nul_from_a_pdf_does_not_make_a_file_binary():
    assert sureness("The o\0ffer stands.[^a]" + FILLER * 3) == {True}


def test_latex_spells_out_less_than():
    text = r"\begin{tabular}{ll} Roll & Blow \\ 3-6 & Hook \\ 2 & Jab \\ 1 & Slap \\ \textless 1 & Miss \end{tabular}"
    assert sureness(text, "a.tex") == set()


def test_a_die_that_counts_from_nought_is_named_as_its_author_wrote_it(project):
    project.write("sky.md", "| d100 | Sky |\n|-|-|\n| 0-30 | Sun |\n| 32-60 | Fog |\n| 61-99 | Rain |\n")
    assert "a roll of 31 on a D100 that counts from 0." in project.run("check", "sky.md")[1]
