"""Bands of numbers in running text: "longer than 6 inches counts as heavy, shorter than 4 as light"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from ruleslawyer.prose.document import Paragraph, Sentence
from ruleslawyer.prose.numbers import CONTINUOUS_UNITS, NUMBER, UNIT, unit_of, value_of
from ruleslawyer.prose.rolls.table import Line, ProseTable, Scale, Stretch
from ruleslawyer.prose.text import word_set
from ruleslawyer.sources import Span

_MORE = "more|greater|longer|larger|bigger|higher|taller|wider|further|farther|heavier|deeper|older|faster"
_LESS = "less|fewer|shorter|smaller|lower|narrower|closer|nearer|lighter|shallower|younger|slower"
_U = rf"(?: ?-? ?(?:{UNIT}))"
_BOUND = re.compile(
    rf"\b(?:(?P<negated>no |not )?(?:(?P<more>(?:{_MORE}) than|over|above|beyond|exceeds?|exceeding)"
    rf"|(?P<less>(?:{_LESS}) than|under|below))"
    r"|(?P<least>at least|(?:equals?|meets?) or (?:exceeds?|beats?))"
    r"|(?P<most>at most|up to|within)|(?P<exactly>exactly))"
    rf" (?P<n>{NUMBER}){_U}?"
    rf"|(?:\bbetween (?P<a>{NUMBER}){_U}? and |(?P<a2>{NUMBER}){_U}? ?(?:-|to) ?)(?P<b>{NUMBER})(?!d){_U}?"
    rf"|(?P<m>{NUMBER}){_U}?(?:(?: (?!or\b)[a-z]+){{0,2}}"
    rf" or (?:(?P<up>{_MORE}|above|over)|(?P<down>{_LESS}|below|under))\b"
    r"|(?P<plus>\+))"
)
_CLAUSE_BREAK = re.compile(r"[;,]|\b(?:and|but|while|whereas|when|if)\b")
_CLASSIFIES = re.compile(
    r"\b(?:count(?:s|ed)?|treat(?:s|ed)?|class(?:ed|ified)|considered|regarded|deemed|called|known)\b"
    r"|# (?:[a-z]+ ){0,4}(?:is|are|as) (?:an? |at |in )?[a-z-]+(?: [a-z]+)?\W*$"
)
_HAS_RESULT = re.compile(
    r"\b(?:is|are|gets?|gains?|scores?|earns?|takes?|suffers?|wins?|loses?|gives?|costs?|has|have|means|moves?|rolls?"
    r"|hits?|miss(?:es)?|fails?|pass(?:es)?|succeeds?|flees?|holds?|receives?|needs?|as)\b|:"
)
_A_LIMIT = re.compile(r"\b(?:must|cannot|can't|may|can|should|place[ds]?|deploy\w*|set up|for example|e\.g)\b")
_SAYS_THE_REST = re.compile(
    r"\b(?:otherwise|else|in between|the rest|any other|all other|others|exactly|equal|tie[sd]?)\b"
)
_NO_NOUN = word_set(
    """a an the is are it in of to and or at on from as for counts count then gets get you he they with
    by has have means but if when that"""
)
_SENTENCES_OF_A_SCALE = 8


@dataclass(frozen=True)
class _Band:
    stretch: Stretch
    unit: str
    clause: str
    """Its words, with `#` for the band itself."""
    result: str
    span: Span
    sentence: Sentence


def band_tables(sentences: Sequence[Sentence]) -> Iterator[ProseTable]:
    group: list[_Band] = []
    for sentence in (*sentences, None):
        bands = _bands(sentence) if sentence and isinstance(sentence.block, Paragraph) else []
        if group and not (bands and len(group) < _SENTENCES_OF_A_SCALE and _same_scale(group, bands)):
            following = sentence.text.plain if sentence else ""
            if table := _table(group, following):
                yield table
            group = []
        group += bands


def _words(band: _Band) -> set[str]:
    return {word.removesuffix("s") for word in re.findall("[a-z]+", band.clause) if word not in _NO_NOUN}


def _same_scale(group: list[_Band], bands: list[_Band]) -> bool:
    last, first = group[-1], bands[0]
    together = last.sentence.block is first.sentence.block or all(
        isinstance(band.sentence.block, Paragraph) and band.sentence.block.marker for band in (last, first)
    )
    repeats = any(band.stretch == first.stretch for band in group)
    alike = bool(_words(last) & _words(first)) or all(_CLASSIFIES.search(band.clause) for band in (last, first))
    return together and last.unit == first.unit and alike and not repeats


def _stretch(match: re.Match[str]) -> Stretch:
    if match["b"]:
        ends = value_of(match["a"] or match["a2"]), value_of(match["b"])
        return Stretch(min(ends), max(ends))
    number = value_of(match["n"] or match["m"])
    if match["exactly"]:
        return Stretch(number, number)
    strict = bool(match["more"] or match["less"]) and not match["negated"]
    rises = bool(match["more"] or match["least"] or match["up"] or match["plus"]) != bool(match["negated"])
    return Stretch(number, None, strict_low=strict) if rises else Stretch(None, number, strict_high=strict)


def _unit(match: re.Match[str], plain: str) -> str:
    if unit := re.search(rf"(?:{NUMBER}) ?-? ?({UNIT})", match[0]):
        return unit_of(unit[1])
    if re.match(" ?(?:%|per ?cent)", plain[match.end() :][:10]) or "%" in match[0]:
        return "per cent"
    noun = re.match(rf"(?:{NUMBER}) (?!or\b|to\b)([a-z]+)", match[0]) or re.match(
        r" ([a-z]+s)\b", plain[match.end() :][:30]
    )
    return noun[1].removesuffix("s") + "s" if noun and noun[1] not in _NO_NOUN else ""


def _bands(sentence: Sentence) -> list[_Band]:
    if len(sentence.text) > 1000:
        return []
    plain = re.sub(r"\([^()]*\)", lambda aside: " " * len(aside[0]), sentence.text.plain)
    found: list[tuple[int, int, Stretch, str]] = []
    for match in _BOUND.finditer(plain):
        before = plain[max(0, match.start() - 8) : match.start()]
        if re.search(r"\s- ?$|\blevel $", before) or (found and match["plus"] and before.endswith("roll ")):
            return []  # a minus, a step from one level to the next, or what to roll in the case before
        if match[0] == "one or more":
            return []  # it only means "any"
        stretch, unit = _stretch(match), _unit(match, plain)
        if found and re.fullmatch(r"(?: [a-z]+)?,? (?:and|but) (?:is )?", plain[found[-1][1] : match.start()]):
            start, _, first, first_unit = found[-1]
            if first.high is None and stretch.low is None and (first.low or 0) < (stretch.high or 0):
                both = replace(first, high=stretch.high, strict_high=stretch.strict_high)
                found[-1] = start, match.end(), both, unit or first_unit
                continue
        found.append((match.start(), match.end(), stretch, unit))
    cuts = [0]
    for (_, end, _, _), (start, _, _, _) in pairwise(found):
        breaks = list(_CLAUSE_BREAK.finditer(plain, end, start))
        if not breaks:
            return []
        cuts.append(breaks[-1].start())
    if len(found) == 2 and re.search(r"\b(?:push|pull|shove|knock)\w* [a-z ]{0,30}up to", plain):
        return []  # how far something is moved is no case of the measure before it
    if len(found) == 2 and not found[1][3] and found[0][3] not in ("", *CONTINUOUS_UNITS) and "up to" in plain:
        return []  # "up to 3 models" is a limit, and the other number is of something else
    units = {unit for *_, unit in found if unit}
    if len(units) > 1:
        return []
    bands = []
    for (start, end, stretch, _), (left, right) in zip(found, pairwise([*cuts, len(plain)]), strict=False):
        clause = " ".join(f"{plain[left:start]} # {plain[end:right]}".split())
        if _A_LIMIT.search(clause) or not (_CLASSIFIES.search(clause) or _HAS_RESULT.search(clause)):
            return []
        result = re.sub(r"\([^()]*\)", "", sentence.text[left:right].shown).strip(" ,;.")
        bands.append(_Band(stretch, next(iter(units), ""), clause, result, sentence.text[start:end].span, sentence))
    return bands


def _table(bands: list[_Band], following: str) -> ProseTable | None:
    stretches = [band.stretch for band in bands]
    tops = [stretch for stretch in stretches if stretch.high is None]
    bottoms = [stretch for stretch in stretches if stretch.low is None]
    if len(tops) > 1 or len(bottoms) > 1 or (len(tops) + len(bottoms) < 2 and len(bands) < 3):
        return None
    ends = sorted(Fraction(end) for stretch in stretches for end in (stretch.low, stretch.high) if end is not None)
    unit = bands[0].unit
    continuous = unit in CONTINUOUS_UNITS or any(end.denominator > 1 for end in ends)
    closed = sorted((s for s in stretches if not s.strict_low and not s.strict_high), key=lambda s: s.low or 0)
    if any(a.high is not None and b.low == a.high + 1 for a, b in pairwise(closed)) and ends[-1].denominator == 1:
        # "Up to 6 inches" and then "7 to 12 inches" measures in whole inches.
        continuous = any(end.denominator > 1 for end in ends)
    lowest = ends[0] - 1 if ends[0] >= 1 else min(ends[0], Fraction(0))
    scale = Scale(lowest if bottoms else ends[0], ends[-1] + bool(tops), continuous, unit)
    classifies = all(_CLASSIFIES.search(band.clause) for band in bands)
    meet = len(bands) > 2 or ends[-1] - ends[0] <= (0 if continuous else 2)
    words = " ".join([*dict.fromkeys(band.sentence.text.plain for band in bands), following])
    has_exact = any(stretch.low == stretch.high for stretch in stretches)
    allowed = {"unreachable"} | ({"gap"} if _SAYS_THE_REST.search(words) and not has_exact else set())
    doubts = set() if classifies or (meet and len({band.sentence for band in bands}) == 1) else {"gap", "overlap"}
    if not classifies and not meet:
        allowed.add("overlap")
    if sum(s.low is not None and s.high is not None for s in stretches) and continuous and len(set(ends)) < len(ends):
        doubts.add("overlap")
    lines = tuple(Line((band.stretch,), band.span, band.result) for band in bands)
    return ProseTable(bands[0].sentence.span, scale, lines, frozenset(doubts), frozenset(allowed), is_sentence=True)
