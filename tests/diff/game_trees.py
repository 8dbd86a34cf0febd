"""The whole tree of a tiny game, as a value. It uses the interpreter, and nothing of the comparison."""

from collections import Counter
from fractions import Fraction
from functools import cache

from ruleslawyer.core.declarations import State, written_name
from ruleslawyer.core.reads import Reads
from ruleslawyer.core.statements import Choose
from ruleslawyer.interpreter.configurations import Pins, worlds
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.interpreter.game import Game
from ruleslawyer.interpreter.setups import Completed, following, start
from ruleslawyer.interpreter.values import show
from ruleslawyer.values.faults import Fault, or_fault

DEPTH = 5
"""A plain game may go round in circles, so it is unfolded only this far. A tabletop one always ends."""
DEAD = "dead"
SHOWN = ("x", "y", "score")


@cache
def number(*tree):
    """Equal trees get one number, so that comparing them is quick."""
    return number.cache_info().currsize


def tree_of(scenario):
    everything = Reads(scenario, frozenset(scenario.by_name))
    return {
        tuple(world.settings.items()): _stage(start(world, everything.setups), world)
        for world in worlds(everything, Pins())
    }


def _stage(stage, world):
    """Steps in a row by one chooser, or by chance, are one step: nobody else learns anything between them."""
    if isinstance(stage, Completed):
        return "play", _play(Game(world, stage.choices))
    if isinstance(stage, Fault):
        return DEAD
    try:
        chooser = getattr(stage.line, "chooser", "random")
        if not isinstance(chooser, str):
            chooser = show(stage.chooser(), world.scenario.players, world)
        if isinstance(stage.line, Choose):
            legal = list(stage.legal())
            ways = {values: Fraction(1, len(legal)) for values in legal}
        else:
            ways = stage.rolls().chances()
    except Fault:
        return DEAD
    branches = Counter()
    for values, chance in ways.items():
        below = DEAD if isinstance(values, Fault) else _stage(following(stage, values), world)
        if below == DEAD:
            branches[DEAD] += chance
            continue
        label = frozenset((blank.name, value) for blank, value in zip(stage.blanks, values, strict=True))
        for branch, share in below[1] if below[0] == chooser else [((frozenset(), below), 1)]:
            branches[DEAD if branch == DEAD else (label | branch[0], branch[1])] += chance * share
    if set(branches) <= {DEAD}:
        return DEAD
    return chooser, frozenset((branch, share if chooser == "random" else 1) for branch, share in branches.items())


def _play(game):
    world, scenario = game.world, game.world.scenario
    states = {slot: scenario.get(State, slot[0]) for slot in layout(world)}
    shown = [(slot, state) for slot, state in states.items() if state.name in SHOWN or state.role == "place"]

    def named(values, variables):
        return tuple(show(value, variable.type, world) for value, variable in zip(values, variables, strict=True))

    def player(value):
        return show(value, scenario.players, world) if isinstance(value, int) else value

    turn_at = cache(game.turn)
    chances = cache(lambda option, state: game.branches(option, state).chances())

    @cache
    def view_of(state):
        return frozenset(
            (each.label or each.name, named(slot[1], each.indexes), show(state[layout(world)[slot]], each.type, world))
            for slot, each in shown
        )

    def odds(option, state, depth):
        merged = Counter()
        for after, chance in chances(option, state).items():
            for node, share in rest(after, depth):
                merged[node] += chance * share
        return frozenset(merged.items())

    @cache
    def rest(state, depth):
        """The chance of each position at which somebody next decides, or play stops."""
        if isinstance(state, Fault):
            return frozenset({(DEAD, 1)})
        turn = turn_at(state)
        if turn.options and turn.options[0].move.role in ("flow", "rule", "draw", "order"):
            ways = {odds(option, state, depth) for option in turn.options}
            return ways.pop() if len(ways) == 1 else frozenset({(number("any order", frozenset(ways)), 1)})
        held = frozenset((written_name(h.outcome.name), player(h.result)) for h in turn.outcomes)
        moves = frozenset(
            (
                (written_name(option.move.name), named(option.arguments, option.move.parameters), option.move.kind),
                player(option.by),
                odds(option, state, depth if scenario.flow else depth - 1),
            )
            for option in (turn.options if depth else ())
        )
        return frozenset({(number(view_of(state), bool(turn.fault), held, moves), 1)})

    return rest(or_fault(game.first_state), DEPTH)
