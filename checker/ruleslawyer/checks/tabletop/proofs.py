"""Asking the solver what holds at every size, on each board and with each choice of the other params."""

from itertools import islice

from ruleslawyer.checks.tabletop.family import Family
from ruleslawyer.checks.tabletop.notes import Notes
from ruleslawyer.checks.tabletop.questions import Questions
from ruleslawyer.core.declarations import Assumption, Param, State
from ruleslawyer.core.reads import BOARD, reads
from ruleslawyer.core.types import PlaceType, without_none
from ruleslawyer.interpreter.questions import Goal
from ruleslawyer.search.compiled.game import CompiledGame
from ruleslawyer.solver.tabletop.prove import ruled_out
from ruleslawyer.solver.tabletop.system import FlowSystem

_MOST_VARIANTS = 8
_MOST_STEPS = 60_000
"""Of evaluating every move once in the largest game, over all the variants."""


def proved_goals(family: Family, questions: Questions, first: Notes, effort: float) -> frozenset[Goal]:
    found = {each.goal for each in first.found}
    shown = {*found, *((kind, "*") for kind, _ in found), *first.seen, *questions.impossible}
    goals = [goal for goal in (*questions.feared, *questions.expected) if goal not in shown]
    variants = [] if family.is_sampled else list(islice(family.worlds(family.largest()), _MOST_VARIANTS + 1))
    if not 0 < len(variants) <= _MOST_VARIANTS or not _sizes_stand_alone(family):
        return frozenset()
    if any(world.open_params for world in variants):
        return frozenset()
    highest = {name: values[-1] for name, values in family.sizes.items()}
    if CompiledGame(variants[0], {}).steps_of_all_moves() * len(variants) > _MOST_STEPS * effort:
        return frozenset()
    for world in variants:
        system = FlowSystem(world.closed(highest), list(highest), family.setups, questions.probes)
        goals = list(ruled_out(system, goals, effort / len(variants))) if goals else []
    return frozenset(goals)


def _sizes_stand_alone(family: Family) -> bool:
    """Whether the other settings, and the shape of the state but for its pieces, are the same at every size."""
    scenario, sizes = family.scenario, family.sizes.keys()
    for each in (*scenario.all(Assumption), *scenario.all(Param)):
        read = reads(scenario, each)
        settings = {*read.all(Param), *(reading.name for reading in read.open_readings), *read.names & {BOARD}}
        if settings & sizes and settings - sizes:
            return False
    indexes = [without_none(index.type) for state in scenario.all(State) for index in state.indexes]
    return not reads(scenario, *(type_ for type_ in indexes if not isinstance(type_, PlaceType))).names & sizes
