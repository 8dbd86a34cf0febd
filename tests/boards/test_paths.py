from itertools import product
from math import comb

import networkx as nx
from hypothesis import given, settings

from ruleslawyer.boards.paths import Ways, diameter, loops, parts, shortest_ways, steps
from tests.boards.oracles import boards_with_allowed, grid, plain_graph


@settings(max_examples=50, deadline=None)
@given(boards_with_allowed())
def test_agrees_with_a_list_of_all_shortest_ways(case):
    board, allowed = case
    graph, farthest = plain_graph(board, allowed), 0
    for a, b in product(range(len(board.tiles)), repeat=2):
        if a in graph and b in graph and nx.has_path(graph, a, b):
            ways = sorted(nx.all_shortest_paths(graph, a, b))
            assert shortest_ways(board, a, b, allowed) == Ways(len(ways[0]) - 1, len(ways), tuple(ways[0]))
            assert steps(board, a, b, allowed) == len(ways[0]) - 1
            farthest = max(farthest, len(ways[0]) - 1)
        else:
            assert shortest_ways(board, a, b, allowed) is None
            assert steps(board, a, b, allowed) is None
    assert diameter(board, allowed) == farthest


def test_counts_more_ways_than_could_be_listed():
    assert shortest_ways(grid(*["#" * 30] * 30), 0, 899).count == comb(58, 29)


def test_a_barred_tile_has_no_way_to_itself():
    assert steps(grid("##"), 0, 0, frozenset({1})) is None


def test_boards_that_come_and_go_do_not_share_answers():
    assert [diameter(grid("#" * length)) for length in range(1, 40)] == list(range(39))


def test_loops_and_parts():
    board = grid("##.###", "##.#.#", "...###")
    assert (loops(board), parts(board)) == (2, 2)
