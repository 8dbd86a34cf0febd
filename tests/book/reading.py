"""A book's text as a reader sees it, in each format."""

import io
from html.parser import HTMLParser

import pypdfium2
from markdown_it import MarkdownIt

from ruleslawyer.book.writers.html import html
from ruleslawyer.book.writers.markdown import markdown
from ruleslawyer.book.writers.pdf import pdf

_INLINE = {"a", "ins", "b", "i", "em", "strong", "code", "span"}


class Page(HTMLParser):
    def __init__(self, source, skipping=("style",)):
        super().__init__()
        self.pieces, self.tags, self.ids, self.links = [], set(), [], []
        self._skipping, self._depth = skipping, 0
        self.feed(source)
        self.text = " ".join("".join(self.pieces).split())

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self.tags.add(tag)
        self.ids += [given["id"]] if "id" in given else []
        self.links += [given["href"]] if tag == "a" and "href" in given else []
        self._depth += tag in self._skipping
        self.pieces.append("" if tag in _INLINE else " ")

    def handle_endtag(self, tag):
        self._depth -= tag in self._skipping
        self.pieces.append("" if tag in _INLINE else " ")

    def handle_data(self, data):
        if not self._depth:
            self.pieces.append(data)


def rendered(text):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)


def pdf_pages(content):
    return [
        " ".join(page.get_textpage().get_text_range().split()) for page in pypdfium2.PdfDocument(io.BytesIO(content))
    ]


def on_screen(document):
    """With every fold open."""
    return Page(html(document)).text


def in_print(document):
    return Page(html(document), ("style", "details", "nav")).text


def in_each_format(document):
    return {
        "html": on_screen(document),
        "md": Page(rendered(markdown(document, "pictures")[0])).text,
        "pdf": " ".join(pdf_pages(pdf(document)[0])),
    }
