"""Files, repositories and shells as people really have them."""

import os
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pdfplumber
import pytest
import typer.core

from ruleslawyer.cli.main import run
from tests.project.support import GAP, GAP_IN_PROSE, SOUND


def test_rules_that_notepad_saved_as_text_are_rules(project):
    project.write({"a.rules.txt": GAP, "b.rules.txt": "Rules of the raid\n\nEach player sets up a table.\n"})
    assert project.check().found() == [("a.rules.txt", "gap")]


@pytest.mark.parametrize("mark", ["rule", "{.rules}", "Rules:", "ruleslawyer"])
def test_a_fence_that_is_nearly_marked_rules_is_named(project, mark):
    project.write({"a.md": f"# Loot\n\n```{mark}\n{GAP}```\n\n```{mark}\nNo running.\n```\n\n```text\n{GAP}```\n"})
    (finding,) = project.check().json["findings"]
    assert (finding["code"], finding["line"]) == ("input", 3) and mark in finding["message"]


def test_the_summary_names_what_was_not_read_and_what_is_known(project):
    project.write({"a.rules": GAP, "old.doc": "", "map.png": ""})
    os.symlink("nowhere", "lost.rules")
    project.check("--write-baseline")
    ran = project.run("check")
    assert ran.status == 0 and "Not read: lost.rules and old.doc." in ran.out
    assert "No new faults in 1 file; 1 known finding in the baseline, not counted." in ran.out


def test_git_ignores_no_file_that_it_keeps(project):
    project.commit({"kept.md": GAP_IN_PROSE, "build/kept.rules": GAP})
    project.write({".gitignore": "*.md\nbuild/\n", "loose.md": GAP_IN_PROSE, "build/loose.rules": GAP})
    assert project.check().found() == [("kept.md", "gap"), ("build/kept.rules", "gap")]


def test_a_hook_in_a_linked_worktree_sees_the_change(project, monkeypatch):
    project.commit({"rules/a.rules": SOUND})
    project.git("worktree", "add", "-q", "../linked")
    monkeypatch.chdir("../linked")
    project.write({"../linked/rules/a.rules": GAP})
    monkeypatch.setenv("GIT_DIR", str(project.top / ".git/worktrees/linked"))
    assert project.diff("--against", "HEAD", "rules").found("new_findings") == [("rules/a.rules", "gap")]


def test_a_submodule_is_a_part_of_its_checkout(project):
    project.write({"pack/a.rules": SOUND, "pack/b.rules": "table luck on d4:\n    1..4 -> 0\n"})
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Pack"]):
        project.git("-C", "pack", *words)
    project.commit({".gitmodules": '[submodule "pack"]\n\tpath = pack\n\turl = ./pack\n'})
    project.git("tag", "first")
    project.write({"pack/a.rules": GAP})
    os.remove("pack/b.rules")
    for path in (".", "pack"):
        ran = project.diff("--against", "first", path)
        assert ran.found("new_findings") == [("pack/a.rules", "gap")]
        assert ("pack/b.rules", "removed") in [(change["subject"], change["kind"]) for change in ran.json["changes"]]
    assert project.run("check", "--format", "github").out.startswith("::error file=pack/a.rules,")
    assert '"uri": "pack/a.rules"' in project.run("check", "--format", "sarif").out


def test_a_file_that_was_only_moved_is_not_checked_again(project):
    project.commit({"a.rules": 'use "common.rules"\n' + SOUND, "common.rules": "param size: 1..2\n"})
    os.rename("a.rules", "b.rules")
    moved = project.diff("--against", "HEAD").json
    assert (moved["remarks"], moved["changes"], moved["compared"]) == (["a.rules is now called b.rules."], [], [])
    project.write({"common.rules": "param size: 1..2\n" + GAP.replace("footing", "grip")})
    assert project.diff("--against", "HEAD", "b.rules").found("new_findings") == [("common.rules", "gap")]


