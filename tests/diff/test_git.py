"""`diff` from end to end."""

import os
from pathlib import Path

import pytest

from tests.project.support import GAP, GAP_IN_PROSE, SOUND

RAID = (Path(__file__).parent / "scenarios/night-raid.rules").read_text(encoding="utf-8")


def kinds(ran):
    return [(change["subject"], change["kind"]) for change in ran.json["changes"]]


def snapshot(top):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in top.rglob("*") if path.is_file()}


def test_an_edit_gives_the_changed_odds_the_new_finding_and_status_1(project):
    project.commit({"raid.rules": RAID})
    project.edit("raid.rules", "> 10", ">= 10")
    project.edit("raid.rules", "when alarm or (turn > deadline and crossed < 4)", "when alarm or turn > deadline")
    before = snapshot(project.top)
    ran = project.diff("--against", "HEAD", "raid.rules")
    assert (ran.status, ran.found("new_findings")) == (1, [("raid.rules", "two-results")])
    assert kinds(ran) == [("is_heard", "changed"), ("caught", "changed"), ("shoot", "changed"), ("game", "odds")]
    (case,) = [case for case in ran.json["changes"][0]["cases"] if case["values"] == {"strength": 4}]
    assert (case["before"]["true"], case["after"]["true"]) == ("7/12", "13/18")
    assert ran.json["changes"][2]["because"] == ["is_heard"]
    for form in ("text", "markdown"):
        told = project.run("diff", "--against", "HEAD", "--format", form)
        assert (
            told.status == 1
            and "When strength is 4, `is_heard` is now true 72% of the time instead of 58%." in told.out
        )
    assert snapshot(project.top) == before


def test_a_harmless_edit_gives_status_0_though_old_findings_remain(project):
    project.commit({"raid.rules": RAID + GAP.replace("footing", "grip")})
    project.edit("raid.rules", "2d6 + strength > 10", "strength + d6 + d6 >= 11")
    project.edit("raid.rules", "grip", "hold")
    ran = project.run("diff", "--against", "HEAD")
    assert ran.status == 0 and ran.out.endswith("No change in play. No new findings.\n")


def test_includes_and_sources_come_from_their_own_revision(project, monkeypatch):
    user = 'use "../lib/common.rules"\nsource "story.md"\nquote "is slippery"\ndef lucky = footing + 1\n'
    project.commit({"lib/common.rules": GAP, "rules/a.rules": user, "rules/story.md": "The ford is slippery.\n"})
    project.commit({"lib/common.rules": SOUND})
    monkeypatch.chdir("rules")
    ran = project.diff("--against", "HEAD~1", "a.rules")
    assert (ran.status, ran.found("fixed_findings")) == (0, [("../lib/common.rules", "gap")])
    assert kinds(ran) == [("footing", "changed"), ("lucky", "changed")]
    project.edit("rules/story.md", "slippery", "dry")
    assert ("a.rules", "broken-citation") in project.diff("--against", "HEAD", "a.rules").found("new_findings")


def test_added_deleted_and_renamed_files(project):
    odd = "old/a b,%\n:*.rules"
    project.commit({odd: RAID + GAP.replace("footing", "grip"), "rules/gone.rules": GAP, "rules/same.rules": GAP})
    os.rename(odd, "rules/moved.rules")
    os.remove("rules/gone.rules")
    project.write({"rules/new.rules": "table luck on d4:\n    1..3 -> 0\n"})
    ran = project.diff("--against", "HEAD", "rules")
    assert kinds(ran) == [("rules/new.rules", "added"), ("rules/gone.rules", "removed")]
    assert ran.found("new_findings") == [("rules/new.rules", "gap")]
    assert ran.found("fixed_findings") == [("rules/gone.rules", "gap")]
    assert ran.json["remarks"] == [f"{odd} is now called rules/moved.rules."]
    assert kinds(project.diff("--against", "HEAD", "rules/gone.rules")) == [("rules/gone.rules", "removed")]


def test_links_are_followed_as_they_were_and_ignored_files_are_as_they_are(project):
    project.write({".gitignore": "private.rules\n", "private.rules": "const bonus = 1\n"})
    project.write({"v1/t.rules": GAP, "v2/t.rules": SOUND, "a.rules": 'use "now/t.rules"\nuse "private.rules"\n'})
    os.symlink("v1", "now")
    project.commit()
    os.remove("now")
    os.symlink("v2", "now")
    assert kinds(project.diff("--against", "HEAD", "a.rules")) == [("footing", "changed")]


