"""Which roll a text names for a listing: in its column's name, or in the words around it."""

import re
from dataclasses import replace

from ruleslawyer.prose.rolls.dice import DICE, Roll, rolls_in
from ruleslawyer.prose.rolls.listing import Listing, is_ordered, mostly_adjoin, steps

ROLL_LABEL = re.compile(r"\b(?:roll(?:ed|s)?|dice|die|throw)\b|^d$|^%$|🎲")
NEUTRAL_LABEL = re.compile(r"(?:(?:final|modified|total) )?(?:results?|scores?|totals?|sum|numbers?|no\.?|#|n|value)?")
NO_ROLL = re.compile(
    r"(?:\w+ )?(?:level|lvl|rank|tier|turn|round|day|week|size|player|model|skill|strength|hd|cr|hit dice|dice pool)s?"
    r"|(?:number|no\.?|#) of .*"
)
_A_POOL = re.compile(r"(?:#|[nx]|(?:number|no\.?|#) of) ?d\d")
_SIXES = re.compile(r"([1-3])d(?: roll)?")
_OTHER_LANGUAGES = re.compile(r"(?<!\w)(\d?)[wtkдк](?=(?:3|4|6|8|10|12|20|66|100)(?!\w))")
"""German, Swedish, Polish and Russian have their own letter for a die."""
_SEPARATELY = re.compile(
    r"\b(?:lowest|highest|lower|higher|twice|separately|columns?|combine"
    r"|each (?:die|dice|of|result|roll)|(?:for|on) each)\b"
)
_STEPS = re.compile(r"\b(?:steps?|phases|in order|sequence|procedure|as follows|assign|for each of|choose)\b")
_AN_ORDER = re.compile(r"(?i)(?:roll|add|subtract|compare|choose|pick|determine|apply|check|repeat|then|if|record)\b")


def _likeness(listing: Listing, roll: Roll) -> float:
    """From 0 to 1: how nearly the rows run over the same stretch as the roll."""
    (low, high), (least, most) = listing.ends, roll.ends
    keys = listing.keys
    low = min(low, least) if any(key.opens_down for key in keys) else low
    high = max(high, most) if any(key.opens_up for key in keys) else high
    return max(0, min(high, most) - max(low, least) + 1) / (max(high, most) - min(low, least) + 1)


def _as_numbered(listing: Listing, roll: Roll, *, in_label: bool) -> Roll:
    """The roll as the rows count it: from 0, by tens and units, or one die at a time."""
    (low, high), (count, sides) = listing.ends, roll.dice[0]
    digits = digit_roll(listing)
    if digits and (high > roll.ends[1] or sides == high):
        return digits
    if roll.digits:
        return Roll.of(1, high) if (low, high) in ((1, 6), (1, 36), (1, 66)) else roll
    if len(roll.dice) > 1 or roll.plus:
        return roll
    if count == 1 and low == 0 and sides in (10, 100, 1000) and high < sides:
        return replace(roll, plus=-1)
    if count == 2 and sides == 10 and high in (99, 100):
        return Roll(((1, 100),), high - 100)
    words = " ".join((listing.label, *listing.setting.introduction, *listing.setting.nearby[:1]))
    if (
        count > 1
        and (low, high) == (1, sides)
        and (listing.result_columns > 1 or _SEPARATELY.search(words) or not in_label)
    ):
        return Roll.of(1, sides)
    return roll


def digit_roll(listing: Listing) -> Roll | None:
    low, high = listing.ends
    if low not in (11, 111) or len(str(low)) != len(str(high)) or not re.fullmatch("[2-8]+", str(high)):
        return None
    roll = Roll.of_digits(high)
    values = set(roll.values)
    numbers = [number for key in listing.keys for number in key.numbers]
    return roll if sum(number not in values for number in numbers) <= len(numbers) // 20 else None


