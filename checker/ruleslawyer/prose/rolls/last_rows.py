"""Rows at the ends of a listing that do not mean what their numbers say."""

from dataclasses import replace
from itertools import takewhile

from ruleslawyer.prose.rolls.dice import DICE, roll_of
from ruleslawyer.prose.rolls.keys import Key
from ruleslawyer.prose.rolls.listing import Listing

_FURTHEST_MODIFIER = 4


def as_meant(listing: Listing) -> Listing:
    return _with_open_start(_with_zero_as_top(_without_increment(_without_outer_rows(listing))))


def _without_outer_rows(listing: Listing) -> Listing:
    """Where a small table stands within a row of a large one, the large one's next rows seem to go on from it."""
    dice = DICE.fullmatch(listing.label)
    if not dice or not (roll := roll_of(dice)) or not all(entry.key.ranges for entry in listing.entries):
        return listing
    own = list(takewhile(lambda entry: entry.key.low <= roll.ends[1] + _FURTHEST_MODIFIER, listing.entries))
    is_whole = own and (own[-1].key.high == roll.ends[1] or own[-1].key.opens_up)
    return replace(listing, entries=own) if is_whole else listing


def _without_increment(listing: Listing) -> Listing:
    """A last row of +5, after 36-40, is for each further 5."""
    keys = listing.keys
    if len(keys) < 3 or not keys[-1].signed or any(key.signed for key in keys[:-1]) or keys[-1].low > keys[-2].high:
        return listing
    return replace(listing, entries=[entry for entry in listing.entries if entry.key is not keys[-1]])


def _with_zero_as_top(listing: Listing) -> Listing:
    """A last row of 0 or 00 is the 10 or the 100."""
    keys = listing.keys
    if len(keys) < 3 or keys[-1].ranges != ((0, 0),) or keys[0].low != 1 or not 8 <= keys[-2].high < 1000:
        return listing
    top = 10 ** len(str(keys[-2].high))
    entries = [replace(e, key=Key(((top, top),))) if e.key is keys[-1] else e for e in listing.entries]
    return replace(listing, entries=entries)


def _with_open_start(listing: Listing) -> Listing:
    """A first row of -5, before 6-10, is for up to 5."""
    keys = listing.keys
    if len(keys) < 3 or not keys[0].is_single or keys[0].low >= 0 or keys[1].low != 1 - keys[0].low:
        return listing
    entries = [replace(e, key=Key(((None, -keys[0].low),))) if e.key is keys[0] else e for e in listing.entries]
    return replace(listing, entries=entries)
