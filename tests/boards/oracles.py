"""Slow, plain answers from networkx, and random boards to ask about."""

from itertools import combinations

import networkx as nx
from hypothesis import strategies as st

from ruleslawyer.boards.board import Board
from ruleslawyer.boards.maps import board_from_cells, board_from_map


def grid(*rows):
    return board_from_map("grid", rows, {"v": 1})


def linked(size, links):
    links = tuple(sorted({(min(link), max(link)) for link in links}))
    return Board("linked", tuple(f"t{tile}" for tile in range(size)), links, (0,) * size)


def plain_graph(board, allowed=None):
    graph = nx.Graph(board.links)
    graph.add_nodes_from(range(len(board.tiles)))
    return graph if allowed is None else graph.subgraph(allowed).copy()


def enumerate_longest(graph):
    """The tiles on a longest path and its tied ends, from a list of all simple paths."""
    most, ends = min(1, len(graph)), {(tile, tile) for tile in graph}
    for start in graph:
        for path in nx.all_simple_paths(graph, start, {tile for tile in graph if tile > start}):
            if len(path) > most:
                most, ends = len(path), set()
            if len(path) == most:
                ends.add((start, path[-1]))
    return most, ends


@st.composite
def grids(draw):
    squares = [(column, row) for row in range(draw(st.integers(1, 4))) for column in range(draw(st.integers(1, 5)))]
    holes = draw(st.sets(st.sampled_from(squares), min_size=len(squares) // 5, max_size=len(squares) // 2))
    return board_from_cells("grid", {square: 0 for square in squares if square not in holes})


@st.composite
def webs(draw):
    """Any links among a few tiles; then some links become corridors, and tails and rings hang from any tile."""
    size = draw(st.integers(2, 6))
    links = []
    for a, b in draw(st.lists(st.sampled_from(list(combinations(range(size), 2))), max_size=9)):
        inner = range(size, size := size + draw(st.integers(0, 3)))
        links += zip([a, *inner], [*inner, b], strict=True)
    for _ in range(draw(st.integers(0, 4))):
        top = draw(st.integers(0, size - 1))
        inner = range(size, size := size + draw(st.integers(1, 4)))
        links += zip([top, *inner], [*inner, top] if draw(st.booleans()) else inner, strict=False)
    return linked(size, links)


@st.composite
def boards_with_allowed(draw):
    board = draw(grids() | webs())
    tiles = range(len(board.tiles))
    barred = draw(st.none() | st.sets(st.sampled_from(tiles), max_size=3))
    return board, None if barred is None else frozenset(tiles) - barred
