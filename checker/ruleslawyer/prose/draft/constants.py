"""The distances and points of a sentence, as constants."""

import re
from fractions import Fraction

from ruleslawyer.prose.citations.cited import quoted
from ruleslawyer.prose.document import Sentence
from ruleslawyer.prose.draft.names import Names, telling_words
from ruleslawyer.prose.numbers import FIGURE, NUMBER, UNIT, figure, unit_of, value_of

_AMOUNT = re.compile(
    rf"(?<![\w.+/])(?<!\d[\"'])(?:(?P<low>{NUMBER}) ?(?:-|to|and) ?)?(?P<high>{NUMBER})"
    rf"(?: \(or \w+\))? ?-? ?(?P<unit>{UNIT})(?!\w)"
)
_FIELD = re.compile(rf"(?<![\w.])({FIGURE}) ?(?:'|ft|\"|inches)? *(?:x|×|by) *({FIGURE}) ?('|ft\b|feet|foot|\"|inch)")
_SQUARE = re.compile(rf"(?<![\w.])(({FIGURE}))[ -]?('|ft\b|feet|foot|\"|inch)(?:es)? square\b")
_PLAYING_SURFACE = re.compile(r"\b(?:table|field|battlefield|board|area|surface|mat|arena|play(?:ed)? on)\b")


def field_size(sentence: Sentence) -> tuple[Fraction, Fraction] | None:
    """In inches."""
    plain = sentence.text.plain
    if not (match := _FIELD.search(plain) or _SQUARE.search(plain)) or not _PLAYING_SURFACE.search(plain):
        return None
    width, height = (value_of(side) * (1 if match[3] in ('"', "inch") else 12) for side in match.group(1, 2))
    return (width, height) if min(width, height) >= 24 else None


def constants(sentence: Sentence, names: Names) -> tuple[str, list[str]]:
    """The sentence as wording that prints the constants, and the lines that declare them."""
    text, lines, wording, start = sentence.text, [], "", 0
    for match in _AMOUNT.finditer(text.plain):
        if not match["high"][0].isdigit() and match["unit"] in ("'", '"', "in."):
            continue
        unit = unit_of(match["unit"])
        words = _topic(sentence, match, is_distance=unit != "points")
        for end, ending in [("low", f"min_{unit}"), ("high", f"max_{unit}")] if match["low"] else [("high", unit)]:
            name = names.new(words, ending)
            lines.append(f"const {name} = {figure(value_of(match[end]))}")
            wording += _literally(text.written[start : match.start(end)]) + f"{{{name}}}"
            start = match.end(end)
    return quoted(wording + _literally(text.written[start:])), lines


def _literally(words: str) -> str:
    return words.replace("{", "{{").replace("}", "}}")


def _topic(sentence: Sentence, match: re.Match[str], *, is_distance: bool) -> list[str]:
    """A distance is named after its section and what it is measured from; points, after whose they are."""
    plain = sentence.text.plain
    following = re.split("[,.;:()]", plain[match.end() : match.end() + 40])[0]
    measured_from = is_distance and re.match(r" (?:away )?(?:from|of)\b", following)
    after = telling_words(" ".join(following.split()[:5]))[:2] if measured_from else []
    before = telling_words(" ".join(plain[max(0, match.start() - 80) : match.start()].split()[-8:]))[-1:]
    apart = ["apart"] if re.match(r" (?:apart|(?:away )?(?:from|of) (?:each other|one another))", following) else []
    return telling_words(sentence.heading.lower())[:1] + (apart or after or before)
