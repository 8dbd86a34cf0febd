"""Leaving out what a settled reading or a pinned param rules out, so that players read only the rule in force."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ruleslawyer.book.english.context import WordingContext
from ruleslawyer.core import expressions as e
from ruleslawyer.core.declarations import Def
from ruleslawyer.core.reads import reads, walk
from ruleslawyer.core.statements import Condition, If, Line
from ruleslawyer.core.types import BOOL

_LONGEST_SPELT_OUT = 40


def settled(expr: e.Expr, voice: WordingContext) -> e.Expr:
    match expr:
        case e.Present(operand):
            return settled(operand, voice)
        case e.Conditional(condition, then, otherwise) if (truth := verdict(condition, voice)) is not None:
            return settled(then if truth else otherwise, voice)
        case e.Conditional(_, then, e.Fail()):
            return settled(then, voice)
        case e.Call(name, ()) if short := _short_test(name, voice):
            return settled(short, voice)
        case e.Not(operand):
            inner = settled(operand, voice)
            return _truth(not inner.value, expr) if isinstance(inner, e.Literal) else replace(expr, operand=inner)
        case e.Logic():
            return _logic(expr, settled(expr.left, voice), settled(expr.right, voice))
    if expr.type == BOOL and (known := voice.known(expr)):
        is_choice = any(name in voice.world.settings or _is_settled(name, voice) for name in _read(expr, voice))
        return known if is_choice or not voice.names_constants else expr
    return expr


def _short_test(name: str, voice: WordingContext) -> e.Expr | None:
    """What a def stands for, where that is one comparison, and so says more than its name."""
    match voice.scenario.by_name[name]:
        case Def(given=(), lets=(), result=e.Compare() | e.In() as test) if not test.rolls:
            return test if len(test.span.text) <= _LONGEST_SPELT_OUT else None
    return None


def _read(expr: e.Expr, voice: WordingContext) -> frozenset[str]:
    return reads(voice.scenario, expr).names


def _is_settled(name: str, voice: WordingContext) -> bool:
    return getattr(voice.scenario.by_name.get(name), "settled", None) is not None


def _truth(value: bool, like: e.Expr) -> e.Literal:
    return e.Literal(value, type=BOOL, span=like.span)


def _logic(expr: e.Logic, left: e.Expr, right: e.Expr) -> e.Expr:
    deciding = expr.operator != "and"
    if isinstance(left, e.Literal):
        return _truth(deciding, expr) if left.value == (expr.operator == "or") else right
    if isinstance(right, e.Literal):
        if right.value == deciding:
            return right
        return e.Not(left, type=BOOL, span=expr.span) if expr.operator == "implies" else left
    return replace(expr, left=left, right=right)


def verdict(expr: e.Expr, voice: WordingContext) -> bool | None:
    """True or false where that is already decided."""
    result = settled(expr, voice)
    return bool(result.value) if isinstance(result, e.Literal) else None


def is_ruled_out(conditions: Sequence[Condition], voice: WordingContext) -> bool:
    return any(verdict(condition.test, voice) is False for condition in conditions)


def in_force(root: object, voice: WordingContext) -> Iterator[object]:
    """As `walk`, but without the branches that are ruled out."""
    dead: set[int] = set()
    for node in walk(root):
        if id(node) in dead:
            continue
        yield node
        if isinstance(node, e.Conditional | If) and (truth := verdict(node.condition, voice)) is not None:
            branch = node.otherwise if truth else node.then
            dead.update(id(inner) for inner in walk(branch) if isinstance(inner, e.Expr | Line))


def chain(expr: e.Expr, operator: str, voice: WordingContext) -> Iterator[e.Expr]:
    """The parts of `a and b and c`, or of `a or b or c`."""
    expr = settled(expr, voice)
    if isinstance(expr, e.Logic) and expr.operator == operator:
        yield from chain(expr.left, operator, voice)
        yield from chain(expr.right, operator, voice)
    else:
        yield expr
