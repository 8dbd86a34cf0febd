"""Finding what a citation names. Spacing and the style of quotes and dashes make no difference; all else does."""

import re
import unicodedata
from bisect import bisect_right
from difflib import SequenceMatcher, get_close_matches
from functools import cached_property
from itertools import accumulate

from ruleslawyer.core.notes import Cite, Quote
from ruleslawyer.english import counted
from ruleslawyer.prose.citations.cited import Above
from ruleslawyer.prose.document import Document, RulesBlock, Section, Sentence, heading_key
from ruleslawyer.prose.text import INVISIBLE, straightened
from ruleslawyer.sources import Span

_LIGATURE = re.compile("[ﬀ-ﬆ…]")
_SPACING = re.compile(r"(?<!\d) | (?!\d)")
# After a figure, one mark is feet and the other inches.
_QUOTATION_MARK = re.compile(r"(?<![\d½¼¾])'|(?<=\d)''")


def canonical(words: str) -> str:
    """Lock files hold fingerprints of this form, so a change here needs a new version of them."""
    words = unicodedata.normalize("NFC", straightened(INVISIBLE.sub("", words)))
    words = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), words)
    return _QUOTATION_MARK.sub('"', _SPACING.sub("", " ".join(words.split())))


class NotThere(Exception):
    def __init__(self, message: str, mend: str, nearest: Span | None = None) -> None:
        super().__init__(message)
        self.mend, self.nearest = mend, nearest


class Index:
    def __init__(self, document: Document) -> None:
        self.document = document

    def find(self, place: Cite | Quote | Above) -> tuple[Sentence, ...]:
        """Raises `NotThere`."""
        if isinstance(place, Above):
            starts, sentences = self._above_blocks
            index = bisect_right(starts, place.span.start)
            return sentences[index - 1] if index else ()
        return self._cited(place) if isinstance(place, Cite) else self._quoted(place.words)

    def _cited(self, cite: Cite) -> tuple[Sentence, ...]:
        sections = self.document.by_heading.get(heading_key(cite.heading))
        listing = f"`ruleslawyer coverage {self.document.source.name}` lists its sections and numbered sentences."
        if not sections:
            close = get_close_matches(heading_key(cite.heading), self.document.by_heading, n=1, cutoff=0.7)
            mend = f'Did you mean "{self.document.by_heading[close[0]][0].heading}"?' if close else listing
            raise NotThere(f'The text has no section "{cite.heading}".', mend)
        own = tuple(sentence for section in sections for sentence in section.sentences)
        if cite.sentences is None:
            return own or self._below(sections)
        first, last = cite.sentences
        if last > len(own):
            has = f"only {counted(len(own), 'sentence')}" if own else "no sentences of its own"
            raise NotThere(f'"{sections[0].heading}" has {has}, so there is no sentence {last}.', listing)
        return own[first - 1 : last]

    def _below(self, parents: list[Section]) -> tuple[Sentence, ...]:
        """A heading that only gathers subsections stands for them."""
        sections = [s for s in self.document.sections if any(outer in parents for outer in s.lineage)]
        return tuple(sentence for section in sections for sentence in section.sentences)

    @cached_property
    def _forms(self) -> list[str]:
        return [canonical(sentence.text.written) for sentence in self.document.sentences]

    @cached_property
    def _whole(self) -> tuple[str, list[int]]:
        return "".join(self._forms), [0, *accumulate(map(len, self._forms))]

    def _quoted(self, words: str) -> tuple[Sentence, ...]:
        """Every sentence in which the words stand."""
        if not canonical(words):
            raise NotThere("This quotation holds no words.", "Copy some words of the text between the quotes.")
        numbers = self._occurrences(canonical(words)) or self._occurrences(canonical(re.sub("[*_`|]", " ", words)))
        if not numbers:
            nearest = self._nearest(words)
            raise NotThere("These words are not in the text.", "Copy them exactly as the text has them.", nearest)
        return tuple(self.document.sentences[number] for number in sorted(numbers))

    def _occurrences(self, wanted: str) -> set[int]:
        whole, starts = self._whole
        numbers: set[int] = set()
        for match in re.finditer(re.escape(wanted), whole) if wanted else ():
            first, last = bisect_right(starts, match.start()) - 1, bisect_right(starts, match.end() - 1) - 1
            before = whole[max(starts[first], match.start() - 2) : match.start()]
            after = whole[match.end() : min(starts[last + 1], match.end() + 2)]
            cuts_a_number = (wanted[0].isdigit() and re.search(r"\d\.?$", before)) or (
                wanted[-1].isdigit() and re.match(r"\.?\d", after)
            )
            if not cuts_a_number:
                numbers.update(range(first, last + 1))
        return numbers

    def _nearest(self, words: str) -> Span | None:
        wanted = set(re.findall(r"\w+", words.lower()))
        sharing = sorted(self.document.sentences, key=lambda s: -len(wanted & set(re.findall(r"\w+", s.text.plain))))
        plain = straightened(words[:300]).lower()

        def shared(sentence: Sentence) -> int:
            blocks = SequenceMatcher(None, plain, sentence.text.plain[:1000], autojunk=False).get_matching_blocks()
            return sum(block.size for block in blocks if block.size > 2)

        best = max(sharing[:5], key=shared, default=None)
        return best.span if best and shared(best) > 0.6 * len(plain) else None

    @cached_property
    def _above_blocks(self) -> tuple[list[int], list[tuple[Sentence, ...]]]:
        """Where each `rules` block starts, and its section's prose since the last. Blocks in a row share theirs."""
        starts, cited = [], []
        for section in self.document.sections:
            waiting = list(reversed(section.sentences))
            prose: tuple[Sentence, ...] = ()
            for block in section.blocks:
                if isinstance(block, RulesBlock):
                    since = []
                    while waiting and waiting[-1].span.start < block.span.start:
                        since.append(waiting.pop())
                    prose = tuple(since) or prose
                    starts.append(block.span.start)
                    cited.append(prose)
        return starts, cited
