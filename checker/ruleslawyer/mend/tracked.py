"""Edits as Word's tracked changes, each with a comment that gives its question."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from functools import partial
from typing import Any

from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from ruleslawyer.findings import Finding, Refusal
from ruleslawyer.mend.edits import comment_on
from ruleslawyer.mend.revision import Edit, NewRow, Piece, Revision
from ruleslawyer.mend.word_file import WordFile
from ruleslawyer.prose.document import Grid, Paragraph, Row
from ruleslawyer.prose.text import Text


def with_tracked_changes(revision: Revision, content: bytes) -> bytes:
    """Raises `Refusal` if an edit cannot be put in its place."""
    tracker = _Tracker(revision, WordFile(content, revision.document))
    # Every run is cut before any is struck, since what is struck no longer counts as text.
    for change in list(tracker.changes()):
        change()
    for edit in revision.edits:
        if marks := tracker.marks[edit]:
            tracker.file.comment(marks[0], marks[-1], comment_on(edit))
    return tracker.file.content()


class _Tracker:
    def __init__(self, revision: Revision, file: WordFile) -> None:
        self.revision, self.file = revision, file
        self.marks: dict[Edit, list[Any]] = defaultdict(list)
        self._last_added: dict[Any, Any] = {}

    def changes(self) -> Iterator[Callable[[], None]]:
        for block in self.revision.document.content.blocks:
            if isinstance(block, Paragraph):
                yield from self._passage(block.text, None)
                if edit := self.revision.emptied_by([block.text]):
                    yield partial(self._strike_paragraph, self._holder(block.text, edit, "w:p"))
            for row in block.rows if isinstance(block, Grid) else ():
                cell = next(cell for cell in row.cells if cell)
                for new in reversed(self.revision.new_rows.get(row, ())):
                    above = self._holder(cell, new.edit, "w:tr")
                    yield partial(self._add_row, above, deepcopy(above), new)
                for each in row.cells:
                    yield from self._passage(each, row)
                if edit := self.revision.emptied_by(row.cells):
                    yield partial(self._mark_row, self._holder(cell, edit, "w:tr"), "w:del")

    def _find(self, text: Text, edit: Edit) -> tuple[int, int]:
        if text and (found := self.file.find(text.span.start, text.span.end)):
            return found
        raise _misplaced(edit)

    def _holder(self, text: Text, edit: Edit, tag: str) -> Any:
        holder = next(self.file.run_from(self._find(text, edit)[0]).iterancestors(qn(tag)), None)
        if holder is None:
            raise _misplaced(edit)
        return holder

    def _passage(self, passage: Text, row: Row | None) -> Iterator[Callable[[], None]]:
        for piece in self.revision.pieces(passage):
            if piece.edit and not passage and row:
                cells = self._holder(next(filter(None, row.cells)), piece.edit, "w:tr").tc_lst
                yield partial(self._fill, cells[min(row.cells.index(passage), len(cells) - 1)], piece.words, piece.edit)
            elif piece.edit:
                yield self._piece(passage, piece, piece.edit)

    def _piece(self, passage: Text, piece: Piece, edit: Edit) -> Callable[[], None]:
        """A space has no place of its own, so it is found by the letters on either side."""
        file, before, behind = self.file, passage[: piece.start].stripped(), passage[piece.end :].stripped()

        def last_letter(text: Text) -> int:
            return self._find(text[-1:], edit)[1]

        def first_letter(text: Text) -> int:
            return self._find(text[:1], edit)[0]

        if piece.kind == "added":
            is_before = piece.words.endswith(" ")
            find = (
                partial(file.run_from, first_letter(behind)) if is_before else partial(file.run_to, last_letter(before))
            )
            find()
            return lambda: self._add(find(), piece.words, edit, is_before)
        own, opens, closes = passage[piece.start : piece.end], piece.words[0].isspace(), piece.words[-1].isspace()
        first = partial(file.run_to, last_letter(before)) if opens else partial(file.run_from, first_letter(own))
        last = partial(file.run_from, first_letter(behind)) if closes else partial(file.run_to, last_letter(own))
        first(), last()
        return lambda: self._strike(_runs_between(first(), last())[opens : -1 if closes else None], edit)

    def _strike(self, runs: Sequence[Any], edit: Edit) -> None:
        ours = {mark for marks in self.marks.values() for mark in marks}
        struck = [run for run in runs if run.text and not _is_deleted(run) and run.getparent() not in ours]
        for field in _fields(struck[0]) if struck else ():
            # Word would fill in again a field that has only lost its words.
            if (own := [run for run in field if run.text]) and set(own) <= set(struck):
                struck += [run for run in field if not run.text and not _is_deleted(run)]
        for run in struck:
            mark = self.file.change("w:del")
            self.marks[edit] += [mark] * bool(run.text)
            run.addprevious(mark)
            mark.append(run)
            for words in run.xpath("w:t | w:instrText"):
                words.tag = qn("w:delText" if words.tag == qn("w:t") else "w:delInstrText")

    def _add(self, beside: Any, words: str, edit: Edit, is_before: bool) -> None:
        mark = self.file.change("w:ins")
        anchor = beside.getparent() if beside.getparent().tag == qn("w:del") else beside
        outer = anchor if is_before or not words.startswith(" ") else _out_of_link(anchor)
        mark.append(self.file.run_like(beside if outer is anchor else None, words))
        anchor = outer if is_before else _after_trailers(outer)
        holder = anchor.getparent()
        if holder.tag in (qn("w:ins"), qn("w:moveTo")):
            # One insertion cannot stand in another, so the earlier one is parted.
            rest = OxmlElement("w:ins", {**holder.attrib, qn("w:id"): self.file.change("w:ins").get(qn("w:id"))})
            rest.extend([*[anchor] * is_before, *anchor.itersiblings()])
            holder.addnext(rest)
            anchor = rest if is_before else holder
        if is_before:
            anchor.addprevious(mark)
        else:
            self._last_added.get(beside, anchor).addnext(mark)
            self._last_added[beside] = mark
        self.marks[edit].append(mark)

    def _fill(self, cell: Any, words: str, edit: Edit, like: Any = None) -> None:
        mark = self.file.change("w:ins")
        mark.append(self.file.run_like(like, words))
        cell.p_lst[0].append(mark)
        self.marks[edit].append(mark)

    def _add_row(self, above: Any, row: Any, new: NewRow) -> None:
        for cell, words in zip(row.tc_lst, new.cells, strict=False):
            first, like = cell.p_lst[0], next(cell.iter(qn("w:r")), None)
            for child in [*cell.xpath("*[not(self::w:tcPr)]"), *first.xpath("*[not(self::w:pPr)]")]:
                if child is not first:
                    child.getparent().remove(child)
            first.attrib.clear()
            self._fill(cell, words, new.edit, like)
        row.attrib.clear()
        self._mark_row(row, "w:ins")
        above.addnext(row)

    def _mark_row(self, row: Any, tag: str) -> None:
        row.get_or_add_trPr().append(self.file.change(tag))

    def _strike_paragraph(self, paragraph: Any) -> None:
        if paragraph.xpath(".//w:t[normalize-space()] | .//w:drawing | w:pPr/w:sectPr"):
            return
        settings = paragraph.get_or_add_pPr()
        if not settings.xpath("w:rPr"):
            settings.insert_element_before(OxmlElement("w:rPr"), "w:sectPr", "w:pPrChange")
        own = settings.xpath("w:rPr")[0]
        own.insert(len(own.findall(qn("w:ins"))), self.file.change("w:del"))


def _is_deleted(run: Any) -> bool:
    return bool(run.xpath("ancestor::w:del | ancestor::w:moveFrom"))


def _fields(run: Any) -> Iterator[list[Any]]:
    """The runs of each field in its paragraph."""
    runs, begun = list(next(run.iterancestors(qn("w:p"))).iter(qn("w:r"))), []
    for at, each in enumerate(runs):
        for kind in each.xpath("w:fldChar/@w:fldCharType"):
            if kind == "begin":
                begun.append(at)
            elif kind == "end" and begun:
                yield runs[begun.pop() : at + 1]


def _out_of_link(element: Any) -> Any:
    """The link that ends with it, or else itself."""
    link = element.getparent()
    is_last = all(next(each.iter(qn("w:t")), None) is None for each in element.itersiblings())
    return link if is_last and link.tag in (qn("w:hyperlink"), qn("w:fldSimple")) else element


def _after_trailers(element: Any) -> Any:
    """The mark of a footnote and the end of a field belong to the word before them."""
    for each in element.itersiblings():
        inner = {(x.tag.rpartition("}")[2], x.get(qn("w:fldCharType"))) for x in each.iter("{*}*")}
        if inner & {("t", None), ("delText", None), ("fldChar", "begin")}:
            break
        if inner & {("footnoteReference", None), ("endnoteReference", None), ("fldChar", "end")}:
            element = each
    return element


def _runs_between(first: Any, last: Any) -> list[Any]:
    holder = next(above for above in first.iterancestors() if above in last.iterancestors())
    runs = list(holder.iter(qn("w:r")))
    return runs[runs.index(first) : runs.index(last) + 1]


def _misplaced(edit: Edit) -> Refusal:
    message = f"The edit of `{edit.ruling.name}` cannot be put in this Word file. Only its main text can be changed."
    mend = "Make this edit by hand, and take its line out of the ruling."
    return Refusal([Finding("input", edit.ruling.name, message, edit.sentences[0].span, mend=mend)])
