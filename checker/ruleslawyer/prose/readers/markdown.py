"""Markdown. Its parser knows only lines, so each piece of text is looked up again in the file."""

import re
from collections.abc import Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ruleslawyer.prose.document import Content, Paragraph, RulesBlock
from ruleslawyer.prose.readers.builder import Builder
from ruleslawyer.prose.readers.html import feed
from ruleslawyer.prose.text import Text
from ruleslawyer.sources import Source, Span

_FRONT_MATTER = re.compile(r"\A(?:---|\+\+\+)[ \t]*\n(?=[\w#-]).*?\n(?:---|\+\+\+|\.\.\.)[ \t]*$", re.DOTALL | re.M)
_TITLE = re.compile(r"(?m)^title ?[:=](.*)")
_LINK_END = re.compile(r"\](?:\((?:[^()\n]|\([^()\n]*\))*+\)|\[[^\[\]\n]*\])?|>")
_HEADING_ID = re.compile(r"(?:\{:? ?#(?=[^{}\n]{1,250}\})| :id=)([\w:.-]+)")


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("text_join")


def read_markdown(source: Source) -> Content:
    text = _FRONT_MATTER.sub(lambda match: "\n" * match[0].count("\n"), source.text, count=1)
    # Editors put hard spaces after markers and at the ends of lines, where they would hide the structure.
    tokens = _parser().parse(text.replace("\xa0", " "))
    return _Reader(source).read(tokens)


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._text = source.text.replace("\xa0", " ")
        self._builder = Builder(source)
        self._front_end = front.end() if (front := _FRONT_MATTER.match(source.text)) else 0
        self._cursor = self._end = 0
        self._numbers: list[list[str]] = []

    def read(self, tokens: Sequence[Token]) -> Content:
        self._builder.content.anchors.update(_HEADING_ID.findall(self._text))
        # A site makes the page's first heading of its title.
        self._builder.content.anchors.update(_TITLE.findall(self._text, 0, self._front_end))
        for token in tokens:
            if token.map:
                self._cursor = max(self._cursor, self._line_start(token.map[0]))
                self._end = self._line_start(token.map[1])
            self._block(token)
        return self._builder.finish()

    def _line_start(self, line: int) -> int:
        starts = self._source.line_starts
        return starts[line] if line < len(starts) else len(self._text)

    def _block(self, token: Token) -> None:
        builder = self._builder
        if token.type == "inline":
            self._cursor = self._find(token.content.split("\n", 1)[0].split("|", 1)[0])
            for child in token.children or ():
                self._inline(child)
        elif token.type == "html_block":
            feed(builder, self._cursor, self._end)
            builder.flush()
        elif token.type in ("fence", "code_block"):
            self._code(token)
        elif token.nesting < 0:
            builder.close(token.tag, self._cursor)
            if token.tag == "ol":
                self._numbers.pop()
        else:
            builder.open(token.tag, self._attributes(token), self._cursor)

    def _attributes(self, token: Token) -> dict[str, str]:
        if token.tag == "ol":
            self._numbers.append([])
        elif token.tag == "li" and token.info:
            self._cursor = self._find(token.info) + len(token.info)
            # A list that starts 1, 1 is left to count up by itself. In any other, the numbers are the writer's own.
            numbers = self._numbers[-1]
            numbers.append(token.info)
            return {} if numbers[1:2] == numbers[:1] else {"value": token.info}
        return {name: str(value) for name, value in token.attrs.items()}

    def _code(self, token: Token) -> None:
        span = Span(self._source, self._cursor, self._end)
        language = token.info.lower().split()[:1]
        if language == ["rules"]:
            self._builder.add(RulesBlock(span))
        elif token.type == "code_block" or language in ([], ["text"], ["txt"]):
            # Writers indent or fence a table to keep its columns in line.
            lines = Text.of(self._source, span.start, span.end).stripped("\n").lines()
            body = lines[1:-1] if token.type == "fence" else lines
            if len(body) > 2 and sum(line.written.strip()[:1].isdigit() for line in body) > len(body) / 2:
                self._builder.add(Paragraph(Text.joined(self._source, body, "\n").stripped()))
        self._builder.content.code.append(span)

    def _find(self, words: str) -> int:
        found = self._text.find(words, self._cursor, self._end)
        return self._cursor if found < 0 else found

    def _take(self, words: str) -> int:
        """Moves past the words, and says where they start."""
        start = self._find(words)
        if self._text.startswith(words, start):
            self._cursor = start + len(words)
        return start

    def _words(self, words: str) -> None:
        start = self._take(words)
        if self._text.startswith(words, start):
            self._builder.text(Text(self._source, words, range(start, start + len(words))))
        else:
            self._builder.text_at(words, min(start, len(self._text) - 1))

    def _inline(self, token: Token) -> None:
        builder = self._builder
        match token.type:
            case "text":
                for words in re.split(r"(\|)", token.content):
                    self._words(words)
            case "text_special":
                builder.text_at(token.content, self._take(token.markup))
            case "softbreak":
                builder.text_at("\n", self._take("\n"))
            case "hardbreak":
                builder.open("br", {}, self._take("\n"))
            case "code_inline":
                builder.open("code", {}, self._take(token.markup))
                self._words(token.content)
                builder.close("code", self._take(token.markup))
            case "html_inline":
                start = self._take(token.content)
                feed(builder, start, self._cursor)
            case "link_open":
                builder.open("a", self._attributes(token), self._take("<" if token.markup == "autolink" else "["))
            case "link_close" | "image":
                if end := _LINK_END.search(self._text, self._cursor, self._end):
                    self._cursor = end.end()
                if token.type == "link_close":
                    builder.close("a", self._cursor)
            case _ if token.nesting > 0:
                builder.open(token.tag, {}, self._take(token.markup))
            case _:
                builder.close(token.tag, self._take(token.markup))
