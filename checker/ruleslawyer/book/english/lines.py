"""Statements and setup steps as instructions."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from ruleslawyer.book.document import Item, Items, bullets
from ruleslawyer.book.english import words as w
from ruleslawyer.book.english.conditions import condition, flag, joined, part
from ruleslawyer.book.english.context import WordingContext
from ruleslawyer.book.english.groups import any_value, extent, member
from ruleslawyer.book.english.settled import chain, in_force, settled, verdict
from ruleslawyer.book.english.values import (
    dice_name,
    fitting,
    for_arguments,
    named,
    operand,
    owners,
    rolling,
    value,
    wording,
)
from ruleslawyer.book.marks import capitalized, sentence, unmarked
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.english import listed

Told: TypeAlias = tuple[list[Item], WordingContext]
"""Instructions, and the voice for the lines after them."""
_LONGEST_INLINE = 170


def instructions(lines: Sequence[s.Line], voice: WordingContext) -> Told:
    """Raises `KeyError` for a kind of line that has no English."""
    items: list[Item] = []
    for line in lines:
        told, voice = voice.grammar.lines[type(line)](line, voice)
        text = "" if voice.is_exact else wording(line.notes.wording, voice)
        items += [Item(text, worded_within(line, voice))] if text and told else told
    return items, voice


def worded_within(root: object, voice: WordingContext) -> list[Items]:
    """What the writer says about the lines inside something whose own wording is printed."""
    inner = [node for node in in_force(root, voice) if isinstance(node, s.Line) and node is not root]
    texts = [wording(line.notes.wording, voice) for line in inner if line.notes.wording and not isinstance(line, s.Row)]
    return [bullets(texts)] if texts else []


def clauses(conditions: Sequence[s.Condition], voice: WordingContext) -> list[str]:
    """One for each thing that must hold, ready to be joined by "and"."""
    asked = [line.test for line in conditions]
    tests = [test for each in asked for test in chain(each, "and", voice) if verdict(test, voice) is not True]
    return [(part if len(tests) > 1 else condition)(test, voice) for test in tests]


def provided(lead: str, conditions: Sequence[s.Condition], voice: WordingContext) -> list[Item]:
    """Such as "Only if A and B.", or the same over a list."""
    is_worded = not voice.is_exact and any(line.notes.wording for line in conditions)
    said = clauses(conditions, voice)
    if not is_worded and len(said) < 3 and len(unmarked("".join(said))) < _LONGEST_INLINE:
        return [Item(sentence(f"{lead} {joined(said, 'and')}"))] if said else []
    items = [
        item
        for line in conditions
        for item in (
            [Item(wording(line.notes.wording, voice))]
            if is_worded and line.notes.wording
            else [Item(sentence(condition(t, voice))) for t in chain(line.test, "and", voice) if not verdict(t, voice)]
        )
    ]
    return [Item(sentence(f"{lead}:"), [Items(items)])]


def say(text: str, voice: WordingContext) -> Told:
    return [Item(sentence(text))], voice


def under(lead: str, items: Sequence[Item]) -> Item:
    """A lone short instruction follows its lead on the same line."""
    items = items or [Item("Nothing happens.")]
    if len(items) == 1 and not items[0].blocks and len(unmarked(lead + items[0].text)) < _LONGEST_INLINE:
        return Item(f"{sentence(lead + ':')} {items[0].text}")
    return Item(sentence(f"{lead}:"), [Items(items)])


def _let(line: s.Let | s.Record, voice: WordingContext) -> Told:
    variable, rolled = line.variable, settled(line.value, voice)
    if isinstance(line, s.Record):
        noun = named(variable.name, variable.type, voice)
        after = voice.calling(variable, unmarked(noun), f"the {noun}")
    else:
        after = voice.introducing(variable, "roll" if rolled.rolls and ty.is_numeric(variable.type) else "")
    name = after.phrases[variable]
    if roll := rolling(rolled, voice):
        text = roll if name == "the roll" else f"{roll} for {name}"
    elif variable.type == ty.BOOL:
        text = f"{condition(e.Local(variable, type=ty.BOOL, span=line.span), after)} if {condition(rolled, voice)}"
    else:
        text = f"{name} is {value(rolled, voice)}"
    return say(text + (f". Roll again until {condition(line.until, after)}" if line.until else ""), after)


def _assign(line: s.Assign, voice: WordingContext) -> Told:
    target, new = value(line.target, voice), settled(line.value, voice)
    if line.target.type == ty.BOOL:
        return say(_marking(line.target, new, voice), voice)
    if line.operator != "=":
        return say(_change(line.operator[0], new, target, voice), voice)
    match new:
        case e.Arithmetic("+" | "-" as sign, old, amount) if old.span.text == line.target.span.text:
            return say(_change(sign, amount, target, voice), voice)
        case e.Builtin("min" | "max" as bound, (first, second)):
            for limit, moved in ((first, second), (second, first)):
                is_sum = isinstance(moved, e.Arithmetic) and moved.operator == ("+" if bound == "min" else "-")
                if is_sum and isinstance(moved, e.Arithmetic) and moved.left.span.text == line.target.span.text:
                    stop = f"to {'at most' if bound == 'min' else 'no less than'} {value(limit, voice)}"
                    return say(f"{_change(moved.operator, moved.right, target, voice)}, {stop}", voice)
        case e.Literal(None):
            return say(f"{target} is no longer set", voice)
    return say(f"{target} becomes {fitting(new, line.target.type, voice)}", voice)


def _change(sign: str, amount: e.Expr, target: str, voice: WordingContext) -> str:
    return f"{'raise' if sign == '+' else 'lower'} {target} by {value(amount, voice)}"


def _marking(target: e.StateRef, new: e.Expr, voice: WordingContext) -> str:
    whose = owners(target.name, target.indexes, voice)
    if isinstance(new, e.Literal):
        state = flag(target.name, whose, voice, not new.value, kept=True)
        return state.replace(" is not ", " is no longer ", 1) if not new.value else state.replace(" is ", " is now ", 1)
    if isinstance(new, e.Not) and new.operand.span.text == target.span.text:
        what = voice.term(target.name) + (f" for {listed(whose)}" if whose else "")
        return f"clear {what} if it is marked, and mark it if not"
    marking = _marking(target, e.Literal(True, type=ty.BOOL, span=new.span), voice)
    return f"{marking} if {part(new, voice)}, and otherwise it is not"


def _if(line: s.If, voice: WordingContext) -> Told:
    if (truth := verdict(line.condition, voice)) is not None:
        return instructions(line.then if truth else line.otherwise, voice)[0], voice
    items = [under(f"if {condition(line.condition, voice)}", instructions(line.then, voice)[0])]
    others = instructions(line.otherwise, voice)[0]
    first = line.otherwise[0] if len(line.otherwise) == 1 else None
    if isinstance(first, s.If) and verdict(first.condition, voice) is None and not first.notes.wording:
        items += [replace(others[0], text=f"Otherwise, i{others[0].text[1:]}"), *others[1:]]
    elif others:
        items.append(under("otherwise", others))
    return items, voice


def _for(line: s.For | s.SetupLoop, voice: WordingContext) -> Told:
    inner = voice.introducing(line.variable)
    return [under(f"for each {member(line.variable, inner)} in turn", instructions(line.body, inner)[0])], voice


def _rounds(line: s.SetupLoop, voice: WordingContext) -> Told:
    variable, type_ = line.variable, line.variable.type
    if voice.kind_of(type_) or not isinstance(type_, ty.RangeType) or len(variable.name) > 2:
        return _for(line, voice)
    inner = voice.introducing(variable, "round")
    lead = f"in each {inner.nouns[variable]} {extent(type_, voice)}"
    for target in (target for step in line.body if isinstance(step, s.Choose) for target in step.targets):
        inner = inner.calling_element(target.name, variable, f"this {named(target.name, target.type, voice)}")
    return [under(lead, instructions(line.body, inner)[0])], voice


def _target(target: s.Target, voice: WordingContext) -> str:
    noun = named(target.name, target.type, voice)
    is_this_rounds = any(name == target.name for name, _ in voice.elements)
    what = f"{'this' if is_this_rounds else 'the'} {noun}"
    match target.shape:
        case (ty.RangeType(name=None) as numbers,):
            what = f"each {noun} {extent(numbers, voice)}"
        case (_, *_):
            each = (voice.kind_of(index) or any_value(index, voice).removeprefix("a ") for index in target.shape)
            what = f"{what} of each {listed(each)}"
    if target.type == ty.BOOL and not target.shape:
        return f"whether {noun} is marked"
    if ty.without_none(target.type) in (ty.TILE, ty.POINT):
        is_plain = unmarked(noun) != w.words(target.name)
        return what if is_plain else f"{'a tile' if ty.without_none(target.type) == ty.TILE else 'a point'} for {what}"
    return f"{what} ({any_value(target.type, voice)})"


def _choose(line: s.Choose, voice: WordingContext) -> Told:
    what = listed(_target(target, voice) for target in line.targets) + ", in secret" * line.secretly
    if isinstance(line.chooser, e.Expr):
        who = fitting(line.chooser, voice.scenario.players or ty.NUMBER, voice)
        text = f"choose {what}. The choice falls to {who}" if "," in who else f"{who} chooses {what}"
    else:
        text = {"anyone": "any player chooses {}", "random": "pick {} at random", "nobody": "find {}"}[line.chooser]
        text = text.format(what)
    must = provided("make sure that", line.requires, voice)
    texts = [sentence(text), *(item.text for item in must)]
    texts.insert(1 if must and must[0].blocks else 2, "If no choice is legal, go without." if line.if_possible else "")
    return [Item(" ".join(filter(None, texts)), must[0].blocks if must else ())], voice


def _do(line: s.Do, voice: WordingContext) -> Told:
    return say(f"carry out {voice.term(line.procedure)}{for_arguments(line.procedure, line.arguments, voice)}", voice)


def key(row_key: e.Expr | e.Interval, voice: WordingContext) -> str:
    """As a table prints it: "2–4", "5 or more"."""
    if isinstance(row_key, e.Expr):
        return cell(row_key, voice)
    low, high = (operand(end, voice) if end else "" for end in (row_key.low, row_key.high))
    if low and high:
        return f"{low}–{high}" if (low + high).replace(".", "").isdigit() else f"{low} to {high}"
    return f"{low} or more" if low else f"{high} or less" if high else "anything"


def cell(expr: e.Expr, voice: WordingContext) -> str:
    known = voice.known(settled(expr, voice))
    match settled(expr, voice):
        case e.In(e.Local(), options) if all(isinstance(option, e.Literal) for option in options):
            return f"Yes for {listed(key(option, voice) for option in options)}"
        case test if test.type == ty.BOOL and not known:
            return f"Yes if {condition(test, voice)}"
    if isinstance(expr, e.Literal) and expr.span.source.text[: expr.span.start].endswith("+"):
        # The model drops a plus sign, but a modifier reads wrongly without it.
        return f"+{value(expr, voice)}"
    if known and isinstance(known.value, str):
        return voice.cell(known.value, expr.type)
    return capitalized(voice.cell(known.value, expr.type) if known else dice_name(expr, voice) or value(expr, voice))


LINES: dict[type[s.Line], Callable[[Any, WordingContext], Told]] = {
    s.Condition: lambda line, voice: (provided("it must also be so that", [line], voice), voice),
    s.Let: _let,
    s.Record: _let,
    s.Assign: _assign,
    s.If: _if,
    s.For: _for,
    s.SetupLoop: _rounds,
    s.Do: _do,
    s.Pass: lambda _, voice: ([], voice),
    s.Choose: _choose,
}
