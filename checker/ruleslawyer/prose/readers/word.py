"""Word files, as a reader of the finished text sees them: without what is deleted, hidden or struck out."""

import re
from collections.abc import Iterator
from typing import Any

from ruleslawyer import clock
from ruleslawyer.prose.document import Content
from ruleslawyer.prose.readers.marked import STRUCK_ITEM, whole_number
from ruleslawyer.prose.readers.office import WIDEST_CELL, Line, Run, cell_of, content_of, styles_of, words_of
from ruleslawyer.prose.readers.word_xml import OFF, Counters, W, children, indexed, name_of, trees_of, value
from ruleslawyer.prose.text import SYMBOL_FONT
from ruleslawyer.sources import Unreadable

_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_STYLES = {"b": "bold", "i": "italic", "u": "underline"}


def read_word(name: str, content: bytes) -> Content:
    try:
        trees = trees_of(content)
    except Unreadable:
        raise
    except Exception:  # the archive, XML and package layers each fail in their own ways
        raise Unreadable("This Word file is damaged, or is not a .docx file. Save it again as .docx.") from None
    reader = _Reader(trees.get("styles"), trees.get("numbering"))
    body, *notes = (trees.get(kind) for kind in ("body", "footnotes", "endnotes"))
    lines = [line for tree in (body, *notes) if tree is not None for line in reader.lines(tree)]
    if not lines and body is not None and body.find(f".//{W}drawing") is not None:
        raise Unreadable("This Word file holds only pictures, as a scanned one does. Run text recognition (OCR) on it.")
    return content_of(name, lines, reader.anchors, reader.styles)


class _Reader:
    def __init__(self, styles: Any, numbering: Any) -> None:
        self._styles = indexed(styles, "style", "styleId")
        self._looks: dict[str | None, dict[str, str]] = {}
        self._counters = Counters(numbering)
        self._tables = 0
        self.anchors = {"_top"}
        self.styles: set[str] = set()

    def lines(self, parent: Any) -> Iterator[Line]:
        self.anchors.update(mark.get(W + "name", "") for mark in parent.iter(W + "bookmarkStart"))
        for element in children(parent, "p", "tbl"):
            clock.tick()
            if name_of(element) == "tbl":
                yield from self._table(element)
                continue
            line = self._paragraph(element)
            if line.cells[0].strip():
                yield line
            yield from self._boxes(element)

    def _boxes(self, paragraph: Any) -> Iterator[Line]:
        for box in paragraph.iter(W + "txbxContent"):
            if next(box.iterancestors(W + "p")) is paragraph:
                yield from self.lines(box)

    def _table(self, table: Any) -> Iterator[Line]:
        rows = [(row, list(children(row, "tc"))) for row in children(table, "tr")]
        cells = [cell for _, own in rows for cell in own]
        if all(len(own) < 2 for _, own in rows) or any(next(children(c, "tbl"), None) is not None for c in cells):
            yield from (line for cell in cells for line in self.lines(cell))
            return
        self._tables += 1
        for index, (row, own) in enumerate(rows):
            styles = set(self.styles)
            line = Line([""] * min(WIDEST_CELL, whole_number(value(row, "trPr", "gridBefore"), 0)), table=self._tables)
            for cell in own:
                parts = [self._paragraph(paragraph) for paragraph in children(cell, "p")]
                if value(cell, "tcPr", "vMerge") in ("", "continue"):
                    line.merged += (len(line.cells),)
                line.cells.append(cell_of(parts))
                line.cells += [""] * min(WIDEST_CELL, whole_number(value(cell, "tcPr", "gridSpan"), 1) - 1)
                line.runs = [*line.runs, *(run for part in parts for run in part.runs)]
                line.links += tuple(link for part in parts for link in part.links)
            if index == 0:
                self.styles = styles
            if any(line.cells):
                yield line
        yield from (line for cell in cells for paragraph in children(cell, "p") for line in self._boxes(paragraph))

    def _inherited(self, element: Any, style: str | None, *path: str) -> str | None:
        found = value(element, *path)
        for _ in range(10):
            if found is not None or style is None or style not in self._styles:
                break
            found, style = value(self._styles[style], *path), value(self._styles[style], "basedOn")
        return found

    def _look_of_style(self, style: str | None) -> dict[str, str]:
        if style not in self._looks:
            self._looks[style] = {}  # styles may be based on each other in a ring
            own = self._styles.get(style)
            self._looks[style] = {} if own is None else self._look_of_style(value(own, "basedOn")) | _look(own)
        return self._looks[style]

    def _paragraph(self, paragraph: Any) -> Line:
        style = value(paragraph, "pPr", "pStyle")
        name = (value(self._styles.get(style), "name") or style or "").lower()
        outline = whole_number(self._inherited(paragraph, style, "pPr", "outlineLvl"), 9)
        numbered = re.fullmatch(r"heading ?([1-9])", name)
        level = int(numbered[1]) if numbered else outline + 1 if outline < 9 else int(name in ("title", "toc heading"))
        runs, is_struck = [], False
        for element in _runs(paragraph):
            own = _look(element)
            look = self._look_of_style(style) | self._look_of_style(own.get("rStyle")) | own
            if any(look.get(tag) not in OFF for tag in ("vanish", "strike", "dstrike")):
                is_struck = True
                continue
            words = "".join(map(_characters, element))
            used = frozenset(word for tag, word in _STYLES.items() if look.get(tag) not in OFF)
            raised = look.get("vertAlign") == "superscript"
            runs.append(Run(words.translate(SYMBOL_FONT) if look.get("rFonts") == "Symbol" else words, used, raised))
        styles, all_bold = styles_of(() if level else runs)
        self.styles |= styles
        depth = whole_number(self._inherited(paragraph, style, "pPr", "numPr", "ilvl"), 0)
        marker = self._counters.marker(self._inherited(paragraph, style, "pPr", "numPr", "numId"), depth)
        links = tuple(
            link.get(W + "anchor")
            for link in paragraph.iter(W + "hyperlink")
            if link.get(W + "anchor") and not any(key.endswith("}id") for key in link.attrib)
        )
        words = words_of(runs)
        words = STRUCK_ITEM if is_struck and marker and not level and not words.strip() else words
        return Line([words], level, marker, depth + 1 if marker else 0, all_bold, links=links, runs=runs)


def _look(element: Any) -> dict[str, str]:
    own = element.find(W + "rPr")
    return {} if own is None else {name_of(p): p.get(W + "val", p.get(W + "ascii", "")) for p in own}


def _runs(element: Any) -> Iterator[Any]:
    for child in element:
        if name_of(child) == "r":
            yield child
        elif name_of(child) != "pPr":
            yield from _runs(child)


def _characters(element: Any) -> str:
    name = name_of(element)
    if name == "sym" and (code := re.fullmatch("(?:[fF0]0)?([0-9a-fA-F]{2})", element.get(W + "char", ""))):
        sign = chr(int(code[1], 16)).translate(SYMBOL_FONT)
        is_known = element.get(W + "font") == "Symbol" and (sign in SYMBOL_FONT.values() or sign in "0123456789+<=>")
        return sign if is_known else ""
    return (element.text or "") if name == "t" else _CHARACTERS.get(name, "")
