"""A document in no format. Every `str` of running text may hold the marks of `marks`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from ruleslawyer.book.marks import strong


@dataclass(frozen=True)
class Heading:
    """Level 1 is a chapter's own title, so these start at 2. Those of level 2 are in the contents."""

    text: str
    level: int = 2
    anchor: str = ""


@dataclass(frozen=True)
class Paragraph:
    text: str
    anchor: str = ""
    tone: Literal["plain", "lead", "quiet"] = "plain"


@dataclass(frozen=True)
class Item:
    text: str
    blocks: Sequence[Block] = ()
    anchor: str = ""


@dataclass(frozen=True)
class Items:
    """Bullets or, with the number of the first, steps."""

    items: Sequence[Item]
    start: int | None = None
    is_lettered: bool = False


@dataclass(frozen=True)
class Grid:
    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    figures: Sequence[int] = ()
    """The columns that hold figures, which stand to the right and do not wrap."""
    anchors: Sequence[str] = ()
    """One for each row, or none."""


@dataclass(frozen=True)
class Picture:
    """Its size is in CSS pixels. `description` is for those who cannot see it."""

    svg: str
    width: int
    height: int
    description: str
    caption: str = ""
    for_paper: str = ""
    """An SVG to take its place in a PDF."""


@dataclass(frozen=True)
class Entry:
    """Something with a name of its own: a move, a table, a question."""

    title: str
    blocks: Sequence[Block]
    tag: str = ""
    anchor: str = ""
    margin: Sequence[Picture] = ()
    """To stand beside the text, where the page is wide enough."""


@dataclass(frozen=True)
class Aside:
    tone: Literal["clarification", "open", "error", "warning", "note"]
    label: str
    blocks: Sequence[Block]
    anchor: str = ""


@dataclass(frozen=True)
class Folded:
    """Detail that is a click away on a screen, and left out on paper."""

    label: str
    blocks: Sequence[Block]
    anchor: str = ""


@dataclass(frozen=True)
class Listing:
    """Lines that keep their spacing."""

    text: str


@dataclass(frozen=True)
class Abreast:
    """Small blocks that stand two to a row, where the page is wide enough."""

    blocks: Sequence[Block]


@dataclass(frozen=True)
class Noted:
    """A part of the writer's text, with notes in its margin."""

    blocks: Sequence[Block]
    notes: Sequence[Aside] = ()


@dataclass(frozen=True)
class Sheet:
    """One page of its own, in columns."""

    heading: Heading
    blocks: Sequence[Block]


Block: TypeAlias = (
    Heading | Paragraph | Items | Grid | Picture | Entry | Aside | Folded | Listing | Abreast | Noted | Sheet
)


@dataclass(frozen=True)
class Chapter:
    title: str
    anchor: str
    blocks: Sequence[Block]
    has_margin: bool = False


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    chapters: Sequence[Chapter]
    preface: Sequence[Block] = ()
    has_cover: bool = True
    """Without one, it has no contents and no titles of chapters either."""
    warnings: Sequence[str] = ()
    """For the writer. They are not printed."""


def bullets(texts: Sequence[str]) -> Items:
    return Items([Item(text) for text in texts])


def paragraphs(text: str, anchor: str = "") -> list[Block]:
    return [Paragraph(line, "" if number else anchor) for number, line in enumerate(text.split("\n")) if line]


def labelled(label: str, blocks: list[Block]) -> list[Block]:
    if blocks and isinstance(blocks[0], Paragraph):
        return [replace(blocks[0], text=f"{strong(label)} {blocks[0].text}"), *blocks[1:]]
    return [Paragraph(strong(label)), *blocks] if blocks else []


def exactly(blocks: Iterable[Block]) -> Folded:
    return Folded("Exactly", list(blocks))
