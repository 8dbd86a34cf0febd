"""What became of each sentence since a text was confirmed: it stayed or moved, was edited, or is gone."""

import re
import zlib
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from ruleslawyer import clock
from ruleslawyer.prose.citations.lock import LockedText, fingerprint
from ruleslawyer.prose.citations.matching import canonical
from ruleslawyer.prose.document import Document, Sentence, heading_key
from ruleslawyer.sources import Span

_SKETCH_BITS = 128
# Shares of a sketch. Sentences on different matters share about a fifth.
_ALIKE_IN_PLACE, _ALIKE_ANYWHERE = 0.3, 0.6


def sketch(sentence: Sentence) -> int:
    """One bit for each word, so that similar sentences have similar sketches."""
    return sum({1 << zlib.crc32(word.encode()) % _SKETCH_BITS for word in re.findall(r"\w+", sentence.text.plain)})


def _likeness(one: int, other: int) -> float:
    return (one & other).bit_count() / max(1, (one | other).bit_count())


class Marks:
    """The fingerprints of a text as it stands."""

    def __init__(self, document: Document) -> None:
        self.sections: list[list[str]] = []
        self.of: dict[Sentence, str] = {}
        self.places: list[Sentence | Span] = []
        """A sentence or the place of a heading, for each mark in order."""
        self.start = Span(document.source, 0, 0)
        seen: Counter[str] = Counter()
        for section in document.sections:
            self.sections.append([fingerprint("#" + heading_key(section.heading))])
            self.places += [section.title.span if section.title else self.start, *section.sentences]
            for sentence in section.sentences:
                mark = fingerprint(canonical(sentence.text.written))
                seen[mark] += 1
                self.of[sentence] = mark if seen[mark] == 1 else f"{mark}.{seen[mark]}"
                self.sections[-1].append(self.of[sentence])


@dataclass(frozen=True)
class Fate:
    sentence: Sentence | None
    """`None` if it is gone."""
    changed: bool
    span: Span
    """For one that is gone, what now stands before its place."""


@dataclass(frozen=True)
class Drift:
    locked: LockedText
    marks: Marks

    @cached_property
    def fates(self) -> dict[str, Fate]:
        """By the mark in the lock, for every cited sentence."""
        old = [mark for section in self.locked.sections for mark in section]
        new = [mark for section in self.marks.sections for mark in section]
        kept, gaps = _aligned(*([mark.partition(".")[0] for mark in marks] for marks in (old, new)))
        places = self.marks.places or [self.marks.start]
        taken = set(kept.values())
        fresh = {at: sketch(one) for at, one in enumerate(places) if at not in taken and isinstance(one, Sentence)}
        headings = {section[0] for section in self.locked.sections if section}
        edited: dict[int, int] = {}
        pairs = []
        for before, after in gaps:
            lost = [at for at in before if at not in kept and old[at] not in headings]
            come = [at for at in after if at in fresh]
            in_turn = dict(zip(lost, come, strict=True)) if len(lost) == len(come) else {}
            for at in (at for at in lost if old[at] in self.locked.sketches):
                clock.tick()
                was = int(self.locked.sketches[old[at]], 16)
                for other, now in fresh.items():
                    likeness = _likeness(was, now)
                    if in_turn.get(at) == other or likeness >= (_ALIKE_IN_PLACE if other in after else _ALIKE_ANYWHERE):
                        pairs.append((likeness + 0.1 * (other in after) + 0.1 * (in_turn.get(at) == other), at, other))
        for _, at, other in sorted(pairs, key=lambda pair: -pair[0]):
            if at not in edited and other not in taken:
                edited[at] = other
                taken.add(other)
        before_gap = {at: max(0, after.start - 1) for before, after in gaps for at in before}
        fates = {}
        for at, mark in enumerate(old):
            if mark in self.locked.sketches:
                found = kept.get(at, edited.get(at))
                place = places[before_gap[at] if found is None else found]
                sentence = place if found is not None and isinstance(place, Sentence) else None
                fates[mark] = Fate(sentence, at not in kept, place.span if isinstance(place, Sentence) else place)
        return fates


def _aligned(old: list[str], new: list[str]) -> tuple[dict[int, int], list[tuple[range, range]]]:
    """Where each unchanged mark now stands, and the stretches in which the two lists differ."""
    if old == new:
        return {at: at for at in range(len(old))}, []
    kept: dict[int, int] = {}
    gaps = []
    for kind, a, b, c, d in SequenceMatcher(None, old, new, autojunk=len(new) > 2000).get_opcodes():
        if kind == "equal":
            kept.update(zip(range(a, b), range(c, d), strict=True))
        else:
            gaps.append((range(a, b), range(c, d)))
    arrived: defaultdict[str, deque[int]] = defaultdict(deque)
    for at in (at for _, after in gaps for at in after):
        arrived[new[at]].append(at)
    for at in (at for before, _ in gaps for at in before):
        if arrived[old[at]]:
            kept[at] = arrived[old[at]].popleft()
    return kept, gaps
