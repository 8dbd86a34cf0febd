"""A project in a temporary folder."""

import json
import os
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

from ruleslawyer.cli.main import run

GAP = "table footing on d6:\n    1 -> 0\n    2..4 -> 1\n    6 -> 2\n"
SOUND = GAP.replace("    6 ->", "    5..6 ->")
GAP_IN_PROSE = "# Weather\n\n| D6 | Result |\n| --- | --- |\n| 1-2 | Rain |\n| 4-6 | Sun |\n"
GIT_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{who}_NAME": "Test" for who in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{who}_EMAIL": "test@example.invalid" for who in ("AUTHOR", "COMMITTER")},
}


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def found(self, key="findings"):
        return [(finding["file"], finding["code"]) for finding in self.json[key]]


class Project:
    def __init__(self, top, capture):
        self.top, self._capture = top, capture

    def write(self, files):
        for name, text in files.items():
            (self.top / name).parent.mkdir(parents=True, exist_ok=True)
            (self.top / name).write_text(text, encoding="utf-8")

    def edit(self, name, old, new):
        text = (self.top / name).read_text(encoding="utf-8")
        assert old in text
        self.write({name: text.replace(old, new)})

    def git(self, *arguments):
        return subprocess.run(["git", *arguments], cwd=self.top, check=True, capture_output=True, text=True).stdout

    def commit(self, files=None):
        self.write(files or {})
        self.git("init", "-q")
        self.git("add", "-A")
        self.git("commit", "-q", "-m", "Edit")

    def run(self, *arguments):
        status = run(list(map(str, arguments)))
        return Ran(status, *self._capture.readouterr())

    def check(self, *arguments):
        return self.run("check", "--format", "json", *arguments)

    def diff(self, *arguments):
        return self.run("diff", "--format", "json", *arguments)


@pytest.fixture
def project(tmp_path, monkeypatch, capsys):
    # Loaded here, they need not be loaded again by each worker.
    import ruleslawyer.diff.scenarios
    import ruleslawyer.prose.check
    import ruleslawyer.search.odds.game  # noqa: F401
    from ruleslawyer.typecheck.load import load_text

    load_text(SOUND)
    top = Path(os.path.realpath(tmp_path)) / "project"
    top.mkdir()
    monkeypatch.chdir(top)
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    for name, value in {**GIT_ENVIRONMENT, "RULESLAWYER_DEBUG": "1"}.items():
        monkeypatch.setenv(name, value)
    return Project(top, capsys)