def _rolled_in(words: str) -> list[Roll]:
    """In running text a die counts only where it is rolled. A caption needs no verb."""
    is_caption = len(words) <= 70 and not words.endswith(".")
    return list(rolls_in(words)) if is_caption or re.search(r"\b(?:roll|throw|table|chart)", words) else []


def named_roll(listing: Listing) -> list[tuple[Roll, bool]]:
    """The roll that the text names for the listing, if any, and whether it names it beyond doubt."""

    def best(rolls: list[Roll], *, in_label: bool = False) -> tuple[Roll | None, float]:
        counted = [_as_numbered(listing, roll, in_label=in_label) for roll in dict.fromkeys(rolls)]
        roll = max(counted, key=lambda roll: _likeness(listing, roll), default=None)
        return roll, _likeness(listing, roll) if roll else 0

    if _A_POOL.match(listing.label):
        return []
    label = re.sub(r"\bd (?=\d)", "d", listing.label)
    label = _OTHER_LANGUAGES.sub(r"\1d", label) if listing.leads else label
    own = [Roll.of(1, 100)] if label in ("%", "% roll", "roll %") else list(rolls_in(label.replace("×", ",")))
    if sixes := _SIXES.fullmatch(label):
        own = [Roll.of(int(sixes[1]), 6)]
    roll, likeness = best(own, in_label=True)
    if roll:
        rest = DICE.sub("", label).strip(" ()").removesuffix(" on")
        alone = (
            len(rest) < 2
            or (listing.leads and bool(NEUTRAL_LABEL.fullmatch(rest)))
            or bool(ROLL_LABEL.search(label) or sixes)
        )
        # Among the results, single numbers under "D4" or "3d" are as often amounts: a column of keys has each once.
        is_each_once = likeness >= 0.8 and min(steps(listing.keys), default=0) > 0
        if not listing.leads and not (alone and is_each_once) and all(key.is_single for key in listing.keys):
            return []
        if not listing.leads and not (alone and is_ordered(listing.keys)) and likeness < 1:
            return []
        return [(roll, alone or likeness >= 0.5)]
    if listing.ends_of_peers or NO_ROLL.fullmatch(label):
        return []
    introduction = listing.setting.introduction
    close, close_likeness = best([roll for words in introduction for roll in _rolled_in(words)])
    far, far_likeness = best([roll for words in listing.setting.nearby for roll in _rolled_in(words)])
    neutral = listing.leads and bool(NEUTRAL_LABEL.fullmatch(label) or ROLL_LABEL.search(label))
    if listing.kind == "numbered":
        orders = sum(bool(_AN_ORDER.match(entry.result)) for entry in listing.entries)
        orders += sum(bool(re.search(r"\bon an? (?:roll of )?\d", entry.result)) for entry in listing.entries)
        is_steps = orders > len(listing.entries) / 2 or any(_STEPS.search(words) for words in introduction[:1])
        if is_steps or not close or close_likeness < 0.6 or not mostly_adjoin(listing, 0.5):
            return []
        leads_in = bool(_rolled_in(introduction[0])) and not introduction[0].endswith(".")
        points_on = any(re.search(r"\b(?:table|chart|list|below|consult|following)\b", words) for words in introduction)
        return [(close, close_likeness == 1 or leads_in or points_on)]
    if close and close_likeness == 1 and (neutral or listing.leads or mostly_adjoin(listing, 0.6)):
        return [(close, neutral or mostly_adjoin(listing, 0.5))]
    if far and far_likeness == 1 and (neutral or not all(key.is_single for key in listing.keys)):
        return [(far, mostly_adjoin(listing, 0.3) or bool(ROLL_LABEL.search(label)))]
    if close and neutral and close_likeness >= (0.5 if listing.kind != "cases" else 0.1):
        lies_within = close.ends[0] < listing.ends[0] and listing.ends[1] < close.ends[1] and close_likeness < 0.75
        return [(close, listing.kind == "cases" or not lies_within)]
    return []
