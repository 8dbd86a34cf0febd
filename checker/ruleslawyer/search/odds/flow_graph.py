"""The graph of a game with a flow. A state stands for all its renamings, and certain hidden steps are gone through."""

from collections import deque
from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np

from ruleslawyer import clock
from ruleslawyer.core.declarations import COUNTED_ROLES, Move
from ruleslawyer.interpreter.configuration import Choices, Configuration, StateValues
from ruleslawyer.limits import GaveUp
from ruleslawyer.search.explore import build_graph, graph_of
from ruleslawyer.search.graph import NOWHERE, RULE, Flags, StateGraph
from ruleslawyer.search.space import Edges, players_of
from ruleslawyer.search.tabletop.symmetry import piece_runs
from ruleslawyer.search.tabletop.table import FlowGame
from ruleslawyer.search.walk import OWNERS, numbers, result_code
from ruleslawyer.values.faults import Fault

_LONGEST_RUN = 200
"""Certain steps may go round in a circle."""
_COST_OF_A_STATE = 10
"""One of these takes the time and memory of so many packed states."""
_RECENT = 50_000
_FEWEST_STATES = 100_000


def flow_graph(world: Configuration, starts: Sequence[Choices], max_states: int) -> tuple[StateGraph, Flags]:
    """With whether leaving each state counts as a move. Raises `GaveUp` if there are too many."""
    has_twins = any(len(run) > 1 for run in piece_runs(world))
    if has_twins or any((move.kind, move.role) == ("rule", "written") for move in world.scenario.all(Move)):
        return _sorted_graph(world, starts, max_states)
    # The bulk search is quicker, and here the owner of a choice tells whether it is hidden.
    graph = build_graph(world, starts, max_states)
    return graph, np.append(graph.owners, RULE).take(graph.choice_starts[:-1]) != RULE


def _sorted_graph(world: Configuration, starts: Sequence[Choices], max_states: int) -> tuple[StateGraph, Flags]:
    most = max(min(max_states, _FEWEST_STATES), max_states // _COST_OF_A_STATE)
    positions = {player: position for position, player in enumerate(players_of(world))}
    known: dict[FlowGame, dict[Hashable, int]] = {FlowGame(world, choices): {} for choices in starts}
    waiting: deque[tuple[FlowGame, StateValues]] = deque()
    results, owners, targets, chance_ids = numbers(), numbers(), numbers(), numbers()
    choice_starts, branch_starts, is_move = numbers(0), numbers(0), bytearray()
    chances, ids = {Fraction(1): 0}, dict[tuple[int, int], int]()

    @lru_cache(_RECENT)
    def number(game: FlowGame, state: StateValues | Fault) -> int:
        if isinstance(state := _run_on(game, state), Fault):
            return NOWHERE
        count = len(is_move) + len(waiting)
        if (found := known[game].setdefault(game.symmetry.key(state), count)) == count:
            waiting.append((game, state))
        return found

    firsts = [number(game, game.first) for game in known]
    while waiting:
        clock.tick(None if len(is_move) % 2048 else f"{len(is_move):,} states")
        if len(is_move) + len(waiting) > most:
            raise GaveUp(f"The game has more than {most:,} states, so the search stopped. --max-states raises that.")
        game, state = waiting.popleft()
        turn = game.turn(state)
        is_move.append(any(option.move.role in COUNTED_ROLES for option in turn.options))
        for option in turn.options:
            branches, merged = game.branches(option, state), dict[int, int]()
            for after, weight in branches.weights.items():
                target = number(game, after)
                merged[target] = merged.get(target, 0) + weight
            for target, weight in merged.items():
                if (share := (weight, branches.total)) not in ids:
                    ids[share] = chances.setdefault(Fraction(*share), len(chances))
                targets.append(target)
                chance_ids.append(ids[share])
            owners.append(OWNERS[option.move.kind] if option.by is None else positions[option.by])
            branch_starts.append(len(targets))
        results.append(result_code(turn, positions))
        choice_starts.append(len(owners))
    edges = Edges(results, choice_starts, owners, branch_starts, targets, chance_ids, tuple(chances))
    return graph_of(world, firsts, edges), np.array(is_move, bool)


def _run_on(game: FlowGame, state: StateValues | Fault) -> StateValues | Fault:
    for _ in range(_LONGEST_RUN):
        if isinstance(state, Fault) or game.point(state).stage == "over":
            break
        options = game.rules(state)
        if len(options) != 1 or options[0].move.role in COUNTED_ROLES:
            break
        if len((branches := game.branches(options[0], state)).weights) > 1:
            break
        (state,) = branches
    return state
