"""Noting the goals that states and moves show.

They are as in `questions.Goal`, by the writer's names.
"""

from collections.abc import Collection, Sequence

from ruleslawyer.core.declarations import Outcome, written_name
from ruleslawyer.core.types import Value
from ruleslawyer.interpreter.configuration import StateValues
from ruleslawyer.interpreter.game import DecisionPoint, LegalMove
from ruleslawyer.interpreter.questions import Case, Goal, Played, Probes
from ruleslawyer.search.tabletop.orders import Orders
from ruleslawyer.search.tabletop.table import Trail
from ruleslawyer.values.faults import Fault


class Lookout:
    """It does not look again for a probe or an order that is among the `known` goals, or that it has found."""

    def __init__(self, probes: Probes, known: Collection[Goal] = (), most_states_of_an_order: int = 20_000) -> None:
        self.found: dict[Goal, Case] = {}
        self.loops: dict[Goal, tuple[Played, ...]] = {}
        self.happened = {subject for kind, subject in known if kind == "happens"}
        self.completed: set[str] = set()
        """Setups."""
        self.left_an_order_open = False
        self.chose_a_point = False
        """Then only a sample of the games was followed."""
        self._known, self._most_states = set(known), most_states_of_an_order
        self._probes = [(key, query) for key, query in probes.items() if ("probe", key) not in self._known]
        self._orders = Orders()

    @property
    def has_seen_a_circle(self) -> bool:
        return any(kind in ("endless", "stall", "no-time-limit") for kind, _ in self._known)

    @property
    def has_seen_a_stall(self) -> bool:
        """Or a game that cannot end at all."""
        return any(kind in ("endless", "stall") for kind, _ in self._known)

    def knows(self, goal: Goal) -> bool:
        return goal in self._known

    def note(self, goal: Goal, trail: Trail, arguments: tuple[Value, ...] = ()) -> None:
        """Keeps the shorter case."""
        if goal not in self.found or trail.length < len(self.found[goal].trace or ()):
            self.found[goal] = trail.case(arguments)
            self._known.add(goal)

    def at_fault(self, fault: Fault, trail: Trail) -> None:
        self.note((fault.code, written_name(fault.subject)), trail)

    def at_state(self, state: StateValues, trail: Trail) -> None:
        game = trail.game
        if setup := game.point(state).completes:
            self.completed.add(setup)
        for key, query in self._probes:
            for arguments, fault in game.probe(query, state):
                self.note(
                    ("probe-fault", f"{key} {' '.join(fault.key)}") if fault else ("probe", key), trail, arguments
                )
                if not fault:
                    self._probes = [each for each in self._probes if each[0] != key]

    def at_option(self, option: LegalMove) -> None:
        self.chose_a_point |= option.move.takes_points
        if option.move.role in ("written", "rule"):
            self.happened.add(written_name(option.move.name))

    def at_rules(self, options: Sequence[LegalMove], state: StateValues, trail: Trail) -> None:
        """Where several rules apply at once."""
        goal = "undecided", written_name(options[0].move.name)
        if goal not in self._known:
            matters = self._orders.matter(trail.game, options, state, self._most_states)
            self.left_an_order_open |= matters is None
            if matters:
                self.note(goal, trail)

    def at_end(self, turn: DecisionPoint, trail: Trail) -> None:
        self.happened.update(written_name(held.outcome.name) for held in turn.outcomes)
        if turn.fault:
            self.at_fault(turn.fault, trail)
        elif (problem := turn.problem) and trail.game.world.scenario.all(Outcome):
            self.note((problem[0], written_name(problem[1])), trail)
