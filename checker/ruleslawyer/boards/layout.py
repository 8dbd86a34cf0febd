"""Where the tiles of a board stand in a picture."""

import math

from ruleslawyer.boards.board import Board
from ruleslawyer.boards.graphs import Graph, graph_of

Position = tuple[float, float]
_MOST_TILES_TO_RELAX = 150
_LEAST_GAP = 0.9


def positions(board: Board) -> tuple[Position, ...]:
    """Each tile's x and y, from 0, with y downwards and joined tiles about 1 apart. A map keeps its squares."""
    if board.cells is not None:
        return tuple((column + row % 2 * board.is_hex / 2, float(row)) for column, row in board.cells)
    import networkx as nx

    graph = graph_of(board, None)
    placed: dict[int, Position] = {}
    top = 0.0
    for tiles in sorted(nx.connected_components(graph), key=min):
        part = graph_of(board, frozenset(tiles))
        own = _in_rows(part)
        if len(part) <= min(part.number_of_edges(), _MOST_TILES_TO_RELAX):
            own = _relaxed(part, own)
        left, least = min(x for x, _ in own.values()), min(y for _, y in own.values())
        placed |= {tile: (round(x - left, 2), round(y - least + top, 2)) for tile, (x, y) in own.items()}
        top = max(placed[tile][1] for tile in tiles) + 1
    return tuple(placed[tile] for tile in range(len(board.tiles)))


def _in_rows(part: Graph) -> dict[int, Position]:
    """The longest branch runs from left to right, and each other branch has a row below it."""
    import networkx as nx

    root = min(part)
    for _ in range(2):
        depth = nx.single_source_shortest_path_length(part, root)
        other_end, root = root, max(sorted(depth), key=depth.__getitem__)
    root = min(root, other_end)
    tree, depth = nx.bfs_tree(part, root), nx.single_source_shortest_path_length(part, root)
    reach: dict[int, int] = {}
    for tile in reversed(list(depth)):
        reach[tile] = max((reach[child] for child in tree[tile]), default=depth[tile])
    placed: dict[int, Position] = {}
    row, unplaced = 0.0, [root]
    while unplaced:
        tile = unplaced.pop()
        placed[tile] = (float(depth[tile]), row)
        unplaced += sorted(tree[tile], key=lambda child: (reach[child], -child))
        row += not tree[tile]
    return placed


def _relaxed(part: Graph, start: dict[int, Position]) -> dict[int, Position]:
    """Opens loops out, so that distances in the picture follow the steps between tiles."""
    import networkx as nx

    # Tiles in a perfectly straight row would never leave it.
    nudged = {tile: (x, y + 0.1 * math.sin(tile + 1)) for tile, (x, y) in start.items()}
    points = {tile: complex(*point) for tile, point in nx.kamada_kawai_layout(part, pos=nudged).items()}
    link = sum(abs(points[a] - points[b]) for a, b in part.edges) / part.number_of_edges()
    closest = min(abs(points[a] - points[b]) for a in part for b in part if a < b)
    if closest < link / 10:
        return start
    # The sum of squares points along the widest spread: turn that to the horizontal.
    spread = sum(point * point for point in points.values())
    turn = (abs(spread) / spread) ** 0.5 if abs(spread) > 0.01 else 1
    moved = {tile: point * turn * max(1 / link, _LEAST_GAP / closest) for tile, point in points.items()}
    return {tile: (point.real, point.imag) for tile, point in moved.items()}
