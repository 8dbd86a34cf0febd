"""Sentences that stand twice."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, takewhile

from ruleslawyer.findings import Finding, Label
from ruleslawyer.prose.document import Document, Paragraph, Sentence
from ruleslawyer.prose.text import word_set

_FILLERS = word_set("a an the that which who have has been be is are of also")
_SHORTEST = 6
_SHARED_END = 0.6
_FURTHEST = 6
_LONGEST_TITLE = 4


def repeated_sentences(document: Document) -> Iterator[Finding]:
    """Only a slip of editing: rows, items, summaries and entries that are written to a pattern repeat by design."""
    if document.is_long or document.is_part:
        return  # in a book, nearly all repeats are entries, captions and footnotes
    alike: defaultdict[frozenset[str], list[tuple[Sentence, list[str]]]] = defaultdict(list)
    sections = {sentence: section for section in document.sections for sentence in section.sentences}
    for sentence in document.sentences:
        words = re.findall(r"[+-]?\w+\+?", sentence.text.plain)
        if isinstance(sentence.block, Paragraph) and not sentence.is_label and len(words) >= _SHORTEST:
            alike[frozenset(words) - _FILLERS].append((sentence, words))
    for (first, ours), (second, theirs) in (group for group in alike.values() if len(group) == 2):
        if sections[first] is sections[second] and second.number - first.number <= _FURTHEST:
            between = [s for s in sections[first].sentences if first.number <= s.number <= second.number]
            if all(_goes_on(*pair) for pair in pairwise(between)) and _share_an_end(ours, theirs):
                yield _repeat(first, second, exactly=ours == theirs)


def _goes_on(before: Sentence, sentence: Sentence) -> bool:
    """Whether no new item, entry or case starts with the sentence."""
    block, plain = sentence.block, sentence.text.plain
    is_item = block is not before.block and (not isinstance(block, Paragraph) or block.depth > 0)
    is_title = block is not before.block and len(plain.split()) <= _LONGEST_TITLE
    is_whole = plain[-1] == "." and not plain.endswith("..")
    return is_whole and not (is_item or is_title or ":" in plain or re.match(r"if|when|otherwise|\W", plain))


def _repeat(first: Sentence, second: Sentence, *, exactly: bool) -> Finding:
    message = "This sentence stands twice." if exactly else "This says again what was said before."
    mend = "Keep one of them, so that a later edit cannot make them differ."
    related = (Label(first.span, "it is first said here"),)
    return Finding("repeated-sentence", "", message, second.span, related=related, mend=mend)


def _share_an_end(ours: list[str], theirs: list[str]) -> bool:
    """The same words in another order may say the opposite."""
    shared = max(len(list(takewhile(bool, map(str.__eq__, ours[::way], theirs[::way])))) for way in (1, -1))
    return shared >= _SHARED_END * min(len(ours), len(theirs)) and (ours == theirs or len(ours) != len(theirs))
