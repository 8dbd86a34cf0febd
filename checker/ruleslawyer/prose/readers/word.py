"""Word files. Places are lines of the extracted text: one for each paragraph or row."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import docx
from docx.oxml import parse_xml

from ruleslawyer import clock, limits
from ruleslawyer.prose.document import Block, Content, Grid, Heading, Link, Paragraph, Row
from ruleslawyer.prose.readers.marked import cleaned, finished, letter_marker, whole_number
from ruleslawyer.prose.text import Text
from ruleslawyer.sources import Source, Span, Unreadable

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = {"del", "moveFrom", "pPr", "rPr", "Fallback", "txbxContent"}
_STYLES = {"b": "bold", "i": "italic", "u": "underline"}


@dataclass
class _Line:
    cells: list[str]
    level: int = 0
    marker: str = ""
    depth: int = 0
    bold: bool = False
    table: int | None = None
    links: tuple[str, ...] = ()


def read_word(name: str, content: bytes) -> Content:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > limits.DOCX_UNPACKED_BYTES:
                raise Unreadable(
                    f"Unpacked, this Word file is larger than the limit of {limits.DOCX_UNPACKED_BYTES // 10**6} MB."
                )
        document = docx.Document(io.BytesIO(content))
        parts = {
            link.reltype.rsplit("/", 1)[-1]: link.target_part
            for link in document.part.rels.values()
            if not link.is_external
        }
        trees = {kind: parse_xml(parts[kind].blob) for kind in ("styles", "numbering", "footnotes") if kind in parts}
        body = document.element.body
    except Unreadable:
        raise
    except Exception:  # the archive, XML and package layers each fail in their own ways
        raise Unreadable("This Word file is damaged, or is not a .docx file. Save it again as .docx.") from None
    reader = _Reader(trees.get("styles"), trees.get("numbering"))
    lines = [line for tree in (body, trees.get("footnotes")) if tree is not None for line in reader.lines(tree)]
    if not lines and body is not None and body.find(f".//{_W}drawing") is not None:
        raise Unreadable("This Word file holds only pictures, as a scanned one does. Run text recognition (OCR) on it.")
    found = _content(name, lines)
    found.anchors, found.styles = reader.anchors, reader.styles
    return finished(found)


def _content(name: str, lines: list[_Line]) -> Content:
    prefixes = [f"{line.marker} " if line.marker else "" for line in lines]
    written = [prefix + "\t".join(line.cells) for prefix, line in zip(prefixes, lines, strict=True)]
    source = Source(name, "\n".join(written))
    content = Content(source)
    rows: list[Row] = []
    start = 0
    for index, line in enumerate(lines):
        span = Span(source, start, start + len(written[index]))
        start += len(prefixes[index])
        cells = []
        for cell in line.cells:
            cells.append(cleaned(Text.of(source, start, start + len(cell))))
            start += len(cell) + 1
        content.links += [Link(target, span) for target in line.links]
        block: Block | None = None
        if line.table is not None:
            rows.append(Row(tuple(cells), span))
            if index + 1 == len(lines) or lines[index + 1].table != line.table:
                block, rows = Grid(tuple(rows), Span(source, rows[0].span.start, span.end)), []
        elif cells[0]:
            block = (
                Heading(cells[0], line.level) if line.level else Paragraph(cells[0], line.marker, line.depth, line.bold)
            )
        if block:
            content.blocks.append(block)
    return content


def _name(element: Any) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _value(element: Any, *path: str) -> str | None:
    found = element.find("/".join(_W + step for step in path))
    return None if found is None else str(found.get(_W + "val", ""))


def _children(element: Any, *names: str) -> Iterator[Any]:
    """Looks through content controls and tracked insertions."""
    for child in element:
        if _name(child) in names:
            yield child
        elif _name(child) in ("sdt", "sdtContent", "ins", "customXml", "footnote"):
            yield from _children(child, *names)


class _Reader:
    def __init__(self, styles: Any, numbering: Any) -> None:
        def by(tree: Any, tag: str, key: str) -> dict[str | None, Any]:
            return {} if tree is None else {child.get(_W + key): child for child in tree.iter(_W + tag)}

        self._styles = by(styles, "style", "styleId")
        self._lists = by(numbering, "num", "numId")
        self._formats = by(numbering, "abstractNum", "abstractNumId")
        self._counts: dict[str, dict[int, int]] = {}
        self._tables = 0
        self.anchors = {"_top"}
        self.styles: set[str] = set()

    def lines(self, parent: Any) -> Iterator[_Line]:
        self.anchors.update(mark.get(_W + "name", "") for mark in parent.iter(_W + "bookmarkStart"))
        for element in _children(parent, "p", "tbl"):
            clock.tick()
            if _name(element) == "tbl":
                yield from self._table(element)
                continue
            line = self._paragraph(element)
            if line.cells[0].strip():
                yield line
            for box in element.findall(f".//{_W}txbxContent"):
                if next(name for name in map(_name, (*box.iterancestors(),)) if name in ("Fallback", "p")) == "p":
                    yield from self.lines(box)

    def _table(self, table: Any) -> Iterator[_Line]:
        rows = [list(_children(row, "tc")) for row in _children(table, "tr") if _value(row, "trPr", "del") is None]
        if all(len(row) < 2 for row in rows) or table.find(f".//{_W}tbl") is not None:
            yield from (line for row in rows for cell in row for line in self.lines(cell))
            return
        self._tables += 1
        number = self._tables
        for row in rows:
            styles = set(self.styles)
            cells: list[str] = []
            links: list[str] = []
            for cell in row:
                parts = [self._paragraph(paragraph) for paragraph in _children(cell, "p")]
                cells.append(" ".join(" ".join(p.cells[0].split()) or p.marker for p in parts).strip())
                cells += [""] * min(50, whole_number(_value(cell, "tcPr", "gridSpan"), 1) - 1)
                links += [link for part in parts for link in part.links]
            if row is rows[0]:
                self.styles = styles
            if any(cells):
                yield _Line(cells, table=number, links=tuple(links))

    def _inherited(self, element: Any, style: str | None, *path: str) -> str | None:
        found = _value(element, *path)
        for _ in range(10):
            if found is not None or style is None or style not in self._styles:
                break
            found, style = _value(self._styles[style], *path), _value(self._styles[style], "basedOn")
        return found

    def _paragraph(self, paragraph: Any) -> _Line:
        style = _value(paragraph, "pPr", "pStyle")
        name = ((_value(self._styles[style], "name") if style in self._styles else style) or "").lower()
        outline = whole_number(self._inherited(paragraph, style, "pPr", "outlineLvl"), 9)
        numbered = re.fullmatch(r"heading ?([1-9])", name)
        level = int(numbered[1]) if numbered else outline + 1 if outline < 9 else int(name in ("title", "toc heading"))
        pieces, all_bold = [], True
        for run, words in self._runs(paragraph, None):
            pieces.append(words)
            if words.strip() and run is not None and not level:
                own = _value(run, "rPr", "rStyle") or style
                off = (None, "0", "false", "none")
                used = {word for tag, word in _STYLES.items() if self._inherited(run, own, "rPr", tag) not in off}
                self.styles |= used
                all_bold &= "bold" in used
        depth = whole_number(self._inherited(paragraph, style, "pPr", "numPr", "ilvl"), 0)
        marker = self._marker(self._inherited(paragraph, style, "pPr", "numPr", "numId"), depth)
        links = tuple(
            link.get(_W + "anchor")
            for link in paragraph.iter(_W + "hyperlink")
            if link.get(_W + "anchor") and not any(key.endswith("}id") for key in link.attrib)
        )
        words = re.sub("[\r\x85\u2028\u2029]", "\n", "".join(pieces))
        return _Line([words], level, marker, depth + 1 if marker else 0, all_bold, links=links)

    def _runs(self, element: Any, run: Any) -> Iterator[tuple[Any, str]]:
        for child in element:
            name = _name(child)
            if name == "t":
                yield run, child.text or ""
            elif name in _CHARACTERS:
                yield run, _CHARACTERS[name]
            elif name not in _UNSEEN:
                yield from self._runs(child, child if name == "r" else run)

    def _marker(self, list_id: str | None, depth: int) -> str:
        if list_id is None or list_id == "0":
            return ""
        items = self._lists.get(list_id)
        formats = None if items is None else self._formats.get(_value(items, "abstractNumId"))
        level = None if formats is None else formats.find(f"{_W}lvl[@{_W}ilvl='{depth}']")
        if items is None or level is None:
            return "-"
        restart = items.find(f"{_W}lvlOverride[@{_W}ilvl='{depth}']")
        first = whole_number(
            None if restart is None else _value(restart, "startOverride"), whole_number(_value(level, "start"), 1)
        )
        counts = self._counts.get(list_id, {})
        number = counts.get(depth, first - 1) + 1
        self._counts[list_id] = {**{above: n for above, n in counts.items() if above < depth}, depth: number}
        kind = _value(level, "numFmt") or ""
        if kind.startswith("decimal"):
            return f"{number}."
        return letter_marker(number) if kind.endswith("Letter") else "-"
