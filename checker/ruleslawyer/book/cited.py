"""Which sentences of the writer's text each rule rests on, and what that text calls things."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ruleslawyer.book.edition import Edition
from ruleslawyer.book.english import words as w
from ruleslawyer.book.marks import typed, unmarked
from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import walk
from ruleslawyer.core.statements import Line
from ruleslawyer.core.types import EnumType
from ruleslawyer.prose.citations.resolve import TiedText
from ruleslawyer.prose.document import Grid, Sentence
from ruleslawyer.sources import Span

_LONGEST_LABEL = 4
_COUNTER = r"(?i:token|counter|marker)"


def _line(span: Span) -> int:
    return span.source.locate(span.start)[0]


class Cited:
    def __init__(self, edition: Edition, texts: Sequence[TiedText]) -> None:
        self.edition = edition
        self._tied = {tie.citation.place.span: tie.sentences for text in texts for tie in text.ties if tie.sentences}
        sections = [section for text in texts for section in text.index.document.sections]
        sentences = [each for section in sections for each in section.sentences]
        self._prose = typed("\n".join(x.text.shown for x in sentences if not isinstance(x.block, Grid)))
        cells = (x.text.shown for x in sentences if isinstance(x.block, Grid))
        self._labels = "\n".join([*(section.heading for section in sections), *cells])

    def each(self, declaration: d.Declaration) -> Sequence[Sequence[Sentence]]:
        """For each citation in it, or in the rule that it has replaced."""
        for version in (self.edition.original.by_name.get(declaration.name, declaration), declaration):
            notes = [node.notes for node in walk(version) if isinstance(node, d.Declaration | Line)]
            spans = [*(citation.span for own in notes for citation in own.citations), version.span]
            if found := [self._tied[span] for span in spans if span in self._tied]:
                return found
        return []

    def first(self, declaration: d.Declaration) -> Sequence[Sentence]:
        return next(iter(self.each(declaration)), ())

    def at(self, span: Span) -> Sequence[Sentence]:
        """What that line of the rules cites, or else the nearest above it in the same declaration."""

        def above(spans: Iterable[Span]) -> list[Span]:
            own = (x for x in spans if x.source.name == span.source.name and _line(x) <= _line(span))
            return sorted(own, key=lambda each: each.start)[-1:]

        written = (each.span for each in self.edition.scenario.declarations if not isinstance(each, d.Reading))
        holder, cited = above(written), above(self._tied)
        return self._tied[cited[0]] if holder and cited and _line(holder[0]) <= _line(cited[0]) else ()

    def phrase(self, name: str) -> str:
        """The name as the text has it, such as "loot counter" for `Loot`. Nothing if the text has no such words."""
        words = w.type_words(name)
        if not self._prose:
            return words
        pattern = r"[\s-]".join(map(re.escape, words.split()))
        found = re.findall(rf"\b(?i:({pattern}))(?:e?s)?\b(?: ({_COUNTER}|[A-Z][a-z]+))?", self._prose)
        if not found:
            return words if re.search(rf"\b{pattern}(?:e?s)?\b", self._labels, re.I) else ""
        endings = Counter(end for own, end in found if end and (own[0].isupper() or re.fullmatch(_COUNTER, end)))
        ending = next((end for end, count in endings.most_common(1) if 4 * count >= len(found)), "")
        return f"{words} {ending}".strip()

    def noun(self, kind: str, declared: d.Declaration, count: int, *, is_only: bool) -> str:
        """For a kind of piece: a label that the writer gave it, its name, or what its sentence counts so many of.

        `is_only` says that the declaration has no other kind.
        """
        label = unmarked(self.edition.words_of(declared)).rstrip(".")
        if is_only and 0 < len(label.split()) <= _LONGEST_LABEL:
            return label
        if named := self.phrase(kind):
            return named
        said = " ".join(each.text.shown for each in self.first(declared)) if is_only else ""
        found = re.search(rf"\b(?:{count}|{w.cardinal(count)}) ((?:\w+ )?\w+[^s\W])s\b", said, re.I)
        return typed(found[1]) if found else ""

    def soldier(self) -> str:
        """What the text mostly calls one of a player's force."""
        found = re.findall(r"\b(model|figure|fighter|miniature|unit|soldier|warrior)s?\b", self._prose.lower())
        return next((word for word, _ in Counter(found).most_common(1)), "piece")

    def player(self, value: int) -> str:
        """By number, if only the rules have a name for them."""
        players = self.edition.scenario.players
        if isinstance(players, EnumType) and not self.phrase(players.members[value]):
            return f"player {value + 1}"
        return w.player(value, players)
