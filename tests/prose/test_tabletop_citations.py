"""Citations with `@`, in hosts, options, the sequence of play and the edits of rulings."""

import json
from pathlib import Path

import pytest


@pytest.fixture
def salt(project):
    project.write(
        "raid.md",
        """
        # Salt

        Put three sacks in the depot. A model carries at most 2 sacks. It has 2 actions in each round.
        At night there are 4 lamps. A sack may be burnt.

        # Play

        The game lasts 5 rounds. The runner wins with 2 or more sacks.
        """,
    )
    project.write(
        "raid.rules",
        """
        source "raid.md"
        players runner, warden
        host:
            areas marsh, depot
            pieces 1..7 Model for each Player in marsh
        section "Salt"
        pieces 3 Sack in depot                      @1
        amend Model:
            holds up to 2 Sack                      @2
            actions: 2 each round                   @3
        option night:
            pieces 4 Lamp                           @4
        section "Play"
        play:
            for 5 rounds:                           @1
                phase movement by runner
        use "end.rules"
        "May sacks be burnt?"
        ruling no_fires:
            strike @"Salt" 5
        """,
    )
    project.write(
        "end.rules", 'source "raid.md"\noutcome rich: @2\n    at end\n    when count(Sack) >= 2\n    win runner'
    )
    return project


def test_every_sentence_is_covered_by_its_declaration(salt):
    assert salt.found() == []
    (text,) = json.loads(salt.run("coverage", "raid.rules", "--format", "json")[1])["texts"]
    rules = [rule for section in text["sections"] for sentence in section["sentences"] for rule in sentence["rules"]]
    assert rules == ["Sack", "Model", "Model", "Lamp", "no_fires", "play", "rich"]


@pytest.mark.parametrize(
    ("old", "new", "subject"),
    [
        ("3 Sack", "6 Sack", "Sack"),
        ("up to 2", "up to 3", "Model"),
        ("actions: 2", "actions: 3", "Model"),
        ("4 Lamp", "5 Lamp", "Lamp"),
        ("5 rounds", "6 rounds", "play"),
    ],
)
def test_a_wrong_number(salt, old, new, subject):
    salt.edit("raid.rules", old, new)
    assert [(finding.code, finding.subject) for finding in salt.findings()] == [("number-mismatch", subject)]


def test_the_numbers_of_a_host_are_its_own(salt):
    salt.edit("raid.rules", "1..7 Model for each Player in marsh", '7 Model for each Player in marsh @"Salt" 5')
    salt.edit("raid.md", "A sack may", "Up to 9 sacks may")
    assert salt.found() == []


def test_an_edit_of_a_sentence_that_is_not_there(salt):
    salt.edit("raid.rules", '"Salt" 5', '"Salt" 6')
    assert [code for code, _ in salt.found()] == ["broken-citation", "not-transcribed"]


def test_a_lock_follows_sentences_and_notices_edits(salt):
    assert salt.run("confirm", "raid.rules")[0] == 0
    salt.edit("raid.md", "The game lasts", "Dusk falls. The game lasts")
    salt.edit("raid.md", "be burnt", "be sunk")
    assert salt.found() == [("changed-source", "A sack may be sunk."), ("not-transcribed", "Dusk falls.")]
    assert '`@1` now stands for "Play" 2' in salt.run("confirm", "raid.rules")[1]
    assert Path("raid.rules.lock").exists()


def test_a_host_in_markdown_does_not_transcribe_the_prose_above(project):
    project.write("raid.md", "# Raid\n\nEach side has 5 models.\n\n```rules\nhost:\n    const pace = 4\n```")
    assert [code for code, _ in project.found("raid.md")] == ["not-transcribed"]
