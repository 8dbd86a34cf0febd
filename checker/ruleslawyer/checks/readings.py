"""Whether the options of a reading ever differ."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeAlias

from ruleslawyer.checks.inquiry import Inquiry, Standing
from ruleslawyer.checks.queries import telling_case, value_query
from ruleslawyer.checks.surveying import learn
from ruleslawyer.checks.sweep import Sweep
from ruleslawyer.english import listed
from ruleslawyer.findings import Finding, Label
from ruleslawyer.limits import GaveUp
from ruleslawyer.model import declarations as d
from ruleslawyer.model.expressions import Variable
from ruleslawyer.model.reads import Reads, named_in, play_reads, reads
from ruleslawyer.model.types import Type
from ruleslawyer.runtime.faults import DoesNotReplay, Fault
from ruleslawyer.runtime.parting import parting
from ruleslawyer.runtime.play_parting import play_parting
from ruleslawyer.runtime.questions import Case, Query
from ruleslawyer.runtime.replay import check_settings, completed_choices, query_results, shows
from ruleslawyer.runtime.spread import Spread
from ruleslawyer.runtime.values import show
from ruleslawyer.runtime.witness import witness_of
from ruleslawyer.runtime.wording import wording_text
from ruleslawyer.runtime.world import World
from ruleslawyer.runtime.worlds import closings

_MOST_RESULTS_TOLD = 4


class _Difference(NamedTuple):
    """A case of one option, and what follows under that option and under the other."""

    case: Case
    setups: Sequence[d.Setup]
    parameters: Sequence[Variable]
    ours: str
    theirs: str


_Compare: TypeAlias = Callable[[World, World], _Difference | None]


class _Place(NamedTuple):
    """Something that depends on the reading. Without a declaration, it is play."""

    declaration: d.Declaration | None
    needed: Reads
    compare: _Compare


def check_reading(inquiry: Inquiry, reading: d.Reading) -> None:
    scenario = inquiry.scenario
    naming = {each.name for each in scenario.declarations if reading.name in named_in(each)}
    alike: set[str] = set()
    standings, passed = [], []
    places = sorted(_places(inquiry, reading), key=lambda place: _rank(place, naming))
    for place in places:
        if place.needed.names & naming <= alike:
            continue
        finding, standing = _compared(inquiry, reading, place)
        if finding:
            inquiry.rest_on(place.needed)
            inquiry.rests_on -= {place.declaration.name} if place.declaration else set()
            inquiry.report([_on_the_table(inquiry, reading, place, places) or finding], standing.engine)
            return
        standings.append(standing)
        passed.append(place.needed)
        # A def that reads a setup was compared on finished setups only, but may be used in the middle of one.
        if isinstance(place.declaration, d.Table | d.Def | d.Const) and not place.needed.setups:
            alike |= set() if standing.doubt else {place.declaration.name}
    for needed in passed:
        inquiry.rest_on(needed)
    _record_harmless(inquiry, reading, standings)


def _compared(inquiry: Inquiry, reading: d.Reading, place: _Place) -> tuple[Finding | None, Standing]:
    sweep = Sweep(inquiry, place.needed, leave_open=not place.needed.state and place.declaration is not None)
    ask = partial(_differences, reading, place, sweep)
    hit = sweep.first(lambda world: next(ask(world), None))
    return hit and sweep.shrunk(*hit, ask), sweep.standing


def _on_the_table(inquiry: Inquiry, reading: d.Reading, place: _Place, places: Sequence[_Place]) -> Finding | None:
    """Where a def differs, the first setup that uses it may show that in a way that players would meet."""
    if isinstance(place.declaration, d.Def):
        for other in places:
            if isinstance(other.declaration, d.Setup) and place.declaration.name in other.needed.names:
                return _compared(inquiry, reading, other)[0]
    return None


def _rank(place: _Place, naming: set[str]) -> tuple[bool, bool]:
    """What is cheap to compare comes first, and then what names the reading itself."""
    return place.needed.state or place.declaration is None, not (place.declaration and place.declaration.name in naming)


def _record_harmless(inquiry: Inquiry, reading: d.Reading, standings: Sequence[Standing]) -> None:
    engines = [standing.engine for standing in standings]
    standing = Standing(
        "z3" if "z3" in engines else "explore",
        next((standing.doubt for standing in standings if standing.doubt), ""),
        any(standing.is_sampled for standing in standings),
    )
    inquiry.none_found("ambiguous", reading.name, f"the options of `{reading.name}` ever differ", standing)
    if not standing.doubt:
        where = "on the boards that were tried" if standing.is_sampled else "in any case"
        message = f"How `{reading.name}` is read makes no difference {where}."
        mend = "Leave it as it is, or `read` it one way in a ruling, to spare players the question."
        inquiry.findings.append(Finding("harmless-reading", reading.name, message, reading.span, mend=mend))


def _places(inquiry: Inquiry, reading: d.Reading) -> Iterator[_Place]:
    scenario = inquiry.scenario
    in_play = play_reads(scenario)
    if reading.name in in_play.names:
        yield _Place(None, in_play, partial(_in_play, inquiry, in_play.setups))
    for each in scenario.declarations:
        needed = reads(scenario, each)
        if reading.name not in needed.names:
            continue
        if isinstance(each, d.Claim):
            needed = play_reads(scenario, [each]) if needed.state else needed
            yield _Place(each, needed, partial(_in_claim, inquiry, each, needed))
        elif isinstance(each, d.Table | d.Def | d.Const | d.Odds) and not needed.state:
            yield _Place(each, needed, partial(_in_value, inquiry, value_query(scenario, each), f"`{each.name}`"))
        elif isinstance(each, d.Setup):
            yield _Place(each, needed, partial(_in_setup, inquiry, needed.setups))
        elif isinstance(each, d.Route):
            for end, what in ((each.start, "its start"), (each.goal, "its goal")):
                query = replace(value_query(scenario, each), value=end)
                yield _Place(each, needed, partial(_in_value, inquiry, query, what))


def _differences(reading: d.Reading, place: _Place, sweep: Sweep, world: World) -> Iterator[Finding]:
    """Compares the world's option with the next one that the params and assumptions allow."""
    later = range(world.settings[reading.name] + 1, len(reading.type.members))
    others = (world.closed({reading.name: option}) for option in later)
    other = next((other for other in others if _is_allowed(other, sweep)), None)
    if other and (difference := place.compare(world, other)):
        yield _ambiguous(reading, place, difference, {world.settings[reading.name], other.settings[reading.name]})


