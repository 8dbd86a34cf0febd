"""A game as terms: any state, the moves from it, and the conditions under which it shows each goal."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from ruleslawyer import clock
from ruleslawyer.core.declarations import Move, Outcome, Setup
from ruleslawyer.core.expressions import Expr, Variable
from ruleslawyer.core.types import Point, RangeType, Type, is_continuous
from ruleslawyer.interpreter.configuration import Configuration, Slot
from ruleslawyer.interpreter.evaluate import domain
from ruleslawyer.interpreter.questions import Goal, Played, Probes, Query
from ruleslawyer.limits import GaveUp
from ruleslawyer.nodes import record
from ruleslawyer.solver.encoding import domains, statements
from ruleslawyer.solver.encoding.expressions import encode, holds
from ruleslawyer.solver.encoding.scope import Roll, Scope
from ruleslawyer.solver.encoding.setups import Setups
from ruleslawyer.solver.encoding.values import Maybe, Order, Symbolic, decode, equal, is_missing, merge, unwrapped
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.rewrite import Model, exists, substitute, value_in
from ruleslawyer.solver.logic.terms import Bool, Term, all_of, any_of, both, either, implies, negate

_MOST_INSTANCES = 5_000
_WIDE = 16
"""A number with more values than this is left to the solver, instead of being gone through."""
_DRAW = -(2**40)


@record
class Way:
    """A move with its arguments. `inputs` are its wide arguments and its dice; `after` has what it changes."""

    move: Move
    arguments: tuple[Symbolic, ...]
    inputs: tuple[Term, ...]
    rolls: Sequence[Roll]
    is_taken: Bool
    """That it can be made with these inputs, and meets no fault."""
    after: dict[Term, Any]

    def played(self, model: Model) -> Played:
        rolls = tuple(value_in(model, roll.total) for roll in self.rolls if value_in(model, roll.is_made))
        return Played(self.move.name, tuple(decode(argument, model) for argument in self.arguments), rolls)


class Sign(NamedTuple):
    """One way in which a state shows a goal: by itself, for a probe's arguments, or in a last move."""

    condition: Bool
    arguments: tuple[Symbolic, ...] = ()
    way: Way | None = None
    is_of_state: bool = True
    """Whether the condition reads nothing that a later state could see differently, such as dice."""


class Instance(NamedTuple):
    scope: Scope
    arguments: tuple[Symbolic, ...]
    fits: Bool
    unknowns: tuple[Term, ...]


class _Offer(NamedTuple):
    move: Move
    instance: Instance
    is_allowed: Bool
    applies: Bool


class _Holding(NamedTuple):
    outcome: Outcome
    condition: Bool
    result: Symbolic


