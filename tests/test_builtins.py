"""Every row of the table of built-ins, in every engine."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from ruleslawyer.builtins.table import BUILT_INS
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.core.declarations import BoardDef
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.evaluate import evaluate
from ruleslawyer.search.vectorised import evaluate as bulk
from ruleslawyer.search.vectorised import operations
from ruleslawyer.search.vectorised.batch import Batch, Machine
from ruleslawyer.search.vectorised.columns import column_of
from ruleslawyer.search.vectorised.packing import Packing
from ruleslawyer.solver.encoding import values
from ruleslawyer.solver.encoding.expressions import encode
from ruleslawyer.solver.encoding.scope import Scope
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.terms import variable
from ruleslawyer.typecheck.load import load_text
from ruleslawyer.values.faults import Fault, or_fault
from ruleslawyer.values.numbers import distance

SCENARIO = load_text("""
field 8 by 6
type Kind = street | canal
board alley:
    link gate, yard, ford
    link shed, dock
    mark ford as canal
""")
WORLD = Configuration(SCENARIO, {}, SCENARIO.all(BoardDef)[0].board)
SAMPLES = {
    "number": [[-2, 0, 1, 2], [Fraction(-3, 2), 1, Fraction(7, 3)]],
    "point": [[ty.Point(1, 5), ty.Point(Fraction(15, 2), 2)]],
    "tile": [[-7, 0, 1, 2, 3]],
    "order": [[(), (4,), (6, 2, 2)]],
}
SAMPLES["any"] = SAMPLES["number"]
TYPES = {"bool": ty.BOOL, "point": ty.POINT, "distance": ty.DISTANCE, "order": ty.OrderType(ty.NUMBER)}


def applied(name):
    row, span = BUILT_INS[name], SCENARIO.span
    variables = [e.Variable(sort, TYPES.get(sort, ty.NUMBER), span) for sort in row.takes]
    arguments = tuple(e.Local(each, type=each.type, span=span) for each in variables)
    form = e.PathQuery if row.reads == "ways" else e.Builtin
    return form(name, arguments, type=TYPES.get(row.gives, ty.NUMBER), span=span), variables


def in_bulk(expr, variables, cases):
    machine = Machine(WORLD, [{}], Packing([WORLD], 1))
    columns = {v: column_of([machine.boxes.code(case[at]) for case in cases]) for at, v in enumerate(variables)}
    result = bulk.evaluate(expr, Batch(machine, [np.zeros(len(cases), int)], "game", columns, {}))
    faults = np.zeros(len(cases), int) if result.faults is None else result.faults
    codes = result.spelt_out(len(cases)).tolist()
    return [machine.fault(f) if f else machine.boxes.value(code) for code, f in zip(codes, faults, strict=True)]


def in_solver(expr, variables, pools):
    picks = [variable("pick", "int", 0, len(pool) - 1) for pool in pools]
    given = (
        values.select([(n.equal(pick, at), value) for at, value in enumerate(pool)])
        for pick, pool in zip(picks, pools, strict=True)
    )
    scope = Scope(WORLD, variables=dict(zip(variables, given, strict=True)))
    result = encode(expr, scope)
    for positions in product(*(range(len(pool)) for pool in pools)):
        model = dict(zip(picks, positions, strict=True))
        met = [Fault(*key, "", expr.span) for key, when in scope.run.faults.items() if values.decode(when, model)]
        value = values.decode(result, model)
        yield met[0] if met else distance(ty.Point(*value), ty.Point(0, 0)) if expr.type == ty.DISTANCE else value


# Figures are only for the interpreter, and for the compiled rules, which ask it.
@pytest.mark.parametrize("name", [name for name, row in BUILT_INS.items() if "figure" not in (*row.takes, row.gives)])
def test_the_engines_agree_with_its_meaning(name):
    expr, variables = applied(name)
    for pools in product(*(SAMPLES[sort] for sort in BUILT_INS[name].takes)):
        cases = list(product(*pools))
        frames = [WORLD.frame(variables=dict(zip(variables, case, strict=True))) for case in cases]
        meant = [or_fault(lambda frame=frame: evaluate(expr, frame)) for frame in frames]
        assert not all(isinstance(value, Fault) for value in meant)
        assert in_bulk(expr, variables, cases) == meant
        assert list(in_solver(expr, variables, pools)) == meant


@pytest.mark.parametrize("name", BUILT_INS)
def test_its_wording_has_a_place_for_each_argument(name):
    row = BUILT_INS[name]
    assert row.wording.count("{}") == len(row.takes)
    assert ("{via}" in row.wording) == (row.reads == "ways")


def test_an_unknown_one_is_an_error_everywhere():
    one = e.Literal(1, type=ty.NUMBER, span=SCENARIO.span)
    expr = e.Builtin("square", (one,), type=ty.NUMBER, span=SCENARIO.span)
    batch = Batch(Machine(WORLD, [{}], Packing([WORLD], 1)), [np.zeros(1, int)], "game", {}, {})
    for work in (
        lambda: evaluate(expr, WORLD.frame()),
        lambda: operations.OPERATIONS[e.Builtin](expr, [column_of([1])], batch),
        lambda: encode(expr, Scope(WORLD)),
    ):
        with pytest.raises(KeyError):
            work()
