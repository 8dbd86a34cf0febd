"""`mend` and `check --annotate` change the writer's document only where they say."""

import shutil
import subprocess
import zipfile
from pathlib import Path

import docx
import pytest
from docx.oxml.ns import qn

from ruleslawyer.cli.main import run

TEXT = """\
# The Ford

## Crossing

The river is **deep and cold**. A raider *may wade* one step
each turn, or rest. Nobody swims.

- Carry a rope.
- Carry a lamp.

| D6 | Footing |
| --- | --- |
| 1-4 | Firm |
| 6 | Swept away |

Dawn ends the game.
"""
MENDED = """\
# The Ford

## Crossing

The river is **deep and cold**. Horses \\*never\\* enter it. A raider *may wade* two steps
each turn, or rest.

- Carry a lamp.

| D6 | Footing |
| --- | --- |
| 1-4 | Firm |
| 5 | A slip |
| 6 | Swept downstream |

Dawn ends the game.
"""
RULES = """
scenario "The Ford"
source "{}"
section "Crossing"
cite "Crossing" 7..8
table footing on d6:
    1..4 -> 2
    6 -> 0

"How far does a raider wade?"
ruling wading:
    reword @2 "A raider may wade two steps each turn, or rest."
    strike @3..4

"May horses cross? They may not."
ruling horses as house_rule:
    add @1 "Horses *never* enter it."

"What does a 5 give?"
ruling five:
    add @7 "5 | A slip"
    reword @8 "6 | Swept downstream"
    amend footing:
        5 -> 1
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def word_file():
    made = docx.Document()
    made.add_heading("The Ford", 1)
    made.add_heading("Crossing", 2)
    paragraph = made.add_paragraph("The river is ")
    paragraph.add_run("deep and cold").bold = True
    paragraph.add_run(". A raider ")
    paragraph.add_run("may wade").italic = True
    for words in (" one st", "ep each turn, or rest. Nobody swims."):
        paragraph.add_run(words)
    for item in ("Carry a rope.", "Carry a lamp."):
        made.add_paragraph(item, "List Bullet")
    table = made.add_table(0, 2)
    for row in (("D6", "Footing"), ("1-4", "Firm"), ("6", "Swept away")):
        for cell, words in zip(table.add_row().cells, row, strict=True):
            cell.text = words
    made.add_paragraph("Dawn ends the game.")
    made.save("ford.docx")
    Path("ford.rules").write_text(RULES.format("ford.docx"))


def paragraphs(name, without):
    """With every change of the kind `without` taken out."""
    body = docx.Document(name).element.body
    for path in (f".//w:tr[w:trPr/w:{without}]", f".//w:p[w:pPr/w:rPr/w:{without}]", f".//w:{without}"):
        for element in body.xpath(path):
            element.getparent().remove(element)
    return ["".join(t.text for t in p.iter(qn("w:t"), qn("w:delText"))) for p in body.iter(qn("w:p"))]


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_markdown_differs_only_in_the_edited_words(encoding, line_end):
    Path("ford.md").write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    Path("ford.rules").write_text(RULES.format("ford.md"))
    assert run(["mend", "ford.rules", "-o", "new.md"]) == 0
    assert Path("new.md").read_bytes() == MENDED.replace("\n", line_end).encode(encoding)


@pytest.mark.parametrize(
    ("name", "text", "edit", "mended"),
    [
        ("a.md", "Go **far. Then** stop. Rest.", "strike @2", "Go **far.** Rest."),
        ("a.md", "Go. **Stop. Rest** now.", "strike @2", "Go. **Rest** now."),
        ("a.md", "**Go on.** Stop.", "strike @1", "Stop."),
        ("a.md", "**Go on.** Stop.", 'add @1 "Run."', "**Go on.** Run. Stop."),
        ("a.md", "See [the map](m.png) first. Stop.", 'reword @1 "Look around."', "Look around. Stop."),
        ("a.md", "Go.\n\nStop.\n\nRest.", "strike @2", "Go.\n\nRest."),
        ("a.md", "Go. Stop.", 'reword @2 "Now Stop."', "Go. Now Stop."),
        (
            "a.html",
            "<p>Go <b>on</b>.</p><p>Stop.</p>",
            'reword @1 "Go if 1 < 2."',
            "<p>Go if 1 &lt; 2.</p><p>Stop.</p>",
        ),
        (
            "a.md",
            "| A | B |\n| - | - |\n| 1 | Go |\n| 2 | Stop |",
            'strike @2\n    add @2 "0 | Run"',
            "| A | B |\n| - | - |\n| 0 | Run |\n| 2 | Stop |",
        ),
        ("a.html", "<p>Go.</p><p>Stop.</p>", "strike @1", "<p>Stop.</p>"),
        ("a.txt", "Go *on*. Stop.", 'add @2 "Rest *now*."', "Go *on*. Stop. Rest *now*."),
    ],
)
def test_markup_stays_whole(name, text, edit, mended):
    heading = {".md": "# Moves\n\n", ".html": "<h1>Moves</h1>", ".txt": "MOVES\n\n"}[Path(name).suffix]
    Path(name).write_text(heading + text + "\n")
    Path("a.rules").write_text(f'source "{name}"\nsection "Moves"\nruling change:\n    {edit}\n')
    assert run(["mend", "a.rules", "-o", f"new-{name}"]) == 0
    assert Path(f"new-{name}").read_text() == heading + mended + "\n"


def test_word_gets_tracked_changes_with_their_questions():
    word_file()
    assert run(["mend", "ford.rules", "-o", "new.docx"]) == 0
    assert paragraphs("new.docx", "ins") == paragraphs("ford.docx", "ins")
    assert paragraphs("new.docx", "del")[2:] == [
        "The river is deep and cold. Horses *never* enter it. A raider may wade two steps each turn, or rest.",
        "Carry a lamp.",
        *("D6", "Footing", "1-4", "Firm", "5", "A slip", "6", "Swept downstream"),
        "Dawn ends the game.",
    ]
    mended = docx.Document("new.docx")
    assert [run.text for run in mended.paragraphs[2].runs if run.bold or run.italic] == ["deep and cold", "may wade"]
    assert {comment.text for comment in mended.comments} == {
        "Erratum: How far does a raider wade?",
        "House rule: May horses cross? They may not.",
        "Erratum: What does a 5 give?",
    }
    assert {part.date_time[0] for part in zipfile.ZipFile("new.docx").infolist()} == {1980}
    assert all(comment.timestamp is None for comment in mended.comments)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_shows_the_changes_and_comments(tmp_path):
    word_file()
    assert run(["mend", "ford.rules", "-o", "new.docx"]) == 0
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "fodt", "new.docx"], check=True, timeout=120)
    opened = Path("new.fodt").read_text(encoding="utf-8")
    assert all(x in opened for x in ("<text:insertion>", "<text:deletion>", "<office:annotation", "What does a 5"))


def test_the_source_is_never_replaced(capsys):
    word_file()
    before = Path("ford.docx").read_bytes()
    Path("link.docx").symlink_to("ford.docx")
    for arguments in (["mend", "ford.rules", "-o"], ["check", "ford.docx", "--annotate"]):
        assert run([*arguments, "link.docx"]) == 2
    assert run(["mend", "ford.rules", "-o", "new.md"]) == 2
    assert Path("ford.docx").read_bytes() == before
    assert "should end in .docx" in capsys.readouterr().err


@pytest.mark.parametrize("arguments", [["ford.docx"], ["ford.rules", "--as-written", "--select", "gap"]])
def test_findings_become_comments_at_their_sentences(arguments):
    word_file()
    assert run(["check", *arguments, "--annotate", "notes.docx"]) == 1
    annotated = docx.Document("notes.docx")
    assert paragraphs("notes.docx", "ins") == paragraphs("ford.docx", "ins")
    (comment,) = annotated.comments
    assert comment.text.startswith("Error (gap): ") and "5" in comment.text
    assert annotated.element.body.xpath(".//w:tbl//w:commentRangeStart")
