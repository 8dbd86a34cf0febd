"""Saying how two sets of chances differ."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import TypeAlias

from ruleslawyer.core.declarations import Param, Reading
from ruleslawyer.diff.measures import Measured
from ruleslawyer.english import capitalized
from ruleslawyer.equivalence.seen import Both, Failure, Seen
from ruleslawyer.equivalence.verdicts import Odds
from ruleslawyer.explain.seen import seen_text
from ruleslawyer.findings import Json
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.values import show, to_json

Chances: TypeAlias = Mapping[str, Fraction]
"""By result, as it is shown."""

_MOST_RESULTS_TOLD = 3
_OWN_FAULTS = {"gap": "no result", "overlap": "two results", "invalid-value": "an invalid value"}
_CELL = re.compile(r'(?:^|, )((?:"[^"]*"|\([^)]*\)|[^,])+)')


def shown(odds: Odds, owner: str) -> Chances:
    chances: dict[str, Fraction] = defaultdict(Fraction)
    for result, chance in odds.items():
        chances[result_text(result, owner)] += chance
    return dict(chances)


def result_text(result: Seen, owner: str) -> str:
    if isinstance(result, Failure) and result.subject == owner and result.code in _OWN_FAULTS:
        return _OWN_FAULTS[result.code]
    return result.text if isinstance(result, Measured) else seen_text(result)


def percent(chance: Fraction | float, digits: int = 0) -> str:
    """Only what is impossible is 0%, and only what is certain is 100%."""
    if chance in (0, 1):
        return f"{int(chance) * 100}%"
    text = f"{float(chance) * 100:.{digits}f}"
    if 0 < float(text) < 100:
        return f"{text}%"
    return percent(chance, digits + 1) if digits < 4 else "almost 0%" if chance < 0.5 else "almost 100%"


def percents(after: Fraction | float, before: Fraction | float) -> tuple[str, str]:
    """With as many digits as it takes to tell them apart."""
    for digits in range(5):
        if (texts := (percent(after, digits), percent(before, digits)))[0] != texts[1]:
            return texts
    return f"very slightly {'over' if after > before else 'under'} {percent(after)}", percent(before)


def how_often(after: Fraction | float, before: Fraction | float) -> str:
    return "{} of the time instead of {}".format(*percents(after, before))


def leads_to(result: str, after: Fraction | int, before: Fraction | int) -> str:
    """What follows the name of a move."""
    if not after:
        return f"no longer leads to {result} (it {_did(before)})"
    if after == 1:
        return f"now always leads to {result} (it {_did(before)})"
    # Two numbers side by side would read as one.
    return f"now leads to {result}{',' * result[-1].isdigit()} {how_often(after, before)}"


def _did(chance: Fraction | int) -> str:
    return "always did" if chance == 1 else f"did {percent(chance)} of the time" if chance else "never did"


def contrast(before: Chances, after: Chances) -> str:
    """What follows the name of a rule, such as "now gives 2 instead of 1"."""
    if len(before) == len(after) == 1 and {*before, *after} == {"true", "false"}:
        return f"is now {next(iter(after))} instead of {next(iter(before))}"
    if len(before) == len(after) == 1:
        return "now gives {} instead of {}".format(*_differing_cells(*after, *before))
    if {*before, *after} <= {"true", "false"}:
        return f"is now true {how_often(after.get('true', 0), before.get('true', 0))}"
    if len(after) == 1:
        (result,) = after
        return f"now always gives {result} (it {_did(before.get(result, 0))})"
    moved = list(shifts(before, after))
    if len(moved) > _MOST_RESULTS_TOLD and (means := _means(before, after)):
        return "now gives {} on average instead of {}".format(*means)
    parts = [
        f"{result}{',' * result[-1].isdigit()} {how_often(after.get(result, 0), before.get(result, 0))}"
        for result in moved[:_MOST_RESULTS_TOLD]
    ]
    return f"now gives {'; and '.join(parts)}"


def _differing_cells(one: str, other: str) -> tuple[str, str]:
    """Two results, without the columns in which they agree."""
    cells = _CELL.findall(one), _CELL.findall(other)
    pairs = [pair for pair in zip(*cells, strict=False) if pair[0] != pair[1]]
    if len(cells[0]) != len(cells[1]) or len(pairs) in (0, len(cells[0])):
        return one, other
    return ", ".join(cell for cell, _ in pairs), ", ".join(cell for _, cell in pairs)


def shifts(before: Chances, after: Chances) -> dict[str, Fraction]:
    """How far the chance of each result has moved, where it has: the farthest first."""
    every = {result: Fraction(after.get(result, 0) - before.get(result, 0)) for result in (*after, *before)}
    return {result: shift for result, shift in sorted(every.items(), key=lambda item: -abs(item[1])) if shift}


def _means(before: Chances, after: Chances) -> tuple[str, str] | None:
    try:
        means = [sum(Fraction(result) * chance for result, chance in side.items()) for side in (after, before)]
        now, then = (f"{float(mean):.2f}".rstrip("0").rstrip(".") for mean in means)
    except (ValueError, OverflowError):
        return None
    return None if now == then else (now, then)


def sentence(circumstances: str, statement: str) -> str:
    return capitalized(f"{circumstances}, {statement}." if circumstances else f"{statement}.")


def _settings(worlds: Both[Configuration]) -> Iterator[tuple[Param | Reading, Configuration]]:
    """Each once, though only one side may leave it to be settled."""
    holders = {name: world for world in worlds for name in world.settings}
    for name, world in holders.items():
        if isinstance(setting := world.scenario.by_name[name], Param | Reading):
            yield setting, world


def settings_words(worlds: Both[Configuration]) -> list[str]:
    """Such as "teams is 4". A reading that is settled now "was" read so."""
    words = []
    for setting, world in _settings(worlds):
        verb = ("is" if world is worlds.new else "was") + " read as" * isinstance(setting, Reading)
        words.append(f"{setting.name} {verb} {show(world.settings[setting.name], setting.type, world)}")
    return words


def settings_values(worlds: Both[Configuration]) -> dict[str, Json]:
    return {each.name: to_json(world.settings[each.name], each.type, world) for each, world in _settings(worlds)}


def chances_json(chances: Chances | None) -> Json:
    return None if chances is None else {result: str(chance) for result, chance in chances.items()}
