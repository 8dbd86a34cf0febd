from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import pytest

from ruleslawyer.clock import Cancelled
from ruleslawyer.findings import Check, Report
from ruleslawyer.service import odds
from ruleslawyer.service.analysis import Analysis, analyse
from ruleslawyer.service.workspace import Workspace
from tests.project.support import GAP, SOUND

LONG_GAME = """players red
state steps[1..6]: 0..99 = 0
action walk(leg: 1..6) by red:
    when steps[leg] < 99
    steps[leg] += 1
outcome tired:
    at end
    win red
"""
HOLLOW = """setup lots:
    choose lot: 1..3 by anyone
    require lot > 3
def share = 1 / (lot - lot)
players red
"""


@pytest.mark.parametrize("jobs", [0, 1])
def test_unsaved_texts_stand_for_their_files_and_nothing_is_printed(project, capsys, jobs):
    project.write({"a.rules": 'use "common.rules"\n', "common.rules": SOUND})
    saved = Workspace.of(jobs=jobs)
    edited = saved.with_text(project.top / "common.rules", GAP).with_text(Path("new.rules"), SOUND)
    report = analyse(edited, [Path("a.rules"), Path("new.rules")]).report
    assert [(finding.file, finding.code) for finding in report.findings] == [("common.rules", "gap")]
    assert analyse(saved).status == 0
    assert odds.roll_odds(edited, odds.load_or_dice(edited, Path("a.rules")), "footing").cases[0].mishaps
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("jobs", [0, 1])
def test_a_finding_arrives_while_the_search_goes_on_and_the_search_can_be_cancelled(project, jobs):
    project.write({"a.rules": GAP + LONG_GAME})
    cancel, found = Event(), []

    def progress(text):
        if found and "states" in text:
            cancel.set()

    with pytest.raises(Cancelled):
        analyse(Workspace.of(jobs=jobs, engine="explore"), progress=progress, found=found.append, cancel=cancel)
    assert [finding.code for finding in found] == ["gap"]


def test_only_what_the_report_keeps_is_told_and_only_once(project):
    accepted = GAP + "ruling meant:\n    accept gap footing\n"
    project.write({"a.rules": accepted, "b.rules": HOLLOW + GAP, "c.rules": "table\n"})
    found = []
    report = analyse(Workspace(), found=found.append).report
    assert sorted(found, key=report.findings.index) == list(report.findings)


def test_bounded_fails_only_if_strict():
    report = Report(checks=(Check("endless", "game", "bounded", "explore"),))
    assert [Analysis(Workspace.of(strict=strict), report).status for strict in (False, True)] == [0, 1]


def test_it_can_be_called_from_a_thread_whose_workers_start_afresh(project):
    """As an editor would call it, and as workers always start on Windows and macOS."""
    workspace = Workspace.of(jobs=1).with_text(Path("new.rules"), GAP)
    with ThreadPoolExecutor() as pool:
        done = pool.submit(analyse, workspace, [Path("new.rules")], fixes_for=lambda report: report.findings)
    (finding,) = done.result().report.findings
    assert "Roll again." in [fix.title for fix in finding.fixes]
