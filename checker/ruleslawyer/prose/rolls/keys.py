"""The values at the start of a row: `3`, `2~5`, `00`, `5+`, `4 or less`."""

import re
from dataclasses import dataclass
from typing import TypeAlias

from ruleslawyer.prose.numbers import UNIT, WORD, value_of

Range: TypeAlias = tuple[int | None, int | None]

_N = r"(?:[-+]?(?:\d{1,3}(?:,000)+|\d{1,7})(?!\d))"
_UP = "more|higher|greater|better|above|over|up|longer"
_DOWN = "less|lower|fewer|worse|below|under|shorter"
_PART = re.compile(
    rf"""(?P<low>{_N})\ ?(?:-{{1,2}}|~|\.{{2,3}}|…|to|through|thru)\ ?(?P<high>{_N})(?P<beyond>\ ?\+|\ or\ (?:{_UP}))?
    |(?:(?:≥|>=|=>|at\ least)\ ?(?P<least>{_N})|(?P<least2>{_N})\ ?(?:\+|(?:or|and|&)\ (?:{_UP})))
    |(?:(?:≤|<=|=<|at\ most|up\ to)\ ?(?P<most>{_N})|(?P<most2>{_N})\ ?(?:-(?!\ ?\d)|(?:or|and|&)\ (?:{_DOWN})))
    |(?:>|over|above|(?:{_UP})\ than)\ ?(?P<above>{_N})
    |(?:<|under|below|(?:{_DOWN})\ than)\ ?(?P<below>{_N})
    |(?P<only>{_N})""",
    re.VERBOSE,
)
_JOINER = re.compile(r" ?(?:, ?(?:or |and )?|or |and |& ?|/ ?)(?:an? )?")
_SYMBOLS = str.maketrans(
    {
        **{chr(ord("⚀") + face): f"{face + 1}," for face in range(6)},
        **{chr(ord("①") + number): str(number + 1) for number in range(20)},
        **dict.fromkeys("\ufe0f\u20e3"),  # these draw a frame around a digit
    }
)
_DRESSING = re.compile(
    r"^(?:(?:on )?(?:an? )?(?:roll|result|score)(?: of)? |on )?(?:an? )?"
    r"|(?:[*†‡⁰¹²³⁴-⁹]+|\[?\^\w+[\]^]?)$|[()\[\]#]|[.:]$"
)
_UNIT = re.compile(rf"(?<=[\d+]) ?(?:{UNIT}|%)\.?")
_SPECIAL = re.compile(r"\b(?:natural|nat\.?|unmodified) ?")
CATCH_ALL = re.compile(
    r"\b(?:otherwise|else|any other|all other|other (?:results?|rolls?|numbers?|scores?)|the rest)\b|^(?:others?|any)$"
)

_FREE_N = r"\d{1,3}(?![\d\w\"'%]|[.,]\d{3}|\.\d)"
_FREE_PART = rf"{_FREE_N}(?: ?(?:--?|~|to) ?{_FREE_N}\+?|\+| or (?:{_UP}|{_DOWN})\b|-(?=[:,)]))?"
KEY_IN_PROSE = rf"{_FREE_PART}(?:(?:, ?|,? or (?:an? )?|,? and ){_FREE_PART}){{0,5}}"
"""A pattern for a key that other words follow."""


@dataclass(frozen=True)
class Key:
    """With no ranges, it takes all that no other row takes."""

    ranges: tuple[Range, ...]
    measured: bool = False
    """It has a unit, so it is no roll."""
    special: bool = False
    """A natural 20 comes before the other rows, and overlaps none."""
    signed: bool = False
    """It starts with a plus."""

    @property
    def numbers(self) -> list[int]:
        return [end for part in self.ranges for end in part if end is not None]

    @property
    def low(self) -> int:
        return min(self.numbers)

    @property
    def high(self) -> int:
        return max(self.numbers)

    @property
    def is_single(self) -> bool:
        return len(self.ranges) == 1 and self.ranges[0][0] == self.ranges[0][1]

    @property
    def opens_up(self) -> bool:
        return any(high is None for _, high in self.ranges)

    @property
    def opens_down(self) -> bool:
        return any(low is None for low, _ in self.ranges)

    def holds(self, value: int) -> bool:
        return any((low is None or low <= value) and (high is None or value <= high) for low, high in self.ranges)


def parse_key(plain: str) -> Key | None:
    """The key that is the whole of a cell."""
    if len(plain) > 60:
        return None
    words = " ".join(plain.translate(_SYMBOLS).replace(",-", "-").rstrip(",").split())
    if CATCH_ALL.search(words) and len(words) < 25:
        return Key(())
    words = re.sub(r"^\$(.+)\$$", r"\1", words)
    words = re.sub(r"(?<=[\d+]) \([a-z][^()]*\)$", "", words)
    words, special = _SPECIAL.subn("", _DRESSING.sub("", words).strip())
    words, units = _UNIT.subn("", words)
    words = re.sub(rf"\b{WORD}", lambda match: str(value_of(match[0])), words)
    ranges: list[Range] = []
    position = 0
    while part := _PART.match(words, position):
        ranges.append(_range(part))
        if part.end() == len(words):
            if "/" in words and _are_two_amounts(ranges):
                return None
            return Key(tuple(ranges), units > 0 and "%" not in plain, special > 0, words.startswith("+"))
        if not (joiner := _JOINER.match(words, part.end())):
            break
        position = joiner.end()
    return None


def _are_two_amounts(ranges: list[Range]) -> bool:
    """As in 6/1, or in 18/51-75 for a grade within a score. The 0 of 9/0 is a face."""
    (first, first_end), (last, last_end) = ranges[0], ranges[-1]
    is_graded = first == first_end and (first or 0) > 9 and (last != last_end or last == 0)
    return is_graded or 0 != (last or 0) < (first or 0)


def _range(part: re.Match[str]) -> Range:
    found = {name: int(text.replace(",", "")) for name, text in part.groupdict().items() if text and name != "beyond"}
    if "low" in found:
        low, high = found["low"], found["high"]
        if high == 0 and low > 0 and not (part["high"] == "0" and 10 < low < 50):  # 24-0 only counts down
            high = 10 ** max(len(part["high"]), len(part["low"]))
        return min(low, high), None if part["beyond"] else max(low, high)
    ((name, number),) = found.items()
    forms: dict[str, Range] = {
        "least": (number, None),
        "most": (None, number),
        "above": (number + 1, None),
        "below": (None, number - 1),
        "only": (number, number),
    }
    return forms[name.rstrip("2")]


_LEADING = re.compile(
    rf"(?P<lead>(?:and |but )?on (?:an? )?(?:(?:roll|result|score) of )?(?:an? )?)?[(\[]?(?P<key>{KEY_IN_PROSE})"
    r"(?P<separator> ?(?:[:=→)\]]|->|\.(?= |$)|-(?= |[a-z]))[:.]? ?|,? |$)"
)


def leading_key(plain: str) -> tuple[Key, int, str] | None:
    """The key with which a line starts, where the rest starts, and the style in which the two are parted."""
    match = _LEADING.match(plain)
    if not match or not (key := parse_key(match["key"])):
        return None
    return key, match.end(), "on" if match["lead"] else match["separator"].strip(" ,")
