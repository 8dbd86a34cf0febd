"""A game with a flow as terms, for all its sizes at once.

The state is that of the largest game, and a piece counts only if its number is below the size, which is unknown. Since
pieces are interchangeable, a move is followed only for the first of each kind. So all that is proved of it must say the
same of each of them.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from ruleslawyer import clock
from ruleslawyer.core.declarations import Move, Param, Setup, State, written_name
from ruleslawyer.core.expressions import Variable
from ruleslawyer.core.flow import COUNTER
from ruleslawyer.core.types import NumberType, OrderType, PlaceType, RangeType, Type, Value, is_continuous, without_none
from ruleslawyer.interpreter.configuration import Configuration, Slot
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.interpreter.questions import Goal, Probes
from ruleslawyer.limits import GaveUp
from ruleslawyer.solver.encoding import domains
from ruleslawyer.solver.encoding.expressions import encode
from ruleslawyer.solver.encoding.field import LEFT_OPEN
from ruleslawyer.solver.encoding.scope import Scope
from ruleslawyer.solver.encoding.values import Maybe, Order
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.rewrite import substitute
from ruleslawyer.solver.logic.terms import Bool, Term, all_of, any_of, both, negate, variable
from ruleslawyer.solver.play.system import Instance, Sign, System

START = -1
"""The source of the edge that leads to the first state."""
_MOST_INSTANCES = 400
_FEW = 4
"""An argument with more values than this, but for pieces, is left to the solver."""


class Edge(NamedTuple):
    """A move from one point to another. `after` has what it changes, but for the point."""

    source: int
    target: int
    is_taken: Bool
    after: dict[Term, Any]


class FlowSystem(System):
    """`largest` has every size at its highest. Those named in `sizes` are left open."""

    def __init__(self, largest: Configuration, sizes: Sequence[str], setups: Sequence[Setup], probes: Probes) -> None:
        scenario = largest.scenario
        assert scenario.flow is not None
        self.flow, self.slots = scenario.flow, layout(largest)
        self.run_of = {
            piece: number
            for number, each in enumerate(self.flow.pieces)
            for piece in range(each.run.first, each.run.first + each.run.most)
        }
        settings = {name: value for name, value in largest.settings.items() if name not in sizes}
        params = tuple(scenario.get(Param, name) for name in sizes)
        memo: dict[Any, Any] = {"layout": self.slots, **({LEFT_OPEN: True} if self.flow.field else {})}
        super().__init__(Configuration(scenario, settings, largest.board, params, memo), setups, probes)
        self.edges = list(self._edges())

    @property
    def counter(self) -> Any:
        return self.values[self.slots[COUNTER, ()]]

    def _any_value(self, name: str, type_: Type, scope: Scope) -> domains.Fresh:
        """A pause may keep an order, or a number with no range. Nothing is assumed of either."""
        inner = without_none(type_)
        if isinstance(inner, NumberType):
            some = domains.Fresh(unknown := variable(name, "real"), True, (unknown,))
        elif isinstance(inner, OrderType):
            items = [domains.fresh(name, inner.element, scope) for _ in domains.rounds(inner.element, scope)]
            length, unknowns = variable(name, "int", 0, len(items)), [u for item in items for u in item.unknowns]
            order = Order(length, tuple(item.value for item in items))
            some = domains.Fresh(order, all_of(item.fits for item in items), (length, *unknowns))
        else:
            return domains.fresh(name, type_, scope)
        if inner is type_:
            return some
        return domains.Fresh(Maybe(is_none := variable(name), some.value), some.fits, (is_none, *some.unknowns))

    def runs_in(self, slot: Slot) -> list[int | None]:
        """For each of its indexes, the kind of interchangeable piece that it is."""
        typed = zip(slot[1], self.world.scenario.get(State, slot[0]).indexes, strict=True)
        return [self.run_of.get(i) if isinstance(without_none(v.type), PlaceType) else None for i, v in typed]

    def has_slot(self, slot: Slot) -> Bool:
        pieces = [(piece, run) for piece, run in zip(slot[1], self.runs_in(slot), strict=True) if run is not None]
        scope = self.setups.scope
        return all_of(
            n.below(self._rank(p), encode(self.flow.pieces[run].run.size, scope.apart())) for p, run in pieces
        )

    def at(self, point: int, term: Any) -> Any:
        return substitute(term, {self.counter: point})

    def _edges(self) -> Iterator[Edge]:
        first = dict(self.first)
        yield Edge(START, first.pop(self.counter, self.counter), self.begins, first)
        for way in self.ways:
            for source in sorted(way.move.at or ()):
                after = {old: self.at(source, new) for old, new in way.after.items()}
                targets = n.options_of(after.pop(self.counter, source), len(self.flow.points) + 1)
                if targets is None:
                    raise GaveUp("The solver cannot follow where play goes next.")
                for when, target in targets:
                    if (is_taken := both(self.at(source, way.is_taken), when)) is not False:
                        yield Edge(source, target, is_taken, after)

    def _values_of(self, owner: str, parameter: Variable, widest: float) -> Sequence[domains.Fresh]:
        return [domains.Fresh(value, when, ()) for when, value in domains.rounds(parameter.type, self._scope.apart())]

    def _move_instances(self, move: Move) -> Iterator[Instance]:
        choices = [self._choices(parameter, at + 1) for at, parameter in enumerate(move.parameters)]
        if math.prod(map(len, choices)) > _MOST_INSTANCES:
            raise GaveUp(f"`{written_name(move.name)}` has too many choices of arguments to reason about.")
        for each in product(*choices):
            clock.tick()
            typed = zip(each, move.parameters, strict=True)
            if self._are_first([one.value for one, p in typed if isinstance(without_none(p.type), PlaceType)]):
                yield self._instance(move.name, move.parameters, each)

    def _choices(self, parameter: Variable, most_of_a_kind: int) -> list[domains.Fresh]:
        scope, inner = self._scope.apart(), without_none(parameter.type)
        if is_continuous(inner) or isinstance(inner, RangeType):
            return [domains.fresh(parameter.name, parameter.type, scope)]
        every = self._values_of(parameter.name, parameter, math.inf)
        pieces = [each for each in every if isinstance(inner, PlaceType) and each.value in self.run_of]
        others = [each for each in every if not (isinstance(inner, PlaceType) and each.value in self.run_of)]
        if len(plain := [each.value for each in others if each.value is not None]) > _FEW and not isinstance(
            plain[0], bool
        ):
            some = variable(parameter.name, "int", min(plain), max(plain))
            others = [each for each in others if each.value is None]
            others.append(domains.Fresh(some, any_of(n.equal(some, value) for value in plain), (some,)))
        return [*others, *(each for each in pieces if self._rank(each.value) < most_of_a_kind)]

    def _rank(self, piece: int) -> int:
        return piece - self.flow.pieces[self.run_of[piece]].run.first

    def _are_first(self, places: Sequence[Value]) -> bool:
        """Whether the pieces of each kind come in their order, with none passed over."""
        used: dict[int, int] = {}
        for piece in (place for place in places if type(place) is int and place in self.run_of):
            if self._rank(piece) > used.get(self.run_of[piece], 0):
                return False
            used[self.run_of[piece]] = max(used.get(self.run_of[piece], 0), self._rank(piece) + 1)
        return True

    def _encode_turn(self) -> None:
        """Outcomes hold only where play is over, and it stops nowhere else."""
        rules = list(self._offers(rules=True))
        no_rule = negate(any_of(offer.applies for offer in rules if not offer.instance.unknowns))
        for offer in rules:
            self._encode_way(offer, True)
        for offer in self._offers(rules=False):
            points = sorted(offer.move.at or ())
            self._encode_way(offer, any_of(both(n.equal(self.counter, p), self.at(p, no_rule)) for p in points))
        is_over = any_of(n.equal(self.counter, p) for p, point in enumerate(self.flow.points) if point.stage == "over")
        judging = self._scope.apart().under(is_over)
        held = self._holdings(judging, at_end=False)
        decided = any_of(holding.condition for holding in held if holding.result is not None)
        held += self._holdings(judging.under(negate(decided)), at_end=True)
        self._encode_ending(held, both(is_over, judging.run.ok))
        for key, condition in judging.run.faults.items():
            self._sign(key, Sign(condition))

    def signs_of(self, goal: Goal) -> list[Sign]:
        """For a goal by the writer's name, or `*`."""
        kind, subject = goal
        return [
            sign
            for (other_kind, name), signs in self.signs.items()
            if other_kind == kind and subject in ("*", name if kind == "probe" else written_name(name))
            for sign in signs
        ]
