"""Expressions as noun phrases. Brackets stand wherever the words alone could be grouped in two ways."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ruleslawyer.book.english import words as w
from ruleslawyer.book.english.context import WordingContext
from ruleslawyer.book.english.settled import settled
from ruleslawyer.book.marks import marked, typed, unmarked
from ruleslawyer.builtins.table import BUILT_INS
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.core.declarations import Def, Reading, Setup, State, Table
from ruleslawyer.core.notes import Wording
from ruleslawyer.core.statements import Choose, Record, SetupLoop, SetupStep
from ruleslawyer.english import listed

_SHARES = {2: "half of", 3: "a third of", 4: "a quarter of"}
_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}


def value(expr: e.Expr, voice: WordingContext) -> str:
    """Raises `KeyError` for a kind of expression that has no English."""
    expr = settled(expr, voice)
    if known := _plain_value(expr, voice):
        return voice.literal(known.value, expr.type)
    return noun_for(expr, voice)


def noun_for(expr: e.Expr, voice: WordingContext) -> str:
    return voice.grammar.nouns[type(expr)](expr, voice)


def _plain_value(expr: e.Expr, voice: WordingContext) -> e.Literal | None:
    if expr.type == ty.DISTANCE:
        return None
    is_fraction = isinstance(expr, e.Arithmetic) and expr.operator == "/" and isinstance(expr.left, e.Literal)
    is_negative = isinstance(expr, e.Builtin) and expr.name == "negate" and isinstance(expr.arguments[0], e.Literal)
    is_plain = isinstance(expr, e.Literal) or is_fraction or is_negative
    return voice.known(expr) if is_plain or not voice.names_constants else None


def operand(expr: e.Expr, voice: WordingContext) -> str:
    """The same, in brackets if words that follow could be taken as part of it."""
    expr = settled(expr, voice)
    match expr:
        case _ if _plain_value(expr, voice):
            is_open = False
        case e.Builtin(name=name):
            is_open = name in ("min", "max", "abs", "floor", "ceil", "negate")
        case e.Call(arguments=arguments) | e.Column(row=e.Call(arguments=arguments)):
            is_open = any(ty.is_numeric(x.type) and not voice.kind_of(x.type) for x in arguments[-1:])
        case _:
            is_open = isinstance(
                expr, e.Arithmetic | e.Conditional | e.Aggregate | e.Expectation | e.Logic | e.Compare | e.In | e.Not
            )
    return f"({value(expr, voice)})" if is_open else value(expr, voice)


def another(first: e.Expr, second: e.Expr, voice: WordingContext) -> str:
    """The second of two operands. The same dice twice are two rolls."""
    text = operand(second, voice)
    return f"another {text[2:]}" if second.rolls and text.startswith("a ") and text == operand(first, voice) else text


def fitting(expr: e.Expr, type_: ty.Type, voice: WordingContext) -> str:
    """A value where one of that type is due, so that a 2 may be "player 2" and `none` may be "nobody"."""
    known = voice.known(expr)
    if known and voice.kind_of(type_) == "player":
        return voice.literal(known.value, type_)
    if known and isinstance(type_, ty.RangeType) and type_.name:
        return f"{voice.kind_of(type_)} {value(expr, voice)}"
    expr = settled(expr, voice)
    if isinstance(expr, e.Conditional):
        return _conditional(expr, voice, lambda branch: fitting(branch, type_, voice))
    return value(expr, voice)


def length(expr: e.Expr, voice: WordingContext) -> str:
    known = voice.known(expr)
    return w.inches(known.value) if known else f"as many inches as {operand(expr, voice)}"


def wording(written: Wording | None, voice: WordingContext) -> str:
    """A writer's text with its constants filled in. Only blank lines survive as breaks, as `\\n`."""
    parts = (
        [typed(part) if isinstance(part, str) else _printed(part, voice) for part in written.parts] if written else []
    )
    lines = "\n".join(line.strip() for line in "".join(parts).split("\n"))
    return "\n".join(" ".join(block.split("\n")).strip() for block in lines.split("\n\n") if block.strip())


def _printed(expr: e.Expr, voice: WordingContext) -> str:
    known = voice.known(expr, deeply=True)
    return voice.cell(known.value, expr.type) if known else value(expr, voice)


def named(name: str, type_: ty.Type, voice: WordingContext, home: str = "") -> str:
    """Without its article. A name that is no noun gets one: "crossed count", "first point"."""
    term = voice.term(home or name, w.words(name))
    if w.is_plural(name) and ty.is_numeric(ty.without_none(type_)):
        return f"number of {term}"
    if type_ != ty.BOOL and (w.is_quality(name) or w.is_ordinal(name)):
        return f"{term} {voice.kind_of(type_) or ('number' if w.is_ordinal(name) else 'count')}"
    return term


