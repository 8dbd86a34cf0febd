"""States as a few 64-bit words each. An array of them is a list with one array for each word."""

import math
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import product
from typing import TypeAlias

import numpy as np

from ruleslawyer.core.declarations import State
from ruleslawyer.core.types import BOOL, NumberType, OptionalType, OrderType, RangeType, without_none
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.evaluate import bounds, domain
from ruleslawyer.nodes import record
from ruleslawyer.search.vectorised.columns import BOXED, NONE, OPTIONAL, PLAIN, SMALL, Array, Boxes, Codes, Column

Words: TypeAlias = list[Array]
_WORD_BITS = 63
START = "<start>"
"""The name of the field that says which start a state belongs to."""


@record
class Field:
    """The elements of one variable, `per_word` to a word, from the bit `shift` of the word `word` on.

    Each is held as its distance from `low`, and `none` as one more than `high`. A `BOXED` one is a whole word, and is
    held as its code.
    """

    indexes: tuple[Sequence[int], ...]
    """The values of each, in rising order: a `range` unless there are gaps."""
    low: int
    high: int
    kind: int
    bits: int
    word: int
    shift: int
    per_word: int
    plain: type[int]
    """`bool` or `int`."""

    @cached_property
    def count(self) -> int:
        return math.prod(map(len, self.indexes))

    @cached_property
    def mask(self) -> int:
        return -1 if self.kind == BOXED else (1 << self.bits) - 1

    @property
    def spots(self) -> list[int]:
        """Where each element begins, in bits, as if the field's words were one, with no room to spare between."""
        return [self.shift + element * self.bits for element in range(self.count)]

    @cached_property
    def spot_at(self) -> dict[tuple[int, ...], int]:
        return dict(zip(product(*self.indexes), self.spots, strict=True))

    def place(self, spot: Codes) -> tuple[Codes, Codes]:
        """Its word and its shift."""
        if self.count <= self.per_word:
            return self.word, spot
        further = spot // (self.per_word * self.bits)
        return self.word + further, spot - further * (self.per_word * self.bits)

    def _words(self) -> range:
        return range(self.word, self.word + -(-self.count // self.per_word))

    def read(self, words: Words, spot: Codes) -> Column:
        if self.bits == 0:
            return Column(self.low, self.low, self.high)
        at, shift = self.place(spot)
        if type(at) is np.ndarray:
            word = words[self.word]
            for other in self._words()[1:]:
                word = np.where(at == other, words[other], word)
        else:
            word = words[at]
        if self.kind == BOXED:
            return Column(word, -SMALL, SMALL, BOXED)
        codes = word >> shift
        codes &= self.mask
        if self.low:
            codes += self.low
        if self.kind == OPTIONAL:
            codes[codes > self.high] = NONE
        return Column(codes, self.low, self.high, self.kind)

    def written(self, words: Words, spot: Codes, codes: Codes) -> Words:
        """The codes must fit."""
        if self.kind != BOXED:
            if self.kind == OPTIONAL:
                codes = np.minimum(codes, np.int64(self.high + 1))
            codes = codes - self.low if self.low else codes
        at, shift = self.place(spot)
        kept, added = ~(self.mask << shift), codes << shift
        words = list(words)
        if type(at) is np.ndarray:
            for other in self._words():
                words[other] = np.where(at == other, words[other] & kept | added, words[other])
        else:
            words[at] = words[at] & kept
            words[at] |= added
        return words


class Packing:
    """Has room for the states of each of the worlds, which have the same state variables."""

    def __init__(self, worlds: Sequence[Configuration], starts: int) -> None:
        self.boxes = Boxes()
        self.fields: dict[str, Field] = {}
        self._used = [0]
        for state in worlds[0].scenario.all(State):
            frame = worlds[0].frame(state.name)
            domains = [domain(index.type, frame) for index in state.indexes]
            indexes = tuple(map(_as_range, domains))
            lows, highs, kinds = zip(*(_extent(state.name, world) for world in worlds), strict=True)
            self._add(
                state.name,
                indexes,
                min(lows),
                max(highs),
                max(kinds),
                bool if without_none(state.type) == BOOL else int,
            )
        self._elements = [(field, spot) for field in self.fields.values() for spot in field.spots]
        self._add(START, (), 0, max(0, starts - 1), PLAIN, int)

    @property
    def width(self) -> int:
        return len(self._used)

    def _add(
        self, name: str, indexes: tuple[Sequence[int], ...], low: int, high: int, kind: int, plain: type[int]
    ) -> None:
        count, high = math.prod(map(len, indexes)), max(low, high)
        bits = (high - low + (kind == OPTIONAL)).bit_length()
        if max(-low, high) > SMALL // 2:
            kind, bits = BOXED, _WORD_BITS
        room = next((word for word, used in enumerate(self._used) if used + bits * count <= _WORD_BITS), None)
        if room is None:
            per_word = _WORD_BITS // bits
            self.fields[name] = Field(indexes, low, high, kind, bits, self.width, 0, per_word, plain)
            self._used += [bits * min(per_word, left) for left in range(count, 0, -per_word)]
        else:
            self.fields[name] = Field(indexes, low, high, kind, bits, room, self._used[room], max(1, count), plain)
            self._used[room] += bits * count

    def masks(self, names: Collection[str]) -> list[int]:
        """For each word, the bits that hold these fields."""
        masks = [0] * self.width
        for name in names:
            field = self.fields[name]
            for spot in field.spots:
                word, shift = field.place(spot)
                masks[word] |= field.mask << shift
        return masks

    def blank(self, starts: Array) -> Words:
        """States of which only the start is filled in."""
        field = self.fields[START]
        return field.written([np.zeros(len(starts), np.int64)] * self.width, field.shift, starts)

    def pack(self, starts: Sequence[int], states: Sequence[StateValues]) -> Words:
        words = self.blank(np.array(starts, np.int64))
        for at, (field, spot) in enumerate(self._elements):
            codes = np.array([self.boxes.code(state[at]) for state in states], np.int64)
            words = field.written(words, spot, codes)
        return words

    def unpack(self, words: Sequence[int]) -> tuple[int, StateValues]:
        """One state, with its start."""
        values = []
        for field, spot in (*self._elements, (self.fields[START], self.fields[START].shift)):
            word, shift = field.place(spot)
            held = words[word] >> shift & field.mask
            if field.kind == BOXED:
                values.append(self.boxes.value(held))
            else:
                values.append(None if held + field.low > field.high else field.plain(held + field.low))
        return values[-1], tuple(values[:-1])


def _as_range(values: Sequence[int]) -> Sequence[int]:
    run = range(values[0], values[-1] + 1) if values else range(0)
    return run if len(run) == len(values) else values


def _extent(name: str, world: Configuration) -> tuple[int, int, int]:
    type_, frame = world.scenario.get(State, name).type, world.frame(name)
    inner = without_none(type_)
    if isinstance(inner, RangeType):
        low, high = bounds(inner, frame)
    elif isinstance(inner, NumberType | OrderType):
        low, high = -SMALL, SMALL
    else:
        values = domain(inner, frame) or (0,)
        low, high = int(values[0]), int(values[-1])
    return math.ceil(low), math.floor(high), OPTIONAL if isinstance(type_, OptionalType) else PLAIN
