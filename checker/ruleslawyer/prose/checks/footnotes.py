"""Footnote marks that have no note."""

import re
from collections.abc import Iterator

from ruleslawyer.findings import Finding
from ruleslawyer.prose.document import Document, Grid, Paragraph
from ruleslawyer.prose.text import Text
from ruleslawyer.sources import Span

_NAMED = re.compile(r"\[\^([\w-]{1,40})\](:?)")
_SIGNS = r"\*{1,3}|†{1,2}|‡|[¹²³⁴⁵]|#"
# A star may also multiply, or be what is left of emphasis; a raised 2 may square.
_MARK = re.compile(
    r"(?:(?<=[^\W\d]{2})|(?<=[.!?)\"”])|(?<=[.!?] ))(?<!\\)(\*{1,3})(?=[.,;:)]|\s*$|\s+[^\W\d])"
    r"|(?<=[\d+])(\*{1,3})(?=[.,;:)]|\s*$)|(?<=\S) ?(†{1,2}|‡)|(?:(?<=[^\W\d]{4})|(?<=[a-z][.,]))([¹²³⁴⁵])"
    r"|(?<=[a-z][.!]) ?(#)\s*$"
)
_NOTE = re.compile(rf"(?:^|(?<=[\t|(])|(?<=[.:] ))[ \t>_]*({_SIGNS})(?![*†]) ?[\w\"“'‘(=:–—-]", re.MULTILINE)
_EXPLAINED = re.compile(r"\b(?:asterisks?|daggers?|starred)\b|\b(?:marked|with) (?:with )?(?:an? )?[(\"“]?[*†‡]", re.I)
_OPENS_EMPHASIS = re.compile(r"(?<![\w.*])\*+[\w\"“(]")


def dangling_footnotes(document: Document) -> Iterator[Finding]:
    source = document.source
    named = [match for match in _NAMED.finditer(source.text) if not document.is_code(Span(source, *match.span()))]
    starts_line = {
        match
        for match in named
        if not source.text[max(0, match.start() - 4) : match.start()].rpartition("\n")[2].strip(" >")
    }
    notes = {match[1].casefold() for match in named if match[2] and match in starts_line}
    for match in named:
        if match[1].casefold() not in notes:
            mend = f"Add a line that starts with `[^{match[1]}]:`, or remove the mark."
            yield _finding(f"[^{match[1]}]", Span(source, match.start(), match.start(2)), mend)
    yield from _signs(document)


def _texts(document: Document) -> Iterator[Text]:
    for block in document.content.blocks:
        if isinstance(block, Paragraph):
            yield block.text
        elif isinstance(block, Grid):
            yield from (cell for row in block.rows for cell in row.cells)


def _signs(document: Document) -> Iterator[Finding]:
    marks: dict[str, Span] = {}
    for text in _texts(document):
        for match in _MARK.finditer(text.written):
            group = match.lastindex or 0
            span = text.at(match, group).span
            if not document.is_code(span) and not ("*" in match[0] and _OPENS_EMPHASIS.search(text.written)):
                marks.setdefault(match[group], span)
    if not marks or _EXPLAINED.search(document.source.text):
        return
    notes = {sign for text in _texts(document) for sign in _NOTE.findall(text.written)}
    # A note that starts with a star reads as an item of a list.
    notes.update(re.findall(r"(?m)^[ \t>]*\\?(\*) ", document.source.text))
    for sign, span in marks.items():
        if sign not in notes:
            mend = f"Add a note that starts with {sign}, or remove the mark."
            yield _finding(sign, span, mend, unsure=sign not in "*††‡" and not notes)


def _finding(mark: str, span: Span, mend: str, *, unsure: bool = False) -> Finding:
    message = f"The footnote mark {mark} has no note."
    return Finding("dangling-reference", "", message, span, mend=mend, unsure=unsure)
