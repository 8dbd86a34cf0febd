"""OpenDocument text, as LibreOffice saves it: without what is deleted, hidden or struck out."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from odfdo import Document, Element

from ruleslawyer import clock
from ruleslawyer.prose.document import Content
from ruleslawyer.prose.readers.marked import STRUCK_ITEM, letter_marker, whole_number
from ruleslawyer.prose.readers.office import WIDEST_CELL, Line, Run, cell_of, content_of, opened, styles_of, words_of
from ruleslawyer.sources import Unreadable

_CHARACTERS = {"text:tab": "\t", "text:line-break": "\n", "text:s": " "}
_UNSEEN = ("text:tracked-changes", "office:annotation", "text:note-citation", "text:hidden-text", "text:number")
_ASIDES = ("draw:frame", "draw:custom-shape", "draw:g", "draw:a", "text:note")
_STYLES = {"fo:font-weight": "bold", "fo:font-style": "italic", "style:text-underline-style": "underline"}
_OFF = (None, "normal", "none")


def read_open_document(name: str, content: bytes) -> Content:
    try:
        with opened(content) as archive:
            if b"encryption-data" in archive.read("META-INF/manifest.xml"):
                raise Unreadable("This file is locked with a password. Save a copy without one.")
        document = Document(io.BytesIO(content))
        body, reader = document.body, _Reader([document.styles.root, document.content.root])
    except Unreadable:
        raise
    except Exception:  # the archive, XML and package layers each fail in their own ways
        raise Unreadable("This file is damaged, or is not an .odt file. Save it again as .odt.") from None
    lines = list(reader.lines(body))
    for note in reader.notes:
        lines += reader.lines(note)
    return content_of(name, lines, reader.anchors, reader.styles)


def _get(element: Element, name: str) -> str | None:
    return element.get_attribute_string(name)


def _within(element: Element, *tags: str) -> Iterator[Element]:
    """Looks through groups, such as that of a table's heading rows."""
    for child in element.children:
        yield from [child] if child.tag in tags else _within(child, *tags)


@dataclass
class _List:
    style: str | None
    counts: dict[int, int] = field(default_factory=dict)