def index_types(name: str, voice: WordingContext) -> Sequence[ty.Type]:
    """Of a state or a setup variable."""
    declared = voice.scenario.by_name.get(name)
    if isinstance(declared, State):
        return [index.type for index in declared.indexes]
    return next(types for setup in voice.scenario.all(Setup) for n, types in _chosen(setup.steps, ()) if n == name)


def _chosen(steps: Sequence[SetupStep], outer: tuple[ty.Type, ...]) -> Iterator[tuple[str, tuple[ty.Type, ...]]]:
    for step in steps:
        if isinstance(step, SetupLoop):
            yield from _chosen(step.body, (*outer, step.variable.type))
        elif isinstance(step, Choose):
            yield from ((target.name, outer + target.shape) for target in step.targets)
        elif isinstance(step, Record):
            yield step.variable.name, ()


def owners(name: str, indexes: Sequence[e.Expr], voice: WordingContext) -> list[str]:
    types = index_types(name, voice)
    return [
        fitting(index, type_, voice) if voice.kind_of(type_) else operand(index, voice)
        for index, type_ in zip(indexes, types, strict=True)
    ]


def element(noun: str, owned_by: Sequence[str], types: Sequence[ty.Type], voice: WordingContext) -> str:
    """Such as "the turn", "stash 2" or "the fighter’s load"."""
    if not owned_by:
        return f"the {noun}"
    if len(owned_by) > 1:
        return f"the {noun} for {listed(owned_by)}"
    owned_by = [owned_by[0].strip("“”")]
    if voice.kind_of(types[0]) == unmarked(noun) and owned_by[0][-1].isdigit():
        return owned_by[0]
    if not voice.kind_of(types[0]):
        return f"{noun} {owned_by[0]}" if " " not in owned_by[0] else f"the {noun} for {owned_by[0]}"
    is_short = len(owned_by[0].split()) <= 3 and "’s" not in owned_by[0]
    return f"{owned_by[0]}’s {noun}" if is_short else f"the {noun} of {owned_by[0]}"


def reference(expr: e.StateRef | e.SetupRef, voice: WordingContext) -> str:
    match expr.indexes:
        case (e.Local(variable),) if (expr.name, variable) in voice.elements:
            return voice.elements[expr.name, variable]
    noun = named(expr.name, expr.type, voice, expr.setup if isinstance(expr, e.SetupRef) else "")
    return element(noun, owners(expr.name, expr.indexes, voice), index_types(expr.name, voice), voice)


def arguments(name: str, given: Sequence[e.Expr], voice: WordingContext) -> list[str]:
    parameters: Sequence[e.Variable] = getattr(voice.scenario.by_name[name], "parameters", ())
    told = []
    for argument, parameter in zip(given, parameters, strict=True):
        if voice.kind_of(parameter.type):
            told.append(fitting(argument, parameter.type, voice))
            continue
        text, noun = operand(argument, voice), w.words(parameter.name)
        is_bare = len(parameter.name) <= 2 or noun in text or argument.type == ty.BOOL
        if is_bare or not voice.known(argument):
            told.append(text)
        else:
            told.append(f"{text} {noun}" if w.is_quality(noun) or w.is_plural(noun) else f"{w.a(noun)} of {text}")
    return told


def for_arguments(name: str, given: Sequence[e.Expr], voice: WordingContext) -> str:
    return f" for {listed(arguments(name, given, voice))}" if given else ""


def _call(expr: e.Call, voice: WordingContext) -> str:
    callee, rest = voice.scenario.by_name[expr.name], for_arguments(expr.name, expr.arguments, voice)
    if isinstance(callee, Table):
        rolls = callee.subject is not None and callee.subject.rolls
        return f"the result {'of a roll on' if rolls else 'from'} the {voice.term(expr.name)} table{rest}"
    if expr.type == ty.BOOL:
        return whether(expr, voice)
    rolls = isinstance(callee, Def) and any(x.rolls for x in (callee.result, *(let.value for let in callee.lets)))
    if rolls and expr.name.endswith("roll"):
        return f"a new {voice.term(expr.name)}{rest}"
    return f"{'a new roll for ' if rolls else ''}the {named(expr.name, expr.type, voice)}{rest}"


def _column(expr: e.Column, voice: WordingContext) -> str:
    row = settled(expr.row, voice)
    row_type = ty.without_none(row.type)
    assert isinstance(row_type, ty.RowType)
    column = marked(w.words(row_type.columns[expr.position][0]), "term")
    return f"the {column} entry in {value(row, voice).removeprefix('the result from ')}"


def _constant(expr: e.ConstRef | e.SettingRef, voice: WordingContext) -> str:
    if isinstance(voice.scenario.by_name[expr.name], Reading):
        return f"your answer on {voice.term(expr.name)}"
    known = voice.known(expr)
    figure = f" ({voice.literal(known.value, expr.type)})" if known else ""
    return f"the {named(expr.name, expr.type, voice)}{figure}"


def whether(expr: e.Expr, voice: WordingContext) -> str:
    return f"whether {voice.grammar.condition(expr, voice)}"


