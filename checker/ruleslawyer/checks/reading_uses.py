"""The places that depend on a reading, and how two of its options are compared in each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ruleslawyer.checks.context import CheckContext
from ruleslawyer.checks.queries import telling_case, value_query
from ruleslawyer.checks.surveying import learn
from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import Reads, play_reads, reads
from ruleslawyer.equivalence.at_sight import gates_of
from ruleslawyer.equivalence.effort import beside, one_pair
from ruleslawyer.equivalence.play import compare_play
from ruleslawyer.equivalence.seen import Both, each
from ruleslawyer.equivalence.setups import SetupComparison
from ruleslawyer.equivalence.values import ValueComparison, of_query
from ruleslawyer.equivalence.verdicts import Divergence, Same, Settles, Verdict
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.configurations import closings
from ruleslawyer.interpreter.questions import Case, Query
from ruleslawyer.interpreter.replay import shows
from ruleslawyer.limits import ONLY_SOME_POINTS, GaveUp
from ruleslawyer.search.setup_tree import Budget

_STATES_FOR_A_CLAIM = 5_000
"""In a game with pieces, at all sizes together."""


class ReadingUse(NamedTuple):
    """Something that depends on the reading. Without a declaration, it is play."""

    declaration: d.Declaration | None
    needed: Reads
    compare: Callable[[Both[Configuration]], Verdict]


def uses_of(context: CheckContext, reading: d.Reading, budget: Budget | None) -> Iterator[ReadingUse]:
    """With a `budget`, that is all the work that play gets. What lowering has made counts only through its uses."""
    scenario = context.scenario

    playing = [own.name for own in scenario.declarations if isinstance(own, d.State | d.Move | d.Outcome)]
    gates = gates_of(scenario, playing, reading.name)

    def are_unchanged(setups: Sequence[d.Setup]) -> bool:
        return reading.name not in reads(scenario, *setups).names

    def in_value(query: Query, pair: Both[Configuration]) -> Verdict:
        formulas, setups = Both(of_query(query), of_query(query)), Both(query.setups, query.setups)
        return ValueComparison(one_pair(pair), formulas, setups, context.options, are_unchanged(query.setups)).run()

    def in_setup(setups: Sequence[d.Setup], pair: Both[Configuration]) -> Verdict:
        return SetupComparison(one_pair(pair), Both(setups, setups), context.options, are_unchanged(setups[:-1])).run()

    def in_play(setups: Sequence[d.Setup], figures: Sequence[Query], pair: Both[Configuration]) -> Verdict:
        if pair.old.open_params:
            raise GaveUp("Real numbers cannot be tried one by one.")
        if not figures and gates and gates.agree(pair):
            return Same()
        if budget:
            budget.spend()
        return compare_play(
            pair,
            Both(setups, setups),
            context.options.max_states,
            figures=[Both(query, query) for query in figures],
            has_unchanged_setups=are_unchanged(setups),
            budget=budget,
        )

    if reading.name in (needed := play_reads(scenario)).names:
        yield ReadingUse(None, needed, partial(in_play, needed.setups, ()))
    for rule in scenario.declarations:
        needed = reads(scenario, rule)
        if reading.name not in needed.names:
            continue
        if isinstance(rule, d.Claim):
            needed = play_reads(scenario, [rule]) if needed.state else needed
            own = budget and Budget(_STATES_FOR_A_CLAIM if scenario.flow and scenario.flow.pieces else budget.cases)
            yield ReadingUse(rule, needed, partial(_in_claim, context, rule, needed, own))
        elif isinstance(rule, d.Odds) and needed.state:
            needed = play_reads(scenario, [rule])
            yield ReadingUse(rule, needed, partial(in_play, needed.setups, [value_query(scenario, rule)]))
        elif needed.state or rule.name != d.written_name(rule.name):
            continue
        elif isinstance(rule, d.Table | d.Def | d.Const | d.Odds):
            yield ReadingUse(rule, needed, partial(in_value, value_query(scenario, rule)))
        elif isinstance(rule, d.Setup):
            yield ReadingUse(rule, needed, partial(in_setup, needed.setups[: needed.setups.index(rule) + 1]))
        elif isinstance(rule, d.Route):
            for end in (rule.start, rule.goal):
                query = replace(value_query(scenario, rule), value=end)
                yield ReadingUse(rule, needed, partial(in_value, query))


def _in_claim(
    context: CheckContext, claim: d.Claim, needed: Reads, budget: Budget | None, pair: Both[Configuration]
) -> Verdict:
    query = Query(claim.name, claim.parameters, claim.given, telling_case(claim), tuple(needed.setups))
    options = replace(context.options, engine="explore", max_states=budget.cases) if budget else context.options

    def telling(side: Configuration) -> Case | None:
        if not needed.state:
            return shows(query, context.engine.satisfy(side, query))
        if budget:
            budget.spend()
        goal = "probe", claim.name
        knowledge = learn(side, query.setups, {claim.name: query}, [goal], options)
        if budget:
            budget.left -= sum(survey.states for survey in knowledge.surveys)
        if knowledge.engine(goal) is None:
            raise GaveUp(knowledge.shortfall)
        if goal not in knowledge.found and context.scenario.chooses_points:
            raise GaveUp(ONLY_SOME_POINTS)
        return shows(query, knowledge.found.get(goal))

    if pair.old.open_params and not needed.state and context.options.engine != "explore":
        from ruleslawyer.solver.engine import Solver

        solver, context.engine.name = Solver(context.options.effort), "z3"
        asked = ((side, shows(query, solver.one_sided(pair[side], pair[1 - side], query))) for side in (0, 1))
        lone = ((side, case) for side, case in asked if case)
    else:
        lone = (
            (side, case)
            for side, case in _one_sided(telling, pair)
            if telling(beside(pair[1 - side], case.world)) is None
        )
    for side, case in lone:
        has_case = Both(side == 0, side == 1)
        cases = each(lambda world, has, case=case: case if has else Case(beside(world, case.world)), pair, has_case)
        difference = Settles(d.written_name(claim.name), claim.parameters, claim.kind == "possible", has_case)
        return Divergence(
            cases, each(lambda has: query.setups if has else (), has_case), difference, context.engine.name
        )
    return Same(context.engine.name)


def _one_sided(
    telling: Callable[[Configuration], Case | None], pair: Both[Configuration]
) -> Iterator[tuple[int, Case]]:
    """Cases that settle a claim on one side, each with that side. Every value of the params gets its turn."""
    cases = [(side, case) for side in (0, 1) if (case := telling(pair[side]))]
    yield from cases
    if cases and pair.old.open_params:
        for closed in closings(pair.old):
            yield from _one_sided(telling, Both(closed, beside(pair.new, closed)))
