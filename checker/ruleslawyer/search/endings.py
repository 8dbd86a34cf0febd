"""Whether a game must end: `endless`, `stall` and `no-time-limit`."""

from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from ruleslawyer.core.types import EnumType
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.questions import Goal
from ruleslawyer.search.graph import ANYONE, EVENT, RULE
from ruleslawyer.search.space import Analyses, Edges, players_of

_LONGEST_LOOP = 24
_MOST_STATES_FOR_A_LOOP = 5_000


class Step(NamedTuple):
    """A state, one of its choices by position, and the state that this leads to."""

    state: int
    option: int
    target: int


class Unending(NamedTuple):
    goal: Goal
    state: int
    loop: list[Step]


def unending(edges: Edges, sets: Analyses, world: Configuration, *, trusting: bool) -> Iterator[Unending]:
    """What is found in a space that is not whole is real too, though the rest may hold something worse.

    A stall is where play could also stop. With `trusting`, it is taken that it can wherever the space ends.
    """
    players = players_of(world)
    everyone = {*range(len(players)), ANYONE, EVENT, RULE}
    together = sets.can_go_on({RULE}, everyone - {RULE})
    dawdling = sets.first(together)
    if dawdling is None:
        return
    can_stop = sets.can_stop(unexplored_stops=True)
    is_worse = False
    if (state := sets.first(can_stop, negated=True)) is not None:
        is_worse = True
        yield Unending(("endless", "game"), state, _loop(edges, state, together, None))
    if not trusting:
        can_stop = sets.can_stop(unexplored_stops=False)
    names = world.scenario.players
    for position, player in enumerate(players):
        # An action `by anyone` is open to the player, but to the opponents as well, if there are any.
        ours = {position, ANYONE}
        alone = sets.can_go_on(everyone - ({position} if players[1:] else ours), ours)
        if (state := sets.first(alone, can_stop)) is not None:
            is_worse = True
            name = names.members[player] if isinstance(names, EnumType) else str(player)
            yield Unending(("stall", name), state, _loop(edges, state, alone, ours))
    if not is_worse:
        yield Unending(("no-time-limit", "game"), dawdling, _loop(edges, dawdling, together, None))


def _steps_within(edges: Edges, state: int, within: Any, preferred: set[int] | None) -> list[Step]:
    first = int(edges.choice_starts[state])
    steps: list[Step] = []
    for choice in range(first, edges.choice_starts[state + 1]):
        targets = [int(t) for t in edges.targets[edges.branch_starts[choice] : edges.branch_starts[choice + 1]]]
        if all(0 <= target < len(within) and within[target] for target in targets):
            steps += (Step(state, choice - first, target) for target in targets)
    return [step for step in steps if preferred and edges.owners[first + step.option] in preferred] or steps


def _loop(edges: Edges, state: int, within: Any, preferred: set[int] | None) -> list[Step]:
    """Few steps, by choices that cannot leave the set, that end in a state which they have been through."""
    ways: deque[list[Step]] = deque([[]])
    seen = {state}
    while ways and len(seen) < _MOST_STATES_FOR_A_LOOP:
        way = ways.popleft()
        for step in _steps_within(edges, way[-1].target if way else state, within, preferred):
            if any(step.target == earlier.state for earlier in (*way, step)):
                return [*way, step]
            if step.target not in seen and len(way) < _LONGEST_LOOP:
                seen.add(step.target)
                ways.append([*way, step])
    # Shortest ways need not close on themselves, but a walk that always takes the first step must.
    way = []
    while len(way) < _LONGEST_LOOP:
        way.append(_steps_within(edges, way[-1].target if way else state, within, preferred)[0])
        if any(way[-1].target == earlier.state for earlier in way):
            return way
    return []
