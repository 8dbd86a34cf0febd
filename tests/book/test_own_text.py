"""The book as the writer's own text, the mission card and the designer's report."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import docx
import pdfplumber
import pytest
from PIL import Image

import ruleslawyer
from ruleslawyer.book import edition
from ruleslawyer.cli.main import run
from ruleslawyer.evidence.kinds import Searched
from ruleslawyer.findings import Check, Report
from tests.book.reading import Page, pdf_pages, rendered
from tests.book.test_mend import RULES, TEXT, word_file
from tests.book.test_tracked import worn_file

CARAVAN = Path(__file__).parent / "caravan.rules"


@pytest.fixture(autouse=True)
def ford(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ford.md").write_text(TEXT.replace("- Carry a lamp.\n", "- Carry a lamp.\n   - A small one.\n"))
    Path("ford.rules").write_text(
        RULES.format("ford.md").replace("@8", "@9").replace("@7", "@8").replace("7..8", "8..9")
    )


def printed(*arguments):
    assert run(["book", *map(str, arguments), "-o", "book.md", "--max-states", "2000"]) in (0, 1)
    return Path("book.md").read_text(encoding="utf-8")


def test_the_edits_stand_in_the_writers_text_and_are_explained_beside_it():
    book = printed("ford.rules", "--with-source")
    assert (
        "**deep and cold**. <ins>Horses \\*never\\* enter it.</ins> A raider *may wade* <ins>two steps</ins> each"
        in book
    )
    assert "- Carry a lamp.\n\n  - A small one." in book and "- Carry a rope" not in book
    assert "| 1-4 | Firm | 2/3 (66.7%) |\n| <ins>5</ins> | <ins>A slip</ins> | 1/6 (16.7%) |" in book
    assert "> How far does a raider wade?" in book and "> Left out: “Nobody swims. Carry a rope.”" in book
    assert "**May horses cross?** They may not. *(Crossing)*" in book
    assert book.index("[House rule 1]") < book.index("[Erratum 2]") < book.index("[Erratum 3]")
    assert "footing" not in book and "wading" not in book


def test_a_line_that_cites_with_an_at_sign_has_the_mended_sentence_as_its_wording():
    with Path("ford.rules").open("a") as rules:
        rules.write("action wade by anyone:    @2..3\n    pass\n")
    (move,) = ruleslawyer.Game(ruleslawyer.load("ford.rules")).legal_moves()
    assert move.wording == "A raider may wade two steps each turn, or rest."
    assert "<ins>two steps</ins>" in printed("ford.rules")


def test_a_ruling_about_the_model_does_not_reach_players():
    with Path("ford.rules").open("a") as rules:
        rules.write('"Only an example."\nruling hush:\n    accept number-mismatch footing\n')
    assert "Only an example" not in printed("ford.rules") + printed("ford.rules", "--with-source")


def test_a_word_document_keeps_its_emphasis():
    word_file()
    assert "The river is **deep and cold**." in printed("ford.rules", "--with-source")


def test_an_open_question_quotes_its_sentence():
    book = printed("ford.rules", "--with-source", "--as-written")
    assert "*“1-4 Firm”* What does a roll of 5 give?" in book and "<ins>" not in book


def test_the_errata_list_each_edit():
    assert "For “6 Swept away” read: <ins>6 \\| Swept downstream</ins>" in printed("ford.rules", "--errata")


def test_a_card_is_one_page_and_names_what_it_leaves_out():
    with Path("ford.md").open("a") as text:
        text.write("\n## Legends\n\n" + "The ford was named for a king who drowned in it long ago.\n\n" * 150)
    assert run(["book", "ford.rules", "--card", "-o", "card.pdf"]) == 0
    with pdfplumber.open("card.pdf") as card:
        (page,) = card.pages
        words = " ".join(page.extract_text(use_text_flow=True).split())
    assert "two steps" in words and "Not on this card: “Legends”." in words


def test_the_report_says_what_was_proved_and_what_no_rule_covers():
    report = printed("ford.rules", "--report")
    assert "| Proved absent | gap | footing |" in report and "“Dawn ends the game.”" in report


def test_the_report_says_how_far_a_search_went(monkeypatch):
    bounded = Check("endless", "game", "bounded", "explore", searched=Searched(games=7))
    monkeypatch.setattr(edition, "check_paths", lambda *_: Report(checks=(bounded,)))
    assert "For endless: 7 games were played at full size." in printed("ford.rules", "--report")


@pytest.mark.slow
def test_a_book_of_a_game_with_pieces_leaves_out_the_host():
    book = printed(CARAVAN, "--set", "Guard=1")
    assert "It can hold up to 1 spice." in book.replace("For each guard: it", "It") and "**March phase.**" in book
    assert "Walk" not in book and "tired* at" not in book and "One way to set up." in book


@pytest.mark.parametrize(
    ("head", "cells", "chance"),
    [("D6 to wade", ("3+", "6"), "| 3+ | 2/3 (66.7%) |"), ("2D6", ("7 or more", "12"), "| 12 | 1/36 (2.8%) |")],
)
def test_a_column_of_rolls_to_make_gets_its_chances(head, cells, chance):
    Path("a.md").write_text(f"# Wading\n\n| Water | {head} |\n| - | - |\n| Low | {cells[0]} |\n| High | {cells[1]} |\n")
    rows = "".join(
        f"    {when} -> {cell.split()[0].rstrip('+')}    @{n}\n"
        for n, when, cell in zip((2, 3), ("low", "not low"), cells, strict=True)
    )
    Path("a.rules").write_text(f'source "a.md"\nsection "Wading"\ntable needed(low: bool):\n{rows}')
    assert chance in printed("a.rules")


def test_the_texts_pictures_are_kept_and_a_missing_one_is_named(capsys):
    Image.new("RGB", (40, 30), "navy").save("the map.png")
    with Path("ford.md").open("a") as text:
        text.write("\n![The river](the%20map.png)\n\n![The hills](hills.png)\n")
    book = printed("ford.rules", "--with-source")
    assert "![The river](book-pictures/" in book and "The original has a picture here: The hills" in book
    said = capsys.readouterr()
    assert "left out: hills.png" in said.out + said.err


SKIRMISH = """
scenario "Skirmish"
source "a.md"
players red, blue
host:
    use library "inches"
    drop walk
    drop shoot
    drop fight
    const game_length = 1
    def may_deploy(p: Player, at: point) = edge_distance(at, if p == red then north else south) <= 6
