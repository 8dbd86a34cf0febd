"""Chances that a text states for a roll, against those that the dice give."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from ruleslawyer.findings import Finding
from ruleslawyer.prose.document import Document, Sentence
from ruleslawyer.prose.numbers import WORD, value_of
from ruleslawyer.prose.rolls.dice import DICE, Roll, roll_of
from ruleslawyer.prose.rolls.keys import KEY_IN_PROSE, parse_key
from ruleslawyer.prose.rolls.misread import has_wrapped_rows
from ruleslawyer.prose.rolls.table import Line, ProseTable

_CHANCE = re.compile(
    r"(?<![\w.+-])(?:(?P<percent>\d{1,3}(?:\.\d{1,4})?) ?(?:%|per ?cent\b)"
    rf"|(?P<top>\d{{1,4}}|{WORD})(?:/|[ -](?:chance |times? )?(?:in|out of)[ -])(?P<bottom>[1-9]\d{{0,3}}\b|{WORD}))"
)
_OF_CHANCE = re.compile(r"\b(?:chances?|probability|odds|of the time|likel\w+)\b|%\)")
_TARGET = re.compile(
    r"\b(?:roll(?:s|ing|ed)?|on|needs?|needing|gets?|getting|throw(?:s|ing)?|scor(?:es?|ing)|of|an?|^) ?(?:an? )?"
    r"(?P<key>(?:(?:at least|at most|more than|less than|higher than|lower than|over|under|above|below)"
    rf" )?{KEY_IN_PROSE})"
)
_CHANGES_ODDS = re.compile(
    r"\b(?:re-?roll\w*|modif\w+|bonus\w*|penalt\w+|add\w*|subtract\w*|plus|minus|advantage|disadvantage|explod\w+"
    r"|doubles?"
    r"|highest|lowest|twice|each|both|either|any|at least one|in a row|keep\w*|drop\w*|attempts|tries|before|than"
    r" (?!\d))\b"
    r"|(?<![\d])[+-]\d"
)
_ROUGHLY = re.compile(r"\b(?:about|roughly|around|nearly|almost|approx\w*|just|some|over|under|close to|than)\b|[~≈]")
_FAILS = re.compile(r"\b(?:fail\w*|miss\w*|not|otherwise|surviv\w+|avoid\w*)\b")
_MOST_RESULTS = 120


@dataclass(frozen=True)
class _Chance:
    value: Fraction
    slack: Fraction

    def fits(self, true: Fraction) -> bool:
        return abs(true - self.value) <= self.slack


def _chance(match: re.Match[str], *, roughly: bool = False) -> _Chance | None:
    """A percentage may be rounded either way, and a fraction may be the nearest simple one."""
    if percent := match["percent"]:
        step = 5 if roughly else Fraction(5, 2) if percent[-1] in "05" and "." not in percent else 1
        return _Chance(
            Fraction(percent) / 100, Fraction(step, 100 * 10 ** (0 if roughly else len(percent.partition(".")[2])))
        )
    top, bottom = value_of(match["top"]), value_of(match["bottom"])
    return _Chance(top / bottom, Fraction(1, 20) if roughly else 1 / (5 * bottom)) if 0 < top <= bottom else None


def _in_words(chance: Fraction) -> str:
    return f"{chance} ({float(100 * chance):.1f}%)"


def wrong_odds(document: Document) -> Iterator[Finding]:
    for sentence in document.sentences:
        if _OF_CHANCE.search(sentence.text.plain) and len(sentence.text) < 300:
            yield from _in_sentence(sentence)


def _in_sentence(sentence: Sentence) -> Iterator[Finding]:
    """Only where it holds one roll, one result and one chance, and no other number."""
    plain = sentence.text.plain
    dice, chances = list(DICE.finditer(plain)), list(_CHANCE.finditer(plain))
    if len(dice) != 1 or len(chances) != 1 or not (roll := roll_of(dice[0])) or len(roll.values) > _MOST_RESULTS:
        return
    for match in (dice[0], chances[0]):
        plain = plain[: match.start()] + "_" * len(match[0]) + plain[match.end() :]
    target = _TARGET.search(plain)
    if not target or _CHANGES_ODDS.search(plain) or re.search(r"\d", plain.replace(target["key"], "", 1)):
        return
    key, stated = (
        parse_key(target["key"]),
        _chance(chances[0], roughly=bool(_ROUGHLY.search(plain.replace(target["key"], "")))),
    )
    if not key or not stated:
        return
    true = sum((chance for value, chance in roll.chances.items() if key.holds(value)), Fraction(0))
    readings = [true, 1 - true] if _FAILS.search(plain) else [true]
    count, sides = roll.dice[0]
    if count > 1 and key.high <= sides:  # it may be meant of any one die
        readings.append(1 - (1 - Fraction(sum(map(key.holds, range(1, sides + 1))), sides)) ** count)
    if key.is_single:  # a number that is needed may be beaten
        readings.append(sum((chance for value, chance in roll.chances.items() if value >= key.low), Fraction(0)))
    if 0 < true < 1 and not any(map(stated.fits, readings)):
        said, result = sentence.text.at(chances[0]), sentence.text.at(target, "key").shown
        message = f"The chance of {result} on {roll} is {_in_words(true)}, not {said.shown}."
        other_way = f" {said.shown} is the chance of the other results." if stated.fits(1 - true) else ""
        yield Finding("wrong-odds", "", message + other_way, said.span, mend="Correct the chance, or the roll.")


def wrong_odds_in(table: ProseTable) -> Iterator[Finding]:
    """In a column of chances, most of which are right for the row's own results, for at least them or at most them."""
    roll = table.subject
    rows = [line.result.lower().split("; ") for line in table.lines]
    if not isinstance(roll, Roll) or len(roll.values) > _MOST_RESULTS or len(set(map(len, rows))) > 1:
        return
    unsure = has_wrapped_rows(table)
    for column in zip(*rows, strict=True):
        matches = [_CHANCE.fullmatch(cell.lstrip("~≈ ")) for cell in column]
        stated = [
            (line, m[0], chance) for line, m in zip(table.lines, matches, strict=True) if m and (chance := _chance(m))
        ]
        if len(stated) < max(3, len(rows) - 1):
            continue
        trials = [
            [(line, said, true) for line, said, chance in stated if not chance.fits(true := _share(roll, line, way))]
            for way in _WAYS
        ]
        wrong = min(trials, key=len)
        for line, said, true in wrong if 3 * len(wrong) <= len(stated) else ():
            message = f"On {roll}, the chance for this row is {_in_words(true)}, not {said}."
            mend = "Correct the chance, or the row's numbers."
            yield Finding("wrong-odds", "", message, line.span, mend=mend, unsure=unsure)


_Way = Callable[[int, list[int]], bool]
_WAYS: tuple[_Way, ...] = (
    lambda value, own: value in own,
    lambda value, own: value >= own[0],
    lambda value, own: value <= own[-1],
)


def _share(roll: Roll, line: Line, way: _Way) -> Fraction:
    own = [
        value
        for value in roll.values
        if any((s.low is None or s.low <= value) and (s.high is None or value <= s.high) for s in line.stretches)
    ]
    return sum((chance for value, chance in roll.chances.items() if own and way(value, own)), Fraction(0))
