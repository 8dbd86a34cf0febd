import math
from itertools import combinations, pairwise

from hypothesis import given, settings

from ruleslawyer.boards.board import Board
from ruleslawyer.boards.drawing import draw, map_rows, symbols_for
from ruleslawyer.boards.layout import positions
from ruleslawyer.boards.longest import longest_paths
from tests.boards.oracles import grid, linked, webs

FORK = Board("fork", tuple("abcdef"), ((0, 1), (1, 2), (1, 4), (2, 3)), (0, 0, 0, 0, 1, 0))


def test_a_path_over_a_map():
    assert draw(grid("#v#", ".##"), {0: "S", 4: "E2"}, (0, 1, 3, 4), {1: "v"}) == [
        "   A   B   C",
        "1  S---v   #",
        "       |",
        "2  .   #---E2",
    ]


def test_a_path_in_chains():
    assert draw(FORK, {0: "S"}, (0, 1, 2), {1: "v"}) == ["a[S] == b == c", "b -- e(v)", "c -- d", "f"]


def test_long_chains_wrap():
    lines = draw(linked(100, pairwise(range(100))))
    assert max(map(len, lines)) <= 80
    assert " ".join(lines).split()[::2] == [f"t{tile}" for tile in range(100)]


@settings(max_examples=40, deadline=None)
@given(webs())
def test_chains_show_each_link_once(board):
    chains = "\n".join(draw(board, path=longest_paths(board).path)).replace("\n ", "").splitlines()
    drawn = [pair for chain in chains for pair in pairwise(board.tiles.index(name) for name in chain.split()[::2])]
    assert sorted(tuple(sorted(pair)) for pair in drawn) == list(board.links)


def test_rows_can_be_pasted_back():
    assert map_rows(grid("#v#", ".##"), {1: "v"}) == ["#v#", ".##"]


def test_symbols_come_from_the_names_and_differ():
    assert symbols_for(["road", "vent", "vault", "門"]) == {0: "#", 1: "v", 2: "a", 3: "b"}


def test_positions_of_a_map_and_of_a_tree():
    assert positions(grid("#.", "##")) == ((0, 0), (0, 1), (1, 1))
    assert positions(FORK) == ((0, 0), (1, 0), (2, 0), (3, 0), (2, 1), (0, 2))


def test_a_ring_is_laid_out_round():
    placed = positions(linked(8, pairwise([*range(8), 0])))
    assert all(2.4 < math.dist(placed[tile], placed[tile + 4]) < 2.8 for tile in range(4))


@settings(max_examples=25, deadline=None)
@given(webs())
def test_tiles_never_cover_each_other(board):
    placed = positions(board)
    assert all(math.dist(a, b) > 0.85 for a, b in combinations(placed, 2))
    assert min(x for x, _ in placed) == min(y for _, y in placed) == 0
