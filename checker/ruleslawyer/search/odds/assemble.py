"""From the tree of the setups and the graph of play to one arena, and its forms for each manner of play."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ruleslawyer.search.graph import ANYONE, DRAW, GOES_ON, Flags, Ints, StateGraph
from ruleslawyer.search.odds.arena import Arena, starts_from
from ruleslawyer.search.odds.opening import Fork, Opening, Start, Way

SETUP = -4
"""The owner of a setup's choice or roll that is no player's."""


class Whole(NamedTuple):
    """The sinks are the players' wins in order, a draw, the `shared` wins, and no result.

    `owners` are as in `StateGraph`.
    """

    arena: Arena
    owners: Ints
    shared: dict[int, int]
    """For the sink of each win together: a bit for each winner."""

    @property
    def contested(self) -> Ints:
        """The owners of the choices to which there is an alternative."""
        return self.owners[(self.arena.choice_counts > 1)[self.arena.choice_nodes]]

    def is_duel(self, one: int, other: int) -> bool:
        """Whether every decision is wholly one or the other's."""
        is_same_node = np.diff(self.arena.choice_nodes) == 0
        return bool(np.isin(self.contested, (one, other)).all() and not np.diff(self.owners)[is_same_node].any())


def assemble(opening: Opening, graph: StateGraph, counted: Flags | None = None) -> Whole:
    """`counted` says for each state whether leaving it is a move, where not all are."""
    draw = len(graph.players)
    together = sorted(set(graph.results[graph.results >= draw].tolist()))
    none, sinks = draw + len(together) + 1, draw + len(together) + 2
    goes_on = graph.results == GOES_ON
    stopped_at = np.where(graph.results >= 0, graph.results, np.where(graph.results == DRAW, draw, none))
    for sink, result in enumerate(together, start=draw + 1):
        stopped_at[graph.results == result] = sink
    # `NOWHERE` is -1, so it picks the last entry.
    node_of = np.append(np.where(goes_on, goes_on.cumsum() + sinks - 1, stopped_at), none).astype(np.int32)
    in_play = int(goes_on.sum())
    fork_nodes = {id(fork): node for node, fork in enumerate(opening.forks, start=sinks + in_play)}
    first_nodes = node_of[graph.first_states].tolist()

    def node(way: Way) -> int:
        return int(first_nodes[way.number] if isinstance(way, Start) else fork_nodes.get(id(way), none))

    chances = {chance: number for number, chance in enumerate(graph.chances)}
    choices = [(fork, branches) for fork in opening.forks for branches in _choices(fork)]
    branches = [branch for _, several in choices for branch in several]

    def joined(of_play: Ints, of_setups: list[int]) -> Ints:
        return np.concatenate([of_play.astype(np.int32), np.array(of_setups, np.int32)])

    choice_counts = np.concatenate([np.zeros(sinks, np.int32), np.diff(graph.choice_starts)[goes_on]])
    chance_ids = [chances.setdefault(chance, len(chances)) for _, chance in branches]
    is_move = np.array([fork.is_choice for fork in opening.forks], bool)
    arena = Arena(
        sinks,
        node(opening.root),
        np.zeros(sinks + in_play + len(opening.forks), bool),
        np.concatenate(
            [choice_counts > 0 if counted is None else np.append(np.zeros(sinks, bool), counted[goes_on]), is_move]
        ),
        starts_from(joined(choice_counts, [len(fork.ways) if fork.is_choice else 1 for fork in opening.forks])),
        starts_from(joined(np.diff(graph.branch_starts), [len(several) for _, several in choices])),
        joined(node_of[graph.targets], [node(way) for way, _ in branches]),
        joined(graph.chance_ids, chance_ids),
        tuple(chances),
    )
    owners = joined(graph.owners, [_owner(fork, graph.players) for fork, _ in choices])
    shared = {sink: result - draw for sink, result in enumerate(together, start=draw + 1)}
    return Whole(arena, np.where(owners == ANYONE, 0, owners) if len(graph.players) == 1 else owners, shared)


def _choices(fork: Fork) -> list[list[tuple[Way, Fraction]]]:
    if fork.is_choice:
        return [[(way, Fraction(1))] for way in fork.ways]
    return [list(zip(fork.ways, fork.chances, strict=True))]


def _owner(fork: Fork, players: tuple[int, ...]) -> int:
    if fork.player is not None:
        return players.index(fork.player)
    return ANYONE if fork.by_anyone else SETUP


def all_for(arena: Arena) -> Arena:
    """Every choice is made to raise the payoff. As assembled, every one is made to lower it."""
    return arena.with_maximisers(np.ones(arena.size, bool))


def for_player(whole: Whole, player: int) -> Arena:
    """Where others could move too, they pick between their own moves and a new node that has the player's."""
    arena, nodes = whole.arena, whole.arena.choice_nodes
    is_own = whole.owners == player
    owned = np.bincount(nodes[is_own], minlength=arena.size)
    is_shared = (owned > 0) & (owned < arena.choice_counts)
    maximises = (owned > 0) & ~is_shared
    if not is_shared.any():
        return arena.with_maximisers(maximises)
    # Left to move, the player could take an action `by anyone`, so the others do no worse by taking it themselves.
    is_open = np.zeros(arena.size, bool)
    is_open[nodes[whole.owners == ANYONE]] = True
    split = np.flatnonzero(is_shared & ~is_open)
    added = np.arange(arena.size, arena.size + len(split), dtype=np.int32)
    own_node = np.arange(arena.size)
    own_node[split] = added
    kept = np.flatnonzero(~(is_own & is_open[nodes]))
    extended = replace(
        arena,
        branch_starts=np.concatenate([arena.branch_starts, len(arena.targets) + 1 + np.arange(len(split))]),
        targets=np.concatenate([arena.targets, added]),
        chance_ids=np.concatenate([arena.chance_ids, np.zeros(len(split), np.int32)]),
    )
    return extended.regrouped(
        np.concatenate([kept, len(nodes) + np.arange(len(split))]),
        np.concatenate([np.where(is_own, own_node[nodes], nodes)[kept], split]),
        np.concatenate([maximises, np.ones(len(split), bool)]),
        np.concatenate([arena.is_move, np.zeros(len(split), bool)]),
    )


def at_random(arena: Arena) -> Arena:
    """Each node has one choice, which is an even mix of those that it had."""
    counts = arena.choice_counts.repeat(np.diff(arena.node_branch_starts))
    pairs, chance_ids = np.unique(counts * len(arena.chances) + arena.chance_ids, return_inverse=True)
    return replace(
        arena,
        choice_starts=starts_from(np.minimum(arena.choice_counts, 1)),
        branch_starts=arena.node_branch_starts[arena.sinks :],
        chance_ids=chance_ids,
        chances=tuple(arena.chances[at] / n for n, at in (divmod(pair, len(arena.chances)) for pair in pairs.tolist())),
    )
