"""Findings for a person at a terminal."""

import re
import shlex
import textwrap
from collections.abc import Sequence
from itertools import accumulate

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from ruleslawyer.english import abridged, listed, spoken
from ruleslawyer.findings import REFUSALS, Finding, Label, Report
from ruleslawyer.reports.ranking import grouped, ranked
from ruleslawyer.reports.summary import summary

COLOURS = {"error": "bold red", "warning": "bold yellow", "note": "bold cyan"}
_FRAME = "blue"
_WIDEST = 120
_MOST_STORY_LINES = 36
_MOST_AMONG_SEVERAL = 12
"""Of a story's steps, in a report that leaves other things to `--all` too."""
_MOST_IN_FULL = 3
_ENOUGH_STORY_LINES = 50


def printable(text: str) -> str:
    """Without the control characters with which a file could steer a terminal."""
    return re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", "?", text).replace("\t", " ")


def _print(console: Console, *parts: str | tuple[str, str]) -> None:
    safe = [printable(part) if isinstance(part, str) else (printable(part[0]), part[1]) for part in parts]
    line = Text.assemble(*safe)
    # A file name may hold a line break, and GitHub Actions obeys a line of a log that starts with `::`.
    line.plain = re.sub(r"^(\s*):(?=:)", r"\1?", line.plain.replace("\n", "?"))
    console.print(line, soft_wrap=True)


def paragraph(console: Console, lead: str, lead_style: str, text: str, hang: int, style: str = "") -> None:
    """Wraps the first line of `text`. Any others are laid out already, such as a corrected line."""
    first, *others = text.split("\n")
    width = max(20, min(console.width, _WIDEST))
    lines = textwrap.wrap(
        first, width, initial_indent=lead, subsequent_indent=" " * hang, break_long_words=False, break_on_hyphens=False
    ) or [lead.rstrip()]
    _print(console, (lead[: len(lines[0])], lead_style), (lines[0][len(lead) :], style))
    for line in [*lines[1:], *(" " * hang + other for other in others)]:
        _print(console, (line, style))


