"""Conditions as clauses. A `not` is worked into the words."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from ruleslawyer.book.english import values
from ruleslawyer.book.english import words as w
from ruleslawyer.book.english.context import WordingContext
from ruleslawyer.book.english.pools import pool
from ruleslawyer.book.english.settled import chain, settled
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.core.declarations import Def, Param
from ruleslawyer.english import listed

_OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_MIRRORED = {"==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
_AMOUNTS = {"==": "exactly", "!=": "not exactly", "<": "less than", "<=": "at most", ">": "more than", ">=": "at least"}
_ORDER = {"<": "comes before", "<=": "comes no later than", ">": "comes after", ">=": "comes no earlier than"}


def condition(expr: e.Expr, voice: WordingContext, negated: bool = False) -> str:
    expr = settled(expr, voice)
    is_ = "is not" if negated else "is"
    match expr:
        case e.Literal(truth):
            return "this is always so" if bool(truth) != negated else "this is never so"
        case e.Not(inner):
            return condition(inner, voice, not negated)
        case e.Logic("implies", left, right):
            if negated:
                return f"{part(left, voice)}, and yet {part(right, voice, True)}"
            return f"if {part(left, voice)}, then {part(right, voice)}"
        case e.Logic(operator):
            parts = [part(each, voice, negated) for each in chain(expr, operator, voice)]
            return joined(parts, "and" if (operator == "and") != negated else "or")
        case e.Conditional(test, then, otherwise):
            first, second = part(then, voice, negated), part(otherwise, voice, negated)
            return f"if {part(test, voice)}, then {first}; otherwise {second}"
        case e.Compare():
            return _chain(expr, voice, negated)
        case e.In():
            return _among(expr, voice, negated)
        case e.Builtin("adjacent", (a, b)):
            return f"{values.operand(a, voice)} {is_} next to {values.operand(b, voice)}"
        case e.PathQuery(name, (a, b), via):
            start, goal, over = values.operand(a, voice), values.operand(b, voice), values.via(via, voice)
            if name == "connected":
                return f"there is {'no' if negated else 'a'} way from {start} to {goal}{over}"
            return f"{start} and {goal} are {'not ' if negated else ''}the two ends of a longest path{over}"
    return voice.grammar.clauses.get(type(expr), _flag)(expr, voice, negated)


def part(expr: e.Expr, voice: WordingContext, negated: bool = False) -> str:
    """The same, in brackets if it has parts of its own."""
    inner = settled(expr, voice)
    while isinstance(inner, e.Not):
        inner = inner.operand
    text = condition(expr, voice, negated)
    is_open = isinstance(inner, e.Aggregate) and text.startswith(("for ", "there "))
    return f"({text})" if is_open or isinstance(inner, e.Logic | e.Conditional) or ", otherwise " in text else text


def joined(parts: Sequence[str], word: str) -> str:
    subject = parts[0].partition(" is ")[0]
    rests = [each.removeprefix(f"{subject} is ") for each in parts]
    is_one_thing = re.fullmatch(r"the \S+( \S+)?", subject) and all(rest not in parts for rest in rests)
    is_range = all(re.fullmatch(r"(at least|at most|more than|less than) [^ ]+", rest) for rest in rests)
    is_short = all(" " not in rest for rest in rests)
    if len(parts) == 2 and is_one_thing and (is_range or is_short):
        return f"{subject} is {rests[0]} {word} {rests[1]}"
    if len(parts) == 2 and len(parts[0].split()) < 9 and "," not in parts[0]:
        return f"{parts[0]} {word} {parts[1]}"
    return f"{', '.join(parts[:-1])}, {word} {parts[-1]}" if len(parts) > 1 else parts[0]


def flag(
    name: str, owners: Sequence[str], voice: WordingContext, negated: bool, *, home: str = "", kept: bool = False
) -> str:
    """That something with a name is true of its owners. What is `kept` is a mark on the players' record."""
    term, not_ = voice.term(home or name, w.words(name)), " not" if negated else ""
    if len(owners) == 1 and not owners[0][0].isdigit() and " of " not in owners[0]:
        if verb := w.leading_verb(name):
            rest = voice.term(home or name, verb[1])
            if verb[0] == "is" and not w.is_quality(verb[1]):
                return f"{owners[0]} {'does not count' if negated else 'counts'} as {rest}"
            is_owned = verb[0] == "has" and negated and not w.is_quality(verb[1])
            return f"{owners[0]} {verb[0]}{' no' if is_owned else not_} {rest}"
        if w.is_quality(name):
            return f"{owners[0]} is{not_} {term}"
        if not kept and name.isalpha() and not name.endswith("s"):
            return f"{owners[0]} {'does not count' if negated else 'counts'} as {term}"
    whose = f" for {listed(owners)}" if owners else ""
    return f"{term} is{not_} marked{whose}" if kept else f"{term} {'does not apply' if negated else 'applies'}{whose}"


