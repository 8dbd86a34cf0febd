"""A dice table or a set of bands, in the rules language."""

import re
import textwrap
from dataclasses import replace

from ruleslawyer.prose.checks.tables import table_findings
from ruleslawyer.prose.citations.cited import quoted
from ruleslawyer.prose.draft.names import telling_words
from ruleslawyer.prose.numbers import figure
from ruleslawyer.prose.rolls.dice import Roll
from ruleslawyer.prose.rolls.table import ProseTable, Scale, Stretch
from ruleslawyer.syntax.tokens import RESERVED

_LONGEST_RESULT = 90
_DOUBT = "# TODO: These rows do not fit exactly. The text may mean another roll, or a modifier, or no table at all."


def table_lines(table: ProseTable, name: str) -> list[str]:
    subject, stretches = table.subject, [stretch for line in table.lines for stretch in line.stretches]
    keys = [", ".join(map(_key, line.stretches)) for line in table.lines]
    if isinstance(subject, Roll):
        head = f"table {name} on {_rolled(subject)}:"
    else:
        value = (
            subject.unit if re.fullmatch("[a-z]{2,}s|[cm]m|feet", subject.unit) and subject.unit != "pass" else "value"
        )
        head = f"table {name}({value}: {_values(subject, stretches)})"
        if any(stretch.strict_low or stretch.strict_high for stretch in stretches):
            head += ":"
            keys = [" or ".join(_condition(stretch, value) for stretch in line.stretches) for line in table.lines]
        else:
            head += f" on {value}:"
    results = [_shortened(line.result) for line in table.lines]
    findings = list(table_findings(replace(table, allowed=frozenset())))
    faults, doubts = {each.code for each in findings}, {each.code for each in findings if each.unsure}
    if "gap" in faults & table.allowed:
        faults.remove("gap")
        keys, results = [*keys, ""], [*results, "The text gives no result."]
    columns = [column if _are_numbers(column) else list(map(quoted, column)) for column in _columns(results)]
    if len(columns) > 1:
        head = f"{head[:-1]} gives {', '.join(_column_names(table, len(columns)))}:"
    results = [", ".join(cells) for cells in zip(*columns, strict=True)]
    keys = [key or "otherwise" for key in keys]
    width = max(map(len, keys))
    doubt = [_DOUBT] if faults & (doubts | table.allowed) else []
    return [*doubt, head, *(f"    {key:{width}} -> {result}" for key, result in zip(keys, results, strict=True))]


def _column_names(table: ProseTable, count: int) -> list[str]:
    names = ["_".join(telling_words(name)[:3] or re.findall("[a-z]+", name)[:3]) for name in table.columns]
    if len(set(names) - {""}) != count or len(names) != count:
        return [f"column_{number + 1}" for number in range(count)]
    return [f"{name}_column" if name in RESERVED else name for name in names]


def _are_numbers(cells: list[str]) -> bool:
    return all(re.fullmatch(r"[-+]?(?:0|[1-9][0-9]{0,9})", cell) for cell in cells)


def _columns(results: list[str]) -> list[list[str]]:
    """Results stay whole unless they split alike and a rule could use one of the parts as a number."""
    rows = [result.split("; ") for result in results]
    columns = [list(column) for column in zip(*rows, strict=True)] if len(set(map(len, rows))) == 1 else []
    return columns if any(map(_are_numbers, columns)) else [results]


def _shortened(result: str) -> str:
    """The cited words have the rest."""
    result = re.sub(r",? (?:and|or|but|while)$", "", result)
    result = result.partition("; ")[0] if len(result) > _LONGEST_RESULT else result
    return textwrap.shorten(result, _LONGEST_RESULT, placeholder=" …", break_on_hyphens=False)


def _rolled(roll: Roll) -> str:
    if roll.digits and roll.values[-1] == 66:
        return "d66"
    if roll.digits:
        places = [f"{10**place} * " if place else "" for place in reversed(range(len(roll.dice)))]
        return " + ".join(f"{place}d{sides}" for place, (_, sides) in zip(places, roll.dice, strict=True))
    dice = [f"dice({count}, 66)" if sides == 66 else str(Roll.of(count, sides)).lower() for count, sides in roll.dice]
    return " + ".join(dice) + (f" {'+-'[roll.plus < 0]} {abs(roll.plus)}" if roll.plus else "")


def _values(scale: Scale, stretches: list[Stretch]) -> str:
    """Where a row has no end, there is room beyond the last number."""
    if any(stretch.low is None for stretch in stretches):
        scale = replace(scale, low=min(0, scale.low))
    if any(stretch.high is None for stretch in stretches):
        scale = replace(scale, high=max(scale.high, 2 * scale.high))
    return f"{'real ' * scale.continuous}{figure(scale.low)}..{figure(scale.high)}"


def _key(stretch: Stretch) -> str:
    low, high = ("" if end is None else figure(end) for end in (stretch.low, stretch.high))
    return low if low == high else f"{low}..{high}"


def _condition(stretch: Stretch, value: str) -> str:
    if stretch.high is None:
        return f"{value} {'>' if stretch.strict_low else '>='} {figure(stretch.low or 0)}"
    upper = f"{value} {'<' if stretch.strict_high else '<='} {figure(stretch.high)}"
    return upper if stretch.low is None else f"{figure(stretch.low)} {'<' if stretch.strict_low else '<='} {upper}"
