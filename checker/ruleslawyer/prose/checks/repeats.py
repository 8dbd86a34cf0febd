"""Sentences that stand twice."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, takewhile

from ruleslawyer.findings import Finding, Label
from ruleslawyer.prose.document import Document, Paragraph, Sentence
from ruleslawyer.prose.text import word_set

_FILLERS = word_set("a an the that which who have has been be is are of also")
_SHORTEST, _SHORTEST_APART = 6, 9
_SHARED_END = 0.6
_MOST_APART = 3


def repeated_sentences(document: Document) -> Iterator[Finding]:
    """Rows of tables repeat by design, and so does a formula that stands in many sections."""
    alike: defaultdict[frozenset[str], list[tuple[Sentence, list[str], int]]] = defaultdict(list)
    for number, section in enumerate(document.sections):
        for sentence in section.sentences:
            words = re.findall(r"[+-]?\w+\+?", sentence.text.plain)
            if isinstance(sentence.block, Paragraph) and not sentence.is_label and len(words) >= _SHORTEST:
                alike[frozenset(words) - _FILLERS].append((sentence, words, number))
    apart = []
    for group in alike.values():
        for (first, ours, here), (second, theirs, there) in pairwise(group[:3]):
            in_list = any(isinstance(s.block, Paragraph) and s.block.depth for s in (first, second))
            if here == there and (first.block is second.block or not in_list):
                if _share_an_end(ours, theirs):
                    yield _repeat(first, second, exactly=ours == theirs)
            elif len(group) == 2 and ours == theirs and len(ours) >= _SHORTEST_APART:
                apart.append(_repeat(first, second, exactly=True))
    # Many of these are a summary, or entries that are written to a pattern.
    yield from apart if len(apart) <= _MOST_APART else ()


def _repeat(first: Sentence, second: Sentence, *, exactly: bool) -> Finding:
    message = "This sentence stands twice." if exactly else "This says again what was said before."
    mend = "Keep one of them, so that a later edit cannot make them differ."
    related = (Label(first.span, "it is first said here"),)
    return Finding("repeated-sentence", "", message, second.span, related=related, mend=mend)


def _share_an_end(ours: list[str], theirs: list[str]) -> bool:
    """The same words in another order may say the opposite."""
    shared = max(len(list(takewhile(bool, map(str.__eq__, ours[::way], theirs[::way])))) for way in (1, -1))
    return shared >= _SHARED_END * min(len(ours), len(theirs)) and (ours == theirs or len(ours) != len(theirs))
