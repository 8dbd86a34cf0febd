"""LaTeX. Nothing is typeset and no other file is opened; the file's own macros are filled in."""

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pylatexenc import latexwalker as lw
from pylatexenc.latex2text import LatexNodes2Text
from pylatexenc.macrospec import LatexContextDb

from ruleslawyer import clock, limits
from ruleslawyer.prose.document import Content, Link
from ruleslawyer.prose.readers.builder import Builder
from ruleslawyer.prose.readers.latex_names import ACCENTS, DEFINES, LEADING_ARGUMENTS, SETTINGS, SIGNS, TAGS
from ruleslawyer.sources import Source, Span, Unreadable

_PIECE = re.compile(r"(?P<gap>\n[ \t]*\n\s*)|&|#[1-9]|---?|``|''|[~`$]")
_LIGATURES = {"--": "–", "---": "—", "``": "“", "''": "”", "`": "‘", "~": " ", "$": ""}
_LITERAL = re.compile(
    r"\\begin\{(verbatim|lstlisting|minted|comment|tikzpicture)\}.*?(?:\\end\{\1\}|\Z)"
    r"|\\iffalse\b.*?(?:\\(?:fi|else)\b|\Z)|\\verb([^a-z\s])[^\n]*?\2",
    re.DOTALL,
)
_TABLE = re.compile(r"(?i).*(?:tabular|tblr|tabu\b|longtable|[a-z]table|array).*")
_LISTS = {"itemize": "ul", "description": "ul", "enumerate": "ol", "compactitem": "ul", "compactenum": "ol"}
_NO_WORDS = re.compile(r"[-+]?[\d.]+ ?(?:pt|em|ex|cm|mm|in)|[-\d.]*\\[a-z]*(?:width|height|skip)|\S*[/_=]\S*|\S+\.png")
_DEEPEST_MACRO = 8


class _Walker(lw.LatexWalker):  # type: ignore[misc]
    """Only braces nest: a definition, or the format of a column, may hold half of an environment or a formula."""

    def get_token(self, pos: int, **options: Any) -> Any:
        clock.tick()
        token = super().get_token(pos, **{**options, "environments": False})
        if token.tok.startswith("mathmode"):
            token.tok, token.arg = ("char", token.arg) if "$" in token.arg else ("macro", "relax")
        return token


@dataclass(frozen=True)
class _Call:
    """A use of one of the file's own macros. Its words are placed where it is used."""

    offset: int
    arguments: Sequence[Any]
    outer: "_Call | None"
    depth: int


def read_latex(source: Source) -> Content:
    text = _LITERAL.sub(lambda match: " " * len(match[0]), source.text)
    try:
        nodes = _Walker(text, LatexContextDb(), tolerant_parsing=True).get_latex_nodes()[0]
        return _Reader(source, text).read(nodes)
    except RecursionError:
        raise Unreadable("The braces of this file are nested too deeply.") from None


