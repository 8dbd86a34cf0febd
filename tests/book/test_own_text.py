"""The book as the writer's own text, the mission card and the designer's report."""

from pathlib import Path

import pdfplumber
import pytest

import ruleslawyer
from ruleslawyer.cli.main import run
from tests.book.test_mend import RULES, TEXT, word_file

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
    assert "**House rule 2.** *May horses cross?* They may not." in book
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
    assert "*“1-4 Firm”* What does 5 give?" in book and "<ins>" not in book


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


@pytest.mark.slow
def test_a_book_of_a_game_with_pieces_leaves_out_the_host():
    book = printed(CARAVAN, "--set", "Guard=1")
    assert "It can hold up to 1 spice." in book.replace("For each guard: it", "It") and "**March phase.**" in book
    assert "Walk" not in book and "tired* at" not in book and "One way in which the game may begin." in book
