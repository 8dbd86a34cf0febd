"""A game's position for a person: the map or the field, and the state."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from string import ascii_uppercase

from rich.console import Console
from rich.text import Text

from ruleslawyer.core.declarations import State
from ruleslawyer.core.types import BOOL, POINT, TILE, Type, Value, without_none
from ruleslawyer.english import capitalized, listed
from ruleslawyer.explain.beats import moments
from ruleslawyer.explain.story import moment_text
from ruleslawyer.explain.table import Piece, board_lines, kind_symbols, pieces_of, place_lines
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.evaluate import field_size
from ruleslawyer.interpreter.secrets import Blanks, blanks
from ruleslawyer.interpreter.values import number_text, show
from ruleslawyer.play.facts import Fact, setup_facts, state_facts
from ruleslawyer.play.position import Position
from ruleslawyer.play.viewing import Viewer
from ruleslawyer.reports.figures import column_widths, print_table, say
from ruleslawyer.reports.text import printable

_FIELD_COLUMNS, _FIELD_ROWS = 48, 16


def print_position(position: Position, console: Console, *, whole: bool = False, viewer: Viewer | None = None) -> None:
    """What matters for the next step. With `whole`, all that the setups have settled too."""
    world = position.world
    unseen, heaps = blanks(position.state, world, viewer.player) if viewer else Blanks(frozenset(), Counter())
    state = [fact for fact in state_facts(position, ("written",)) if fact.slot not in unseen]
    pieces = pieces_of(position.state, world, unseen) if position.state else []
    settled = [fact for fact in setup_facts(position) if fact.slot not in unseen]
    due = [without_none(blank.type) for blank in position.step.blanks] if position.step else []
    if world.scenario.flow and not position.is_over and (now := moment_text(moments(position.made, world)[-1], world)):
        console.print(Text(printable(f"== {capitalized(now)} =="), "bold cyan"), soft_wrap=True)
    if world.board and (whole or pieces or TILE in due or any(_is_about_tiles(fact, world) for fact in state)):
        _print_map(world, [*state, *settled], pieces, console)
    elif not world.board:
        for line in board_lines(pieces, world):
            console.print(Text(f"  {line}", "cyan"), soft_wrap=True)
    for line in place_lines(pieces, world, min(console.width, 100) - 2) if pieces else ():
        console.print(Text(printable(f"  {line}")), soft_wrap=True)
    if heaps and (flow := world.scenario.flow):
        piles = [f"{n} {family} in {show(pile, flow.piles, world)}" for (pile, family), n in sorted(heaps.items())]
        say(console, f"Face down: {listed(piles)}.", indent=2)
    points = _of_type(settled, POINT)
    if POINT in due or (whole and points):
        _print_field(world, points, console)
    if whole:
        drawn = [*points, *(fact for fact in _of_type(settled, TILE) if not fact.slot[1])]
        _flow(console, [(fact.name, show(fact.value, fact.type, world)) for fact in settled if fact not in drawn])
    _print_state(world, state, console)


def _of_type(facts: Sequence[Fact], type_: Type) -> list[Fact]:
    return [fact for fact in facts if without_none(fact.type) == type_ and fact.value is not None]


def _index_types(fact: Fact, world: Configuration) -> list[Type]:
    declared = world.scenario.by_name.get(fact.slot[0])
    return [index.type for index in declared.indexes] if isinstance(declared, State) else []


def _is_about_tiles(fact: Fact, world: Configuration) -> bool:
    return TILE in (without_none(fact.type), *_index_types(fact, world))


def _flow(console: Console, pairs: Sequence[tuple[str, str]], style: str = "bold") -> None:
    """Names and values, as many to a line as fit."""
    line = Text()
    for name, value in pairs:
        entry = Text.assemble("  ", printable(name), " ", (printable(value), style), " ")
        if line and line.cell_len + entry.cell_len > min(console.width, 100):
            line.rstrip()
            console.print(line, soft_wrap=True)
            line = Text()
        line += entry
    line.rstrip()
    if line:
        console.print(line, soft_wrap=True)


def _marks(facts: Sequence[Fact]) -> dict[str, str]:
    """A capital letter for each variable, from its name where one is free."""
    letters: dict[str, str] = {}
    for name in dict.fromkeys(fact.slot[0] for fact in facts):
        free = (x for x in name.upper() + ascii_uppercase if x in ascii_uppercase and x not in letters.values())
        letters[name] = next(free, "?")
    return letters


def _print_map(world: Configuration, facts: Sequence[Fact], pieces: Sequence[Piece], console: Console) -> None:
    board, kinds, symbols = world.board, world.scenario.kinds, kind_symbols(world.scenario)
    assert board is not None
    placed = [(fact, fact.value) for fact in _of_type(facts, TILE)]
    placed += [(fact, fact.slot[1][0]) for fact in facts if _index_types(fact, world) == [TILE] and _is_lit(fact)]
    letters = _marks([fact for fact, _ in placed])
    marks: dict[int, str] = defaultdict(str)
    places: dict[str, list[str]] = defaultdict(list)
    for fact, tile in placed:
        marks[tile] += letters[fact.slot[0]]
        places[fact.slot[0]].append(board.tiles[tile])
    shown = {tile: mark if len(mark) <= 2 else mark[0] + "+" for tile, mark in marks.items()}
    for line in board_lines(pieces, world, shown):
        console.print(Text(printable(f"  {line}"), "cyan"), soft_wrap=True)
    key = [(f"{letters[name]}:", f"{name} ({', '.join(tiles)})") for name, tiles in places.items()]
    _flow(console, key + [(f"{symbols[kind]}:", kinds[kind]) for kind in sorted(set(board.kinds) - {0})], "")


def _is_lit(fact: Fact) -> bool:
    return without_none(fact.type) == BOOL and bool(fact.value)


def _print_field(world: Configuration, points: Sequence[Fact], console: Console) -> None:
    """A character is about twice as tall as it is wide. As in the rulebook, `y` runs upward."""
    width, height = field_size(world)
    scale = min(min(_FIELD_COLUMNS, console.width - 5) / float(width or 1), 2 * _FIELD_ROWS / float(height or 1))
    columns, rows = max(2, round(float(width) * scale)), max(1, round(float(height) * scale / 2))
    cells, letters = [[" "] * (columns + 1) for _ in range(rows + 1)], _marks(points)
    for fact in points:
        x, y = (float(part) / float(side or 1) for part, side in zip(fact.value, (width, height), strict=True))
        if 0 <= x <= 1 and 0 <= y <= 1:
            row, column = cells[round((1 - y) * rows)], round(x * columns)
            row[column] = letters[fact.slot[0]] if row[column] == " " else "+"
    edge = "+" + "-" * (columns + 1) + "+"
    far_corner = f"({number_text(width)}, {number_text(height)})".rjust(len(edge))
    for line in [far_corner, edge, *(f"|{''.join(row)}|" for row in cells), edge, "(0, 0)"]:
        console.print(Text(f"  {line}", "cyan"), soft_wrap=True)
    _flow(console, [(f"{letters[f.slot[0]]}:", f"{f.name} {show(f.value, f.type, world)}") for f in points], "")


def _print_state(world: Configuration, facts: Sequence[Fact], console: Console) -> None:
    """Variables that have the same indexes share a table."""
    singles = [(fact.name, show(fact.value, fact.type, world)) for fact in facts if not fact.slot[1]]
    by_name: dict[str, dict[str, str]] = defaultdict(dict)
    for fact in facts:
        if fact.slot[1] and (TILE not in _index_types(fact, world) or _is_worth_telling(fact.value, fact.type)):
            by_name[fact.slot[0]][fact.name[len(fact.slot[0]) :]] = show(fact.value, fact.type, world)
    tables: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for name, cells in by_name.items():
        tables[tuple(cells)].append(name)
    _flow(console, singles)
    for indexes, names in tables.items():
        rows = [["", *indexes], *([name, *by_name[name].values()] for name in names)]
        if sum(width + 2 for width in column_widths(rows)) > min(console.width, 100):
            rows = [list(column) for column in zip(*rows, strict=True)]
        print_table(console, rows, "<" + ">" * (len(rows[0]) - 1))


def _is_worth_telling(value: Value, type_: Type) -> bool:
    """Of a tile: most are empty, or of the first member of an enum."""
    return value is not None and (value != 0 or without_none(type_) == TILE or type_ != without_none(type_))
