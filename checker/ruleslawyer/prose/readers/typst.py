"""Typst. It is parsed and not run, so no other file or package is opened; plain `let` values are filled in."""

from __future__ import annotations

import re
from dataclasses import dataclass

import typst_syntax

from ruleslawyer import clock, limits
from ruleslawyer.prose.document import Content
from ruleslawyer.prose.readers.builder import Builder
from ruleslawyer.prose.readers.marked import whole_number
from ruleslawyer.prose.text import word_set
from ruleslawyer.sources import Source, Unreadable

_SIGNS = {"--": "–", "---": "—", "~": " ", "-?": "", "<=": "≤", ">=": "≥", "->": "→", "times": "×"}
_SIGNS |= {"sym.lt.eq": "≤", "sym.gt.eq": "≥", "sym.times": "×", "sym.dash.en": "–", "sym.prime.double": "″"}
_TAGS = {"strong content": "b", "emphasized content": "i", "strong": "b", "emph": "i", "super": "sup"}
_TAGS |= {"strike": "s", "hide": "s"}
_INLINE = word_set("text box link smallcaps underline highlight upper lower sub")
_WORDS = ("text", "smart quote", "math text", "integer", "float", "space")
_NOT_VALUES = ("space", "comma", "opening paren", "closing paren", "line comment", "block comment", "colon")
_ITEMS = {"list item": "ul", "enum item": "ol", "term list item": "ul"}


@dataclass(frozen=True)
class _Node:
    kind: str
    start: int
    end: int
    children: tuple[_Node, ...]

    @property
    def values(self) -> list[_Node]:
        return [child for child in self.children if child.kind not in _NOT_VALUES]


def read_typst(source: Source) -> Content:
    try:
        return _Reader(source).read(_placed(typst_syntax.parse(source.text), 0))
    except RecursionError:
        raise Unreadable("The brackets of this file are nested too deeply.") from None


def _placed(node: typst_syntax.SyntaxNode, start: int) -> _Node:
    clock.tick()
    children, end = [], start + len(node.text())
    for child in node.children():
        children.append(_placed(child, end))
        end = children[-1].end
    return _Node(node.kind().name, start, end, tuple(children))


