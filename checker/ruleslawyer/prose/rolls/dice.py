"""The dice that a text names."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product

from ruleslawyer.prose.numbers import WORDS


@dataclass(frozen=True)
class Roll:
    """The sum of `dice`, each a count and a number of sides; or with `digits`, one die for each digit, as in D66."""

    dice: tuple[tuple[int, int], ...]
    plus: int = 0
    digits: bool = False

    @classmethod
    def of(cls, count: int, sides: int) -> "Roll":
        return cls(((count, sides),))

    @classmethod
    def of_digits(cls, highest: int) -> "Roll":
        return cls(tuple((1, int(digit)) for digit in str(highest)), digits=True)

    @cached_property
    def values(self) -> tuple[int, ...]:
        if self.digits:
            faces = product(*(range(1, sides + 1) for _, sides in self.dice))
            return tuple(int("".join(map(str, digits))) for digits in faces)
        low, high = sum(count for count, _ in self.dice), sum(count * sides for count, sides in self.dice)
        return tuple(range(low + self.plus, high + self.plus + 1))

    @cached_property
    def chances(self) -> dict[int, Fraction]:
        if self.digits:
            return dict.fromkeys(self.values, Fraction(1, len(self.values)))
        ways = Counter({self.plus: 1})
        for sides in (sides for count, sides in self.dice for _ in range(count)):
            before, ways = ways, Counter()
            for (total, count), face in product(before.items(), range(1, sides + 1)):
                ways[total + face] += count
        everything = ways.total()
        return {total: Fraction(count, everything) for total, count in ways.items()}

    @property
    def ends(self) -> tuple[int, int]:
        return self.values[0], self.values[-1]

    def __str__(self) -> str:
        if self.digits:
            return f"D{self.values[-1]}"
        written = "+".join(f"{count if count > 1 else ''}D{sides}" for count, sides in self.dice)
        return f"{written}{self.plus:+}" if self.plus else written


USUAL_ROLLS = (
    *(Roll.of(1, sides) for sides in (3, 4, 6, 8, 10, 12, 20, 100)),
    *(Roll.of(2, sides) for sides in (4, 6, 8, 10, 12)),
    Roll.of(3, 6),
    Roll.of_digits(66),
)

_COUNT = "a|an|one|two|three|four|five|[1-9]"
_ONE_KIND = r"(?:[1-9]\d?[ ]?(?=d\d))?d(?:[1-9]\d{0,3}|00|%)(?![\d%])"
DICE = re.compile(
    rf"""(?<![\w.])(?:
    (?:(?P<times>two|three|four)\ )?(?P<dice>{_ONE_KIND}(?:\ ?\+\ ?{_ONE_KIND}){{0,3}})
        (?:'?s)?(?![a-z])(?:\ ?(?P<plus>[+-]\ ?\d{{1,3}})(?![\dd]|\ ?(?:for|per|if)\b))?
    |(?:(?P<count>{_COUNT})\ )?(?P<sides>\d{{1,3}}|four|six|eight|ten|twelve|twenty)[-\ ]sided\b
    |(?P<percentile>percentile)\b
    |(?P<plain>{_COUNT})\ (?:die|dice)\b)""",
    re.VERBOSE,
)
_AN_AMOUNT = re.compile(
    r""" ?(?:[x×*÷] ?\d|/ ?[23]\b(?! ?d)|"|(?:\w+ )?damage\b"""
    r"|(?:hp|hit points|wounds|inches|feet|ft|gp|sp|gold|coins|hours|days|rounds|turns|minutes|weeks|miles|times)\b)"
)


def _count(word: str | None) -> int:
    return int(word) if word and word.isdigit() else WORDS.get(word or "", 1)


def roll_of(match: re.Match[str]) -> Roll | None:
    """What a match of `DICE` names, unless it has too many results for any table."""
    if match["percentile"]:
        return Roll.of(1, 100)
    if not match["dice"]:
        sides = _count(match["sides"] or "6")
        return Roll.of(_count(match["count"] or match["plain"]), sides) if sides > 1 else None
    dice = []
    for term in match["dice"].replace(" ", "").split("+"):
        count, faces = term.split("d")
        dice.append((int(count) if count else _count(match["times"]), 100 if faces in ("%", "00") else int(faces)))
    if sum(count * sides for count, sides in dice) > 1000 or any(sides < 2 for _, sides in dice):
        return None
    if dice in ([(1, 66)], [(1, 666)]):
        return Roll.of_digits(dice[0][1])
    return Roll(tuple(dice), int((match["plus"] or "0").replace(" ", "")))


def rolls_in(plain: str) -> Iterator[Roll]:
    """Leaves out dice that give an amount, such as damage."""
    for match in DICE.finditer(plain):
        is_amount = _AN_AMOUNT.match(plain, match.end()) or plain.endswith(
            ("$", "£", "€", " x ", "× "), 0, match.start()
        )
        if not is_amount and (roll := roll_of(match)):
            yield roll
