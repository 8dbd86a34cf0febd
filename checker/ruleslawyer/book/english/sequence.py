"""Statements that move pieces or pause, and the lines of `play:`, as instructions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from ruleslawyer.book.document import Item
from ruleslawyer.book.english import lines as plain
from ruleslawyer.book.english import words as w
from ruleslawyer.book.english.conditions import condition, flag, part
from ruleslawyer.book.english.context import WordingContext
from ruleslawyer.book.english.groups import member
from ruleslawyer.book.english.pieces import at, group
from ruleslawyer.book.english.values import fitting, operand, value
from ruleslawyer.book.marks import sentence, strong
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.core.declarations import written_name
from ruleslawyer.core.statements import Line
from ruleslawyer.english import listed
from ruleslawyer.model import statements as m
from ruleslawyer.model.catalogue import runs_of
from ruleslawyer.model.expressions import Group, PileOf, PlaceOf


def player(expr: e.Expr, voice: WordingContext) -> str:
    return fitting(expr, voice.scenario.players or ty.NUMBER, voice)


def _things(things: e.Expr | Group | m.Some, voice: WordingContext) -> str:
    if isinstance(things, e.Expr):
        return value(things, voice)
    if isinstance(things, Group) and len(runs := runs_of(things.it.type)) == 1 == runs[0].most:
        return f"the {group(things, voice, many=False)}"
    if isinstance(things, Group):
        return f"all {group(things, voice)}"
    if things.count is None:
        return f"any number of {group(things.group, voice)}"
    if known := voice.known(things.count):
        return f"{w.cardinal(known.value)} {group(things.group, voice, many=known.value != 1)}"
    return f"as many {group(things.group, voice)} as {operand(things.count, voice)}"


def _set_field(line: m.SetField, voice: WordingContext) -> plain.Told:
    target = value(line.target, voice)
    if line.target.type == ty.BOOL:
        whose = [operand(line.target.piece, voice)]
        if isinstance(line.value, e.Literal):
            state = flag(line.target.name, whose, voice, not line.value.value, kept=True)
            return plain.say(
                state.replace(*((" is ", " is now ") if line.value.value else (" is not ", " is no longer ")), 1), voice
            )
        marked = flag(line.target.name, whose, voice, False, kept=True)
        return plain.say(f"{marked} if {part(line.value, voice)}, and otherwise it is not", voice)
    if line.operator == "=":
        return plain.say(f"{target} becomes {fitting(line.value, line.target.type, voice)}", voice)
    return plain.say(f"{'raise' if line.operator == '+=' else 'lower'} {target} by {value(line.value, voice)}", voice)


def _relocate(line: m.Relocate, voice: WordingContext) -> plain.Told:
    what, first = _things(line.things, voice), line.places[0]
    what = f"{what}’s {w.words(line.part)}" if line.part else what
    if voice.are_pieces(first.type):
        return plain.say(f"{value(first, voice)} takes {what}", voice)
    places = [at(x, voice) if isinstance(x, PlaceOf) and not x.part else value(x, voice) for x in line.places]
    return plain.say(f"move {what} to {listed(places)}", voice)


def _by(chooser: m.Chooser, verb: str, what: str, voice: WordingContext) -> str:
    if isinstance(chooser, e.Expr):
        return f"{player(chooser, voice)} {verb}s {what}"
    forms = {"anyone": "any player {}s {}", "random": "{} {} at random", "host": "the main rules {} {}"}
    return forms.get(chooser, "{} {}").format(verb, what)


def _with_demands(text: str, demands: Sequence[Item], if_possible: bool) -> list[Item]:
    told = [sentence(text), *(item.text for item in demands), *["If there is no way, go without."] * if_possible]
    return [Item(" ".join(told), [block for item in demands for block in item.blocks])]


def _choice(line: m.Choice, voice: WordingContext) -> plain.Told:
    inner = voice.introducing_all(line.tried)
    what = listed(w.a(member(each, inner)) for each in line.tried) + ", in secret" * line.secretly
    text = _by(line.chooser, "choose", what, voice)
    told = _with_demands(text, plain.provided("make sure that", line.requires, inner), line.if_possible)
    for tried, kept in zip(line.tried, line.kept, strict=True):
        voice = voice.calling(kept, inner.nouns[tried], inner.phrases[tried])
    return told, voice


def _reveal(line: m.Reveal, voice: WordingContext) -> plain.Told:
    match line.secret:
        case PileOf(name, e.Literal(None)):
            what = f"every player’s {w.words(name)}"
        case e.StateRef(name, ()) | e.SetupRef(_, name, ()):
            what = f"the {w.words(written_name(name))}"
        case secret:
            what = value(secret, voice)
    return plain.say(f"show {what} to all the players", voice)


def _in_order(order: m.TurnOrder | None, voice: WordingContext) -> str:
    if order is None:
        return ""
    return (
        f", beginning with {player(order.value, voice)}"
        if order.word == "from"
        else f", in {value(order.value, voice)}"
    )


def _deploy(line: m.Deploy, voice: WordingContext) -> plain.Told:
    what = f"{_things(line.things, voice)} {at(line.place, voice) if line.place else 'on the table'}"
    if isinstance(placer := line.placer, m.TakingTurns):
        text = f"take turns to place {what}, {w.cardinal(placer.at_a_time)} at a time{_in_order(placer.order, voice)}"
    else:
        text = _by(placer, "place", what, voice)
    inner = voice.introducing(line.it)
    demands = plain.provided(f"for each {inner.nouns[line.it]}, make sure that", line.requires, inner)
    demands += plain.provided("when all are placed, it must be so that", line.at_last, inner)
    return _with_demands(text, demands, line.if_possible), voice


def _block(lead: str, body: Sequence[Line], voice: WordingContext, first: Sequence[Item] = ()) -> list[Item]:
    return [plain.under(lead, [*first, *plain.instructions(body, voice)[0]])]


def _for_each(line: m.ForEach, voice: WordingContext) -> plain.Told:
    inner, members = voice.introducing(line.variable), line.members
    if isinstance(members, Group):
        return _block(f"for each {group(members, voice, many=False)}", line.body, inner), voice
    return _block(f"for each {member(line.variable, inner)}, in {value(members, voice)}", line.body, inner), voice


def _rounds(line: m.Rounds, voice: WordingContext) -> plain.Told:
    known = voice.known(line.count) if line.count else None
    many = f"{known.value} round{'s' * (known.value != 1)}" if known else "round after round"
    many = f"as many rounds as {operand(line.count, voice)}" if line.count and not known else many
    return _block(f"play {many}. In each", line.body, voice), voice


def _turns(line: m.Turns, voice: WordingContext) -> plain.Told:
    only = plain.provided("the turn is skipped unless", line.when, voice)
    return _block(f"each player takes a turn{_in_order(line.order, voice)}", line.body, voice, only), voice


def _phase(line: m.Phase, voice: WordingContext) -> plain.Told:
    who = player(line.player, voice) if line.player else "the active player"
    how = {
        "plain": f"{who} takes any of its actions, and then ends it",
        "once": f"{who} takes one of its actions",
        "alternating": "the players take one of its actions each, in turn, until nobody can"
        + (f". {sentence(f'{who} begins')}" if line.player else ""),
    }[line.pace]
    return [Item(f"{strong(w.title(line.name) + ' phase.')} {sentence(how)}")], voice


def _step(line: m.Step, voice: WordingContext) -> plain.Told:
    name = strong(w.title(line.name))
    return (_block(name, line.body, voice) if line.body else [Item(f"{name}.")]), voice


LINES: dict[type[Line], Callable[[Any, WordingContext], plain.Told]] = {
    m.SetField: _set_field,
    m.Spend: lambda line, voice: plain.instructions([replace(line.taking, notes=line.notes)], voice),
    m.Relocate: _relocate,
    m.Remove: lambda line, voice: plain.say(f"remove {_things(line.things, voice)} from the game", voice),
    m.Choice: _choice,
    m.Deploy: _deploy,
    m.Reveal: _reveal,
    m.ForEach: _for_each,
    m.While: lambda line, voice: (_block(f"as long as {condition(line.condition, voice)}", line.body, voice), voice),
    m.End: lambda _, voice: plain.say("the game ends", voice),
    m.Rounds: _rounds,
    m.Turns: _turns,
    m.Phase: _phase,
    m.Step: _step,
}
