"""One column of keys that holds several tables: one after another, or each under the row that leads to it."""

from collections.abc import Iterator
from dataclasses import replace

from ruleslawyer.prose.rolls.listing import Entry, Listing, Setting

_DEEPEST = 5


def separated(listing: Listing) -> Iterator[Listing]:
    if not (runs := _outline(listing.entries)):
        yield from _split_at_restarts(listing)
        return
    outer = replace(listing, entries=runs[0], worded_after=[])
    yield outer
    for entries in runs[1:]:
        inner = replace(outer, entries=entries, span=entries[0].span)
        yield inner if inner.ends == outer.ends else replace(inner, label="", setting=Setting())


def _outline(entries: list[Entry]) -> list[list[Entry]]:
    """The main table and then its subtables; or nothing, unless the numbers take up again where they broke off."""
    if not all(entry.key.ranges for entry in entries):
        return []
    runs = [entries[:1]]
    unfinished = runs[:]
    resumes = False
    for entry in entries[1:]:
        low = entry.key.low
        depths = range(len(unfinished) - 1, -1, -1)
        adjoining = [depth for depth in depths if low == unfinished[depth][-1].key.high + 1]
        if fitting := adjoining or [depth for depth in depths if low > unfinished[depth][-1].key.high]:
            resumes |= bool(adjoining) and fitting[0] < len(unfinished) - 1
            del unfinished[fitting[0] + 1 :]
            unfinished[-1].append(entry)
        elif low == 1:
            runs.append([entry])
            unfinished = [*unfinished[: _DEEPEST - 1], runs[-1]]
        else:
            return []
    return runs if resumes and all(len(run) > 1 for run in runs) and len(runs[0]) > 2 else []


def _split_at_restarts(listing: Listing) -> Iterator[Listing]:
    """Two tables may follow each other with nothing between them."""
    entries = listing.entries
    lows = [entry.key.low if entry.key.ranges else None for entry in entries]
    starts = [0]
    top = listing.ends[1]
    for index in range(2, len(entries) - 1):
        before = entries[index - 1].key
        is_whole = index - starts[-1] >= 2 and bool(before.ranges) and before.high == top > 2
        is_long = index - starts[-1] >= 3 and index < len(entries) - 2 and lows[0] == 1
        if lows[index] == lows[0] != lows[index + 1] and (is_whole or is_long):
            starts.append(index)
    if len(starts) == 1:
        yield listing
        return
    for start, stop in zip(starts, [*starts[1:], len(entries)], strict=True):
        span = entries[start].span if start else listing.span
        yield replace(listing, entries=entries[start:stop], span=span, worded_after=[])
