"""All the dice tables and bands of a document."""

import re

from ruleslawyer import clock
from ruleslawyer.prose.document import Document, Grid
from ruleslawyer.prose.rolls.bands import band_tables
from ruleslawyer.prose.rolls.dice import rolls_in
from ruleslawyer.prose.rolls.grids import grid_listings
from ruleslawyer.prose.rolls.judge import judged
from ruleslawyer.prose.rolls.listing import Listing
from ruleslawyer.prose.rolls.lists import heading_listings, line_listings, sentence_listings
from ruleslawyer.prose.rolls.setting import setting_of
from ruleslawyer.prose.rolls.table import ProseTable
from ruleslawyer.sources import Span

_MODIFIES_A_TABLE = re.compile(
    r"(?:\+ ?\d|\badds? \d|\bbonus|\bmodifier)[^.]{0,50}\b(?:on|to)\b[^.]{0,50}\b(?:table|chart)"
)


def find_tables(document: Document) -> list[ProseTable]:
    """In the order of the text."""
    sections = [section for section in document.sections if not section.is_contents]
    printed = [
        listing
        for section in sections
        for index, block in enumerate(section.blocks)
        if isinstance(block, Grid)
        for listing in grid_listings(block, setting_of(section, index))
    ]
    written = [listing for section in sections for listing in line_listings(section)]
    listings = [*_with_continuations(printed), *_with_continuations(written), *heading_listings(sections)]
    listings += [listing for section in sections for listing in sentence_listings(section)]
    modified = any(_MODIFIES_A_TABLE.search(sentence.text.plain) for sentence in document.sentences)
    tables = [table for listing in listings if (table := judged(listing, modified_elsewhere=modified))]
    taken = {line.span.line for table in tables for line in table.lines}
    for section in sections:
        clock.tick()
        tables += [table for table in band_tables(section.sentences) if table.lines[0].span.line not in taken]
    return sorted(tables, key=lambda table: table.span.start)


def _with_continuations(listings: list[Listing]) -> list[Listing]:
    """A long table may go on in another frame, after a page break or under a heading of its own."""
    whole = []
    recent: list[tuple[Listing, int, Span]] = []  # each with its highest key and its last frame
    for listing in listings:
        clock.tick()
        if not listing.keys:
            continue
        low, high = listing.ends
        for index, (earlier, top, _) in reversed(list(enumerate(recent))):
            if _goes_on(earlier, top, listing, low):
                earlier.worded_after += [len(earlier.entries) + position for position in listing.worded_after]
                earlier.entries += listing.entries
                recent[index] = earlier, high, listing.span
                break
        else:
            recent = [*(item for item in recent if item[2] is listing.span), (listing, high, listing.span)]
            whole.append(listing)
    return whole


def _goes_on(earlier: Listing, top: int, listing: Listing, low: int) -> bool:
    # Its own die cannot give its rows, so they are the rest of the table before.
    is_beyond_its_die = low == top + 1 and any(roll.ends[1] < low for roll in rolls_in(listing.label))
    if (
        (listing.label not in (earlier.label, "") and not is_beyond_its_die)
        or low <= top
        or earlier.keys[-1].opens_up
        or listing.ends_of_peers
        or listing.leads != earlier.leads
    ):
        return False
    same_frame = listing.span is earlier.span
    near = listing.span.line - earlier.entries[-1].span.line < 30
    follows = low == top + 1 or (low % 10 == 1 and low - top < 10 and top > 10)
    return (
        not same_frame and (low > 2 or top == 1) and ((follows and near) or (bool(listing.label) and low > 3 and near))
    )
