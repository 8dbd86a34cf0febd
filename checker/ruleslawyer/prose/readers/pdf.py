"""PDF files with a text layer. Letters are put back into lines and cells, and read as typed text."""

import io
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import pdfplumber
from pdfminer.layout import LTChar, LTContainer, LTItem
from pdfminer.pdfdocument import PDFEncryptionError

from ruleslawyer import clock
from ruleslawyer.prose.document import Content
from ruleslawyer.prose.readers.typed import read_typed
from ruleslawyer.sources import Source, Unreadable

_FONT_STYLES = {"bold": re.compile("bold|black|heavy|demi", re.I), "italic": re.compile("italic|oblique", re.I)}


@dataclass
class _Piece:
    """Letters that stand together on one line."""

    text: str
    left: float
    right: float
    base: float
    size: float
    styles: frozenset[str]
    bold: bool


@dataclass
class _Line:
    cells: list[list[_Piece]]

    @property
    def first(self) -> _Piece:
        return self.cells[0][0]

    @property
    def bottom(self) -> float:
        return max(cell[-1].base for cell in self.cells)

    @property
    def text(self) -> str:
        return "\t".join(" ".join(piece.text.strip() for piece in cell) for cell in self.cells)


def read_pdf(name: str, content: bytes) -> Content:
    pages = _without_margins(_pages(content))
    lines = [line for page in pages for line in page]
    letters = "".join(line.text for line in lines)
    if not letters.strip():
        raise Unreadable("This PDF has no text layer: it looks scanned. Run text recognition (OCR) on it first.")
    if letters.count("\ufffd") > len(letters) / 3:
        raise Unreadable("The fonts of this PDF do not say which letters they show. Run text recognition (OCR) on it.")
    sizes: Counter[int] = Counter()
    for line in lines:
        sizes[round(line.first.size)] += len(line.text)
    body = sizes.most_common(1)[0][0]
    ranks = sorted((size for size in sizes if size > body), reverse=True)
    steps = sorted(b.first.base - a.bottom for a, b in pairwise(lines) if b.first.base - a.bottom > body * 0.9)
    leading = min(steps[len(steps) // 4], body * 1.5) if steps else body
    written: list[str] = []
    headings: dict[int, int] = {}
    styles: set[str] = set()
    first_lines = []
    above = None
    for page in pages:
        first_lines.append(len(written))
        for line in page:
            size, text = round(line.first.size), line.text
            step = line.first.base - above.bottom if above else 0
            apart = above is None or step > leading * 1.2 * max(1, size / body) or step < 0
            stands_out = size > body or (line.first.bold and apart and text[-1] not in ".,;:")
            is_heading = stands_out and len(line.cells) == 1 and len(text) < 80 and any(map(str.isalpha, text))
            if (
                is_heading
                and not apart
                and len(written) - 1 in headings
                and above
                and above.first.size == line.first.size
            ):
                written[-1] += " " + text
            else:
                in_table = above is not None and len(above.cells) > 1 and len(line.cells) > 1
                written += ["", text] if apart and written and not in_table else [text]
            if is_heading:
                headings[len(written) - 1] = min(6, ranks.index(size) + 1 if size > body else len(ranks) + 1)
            elif len(line.cells) == 1 or (above and len(above.cells) > 1):
                styles.update(*(piece.styles for cell in line.cells for piece in cell))
            above = line
    source = Source(name, "\n".join(written))
    found = read_typed(source, headings)
    found.styles |= styles | {"underline"}  # a line under a word is a drawing, which is not read
    found.pages = [source.line_starts[line] if line < len(written) else len(source.text) for line in first_lines]
    return found


def _pages(content: bytes) -> list[list[_Line]]:
    for library in ("pdfminer", "pdfplumber"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    pages = []
    try:
        with pdfplumber.open(io.BytesIO(content)) as pdf:
            for page in pdf.pages:
                clock.tick(f"Reading page {page.page_number}")
                pages.append(_lines(_pieces(_letters(page.layout))))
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


def _letters(items: Iterable[LTItem]) -> Iterator[LTChar]:
    """The library's own list of a page's letters takes as long again to make."""
    for item in items:
        if isinstance(item, LTChar):
            yield item
        elif isinstance(item, LTContainer):
            yield from _letters(item)


@lru_cache(maxsize=4096)
def _spelled(glyph: str) -> str:
    text = re.sub(r"\(cid:\d+\)|[\x00-\x08\ud800-\udfff]", "\ufffd", glyph)
    if text.isspace():
        return " "
    return unicodedata.normalize("NFKC", text) if "ﬀ" <= text <= "ﬆ" else " ".join(text.split())


@lru_cache(maxsize=256)
def _styles_of(font: str) -> frozenset[str]:
    return frozenset(style for style, name in _FONT_STYLES.items() if name.search(font))


def _pieces(letters: Iterable[LTChar]) -> Iterator[_Piece]:
    """Letters come in the order in which they were set, which keeps the columns of a page apart."""
    piece = None
    for letter in letters:
        text = _spelled(letter.get_text())
        if not letter.upright or not text:
            continue
        if text.isspace():
            if piece and not piece.text.endswith(" "):
                piece.text += " "
            continue
        size, left, base = max(1.0, min(500.0, letter.size)), letter.x0, -letter.matrix[5]
        styles = _styles_of(str(letter.fontname))
        if piece:
            gap, spaced = (left - piece.right) / size, piece.text.endswith(" ")
            if abs(base - piece.base) < 0.6 * max(size, piece.size) and -1 < gap < (1.3 if spaced else 0.7):
                piece.text += " " + text if gap > 0.17 and not spaced else text
                piece.right = letter.x1
                piece.size = size if len(piece.text) < 4 else piece.size  # a drop capital or a bullet sets no size
                piece.styles |= styles
                piece.bold &= "bold" in styles
                continue
            yield piece
        piece = _Piece(text, left, letter.x1, base, size, styles, "bold" in styles)
    if piece:
        yield piece


def _lines(pieces: Iterable[_Piece]) -> list[_Line]:
    lines: list[_Line] = []
    for piece in pieces:
        if lines:
            line = lines[-1]
            last = line.cells[-1][-1]
            level = line.first.base - 4 * piece.size < piece.base < line.bottom + 0.6 * piece.size
            if level and piece.left > max(part.right for part in line.cells[-1]):
                line.cells.append([piece])
                continue
            under = 0 < piece.base - last.base < 1.6 * piece.size
            if under and len(line.cells) > 1 and piece.left > max(part.right for part in line.cells[-2]):
                line.cells[-1].append(piece)
                continue
        lines.append(_Line([[piece]]))
    return lines


def _without_margins(pages: list[list[_Line]]) -> list[list[_Line]]:
    """Drops page numbers and running heads, which would cut tables and sentences in two."""

    def edges(page: list[_Line]) -> list[_Line]:
        ordered = sorted(page, key=lambda line: line.first.base)
        if len(ordered) < 2:
            return []
        ends = ((ordered[0], ordered[1]), (ordered[-1], ordered[-2]))
        return [line for line, inner in ends if abs(line.first.base - inner.first.base) > 1.8 * line.first.size]

    def key(line: _Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text.lower()), round(line.first.base / 5)

    seen = Counter(key(line) for page in pages for line in edges(page))
    kept = []
    for page in pages:
        margins = [
            line
            for line in edges(page)
            if seen[key(line)] >= max(2, len(pages) / 3)
            or re.fullmatch(r"\W*(?:page )?0(?: ?(?:of|/) ?0)?\W*", key(line)[0])
        ]
        kept.append([line for line in page if not any(line is margin for margin in margins)])
    return kept
