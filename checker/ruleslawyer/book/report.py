"""A check's report as a page, with each witness drawn."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache

from ruleslawyer.book.document import Aside, Block, Chapter, Document, Folded, Grid, Listing, Paragraph, labelled
from ruleslawyer.book.marks import marked, strong, typed
from ruleslawyer.book.situations import Situation
from ruleslawyer.book.writers.html import html
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.findings import Finding, Label, Refusal, Report
from ruleslawyer.limits import GaveUp, OverLimit
from ruleslawyer.reports.explanations import explanation
from ruleslawyer.reports.summary import summary
from ruleslawyer.values.faults import DoesNotReplay, Fault

VERDICTS = {
    "proved": "Proved",
    "failed": "Failed",
    "bounded": "Only up to some size",
    "sampled": "Only sampled",
    "inconclusive": "Left open",
}
_WIDEST_LINE = 160


def report_html(report: Report, load: Callable[[str], Scenario]) -> str:
    """`load` gives the scenario that a witness names."""
    load = cache(load)
    files = dict.fromkeys([*(finding.file for finding in report.findings), *(check.file for check in report.checks)])
    chapters = [
        Chapter(typed(file) or "Checks", f"file-{number}", list(_of_file(file, report, load)))
        for number, file in enumerate(files, 1)
    ]
    verdict, *details = summary(report)
    return html(Document("Rules check", verdict, chapters, [Paragraph(line) for line in details]))


def _of_file(file: str, report: Report, load: Callable[[str], Scenario]) -> Iterator[Block]:
    findings = [finding for finding in report.findings if finding.file == file]
    for finding in findings:
        yield Aside(finding.severity, f"{finding.severity} · {finding.code}", list(_finding(finding, load)))
    if not findings:
        yield Paragraph("No faults found.")
    rows = [
        [check.code, typed(check.subject), VERDICTS[check.verdict]] for check in report.checks if check.file == file
    ]
    if rows:
        yield Folded("What was checked", [Grid(["Fault", "In", "Verdict"], rows)])


def with_code(message: str, style: Callable[[str], str] = str) -> str:
    pieces = typed(message).split("`")
    if len(pieces) % 2 == 0:
        return style(typed(message))
    return "".join(marked(piece, "code") if n % 2 else style(piece) for n, piece in enumerate(pieces))


def _finding(finding: Finding, load: Callable[[str], Scenario]) -> Iterator[Block]:
    yield Paragraph(with_code(finding.message, strong))
    yield Listing("\n".join(_places(finding)))
    if finding.witness:
        yield from _witness(finding, load)
    if finding.mend:
        first, _, laid_out = finding.mend.partition("\n")
        yield Paragraph(f"{strong('To mend it:')} {with_code(first)}")
        yield from [Listing(laid_out)] if laid_out else ()
    yield Folded("What this means", [Paragraph(with_code(explanation(finding.code).summary))])


def _witness(finding: Finding, load: Callable[[str], Scenario]) -> list[Block]:
    assert finding.witness is not None
    # A witness in prose has no scenario.
    with suppress(DoesNotReplay, Refusal, Fault, GaveUp, OverLimit):
        if finding.witness.scenario:
            situation = Situation(finding, load(finding.witness.scenario))
            told, drawn = situation.told(with_message=False), situation.pictures()
            return [*labelled("For example:", told), *drawn, *situation.move_by_move()]
    story = finding.witness.story
    return [Paragraph(strong("For example:")), Listing("\n".join(story))] if story else []


def _places(finding: Finding) -> Iterator[str]:
    file = None
    labels = (Label(finding.span, finding.label), *finding.related)
    for label in sorted(labels, key=lambda x: (x.span.source.name != finding.file, x.span.source.name, x.span.start)):
        span = label.span
        if span.source.name != file:
            yield (file := span.source.name)
        if span.source.text:
            line = span.source.line_span(span.line)
            start = line.start if span.start - line.start < _WIDEST_LINE // 2 else span.start
            text = span.source.text[start : min(line.end, start + _WIDEST_LINE)].strip()
            yield f"{span.line:>4} │ {text}" + (f"   ← {label.text}" if label.text else "")