def _is_allowed(world: World, sweep: Sweep) -> bool:
    try:
        check_settings(world)
    except DoesNotReplay:
        return False
    return sweep.allows(world)


def _ambiguous(reading: d.Reading, place: _Place, difference: _Difference, options: set[int]) -> Finding:
    case, names = difference.case, reading.type.members
    ours = case.world.settings[reading.name]
    (theirs,) = options - {ours}
    sides = {names[ours]: difference.ours, names[theirs]: difference.theirs}
    answers = {name: wording_text(answer, case.world) for name, answer in zip(names, reading.answers, strict=True)}
    ending = [f'Read as {option} ("{answers[option]}"), {clause}.' for option, clause in sides.items()]
    witness = witness_of(case, difference.setups, difference.parameters, ending=ending, untold=[reading.name])
    where = f"`{place.declaration.name}`" if place.declaration else "play"
    both = listed(names[option] for option in sorted(options))
    return Finding(
        "ambiguous",
        reading.name,
        f"It matters how `{reading.name}` is read: {both} differ in {where}.",
        reading.span,
        wording_text(reading.notes.wording, case.world) or "this can be read in more than one way",
        (Label(place.declaration.span, "and that makes a difference here"),) if place.declaration else (),
        replace(witness, sides=sides),
        f"Settle it with a ruling, such as `read {reading.name} as {names[0]}`.",
    )


def _beside(case: Case, other: World) -> World:
    """The other option's world, with the values that the case gives to the open params."""
    return other.closed({param.name: case.world.settings[param.name] for param in other.open_params})


def _in_value(inquiry: Inquiry, query: Query, what: str, world: World, other: World) -> _Difference | None:
    case = inquiry.engine.difference(world, query, other, query)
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
    return _Difference(case, query.setups, query.parameters, ours, theirs)


def _results_text(what: str, results: Spread | None, odds: Sequence[object], type_: Type, world: World) -> str:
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


def _in_setup(inquiry: Inquiry, setups: Sequence[d.Setup], world: World, other: World) -> _Difference | None:
    case = inquiry.engine.setup_difference(world, setups, other, setups)
    if case is None:
        return None
    parted = parting(case.world, setups, _beside(case, other), setups, case.choices)
    if parted is None:
        raise DoesNotReplay(f"`{setups[-1].name}` is the same on both sides of the case that was proposed.")
    shared, ours, theirs = parted
    return _Difference(Case(case.world, shared), setups, (), ours, theirs)


def _in_play(inquiry: Inquiry, setups: Sequence[d.Setup], world: World, other: World) -> _Difference | None:
    from ruleslawyer.search.difference import first_difference

    inquiry.engine.name = "explore"
    case = first_difference(world, other, setups, setups, inquiry.options.max_states)
    if case is None:
        return None
    parted = play_parting(case, setups, other, setups)
    if parted is None:
        raise DoesNotReplay("Play is the same on both sides of the case that was proposed.")
    return _Difference(case, setups, (), parted.ours, parted.theirs)


def _in_claim(inquiry: Inquiry, claim: d.Claim, needed: Reads, world: World, other: World) -> _Difference | None:
    query = Query(claim.name, claim.parameters, (), telling_case(claim), tuple(needed.setups))

    def telling(side: World) -> Case | None:
        if not needed.state:
            return shows(query, inquiry.engine.satisfy(side, query))
        goal = "probe", claim.name
        knowledge = learn(side, query.setups, {claim.name: query}, [goal], inquiry.options)
        if knowledge.engine(goal) is None:
            raise GaveUp(knowledge.shortfall)
        return shows(query, knowledge.found.get(goal))

    shown, lacking = ("can come about", "cannot") if claim.kind == "possible" else ("fails here", "always holds")
    if world.open_params and not needed.state and inquiry.options.engine != "explore":
        from ruleslawyer.solver.engine import Solver

        solver = Solver(inquiry.options.effort)
        lone = (shows(query, solver.one_sided(*sides, query)) for sides in ((world, other), (other, world)))
    else:
        lone = (case for case, rival in _one_sided(telling, world, other) if telling(_beside(case, rival)) is None)
    if (case := next(filter(None, lone), None)) is None:
        return None
    return _Difference(case, query.setups, claim.parameters, f"`{claim.name}` {shown}", f"it {lacking}")


def _one_sided(telling: Callable[[World], Case | None], world: World, other: World) -> Iterator[tuple[Case, World]]:
    """Cases that settle a claim on one side, each with the other side. Every value of the params gets its turn."""
    cases = [(case, opposite) for side, opposite in ((world, other), (other, world)) if (case := telling(side))]
    yield from cases
    if cases and world.open_params:
        for closed in closings(world):
            yield from _one_sided(telling, closed, _beside(Case(closed), other))
