"""The meanings that take more than a line. What a built-in reads comes before its arguments."""

from ruleslawyer.boards.board import Board
from ruleslawyer.values.kinds import Number, Point, Value
from ruleslawyer.values.numbers import exact

Allowed = frozenset[int] | None
"""The tiles that a way may use, or `None` for all."""


class Invalid(Exception):
    """These arguments give no value. The message is a sentence."""


def edge_distance(size: tuple[Number, Number], point: Point) -> Value:
    (x, y), (width, height) = point, size
    return exact(min(x, y, width - x, height - y))


def nth(order: tuple[Value, ...], position: Number) -> Value:
    if position not in range(len(order)):
        raise Invalid("This asks for a place in the order that nobody has.")
    return order[int(position)]


def connected(board: Board, allowed: Allowed, start: int, goal: int) -> bool:
    from ruleslawyer.boards import paths

    return paths.steps(board, start, goal, allowed) is not None


def steps(board: Board, allowed: Allowed, start: int, goal: int) -> int:
    from ruleslawyer.boards import paths

    length = paths.steps(board, start, goal, allowed)
    if length is None:
        raise Invalid(f"The steps from {board.tiles[start]} to {board.tiles[goal]} are counted, but no way joins them.")
    return length


def longest_path(board: Board, allowed: Allowed) -> int:
    from ruleslawyer.boards.longest import longest_paths

    return longest_paths(board, allowed).tiles


def longest_ends(board: Board, allowed: Allowed, start: int, goal: int) -> bool:
    from ruleslawyer.boards.longest import longest_paths

    return (min(start, goal), max(start, goal)) in longest_paths(board, allowed).ends


def farthest_ends(board: Board, allowed: Allowed, start: int, goal: int) -> bool:
    from ruleslawyer.boards import paths

    return paths.steps(board, start, goal, allowed) == paths.diameter(board, allowed)


def diagonal(board: Board, one: int, other: int) -> bool:
    """Only the squares of a map can touch at a corner."""
    return bool(
        board.cells
        and not board.is_hex
        and all(abs(a - b) == 1 for a, b in zip(board.cells[one], board.cells[other], strict=True))
    )


def clear_line(board: Board, start: int, goal: int) -> bool:
    from ruleslawyer.boards.sight import is_clear

    return is_clear(board, start, goal) if board.cells else start == goal or goal in board.neighbours[start]
