"""Holding the solver's answers about a scenario against those of the interpreter."""

from contextlib import suppress
from fractions import Fraction
from itertools import product
from random import Random

from ruleslawyer.checks.options import CheckOptions
from ruleslawyer.checks.queries import anything, negated, value_query
from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import reads
from ruleslawyer.core.statements import Choose
from ruleslawyer.core.types import Point
from ruleslawyer.equivalence.effort import one_pair
from ruleslawyer.equivalence.seen import Both
from ruleslawyer.equivalence.setups import SetupComparison
from ruleslawyer.equivalence.values import ValueComparison, of_query
from ruleslawyer.equivalence.verdicts import Same, Unknown
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.configurations import is_assumed, open_assumptions
from ruleslawyer.interpreter.questions import Case, Query
from ruleslawyer.interpreter.replay import replay_query, replay_setups
from ruleslawyer.interpreter.setups import Step, begin
from ruleslawyer.limits import GaveUp
from ruleslawyer.search.listing import Listing
from ruleslawyer.solver.encoding.scope import Scope
from ruleslawyer.solver.encoding.setups import Setups
from ruleslawyer.solver.encoding.values import equal
from ruleslawyer.solver.engine import Solver
from ruleslawyer.solver.logic.terms import all_of, both
from ruleslawyer.solver.solving import can_hold
from ruleslawyer.typecheck.load import load_text
from ruleslawyer.values.faults import Fault
from ruleslawyer.values.numbers import exact


def assert_finite_agreement(text):
    """Returns how many questions were compared. `size` is left open, and the reading's options are compared."""
    scenario = load_text(text)
    board, params = scenario.all(d.BoardDef)[0].board, tuple(scenario.all(d.Param))
    world, other = (Configuration(scenario, {"way": option}, board, params) for option in (0, 1))
    solver, listing, compared = Solver(), Listing(20_000), 0
    for declaration in scenario.declarations:
        comparisons = _SETUP_COMPARISONS if isinstance(declaration, d.Setup) else _VALUE_COMPARISONS
        for compare in comparisons if isinstance(declaration, d.Setup | d.Def | d.Table | d.Const | d.Claim) else ():
            with suppress(GaveUp):
                compare(solver, listing, declaration, world, other)
                compared += 1
    return compared


def _same_verdict(solver, listing, ask):
    expected, found = ask(listing), ask(solver)
    assert (found is None) == (expected is None)
    return found


def _assert_assumed(case, world):
    assert is_assumed(case.world, open_assumptions(world))


def _truth(solver, listing, declaration, world, _):
    query = value_query(world.scenario, declaration)
    for test in (query.value, negated(query.value)) if isinstance(declaration, d.Claim) else ():
        asked = Query(query.owner, query.parameters, query.given, test, query.setups)
        if case := _same_verdict(solver, listing, lambda engine, asked=asked: engine.satisfy(world, asked)):
            _assert_assumed(case, world)
            assert any(result is True for result in replay_query(asked, case))


def _faults(solver, listing, declaration, world, _):
    query = value_query(world.scenario, declaration)
    expected, found = ([replay_query(query, c).faults for c in e.faults(world, query)] for e in (listing, solver))
    assert all(found)
    assert {fault for faults in found for fault in faults} == {fault for faults in expected for fault in faults}


def _compared_alike(by_listing, by_solver):
    """The solver's proposals are replayed by the comparison itself."""
    if isinstance(by_listing, Unknown):
        raise GaveUp(by_listing.reason)
    assert isinstance(by_solver, Same) == isinstance(by_listing, Same)


def _difference(solver, listing, declaration, world, other):
    query = value_query(world.scenario, declaration)
    asked = one_pair(Both(other, world)), Both(of_query(query), of_query(query)), Both(query.setups, query.setups)
    options = CheckOptions("explore", 10 * listing.most_cases)
    _compared_alike(ValueComparison(*asked, options).run(), ValueComparison(*asked, options).solve())


def _up_to(setup, world):
    every = reads(world.scenario, setup).setups
    return every[: every.index(setup) + 1]


def _impossible(solver, listing, setup, world, _):
    setups = _up_to(setup, world)
    if clash := _same_verdict(solver, listing, lambda engine: engine.impossible(world, setups)):
        _assert_assumed(clash.case, world)
        assert len(clash.requirements) <= len(listing.impossible(clash.case.world, setups).requirements)


def _blocked(solver, listing, setup, world, _):
    setups = _up_to(setup, world)
    if case := _same_verdict(solver, listing, lambda engine: engine.blocked(world, setups)):
        assert not list(replay_setups(case.world, setups, case.choices).end.legal())


