"""Edits in a file that is text: Markdown, HTML or plain. All else in it stays as it is, to the byte."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ruleslawyer.mend.revision import NewRow, Piece, Revision
from ruleslawyer.prose.document import Grid, Paragraph, Row
from ruleslawyer.prose.text import Text

_MARK = re.compile(r"\*{1,3}|_{1,3}|`+|~~|\[|\](?:\([^()]*\)|\[[^\[\]]*\])?|</?[a-zA-Z][^<>]*>")
_CLOSERS = re.compile(r"(?:[*_`~]|\]\([^()]*\)|</(?:a|b|i|u|em|strong|code|span)>)*")
_OPENER = re.compile(r"(?:\*{1,3}|_{1,3}|`+|~~|\[|<(?:a|b|i|u|em|strong|code|span)\b[^<>]*>)\Z")
_LINE_END = re.compile("\r+\n|[\r\n\x85\u2028\u2029]")
_ESCAPES: dict[str, Callable[[str], str]] = {
    "markdown": lambda words: re.sub(r"[\\`*_\[\]<|]|~(?=~)|&(?=#?\w+;)|^[#>+-](?=\s)", r"\\\g<0>", words),
    "html": lambda words: html.escape(words, quote=False),
    "text": str,
}


class _Splice(NamedTuple):
    start: int
    end: int
    words: str = ""


def mended_text(revision: Revision, raw: str, form: str) -> str:
    """`raw` is the file with its own line ends, and `form` is `markdown`, `html` or `text`."""
    splices = sorted(_Splicer(revision, form).splices(), key=lambda splice: splice[:2])
    source, ends = revision.document.source, list(_LINE_END.finditer(raw))
    starts = [len(raw) - len(raw.lstrip("\ufeff")), *(end.end() for end in ends)]

    def in_raw(offset: int) -> int:
        line, column = source.locate(offset)
        return starts[line - 1] + column - 1

    parts, at = list[str](), 0
    for start, end, words in splices:
        parts += raw[at : in_raw(start)], words.replace("\n", ends[0][0] if ends else "\n")
        at = max(at, in_raw(end))
    return "".join(parts) + raw[at:]


class _Splicer:
    def __init__(self, revision: Revision, form: str) -> None:
        self.revision, self.form, self.text = revision, form, revision.document.source.text

    def splices(self) -> Iterator[_Splice]:
        for block in self.revision.document.content.blocks:
            if isinstance(block, Paragraph):
                yield from self._unit([block.text], "p|li")
            for row in block.rows if isinstance(block, Grid) else ():
                yield from self._unit(row.cells, "tr")
                yield from (self._row(row, new) for new in self.revision.new_rows.get(row, ()))

    def _unit(self, own: Sequence[Text], tags: str) -> Iterator[_Splice]:
        """A paragraph or a row."""
        if self.revision.emptied_by(own) and (whole := self._whole(own, tags)):
            yield whole
            return
        for passage in filter(None, own):
            for is_kept, pieces in groupby(self.revision.pieces(passage), lambda piece: piece.kind == "kept"):
                if not is_kept:
                    yield self._change(passage, list(pieces))

    def _whole(self, own: Sequence[Text], tags: str) -> _Splice | None:
        first, *_, last = [end for passage in own if passage for end in (passage.span.start, passage.span.end)]
        if self.form == "html":
            opened = re.search(rf"<({tags})\b[^<>]*>(?:\s|<(?!/?(?:{tags})\b)[^<>]*>)*\Z", self.text[:first], re.I)
            closed = opened and re.compile(rf"(?:\s|<[^<>]*>)*?</{opened[1]}>", re.I).match(self.text, last)
            return _Splice(opened.start(), closed.end()) if opened and closed else None
        start, end = self.text.rfind("\n", 0, first) + 1, min(len(self.text), self._line_end(last) + 1)
        stands_alone = self.text[max(0, start - 2) : start].strip("\n") == "" and self.text.startswith("\n", end)
        return _Splice(start, end + stands_alone)

    def _line_end(self, offset: int) -> int:
        found = self.text.find("\n", offset)
        return len(self.text) if found < 0 else found

    def _row(self, above: Row, new: NewRow) -> _Splice:
        cells, filled = list(map(_ESCAPES[self.form], new.cells)), [cell.span for cell in above.cells if cell]
        if self.form == "html":
            end = re.compile(r"</tr>|(?=<tr\b|</table|\Z)", re.I).search(self.text, filled[-1].end)
            at = end.end() if end else len(self.text)
            return _Splice(at, at, f"\n<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>")
        start, end_ = self.text.rfind("\n", 0, filled[0].start) + 1, self._line_end(filled[-1].end)
        line = self.text[start:end_]
        indent = line[: len(line) - len(line.lstrip())]
        between = self.text[filled[0].end : filled[1].start] if len(filled) > 1 else "\t"
        row = f"| {' | '.join(cells)} |" if line.lstrip().startswith("|") else between.strip("*_`").join(cells)
        if self.revision.emptied_by(above.cells):
            return _Splice(start, start, f"{indent}{row}\n")
        return _Splice(end_, end_, f"\n{indent}{row}")

    def _change(self, passage: Text, pieces: Sequence[Piece]) -> _Splice:
        words = _ESCAPES[self.form]("".join(piece.words for piece in pieces if piece.kind == "added"))
        struck = passage[pieces[0].start : pieces[-1].end]
        if struck:
            return self._balanced(struck, words)
        if not words.startswith(" "):
            at = passage.offsets[pieces[0].start]
        else:
            at = self._end_of(passage[: pieces[0].start])
            closers = _CLOSERS.match(self.text, at)
            at = closers.end() if closers and self.form != "text" else at
        return _Splice(at, at, words)

    def _end_of(self, text: Text) -> int:
        """An escaped character has the place of its backslash."""
        end = text.span.end
        return end + (self.form == "markdown" and self.text[end - 1 : end + 1] == "\\" + text.written[-1])

    def _balanced(self, struck: Text, words: str) -> _Splice:
        """Emphasis and links that are wholly struck go too. One that is struck in part keeps both its ends."""
        text, start, end = self.text, struck.span.start, self._end_of(struck)
        if struck.written.endswith("\n"):
            end += len(text[end:]) - len(text[end:].lstrip(" \t>"))
        if self.form == "text":
            return _Splice(start, end, words)
        said, opened, closed = set(struck.offsets), list[str](), list[str]()
        for mark in _MARK.finditer(text, start, end):
            if mark.start() in said or text[mark.start() - 1] == "\\":
                continue
            is_spaced = text[mark.start() - 1].isspace() or text[mark.start() - 1] in '([“"*_'
            if not mark[0].startswith(("]", "</")) and (mark[0][0] in "[<" or is_spaced):
                opened.append(mark[0])
            elif opened:
                opened.pop()
            elif before := _OPENER.search(text, max(0, start - 200), start):
                start = before.start()
            else:
                closed.append(mark[0])
        while opened and (after := _MARK.match(text, end)):
            opened.pop()
            end = after.end()
        space = re.compile(r"\s*").match(text, end) if opened else None
        return _Splice(
            start, space.end() if space else end, "".join([words, *closed, space[0] if space else "", *opened])
        )
