import hashlib
import os
import pickle

import lark
import platformdirs
import pytest

from ruleslawyer.syntax.parser_cache import cached_parser

GRAMMAR = 'start: "a"+'


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda name: tmp_path / "cache" / name)
    return tmp_path / "cache" / "ruleslawyer"


def has_to_build():
    built = []

    def build():
        built.append(True)
        return lark.Lark(GRAMMAR, parser="lalr")

    assert cached_parser(GRAMMAR, build, None).parse("aa").data == "start"
    return bool(built)


def test_the_tables_are_built_once(folder):
    assert [has_to_build(), has_to_build()] == [True, False]


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda data: data[:-9], lambda data: data.replace(b"start", b"stop!")]
)
def test_a_damaged_cache_is_built_again(folder, damage):
    has_to_build()
    (file,) = folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert [has_to_build(), has_to_build()] == [True, False]


def test_it_works_where_no_cache_can_be_made(folder):
    folder.parent.write_text("a file where the folder should be")
    assert [has_to_build(), has_to_build()] == [True, True]


def test_it_works_on_a_full_disk(folder, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    assert has_to_build()
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize("opened", ["folder", "file"])
def test_what_others_can_write_is_not_read(folder, opened):
    has_to_build()
    (folder if opened == "folder" else next(folder.iterdir())).chmod(0o777)
    assert has_to_build()


def test_what_another_user_owns_is_not_read(folder, monkeypatch):
    has_to_build()
    monkeypatch.setattr(os, "geteuid", lambda: folder.stat().st_uid + 1)
    assert has_to_build()


def test_a_cache_cannot_run_code(folder, tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    has_to_build()
    content = pickle.dumps(MakesAFolder())
    next(folder.iterdir()).write_bytes(hashlib.sha256(content).digest() + content)
    assert has_to_build()
    assert not (tmp_path / "ran").exists()
