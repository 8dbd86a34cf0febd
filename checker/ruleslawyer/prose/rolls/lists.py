"""Keys outside printed tables: at the start of list items, lines and headings, and within a sentence."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile

from ruleslawyer.prose.document import Grid, Paragraph, Section, Sentence
from ruleslawyer.prose.rolls.dice import DICE, rolls_in
from ruleslawyer.prose.rolls.keys import CATCH_ALL, KEY_IN_PROSE, Key, leading_key, parse_key
from ruleslawyer.prose.rolls.listing import Entry, Listing, Setting
from ruleslawyer.prose.rolls.setting import introduced_by, setting_of
from ruleslawyer.prose.sentences import split_sentences
from ruleslawyer.prose.text import Text
from ruleslawyer.sources import Span

_PARAGRAPHS_BETWEEN_ROWS = 4
_LONGEST_CAPTION = 40
_AN_AMOUNT = re.compile(r"[a-zà-ÿ]|[A-Z]{1,2}Ps?\b|\w+ (?:[Pp]oints? )?(?:for each|per)\b")
_FACES_IN_BRACKETS = re.compile(r"\((\d\d?(?: ?[-–] ?\d\d?)?)\)$")


class _Runs:
    """Rows of one style make a listing, until their numbers start again."""

    def __init__(self) -> None:
        self.found: list[Listing] = []
        self._open: dict[object, tuple[Listing, int]] = {}

    def add(self, style: object, position: int, entry: Entry, start: Callable[[], Listing]) -> None:
        listing, last = self._open.get(style, (None, 0))
        entry = replace(entry, stands_apart=listing is not None and position - last > 1)
        if listing is None or position - last > _PARAGRAPHS_BETWEEN_ROWS or _starts_again(listing, entry):
            listing, entry = start(), replace(entry, stands_apart=False)
            self.found.append(listing)
        listing.entries.append(entry)
        self._open[style] = listing, position

    def close_within(self, depth: int) -> None:
        for style in [style for style in self._open if isinstance(style, tuple) and style[0] > depth]:
            del self._open[style]

    def add_catch_all(self, entry: Entry) -> None:
        for listing, _ in self._open.values():
            if listing.entries[-1].key.ranges and listing.kind != "numbered":
                listing.entries.append(entry)


def _starts_again(listing: Listing, entry: Entry) -> bool:
    key, first, last = entry.key, listing.entries[0].key, listing.entries[-1].key
    if not last.ranges:
        return True
    if key.high == 0:
        return first.low == 0
    if key.low == last.low == 1 and entry.span.line - listing.entries[-1].span.line > 2:
        return True  # one list has counted down, and after some words another counts up
    falls = len(listing.entries) == 1 or last.low < first.low
    if falls and first.low > 2:
        return key.low == first.low or (len(listing.entries) > 1 and key.low > last.low)
    return key.low <= first.low or (entry.stands_apart and key.low < last.low)


def line_listings(section: Section) -> list[Listing]:
    runs = _Runs()
    position = 0
    for index, block in enumerate(section.blocks):
        if not isinstance(block, Paragraph):
            position += 2
            continue
        position += not block.depth
        lines = block.text.lines()
        number = block.marker.strip("().")
        for count, line in enumerate(lines):
            line = line.stripped()
            lead = leading_key(line.plain[:80])
            if count == 0 and number.isdigit():
                lead = Key(((int(number), int(number)),)), 0, "numbered"
            elif lead and not lead[2] and lead[0].is_single and _AN_AMOUNT.match(line.written, lead[1]):
                lead = None
            elif count and re.search(r"\d(?:,| or| and|, or| to)$", lines[count - 1].plain.rstrip()[-6:]):
                lead = None  # the end of a key that is wrapped
            if not lead:
                if len(line) < _LONGEST_CAPTION and DICE.match(line.plain) and not block.depth:
                    runs.close_within(-1)
                if count == 0 and CATCH_ALL.search(line.plain[:25]):
                    runs.add_catch_all(Entry(Key(()), line.span, line.shown))
                continue
            key, rest, style = lead
            is_spaced = not style and not (count == 0 and block.marker)
            start = partial(_empty_listing, section, index, lines[max(0, count - 3) : count], is_spaced)
            if count == 0 and block.depth:
                runs.close_within(block.depth)
            result = line[rest:].shown if len(lines) > 1 and style != "numbered" else block.text[rest:].shown
            depth = 0 if style in ("numbered", ".") and block.depth <= 1 else block.depth
            entry = Entry(key, line.span, result)
            runs.add((depth, "." if style in ("numbered", ")") else style), position, entry, start)
    return [_finished(listing) for listing in runs.found]


def _empty_listing(section: Section, index: int, lines_above: list[Text], is_spaced: bool) -> Listing:
    setting = setting_of(section, index)
    if lines_above:
        setting = replace(setting, introduction=introduced_by(Text.joined(lines_above[0].source, lines_above, " ")))
    return Listing("keyed", Span.of_file(""), [], setting, is_spaced=is_spaced)


def _finished(listing: Listing) -> Listing:
    listing.span = listing.entries[0].span
    if re.match("(?i)on ", listing.span.text):
        listing.kind = "cases"
    elif all(key.is_single for key in listing.keys):
        listing.kind = "numbered"
    return listing


def heading_listings(sections: Sequence[Section]) -> list[Listing]:
    runs = _Runs()
    for index, section in enumerate(sections):
        if not (title := section.title):
            continue
        if (faces := _FACES_IN_BRACKETS.search(title.text.plain)) and (key := parse_key(faces[1])):
            entry = Entry(key, title.span, title.text.without(_FACES_IN_BRACKETS).shown)
        elif lead := leading_key(title.text.plain):
            entry = Entry(lead[0], title.span, title.text[lead[1] :].shown)
        else:
            continue
        above = sections[index - 1] if index else None
        runs.add((title.level, id(section.parent)), 0, entry, partial(_listing_below, above))
    for listing in runs.found:
        listing.is_bracketed = all(entry.span.text.endswith(")") for entry in listing.entries)
        if listing.ends == (1, 6) and listing.is_bracketed:
            listing.label = "roll"
    return [_finished(listing) for listing in runs.found]


def _listing_below(section: Section | None) -> Listing:
    return Listing("keyed", Span.of_file(""), [], setting_of(section, len(section.blocks)) if section else Setting())


_CASE = re.compile(
    r"\b(?:on (?:an? )?(?:(?:d\d+ )?(?:roll|result|score|total)s? of )?(?:an? )?"
    r"|if (?:you roll|(?:the|your) (?:roll|result|score|total) is|it is|it's) (?:an? )?)"
    rf"(?P<key>{KEY_IN_PROSE})"
)
_ITEM = re.compile(
    rf"(?:[:;,.()|]|\band|\bor) ?(?:an? )?\(?(?<![\d])(?P<key>{KEY_IN_PROSE})(?=\)| ?[:=]|\.? ?-? ?[a-z])"
)
_EQUATED = re.compile(rf"{KEY_IN_PROSE} ?[:=]")
_SENTENCES_OF_A_ROLL = 8


def sentence_listings(section: Section) -> Iterator[Listing]:
    """Each cell of a table is a passage of its own."""
    yield from _in_passage([sentence for sentence in section.sentences if isinstance(sentence.block, Paragraph)])
    for grid in (block for block in section.blocks if isinstance(block, Grid)):
        for cell in (cell for row in grid.rows for cell in row.cells if len(cell) > _LONGEST_CAPTION):
            yield from _in_passage([Sentence(text, "", 0, grid) for text in split_sentences(cell)])


def _in_passage(sentences: Sequence[Sentence]) -> Iterator[Listing]:
    """ "Roll a D6: 1 north, 2-5 east, 6 south", and "Roll a D6. On a 1-3 it holds. On a 4-6 it falls"."""
    for index, sentence in enumerate(sentences):
        plain = sentence.text.plain
        dice = DICE.search(plain)
        if not dice or not any(rolls_in(plain)):
            continue
        if not re.search(r"\b(?:roll|throw)", plain[: dice.start()]) and plain[dice.end() : dice.end() + 1] != ":":
            continue
        texts = [sentence.text[dice.end() :]]
        for later in sentences[index + 1 : index + _SENTENCES_OF_A_ROLL]:
            if later.block is not sentence.block or re.search(
                r"\b(?:re-?)?rolls? (?:an? |again|another|\d*d\d)", later.text.plain
            ):
                break
            texts.append(later.text)
        setting = Setting((plain[: dice.end() + 40],), tuple(text.plain for text in texts[1:2]))
        is_wrapped = isinstance(sentence.block, Paragraph) and "\n" in sentence.block.text.written
        if is_wrapped and any(leading_key(line.plain[:40]) for line in texts[-1].lines()[:1]):
            continue
        if len(cases := _entries(_CASE, texts)) >= 2:
            if any(CATCH_ALL.search(text.plain) for text in texts):
                cases.append(Entry(Key(()), texts[-1].span, ""))
            yield Listing("cases", sentence.span, cases, setting)
        elif re.search(r"[:(]|^\.$", texts[0].plain):
            opening = texts[0] if len(texts[0]) > 1 or len(texts) < 2 else Text.joined(texts[0].source, texts[:2], " ")
            further = list(takewhile(lambda text: _EQUATED.match(text.plain), texts[1:])) if opening is texts[0] else []
            items = _entries(_ITEM, [Text.joined(opening.source, [opening, *further], " ")])
            if len(items) >= 3 or sum(not item.key.is_single for item in items) == 2 or (further and len(items) == 2):
                if CATCH_ALL.search(opening.plain):
                    items.append(Entry(Key(()), opening.span, ""))
                yield Listing("sentence", sentence.span, items, setting)


def _is_an_amount(key: Key, match: re.Match[str], first: re.Match[str], earlier: Sequence[Entry]) -> bool:
    """As the last number in "1-4 rats (3), 5-6 an ogre (1)", where the keys have no brackets."""
    is_bracketed, first_is = (
        m.string[m.start("key") - 1 : m.end("key") + 1] == f"({m['key']})" for m in (match, first)
    )
    return is_bracketed and not first_is and key.is_single and bool(earlier) and key.low != earlier[-1].key.high + 1


def _entries(pattern: re.Pattern[str], texts: list[Text]) -> list[Entry]:
    entries: list[Entry] = []
    for text in texts:
        matches = list(pattern.finditer(text.plain))
        if pattern is _CASE:  # one in brackets is an exception to the others
            matches = [m for m in matches if text.plain.count("(", 0, m.start()) <= text.plain.count(")", 0, m.start())]
        for match, stop in zip(matches, [*(later.start() for later in matches[1:]), len(text)], strict=False):
            if (key := parse_key(match["key"])) and not _is_an_amount(key, match, matches[0], entries):
                entries.append(Entry(key, text.at(match, "key").span, text[match.end() : stop].shown.strip(" ,.;:=)")))
    return entries
