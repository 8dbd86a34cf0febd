"""Whatever the files, the console or the disk are like, each command gives a message and a fitting status."""

import errno
import io
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from ruleslawyer.cli.application import COMMANDS
from ruleslawyer.cli.main import run
from tests.support import command

GAME = """\
scenario "Łódź 城"
source "text.md"
players żuk, 猫
field 48 by 36
board yard:
    map:
        "###"
setup camp:
    choose flag: point by żuk
state tür: 0..3 = 0
cite "Łódź"
action geh by żuk:
    tür = min(3, tür + d2)
outcome aus:
    when tür == 3
    win 猫
table weather on d6:
    1..5 -> "é"
"""
READING = {
    "check": ["check", "--jobs", "1"],
    "odds": ["odds"],
    "play": ["play", "--seed", "1"],
    "board": ["board"],
    "book": ["book", "--jobs", "1", "-o", "out.md", "-o", "out.html"],
    "diff": ["diff", "--jobs", "1", "game.rules"],
    "coverage": ["coverage"],
    "confirm": ["confirm"],
}
WRITING = (
    ["new", "out"],
    ["examples", "heist"],
    ["draft", "text.md", "-o", "out.rules"],
    ["confirm", "game.rules"],
    ["board", "game.rules", "--svg", "out.svg"],
    ["book", "game.rules", "--jobs", "1", "-o", "out.html"],
)
each_reader = pytest.mark.parametrize("words", READING.values(), ids=READING)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It needs /dev/full, signals or any bytes in a name.")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    inner = tmp_path / "project"
    inner.mkdir()
    monkeypatch.chdir(inner)
    monkeypatch.setenv("RULESLAWYER_DEBUG", "1")
    (inner / "game.rules").write_text(GAME, encoding="utf-8")
    (inner / "text.md").write_text("# Łódź\n\nThe 猫 wins.\n", encoding="utf-8")
    return inner


def said(capsys):
    return " ".join("".join(capsys.readouterr()).split())


@each_reader
def test_a_file_that_cannot_be_used_is_refused(words, capsys):
    Path("binary.rules").write_bytes(bytes(range(256)))
    Path("empty.rules").touch()
    Path("folder.rules").mkdir()
    Path("folder.rules/again").symlink_to(".")
    Path("circle.rules").symlink_to("circle.rules")
    for name in ("binary", "empty", "folder", "circle", "missing"):
        assert run([*words, f"{name}.rules"]) == 2
        assert "error[input]" in said(capsys)


@each_reader
def test_nothing_outside_the_project_is_used(words, capsys):
    Path("../secret.rules").write_text("const hidden = oops oops")
    Path("nosy.rules").write_text('use "../secret.rules"\nconst a = 1\n')
    assert run([*words, "nosy.rules"]) == 2
    assert "outside the project" in (text := said(capsys))
    assert "oops" not in text


@pytest.mark.parametrize("name", ["check", "book", "coverage", "confirm"])
def test_no_text_outside_the_project_is_quoted(name, capsys):
    Path("../secret.md").write_text("# Łódź\n\nOops, a secret.\n", encoding="utf-8")
    Path("nosy.rules").write_text(GAME.replace("text.md", "../secret.md"), encoding="utf-8")
    run([*READING[name], "nosy.rules"])
    assert "Oops" not in said(capsys) + "".join(path.read_text(encoding="utf-8") for path in Path().glob("out.*"))


@on_linux
@each_reader
def test_a_file_name_need_not_be_text(words, monkeypatch):
    name = os.fsdecode(b"caf\xe9.rules")
    Path(name).write_text(GAME.partition("\n")[2], encoding="utf-8")
    with open(os.devnull, "w", errors="replace") as screen:
        monkeypatch.setattr("sys.stdout", screen)
        assert run([*words, name]) in (0, 1)


@pytest.mark.parametrize("words", WRITING, ids=lambda words: words[0])
def test_a_full_disk_leaves_nothing_behind(words, monkeypatch, capsys):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr("os.fsync", full)
    assert run(words) == 2
    assert "No space left" in said(capsys)
    assert sorted(path.name for path in Path().rglob("*") if path.is_file()) == ["game.rules", "text.md"]


@pytest.mark.parametrize("words", [*([*words, "game.rules"] for words in READING.values()), ["explain"]], ids=str)
@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_any_console_will_do(words, encoding, monkeypatch, tmp_path):
    with open(tmp_path / "screen", "w", encoding=encoding, errors="replace") as screen:
        monkeypatch.setattr("sys.stdout", screen)
        assert run(words) in (0, 1)
    assert (tmp_path / "screen").read_bytes().strip()


