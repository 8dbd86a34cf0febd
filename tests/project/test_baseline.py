import pytest

from tests.project.support import GAP, GAP_IN_PROSE, SOUND

BASELINE = "ruleslawyer-baseline.json"


@pytest.fixture(autouse=True)
def _adopted(project):
    project.commit({"rules/a.rules": GAP, "b.md": GAP_IN_PROSE})
    assert project.check("--write-baseline").status == 0


def test_known_findings_stay_known_when_lines_move_and_from_any_folder(project, monkeypatch):
    project.write({"rules/a.rules": "# A remark.\n\n" + GAP, "b.md": "# Story\n\nIt rains.\n\n" + GAP_IN_PROSE})
    ran = project.check()
    assert (ran.status, ran.found(), len(ran.json["accepted"])) == (0, [], 2)
    assert project.check("--no-baseline").status == 1
    monkeypatch.chdir("rules")
    assert project.check("a.rules").found() == []


def test_only_new_findings_fail(project):
    project.write({"rules/a.rules": GAP + GAP.replace("footing", "grip")})
    ran = project.check()
    assert (ran.status, [finding["subject"] for finding in ran.json["findings"]]) == (1, ["grip"])


def test_entries_that_no_longer_occur_are_reported_until_it_is_written_again(project):
    project.write({"rules/a.rules": SOUND})
    (project.top / "b.md").unlink()
    ran = project.check()
    assert (ran.status, ran.found()) == (0, [(BASELINE, "unused-accept")] * 2)
    assert project.check("--write-baseline").found() == []


def test_a_run_on_some_files_or_codes_leaves_the_other_entries_alone(project):
    before = (project.top / BASELINE).read_bytes()
    for options in (["rules"], ["--select", "overlap"]):
        assert project.check(*options).found() == []
        project.check(*options, "--write-baseline")
        assert (project.top / BASELINE).read_bytes() == before


def test_it_is_not_written_while_a_file_cannot_be_checked(project):
    before = (project.top / BASELINE).read_bytes()
    project.write({"rules/a.rules": "table\n"})
    assert project.check("--write-baseline").status == 2
    assert (project.top / BASELINE).read_bytes() == before


@pytest.mark.parametrize("text", ["<<<<<<< HEAD\n", "[]", '{"version": 2}', '{"version": 1, "findings": [1]}'])
def test_a_damaged_baseline_is_refused(project, text):
    project.write({BASELINE: text})
    ran = project.check()
    assert (ran.status, ran.found()) == (2, [(BASELINE, "input")])


def test_a_named_baseline_must_exist(project):
    assert project.check("--baseline", "other.json").found() == [("other.json", "input")]
