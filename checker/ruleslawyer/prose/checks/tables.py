"""Gaps, overlaps and dead rows in the dice tables and bands of a text."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TypeAlias

from ruleslawyer.checks.tables import table_faults
from ruleslawyer.core.notes import Notes
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.english import capitalized, counted, listed
from ruleslawyer.evidence.kinds import Stretch
from ruleslawyer.findings import Finding, Json, Label, Witness
from ruleslawyer.prose.document import Document
from ruleslawyer.prose.numbers import figure
from ruleslawyer.prose.rolls.dice import Roll
from ruleslawyer.prose.rolls.misread import (
    has_wrapped_rows,
    is_mended_by_markdown,
    is_more_than_a_slip,
    may_be_by_design,
    may_be_no_table,
    may_have_lost_rows,
)
from ruleslawyer.prose.rolls.model import as_table
from ruleslawyer.prose.rolls.table import Line, ProseTable

_MOST_NAMED = 12
_MOST_OVERLAPS = 5
_MAY_BE_MISREAD = "The layout may have been misread, so look at the text first."
_Overlap: TypeAlias = tuple[Line, Line, Sequence[Stretch]]


def table_findings(found: ProseTable, rows: Container[int] = (), document: Document | None = None) -> Iterator[Finding]:
    """`rows` holds the lines on which the rows of all the text's tables start."""
    is_guessed = found.is_typed or bool(document and document.content.is_guessed)
    table = as_table(found)
    faults = table_faults(Scenario("", found.span, Notes(), (table,)), table)
    lines = dict(zip(table.rows, found.lines, strict=True))
    holes = [(int(hole.low), int(hole.high)) for hole in faults.uncovered]
    if may_have_lost_rows(found, holes, rows, is_guessed=is_guessed):
        found = replace(found, doubts=found.doubts | {"gap"})
    in_book = bool(document and document.is_long)
    # Among the many sentences of a book, most that seem to be a faulty table are none.
    is_doubtful = (in_book and found.is_sentence) or (is_guessed and may_be_no_table(found, in_book=in_book))
    is_doubtful |= in_book and has_wrapped_rows(found)
    is_doubtful |= bool(document and document.is_markdown) and is_mended_by_markdown(found)
    overlaps = [(lines[earlier], lines[later], stretches) for earlier, later, stretches in faults.overlaps]
    dead = [lines[row] for row in faults.dead_rows if row.keys]
    pairs = [overlap[:2] for overlap in overlaps]
    if is_doubtful or may_be_by_design(found, holes, pairs) or is_more_than_a_slip(found, holes, pairs, dead):
        found = replace(found, doubts=found.doubts | {"gap", "overlap", "unreachable"})
    if in_book and document and document.content.pages:
        found = replace(found, doubts=found.doubts | {"gap"})  # the text layer of a book loses lines now and then
    if found.is_sentence and document and any(document.is_code(line.span) for line in found.lines):
        return
    findings = [_gap(found, faults.uncovered)] if faults.uncovered else []
    findings += [_overlap(found, *overlap) for overlap in _one_for_each_row(overlaps)[:_MOST_OVERLAPS]]
    if dead:
        findings.append(_unreachable(found, dead))
    for finding in findings:
        if finding.code not in found.allowed:
            yield (
                replace(finding, mend=f"{_MAY_BE_MISREAD} {finding.mend}") if finding.unsure and is_guessed else finding
            )


def _one_for_each_row(overlaps: Sequence[_Overlap]) -> list[_Overlap]:
    """One mistyped row may run over many others."""
    kept: list[_Overlap] = []
    for earlier, later, stretches in overlaps:
        if kept and (earlier is kept[-1][0] or later is kept[-1][1]):
            kept[-1] = (*kept[-1][:2], [*kept[-1][2], *(part for part in stretches if part not in kept[-1][2])])
        else:
            kept.append((earlier, later, stretches))
    return kept


