"""Why a condition came out as it did: the values of the parts that decided it."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice

from ruleslawyer.core import expressions as e
from ruleslawyer.core.reads import walk
from ruleslawyer.core.types import BOOL, is_numeric
from ruleslawyer.english import listed
from ruleslawyer.interpreter.configuration import Frame
from ruleslawyer.interpreter.evaluate import elements, evaluate
from ruleslawyer.interpreter.values import number_text, show, show_variables
from ruleslawyer.values.faults import Fault
from ruleslawyer.values.numbers import Distance, exact

_MOST_TOLD = 5


def reasons(test: e.Expr, frame: Frame, written: object) -> list[str]:
    """One sentence, or none where there is nothing to add. It names only what stands in `written`."""
    try:
        own = list(walk(written))
        clauses = (text for node, text in _deciding(test, frame) if _is_written(node, own))
        told = list(dict.fromkeys(islice(clauses, _MOST_TOLD)))
    except Fault:
        return []
    return [f"Here {listed(told)}."] if told else []


def _is_written(expr: e.Expr, own: Sequence[object]) -> bool:
    """What lowering adds has the span of something written, though it may mean something else: a piece's place."""
    same = (node for node in own if isinstance(node, e.Expr) and node.span == expr.span)
    if isinstance(expr, e.Aggregate) and expr.type == BOOL:
        return any(isinstance(node, e.Aggregate) for node in same)
    return any(node.type == expr.type or (is_numeric(node.type) and is_numeric(expr.type)) for node in same)


def _deciding(test: e.Expr, frame: Frame) -> Iterator[tuple[e.Expr, str]]:
    match test:
        case e.Not(operand):
            yield from _deciding(operand, frame)
        case e.Logic(operator, left, right):
            is_settled_by_left = evaluate(left, frame) == (operator == "or")
            if is_settled_by_left or evaluate(right, frame) == (operator == "and"):
                yield from _deciding(left, frame)
            if not is_settled_by_left:
                yield from _deciding(right, frame)
        case e.Conditional(condition, then, otherwise):
            yield from _deciding(then if evaluate(condition, frame) else otherwise, frame)
        case e.Aggregate("all" | "any" as name, element, clauses):
            for inner in elements(clauses, frame):
                if evaluate(element, inner) == (name == "any"):
                    yield test, show_variables({c.variable: inner.variables[c.variable] for c in clauses}, frame.world)
                    yield from _deciding(element, inner)
                    return
        case e.Compare(_, operands):
            yield from (text for operand in operands for text in _valued(operand, frame))
        case e.In(subject):
            yield from _valued(subject, frame)
        case _:
            yield from _valued(test, frame)


def _valued(expr: e.Expr, frame: Frame) -> Iterator[tuple[e.Expr, str]]:
    is_plain = all(isinstance(node, e.Literal | e.Arithmetic) for node in walk(expr))
    if not is_plain and not isinstance(expr, e.Local):
        value = evaluate(expr, frame)
        text = _length_text(value) if isinstance(value, Distance) else show(value, expr.type, frame.world)
        if isinstance(expr, e.Expectation) and expr.name == "chance":
            text = f"{value} ({float(value):.1%})"
        yield expr, f"`{' '.join(expr.span.text.split())}` is {text}"


def _length_text(length: Distance) -> str:
    square = Fraction(length.square)
    root = Fraction(math.isqrt(square.numerator), math.isqrt(square.denominator))
    return (
        number_text(exact(root - length.less))
        if root * root == square
        else f"about {math.sqrt(square) - length.less:.2f}"
    )
