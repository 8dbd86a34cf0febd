"""What the shape of an arena settles without any arithmetic: which chances are 0, and which are 1."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ruleslawyer import clock
from ruleslawyer.search.graph import Flags, Ints
from ruleslawyer.search.odds.arena import Arena, distinct, spans

_FEWEST_ROUNDS, _MOST_ROUNDS = 12, 200
_WORK = 100_000_000


class Drawn(NamedTuple):
    nodes: Flags
    picks: Ints
    """For each of those nodes that is no seed: a choice that may lead nearer to the seeds."""
    choices: Flags
    """The choices that may lead to one of the nodes, and those that were barred."""


def drawn_to(arena: Arena, seeds: Flags, willing: Flags, barred: Flags | None = None) -> Drawn:
    """The nodes that reach the seeds with a chance above 0, if the `willing` nodes try to and the others resist."""
    arrival_starts, arrivals = arena.arrivals
    inside, picks = seeds.copy(), arena.choice_starts[:-1].copy()
    hit = np.zeros(len(arena.choice_nodes), bool) if barred is None else barred.copy()
    wanted = np.where(willing, 1, arena.choice_counts)
    some_resist = bool((wanted > 1).any())
    scratch = np.empty(max(len(hit), arena.size), np.int64)
    frontier: Ints = np.flatnonzero(seeds)
    while len(frontier):
        clock.tick()
        choices = arrivals.take(spans(arrival_starts, frontier))
        choices = choices.compress(~hit.take(choices))
        hit[choices] = True
        choices = choices.compress(~inside.take(arena.choice_nodes.take(choices)))
        if some_resist:
            choices = distinct(choices, scratch)
            np.subtract.at(wanted, nodes := arena.choice_nodes.take(choices), 1)
            choices = choices.compress(wanted.take(nodes) <= 0)
        nodes = arena.choice_nodes.take(choices)
        picks[nodes] = choices
        frontier = nodes.compress(picks.take(nodes) == choices) if some_resist else distinct(nodes, scratch)
        inside[frontier] = True
    return Drawn(inside, picks, hit)


def needs_no_luck(arena: Arena, goal: Flags) -> bool:
    """Whether the goal can be forced by choices that have one branch. It takes one pass, and `sure` may take many."""
    return bool(drawn_to(arena, goal, arena.maximises, np.diff(arena.branch_starts) > 1).nodes[arena.start])


def sure(arena: Arena, goal: Flags, possible: Flags) -> Flags:
    """Nodes that reach the goal with a chance of 1: all, unless the start is one or it takes too long to tell."""
    lost = ~possible
    for _ in range(min(_MOST_ROUNDS, max(_FEWEST_ROUNDS, _WORK // (len(arena.targets) + 1)))):
        at_risk = drawn_to(arena, lost, ~arena.maximises)
        if not (arena.maximises & ~at_risk.nodes & (arena.choice_counts > 1)).any():
            return ~at_risk.nodes
        hopeful = drawn_to(arena, goal, arena.maximises, at_risk.choices | at_risk.nodes[arena.choice_nodes])
        lost = ~hopeful.nodes
        if np.array_equal(lost, at_risk.nodes):
            return hopeful.nodes
        if hopeful.nodes[arena.start] and not lost[met := _met_with(arena, hopeful)].any():
            safe = goal.copy()
            safe[met] = True
            return safe
    return goal


def _met_with(arena: Arena, drawn: Drawn) -> Ints:
    """Where play can come if the maximisers keep to their picks, up to the first nodes that were not drawn."""
    kept = ~arena.maximises[arena.choice_nodes] & drawn.nodes[arena.choice_nodes]
    kept[drawn.picks[drawn.nodes & (arena.choice_counts > 0)]] = True
    return reached(arena, np.ones(arena.size, bool), kept)


def reached(arena: Arena, within: Flags, kept: Flags | None = None) -> Ints:
    """The nodes to which play can come by `kept` choices while it stays `within`."""
    unseen, scratch = within.copy(), np.empty(arena.size, np.int64)
    frontier: Ints = np.array([arena.start])
    while len(frontier := distinct(frontier[unseen[frontier]], scratch)):
        clock.tick()
        unseen[frontier] = False
        if kept is None:
            frontier = arena.targets[spans(arena.node_branch_starts, frontier)]
        else:
            choices = spans(arena.choice_starts, frontier)
            frontier = arena.targets[spans(arena.branch_starts, choices[kept[choices]])]
    return np.flatnonzero(within & ~unseen)
