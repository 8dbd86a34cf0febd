"""z3 and the interpreter agree on generated scenarios. RULESLAWYER_EXAMPLES tries more."""

import os

import pytest
from hypothesis import HealthCheck, given, seed, settings

from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.solver.encoding import expressions, statements, values
from ruleslawyer.solver.geometry import polygons
from ruleslawyer.solver.logic import finite, smt
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.values.faults import DoesNotReplay
from tests.generators import static
from tests.solver.agreement import assert_finite_agreement, assert_geometric_agreement

EXAMPLES = int(os.environ.get("RULESLAWYER_EXAMPLES", "24"))


def tried(examples):
    return settings(max_examples=examples, deadline=None, database=None, suppress_health_check=list(HealthCheck))


@seed(1)
@tried(EXAMPLES)
@given(static.finite_scenarios())
def test_finite_scenarios(text):
    assert assert_finite_agreement(text) > 0


@pytest.mark.parametrize("number", range(10))
def test_a_few_geometric_scenarios(number):
    assert assert_geometric_agreement(static.geometric(number)) > 0


@pytest.mark.slow
@seed(2)
@tried(EXAMPLES // 2)
@given(static.geometric_scenarios())
def test_geometric_scenarios(text):
    assert assert_geometric_agreement(text) > 0


@seed(3)
@tried(EXAMPLES // 3)
@given(static.finite_scenarios())
def test_finite_scenarios_by_counting_truths(text):
    def refuse_a_glance(condition, work):
        if work < smt.WORK / 10:
            raise smt.Undecided
        return smt.check(condition, work)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(finite, "check", refuse_a_glance)
        assert assert_finite_agreement(text) > 0


@pytest.mark.parametrize(
    ("table", "key", "slip"),
    [
        (values.COMPARISONS, "<", values.at_most),
        (expressions.ARITHMETIC, "-", n.add),
        (expressions.ENCODERS, e.Not, lambda expr, scope: expressions.encode(expr.operand, scope)),
    ],
    ids=["less-than-takes-equals", "minus-adds", "not-is-dropped"],
)
def test_a_slip_in_the_encoder_is_caught(monkeypatch, table, key, slip):
    monkeypatch.setitem(table, key, slip)
    with pytest.raises((AssertionError, DoesNotReplay)):
        for number in range(60):
            assert_finite_agreement(static.finite(number))


@pytest.mark.slow
def test_a_polygon_used_in_the_wrong_direction_is_caught(monkeypatch):
    as_polygon = polygons._as_polygon
    monkeypatch.setattr(polygons, "_as_polygon", lambda atom, shape, is_outer: as_polygon(atom, shape, not is_outer))
    with pytest.raises((AssertionError, DoesNotReplay)):
        for number in range(150):
            assert_geometric_agreement(static.geometric(number))


def test_every_construct_has_an_encoding():
    kinds = {kind for kind in vars(e).values() if isinstance(kind, type) and issubclass(kind, e.Expr)}
    assert set(expressions.ENCODERS) == kinds - {e.Expr}
    assert {*statements.RUNNERS, s.Let} == set(s.Statement.__args__)
