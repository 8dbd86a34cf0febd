"""Tables that are only typed: with tabs, bars or runs of spaces, or with each cell on a line of its own."""

import re
from collections.abc import Sequence

from ruleslawyer.prose.document import Grid, Row
from ruleslawyer.prose.text import Text, straightened
from ruleslawyer.sources import Span

_BULLET = "[-*+•◦▪●○■·‣\uf0b7\uf0a7]"
_COUNTER = r"(?:\d{1,3}|[a-z]|[ivx]{2,4})"
# "(6) huts" is more often a quantity than a step.
MARKER = re.compile(rf"\s*+(?:{_BULLET}\s+)?({_BULLET}|(?:\((?!\d))?{_COUNTER}\)|{_COUNTER}\.|[A-Z]\))\s+(?=\S)")
RULE = re.compile(r"[\s|+:]*[-=_─━═][-=_─━═\s|+:┼┬┴├┤┌┐└┘]*")
_TAB, _BAR = re.compile("\t"), re.compile(r"[|│]")
_SPACES = re.compile(r"(?<![.!?:,;\s])[ \xa0]{2,}|(?<=[.!?:,;])[ \xa0]{3,}")
_LONGEST_KEY = 40
_LINES_IN_A_CELL = 8
_WIDEST = 30


def grid_at(lines: Sequence[Text], start: int) -> tuple[Grid, int] | None:
    """The table that starts on this line, and the line after it."""
    for separator, fewest in ((_TAB, 2), (_BAR, 2), (_SPACES, 3)):
        if _cells(lines[start], separator):
            rows, end = _separated(lines, start, separator)
            if len(rows) >= fewest:
                return _grid(rows), end
    rows, end = _stacked(lines, start)
    return (_grid(rows), end) if len(rows) >= 2 else None


def _grid(rows: list[list[Text]]) -> Grid:
    source = rows[0][0].source
    made = tuple(Row(tuple(cells), Text.joined(source, cells).span) for cells in rows)
    return Grid(made, Span(source, made[0].span.start, made[-1].span.end), is_guessed=True)


def _cells(line: Text, separator: re.Pattern[str], indent: int = 0) -> list[Text]:
    """None, unless the line holds at least two cells."""
    is_boxed = separator is _BAR and line.written.lstrip().startswith(("|", "│"))
    if separator is _TAB:
        line = line[indent:] if line.written.startswith("\t" * indent) else line
    else:
        line = line.stripped().stripped("|│")
    if not separator.search(line.written.strip()) and not (separator is _TAB and line.written.strip(" ")[-1:] == "\t"):
        return []
    cells = [cell.stripped() for cell in line.split(separator)]
    filled = [cell for cell in cells if cell]
    if not filled:
        return []
    if (
        len(filled) == 2
        and not is_boxed
        and MARKER.match(straightened(filled[0].written) + " x")
        and len(filled[0].written.split()) == 1
    ):
        return []
    if len(filled) == 1 and len(filled[0]) > 3:
        return []
    return [] if separator is _SPACES and len(cells[0]) > _LONGEST_KEY else cells


def _separated(lines: Sequence[Text], start: int, separator: re.Pattern[str]) -> tuple[list[list[Text]], int]:
    indent = len(lines[start]) - len(lines[start].written.lstrip("\t"))
    rows: list[list[Text]] = []
    loose: list[Text] = []
    end, blanks = start, 0
    for index in range(start, len(lines)):
        line = lines[index]
        if not line.written.strip():
            blanks += 1
            if blanks > 1 or loose:
                break
        elif RULE.fullmatch(line.written):
            end = end if loose else index + 1
        elif cells := _cells(line, separator, indent) or _lone_key(line, rows):
            if rows and (blanks or loose) and _starts_anew(rows[-1], cells):
                break
            if loose:
                rows[-1][-1] = Text.joined(line.source, [rows[-1][-1], *loose], "\n")
            rows.append(cells)
            loose, blanks, end = [], 0, index + 1
        elif blanks or len(loose) >= _LINES_IN_A_CELL or not rows:
            break
        elif not loose and (line.written[:1].isspace() or line.written[:1].islower()) and len(rows[-1][-1]) > 15:
            rows[-1][-1] = Text.joined(line.source, [rows[-1][-1], line.stripped()], "\n")
            end = index + 1
        else:
            loose.append(line.stripped())
    return rows, end


def _lone_key(line: Text, rows: list[list[Text]]) -> list[Text]:
    """The next number, alone on its line: its row is empty, or its text is centred around it."""
    key = re.fullmatch(r"\s*(\d{1,3})(?:-\d{1,3}|\+)?\s*", line[:200].plain)
    if not key or not rows:
        return []
    above = re.fullmatch(r"(?:\d{1,3}-)?(\d{1,3})", rows[-1][0].plain)
    follows = int(key[1]) == int(above[1]) + 1 if above else len(rows) == 1 and int(key[1]) <= 2
    return [line.stripped(), line[:0]] if follows else []


def _starts_anew(above: list[Text], cells: list[Text]) -> bool:
    """Whether a row after a break belongs to another table."""
    first, last = (re.match(r"\d{1,9}(?![\dd])", row[0].plain) for row in (cells, above))
    if first and last:
        return int(first[0]) <= min(2, int(last[0])) and int(first[0]) != 0
    return bool(last) or len(cells) != len(above)


def _stacked(lines: Sequence[Text], start: int) -> tuple[list[list[Text]], int]:
    """As a word processor exports them: a tab starts each cell, and a blank line ends each row."""
    rows: list[list[Text]] = []
    end = index = start
    while index < len(lines) and _is_cell(lines[index]) and len(lines[index]) <= _LONGEST_KEY:
        cells: list[Text] = []
        while index < len(lines) and _is_cell(lines[index]) and len(cells) < (len(rows[0]) if rows else _WIDEST):
            stop = _cell_end(lines, index)
            cells.append(Text.joined(lines[index].source, (line.stripped() for line in lines[index:stop]), "\n"))
            index = stop
        if len(cells) < 2 or (rows and len(cells) != len(rows[0])):
            break
        rows.append(cells)
        end = index
        index += index < len(lines) and not lines[index].written.strip()
    return rows, end


def _is_cell(line: Text) -> bool:
    words = line.written
    return words.startswith("\t") and bool(words.strip()) and not MARKER.match(straightened(words))


def _cell_end(lines: Sequence[Text], start: int) -> int:
    """A cell goes on over blank lines only if the next cell follows its last line directly."""
    unbroken = None
    for index in range(start + 1, min(len(lines), start + 2 * _LINES_IN_A_CELL)):
        if _is_cell(lines[index]):
            if lines[index - 1].written.strip():
                return index
            break
        if unbroken is None and not lines[index].written.strip():
            unbroken = index
    return unbroken or start + 1
