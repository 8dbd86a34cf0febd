from itertools import product
from random import Random

import pytest

from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.rewrite import holds_in
from ruleslawyer.solver.logic.smt import WORK, Undecided, allowing, check
from ruleslawyer.solver.logic.symmetry import in_turn
from ruleslawyer.solver.logic.tallies import tallies_of
from ruleslawyer.solver.logic.terms import all_of, both, variable


def models(unknowns):
    every = product(*(range(unknown.low, unknown.high + 1) for unknown in unknowns))
    return (dict(zip(unknowns, values, strict=True)) for values in every)


def test_a_term_that_a_sum_has_twice_counts_twice():
    x, y, z = (variable(name, "int", 0, 1) for name in "xyz")
    has_x, has_y, has_z = (n.equal(unknown, 1) for unknown in (x, y, z))
    condition = n.equal(n.how_many([both(has_x, has_z), both(has_z, has_x), both(has_y, has_z)]), 2)
    ordered = both(condition, in_turn(condition, [(x,), (y,)]))
    assert [list(model.values()) for model in models([x, y, z]) if holds_in(model, ordered)] == [[1, 0, 1]]


@pytest.mark.parametrize("seed", range(12))
def test_tallies_follow_from_the_condition(seed):
    random = Random(seed)
    pieces = [variable("piece", "int", random.choice((1, 1, 2)), 3) for _ in range(5)]

    def limit(at):
        seen = [other for other in pieces[: random.choice((at, 5))] if random.random() < 0.9]
        sharing = n.how_many(n.equal(other, pieces[at]) for other in seen)
        return random.choice((n.below, n.at_most))(sharing, random.choice((1, 2, pieces[at])))

    condition = all_of(map(limit, range(5)))
    tallies = tallies_of(condition)
    assert all(holds_in(model, tallies) for model in models(pieces) if holds_in(model, condition))


def test_questions_share_the_outermost_allowance():
    easy = n.equal(n.add(variable("x", "int", 0, 9), variable("y", "int", 0, 9)), 7)
    with allowing(5_000), allowing(WORK):
        assert check(easy, WORK)
        with pytest.raises(Undecided):
            all(check(easy, WORK) for _ in range(100))
    assert check(easy, WORK)


def test_more_work_than_z3_can_count_is_still_enough():
    a, b = variable("a", "int", 0, 100_000), variable("b", "int", 0, 100_000)
    assert check(n.equal(n.weighted([(a, 7), (b, 11)]), 59), 2**32 + 1) is None