class _Reader:
    def __init__(self, roots: list[Element]) -> None:
        def named(tag: str) -> dict[str | None, Element]:
            return {_get(style, "style:name"): style for root in roots for style in root.get_elements(f"//{tag}")}

        self._styles, self._formats = named("style:style"), named("text:list-style")
        self._looks: dict[str | None, dict[str, str]] = {}
        self._lists: dict[str | None, _List] = {}
        """By their ids, and the last one of each style by that."""
        self._marker = ""
        self._tables = 0
        self._boxes: list[Element] = []
        self.notes: list[Element] = []
        self.anchors: set[str] = set()
        self.styles: set[str] = set()

    def lines(self, parent: Element, depth: int = 0, items: _List | None = None) -> Iterator[Line]:
        for element in parent.children:
            clock.tick()
            if element.tag in ("text:p", "text:h"):
                line = self._paragraph(element, depth)
                yield from [line] if line.cells[0].strip() else []
            elif element.tag == "text:list":
                yield from self._list(element, depth + 1, items)
            elif element.tag == "table:table":
                yield from self._table(element)
            elif element.tag not in _UNSEEN and _get(element, "text:display") != "none":
                yield from self.lines(element, depth, items)
            boxes, self._boxes = self._boxes, []
            yield from chain.from_iterable(map(self.lines, boxes))

    def _list(self, element: Element, depth: int, items: _List | None) -> Iterator[Line]:
        if items is None:
            style = _get(element, "text:style-name")
            goes_on = style if _get(element, "text:continue-numbering") == "true" else None
            items = self._lists.get(_get(element, "text:continue-list") or goes_on or "") or _List(style)
            self._lists[style] = self._lists[_get(element, "xml:id")] = items
        levels = self._formats[items.style].children if items.style in self._formats else []
        level = next((level for level in levels if _get(level, "text:level") == str(depth)), element)
        for item in element.children:
            if item.tag == "text:list-item" and [child.tag for child in item.children[:1]] != ["text:list"]:
                last = items.counts.get(depth, whole_number(_get(level, "text:start-value"), 1) - 1)
                number = whole_number(_get(item, "text:start-value"), last + 1)
                items.counts = {above: n for above, n in items.counts.items() if above < depth} | {depth: number}
                markers = {"1": f"{number}.", "a": letter_marker(number)}
                self._marker = markers.get((_get(level, "style:num-format") or "").lower(), "-")
            yield from self.lines(item, depth, items)

    def _table(self, table: Element) -> Iterator[Line]:
        rows = [row.children for row in _within(table, "table:table-row")]
        cells = [cell for row in rows for cell in row]
        if all(len(row) < 2 for row in rows) or any(part.tag == "table:table" for c in cells for part in c.children):
            yield from chain.from_iterable(map(self.lines, cells))
            return
        self._tables += 1
        reach: dict[int, int] = {}
        for index, row in enumerate(rows):
            styles, line = set(self.styles), Line([], table=self._tables)
            for cell in row:
                parts = [self._paragraph(paragraph, 0) for paragraph in _within(cell, "text:p", "text:h")]
                line.runs = [*line.runs, *(run for part in parts for run in part.runs)]
                line.links += tuple(link for part in parts for link in part.links)
                for _ in range(min(WIDEST_CELL, whole_number(_get(cell, "table:number-columns-repeated"), 1))):
                    column = len(line.cells)
                    if reach.get(column, 0) > index:
                        line.merged += (column,)
                    else:
                        reach[column] = index + whole_number(_get(cell, "table:number-rows-spanned"), 1)
                    line.cells.append("" if cell.tag == "table:covered-table-cell" else cell_of(parts))
            if index == 0:
                self.styles = styles
            if any(line.cells):
                yield line

    def _look(self, name: str | None) -> dict[str, str]:
        """A style's properties, with those that it inherits."""
        if name not in self._looks:
            self._looks[name] = {}  # styles may be based on each other in a ring
            if (style := self._styles.get(name)) is not None:
                look = dict(self._look(_get(style, "style:parent-style-name")))
                for part in style.get_elements("style:text-properties"):
                    look |= part.attributes
                self._looks[name] = look | ({"title": "1"} if name in ("Title", "Contents_20_Heading") else {})
        return self._looks[name]

    def _paragraph(self, paragraph: Element, depth: int) -> Line:
        look = self._look(_get(paragraph, "text:style-name"))
        level = whole_number(_get(paragraph, "text:outline-level"), 1) if paragraph.tag == "text:h" else "title" in look
        links: list[str] = []
        found = list(self._runs(paragraph, look, links))
        runs = [run for run in found if run]
        styles, all_bold = styles_of(() if level else runs)
        self.styles |= styles
        marker, self._marker, words = self._marker, "", words_of(runs)
        words = STRUCK_ITEM if None in found and marker and not level and not words.strip() else words
        return Line([words], int(level), marker, depth, all_bold, links=tuple(links), runs=runs)

    def _runs(self, element: Element, look: dict[str, str], links: list[str]) -> Iterator[Run | None]:
        """`None` stands for words that are hidden or struck out."""

        def run(words: str) -> Run | None:
            if look.get("text:display") == "none" or look.get("style:text-line-through-style") not in _OFF:
                return None
            styles = frozenset(style for name, style in _STYLES.items() if look.get(name) not in _OFF)
            return Run(words, styles, bool(re.match("super|[1-9]", look.get("style:text-position", ""))))

        yield run(re.sub(r"[ \t\n]+", " ", element.text))
        for child in element.children:
            if child.tag in _CHARACTERS:
                yield run(_CHARACTERS[child.tag])
            elif child.tag in _ASIDES:
                (self.notes if child.tag == "text:note" else self._boxes).append(child)
            elif child.tag not in _UNSEEN:
                self.anchors.add(_get(child, "text:name") or "")
                # A target such as "#Tides|outline" is no bookmark.
                links += re.findall(r"^#([^|%]+)$", _get(child, "xlink:href") or "")
                yield from self._runs(child, look | self._look(_get(child, "text:style-name")), links)
            yield run(re.sub(r"[ \t\n]+", " ", child.tail or ""))
