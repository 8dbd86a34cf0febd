"""Whether a listing is a table, what is looked up in it, and how sure that is."""

import re
from dataclasses import replace
from itertools import pairwise

from ruleslawyer.prose.rolls.dice import DICE, USUAL_ROLLS, Roll, rolls_in
from ruleslawyer.prose.rolls.keys import CATCH_ALL
from ruleslawyer.prose.rolls.last_rows import as_meant
from ruleslawyer.prose.rolls.listing import Entry, Listing, is_ordered, mostly_adjoin, steps
from ruleslawyer.prose.rolls.misread import may_be_something_else
from ruleslawyer.prose.rolls.named import NEUTRAL_LABEL, NO_ROLL, ROLL_LABEL, digit_roll, named_roll
from ruleslawyer.prose.rolls.table import Line, ProseTable, Scale, Stretch
from ruleslawyer.prose.text import straightened

_MOST_ROWS = 1_100
_MOST_OVERLAPS = 30
_ALL = frozenset({"gap", "overlap", "unreachable"})
_ROLLING = re.compile(r"\b(?:roll|throw|thrown|dice\b|die\b|random)")
_SKIPS_BY_DESIGN = re.compile(
    r"\b(?:room|area|hex|location|page|year|age|cost|price|point|slot|qty|quantity|crew|success(?:es)?|ac|dc|xp"
    r"|level)s?\b"
)
_HIT_DICE = re.compile(r"(?:\w+ )?(?:hd|hit dice)")
_EITHER_DIE = re.compile(r"d(\d{1,3}) ?(?:/|or) ?(?:an? )?(?:\d?d)?(\d{1,3})\b")
_A_CHANCE = re.compile(r"[\d.]+ ?%|\d+/\d+")
_TARGETS = re.compile(r"\b(?:needed|required|to (?:hit|wound|pass|succeed)|saves?|target|dc|tn|chance|recharge)\b")
_MODIFIED = re.compile(
    r"\b(?:add(?:s|ing|ed)?|subtract\w*|deduct\w*|plus|minus|modif\w+|bonus\w*|penalt\w+|adjust\w*|difference|dms?)\b"
    r"|d\d+ (?:per|for each|for every)\b"
    r"|(?:d\d+|\broll) ?[+±-] ?(?:[a-z(]|$)|(?<![\w+-])[+-] ?\d+ (?:to|for|if|per|on|when|while|at|in|during)\b"
)


def judged(listing: Listing, *, modified_elsewhere: bool = False) -> ProseTable | None:
    listing = as_meant(listing)
    keys = listing.keys
    if not 2 <= len(keys) <= _MOST_ROWS or _is_look_alike(listing):
        return None
    named = [] if any(key.measured for key in keys) else named_roll(listing)
    table = _on_roll(listing, *named[0]) if named else _on_scale(listing)
    if table and modified_elsewhere and not table.fits and _just_beyond(listing, table.subject):
        table = replace(table, doubts=table.doubts | {"unreachable"})
    if table and isinstance(table.subject, Scale) and _leaves_out_nought(listing):
        table = replace(table, allowed=table.allowed | {"gap"})
    if table and isinstance(table.subject, Scale) and _changes_sign_at_hole(listing):
        table = replace(table, doubts=table.doubts | {"gap"})
    if table and all(_A_CHANCE.fullmatch(entry.result) for entry in listing.entries) and min(steps(keys)) > 0:
        table = replace(table, doubts=table.doubts | {"gap"})
    if table and may_be_something_else(listing, is_rolled=isinstance(table.subject, Roll)):
        table = replace(table, doubts=_ALL)
    return table and replace(
        table,
        is_sentence=listing.kind in ("sentence", "cases"),
        is_plain=listing.is_marked_up and listing.leads,
        is_typed=listing.is_typed,
        names_die=bool(DICE.search(listing.label)),
        columns=listing.names,
    )


