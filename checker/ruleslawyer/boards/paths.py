"""Shortest ways between tiles."""

from ruleslawyer import clock
from ruleslawyer.boards.board import Board
from ruleslawyer.boards.graphs import Allowed, graph_of, per_board
from ruleslawyer.nodes import record


@record
class Ways:
    steps: int
    count: int
    """How many ways are that short."""
    path: tuple[int, ...]
    """The one that takes the earliest tile at each fork, both ends included."""


def steps(board: Board, a: int, b: int, allowed: Allowed = None) -> int | None:
    """The length of the shortest way, or None if there is no way."""
    return _distances(board, allowed)[b][a]


def shortest_ways(board: Board, a: int, b: int, allowed: Allowed = None) -> Ways | None:
    to_goal = _distances(board, allowed)[b]
    length = to_goal[a]
    if length is None:
        return None
    path, ways_to = [a], {a: 1}
    for left in reversed(range(length)):
        path.append(next(tile for tile in board.neighbours[path[-1]] if to_goal[tile] == left))
        nearer: dict[int, int] = {}
        for tile, ways in ways_to.items():
            for onward in board.neighbours[tile]:
                if to_goal[onward] == left:
                    nearer[onward] = nearer.get(onward, 0) + ways
        ways_to = nearer
    return Ways(length, ways_to[b], tuple(path))


def diameter(board: Board, allowed: Allowed = None) -> int:
    """The most steps between two tiles that some way joins."""
    return _diameter(board, allowed)


def parts(board: Board) -> int:
    """How many pieces the board falls into."""
    import networkx as nx

    return int(nx.number_connected_components(graph_of(board, None)))


def loops(board: Board) -> int:
    """How many links could be cut without parting any two tiles."""
    return len(board.links) - len(board.tiles) + parts(board)


class _Distances(dict[int, list[int | None]]):
    """For a tile, the steps to it from each tile, found when first asked for."""

    def __init__(self, board: Board, allowed: Allowed) -> None:
        self.graph = graph_of(board, allowed)
        self.tiles = range(len(board.tiles))

    def __missing__(self, goal: int) -> list[int | None]:
        import networkx as nx

        found = nx.single_source_shortest_path_length(self.graph, goal) if goal in self.graph else {}
        self[goal] = [found.get(tile) for tile in self.tiles]
        return self[goal]


_distances = per_board(_Distances)


@per_board
def _diameter(board: Board, allowed: Allowed) -> int:
    import networkx as nx

    graph, widest = graph_of(board, allowed), 0
    for part in nx.connected_components(graph):
        clock.tick()
        if len(part) > widest + 1:
            widest = max(widest, nx.diameter(graph.subgraph(part).copy(), usebounds=True))
    return widest
