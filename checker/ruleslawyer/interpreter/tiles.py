"""What rules ask about ways across the board."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ruleslawyer.core.declarations import Def
from ruleslawyer.interpreter import calls
from ruleslawyer.limits import OverLimit

if TYPE_CHECKING:
    from ruleslawyer.boards.board import Board
    from ruleslawyer.core.expressions import PathQuery
    from ruleslawyer.core.types import Value
    from ruleslawyer.interpreter.configuration import Frame
    from ruleslawyer.sources import Span

NO_BOARD = "These rules use tiles, but there is no board. Add a `board`, or name a map with --board."


def board_of(frame: Frame) -> Board:
    if frame.world.board is None:
        raise OverLimit(NO_BOARD)
    return frame.world.board


def require_tiles(places: Sequence[int], span: Span, frame: Frame) -> None:
    if any(place < 0 for place in places):
        raise frame.invalid("This asks about a tile, but is given some other place.", span)


def allowed_tiles(via: str | None, span: Span, frame: Frame) -> frozenset[int] | None:
    """The tiles for which the def holds. It is evaluated for every tile of the board."""
    if via is None:
        return None
    memo, key = calls.memo_for(via, frame), ("allowed", via)
    if memo is not None and key in memo:
        remembered: frozenset[int] = memo[key]
        return remembered
    test = frame.world.scenario.get(Def, via)
    every = range(len(board_of(frame).tiles))
    allowed = frozenset(tile for tile in every if calls.results(test, calls.enter(test, (tile,), span, frame)).only())
    if memo is not None:
        memo[key] = allowed
    return allowed


def answer(query: PathQuery, ends: Sequence[int], frame: Frame) -> Value:
    return answer_within(query, ends, allowed_tiles(query.via, query.span, frame), frame)


def answer_within(query: PathQuery, ends: Sequence[int], allowed: frozenset[int] | None, frame: Frame) -> Value:
    from ruleslawyer.boards.longest import longest_paths
    from ruleslawyer.boards.paths import steps

    board = board_of(frame)
    require_tiles(ends, query.span, frame)
    if query.name == "longest_path":
        return longest_paths(board, allowed).tiles
    start, goal = ends
    if query.name == "longest_ends":
        return (min(ends), max(ends)) in longest_paths(board, allowed).ends
    length = steps(board, start, goal, allowed)
    if query.name == "connected":
        return length is not None
    if length is None:
        message = f"The steps from {board.tiles[start]} to {board.tiles[goal]} are counted, but no way joins them."
        raise frame.invalid(message, query.span)
    return length
