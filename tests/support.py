"""What many tests share."""

import subprocess
import sys
from pathlib import Path
from textwrap import dedent

from ruleslawyer.checks.run import CheckOptions, check_scenario, find
from ruleslawyer.interpreter.pinning import pin
from ruleslawyer.typecheck.load import load, load_text

ROOT = Path(__file__).parent.parent
RULES = ROOT / "rules"
RELEASED = ROOT / "tests/released/rules"


def check_text(text, *, engine="auto", as_written=False, max_states=5_000_000, **settings):
    scenario = load_text(dedent(text), as_written=as_written)
    return check_scenario(scenario, pin(scenario, settings), CheckOptions(engine, max_states))


def check_file(path, *, engine="auto", as_written=False, **settings):
    scenario = load(path, as_written=as_written)
    return check_scenario(scenario, pin(scenario, settings), CheckOptions(engine))


def keys(report, *, notes=False):
    """The findings as a set of "code subject"."""
    return {f"{f.code} {f.subject}" for f in report.findings if notes or f.severity != "note"}


def finding(report, code, subject):
    (found,) = [f for f in report.findings if (f.code, f.subject) == (code, subject)]
    return found


def verdict(report, code, subject):
    (check,) = [c for c in report.checks if (c.code, c.subject) == (code, subject)]
    return check.verdict


def comes_back(path, ruling, code, subject, *, any_witness=True, **settings):
    """Asserts that the finding occurs without the ruling (or tuple of rulings), and returns it."""
    without = (ruling,) if isinstance(ruling, str) else ruling
    scenario = load(path, without=without)
    found = find(scenario, code, subject, pin(scenario, settings), any_witness=any_witness)
    assert found is not None, f"Without {ruling}, there is no {code} {subject}."
    return found


def command(*arguments, **options):
    """Runs the real command in a process of its own."""
    words = [sys.executable, "-m", "ruleslawyer", *map(str, arguments)]
    return subprocess.run(words, **{"capture_output": True, "text": True, "timeout": 600, **options}, check=False)
