"""Types, and what is said of all, some or the total of their members."""

from collections.abc import Callable, Sequence
from typing import Any

from ruleslawyer.book.english import conditions, values
from ruleslawyer.book.english import words as w
from ruleslawyer.book.english.context import WordingContext
from ruleslawyer.book.english.settled import settled, verdict
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.core.reads import walk
from ruleslawyer.english import listed


def extent(type_: ty.RangeType, voice: WordingContext) -> str:
    return f"from {values.operand(type_.low, voice)} to {values.value(type_.high, voice)}"


def any_value(type_: ty.Type, voice: WordingContext) -> str:
    """What a type allows: "a number from 1 to 6", "open or partial"."""
    match type_:
        case ty.OptionalType(inner):
            return f"{any_value(inner, voice)}, or {voice.literal(None, type_)}"
        case ty.BoolType():
            return "yes or no"
        case ty.EnumType(members=members):
            return listed((voice.literal(n, type_) for n in range(len(members))), "or")
        case ty.RangeType(low, high, real=False) if (a := voice.known(low)) and (b := voice.known(high)):
            if b.value - a.value == 1:
                return f"{a.value} or {b.value}"
            return f"{w.a(voice.kind_of(type_) or 'number')} {extent(type_, voice)}"
        case ty.RangeType():
            return f"{'any number' if type_.real else w.a(voice.kind_of(type_) or 'number')} {extent(type_, voice)}"
        case ty.PointType():
            return "a point on the table"
        case ty.TileType() | ty.PlaceType() | ty.OrderType():
            return w.a(voice.kind_of(type_))
        case ty.NumberType():
            return "a number"
    raise TypeError(f"Nothing can be declared as {type_}.")


def member(variable: e.Variable, voice: WordingContext, *, many: bool = False) -> str:
    """Without an article, and with its range where the noun does not imply it: "fighter", "number N from 1 to 3"."""
    noun, type_ = voice.nouns[variable], ty.without_none(variable.type)
    if type_ == ty.BOOL:
        return f"answer{'s' * many}, yes or no, for {noun if voice.is_letter(variable) else f'“{noun}”'}"
    shown = f"number{'s' * many} {noun}" if voice.is_letter(variable) else w.plural(noun) if many else noun
    kind = voice.kind_of(type_)
    if isinstance(type_, ty.RangeType) and not kind:
        return f"{shown} {extent(type_, voice)}"
    return shown if kind in noun else f"{shown} {kind}" if kind == "tile" and not many else f"{shown} ({w.a(kind)})"


def _over(
    expr: e.Aggregate, voice: WordingContext, *, many: bool = False
) -> tuple[list[str], list[e.Expr], WordingContext]:
    """The members that a generator goes through, and the conditions that those words do not already state."""
    members, tests = [], []
    for clause in expr.clauses:
        outer, variable = voice, clause.variable
        voice = voice.introducing(variable)
        members.append(member(variable, voice, many=many))
        if clause.condition and not _is_other(clause, voice, outer):
            tests.append(clause.condition)
    return members, tests, voice


def _is_other(clause: e.Clause, voice: WordingContext, outer: WordingContext) -> bool:
    """Whether "every other fighter" says all that `if g != f` does."""
    match clause.condition:
        case e.Compare(("!=",), (e.Local(a), e.Local(b))) if clause.variable in (a, b):
            rival = b if a is clause.variable else a
            return voice.nouns[clause.variable] == f"other {outer.nouns.get(rival)}"
    return False


def _where(tests: Sequence[e.Expr], voice: WordingContext) -> str:
    return f" for which {conditions.joined([conditions.part(test, voice) for test in tests], 'and')}" if tests else ""


def _quantified(expr: e.Aggregate, voice: WordingContext, negated: bool) -> str:
    if not negated and (direct := _in_place(expr, voice)):
        return direct
    members, tests, inner = _over(expr, voice)
    if expr.name == "all" and not negated:
        every = f"every {' and every '.join(members)}{_where(tests, inner)}"
        return f"for {every}, {conditions.condition(expr.element, inner)}"
    said = [*(conditions.part(test, inner) for test in tests), conditions.part(expr.element, inner, expr.name == "all")]
    some = listed(map(w.a, members)) if expr.name == "all" or not negated else f"no {' and '.join(members)}"
    if rest := _predicate(said, expr, inner):
        return f"{some.replace('a ', 'some ', 1) if some.startswith('a ') else some} is {rest}"
    return f"there is {some} for which {conditions.joined(said, 'and')}"


