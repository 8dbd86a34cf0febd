import re
from pathlib import Path

import pytest

from tests.prose.texts import cited_by

LOCK = Path("raid.rules.lock")
EDGE = "A crate lies at least 3” from any edge."


@pytest.fixture
def locked(raid):
    assert raid.run("confirm", "raid.rules")[0] == 0
    return raid


def cited_by_margin():
    return [sentence.text.shown for sentence in cited_by("margin")]


def test_the_lock_holds_no_words_of_the_text_and_is_the_same_each_time(locked):
    first = LOCK.read_text()
    words = set(re.findall("[a-z]{4,}", Path("raid.md").read_text("utf-8").lower()))
    assert not [word for word in words if word in first.lower()]
    locked.run("confirm", "raid.rules")
    assert LOCK.read_text() == first


def test_a_lock_of_version_1_keeps_its_meaning(project):
    project.write("raid.md", "# Dawn\n\nIt’s light after 6 turns. Wade 3”.")
    project.write("raid.rules", 'source "raid.md"\ncite "Dawn" 1\nconst turns = 6\nskip "Dawn" 2: "Later."')
    LOCK.write_bytes(Path(__file__).with_name("version-1.lock").read_bytes())
    assert project.found() == []
    project.edit("raid.md", "6", "7")
    assert project.found() == [("changed-source", "It’s light after 7 turns.")]


def test_one_character_is_caught_at_its_sentence_until_it_is_confirmed(locked):
    locked.edit("raid.md", "3”", "5”")
    (finding,) = locked.findings()
    assert (finding.code, finding.subject, finding.span.text) == ("changed-source", "Crates", EDGE.replace("3", "5"))
    assert [label.span.text for label in finding.related] == ["const margin = 3"]
    locked.edit("raid.rules", "margin = 3", "margin = 5")
    locked.run("confirm", "raid.rules")
    assert locked.found() == []


def test_spacing_and_the_style_of_quotes_are_no_edit(locked):
    locked.edit("raid.md", "at least 3” from", 'at  least\n3" from')
    assert locked.found() == []


def test_a_sentence_that_moved_is_followed_even_after_confirming_again(locked):
    locked.edit("raid.md", f" {EDGE}", "")
    locked.edit("raid.md", "Fog lay", f"{EDGE} Fog lay")
    assert locked.found() == []
    assert 'now stands for "Crates" 1, "Story" 1' in locked.run("confirm", "raid.rules")[1]
    assert cited_by_margin() == ["The warden hides them.", EDGE]


def test_a_new_sentence_is_not_transcribed_and_renumbers_nothing(locked):
    locked.edit("raid.md", "The warden", "Crates are heavy. The warden")
    assert locked.found() == [("not-transcribed", "Crates are heavy.")]
    locked.edit("raid.rules", "1..2", "1..3")
    assert locked.found() == []


def test_an_edit_beside_a_new_sentence_is_told_from_it(locked):
    locked.edit("raid.md", EDGE, "Punts are slow. " + EDGE.replace("3", "5") + " Nobody swims.")
    assert [words for code, words in locked.found() if code == "changed-source"] == [EDGE.replace("3", "5")]


def test_a_removed_sentence(locked):
    locked.edit("raid.md", f" {EDGE}", "")
    (finding,) = locked.findings()
    assert (finding.code, finding.span.text) == ("changed-source", "The warden hides them.")
    assert "removed" in finding.message


def test_a_text_that_has_lost_all_its_prose(locked):
    locked.edit("raid.md", "# Story", "```")
    assert {code for code, _ in locked.found()} == {"broken-citation"}


def test_an_edit_to_one_of_two_equal_sentences(project):
    project.write("raid.md", "# Day\n\nMove 6 inches.\n\n# Night\n\nMove 6 inches.")
    project.write("raid.rules", 'source "raid.md"\ncite "Day"\nconst day = 6\ncite "Night"\nconst night = 6')
    project.run("confirm", "raid.rules")
    project.edit("raid.md", "6", "8")
    (finding,) = project.findings()
    assert (finding.code, finding.subject, finding.related[0].span.text) == ("changed-source", "Day", "const day = 6")


def test_an_edit_to_skipped_story_is_no_alarm(locked):
    locked.edit("raid.md", "Fog", "Mist")
    assert locked.found() == []


def test_the_alarm_outlasts_renaming_the_rule_and_the_text(locked):
    locked.edit("raid.md", "any edge", "the north edge")
    Path("raid.md").rename("marsh.md")
    locked.edit("raid.rules", "raid.md", "marsh.md")
    locked.edit("raid.rules", "margin", "border")
    assert [code for code, _ in locked.found()] == ["changed-source"]


def test_a_renamed_heading_says_where_its_sentences_are(locked):
    locked.edit("raid.md", "# Dawn", "# Sunrise")
    (finding,) = locked.findings()
    assert (finding.code, finding.mend) == ("broken-citation", 'Its sentences now stand under "Sunrise".')


def test_a_quotation_of_edited_words_must_be_mended_before_confirming(locked):
    before = LOCK.read_bytes()
    locked.edit("raid.md", "10 inches", "12 inches")
    assert [code for code, _ in locked.found()] == ["changed-source"]
    status, out = locked.run("confirm", "raid.rules")
    assert (status, "broken-citation" in out, LOCK.read_bytes()) == (2, True, before)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"version": 1', '"version": 2', "later ruleslawyer"),
        ('"version": 1', '"version": "one"', "damaged"),
        ('"texts": [', '<<<<<<< HEAD\n"texts": [', "damaged"),
        ('"sketches"', '"sketch"', "damaged"),
        ('"sections": [\n    "', '"sections": [\n    "no ', "damaged"),
    ],
)
def test_a_lock_that_cannot_be_used_is_refused_and_kept(locked, old, new, said):
    locked.edit(LOCK, old, new)
    before = LOCK.read_bytes()
    (finding,) = locked.findings()
    assert (finding.code, finding.file) == ("input", str(LOCK))
    assert said in finding.message
    assert (locked.run("confirm", "raid.rules")[0], LOCK.read_bytes()) == (2, before)
