"""The configurations in which two options of a reading are set against each other."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ruleslawyer.checks.context import CheckContext
from ruleslawyer.checks.tabletop.family import Family
from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import Reads
from ruleslawyer.equivalence.allowed import is_allowed
from ruleslawyer.equivalence.seen import Both
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.configurations import Pins, with_assumptions, worlds
from ruleslawyer.limits import GaveUp
from ruleslawyer.nodes import mutable

_MOST_SAMPLED = 24


@mutable
class Rivals:
    context: CheckContext
    reading: d.Reading
    needed: Reads

    def __post_init__(self) -> None:
        self.needed = with_assumptions(self.needed)
        self.assumptions = [each for each in self.context.scenario.all(d.Assumption) if each.name in self.needed.names]

    def pairs_in(self, world: Configuration) -> list[Both[Configuration]]:
        """A loose word's first meaning against each other; a reading's option against the next that is allowed."""
        name = self.reading.name
        world = world if name in world.settings else world.closed({name: 0})
        later = (world.closed({name: option}) for option in range(world.settings[name] + 1, len(self.reading.answers)))
        allowed = (Both(world, other) for other in later if is_allowed(other, self.assumptions))
        return list(allowed if self.reading.word else islice(allowed, 1))

    def every_pair(self, pins: Pins | None = None) -> Iterator[Both[Configuration]]:
        for world in worlds(self.needed, pins or self.context.pins):
            if world.open_params:
                raise GaveUp("Real numbers cannot be tried one by one.")
            yield from self.pairs_in(world)

    def sample(self) -> list[Both[Configuration]]:
        """Some of the pairs, small sizes by turns with the largest. The boards that are drawn come first."""
        some = [self._some(pins) for pins in self._sizes()]
        mixed = [own[at] for at in range(_MOST_SAMPLED) for own in some if at < len(own)]
        return mixed[:_MOST_SAMPLED] or self._some(self.context.pins)

    def _some(self, pins: Pins) -> list[Both[Configuration]]:
        found: list[Both[Configuration]] = []
        try:
            for pair in islice(self.every_pair(pins), 20 * _MOST_SAMPLED):
                if found and pair.old.board and pair.old.board.generated and len(found) >= _MOST_SAMPLED // 4:
                    break
                found.append(pair)
        except GaveUp:
            return found[:_MOST_SAMPLED]
        # An odd stride meets every value of the settings that come in twos.
        return found[:: len(found) // _MOST_SAMPLED | 1][:_MOST_SAMPLED]

    def _sizes(self) -> list[Pins]:
        """The second smallest is there since much takes two of a kind."""
        if self.context.scenario.flow is None:
            return []
        pins, family = self.context.pins, Family(self.needed, self.context.pins)
        smallest, largest = family.smallest(), family.largest()
        second = {name: min(size + 1, largest[name]) for name, size in smallest.items()}
        every = dict.fromkeys(tuple(own.items()) for own in (smallest, second, largest))
        return [replace(pins, settings={**pins.settings, **dict(own)}) for own in every] if smallest else []

    def is_full_size(self, world: Configuration) -> bool:
        return Family(self.needed, self.context.pins).largest().items() <= world.settings.items()
