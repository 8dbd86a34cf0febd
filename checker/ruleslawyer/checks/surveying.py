"""Learning what can happen in play, from the search, the solver, or both."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import field
from functools import partial

from ruleslawyer import clock
from ruleslawyer.checks.options import CheckOptions
from ruleslawyer.core.declarations import Setup, State
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.evaluate import domain, layout
from ruleslawyer.interpreter.questions import Case, Goal, Played, Probes, Survey
from ruleslawyer.limits import GaveUp
from ruleslawyer.nodes import mutable
from ruleslawyer.values.faults import Fault

WHOLE_SEARCH_KINDS = ("undecided", "endless", "stall", "no-time-limit")
_QUICK_STATES = 50_000


@mutable
class Knowledge:
    """The surveys of one world, in the order in which they were made."""

    surveys: list[Survey] = field(default_factory=list)

    @property
    def found(self) -> dict[Goal, Case]:
        """With the shortest trace to each goal that any survey has."""
        best: dict[Goal, Case] = {}
        for goal, case in (item for survey in self.surveys for item in survey.found.items()):
            best[goal] = min(best.get(goal, case), case, key=lambda each: len(each.trace or ()))
        return best

    def loop(self, goal: Goal) -> tuple[Played, ...]:
        return next((survey.loops.get(goal, ()) for survey in self.surveys if goal in survey.found), ())

    def engine(self, goal: Goal) -> str | None:
        """The engine that settled it, if one has. The subject `*` is settled once all others are known."""
        return next((s.engine for s in self.surveys if goal in s.found or s.rules_out(goal)), None)

    @property
    def shortfall(self) -> str:
        lasts = {survey.engine: survey.shortfall for survey in self.surveys}
        return " ".join(filter(None, lasts.values())) or "The engine that was asked for cannot tell."

    def open_among(self, goals: Collection[Goal]) -> list[Goal]:
        return [goal for goal in goals if self.engine(goal) is None]


def _most_states(world: Configuration) -> float:
    """How many states the types allow."""
    try:
        types = (world.scenario.get(State, name).type for name, _ in layout(world))
        return math.prod(len(domain(type_, world.frame())) for type_ in types)
    except Fault:
        return math.inf


def learn(
    world: Configuration, setups: Sequence[Setup], probes: Probes, wanted: Collection[Goal], options: CheckOptions
) -> Knowledge:
    knowledge = Knowledge()

    def search(max_states: int) -> Survey:
        from ruleslawyer.search.survey import survey

        if world.open_params:
            raise GaveUp("Real numbers cannot be tried one by one.")
        sought = [goal for goal in knowledge.open_among(wanted) if goal[0] in ("happens", "probe")]
        return survey(world, setups, probes, max_states, guided=sought)

    def solve() -> Survey:
        goals = [goal for goal in knowledge.open_among(wanted) if goal[0] not in WHOLE_SEARCH_KINDS]
        if not goals:
            return Survey("z3")
        from ruleslawyer.solver.play.decide import decide

        return decide(world, setups, probes, goals, Survey("z3", knowledge.found), options.effort)

    needs_search = any(goal[0] in WHOLE_SEARCH_KINDS for goal in wanted)
    quick = min(_QUICK_STATES, options.max_states)
    plan: list[Callable[[], Survey]]
    if options.engine == "explore":
        plan = [partial(search, options.max_states)]
    elif options.engine == "z3":
        # The solver cannot tell whether a game ends, nor find a case that lies dozens of moves deep.
        plan = [solve, partial(search, options.max_states if needs_search else quick)]
    elif needs_search or quick == options.max_states or _most_states(world) <= options.max_states:
        # Only a whole search is sure to give the shortest traces.
        plan = [partial(search, options.max_states), solve]
    else:
        plan = [partial(search, quick), solve, partial(search, options.max_states)]
    for step in plan:
        if knowledge.open_among(wanted):
            try:
                knowledge.surveys.append(step())
            except GaveUp as reason:
                if isinstance(reason, clock.OutOfTime) and not knowledge.surveys:
                    raise
                knowledge.surveys.append(Survey("z3" if step is solve else "explore", shortfall=str(reason)))
            if clock.seconds_left() == 0:
                break
    return knowledge
