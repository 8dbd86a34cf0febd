"""The game that a draft is putting together: its sides, what the text declares, and what stands in for the rest."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property
from typing import Literal, NamedTuple, TypeAlias, get_args

from ruleslawyer.library import library_source
from ruleslawyer.prose.document import Sentence
from ruleslawyer.prose.draft.names import telling_words
from ruleslawyer.prose.numbers import NUMBER, WORD, value_of
from ruleslawyer.syntax.tokens import RESERVED

Ground: TypeAlias = Literal["areas", "tiles", "inches"]
"""What the game is played on, which is the name of a host in the library."""

N = rf"(?:\d{{1,3}}\b|{WORD})"
INCHES = rf'{NUMBER} ?(?:"|inch(?:es)?\b)'
SIDES = r"(?:players?|sides?|teams?|gangs?|warbands?|crews?|forces?|arm(?:y|ies)|squads?|factions?)\b"
MODELS = r"(?:models?|fighters?|units?|figures?|miniatures?|warriors?|troops?|soldiers?|forces?)\b"
_OWN_WORDS = """middle escaped secured removed aside points controls is_objective most least opponent sum no round draw
    end win roll_winner roll_off drop_loads leave_table carry_off scoring host play game turn every score Kind"""


@cache
def _reserved() -> frozenset[str]:
    code = re.sub(r'#.*|".*"', "", "".join(library_source(name).text for name in (*get_args(Ground), "words")))
    return frozenset({*RESERVED, *_OWN_WORDS.split(), *re.findall(r"\w+", code)})


def singular(noun: str) -> str:
    return re.sub(r"(?<=ch|sh|ss)es$|(?<=x)es$|(?<![su])s$", "", noun)


def amount_in(measure: str) -> Fraction:
    """Of a number with its unit."""
    return value_of(re.sub(r' ?(?:"|(?:inch|tile|square|hex|space)\w*)$', "", measure))


class Character(NamedTuple):
    """A model that the text singles out, such as a leader or a prisoner."""

    field: str
    side: str | None
    """`None` if each side has one."""


@dataclass(frozen=True)
class Declared:
    lines: Sequence[str]
    sentences: Sequence[Sentence]


@dataclass
class Stage:
    ground: Ground
    words: str
    """All the sentences that are rules."""
    sides: list[str] = field(default_factory=list)
    named_sides: bool = False
    size: tuple[int, int] | None = None
    """In tiles or inches, if the text gives it."""
    laid_out_by: Sentence | None = None
    """The sentence that gives the grid, or lists the areas."""
    places: list[str] = field(default_factory=list)
    """Those with a name: areas, kinds of tile, or zones."""
    starts: dict[str, str] = field(default_factory=dict)
    model_words: dict[str, str | None] = field(default_factory=dict)
    """The text's own, each with the side that alone has such models."""
    characters: dict[str, Character] = field(default_factory=dict)
    largest_force: int = 0
    kinds: dict[str, str] = field(default_factory=dict)
    """Of the pieces that rules read, by the text's word for them."""
    objectives: list[str] = field(default_factory=list)
    loads: dict[str, str] = field(default_factory=dict)
    """The kinds of piece that models carry, by the text's word for them."""
    counts: dict[str, int] = field(default_factory=dict)
    """How many of a thing the text puts on the table."""
    shares: dict[str, int] = field(default_factory=dict)
    """Among how many players each count is split."""
    placed_by: dict[str, Sentence] = field(default_factory=dict)
    rounds: int | None = None
    most_models: int = 0
    """The largest number of one side's models that a rule counts."""
    stand_ins: dict[str, list[str]] = field(default_factory=dict)
    """The host's lines, by what each is for."""
    declared: defaultdict[Sentence, list[Declared]] = field(default_factory=lambda: defaultdict(list))
    host: list[str] = field(default_factory=list)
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

    @property
    def table(self) -> tuple[int, int]:
        return self.size or ((48, 48) if self.ground == "inches" else (5, 5))

    @property
    def place_type(self) -> str:
        return {"areas": "Area", "tiles": "tile", "inches": "point"}[self.ground]

    @property
    def models(self) -> str:
        """A pattern for any word for a model."""
        return "(?:" + "|".join([MODELS, *(rf"{word}(?:e?s)?\b" for word in self.model_words)]) + ")"

    @property
    def read(self) -> set[Sentence]:
        return {sentence for own in self.declared.values() for declared in own for sentence in declared.sentences}

    def plain(self, sentence: Sentence) -> str:
        """With "points" for the text's own word for them, such as glory."""
        own = self._word_for_points
        return re.sub(rf"\b{own}(?: points?)?\b", "points", sentence.text.plain) if own else sentence.text.plain

    @cached_property
    def _word_for_points(self) -> str | None:
        gained = re.findall(rf"\b(?:scores?|gains?|earns?) {N} (?:extra |additional )?([a-z]{{3,}})", self.words)
        own = (word for word in gained if not re.match("point|victory|vps", word))
        return next((word for word in own if re.search(rf"\b(?:most|more|highest) {word}\b", self.words)), None)

    def where(self, piece: str) -> str:
        return f"{piece}.place" if self.ground == "areas" else piece

    def place(self, words: str) -> str:
        words = " ".join(telling_words(words)[:2])
        name = "middle" if words in ("middle", "centre", "center") else self.known_place(words)
        name = name or self.name(words, "place", most=2)
        self.places += [] if name in self.places else [name]
        return name

    def known_place(self, word: str) -> str | None:
        """The first word of its name will do."""
        return next((place for place in self.places if f"{place}_".startswith(f"{word}_")), None)

    def side_in(self, plain: str) -> str | None:
        """The first that the words name, as "the attackers" or "attacking", or by the word for its models."""
        stems = {re.sub("(?:ers?|s)$", "", side): side for side in self.sides if self.named_sides}
        stems |= {word: side for word, side in self.model_words.items() if side}
        match = re.search(rf"\b({'|'.join(stems)})(?:ers?|ing|e?s)?\b", plain) if stems else None
        return stems[match[1]] if match else None

    def rival(self, side: str) -> str | None:
        others = [other for other in self.sides if other != side]
        return None if len(self.sides) != 2 else others[0] if side in self.sides else f"opponent({side})"

    def declare(self, lines: Sequence[str], *sentences: Sentence) -> None:
        self.declared[sentences[0]].append(Declared(lines, sentences))
