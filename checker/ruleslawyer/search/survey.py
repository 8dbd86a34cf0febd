"""Everything that a search of play can tell about one world."""

import math
from collections.abc import Collection, Mapping, Sequence

from ruleslawyer import clock, limits
from ruleslawyer.core.declarations import Outcome, Setup
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.evaluate import domain
from ruleslawyer.interpreter.questions import Case, Goal, Probes, Query, Survey
from ruleslawyer.limits import GaveUp
from ruleslawyer.search.endings import unending
from ruleslawyer.search.explore import explore, first_states, has_sound_types, largest_state, too_many_states
from ruleslawyer.search.goals import Tracer, as_asked, move_to
from ruleslawyer.search.order import undecided_states
from ruleslawyer.search.space import CutShort, Errand, Path, Space
from ruleslawyer.search.starts import listed_starts
from ruleslawyer.values.faults import Fault

_KINDS = ("gap", "overlap", "invalid-value", "happens", "probe", "probe-fault")
_KINDS_OF_ORDER = ("undecided",)
_KINDS_OF_ENDING = ("no-result", "two-results", "endless", "stall", "no-time-limit")


def survey(
    world: Configuration, setups: Sequence[Setup], probes: Probes, max_states: int, *, guided: Collection[Goal] = ()
) -> Survey:
    """Past `max_states`, it goes on looking for the `guided` goals, but rules nothing out.

    If the time runs out during the search, it gives what it has found.
    """
    scenario = world.scenario
    has_outcomes = bool(scenario.all(Outcome))
    can_clash = scenario.rules_can_clash
    listable = {key: query for key, query in probes.items() if _is_listable(query, world)}
    starts, shortfall = listed_starts(world, setups, max_states)
    errand = Errand(world, starts, max_states, listable, edges=has_outcomes or can_clash, chances=can_clash)
    result = Survey("explore")
    try:
        is_whole = _search(result, errand, guided)
        result.shortfall = shortfall or (
            "" if is_whole else too_many_states(result.states, max_states) + largest_state(world)
        )
    except clock.OutOfTime as reason:
        result.shortfall = str(reason)
    if result.shortfall:
        result.found.pop(("no-time-limit", "game"), None)
        result.loops.pop(("no-time-limit", "game"), None)
        kinds = [*(() if can_clash else _KINDS_OF_ORDER), *(() if has_outcomes else _KINDS_OF_ENDING)]
    else:
        kinds = [*_KINDS, *_KINDS_OF_ORDER, *_KINDS_OF_ENDING]
    result.ruled_out = {(kind, "*") for kind in kinds}
    if not result.shortfall and len(listable) < len(probes):
        result.ruled_out -= {("probe", "*"), ("probe-fault", "*")}
        result.ruled_out |= {("probe", key) for key in listable} - set(result.found)
        result.shortfall = "A claim has arguments that cannot be tried one by one in every state."
    return result


def _search(result: Survey, errand: Errand, guided: Collection[Goal]) -> bool:
    """Adds to the result as it goes, and says whether it saw every state."""
    world, tracer = errand.world, Tracer(errand)
    firsts = first_states(world, errand.starts)
    for choices, first in zip(errand.starts, firsts, strict=True):
        if isinstance(first, Fault):
            result.found.setdefault(first.key, Case(world, choices, (), ()))
    try:
        space = explore(errand, firsts)
    except CutShort as cut:
        result.states = cut.states
        _add_sightings(result, cut.paths, tracer)
        raise
    result.states = space.states
    _add_sightings(result, {goal: space.path_to(state) for goal, state in space.sightings.items()}, tracer)
    sought = [goal for goal in guided if goal not in result.found]
    if sought and not space.is_whole and has_sound_types(world):
        from ruleslawyer.search.vectorised.guided import guided_search

        paths = guided_search(errand, firsts, sought)
        _add_sightings(result, {goal: paths[goal] for goal in paths if as_asked(goal) not in result.found}, tracer)
        clock.tick()
    for rule, state in undecided_states(space).items():
        result.found["undecided", rule] = tracer.case(space.path_to(state))
    if world.scenario.all(Outcome):
        _add_unending(result, space, tracer)
    return space.is_whole


def _is_listable(query: Query, world: Configuration) -> bool:
    try:
        frame = world.frame(query.owner)
        return math.prod(len(domain(parameter.type, frame)) for parameter in query.parameters) <= limits.LOOP_ROUNDS
    except (GaveUp, Fault):
        return False


def _add_sightings(result: Survey, paths: Mapping[Goal, Path], tracer: Tracer) -> None:
    # What was found is worth a moment more, even if the time has run out.
    with clock.running(None):
        cases = [(as_asked(goal), tracer.case_for(goal, paths[goal])) for goal in sorted(paths)]
    for goal, case in sorted(cases, key=lambda found: len(found[1].trace or ())):
        result.found.setdefault(goal, case)


def _add_unending(result: Survey, space: Space, tracer: Tracer) -> None:
    for goal, state, loop in unending(space.edges, space.analyses, tracer.errand.world, trusting=space.is_whole):
        path = space.path_to(state)
        result.found[goal] = tracer.case(path)
        game, moves = tracer.game(path.start), []
        for step in loop:
            before = space.values_of(step.state)
            moves.append(move_to(game, before, [game.turn(before).options[step.option]], space.values_of(step.target)))
        if moves:
            result.loops[goal] = tuple(moves)
