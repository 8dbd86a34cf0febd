"""The checks that read words rather than tables."""

import pytest

from tests.prose.texts import check, places

FAULTY = {
    "dangling-reference": [
        "# Night\n\nUse [the lamp rules](#lamp).\n\n# Lamps",
        "The guide rolls first.[^guide]",
        "# Lamps\n\nUse (the lamp rules)[#lamps].",
        "A sapper may dig (see below).",
        "Archers shoot twice.†\n\n‡ Not in rain.",
        "| Unit | Cost |\n| - | - |\n| Archer* | 5 |",
        "# Contents\n\n- Moving\n- Shooting\n- Morale\n\n# Moving\n\n# Shooting",
        "# Moving\n\nWading is slow (see Deep Water below).",
        '# Moving\n\nWading is slow; see "Deep Watter".\n\n# Deep Water',
        "The units shown in bold are veterans.",
        "1. Move.\n2. Shoot.\n3. If you hit, go to step 5.",
    ],
    "conflicting-number": [
        "Tolls is a card game for 2 to 6 players.\n\n- Players: 2-5",
        "The game lasts six rounds.\n\n# End\n\nThe game ends after the fifth round.",
        "# Moving\n\nA scout moves 6 inches.\n\n# Summary\n\n- Scouts move 8 inches",
        "# Components\n\n- 48 event cards\n\n# Setup\n\nShuffle the 52 event cards.",
    ],
    "wrong-sum": [
        "The box holds 60 cards (30 red, 20 blue and 8 black).",
        "- 40 cubes (8 in each of 4 colours)",
        "She scores 3 + 2 x 4 = 12 points.",
        "| Suit | Cards |\n| - | - |\n| Oars | 10 |\n| Nets | 12 |\n| Total | 24 |",
    ],
    "wrong-odds": [
        "A shot hits on a 5+ on a D6 (50%).",
        "There is a 1 in 12 chance of rolling a 12 on 2D6.",
        "| 2D6 | Sky | Chance |\n| - | - | - |\n| 2-4 | Rain | 17% |\n| 5-7 | Fog | 52% |\n| 8-12 | Sun | 42% |",
    ],
    "unreachable": [
        "The gun jams on a roll of 1 on 2D6.",
        "Roll a D6. On a 7 or more, the gate opens.",
        "A nerve test is made on 2D6.\n\n# Heroes\n\nHeroes ignore nerve tests of 13.",
        "The game lasts 5 turns. In turn 6, the tide rises.",
    ],
    "numbering": [
        "A turn has three steps, in this order.\n\n1. Move\n2. Shoot",
        "1. Move.\n2. Shoot.\n4. Rally.",
        "a) Move.\n\nb) Shoot.\n\nb) Rally.",
        "1. Move.\n2. Shoot.\n5. Fight.\n4. Rally.",
        "a) Move.\n\nb) Shoot.\n\nd) Rally.",
        "## Phase 1: Move\n\n## Phase 3: Rally",
        "## 2.1 Move\n\n## 2.2 Shoot\n\n## 2.2 Rally",
        "Step one: move.\n\nStep two: shoot.\n\nStep four: rally.",
        "Take one of the following three actions:\n\n- Move\n- Shoot\n- Hide\n- Rally",
        "A turn has four phases:\n\n1. Move\n2. Shoot\n3. Rally",
    ],
    "missing-tie": [
        "Both players roll a D6, and whoever rolls highest goes first.",
        "The side with the fewest models chooses an edge.",
        "Each player rolls a die. The higher roll wins.",
        "The winner is the player holding the most flags.",
        "The player with more gold wins. Draw a card.",
        "The side with the most flags wins. On a tie, the side with more gold wins.",
        "Roll a die to see who goes first.",
    ],
    "missing-rounding": [
        "A stunned model's Attacks are halved.",
        "Divide your gold by 3 to find your renown.",
        "A carrier moves at half its normal Move.",
        "The defender deploys half of their models.",
        "The gold is shared equally among the survivors.",
        "A shield cuts the harm by half.",
    ],
    "vague": [
        "Place the cart near the centre of the table.",
        "Each player places some obstacles.",
        'The crates must be 6" apart.',
        "Scouts are seen on a roll of 4 or more. Riders are seen on a roll of 2.",
    ],
    "term-drift": [
        "Place a supply token. A model may carry one supply counter.",
        "Each Watch Tower has a guard. Nobody may climb a Watch-Tower.",
        "Gold goes to the Hoard. A thief takes from the Horde.",
    ],
    "repeated-sentence": [
        "A model may carry only one crate. It drops it to shoot. A model may carry only one crate.",
        "Crates that have been dropped may be taken by any model in reach.\n\n"
        "Dropped crates may be taken by any model in reach.",
    ],
}
SOUND = [
    "Act 1 - Scene 1\n\nAct 2 - Scene 1\n\nAct 2 - Scene 2",
    '<h3 id="{{ shop }}">Shop</h3>\n\nVisit [the smith](#smith).',
    "On a failed DC 12 save, it takes half damage.",
    "Each of the bells can be rung in one of two ways:\n\n- Tom is high or low\n- Ann is fast or slow\n- Jo is not",
    "**Duration:** 6 rounds\n\n# Haste\n\n**Duration:** 7 rounds",
    "# Arms :id=kit\n\nTake [arms](#kit), and roll [2d6](#d6).",
    "<div>\n</div>\nSee [the map](https://example.org/map).",
    "1. Move.\n1. Shoot.\n1.\n1.\n1. Rally.\n2. Rest.\n1. Eat.",
    "1. Move.\n2.\n   - Walk.\n3. Rally.",
    "If it has one or more curses, it loses up to one each turn.",
    "Roll some dice and add them up.",
    "The blow deals damage, and slices their sword in half. Its lower half has any number of legs.",
    "See [Moving](moving.md). A stunned model's Attacks are halved.",
    "The river parts the valley into east and west halves. A ship does not halve its shots.",
    "If a player has less than 3 MA, roll 4+ to stand.",
    "It moves up to 3 units; 3+ is a hit.",
    "| Tile | Count |\n| - | - |\n| -2 | 6 |\n| -1 | 2 |\n| 1 | 2 |\n| 2 | 6 |\n| 3 | 1 |",
    "Each unit has two modes:\n\n- Land: front or rear\n- Sea: port or away\n- Air: high or low",
    "See The King's Men, below.\n\n# THE KING'S MEN",
    "The game lasts 6 rounds.\n\n# Rules\n\n## Short variant\n\nThe game lasts 4 rounds.",
    "Tolls is a game for 3-5 players.\n\nFor 4-5 players:\n\n- Use both decks.",
    "# Moving\n\nA scout moves 6 inches. A mounted scout moves 8 inches.\n\n# Summary\n\n- Scouts move 8 inches",
    "The box holds 60 cards (including 30 red and 20 blue), and 40 cubes (10 in each of 4 colours).",
    "The result is 1-3 = 2 hits, or D6 + 2 + 1 = 4 at least.",
    "A shot needs 8+ on 2D6, about a 40% chance. It fails 58% of the time if it needs 8+ on 2D6.",
    "With a re-roll, a 5+ on a D6 has a 56% chance.",
    "Roll a D6 and add your rank. On a 7 or more, the gate opens.",
    "The gun jams on a roll of 1 on 2D6, on either die.",
    "The side with the most flags wins. On a tie, the side with more gold wins. If still tied, they share the win.",
    "# Aim\n\nThe side with the most flags wins.\n\n# End\n\nTied sides share the win.",
    "Shuffle the cards. Place the spare tokens near the board. Some cards let a player move twice.",
    "# Contents\n\n- 1 board\n- 40 cards\n- Setup\n\n# Setup",
    "Roll 1 die: it opens on 5-6 (thieves open it on 3-6).",
    "# Day\n\nEach player rolls two dice and adds them up.\n\n# Night\n\nEach player rolls two dice and adds them up.",
    "# Arms & armour\n\n[Arms](#arms--armour), [again](#arms--armour-1), [up](#top).\n\n# Arms & armour",
    '<a id="lamp"></a>\n\nUse [the lamp](#lamp).',
    "The guide rolls first.[^guide]\n\n[^guide]: Or the oldest player.",
    "Write `[^note]` for a footnote.",
    "Archers shoot twice.*\n\n* Not in rain.",
    "| Foe | Bog hag |\n| - | - |\n| HD | 3\\*\\* |",
    "The cost is 3 * 4 gold for 2 m² of cloth.",
    "# Contents\n\n1. Moving ..... 2\n2. Shooting ..... 3\n\n# Moving\n\n# Shooting",
    "# Moving\n\nWading is slow (see Deep Water below).\n\n**Deep water.** Nobody may run.",
    "# Moving\n\nSee the Morale section of the rules.\n\n# Shooting",
    "The **archers** shown in bold are veterans.",
    "1. Move.\n1. Shoot.\n1. Rally.",
    "1. Move.\n2. Shoot.\n\nAt night:\n\n1. Listen.\n2. Creep.",
    "1. Move.\n   1. Walk.\n   2. Run.\n2. Shoot.\n\nA remark.\n\n3. Rally.",
    "# Day\n\n## Step 1\n\n## Step 2\n\n# Night\n\n## Step 1",
    "## 2 players\n\n## 4 players",
    "Choose two of the following:\n\n- Move\n- Shoot\n- Hide",
    "Each model has two actions:\n\n- Move\n- Shoot\n- Hide",
    "Take the following two steps:\n\n1. Move.\n   - Walk.\n   - Run.\n2. Shoot.",
    "Whoever rolls highest goes first. Roll again on a tie.",
    "# Dice\n\nRe-roll all ties.\n\n# Start\n\nWhoever rolls highest goes first.",
    "Roll two dice and keep the highest.",
    "A player who holds three or more flags wins.",
    "A player with at least three flags wins.",
    "Its Move is halved, rounding up.",
    "# A\n\nIts Move is halved, rounding up.\n\n# B\n\nRemember that its Move is halved.",
    "If more than half of their models are down, they flee.",
    "Divide your models into two groups. Deploy in your half of the table.",
    "# Background\n\nSome models of courage must stand near the edge of doom.",
    "The raiders were camped near the river, and some had lost their way.",
    'The crates must be at least 6" apart.',
    "Move the first token, then the second marker.",
    "The attacker wins if the defender has no models left. The defender wins if the attacker has no models left.",
    "| Roll | Event |\n| - | - |\n| 1 | Nothing at all happens in this turn. |\n"
    "| 2 | Nothing at all happens in this turn. |",
]
DOUBTFUL = {
    "army.md": "| Unit | Save |\n| - | - |\n| Scout | 5* |",
    "inn.md": "| Room | Price* |\n| - | - |\n| Loft | 5 |\n\n_With supper_",
    "text.md": "Skills: *Dark Arts**\nItems: none",
    "03_rules.md": "# Rest\n\nSee [Healing](#healing).",
    "magic.tex": "\\section{Spirits} Each has gifts (see Spirit Powers below).",
    "run.md": "1. Move.\n2. Shoot.\n\nAt step 2.1 of the chart, go to step 6.",
}
GAPPED = "| D6 | Sky |\n| - | - |\n| 1-2 | Rain |\n| 3-5 | Sun |\n"


