"""Every check of a text that needs no model."""

from bisect import bisect_right
from dataclasses import replace

from ruleslawyer import clock
from ruleslawyer.findings import Finding, Report
from ruleslawyer.prose.checks.footnotes import dangling_footnotes
from ruleslawyer.prose.checks.numbering import numbering
from ruleslawyer.prose.checks.omissions import omissions
from ruleslawyer.prose.checks.references import dangling_references
from ruleslawyer.prose.checks.repeats import repeated_sentences
from ruleslawyer.prose.checks.tables import table_findings
from ruleslawyer.prose.checks.terms import drifting_terms
from ruleslawyer.prose.checks.vague import vague_words
from ruleslawyer.prose.document import Document
from ruleslawyer.prose.rolls.find import find_tables
from ruleslawyer.prose.silence import with_remarks

_CHECKS = (dangling_references, dangling_footnotes, omissions, vague_words, repeated_sentences, drifting_terms)


def check_document(document: Document) -> Report:
    tables = find_tables(document)
    rows = {line.span.line for table in tables for line in table.lines}
    findings = [finding for table in tables for finding in table_findings(table, rows)]
    findings += numbering(document, rows)
    for check in _CHECKS:
        clock.tick()
        findings += [finding for finding in check(document) if not document.is_code(finding.span)]
    return with_remarks(document, [_placed(finding, document) for finding in findings])


def _placed(finding: Finding, document: Document) -> Finding:
    """The lines of a PDF are our own count, so its findings also name the page."""
    label = finding.label
    if page := bisect_right(document.content.pages, finding.span.start):
        label = f"{label} (page {page})".strip()
    return replace(finding, subject=document.heading_at(finding.span), label=label)
