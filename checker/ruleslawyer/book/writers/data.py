"""A document as plain lists and dicts, which templates walk. Every link in it lands."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

from ruleslawyer.book import document as doc
from ruleslawyer.book.marks import runs, typed, unmarked

Node: TypeAlias = dict[str, Any]


def document_data(document: doc.Document, *, on_paper: bool = False) -> Node:
    maker = _Maker(on_paper)
    data = {
        "title": unmarked(document.title),
        "subtitle": unmarked(document.subtitle),
        "has_cover": document.has_cover,
        "preface": maker.blocks(document.preface),
        "chapters": [maker.chapter(chapter) for chapter in document.chapters],
    }
    for run in maker.runs:
        run["target"] = run["target"] if run["target"] in maker.anchors else ""
    return data


class _Maker:
    def __init__(self, on_paper: bool) -> None:
        self.on_paper = on_paper
        self.anchors: set[str] = set()
        self.runs: list[Node] = []

    def text(self, text: str) -> list[Node]:
        made = [run._asdict() for run in runs(text.replace("\n", " "))]
        self.runs += made
        return made

    def anchor(self, name: str) -> str:
        """The first to ask for a name gets it."""
        is_free = name not in self.anchors
        self.anchors.add(name)
        return name if is_free else ""

    def chapter(self, chapter: doc.Chapter) -> Node:
        anchor, blocks = self.anchor(chapter.anchor), self.blocks(chapter.blocks)
        headings = [block.get("heading", block) for block in blocks if block["kind"] in ("heading", "sheet")]
        contents = [heading for heading in headings if heading["level"] == 2 and heading["anchor"]]
        made = {"title": unmarked(chapter.title), "anchor": anchor, "blocks": blocks, "contents": contents}
        return {**made, "has_margin": chapter.has_margin}

    def blocks(self, blocks: Sequence[doc.Block]) -> list[Node]:
        nodes: list[Node] = []
        for block in (part for each in blocks for part in _unless_noted(each)):
            if not (self.on_paper and isinstance(block, doc.Folded)):
                node = self.block(block)
                if nodes and _goes_on(nodes[-1], node):
                    nodes[-1]["parts"] += node["parts"]
                else:
                    nodes.append(node)
        return nodes

    def block(self, block: doc.Block) -> Node:
        return {"kind": type(block).__name__.lower(), **dict(self._fields(block))}

    def _fields(self, block: doc.Block) -> Iterator[tuple[str, object]]:
        yield "anchor", self.anchor(getattr(block, "anchor", ""))
        if isinstance(block, doc.Entry | doc.Aside | doc.Folded | doc.Abreast | doc.Noted | doc.Sheet):
            yield "blocks", self.blocks(block.blocks)
        match block:
            case doc.Heading(text, level):
                yield from (("text", unmarked(text)), ("level", level))
            case doc.Paragraph(text, _, tone):
                yield from (("text", self.text(text)), ("tone", tone), ("direction", _direction(text)))
            case doc.Items(items, start, is_lettered):
                yield from (("start", start), ("is_lettered", is_lettered))
                yield "parts", [self._item(item) for item in items]
            case doc.Grid(head, rows, figures, anchors):
                yield "head", [self.text(cell) for cell in head]
                yield "rows", [[self.text(cell) for cell in row] for row in rows]
                yield "figures", list(figures)
                yield "anchors", [self.anchor(name) for name in anchors] or [""] * len(rows)
                yield "widths", [max(len(unmarked(x)) for x in column) for column in zip(head, *rows, strict=True)]
            case doc.Picture():
                yield "parts", [self._picture(block)]
            case doc.Entry(title, _, tag, _, margin):
                yield from (("title", self.text(title)), ("tag", self.text(tag)))
                yield "margin", [self._picture(picture) for picture in margin]
            case doc.Aside(tone, label):
                yield from (("tone", tone), ("label", self.text(label)))
            case doc.Noted(_, notes):
                yield "notes", self.blocks(notes)
            case doc.Folded(label):
                yield "label", unmarked(label)
            case doc.Listing(text):
                yield "text", typed(text)
            case doc.Sheet(heading):
                yield "heading", self.block(heading)

    def _item(self, item: doc.Item) -> Node:
        made = {"anchor": self.anchor(item.anchor), "text": self.text(item.text), "blocks": self.blocks(item.blocks)}
        return {**made, "direction": _direction(item.text)}

    def _picture(self, picture: doc.Picture) -> Node:
        caption, svg = self.text(picture.caption), (self.on_paper and picture.for_paper) or picture.svg
        return {"svg": svg, "width": picture.width, "description": picture.description, "caption": caption}


def _direction(text: str) -> str:
    """That of most of its letters, since the book may put a word of its own before the writer's."""
    kinds = Counter(map(unicodedata.bidirectional, unmarked(text)))
    return "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "ltr"


def _unless_noted(block: doc.Block) -> Sequence[doc.Block]:
    return block.blocks if isinstance(block, doc.Noted) and not block.notes else [block]


def _goes_on(last: Node, node: Node) -> bool:
    """Pictures in a row stand together, and so do the parts of one list."""
    if last["kind"] != node["kind"] or node["kind"] not in ("picture", "items"):
        return False
    if last.get("is_lettered") != node.get("is_lettered"):
        return False
    start = last.get("start")
    return bool(node.get("start") == (None if start is None else start + len(last["parts"])))
