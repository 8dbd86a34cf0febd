"""Many states that are evaluated together, and what they share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ruleslawyer import clock
from ruleslawyer.core import expressions as e
from ruleslawyer.core.declarations import State
from ruleslawyer.core.reads import reads, walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.interpreter.configuration import Choices, Configuration
from ruleslawyer.limits import GaveUp, OverLimit
from ruleslawyer.search.vectorised.columns import Array, Column, Faults, Mask, anywhere
from ruleslawyer.search.vectorised.packing import START, Packing, Words
from ruleslawyer.values.faults import Fault, FaultCode

TROUBLES = (Fault, GaveUp, OverLimit)
"""Rows that would never get to an expression are evaluated too, so a limit counts only when one that does meets it."""
MOST_ROWS = 3_000_000


class TooManyRows(Exception):
    """The same work should be done for fewer states at a time."""


class Needs(NamedTuple):
    """What an expression or a declaration reads, besides what is fixed in a world."""

    variables: tuple[e.Variable, ...]
    fields: tuple[str, ...]


_NEEDS: WeakKeyDictionary[Scenario, dict[object, Needs]] = WeakKeyDictionary()


class Machine:
    """One world, with its starts."""

    def __init__(self, world: Configuration, starts: Sequence[Choices], packing: Packing) -> None:
        self.world, self.starts, self.packing, self.boxes = world, starts, packing, packing.boxes
        self.memo: dict[Hashable, Any] = {}
        self.most_rows: float = MOST_ROWS
        self.asked: Counter[str] = Counter()
        """For each declaration, how many cases of it the interpreter has had to work out."""
        self.weighs = True
        """Whether chances matter. Otherwise any small weights will do, which keeps them within 64 bits."""
        self.known_needs = _NEEDS.setdefault(world.scenario, {})
        self.troubles: list[Exception] = [GaveUp()]
        self._numbers: dict[Hashable, int] = {}

    def needs(self, node: object) -> Needs:
        if node not in self.known_needs:
            nodes, read = list(walk(node)), reads(self.world.scenario, node)
            bound = {each for each in nodes if isinstance(each, e.Variable)}
            used = dict.fromkeys(each.variable for each in nodes if isinstance(each, e.Local))
            fields = (*read.all(State), *([START] if read.setups else []))
            self.known_needs[node] = Needs(tuple(variable for variable in used if variable not in bound), fields)
        return self.known_needs[node]

    def number(self, trouble: Exception) -> int:
        if isinstance(trouble, clock.OutOfTime):
            raise trouble
        key = trouble.key if isinstance(trouble, Fault) else type(trouble).__name__
        if key not in self._numbers:
            self._numbers[key] = len(self.troubles)
            self.troubles.append(trouble.with_traceback(None))
        return self._numbers[key]

    def fault(self, number: int) -> Fault:
        """For one that play really meets. Raises it if it is a limit."""
        trouble = self.troubles[number]
        if not isinstance(trouble, Fault):
            raise trouble
        return trouble

    def allow(self, rows: int) -> None:
        if rows > self.most_rows:
            raise TooManyRows


class Batch:
    """The counterpart of `Frame`. `variables` have no faults, and `memo` is good for these `words`."""

    __slots__ = ("machine", "memo", "owner", "size", "variables", "words")

    def __init__(
        self, machine: Machine, words: Words, owner: str, variables: dict[object, Column], memo: dict[Any, Any]
    ) -> None:
        self.machine, self.words, self.owner, self.variables, self.memo = machine, words, owner, variables, memo
        self.size = len(words[0])

    def inside(self, owner: str, variables: dict[object, Column]) -> Batch:
        return Batch(self.machine, self.words, owner, variables, self.memo)

    def binding(self, variable: object, value: Column) -> Batch:
        return self.inside(self.owner, {**self.variables, variable: value})

    def at(self, words: Words) -> Batch:
        return Batch(self.machine, words, self.owner, self.variables, {})

    def take(self, rows: Array, words: Words | None = None) -> Batch:
        """Those rows, with other words if they are given."""
        variables = {variable: column.take(rows) for variable, column in self.variables.items()}
        return Batch(self.machine, words or [word.take(rows) for word in self.words], self.owner, variables, {})

    def agrees(self, at: int, bits: int) -> bool:
        """Whether all the rows have the same in these bits of that word."""
        word = self.words[at]
        if ("differing", at) not in self.memo:
            if (word.item(0) ^ word.item(-1) | word.item(0) ^ word.item(self.size // 2)) & bits:
                return False
            self.memo["differing", at] = int(np.bitwise_or.reduce(word) ^ np.bitwise_and.reduce(word))
        return not self.memo["differing", at] & bits

    def invalid(self, mask: Mask) -> Faults:
        return self.failing(mask, "invalid-value")

    def failing(self, mask: Mask, code: FaultCode, subject: str | None = None) -> Faults:
        """A fault in those rows. The interpreter finds the words for it when it replays."""
        if not anywhere(mask):
            return None
        span = self.machine.world.scenario.span
        found: Array = np.full(self.size, self.machine.number(Fault(code, subject or self.owner, "", span))) * mask
        return found