@pytest.mark.parametrize(("code", "text"), [(code, text) for code, texts in FAULTY.items() for text in texts])
def test_fault(code, text):
    assert [(finding.code, finding.unsure) for finding in check(text).findings] == [(code, False)]


@pytest.mark.parametrize("text", SOUND)
def test_sound(text):
    assert places(check(text)) == []


def test_a_name_that_may_be_in_another_book_is_only_a_note():
    (finding,) = check("# Moving\n\nA model may wait instead (see Overwatch).\n\n# Shooting").findings
    assert (finding.code, finding.severity, finding.span.text) == ("dangling-reference", "note", "Overwatch")


def test_a_mark_that_runs_through_the_text_is_only_a_note():
    text = "\n\n".join(f"| Place | Foe |\n| - | - |\n| {place} | Wraith* |" for place in ("Fen", "Hill", "Wood"))
    assert [(finding.code, finding.severity) for finding in check(text).findings] == [("dangling-reference", "note")]


def test_the_subject_is_the_heading_above():
    (finding,) = check("# Weather\n\n## Sky\n\n" + GAPPED).findings
    assert (finding.subject, finding.witness.values) == ("Sky", {"roll": 6})


def test_rows_that_fit_another_die_say_which():
    (finding,) = check("| D8 | Sky |\n| - | - |\n| 1-2 | Rain |\n| 3-5 | Sun |\n| 6 | Hail |").findings
    assert finding.message == "No row covers a roll of 7 to 8 on a D8. The rows fit a D6."


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "<!-- ruleslawyer: accept gap: a 6 is rolled again -->\n" + GAPPED),
        ("a.md", GAPPED + "\n<!-- ruleslawyer: accept gap: a 6 is rolled again -->"),
        ("a.txt", "[ruleslawyer: accept gap: a 6 is rolled again]\n\nD6\tSky\n1-2\tRain\n3-5\tSun"),
        ("a.html", "<p>Each player places some obstacles. <!-- ruleslawyer: accept vague: to taste --></p>"),
    ],
)
def test_a_remark_silences_a_finding(name, text):
    report = check(text, name)
    assert (report.findings, len(report.accepted), report.status) == ((), 1, 0)