class _Reader:
    def __init__(self, source: Source) -> None:
        self._text = source.text
        self._builder = Builder(source)
        self._values: dict[str, str] = {}
        self._footnotes: list[_Node] = []

    def read(self, root: _Node) -> Content:
        self._node(root)
        for note in list(self._footnotes):
            self._tagged("p", note)
        self._builder.content.styles |= {"bold", "italic", "underline"}  # any function may set them
        return self._builder.finish()

    def _written(self, node: _Node) -> str:
        return self._text[node.start : node.end]

    def _tagged(self, tag: str, *nodes: _Node, **attributes: str) -> None:
        if nodes:
            self._builder.open(tag, attributes, nodes[0].start)
            for node in nodes:
                self._node(node)
            self._builder.close(tag, nodes[-1].end)

    def _node(self, node: _Node) -> None:
        builder, kind = self._builder, node.kind
        if kind in _WORDS:
            builder.copy(node.start, node.end)
        elif kind == "markup":
            self._markup(node)
        elif kind in ("content block", "equation"):
            for child in node.children[1:-1]:
                self._node(child)
        elif kind == "math":
            for child in node.children:
                self._node(child)
        elif kind == "string":
            builder.copy(node.start + 1, node.end - 1)
        elif kind.startswith("escape"):
            builder.copy(node.end - 1, node.end) if node.end - node.start == 2 else builder.unread(node.start)
        elif kind in ("linebreak", "line break", "paragraph break"):
            builder.flush()
        elif kind == "heading":
            self._tagged(f"h{min(6, len(self._written(node.children[0])))}", node.children[-1])
        elif kind in _TAGS:
            self._tagged(_TAGS[kind], *node.children[1:-1])
        elif kind == "function call":
            self._call(node)
        elif kind == "`let` expression":
            self._let(node.values[1:])
        elif (words := self._values.get(self._written(node), _SIGNS.get(self._written(node)))) is not None:
            builder.text_at(words, node.start)
        elif kind.endswith("shorthand") or kind == "fraction":
            builder.copy(node.start, node.end)
        elif kind != "hash" and not kind.endswith("comment"):
            builder.unread(node.start)

    def _let(self, parts: list[_Node]) -> None:
        words = re.fullmatch(
            r'(\d{1,9})|"([^"\\]{1,80})"|\[([\w +-]{1,80})\]', self._written(parts[-1]) if parts else ""
        )
        if words and parts[0].kind == "identifier":
            self._values[self._written(parts[0])] = words[words.lastindex or 0]

    def _markup(self, node: _Node) -> None:
        builder, tag = self._builder, None
        for child in node.children:
            if child.kind not in ("space", "paragraph break", "line comment") and _ITEMS.get(child.kind) != tag:
                if tag:
                    builder.close(tag, child.start)
                if tag := _ITEMS.get(child.kind):
                    builder.open(tag, {}, child.start)
            if child.kind in _ITEMS:
                builder.open("li", {"value": self._written(child.children[0]).rstrip(".")}, child.start)
                for part in child.children[1:]:
                    builder.copy(part.start, part.end) if part.kind == "colon" else self._node(part)
                builder.close("li", child.end)
            else:
                self._node(child)
        if tag:
            builder.close(tag, node.end)

    def _arguments(self, call: _Node) -> tuple[str, list[_Node], dict[str, _Node]]:
        given = call.children[-1].values
        named = {self._written(pair.children[0]): pair.children[-1] for pair in given if pair.kind == "named pair"}
        return self._written(call.children[0]), [value for value in given if value.kind != "named pair"], named

    def _call(self, call: _Node) -> None:
        name, given, named = self._arguments(call)
        shown = [value for value in given if value.kind in ("content block", "function call")]
        if "columns" in named and (name == "grid" or "tab" in name):
            self._table(call.start, named["columns"], given)
        elif name == "footnote":
            self._footnotes += shown
        elif name == "heading":
            level = whole_number(self._written(named["level"]), 1) if "level" in named else 1
            self._tagged(f"h{max(1, min(6, level))}", *given)
        elif name in ("list", "enum"):
            self._builder.open("ul" if name == "list" else "ol", {}, call.start)
            for item in given:
                self._tagged("li", item)
            self._builder.close("ul", call.end)
        elif name in _TAGS or name == "par":
            self._tagged(_TAGS.get(name, "p"), *given)
        elif not shown:
            self._builder.unread(call.start)
        else:
            # Most functions that are not known print their content: within the line if it is short.
            for value in (*([named["caption"]] if "caption" in named else []), *shown):
                inline = name in _INLINE or (len(shown) == 1 and "\n" not in self._written(value) and not named)
                self._tagged("span" if inline else "p", value)

    def _table(self, start: int, columns: _Node, given: list[_Node]) -> None:
        repeated = re.fullmatch(r"\([^(),]+,\) ?\* ?(\d+)", self._written(columns))
        written = repeated[1] if repeated else self._written(columns)
        width = min(limits.NESTING, len(columns.values) if columns.kind == "array" else whole_number(written, 1)) or 1
        builder = self._builder
        builder.open("table", {}, start)
        pending = given[::-1]
        while pending:
            cell = pending.pop()
            name, parts, named = self._arguments(cell) if cell.kind == "function call" else ("", [], {})
            if name.endswith((".header", ".footer")):
                pending += parts[::-1]
            if name.endswith((".header", ".footer", "line", "linex")):
                continue
            spans: dict[str, str] = {key: self._written(named[key]) for key in ("colspan", "rowspan") if key in named}
            # Cells that code makes stand as one row that is not known.
            for _ in range(width if cell.kind == "spread" else 1):
                builder.next_cell(width, spans, cell.start)
                self._node(cell)
        builder.close("table", start)
