"""A comparison for a person at a terminal."""

from collections.abc import Sequence

from rich.console import Console

from ruleslawyer.diff import summary
from ruleslawyer.diff.changes import Change, Comparison
from ruleslawyer.reports.text import paragraph, print_finding, print_story


def print_comparison(comparison: Comparison, console: Console, replay_flags: Sequence[str], *, fails: bool) -> None:
    for change in summary.in_full(comparison)[0]:
        _print_change(change, console)
    for rewording in comparison.rewordings:
        is_stale, span = rewording.kind == "stale", rewording.span
        lead = f"{'warning' if is_stale else 'wording'}[{rewording.subject}]: "
        paragraph(console, lead, "bold yellow" if is_stale else "bold cyan", rewording.message, 2)
        paragraph(console, "  At ", "", f"{span.source.name}:{span.line}. {summary.STALE * is_stale}".strip(), 4)
        console.print()
    for finding in comparison.new_findings:
        print_finding(finding, console, replay_flags, prefix="" if finding.code == "input" else "new ")
    for finding in comparison.fixed_findings:
        paragraph(console, f"gone[{finding.code}]: ", "bold green", finding.message, 2)
        paragraph(console, "  It was at ", "", f"{finding.file}:{finding.line}.", 4)
        console.print()
    for line in summary.notes(comparison):
        paragraph(console, "", "", line, 2)
    style = (
        "bold red"
        if fails
        else "bold"
        if comparison.changes or comparison.unchecked or comparison.rewordings
        else "bold green"
    )
    paragraph(console, "", "", summary.verdict(comparison), 0, style)


def _print_change(change: Change, console: Console) -> None:
    is_open = change.kind == "unknown"
    word = "open" if is_open else change.kind
    lead = f"{word}[{change.subject}]: " if change.span.source.text else f"{word}: "
    paragraph(console, lead, "bold yellow" if is_open else "bold magenta", change.message, 2, "bold")
    for text in summary.other_cases(change):
        paragraph(console, "  ", "", text, 4)
    if change.span.source.text and change.kind != "odds":
        place = f"{change.span.source.name}:{change.span.line}. {summary.cause(change)}"
        paragraph(console, "  It was at " if change.kind == "removed" else "  At ", "", place.strip(), 4)
    if story := summary.story(change):
        print_story(story, console)
    console.print()