def _conditional(expr: e.Conditional, voice: WordingContext, tell: Callable[[e.Expr], str] | None = None) -> str:
    tell = tell or (lambda branch: value(branch, voice))
    then = tell(expr.then)
    if then == tell(expr.otherwise) and not expr.condition.rolls:
        return then
    then = f"({then})" if isinstance(settled(expr.then, voice), e.Conditional) else then
    return f"{then} if {voice.grammar.condition(expr.condition, voice)}, otherwise {tell(expr.otherwise)}"


def _arithmetic(expr: e.Arithmetic, voice: WordingContext) -> str:
    left, right = operand(expr.left, voice), another(expr.left, expr.right, voice)
    if expr.operator == "mod":
        return f"the remainder when {left} is divided by {right}"
    if expr.operator == "*" and "2" in (left, right):
        return f"twice {right if left == '2' else left}"
    if expr.operator == "/" and right in map(str, _SHARES):
        return f"{_SHARES[int(right)]} {left}"
    first = settled(expr.left, voice)
    if expr.operator in "+-" and isinstance(first, e.Arithmetic) and first.operator in "+-":
        left = value(first, voice)
    return f"{left} {_OPERATORS[expr.operator]} {right}"


def _builtin(expr: e.Builtin, voice: WordingContext) -> str:
    told = [operand(argument, voice) for argument in expr.arguments]
    first = settled(expr.arguments[0], voice)
    match expr.name:
        case "min" | "max":
            degree = "er" if len(told) == 2 else "est"
            return f"the {'low' if expr.name == 'min' else 'high'}{degree} of {listed(told)}"
        case "abs" if isinstance(first, e.Arithmetic) and first.operator == "-":
            return f"the difference between {operand(first.left, voice)} and {another(first.left, first.right, voice)}"
        case "floor" | "ceil":
            return f"{value(first, voice)}, rounded {'down' if expr.name == 'floor' else 'up'}"
        case "point":
            return f"the point {length(first, voice)} across and {length(expr.arguments[1], voice)} up"
        case "adjacent":
            return whether(expr, voice)
    return BUILT_INS[expr.name].wording.format(*told)


def via(name: str | None, voice: WordingContext) -> str:
    if name is None:
        return ""
    return f" over {voice.term(name)} tiles" if w.is_quality(name) else f" over tiles that count as {voice.term(name)}"


def _path(expr: e.PathQuery, voice: WordingContext) -> str:
    if expr.type == ty.BOOL:
        return whether(expr, voice)
    ends = (operand(end, voice) for end in expr.arguments)
    return BUILT_INS[expr.name].wording.format(*ends, via=via(expr.via, voice))


def dice_name(expr: e.Expr, voice: WordingContext) -> str | None:
    """Such as "D6" or "2D6", where the dice are that simple."""
    if isinstance(expr, e.TensAndUnits):
        return "D66"
    if isinstance(expr, e.Dice) and expr.keep is None:
        count, sides = voice.known(expr.count), voice.known(expr.sides)
        return f"{'' if count.value == 1 else count.value}D{sides.value}" if count and sides else None
    return None


def rolling(expr: e.Expr, voice: WordingContext) -> str | None:
    """Such as "roll a D6" or "roll 2D6", where the dice are that simple."""
    dice = dice_name(expr, voice)
    return dice and f"roll {w.a(dice) if dice[0] == 'D' else dice}"


def _dice(expr: e.Dice, voice: WordingContext) -> str:
    if name := dice_name(expr, voice):
        return w.a(f"{name} roll")
    count, sides = voice.known(expr.count), voice.known(expr.sides)
    die = f"D{sides.value}" if sides else f"dice with {operand(expr.sides, voice)} sides"
    pool = f"{count.value}{die}" if count and sides else f"as many {die} as {operand(expr.count, voice)}"
    if expr.keep is None:
        return f"a roll of {pool}"
    kept, end = operand(expr.keep, voice), "lowest" if expr.lowest else "highest"
    return f"the {end} die of {pool}" if kept == "1" else f"the total of the {end} {kept} of {pool}"


NOUNS: dict[type[e.Expr], Callable[[Any, WordingContext], str]] = {
    **dict.fromkeys((e.Not, e.Logic, e.Compare, e.In), whether),
    e.Literal: lambda x, voice: voice.literal(x.value, x.type),
    e.Local: lambda x, voice: voice.phrases[x.variable],
    e.ConstRef: _constant,
    e.SettingRef: _constant,
    e.StateRef: reference,
    e.SetupRef: reference,
    e.Call: _call,
    e.Column: _column,
    e.Present: lambda x, voice: value(x.operand, voice),
    e.Conditional: _conditional,
    e.Arithmetic: _arithmetic,
    e.Builtin: _builtin,
    e.PathQuery: _path,
    e.Dice: _dice,
    e.TensAndUnits: lambda _, __: "a D66 roll",
}
