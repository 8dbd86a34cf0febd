"""The declared odds, as charts and tables."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from ruleslawyer.boards.board import Board
from ruleslawyer.book.document import Block, Grid, Paragraph
from ruleslawyer.book.english import words as w
from ruleslawyer.book.english.context import WordingContext
from ruleslawyer.book.english.declarations import inside
from ruleslawyer.book.english.grammar import voice_for
from ruleslawyer.book.marks import capitalized, sentence, strong
from ruleslawyer.book.parts.tables import settings_text, some_worlds
from ruleslawyer.book.pictures.charts import Bar, bar_chart
from ruleslawyer.core import types as ty
from ruleslawyer.core.declarations import Odds
from ruleslawyer.english import listed
from ruleslawyer.findings import Refusal
from ruleslawyer.interpreter.configurations import Pins
from ruleslawyer.limits import GaveUp, OverLimit
from ruleslawyer.search.odds.rolls import Distribution, roll_odds
from ruleslawyer.values.unbounded import shortened

_MOST_WORLDS = 12
_MOST_ROWS = 40
_MOST_COLUMNS = 8


class _Case(NamedTuple):
    labels: tuple[str, ...]
    odds: Distribution


def odds_figures(odds: Odds, voice: WordingContext, pins: Pins) -> list[Block]:
    voice = inside(odds, voice)
    try:
        axes, cases, remarks = _cases(odds, voice, pins)
    except (GaveUp, OverLimit, Refusal):
        return [Paragraph("This has no one figure: it depends on too many measurements or choices.", tone="quiet")]
    if any(case.odds.mishaps for case in cases):
        remarks.append("some rolls meet an open question, and are left out")
    if not axes:
        blocks = _single(cases[0].odds, odds.value.type, voice)
    elif odds.value.type != ty.BOOL and any(case.odds.mean is None for case in cases):
        blocks = [_by_result(axes, cases[:_MOST_ROWS], odds.value.type, voice)]
        remarks += [f"only the first {_MOST_ROWS} cases are shown"] * (len(cases) > _MOST_ROWS)
    else:
        blocks = _summaries(axes, cases, odds.value.type == ty.BOOL, remarks)
    return blocks + [Paragraph(" ".join(map(sentence, remarks)), tone="quiet")] * bool(remarks)


def _cases(odds: Odds, voice: WordingContext, pins: Pins) -> tuple[list[str], list[_Case], list[str]]:
    every = some_worlds(odds, voice, pins, _MOST_WORLDS + 1)
    if not every:
        raise GaveUp("The assumptions leave no case.")
    cases, remarks = (
        [],
        [f"only the first {_MOST_WORLDS} ways to set the game up are shown"] * (len(every) > _MOST_WORLDS),
    )
    for world in every[:_MOST_WORLDS]:
        boards: tuple[Board, ...] | None = (world.board,) if world.board else None
        found = roll_odds(voice.world.scenario, odds.name, Pins({**pins.settings, **world.settings}, boards))
        setting = [capitalized(listed(settings_text(world, voice)))] if len(every) > 1 else []
        for case in found.cases:
            arguments = (voice_for(world).cell(x, p.type) for p, x in zip(odds.parameters, case.arguments, strict=True))
            cases.append(_Case((*map(capitalized, arguments), *setting), case))
    remarks += ["this takes every choice in the setup as made at random"] * bool(found.setups)
    remarks += ["this is as things stand when play begins"] * found.reads_state
    axes = [capitalized(voice.nouns[parameter].removeprefix("number of ")) for parameter in odds.parameters]
    return axes + ["With"] * (len(every) > 1), cases, remarks


def _single(odds: Distribution, type_: ty.Type, voice: WordingContext) -> list[Block]:
    if type_ == ty.BOOL:
        chance = odds.chances.get(True, Fraction(0))
        return [bar_chart([Bar("Chance", float(chance), w.chance_text(chance))], "", 1)]
    bars = [Bar(capitalized(voice.cell(x, type_)), float(p), w.percent(p)) for x, p in shortened(odds.chances).items()]
    mean = [Paragraph(f"On average: {strong(w.decimal(odds.mean))}.")] if odds.mean is not None else []
    return [*mean, *([bar_chart(bars, "Result")] if bars else [])]


def _summaries(axes: Sequence[str], cases: Sequence[_Case], is_chance: bool, remarks: list[str]) -> list[Block]:
    """The chance, or the average, in each case."""
    sizes = {
        c.labels: c.odds.chances.get(True, Fraction(0)) if is_chance else c.odds.mean or Fraction(0) for c in cases
    }
    what = "Chance" if is_chance else "Average"
    if len(axes) == 1 and len(cases) <= _MOST_ROWS:
        tell = w.chance_text if is_chance else w.decimal
        bars = [Bar(labels[0], float(size), tell(size)) for labels, size in sizes.items()]
        axis = what if axes[0] == "With" else f"{what} by {axes[0].lower() if len(axes[0]) > 1 else axes[0]}"
        return [bar_chart(bars, axis, 1 if is_chance else None)]
    tell = w.percent if is_chance else w.decimal
    across = list(dict.fromkeys(labels[-1] for labels in sizes))
    if len(axes) == 1 or len(across) > _MOST_COLUMNS:
        head, rows, first = [*axes, what], [[*labels, tell(size)] for labels, size in sizes.items()], len(axes)
    else:
        head, first = [*axes[:-1], *(x if axes[-1] == "With" else f"{axes[-1]}: {x}" for x in across)], len(axes) - 1
        down = dict.fromkeys(labels[:-1] for labels in sizes)
        rows = [[*row, *(tell(sizes[*row, x]) if (*row, x) in sizes else "" for x in across)] for row in down]
        remarks += [] if is_chance else ["the figures are averages"]
    remarks += [f"only the first {_MOST_ROWS} of {len(rows):,} rows are shown"] * (len(rows) > _MOST_ROWS)
    return [Grid(head, rows[:_MOST_ROWS], range(first, len(head)))]


def _by_result(axes: Sequence[str], cases: Sequence[_Case], type_: ty.Type, voice: WordingContext) -> Grid:
    results = list(dict.fromkeys(result for case in cases for result in case.odds.chances))
    if len(results) > _MOST_COLUMNS:
        told = [", ".join(f"{voice.cell(x, type_)} {w.percent(p)}" for x, p in c.odds.chances.items()) for c in cases]
        return Grid([*axes, "Results"], [[*case.labels, text] for case, text in zip(cases, told, strict=True)])
    head = [*axes, *(capitalized(voice.cell(result, type_)) for result in results)]
    rows = [[*c.labels, *(w.percent(c.odds.chances.get(x, Fraction(0))) for x in results)] for c in cases]
    return Grid(head, rows, range(len(axes), len(head)))