class System:
    """`fixed` are the unknowns that no move changes, and `given` is what is known of them."""

    def __init__(self, world: Configuration, setups: Sequence[Setup], probes: Probes) -> None:
        self.world = world
        scope, assumed, params = domains.open_world(world)
        self.setups = Setups(setups, scope)
        self.fixed, self.given = [*params, *self.setups.unknowns], both(assumed, self.setups.completed)
        scope = self.setups.scope.apart()
        self.values, fits, self.state = statements.any_state(scope, self._any_value)
        self.fits = both(fits, *(_is_tidy(value) for value in self.values))
        opening = scope.apart()
        self.first = self._assignment(statements.first_state(opening, self.has_slot))
        self.begins, self.first_faults = opening.run.ok, opening.run.faults
        self.ways: list[Way] = []
        self.signs: dict[Goal, list[Sign]] = {}
        self._scope = scope.at(self.values)
        self._encode_turn()
        for key, query in probes.items():
            self._encode_probe(key, query)

    def _any_value(self, name: str, type_: Type, scope: Scope) -> domains.Fresh:
        return domains.fresh(name, type_, scope)

    def has_slot(self, slot: Slot) -> Bool:
        return True

    def _assignment(self, values: Sequence[Symbolic]) -> dict[Term, Any]:
        """What to put for the state's unknowns to get these values. Those that stay are left out."""
        pairs: list[tuple[Any, Any]] = []
        for old, new in zip(self.values, values, strict=True):
            if not isinstance(old, Maybe):
                pairs.append((old, new))
            elif isinstance(old.value, Order):
                pairs.append((old.is_none, is_missing(new)))
            elif new is not old:
                blank = _blank(old.value)
                some = blank if new is None else merge(is_missing(new), blank, unwrapped(new))
                pairs += (old.is_none, is_missing(new)), (old.value, some)
        return {old: new for old, new in pairs if type(old) is Term and new is not old}

    def _sign(self, goal: Goal, sign: Sign) -> None:
        if sign.condition is not False:
            self.signs.setdefault(goal, []).append(sign)

    def _instances(self, owner: str, parameters: Sequence[Variable], widest: float) -> Iterator[Instance]:
        choices = [self._values_of(owner, parameter, widest) for parameter in parameters]
        if math.prod(map(len, choices)) > _MOST_INSTANCES:
            raise _too_many(owner)
        for each in product(*choices):
            clock.tick()
            yield self._instance(owner, parameters, each)

    def _values_of(self, owner: str, parameter: Variable, widest: float) -> Sequence[domains.Fresh]:
        values = None if is_continuous(parameter.type) else domain(parameter.type, self.world.frame(owner))
        if values is None or (isinstance(parameter.type, RangeType) and len(values) > widest):
            return [domains.fresh(parameter.name, parameter.type, self._scope.apart())]
        if len(values) > _MOST_INSTANCES:
            raise _too_many(owner)
        return [domains.Fresh(value, True, ()) for value in values]

    def _instance(self, owner: str, parameters: Sequence[Variable], values: Sequence[domains.Fresh]) -> Instance:
        arguments = tuple(one.value for one in values)
        scope = self._scope.apart().inside(owner, dict(zip(parameters, arguments, strict=True)))
        unknowns = tuple(unknown for one in values for unknown in one.unknowns)
        return Instance(scope, arguments, all_of(one.fits for one in values), unknowns)

    def _move_instances(self, move: Move) -> Iterator[Instance]:
        return self._instances(move.name, move.parameters, math.inf if move.kind == "rule" else _WIDE)

    def _player(self, expr: Expr, scope: Scope) -> Symbolic:
        players = self.world.scenario.players
        assert players is not None
        return domains.fitted(encode(expr, scope), players, scope)

    def _holdings(self, judging: Scope, *, at_end: bool) -> list[_Holding]:
        held = []
        for outcome in self.world.scenario.all(Outcome):
            for instance in self._instances(outcome.name, outcome.parameters, math.inf):
                if outcome.at_end == at_end:
                    scope = judging.inside(outcome.name, instance.scope.variables)
                    condition = both(instance.fits, holds(outcome.when, scope.under(instance.fits)))
                    result = _DRAW if outcome.result == "draw" else None
                    if outcome.winner:
                        result = self._player(outcome.winner, scope.under(condition))
                    held.append(_Holding(outcome, both(judging.path, condition), result))
        return held

    def _offers(self, *, rules: bool) -> Iterator[_Offer]:
        for move in self.world.scenario.all(Move):
            if (move.kind == "rule") == rules:
                for instance in self._move_instances(move):
                    is_allowed = holds(move.when, instance.scope)
                    if move.by:
                        self._player(move.by, instance.scope.under(is_allowed))
                    applies = both(instance.fits, implies(instance.scope.run.ok, is_allowed))
                    yield _Offer(move, instance, is_allowed, applies)

    def _encode_turn(self) -> None:
        judging = self._scope.apart()
        held = self._holdings(judging, at_end=False)
        goes_on = both(judging.run.ok, negate(any_of(holding.condition for holding in held)))
        rules, others = list(self._offers(rules=True)), list(self._offers(rules=False))
        any_rule = any_of(offer.applies for offer in rules)
        for offer in rules:
            self._encode_way(offer, goes_on)
        for offer in others:
            self._encode_way(offer, both(goes_on, negate(any_rule)))
        if self.world.scenario.all(Outcome):
            stops = negate(both(goes_on, either(any_rule, *map(_for_some_arguments, others))))
            decided = any_of(holding.condition for holding in held if holding.result is not None)
            held += self._holdings(judging.under(both(stops, negate(decided))), at_end=True)
            self._encode_ending(held, both(stops, judging.run.ok))
            for key, condition in judging.run.faults.items():
                self._sign(key, Sign(condition))

    def _encode_way(self, offer: _Offer, has_turn: Bool) -> None:
        instance, is_open = offer.instance, both(has_turn, offer.applies)
        if is_open is False:
            return
        self._sign(("happens", offer.move.name), Sign(is_open, is_of_state=not instance.unknowns))
        after = statements.run(offer.move.body, instance.scope.under(offer.is_allowed))
        run = instance.scope.run
        is_tried = both(is_open, run.possible)
        inputs = (*instance.unknowns, *run.unknowns)
        is_taken, changes = both(is_tried, run.ok), self._assignment(after)
        way = Way(offer.move, instance.arguments, inputs, run.rolls, is_taken, changes)
        self.ways.append(way)
        for key, condition in run.faults.items():
            self._sign(key, Sign(both(is_tried, condition), way=way, is_of_state=False))

    def _encode_ending(self, held: list[_Holding], has_stopped: Bool) -> None:
        order = self.world.scenario.declarations
        held.sort(key=lambda holding: order.index(holding.outcome))
        giving = [holding for holding in held if holding.result is not None]
        clash = any_of(
            both(one.condition, other.condition, negate(equal(one.result, other.result)))
            for at, one in enumerate(giving)
            for other in giving[:at]
            if not (one.outcome.together and one.outcome is other.outcome)
        )
        if any(holding.outcome.together for holding in giving) and len({holding.outcome for holding in giving}) > 1:
            clash = _shared_clash(giving)
        undecided = both(has_stopped, negate(any_of(holding.condition for holding in giving)))
        self._sign(("no-result", "game"), Sign(both(undecided, negate(any_of(h.condition for h in held)))))
        ending = [holding for holding in held if holding.result is None]
        for code, problem, group in (
            ("two-results", both(has_stopped, clash), giving),
            ("no-result", undecided, ending),
        ):
            for holding in group:
                self._sign((code, holding.outcome.name), Sign(both(problem, holding.condition)))
                problem = both(problem, negate(holding.condition))
        for holding in held:
            self._sign(("happens", holding.outcome.name), Sign(both(has_stopped, holding.condition)))

    def _encode_probe(self, key: str, query: Query) -> None:
        for instance in self._instances(query.owner, query.parameters, _WIDE):
            # A wide argument stays the same from state to state, so what is proved for it holds for each of its values.
            self.fixed += instance.unknowns
            is_given, run = holds(query.given, instance.scope), instance.scope.run
            value = both(is_given, encode(query.value, instance.scope.under(is_given)))
            self._sign(("probe", key), Sign(both(instance.fits, run.ok, value), instance.arguments))
            for (code, subject), condition in run.faults.items():
                goal = "probe-fault", f"{key} {code} {subject}"
                self._sign(goal, Sign(both(instance.fits, condition), instance.arguments))


