"""Telling which findings are new, and which are gone."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence

from ruleslawyer.diff.changes import Comparison
from ruleslawyer.equivalence.seen import Both
from ruleslawyer.findings import REFUSALS, Finding
from ruleslawyer.reports.ids import identity

_NAMED_BY_ORDER = ("two-results", "no-result", "undecided")
"""Their subject is the first in the file of several, so it can change when nothing else does."""


def unmatched(findings: Both[Sequence[Finding]], comparison: Comparison) -> Both[tuple[Finding, ...]]:
    """Those that are gone, and those that are new. A refusal of the new version is always new."""
    renamed = comparison.renamed

    def by_identity(finding: Finding, is_old: bool) -> Hashable:
        code, subject, words = identity(finding)
        return code, renamed.get(subject, subject) if is_old else subject, words

    def by_words(finding: Finding, _: bool) -> Hashable:
        """For prose under a heading that was reworded."""
        code, _subject, words = identity(finding)
        return words and (code, words)

    def by_message(finding: Finding, _: bool) -> Hashable:
        """For prose that was reworded, and is as wrong as it was."""
        code, subject, words = identity(finding)
        return words and (code, subject, finding.message)

    def by_code(finding: Finding, _: bool) -> Hashable:
        return finding.code in _NAMED_BY_ORDER and not comparison.changes and finding.code

    left = Both(list(findings.old), list(findings.new))
    for key in (by_identity, by_words, by_message, by_code):
        left = _without_pairs(left, key)
    # What was not checked to the end cannot be called mended.
    is_unsure = any(finding.code in (*REFUSALS, "inconclusive") for finding in findings.new)
    return Both(() if is_unsure else tuple(left.old), tuple(left.new))


def _without_pairs(findings: Both[list[Finding]], key: Callable[[Finding, bool], Hashable]) -> Both[list[Finding]]:
    """An empty key pairs with nothing."""
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for at, finding in enumerate(findings.old):
        if mark := key(finding, True):
            waiting[mark, finding.severity].append(at)
    paired, new = set(), []
    for finding in findings.new:
        if finding.code not in REFUSALS and (olds := waiting[key(finding, False), finding.severity]):
            paired.add(olds.popleft())
        else:
            new.append(finding)
    return Both([finding for at, finding in enumerate(findings.old) if at not in paired], new)