def _predicate(said: Sequence[str], expr: e.Aggregate, voice: WordingContext) -> str:
    """Of "the fighter is pinned", the last word; nothing where the clause has another shape."""
    subject = voice.phrases[expr.clauses[0].variable]
    rest = said[0].removeprefix(f"{subject} is ")
    return rest if len(said) == len(expr.clauses) == 1 and rest != said[0] and subject not in rest else ""


def _in_place(expr: e.Aggregate, voice: WordingContext) -> str:
    """Such as "the stash is 3 steps from every earlier stash", where the variable is used once, in a plain test."""
    element, clause = settled(expr.element, voice), expr.clauses[0]
    variable, nodes = clause.variable, list(walk(element))
    uses = sum(isinstance(node, e.Local) and node.variable is variable for node in nodes)
    is_nested = any(isinstance(node, e.Aggregate | e.Not | e.Logic | e.Conditional | e.Arithmetic) for node in nodes)
    if len(expr.clauses) > 1 or uses != 1 or is_nested or element.rolls:
        return ""
    word, inner = "every" if expr.name == "all" else "some", voice.introducing(variable)
    if voice.kind_of(variable.type) and (clause.condition is None or _is_other(clause, inner, voice)):
        noun = inner.nouns[variable]
        text = conditions.condition(element, inner.calling(variable, noun, f"{word} {noun}"))
        return "" if " not " in text else text
    for node in nodes:
        match node:
            case e.SetupRef(setup, name, (e.Local(index),)) if index is variable and node.type != ty.BOOL:
                if (which := _which(clause, name, voice)) is not None:
                    phrase = f"{word} {which}{values.named(name, node.type, voice, setup)}"
                    text = conditions.condition(element, inner.calling_element(name, variable, phrase))
                    return "" if " not " in text else text
    return ""


def _which(clause: e.Clause, name: str, voice: WordingContext) -> str | None:
    """Nothing for all of a list, "earlier " for those before this round's, and `None` for any other part of it."""
    own, whole = clause.variable.type, values.index_types(name, voice)[0]
    if clause.condition or not isinstance(own, ty.RangeType) or not isinstance(whole, ty.RangeType):
        return None
    if own.low.span.text != whole.low.span.text:
        return None
    match own.high:
        case e.Arithmetic("-", e.Local(current), e.Literal(1)) if (name, current) in voice.elements:
            return "earlier "
    return "" if own.high.span.text == whole.high.span.text else None


def _total(expr: e.Aggregate, voice: WordingContext) -> str:
    members, tests, inner = _over(expr, voice, many=expr.name == "count")
    if expr.name == "count":
        said = [conditions.part(test, inner) for test in (*tests, expr.element) if not verdict(test, inner)]
        if not said and len(members) == 1:
            return f"the number of {members[0]}"
        said = said or ["nothing else is asked"]
        if rest := _predicate(said, expr, inner):
            return f"the number of {members[0]} that are {rest}"
        counted = members[0] if len(members) == 1 else f"combinations of {listed(members)}"
        return f"the number of {counted} for which {conditions.joined(said, 'and')}"
    word = {"sum": "total", "min": "lowest", "max": "highest"}[expr.name]
    over = f"every {' and every '.join(members)}{_where(tests, inner)}"
    return f"the {word}, over {over}, of {values.operand(expr.element, inner)}"


CLAUSES: dict[type[e.Expr], Callable[[Any, WordingContext, bool], str]] = {e.Aggregate: _quantified}
NOUNS: dict[type[e.Expr], Callable[[Any, WordingContext], str]] = {
    e.Aggregate: lambda x, voice: values.whether(x, voice) if x.type == ty.BOOL else _total(x, voice),
}
