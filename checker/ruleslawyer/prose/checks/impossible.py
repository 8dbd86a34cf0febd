"""Rules, outside tables, for a roll that the dice cannot give."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator

from ruleslawyer.findings import Finding, Label
from ruleslawyer.prose.checks.story import in_their_settings, is_said
from ruleslawyer.prose.document import Document
from ruleslawyer.prose.rolls.dice import DICE, Roll, roll_of
from ruleslawyer.prose.rolls.keys import KEY_IN_PROSE, parse_key
from ruleslawyer.prose.text import Text, word_set

_KEY = rf"(?:an? )?(?P<key>{KEY_IN_PROSE})"
_D = r"(?P<roll>\d?d\d{1,3})\b(?! ?[-+x×*] ?\w)"
_ROLL_AND_RESULT = (
    re.compile(rf"\b(?:roll(?:s|ing|ed)?|result|on|needs?)(?: of)? {_KEY} on (?:an? |the )?{_D}"),
    re.compile(rf"\b{_D} (?:roll|result|total) of {_KEY}(?= ?[,.:]| or| [a-z]+s\b|$)"),
    re.compile(
        rf"\brolls? (?:an? )?{_D}[.:;,] (?:and )?(?:on|if (?:you roll|the (?:result|total) is)) (?:a (?:roll|result"
        rf"|total) of )?{_KEY}"
    ),
)
_NAMED = r"(?P<name>[a-z]+) (?:roll|test|check)s?"
_DEFINES = (
    re.compile(rf"\b(?:to (?:make|take)|for) an? {_NAMED},? (?:[a-z]+ ){{0,2}}?rolls? (?:an? )?{_D}\W*$"),
    re.compile(rf"\b{_NAMED} (?:is|are) (?:made|taken|rolled) (?:on|with|by rolling) (?:an? )?{_D}\W*$"),
    re.compile(rf"\b{_NAMED} \({_D}\)"),
)
_USES = re.compile(rf"\b{_NAMED} of {_KEY}")
_NO_NAME = word_set("a an the any each all dice die this that its your their natural unmodified")
_MODIFIED = re.compile(
    r"\b(?:modif\w+|bonus\w*|penalt\w+|add(?:s|ing|ed)?|subtract\w*|plus|minus|dms?|drms?)\b|(?<![\w+-])[+-] ?\d"
)
_SINGLE_DICE = re.compile(
    r"\b(?:either|both|each|any|one of|doubles?|dice|die|impossible|cannot|never|highest|lowest)\b"
)


def impossible_rolls(document: Document, rows: Container[int]) -> Iterator[Finding]:
    """`rows` holds the lines of dice tables, which are judged as that."""
    named: defaultdict[str, dict[Roll, Text]] = defaultdict(dict)
    for sentence, near in in_their_settings(document):
        if not re.search(r"d\d", sentence.text.plain) or is_said(_MODIFIED, sentence, near):
            continue
        for match in (match for pattern in _DEFINES if (match := pattern.search(sentence.text.plain))):
            if roll := _roll(match):
                named[match["name"]][roll] = sentence.text.at(match, "roll")
        both = Text.joined(sentence.text.source, [s.text for s in near[near.index(sentence) :][:2]], " ")
        for match in (match for pattern in _ROLL_AND_RESULT if (match := pattern.search(both.plain))):
            key = both.at(match, "key")
            is_own = match.start() < len(sentence.text) and key.span.line not in rows
            if is_own and (roll := _roll(match)) and not _SINGLE_DICE.search(both.plain):
                yield from _never(roll, key)
    modifying = " ".join(s.text.plain for s in document.sentences if named and _MODIFIED.search(s.text.plain))
    plain = {name: rolls for name, rolls in named.items() if name not in _NO_NAME and name not in modifying}
    for sentence in document.sentences if plain else ():
        for match in _USES.finditer(sentence.text.plain):
            rolls = plain.get(match["name"], {})
            if len(rolls) == 1 and not _SINGLE_DICE.search(sentence.text.plain):
                ((roll, words),) = rolls.items()
                yield from _never(roll, sentence.text.at(match, "key"), Label(words.span, "it is rolled here"))


def _roll(match: re.Match[str]) -> Roll | None:
    dice = DICE.fullmatch(match["roll"])
    return roll_of(dice) if dice else None


def _never(roll: Roll, words: Text, *related: Label) -> Iterator[Finding]:
    key = parse_key(words.plain)
    # The 0 of a D10 is a face, and many dice are as often read one by one as added.
    if key and key.ranges and key.high > 0 and roll.dice[0][0] < 4 and not any(map(key.holds, roll.values)):
        message = f"{roll} gives {roll.ends[0]} to {roll.ends[1]}, so never {words.shown}."
        mend = "Correct the dice or the number, or say that it is meant of a single die or a modified roll."
        yield Finding("unreachable", "", message, words.span, related=related, mend=mend)
