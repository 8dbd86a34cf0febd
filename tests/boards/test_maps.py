import pytest

from ruleslawyer import limits
from ruleslawyer.boards.maps import MapError, MapTooLarge, board_from_map, column_name, read_map
from ruleslawyer.findings import Refusal


def test_tiles_come_in_reading_order_and_join_by_their_sides():
    board = board_from_map("yard", ["#v.", ".##"], {"v": 2})
    assert board.tiles == ("A1", "B1", "B2", "C2")
    assert board.links == ((0, 1), (1, 2), (2, 3))
    assert board.kinds == (0, 2, 0, 0)
    assert board.cells == ((0, 0), (1, 0), (1, 1), (2, 1))


def test_columns_are_named_as_in_a_spreadsheet():
    assert [column_name(n) for n in (0, 25, 26, 51, 52, 701, 702)] == ["A", "Z", "AA", "AZ", "BA", "ZZ", "AAA"]


@pytest.mark.parametrize(
    ("rows", "row", "column", "words"),
    [
        (["###", "#x#"], 1, 1, '"x" means nothing'),
        (["#\t#"], 0, 1, "tab"),
        (["#\u200b#"], 0, 1, "U+200B"),
        (["...", "..."], 0, 0, "no tile"),
        ([], 0, 0, "no tile"),
        (["####", "#.", "####"], 1, 2, 'Write it as "#...".'),
        (["###", "#.#..", "###"], 1, 3, 'Write it as "#.#".'),
        (["###", "#.##", "###"], 0, 3, 'Write it as "###.".'),
    ],
)
def test_mistakes_are_placed(rows, row, column, words):
    with pytest.raises(MapError) as caught:
        board_from_map("yard", rows, {})
    assert (caught.value.row, caught.value.column) == (row, column)
    assert words in str(caught.value)


@pytest.mark.parametrize("rows", [["#" * 1000] * 3, ["." * limits.BOARD_TILES + "#"]])
def test_limits(rows):
    with pytest.raises(MapTooLarge, match="2,000"):
        board_from_map("yard", rows, {})


@pytest.mark.parametrize(
    "content",
    [b"###\n#..\n", b"###\n#", b"\n\n###  \r\n#..\t\r\n\r\n", b"\xef\xbb\xbf###\r#  ", "###\n#..".encode("utf-16")],
)
def test_a_file_may_be_saved_in_many_ways(tmp_path, content):
    (tmp_path / "yard.map").write_bytes(content)
    assert read_map(tmp_path / "yard.map") == board_from_map("yard", ["###", "#.."], {})


def test_without_a_legend_each_letter_is_a_kind(tmp_path):
    (tmp_path / "yard.map").write_text("v#av")
    assert read_map(tmp_path / "yard.map").kinds == (2, 0, 1, 2)


@pytest.mark.parametrize(
    ("content", "code", "line", "column"),
    [
        (b"\n###\n#x#\n", "syntax", 3, 2),
        (b'"###"\n', "syntax", 1, 1),
        (b"###\n#.\n###\n", "syntax", 2, 3),
        (b"", "syntax", 1, 1),
        (b"\x00\x01\x02\x03\x04\x05\x06", "input", 1, 1),
        ((b"#" * 1000 + b"\n") * 3, "input", 3, 1),
    ],
    ids=["unknown", "quoted", "ragged", "empty", "binary", "large"],
)
def test_a_bad_file_is_refused_at_the_place(tmp_path, content, code, line, column):
    (tmp_path / "yard.map").write_bytes(content)
    with pytest.raises(Refusal) as caught:
        read_map(tmp_path / "yard.map", {"v": 1})
    assert [(found.code, found.line, found.column) for found in caught.value.findings] == [(code, line, column)]
