"""Signs that a table was not read as it is printed, so that what seems a fault may be none."""

import re
from collections.abc import Container, Sequence
from itertools import pairwise

from ruleslawyer.prose.rolls.dice import Roll
from ruleslawyer.prose.rolls.listing import Listing, steps
from ruleslawyer.prose.rolls.table import Line, ProseTable, Scale
from ruleslawyer.prose.text import straightened

_LINES_AROUND = 8
_LINES_OF_A_LONG_ROW = 40
_SENTENCE_REACH = 600
_LONGEST_BREAK = 20
_A_SQUARE = 5
_OPENS_A_ROW = re.compile(r"[\s•*(-]*(\d{1,4})(?:$|[\s:+]|[-–])")
_STARRED_KEY = re.compile(r"[\W\d]*\d\\?[*†]")
_IN_A_ROW = re.compile(r"(?m)(?:^\d+ ?[-–] ?(?=\d[dD])|^|\t|[.,;] )(\d{1,3})(?=$|[\t:+dD]| ?[-–=]| [A-Z])")
_RUN_INTO_A_ROW = re.compile(r"(?<=[a-z.] )(\d{1,3})(?:[-–]\d{1,3})?[:.]? [A-Z][a-z]")
_IN_A_SENTENCE = re.compile(
    r"(?i)(?:\b(?:on|an?|of|or|and|is|rolls?)\s|[,;:.()]\s*|\s(?=[\d-]+ ?[=:]))(\d{1,3})(?![\dd\"”])"
)


def may_be_something_else(listing: Listing, *, is_rolled: bool) -> bool:
    """Loose lines that start with numbers may be amounts, a matrix, or two lists with a caption between them."""
    entries = [entry for entry in listing.entries if entry.key.ranges]
    if listing.is_spaced and (not is_rolled or all(re.match(r"\d+%? [\d\[(]", entry.result) for entry in entries)):
        return True
    if listing.is_bracketed and not is_rolled and not listing.label:
        return True  # pages, levels or the numbers of a section's items
    if not (listing.is_marked_up or is_rolled) and not any(re.search(r"[^\W\d]", e.result) for e in entries):
        return True
    first, *rest = (entry.key for entry in entries)
    is_sound_below = len(rest) > 2 and set(steps(rest)) == {1} and rest[0].low < rest[-1].low
    if listing.kind == "column" and not listing.label and is_sound_below and first.low >= rest[0].low:
        return True  # the first row names the columns
    breaks = [(above, below) for above, below in pairwise(entries) if below.stands_apart]
    return 2 * len(breaks) < len(entries) and any(below.key.low != above.key.high + 1 for above, below in breaks)


def may_be_by_design(found: ProseTable, holes: Sequence[tuple[int, int]], pairs: Sequence[tuple[Line, Line]]) -> bool:
    """A table of exceptions has no rows for the ordinary values, and a starred row may overrule the one before."""
    if any(_STARRED_KEY.match(later.span.text) and "**" not in later.span.text[:9] for _, later in pairs):
        return True
    if not isinstance(scale := found.subject, Scale) or found.is_sentence:
        return False
    if holes and all(high - low <= _A_SQUARE for low, high in holes) and _is_in_squares(found):
        return True
    return any(2 * (high - low) > scale.high - scale.low > 10 for low, high in holes)


def _is_in_squares(found: ProseTable) -> bool:
    """On a grid, feet come only in fives."""
    ends = [end for line in found.lines for part in line.stretches for end in (part.low, part.high) if end is not None]
    return bool(re.search(r"\d ?(?:ft|feet)\b", found.span.text)) and not any(end % _A_SQUARE for end in ends)


def is_more_than_a_slip(
    found: ProseTable, holes: Sequence[tuple[int, int]], pairs: Sequence[tuple[Line, Line]], dead: Sequence[Line]
) -> bool:
    """An author gets one row wrong. Where the layout is in doubt, more than that is more often our own misreading."""
    if found.is_plain:
        return False
    lows = [line.stretches[0].low for line in found.lines if line.stretches and line.stretches[0].low is not None]
    if pairs and not found.is_sentence and sorted(lows) not in (lows, lows[::-1]):
        return True
    if pairs and not set.intersection(*map(set, pairs)):
        return True
    if not isinstance(roll := found.subject, Roll):
        return not found.is_sentence and len(holes) > 1
    starts = [stretch.low for line in dead for stretch in line.stretches if stretch.low is not None]
    is_stray = bool(starts) and min(starts) > roll.ends[1] + 1
    may_be_an_amount = bool(roll.plus) and not found.names_die and not found.is_sentence
    return is_stray or may_be_an_amount or (len(holes) > 2 and not found.fits)


def is_mended_by_markdown(found: ProseTable) -> bool:
    """Markdown numbers a list afresh, so readers meet a slip only if the items are too few or too many."""
    source, roll = found.span.source, found.subject
    is_list = all(re.match(r"[\s>]*\d+[.)]\s", source.line_span(line.span.line).text) for line in found.lines)
    return is_list and (not isinstance(roll, Roll) or roll.ends == (1, len(found.lines)))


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
        unread |= _numbers_in(found, _IN_A_ROW, 120) | _next_opening(found) if is_guessed else set()
        unread |= set() if found.is_plain else _numbers_in(found, _RUN_INTO_A_ROW, 0)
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


def has_wrapped_rows(found: ProseTable) -> bool:
    """Where rows are only typed and run over several lines, a key may be split or taken for part of a result."""
    return found.is_typed and found.lines[-1].span.line - found.lines[0].span.line > len(found.lines)


def _row_openings(found: ProseTable, rows: Container[int], reach: int) -> set[int]:
    """The numbers that start other lines in or beside the table, as when pasting has broken its layout."""
    source, own = found.span.source, {line.span.line for line in found.lines}
    numbers = range(max(1, min(own) - _LINES_AROUND), min(len(source.line_starts), max(own) + reach) + 1)
    lines = (source.line_span(number).text for number in numbers if number not in rows and number not in own)
    return {int(key[1]) for line in lines if (key := _OPENS_A_ROW.match(straightened(line)))}


def _next_opening(found: ProseTable) -> set[int]:
    """Where the layout changes part of the way down, the other rows are read as a table of their own."""
    end = found.lines[-1].span.end
    key = _OPENS_A_ROW.match(straightened(found.span.source.text[end : end + _LONGEST_BREAK]))
    return {int(key[1])} - {0, 1, 2} if key else set()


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
