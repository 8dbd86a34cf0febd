"""Every check of a text that needs no model."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

from ruleslawyer import clock
from ruleslawyer.english import listed
from ruleslawyer.findings import Finding, Report
from ruleslawyer.prose.checks.anchors import dangling_anchors
from ruleslawyer.prose.checks.conflicts import conflicting_numbers
from ruleslawyer.prose.checks.counts import wrong_counts
from ruleslawyer.prose.checks.footnotes import dangling_footnotes
from ruleslawyer.prose.checks.impossible import impossible_rolls
from ruleslawyer.prose.checks.numbering import numbering
from ruleslawyer.prose.checks.odds import wrong_odds, wrong_odds_in
from ruleslawyer.prose.checks.references import dangling_references
from ruleslawyer.prose.checks.repeats import repeated_sentences
from ruleslawyer.prose.checks.rounding import missing_rounding
from ruleslawyer.prose.checks.summaries import contradicted_summaries
from ruleslawyer.prose.checks.sums import wrong_sums
from ruleslawyer.prose.checks.tables import table_findings
from ruleslawyer.prose.checks.terms import drifting_terms
from ruleslawyer.prose.checks.ties import missing_ties
from ruleslawyer.prose.checks.vague import vague_words
from ruleslawyer.prose.document import Document
from ruleslawyer.prose.rolls.find import find_tables
from ruleslawyer.prose.silence import with_remarks
from ruleslawyer.sources import Span

_CHECKS = (
    dangling_anchors,
    dangling_references,
    dangling_footnotes,
    missing_ties,
    missing_rounding,
    conflicting_numbers,
    contradicted_summaries,
    wrong_sums,
    wrong_odds,
    vague_words,
    repeated_sentences,
    drifting_terms,
)


def check_document(document: Document) -> Report:
    tables = find_tables(document)
    rows = {line.span.line for table in tables for line in table.lines}
    findings = [finding for table in tables for finding in table_findings(table, rows, document)]
    findings += [*numbering(document, rows), *wrong_counts(document, rows)]
    findings += [*impossible_rolls(document, rows), *(finding for table in tables for finding in wrong_odds_in(table))]
    for check in _CHECKS:
        clock.tick()
        findings += [finding for finding in check(document) if not document.is_code(finding.span)]
    return with_remarks(document, [*(_placed(finding, document) for finding in findings), *_unread_pages(document)])


def _unread_pages(document: Document) -> Iterator[Finding]:
    if pages := document.content.pictured_pages:
        which = (
            f"Page {pages[0]} is a picture"
            if len(pages) == 1
            else f"Pages {listed(list(map(str, pages)))} are pictures"
        )
        start = min(document.content.pages[pages[0] - 1], len(document.source.text) - 1)
        span, mend = (
            Span(document.source, start, start),
            "If there are rules in it, run text recognition (OCR) on the file.",
        )
        yield Finding("not-read", "", f"{which} with no text, which cannot be checked.", span, mend=mend)


def _placed(finding: Finding, document: Document) -> Finding:
    """The lines of a PDF are our own count, so its findings also name the page."""
    label = finding.label
    if page := bisect_right(document.content.pages, finding.span.start):
        label = f"{label} (page {page})".strip()
    return replace(finding, subject=document.heading_at(finding.span), label=label)
