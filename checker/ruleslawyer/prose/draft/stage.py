"""The game that a draft is putting together: its sides, what the text declares, and what stands in for the rest."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from ruleslawyer.library import library_source
from ruleslawyer.prose.document import Sentence
from ruleslawyer.prose.draft.names import telling_words
from ruleslawyer.syntax.tokens import RESERVED

HOST = "areas"
MODELS = r"(?:models?|fighters?|units?|figures?|miniatures?|warriors?|troops?|soldiers?|forces?)\b"
_OWN_WORDS = """middle escaped secured removed aside points controls is_objective most least opponent sum no round draw
    end win roll_winner roll_off drop_loads leave_table carry_off scoring host play game turn every"""


@cache
def _reserved() -> frozenset[str]:
    code = re.sub(r'#.*|".*"', "", library_source(HOST).text + library_source("words").text)
    return frozenset({*RESERVED, *_OWN_WORDS.split(), *re.findall(r"\w+", code)})


@dataclass(frozen=True)
class Declared:
    lines: Sequence[str]
    """The first that is no comment takes the citation."""
    sentences: Sequence[Sentence]


@dataclass
class Stage:
    sides: list[str] = field(default_factory=list)
    named_sides: bool = False
    areas: list[str] = field(default_factory=list)
    objectives: list[str] = field(default_factory=list)
    loads: dict[str, str] = field(default_factory=dict)
    """The kinds of piece that models carry, by the text's word for them."""
    counts: dict[str, int] = field(default_factory=dict)
    """How many of a thing the text puts on the table."""
    placed_by: dict[str, Sentence] = field(default_factory=dict)
    rounds: int | None = None
    most_models: int = 0
    """The largest number of one side's models that a rule counts."""
    stand_ins: dict[str, list[str]] = field(default_factory=dict)
    """The host's lines, by what each is for."""
    declared: defaultdict[Sentence, list[Declared]] = field(default_factory=lambda: defaultdict(list))
    _names: dict[object, str] = field(default_factory=dict)

    def name(self, words: str, purpose: object = None, *, most: int = 3, kind: bool = False) -> str:
        """The same for the same words and purpose, and clear of every other name."""
        if (words, purpose) not in self._names:
            stem = "_".join(telling_words(words.replace("_", " "))[:most]) or "thing"
            stem = stem.title().replace("_", "") if kind else stem
            taken = _reserved() | set(self._names.values())
            self._names[words, purpose] = next(
                name for name in (stem, *(f"{stem}_{n}" for n in range(2, len(taken) + 3))) if name not in taken
            )
        return self._names[words, purpose]

    def area(self, words: str) -> str:
        name = self.name(words, "area", most=2)
        self.areas += [] if name in self.areas else [name]
        return name

    def side_in(self, plain: str) -> str | None:
        """The first that the words name, as "the attackers" or "attacking"."""
        stems = {re.sub("(?:ers?|s)$", "", side): side for side in self.sides if self.named_sides}
        match = re.search(rf"\b({'|'.join(stems)})(?:ers?|ing|s)?\b", plain) if stems else None
        return stems[match[1]] if match else None

    def rival(self, side: str) -> str | None:
        others = [other for other in self.sides if other != side]
        return None if len(self.sides) != 2 else others[0] if side in self.sides else f"opponent({side})"

    def declare(self, lines: Sequence[str], *sentences: Sentence) -> None:
        self.declared[sentences[0]].append(Declared(lines, sentences))
