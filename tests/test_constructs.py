"""Every construct of the model has a meaning, an encoding, a bulk form and English."""

from typing import get_args

import pytest

from ruleslawyer.book.english import declarations as english_declarations
from ruleslawyer.book.english import grammar as english_grammar
from ruleslawyer.book.english import lines as english_lines
from ruleslawyer.book.english import sequence, tabletop
from ruleslawyer.core import declarations, expressions, statements
from ruleslawyer.interpreter import evaluate, rolling
from ruleslawyer.interpreter import statements as plain_statements
from ruleslawyer.model.declarations import Holds, PieceField
from ruleslawyer.search.vectorised import evaluate as bulk_evaluate
from ruleslawyer.search.vectorised import rolling as bulk_rolling
from ruleslawyer.search.vectorised import statements as bulk_statements
from ruleslawyer.solver.encoding import expressions as encoded_expressions
from ruleslawyer.solver.encoding import statements as encoded_statements


def kinds_of(base, *packages):
    below = {kind for each in base.__subclasses__() for kind in (each, *kinds_of(each, *packages))}
    return {kind for kind in below if kind.__module__.startswith(tuple(f"ruleslawyer.{x}." for x in packages))}


EXPRESSIONS = kinds_of(expressions.Expr, "core")
# These read no state, so the bulk search has the interpreter work them out once.
LEAVES = {
    expressions.Local,
    expressions.Literal,
    expressions.ConstRef,
    expressions.SettingRef,
    expressions.TensAndUnits,
}
# A `let` changes what the lines after it can read, so each engine deals with it where it goes through a block.
STATEMENTS = set(get_args(statements.Statement)) - {statements.Let}
# These are told by what they stand in, or are only made by lowering, and a book prints what was written.
UNTOLD = {
    statements.Row,
    PieceField,
    Holds,
    expressions.Bind,
    expressions.Meets,
    expressions.Somewhere,
    declarations.Watch,
}


def written(base):
    return kinds_of(base, "core", "model") - UNTOLD


HANDLERS = {
    "interpreter, expressions": (EXPRESSIONS, {*evaluate.EVALUATORS, *rolling.ROLLERS}),
    "interpreter, statements": (STATEMENTS, set(plain_statements.RUNNERS)),
    "solver, expressions": (EXPRESSIONS, set(encoded_expressions.ENCODERS)),
    "solver, statements": (STATEMENTS, set(encoded_statements.RUNNERS)),
    # It is never asked about a game in which points are chosen.
    "bulk search, expressions": (
        EXPRESSIONS - LEAVES - {expressions.Somewhere},
        {*bulk_evaluate.EVALUATORS, *bulk_rolling.ROLLERS},
    ),
    "bulk search, statements": (STATEMENTS, set(bulk_statements.RUNNERS)),
    "English, expressions": (written(expressions.Expr), set(english_grammar.GRAMMAR.nouns)),
    "English, lines": (written(statements.Line), {*english_lines.LINES, *sequence.LINES}),
    "English, declarations": (
        written(declarations.Declaration),
        {*english_declarations.DECLARATIONS, *tabletop.DECLARATIONS},
    ),
}


@pytest.mark.parametrize("part", HANDLERS)
def test_no_construct_is_left_out(part):
    needed, handled = HANDLERS[part]
    assert needed
    assert needed - handled == set()
