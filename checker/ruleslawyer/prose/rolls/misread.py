"""Signs that a table was not read as it is printed, so that what seems a fault may be none."""

import re
from collections.abc import Container, Sequence
from itertools import pairwise

from ruleslawyer.prose.rolls.dice import Roll
from ruleslawyer.prose.rolls.table import ProseTable

_LINES_AROUND = 8
_LINES_OF_A_LONG_ROW = 40
_SENTENCE_REACH = 600
_OPENS_A_ROW = re.compile(r"[\s•*(-]*(\d{1,4})(?:$|[\s:+]|[-–])")
_IN_A_ROW = re.compile(r"(?m)(?:^\d+ ?[-–] ?(?=\d[dD])|^|\t|[.,;] )(\d{1,3})(?=$|[\t:+dD]| ?[-–=]| [A-Z])")
_IN_A_SENTENCE = re.compile(
    r"(?i)(?:\b(?:on|an?|of|or|and|is|rolls?)\s|[,;:.()]\s*|\s(?=[\d-]+ ?[=:]))(\d{1,3})(?![\dd\"”])"
)


def may_have_lost_rows(
    found: ProseTable, holes: Sequence[tuple[int, int]], rows: Container[int], *, is_guessed: bool
) -> bool:
    missing = {end for hole in holes for end in hole}
    if not missing:
        return False
    if found.is_sentence:
        unread = _numbers_in(found, _IN_A_SENTENCE, _SENTENCE_REACH) if isinstance(found.subject, Roll) else set()
        unread |= _named_later(found)
    elif found.lines[0].span.line == found.lines[-1].span.line:
        return False  # the keys stand across one row
    else:
        unread = _row_openings(found, rows, _LINES_OF_A_LONG_ROW if is_guessed else _LINES_AROUND)
        unread |= _numbers_in(found, _IN_A_ROW, 120) if is_guessed else set()
    return bool(missing & unread) or (is_guessed and _breaks_off(found, holes))


def may_be_no_table(found: ProseTable, *, in_book: bool) -> bool:
    """For a text whose layout is guessed. The pages of a book mix rows with page numbers, boxes and other tables."""
    lines = found.lines[-1].span.line - found.span.line
    if found.is_sentence:
        return lines > _LINES_AROUND
    if in_book and not found.names_die:
        return True
    lows = [line.stretches[0].low or 0 for line in found.lines if line.stretches]
    is_scattered = sorted(set(lows)) not in (lows, lows[::-1]) or lines > 3 * len(lows)
    is_drawn_twice = any(a.stretches == b.stretches and b.result.startswith(a.result) for a, b in pairwise(found.lines))
    return is_drawn_twice or (is_scattered and not isinstance(found.subject, Roll))


def _row_openings(found: ProseTable, rows: Container[int], reach: int) -> set[int]:
    """The numbers that start other lines in or beside the table, as when pasting has broken its layout."""
    source, own = found.span.source, {line.span.line for line in found.lines}
    numbers = range(max(1, min(own) - _LINES_AROUND), min(len(source.line_starts), max(own) + reach) + 1)
    lines = (source.line_span(number).text for number in numbers if number not in rows and number not in own)
    return {int(key[1]) for line in lines if (key := _OPENS_A_ROW.match(line))}


def _numbers_in(found: ProseTable, pattern: re.Pattern[str], beyond: int) -> set[int]:
    start, end = found.lines[0].span.start, max(line.span.end for line in found.lines)
    text = found.span.source.text
    words = text[min(start, found.span.start) : end] + text[end : end + beyond].partition("\n\n")[0]
    return set(map(int, pattern.findall(words)))


def _named_later(found: ProseTable) -> set[int]:
    """The last case of a roll may have a paragraph of its own."""
    end = found.lines[-1].span.end
    words = found.span.source.text[end : end + _SENTENCE_REACH]
    return set(map(int, re.findall(r"\b(?:natural|comes up an?) (\d{1,3})\b", words)))


def _breaks_off(found: ProseTable, holes: Sequence[tuple[int, int]]) -> bool:
    """Half of a table is more often lost to a picture or a page's end than forgotten."""
    if not isinstance(roll := found.subject, Roll) or found.fits:
        return False
    return 2 * sum(low <= value <= high for low, high in holes for value in roll.values) >= len(roll.values)
