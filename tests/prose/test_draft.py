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
