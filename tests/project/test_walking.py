from pathlib import Path

from ruleslawyer.project.settings import Settings
from ruleslawyer.project.walk import find_files
from tests.project.support import GAP, GAP_IN_PROSE, SOUND


def listed(*paths, **settings):
    return sorted(path.as_posix() for path in find_files(map(Path, paths), Settings(**settings)).files)


def test_a_folder_is_walked_as_git_walks_it(project):
    names = [
        "a",
        "skip",
        "keep.old",
        "b.old",
        "build/c",
        "sub/skip",
        "sub/d",
        "sub/build/e",
        "sub/deep/f",
        "local",
        "x y/[z]",
    ]
    project.write({f"{name}.rules": SOUND for name in names})
    project.write({".gitignore": "/skip.rules\n*.old.rules\n!keep.old.rules\nbuild/\n", "sub/.gitignore": "deep\n"})
    project.git("init", "-q")
    project.write({".git/info/exclude": "local.rules\n"})
    seen_by_git = project.git("ls-files", "-z", "--others", "--exclude-standard", "*.rules").split("\0")[:-1]
    assert listed(".") == sorted(seen_by_git) and len(seen_by_git) == 5
    assert listed("sub") == ["sub/d.rules", "sub/skip.rules"]


def test_hidden_and_excluded_files_are_left_out_unless_named(project):
    project.write(dict.fromkeys((".a.rules", ".drafts/b.rules", "~$c.docx", "old/d.rules", "e.rules", "f.png"), SOUND))
    assert listed(".", exclude=("old/",)) == ["e.rules"]
    assert listed(".a.rules", ".drafts", "old", exclude=("old/",)) == [".a.rules", ".drafts/b.rules", "old/d.rules"]


def test_links_lead_neither_in_circles_nor_out_of_the_project(project):
    project.write({"a.rules": SOUND, "../outside.rules": GAP})
    (project.top / "loop").symlink_to(".")
    (project.top / "out.rules").symlink_to("../outside.rules")
    (project.top / "same.rules").symlink_to("a.rules")
    assert listed(".", "a.rules") == ["a.rules"]


def test_nothing_to_check_is_status_2(project):
    project.write({"notes.png": ""})
    ran = project.check()
    assert (ran.status, ran.found()) == (2, [(".", "input")])


def test_a_file_that_is_refused_does_not_stop_the_others(project):
    project.write({"a.rules": "table\n", "b.rules": GAP, "c.md": GAP_IN_PROSE})
    ran = project.check(".", "missing.rules")
    assert ran.status == 2
    assert ran.found() == [("a.rules", "syntax"), ("b.rules", "gap"), ("c.md", "gap"), ("missing.rules", "input")]


def test_an_included_file_is_judged_as_a_part_of_those_that_use_it(project):
    user = 'use "common.rules"\nconst bonus = 1\nexample works: chance(lucky > 0) > 0\n'
    project.write({"common.rules": f"{GAP}def lucky = footing + bonus\n", "a.rules": user, "b.rules": user})
    assert project.check().found() == [("common.rules", "gap")]
    assert project.check("common.rules").status == 2
