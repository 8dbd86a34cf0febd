"""A position as names and plain values."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from ruleslawyer.core.declarations import Param, Reading, State
from ruleslawyer.core.reads import walk
from ruleslawyer.core.statements import Record
from ruleslawyer.core.types import Type, Value
from ruleslawyer.explain.witness import setup_variables_json
from ruleslawyer.findings import Json
from ruleslawyer.interpreter.configuration import Slot
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.interpreter.replay import Taken
from ruleslawyer.interpreter.setups import public_names
from ruleslawyer.interpreter.values import slot_name, to_json
from ruleslawyer.play.position import Position


class Fact(NamedTuple):
    """`name` is such as `carried[2]`."""

    name: str
    slot: Slot
    value: Value
    type: Type


def setup_facts(position: Position) -> Iterator[Fact]:
    """The variables that the setups have set so far, in order."""
    steps = [done.step for done in position.history if isinstance(done, Taken)]
    known = {blank.slot: (blank.name, blank.type) for step in steps for blank in step.blanks}
    for node in walk(position.match.setups):
        if isinstance(node, Record):
            known[node.variable.name, ()] = node.variable.name, node.variable.type
    public = public_names(position.match.setups)
    for slot, value in position.choices.items():
        if slot[0] in public and slot in known:
            yield Fact(known[slot][0], slot, value, known[slot][1])
    if position.world.scenario.flow:
        done = setup_variables_json(position.made, position.state, position.world)
        yield from (fact for fact in state_facts(position, ("variable",)) if fact.name in done)


def state_facts(
    position: Position, roles: Collection[str] = ("written", "place", "field", "round", "active")
) -> Iterator[Fact]:
    world = position.world
    for (name, indexes), value in zip(layout(world) if position.state else (), position.state, strict=True):
        state = world.scenario.get(State, name)
        if state.role in roles:
            yield Fact(slot_name(state, indexes, world), (name, indexes), value, state.type)


def state_json(position: Position) -> dict[str, Json]:
    return {fact.name: to_json(fact.value, fact.type, position.world) for fact in state_facts(position)}


def values_json(position: Position) -> dict[str, Json]:
    """Params, readings, the board and setup variables, as a witness has them."""
    world = position.world
    values = {
        each.name: to_json(world.settings[each.name], each.type, world)
        for each in world.scenario.declarations
        if isinstance(each, Param | Reading) and each.name in world.settings
    }
    values |= {"board": world.board.name} if world.board else {}
    return values | {fact.name: to_json(fact.value, fact.type, world) for fact in setup_facts(position)}
