"""Workers, time limits, progress, Ctrl-C and watching."""

import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pexpect
import pytest

from ruleslawyer.project import workers
from ruleslawyer.project.run import check_paths
from ruleslawyer.project.settings import Settings
from ruleslawyer.project.workers import Job, Unfinished, WorkerError, Workers
from tests.project.support import GAP, GAP_IN_PROSE, SOUND

ENDLESS_WORK = """\
state n[1..4]: 0..999 = 0
event step(i: 1..4):
    n[i] = (n[i] * 7 + d6) mod 1000
always small: sum(n[i] for i in 1..4) < 4000
"""
SLOWLY = ["--engine", "explore", "--max-states", "1000000000000"]


def spawn(*arguments):
    environment = os.environ | {"TERM": "xterm"}
    return pexpect.spawn(
        sys.executable, ["-m", "ruleslawyer", *arguments], encoding="utf-8", timeout=120, env=environment
    )


def test_the_report_is_the_same_with_any_number_of_workers(project, monkeypatch):
    monkeypatch.setattr(workers, "SLOW_SECONDS", 0)
    project.write({path.name: path.read_text() for path in (Path(__file__).parent.parent / "diff/scenarios").iterdir()})
    project.write({"a.rules": GAP, "b.md": GAP_IN_PROSE, "c.rules": "table\n"})
    alone, together = (check_paths([Path()], Settings(jobs=jobs, engine="explore")) for jobs in (0, 3))
    assert alone == together and len({finding.file for finding in alone.findings}) >= 3


def test_quick_work_starts_one_worker_and_slow_work_more(monkeypatch):
    for seconds, expected in ((1000, 1), (0, 2)):
        monkeypatch.setattr(workers, "SLOW_SECONDS", seconds)
        with Workers(2) as pool:
            assert len(set(pool.run([Job("", os.getpid)] * 4))) == expected


def test_a_job_that_never_looks_at_the_clock_is_stopped(monkeypatch):
    monkeypatch.setattr(workers, "GRACE_SECONDS", 0.1)
    with Workers(1, timeout=0.1) as pool:
        (result,) = pool.run([Job("", partial(time.sleep, 600))])
    assert isinstance(result, Unfinished) and "--timeout" in result.reason


def test_a_worker_that_dies_loses_only_its_own_job():
    with Workers(1) as pool:
        dead, alive = pool.run([Job("", partial(os._exit, 9)), Job("", partial(abs, -3))])
    assert isinstance(dead, Unfinished) and alive == 3


def test_an_error_in_a_worker_is_not_taken_for_a_result():
    with Workers(1) as pool, pytest.raises(WorkerError, match="ZeroDivisionError"):
        pool.run([Job("", partial(divmod, 1, 0))])


def test_a_timeout_gives_inconclusive(project):
    project.write({"a.rules": ENDLESS_WORK})
    ran = project.check("--timeout", "1", *SLOWLY)
    assert ran.status == 1 and {code for _, code in ran.found()} == {"inconclusive"}
    assert not any(check["subject"] == "small" and check["verdict"] == "proved" for check in ran.json["checks"])


@pytest.mark.slow
def test_long_work_shows_progress_and_stops_on_ctrl_c(project):
    project.write({"a.rules": ENDLESS_WORK})
    child = spawn("check", *SLOWLY)
    child.expect(r"a\.rules: [^\n]*states")
    child.sendintr()
    child.expect(pexpect.EOF)
    child.close()
    assert child.exitstatus == 130 and "Traceback" not in child.before
    with pytest.raises(ProcessLookupError):
        os.killpg(child.pid, 0)


def test_a_terminal_shows_a_finding_while_other_work_goes_on(project):
    project.write({"a.rules": ENDLESS_WORK + "table loot on d6:\n    1..4 -> 1\n"})
    with spawn("check", *SLOWLY) as child:
        child.expect(r"a\.rules: [^\n]*states[^\n]*\n[^\n]*error\[gap\]")
        assert child.isalive()


def test_a_worker_ends_when_its_parent_is_killed():
    script = """if True:
        from functools import partial
        from ruleslawyer.project.workers import Job, Workers
        with Workers(1) as pool:
            pool.run([Job("", partial(exec, "import os, time; os.write(1, b'!'); time.sleep(120)"))])
    """
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.read(1) == b"!"
        parent.kill()
        # The worker holds the pipe open for as long as it lives.
        assert parent.communicate(timeout=60)[0] == b""


@pytest.mark.slow
def test_watching_follows_includes_and_new_files(project):
    project.write({"rules/a.rules": 'use "../common.rules"\n', "common.rules": GAP})
    child = spawn("check", "--watch", "rules")
    for files, verdict in (
        ({}, "1 error"),
        ({"common.rules": SOUND}, "No faults"),
        ({"rules/b.md": GAP_IN_PROSE}, "1 error"),
    ):
        project.write(files)
        child.expect(verdict)
        child.expect("Watching")
    child.sendintr()
    child.expect(pexpect.EOF)
    assert "Traceback" not in child.before
