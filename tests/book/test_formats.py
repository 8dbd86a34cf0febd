import io
import re
from urllib.parse import unquote
from xml.etree import ElementTree

import pypdfium2
import pytest

from ruleslawyer.book.document import Chapter, Document, Paragraph
from ruleslawyer.book.writers.html import html
from ruleslawyer.book.writers.markdown import markdown
from ruleslawyer.book.writers.pdf import pdf
from tests.book.reading import Page, in_each_format, pdf_pages, rendered

AWKWARD = [
    "<script>alert(1)</script>", '#import "x"', "$x$", "a|b", "{{ x }}", "{% y %}", "Crème brûlée", "Ωμέγα λ",
    "*a* _b_ `c`", "[d](e)", "&amp; ~~f~~", "g\\h @i // j", "--- 'k'",
]  # fmt: skip


def awkward_scenario(text):
    string = text.replace("\\", "\\\\").replace('"', '\\"')
    wording = string.replace("{", "{{").replace("}", "}}")
    return f"""
    scenario "T {string}"
    players røde, μπλε
    field 24 by 24
    term "K {string}": "M {wording}"
    section "S {string}"
    "W {wording}"
    setup étape:
        choose σημαία: point by røde
    table bands(gap: real 0..9):
        gap < 5  -> "L {string}"
        gap >= 5 -> "Far"
    odds pick: if d6 > 3 then "B {string}" else "None"
    "R {wording}"
    ruling règle:
        accept no-time-limit game
    """


@pytest.mark.parametrize("text", AWKWARD)
def test_text_comes_out_as_typed(book_of, text):
    document = book_of(awkward_scenario(text))
    for form, shown in in_each_format(document).items():
        for place in "TKMSWLR":
            assert f"{place} {text}" in shown, (form, place)
        assert "røde" in shown
    source, pictures = markdown(document, "pictures")
    assert "script" not in Page(html(document)).tags | Page(rendered(source)).tags
    drawn = "".join("".join(ElementTree.fromstring(svg).itertext()) for svg in pictures.values())
    for words in (f"L {text}", f"B {text}", "σημαία"):
        assert "".join(words.split()) in "".join(drawn.split())


def plain(*texts):
    return Document("Title", "Rules", [Chapter("Title", "one", [Paragraph(text) for text in texts])])


def test_markdown_does_not_take_a_paragraph_for_a_list_or_a_heading():
    texts = ["1. First", "- dash", "+ plus", "# hash", "> quote", "===", "2) two", "1.5 inches"]
    page = Page(rendered(markdown(plain(*texts), "pictures")[0]))
    assert page.text.endswith(" ".join(texts))
    assert page.tags == {"h1", "p", "em"}


def test_letters_that_no_font_has_get_a_warning():
    assert pdf(plain("Crème, Ωμέγα, Жук, 3″ – “so”"), system_fonts=False)[1] == []
    (warning,) = pdf(plain("Crème 戦争 ไทย"), system_fonts=False)[1]
    assert "CJK and Thai" in warning
    assert "戦" in warning
    assert "è" not in warning


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_pdf_has_contents_page_numbers_and_one_page_of_quick_reference(harbour, paper, size):
    content = pdf(harbour, paper)[0]
    pages = pdf_pages(content)
    assert tuple(map(round, pypdfium2.PdfDocument(io.BytesIO(content))[0].get_size())) == size
    assert all(page.endswith(f"The Harbour Run {number}") for number, page in enumerate(pages, 1))
    assert re.search(rf"Contents .* Quick reference[ .]+{len(pages)}\b", pages[0])
    assert pages[-1].startswith("Quick reference")


def test_the_quick_reference_of_a_long_scenario_is_still_one_page(book_of):
    words = "It takes a good many words to say all that this does, and they do not fit on one line."
    moves = "".join(f'"{words}"\nevent move{n}:\n    done = true\n' for n in range(55))
    pages = pdf_pages(pdf(book_of(f"state done: bool = false\n{moves}"), "letter")[0])
    assert pages[-1].startswith("Quick reference")
    assert "Move54" in pages[-1]


def test_every_link_lands(harbour):
    for source in (html(harbour), rendered(markdown(harbour, "pictures")[0])):
        page = Page(source)
        assert len(page.links) > 20
        assert len(set(page.ids)) == len(page.ids)
        assert {unquote(link) for link in page.links} <= {f"#{name}" for name in page.ids}
