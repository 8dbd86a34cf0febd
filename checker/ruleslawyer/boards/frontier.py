"""The longest paths through one block, by dynamic programming along a frontier.

The junctions are swept one at a time. All that matters about the stretches of path behind the sweep is how they meet
the junctions that still wait. That is a *case*: a number with a label for each waiting junction, and the count of
the path's ends that are already placed. A pass forwards finds the most steps for each case. A pass backwards, through
the cases that lead to a longest path, collects every tied pair of ends.
"""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, pairwise
from typing import NamedTuple

from ruleslawyer import clock, limits
from ruleslawyer.boards.blocks import Block
from ruleslawyer.boards.choices import Choice, Pairs, Tail, TileSet, at_junction, combined, in_corridor, within_corridor

# A junction is off the path so far, or has both its links, or is the tip of a stretch. The stretch's other tip is an
# end of the path, or else the waiting junction whose label lies at bit (label - _MATE + 1) * _BITS.
_FREE, _FULL, _TO_END, _MATE = 0, 1, 2, 3
_BITS = 5
_LABEL = (1 << _BITS) - 1
_ENDS_PLACED = 3
_TIPS = sum((_LABEL - _FULL) << slot * _BITS for slot in range(1, _LABEL))
_CHOICES_IN_A_STAGE = 24


class TooManyCases(Exception):
    """The sweep met far more cases than were estimated."""


class Paths(NamedTuple):
    """The longest paths, tails included. `path` is the part of one of them that lies in the block."""

    steps: int
    pairs: Pairs
    path: tuple[int, ...]


_Move = tuple[int, int, Choice]
"""What to add to a case, what to add to its steps, and the choice that does so."""


class _Stage(dict[int, tuple[list[_Move], list[_Move]]]):
    """For the part of a case that `touched` keeps: the moves that go on, and those that complete the path."""

    def __init__(self, junction: int, choices: Sequence[Choice], shifts: Mapping[int, int], last: bool) -> None:
        self.junction, self.choices, self.shifts, self.last = junction, choices, shifts, last
        self.touched = _ENDS_PLACED | sum(_LABEL << shift for shift in shifts.values())

    def __missing__(self, seen: int) -> tuple[list[_Move], list[_Move]]:
        case = seen
        for shift in self.shifts.values():
            if (label := seen >> shift & _LABEL) >= _MATE:
                case |= _mate_label(shift) << _mate_shift(label)
        here = self.shifts[self.junction]
        links = (0, 2, 1)[min(case >> here & _LABEL, _TO_END)]
        moves: tuple[list[_Move], list[_Move]] = ([], [])
        for choice in self.choices:
            total = links + choice.links_at(self.junction)
            if total > 2 or (self.last and total == 1) or (case & _ENDS_PLACED) + len(choice.stops) > 2:
                continue
            if outcome := self._apply(case, choice):
                after, complete = outcome
                if self.last:
                    after &= ~(_LABEL << here)
                moves[complete].append((after - case, choice.steps, choice))
        self[seen] = moves
        return moves

    def _apply(self, case: int, choice: Choice) -> tuple[int, bool] | None:
        here = self.shifts[self.junction]
        links = [(here, self.shifts[other]) for other in choice.joins] + [(self.shifts[at], 0) for at in choice.stops]
        complete = False
        for one, other in links:
            if complete or not (outcome := _link(case, one, other)):
                return None
            case, complete = outcome
        return case + len(choice.stops), complete


def _mate_label(shift: int) -> int:
    """The label for a tip whose other tip is at `shift`. A shift of 0 stands for an end of the path."""
    return shift // _BITS + _TO_END


def _mate_shift(label: int) -> int:
    return (label - _TO_END) * _BITS


def _link(case: int, one: int, other: int) -> tuple[int, bool] | None:
    """The case with two junctions linked, and whether the path is then complete. None for a fork or a circle."""
    tips = []
    for shift in (one, other):
        label = case >> shift & _LABEL if shift else _FREE
        if label == _FULL or (shift == one and other and label == _mate_label(other)):
            return None
        if label == _FREE:
            tips.append(shift)
        else:
            tips.append(_mate_shift(label))
            case += (_FULL - label) << shift
    for tip, mate in (tips, tips[::-1]):
        if tip:
            case = case & ~(_LABEL << tip) | _mate_label(mate) << tip
    return case, tips == [0, 0]