def _too_many(owner: str) -> GaveUp:
    return GaveUp(f"`{owner}` has more than {_MOST_INSTANCES:,} choices of arguments, too many to reason about.")


def _blank(value: Symbolic) -> Symbolic:
    if isinstance(value, bool) or getattr(value, "sort", "") == "bool":
        return False
    return 0 if n.low_of(value) == -math.inf else n.low_of(value)


def _is_tidy(value: Symbolic) -> Bool:
    """What lies behind a `none` is always the same, so that equal states have equal unknowns."""
    if not isinstance(value, Maybe) or isinstance(value.value, Order | Point):
        return True
    return implies(value.is_none, equal(value.value, _blank(value.value)))


def _for_some_arguments(offer: _Offer) -> Bool:
    unknowns = offer.instance.unknowns
    ranges = [range(unknown.low, unknown.high + 1) for unknown in unknowns]
    if math.prod(map(len, ranges)) > _MOST_INSTANCES:
        return exists(unknowns, offer.applies)
    return any_of(substitute(offer.applies, dict(zip(unknowns, values, strict=True))) for values in product(*ranges))


def _shared_clash(giving: Sequence[_Holding]) -> Bool:
    """That the results differ, where an outcome may give one result to several winners."""

    def sharers(holding: _Holding) -> list[_Holding]:
        return [each for each in giving if each.outcome is holding.outcome] if holding.outcome.together else [holding]

    return any_of(
        both(
            one.condition,
            other.condition,
            *(negate(both(h.condition, equal(h.result, one.result))) for h in sharers(other)),
        )
        for one in giving
        for other in giving
    )
