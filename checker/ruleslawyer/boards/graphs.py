"""A board as a networkx graph, and the cache of what has been worked out about it."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from ruleslawyer.boards.board import Board

if TYPE_CHECKING:
    import networkx

Allowed: TypeAlias = frozenset[int] | None
"""The tiles where a way may lead, both ends included. None allows all."""

Graph: TypeAlias = "networkx.Graph"
"""Over tiles. networkx is slow to import."""

Answer = TypeVar("Answer")
_BOARDS_REMEMBERED = 256


class _ByIdentity:
    """A cache key that spares hashing a whole board. It holds the board, so that its id is not reused."""

    __slots__ = ("board",)

    def __init__(self, board: Board) -> None:
        self.board = board

    def __hash__(self) -> int:
        return id(self.board)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByIdentity) and other.board is self.board


def per_board(work_out: Callable[[Board, Allowed], Answer]) -> Callable[[Board, Allowed], Answer]:
    """Remembers the answers for the boards that were last asked about."""

    @lru_cache(_BOARDS_REMEMBERED)
    def remembered(key: _ByIdentity, allowed: Allowed) -> Answer:
        return work_out(key.board, allowed)

    @wraps(work_out)
    def ask(board: Board, allowed: Allowed) -> Answer:
        return remembered(_ByIdentity(board), allowed)

    return ask


@per_board
def graph_of(board: Board, allowed: Allowed) -> Graph:
    """The allowed tiles and the links between them. Callers share the graph, and must not change it."""
    import networkx as nx

    graph = nx.Graph()
    graph.add_nodes_from(range(len(board.tiles)) if allowed is None else sorted(allowed))
    graph.add_edges_from(link for link in board.links if allowed is None or allowed.issuperset(link))
    return graph
