"""Picking moves so that random games get somewhere."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Guide:
    """A kind of move is picked first, and the seldomer it has been made the likelier: what is rarely legal is done."""

    def __init__(self, random: Random) -> None:
        self.random, self._made = random, Counter[Hashable]()

    def pick(self, options: Sequence[T], kind_of: Callable[[T], Hashable]) -> T:
        kinds: dict[Hashable, list[T]] = {}
        for option in options:
            kinds.setdefault(kind_of(option), []).append(option)
        (kind,) = self.random.choices(list(kinds), [(1 + self._made[kind]) ** -0.5 for kind in kinds])
        self._made[kind] += 1
        return self.random.choice(kinds[kind])