def _gap(found: ProseTable, holes: Sequence[Stretch]) -> Finding:
    cases = _cases(found, holes)
    die = f" on {_named(found.subject)}" if isinstance(found.subject, Roll) else ""
    if found.is_sentence:
        message, mend = f"Nothing says what happens for {cases}{die}.", "Add that case, or widen another to take it."
    else:
        message, mend = f"No row covers {cases}{die}.", "Add a row for it, or widen one."
    related = tuple(Label(line.span, "") for line in found.lines[:4]) if found.is_sentence else ()
    return Finding(
        "gap",
        "",
        message + _better_die(found),
        found.span,
        related=related,
        witness=_witness(found, holes[0]),
        mend=f"Roll {_named(found.fits)} instead, or add the missing rows." if found.fits else mend,
        unsure="gap" in found.doubts,
    )


def _overlap(found: ProseTable, earlier: Line, later: Line, stretches: Sequence[Stretch]) -> Finding:
    cases = capitalized(_cases(found, stretches))
    in_sentence = found.is_sentence and found.span.start <= later.span.start < found.span.end
    related = [Label(earlier.span, "covered here"), *([Label(later.span, "and here")] if in_sentence else [])]
    return Finding(
        "overlap",
        "",
        f"{cases} is covered twice.",
        found.span if in_sentence else later.span,
        "" if in_sentence else "and again here",
        tuple(related),
        _witness(found, stretches[0]),
        "Narrow one of the two, or say which comes first.",
        "overlap" in found.doubts,
    )


def _unreachable(found: ProseTable, dead: list[Line]) -> Finding:
    which = "this row" if len(dead) == 1 else f"this row or {counted(len(dead) - 1, 'other')}"
    subject = found.subject
    cause = f"Nothing leads to {which}."
    if isinstance(subject, Roll):
        cause = f"{capitalized(_named(subject))} gives {subject.ends[0]} to {subject.ends[1]}, so never {which}."
    return Finding(
        "unreachable",
        "",
        cause + _better_die(found),
        dead[0].span,
        related=tuple(Label(line.span, "") for line in dead[1:4]),
        mend="Correct the die or the numbers, or name the modifier that takes a roll there.",
        unsure="unreachable" in found.doubts,
    )


def _named(roll: Roll) -> str:
    if roll.plus == -1 and roll.dice in (((1, 10),), ((1, 100),), ((1, 1000),)):
        return f"a {replace(roll, plus=0)} that counts from 0"
    return f"a {roll}" if str(roll).startswith("D") else str(roll)


def _better_die(found: ProseTable) -> str:
    if found.fits:
        return f" The rows fit {_named(found.fits)}."
    roll = found.subject
    if isinstance(roll, Roll) and not roll.digits and len(found.lines) == len(roll.values) and roll.ends[0] > 1:
        return f" There is a row for each result, if they are numbered from {roll.ends[0]}."
    return ""


def _cases(found: ProseTable, stretches: Sequence[Stretch]) -> str:
    texts = [_stretch(stretch) for stretch in stretches]
    if len(texts) > _MOST_NAMED + 1:
        texts[_MOST_NAMED:] = [f"{len(texts) - _MOST_NAMED} more"]
    if isinstance(found.subject, Roll):
        return f"a roll of {listed(texts, 'or')}"
    return f"{listed(texts, 'or')} {found.subject.unit}" if found.subject.unit else f"a value of {listed(texts, 'or')}"


def _stretch(stretch: Stretch) -> str:
    low, high = figure(stretch.low), figure(stretch.high)
    if low == high:
        return low
    if not (stretch.low_open or stretch.high_open):
        return f"{low} to {high}"
    lower, upper = "more than" if stretch.low_open else "at least", "less than" if stretch.high_open else "at most"
    return f"{lower} {low} but {upper} {high}"


def _witness(found: ProseTable, stretch: Stretch) -> Witness:
    is_roll = isinstance(found.subject, Roll)
    middle = Fraction(stretch.low + stretch.high) / 2
    number = middle if stretch.low_open else Fraction(stretch.low)
    value: Json = int(number) if number.denominator == 1 else str(number)
    return Witness({"roll" if is_roll else "value": value})
