"""Tracked changes in Word files as they are after months of editing."""

import io
import re
import zipfile
from itertools import pairwise
from pathlib import Path
from random import Random

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

from ruleslawyer.cli.main import run
from ruleslawyer.mend.revision import passages
from ruleslawyer.prose.read import document_from_bytes
from tests.book.reading import Page

BY_EDITOR = 'w:author="Editor" w:date="2020-01-01T00:00:00Z"'
OURS = "[@w:author='ruleslawyer']"
BODY = f"""
<w:p><w:bookmarkStart w:id="1" w:name="river"/>[The river is ]<w:del w:id="2" {BY_EDITOR}><w:r><w:delText>warm
</w:delText></w:r></w:del><w:ins w:id="3" {BY_EDITOR}>[deep and very cold. Fish live]</w:ins>[ in it. A raider wades ]
<w:r><w:rPr><w:b/><w:rPrChange w:id="4" {BY_EDITOR}><w:rPr/></w:rPrChange></w:rPr><w:t>one short step</w:t></w:r>
[ each turn.]<w:bookmarkEnd w:id="1"/></w:p>
<w:p>[Look at ]<w:hyperlink w:anchor="river">[the map.]</w:hyperlink>[ Read page ]
<w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText>PAGEREF river</w:instrText></w:r>
<w:r><w:fldChar w:fldCharType="separate"/></w:r>[12]<w:r><w:fldChar w:fldCharType="end"/></w:r>
[ first. Then rest.]</w:p>
<w:p>[Horses are ]<w:sdt><w:sdtContent>[slow]</w:sdtContent></w:sdt>[ here.]<w:r><w:footnoteReference w:id="9"/></w:r>
[ Mules ]<w:r><w:rPr><w:vanish/></w:rPr><w:t>secretly </w:t></w:r>[are not.]</w:p>
<w:p>[Carry a lamp.]</w:p>
"""
ROWS = [("D6", "Footing"), ("1-4", "Firm ground"), ("6", "Swept away")]
EDITS = """
    reword @1 "The river is deep and cold."
    add @1 "It is wide."
    strike @2
    reword @3 "A raider wades two steps each turn."
    add @4 "It shows the ford."
    strike @5
    reword @7 "Horses are fast here."
    add @7 "So are dogs."
    reword @8 "Mules swim."
    strike @9
    add @11 "5 | A slip"
    reword @12 "6 | Swept downstream"
"""
MENDED = (
    "The river is deep and cold. It is wide. A raider wades two steps each turn. Look at the map. It shows the ford. "
    "Then rest. Horses are fast here. So are dogs. Mules swim. D6 Footing 1-4 Firm ground 5 A slip 6 Swept downstream"
)


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def split_runs(words, random):
    """Word cuts a run wherever someone once typed, or its spelling check stopped."""
    cuts = sorted({0, len(words), *random.sample(range(len(words)), len(words) // 5)})
    runs = (f'<w:r><w:t xml:space="preserve">{words[a:b]}</w:t></w:r>' for a, b in pairwise(cuts))
    return "".join(each + '<w:proofErr w:type="spellStart"/>' * (random.random() < 0.3) for each in runs)


def worn_file(seed=0):
    random, made, picture = Random(seed), docx.Document(), io.BytesIO()
    heading = made.add_heading("Crossing", 1)
    body = re.sub(r"\[(.*?)\]", lambda found: split_runs(found[1], random), BODY.replace("\n", ""))
    for paragraph in reversed(parse_xml(f"<w:body {nsdecls('w')}>{body}</w:body>")):
        heading._p.addnext(paragraph)
    Image.new("RGB", (60, 40), "navy").save(picture, "png")
    made.paragraphs[-1].runs[-1].add_picture(picture)
    made.add_comment(made.paragraphs[1].runs[0], "Is it?", "Editor")
    note = f'<w:footnotes {nsdecls("w")}><w:footnote w:id="9"><w:p/></w:footnote></w:footnotes>'.encode()
    notes = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, note, made.part.package)
    made.part.relate_to(notes, RELATIONSHIP_TYPE.FOOTNOTES)
    table = made.add_table(0, 2)
    for row in ROWS:
        for cell, words in zip(table.add_row().cells, row, strict=True):
            first, _, rest = words.partition(" ")
            cell.paragraphs[0].add_run(first).italic = bool(rest)
            cell.paragraphs[0].add_run(f" {rest}".rstrip())
    made.save("ford.docx")
    Path("ford.rules").write_text(f'source "ford.docx"\nsection "Crossing"\n"Why?"\nruling change:{EDITS}')


def mended(seed=0):
    worn_file(seed)
    assert run(["mend", "ford.rules", "-o", "new.docx"]) == 0
    return docx.Document("new.docx")


def without_our(kind, file):
    body = file.element.body
    for path in (f".//w:tr[w:trPr/w:{kind}{OURS}]", f".//w:{kind}{OURS}"):
        for element in body.xpath(path):
            element.getparent().remove(element)
    return body


def looks(body):
    """Each letter, picture and field, with its format and the other people's changes that hold it."""
    found = []
    for each in body.xpath(".//w:r/*[not(self::w:rPr or self::w:commentReference)]"):
        own = each.getparent()
        look = [x.tag for x in own.xpath("w:rPr//* | ancestor::w:hyperlink | ancestor::*[@w:author='Editor']")]
        found += [(letter, look) for letter in each.text or [each.tag]]
    return found


@pytest.mark.parametrize("seed", range(4))
def test_rejecting_our_changes_gives_back_the_source(seed):
    rejected = without_our("ins", mended(seed))
    assert looks(rejected) == looks(docx.Document("ford.docx").element.body)


@pytest.mark.parametrize("seed", range(4))
def test_accepting_them_gives_the_text_of_the_book(seed):
    file = mended(seed)
    without_our("del", file)
    file.save("accepted.docx")
    accepted = document_from_bytes("accepted.docx", Path("accepted.docx").read_bytes())
    assert " ".join(each.shown for each in passages(accepted)) == f"Crossing {MENDED}"
    assert run(["book", "ford.rules", "--with-source", "-o", "book.html"]) == 0
    assert MENDED in Page(Path("book.html").read_text(encoding="utf-8"), ("style", "aside", "svg")).text


def test_all_else_in_the_file_is_kept():
    file = mended()
    with zipfile.ZipFile("ford.docx") as old, zipfile.ZipFile("new.docx") as new:
        changed = {name for name in old.namelist() if old.read(name) != new.read(name)}
    assert changed == {"word/document.xml", "word/comments.xml"}
    assert [each.text for each in file.comments if each.author == "Editor"] == ["Is it?"]
    numbers = file.element.body.xpath(".//*[@w:author]/@w:id")
    assert len(set(numbers)) == len(numbers)
    assert without_our("del", file).xpath(".//w:drawing")


def test_a_field_goes_with_its_sentence():
    """Word would fill it in again."""
    assert not without_our("del", mended()).xpath(".//w:fldChar | .//w:instrText")


def test_a_new_sentence_comes_after_the_link_or_the_footnote_of_the_last():
    body = mended().element.body
    assert not body.xpath(f".//w:hyperlink//w:ins | .//w:ins{OURS}//w:rPrChange")
    assert body.xpath(".//w:footnoteReference/following::w:t")[0].text == " So are dogs."


def test_the_book_has_its_picture_and_the_emphasis_in_its_cells():
    worn_file()
    assert run(["book", "ford.rules", "--with-source", "-o", "book.md"]) == 0
    assert "| 1-4 | *Firm* ground |" in Path("book.md").read_text(encoding="utf-8")
    (picture,) = Path("book-pictures").iterdir()
    assert "data:image/png" in picture.read_text()
