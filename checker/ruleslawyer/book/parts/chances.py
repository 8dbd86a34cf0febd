"""The chances to print beside the dice tables of the writer's text."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product

from ruleslawyer.book.cited import Cited
from ruleslawyer.book.document import Grid
from ruleslawyer.book.english.words import chance_text
from ruleslawyer.book.marks import unmarked
from ruleslawyer.book.parts.plan import Plan
from ruleslawyer.book.parts.tables import table_with_chances
from ruleslawyer.core.declarations import Table
from ruleslawyer.prose import document as prose
from ruleslawyer.prose.text import straightened
from ruleslawyer.sources import Span

_DICE = re.compile(r"\b([1-3]?)D([1-9]|1[0-9]|20)\b(?!\s*[-+]\s*\w)", re.I)


def table_chances(plan: Plan, cited: Cited) -> dict[Span, Mapping[str, str]]:
    """For each that a `table` cites: its rows' chances, if those are the same in every case."""
    found: dict[Span, Mapping[str, str]] = {}
    for table in (each for each in plan.declarations if isinstance(each, Table)):
        grids = (x.block for own in cited.each(table) for x in own if isinstance(x.block, prose.Grid))
        if grid := next(grids, None):
            made = table_with_chances(table, plan.voice, plan.edition.pins)[0]
            chances = {_key(row[0]): row[-1] for row in made.rows} if len(made.figures) == 1 else {}
            found[grid.span] = chances or found.get(grid.span, {})
    return found


def with_chances(grid: Grid, chances: Mapping[str, str]) -> Grid:
    """With one more column, if every row has a chance."""
    column = _of_results(grid, chances) or _of_targets(grid)
    if not column:
        return grid
    return Grid([*grid.head, "Chance"], [[*row, x] for row, x in zip(grid.rows, column, strict=True)], [len(grid.head)])


def _key(cell: str) -> str:
    """The same however a range of rolls is written."""
    words = unmarked(cell).lower().replace(" or more", "+").replace(" or less", "-")
    return re.sub(r"\s", "", re.sub(r"\s(to|or)\s|(?<=\d),", "-", straightened(words)))


def _of_results(grid: Grid, chances: Mapping[str, str]) -> Sequence[str]:
    """One row may have a word for its roll, such as "Equal" for 0."""
    keys = [_key(row[0]) for row in grid.rows]
    if len(keys) == len(chances) > 2 and sum(a != b for a, b in zip(keys, chances, strict=True)) == 1:
        keys = [theirs if ours.isalpha() else ours for ours, theirs in zip(keys, chances, strict=True)]
    return [chances[key] for key in keys] if all(key in chances for key in keys) else []


def _of_targets(grid: Grid) -> Sequence[str]:
    """For the one column of rolls to make, such as "4+", under a heading that names the dice."""
    named = [(at, dice) for at, cell in enumerate(grid.head) if (dice := _DICE.search(unmarked(cell)))]
    if len(named) != 1 or named[0][0] == 0:
        return []
    at, dice = named[0]
    totals = [sum(each) for each in product(range(1, int(dice[2]) + 1), repeat=int(dice[1] or 1))]
    targets = [re.fullmatch(rf"([0-9]{{1,2}})\+|({max(totals)})", _key(row[at])) for row in grid.rows]
    least = [int(each[1] or each[2]) for each in targets if each]
    return [chance_text(Fraction(sum(x >= n for x in totals), len(totals))) for n in least] if all(targets) else []