@on_linux
def test_a_system_that_knows_only_ascii_can_print_a_book():
    Path("game.rules").rename("城.rules")
    bare = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = command("book", "城.rules", "-o", "城.md", env=os.environ | bare)
    assert (done.returncode, done.stderr) == (1, "")
    assert "Łódź 城" in Path("城.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["check", "odds", "play", "board"])
def test_reports_fit_a_narrow_terminal(name, monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", "40")
    run([*READING[name], "game.rules"])
    lines = capsys.readouterr().out.splitlines()
    assert lines
    assert [line for line in lines if len(line) > 40 and not re.search("ruleslawyer (play|settle)", line)] == []


def test_a_wide_table_is_printed_in_parts(monkeypatch, capsys):
    Path("game.rules").write_text(GAME + "action warte by 猫:\n    pass\n", encoding="utf-8")
    monkeypatch.setenv("COLUMNS", "40")
    run(["odds", "game.rules"])
    lines = capsys.readouterr().out.splitlines()
    assert max(map(len, lines)) <= 40
    headings = [word for line in lines if line.startswith("  result") for word in line.split() if word != "result"]
    assert " ".join(headings) == "random play best play lowest highest"


@on_linux
@pytest.mark.parametrize("closed", [0, 1, 2])
def test_a_closed_stream_does_no_harm(closed):
    done = command("play", "game.rules", preexec_fn=lambda: os.close(closed), stdin=subprocess.DEVNULL)
    assert (done.returncode, done.stderr) == (0, "")


@on_linux
def test_what_is_no_ordinary_file_is_not_replaced(capsys):
    os.mkfifo("pipe")
    assert run(["draft", "text.md", "-o", "pipe", "--force"]) == 2
    assert "not an ordinary file" in said(capsys)
    assert Path("pipe").is_fifo()


@on_linux
def test_a_text_whose_name_no_source_line_can_hold_is_not_drafted(monkeypatch):
    name = Path("text.md").rename(os.fsdecode(b"caf\xe9.md"))
    monkeypatch.setattr("sys.stdout", screen := io.StringIO())
    assert run(["draft", str(name)]) == 2
    assert "Rename it." in " ".join(screen.getvalue().split())


@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_no_color_is_obeyed(no_color, is_coloured, monkeypatch, capsys):
    for name, value in {"FORCE_COLOR": "1", "TERM": "xterm", "NO_COLOR": no_color}.items():
        monkeypatch.setenv(name, value)
    run(["check", "game.rules", "--jobs", "1"])
    assert ("31m" in capsys.readouterr().out) == is_coloured


@on_linux
@pytest.mark.parametrize("words", [["--version"], ["explain", "gap"]], ids=str)
def test_a_closed_pipe_is_no_finding(words):
    reader, writer = os.pipe()
    os.close(reader)
    done = command(*words, capture_output=False, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


@on_linux
def test_a_full_disk_as_the_output_is_no_finding():
    with open("/dev/full", "w") as full:
        done = command("odds", "--of", "d6", capture_output=False, stdout=full, stderr=subprocess.PIPE)
        assert (done.returncode, done.stderr) == (2, "error: The output: No space left on device.\n")
        assert command("odds", "--of", "d6", capture_output=False, stdout=full, stderr=full).returncode == 2


@on_linux
def test_ctrl_c_stops_quietly():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    words = [sys.executable, "-m", "ruleslawyer", "play", "game.rules"]
    # A test run in the background would hand down a SIGINT that is ignored.
    with subprocess.Popen(words, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **pipes) as game:
        game.stdout.readline()
        game.send_signal(signal.SIGINT)
        assert game.wait(60) == 130
        assert game.stderr.read().strip() == b""


@pytest.mark.parametrize("words", [["odds"], ["play", "--games", "1000000000"], ["play", "--seed", "1"]], ids=str)
def test_a_timeout_ends_odds_and_play(words, capsys):
    Path("long.rules").write_text("state n: 0..999999999 = 0\nrule count:\n    n += 1\n")
    moves = ["--max-moves", "999999999"] * (words[0] == "play")
    assert run([*words, *moves, "long.rules", "--timeout", "0.2"]) == 2
    assert "The time ran out" in said(capsys)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("play game.rules --seed x", "--seed takes a whole number in plain digits, 0 or more."),
        ("check -j 0", "--jobs takes a whole number in plain digits, 1 or more."),
        ("odds --timeout soon", "--timeout takes a number, such as 30 or 0.5."),
        ("odds --of d6 --timeout -1", "--timeout: Give a number of seconds above 0."),
        ("odds --format xml", "--format takes text or json."),
        ("explain zzz", "No finding has the code `zzz`."),
        ("new .", "Give the scenario a name"),
        ("play", "Missing argument"),
    ],
)
def test_a_wrong_call_is_told_in_plain_words(words, message, capsys):
    assert run(words.split()) == 2
    assert f"Error: {message}" in said(capsys)


def test_help_lists_each_command_with_its_whole_job(capsys):
    assert run(["--help"]) == 0
    listing = capsys.readouterr().out.partition("Commands:")[2]
    assert all(f"\n  {name} " in listing for name in COMMANDS)
    assert "..." not in listing


def test_the_version_is_shown(capsys):
    assert run(["--version"]) == 0
    assert said(capsys).removeprefix("ruleslawyer ")[0].isdigit()


@pytest.mark.parametrize(("typed", "offered"), [("ch", "check"), ("explain ga", "gap"), ("odds --as", "--as-written")])
def test_the_shell_can_complete(typed, offered, monkeypatch, capsys):
    monkeypatch.setenv("_RULESLAWYER_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"ruleslawyer {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert run([]) == 0
    assert said(capsys) == offered
