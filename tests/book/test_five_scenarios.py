"""The books and cards of the five scenarios. tests/rules checks them, so that is left out here."""

import re

import pytest

from ruleslawyer.book import edition
from ruleslawyer.book.compose import compose
from ruleslawyer.book.writers.html import html
from ruleslawyer.book.writers.pdf import pdf
from ruleslawyer.findings import Report
from ruleslawyer.project.settings import Settings
from ruleslawyer.prose.citations.resolve import resolve
from tests.book.reading import Page, pdf_pages, rendered
from tests.support import RULES

pytestmark = pytest.mark.slow
NAMES = ("heist", "stealth-raid", "random-battle", "grab-the-cache", "search-for-spuck")


@pytest.fixture(scope="module")
def printed():
    """By name and form."""
    settings, made = Settings(), {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(edition, "check_paths", lambda *_: Report())
        for name in NAMES:
            manuscripts = edition.read_manuscripts([RULES / f"{name}.rules"], settings)
            (own,) = edition.editions(manuscripts, settings, with_causes=[False])
            texts = {own.prefix: resolve(manuscripts[0].scenario(), settings.sources, settings.read).present}
            made |= {(name, form): compose([own], form=form, texts=texts) for form in ("rules", "card")}
    return made


def retelling(name):
    return Page(rendered((RULES / f"{name}.md").read_text(encoding="utf-8"))).text


def words(text):
    return sum(bool(re.search("[A-Za-z]", word)) for word in text.split())


def test_the_books_are_short(printed):
    """Every word on a page counts, even in a picture or at the foot."""
    pages = {name: pdf_pages(pdf(printed[name, "rules"])[0]) for name in NAMES}
    assert sum(map(len, pages.values())) <= 24
    assert sum(words(page) for own in pages.values() for page in own) <= 1.5 * sum(words(retelling(x)) for x in NAMES)


@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize("name", NAMES)
def test_a_card_is_one_page_with_every_rule(printed, name, paper):
    (page,) = pdf_pages(pdf(printed[name, "card"], paper)[0])
    assert all(each in page for each in ("Setting up", "way to set up", "Sequence of play", "Who wins"))
    assert "Not on this card" not in page
    assert all(heading in page for heading in re.findall("^#+ (.*)", (RULES / f"{name}.md").read_text(), re.M))


@pytest.mark.parametrize("form", ["rules", "card"])
@pytest.mark.parametrize("name", NAMES)
def test_no_name_from_the_model_reaches_a_player(printed, name, form):
    rules = (RULES / f"{name}.rules").read_text(encoding="utf-8")
    code, wordings = re.sub(r'"[^"]*"|#.*', "", rules), " ".join(re.findall(r'"[^"]*"', rules))
    declared = re.findall(r"^ *(?:players|pieces?|piles|type|route|state|option) ([^:\n@]*)", code, re.M)
    names = {*re.findall(r"\w+_\w+", code), *re.findall(r"[A-Za-z]{3,}", " ".join(declared))}
    shown, written = Page(html(printed[name, form])).text.lower(), f"{retelling(name)} {wordings}".lower()
    leaked = {x for x in map(str.lower, names) if re.search(rf"\b{x}\b", shown) and x not in written}
    assert leaked <= {"each", "when", "player"}


def test_each_battle_is_drawn_and_has_its_chance(printed):
    book = Page(html(printed["random-battle", "rules"])).text
    assert book.count(": one way to set up.") == 6
    assert "Equal Head to Head 1/10 (10%) 1 Prepared Attack 9/50 (18%)" in book
    assert "In partial cover 4 or more 1/2 (50%)" in Page(html(printed["stealth-raid", "card"])).text
