from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ruleslawyer.boards import generate
from ruleslawyer.boards.board import Recipe
from ruleslawyer.boards.drawing import map_rows
from ruleslawyer.boards.generate import samples, shrink
from ruleslawyer.boards.maps import board_from_map
from ruleslawyer.boards.paths import loops, parts
from ruleslawyer.boards.shapes import most_loops
from ruleslawyer.limits import OverLimit

SMALL = Recipe("small", (20, 24), (0, 3), (0, 1))


def assert_meets(board, recipe):
    assert recipe.tiles[0] <= len(board.tiles) <= recipe.tiles[1]
    assert recipe.loops[0] <= loops(board) <= recipe.loops[1]
    assert parts(board) == 1
    assert set(board.kinds) <= set(recipe.kinds)
    rows = map_rows(board)
    assert board == replace(board_from_map(recipe.name, rows, {"a": 1, "b": 2}), generated=True)
    assert rows[0].strip(".") and any(row[0] != "." for row in rows)


@st.composite
def recipes(draw):
    most = draw(st.integers(1, 40))
    fewest_loops = draw(st.integers(0, most_loops(most)))
    kinds = draw(st.lists(st.integers(0, 2), min_size=1, unique=True))
    tiles = (draw(st.integers(1, most)), most)
    return Recipe("any", tiles, (fewest_loops, fewest_loops + draw(st.integers(0, 30))), tuple(kinds))


@settings(max_examples=60, deadline=None)
@given(recipes())
def test_samples_and_their_shrunk_forms_meet_the_recipe(recipe):
    boards = samples(recipe, 6)
    assert 1 <= len(set(boards)) == len(boards) <= 6
    for board in boards:
        assert_meets(board, recipe)
        assert 2 * board.kinds.count(recipe.kinds[0]) >= len(board.tiles)
    assert_meets(shrink(boards[0], recipe, lambda board: True), recipe)


def test_a_few_samples_cover_the_ranges():
    boards = samples(SMALL, 8)
    assert {len(board.tiles) for board in boards} == {20, 21, 22, 23, 24}
    assert {loops(board) for board in boards} == {0, 1, 2, 3}
    assert {1 in board.kinds for board in boards} == {True, False}


def test_the_series_is_fixed():
    assert samples(SMALL, 10)[:3] == samples(SMALL, 3)
    assert map_rows(samples(Recipe("fixed", (10, 10), (1, 1), (0, 1)), 1)[0]) == ["####", "#..#", "##aa"]


def test_a_narrow_recipe_gives_what_there_is():
    assert [map_rows(board) for board in samples(Recipe("room", (4, 4), (1, 1), (0,)), 20)] == [["##", "##"]]


def test_most_loops():
    assert [most_loops(tiles) for tiles in (1, 3, 4, 5, 6, 8, 9, 36)] == [0, 0, 1, 1, 2, 3, 4, 25]


@pytest.mark.parametrize(
    ("tiles", "loop_range", "words"),
    [((4, 4), (3, 3), "at most 1 loop,"), ((1, 10**9), (0, 0), "at most 2,000"), ((0, 0), (0, 0), "No board")],
)
def test_impossible_recipes(tiles, loop_range, words):
    with pytest.raises(OverLimit, match=words):
        samples(Recipe("none", tiles, loop_range, (0,)), 1)


def test_shrinking_reaches_the_recipes_limits_and_keeps_the_fault():
    for board in samples(SMALL, 6):
        shrunk = shrink(board, SMALL, lambda each: 1 in each.kinds)
        assert (len(shrunk.tiles), loops(shrunk), shrunk.kinds.count(1)) == (20, 0, 1)


def test_shrinking_keeps_a_loop_that_the_fault_needs():
    recipe = Recipe("loose", (1, 30), (0, 4), (0, 1))
    assert map_rows(shrink(samples(recipe, 1)[0], recipe, lambda board: loops(board) > 0)) == ["##", "##"]


def test_shrinking_asks_a_bounded_number_of_questions(monkeypatch):
    monkeypatch.setattr(generate, "SHRINK_CALLS", 7)
    board, asked = samples(SMALL, 1)[0], []
    assert shrink(board, SMALL, asked.append) is board
    assert len(set(asked)) == len(asked) == 7
