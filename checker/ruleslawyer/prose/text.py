"""Words without their markup, which remember where each character stands in the file."""

from __future__ import annotations

import re
import unicodedata
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import field
from functools import cached_property

from ruleslawyer.nodes import node
from ruleslawyer.sources import Source, Span

_PLAIN_FORMS = str.maketrans(
    {
        **dict.fromkeys("‐‑‒–—―−﹘﹣－", "-"),
        **dict.fromkeys("“”„‟″«»＂", '"'),
        **dict.fromkeys("‘’‚‛′´ʼ", "'"),
        **dict.fromkeys("\xa0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000\f\v", " "),
        **dict.fromkeys("～〜", "~"),
        **{chr(0xFF10 + digit): str(digit) for digit in range(10)},
        "İ": "I",  # the one capital whose small letter is longer than itself
    }
)
INVISIBLE = re.compile("\xad\n|[\xad\u200b-\u200f\u2060\ufeff]+")
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
SYMBOL_FONT = dict(zip(b"\x2d\xa2\xa3\xae\xb0\xb1\xb2\xb3\xb4\xb8\xb9", "−′≤→°±″≥×÷≠", strict=True))
"""The signs that Adobe's Symbol font has in the places of other characters."""
PRIVATE_SYMBOLS = {0xF000 + code: sign for code, sign in SYMBOL_FONT.items()}
_ENTITY = re.compile(r"&#?\w{1,31};")


def straightened(words: str) -> str:
    """The same length, with one kind of dash, quote and space."""
    return words.translate(_PLAIN_FORMS)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def folded(words: str) -> str:
    """A form in which two spellings of a name are equal."""
    return " ".join(unicodedata.normalize("NFKC", straightened(INVISIBLE.sub("", words))).casefold().split())


@node
class Text:
    source: Source = field(repr=False)
    written: str
    offsets: Sequence[int] = field(repr=False)
    """Where each character of `written` stands in the source."""

    @classmethod
    def of(cls, source: Source, start: int, end: int) -> Text:
        return cls(source, source.text[start:end], range(start, end))

    @classmethod
    def joined(cls, source: Source, parts: Iterable[Text], between: str = "") -> Text:
        pieces: list[str] = []
        offsets = array("i")
        for part in parts:
            if part:
                if pieces:
                    offsets.extend([offsets[-1]] * len(between))
                pieces.append(part.written)
                offsets.extend(part.offsets)
        return cls(source, between.join(pieces), offsets)

    @cached_property
    def plain(self) -> str:
        """What patterns are matched against: small letters, straight quotes and hyphens, at the same positions."""
        return straightened(self.written).lower().replace("\n", " ").replace("\t", " ")

    @property
    def shown(self) -> str:
        return " ".join(self.written.split())

    @property
    def span(self) -> Span:
        if not self.offsets:
            return Span(self.source, 0, 0)
        entity = _ENTITY.match(self.source.text, self.offsets[-1])
        return Span(self.source, self.offsets[0], entity.end() if entity else self.offsets[-1] + 1)

    def __len__(self) -> int:
        return len(self.written)

    def __getitem__(self, part: slice) -> Text:
        return Text(self.source, self.written[part], self.offsets[part])

    def at(self, match: re.Match[str], group: int | str = 0) -> Text:
        return self[match.start(group) : match.end(group)]

    def stripped(self, characters: str | None = None) -> Text:
        start = len(self.written) - len(self.written.lstrip(characters))
        end = len(self.written.rstrip(characters))
        return self if (start, end) == (0, len(self)) else self[start:end]

    def split(self, separator: re.Pattern[str]) -> Iterator[Text]:
        start = 0
        for match in separator.finditer(self.written):
            yield self[start : match.start()]
            start = match.end()
        yield self[start:] if start else self

    def without(self, unwanted: re.Pattern[str]) -> Text:
        return Text.joined(self.source, self.split(unwanted)) if unwanted.search(self.written) else self

    def lines(self) -> list[Text]:
        return list(self.split(_LINE_END))


_LINE_END = re.compile("\n")