def test_prose_is_compared_by_its_findings(project):
    project.commit({"a.md": GAP_IN_PROSE})
    project.write({"a.md": "Some story first.\n\n" + GAP_IN_PROSE.replace("Weather", "The sky")})
    ran = project.run("diff", "--against", "HEAD")
    assert (ran.status, ran.out) == (0, "No new findings.\n")
    project.edit("a.md", "4-6", "2-6")
    ran = project.diff("--against", "HEAD")
    assert (ran.found("new_findings"), ran.found("fixed_findings")) == ([("a.md", "overlap")], [("a.md", "gap")])


def test_a_commit_may_mend_a_file_that_did_not_load_but_not_break_one(project):
    project.commit({"a.rules": "table\n"})
    project.write({"a.rules": SOUND})
    ran = project.diff("--against", "HEAD")
    assert (ran.status, kinds(ran), ran.found("fixed_findings")) == (
        0,
        [("a.rules", "unknown")],
        [("a.rules", "syntax")],
    )
    project.commit({"a.rules": GAP})
    project.write({"a.rules": "table\n"})
    ran = project.diff("--against", "HEAD")
    assert (ran.status, kinds(ran), ran.found("fixed_findings")) == (2, [("a.rules", "unknown")], [])


def test_before_the_first_commit_everything_is_new(project):
    project.write({"a.rules": GAP})
    project.git("init", "-q")
    assert project.diff("--against", "HEAD").found("new_findings") == [("a.rules", "gap")]


def test_two_folders(project):
    project.write({"old/a.rules": GAP, "new/a.rules": SOUND, "old/b.md": GAP_IN_PROSE, "new/b.md": GAP_IN_PROSE})
    ran = project.diff("old", "new")
    assert (ran.status, kinds(ran), ran.found("fixed_findings")) == (
        0,
        [("footing", "changed")],
        [("old/a.rules", "gap")],
    )
    assert ran.json["changes"][0]["witness"]["values"] == {"roll": 5}


def test_an_edit_to_what_a_ruling_replaces_is_pointed_out(project):
    text = "const reach = 1\nruling farther:\n    const reach = 3\n"
    project.write({"old.rules": text, "new.rules": text.replace("1", "2")})
    ran = project.diff("old.rules", "new.rules")
    assert kinds(ran) == [] and "a ruling overrides it" in ran.json["remarks"][0]
    assert kinds(project.diff("old.rules", "new.rules", "--as-written")) == [("reach", "changed")]


def test_a_renaming_is_no_edit_to_what_a_ruling_replaces(project):
    text = "const arm = 1\nconst reach = arm\nruling farther:\n    const reach = 3\n"
    project.write({"old.rules": text, "new.rules": text.replace("arm", "limb")})
    assert project.diff("old.rules", "new.rules").json["remarks"] == ["`arm` is now called `limb`."]


def test_a_limit_that_both_versions_reach_is_not_passed_over(project):
    project.write({"old.rules": RAID, "new.rules": RAID + "# Reviewed.\n"})
    words = "old.rules", "new.rules", "--engine", "explore", "--max-states", "3"
    assert {code for _, code in project.diff(*words).found("unchecked")} == {"inconclusive"}
    assert project.run("diff", *words).out.endswith("No new findings, but not all could be checked.\n")


def test_no_change_says_which_values_were_set(project):
    text = "param teams: 2..4\ndef is_crowded = teams > 2\n"
    project.write({"old.rules": text, "new.rules": text.replace("> 2", "> 3"), "ruleslawyer.toml": "set.teams = 2\n"})
    assert project.diff("old.rules", "new.rules").json["remarks"] == ["Only the `teams` that you set was compared."]


def test_the_order_of_outcomes_makes_no_finding_new(project):
    one, other = "outcome a:\n    when n == 0\n    win x\n", "outcome b:\n    when n == 0\n    win y\n"
    head = "players x, y\nstate n: 0..1 = 0\n"
    project.write({"old.rules": head + one + other, "new.rules": head + other + one})
    assert project.run("diff", "old.rules", "new.rules").out == "No change in play. No new findings.\n"


@pytest.mark.parametrize(
    ("words", "hint"),
    [
        (["--against", "nowhere"], "no such commit"),
        (["--against=--output=x"], "no such commit"),
        (["--against", "HEAD", "missing.rules"], "no such file"),
        (["--against", "HEAD", ".."], "needs a git repository"),
        (["missing.rules", "a.rules"], "no such file"),
        (["a.rules", "missing.rules"], "no such file"),
        (["missing.md", "missing.md"], "no such file"),
        (["a.rules", "."], "two files, or two folders"),
        (["a.rules"], "--against HEAD"),
    ],
)
def test_a_call_that_cannot_be_used(project, words, hint):
    project.commit({"a.rules": SOUND})
    ran = project.run("diff", *words)
    assert ran.status == 2 and hint in ran.out + ran.err and "No change" not in ran.out and "new error" not in ran.out
