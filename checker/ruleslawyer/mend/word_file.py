"""A Word file that is open for changes, and the runs that hold each piece of its text."""

import io
import re
import unicodedata
import zipfile
from bisect import bisect_left
from collections.abc import Iterator
from copy import deepcopy
from itertools import count
from typing import Any

import docx
from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from ruleslawyer.findings import Refusal
from ruleslawyer.mend.revision import passages
from ruleslawyer.prose.document import Document
from ruleslawyer.prose.text import INVISIBLE

AUTHOR = "ruleslawyer"
_UNSEEN = {qn("w:del"), qn("w:moveFrom"), "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"}
_NO_WORDS = " or ".join(
    f"local-name() = '{tag}'"
    for tag in ("drawing", "pict", "object", "AlternateContent", "footnoteReference", "endnoteReference", "fldChar")
)
_CONTEXTS = (40, 0)
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def _letters(character: str) -> str:
    return "".join(unicodedata.normalize("NFKD", INVISIBLE.sub("", character)).split())


def _occurrences(text: str, part: str) -> list[int]:
    found, at = [], text.find(part)
    while at >= 0:
        found.append(at)
        at = text.find(part, at + 1)
    return found


class WordFile:
    """Places are offsets in the text that was read from it. The two are matched by their letters alone."""

    def __init__(self, content: bytes, document: Document) -> None:
        self.name = document.source.name
        try:
            self._file = docx.Document(io.BytesIO(content))
        except (KeyError, ValueError):
            raise Refusal.of_file(self.name, "Save this as an ordinary Word document (.docx), and try again.") from None
        self._body = self._file.element.body
        taken = [mark.get(qn("w:id"), "") for mark in self._body.iter()]
        self._ids = count(1 + max((int(number) for number in taken if number.isdecimal()), default=0))
        read = [
            (letter, offset)
            for passage in passages(document)
            for character, offset in zip(passage.written, passage.offsets, strict=True)
            for letter in _letters(character)
        ]
        self._read, self._offsets = "".join(letter for letter, _ in read), [offset for _, offset in read]
        for run in self._body.xpath(f".//w:r[w:t and *[{_NO_WORDS}]]"):
            self._take_apart(run)
        held = [
            (letter, run, at) for run in self._shown_runs() for at, x in enumerate(run.text) for letter in _letters(x)
        ]
        self._held, self._places = "".join(each[0] for each in held), [each[1:] for each in held]
        self._parts: dict[Any, list[tuple[int, Any]]] = {}
        """For a run that was cut: where each of its parts began in it."""

    def _take_apart(self, run: Any) -> None:
        """So that no picture or footnote is struck with the words beside it."""
        for child in reversed(run.xpath("*[not(self::w:rPr)]")[1:]):
            run.addnext(self._rest_of(run))
            run.getnext().append(child)

    def _rest_of(self, run: Any) -> Any:
        """An empty run with all its format, even an earlier change to that."""
        rest = self.run_like(run)
        for change in map(deepcopy, run.xpath("w:rPr/w:rPrChange")):
            change.set(qn("w:id"), str(next(self._ids)))
            rest.rPr.append(change)
        return rest

    def _shown_runs(self) -> Iterator[Any]:
        for run in self._body.iter(qn("w:r")):
            if not any(above.tag in _UNSEEN for above in run.iterancestors()) and not run.xpath("w:rPr/w:vanish"):
                yield run

    def find(self, start: int, end: int) -> tuple[int, int] | None:
        """The first and the last letter between two offsets, as positions in the file."""
        first, after = bisect_left(self._offsets, start), bisect_left(self._offsets, end)
        for before, behind in ((before, behind) for before in _CONTEXTS for behind in _CONTEXTS if first < after):
            begin = max(0, first - before)
            part = self._read[begin : after + behind]
            ours, theirs = _occurrences(self._read, part), _occurrences(self._held, part)
            if len(ours) == len(theirs):
                at = theirs[ours.index(begin)] + first - begin
                return at, at + after - first - 1
        return None

    def run_from(self, position: int) -> Any:
        """A run that begins with that letter."""
        run, at = self._places[position]
        return self._cut(run, at)

    def run_to(self, position: int) -> Any:
        """A run that ends with that letter."""
        run, at = self._places[position]
        self._cut(run, at + 1)
        return next(part for start, part in reversed(self._parts[run]) if start <= at)

    def _cut(self, run: Any, at: int) -> Any:
        parts = self._parts.setdefault(run, [(0, run)])
        index, (start, part) = next(each for each in reversed(list(enumerate(parts))) if each[1][0] <= at)
        if not 0 < at - start < len(part.text):
            return part
        second, seen = self._rest_of(part), 0
        for child in [child for child in part if child.tag != qn("w:rPr")]:
            words = str(child) if child in part.xpath("w:t | w:tab | w:br | w:cr | w:noBreakHyphen | w:ptab") else ""
            if seen >= at - start:
                second.append(child)
            elif seen + len(words) > at - start:
                second.add_t(words[at - start - seen :])
                child.text = words[: at - start - seen]
                child.set(qn("xml:space"), "preserve")
            seen += len(words)
        part.addnext(second)
        parts.insert(index + 1, (at, second))
        return second

    @staticmethod
    def run_like(other: Any, words: str = "") -> Any:
        run: Any = OxmlElement("w:r")
        if other is not None and other.rPr is not None:
            run.append(deepcopy(other.rPr))
            run.rPr.remove_all("w:rPrChange")
        if words:
            run.add_t(_NOT_XML.sub("", words))
        return run

    def change(self, tag: str) -> Any:
        """A mark of a tracked change. It has no date, so that the same input gives the same bytes."""
        return OxmlElement(tag, {qn("w:id"): str(next(self._ids)), qn("w:author"): AUTHOR})

    def comment(self, first: Any, last: Any, words: str) -> None:
        made: Any = self._file.comments.add_comment(_NOT_XML.sub("", words), AUTHOR, "RL")
        del made._comment_elm.attrib[qn("w:date")]
        start, end, reference = (
            OxmlElement(f"w:comment{tag}", {qn("w:id"): str(made.comment_id)})
            for tag in ("RangeStart", "RangeEnd", "Reference")
        )
        holder = OxmlElement("w:r")
        holder.append(reference)
        in_paragraph(first).addprevious(start)
        in_paragraph(last).addnext(end)
        end.addnext(holder)

    def first_run(self) -> Any:
        return next(self._shown_runs())

    def content(self) -> bytes:
        saved, fixed = io.BytesIO(), io.BytesIO()
        self._file.save(saved)
        with zipfile.ZipFile(saved) as dated, zipfile.ZipFile(fixed, "w") as undated:
            for name in dated.namelist():
                undated.writestr(zipfile.ZipInfo(name), dated.read(name), zipfile.ZIP_DEFLATED)
        return fixed.getvalue()


def in_paragraph(element: Any) -> Any:
    """Itself, or what holds it, as a child of its paragraph."""
    return next(each for each in (element, *element.iterancestors()) if each.getparent().tag == qn("w:p"))
