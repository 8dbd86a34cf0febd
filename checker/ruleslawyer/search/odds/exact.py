"""Payoffs as fractions, one loop at a time, from the results back to the start."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from flint import fmpq

from ruleslawyer import clock
from ruleslawyer.search.graph import Ints
from ruleslawyer.search.odds.arena import Arena, Payoff
from ruleslawyer.search.odds.equations import Budget, Rational, TooLarge, Values, plus, solve


def exact_payoffs(arena: Arena, payoffs: Sequence[Payoff], picks: Ints, units: int) -> list[Fraction] | None:
    """`None` if it takes more than so many units of work. Where there are choices, there must be just one payoff.

    With `picks` at the maximising nodes, play must be sure to stop, whatever the other nodes pick.
    """
    solver = _Solver(arena, payoffs, picks, Budget(units))
    try:
        for block in _blocks(arena):
            clock.tick()
            solver.settle(block)
    except TooLarge:
        return None
    return [Fraction(int(value.p), int(value.q)) for value in solver.values[arena.start]]


class _Solver:
    def __init__(self, arena: Arena, payoffs: Sequence[Payoff], picks: Ints, budget: Budget) -> None:
        chances = [fmpq(chance.numerator, chance.denominator) for chance in arena.chances]
        branches = list(zip(arena.targets.tolist(), [chances[at] for at in arena.chance_ids.tolist()], strict=True))
        starts = arena.branch_starts.tolist()
        self.branches = [branches[starts[choice] : starts[choice + 1]] for choice in range(len(starts) - 1)]
        self.choice_starts, self.maximises = arena.choice_starts.tolist(), arena.maximises.tolist()
        self.picks, self.budget = picks.tolist(), budget
        nothing, for_a_move = [fmpq(0)] * len(payoffs), [fmpq(payoff.move) for payoff in payoffs]
        self.earned = [for_a_move if is_move else nothing for is_move in arena.is_move.tolist()]
        self.values = {sink: [fmpq(payoff.sinks[sink]) for payoff in payoffs] for sink in range(arena.sinks)}

    def choices(self, node: int) -> range:
        return range(self.choice_starts[node], self.choice_starts[node + 1])

    def worth(self, node: int, choice: int) -> Values:
        values = self.earned[node]
        for target, chance in self.branches[choice]:
            values = plus(values, chance, self.values[target])
        self.budget.spend(len(self.branches[choice]) * len(values), values[-1])
        return values

    def settle(self, block: list[int]) -> None:
        """The minimisers find their best reply before the maximisers may change anything, so play always stops."""
        node = block[0]
        if len(block) == 1 and all(to != node for choice in self.choices(node) for to, _ in self.branches[choice]):
            worths = [self.worth(node, choice) for choice in self.choices(node)]
            self.values[node] = max(worths) if self.maximises[node] else min(worths)
            return
        self.evaluate(block)
        while self.improve(block, maximisers=False) or self.improve(block, maximisers=True):
            self.evaluate(block)

    def evaluate(self, block: list[int]) -> None:
        rows: dict[int, dict[int, Rational]] = {node: {} for node in block}
        constants = {node: self.earned[node] for node in block}
        for node, row in rows.items():
            branches = self.branches[self.picks[node]]
            for target, chance in branches:
                if target in rows:
                    row[target] = row.get(target, 0) + chance
                else:
                    constants[node] = plus(constants[node], chance, self.values[target])
            self.budget.spend(len(branches) * len(constants[node]), constants[node][-1])
        self.values.update(solve(rows, constants, self.budget))

    def improve(self, block: list[int], *, maximisers: bool) -> bool:
        has_changed = False
        for node in block:
            if self.maximises[node] == maximisers and len(self.choices(node)) > 1:
                worths = [self.worth(node, choice) for choice in self.choices(node)]
                best = max(worths) if maximisers else min(worths)
                if best != self.values[node]:
                    self.picks[node], has_changed = self.choice_starts[node] + worths.index(best), True
        return has_changed


def _blocks(arena: Arena) -> Iterator[list[int]]:
    """Strongly connected components, each after all that it leads to. Tarjan's method is quicker than importing one."""
    starts, targets = arena.node_branch_starts.tolist(), arena.targets.tolist()
    done = arena.size
    lowest = [done] * arena.sinks + [-1] * (arena.size - arena.sinks)
    lowest[arena.start] = 0
    stack, path = [arena.start], [(0, iter(targets[starts[arena.start] : starts[arena.start + 1]]))]
    while path:
        place, following = path[-1]
        node = stack[place]
        for target in following:
            if lowest[target] < 0:
                lowest[target] = len(stack)
                path.append((len(stack), iter(targets[starts[target] : starts[target + 1]])))
                stack.append(target)
                break
            lowest[node] = min(lowest[node], lowest[target])
        else:
            path.pop()
            if lowest[node] < place:
                parent = stack[path[-1][0]]
                lowest[parent] = min(lowest[parent], lowest[node])
                continue
            block = stack[place:]
            del stack[place:]
            for member in block:
                lowest[member] = done
            yield block
