"""The text that a scenario cites, as far as a ruling needs it to put a sentence there."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ruleslawyer.english import spoken
from ruleslawyer.nodes import record
from ruleslawyer.sources import Span

_ORDINALS = ("first", "second", "third")


class Sentence(NamedTuple):
    heading: str
    number: int
    cells: tuple[str, ...] = ()
    """If it is a row of a table."""
    lead_in: int | None = None
    """For a row, the number of the last sentence above its table."""


class CitingLine(NamedTuple):
    span: Span
    extent: Span
    """With the lines below it."""
    rule: str
    """The declaration in which it stands."""
    sentences: tuple[Sentence, ...]


@record
class CitedText:
    """Empty for a scenario that has no text."""

    lines: Sequence[CitingLine] = ()
    words: str = ""
    last: Sentence | None = None

    def behind(self, span: Span) -> list[Sentence]:
        """What the innermost line around that place cites."""
        around = [
            line
            for line in self.lines
            if line.extent.source.name == span.source.name and line.extent.start <= span.start < line.extent.end
        ]
        innermost = max((line.span.start for line in around), default=0)
        return [sentence for line in around if line.span.start == innermost for sentence in line.sentences]

    def of_rule(self, name: str) -> list[Sentence]:
        return [sentence for line in self.lines if line.rule == name for sentence in line.sentences]

    def noun(self, name: str) -> str | None:
        """A name of the model as the text spells it, if the text has it."""
        found = re.findall(rf"(?<=[^\s.!?] ){re.escape(spoken(name))}(?=(?:e?s)?\b)", self.words, re.IGNORECASE)
        return Counter(found).most_common(1)[0][0] if found else None

    def player(self, called: str, position: int) -> str:
        """Such as "the attacker", "the Rebels" or "Red". One that the text does not name goes by its position."""
        name = re.escape(called)
        if found := re.findall(rf"\bthe ({name}s?(?: player)?)\b", self.words, re.IGNORECASE):
            return f"the {Counter(found).most_common(1)[0][0]}"
        if re.search(rf"\b{re.escape(called.title())}\b", self.words):
            return called.title()
        return f"the {_ORDINALS[position]} player"
