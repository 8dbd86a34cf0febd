import json

import pytest

from ruleslawyer import limits
from ruleslawyer.cli.main import run

VENTS = """
type Kind = corridor | vent | depot | port
param sealed: bool
board ring:
    map:
        "d#v#p"
        ".###."
    legend "v" as vent, "d" as depot, "p" as port
board pipe:
    link a, b, c
    mark a as depot
    mark b as vent
    mark c as port
def drivable(t: tile) = kind(t) != vent or not sealed
setup ends:
    choose start: tile, goal: tile
    require kind(start) == depot and kind(goal) == port
route truck from start to goal via drivable
ruling no_pipe:
    drop pipe
"""


@pytest.fixture
def board(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "vents.rules").write_text(VENTS)
    (tmp_path / "fork.map").write_text("d#p\n.#.\n")

    def call(*arguments, status=0):
        assert run(["board", *arguments]) == status
        output = capsys.readouterr().out
        return json.loads(output) if "--format=json" in arguments else output

    return call


def test_a_map_has_its_figures(board):
    (fork,) = board("fork.map", "--format=json")["boards"]
    assert (fork["name"], fork["tiles"], fork["longest_path"], fork["diameter"]) == ("fork", 4, 3, 2)
    assert fork["longest_ends"] == [["A1", "C1"], ["A1", "B2"], ["C1", "B2"]]


def test_each_route_says_when_it_is_taken(board):
    (ring,) = board("vents.rules", "--format=json")["boards"]
    assert [(r["from"], r["to"], r["steps"], r["ways"], r["when"]) for r in ring["routes"]] == [
        ("A1", "E1", 4, 1, {"sealed": False}),
        ("A1", "E1", 6, 1, {"sealed": True}),
    ]


def test_a_route_is_drawn_around_what_it_may_not_enter(board):
    assert "    1  S---#   X   #---E\n" in board("vents.rules", "--set", "sealed=true")


def test_as_written_brings_back_a_dropped_board(board):
    output = board("vents.rules", "--as-written", "--set", "board=pipe", "--set", "sealed=true")
    assert "from a (S) to c (E): no way." in output
    assert "Board ring" not in output


def test_a_map_can_stand_in_for_the_boards(board):
    (fork,) = board("vents.rules", "--board", "fork.map", "--format=json")["boards"]
    assert [route["path"] for route in fork["routes"]] == [["A1", "B1", "C1"]]


def test_a_generated_board_is_called_a_sample(board, tmp_path):
    (tmp_path / "any.rules").write_text("board any:\n    generate 9 tiles with 1 loop\n")
    assert "9 tiles and 1 loop.\n  It is generated" in board("any.rules")


def test_a_board_too_wide_to_work_out_is_inconclusive(board, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LONGEST_PATH_CASES", 5)
    (tmp_path / "hall.map").write_text("#######\n" * 6)
    report = board("hall.map", "--format=json", status=1)
    assert report["boards"][0]["longest_path"] is None
    assert [finding["code"] for finding in report["findings"]] == ["inconclusive"]


def test_sentences_fit_a_narrow_terminal(board, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    assert max(map(len, board("vents.rules").splitlines())) <= 40


@pytest.mark.parametrize(
    ("name", "text", "code"),
    [("a.rules", "const a = 1", "input"), ("a.map", "##.\n#.\n", "syntax"), ("a.map", "", "syntax")],
)
def test_a_file_without_a_usable_board_is_refused(board, tmp_path, name, text, code):
    (tmp_path / name).write_text(text)
    assert [finding["code"] for finding in board(name, "--format=json", status=2)["findings"]] == [code]
