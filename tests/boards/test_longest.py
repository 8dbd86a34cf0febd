import json
from itertools import combinations, product
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import given, settings

from ruleslawyer import clock, limits
from ruleslawyer.boards import longest
from ruleslawyer.boards.frontier import TooManyCases
from ruleslawyer.boards.longest import Longest, longest_paths
from ruleslawyer.boards.maps import read_map
from ruleslawyer.boards.paths import diameter
from tests.boards.oracles import boards_with_allowed, enumerate_longest, grid, linked, plain_graph

DATA = Path(__file__).parents[1] / "benchmarks" / "data"
ANSWERS = json.loads((DATA / "board-answers.json").read_text(encoding="utf-8"))


def assert_is_a_longest_path(found, graph):
    assert len(found.path) == found.tiles
    if found.tiles:
        assert nx.is_simple_path(graph, list(found.path))
        assert (found.path[0], found.path[-1]) in found.ends


def assert_agrees(board, allowed=None):
    graph, found = plain_graph(board, allowed), longest_paths(board, allowed)
    assert (found.tiles, found.ends) == enumerate_longest(graph)
    assert_is_a_longest_path(found, graph)


@settings(max_examples=200, deadline=None)
@given(boards_with_allowed())
def test_agrees_with_enumeration(case):
    assert_agrees(*case)


def test_agrees_with_enumeration_on_every_graph_of_up_to_six_tiles():
    for graph in nx.graph_atlas_g()[1:209]:
        assert_agrees(linked(len(graph), graph.edges))


@pytest.mark.parametrize(
    "graph",
    [nx.complete_graph(7), nx.petersen_graph(), nx.complete_bipartite_graph(2, 12), nx.wheel_graph(9)],
    ids=["clique", "petersen", "two hubs", "wheel"],
)
def test_agrees_with_enumeration_off_the_grid(graph):
    assert_agrees(linked(len(graph), graph.edges))


def test_long_tails_on_one_corridor_of_a_block():
    assert_agrees(grid("....#.#....", "#####.#####", "....###....", "....#.#....", "....###....", "....###...."))


@pytest.mark.parametrize("name", ANSWERS)
def test_known_answers(name):
    board = read_map(DATA / f"{name}.map")
    found = longest_paths(board)
    assert {"longest_path": found.tiles, "longest_ends": len(found.ends), "diameter": diameter(board)} == ANSWERS[name]
    assert_is_a_longest_path(found, plain_graph(board))


def test_an_odd_square_is_walked_whole_between_any_two_tiles_of_its_corner_colour():
    assert longest_paths(grid(*["#" * 7] * 7)).ends == set(combinations(range(0, 49, 2), 2))


def test_no_tile_and_lone_tiles():
    board = grid("###")
    assert longest_paths(board, frozenset()) == Longest(0, frozenset(), ())
    assert longest_paths(board, frozenset({0, 2})) == Longest(1, frozenset({(0, 0), (2, 2)}), (0,))


def test_the_longest_corridor_that_is_allowed():
    assert longest_paths(grid("#" * limits.BOARD_TILES)).ends == {(0, limits.BOARD_TILES - 1)}


@pytest.mark.parametrize(
    ("board", "size"),
    [
        (grid(*["#" * 20] * 20), "400 tiles with 361 loops"),
        (linked(40, product(range(20), range(20, 40))), "40 tiles with 361 loops"),
    ],
)
def test_a_wide_board_is_given_up_before_any_sweep(board, size, monkeypatch):
    monkeypatch.setattr(longest, "longest_in_block", None)
    with pytest.raises(limits.GaveUp, match=size):
        longest_paths(board)


def test_a_sweep_that_outgrows_its_estimate_is_given_up(monkeypatch):
    board = grid(*["#" * 5] * 5)
    block = longest.plan_block(board, range(25))
    monkeypatch.setattr(limits, "LONGEST_PATH_CASES", 100)
    with pytest.raises(TooManyCases):
        longest.longest_in_block(block, {tile: longest.Tail(0, 1 << tile, (tile,)) for tile in range(25)})


def test_running_out_of_time_is_not_remembered():
    board = grid("###", "###")
    with clock.running(0), pytest.raises(clock.OutOfTime):
        longest_paths(board)
    assert longest_paths(board).tiles == 6
