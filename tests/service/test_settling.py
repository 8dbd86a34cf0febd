import io
import os
from pathlib import Path

import pytest

from ruleslawyer.findings import Refusal
from ruleslawyer.fixes.proposals import INTENDED
from ruleslawyer.project import trials
from ruleslawyer.service.analysis import analyse
from ruleslawyer.service.settling import Settling, offered
from ruleslawyer.service.workspace import Workspace
from tests.benchmarks.fixes import broken_promises, faults, without_rulings
from tests.project.support import GAP

QUESTIONS = sorted(Path(__file__).with_name("questions").iterdir())
STUCK = 'players red, blue\n"Café"\nstate gold: 0..2 = 0\naction dig by red:\n    when gold == 0\n    gold = d2\n'
STUCK += "outcome rich:\n    when gold == 2\n    win red\n"


@pytest.mark.parametrize("path", QUESTIONS, ids=lambda path: path.stem)
def test_each_answer_is_offered_and_does_what_it_says(path):
    """The lines of a file that begin with `# answer` give what is offered, but for the last answer of all."""
    workspace, text = without_rulings(path)
    analysis, shown = analyse(workspace, [path], baseline="ignore"), []
    for finding in [offered(analysis, each) for each in analysis.report.findings if each.severity != "note"]:
        assert finding.question.endswith("?") and finding.fixes[-1].title == INTENDED
        for fix in finding.fixes:
            assert not broken_promises(workspace, path, text, faults(analysis), finding, fix), fix.text
        shown += [f"# answer {finding.code} {finding.subject}: {fix.title}" for fix in finding.fixes[:-1]]
    assert shown == [line for line in text.splitlines() if line.startswith("# answer")]


def test_a_trial_that_runs_out_of_work_says_so_and_offers_only_what_is_sure(project, monkeypatch):
    project.write({"a.rules": GAP})
    monkeypatch.setattr(trials, "_OWN_WORK", 1)
    (finding,) = project.check().json["findings"]
    assert [(fix["tried_in_full"], "otherwise" in fix["text"]) for fix in finding["fixes"][:-1]] == [(False, True)] * 2


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\n"), ("cp1252", "\r")]
)
def test_a_fix_only_adds_to_the_file_as_it_was_saved(project, encoding, line_end):
    text = (STUCK + "outcome poor:\n    when gold > 0\n    win blue").replace("\n", line_end)
    Path("real.rules").write_bytes(text.encode(encoding))
    os.symlink("real.rules", "a.rules")
    (finding,) = project.check("a.rules").json["findings"]
    assert project.run("settle", "a.rules", "--finding", finding["id"], "--fix", 1).status == 0
    added = ("\n" + finding["fixes"][0]["text"]).replace("\n", line_end)
    assert Path("real.rules").read_bytes() == (text + added).encode(encoding) and "“" in added
    assert project.check("a.rules").status == 0


def test_the_prompt_asks_the_gravest_first_and_can_skip_and_undo(project, monkeypatch):
    page = f"# Raid\n\n```rules\n{GAP}{STUCK}```\n"
    project.write({"a.md": page})
    monkeypatch.setattr("sys.stdin", io.StringIO("9\n2\nundo\ns\n3\n"))
    ran = project.run("settle", "a.md")
    assert ran.status == 1 and ran.out.index("Who wins") < ran.out.index("a roll of 5")
    added = Path("a.md").read_text().removeprefix(page)
    assert added.count("ruling") == 1 and "Roll again." in added
    assert project.check().found() == [("a.md", "no-result")]


def test_nothing_is_written_over_an_edit_or_for_a_wrong_call(project):
    project.write({"a.rules": GAP})
    for wrong in (["--fix", 1], ["--finding", "nothing", "--fix", 1], ["--finding", "gap:footing", "--fix", 9]):
        assert project.run("settle", "a.rules", *wrong).status == 2
    now = Settling.of(Workspace(), Path("a.rules"))
    project.write({"a.rules": GAP + "# More.\n"})
    with pytest.raises(Refusal, match="edited meanwhile"):
        now.write(offered(now.analysis, now.questions[0]).fixes[0])
    assert Path("a.rules").read_text() == GAP + "# More.\n"


def test_the_report_tells_the_gravest_in_full_and_the_rest_in_a_line(project):
    project.write({"a.rules": "".join(GAP.replace("footing", f"t{n}") for n in range(5)) + STUCK})
    brief, whole = project.run("check").out, project.run("check", "--all").out
    assert brief.startswith("error[no-result]: Who wins") and "3 more, which --all tells in full:" in brief
    assert (brief.count("To settle it"), brief.count("error["), whole.count("To settle it")) == (3, 6, 6)
    assert "To settle it" not in project.run("check", "--no-fixes").out
