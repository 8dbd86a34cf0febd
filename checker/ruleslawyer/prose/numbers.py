"""Numbers and units as rulebooks write them. Patterns here match `Text.plain`."""

import re
from fractions import Fraction

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
WORDS = {word: number for number, word in enumerate(_SMALL.split())}
WORDS |= {word: 10 * number for number, word in enumerate(_TENS.split(), 2)}
_GLYPHS = {"½": Fraction(1, 2), "¼": Fraction(1, 4), "¾": Fraction(3, 4), "⅓": Fraction(1, 3), "⅔": Fraction(2, 3)}

_DIGIT_WORD = "|".join(_SMALL.split()[1:10])
WORD = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[- ](?:{_DIGIT_WORD}))?|{'|'.join(_SMALL.split())})\b"
FIGURE = r"(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,12})(?!\d)(?:\.\d{1,6}|/[1-9]\d?(?!\d)| ?[½¼¾⅓⅔])?|[½¼¾⅓⅔]"
NUMBER = rf"(?<![\w.])(?:{FIGURE}|{WORD}(?: (?:hundred|thousand)\b)?)"
ORDINALS = (
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
    "eleventh",
    "twelfth",
)
ORDINAL = rf"(?:\d{{1,3}}(?:st|nd|rd|th)|{'|'.join(ORDINALS)})"

_UNITS = {
    "inches": r"\"|''|inch(?:es)?\b|in\.",
    "feet": r"'|f(?:ee|oo)?t\b",
    "cm": r"cm\b|centimet(?:re|er)s?\b",
    "mm": r"mm\b",
    "metres": r"m\b|met(?:re|er)s?\b",
    "yards": r"yards?\b|yds?\b",
    "miles": r"miles?\b",
    "points": r"points?\b|pts?\b",
}
UNIT = "|".join(_UNITS.values())
CONTINUOUS_UNITS = frozenset(_UNITS) - {"points"}


def value_of(written: str) -> Fraction:
    """The value of what `NUMBER` matched."""
    if written[-1] in _GLYPHS:
        return _GLYPHS[written[-1]] + (value_of(written[:-1].strip()) if written[:-1] else 0)
    if written[0].isdigit():
        return Fraction(written.replace(",", ""))
    *words, last = re.split("[- ]", written)
    total = Fraction(sum(WORDS[word] for word in words))
    return total + WORDS[last] if last in WORDS else total * {"hundred": 100, "thousand": 1000}[last]


def value_of_ordinal(written: str) -> int:
    return ORDINALS.index(written) + 1 if written in ORDINALS else int(written[:-2])


def unit_of(written: str) -> str:
    """The name of what `UNIT` matched."""
    return next(name for name, pattern in _UNITS.items() if re.fullmatch(pattern, written))


def figure(number: Fraction | int) -> str:
    """As a writer, and the rules language, would put it."""
    number = Fraction(number)
    if number.denominator == 1 or 10**6 % number.denominator:
        return str(number)
    whole, rest = divmod(abs(number) * 10**6, 10**6)
    return f"{'-' * (number < 0)}{whole}.{int(rest):06}".rstrip("0")