def _flag(expr: e.Expr, voice: WordingContext, negated: bool) -> str:
    match expr:
        case e.StateRef(name, indexes) | e.SetupRef(_, name, indexes):
            home = expr.setup if isinstance(expr, e.SetupRef) else ""
            return flag(name, values.owners(name, indexes, voice), voice, negated, home=home, kept=True)
        case e.Call(name, given) if isinstance(voice.scenario.by_name[name], Def):
            if expr.rolls:
                rest = values.for_arguments(name, given, voice)
                return f"the {voice.term(name)} roll{rest} {'fails' if negated else 'succeeds'}"
            return flag(name, values.arguments(name, given, voice), voice, negated)
        case e.Call(name, given):
            rest = values.for_arguments(name, given, voice)
            return f"the {voice.term(name)} table says {'no' if negated else 'yes'}{rest}"
        case e.SettingRef(name) if isinstance(voice.scenario.by_name[name], Param):
            return f"you play {'without' if negated else 'with'} {voice.term(name)}"
        case e.ConstRef(name):
            return flag(name, (), voice, negated)
        case e.Local(variable) if " is " in voice.nouns[variable]:
            return f"the {voice.nouns[variable].replace(' is ', ' is not ' if negated else ' is ', 1)}"
        case e.Local(variable):
            return f"“{voice.nouns[variable]}” {'does not apply' if negated else 'applies'}"
    return f"{values.noun_for(expr, voice)} is {'no' if negated else 'yes'}"


def _chain(expr: e.Compare, voice: WordingContext, negated: bool) -> str:
    operators, operands = expr.operators, expr.operands
    if len(operators) == 1:
        return _comparison(_OPPOSITE[operators[0]] if negated else operators[0], *operands, voice=voice)
    if len(operators) == 2 and ty.is_numeric(operands[0].type):
        # The middle is named once, since it may be a roll.
        first, second = _MIRRORED[operators[0]], str(operators[1])
        if negated:
            first, second = _OPPOSITE[first], _OPPOSITE[second]
        subject, unit, ending = _measure(operands[1], voice)
        ends = (
            f"{_AMOUNTS[op]} {_amount(end, unit, voice)}" for op, end in ((first, operands[0]), (second, operands[2]))
        )
        return f"{subject} is {listed(ends, 'or' if negated else 'and')}{ending}"
    links = [
        _comparison(_OPPOSITE[operator] if negated else operator, left, right, voice=voice)
        for operator, (left, right) in zip(operators, pairwise(operands), strict=True)
    ]
    return f"({joined(links, 'or' if negated else 'and')})"


def _measure(expr: e.Expr, voice: WordingContext) -> tuple[str, str, str]:
    """The words before an amount, its unit, and the words after it."""
    match settled(expr, voice):
        case e.Builtin("distance", (a, b)):
            return values.operand(a, voice), "inches", f" from {values.operand(b, voice)}"
        case e.Builtin("edge_distance" | "x" | "y" as name, (a,)):
            edge = {"edge_distance": "nearest", "x": "left", "y": "bottom"}[name]
            return values.operand(a, voice), "inches", f" from the {edge} edge"
        case e.PathQuery("steps", (a, b), via):
            return values.operand(a, voice), "steps", f" from {values.operand(b, voice)}{values.via(via, voice)}"
        case e.Expectation("chance"):
            return values.value(expr, voice), "chance", ""
        case e.Conditional():
            return values.operand(expr, voice), "", ""
    text = values.value(expr, voice)
    return text + ("," if ", rounded " in text and not text.endswith(")") else ""), "", ""


def _amount(expr: e.Expr, unit: str, voice: WordingContext) -> str:
    known = voice.known(expr)
    if unit == "inches":
        return values.length(expr, voice)
    if unit == "steps":
        return "1 step" if known and known.value == 1 else f"{values.operand(expr, voice)} steps"
    if unit == "chance" and known and 0 <= known.value <= 1:
        return w.chance_text(Fraction(known.value))
    return values.operand(expr, voice) if isinstance(expr, e.Conditional) else values.value(expr, voice)


