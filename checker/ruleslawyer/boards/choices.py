"""What a path can do at one junction of a block and in the corridors that lead on from it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from ruleslawyer.boards.blocks import Corridor

TileSet: TypeAlias = int
"""Tiles as the bits of a number."""

Pairs: TypeAlias = list[tuple[TileSet, TileSet]]
"""Each entry stands for every pair with one tile from each side."""


class Tail(NamedTuple):
    """The longest ways from a tile into the part of the board that hangs from it."""

    steps: int
    ends: TileSet
    path: tuple[int, ...]


class Choice(NamedTuple):
    steps: int = 0
    joins: tuple[int, ...] = ()
    """The later junctions that the path joins to this one."""
    stops: tuple[int, ...] = ()
    """The junctions from which it runs out to one of its ends."""
    ends: Sequence[tuple[TileSet, ...]] = ((),)
    """Where those ends may lie: alternatives that each hold a set of tiles for each stop."""
    pieces: tuple[tuple[int, ...], ...] = ()
    """The stretches that it walks, for one of the alternatives."""

    def links_at(self, junction: int) -> int:
        return len(self.joins) + self.stops.count(junction)


_NOTHING = Choice()


def at_junction(junction: int, tails: Mapping[int, Tail]) -> list[Choice]:
    tail = tails[junction]
    return [_NOTHING, Choice(tail.steps, (), (junction,), [(tail.ends,)], ((junction,),))]


def in_corridor(corridor: Corridor, tails: Mapping[int, Tail]) -> list[Choice]:
    """The path keeps out, passes through, or ends inside: coming from one side, from the other, or from both."""
    length = len(corridor) - 1
    choices = [_NOTHING, Choice(length, (corridor[-1],), pieces=(corridor,))]
    if length > 1:
        choices += [_ending_inside(corridor, tails), _ending_inside(corridor[::-1], tails)]
    if length > 2:
        steps, pairs, near, far = _best_two_ends(corridor, tails, 1)
        pieces = (corridor[: near + 1], corridor[far:])
        choices.append(Choice(steps + length, (), (corridor[0], corridor[-1]), pairs, pieces))
    return choices


def within_corridor(corridor: Corridor, tails: Mapping[int, Tail]) -> tuple[int, Pairs, Corridor]:
    """The longest paths that touch no junction. The corridor must have two tiles between its junctions."""
    steps, pairs, near, far = _best_two_ends(corridor, tails, -1)
    return steps, pairs, corridor[near : far + 1]


def combined(junction: int, firsts: Sequence[Choice], seconds: Sequence[Choice]) -> Iterator[Choice]:
    for first in firsts:
        for second in seconds:
            if len(first.stops + second.stops) > 2 or first.links_at(junction) + second.links_at(junction) > 2:
                continue
            if first is _NOTHING or second is _NOTHING:
                yield second if first is _NOTHING else first
                continue
            yield Choice(
                first.steps + second.steps,
                first.joins + second.joins,
                first.stops + second.stops,
                [one + other for one in first.ends for other in second.ends],
                first.pieces + second.pieces,
            )


def _ending_inside(corridor: Corridor, tails: Mapping[int, Tail]) -> Choice:
    best, ends, last = 0, 0, 0
    for position in range(1, len(corridor) - 1):
        tail = tails[corridor[position]]
        if position + tail.steps > best:
            best, ends, last = position + tail.steps, 0, position
        if position + tail.steps == best:
            ends |= tail.ends
    return Choice(best, (), (corridor[0],), [(ends,)], (corridor[: last + 1],))


def _best_two_ends(corridor: Corridor, tails: Mapping[int, Tail], sign: int) -> tuple[int, Pairs, int, int]:
    """The inner positions near < far with the most of: both their tails, plus `sign` times (near - far)."""
    best, best_near, best_far = -len(corridor), 0, 0
    pairs: Pairs = []
    lead, lead_ends, lead_position = -len(corridor), 0, 0
    for far in range(2, len(corridor) - 1):
        near_tail, far_tail = tails[corridor[far - 1]], tails[corridor[far]]
        score = near_tail.steps + sign * (far - 1)
        if score > lead:
            lead, lead_ends, lead_position = score, 0, far - 1
        if score == lead:
            lead_ends |= near_tail.ends
        total = lead + far_tail.steps - sign * far
        if total > best:
            best, pairs, best_near, best_far = total, [], lead_position, far
        if total == best:
            pairs.append((lead_ends, far_tail.ends))
    return best, pairs, best_near, best_far
