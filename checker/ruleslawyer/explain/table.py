"""The pieces of a position: where each is, and how it stands."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import field
from itertools import groupby
from string import ascii_lowercase
from textwrap import wrap

from ruleslawyer.core.declarations import BoardDef, Def, State
from ruleslawyer.core.flow import PieceRun, figure_name
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.types import POINT, Type, Value
from ruleslawyer.english import listed
from ruleslawyer.geometry.drawing import draw_field
from ruleslawyer.geometry.figures import Figure
from ruleslawyer.interpreter.configuration import Configuration, Slot, StateValues
from ruleslawyer.interpreter.evaluate import evaluate, field_size, layout
from ruleslawyer.interpreter.names import player_name
from ruleslawyer.interpreter.values import show
from ruleslawyer.nodes import mutable

_WIDEST_MARK = 6
_LINE_WIDTH = 96


@mutable
class Piece:
    code: int
    name: str
    run: PieceRun
    letter: str
    number: str
    """With its letter, its mark on a board. A piece that is the only one of its kind has none."""
    is_of_many: bool = False
    """Its kind has numbers of two figures."""
    places: list[tuple[str, Value, str]] = field(default_factory=list)
    """Each part, with its place and the name of that."""
    fields: list[tuple[str, Value, Type]] = field(default_factory=list)
    figure: Figure | None = None
    """What it covers, if it stands on the field."""

    @property
    def tiles(self) -> list[int]:
        return list(dict.fromkeys(place for _, place, _ in self.places if isinstance(place, int) and place >= 0))


def kind_symbols(scenario: Scenario) -> Mapping[int, str]:
    from ruleslawyer.boards.drawing import symbols_for

    legends = {kind: symbol for board in scenario.all(BoardDef) for symbol, kind in board.legend}
    return {**symbols_for(scenario.kinds), **legends}


def pieces_of(state: StateValues, world: Configuration, unseen: Collection[Slot] = ()) -> list[Piece]:
    """Those that exist, in the order of the file. What is `unseen` is left out."""
    scenario, found = world.scenario, dict[int, Piece]()
    letters = _letters(world)
    for (name, indexes), at in layout(world).items() if scenario.flow else ():
        declared = scenario.get(State, name)
        if declared.role not in ("place", "field") or (name, indexes) in unseen:
            continue
        (code,) = indexes
        if code not in found:
            run = next(each for each in letters if each.run.first <= code < each.run.first + each.run.most)
            number = str(code - run.run.first + 1) if run.run.most > 1 else ""
            found[code] = Piece(code, show(code, declared.indexes[0].type, world), run, letters[run], number)
        if declared.role == "place":
            found[code].places.append((declared.label, state[at], show(state[at], declared.type, world)))
        elif declared.label == "point" and scenario.flow and scenario.flow.field:
            found[code].figure = _figure(code, found[code].run, state, world)
        else:
            found[code].fields.append((declared.label, state[at], declared.type))
    many = {piece.run for piece in found.values() if len(piece.number) > 1}
    for piece in found.values():
        piece.is_of_many = piece.run in many
    return sorted(found.values(), key=lambda piece: piece.code)


def _figure(code: int, run: PieceRun, state: StateValues, world: Configuration) -> Figure | None:
    covers = world.scenario.get(Def, figure_name(run.family))
    figure: Figure | None = evaluate(covers.result, world.frame(covers.name, {covers.parameters[0]: code}, state=state))
    return figure


def _letters(world: Configuration) -> dict[PieceRun, str]:
    """Small letters, since tiles have the capitals. A lone piece has the first letters of its name, as capitals."""
    flow, letters = world.scenario.flow, dict[PieceRun, str]()
    for each in flow.pieces if flow else ():
        owner = "" if each.owner is None else player_name(each.owner, world)[0]
        own = flow.areas.names[each.run.first] if flow and each.run.most == 1 and not owner else ""
        wanted = [(own or each.kind)[:3].upper()] * (each.run.most == 1) + [
            *(owner + each.kind).lower(),
            *ascii_lowercase,
        ]
        if owner and each.run.most == 1 and flow and sum(other.kind == each.kind for other in flow.pieces) > 1:
            wanted.insert(0, owner.lower() + each.kind[0].upper())
        free = (x for x in wanted if x.isascii() and x.isalpha() and x not in letters.values())
        letters[each] = next(free, "?")
    return letters


def tile_marks(pieces: Sequence[Piece]) -> dict[int, str]:
    """Such as "a12d3" for a1, a2 and d3. A plus sign says that there are more."""
    on: dict[int, list[Piece]] = defaultdict(list)
    for piece in sorted(pieces, key=lambda piece: bool(piece.number)):
        for tile in piece.tiles:
            on[tile].append(piece)
    marks = {}
    for tile, own in on.items():
        shown = len(own)
        while len(mark := _joined(own[:shown]) + "+" * (shown < len(own))) > _WIDEST_MARK and shown > 1:
            shown -= 1
        marks[tile] = mark
    return marks


def _joined(pieces: Sequence[Piece]) -> str:
    runs = [list(own) for _, own in groupby(pieces, lambda piece: piece.letter)]
    return "".join(own[0].letter + ("," if own[0].is_of_many else "").join(x.number for x in own) for own in runs)


def board_lines(pieces: Sequence[Piece], world: Configuration, others: Mapping[int, str] | None = None) -> list[str]:
    """`others` are marks for the tiles that have no piece."""
    if world.board is None:
        return (
            draw_field(field_size(world), [(_joined([x]), x.figure) for x in pieces if x.figure])
            if any(x.figure for x in pieces)
            else []
        )
    from ruleslawyer.boards.drawing import draw

    marks = {**(others or {}), **tile_marks(pieces)}
    return draw(world.board, marks, symbols=kind_symbols(world.scenario), widest=_WIDEST_MARK)


def place_lines(pieces: Sequence[Piece], world: Configuration, width: int = _LINE_WIDTH) -> list[str]:
    """Each place with its pieces, the table first. What is held stands with its holder."""
    flow, codes = world.scenario.flow, {piece.code for piece in pieces}
    assert flow is not None
    at: dict[tuple[bool, Value], list[Piece]] = defaultdict(list)
    for piece in pieces:
        if piece.places and (place := piece.places[0][1]) not in codes:
            at[any(run.first <= place < run.first + run.most for run in flow.piles.runs), place].append(piece)
    rows = []
    for (is_pile, _), own in sorted(at.items(), key=lambda entry: entry[0]):
        told = _piece_texts(own, pieces, world, with_fields=not is_pile or bool(world.scenario.secrets))
        plain = [text for text in told if "(" not in text]
        rows.append((own[0].places[0][2], [*(text for text in told if "(" in text), *["; ".join(plain)] * bool(plain)]))
    margin = max((len(place) for place, _ in rows), default=0) + 2
    return [
        (place * (not number)).ljust(margin) + line
        for place, texts in rows
        for number, line in enumerate(
            x for text in texts for x in wrap(text, max(30, width - margin), subsequent_indent="  ")
        )
    ]


def _piece_texts(own: Sequence[Piece], every: Sequence[Piece], world: Configuration, *, with_fields: bool) -> list[str]:
    """Pieces that stand alike share one: "Troop 1, 2 and 4 (stunned)"."""
    alike: dict[tuple[PieceRun, str], list[Piece]] = defaultdict(list)
    for piece in own:
        details = list(_details(piece, world)) if with_fields else []
        if held := [each for each in every if each.places and each.places[0][1] == piece.code]:
            details.append(f"holds {', '.join(_piece_texts(held, every, world, with_fields=with_fields))}")
        alike[piece.run, "; ".join(details)].append(piece)
    texts = []
    for (_, detail), (first, *others) in alike.items():
        is_numbered = all(each.name.endswith(f" {each.number}") for each in others)
        names = listed([first.name, *(each.number if is_numbered else each.name for each in others)])
        if is_numbered and len(others) > 2 and others[-1].code - first.code == len(others):
            names = f"{first.name} to {others[-1].number}"
        mark = f"{_joined([first, *others])}: " if first.tiles or first.figure else ""
        texts.append(f"{mark}{names}{f' ({detail})' if detail else ''}")
    return texts


def _details(piece: Piece, world: Configuration) -> Iterator[str]:
    """A field that is false or none is not worth a word."""
    if piece.figure:
        yield f"at {show(piece.figure.centre, POINT, world)}"
    if len({place for _, place, _ in piece.places}) > 1:
        yield ", ".join(f"{part} on {name}" for part, _, name in piece.places)
    shown = [(name, value, type_) for name, value, type_ in piece.fields if value is not None and value is not False]
    if shown:
        yield ", ".join(
            name if value is True else f"{name} {show(value, type_, world)}" for name, value, type_ in shown
        )
