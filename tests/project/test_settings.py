import pytest

from tests.project.support import GAP, SOUND

DEAD_ROW = SOUND + "    7 -> 3\n"
UNUSED = "const spare = 1\n"
BY_PARAM = "param top: 5..6\ntable t on d6:\n    1..top -> 0\n"


@pytest.mark.parametrize(
    ("text", "options", "status", "codes"),
    [
        (GAP + UNUSED, [], 1, ["gap", "unused"]),
        (GAP + UNUSED, ["--ignore", "gap"], 0, ["unused"]),
        (GAP + UNUSED, ["--select", "overlap,unused"], 0, ["unused"]),
        (GAP, ["--fail-on", "never"], 0, ["gap"]),
        (DEAD_ROW, [], 1, ["unreachable"]),
        (DEAD_ROW, ["--fail-on", "error"], 0, ["unreachable"]),
        (UNUSED, ["--fail-on", "note"], 1, ["unused"]),
        ("table\n", ["--fail-on", "never", "--select", "gap"], 2, ["syntax"]),
        (BY_PARAM, ["--set", "top=6"], 0, []),
        (BY_PARAM, ["--set", "tpo=6"], 2, ["input"]),
    ],
)
def test_which_findings_count(project, text, options, status, codes):
    project.write({"a.rules": text})
    ran = project.check(*options)
    assert (ran.status, sorted(code for _, code in ran.found())) == (status, codes)


@pytest.mark.parametrize(("options", "codes"), [([], []), (["--select", "vague,gap"], ["vague"])])
def test_notes_that_are_often_wrong_come_only_if_selected(project, options, codes):
    project.write({"a.md": "Place some tokens. A model may push only one cart. A model may push only one cart."})
    assert [code for _, code in project.check("a.md", *options).found()] == codes


def test_rounding_in_a_book_comes_only_if_selected(project):
    project.write({"a.md": "Set up the fort. Hold it to win. Its Move is halved.\n\n" + "It rains. " * 300})
    assert [len(project.check("a.md", *options).found()) for options in ([], ["--select", "missing-rounding"])] == [
        0,
        1,
    ]


@pytest.mark.parametrize(
    ("options", "hint"),
    [
        (["--ignore", "gapp"], "Did you mean `gap`?"),
        (["--timeout", "0"], "above 0"),
        (["--sources", "no"], "no folder"),
    ],
)
def test_a_mistaken_option_is_explained(project, options, hint):
    ran = project.run("check", *options)
    assert ran.status == 2 and hint in ran.err


@pytest.mark.parametrize(("name", "head"), [("ruleslawyer.toml", ""), ("pyproject.toml", "[tool.ruleslawyer]\n")])
def test_settings_are_found_from_a_folder_below_and_options_come_first(project, monkeypatch, name, head):
    settings = head + 'paths = ["rules"]\nignore = ["gap"]\nexclude = ["old.rules"]\n'
    project.commit({name: settings, "rules/a.rules": GAP, "rules/old.rules": "table\n", "sub/b.rules": "table\n"})
    monkeypatch.chdir("sub")
    assert project.check().status == 0
    assert project.check("--select", "gap").found() == [("../rules/a.rules", "gap")]


def test_a_standing_value_applies_only_to_the_files_that_have_it(project):
    project.write({"ruleslawyer.toml": "set = { top = 6 }\n", "a.rules": BY_PARAM, "b.rules": SOUND})
    assert [project.check(*words).status for words in ([], ["b.rules"], ["--set", "top=5"])] == [0, 0, 1]


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ('ignor = ["gap"]', "Did you mean `ignore`?"),
        ("fail-on = error", "cannot be read"),
        ('fail-on = "sometimes"', '"never"'),
        ('max-states = "many"', "whole number"),
        ('sources = ["../elsewhere"]', "outside the project"),
    ],
)
def test_a_mistaken_setting_is_pointed_at(project, line, hint):
    project.write({"ruleslawyer.toml": f"jobs = 1\n{line}\n", "a.rules": SOUND})
    ran = project.check()
    (found,) = ran.json["findings"]
    assert (ran.status, found["file"], found["line"]) == (2, "ruleslawyer.toml", 2) and hint in found["message"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_saved_by_notepad(project, encoding):
    project.write({"a.rules": GAP})
    (project.top / "ruleslawyer.toml").write_bytes('ignore = ["gap"]\r\n'.encode(encoding))
    assert project.check().status == 0