def _undecided(solver, listing, setup, world, _):
    setups = _up_to(setup, world)
    if cases := _same_verdict(solver, listing, lambda engine: engine.undecided(world, setups)):
        one, other = ([taken.values for taken in replay_setups(c.world, setups, c.choices).taken] for c in cases)
        assert one[:-1] == other[:-1]
        assert one[-1] != other[-1]


def _faults_met(case, setups):
    end = replay_setups(case.world, setups, case.choices).end
    if isinstance(end, Fault):
        return [end]
    try:
        return [r for r in (end.legal() if isinstance(end.line, Choose) else end.rolls()) if isinstance(r, Fault)]
    except Fault as fault:
        return [fault]


def _setup_faults(solver, listing, setup, world, _):
    def met(engine):
        setups = _up_to(setup, world)
        prefixes = [setups[: at + 1] for at in range(len(setups))]
        each = [_faults_met(case, some) for some in prefixes for case in engine.setup_faults(world, some)]
        assert all(each)
        return {fault for faults in each for fault in faults}

    assert met(listing) == met(solver)


def _setup_difference(solver, listing, setup, world, other):
    setups = _up_to(setup, world)
    options = CheckOptions("explore", 10 * listing.most_cases)
    comparison = SetupComparison(one_pair(Both(other, world)), Both(setups, setups), options)
    _compared_alike(comparison.run(), comparison.solve())


_VALUE_COMPARISONS = (_truth, _faults, _difference)
_SETUP_COMPARISONS = (_impossible, _blocked, _undecided, _setup_faults, _setup_difference)


def _legal_points(step, finest):
    side = step.frame.world.settings.get("side", 6)
    grid = product(*([exact(Fraction(at, finest)) for at in range(int(end * finest) + 1)] for end in (side, 4)))
    every = ((Point(*place),) for place in grid)
    return [values for values in every if not step.outside_type(values) and not step.broken(values)]


def _sample(world, setups, random):
    """A closed world, and where random choices on a grid lead in it."""
    values = {"side": random.choice((4, 5, 6, 8)), "gap": random.choice((1, 2, 3, 5))}
    closed = world.closed({param.name: values[param.name] for param in world.open_params})
    stage = begin(closed, setups)
    while isinstance(stage, Step) and (legal := _legal_points(stage, 1)):
        stage = stage.after(random.choice(legal))
    return closed, stage


def assert_geometric_agreement(text):
    """What the solver finds must replay, and what it rules out must not turn up among samples."""
    scenario = load_text(text)
    world, setups = Configuration(scenario, {}, None, tuple(scenario.all(d.Param))), scenario.all(d.Setup)
    random, solver, compared = Random(0), Solver(), 0
    samples = [_sample(world, setups, random) for _ in range(12)]
    completed = [Case(closed, stage.choices) for closed, stage in samples if not isinstance(stage, Step)]
    claim = value_query(scenario, scenario.get(d.Claim, "claim"))
    for test in (claim.value, negated(claim.value), anything("claim", scenario.span).value):
        query = Query("claim", (), (), test, tuple(setups))
        with suppress(GaveUp):
            case = solver.satisfy(world, query)
            assert all(replay_query(query, c).only() == bool(case) for c in ([case] if case else completed))
            compared += 1
    with suppress(GaveUp):
        if case := solver.blocked(world, setups):
            assert not _legal_points(replay_setups(case.world, setups, case.choices).end, 4)
        else:
            stuck = [closed for closed, stage in samples if isinstance(stage, Step) and not _can_go_on(closed, stage)]
            completion = anything("claim", scenario.span, setups)
            assert all(world.open_params and solver.satisfy(closed, completion) is None for closed in stuck)
        compared += 1
    with suppress(GaveUp):
        if clash := solver.impossible(world, setups):
            assert all(isinstance(_sample(clash.case.world, setups, random)[1], Step) for _ in range(5))
        else:
            assert all(solver.impossible(closed, setups) is None for closed, stage in samples[:3])
        compared += 1
    return compared


def _can_go_on(world, step):
    """The grid has no legal point, so this asks the solver the simpler question of whether there is any."""

    encoded = Setups([step.setup], Scope(world))
    (due,) = [other for other in encoded.steps if other.line is step.line]
    so_far = all_of(equal(encoded.scope.choices[slot].value, value) for slot, value in step.choices.items())
    return can_hold(both(so_far, due.legal))
