"""Runs every example in the manual, each page in a folder of its own.

A block after "Save this as `NAME`:" or "Add this to `NAME`:" goes into that file, and "In `NAME`, change `A` to `B`."
edits one, as does a block after "Under `LINE` in `NAME`, put this:". A block after "`NAME` has:" must be in that file.
Any other rules block must load. There and in a console block, `...` stands for any text.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ruleslawyer import limits
from ruleslawyer.typecheck.load import load_text
from tests.support import ROOT, RULES, check_text

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PIECE = re.compile(
    r"(?:(?P<verb>Save this as|Add this to) `(?P<file>[^`]+)`:\n\n"
    r"|Under `(?P<line>[^`]+)` in `(?P<extended>[^`]+)`, put this:\n\n"
    r"|`(?P<shown>[^`\n]+)` has:\n\n)?^```(?P<kind>\w*)\n(?P<body>.*?)^```"
    r"|In `(?P<edited>[^`]+)`, change `(?P<old>[^`]+)` to `(?P<new>[^`]+)`",
    re.MULTILINE | re.DOTALL,
)
GIT = {f"GIT_{role}_{key}": "tests" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}


def pattern_of(shown):
    return ".*".join(re.escape(" ".join(part.split())) for part in shown.split("..."))


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def run_console(body):
    for entry in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]:
        line, _, shown = entry.partition("\n")
        words = shlex.split(line, comments=True)
        words[:1] = [sys.executable, "-m", "ruleslawyer"] if words[0].endswith("ruleslawyer") else words[:1]
        done = subprocess.run(words, capture_output=True, text=True, input="", env=os.environ | GIT, check=False)
        printed = " ".join((done.stdout + done.stderr).split())
        assert done.returncode in (0, 1) or "error" in shown, f"{line}\n{printed}"
        assert not shown.strip() or re.fullmatch(pattern_of(shown), printed), f"{line}\n{done.stdout}{done.stderr}"


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if page.name != "findings.md"], ids=lambda page: page.name)
def test_examples_run_as_shown(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(RULES, "rules")
    for piece in PIECE.finditer(page.read_text(encoding="utf-8")):
        if piece["edited"]:
            text = Path(piece["edited"]).read_text(encoding="utf-8")
            assert piece["old"] in text
            Path(piece["edited"]).write_text(text.replace(piece["old"], piece["new"]), encoding="utf-8")
        elif piece["extended"]:
            before, line, after = Path(piece["extended"]).read_text(encoding="utf-8").partition(piece["line"] + "\n")
            assert line
            Path(piece["extended"]).write_text(before + line + piece["body"] + after, encoding="utf-8")
        elif piece["shown"]:
            text = Path(piece["shown"]).read_text(encoding="utf-8")
            assert re.search(pattern_of(piece["body"]), " ".join(text.split())), text
        elif piece["file"]:
            with open(piece["file"], "w" if piece["verb"].startswith("Save") else "a", encoding="utf-8") as file:
                file.write(piece["body"] + "\n")
        elif piece["kind"] == "console":
            run_console(piece["body"])
        elif piece["kind"] == "rules":
            load_text(piece["body"])
        elif piece["kind"] == "python":
            subprocess.run([sys.executable, "-c", piece["body"]], check=True)


@pytest.mark.slow
def test_the_patterns_check_clean():
    blocks = [p["body"] for p in PIECE.finditer((ROOT / "docs/patterns.md").read_text()) if p["kind"] == "rules"]
    assert blocks
    assert [finding.message for block in blocks for finding in check_text(block).findings] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_land(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose)
    targets = [(page.parent / (name or page.name), anchor) for name, anchor in links]
    assert [path for path, _ in targets if not path.exists()] == []
    assert [(path.name, anchor) for path, anchor in targets if anchor and anchor not in anchors_of(path)] == []


def test_every_limit_is_stated():
    page = (ROOT / "docs/limits.md").read_text()
    stated = {name: value for name, value in vars(limits).items() if isinstance(value, int) and name != "RECURSION"}
    assert [name for name, value in stated.items() if not re.search(rf"\| {value:,}\b", page)] == []
