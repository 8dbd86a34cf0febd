"""Answers to a gap or an overlap in a table."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, groupby

from ruleslawyer.checks.tables import covered_stretches, table_faults
from ruleslawyer.core.declarations import Table
from ruleslawyer.core.types import is_continuous, is_numeric
from ruleslawyer.english import listed
from ruleslawyer.evidence.kinds import Stretch
from ruleslawyer.findings import Finding
from ruleslawyer.fixes.answer import Answer, Edit
from ruleslawyer.fixes.cited import Sentence
from ruleslawyer.fixes.written import Block, Written, block, text_of
from ruleslawyer.interpreter.cases import case_of
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.limits import GaveUp
from ruleslawyer.syntax import tree as t
from ruleslawyer.values.faults import Fault

_MOST_RESULTS = 3
_MOST_NUMBERS = 10_000


def gap(finding: Finding, written: Written) -> Iterator[Answer]:
    table = written.at(finding.span)
    if not table or not isinstance(head := table.node, t.Table):
        return
    rows, (covered, missing) = _rows(table), _numbers(finding, written)
    beside = {"lower": _neighbours(missing, covered, -1), "higher": _neighbours(missing, covered, 1)}
    for side, chosen in beside.items():
        if chosen and len(chosen) == len(missing) and (side == "lower" or chosen != beside["lower"]):
            added = [
                f"{_keys([n for n in missing if chosen[n] == at])} -> {_gives(rows[at])}" for at in {*chosen.values()}
            ]
            title = _as_row(rows[chosen[missing[0]]]) if len(added) == 1 else f"Each counts as the next {side} row."
            edits = [
                _counts_as([n for n in missing if chosen[n] == at], rows[at], table, covered[at], written)
                for at in sorted({*chosen.values()})
            ]
            yield Answer(title, [block(f"amend {table.name}", *sorted(added))], edits)
    nearest = [rows[at] for chosen in beside.values() for at in chosen.values()] or [rows[0], rows[-1], *rows]
    for results in list(dict.fromkeys(map(_gives, nearest)))[:_MOST_RESULTS]:
        row = next(row for row in nearest if _gives(row) == results)
        edit = Edit(f"In any case that is not listed, use {_row_in_words(row, rows)}.", _cited(table, written))
        yield Answer(_as_row(row), [block(f"amend {table.name}", f"otherwise -> {results}")], [edit], is_sure=True)
    if missing and head.subject and (subject := written.scenario.get(Table, table.name).subject) and subject.rolls:
        name, declared = written.fresh(f"{table.name}_roll"), ", ".join(map(text_of, head.parameters))
        until = f"let rolled = {text_of(head.subject)} until rolled not in ({_keys(missing)})"
        given = [line.text for line in table.below if isinstance(line.node, t.Condition)]
        table.edit({head.subject: name + _bracketed(", ".join(each.name.text for each in head.parameters))})
        roll = block(f"def {name}{_bracketed(declared)}", *given, until, "return rolled")
        yield Answer(
            "Roll again.", [roll, table], [Edit(f"On {_in_words(missing)}, roll again.", _cited(table, written))]
        )


def overlap(finding: Finding, written: Written) -> Iterator[Answer]:
    covered, _ = _numbers(finding, written)
    for word, step in ("earlier", 1), ("later", -1):
        table = written.at(finding.span)
        if not table or not isinstance(head := table.node, t.Table):
            return
        spans = [finding.span, *(label.span for label in finding.related)]
        rows = _rows(table)
        clashing = [at for at, row in enumerate(rows) if any(map(row.holds, spans))][::step]
        if len(clashing) < 2:
            return
        title = _as_row(rows[clashing[0]]) if len(clashing) == 2 else f"The {word} row counts."
        words = f"Where more than one entry applies, use the {word} one."
        if len(clashing) == 2 and (shared := sorted({*covered.get(clashing[0], ())} & {*covered.get(clashing[1], ())})):
            words = f"On {_in_words(shared)}, use only the {word} of the two entries."
        edit = Edit(words, _cited(table, written))
        if covered and head.subject:
            left = {at: set(covered.get(at, ())) for at in clashing}
            for winner, loser in combinations(clashing, 2):
                left[loser] -= set(covered.get(winner, ()))
            for at in (at for at in clashing if len(left[at]) < len(covered.get(at, ()))):
                rows[at].text = f"{_keys(sorted(left[at]))} -> {_gives(rows[at])}"
            table.below = [line for line in table.below if line not in [rows[at] for at in clashing if not left[at]]]
        else:
            _give_way(table, head, rows, clashing)
        yield Answer(title, [table], [edit])


def _give_way(table: Block, head: t.Table, rows: Sequence[Block], order: Sequence[int]) -> None:
    """Makes every row a condition, and each that is in `order` one that fails where those before it hold."""
    tests = [_test(row, head.subject) for row in rows]
    for at, row in enumerate(rows):
        before = order[: order.index(at)] if at in order else ()
        own = f"({tests[at]})" if before and {"or", "implies", "if"} & {*tests[at].split()} else tests[at]
        row.text = f"{own}{''.join(f' and not ({tests[other]})' for other in before)} -> {_gives(row)}"
    columns = ", ".join(column.text for column in head.columns)
    declared = _bracketed(", ".join(map(text_of, head.parameters)))
    table.text = f"table {table.name}{declared}{f' gives {columns}' if columns else ''}"


def _test(row: Block, subject: t.Node | None) -> str:
    def test(key: t.Node) -> str:
        if subject is None:
            return text_of(key.items[0] if isinstance(key, t.Brackets) else key)
        if not isinstance(key, t.Interval):
            return f"{text_of(subject)} == {text_of(key)}"
        return f"{text_of(subject)} in {'..'.join(text_of(end) if end else '' for end in (key.low, key.high))}"

    assert isinstance(row.node, t.Row)
    return " or ".join(map(test, row.node.keys)) or "otherwise"


def _rows(table: Block) -> list[Block]:
    return [line for line in table.below if isinstance(line.node, t.Row)]


def _gives(row: Block) -> str:
    assert isinstance(row.node, t.Row)
    return ", ".join(map(text_of, row.node.results))


def _as_row(row: Block) -> str:
    assert isinstance(row.node, t.Row)
    return f"It gives {_gives(row)}, as the row {', '.join(map(text_of, row.node.keys))} does."


def _cited(table: Block, written: Written) -> list[Sentence]:
    return written.text.of_rule(table.name)


def _counts_as(numbers: Sequence[int], row: Block, table: Block, own: Sequence[int], written: Written) -> Edit:
    """A new row where the text prints a table, and else a sentence."""
    printed = (each for each in _cited(table, written) if each.cells[1:])
    same = next((each for each in printed if _figures(each.cells[0]) == _figures(row.text.partition("->")[0])), None)
    if same and not any("|" in cell for cell in same.cells):
        above = same._replace(number=same.number - 1)
        is_before = numbers[0] < own[0]
        before = next((each for each in _cited(table, written) if each[:2] == above[:2] and each.cells), None)
        if not is_before or before:
            cells = " | ".join([_keys(numbers).replace("..", "-"), *same.cells[1:]])
            return Edit(cells, [before if is_before and before else same], is_row=True)
    nearest = min(own, key=lambda number: abs(number - numbers[0]))
    return Edit(f"Treat {_in_words(numbers)} as {nearest}.", _cited(table, written))


def _figures(words: str) -> list[str]:
    return re.findall(r"\d+", words)


def _in_words(numbers: Sequence[int]) -> str:
    return f"a result of {listed(_keys(numbers).replace('..', ' to ').split(', '), 'or')}"


def _row_in_words(row: Block, rows: Sequence[Block]) -> str:
    keys = row.text.partition("->")[0].strip()
    if re.fullmatch(r"[\d.,+ ]+", keys):
        return f"the entry for {keys.replace('..', ' to ')}"
    return {0: "the first entry", len(rows) - 1: "the last entry"}.get(at := rows.index(row), f"entry number {at + 1}")


def _bracketed(text: str) -> str:
    return f"({text})" if text else ""


def _numbers(finding: Finding, written: Written) -> tuple[dict[int, list[int]], list[int]]:
    """For a table `on` whole numbers: those of each row, by its position, and those of none. Else both are empty."""
    scenario, example = written.scenario, finding.witness and finding.witness.example
    table = scenario.by_name.get(finding.subject)
    if isinstance(table, Table) and table.subject and is_numeric(table.subject.type):
        world = case_of(scenario, example).world if example else Configuration(scenario)
        with suppress(GaveUp, Fault):
            if not any(is_continuous(each.type) for each in table.parameters):
                covered = {table.rows.index(row): _each(own) for row, own in covered_stretches(table, world).items()}
                return covered, _each(table_faults(scenario, table, world).uncovered)
    return {}, []


def _each(stretches: Sequence[Stretch]) -> list[int]:
    numbers: list[int] = []
    for low, high, *_ in stretches:
        if not (isinstance(low, int) and isinstance(high, int)) or high - low > _MOST_NUMBERS:
            raise GaveUp("The numbers of this table cannot be listed.")
        numbers += range(low, high + 1)
    return numbers


def _neighbours(missing: Sequence[int], covered: dict[int, list[int]], step: int) -> dict[int, int]:
    """For each missing number, the position of the nearest row on one side of it."""
    owners = {number: at for at, numbers in covered.items() for number in numbers}
    chosen, last = {}, None
    for number in sorted({*owners, *missing}, reverse=step > 0):
        last = owners.get(number, last)
        if number not in owners and last is not None:
            chosen[number] = last
    return chosen


def _keys(numbers: Sequence[int]) -> str:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}..{run[-1]}" for run in runs)
