"""The first place at which two versions of a game part."""

from collections.abc import Sequence

from ruleslawyer import clock
from ruleslawyer.core.declarations import Setup
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.play_parting import Divergence, GamePair, Pair, matching_starts, sides_of
from ruleslawyer.interpreter.questions import Case, Played
from ruleslawyer.limits import GaveUp
from ruleslawyer.search.explore import has_sound_types, is_large, too_many_states
from ruleslawyer.search.goals import Tracer
from ruleslawyer.search.space import Errand
from ruleslawyer.search.starts import listed_starts


def first_difference(
    world: Configuration,
    other_world: Configuration,
    setups: Sequence[Setup],
    other_setups: Sequence[Setup],
    max_states: int,
) -> Case | None:
    """A shortest trace of `world` to a state where `play_parting` tells the sides apart, from a setup that both allow.

    Raises `GaveUp` if there is none within `max_states` states, and there are more.
    """
    starts, shortfall = listed_starts(world, setups, max_states)
    other_starts, other_shortfall = listed_starts(other_world, other_setups, max_states)
    sides = sides_of(world, other_world)
    twins = [GamePair(sides, ours, theirs) for ours, theirs in matching_starts(starts, other_starts)]
    found = _walk_side_by_side(twins, max_states)
    if found is None and (shortfall or other_shortfall):
        raise GaveUp(shortfall or other_shortfall)
    return found


def _walk_side_by_side(every: Sequence[GamePair], max_states: int) -> Case | None:
    came_by: dict[tuple[GamePair, Pair], tuple[Pair, Played] | None] = {}
    for twins in every:
        clock.tick()
        first = twins.first()
        if isinstance(first, Divergence):
            return Case(twins.game.world, twins.game.choices, (), ())
        if first is not None:
            came_by[twins, first] = None
    firsts, queue, may_switch = list(came_by), list(came_by), True
    for number, (twins, pair) in enumerate(queue):
        if len(queue) > max_states:
            raise GaveUp(too_many_states(len(queue), max_states))
        if may_switch and is_large(twins.game.world, number, len(queue) - number):
            from ruleslawyer.search.vectorised.difference import are_alike

            other_world = twins.other_game.world
            if may_switch := has_sound_types(other_world) and are_alike(twins.game.world, other_world):
                return _sweep_side_by_side(firsts, max_states)
        clock.tick(None if number % 500 else f"{len(queue):,} states")
        steps = twins.onward(pair)
        if isinstance(steps, Divergence):
            trace = []
            while link := came_by[twins, pair]:
                pair = link[0]
                trace.append(link[1])
            return Case(twins.game.world, twins.game.choices, (), tuple(reversed(trace)))
        for move, after in steps:
            if (twins, after) not in came_by:
                came_by[twins, after] = pair, move
                queue.append((twins, after))
    return None


def _sweep_side_by_side(firsts: Sequence[tuple[GamePair, Pair]], max_states: int) -> Case | None:
    from ruleslawyer.search.vectorised.difference import Comparison

    every = [twins for twins, _ in firsts]
    comparison = Comparison(every, [pair[0] for _, pair in firsts])
    tracer = Tracer(Errand(every[0].game.world, [twins.game.choices for twins in every], max_states))
    for state in comparison.suspects(max_states):
        clock.tick()
        path = comparison.sweep.path_to(state)
        last = path.states[-1]
        if isinstance(every[path.start].onward((last, last)), Divergence):
            return tracer.case(path)
    if comparison.sweep.expanded < comparison.sweep.store.size:
        raise GaveUp(too_many_states(comparison.sweep.store.size, max_states))
    return None
