"""Asking the solver what holds at every size, on each board and with each choice of the other params."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from ruleslawyer.checks.tabletop.family import Family
from ruleslawyer.checks.tabletop.notes import Notes
from ruleslawyer.checks.tabletop.questions import Questions
from ruleslawyer.core.declarations import Assumption, Param, State
from ruleslawyer.core.reads import BOARD, reads
from ruleslawyer.core.types import PlaceType, without_none
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.interpreter.questions import Goal
from ruleslawyer.search.compiled.game import CompiledGame
from ruleslawyer.search.tabletop.guided import GuidedGames
from ruleslawyer.search.tabletop.lookout import Lookout
from ruleslawyer.search.tabletop.table import Budget, Trail
from ruleslawyer.solver.tabletop.measures import Values
from ruleslawyer.solver.tabletop.prove import ruled_out
from ruleslawyer.solver.tabletop.system import FlowSystem

_MOST_VARIANTS = 8
_MOST_STEPS = 60_000
"""Of evaluating every move once in the largest game, over all the variants."""
_WORK_OF_SAMPLING = 500_000
_SAMPLES_A_POINT = 12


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
        goals = list(ruled_out(system, goals, _samples(family, world), effort / len(variants))) if goals else []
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


class _Sampler(Lookout):
    def __init__(self) -> None:
        super().__init__({}, most_states_of_an_order=0)
        self.states: dict[int, list[StateValues]] = {}

    def at_state(self, state: StateValues, trail: Trail) -> None:
        self.states.setdefault(state[trail.game.counter], []).append(state)


def _samples(family: Family, largest: Configuration) -> Iterator[Values]:
    random = Random(0)
    for sizes in (family.smallest(), {}):
        if world := next(family.worlds({**largest.settings, **sizes}, largest.board), None):
            sampler, budget = _Sampler(), Budget(_WORK_OF_SAMPLING)
            games = GuidedGames(world, family.starter(world, random, budget), sampler, random)
            while not budget.is_spent and games.play(budget):
                pass
            for states in sampler.states.values():
                for state in random.sample(states, min(len(states), _SAMPLES_A_POINT)):
                    yield dict(zip(layout(world), state, strict=True))
