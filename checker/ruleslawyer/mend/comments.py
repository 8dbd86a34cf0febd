"""Findings as comments on a copy of a Word file."""

from collections.abc import Sequence

from ruleslawyer.findings import Finding
from ruleslawyer.mend.word_file import WordFile
from ruleslawyer.prose.document import Document


def with_comments(document: Document, content: bytes, findings: Sequence[Finding]) -> bytes:
    """Each stands at its sentence, or at the first that its rule cites. One with neither stands at the top."""
    file = WordFile(content, document)
    for finding in findings:
        spans = [finding.span, *(label.span for label in finding.related)]
        own = (span for span in spans if span.source.name == document.source.name)
        found = next(filter(None, (file.find(span.start, span.end) for span in own)), None)
        ends = (file.run_from(found[0]), file.run_to(found[1])) if found else (file.first_run(), file.first_run())
        file.comment(*ends, _comment(finding))
    return file.content()


def _comment(finding: Finding) -> str:
    """A drawing needs letters of one width, which a comment does not have."""
    story = [line for line in finding.witness.story if not line.startswith(" ")] if finding.witness else []
    lines = [f"{finding.severity.capitalize()} ({finding.code}): {finding.question or finding.message}"]
    lines += [finding.message] if finding.question else []
    lines += ["For example:", *story] if story else []
    return "\n".join([*lines, *([f"To mend it: {finding.mend}"] if finding.mend else [])])