def _comparison(operator: str, left: e.Expr, right: e.Expr, *, voice: WordingContext) -> str:
    left, right = settled(left, voice), settled(right, voice)
    if voice.known(left) and not voice.known(right):
        operator, left, right = _MIRRORED[operator], right, left
    known, is_ = voice.known(right), "is" if operator == "==" else "is not"
    if known and known.value is None:
        return f"{values.operand(left, voice)} {'is not' if operator == '==' else 'is'} set"
    if ty.without_none(left.type) == ty.BOOL:
        if known:
            return condition(left, voice, known.value != (operator == "=="))
        both = f"({condition(left, voice)}; {condition(right, voice)})"
        return f"{'both or neither' if operator == '==' else 'just one'} of these is so {both}"
    if not isinstance(ty.without_none(left.type), ty.NumberType | ty.RangeType | ty.DistanceType):
        return _unlike_numbers(operator, left, right, voice)
    match left:
        case e.Arithmetic("mod", number, e.Literal(2)) if known and known.value in (0, 1) and operator in ("==", "!="):
            is_odd = (known.value == 1) == (operator == "==")
            return f"{values.operand(number, voice)} is {'odd' if is_odd else 'even'}"
        case e.Builtin("exits", (tile,)) if known:
            return (
                f"{values.operand(tile, voice)} has {_AMOUNTS[operator]} {known.value} exit{'s' * (known.value != 1)}"
            )
    subject, unit, ending = _measure(left, voice)
    if unit in ("inches", "steps") and not known:
        subject, unit, ending = values.value(left, voice), "", ""
    amount = values.another(left, right, voice) if left.rolls and right.rolls else _amount(right, unit, voice)
    if operator in ("==", "!=") and not ending:
        is_player = voice.kind_of(left.type) == "player"
        return _same(subject, is_, values.fitting(right, left.type, voice) if is_player else amount)
    if known and not unit and operator in ("<=", ">="):
        return f"{subject} is {amount} or {'less' if operator == '<=' else 'more'}"
    return f"{subject} is {_AMOUNTS[operator]} {amount}{ending}"


def _same(subject: str, is_: str, other: str) -> str:
    # "Is not every stash" would say something else.
    is_general = "every " in subject or "every " in other
    return f"{subject} differs from {other}" if is_ == "is not" and is_general else f"{subject} {is_} {other}"


def _unlike_numbers(operator: str, left: e.Expr, right: e.Expr, voice: WordingContext) -> str:
    subject, other = values.operand(left, voice), values.operand(right, voice)
    is_ = "is" if operator == "==" else "is not"
    if operator in _ORDER:
        inner = ty.without_none(left.type)
        if isinstance(inner, ty.PlaceType):
            return f"{subject} {_ORDER[operator]} {other} in the list of {w.plural(voice.kind_of(inner))}"
        order = ", ".join(map(w.words, inner.members)) if isinstance(inner, ty.EnumType) else "of the board’s tiles"
        return f"{subject} {_ORDER[operator]} {other} (in the order {order})"
    if isinstance(left, e.Builtin) and left.name == "kind" and voice.known(right):
        return f"{values.operand(left.arguments[0], voice)} {is_} {w.a(other.strip('“”'))} tile"
    if ty.without_none(left.type) == ty.TILE and "every " not in subject + other:
        return f"{subject} {is_} the same tile as {other}"
    return _same(subject, is_, other)


def option(key: e.Expr | e.Interval, voice: WordingContext, unit: str = "") -> str:
    if isinstance(key, e.Expr):
        return _amount(key, unit, voice)
    if key.low and key.high:
        return f"{values.operand(key.low, voice)} to {_amount(key.high, unit, voice)}"
    end = key.low or key.high
    return f"{_amount(end, unit, voice)} or {'more' if key.low else 'less'}" if end else "anything"


def _among(expr: e.In, voice: WordingContext, negated: bool) -> str:
    subject, unit, ending = _measure(expr.subject, voice)
    options = [option(key, voice, unit) for key in expr.options]
    match settled(expr.subject, voice):
        case e.Builtin("kind", (tile,)) if all(isinstance(key, e.Literal) for key in expr.options):
            kinds = listed((name.strip("“”") for name in options), "or")
            return f"{values.operand(tile, voice)} is{' not' * negated} {w.a(kinds)} tile"
    if negated and len(options) > 1:
        return f"{subject} is neither {' nor '.join(options)}{ending}"
    return f"{subject} is{' not' * negated} {listed(options, 'or')}{ending}"


def _expectation(expr: e.Expectation, voice: WordingContext) -> str:
    if expr.name == "average":
        return f"the average of {values.operand(expr.operand, voice)}"
    return f"the chance that {part(expr.operand, voice)}"


NOUNS: dict[type[e.Expr], Callable[[Any, WordingContext], str]] = {
    e.Pool: lambda x, voice: pool(x, lambda each: values.operand(each, voice), lambda face: option(face, voice)),
    e.Expectation: _expectation,
}