def _excerpt(label: Label, room: int) -> tuple[str, int, int]:
    """The label's first line, cut to fit, with the start and width of its underline."""
    span = label.span
    line = span.source.line_span(span.line)
    text, start, end = printable(line.text), span.start - line.start, min(span.end, line.end) - line.start
    if len(text) > room:
        cut = 0 if end <= room - 3 else max(0, start - room // 5)
        dots = "..." if cut else ""
        shown = dots + text[cut : cut + room - 3 - len(dots)]
        start, end = start - cut + len(dots), min(end - cut + len(dots), len(shown))
        text = shown + ("..." if cut + len(shown) - len(dots) < len(text) else "")
    return text, cell_len(text[:start]), max(1, cell_len(text[start:end]))


def _print_places(finding: Finding, console: Console) -> None:
    corner, bar = ("┌─", "│") if console.encoding.startswith("utf") else ("+-", "|")
    main = Label(finding.span, finding.label)
    labels = sorted(
        (main, *(label for label in finding.related if not label.is_quotation)),
        key=lambda x: (x.span.source.name != finding.file, x.span.source.name, x.span.start),
    )
    gutter = max(2, *(len(str(label.span.line)) for label in labels))
    room = max(20, min(console.width, _WIDEST + 10) - gutter - 2)
    file = shown_line = None
    for label in labels:
        span = label.span
        if span.source.name != file:
            file, first = span.source.name, finding.span if span.source.name == finding.file else span
            place = f":{first.line}:{first.column}" if first.source.text else ""
            _print(console, (f"{'':{gutter}}{corner} ", _FRAME), f"{file}{place}")
        if not span.source.text:
            continue
        text, start, width = _excerpt(label, room)
        is_within_main = label is not main and (file, span.line) == (finding.file, finding.span.line)
        if is_within_main and not label.text and text != _excerpt(main, room)[0]:
            continue  # Another cut of the same long line, with nothing to say about it.
        if (file, span.line, text) != shown_line:
            _print(console, (f"{span.line:>{gutter}}{bar} ", _FRAME), text)
        shown_line = file, span.line, text
        mark, style = ("^", COLOURS[finding.severity]) if label is main else ("-", _FRAME)
        margin, underline = (f"{'':{gutter}}{bar} ", _FRAME), " " * start + mark * width
        if len(underline) + len(label.text) < room:
            _print(console, margin, (f"{underline} {label.text}".rstrip(), style))
        else:
            for line in (underline, *textwrap.wrap(label.text, room)):
                _print(console, margin, (line, style))


def print_story(story: Sequence[str], console: Console, most: int = _MOST_STORY_LINES) -> None:
    if len(story) == 1:
        paragraph(console, "  For example: ", "bold", story[0], 4)
        return
    _print(console, ("  For example:", "bold"))
    for line in abridged(story, most):
        if line.startswith(" "):
            _print(console, f"    {line}")
        else:
            paragraph(console, "    ", "", line, 7)


def print_finding(
    finding: Finding,
    console: Console,
    replay_flags: Sequence[str] | None = None,
    *,
    prefix: str = "",
    alike: Sequence[Finding] = (),
    most_steps: int = _MOST_STORY_LINES,
) -> None:
    """With `replay_flags`, the options that shaped the check, it prints the command that steps through the witness."""
    lead = f"{prefix}{finding.severity}[{finding.code}]: "
    paragraph(console, lead, COLOURS[finding.severity], finding.question or finding.message, 2, "bold")
    if finding.question:
        paragraph(console, "  ", "", finding.message, 2)
    _print_places(finding, console)
    if quoted := [label.span for label in finding.related if label.is_quotation]:
        parts = [" ".join(span.text.split()) for span in quoted]
        # Rows of a table and items of a list have no full stop to keep them apart.
        words = "".join(part + (" " if re.search(r"[.!?:]\W?$", part) else " / ") for part in parts[:-1]) + parts[-1]
        paragraph(console, "  The text says: ", "bold", f'"{words}" ({quoted[0].source.name}:{quoted[0].line})', 4)
    if finding.witness and finding.witness.story:
        print_story(finding.witness.story, console, most_steps)
    if any(other.code != finding.code for other in alike):
        paragraph(console, "  Also: ", "bold", " ".join(map(_in_passing, alike)), 4)
    elif alike:
        paragraph(console, "  The same goes for: ", "bold", f"{listed(map(_named, alike))}.", 4)
    if finding.mend and len(finding.fixes) < 2:
        paragraph(console, "  To mend it: ", "bold", finding.mend, 4)
    if finding.fixes:
        _print(console, ("  To settle it:", "bold"))
    for number, fix in enumerate(finding.fixes, 1):
        paragraph(console, f"    {number}. ", "bold", fix.title + " (Tried only in part.)" * (not fix.tried_in_full), 7)
    if finding.witness and finding.witness.trace and replay_flags is not None:
        witness = f"{finding.code}:{finding.subject}"
        command = ["ruleslawyer", "play", finding.witness.scenario or finding.file, "--witness", witness, *replay_flags]
        _print(console, ("  To step through it: ", "bold"), shlex.join(command))
    console.print()


def told_in_full(report: Report, every: bool = False) -> list[Finding]:
    """The gravest few. What could not be read is always told, since one line would not say how to mend it."""
    findings = ranked(report.findings) if every else [group[0] for group in grouped(report.findings)]
    if every or len(findings) <= _MOST_IN_FULL + 1:
        return findings
    refused = sum(finding.code in REFUSALS for finding in findings)
    stories = (abridged(f.witness.story if f.witness else (), _MOST_AMONG_SEVERAL) for f in findings[:_MOST_IN_FULL])
    fitting = sum(lines < _ENOUGH_STORY_LINES for lines in accumulate(map(len, stories)))
    return findings[: max(refused, min(fitting + 1, _MOST_IN_FULL))]


def print_report(report: Report, console: Console, replay_flags: Sequence[str] = (), *, every: bool = False) -> None:
    told = told_in_full(report, every)
    groups = [[finding] for finding in told] if every else grouped(report.findings)
    most_steps = _MOST_AMONG_SEVERAL if len(told) < len(groups) else _MOST_STORY_LINES
    for finding, *alike in groups[: len(told)]:
        print_finding(finding, console, replay_flags, alike=alike, most_steps=most_steps)
    if others := groups[len(told) :]:
        _print(console, (f"{sum(map(len, others)):,} more, which --all tells in full:", "bold"))
        for finding, *alike in others:
            _print_briefly(finding, len(alike), console, with_file=report.files != (finding.file,))
        console.print()
    verdict, *details = summary(report)
    paragraph(console, "", "", verdict, 0, "bold red" if report.status else "bold green")
    for line in details:
        paragraph(console, "", "", line, 0)
    if file := next((fix.file for finding in told for fix in finding.fixes), None):
        flags = [flag for flag in replay_flags if flag != "--as-written"]
        _print(console, ("To answer the questions: ", "bold"), shlex.join(["ruleslawyer", "settle", file, *flags]))


def _in_passing(finding: Finding) -> str:
    if finding.code == "ambiguous":
        return f"Until this is mended, it is not known whether it matters when {_named(finding)} is judged."
    return finding.message


def _named(finding: Finding) -> str:
    owner, dot, _ = finding.subject.partition(".")
    return f"“{spoken(owner)}” (line {finding.line})" if dot else spoken(owner)


def _print_briefly(finding: Finding, alike: int, console: Console, *, with_file: bool) -> None:
    lead, words = f"{finding.severity}[{finding.code}]: ", finding.question or finding.message
    more = f", and {alike:,} more like it" if alike else ""
    place = f" ({f'{finding.file}:' if with_file else 'line '}{finding.line}{more})"
    words = textwrap.shorten(words, _WIDEST - len(lead), placeholder=" ...")
    _print(console, "  ", (lead, COLOURS[finding.severity]), words, (place, _FRAME))
