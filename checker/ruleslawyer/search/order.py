"""Whether it matters which of several rules goes first.

Rules run until play comes to rest, in a state where none applies. The odds of all the resting places are folded into
one number: each place gets a scrambled value, and a state is worth their mean, exactly, modulo a 127-bit prime. So
different numbers always mean different odds, and different odds share a number about once in 10^38 times.
"""

from collections.abc import Iterator
from functools import cache
from hashlib import blake2b

from ruleslawyer import clock
from ruleslawyer.search.graph import NOWHERE, RULE
from ruleslawyer.search.space import Edges, Space

_PRIME = 2**127 - 1
_UNKNOWN = -1
"""The worth of a state from which rules can lead out of the part that was searched."""


def undecided_states(space: Space) -> dict[str, int]:
    """The first state in which the order matters, for each rule that is the first to apply in such a state.

    After the rule that goes first, the rest are taken in file order, and again in reverse.
    """
    if not space.contested:
        return {}
    columns = (column if isinstance(column, list) else memoryview(column) for column in space.edges[:-1])
    edges = Edges._make((*columns, space.edges.chances))
    undecided: dict[str, int] = {}
    for backwards in (False, True):
        rests = Rests(edges, backwards)
        for rule, states in space.contested.items():
            for state in space.analyses.doubtful(states, backwards=backwards):
                if state >= undecided.get(rule, space.states):
                    break
                choices = range(edges.choice_starts[state], edges.choice_starts[state + 1])
                if len({rests.after(choice) for choice in choices} - {_UNKNOWN}) > 1:
                    undecided[rule] = state
    return undecided


class Rests:
    """The worth of each state, when the first (or last) of the rules that apply always goes first."""

    def __init__(self, edges: Edges, backwards: bool) -> None:
        self._edges, self._backwards = edges, backwards
        self._chance = cache(lambda at: edges.chances[at].numerator * pow(edges.chances[at].denominator, -1, _PRIME))
        self._worth = {NOWHERE: _scrambled(NOWHERE)}

    def after(self, choice: int) -> int:
        branches = self._branches(choice)
        for target, _ in branches:
            if target not in self._worth:
                for component in self._components(target):
                    self._solve(component)
        return self._mean(branches)

    def _mean(self, branches: list[tuple[int, int]]) -> int:
        total = 0
        for target, chance in branches:
            if self._worth[target] == _UNKNOWN:
                return _UNKNOWN
            total += chance * self._worth[target]
        return total % _PRIME

    def _branches(self, choice: int) -> list[tuple[int, int]]:
        edges = self._edges
        branches = range(edges.branch_starts[choice], edges.branch_starts[choice + 1])
        return [(edges.targets[branch], self._chance(edges.chance_ids[branch])) for branch in branches]

    def _onward(self, state: int) -> list[tuple[int, int]]:
        edges = self._edges
        if state >= len(edges.results):
            return []
        first, end = edges.choice_starts[state], edges.choice_starts[state + 1]
        if first == end or edges.owners[first] != RULE:
            return []
        return self._branches(end - 1 if self._backwards else first)

    def _components(self, root: int) -> Iterator[dict[int, list[tuple[int, int]]]]:
        """Tarjan's strongly connected components, of the states without a worth yet, each with its branches."""
        stack = [(root, self._onward(root))]
        places = {root: 0}
        path = [(0, iter(stack[0][1]))]
        lowest = [0]
        while path:
            place, branches = path[-1]
            for target, _ in branches:
                if target in self._worth:
                    continue
                if target in places:
                    lowest[-1] = min(lowest[-1], places[target])
                    continue
                places[target] = len(stack)
                stack.append((target, self._onward(target)))
                path.append((places[target], iter(stack[-1][1])))
                lowest.append(places[target])
                break
            else:
                path.pop()
                if (low := lowest.pop()) == place:
                    yield dict(stack[place:])
                    del stack[place:]
                else:
                    lowest[-1] = min(lowest[-1], low)

    def _solve(self, component: dict[int, list[tuple[int, int]]]) -> None:
        worth = self._worth
        if len(worth) % 1024 == 0:
            clock.tick()
        exits = [worth[target] for branches in component.values() for target, _ in branches if target not in component]
        state, branches = next(iter(component.items()))
        if not branches:
            worth[state] = _scrambled(state) if state < len(self._edges.results) else _UNKNOWN
        elif not exits or _UNKNOWN in exits:
            # Rules that never come to rest add nothing.
            worth.update(dict.fromkeys(component, _UNKNOWN if exits else 0))
        elif len(component) == 1 and len(exits) == len(branches):
            worth[state] = self._mean(branches)
        else:
            self._eliminate(component)

    def _eliminate(self, component: dict[int, list[tuple[int, int]]]) -> None:
        """Solves a loop of rules by taking out one state after another. The key `None` holds what is known."""
        rows: dict[int, dict[int | None, int]] = {state: {} for state in component}
        users: dict[int | None, set[int]] = {state: set() for state in (None, *component)}
        for state, branches in component.items():
            for target, chance in branches:
                key, term = (target, chance) if target in component else (None, chance * self._worth[target])
                rows[state][key] = (rows[state].get(key, 0) + term) % _PRIME
                users[key].add(state)
        done = set()
        for state in reversed(component):
            clock.tick()
            done.add(state)
            scale = pow(1 - rows[state].pop(state, 0), -1, _PRIME)
            row = rows[state] = {key: term * scale % _PRIME for key, term in rows[state].items()}
            for user in users[state] - done:
                share = rows[user].pop(state)
                for key, term in row.items():
                    rows[user][key] = (rows[user].get(key, 0) + share * term) % _PRIME
                    users[key].add(user)
        for state in component:
            terms = (term if key is None else term * self._worth[key] for key, term in rows[state].items())
            self._worth[state] = sum(terms) % _PRIME


def _scrambled(state: int) -> int:
    return int.from_bytes(blake2b(state.to_bytes(8, signed=True), digest_size=16).digest()) % _PRIME
