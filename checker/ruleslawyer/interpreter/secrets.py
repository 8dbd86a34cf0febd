"""What one player sees of a game with secrets. The viewer `None` sees only what everybody does."""

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from ruleslawyer.core.declarations import State
from ruleslawyer.core.secrets import Secret
from ruleslawyer.core.types import Value
from ruleslawyer.interpreter.configuration import Configuration, Slot, StateValues
from ruleslawyer.interpreter.evaluate import evaluate, layout
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.values.faults import Fault


class Blanks(NamedTuple):
    """What a viewer cannot see, and how many pieces of each family lie face down in each pile."""

    slots: frozenset[Slot]
    heaps: Counter[tuple[int, str]]


def closed_piles(state: StateValues, world: Configuration, viewer: int | None) -> set[int]:
    piles = world.scenario.secrets.piles if world.scenario.secrets else {}
    return {pile for pile, secret in piles.items() if not _sees(secret, (), state, world, viewer)}


def blanks(state: StateValues, world: Configuration, viewer: int | None) -> Blanks:
    """A piece in a pile that is closed to the viewer is not seen at all, and nor is what it holds."""
    scenario, slots = world.scenario, layout(world)
    if not (scenario.secrets and scenario.flow and state):
        return Blanks(frozenset(), Counter())
    roles = {declared.name: declared.role for declared in scenario.all(State)}
    where = {indexes[0]: state[at] for (name, indexes), at in slots.items() if roles[name] == "place"}
    closed = closed_piles(state, world, viewer)
    buried = {piece for piece, place in where.items() if place in closed}
    heaps = Counter((where[piece], scenario.flow.run_of(piece).family) for piece in buried)
    while held := {piece for piece, place in where.items() if place in buried} - buried:
        buried |= held
    unseen = {slot for slot in slots if roles[slot[0]] in ("place", "field") and slot[1][0] in buried}
    for name, indexes in slots:
        if (secret := scenario.secrets.states.get(name)) and not _sees(secret, indexes, state, world, viewer):
            unseen.add((name, indexes))
    return Blanks(frozenset(unseen), heaps)


def view(state: StateValues, world: Configuration, viewer: int | None) -> Hashable:
    """The same for two states exactly when they look the same."""
    unseen, heaps = blanks(state, world, viewer)
    hidden = {declared.name for declared in world.scenario.all(State) if declared.role == "hidden"}
    seen = [... if slot in unseen else state[at] for slot, at in layout(world).items() if slot[0] not in hidden]
    return tuple(seen), frozenset(heaps.items())


def is_public(option: LegalMove) -> bool:
    """Whether everybody sees that it is made. Any other move is seen only through what it changes."""
    return option.move.role not in ("flow", "rule", "draw", "order")


def sees_arguments(option: LegalMove, world: Configuration, viewer: int | None) -> bool:
    is_secret = world.scenario.secrets and option.move.name in world.scenario.secrets.choices
    return viewer is not None and viewer == option.by if is_secret else is_public(option)


def _sees(
    secret: Secret, indexes: tuple[Value, ...], state: StateValues, world: Configuration, viewer: int | None
) -> bool:
    frame = world.frame(variables=dict(zip(secret.indexes, indexes, strict=False)), state=state)
    try:
        if secret.is_shown and evaluate(secret.is_shown, frame):
            return True
        return viewer is not None and secret.keeper is not None and evaluate(secret.keeper, frame) == viewer
    except Fault:
        # The keeper is not known yet, as when a later setup chooses them.
        return False
