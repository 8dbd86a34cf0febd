"""Searching every state of a game."""

import math
from collections import Counter
from collections.abc import Sequence

from ruleslawyer import clock
from ruleslawyer.core.declarations import Move, Outcome, State
from ruleslawyer.core.types import RangeType, without_none
from ruleslawyer.interpreter.configuration import Choices, Configuration, StateValues
from ruleslawyer.interpreter.evaluate import bounds, domain, layout
from ruleslawyer.interpreter.game import Game, instances
from ruleslawyer.limits import GaveUp
from ruleslawyer.search import slow
from ruleslawyer.search.graph import StateGraph
from ruleslawyer.search.space import Edges, Errand, Space, players_of
from ruleslawyer.search.walk import Walk
from ruleslawyer.values.distribution import Distribution
from ruleslawyer.values.faults import Fault

_FEWEST_WAITING = 12
_MOST_PLAIN_WORK = 4_000
_MOST_PLAIN_WORK_FOR_ODDS = 1_000
"""Odds need numpy anyway, so its start-up does not count against it."""
_MOST_PLAIN_BRANCHES, _BRANCHES_A_BATCH = 30_000, 500
"""Where moves roll more than this, numpy is quicker even for one state at a time."""
_MANY_ELEMENTS = 6


def first_states(world: Configuration, starts: Sequence[Choices]) -> list[StateValues | Fault]:
    firsts: list[StateValues | Fault] = []
    for choices in starts:
        clock.tick()
        try:
            firsts.append(Game(world, choices).first_state())
        except Fault as fault:
            firsts.append(fault)
    return firsts


def is_large(world: Configuration, expanded: int, waiting: int, most_work: int = _MOST_PLAIN_WORK) -> bool:
    """Whether a search that has got this far will be quicker with numpy, even from the beginning again.

    It goes by counts, never by the clock, so that the same input gives the same traces.
    """
    if waiting < _FEWEST_WAITING or not has_sound_types(world):
        return False
    return (expanded + waiting) * (_choices_of_arguments(world) + 5) > most_work


def _choices_of_arguments(world: Configuration) -> int:
    judged: list[Move | Outcome] = [*world.scenario.all(Move), *world.scenario.all(Outcome)]
    return sum(len(instances(each, world)) for each in judged)


def has_sound_types(world: Configuration) -> bool:
    """Whether states can be packed and moves listed without meeting a fault, as the search with numpy needs."""
    if "sound types" not in world.memo:
        try:
            _choices_of_arguments(world)
            for state in world.scenario.all(State):
                if isinstance(type_ := without_none(state.type), RangeType):
                    bounds(type_, world.frame())
            world.memo["sound types"] = True
        except Fault:
            world.memo["sound types"] = False
    return bool(world.memo["sound types"])


def explore(errand: Errand, firsts: list[StateValues | Fault]) -> Space:
    walk = Walk(errand, firsts)
    followed, most_work = Distribution.followed, _MOST_PLAIN_WORK_FOR_ODDS if errand.chances else _MOST_PLAIN_WORK
    while not walk.is_over:
        rolls_much = Distribution.followed - followed > _MOST_PLAIN_BRANCHES + _BRANCHES_A_BATCH * walk.expanded
        is_wide = is_large(errand.world, walk.expanded, walk.waiting, most_work)
        if is_wide or (rolls_much and has_sound_types(errand.world)):
            from ruleslawyer.search.vectorised.sweep import rules_for, sweep_space

            return sweep_space(errand, rules_for(errand), firsts)
        walk.expand_next()
    if walk.expanded > slow.MANY:
        why = "few wait at any one time" if has_sound_types(errand.world) else "the range of some type meets a fault"
        slow.note("game", errand.world.scenario.span, f"Its states were searched one by one, because {why}.")
    return walk.space()


def too_many_states(states: int, max_states: int) -> str:
    if states <= max_states:
        return (
            f"The game's states are so large, or have so many moves, that the search stopped after {states:,} of them. "
            "--max-states raises the limit."
        )
    return f"The game has more than {max_states:,} states, so the search stopped early. --max-states raises the limit."


def largest_state(world: Configuration) -> str:
    """A sentence that names the variable which does most to make the game large, if one with many elements does."""
    if world.scenario.flow:
        return ""
    sizes: dict[State, float] = {}
    try:
        elements = Counter(name for name, _ in layout(world))
        for each in world.scenario.all(State):
            sizes[each] = elements[each.name] * math.log10(len(domain(each.type, world.frame())) or 1)
    except (Fault, GaveUp):
        return ""
    state = max(sizes, key=sizes.__getitem__, default=None)
    if state is None or elements[state.name] < _MANY_ELEMENTS or sizes[state] * 2 < sum(sizes.values()):
        return ""
    return (
        f" Most of that is `{state.name}`, which has {elements[state.name]:,} values of its own. If they track things "
        "that are alike, such as cards or models, declare those as `pieces`, as in `pieces 18 Card in deck`: the "
        "search then need not tell them apart."
    )


def build_graph(world: Configuration, starts: Sequence[Choices], max_states: int) -> StateGraph:
    """Raises `GaveUp` if there are more than `max_states` states."""
    space = explore(Errand(world, starts, max_states, edges=True, chances=True), first_states(world, starts))
    if not space.is_whole:
        raise GaveUp(too_many_states(space.states, max_states) + largest_state(world))
    return graph_of(world, space.first_states, space.edges)


def graph_of(world: Configuration, first_states: Sequence[int], edges: Edges) -> StateGraph:
    import numpy as np

    *columns, chances = edges
    firsts, results, choice_starts, owners, branch_starts, targets, chance_ids = (
        column if isinstance(column, np.ndarray) else np.array(column, np.int32) for column in (first_states, *columns)
    )
    return StateGraph(
        players_of(world), firsts, results, choice_starts, owners, branch_starts, targets, chance_ids, tuple(chances)
    )
