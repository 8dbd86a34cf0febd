from pathlib import Path
from textwrap import dedent

import pytest

from ruleslawyer.cli.main import run
from ruleslawyer.prose.citations.check import check_citations
from ruleslawyer.typecheck.load import load


class Project:
    """A folder of files, in which the tests work."""

    def __init__(self, capsys):
        self._capsys = capsys

    def write(self, name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(dedent(text).lstrip("\n"), encoding="utf-8")

    def edit(self, name, old, new):
        text = Path(name).read_text(encoding="utf-8")
        assert old in text
        Path(name).write_text(text.replace(old, new, 1), encoding="utf-8")

    def run(self, *arguments):
        return run(list(arguments)), self._capsys.readouterr().out

    def findings(self, name="raid.rules", sources=(), **options):
        return check_citations(load(Path(name)), tuple(map(Path, sources)), **options).findings

    def found(self, name="raid.rules", sources=(), **options):
        """Each finding's code, and the words that it points at."""
        return [(finding.code, finding.span.text) for finding in self.findings(name, sources, **options)]


@pytest.fixture
def project(tmp_path, monkeypatch, capsys):
    (tmp_path / "project" / ".git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")
    return Project(capsys)


@pytest.fixture
def raid(project):
    project.write(
        "raid.md",
        """
        # Story

        Fog lay on the marsh.

        # Crates

        The warden hides them. A crate lies at least 3” from any edge. Crates are within 10 inches of each other.

        # Dawn

        Roll a D6 to wade. Dawn comes after six turns.
        """,
    )
    project.write(
        "raid.rules",
        """
        source "raid.md"
        skip "Story": "Story only."
        cite "Crates" 1..2
        const margin = 3
        quote "within 10 inches"
        const apart = 10
        cite "Dawn"
        def wades = d6 > 6
        """,
    )
    return project