def test_github_is_told_the_mend_first_and_every_finding_in_the_summary(project, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(project.top / ".summary"))
    name = "a_long_walk" * 12
    game = f"players red\nstate {name}: 0..60 = 0\naction go by red:\n    {name} += d2\n"
    game += f"outcome far:\n    when {name} == 99\n"
    project.write({"a.rules": game + "    win red\n", "b.md": GAP_IN_PROSE * 11})
    annotations = [
        line.split("::")[2].replace("%0A", "\n") for line in project.run("check", "--format=github").out.splitlines()
    ]
    assert max(map(len, annotations)) == 4_096 and "\nTo mend it: " in max(annotations, key=len)
    assert (project.top / ".summary").read_text().count("\n**") == len(annotations) > 11


def test_wildcards_are_expanded_on_windows(project, monkeypatch):
    project.write({"a.rules": GAP})
    monkeypatch.setattr(typer.core, "os", SimpleNamespace(name="nt", environ=os.environ))
    monkeypatch.setattr(sys, "argv", ["ruleslawyer", "check", "*.rules"])
    assert run() == 1


def test_ctrl_c_while_the_command_loads(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.delitem(sys.modules, "ruleslawyer.cli.application", raising=False)
    monkeypatch.setattr(sys, "meta_path", [SimpleNamespace(find_spec=interrupted)])
    assert run(["--version"]) == 130


def test_board_gives_up_in_time(project):
    project.write({"a.map": "#########\n" * 9})
    ran = project.run("board", "a.map", "--timeout", "0.000001")
    assert ran.status == 1 and "The time ran out" in ran.out


def test_a_chance_is_printed_as_a_figure(project):
    assert "It is 5/12, or 41.67%." in project.run("odds", "--of", "chance(2d6 > 7)").out


def test_elif_within_a_line_is_shown_as_else_if(project):
    project.write({"a.rules": "def depth(side: 1..3) = if side == 1 then 6 elif side == 2 then 9 else 12\n"})
    assert "then 6 else if side == 2 then" in project.check().json["findings"][0]["mend"]


def test_an_alert_on_github_outlasts_an_edit_of_its_line(project):
    prints = []
    for text in (GAP, "\n" + GAP.replace("on d6:", "on d6:  # slippery")):
        project.write({"a.rules": text})
        (result,) = project.run("check", "--format", "sarif").json["runs"][0]["results"]
        prints.append(result["partialFingerprints"]["primaryLocationLineHash"])
    assert prints[0] == prints[1]


def test_a_draft_takes_the_first_size_of_table(project):
    text = "# Ruins\n\nFight in a 4x4' square arena.\n\n## Big games\n\nOn the optional 4x6' board, spread out.\n"
    project.write({"a.md": text})
    assert re.findall("(?m)^field .. by ..", project.run("draft", "a.md", "-o", "-").out) == ["field 48 by 48"]


def test_a_clarification_does_not_part_an_item_from_its_list(project):
    rules = 'source "a.md"\ncite "Cart" 1\nconst size = 2\nskip "Cart" 2..5: "Not modelled."\n'
    rules += '"Does a tandem count? Yes."\nruling tandem:\n    const size = 1\n'
    text = "# Cart\n\n1. The cart fills two squares. It cannot enter:\n   - water\n   - woods\n2. It moves once.\n"
    project.write({"a.rules": rules, "a.md": text})
    project.run("book", "a.rules", "--with-source", "-o", "b.md", "--jobs", 1)
    assert re.search(r"enter:\s+\n   - water\n   - woods\n\n>.*tandem.*\n2\. ", Path("b.md").read_text("utf-8"), re.S)


def test_text_is_printed_in_its_own_direction(project):
    project.write({"a.rules": f'"שלום עולם."\n{SOUND}"Hello world."\n{SOUND.replace("footing", "grip")}'})
    project.run("book", "a.rules", "-o", "b.pdf", "-o", "b.html", "--jobs", 1)
    assert re.search('dir="rtl">שלום', Path("b.html").read_text("utf-8"))
    with pdfplumber.open("b.pdf") as book:
        page = book.pages[0]
        hebrew, english = (next(char["x0"] for char in page.chars if char["text"] == first) for first in "שH")
        assert english < page.width / 2 < hebrew
