"""The states seen so far, numbered as they came: a hash table that takes many at once."""

import math

import numpy as np

from ruleslawyer.search.graph import NOWHERE
from ruleslawyer.search.vectorised.columns import Array
from ruleslawyer.search.vectorised.packing import Words

_SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)
_FOLD = np.uint64(29)
_SLICE = 1 << 15
"""So many at a time stay in the processor's cache."""
_STEPS_IN_A_SLICE = 3
"""The few that need more go on together, since a step costs as much for ten as for a thousand."""
_MANY = 1 << 20
"""From here on the table only doubles, since fresh memory costs more than entering the states again."""
_EMPTY = -1


class Store:
    def __init__(self, width: int) -> None:
        self.size = 0
        self._words = [np.zeros(1024, np.int64) for _ in range(width)]
        self._parents = np.zeros(1024, np.int32)
        self._bits = 12
        self._table = np.full(1 << self._bits, _EMPTY, np.int32)

    def between(self, first: int, end: int) -> Words:
        return [word[first:end] for word in self._words]

    def words_of(self, state: int) -> list[int]:
        return [int(word[state]) for word in self._words]

    def parents_of(self, states: Array) -> Array:
        return self._parents.take(states)

    def lineage(self, state: int) -> list[int]:
        """The states that led to it, from the first, and itself."""
        states = []
        while state != NOWHERE:
            states.append(state)
            state = int(self._parents[state])
        return states[::-1]

    def add(self, words: Words, parents: Array) -> Array:
        """The number of each. Those that are new get the next numbers."""
        numbers, stragglers = np.empty(len(parents), np.int32), [np.zeros(0, np.intp)]
        for first in range(0, len(parents), _SLICE):
            part = slice(first, first + _SLICE)
            left = self._add([word[part] for word in words], parents[part], numbers[part], _STEPS_IN_A_SLICE)
            stragglers.append(left + first)
        if len(rest := np.concatenate(stragglers)):
            theirs = np.empty(len(rest), np.int32)
            self._add([word.take(rest) for word in words], parents.take(rest), theirs, math.inf)
            numbers[rest] = theirs
        return numbers

    def holds(self, words: Words) -> Array:
        found = np.zeros(len(words[0]), bool)
        slots, pending = self._slots(words), np.arange(len(words[0]))
        step = 0
        while len(pending):
            numbers = self._table.take(slots)
            is_taken, differs = numbers != _EMPTY, self._differs(words, numbers)
            found[pending] = is_taken & ~differs
            left = (is_taken & differs).nonzero()[0]
            step += 1
            words, pending, slots = [w.take(left) for w in words], pending.take(left), self._next(slots, left, step)
        return found

    def _add(self, words: Words, parents: Array, result: Array, steps: float) -> Array:
        """Gives those that have found no slot after so many steps."""
        self._make_room(len(parents))
        table, slots, step = self._table, self._slots(words), 0
        pending = np.zeros(0, np.intp)
        while len(slots) and step < steps:
            numbers: Array = table.take(slots)
            free = (numbers == _EMPTY).nonzero()[0]
            if len(free):
                # Of the states that want one slot, the last to write its mark gets it.
                wanted, marks = slots.take(free), free.astype(np.int32)
                table[wanted] = marks
                winners = free[table.take(wanted) == marks]
                first, self.size = self.size, self.size + len(winners)
                table[slots.take(winners)] = np.arange(first, self.size, dtype=np.int32)
                for stored, word in zip(self._words, words, strict=True):
                    stored[first : self.size] = word.take(winners)
                self._parents[first : self.size] = parents.take(pending.take(winners) if step else winners)
                numbers[free] = table.take(wanted)
            result[pending if step else slice(None)] = numbers
            left = self._differs(words, numbers).nonzero()[0]
            pending, step = pending.take(left) if step else left, step + 1
            words, slots = [word.take(left) for word in words], self._next(slots, left, step)
        return pending

    def _differs(self, words: Words, numbers: Array) -> Array:
        places = numbers.astype(np.intp)
        differs = self._words[0].take(places) != words[0]
        for stored, word in zip(self._words[1:], words[1:], strict=True):
            differs |= stored.take(places) != word
        found: Array = differs
        return found

    def _slots(self, words: Words) -> Array:
        mixed = words[0].view(np.uint64) * _SCRAMBLER
        for word in words[1:]:
            mixed ^= mixed >> _FOLD
            mixed += word.view(np.uint64)
            mixed *= _SCRAMBLER
        mixed >>= np.uint64(64 - self._bits)
        return mixed.view(np.int64)

    def _next(self, slots: Array, left: Array, step: int) -> Array:
        found: Array = (slots.take(left) + step) & (len(self._table) - 1)
        return found

    def _make_room(self, more: int) -> None:
        wanted = self.size + more
        if wanted > len(self._parents):
            self._words = [self._grown(word, 4 * wanted) for word in self._words]
            self._parents = self._grown(self._parents, 4 * wanted)
        if wanted * 2 > len(self._table):
            self._bits = (wanted * (6 if wanted < _MANY else 2)).bit_length()
            self._table = np.empty(0, np.int32)
            self._table = np.full(1 << self._bits, _EMPTY, np.int32)
            for first in range(0, self.size, _SLICE):
                self._enter_again(first, min(self.size, first + _SLICE))

    def _grown(self, array: Array, size: int) -> Array:
        grown = np.zeros(size, array.dtype)  # What is never written takes no memory.
        grown[: self.size] = array[: self.size]
        return grown

    def _enter_again(self, first: int, end: int) -> None:
        table, step = self._table, 0
        slots, numbers = self._slots(self.between(first, end)), np.arange(first, end, dtype=np.int32)
        while len(slots):
            before = table.take(slots)
            table[slots] = np.where(before == _EMPTY, numbers, before)
            left = (table.take(slots) != numbers).nonzero()[0]
            step += 1
            slots, numbers = self._next(slots, left, step), numbers.take(left)