def _holes(listing: Listing) -> list[tuple[Entry, Entry]]:
    """The rows on both sides of each."""
    entries = sorted((entry for entry in listing.entries if entry.key.ranges), key=lambda entry: entry.key.low)
    return [(below, above) for below, above in pairwise(entries) if above.key.low - below.key.high > 1]


def _leaves_out_nought(listing: Listing) -> bool:
    """A table of modifiers needs no row for 0, nor for the values that give none."""
    holes = _holes(listing)
    return len(holes) == 1 and any(
        (below.key.high, above.key.low) == (-1, 1)
        or sorted(straightened(entry.result)[:2] for entry in (below, above)) == ["+1", "-1"]
        for below, above in holes
    )


def _changes_sign_at_hole(listing: Listing) -> bool:
    """Between the bonuses and the penalties, the values that give neither may be left out."""
    return [{straightened(entry.result)[:1] for entry in hole} for hole in _holes(listing)] == [{"+", "-"}]


def _just_beyond(listing: Listing, roll: Roll | Scale) -> bool:
    return isinstance(roll, Roll) and roll.ends[1] <= 12 and 0 < listing.ends[1] - roll.ends[1] <= 3


def _is_look_alike(listing: Listing) -> bool:
    keys = listing.keys
    if sum(key.opens_up for key in keys) > 1 or sum(key.opens_down for key in keys) > 1:
        return True
    is_whole_roll = (DICE.search(listing.label) or listing.ends == (1, 100)) and mostly_adjoin(listing, 0.6)
    if _TARGETS.search(listing.label) and not (listing.leads and (DICE.match(listing.label) or is_whole_roll)):
        return True
    if _HIT_DICE.fullmatch(listing.label):
        return True
    if sum(step < 1 for step in steps(keys)) > _MOST_OVERLAPS:
        return True
    if len(keys) == 2 and keys[0] == keys[1]:
        return True
    is_only_dice = bool(DICE.fullmatch(listing.label))
    if len(keys) - len({key.ranges for key in keys}) > max(1, len(keys) // 4):
        return True
    return not is_ordered(keys) and not (is_only_dice and listing.leads) and not mostly_adjoin(listing, 0.8)


def _lines(listing: Listing) -> tuple[Line, ...]:
    ordinary = [entry.key for entry in listing.entries if not entry.key.special]
    lines: list[Line] = []
    for entry in listing.entries:
        covered = entry.key.special and entry.key.ranges and any(key.holds(entry.key.low) for key in ordinary)
        if not covered and (entry.key.ranges or all(line.stretches for line in lines)):
            lines.append(Line(tuple(Stretch(*part) for part in entry.key.ranges), entry.span, entry.result))
    return tuple(lines)


def _covered(listing: Listing, roll: Roll) -> set[int]:
    least, most = roll.ends
    covered: set[int] = set()
    for key in listing.keys:
        for low, high in key.ranges:
            covered.update(
                range(max(least, least if low is None else low), min(most, most if high is None else high) + 1)
            )
    return covered & set(roll.values)


def _on_roll(listing: Listing, roll: Roll, sure: bool) -> ProseTable | None:
    keys, (low, high), (least, most) = listing.keys, listing.ends, roll.ends
    setting = listing.setting
    doubts, allowed = set() if sure else set(_ALL), set()
    share = len(_covered(listing, roll)) / len(roll.values)
    reaches_beyond = low < least or high > most
    said = [listing.label, *setting.introduction]
    is_modified = any(_MODIFIED.search(words) for words in (said + list(setting.nearby) if reaches_beyond else said))
    subject: Roll | Scale = roll
    if is_modified and not roll.digits and (low, high) != (least, most):
        if reaches_beyond or low > least:
            subject = Scale(low, high)
        elif not any(key.opens_up for key in keys):
            doubts.add("gap")
    elif reaches_beyond:
        outside = [key for key in keys if key.low > most or key.high < least]
        is_wider = low < least and high > most and not DICE.search(listing.label)
        if is_wider or any(key.opens_up or key.opens_down or key.high <= 0 for key in outside):
            doubts.add("unreachable")
    if (reaches_beyond and not listing.leads) or not share:
        doubts |= _ALL  # these are more likely amounts, or the rows of another roll
    if roll.dice[0][0] > 2 and (low, high) == (1, roll.dice[0][1]):
        doubts |= _ALL  # so many dice are more often looked up one by one than named by mistake
    if _is_one_of_several(listing, roll):
        allowed.add("unreachable")
    if roll.digits and (pairs := _sorted_pairs(listing, roll)):
        (allowed if pairs <= _covered(listing, roll) else doubts).add("gap")
    if listing.kind == "cases":
        if sum(step < 1 for step in steps(keys)) and any(key.is_single for key in keys) and len(keys) < 3:
            allowed.add("overlap")
        if any(key.opens_up and other.low > key.low for key in keys for other in keys):
            allowed.add("overlap")
        (allowed if share < 0.65 else doubts if share < 0.8 else set()).add("gap")
    elif listing.kind == "sentence" and (share < 0.5 or reaches_beyond or not is_ordered(keys)):
        return None
    holes = 0 if roll.digits else sum(step > 1 for step in steps(keys))
    if (
        (holes >= 3 and holes >= len(keys) / 2)
        or (len(keys) <= 2 and share < 0.6)
        or _has_worded_hole(listing, roll.ends)
    ):
        doubts.add("gap")
    if any(_says_what_else(words) for words in (*setting.introduction, *setting.nearby[:3])):
        doubts.add("gap")
    if sum(step < 1 for step in steps(keys)) > max(2, len(keys) // 3):
        doubts |= _ALL  # these keys are read in some other way, such as one die at a time
    fits = next((other for other in USUAL_ROLLS if other != roll and _fits(listing, other)), None)
    if fits and _offers_both(listing, roll, fits):
        allowed.add("unreachable")
    return ProseTable(listing.span, subject, _lines(listing), frozenset(doubts), frozenset(allowed), fits)


def _offers_both(listing: Listing, small: Roll, large: Roll) -> bool:
    """As with "D8 or D12", where the smaller die keeps the last rows out of play."""
    said = " ".join((listing.label, *listing.setting.introduction))
    return any({int(a), int(b)} == {small.dice[0][1], large.dice[0][1]} for a, b in _EITHER_DIE.findall(said))


def _sorted_pairs(listing: Listing, roll: Roll) -> set[int]:
    """Some games read a D66 with the lower die first, or the higher. These are its values, if the rows are so."""
    numbers = {number for key in listing.keys for number in key.numbers}
    for backwards in (False, True):
        pairs = {value for value in roll.values if sorted(str(value), reverse=backwards) == list(str(value))}
        if numbers <= pairs and len(numbers) > len(pairs) / 2:
            return pairs
    return set()


def _is_one_of_several(listing: Listing, roll: Roll) -> bool:
    """As where a rare find is rolled with more dice than a common one, on the same table."""
    words = (*listing.setting.introduction, *listing.setting.nearby)
    others = {other for text in words for other in rolls_in(text) if other.dice[0][1] == roll.dice[0][1]}
    return not DICE.search(listing.label) and len(others) > 2


def _says_what_else(words: str) -> bool:
    return bool(
        re.search(
            r"\b(?:any|all) other (?:result|roll|number|score)|\bre-?roll(?:ing)? (?:any |all |on )?(?:an? )?\d", words
        )
    )


def _fits(listing: Listing, roll: Roll) -> bool:
    return listing.ends == roll.ends and len(_covered(listing, roll)) == len(roll.values)


def _has_worded_hole(listing: Listing, ends: tuple[int, int]) -> bool:
    """Whether a row with a key in words, such as "Ace", stands just where numbers are missing."""
    keys = [entry.key for entry in listing.entries]
    for position in listing.worded_after:
        before = keys[position - 1].high if position and keys[position - 1].ranges else ends[0] - 1
        after = keys[position].low if position < len(keys) and keys[position].ranges else ends[1] + 1
        if after - before > 1:
            return True
    return False


def _is_a_count(listing: Listing) -> bool:
    """Rows numbered one by one, as for a die, of which at most one is lost. Costs and levels skip near their end."""
    keys, (low, high), joints = listing.keys, listing.ends, steps(listing.keys)
    holes = [step for step in joints if step != 1]
    return (
        listing.leads
        and len(keys) > 4
        and all(key.is_single for key in keys)
        and (low in (1, -high) or any(roll.ends == (low, high) for roll in USUAL_ROLLS))
        and len(holes) <= listing.folds
        and set(holes) <= {2}
        and (joints[-1] == 1 or len(holes) == listing.folds > 1)
    )


def _on_scale(listing: Listing) -> ProseTable | None:
    """With no die named, only what lies between the rows can be judged."""
    keys, (low, high) = listing.keys, listing.ends_of_peers or listing.ends
    if listing.kind in ("numbered", "sentence", "cases") or high - low > 10**9:
        return None
    joints = steps(keys)
    ranges = sum(not key.is_single for key in keys)
    no_roll = NO_ROLL.fullmatch(listing.label) or _SKIPS_BY_DESIGN.search(listing.label)
    says_roll = ROLL_LABEL.search(listing.label) and not NO_ROLL.fullmatch(listing.label)
    neutral = listing.leads and NEUTRAL_LABEL.fullmatch(listing.label)
    words = (*listing.setting.introduction, *listing.setting.nearby)
    usual = any(roll.ends == (low, high) for roll in USUAL_ROLLS)
    fills_a_die = says_roll and usual and ranges >= 2 and is_ordered(keys) and min(joints) >= 0
    if len(keys) < 3 and not fills_a_die:
        return None
    counts_up = low == 1 and len(keys) > 4 and len(joints) - joints.count(1) <= 1
    is_rolled_on = counts_up or any(_ROLLING.search(sentence) for sentence in words)
    rolled = says_roll or (neutral and usual and is_rolled_on)
    subject: Roll | Scale = (digit_roll(listing) if len(keys) > 3 or rolled else None) or Scale(low, high)
    doubts, allowed = set(), {"unreachable"}
    if _has_worded_hole(listing, (low, high)) or any(map(CATCH_ALL.search, listing.setting.introduction)):
        doubts.add("gap")
    if isinstance(subject, Roll):
        if len(_covered(listing, subject)) < 0.6 * len(subject.values):
            return None
    elif fills_a_die:
        if joints.count(1) < len(joints) / 3:
            doubts.add("gap")
    elif ranges >= len(keys) - 1 and joints.count(0) >= max(1, len(joints) / 2) and 1 not in joints:
        if not listing.leads and max(joints) > 0:
            return None
        # Ranges such as 0-6, 6-12 share their ends by custom.
        subject = Scale(low, high, continuous=True)
        (doubts if min(joints) < 0 else allowed).add("overlap")
    elif (rolled and listing.leads) or listing.ends_of_peers or (_is_a_count(listing) and not no_roll):
        is_a_few_numbers = not (says_roll or ranges) and sum(joint > 1 for joint in joints) > len(joints) / 2
        if joints.count(1) < len(joints) / 3 or is_a_few_numbers:
            return None
    elif ranges >= 2 and is_ordered(keys) and joints.count(1) >= len(joints) / 2:
        faults = len(joints) - joints.count(1)
        is_looked_up = listing.leads or ((low, high) in ((1, 20), (1, 100)) and not no_roll)
        if not is_looked_up or faults > 1 or (ranges < len(keys) / 2 and not usual):
            doubts |= _ALL
        if not listing.leads and faults > 1:
            return None
    else:
        return None
    return ProseTable(listing.span, subject, _lines(listing), frozenset(doubts), frozenset(allowed))
