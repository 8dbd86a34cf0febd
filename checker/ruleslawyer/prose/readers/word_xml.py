"""The parts of a Word file, as they stand once every tracked change is accepted."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml import parse_xml

from ruleslawyer.prose.readers.marked import letter_marker, whole_number
from ruleslawyer.prose.readers.office import opened

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
OFF = (None, "0", "false", "off", "none")
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"


def trees_of(content: bytes) -> dict[str, Any]:
    """The `body`, and those of `styles`, `numbering`, `footnotes` and `endnotes` that the file has."""
    document = docx.Document(io.BytesIO(_transitional(content)))
    trees = {"body": document.element.body}
    for link in document.part.rels.values():
        kind = link.reltype.rsplit("/", 1)[-1]
        if kind in ("styles", "numbering", "footnotes", "endnotes") and not link.is_external:
            trees[kind] = parse_xml(link.target_part.blob)
    for kind in ("body", "footnotes", "endnotes"):
        if trees.get(kind) is not None:
            _accept_changes(trees[kind])
    return trees


def _transitional(content: bytes) -> bytes:
    """Word's "Strict Open XML" has other namespaces, which the library does not know."""
    with opened(content) as archive:
        if not _STRICT.search(archive.read("_rels/.rels")):
            return content
        saved = io.BytesIO()
        with zipfile.ZipFile(saved, "w") as copy:
            for name in archive.namelist():
                copy.writestr(name, _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", archive.read(name)))
    return saved.getvalue()


def _accept_changes(tree: Any) -> None:
    gone = [
        *(row for row in tree.iter(W + "tr") if value(row, "trPr", "del") is not None),
        *(cell for cell in tree.iter(W + "tc") if value(cell, "tcPr", "cellDel") is not None),
        *(e for e in tree.iter(W + "del", W + "moveFrom", _FALLBACK) if name_of(e.getparent()) != "rPr"),
    ]
    for element in gone:
        element.getparent().remove(element)
    for paragraph in list(tree.iter(W + "p")):
        if all(value(paragraph, "pPr", "rPr", mark) in OFF for mark in ("del", "moveFrom", "vanish")):
            continue
        # With its mark gone, a paragraph runs on into the next. A style separator only looks that way.
        following = next(paragraph.itersiblings(W + "p", W + "tbl"), None)
        if following is None or name_of(following) != "p" or value(paragraph, "pPr", "rPr", "specVanish") is not None:
            if paragraph.find(f".//{W}r") is None:
                paragraph.getparent().remove(paragraph)
            continue
        following[:0] = [child for child in paragraph if name_of(child) != "pPr"]
        paragraph.getparent().remove(paragraph)


def name_of(element: Any) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def value(element: Any, *path: str) -> str | None:
    found = None if element is None else element.find("/".join(W + step for step in path))
    return None if found is None else str(found.get(W + "val", ""))


def children(element: Any, *names: str) -> Iterator[Any]:
    """Looks through content controls and tracked insertions."""
    for child in element:
        if name_of(child) in names:
            yield child
        elif name_of(child) in ("sdt", "sdtContent", "ins", "moveTo", "customXml", "footnote", "endnote"):
            yield from children(child, *names)


def indexed(tree: Any, tag: str, key: str) -> dict[str | None, Any]:
    return {} if tree is None else {child.get(W + key): child for child in tree.iter(W + tag)}


class Counters:
    """Lists that share a format count on together, unless one is set to start again."""

    def __init__(self, numbering: Any) -> None:
        self._lists = indexed(numbering, "num", "numId")
        self._formats = indexed(numbering, "abstractNum", "abstractNumId")
        self._of_style = {value(formats, "styleLink"): key for key, formats in self._formats.items()}
        self._counts: dict[str | None, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def marker(self, list_id: str | None, depth: int) -> str:
        if list_id is None or list_id == "0":
            return ""
        items = self._lists.get(list_id)
        key = value(items, "abstractNumId")
        if style := value(self._formats.get(key), "numStyleLink"):
            key = self._of_style.get(style)
        if items is None or key not in self._formats:
            return "-"
        at_depth = f"[@{W}ilvl='{depth}']"
        override = items.find(f"{W}lvlOverride{at_depth}")
        level = None if override is None else override.find(W + "lvl")
        level = self._formats[key].find(f"{W}lvl{at_depth}") if level is None else level
        restart = value(override, "startOverride")
        first = whole_number(restart, whole_number(value(level, "start"), 1))
        counts = self._counts.get(key, {})
        starts_again = restart is not None and (list_id, depth) not in self._begun
        self._begun.add((list_id, depth))
        number = first if starts_again else counts.get(depth, first - 1) + 1
        self._counts[key] = {**{above: n for above, n in counts.items() if above < depth}, depth: number}
        kind = value(level, "numFmt") or ""
        if kind.startswith("decimal"):
            return f"{number}."
        return letter_marker(number) if kind.endswith("Letter") else "-"
