"""The places that depend on a reading, and how two of its options are compared in each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeAlias

from ruleslawyer.checks.context import CheckContext
from ruleslawyer.checks.queries import telling_case, value_query
from ruleslawyer.checks.surveying import learn
from ruleslawyer.core import declarations as d
from ruleslawyer.core.expressions import Variable
from ruleslawyer.core.reads import Reads, play_reads, reads
from ruleslawyer.core.types import Type
from ruleslawyer.english import listed
from ruleslawyer.interpreter.configuration import Choices, Configuration
from ruleslawyer.interpreter.configurations import closings
from ruleslawyer.interpreter.distribution import Distribution
from ruleslawyer.interpreter.faults import DoesNotReplay, Fault
from ruleslawyer.interpreter.parting import parting
from ruleslawyer.interpreter.play_parting import play_parting
from ruleslawyer.interpreter.questions import Case, Query
from ruleslawyer.interpreter.replay import completed_choices, query_results, shows
from ruleslawyer.interpreter.values import show
from ruleslawyer.limits import GaveUp

_MOST_RESULTS_TOLD = 4


class Difference(NamedTuple):
    """A case of one option, and what follows under that option and under the other."""

    case: Case
    setups: Sequence[d.Setup]
    parameters: Sequence[Variable]
    ours: str
    theirs: str
    rival: Choices | None = None
    """The choice that the options disagree on."""


_Compare: TypeAlias = Callable[[Configuration, Configuration], Difference | None]


class ReadingUse(NamedTuple):
    """Something that depends on the reading. Without a declaration, it is play."""

    declaration: d.Declaration | None
    needed: Reads
    compare: _Compare


def uses_of(context: CheckContext, reading: d.Reading) -> Iterator[ReadingUse]:
    scenario = context.scenario
    in_play = play_reads(scenario)
    if reading.name in in_play.names:
        yield ReadingUse(None, in_play, partial(_in_play, context, in_play.setups))
    for each in scenario.declarations:
        needed = reads(scenario, each)
        if reading.name not in needed.names:
            continue
        if isinstance(each, d.Claim):
            needed = play_reads(scenario, [each]) if needed.state else needed
            yield ReadingUse(each, needed, partial(_in_claim, context, each, needed))
        elif isinstance(each, d.Table | d.Def | d.Const | d.Odds) and not needed.state:
            yield ReadingUse(each, needed, partial(_in_value, context, value_query(scenario, each), f"`{each.name}`"))
        elif isinstance(each, d.Setup):
            yield ReadingUse(each, needed, partial(_in_setup, context, needed.setups))
        elif isinstance(each, d.Route):
            for end, what in ((each.start, "its start"), (each.goal, "its goal")):
                query = replace(value_query(scenario, each), value=end)
                yield ReadingUse(each, needed, partial(_in_value, context, query, what))


def _beside(case: Case, other: Configuration) -> Configuration:
    """The other option's world, with the values that the case gives to the open params."""
    return other.closed({param.name: case.world.settings[param.name] for param in other.open_params})


def _in_value(
    context: CheckContext, query: Query, what: str, world: Configuration, other: Configuration
) -> Difference | None:
    case = context.engine.difference(world, query, other, query)
    if case is None:
        return None
    sides = [
        (side, query_results(query, side, completed_choices(side, query.setups, case.choices), case.arguments))
        for side in (case.world, _beside(case, other))
    ]
    odds = [results and results.chances() for _, results in sides]
    if odds[0] == odds[1]:
        raise DoesNotReplay(f"`{query.owner}` is the same on both sides of the case that was proposed.")
    ours, theirs = (_results_text(what, results, odds, query.value.type, side) for side, results in sides)
    return Difference(case, query.setups, query.parameters, ours, theirs)


def _results_text(
    what: str, results: Distribution | None, odds: Sequence[object], type_: Type, world: Configuration
) -> str:
    def text(result: object) -> str:
        return "nothing valid" if isinstance(result, Fault) else show(result, type_, world)

    if results is None:
        return f"{what} does not apply"
    if len(results.weights) == 1:
        return f"{what} gives {text(next(iter(results)))}"
    tables = [table for table in odds if isinstance(table, dict)]
    every = dict.fromkeys(result for table in tables for result in table)
    differing = [r for r in every if len(tables) == 1 or len({table.get(r, 0) for table in tables}) > 1]
    differing = [True] if set(every) == {True, False} and isinstance(differing[0], bool) else differing
    told = [result for result in differing if result in results.weights][:_MOST_RESULTS_TOLD]
    shares = (f"{text(result)} {float(results.chance(result)):.1%}" for result in told or differing[:1])
    return f"{what} gives {listed(shares)} of the time"


def _in_setup(
    context: CheckContext, setups: Sequence[d.Setup], world: Configuration, other: Configuration
) -> Difference | None:
    case = context.engine.setup_difference(world, setups, other, setups)
    if case is None:
        return None
    parted = parting(case.world, setups, _beside(case, other), setups, case.choices)
    if parted is None:
        raise DoesNotReplay(f"`{setups[-1].name}` is the same on both sides of the case that was proposed.")
    shared, ours, theirs, disputed = parted
    return Difference(Case(case.world, shared), setups, (), ours, theirs, disputed)


def _in_play(
    context: CheckContext, setups: Sequence[d.Setup], world: Configuration, other: Configuration
) -> Difference | None:
    from ruleslawyer.search.difference import first_difference

    context.engine.name = "explore"
    case = first_difference(world, other, setups, setups, context.options.max_states)
    if case is None:
        return None
    parted = play_parting(case, setups, other, setups)
    if parted is None:
        raise DoesNotReplay("Play is the same on both sides of the case that was proposed.")
    return Difference(case, setups, (), parted.ours, parted.theirs)


def _in_claim(
    context: CheckContext, claim: d.Claim, needed: Reads, world: Configuration, other: Configuration
) -> Difference | None:
    query = Query(claim.name, claim.parameters, claim.given, telling_case(claim), tuple(needed.setups))

    def telling(side: Configuration) -> Case | None:
        if not needed.state:
            return shows(query, context.engine.satisfy(side, query))
        goal = "probe", claim.name
        knowledge = learn(side, query.setups, {claim.name: query}, [goal], context.options)
        if knowledge.engine(goal) is None:
            raise GaveUp(knowledge.shortfall)
        return shows(query, knowledge.found.get(goal))

    shown, lacking = ("can come about", "cannot") if claim.kind == "possible" else ("fails here", "always holds")
    if world.open_params and not needed.state and context.options.engine != "explore":
        from ruleslawyer.solver.engine import Solver

        solver = Solver(context.options.effort)
        lone = (shows(query, solver.one_sided(*sides, query)) for sides in ((world, other), (other, world)))
    else:
        lone = (case for case, rival in _one_sided(telling, world, other) if telling(_beside(case, rival)) is None)
    if (case := next(filter(None, lone), None)) is None:
        return None
    return Difference(case, query.setups, claim.parameters, f"`{claim.name}` {shown}", f"it {lacking}")


def _one_sided(
    telling: Callable[[Configuration], Case | None], world: Configuration, other: Configuration
) -> Iterator[tuple[Case, Configuration]]:
    """Cases that settle a claim on one side, each with the other side. Every value of the params gets its turn."""
    cases = [(case, opposite) for side, opposite in ((world, other), (other, world)) if (case := telling(side))]
    yield from cases
    if cases and world.open_params:
        for closed in closings(world):
            yield from _one_sided(telling, closed, _beside(Case(closed), other))
