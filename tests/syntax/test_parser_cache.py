from functools import partial
from pathlib import Path

import lark
import platformdirs
import pytest

from ruleslawyer.syntax import grammar


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Makes the parser as a new run would, for a grammar that is quick to build."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(grammar, "_grammar", lambda: 'line: "a"\nrow: "b"\nexpression: "c"')
    monkeypatch.setattr(grammar, "build_parser", partial(lark.Lark, grammar._grammar(), parser="lalr", start="line"))

    def made(folder):
        monkeypatch.setattr(platformdirs, "user_cache_path", lambda _: folder)
        assert grammar._parser.__wrapped__().parse("a").data == "line"

    return made


def test_a_damaged_cache_is_built_again_in_silence(start, tmp_path, capsys):
    start(tmp_path / "cache")
    (file,) = (tmp_path / "cache").iterdir()
    whole = file.read_bytes()
    file.write_bytes(whole[:-20])
    start(tmp_path / "cache")
    assert len(file.read_bytes()) > len(whole) - 20 and capsys.readouterr() == ("", "")


def test_without_a_folder_of_its_own_nothing_is_cached(start, tmp_path):
    (tmp_path / "file").touch()
    start(tmp_path / "file/cache")
    start(Path("~/.cache"))
    assert [path.name for path in tmp_path.iterdir()] == ["file"]
