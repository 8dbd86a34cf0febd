"""The remark with which a writer silences one finding in place."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from ruleslawyer.findings import Finding, Report
from ruleslawyer.prose.document import Document
from ruleslawyer.prose.text import straightened
from ruleslawyer.sources import Span

REMARK = re.compile(
    r"(?:<!--|\[) {0,3}ruleslawyer:?\s{1,3}accept\s{1,3}(?P<code>[a-z]+(?:[-‐‑–][a-z]+)?)"
    r"(?P<reason>[^\[\]<>]{0,500}?)(?:-->|\])",
    re.IGNORECASE,
)


def with_remarks(document: Document, findings: Sequence[Finding]) -> Report:
    """Each remark accepts the nearest finding of its code, in its own paragraph or table or one beside it."""
    source, blocks = document.source, document.content.blocks
    starts = [block.span.start for block in blocks]
    left, accepted, unused = list(findings), [], []
    for match in REMARK.finditer(source.text):
        span = Span(source, *match.span())
        if document.is_code(span):
            continue
        code, at = straightened(match["code"]).lower(), bisect_right(starts, span.start)
        low = source.line_span(blocks[at - 1].span.line).start if at else 0
        high = blocks[at].span.end if at < len(blocks) else len(source.text)
        near = [finding for finding in left if finding.code == code and low <= finding.span.start <= high]
        if not any(character.isalnum() for character in match["reason"]):
            message, mend = "This remark gives no reason, so it accepts nothing.", f"Say why, after `accept {code}:`."
        elif near:
            accepted.append(min(near, key=lambda finding: _distance(finding.span, span)))
            left.remove(accepted[-1])
            continue
        else:
            message, mend = f"There is no `{code}` here to accept.", "Remove the remark, or move it to the finding."
        unused.append(Finding("unused-accept", document.heading_at(span), message, span, mend=mend))
    return Report(tuple(sorted([*left, *unused], key=lambda finding: finding.span.start)), accepted=tuple(accepted))


def _distance(finding: Span, remark: Span) -> tuple[bool, int]:
    """A remark on a line of its own is about what follows it."""
    is_alone = remark.source.line_span(remark.line).text.strip() == remark.text.split("\n")[0].strip()
    is_behind = finding.start < remark.start if is_alone else not finding.line <= remark.line <= finding.end_line
    return is_behind, max(finding.start - remark.end, remark.start - finding.end, 0)
