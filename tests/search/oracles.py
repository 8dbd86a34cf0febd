"""A few lines of brute force for each thing that the search works out."""

import math
from collections import defaultdict
from contextlib import contextmanager
from fractions import Fraction
from unittest.mock import patch

from ruleslawyer.core.declarations import Claim
from ruleslawyer.core.reads import play_reads
from ruleslawyer.interpreter.configurations import worlds
from ruleslawyer.interpreter.game import Game
from ruleslawyer.interpreter.pinning import pin
from ruleslawyer.interpreter.questions import Query
from ruleslawyer.interpreter.setups import starts
from ruleslawyer.search import explore
from ruleslawyer.search.vectorised import operations, rolling, turns
from ruleslawyer.typecheck.load import load_text
from ruleslawyer.values.faults import Fault

WAYS = ("one state at a time", "narrow batches", "wide batches")


@contextmanager
def searching(way):
    """Makes even a tiny game take that way through the code."""
    with (
        patch.object(explore, "_FEWEST_WAITING", math.inf if way == WAYS[0] else 0),
        patch.object(explore, "_MOST_PLAIN_WORK", 0),
        patch.object(rolling, "_FEW_ROWS", 0 if way == WAYS[2] else math.inf),
        patch.object(turns, "_WIDE", 0 if way == WAYS[2] else math.inf),
        patch.object(operations, "_MANY_ROWS", 1 if way == WAYS[2] else math.inf),
    ):
        yield


def worlds_of(text, **settings):
    """The worlds of a scenario, the setups that its play reads, and its claims as probes."""
    scenario = load_text(text)
    claims = scenario.all(Claim)
    needed = play_reads(scenario, claims)
    probes = {claim.name: Query(claim.name, claim.parameters, (), claim.test, tuple(needed.setups)) for claim in claims}
    return list(worlds(needed, pin(scenario, settings))), needed.setups, probes


def described(space):
    """The graph of a space, by the values of its states and not their numbers."""
    edges = space.edges
    names = [(path.start, path.states[-1]) for path in map(space.path_to, range(space.states))]
    graph = {}
    for state, name in enumerate(names):
        choices = []
        for choice in range(edges.choice_starts[state], edges.choice_starts[state + 1]):
            odds = defaultdict(Fraction)
            for branch in range(edges.branch_starts[choice], edges.branch_starts[choice + 1]):
                target = names[edges.targets[branch]] if edges.targets[branch] >= 0 else None
                assert target is None or target not in odds
                odds[target] += edges.chances[edges.chance_ids[branch]]
            choices.append((edges.owners[choice], dict(odds)))
        graph[name] = (len(space.path_to(state).states), edges.results[state], choices)
    return graph


class Brute:
    """States are pairs of a game and its values. A branch that meets a fault leads to `None`."""

    def __init__(self, world, setups):
        self.world, self.depth, self.moves = world, {}, {}
        for choices in starts(world, setups):
            try:
                self.depth[(game := Game(world, choices)), game.first_state()] = 0
            except Fault:
                continue
        for state in (queue := list(self.depth)):
            game, values = state
            self.moves[state] = []
            for option in game.turn(values).options:
                odds = defaultdict(Fraction)
                for result, chance in game.branches(option, values).chances().items():
                    odds[None if isinstance(result, Fault) else (game, result)] += chance
                self.moves[state].append((option, odds))
                for target in odds:
                    if target and target not in self.depth:
                        self.depth[target] = self.depth[state] + 1
                        queue.append(target)

    def greatest(self, stays):
        """The largest set of states that each `stays` in, given its options and whether each keeps to the set."""
        inside = {state for state, moves in self.moves.items() if moves}
        while leaving := {s for s in inside if not stays([(o, odds.keys() <= inside) for o, odds in self.moves[s]])}:
            inside -= leaving
        return inside

    def endless(self):
        return self.greatest(lambda options: all(safe for _, safe in options))

    def stalled_by(self, player):
        def stays(options):
            left_to_player = [safe for o, safe in options if o.move.kind == "action" and o.by in (player, None)]
            return all(safe for o, safe in options if o.by != player) and (not left_to_player or any(left_to_player))

        return self.greatest(stays) - self.endless()

    def dawdling(self):
        return self.greatest(lambda options: (all if options[0][0].move.kind == "rule" else any)(s for _, s in options))

    def rules_in(self, state):
        return [odds for option, odds in self.moves.get(state, ()) if option.move.kind == "rule"]

    def rests(self, odds, pick, rounds=200):
        """Where rules come to rest, nearly: loops are followed for some rounds only."""
        odds = {state: float(chance) for state, chance in odds.items()}
        for _ in range(rounds):
            if not any(map(self.rules_in, odds)):
                break
            following = defaultdict(float)
            for state, chance in odds.items():
                for target, share in (self.rules_in(state) or [{state: 1}])[pick].items():
                    following[target] += chance * share
            odds = following
        return {state: chance for state, chance in odds.items() if not self.rules_in(state)}

    def undecided(self):
        def differ(state, pick):
            first, *others = (self.rests(odds, pick) for odds in self.rules_in(state))
            return any(abs(first.get(s, 0) - other.get(s, 0)) > 1e-9 for other in others for s in first | other)

        return {state for state in self.moves if self.rules_in(state)[1:] and (differ(state, 0) or differ(state, -1))}
