"""The odds of a roll, as a chart or as a grid over its arguments."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import accumulate

from rich.console import Console

from ruleslawyer.core.types import BoolType, Value, is_numeric, without_none
from ruleslawyer.english import listed
from ruleslawyer.explain.witness import settings_story
from ruleslawyer.interpreter.values import show
from ruleslawyer.reports.figures import bar, column_widths, percent, print_table, rounded, say, short_fraction
from ruleslawyer.reports.odds_json import value_key
from ruleslawyer.reports.text import print_finding
from ruleslawyer.search.odds.rolls import Distribution, RollOdds, in_order
from ruleslawyer.values.unbounded import Unbounded, spread

_MOST_ROWS = 100
_WIDEST_BAR = 40
_SLIGHT = Fraction(1, 20_000)
_FAULT = "a fault"


def print_roll_odds(odds: RollOdds, console: Console) -> None:
    names = ", ".join(parameter.name for parameter in odds.parameters)
    say(console, f"{odds.title}({names})" if names else odds.title, "bold")
    for line in settings_story(odds.world):
        say(console, line)
    if odds.world.board:
        say(console, f"The board is {odds.world.board.name}.")
    if odds.setups:
        say(console, f"Every choice in {listed(odds.setups)} is made at random.")
    if odds.reads_state:
        say(console, "The state is as it is when play begins.")
    console.print()
    if odds.parameters:
        _print_grid(odds, console)
    elif len(odds.cases[0].chances) == 1 and (sure := odds.cases[0].mean) is not None and not odds.cases[0].mishaps:
        say(console, _figure(sure))
    else:
        _print_chart(odds, odds.cases[0], console)
    findings = {(m.finding.code, m.finding.subject): m.finding for case in odds.cases[::-1] for m in case.mishaps}
    if findings:
        console.print()
    for finding in findings.values():
        print_finding(finding, console)


def _figure(number: Fraction) -> str:
    """What a calculation such as `chance(2d6 > 7)` comes to."""
    if number.denominator == 1:
        return f"It is {number}."
    decimal = f"{rounded(number * 100)}%" if 0 < number < 1 else rounded(number)
    return f"It is {exact}, or {decimal}." if (exact := short_fraction(number)) else f"It is about {decimal}."


def _label(value: Value, odds: RollOdds) -> str:
    return value_key(value, odds) if isinstance(value, str) else show(value, odds.type, odds.world)


def _run_label(run: Sequence[Value], odds: RollOdds) -> str:
    if isinstance(run[0], Unbounded) or isinstance(run[-1], Unbounded):
        return _label(Unbounded(spread(run[0]).low, spread(run[-1]).high), odds)
    return " to ".join(_label(end, odds) for end in dict.fromkeys((run[0], run[-1])))


def _faulty(case: Distribution) -> Fraction:
    return sum((mishap.chance for mishap in case.mishaps), Fraction(0))


def _with_bars(console: Console, rows: list[list[str]], shares: Sequence[Fraction], sides: str) -> None:
    width = max(0, min(_WIDEST_BAR, console.width - sum(width + 2 for width in column_widths(rows)) - 3))
    drawn = ["", *(bar(share, width, console) for share in shares)]
    print_table(console, [[*row, cell] for row, cell in zip(rows, drawn, strict=True)], sides + "<", bars=True)


def _print_chart(odds: RollOdds, case: Distribution, console: Console) -> None:
    numbers = [value for value in case.chances if value is not None] if is_numeric(without_none(odds.type)) else []
    at_least = dict(zip(numbers[::-1], accumulate(case.chances[value] for value in numbers[::-1]), strict=True))
    groups = _grouped(numbers, case) + [[value] for value in case.chances if value not in at_least]
    entries = [
        (
            _run_label(group, odds),
            sum((case.chances[value] for value in group), Fraction(0)),
            percent(at_least[group[0]]) if group[0] in at_least else "",
        )
        for group in groups
    ]
    entries += [(_FAULT, _faulty(case), "")] if case.mishaps else []
    fractions = [short_fraction(chance) for _, chance, _ in entries]
    fractions = ["exactly", *fractions] if all(fractions) else [""] * (len(entries) + 1)
    rows = [["result", "chance", fractions[0], "at least" if numbers else ""]]
    rows += [[label, percent(p), exact, more] for (label, p, more), exact in zip(entries, fractions[1:], strict=True)]
    tallest = max(chance for _, chance, _ in entries) if numbers else 1
    _with_bars(console, rows, [chance / tallest for _, chance, _ in entries], ">>>>" if numbers else "<>>>")
    remarks = []
    if case.mean is not None:
        exact = short_fraction(case.mean) if (case.mean * 100).denominator > 1 else ""
        remarks.append(f"The mean is {rounded(case.mean)}{f' (exactly {exact})' if exact else ''}.")
    if len(groups) < len(case.chances) or not fractions[0]:
        remarks.append("--format json gives every result as an exact fraction.")
    if remarks:
        console.print()
        say(console, " ".join(remarks))


def _grouped(numbers: list[Value], case: Distribution) -> list[list[Value]]:
    """Where there are too many for a row each: the two unlikely tails, and even runs between them."""
    if len(numbers) <= _MOST_ROWS and not any(isinstance(number, Unbounded) for number in numbers):
        return [[number] for number in numbers]

    def tail(values: list[Value]) -> int:
        return sum(total < _SLIGHT for total in accumulate(case.chances[value] for value in values))

    first = tail(numbers)
    last = max(first, len(numbers) - tail(numbers[::-1]))
    middle = numbers[first:last]
    step = 1 if len(middle) <= _MOST_ROWS // 2 else -(-len(middle) // (_MOST_ROWS // 3))
    runs = [numbers[:first], *(middle[at : at + step] for at in range(0, len(middle), step)), numbers[last:]]
    return [run for run in runs if run]


def _shown_arguments(odds: RollOdds, arguments: Sequence[Value]) -> list[str]:
    return [show(value, each.type, odds.world) for each, value in zip(odds.parameters, arguments, strict=False)]


def _print_grid(odds: RollOdds, console: Console) -> None:
    names = [parameter.name for parameter in odds.parameters]
    if all(len(case.chances) + len(case.mishaps) == 1 for case in odds.cases):

        def result(case: Distribution) -> str:
            return _FAULT if case.mishaps else _label(next(iter(case.chances)), odds)

        if not _print_matrix(odds, "The result", result, console):
            rows = [[*_shown_arguments(odds, case.arguments), result(case)] for case in odds.cases]
            print_table(console, [[*names, "result"], *rows], ">" * len(names) + "<")
    elif isinstance(odds.type, BoolType) and not any(case.mishaps for case in odds.cases):
        if not _print_matrix(odds, "The chance", lambda case: percent(case.chances.get(True, Fraction(0))), console):
            chances = [case.chances.get(True, Fraction(0)) for case in odds.cases]
            rows = [
                [*_shown_arguments(odds, case.arguments), percent(chance), short_fraction(chance)]
                for case, chance in zip(odds.cases, chances, strict=True)
            ]
            _with_bars(console, [[*names, "chance", "exactly"], *rows], chances, ">" * (len(names) + 2))
    else:
        _print_spreads(odds, console)


def _fits(rows: Sequence[Sequence[str]], console: Console) -> bool:
    return sum(width + 2 for width in column_widths(rows) if width) <= console.width


def _print_matrix(odds: RollOdds, what: str, cell: Callable[[Distribution], str], console: Console) -> bool:
    """One figure for each case, with the last argument across. False if that cannot be done."""
    *down, across = odds.parameters
    if not down:
        return False
    cells = {case.arguments: cell(case) for case in odds.cases}
    columns = sorted({arguments[-1] for arguments in cells}, key=lambda value: (value is not None, value))
    rows = [[*(parameter.name for parameter in down), *(show(value, across.type, odds.world) for value in columns)]]
    for first in dict.fromkeys(arguments[:-1] for arguments in cells):
        rows.append([*_shown_arguments(odds, first), *(cells.get((*first, value), "-") for value in columns)])
    if not _fits(rows, console):
        return False
    gaps = " A dash is a case that does not occur." if len(cells) < len(columns) * (len(rows) - 1) else ""
    say(console, f"{what}, with {across.name} across the top.{gaps}")
    print_table(console, rows, ">" * len(rows[0]))
    return True


def _print_spreads(odds: RollOdds, console: Console) -> None:
    """A column for each result where they fit; or else a summary of numbers, or a row for each result."""
    names = [parameter.name for parameter in odds.parameters]
    values = in_order(list(dict.fromkeys(value for case in odds.cases for value in case.chances)), odds.type)
    is_faulty = any(case.mishaps for case in odds.cases)
    has_means = any(case.mean is not None for case in odds.cases)

    def laid_out(heading: list[str], cells: Callable[[Distribution], list[str]]) -> list[list[str]]:
        rows = [[*names, *heading, _FAULT if is_faulty else "", "mean" if has_means else ""]]
        for case in odds.cases:
            ending = percent(_faulty(case)) if is_faulty else "", "" if case.mean is None else rounded(case.mean)
            rows.append([*_shown_arguments(odds, case.arguments), *cells(case), *ending])
        return rows

    if len(values) < console.width // 4:
        labels = [_label(value, odds) for value in values]
        rows = laid_out(labels, lambda case: [percent(case.chances.get(value, Fraction(0))) for value in values])
        if _fits(rows, console):
            say(console, "The chance of each result.")
            print_table(console, rows, ">" * len(rows[0]))
            return
    if is_numeric(odds.type):
        rows = laid_out(
            ["lowest", "highest"],
            lambda case: [_label(list(case.chances)[end], odds) if case.chances else "" for end in (0, -1)],
        )
        print_table(console, rows, ">" * len(rows[0]))
        console.print()
        say(console, "For the chance of each result, put values in for the arguments.")
        return
    rows = [[*names, "chance", "result"]]
    for case in odds.cases:
        shown = _shown_arguments(odds, case.arguments)
        rows += [[*shown, percent(chance), _label(value, odds)] for value, chance in case.chances.items()]
        rows += [[*shown, percent(_faulty(case)), _FAULT]] if case.mishaps else []
    print_table(console, rows, ">" * (len(names) + 1) + "<")
