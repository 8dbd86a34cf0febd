"""Facts of the whole game that a text states twice, with different numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from ruleslawyer.findings import Finding, Label
from ruleslawyer.prose.checks.story import names_a_variant, standard_sections
from ruleslawyer.prose.document import Document, Sentence, heading_key
from ruleslawyer.prose.numbers import ORDINAL, WORD, value_of, value_of_ordinal
from ruleslawyer.prose.text import Text

_N = rf"(?:\d{{1,4}}\b|{WORD})"
_RANGE = rf"(?P<n>{_N} ?(?:-|to) ?{_N})"
_GAME = r"\b(?:the|a|each|this) (?:game|battle|scenario|match)"
_FACTS = {
    "the number of players": (
        rf"\b(?:is an? [^.]{{0,60}}|^an? [^.]{{0,30}})\bgame\b[^.]{{0,60}}? for {_RANGE} players",
        rf"^(?:number of )?players?(?: count)?:? {_RANGE}(?: players)?\W*$",
        rf"^(?:for )?{_RANGE} players\.?$",
    ),
    "the players' age": (
        r"^ages?:? (?P<n>\d\d?) ?(?:\+|and up)\W*$",
        r"\bplayers,? age[sd] (?P<n>\d\d?) ?(?:\+|and up)",
    ),
    "the length of the game": (
        rf"{_GAME} (?:lasts|is played (?:over|in|for)|consists of|ends after|is over after)(?: for| exactly)? "
        rf"(?P<n>{_N}) (?:game |full )?(?P<unit>round|turn)s\b",
        rf"{_GAME} (?:ends|is over) (?:after|at the end of|with) (?P<unit>round|turn) (?P<n>{_N})",
        rf"{_GAME} (?:ends|is over) (?:after|at the end of) the (?P<n>{ORDINAL}) (?P<unit>round|turn)\b",
        rf"^(?:game|scenario|battle) (?:length|duration):? (?P<n>{_N}) (?P<unit>round|turn)s\W*$",
    ),
    "the score that wins": (
        rf"\bfirst (?:player |side |one )?to (?:reach |score |get |earn |collect |gain )?(?P<n>{_N}) (?:or more )?"
        r"(?:victory )?(?P<unit>point|vp)s? (?:wins(?: the game)?|is the winner)\W*$",
        rf"^you (?:need|win (?:with|at)) (?P<n>{_N}) (?:victory )?(?P<unit>point|vp)s?(?: to win)?\W*$",
    ),
    "the hand limit": (
        rf"^(?:the |your |there is a )?(?:hand limit|maximum hand size)(?: is| of|:)? (?P<n>{_N})(?: cards)?\W*$",
    ),
    "the starting hand": (
        rf"^each player (?:starts|begins)(?: the game)? with (?:a hand of )?(?P<n>{_N}) cards(?: in hand)?\W*$",
        rf"^starting hand(?: size)?(?: is|:)? (?P<n>{_N})(?: cards)?\W*$",
    ),
}
_PATTERNS = [(fact, re.compile(pattern)) for fact, patterns in _FACTS.items() for pattern in patterns]
_MAY_STATE_ONE = re.compile(r"player|round|turn|point|vp|hand|age")
_DEPENDS = re.compile(
    r"\b(?:if|unless|instead|when|otherwise|either|or until|may|can|usually|normally|with \w+ players)\b"
)
_LATER = re.compile(
    rf"^(?:in|on|during|at the (?:start|beginning|end) of) (?P<words>(?P<unit>round|turn) (?P<n>{_N})),"
)
_GOES_ON = re.compile(r"\b(?:extra|additional|another|further|more) (?:rounds?|turns?)|\bextend|sudden death|overtime")


@dataclass(frozen=True)
class _Statement:
    numbers: tuple[int, ...]
    words: Text
    sentence: Sentence


def conflict(message: str, later: Text, earlier: Text, *, unsure: bool = False) -> Finding:
    related, mend = (Label(earlier.span, "it is also given here"),), "Correct one of them, or say when each holds."
    return Finding("conflicting-number", "", message, later.span, related=related, mend=mend, unsure=unsure)


def conflicting_numbers(document: Document) -> Iterator[Finding]:
    sentences = [sentence for section in standard_sections(document) for sentence in section.sentences]
    stated: dict[tuple[str, str], list[_Statement]] = {}
    for sentence in sentences:
        plain = sentence.text.plain
        for fact, pattern in _PATTERNS if _MAY_STATE_ONE.search(plain) and len(plain) < 400 else ():
            match = pattern.search(plain)
            if match and not _DEPENDS.search(plain) and not names_a_variant(_rest(plain, match)):
                unit = (match.groupdict().get("unit") or "").replace("vp", "point")
                statement = _Statement(_numbers(match["n"]), sentence.text.at(match, "n"), sentence)
                stated.setdefault((fact, unit), []).append(statement)
                break
    is_one_game = _is_one_game(document)
    for (fact, unit), (first, *others) in stated.items():
        differing = [other for other in others if other.numbers != first.numbers]
        # Three values, or two under one heading, are the cases of a list or the scenarios of a book.
        if differing and len({other.numbers for other in differing}) == 1 and not _are_cases(first, differing[0]):
            message = f"The text gives {fact} as {differing[0].words.shown} here, and as {first.words.shown} before."
            yield conflict(message, differing[0].words, first.words, unsure=not is_one_game)
        if fact == "the length of the game" and is_one_game:
            yield from _after_the_end(sentences, first, unit)


def stated_length(sentence: Sentence) -> int | None:
    """In rounds or turns, if the sentence says how long the game lasts."""
    matches = (pattern.search(sentence.text.plain) for fact, pattern in _PATTERNS if fact == "the length of the game")
    return next((_numbers(match["n"])[0] for match in matches if match), None)


def _rest(plain: str, match: re.Match[str]) -> str:
    return plain[: match.start()] + plain[match.end() :]


def _numbers(words: str) -> tuple[int, ...]:
    if re.fullmatch(ORDINAL, words):
        return (value_of_ordinal(words),)
    return tuple(int(value_of(number)) for number in re.findall(_N, words))


def _is_one_game(document: Document) -> bool:
    headings = Counter(heading_key(section.heading) for section in document.sections)
    repeated = sum(count > 1 for count in headings.values())
    return repeated < 2 and not (document.content.is_guessed and document.is_long)


def _are_cases(first: _Statement, other: _Statement) -> bool:
    """A range of players that stands alone may head the rules for that many."""
    heads_rules = any(re.match(r"(?:for )?\w+ ?(?:-|to) ?\w+ players", s.sentence.text.plain) for s in (other,))
    only_solo = (
        len(first.numbers) == 2 and first.numbers[1:] == other.numbers[1:] and 1 in (first.numbers[0], other.numbers[0])
    )
    is_alike = re.sub(_N, "", first.sentence.text.plain) == re.sub(_N, "", other.sentence.text.plain)
    return heads_rules or only_solo or (is_alike and first.sentence.heading == other.sentence.heading)


def _after_the_end(sentences: list[Sentence], length: _Statement, unit: str) -> Iterator[Finding]:
    if any(_GOES_ON.search(sentence.text.plain) for sentence in sentences):
        return
    for sentence in sentences:
        match = _LATER.match(sentence.text.plain)
        if match and match["unit"] == unit and value_of(match["n"]) > length.numbers[0]:
            message = f"The game lasts {length.numbers[0]} {unit}s, so {match['words']} never comes."
            span, related = sentence.text.at(match, "words").span, (Label(length.words.span, "it says so here"),)
            yield Finding("unreachable", "", message, span, related=related, mend="Correct one of the two numbers.")
