"""Findings for a person at a terminal."""

import re
import shlex
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from ruleslawyer.english import counted, listed
from ruleslawyer.explain.bounds import searched_text
from ruleslawyer.explain.questions import question_of
from ruleslawyer.findings import Finding, Label, Report

_COLOURS = {"error": "bold red", "warning": "bold yellow", "note": "bold cyan"}
_FRAME = "blue"
_WIDEST = 120
_MOST_STORY_LINES = 40
_MOST_QUESTIONS = 5
_MOST_UNREAD = 10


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
        mark, style = ("^", _COLOURS[finding.severity]) if label is main else ("-", _FRAME)
        margin, underline = (f"{'':{gutter}}{bar} ", _FRAME), " " * start + mark * width
        if len(underline) + len(label.text) < room:
            _print(console, margin, (f"{underline} {label.text}".rstrip(), style))
        else:
            for line in (underline, *textwrap.wrap(label.text, room)):
                _print(console, margin, (line, style))


def print_story(story: Sequence[str], console: Console) -> None:
    if len(story) == 1:
        paragraph(console, "  For example: ", "bold", story[0], 4)
        return
    _print(console, ("  For example:", "bold"))
    if len(story) > _MOST_STORY_LINES:
        kept = _MOST_STORY_LINES // 2
        story = [*story[:kept], f"... and {len(story) - 2 * kept:,} more ...", *story[-kept:]]
    for line in story:
        if line.startswith(" "):
            _print(console, f"    {line}")
        else:
            paragraph(console, "    ", "", line, 7)


def print_finding(
    finding: Finding, console: Console, replay_flags: Sequence[str] | None = None, *, prefix: str = ""
) -> None:
    """With `replay_flags`, the options that shaped the check, it prints the command that steps through the witness."""
    lead = f"{prefix}{finding.severity}[{finding.code}]: "
    paragraph(console, lead, _COLOURS[finding.severity], finding.message, 2, "bold")
    _print_places(finding, console)
    if quoted := [label.span for label in finding.related if label.is_quotation]:
        parts = [" ".join(span.text.split()) for span in quoted]
        # Rows of a table and items of a list have no full stop to keep them apart.
        words = "".join(part + (" " if re.search(r"[.!?:]\W?$", part) else " / ") for part in parts[:-1]) + parts[-1]
        paragraph(console, "  The text says: ", "bold", f'"{words}" ({quoted[0].source.name}:{quoted[0].line})', 4)
    if finding.witness and finding.witness.story:
        print_story(finding.witness.story, console)
    if finding.mend:
        paragraph(console, "  To mend it: ", "bold", finding.mend, 4)
    if finding.witness and finding.witness.trace and replay_flags is not None:
        witness = f"{finding.code}:{finding.subject}"
        command = ["ruleslawyer", "play", finding.witness.scenario or finding.file, "--witness", witness, *replay_flags]
        _print(console, ("  To step through it: ", "bold"), shlex.join(command))
    console.print()


def summary(report: Report) -> list[str]:
    """What was found, and then how sure the checks are."""
    severities = Counter(finding.severity for finding in report.findings)
    found = [
        counted(severities[severity], severity) for severity in ("error", "warning", "note") if severities[severity]
    ]
    where = f" in {counted(len(report.files), 'file')}" if report.files else ""
    intended = len(report.accepted) - report.known
    accepted = f"; {intended:,} more accepted as intended" if intended else ""
    known = f"; {counted(report.known, 'known finding')} in the baseline, not counted" if report.known else ""
    clean = "No new faults" if report.known else "No faults found"
    lines = [f"{listed(found) if found else clean}{where}{accepted}{known}."]
    if unread := [*report.unread[:_MOST_UNREAD]]:
        unread += [f"{len(report.unread) - len(unread):,} more"] if len(report.unread) > len(unread) else []
        lines.append(f"Not read: {listed(unread)}. Name one to see why.")
    if report.checks:
        verdicts = Counter(check.verdict for check in report.checks)
        bounded = f"{verdicts['bounded']:,} bounded, " if verdicts["bounded"] else ""
        lines.append(
            f"{counted(len(report.checks), 'check')}: {verdicts['proved']:,} proved, {verdicts['failed']:,} failed, "
            f"{bounded}{verdicts['sampled']:,} only sampled, {verdicts['inconclusive']:,} left open."
        )
    return [*lines, *_bounded_lines(report)]


def _bounded_lines(report: Report) -> Iterator[str]:
    bounded = [check for check in report.checks if check.verdict == "bounded"]
    for file in dict.fromkeys(check.file for check in bounded):
        own = [check for check in bounded if check.file == file]
        questions = [f"whether {question}" for question in dict.fromkeys(question_of(c.code, c.subject) for c in own)]
        if len(questions) > _MOST_QUESTIONS:
            questions[_MOST_QUESTIONS - 1 :] = [f"{len(questions) - _MOST_QUESTIONS + 1:,} more questions"]
        where = f" in {file}" if report.files[1:] else ""
        searched = next((searched_text(check.searched) for check in own if check.searched), "")
        yield f"Bounded{where}: no fault was found, but it is not proved {listed(questions, 'or')}. {searched}".strip()


def print_report(report: Report, console: Console, replay_flags: Sequence[str] = ()) -> None:
    for finding in report.findings:
        print_finding(finding, console, replay_flags)
    verdict, *details = summary(report)
    paragraph(console, "", "", verdict, 0, "bold red" if report.status else "bold green")
    for line in details:
        paragraph(console, "", "", line, 0)
