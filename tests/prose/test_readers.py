"""What a reader of the finished page sees, in files that hold more than that or draw it in another order."""

from pathlib import Path

import pytest

from ruleslawyer.findings import Refusal
from ruleslawyer.prose.check import check_document
from ruleslawyer.prose.read import document_from_bytes, read_document
from ruleslawyer.prose.rolls.find import find_tables
from tests.prose import formats
from tests.prose.texts import check, read

SAMPLES = Path(__file__).with_name("samples")
NO_FIVE = ["No row covers a roll of 5 on a D6."]
MESSAGES = {
    **dict.fromkeys(["auto-heading.docx", "auto-step.docx", "deleted-box.docx", "deleted-item.docx"], ()),
    **dict.fromkeys(["superscript.docx", "superscript.pdf", "symbol.docx", "last-row.pdf"], ()),
    **dict.fromkeys(["endnote.docx", "hidden-text.docx", "sideways.pdf", "shadowed-text.pdf"], NO_FIVE),
    "scan-page.pdf": ["Page 2 is a picture with no text, which cannot be checked."],
}


def results(document):
    (table,) = find_tables(document)
    return [line.result for line in table.lines]


def sentences(document):
    return [sentence.text.shown for sentence in document.sentences]


@pytest.mark.parametrize("name", MESSAGES)
def test_sample(name):
    assert [f.message for f in check_document(read_document(SAMPLES / name)).findings] == list(MESSAGES[name])


def test_a_box_in_a_cell_is_read():
    assert sentences(read_document(SAMPLES / "box-in-cell.docx"))[-1].startswith("Each raider carries")


def test_columns_that_are_drawn_apart_make_rows():
    assert results(read_document(SAMPLES / "column-order.pdf")) == ["Fog", "Rain", "Sun"]


def test_a_merged_cell_of_a_word_file_is_the_result_of_each_row():
    assert results(read_document(SAMPLES / "merged-result.docx")) == ["Fog", "Fog", "Rain", "Rain", "Wind", "Sun"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.html", "<table><tr><td>D3<td>Sky<tr><td>1<td rowspan=2>Fog<tr><td>2<tr><td>3<td>Sun</table>"),
        ("a.typ", "#table(columns: 2, table.header[D3][Sky], [1], table.cell(rowspan: 2)[Fog], [2], [3], [Sun])"),
        ("a.adoc", '[cols="1,3"]\n|===\n|D3\n|Sky\n|1\n.2+|Fog\n|2\n|3\n|Sun\n|==='),
        ("a.adoc", ",===\nD3,Sky\n1,Fog\n2,Fog\n3,Sun\n,==="),
        ("a.tex", r"\def\row#1#2{$#1$ & #2\\}\begin{tabular}{>{$}c<{$}l} D3 & Sky\\ \row{1}{Fog}\row{2}{Fog} 3 & Sun"),
    ],
)
def test_the_cells_of_a_table(name, text):
    assert results(read(text, name)) == ["Fog", "Fog", "Sun"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", b"Move ~~4~~ 6 inches."),
        ("a.html", b'Move <del>4</del> <span style="display:none">5</span> 6 inches.'),
        ("a.tex", b"\\newcommand{\\pace}{6}\nMove \\sout{4} \\pace{} inches. % or 5"),
        ("a.typ", b"#let pace = 6\nMove #strike[4] #pace inches. // or 5"),
        ("a.adoc", b":pace: 6\n\n// or 5\nMove [.line-through]#4# {pace} inches."),
        (
            "a.odt",
            formats.open_document([("paragraph", 'Move <text:span text:style-name="struck">4</text:span> 6 inches.')]),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_struck_words_are_left_out_and_values_filled_in(name, content):
    assert sentences(document_from_bytes(name, content)) == ["Move 6 inches."]


def test_a_struck_step_keeps_its_number():
    assert check("1. Move.\n2. ~~Shoot.~~\n3. Rally.").findings == ()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.typ", "#table(columns: 2, [D6], [Sky], [1-2], [Fog], ..storms, [5-6], [Sun])"),
        ("a.tex", r"\begin{tabular}{ll} D6 & Sky \\ 1--2 & Fog \\ \skull & Rain \\ 5--6 & Sun \end{tabular}"),
        ("a.txt", "Roll a D6:\n1 - 2D3 bows\n3 - A net\n4 - A rope\n5 - A lamp\n6 - A map"),
        ("a.txt", "D66\tSky\n11\tFog\n12\tRain\n13\tHail\n14\tSun"),
    ],
)
def test_a_table_that_may_be_misread_gives_only_a_note(name, text):
    assert [(finding.code, finding.severity) for finding in check(text, name).findings] == [("gap", "note")]


def test_macros_that_multiply_are_refused():
    with pytest.raises(Refusal, match="macros"):
        read(r"\def\a{" + r"\a " * 200 + r"}\a", "a.tex")


def test_a_word_that_a_pdf_broke_is_whole_and_other_control_characters_are_placed():
    text = (
        "# Guns\n\nEach gunner carries one keg of gun\x02powder, and may not run while it burns.\n" + "It rains. " * 20
    )
    assert "gunpowder" in sentences(read(text))[0]
    with pytest.raises(Refusal, match=r"Line 3 .* U\+0007"):
        read(text.replace("\x02", "\x07"))
