"""Solving the equations of a loop exactly, within a budget."""

import heapq
from typing import TypeAlias

from flint import fmpq, fmpq_mat

from ruleslawyer import clock

Rational: TypeAlias = fmpq
Values: TypeAlias = list[Rational]
"""One number for each payoff."""

_MOST_BITS = 13_000
"""About 3,900 digits. Python will not read a longer number unless it is told to."""
_LARGEST_MATRIX = 500
_CHEAP = 60


class TooLarge(Exception):
    """Fractions would take too long, or be too long."""


class Budget:
    """Counts work, not time, so that a game is solved alike on every machine. A unit is about a microsecond."""

    def __init__(self, units: int) -> None:
        self.left = units

    def spend(self, operations: int, sample: Rational) -> None:
        """For so many sums and products of numbers like `sample`."""
        bits = sample.height_bits()
        self.left -= operations * (2 + bits // 100)
        if self.left < 0 or bits > _MOST_BITS:
            raise TooLarge


def plus(values: Values, factor: Rational, others: Values) -> Values:
    return [value + factor * other for value, other in zip(values, others, strict=True)]


def solve(rows: dict[int, dict[int, Rational]], constants: dict[int, Values], budget: Budget) -> dict[int, Values]:
    """The `x` with `x[n] = constants[n] + sum(p * x[m] for m, p in rows[n].items())`. It uses both arguments up.

    Nodes with few neighbours are substituted away, which keeps a long thin loop cheap. A dense rest is left to flint.
    """
    users: dict[int, set[int]] = {node: set() for node in rows}
    for node, row in rows.items():
        for other in row:
            users[other].add(node)
    queue = [(len(row) * len(users[node]), node) for node, row in rows.items()]
    heapq.heapify(queue)
    removed = []
    while queue and (queue[0][0] <= _CHEAP or len(rows) > _LARGEST_MATRIX):
        estimate, node = heapq.heappop(queue)
        if (cost := len(rows[node]) * len(users[node])) > estimate:
            heapq.heappush(queue, (cost, node))
        else:
            removed.append((node, _substitute(node, rows, constants, users, budget)))
    found = _solve_dense(rows, constants, budget) if rows else {}
    for node, row in reversed(removed):
        values = constants[node]
        for other, chance in row.items():
            values = plus(values, chance, found[other])
        found[node] = values
        budget.spend(len(row) * len(values), values[-1])
    return found


def _substitute(
    node: int,
    rows: dict[int, dict[int, Rational]],
    constants: dict[int, Values],
    users: dict[int, set[int]],
    budget: Budget,
) -> dict[int, Rational]:
    clock.tick()
    row = rows.pop(node)
    if node in row:
        scale = 1 / (1 - row.pop(node))
        row = {other: scale * chance for other, chance in row.items()}
        constants[node] = [scale * value for value in constants[node]]
    for other in row:
        users[other].discard(node)
    for user in users.pop(node) - {node}:
        changed = rows[user]
        factor = changed.pop(node)
        for other, chance in row.items():
            changed[other] = changed.get(other, 0) + factor * chance
            users[other].add(user)
        constants[user] = plus(constants[user], factor, constants[node])
        budget.spend(len(row) + 1, factor)
        budget.spend(len(constants[node]), constants[node][-1])
    return row


def _solve_dense(
    rows: dict[int, dict[int, Rational]], constants: dict[int, Values], budget: Budget
) -> dict[int, Values]:
    size, places = len(rows), {node: place for place, node in enumerate(rows)}
    longest = max((chance for row in rows.values() for chance in row.values()), key=fmpq.height_bits, default=fmpq(1))
    budget.spend(size**3 * longest.height_bits() // 2000 + size**2, longest)
    budget.spend(size**2, max((constants[node][-1] for node in rows), key=fmpq.height_bits))
    matrix = fmpq_mat(size, size)
    for node, row in rows.items():
        for other, chance in row.items():
            matrix[places[node], places[other]] = -chance
        matrix[places[node], places[node]] += 1
    return dict(zip(rows, matrix.solve(fmpq_mat([constants[node] for node in rows])).tolist(), strict=True))