def _stages(block: Block, tails: Mapping[int, Tail]) -> Iterator[_Stage]:
    shifts: dict[int, int] = {}
    for junction, corridors in block.onward.items():
        touched = [junction, *(corridor[-1] for corridor in corridors)]
        for each in touched:
            if each not in shifts:
                shifts[each] = next(shift for shift in count(_BITS, _BITS) if shift not in shifts.values())
        own = {each: shifts[each] for each in touched}
        choices = at_junction(junction, tails)
        for corridor in corridors:
            if len(choices) > _CHOICES_IN_A_STAGE:
                yield _Stage(junction, choices, own, last=False)
                choices = [Choice()]
            choices = list(combined(junction, choices, in_corridor(corridor, tails)))
        yield _Stage(junction, choices, own, last=True)
        del shifts[junction]


class _Layer(NamedTuple):
    """The cases before a stage, each with its most steps."""

    stage: _Stage
    cases: list[int]
    steps: Sequence[int]


def longest_in_block(block: Block, tails: Mapping[int, Tail]) -> Paths:
    """The longest paths that use a link of the block, where each end goes on along the tail of its tile."""
    steps, layers = _forwards(block, tails)
    found = [_backwards(layers, steps)]
    for corridors in block.onward.values():
        found += [Paths(*within_corridor(corridor, tails)) for corridor in corridors if len(corridor) > 3]
    best = max(found, key=lambda paths: paths.steps)
    return best._replace(pairs=[pair for paths in found if paths.steps == best.steps for pair in paths.pairs])


def _forwards(block: Block, tails: Mapping[int, Tail]) -> tuple[int, list[_Layer]]:
    best, met = 0, 0
    layers = []
    current = {0: 0}
    for stage in _stages(block, tails):
        clock.tick()
        met += len(current)
        if met > 2 * limits.LONGEST_PATH_CASES or len(current) > limits.LONGEST_PATH_CASES // 10:
            raise TooManyCases
        layers.append(_Layer(stage, list(current), array("l", current.values())))
        following: dict[int, int] = {}
        touched, known = stage.touched, following.get
        for case, steps in current.items():
            going_on, completing = stage[case & touched]
            for change, gain, _ in going_on:
                if known(case + change, -1) < steps + gain:
                    following[case + change] = steps + gain
            for change, gain, _ in completing:
                if steps + gain > best and not (case + change) & _TIPS:
                    best = steps + gain
        current = following
    return best, layers


def _backwards(layers: list[_Layer], best: int) -> Paths:
    pairs: set[tuple[TileSet, TileSet]] = set()
    pieces: list[tuple[int, ...]] = []
    followed = None
    # The cases on a longest path: their steps so far and, where one end is placed, where the other may lie.
    later: dict[int, tuple[int, TileSet]] = {}
    while layers:
        clock.tick()
        stage, cases, scores = layers.pop()
        earlier: dict[int, tuple[int, TileSet]] = {}
        sought, touched = followed, stage.touched
        found = False
        for case, steps in zip(cases, scores, strict=True):
            going_on, completing = stage[case & touched]
            good: list[tuple[int | None, TileSet, Choice]] = []
            for change, gain, choice in going_on:
                if (onward := later.get(case + change)) and onward[0] == steps + gain:
                    good.append((case + change, onward[1], choice))
            for change, gain, choice in completing:
                if steps + gain == best and not (case + change) & _TIPS:
                    good.append((None, 0, choice))
            if not good:
                continue
            other_ends = 0
            for after, ends, choice in good:
                if case & _ENDS_PLACED == 1:
                    other_ends |= choice.ends[0][0] if choice.stops else ends
                elif choice.stops:
                    pairs.update((placed[0], placed[-1] if len(placed) == 2 else ends) for placed in choice.ends)
                if after == sought and not found:
                    found, followed = True, case
                    pieces += choice.pieces
            earlier[case] = (steps, other_ends)
        later = earlier
    return Paths(best, list(pairs), _joined_up(pieces))


def _joined_up(pieces: Sequence[tuple[int, ...]]) -> tuple[int, ...]:
    beside: dict[int, list[int]] = {}
    for piece in pieces:
        for one, other in pairwise(piece):
            beside.setdefault(one, []).append(other)
            beside.setdefault(other, []).append(one)
    path = [min(tile for tile, others in beside.items() if len(others) == 1)]
    while len(path) < len(beside):
        path.append(next(tile for tile in beside[path[-1]] if tile not in path[-2:]))
    return tuple(path)