def test_a_remark_silences_only_the_finding_below_it():
    report = check(f"{GAPPED}\n<!-- ruleslawyer: accept gap: on purpose -->\n\n{GAPPED}")
    assert (places(report), report.accepted[0].line) == (["gap 1"], 8)


@pytest.mark.parametrize("remark", ["accept gap", "accept overlap: on purpose"])
def test_a_remark_without_a_reason_or_a_finding_is_pointed_out(remark):
    assert places(check(f"<!-- ruleslawyer: {remark} -->\n\n{GAPPED}")) == ["unused-accept 1", "gap 3"]


@pytest.mark.parametrize("name", DOUBTFUL)
def test_what_may_stand_in_another_file_is_only_a_note(name):
    assert [(f.code, f.severity) for f in check(DOUBTFUL[name], name).findings] == [("dangling-reference", "note")]


def test_a_book_gets_one_note_on_rounding():
    text = "Set up the fort. Hold it to win.\n\nIts Move is halved.\n\n" + "It rains. " * 300
    text += "\n\nDivide your gold by 3."
    (finding,) = check(text).findings
    assert finding.code == "missing-rounding" and "1 other place" in finding.message


@pytest.mark.parametrize(
    "text",
    [
        "Roll a D6. On a 1, it falls. On a 2-4, it sways. On a 6, it holds.",
        "1. Move.\n\nSlowly.\n\n2. Shoot.\n\nOnce.\n\n4. Rally.",
    ],
)
def test_what_is_a_fault_in_a_scenario_is_only_a_note_in_a_book(text):
    short, long = (check(text + "\n\n# Sky\n\n" + "It rains. " * count).findings for count in (1, 300))
    assert [finding.code for finding in short] == [finding.code for finding in long]
    assert [finding.severity == "note" for finding in (*short, *long)] == [False, True]
