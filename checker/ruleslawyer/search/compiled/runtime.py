"""What compiled source calls."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any, NoReturn

from ruleslawyer import clock, limits
from ruleslawyer.boards.board import Board
from ruleslawyer.core.types import Value
from ruleslawyer.values.distribution import Distribution
from ruleslawyer.values.faults import Fault

MOST_REMEMBERED = 20_000
_MOST_STATES_REMEMBERED = 2_000


class Memo(dict[Any, Any]):
    def __init__(self, work_out: Callable[[Any], Any]) -> None:
        self._work_out = work_out

    def __missing__(self, key: Any) -> Any:
        return remember(self, key, self._work_out(key))


def remember(memo: dict[Any, Any], key: Any, value: Any) -> Any:
    if len(memo) > MOST_REMEMBERED:
        memo.clear()
    memo[key] = value
    return value


class Answers:
    """What a def has given, by the part of the state that it reads. Most questions are about the last state."""

    __slots__ = ("_known", "_read", "last", "state")

    def __init__(self, read: Callable[[Sequence[Value]], Value]) -> None:
        self._read, self._known = read, dict[Value, dict[Value, Value]]()
        self.state: Sequence[Value] | None = None
        self.last: dict[Value, Value] = {}

    def at(self, state: Sequence[Value]) -> dict[Value, Value]:
        if len(self._known) > _MOST_STATES_REMEMBERED:
            self._known.clear()
        # A list is a state that a move is still changing.
        self.state, self.last = state if type(state) is tuple else None, self._known.setdefault(self._read(state), {})
        return self.last


class Odds:
    """A distribution, laid out so that a result can be picked by its position."""

    __slots__ = ("results", "rolls", "running", "total", "weights")

    def __init__(self, distribution: Distribution) -> None:
        self.results, self.weights = tuple(distribution), tuple(distribution.weights.values())
        self.rolls = tuple(distribution.rolls[result] for result in self.results)
        self.running, self.total = tuple(accumulate(self.weights)), distribution.total


class Ways(dict[int, list[int | None]]):
    """For a tile, the steps from it to each tile, over those that are allowed."""

    def __init__(self, board: Board, allowed: frozenset[int] | None) -> None:
        self.allowed, self._neighbours = allowed, board.neighbours

    def __missing__(self, start: int) -> list[int | None]:
        allowed = range(len(self._neighbours)) if self.allowed is None else self.allowed
        found: list[int | None] = [None] * len(self._neighbours)
        rim, length = {start} if start in allowed else set(), 0
        while rim:
            for tile in rim:
                found[tile] = length
            rim = {t for tile in rim for t in self._neighbours[tile] if found[t] is None and t in allowed}
            length += 1
        self[start] = found
        return found


def fail(fault: Fault, *_: Value) -> NoReturn:
    raise fault.with_traceback(None)


def connected(start: int, goal: int, ways: Ways, invalid: Fault) -> bool:
    if start < 0 or goal < 0:
        fail(invalid)
    return ways[start][goal] is not None


def steps(start: int, goal: int, ways: Ways, invalid: Fault) -> int:
    if start < 0 or goal < 0 or (length := ways[start][goal]) is None:
        fail(invalid)
    return length


def between(low: Value, high: Value, invalid: Fault) -> range:
    if type(low) is not int or type(high) is not int:
        fail(invalid)
    if (rounds := high - low + 1) > limits.LOOP_ROUNDS:
        raise limits.OverLimit(f"A loop of {rounds:,} rounds is over the limit of {limits.LOOP_ROUNDS:,}.")
    if rounds > 50:
        clock.tick()
    return range(low, high + 1)


def meets(procedure: Callable[..., None], code: str, state: Sequence[Value], *arguments: Value) -> bool:
    try:
        procedure(list(state), *arguments)
    except Fault as fault:
        return fault.code == code
    return False


def ranked(scores: list[tuple[Value, Value]], name: str, invalid: Fault) -> Value:
    """From each contender's keys and the contender. Gives `...` for a tie."""
    scores.sort(key=lambda score: score[0], reverse=name != "least")
    if name == "ranking":
        return tuple(who for _, who in scores) if len({keys for keys, _ in scores}) == len(scores) else ...
    if not scores:
        fail(invalid)
    return ... if scores[1:] and scores[0][0] == scores[1][0] else scores[0][1]


NAMES = {
    **{each.__name__: each for each in (fail, connected, steps, between, meets, ranked)},
    "tick": clock.tick,
    "new": tuple.__new__,
}
