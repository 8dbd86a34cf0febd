"""Keys in printed tables: down a column, folded over several, side by side, nested, or across a row."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from ruleslawyer.prose.document import Grid, Row
from ruleslawyer.prose.rolls.dice import DICE, USUAL_ROLLS, rolls_in
from ruleslawyer.prose.rolls.keys import Key, leading_key, parse_key
from ruleslawyer.prose.rolls.listing import Entry, Listing, Setting, is_ordered, steps
from ruleslawyer.prose.rolls.named import ROLL_LABEL
from ruleslawyer.prose.rolls.subtables import separated
from ruleslawyer.sources import Span

_BLANK = re.compile(r"[-.·x ]*|n/a")
_DIGIT_PAIR = re.compile(r"([1-6]) ?[-,/.:& ] ?([1-6])")
_WIDEST = 60
_LONGEST_ACROSS = 4


@dataclass(frozen=True)
class _Cells:
    row: Row
    words: list[str]
    keys: list[Key | None]

    def word(self, column: int) -> str:
        return self.words[column] if column < len(self.words) else ""

    def key(self, column: int) -> Key | None:
        return self.keys[column] if column < len(self.keys) else None

    def entry(self, column: int, stop: int | None = None) -> Entry:
        key = self.keys[column]
        assert key is not None
        cells = self.row.as_read
        results = [cell.shown for cell in cells[column + 1 : stop] or cells[:column] if cell]
        span = self.row.span if column == 0 else self.row.cells[column].span
        return Entry(key, span, "; ".join(results))


def grid_listings(grid: Grid, setting: Setting) -> Iterator[Listing]:
    rows = _parsed(grid)
    if _is_a_grid_of_two_dice(rows):
        return
    across = [index for index in range(len(rows)) if _runs_across(rows, index)]
    for index in () if _converts_dice(rows, across) else across:
        yield _across(rows, index, grid.span if index == across[0] else rows[index].row.span, setting)
    if across and not sum(row.key(0) is not None for row in rows) > len(across) + 1:
        return
    for number, (header, body) in enumerate(_parts(rows, keyed_header=across[:1] == [0])):
        span = grid.span if number == 0 else (header[-1] if header else body[0]).row.span
        captions = tuple(" ".join(row.words).strip() for row in header if sum(map(bool, row.words)) == 1)
        for listing in _down(header, body, span, replace(setting, introduction=captions + setting.introduction)):
            if number == 0 and across[:1] == [0] and _is_of_the_columns(listing, rows[0]):
                listing.label = ""
            yield replace(listing, is_marked_up=not grid.is_guessed, is_typed=grid.is_guessed)


def _is_a_grid_of_two_dice(rows: list[_Cells]) -> bool:
    """A sound one, under a name such as D46: one digit for its columns, and one for its rows."""
    corner = re.fullmatch(r"1?d([2-9])([2-9])", rows[0].words[0])
    sides = [rows[0].words[1:], [row.word(0) for row in rows[1:]]]
    counts = [[str(face + 1) for face in range(int(digit))] for digit in corner.groups()] if corner else []
    return counts in (sides, sides[::-1])


def _converts_dice(rows: list[_Cells], across: list[int]) -> bool:
    """Rows of numbers under each other, each for another die, say what one roll is worth on the next."""
    dice = {row.words[0] for row in rows if DICE.fullmatch(row.words[0]) and sum(map(bool, row.keys)) > 2}
    is_a_result = len(across) > 0 and across[-1] + 1 < len(rows) and not any(rows[across[-1] + 1].keys)
    return len(dice) > 1 and not (is_a_result and all(b - a > 1 for a, b in pairwise(across)) and len(across) > 1)


def _is_of_the_columns(listing: Listing, top: _Cells) -> bool:
    """Whether the die in the corner is that of the keys across the top, and the rows are those of another."""
    keys = [key for key in top.keys if key and key.ranges]
    ends = (keys[0].low, keys[-1].high) if keys else None
    is_another = listing.ends != ends and any(roll.ends == listing.ends for roll in USUAL_ROLLS)
    return is_another and any(roll.ends == ends for roll in rolls_in(listing.label))


def _parsed(grid: Grid) -> list[_Cells]:
    rows = []
    for printed in grid.rows:
        words = [" ".join(cell.plain.split()) for cell in printed.cells[:_WIDEST]]
        rows.append(_Cells(printed, words, [parse_key(word) if word else None for word in words]))
    pairs = [(row, pair) for row in rows if (pair := _DIGIT_PAIR.fullmatch(row.words[0]))]
    if len(pairs) > 8 and len(pairs) >= len(rows) - 2:
        for row, pair in pairs:
            row.keys[0] = parse_key(pair[1] + pair[2])
    for column in range(max(len(row.words) for row in rows)):
        filled = [row for row in rows if row.word(column)]
        led = [(row, lead[0]) for row in filled if (lead := leading_key(row.word(column))) and lead[2]]
        led = led or [(row, key) for row in filled if (key := _key_before_a_name(row.row.cells[column].shown))]
        if len(led) >= max(2, len(filled) - 1):
            for row, key in led:
                row.keys[column] = row.keys[column] or key
    return rows


def _key_before_a_name(cell: str) -> Key | None:
    """As in "3 Bald". In "3 torches" or "3 HP", the number is an amount."""
    match = re.match(r"(\d{1,3}) [A-Z][a-z]", cell)
    return parse_key(match[1]) if match else None


def _runs_across(rows: list[_Cells], index: int) -> bool:
    row = rows[index]
    keys = [key for key in row.keys if key]
    others = [word for word, key in zip(row.words[1:], row.keys[1:], strict=True) if not key]
    if len(keys) < 2 or not all(_BLANK.fullmatch(word) for word in others) or not is_ordered(keys):
        return False
    above = [key for key in rows[index - 1].keys if key] if index else []
    if len(above) >= len(keys) and all(key.is_single or key.opens_up for key in keys) and keys[0].low > keys[-1].low:
        return False  # the numbers needed against those above
    if not row.keys[0] and DICE.search(row.words[0]) and len(row.words[0]) < 25:
        return index == 0 or len(keys) > 2
    if len(keys) < 3 or (index > 0 and row.keys[0] and rows[index - 1].key(0)):
        return False
    if index > 1 and len(rows) > _LONGEST_ACROSS and row.words[0] and not ROLL_LABEL.search(row.words[0]):
        return False  # one line of several profiles that stand side by side
    joints = steps(keys)
    if joints.count(1) < len(joints) / 2:
        return False
    below = rows[index + 1].keys if index + 1 < len(rows) else None
    names_columns = below is not None and (sum(key is not None for key in below) < 2 or index == 0)
    return names_columns or (not row.keys[0] and sum(not key.is_single for key in keys) > 1)


def _across(rows: list[_Cells], index: int, span: Span, setting: Setting) -> Listing:
    row = rows[index]
    below = rows[index + 1].row.cells if index + 1 < len(rows) else ()
    entries = [
        Entry(key, row.row.cells[column].span, below[column].shown if column < len(below) else "")
        for column, key in enumerate(row.keys)
        if key
    ]
    label = "" if row.keys[0] else row.words[0]
    if index == 0 and sum(other.key(0) is not None for other in rows) > 2 and DICE.search(label):
        # The corner of a grid of two rolls may name the die of either side.
        label = ""
    return Listing("column", span, entries, setting, label)


def _parts(rows: list[_Cells], *, keyed_header: bool) -> Iterator[tuple[list[_Cells], list[_Cells]]]:
    """Several tables may share one frame. Each has its rows of names, and its body."""
    header: list[_Cells] = []
    body: list[_Cells] = []
    lowest: int | None = None
    for index, row in enumerate(rows):
        key = row.key(0)
        is_names = not any(row.keys) or (index == 0 and (keyed_header or (not key and not _has_range(row))))
        is_names |= index == 0 and _is_a_numbered_title(rows)
        following = rows[index + 1].key(0) if index + 1 < len(rows) else None
        restarts = bool(following and following.ranges and lowest is not None and following.low <= lowest)
        restarts &= index + 2 < len(rows)  # a last row of 00 starts nothing
        names_die = not key and len(row.words[0]) < 25 and bool(DICE.match(row.words[0])) and following is not None
        if body and header and row.words == header[-1].words and not restarts:
            continue  # repeated at the top of a page
        if body and (names_die or (is_names and restarts and any(row.words))):
            yield header, body
            inherited = header[-1:] if not names_die and sum(map(bool, row.words)) == 1 else []
            header, body, lowest = [row, *inherited] if inherited else [row], [], None
        elif not body and (names_die or (is_names and (len(header) < 1 or sum(map(bool, header[-1].words)) < 2))):
            header.append(row)
        else:
            body.append(row)
            if key and key.ranges and lowest is None:
                lowest = key.low
    if body:
        yield header, body


def _is_a_numbered_title(rows: list[_Cells]) -> bool:
    """As where "2. Elf", or "1-3" and "4-6", stand over rows from 1 to 6."""
    title, *keys = (row.key(0) for row in rows)
    counts_up = [key and key.ranges for key in keys] == [((n, n),) for n in range(1, len(rows))]
    is_title = title and title.ranges and (title.is_single or all(rows[0].keys)) and 0 < title.low <= len(keys)
    return bool(is_title and len(keys) > 2 and counts_up)


def _has_range(row: _Cells) -> bool:
    return any(key and key.ranges and not key.is_single for key in row.keys)


def _down(header: list[_Cells], body: list[_Cells], span: Span, setting: Setting) -> Iterator[Listing]:
    width = max(len(row.words) for row in body)
    columns = [column for column in range(width) if _holds_keys(body, column)]
    labels = {column: header[-1].word(column) if header else "" for column in columns}
    if columns[:2] == [0, 1] and (groups := _nested(body)):
        yield from _nested_listings(groups, labels, span, setting)
        return
    found: list[Listing] = []
    for column in columns:
        label = labels[column]
        starts_pair = column + 1 < width and column + 1 not in columns
        later = [other for other in columns if other > column + 1 and labels[other] == label]
        listing = Listing("column", span, [], setting, label, leads=column == 0)
        for row in body:
            if row.key(column):
                listing.entries.append(row.entry(column, later[0] if later else None))
            elif not _BLANK.fullmatch(row.word(column)) and sum(map(bool, row.words)) > 1:
                listing.worded_after.append(len(listing.entries))
        names = header[-1].words if header else []
        listing.names = tuple(filter(None, names[column + 1 : later[0] if later else None]))
        listing.result_columns = width - len(columns)
        if not listing.keys:
            continue
        fold = next((other for other in found if other.leads and _continues(other, listing, starts_pair)), None)
        if fold:
            fold.entries += listing.entries
            fold.folds += 1
            continue
        if column and not listing.leads:
            first = found[0].label if found else None
            listing.leads = (starts_pair and label == first and listing.ends[0] <= 2) or not any(
                row.word(before) for row in body for before in range(column)
            )
        found.append(listing)
    for listing in found:
        if len(listing.entries) > len(body):
            listing.entries.sort(key=lambda entry: entry.key.low or 1000 if entry.key.ranges else 1001)
            listing.entries.sort(key=lambda entry: not (entry.key.ranges and entry.key.low == 0 and entry.key.high))
        yield from separated(listing)


def _holds_keys(body: list[_Cells], column: int) -> bool:
    written = [row for row in body if not _BLANK.fullmatch(row.word(column))]
    filled = [row for row in written if sum(map(bool, row.words)) > 1] or written
    keyed = sum(row.key(column) is not None for row in filled)
    return keyed >= 1 and keyed >= 0.65 * len(filled)


def _continues(first: Listing, second: Listing, starts_pair: bool) -> bool:
    """Whether the second column is the first one folded over."""
    same_name = second.label in (first.label, "")
    inline = all(entry.span.text.strip()[-1:].isalpha() for entry in second.entries)
    if not same_name or not (starts_pair or inline or second.label) or not is_ordered(second.keys):
        return False
    if len(second.keys) > 2 * len(first.keys):
        return False  # the first is a die that picks a group
    taken = {key.low for key in first.keys}
    if sum(key.low in taken for key in second.keys) > len(second.keys) // 3 or second.keys[0].low == first.keys[0].low:
        return False
    joints = steps(first.keys + second.keys)
    follows_on = starts_pair and second.ends[0] - first.ends[1] == 1
    return bool(second.label) or follows_on or joints.count(1) >= 0.6 * len(joints)


def _nested(body: list[_Cells]) -> list[list[_Cells]]:
    """The groups of a table whose first roll picks a group, and whose second picks a row in it."""
    groups: list[list[_Cells]] = []
    for row in body:
        if row.key(0) and (not groups or row.key(0) != groups[-1][0].key(0)):
            groups.append([row])
        elif groups and row.key(1):
            groups[-1].append(row)
    second = [key for row in body if (key := row.key(1)) and key.ranges and key.high]
    only_rises = all(above.low < below.low for above, below in pairwise(second))
    return groups if sum(len(group) > 1 for group in groups) >= 2 and not only_rises else []


def _nested_listings(
    groups: list[list[_Cells]], labels: dict[int, str], span: Span, setting: Setting
) -> Iterator[Listing]:
    both = labels[0] in ("d66", "1d66")
    yield Listing("column", span, [group[0].entry(0) for group in groups], setting, "d6" if both else labels[0])
    inner = [
        Listing("column", group[0].row.span, [row.entry(1) for row in group if row.key(1)], setting, labels[1])
        for group in groups
    ]
    inner = [listing for listing in inner if len(listing.keys) > 1]
    for ends, count in Counter(listing.ends for listing in inner).most_common(1):
        for listing in inner:
            yield replace(listing, ends_of_peers=ends if count > max(2, len(inner) / 2) else None)