class _Reader:
    def __init__(self, source: Source, text: str) -> None:
        self._source, self._text = source, text
        self._builder = Builder(source)
        self._macros: dict[str, tuple[int, Any]] = {}
        self._open: list[str] = []
        self._cell: str | None = None
        """What the next words of a table start: the `table`, a `tr` or a `td`."""
        self._in_preamble = "\\documentclass" in text and "\\begin{document}" in text
        self._stands_alone = self._in_preamble and not re.search(r"\\(?:input|include|subfile|import)\b", text)
        self._footnotes: list[tuple[Any, _Call | None]] = []
        self._spare = limits.PROSE_MACRO_CHARACTERS
        self._signs = LatexNodes2Text()

    def read(self, nodes: Sequence[Any]) -> Content:
        self._nodes(nodes, None)
        self._in_preamble = False
        for note, call in list(self._footnotes):
            self._builder.flush()
            self._nodes([note], call)
        self._builder.content.styles |= {"bold", "italic", "underline"}  # any macro may set them
        return self._builder.finish()

    def _nodes(self, nodes: Sequence[Any], call: _Call | None) -> None:
        rest = deque(nodes)
        while rest:
            node = rest.popleft()
            if isinstance(node, lw.LatexCharsNode):
                self._characters(node.pos, node.pos + node.len, call)
            elif isinstance(node, lw.LatexMacroNode):
                self._macro(node, rest, call)
            elif isinstance(node, lw.LatexGroupNode):
                self._nodes(node.nodelist, call)

    def _characters(self, start: int, end: int, call: _Call | None) -> None:
        for match in (*_PIECE.finditer(self._text, start, end), None):
            words = self._text[start : match.start() if match else end]
            if call or self._source.text[start : start + len(words)] != words:
                self._say(words.replace("\n", " "), call.offset if call else start)
            elif self._is_ready(words, start + len(words) - len(words.lstrip())):
                self._builder.copy(start, start + len(words))
            if not match:
                return
            start, at = match.end(), call.offset if call else match.start()
            if match["gap"]:
                self._builder.flush()
            elif match[0] == "&":
                self._is_ready("&", at)
                self._cell = "td" if "table" in self._open else None
            elif match[0][0] != "#":
                self._say(_LIGATURES[match[0]], at)
            elif call:
                self._nodes(call.arguments[int(match[0][1]) - 1 :][:1], call.outer)

    def _is_ready(self, words: str, offset: int, **spans: str) -> bool:
        """Opens the cell that the words stand in."""
        if self._cell and words.strip():
            tags = ("table", "tr", "td")
            for tag in tags[tags.index(self._cell) :]:
                self._builder.open(tag, spans, offset)
            self._cell = None
        return not self._in_preamble

    def _say(self, words: str, offset: int) -> None:
        if self._is_ready(words, offset):
            self._builder.text_at(words, offset)

    def _option(self, rest: deque[Any], brackets: str = "[]") -> list[Any]:
        """Takes an argument in square brackets, and any star before it."""
        taken: list[Any] = []
        if rest and isinstance(rest[0], lw.LatexCharsNode) and rest[0].chars.startswith("*"):
            rest[0] = _part(rest[0], 1, rest[0].len)
            if not rest[0].len:
                rest.popleft()
        if not rest or not isinstance(rest[0], lw.LatexCharsNode) or not rest[0].chars.startswith(brackets[0]):
            return taken
        rest[0] = _part(rest[0], 1, rest[0].len)
        while rest:
            node = rest.popleft()
            if isinstance(node, lw.LatexCharsNode) and (end := node.chars.find(brackets[1])) >= 0:
                rest.extendleft([_part(node, end + 1, node.len)] if end + 1 < node.len else [])
                return [*taken, _part(node, 0, end)]
            taken.append(node)
        return taken

    def _groups(self, rest: deque[Any], most: int = 9, *, spaced: bool = False) -> list[Any]:
        groups: list[Any] = []
        while len(groups) < most and rest:
            self._option(rest)
            while spaced and rest and (isinstance(rest[0], lw.LatexCommentNode) or self._inside(rest[0]).isspace()):
                rest.popleft()
            if not rest or not isinstance(rest[0], lw.LatexGroupNode):
                break
            groups.append(rest.popleft())
        return groups

    def _inside(self, *nodes: Any) -> str:
        return "".join(self._text[n.pos : n.pos + n.len].removeprefix("{").removesuffix("}") for n in nodes)

    def _macro(self, node: Any, rest: deque[Any], call: _Call | None) -> None:
        name, at, builder = node.macroname, call.offset if call else node.pos, self._builder
        if name in DEFINES:
            self._define(rest)
        elif name in ("begin", "end"):
            self._environment(name, self._inside(*self._groups(rest, 1)).rstrip("*"), rest, at)
        elif name in ("\\", "tabularnewline", "newline", "par"):
            self._option(rest)
            builder.flush()
            if name in ("\\", "tabularnewline") and self._open[-1:] == ["table"] and self._cell != "table":
                self._cell = "tr"
        elif name == "item":
            self._is_ready(name, at)
            label = self._option(rest)
            builder.open("li", {}, at)
            self._nodes(label, call)
        elif name in TAGS and not self._in_preamble:
            groups = self._groups(rest, 1)
            self._is_ready(name, at)
            builder.open(TAGS[name], {}, at)
            self._nodes(groups, call)
            builder.close(TAGS[name], at)
        elif name in ("multicolumn", "multirow"):
            groups = self._groups(rest, 3)
            self._is_ready(name, at, **{"rowspan" if name == "multirow" else "colspan": self._inside(*groups[:1])})
            self._nodes(groups[2:], call)
        elif name in ("label", "hypertarget"):
            builder.content.anchors.add(self._inside(*self._groups(rest, 1)))
        elif name in ("ref", "pageref", "autoref", "nameref", "hyperlink"):
            target = self._inside(*self._groups(rest, 1))
            if self._stands_alone and not call:
                builder.content.links.append(Link(target, Span(self._source, at, at + node.len + len(target) + 2)))
        elif name == "footnote":
            self._footnotes += [(group, call) for group in self._groups(rest, 1)]
        elif name in SETTINGS:
            self._option(rest, "()")
            self._groups(rest, SETTINGS[name])
        elif name in self._macros:
            self._expand(name, rest, call, at)
        elif name in ACCENTS and rest:
            letter = rest.popleft()
            if isinstance(letter, lw.LatexCharsNode):
                rest.appendleft(_part(letter, 1, letter.len))
                letter = _part(letter, 0, 1)
            self._say(self._signs.latex_to_text(f"\\{name}{{{self._inside(letter)[:3]}}}"), at)
        else:
            self._other(name, rest, call, at)

    def _other(self, name: str, rest: deque[Any], call: _Call | None, at: int) -> None:
        """Most macros that are not known print their arguments."""
        groups = self._groups(rest) if name.isalpha() else []
        if name in ("frac", "sfrac", "nicefrac"):
            self._say("/".join(map(self._inside, groups)), at)
        elif not any(map(self._inside, groups)):
            spec = self._signs.latex_context.get_macro_spec(name)
            sign = SIGNS.get(name, spec and spec.simplify_repl)
            if isinstance(sign, str) and (name == "%" or "%" not in sign):
                self._say(sign, at)
            elif self._cell != "table" and self._is_ready(name, at):
                self._builder.unread(at)
        else:
            shown = [g for g in groups[LEADING_ARGUMENTS.get(name, 0) :] if not _NO_WORDS.fullmatch(self._inside(g))]
            for group in shown:
                self._nodes([group], call)
                if len(shown) > 1:
                    self._builder.flush()

    def _define(self, rest: deque[Any]) -> None:
        self._option(rest)
        name = self._inside(rest.popleft()).strip().lstrip("\\") if rest else ""
        count = self._inside(*self._option(rest))
        if rest and isinstance(rest[0], lw.LatexCharsNode) and rest[0].chars.startswith("#"):
            count = rest.popleft().chars.strip()[-1]
        has_default = bool(self._option(rest))
        body = self._groups(rest, 1, spaced=True)
        self._groups(rest)
        if body and not has_default and re.fullmatch("[0-9]?", count):
            self._macros[name] = int(count or 0), body[0]

    def _expand(self, name: str, rest: deque[Any], call: _Call | None, at: int) -> None:
        count, body = self._macros[name]
        arguments, depth = self._groups(rest, count, spaced=True), call.depth + 1 if call else 0
        self._spare -= 20 + body.len + self._inside(body).count("#") * sum(argument.len for argument in arguments)
        if self._spare < 0:
            raise Unreadable("The macros of this file make more text than can be read. Check its PDF instead.")
        if depth < _DEEPEST_MACRO:
            self._nodes([body], _Call(at, arguments, call, depth))

    def _environment(self, edge: str, name: str, rest: deque[Any], at: int) -> None:
        self._in_preamble = edge == "end" if name == "document" else self._in_preamble
        tag = "table" if _TABLE.fullmatch(name) and name != "wraptable" else _LISTS.get(name, "div")
        if edge == "end":
            if tag in self._open[-1:]:
                self._open.pop()
                if self._cell != "table":
                    self._builder.close(tag, at)
                self._cell = None if tag == "table" else self._cell
            return
        options = self._inside(*self._option(rest))
        self._groups(rest)
        self._open.append(tag)
        self._is_ready(name, at)
        if tag == "table":
            self._builder.flush()
            self._cell = "table"
            return
        first = re.search(r"start ?= ?(\d+)", options)
        style = "a" if re.search(r"(?i)\\alph|^\(?a\W?$", options) else "i" if "oman" in options else "1"
        # Where a list takes up the numbers of another, or sets its own, they are not known.
        self._builder.open(tag, {"type": "-" if "resume" in options else style, "start": first[1] if first else ""}, at)


def _part(node: Any, start: int, end: int) -> Any:
    return lw.LatexCharsNode(node.chars[start:end], pos=node.pos + start, len=len(node.chars[start:end]))
