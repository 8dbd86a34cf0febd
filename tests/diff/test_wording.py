import pytest
from markdown_it import MarkdownIt

from ruleslawyer.diff import summary
from ruleslawyer.diff.as_markdown import comparison_markdown
from ruleslawyer.diff.scenarios import compare_scenarios
from ruleslawyer.typecheck.load import load_text

SACKS = """\
scenario "The Sacks"
term "Sack": "What the thief is after."
"How many sacks?"
reading load:
    one: "One."
    two: "Two."
"The thief is heard on a roll over {limit}."
def heard = 2d6 > limit + (if load == one then 0 else 1)
const limit = 10
table loot on d6:
    "Mostly rope."
    1..3 -> "Rope"
    4..6 -> "Lamp"
"The thief cannot carry a second sack."
ruling one_sack:
    read load as one
"""
RAID = 'source "raid.md"\nconst range = 8\ncite "Guards" 1\ndef hears(inches: 1..12) = inches <= range\n'
TEXT = "# Guards\n\nA guard hears a shot within 8 inches. Guards never run.\n"


def compared(*edits):
    text = SACKS
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        text = text.replace(old, new)
    return compare_scenarios(load_text(SACKS), load_text(text))


@pytest.mark.parametrize(
    ("old", "new", "subject"),
    [
        ("cannot carry", "may carry", "one_sack"),
        ('"Two."', '"Two at most."', "load"),
        ("Mostly", "Often", "loot"),
        ("is after", "wants", "term Sack"),
        ("The Sacks", "The Bags", "game"),
    ],
)
def test_wording_is_listed_apart_from_play(old, new, subject):
    comparison = compared(old, new)
    (rewording,) = comparison.rewordings
    assert not comparison.changes and rewording.subject == subject and new.strip('"') in rewording.after
    assert summary.verdict(comparison) == "No change in play. 1 change of wording. No new findings."


def test_a_new_name_or_spacing_is_no_new_wording():
    assert not compared("def heard", "def is_heard", "is heard on", "is  heard on").rewordings


def test_a_writers_text_stays_text_in_markdown_and_rolls_are_grouped():
    page = comparison_markdown(compared('"Rope"', '"Press `X` now"', '"Lamp"', '"Lamp #2"'))
    lines = ["".join(c.content for c in t.children) for t in MarkdownIt().parse(page) if t.type == "inline"]
    assert lines[2].startswith('On a roll of 1–3, loot now gives "Press `X` now" instead of "Rope".')
    assert lines[3:4] == ['On a roll of 4–6, loot now gives "Lamp #2" instead of "Lamp".']


@pytest.mark.parametrize(("rules", "kind"), [(RAID, "stale"), (RAID.replace("= 8", "= 6"), "source")])
def test_a_cited_sentence_that_changes_without_its_rule_is_warned_of(project, rules, kind):
    project.commit({"raid.rules": RAID, "raid.md": TEXT})
    project.write({"raid.rules": rules, "raid.md": TEXT.replace("8 inches", "6 inches").replace("never", "seldom")})
    (told,) = project.run("diff", "--against", "HEAD", "--format", "json").json["wording"]
    assert (told["subject"], told["kind"], told["after"]) == ("hears", kind, "A guard hears a shot within 6 inches.")
