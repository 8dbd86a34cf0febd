"""Moves to any point, typed at the prompt. A menu can list only a few."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from rich.console import Console

from ruleslawyer.core.declarations import Move, written_name
from ruleslawyer.core.expressions import Variable
from ruleslawyer.core.types import POINT, PlaceType, Value
from ruleslawyer.explain.table import pieces_of
from ruleslawyer.interpreter.evaluate import domain
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.interpreter.values import parse_value, show
from ruleslawyer.play.position import Position
from ruleslawyer.reports.figures import say
from ruleslawyer.reports.move_menus import words_of


def print_hint(options: Sequence[LegalMove], position: Position, console: Console) -> None:
    if first := next((option for option in options if option.move.takes_points), None):
        typed = zip(first.move.parameters, first.arguments, strict=True)
        words = [_spellings(x, value, position)[-1] for x, value in typed]
        name = [written_name(first.move.name)] * (first.move.role == "written")
        example = " ".join([*name, *(word for each in words for word in each)])
        say(console, f"These points are only examples. Any other can be typed like this: {example}", "dim")


def typed_move(text: str, options: Sequence[LegalMove], position: Position) -> LegalMove | None:
    """What all the options begin with may be left out. Raises `ValueError` if it is a move, but is not allowed."""
    words, refused = words_of(text), None
    for move in dict.fromkeys(option.move for option in options if option.move.takes_points):
        own = [option.arguments for option in options if option.move is move]
        is_named = words[:1] == words_of(written_name(move.name))
        for start in range(len(move.parameters)) if is_named or len(own) == len(options) else ():
            if any(each[:start] != own[0][:start] for each in own):
                break
            for rest in _readings(words[is_named:], move.parameters[start:], position):
                if found := position.offered(move.name, (*own[0][:start], *rest)):
                    return found
                refused = move, (*own[0][:start], *rest)
    if refused:
        raise ValueError(_why_not(*refused, position))
    return None


def _spellings(parameter: Variable, value: Value, position: Position) -> list[list[str]]:
    name, pieces = show(value, parameter.type, position.world), pieces_of(position.state, position.world)
    marks = [x.letter + x.number for x in pieces if x.code == value and isinstance(parameter.type, PlaceType)]
    return [words_of(each) for each in (name, re.sub("^.*?'s? ", "", name), *marks)]


def _readings(words: list[str], parameters: Sequence[Variable], position: Position) -> Iterator[tuple[Value, ...]]:
    if not parameters:
        yield from [()] * (not words)
        return
    first, heads = parameters[0], []
    if first.type == POINT:
        with suppress(ValueError):
            heads.append((parse_value(words[:2], POINT, position.world), 2))
    else:
        for value in domain(first.type, position.world.frame()):
            lengths = {len(way) for way in _spellings(first, value, position) if words[: len(way)] == way}
            heads += [(value, length) for length in lengths]
    for value, length in heads:
        yield from ((value, *rest) for rest in _readings(words[length:], parameters[1:], position))


def _why_not(move: Move, arguments: tuple[Value, ...], position: Position) -> str:
    typed = zip(move.parameters, arguments, strict=True)
    points = " and ".join(show(value, POINT, position.world) for each, value in typed if each.type == POINT)
    return f"The rules do not allow that at {points}."
