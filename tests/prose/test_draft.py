from pathlib import Path

import pytest

from ruleslawyer.prose.draft.write import draft_of
from ruleslawyer.typecheck.load import load_text
from tests.prose.formats import SAMPLE, WRITERS
from tests.prose.test_layouts import LAYOUTS
from tests.prose.texts import read
from tests.support import check_text, keys


def drafted(text, name="text.md"):
    return draft_of(read(text, name), name).text


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_draft_of_each_layout_loads_and_keeps_its_faults(name):
    expected, text = LAYOUTS[name]
    draft = drafted(text.replace(" <cut>", ""), name)
    found = {key.split()[0] for key in keys(check_text(draft))}
    faults = {fault.split()[0] for fault in expected.split(", ") if fault}
    assert found > faults if "do not fit exactly" in draft else found == faults


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_draft_cites_its_text(project, suffix):
    Path("marsh" + suffix).write_bytes(WRITERS[suffix](SAMPLE))
    assert project.run("draft", "marsh" + suffix, "-o", "../project/marsh.rules")[0] == 0
    assert {code for code, _ in project.found("marsh.rules")} == {"not-transcribed"}


def test_a_table_of_headings_agrees_with_the_sentences_under_them(project):
    Path("finds.md").write_text("## Trees (1-2)\n\nAsh.\n\n## Herbs (3-4)\n\nMint.\n\n## Moss (5-6)\n\nTake 12 tufts.")
    assert project.run("draft", "finds.md")[0] == 0
    assert "table" in Path("finds.rules").read_text().partition("section")[2]
    assert project.found("finds.rules") == []


def test_constants_wording_and_to_dos():
    draft = drafted("""
        # Crates

        Play on a 4' x 6' table. Crates lie 8-12” apart. The raider has 1,500 points. The warden hides them.

        # Background

        Fog lay 10 feet deep.
        """)
    assert draft.split('section "Crates"\n\n')[1].split("\n\n") == [
        "# Play on a 4' x 6' table.\nfield 48 by 72  @1",
        '"Crates lie {crates_apart_min_inches}-{crates_apart_max_inches}” apart."\n'
        "const crates_apart_min_inches = 8  @2\nconst crates_apart_max_inches = 12  @2",
        '"The raider has {crates_raider_points} points."\nconst crates_raider_points = 1500  @3',
        '# TODO: The warden hides them.\n# skip "Crates" 4: "WHY"',
        'skip "Background": "Story only."\n',
    ]


def test_words_stay_words():
    scenario = load_text(drafted('# A "b" {c} \\\\ -> #\n\nKeep {x} "3 inches" \\\\ away; """ win # game.'))
    assert scenario.title == 'A "b" {c} \\ ->'
    assert scenario.declarations[0].notes.wording.parts[0] == 'Keep {x} "'


def test_nothing_is_overwritten_unasked(raid):
    before = Path("raid.rules").read_bytes()
    status, out = raid.run("draft", "raid.md")
    assert (status, "--force" in out, Path("raid.rules").read_bytes()) == (2, True, before)
    assert raid.run("draft", "raid.md", "--force")[0] == 0
    assert Path("raid.rules").read_text("utf-8") == raid.run("draft", "raid.md", "-o", "-")[1]


def test_the_text_itself_is_never_overwritten(raid):
    before = Path("raid.md").read_bytes()
    assert raid.run("draft", "raid.md", "-o", "raid.md", "--force")[0] == 2
    assert Path("raid.md").read_bytes() == before


def test_a_table_keeps_a_column_of_numbers_apart():
    draft = drafted("# Sky\n\n| D6 | Weather | Move |\n|---|---|---|\n| 1-3 | Rain | -1 |\n| 4-6 | Sun | 0 |\n")
    assert "gives weather, move:" in draft
    assert '1..3 -> "Rain", -1' in draft
    assert not keys(check_text(draft))


SMALL = "# Raid\n\nEach side has 1 model. The attacker takes the first turn. The game lasts 2 rounds. "


@pytest.mark.parametrize(
    ("rules", "faults"),
    [
        ("The attacker wins if the gate is opened. The defender wins if the gate is not opened.", set()),
        ("At the end of the game, the attacker wins if they hold the gate. Otherwise, the defender wins.", set()),
        (
            "Place 2 idols. At the end of the game, the attacker wins if all idols are broken. "
            "The defender wins if no idols are broken.",
            {"no-result game"},
        ),
        (
            "Place one idol. A model may carry the idol. The defender sets up. The player with the most idols wins.",
            {"tie victory", "left-behind Idol"},
        ),
    ],
)
def test_the_draft_of_a_game_has_the_faults_of_its_text(rules, faults):
    report = check_text(drafted(SMALL + rules))
    found = {f"{f.code} {f.subject}" for f in report.findings if f.severity != "note" and "timing" not in f.subject}
    assert found == faults


@pytest.mark.parametrize(
    ("sentence", "line"),
    [
        (
            "The attacker wins if at least half of their models escape.",
            "when count(Model of attacker in escaped) >= half(size(Model of attacker))",
        ),
        (
            "If two defending models are killed, the attacker wins.",
            "when scores(count(Model of defender in removed), 2)",
        ),
        ("The defender loses if they have no models left.", "when count(Model of defender) == 0\n    win attacker"),
        ("The first player to score 5 or more points wins. The defender is red.", "at once\n    when points[p] >= 5"),
        ("The side with the most points wins. The defender wins a tie.", "for p in Player) ties defender"),
        ("The defender wins if three or more attackers are in the tower.", "count(Model of attacker in tower) >= 3"),
    ],
)
def test_outcomes(sentence, line):
    draft = drafted(SMALL + sentence + " The defender sets up.")
    assert line in draft
    load_text(draft)


def test_a_game_cites_its_sentences_and_gives_a_pattern_for_the_rest(project):
    project.write("raid.md", SMALL + "A model may hide. The attacker wins if the defender has no models left.")
    assert project.run("draft", "raid.md")[0] == 0
    assert project.found() == [("not-transcribed", "A model may hide.")]
    assert "# TODO: A model may hide.\n# action NAME(m: Model of active):  @4" in Path("raid.rules").read_text()


def test_the_number_of_players_is_given_or_marked_as_assumed(project):
    project.write("raid.md", "The player with the most points wins.")
    assert "# Assumed: two sides.\nplayers red, blue\n" in project.run("draft", "raid.md", "-o", "-")[1]
    assert "players red, blue, green\n" in project.run("draft", "raid.md", "-o", "-", "--players", "3")[1]
