"""Footnote marks that have no note."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest

from ruleslawyer.findings import Finding
from ruleslawyer.prose.document import Block, Document, Grid, Paragraph
from ruleslawyer.prose.text import Text
from ruleslawyer.sources import Span

_NAMED = re.compile(r"(?<![/(])\[\^([\w-]{1,40})\](:?)")
"""After a slash or a bracket, it is a pattern in a script."""
_SIGNS = r"\*{1,3}|†{1,2}|‡|[¹²³⁴⁵]|#"
# A star may also multiply, or be what is left of emphasis; a raised 2 may square.
_MARK = re.compile(
    r"(?:(?<=[^\W\d]{2})|(?<=[.!?)\"”])|(?<=[.!?] ))(?<!\\)(\*{1,3})(?=[.,;:)]|\s*$|\s+[^\W\d])"
    r"|(?<=[\d+])(?P<after_figure>\*{1,3})(?=[.,;:)]|\s*$)"
    r"|(?<=\S) ?(†{1,2}|‡)(?![\w†])|(?:(?<=[^\W\d]{4})|(?<=[a-z][.,]))([¹²³⁴⁵])"
    r"|(?<=[a-z][.!]) ?(#)\s*$"
)
_NOTE = re.compile(rf"(?:^|(?<=[\t|(])|(?<=[.:] ))[ \t>_]*({_SIGNS})(?![*†]) ?[\w\"“'‘(=:–—-]", re.MULTILINE)
_NOTE_ON_THE_NEXT_LINE = re.compile(rf"\A({_SIGNS}) *\n\s*\w")
_EXPLAINED = re.compile(r"\b(?:asterisks?|daggers?|starred)\b|\b(?:marked|with) (?:with )?(?:an? )?[(\"“]?[*†‡]", re.I)
_OPENS_EMPHASIS = re.compile(r"(?<![\w.*])\*+[\w\"“(]")
_HIT_DICE = re.compile(r"\b(?:HD|[Hh]it [Dd]ice)\b")
_A_CONVENTION = 3
"""A mark in this many tables, paragraphs or headings is probably explained once, in another chapter."""


def dangling_footnotes(document: Document) -> Iterator[Finding]:
    source = document.source
    marks = _NAMED.finditer(source.text) if document.is_markdown else ()
    named = [match for match in marks if not document.is_code(Span(source, *match.span()))]
    starts_line = {
        match
        for match in named
        if not source.text[max(0, match.start() - 4) : match.start()].rpartition("\n")[2].strip(" >")
    }
    notes = {match[1].casefold() for match in named if match[2] and match in starts_line}
    for match in named:
        if match[1].casefold() not in notes:
            notes.add(match[1].casefold())  # one note would mend all its marks
            mend = f"Add a line that starts with `[^{match[1]}]:`, or remove the mark."
            yield _finding(f"[^{match[1]}]", Span(source, match.start(), match.start(2)), mend)
    yield from _signs(document)


def _texts(document: Document) -> Iterator[tuple[Text, Block]]:
    for block in document.content.blocks:
        if isinstance(block, Paragraph):
            yield block.text, block
        elif isinstance(block, Grid):
            yield from ((cell, block) for row in block.rows for cell in row.cells)


def _signs(document: Document) -> Iterator[Finding]:
    marks: defaultdict[str, dict[Block, Span]] = defaultdict(dict)
    # In old-school games, stars after a monster's hit dice count its powers.
    has_hit_dice = bool(_HIT_DICE.search(document.source.text))
    for text, block in _texts(document):
        for match in _MARK.finditer(text.written):
            group = match.lastindex or 0
            span = text.at(match, group).span
            is_emphasis = "*" in match[0] and _OPENS_EMPHASIS.search(text.written)
            if not (document.is_code(span) or is_emphasis or (has_hit_dice and match["after_figure"])):
                marks[match[group]].setdefault(block, span)
    if not marks or _EXPLAINED.search(document.source.text):
        return
    notes = {sign for text, _ in _texts(document) for sign in _NOTE.findall(text.written)}
    notes.update(sign for text, _ in _texts(document) for sign in _NOTE_ON_THE_NEXT_LINE.findall(text.written))
    # A note that starts with a star reads as an item of a list.
    notes.update(re.findall(r"(?m)^[ \t>_*]*\\?(\*) ", document.source.text))
    blocks = document.content.blocks
    bare_tables = {
        a
        for a, b in zip_longest(blocks, blocks[1:])
        if isinstance(a, Grid) and not a.is_guessed and not isinstance(b, Paragraph)
    }
    headings = [section.heading for section in document.sections]
    for sign, places in marks.items():
        if sign not in notes:
            mend = f"Add a note that starts with {sign}, or remove the mark."
            uses = len(places) + sum(sign in heading for heading in headings)
            unsure = uses >= _A_CONVENTION or (sign not in ("*", "†", "††", "‡") and not notes)
            # In running text, a star is more often what is left of emphasis; and a note may have lost its own.
            unsure |= sign[0] == "*" and not bare_tables & places.keys()
            # A starred figure in a profile is a convention of the game, which its main book explains.
            unsure |= sign[0] == "*" and all(span.source.text[span.start - 1].isdigit() for span in places.values())
            # A book stars an entry to send its readers to a fuller one, further on.
            unsure |= sign[0] == "*" and document.is_long and not any(map(_names_a_column, places.items()))
            # On a page, a note may stand anywhere, or belong to a picture.
            unsure |= document.content.is_guessed and (document.is_long or bool(document.content.pages))
            unsure |= document.source.text.count(sign) > len(places) and document.source.name.endswith(".tex")
            yield _finding(sign, next(iter(places.values())), mend, unsure=unsure)


def _names_a_column(place: tuple[Block, Span]) -> bool:
    block, span = place
    return isinstance(block, Grid) and span.start < block.rows[0].span.end


def _finding(mark: str, span: Span, mend: str, *, unsure: bool = False) -> Finding:
    message = f"The footnote mark {mark} has no note."
    return Finding("dangling-reference", "", message, span, mend=mend, unsure=unsure)
