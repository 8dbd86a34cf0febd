"""Steps that repeat or skip a number."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ruleslawyer.findings import Finding, Label
from ruleslawyer.prose.document import Block, Document, Paragraph, Section
from ruleslawyer.prose.numbers import WORD, value_of
from ruleslawyer.sources import Span

_LABELLED = re.compile(
    rf"(?P<label>step|phase|stage|part|chapter|section|rule|act) (?P<n>\d{{1,3}}|{WORD})(?= ?[:.)-](?!\d)|$| [a-z])"
)
_FIGURED = re.compile(r"(?P<label>(?:\d{1,3}\.)*)(?P<n>\d{1,3})(?:[.):]|(?<=\.\d)|(?<=\.\d\d)) +(?=[a-z\"])")
_INNER_NUMBER = re.compile(r"\W{1,3}(?:scene|part|step|phase|stage|section) \d")
_WIDEST_SLIP = 3
_LONGEST_TITLE = 5


@dataclass(frozen=True)
class _Item:
    number: int
    name: str
    span: Span
    follows_on: bool = True
    """Whether nothing but its list stands between it and the item before."""
    is_renumbered: bool = False
    """Markdown shows it with the next number, whatever is typed."""
    is_step: bool = False
    """It is a sentence, and no mere title."""


def numbering(document: Document, rows: Collection[int]) -> Iterator[Finding]:
    """`rows` holds the lines that are rows of dice tables, which are judged as that."""
    runs = list(_heading_runs(document.sections))
    for section in document.sections:
        if not section.is_contents:
            runs += _list_runs(section.blocks, is_markdown=document.is_markdown)
    is_guessed, in_book = document.content.is_guessed, document.is_long or document.is_part
    runs = [run for run in runs if not any(item.span.line in rows for item in run)]
    slips = [slip for run in runs for slip in _slips(run, is_guessed=is_guessed, in_book=in_book)]
    # Several in one text are more often a way of numbering that we have not understood.
    yield from (replace(slip, unsure=True) if len(slips) > 1 else slip for slip in slips)


def _labelled(plain: str, span: Span, *, is_heading: bool) -> tuple[str, _Item] | None:
    match = _LABELLED.match(plain) or (_FIGURED.match(plain) if is_heading else None)
    if not match or not (is_heading or re.match(r" ?[:.)-]|$", plain[match.end() :])):
        return None
    if _INNER_NUMBER.match(plain, match.end()):
        return None
    name = f"{match['label']} {match['n']}" if match["label"].isalpha() else match["label"] + match["n"]
    return match["label"], _Item(int(value_of(match["n"])), name, span)


def _heading_runs(sections: Sequence[Section]) -> Iterator[list[_Item]]:
    runs: defaultdict[object, list[_Item]] = defaultdict(list)
    last: dict[object, Section] = {}
    for section in sections:
        if title := section.title:
            place = section.parent, title.level
            if found := _labelled(title.text[:40].plain, title.span, is_heading=True):
                label, item = found
                above = last.get(place)
                follows_on = bool(
                    above
                    and above.title
                    and runs[place, label][-1:]
                    and runs[place, label][-1].span == above.title.span
                )
                runs[place, label].append(_Item(item.number, item.name, item.span, follows_on))
            last[place] = section
    yield from runs.values()


def _list_runs(blocks: Sequence[Block], *, is_markdown: bool) -> Iterator[list[_Item]]:
    runs: dict[tuple[int, str], list[_Item]] = {}
    in_list = False
    for block in blocks:
        if not isinstance(block, Paragraph):
            in_list = False
            continue
        counter = block.marker.strip("().")
        if block.marker:
            for deeper in [key for key in runs if key[0] > block.depth]:
                yield runs.pop(deeper)
        if counter.isdecimal():
            is_step = len(block.text.plain.split()) > _LONGEST_TITLE or block.text.plain.endswith((".", "!", ":"))
            item = _Item(int(counter), counter, block.span, in_list, in_list and is_markdown, is_step)
            runs.setdefault((block.depth, "1"), []).append(item)
        elif re.fullmatch("[a-hA-H]", counter):
            number = ord(counter.lower()) - ord("a") + 1
            runs.setdefault((block.depth, "a"), []).append(_Item(number, counter, block.span, in_list))
        elif found := _labelled(block.text[:40].plain, block.span, is_heading=False):
            if block.marker and found[0] not in ("step", "phase", "stage"):
                continue  # remarks on the sections of another text
            runs.setdefault((block.depth, found[0]), []).append(found[1])
        in_list = block.depth > 0
    yield from runs.values()


def _slips(run: list[_Item], *, is_guessed: bool, in_book: bool) -> Iterator[Finding]:
    steps = [after.number - before.number for before, after in pairwise(run)]
    if not steps or (len(steps) > 1 and not any(steps)) or (steps.count(-1) > steps.count(1) and run[0].number > 1):
        return
    slips = []
    for at, (before, item) in enumerate(pairwise(run)):
        named = item.name[0].isalpha() and len(item.name) > 1
        repeats_first = before.number == item.number and item.follows_on and (named or len(run) > 2)
        starts_again = item.number <= 1 and not repeats_first
        # After one wrong number, the list may go on as if it had been right.
        recovers = at > 0 and steps[at - 1] != 1 and item.number - run[at - 1].number == 2
        if steps[at] != 1 and not starts_again and not recovers:
            slips.append((before, item))
    for before, item in slips[:5]:
        step = item.number - before.number
        message = (
            f"{item.name} comes after {before.name}."
            if step
            else f"There are two with the number {item.name.split()[-1]}."
        )
        is_rare = len(slips) <= max(1, len(steps) // 3)
        sure = is_rare and abs(step) <= _WIDEST_SLIP and run[0].number <= 1 and (item.follows_on or step >= 0)
        if is_guessed:
            # Columns and boxes shuffle the items of a page, and two lists may stand with nothing between them.
            sure = sure and all(other.follows_on for other in run[1:]) and len(slips) == 1 and item.number > 1
        if item.is_renumbered:
            # Readers never see the slip. It matters only as the trace of a step that was lost.
            sure = sure and step > 1 and any(other.is_step for other in run)
        if step > 1 and _stands_near(before, item, 3000 if is_guessed else 0):
            continue
        if sure or (not is_guessed and (is_rare or abs(step) <= _WIDEST_SLIP)):
            mend = "Renumber them, or add what is missing." if step > 1 else "Renumber them."
            message = f"The numbering skips: {message}" if step > 1 else message[0].upper() + message[1:]
            related = (Label(before.span, "the one before"),)
            # In a book, bare numbers serve lists, titles and outlines at once, and these run into each other.
            is_plain = item.name[0].isalpha() and len(item.name) > 1 and all(other.follows_on for other in run[1:])
            unsure = not sure or (in_book and (is_guessed or not is_plain))
            yield Finding("numbering", "", message, item.span, related=related, mend=mend, unsure=unsure)


def _stands_near(before: _Item, item: _Item, reach: int) -> bool:
    """Whether the skipped number is there after all, where it was not seen to start an item."""
    skipped = chr(ord(before.name) + 1) if before.name.isalpha() else str(before.number + 1)
    words = item.span.source.text[max(0, before.span.start - reach) : item.span.end + reach]
    return bool(
        re.search(
            rf"(?m)(?:^|[.:!?]\s|[>\t])\s*\(?{skipped}[a-z]?[.)]|\s{skipped}[a-z]?\) |^(?:#+|\W*\w+s) {skipped}\b",
            words,
        )
    )
