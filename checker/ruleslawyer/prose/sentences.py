"""Where sentences end. Citations count them, so a change here renumbers what users have written."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ruleslawyer.prose.text import Text, straightened

_END = re.compile(r"""(?<![.!?…])([.!?…]+)(["')\]]*)((?: {0,2}[*#†‡]{1,3}(?=\s|$)|\[\^[^\]\s]{1,40}\])?)(\s+)""")
_ABBREVIATION = re.compile(
    r"(?<![\w'])(?:e\.g|i\.e|eg|ie|cf|vs|viz|approx|incl|mr|mrs|ms|dr|st|sgt|lt|cpl|capt|col|gen|pvt|prof)$", re.I
)
_BEFORE_A_NUMBER = re.compile(r"(?<![\w'])(?:p|pp|pg|no|nos|fig|vol|ch|sec|max|min|ca|c|v)$", re.I)
_AFTER_A_WORD = re.compile(r"(?<![a-z])(?:etc|ft|in|pts?|lbs?|yds?|[a-z])$", re.I)
_STARTS_AN_ENTRY = re.compile(r"\s*(?:\d+(?: ?[-~,] ?\d+)*\+? ?(?::|-\s|=)|\d+[-~]\d+ +[A-Z]|[A-Z][\w' ]{1,24}: )")
_RUNS_ON = re.compile(r"(?:[,(-]|\b(?:a|an|the|of|to|and|or|in|on|with|by|for|from|at|than|is|are))$")
_SHORT_LINE = 34


def split_sentences(text: Text) -> Iterator[Text]:
    words = straightened(text.written)
    start = 0
    for end in sorted({*_full_stops(words), *_line_ends(words), len(words)}):
        sentence = text[start:end].stripped()
        if any(character.isalnum() for character in sentence.written):
            yield sentence
        start = end


def _full_stops(words: str) -> Iterator[int]:
    for match in _END.finditer(words):
        stop, closers, _, space = match.groups()
        before, after = words[max(0, match.start() - 12) : match.start()], words[match.end() : match.end() + 8]
        if not any(character.isalnum() for character in after):
            continue
        if stop == "." and not closers:
            goes_on = bool(
                _ABBREVIATION.search(before)
                or (after[:1].isdigit() and _BEFORE_A_NUMBER.search(before))
                or (not after[:1].isupper() and _AFTER_A_WORD.search(before))
                or re.search(r"(?:^|[\n\t])\s?\d{1,3}$", before)
            )
        else:
            # "Splash! (P)" and "a Hit! result" are names.
            goes_on = not re.match(r"""["'\[]?\w|\(\w{2}""", after) or after.lstrip("\"'([")[:1].islower()
        if not goes_on or "\t" in space:
            yield match.start(4)


def _line_ends(words: str) -> Iterator[int]:
    """Line ends that the writer meant, unlike those of wrapped text."""
    if "\n" not in words or "\t" in words:
        return
    lines = words.split("\n")
    short = max(_SHORT_LINE, 0.6 * min(80, max(map(len, lines))))
    end = 0
    for line, following in pairwise(lines):
        end += len(line) + 1
        word = next(iter(following.split()), "")
        if word[:1].islower() or _RUNS_ON.search(line.rstrip()[-8:]):
            continue
        if len(line) + len(word) < short or _STARTS_AN_ENTRY.match(following):
            yield end
