"""Gaps, overlaps and dead rows of a table."""

from collections.abc import Iterator
from dataclasses import replace

from ruleslawyer.checks.context import FAULT_CODES, CheckContext
from ruleslawyer.checks.faults import query_faults
from ruleslawyer.checks.queries import row_matches, value_query
from ruleslawyer.checks.sweep import Sweep
from ruleslawyer.checks.tables import table_faults
from ruleslawyer.core.declarations import Reading, Table
from ruleslawyer.core.expressions import SettingRef
from ruleslawyer.core.reads import reads
from ruleslawyer.core.statements import Row
from ruleslawyer.evidence.kinds import DeadRows
from ruleslawyer.explain.findings import explain
from ruleslawyer.explain.tables import naming_gaps, naming_overlaps
from ruleslawyer.findings import Finding
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.questions import Query
from ruleslawyer.interpreter.replay import shows
from ruleslawyer.limits import GaveUp

_QUESTIONS = {
    "gap": "`{}` has a row for every case",
    "overlap": "two rows of `{}` disagree",
    "invalid-value": "`{}` always has a value",
}


def check_table(context: CheckContext, table: Table) -> None:
    needed, query = reads(context.scenario, table), value_query(context.scenario, table)

    def faults(world: Configuration) -> Iterator[Finding]:
        for case, finding in query_faults(context, world, query):
            yield _naming_all_cases(finding, table, case.world) if finding.subject == table.name else finding

    sweep = Sweep(context, needed)
    found = sweep.findings(faults)
    context.report(found, sweep.confidence.engine)
    for code in FAULT_CODES:
        if not any((finding.code, finding.subject) == (code, table.name) for finding in found):
            context.none_found(code, table.name, _QUESTIONS[code].format(table.name), sweep.confidence)
    subject = table.subject
    if not (isinstance(subject, SettingRef) and isinstance(context.scenario.by_name[subject.name], Reading)):
        _check_dead_rows(context, table, query, has_faults=bool(found))


def _naming_all_cases(finding: Finding, table: Table, world: Configuration) -> Finding:
    try:
        faults = table_faults(world.scenario, table, world)
    except GaveUp:
        return finding
    if finding.code == "gap" and faults.uncovered:
        return naming_gaps(finding, faults.uncovered, table, world)
    if finding.code == "overlap" and faults.overlaps:
        stretches = [stretch for overlap in faults.overlaps for stretch in overlap.stretches]
        rows = {row for overlap in faults.overlaps for row in (overlap.earlier, overlap.later)}
        return naming_overlaps(finding, stretches, rows, table, world)
    return finding


def _check_dead_rows(context: CheckContext, table: Table, query: Query, *, has_faults: bool) -> None:
    needed = reads(context.scenario, table)
    readings = [reading.name for reading in needed.open_readings] if table.subject else []
    dead: dict[tuple[int, ...], tuple[Configuration, list[Row]]] = {}

    def strike_live_rows(world: Configuration) -> None:
        _, rows = dead.setdefault(tuple(world.settings[name] for name in readings), (world, list(table.rows)))
        for row in list(rows):
            matching = replace(query, value=row_matches(table, row))
            if shows(matching, context.engine.satisfy(world, matching)):
                rows.remove(row)

    sweep = Sweep(context, needed)
    for _ in sweep.answers(strike_live_rows):
        if not readings and not dead[()][1]:
            break
    confidence = sweep.confidence
    # Where the subject itself never has a value, that is the one cause.
    cases = [(world, rows) for world, rows in dead.values() if rows and not (has_faults and rows == list(table.rows))]
    question = f"every row of `{table.name}` can come up"
    if cases:
        named = readings if len({tuple(rows) for _, rows in dead.values()}) > 1 else []
        found = tuple(
            (tuple((name, world.settings[name]) for name in named), tuple(map(table.rows.index, rows)))
            for world, rows in cases
        )
        context.no_case_found(explain(DeadRows(table.name, found), context.scenario), question, confidence)
    elif dead and not (readings and confidence.doubt):
        context.case_found("unreachable", table.name, confidence.engine)
    elif confidence.doubt:
        context.none_found("unreachable", table.name, question, confidence)
