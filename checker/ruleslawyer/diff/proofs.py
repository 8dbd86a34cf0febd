"""Showing that a rewritten move or outcome is the same in every state, reachable or not, however large the game.

The two versions must have the same statements. Where their expressions are written differently, an engine compares
them with each element of the state as a free param.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ruleslawyer.clock import OutOfTime
from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core.reads import named_in, reads, walk
from ruleslawyer.core.types import BOOL, OptionalType, RangeType, without_none
from ruleslawyer.diff.grafting import state_types
from ruleslawyer.diff.rewriting import rewritten
from ruleslawyer.diff.shapes import shape
from ruleslawyer.diff.versions import Versions
from ruleslawyer.equivalence.allowed import all_of
from ruleslawyer.equivalence.effort import Unlike, one_pair
from ruleslawyer.equivalence.seen import Both, each, family
from ruleslawyer.equivalence.sides import stores_alike
from ruleslawyer.equivalence.starts import require_alike
from ruleslawyer.equivalence.values import ValueComparison, of_query
from ruleslawyer.equivalence.verdicts import Same
from ruleslawyer.interpreter.configuration import Configuration, Slot
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.interpreter.questions import Query
from ruleslawyer.limits import GaveUp

_MOST_ELEMENTS = 200


class _Scope(NamedTuple):
    """The variables in force. Those that are `free` take every value of their type; the others are lets."""

    every: tuple[e.Variable, ...] = ()
    free: tuple[e.Variable, ...] = ()

    def plus(self, *variables: e.Variable) -> "_Scope":
        return _Scope((*self.every, *variables), (*self.free, *variables))


class Prover:
    """`is_same` says whether what a name stands for is known to be the same."""

    def __init__(self, versions: Versions, is_same: Callable[[str], bool]) -> None:
        self._versions, self._is_same = versions, is_same

    def proves(self, name: str) -> bool:
        try:
            self._declarations(self._versions.declared(name))
        except OutOfTime:
            raise
        except (Unlike, GaveUp):
            return False
        return True

    def _declarations(self, pair: Both[Any]) -> None:
        old, new = pair
        if type(old) is not type(new) or not isinstance(new, d.Move | d.Outcome | d.Procedure):
            raise Unlike
        plain = [(getattr(one, "kind", ""), getattr(one, "at_end", ""), getattr(one, "result", "")) for one in pair]
        if plain[0] != plain[1] or not self._reads_same(Both(old.parameters, new.parameters)):
            raise Unlike
        scopes = each(lambda one: _Scope().plus(*one.parameters), pair)
        if not isinstance(new, d.Procedure):
            self._expressions(
                new.name, scopes, each(lambda one: all_of([line.test for line in one.when], one.span), pair)
            )
            self._expressions(
                new.name, scopes, each(lambda one: one.by if isinstance(one, d.Move) else one.winner, pair)
            )
        if not isinstance(new, d.Outcome):
            self._blocks(new.name, scopes, Both(old.body, new.body))

    def _reads_same(self, nodes: Both[Any]) -> bool:
        return shape(nodes.old) == shape(nodes.new) and all(map(self._is_same, named_in(nodes.new)))

    def _blocks(self, owner: str, scopes: Both[_Scope], blocks: Both[Sequence[s.Statement]]) -> None:
        olds, news = each(lambda block: [line for line in block if not isinstance(line, s.Pass)], blocks)
        if len(olds) != len(news):
            raise Unlike
        for old, new in zip(olds, news, strict=True):
            match old, new:
                case s.Assign(), s.Assign() if old.target.name == new.target.name and self._is_same(new.target.name):
                    self._lists(owner, scopes, Both(old.target.indexes, new.target.indexes))
                    values = (old.value, new.value) if old.operator == new.operator else (_result(old), _result(new))
                    self._expressions(owner, scopes, Both(*values))
                case s.If(), s.If():
                    self._expressions(owner, scopes, Both(old.condition, new.condition))
                    self._blocks(owner, scopes, Both(old.then, new.then))
                    self._blocks(owner, scopes, Both(old.otherwise, new.otherwise))
                case s.For(), s.For() if self._reads_same(
                    Both((scopes.old.every, old.variable), (scopes.new.every, new.variable))
                ):
                    self._blocks(
                        owner,
                        Both(scopes.old.plus(old.variable), scopes.new.plus(new.variable)),
                        Both(old.body, new.body),
                    )
                case s.Let(), s.Let():
                    self._expressions(owner, scopes, Both(old.value, new.value))
                    scopes = each(
                        lambda scope, let: scope._replace(every=(*scope.every, let.variable)), scopes, Both(old, new)
                    )
                    self._expressions(owner, scopes, Both(old.until, new.until))
                case s.Do(), s.Do() if old.procedure == new.procedure:
                    self._lists(owner, scopes, Both(old.arguments, new.arguments))
                    if not self._is_same(new.procedure):
                        self._declarations(self._versions.declared(new.procedure))
                case _:
                    raise Unlike

    def _lists(self, owner: str, scopes: Both[_Scope], lists: Both[Sequence[e.Expr]]) -> None:
        if len(lists.old) != len(lists.new):
            raise Unlike
        for old, new in zip(*lists, strict=True):
            self._expressions(owner, scopes, Both(old, new))

    def _expressions(self, owner: str, scopes: Both[_Scope], values: Both[e.Expr | None]) -> None:
        if shape((scopes.old.every, values.old)) == shape((scopes.new.every, values.new)) and all(
            map(self._is_same, named_in(values.new))
        ):
            return
        if values.old is None or values.new is None or family(values.old.type) != family(values.new.type):
            raise Unlike
        needed = self._versions.reads(each(lambda scope, value: [*scope.free, value], scopes, values))
        setups, states = (
            each(lambda read: tuple(read.setups), needed),
            {*needed.old.all(d.State), *needed.new.all(d.State)},
        )
        if not all(map(self._is_same, states)):
            raise Unlike
        queries = each(lambda scope, value, own: _query(owner, scope, value, own), scopes, values, setups)
        # The layout of the state can depend on params that the expressions do not read.
        needed = self._versions.reads(
            each(
                lambda q, sc: [*q.parameters, q.value, *map(state_types, sc.all(d.State))],
                queries,
                self._versions.scenarios,
            )
        )
        for pair in self._versions.closed_worlds(needed):
            require_alike(pair, setups)
            if not stores_alike(pair):
                raise Unlike
            old, new = each(lambda world, query: _with_free_state(world, query, states), pair, queries)
            freed, formulas = Both(old[0], new[0]), Both(of_query(old[1]), of_query(new[1]))
            own = Both(old[1].setups, new[1].setups)
            if not isinstance(ValueComparison(one_pair(freed), formulas, own, self._versions.options).run(), Same):
                raise Unlike


def _query(owner: str, scope: _Scope, value: e.Expr, setups: tuple[d.Setup, ...]) -> Query:
    lets = set(scope.every) - set(scope.free)
    reads_a_let = any(isinstance(node, e.Local) and node.variable in lets for node in walk(value))
    if reads_a_let or any(isinstance(node, e.Local) for node in walk(scope.free)):
        raise Unlike
    return Query(owner, scope.free, (), value, setups)


def _result(assign: s.Assign) -> e.Expr:
    target, value = assign.target, assign.value
    if assign.operator == "=":
        return value
    if isinstance(target.type, OptionalType) or target.rolls:
        raise Unlike
    operator: Any = assign.operator[0]
    return e.Arithmetic(operator, target, value, type=value.type, span=value.span, rolls=value.rolls)


def _with_free_state(world: Configuration, query: Query, states: set[str]) -> tuple[Configuration, Query]:
    scenario, read = world.scenario, reads(world.scenario, query.value, *query.parameters, *query.setups).names
    used = tuple(each for each in scenario.declarations if each.name in read and not isinstance(each, d.State))
    slots = [slot for slot in layout(world) if slot[0] in states]
    shaping = (RangeType, e.Dice, e.Pool, e.Expectation, e.PathQuery)
    if (
        len(slots) > _MOST_ELEMENTS
        or reads(scenario, *(n for n in walk((used, query.value, query.parameters)) if isinstance(n, shaping))).state
    ):
        raise Unlike
    params = {slot: _param(slot, scenario.get(d.State, slot[0])) for slot in slots}

    def change(_: object, node: Any) -> Any:
        return _element(node, params, scenario.get(d.State, node.name)) if isinstance(node, e.StateRef) else node

    declarations, parameters, value = rewritten((used, query.parameters, query.value), change)
    others = [
        each
        for each in scenario.declarations
        if each.name not in read and isinstance(each, d.Const | d.Param | d.Reading | d.TypeDef)
    ]
    freed = replace(scenario, declarations=(*others, *declarations, *params.values()))
    setups = tuple(freed.get(d.Setup, setup.name) for setup in query.setups)
    return Configuration(freed, world.settings, world.board, tuple(params.values())), Query(
        query.owner, parameters, (), value, setups
    )


def _param(slot: Slot, state: d.State) -> d.Param:
    return d.Param(f"{slot[0]}{list(slot[1])}", state.type, span=state.span, extent=state.extent)


def _element(ref: e.StateRef, params: dict[Slot, d.Param], state: d.State) -> e.Expr:
    """A choice among the params by the indexes. If none fits, the value is invalid, as it is for the state."""
    if ref.rolls:
        raise Unlike
    span, plain = ref.span, without_none(ref.type)
    chosen: e.Expr = e.Present(e.Literal(None, type=OptionalType(plain), span=span), type=plain, span=span)
    for (name, indexes), param in params.items():
        if name == ref.name:
            wanted = [
                e.Literal(at, type=index.type, span=span) for at, index in zip(indexes, state.indexes, strict=True)
            ]
            tests = [e.Compare(("==",), pair, type=BOOL, span=span) for pair in zip(ref.indexes, wanted, strict=True)]
            value = e.SettingRef(param.name, type=ref.type, span=span)
            chosen = e.Conditional(all_of(tests, span), value, chosen, type=ref.type, span=span) if tests else value
    return chosen
