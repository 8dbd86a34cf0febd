"""The letters of a PDF, gathered into pieces of lines."""

import io
import logging
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

import pdfplumber
from pdfminer.layout import LTChar, LTContainer, LTImage, LTItem, LTPage
from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdftypes import dict_value, stream_value

from ruleslawyer import clock
from ruleslawyer.prose.text import PRIVATE_SYMBOLS, RAISED
from ruleslawyer.sources import Unreadable

_FONT_STYLES = {"bold": re.compile("bold|black|heavy|demi", re.I), "italic": re.compile("italic|oblique", re.I)}


class _Letter(NamedTuple):
    text: str
    left: float
    right: float
    base: float
    size: float
    font: str


@dataclass
class Piece:
    """Letters that stand together on one line."""

    text: str
    left: float
    right: float
    base: float
    size: float
    styles: frozenset[str]
    bold: bool
    spaces: dict[int, tuple[float, float]] = field(default_factory=dict)
    """For each word but the first, by its place in `text`: where the space before it starts and ends."""

    def cut(self, place: int) -> "tuple[Piece, Piece]":
        right, left = self.spaces[place]
        later = {other - place: ends for other, ends in self.spaces.items() if other > place}
        first = replace(self, text=self.text[:place], right=right, spaces={})
        return first, replace(self, text=self.text[place:], left=left, spaces=later)


@dataclass
class Page:
    upright: list[Piece]
    turned: list[list[Piece]]
    """What reads upwards, and what reads downwards."""
    height: float
    is_picture: bool


def pages_of(content: bytes) -> list[Page]:
    for library in ("pdfminer", "pdfplumber"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    pages = []
    try:
        with pdfplumber.open(io.BytesIO(content)) as pdf:
            # Letters that are saved as outlines take minutes to go through, and give nothing.
            has_letters = any(_has_fonts(page.page_obj.resources, set()) for page in pdf.pages)
            for page in pdf.pages:
                clock.tick(f"Reading page {page.page_number}")
                pages.append(_page(page.layout) if has_letters else Page([], [], page.height, is_picture=True))
                page.close()
    except clock.OutOfTime:
        raise
    except Exception as error:  # damage shows as any kind of error, from deep inside the library
        if any(isinstance(cause, PDFEncryptionError) for cause in (error, *error.args)):
            raise Unreadable("This PDF is locked with a password. Save a copy without one.") from None
        pages = []
    if not pages:
        raise Unreadable("This PDF is damaged, or is not a PDF. Export it again.")
    return pages


def _has_fonts(resources: object, seen: set[int]) -> bool:
    named = dict_value(resources)
    if dict_value(named.get("Font")):
        return True
    for drawing in map(stream_value, dict_value(named.get("XObject")).values()):
        if id(drawing) not in seen:
            seen.add(id(drawing))
            if _has_fonts(drawing.get("Resources"), seen):
                return True
    return False


def _page(layout: LTPage) -> Page:
    ways: list[list[_Letter]] = [[], [], []]
    pictured = 0.0
    for item in _items(layout):
        if isinstance(item, LTImage):
            pictured += item.width * item.height
        elif isinstance(item, LTChar) and (text := _spelled(item.get_text())):
            across, up, _, _, x, y = item.matrix
            font = str(item.fontname)
            if item.upright and abs(across) > abs(up) / 100:
                ways[0].append(_Letter(text, item.x0, item.x1, -y, item.size, font))
            elif abs(across) <= abs(up) / 100 and up > 0:
                ways[1].append(_Letter(text, item.y0, item.y1, x, item.width, font))
            elif abs(across) <= abs(up) / 100:
                ways[2].append(_Letter(text, -item.y1, -item.y0, -x, item.width, font))
    upright, *turned = (list(_pieces(_without_shadows(letters))) for letters in ways)
    return Page(upright, turned, layout.height, pictured > layout.width * layout.height / 4)


def _items(items: Iterable[LTItem]) -> Iterator[LTItem]:
    """The library's own list of a page's letters takes as long again to make."""
    for item in items:
        if isinstance(item, LTContainer):
            yield from _items(item)
        else:
            yield item


@lru_cache(maxsize=4096)
def _spelled(glyph: str) -> str:
    text = re.sub(r"\(cid:\d+\)|[\x00-\x08\ud800-\udfff]", "\ufffd", glyph).translate(PRIVATE_SYMBOLS)
    if text.isspace():
        return " "
    return unicodedata.normalize("NFKC", text) if "ﬀ" <= text <= "ﬆ" else " ".join(text.split())


@lru_cache(maxsize=256)
def _styles_of(font: str) -> frozenset[str]:
    return frozenset(style for style, name in _FONT_STYLES.items() if name.search(font))


def _without_shadows(letters: Iterable[_Letter]) -> Iterator[_Letter]:
    """A shadow, an outline or a false bold draws each letter again, almost in the same place."""
    drawn: defaultdict[tuple[str, int, int], list[_Letter]] = defaultdict(list)
    for letter in letters:
        column, row = int(letter.left // 16), int(letter.base // 16)
        across, down = min(0.7 * (letter.right - letter.left), letter.size / 4, 4), min(letter.size / 4, 4)
        is_again = any(
            abs(other.left - letter.left) < across
            and abs(other.base - letter.base) < down
            and other.size == letter.size
            for other in drawn.get((letter.text, column, row), ())
        )
        if not is_again:
            for x in {int((letter.left - 4) // 16), int((letter.left + 4) // 16)}:
                for y in {int((letter.base - 4) // 16), int((letter.base + 4) // 16)}:
                    drawn[letter.text, x, y].append(letter)
            yield letter


def _pieces(letters: Iterable[_Letter]) -> Iterator[Piece]:
    """Letters come in the order in which they were set, which keeps the columns of a page apart."""
    piece = None
    for text, left, right, base, size, font in letters:
        if text.isspace():
            if piece and not piece.text.endswith(" "):
                piece.text += " "
            continue
        size, styles = max(1.0, min(500.0, size)), _styles_of(font)
        if piece:
            gap, spaced = (left - piece.right) / size, piece.text.endswith(" ")
            if abs(base - piece.base) < 0.6 * max(size, piece.size) and -1 < gap < (1.3 if spaced else 0.7):
                is_raised = base < piece.base - 0.2 * piece.size and size < 0.9 * piece.size
                if is_raised and piece.text[-1].isdigit():
                    text = text.translate(RAISED)  # a footnote's 1 after a 6 must not make 61
                elif spaced or gap > 0.17:
                    piece.text += "" if spaced else " "
                    piece.spaces[len(piece.text)] = piece.right, left
                piece.text += text
                piece.right = right
                # A drop capital or a bullet sets no size.
                piece.size = size if len(piece.text) < 4 and not is_raised else piece.size
                piece.styles |= styles
                piece.bold &= "bold" in styles
                continue
            yield piece
        piece = Piece(text, left, right, base, size, styles, "bold" in styles)
    if piece:
        yield piece
