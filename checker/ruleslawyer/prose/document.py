"""A text of any format, as sections, blocks and numbered sentences with exact places."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import TypeAlias

from ruleslawyer.nodes import node, record
from ruleslawyer.prose.text import Text, folded
from ruleslawyer.sources import Source, Span

_LONGEST_SCENARIO = 200
"""In sentences."""
_NUMBERED_FILE = re.compile(r"(?:ch(?:apter)?.?)?\d{1,4}[-_. ]+[^\W\d]{2}")
_ERRATA = re.compile(r"(?i)errat|addend|faq")
_LINK_TO_A_FILE = re.compile(
    r"""\[\[[^\W\d]|(?:\]\(|<a href=")(?!\w+:|#|//)(?:[^()".#\n]|\.\.?/){1,200}(?:\.md|\.html?)?[#)"]"""
)


@node
class Heading:
    text: Text
    level: int
    marker: str = ""
    """The number that a word processor puts before it."""

    @property
    def span(self) -> Span:
        return self.text.span


@node
class Paragraph:
    """With a `marker`, such as `-`, `3.` or `b)`, it starts an item of a list."""

    text: Text
    marker: str = ""
    depth: int = 0
    """How many lists it stands in."""
    bold: bool = False

    @property
    def span(self) -> Span:
        return self.text.span


@node
class Row:
    cells: tuple[Text, ...]
    span: Span
    merged: Mapping[int, Text] = field(default_factory=dict)
    """By column, the cells of rows above that reach down into this one. They are blank in `cells`."""

    @property
    def as_read(self) -> list[Text]:
        return [self.merged.get(column, cell) for column, cell in enumerate(self.cells)]


@node
class Grid:
    """A table as it is printed. Its heading row, if it has one, is among `rows`."""

    rows: tuple[Row, ...]
    span: Span
    is_guessed: bool = False
    """Its cells show only in how it is typed or laid out."""


@node
class RulesBlock:
    """A fenced `rules` block of a Markdown file."""

    span: Span


Block: TypeAlias = Heading | Paragraph | Grid | RulesBlock


@record
class Link:
    """A link to a place within the same text."""

    target: str
    span: Span


@dataclass
class Content:
    """What a reader finds in a file."""

    source: Source
    blocks: list[Block] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    anchors: set[str] = field(default_factory=set)
    styles: set[str] = field(default_factory=set)
    """Those of `bold`, `italic` and `underline` that occur outside headings."""
    emphasis: list[tuple[Sequence[int], frozenset[str]]] = field(default_factory=list)
    """The offsets of each run of text that has any of them, with its styles."""
    code: list[Span] = field(default_factory=list)
    """Code and other literal text, in order."""
    pages: list[int] = field(default_factory=list)
    """The offset at which each page of a PDF starts."""
    is_guessed: bool = False
    """Its headings, lists and tables show only in how it is laid out, so one may have been missed or cut short."""
    pictured_pages: list[int] = field(default_factory=list)
    """The numbers of the pages that hold a picture and no text."""


@node
class Sentence:
    text: Text
    heading: str
    number: int
    """From 1. Sections that share a heading are numbered as one."""
    block: Paragraph | Grid
    is_label: bool = False
    """A row of column names or a line of the contents, which states no rule."""

    @property
    def span(self) -> Span:
        return self.text.span


@node
class Section:
    """A heading, and what stands before the next one. Text above the first heading has the heading ""."""

    title: Heading | None
    parent: Section | None
    blocks: tuple[Block, ...]
    sentences: tuple[Sentence, ...]
    is_contents: bool = False

    @property
    def heading(self) -> str:
        return self.title.text.shown if self.title else ""

    @property
    def lineage(self) -> list[Section]:
        """Itself, then the sections that it stands in."""
        return [self, *self.parent.lineage] if self.parent else [self]


def heading_key(heading: str) -> str:
    return "".join(folded(heading).replace("'", '"').rstrip(":.").split())


@node
class Document:
    content: Content
    sections: tuple[Section, ...]

    @property
    def source(self) -> Source:
        return self.content.source

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [sentence for section in self.sections for sentence in section.sentences]

    @property
    def is_long(self) -> bool:
        """More than a scenario: a book with boxes and columns, or a chapter that points to others."""
        return len(self.sentences) > _LONGEST_SCENARIO

    @cached_property
    def is_part(self) -> bool:
        """One file of several, so what it lacks may stand in another."""
        is_input = self.source.name.lower().endswith(".tex") and "\\documentclass" not in self.source.text
        is_errata = bool(_ERRATA.search(PurePath(self.source.name).name))
        return is_input or is_errata or self.is_numbered or bool(_LINK_TO_A_FILE.search(self.source.text))

    @property
    def is_markdown(self) -> bool:
        return self.source.name.lower().endswith((".md", ".markdown"))

    @property
    def is_numbered(self) -> bool:
        return bool(_NUMBERED_FILE.match(PurePath(self.source.name).name.lower()))

    @cached_property
    def by_heading(self) -> dict[str, list[Section]]:
        """Keyed by `heading_key`."""
        found: dict[str, list[Section]] = {}
        for section in self.sections:
            found.setdefault(heading_key(section.heading), []).append(section)
        return found

    @cached_property
    def _section_starts(self) -> list[int]:
        return [s.title.span.start if s.title else 0 for s in self.sections]

    def heading_at(self, span: Span) -> str:
        index = bisect_right(self._section_starts, span.start)
        return self.sections[index - 1].heading if index else ""

    @cached_property
    def _code_starts(self) -> list[int]:
        return [span.start for span in self.content.code]

    def is_code(self, span: Span) -> bool:
        index = bisect_right(self._code_starts, span.start)
        return index > 0 and span.start < self.content.code[index - 1].end
