"""Rules that stand in a Markdown file, in fenced blocks marked `rules`."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import TYPE_CHECKING

from ruleslawyer.sources import Source, Span
from ruleslawyer.syntax.tokens import MARGIN

if TYPE_CHECKING:
    from markdown_it.token import Token


def is_markdown(name: str) -> bool:
    return PurePath(name).suffix.lower() in (".md", ".markdown")


def rules_blocks(source: Source) -> list[Span]:
    """What stands between the fences of each block."""
    return [Span(source, lines[0].start, lines[-1].end) for lines in _blocks(source) if lines]


def only_rules(source: Source) -> str:
    """The text with all but its rules blanked, and as long as before."""
    kept = {span.line: span for lines in _blocks(source) for span in lines}
    return "\n".join(
        (kept[number].text if number in kept else "").rjust(len(line), MARGIN)
        for number, line in enumerate(source.text.split("\n"), 1)
    )


def first_heading(source: Source) -> tuple[str, Span] | None:
    tokens = _tokens(source)
    for position, token in enumerate(tokens):
        if token.type == "heading_open" and token.map:
            words = "".join(child.content for child in tokens[position + 1].children or ())
            return words, source.line_span(token.map[0] + 1)
    return None


def _tokens(source: Source) -> "list[Token]":
    from markdown_it import MarkdownIt

    return MarkdownIt().parse(source.text)


def _blocks(source: Source) -> Iterator[list[Span]]:
    """The lines of each block, without the margin of a list or a quotation around it."""
    for token in _tokens(source) if "rules" in source.text.lower() else ():
        if token.type == "fence" and token.map and token.info.lower().split()[:1] == ["rules"]:
            contents = token.content.removesuffix("\n").split("\n") if token.content else []
            lines = [source.line_span(token.map[0] + 2 + index) for index in range(len(contents))]
            yield [
                Span(source, max(line.start, line.end - len(content)), line.end)
                for line, content in zip(lines, contents, strict=True)
            ]
