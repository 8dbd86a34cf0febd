"""The moves that a player at the prompt is offered. A long list is narrowed down a step at a time."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from rich.console import Console

from ruleslawyer.core.declarations import written_name
from ruleslawyer.core.types import PlaceType, without_none
from ruleslawyer.english import capitalized
from ruleslawyer.explain.story import chosen_text, picks_first_player
from ruleslawyer.explain.table import pieces_of
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.interpreter.names import move_name, move_text, player_name
from ruleslawyer.interpreter.values import show
from ruleslawyer.interpreter.wording import wording_text
from ruleslawyer.play.position import Position
from ruleslawyer.reports.figures import say

_MOST_AT_ONCE = 12
_GLUE = "\N{NO-BREAK SPACE}"


class Entry(NamedTuple):
    """A line of a menu: one move, or all those that begin alike."""

    label: str
    options: list[LegalMove]


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\s(),]+", text.casefold())


def option_text(option: LegalMove, position: Position) -> str:
    move = option.move
    if move.role in ("choice", "open") or (move.role == "order" and option.arguments):
        return chosen_text(move, option.arguments, position.world)
    return move_text(move, option.arguments, position.world)


def menu_order(position: Position) -> list[LegalMove]:
    """Each player's moves together, and events last."""
    return sorted(position.turn.options, key=lambda o: (o.move.kind == "event", o.by is None, o.by or 0))


def menu(options: Sequence[LegalMove], position: Position) -> list[Entry]:
    if len(options) <= _MOST_AT_ONCE or position.world.scenario.flow is None:
        return [Entry(option_text(option, position), [option]) for option in options]
    groups = [list(own) for _, own in groupby(options, lambda option: (option.move, option.by))]
    settled = 0
    while len(groups) == 1:
        settled += 1
        by_start: dict[tuple[object, ...], list[LegalMove]] = {}
        for option in options:
            by_start.setdefault(option.arguments[:settled], []).append(option)
        groups = list(by_start.values())
    return [Entry(_label(own, settled, position), own) for own in groups]


def _label(own: Sequence[LegalMove], settled: int, position: Position) -> str:
    first = own[0]
    if settled:
        shown = show(first.arguments[settled - 1], first.move.parameters[settled - 1].type, position.world)
        return shown + " ..." * (len(own) > 1)
    return option_text(first, position) if len(own) == 1 else f"{written_name(first.move.name)} ..."


def matching(text: str, options: Sequence[LegalMove], position: Position) -> list[LegalMove]:
    """Those that begin as the text does: with the name, or without it, and then the arguments in turn."""
    words = words_of(text)
    marks = {piece.code: f"{piece.letter}{piece.number}" for piece in pieces_of(position.state, position.world)}

    def forms(option: LegalMove) -> list[list[list[str]]]:
        """The ways to type each argument."""
        ways = []
        for parameter, value in zip(option.move.parameters, option.arguments, strict=True):
            name = show(value, parameter.type, position.world)
            mark = marks.get(value, name) if isinstance(without_none(parameter.type), PlaceType) else name
            ways.append([words_of(each) for each in (name, re.sub("^.*?'s? ", "", name), mark)])
        return ways

    def fits(left: list[str], ways: Sequence[list[list[str]]], is_whole: bool) -> bool:
        if not left or not ways:
            return not left and not (is_whole and ways)
        return any(left[: len(way)] == way and fits(left[len(way) :], ways[1:], is_whole) for way in ways[0])

    named = [
        each for each in options if words[:1] == words_of(move_text(each.move, each.arguments, position.world))[:1]
    ]
    if words and not named and position.world.scenario.flow:
        begun = [each for each in options if move_name(each.move).casefold().startswith(words[0])]
        named = begun if len({move_name(each.move) for each in begun}) == 1 and len(words[0]) > 2 else []
    found = [each for each in named if fits(words[1:], forms(each), False)]
    if found or text.isdigit() or not words:
        return found
    is_one_move = position.world.scenario.flow is not None and len({each.move for each in options}) == 1
    skips = range(len(options[0].arguments) if is_one_move else 1)
    tries = ([each for each in options if fits(words, forms(each)[skip:], not is_one_move)] for skip in skips)
    return next(filter(None, tries), [])


def _heading(option: LegalMove, position: Position) -> str:
    move, who = option.move, "" if option.by is None else capitalized(player_name(option.by, position.world))
    if move.role == "choice":
        return (
            f"{who or ('The host' if move.kind == 'event' else 'Any player')} chooses, for {written_name(move.name)}:"
        )
    if picks_first_player(move, position.world):
        return "The rules do not say who goes first. Pick one:"
    if move.role in ("open", "order"):
        return f"The rules do not say {'what comes first' if move.role == 'order' else 'who chooses'}. Pick one:"
    return (
        f"{who} may:"
        if who
        else {"rule": "By rule:", "event": "It may happen that:", "action": "Anyone may:"}[move.kind]
    )


def print_moves(entries: Sequence[Entry], position: Position, console: Console) -> None:
    numbered = enumerate(entries, start=1)
    for heading, theirs in groupby(numbered, key=lambda each: _heading(each[1].options[0], position)):
        say(console, heading, "bold")
        for move, own in groupby(theirs, key=lambda each: each[1].options[0].move):
            print_entries(console, [f"{number:>2}) {entry.label}" for number, entry in own])
            if wording := wording_text(move.notes.wording, position.world):
                say(console, wording, "dim", indent=6)


def question_for(options: Sequence[LegalMove], position: Position) -> str:
    """What has been said so far, such as "walk(red's Troop 1, "."""
    first = options[0]
    if len({option.move for option in options}) > 1 or len(options) == len(position.turn.options):
        return "choice" if first.move.role in ("choice", "open", "order") else "move"
    pairs = zip(first.move.parameters, first.arguments, strict=True)
    said = [
        show(x, p.type, position.world)
        for at, (p, x) in enumerate(pairs)
        if all(o.arguments[: at + 1] == first.arguments[: at + 1] for o in options)
    ]
    return " ".join([*[written_name(first.move.name)] * (first.move.role == "written"), *said]) or "choice"


def print_entries(console: Console, entries: Sequence[str]) -> None:
    say(console, "   ".join(entry.replace(" ", _GLUE) for entry in entries), indent=2)
