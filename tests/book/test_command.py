import os
from pathlib import Path
from xml.etree import ElementTree

import pytest

from ruleslawyer.cli.main import run
from tests.book.reading import Page
from tests.support import command

HARBOUR = Path(__file__).parent / "harbour.rules"
HOLED = "table footing on d6:\n    1..4 -> 0\n    6 -> 1\n"
RULING = '"A 5 is a slip."\nruling five:\n    amend footing:\n        5 -> 0\n'
TEXT = "# Crossing\n\nThe ford is treacherous.\n\nRoll for your footing.\n\nThen wade on.\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ford.rules").write_text(f'scenario "Ford"\n{HOLED}{RULING}')


def text_of(name):
    return Page(Path(name).read_text(encoding="utf-8")).text


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.slow
def test_the_same_input_gives_the_same_bytes():
    runs = []
    for seed in ("1", "2"):
        environment = os.environ | {"PYTHONHASHSEED": seed, "TZ": f"UTC+{seed}"}
        done = command("book", HARBOUR, "-o", "b.html", "-o", "b.pdf", "-o", "b.md", "-j", seed, env=environment)
        assert done.returncode == 0, done.stderr
        runs.append(files())
    assert runs[0] == runs[1]
    assert len(runs[0]) > 8


def test_open_questions_are_told_and_give_status_1(capsys):
    assert run(["book", "ford.rules", "-o", "new/b.html"]) == 0
    assert run(["book", "ford.rules", "-o", "new/b.html", "--as-written"]) == 1
    assert "ford.rules has 1 open question" in capsys.readouterr().out
    assert "Open question 1" in text_of("new/b.html")


def test_a_folder_makes_one_book_without_the_files_that_are_only_included():
    Path("common.rules").write_text('scenario "Common"\n"Bring a D8."\nconst sides = 8')
    Path("weir.rules").write_text('scenario "Weir"\nuse "common.rules"')
    Path("notes.md").write_text("# Notes")
    assert run(["book", ".", "-o", "b.html", "--title", "River Games"]) == 0
    text = text_of("b.html")
    assert all(words in text for words in ("River Games", "Ford", "Weir", "Bring a D8."))
    assert "Common" not in text


@pytest.mark.parametrize(
    "arguments",
    [
        ["broken.rules"],
        ["missing.rules"],
        ["--set", "size=3"],
        ["--with-source"],
        ["-o", "b.docx"],
        ["-o", "ford.rules/b.html"],
        ["-o", "folder.pdf"],
    ],
)
def test_a_failed_run_leaves_the_earlier_book_untouched(arguments):
    Path("broken.rules").write_text("table (")
    Path("folder.pdf").mkdir()
    Path("b.md").write_text("The earlier book.")
    before = files()
    assert run(["book", "ford.rules", "-o", "b.md", *arguments]) == 2
    assert files() == before


def test_a_book_never_replaces_what_it_is_made_from():
    Path("text.md").write_text(TEXT)
    Path("cited.rules").write_text(f'source "text.md"\n{HOLED}')
    Path("inline.md").write_text(f"{TEXT}\n```rules\n{HOLED}```\n")
    before = files()
    assert run(["book", "cited.rules", "-o", "text.md"]) == 2
    assert run(["book", "inline.md", "-o", "./inline.md"]) == 2
    assert files() == before


def test_markdown_pictures_are_replaced_and_other_files_are_left():
    Path("b-pictures").mkdir()
    Path("b-pictures/logo.svg").write_text("<svg/>")
    for dice in ("d6", "d8"):
        Path("roll.rules").write_text(f"odds roll: {dice}")
        assert run(["book", "roll.rules", "-o", "b.md"]) == 0
    picture, logo = sorted(Path("b-pictures").iterdir())
    assert logo.name == "logo.svg"
    assert f"({picture.as_posix()})" in Path("b.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("scenario", ["cited.rules", "inline.md"])
def test_with_source_puts_a_clarification_beside_the_writers_sentence(scenario):
    Path("text.md").write_text(TEXT)
    Path("cited.rules").write_text(f'source "text.md"\ncite "Crossing" 2\n{HOLED}{RULING}')
    Path("inline.md").write_text(TEXT.replace("Then wade", f"```rules\n{HOLED}{RULING}```\n\nThen wade"))
    assert run(["book", scenario, "-o", "b.html", "--with-source"]) == 0
    text = text_of("b.html")
    places = [text.index(x) for x in ("treacherous.", "your footing.", "Erratum 1 A 5 is a slip.", "Then wade")]
    assert places == sorted(places)


def test_board_draws_svg(capsys):
    Path("ring.map").write_text("###\n#.#\n###\n")
    assert run(["board", str(HARBOUR), "--svg", "docks.svg"]) == 0
    assert "Carry: 9 steps" in "".join(ElementTree.parse("docks.svg").getroot().itertext())
    capsys.readouterr()
    assert run(["board", "ring.map", "--svg", "-"]) == 0
    assert "Longest path: 8 tiles" in "".join(ElementTree.fromstring(capsys.readouterr().out).itertext())
    assert run(["board", "ring.map", "--svg", "ring.map"]) == 2
