"""Tables with each row's chance, and their number lines."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from ruleslawyer.book.document import Block, Grid, Paragraph, Picture
from ruleslawyer.book.english import words as w
from ruleslawyer.book.english.context import WordingContext
from ruleslawyer.book.english.declarations import inside, live_rows, table_grid
from ruleslawyer.book.english.lines import cell
from ruleslawyer.book.english.settled import settled
from ruleslawyer.book.english.values import dice_name
from ruleslawyer.book.marks import capitalized, strong
from ruleslawyer.book.pictures.charts import Lane, number_line
from ruleslawyer.checks.tables import covered_stretches, table_faults
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.core.declarations import Declaration, Param, Reading, Table
from ruleslawyer.core.reads import reads, walk
from ruleslawyer.core.statements import Let, Record, Row
from ruleslawyer.english import listed
from ruleslawyer.explain.tables import measured_type
from ruleslawyer.interpreter.calls import matching_rows
from ruleslawyer.interpreter.configuration import Configuration, Frame
from ruleslawyer.interpreter.configurations import Pins, closings, worlds
from ruleslawyer.interpreter.evaluate import holds
from ruleslawyer.interpreter.game import argument_lists
from ruleslawyer.interpreter.rolling import roll
from ruleslawyer.limits import GaveUp, OverLimit
from ruleslawyer.values.faults import Fault
from ruleslawyer.values.unbounded import is_unbounded, least_of

_MOST_COLUMNS = 4
_MOST_CASES = 60
_MOST_LANES = 12
_PLAIN = (e.Dice, e.TensAndUnits, e.Literal, e.ConstRef, e.Arithmetic, e.Builtin)
"""What a roll that is the same in every game is made of."""


class Column(NamedTuple):
    """The chance of each row in one case. Rolls that no row takes stand under `None`."""

    case: str
    chances: Mapping[Row | None, Fraction]
    missed: Sequence[ty.Value]


def setting_text(noun: str, value: ty.Value, type_: ty.Type, voice: WordingContext) -> str:
    """To follow "with": "3 teams", "no bonus", "noise 2"."""
    noun = noun.removeprefix("number of ")
    if isinstance(value, bool):
        return noun if value else f"no {noun}"
    is_tally = w.is_plural(noun) and ty.is_numeric(type_) and value != 1
    return f"{voice.cell(value, type_)} {noun}" if is_tally else f"{noun} {voice.cell(value, type_)}"


def settings_text(world: Configuration, voice: WordingContext) -> list[str]:
    """What sets this world apart from the others that the book covers."""
    told = [f"the {w.words(world.board.name)} board"] if world.board else []
    for name, value in world.settings.items():
        setting = world.scenario.by_name[name]
        if name not in voice.world.settings and isinstance(setting, Param | Reading):
            told.append(setting_text(w.words(name), value, setting.type, voice))
    return told


def some_worlds(root: Declaration, voice: WordingContext, pins: Pins, most: int) -> list[Configuration]:
    """Raises `GaveUp` where a real param is read."""
    core = voice.world.scenario
    every = worlds(reads(core, core.by_name[root.name]), pins)
    return list(islice((closed for world in every for closed in closings(world)), most))


def table_with_chances(table: Table, voice: WordingContext, pins: Pins) -> tuple[Grid, list[Block]]:
    """And a remark on the chances, where they need one."""
    voice = inside(table, voice)
    grid, columns = table_grid(table, voice), []
    lowered = voice.world.scenario.get(Table, table.name)
    with suppress(GaveUp, OverLimit, Fault):
        if not reads(voice.world.scenario, lowered).state or voice.scenario.flow is None:
            columns = list(islice(_columns(lowered, inside(lowered, voice), pins), _MOST_CASES))
    if not columns:
        return grid, []
    remark: list[Block] = []
    if len(columns) < _MOST_CASES and all(column.chances == columns[0].chances for column in columns):
        columns = [columns[0]._replace(case="")]
    elif len(columns) > _MOST_COLUMNS:
        columns = [columns[round(n * (len(columns) - 1) / 2)] for n in range(3)]
        remark = [Paragraph("The chances are given for three of the cases.", tone="quiet")]
    tell = w.chance_text if len(columns) == 1 else w.percent
    keys: list[Row | None] = [*live_rows(table, voice)]
    rows = [list(row) for row in grid.rows]
    if missed := sorted({x for column in columns for x in column.missed if x is not None}, key=least_of):
        subject_type = measured_type(table) or ty.NUMBER
        shown = [voice.cell(value, subject_type) for value in missed[:8]] + ["…"] * (len(missed) > 8)
        keys.append(None)
        rows.append([", ".join(shown), strong("No rule yet"), *[""] * (len(grid.head) - 2)])
    head = [*grid.head, *(f"Chance with {column.case}" if column.case else "Chance" for column in columns)]
    if dice := _dice_for(table, voice):
        head[0] = dice_name(dice, voice) or head[0]
    as_lowered: dict[Row | None, Row] = dict(zip(table.rows, lowered.rows, strict=True))
    for key, row in zip(keys, rows, strict=True):
        row += [tell(column.chances.get(as_lowered.get(key), Fraction(0))) for column in columns]
    return Grid(head, rows, range(len(grid.head), len(head))), remark


def _columns(table: Table, voice: WordingContext, pins: Pins) -> Iterator[Column]:
    dice = _dice_for(table, voice)
    if not (dice or (table.subject and settled(table.subject, voice).rolls)):
        return
    for world in some_worlds(table, voice, pins, _MOST_CASES):
        frame = world.frame(table.name)
        if dice:
            cases = [(frame.binding(table.parameters[0], x), share) for x, share in roll(dice, frame).chances().items()]
            yield _column(table, listed(settings_text(world, voice) or [""]), cases)
            continue
        for arguments in islice(argument_lists(table.parameters, frame), 50 * _MOST_CASES):
            inner = world.frame(table.name, dict(zip(table.parameters, arguments, strict=True)))
            if holds(table.given, inner):
                told = [setting_text(voice.nouns[p], x, p.type, voice) for p, x in inner.variables.items()]
                yield _column(table, listed([*told, *settings_text(world, voice)] or [""]), [(inner, Fraction(1))])


def _column(table: Table, name: str, cases: Sequence[tuple[Frame, Fraction]]) -> Column:
    chances: dict[Row | None, Fraction] = {}
    missed = []
    for frame, share in cases:
        for subject, chance in (roll(table.subject, frame).chances() if table.subject else {None: 1}).items():
            if isinstance(subject, Fault):
                raise subject
            rows: Sequence[Row | None] = matching_rows(table, subject, frame)
            missed += [] if rows else [subject if table.subject else next(iter(frame.variables.values()))]
            for row in rows or [None]:
                chances[row] = chances.get(row, Fraction(0)) + share * chance
    return Column(name, chances, missed)


def _dice_for(table: Table, voice: WordingContext) -> e.Expr | None:
    """For a table of one argument: the dice, if rules only ever roll the same dice for it."""
    if len(table.parameters) != 1 or (table.subject and table.subject.rolls):
        return None
    nodes = list(walk(voice.scenario.declarations))
    lets = [node for node in nodes if isinstance(node, Let | Record) and not node.until]
    found: dict[str, e.Expr] = {}
    for node in nodes:
        if isinstance(node, e.Call) and node.name == table.name:
            given = settled(node.arguments[0], voice)
            given = next((let.value for let in lets if _is_read(let, given)), given)
            found.update({dice_name(given, voice) or given.span.text: given} if given.rolls else {})
    dice = next(iter(found.values())) if len(found) == 1 else None
    return dice if dice and all(isinstance(x, _PLAIN) for x in walk(dice) if isinstance(x, e.Expr)) else None


def _is_read(let: Let | Record, expr: e.Expr) -> bool:
    if isinstance(expr, e.SetupRef):
        return isinstance(let, Record) and let.variable.name == expr.name
    return isinstance(expr, e.Local) and expr.variable is let.variable


def bands(table: Table, voice: WordingContext, *, always: bool = False) -> list[Picture]:
    """A number line, for a table of measurements. With `always`, for any table of numbers."""
    voice, world, type_ = inside(table, voice), voice.world, measured_type(table)
    if type_ is None or not ty.is_numeric(type_):
        return []
    lowered = world.scenario.get(Table, table.name)
    if world.scenario.flow and reads(world.scenario, lowered).state:
        return []
    try:
        taken, faults = covered_stretches(lowered, world), table_faults(world.scenario, lowered, world)
        covered = {row: taken[own] for row, own in zip(table.rows, lowered.rows, strict=True) if own in taken}
    except (GaveUp, OverLimit, Fault, KeyError):  # The world may lack a param that the table reads.
        return []
    ends = [end for stretches in covered.values() for stretch in stretches for end in stretch[:2]]
    if any(map(is_unbounded, (*ends, *(tuple(stretch) for stretch in faults.uncovered)))):
        return []
    is_real, rolls = (
        any(ty.is_continuous(p.type) for p in table.parameters),
        bool(table.subject and table.subject.rolls),
    )
    is_banded = ends and not rolls and (is_real or max(ends) - min(ends) >= max(10, 3 * len(covered)))
    if not 0 < len(covered) <= _MOST_LANES or not (always or is_banded):
        return []
    lanes = [Lane(_results(table, row, voice), stretches) for row, stretches in covered.items()]
    lanes += [Lane("No rule", faults.uncovered, True)] if faults.uncovered else []
    lanes += [Lane("Two rules", overlap.stretches, True) for overlap in faults.overlaps[:3]]
    is_named = not rolls and len(table.parameters) == 1 and not voice.is_letter(table.parameters[0])
    axis = capitalized(voice.nouns[table.parameters[0]]) if is_named else table_grid(table, voice).head[0]
    return [number_line(lanes, "Value" if axis == "If" else axis)]


def _results(table: Table, row: Row, voice: WordingContext) -> str:
    results = [cell(result, voice) for result in row.results]
    if table.columns:
        return capitalized(
            ", ".join(f"{w.words(name)} {text}" for name, text in zip(table.columns, results, strict=True))
        )
    return f"Result: {results[0]}" if ty.is_numeric(table.type) else results[0]