section "Setting up"
"Idol"
piece mcguffin:    @1
    base 2
setup prize before forces:    @1
    move mcguffin to centre
"""


def skirmish():
    Path("a.md").write_text("# Setting up\n\nPut the idol in the centre, and each fighter near an edge.\n")
    Path("a.rules").write_text(SKIRMISH)


@pytest.mark.slow
def test_a_field_is_drawn_in_inches_and_in_the_words_of_the_text():
    skirmish()
    printed("a.rules")
    (picture,) = Path("book-pictures").iterdir()
    drawn = " ".join(" ".join(ElementTree.parse(picture).getroot().itertext()).split())
    assert all(each in drawn for each in ("48″", "Player 1’s fighter", "Idol", "Where each side may set up"))
    assert not re.search("red|blue|mcguffin|model", drawn, re.I)


@pytest.mark.parametrize("text", ["<script>x</script> &amp;", '#import "x" $y$', "{{ x }} *a* _b_ `c` [d](e) g\\h @i"])
def test_the_writers_words_stay_words_in_every_form_and_format(text):
    made = docx.Document()
    made.add_heading(f"H {text}", 1)
    made.add_paragraph(f"P {text} ends. Then rest.")
    for cell, words in zip(made.add_table(2, 2)._cells, ("Name", "Effect", "One", f"C {text}"), strict=True):
        cell.text = words
    made.save("a.docx")
    string = text.replace("\\", "\\\\").replace('"', '\\"')
    wording = string.replace("{", "{{").replace("}", "}}")
    Path("a.rules").write_text(
        f'source "a.docx"\nsection "H {string}"\n"Q {wording}?"\nruling change:\n    add @2 "A {wording}"\n'
    )
    for form, places in (("--with-source", "HPCQA"), ("--card", "HPCA"), ("--errata", "QA"), ("--report", "PC")):
        assert run(["book", "a.rules", form, "-o", "b.html", "-o", "b.md", "-o", "b.pdf"]) == 0
        pages = [Page(Path("b.html").read_text("utf-8")), Page(rendered(Path("b.md").read_text("utf-8")))]
        assert not any("script" in page.tags for page in pages)
        for shown in (*(page.text for page in pages), " ".join(pdf_pages(Path("b.pdf").read_bytes()))):
            assert all(f"{x} {text}".replace(" ", "") in shown.replace(" ", "") for x in places), (form, shown)
    assert run(["mend", "a.rules", "-o", "b.docx"]) == 0
    mended = docx.Document("b.docx")
    assert mended.element.body.xpath(".//w:ins//w:t/text()") == [f" A {text}"]
    assert [comment.text for comment in mended.comments] == [f"Erratum: Q {text}?"]


@pytest.mark.slow
def test_the_same_input_gives_the_same_bytes_in_every_form_and_format(tmp_path):
    worn_file()
    skirmish()
    commands = [
        ["book", name, form, *(x for suffix in ("pdf", "html", "md") for x in ("-o", f"{name[0]}{form}.{suffix}"))]
        for name, forms in (("ford.rules", ("--errata", "--report")), ("a.rules", ()))
        for form in ("--with-source", "--card", *forms)
    ]
    commands += [["mend", "ford.rules", "-o", "new.docx"], ["mend", "a.rules", "-o", "new.md"]]
    commands += [["check", "ford.docx", "--annotate", "notes.docx"]]
    script = f"from ruleslawyer.cli.main import run\nassert all(run(each) in (0, 1) for each in {commands})"
    inputs, made = [each for each in tmp_path.iterdir() if each.is_file()], []
    for seed, zone in (("1", "UTC0"), ("2", "JST-9")):
        (folder := tmp_path / seed).mkdir()
        for each in inputs:
            shutil.copy(each, folder)
        changed = {"PYTHONHASHSEED": seed, "TZ": zone}
        subprocess.run([sys.executable, "-c", script], cwd=folder, env=os.environ | changed, check=True)
        made.append({x.relative_to(folder): x.read_bytes() for x in folder.rglob("*") if x.is_file()})
    assert len(made[0]) >= len(inputs) + 21
    assert [name for name in made[0] | made[1] if made[0].get(name) != made[1].get(name)] == []


def test_the_words_in_a_drawing_reach_the_pdf():
    Path("map.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 99 40"><text y="20" font-family="Arial">Weir</text></svg>'
    )
    with Path("ford.md").open("a") as text:
        text.write("\n![](map.svg)\n")
    assert run(["book", "ford.rules", "-o", "book.pdf", "--with-source"]) == 0
    assert "Weir" in " ".join(pdf_pages(Path("book.pdf").read_bytes()))


CAMP = """
players red, blue
areas gate, yard
pieces 1 Guard for each Player
setup usual:
    deploy Guard of red to gate by red
option night:
    setup ambush:
        deploy Guard of blue to yard by blue
        require {}
"""


@pytest.mark.parametrize("form", [[], ["--card"]])
def test_the_writer_is_told_of_a_setup_that_could_not_be_drawn(form, capsys):
    Path("camp.rules").write_text(CAMP.format("false"))
    printed("camp.rules", *form)
    assert capsys.readouterr().err.splitlines() == [
        "warning: camp.rules gets no picture of the setup “Night”, since random tries found no legal one."
    ]


def test_an_option_that_is_set_to_false_is_not_drawn(capsys):
    Path("camp.rules").write_text(CAMP.format("true"))
    assert "Night: one way to set up" in printed("camp.rules")
    assert "Night: one way to set up" not in printed("camp.rules", "--set", "night=false")
    assert not capsys.readouterr().err
