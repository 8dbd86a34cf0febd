"""A position that the same moves reach in both versions, and the witness for a difference there."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import reads
from ruleslawyer.diff.changes import Both, Change, Contrast, Kind
from ruleslawyer.diff.contrasts import MOST_CASES_KEPT
from ruleslawyer.diff.versions import each
from ruleslawyer.diff.words import sentence, settings_words
from ruleslawyer.english import counted, listed
from ruleslawyer.explain.witness import witness_of
from ruleslawyer.interpreter.configuration import StateValues
from ruleslawyer.interpreter.dice import scripted
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.interpreter.faults import DoesNotReplay
from ruleslawyer.interpreter.game import Game, LegalMove
from ruleslawyer.interpreter.questions import Case, Played
from ruleslawyer.interpreter.values import element_name, show

_MOST_VALUES_TOLD = 4


class Position(NamedTuple):
    games: Both[Game]
    states: Both[StateValues]
    depth: int = 0
    played: Both[Played] | None = None
    before: "Position | None" = None


def told(
    declared: Both[d.Declaration | None],
    clauses: Sequence[Contrast],
    position: Position,
    setups: Both[Sequence[d.Setup]],
) -> Change:
    side = 0 if declared.new is None else 1
    rule, moves = declared[side], list(_moves(position))[::-1]
    assert rule is not None
    traces = Both(tuple(move.old for move in moves), tuple(move.new for move in moves))
    cases = each(lambda game, trace: Case(game.world, game.choices, (), trace), position.games, traces)
    old, new = each(lambda case, own: witness_of(case, own, values=clauses[0].values), cases, setups)
    when = _circumstances(declared, position)
    contrasts = [clause._replace(text=sentence(when, clause.text)) for clause in clauses[:MOST_CASES_KEPT]]
    kind: Kind = "added" if declared.old is None else "removed" if declared.new is None else "changed"
    is_staged = bool(moves or setups.new or cases.new.world.board)
    return Change(rule.name, contrasts[0].text, rule.span, kind, new, old, tuple(contrasts), True, is_staged)


def _moves(position: Position) -> Iterator[Both[Played]]:
    """Last first, with the same rolls on both sides wherever these lead to the same."""
    while (before := position.before) and (played := position.played):
        if played.old.rolls != played.new.rolls:
            for rolls in (played.new.rolls, played.old.rolls):
                alike = Both(played.old._replace(rolls=rolls), played.new._replace(rolls=rolls))
                if all(each(_leads_to, before.games, before.states, alike, position.states)):
                    played = alike
                    break
        yield played
        position = before


def _leads_to(game: Game, state: StateValues, played: Played, after: StateValues) -> bool:
    option = LegalMove(game.world.scenario.get(d.Move, played.move), played.arguments)
    with suppress(DoesNotReplay):
        return game.branches(option, state, scripted(played.rolls)).rolls.get(after) == played.rolls
    return False


def _circumstances(declared: Both[d.Declaration | None], position: Position) -> str:
    """The params, and the state that decides whether the rule applies, if there is little of it."""
    worlds = each(lambda game: game.world, position.games)
    read = {
        name for world, rule in zip(worlds, declared, strict=True) if rule for name in reads(world.scenario, rule).names
    }
    settings = [words for words in settings_words(worlds) if words.split()[0] in read]
    values = []
    for (name, indexes), at in layout(worlds.new).items() if position.depth else ():
        state = worlds.new.scenario.get(d.State, name)
        if name in read:
            element = element_name(name, indexes, [index.type for index in state.indexes], worlds.new)
            values.append(f"{element} is {show(position.states.new[at], state.type, worlds.new)}")
    if 0 < len(values) <= _MOST_VALUES_TOLD:
        return f"when {listed([*settings, *values])}"
    moment = f"after {counted(position.depth, 'move')}" if position.depth else "at the start"
    moment = "" if isinstance(declared.new, d.State) else moment
    return ", ".join(filter(None, (moment, f"when {listed(settings)}" if settings else "")))
