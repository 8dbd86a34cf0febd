"""Small files in cases/ whose first lines say what the commands must report.

# expect: CODE SUBJECT             every error and warning, and notes that must appear; or `nothing`
# expect-as-written: CODE SUBJECT  the same with --as-written
# absent: CODE SUBJECT             a note that must not appear
# witness: CODE SUBJECT TEST       a Python test of the witness's values and `trace`
# odds: EXPR => VALUE CHANCE       one entry of a distribution
# result: KEY FIELD CHANCE         one figure of the game's odds
# states: N                        how many states play can reach
# board: NAME KEY N                one figure of a board; a list counts as its length
# refuse: CODE LINE                status 2, with that finding
# large: WHY                       too large, or too continuous, for --engine explore

A prose file has its findings beside it in NAME.expect, as `CODE LINE` or `nothing`.
"""

import json
import re
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

from ruleslawyer.cli.main import run

CASES = Path(__file__).parent / "cases"
RULES = sorted(CASES.glob("*/*.rules"))
TEXTS = sorted(path for path in CASES.glob("prose/*") if path.suffix != ".expect")


def name_of(path):
    return f"{path.parent.name}/{path.stem}"


def stated(path, key):
    return re.findall(rf"^# {key}: (.*)$", path.read_text(encoding="utf-8"), re.MULTILINE)


@pytest.fixture
def ask(capsys, monkeypatch):
    monkeypatch.setenv("RULESLAWYER_DEBUG", "1")

    @cache
    def status_and_report(*arguments):
        status = run([*map(str, arguments), "--format", "json"])
        printed = capsys.readouterr()
        assert printed.out, printed.err
        return status, json.loads(printed.out)

    return status_and_report


def exact(value):
    if isinstance(value, list):
        return [exact(item) for item in value]
    return Fraction(value) if isinstance(value, str) and re.fullmatch(r"-?\d+(/\d+)?", value) else value


def assert_findings(wanted, status, report, key="subject"):
    wanted = set(wanted) - {"nothing"}
    severities = {f"{found['code']} {found.get(key)}": found["severity"] for found in report["findings"]}
    serious = {name for name, severity in severities.items() if severity != "note"}
    assert serious | (wanted & severities.keys()) == wanted, [found["message"] for found in report["findings"]]
    assert status == int(bool(serious))


def assert_check(ask, path, engine):
    check = ("check", path, "--engine", engine, "--jobs", "1")
    for key, flags in ("expect", ()), ("expect-as-written", ("--as-written",)):
        if wanted := stated(path, key):
            assert_findings(wanted, *ask(*check, *flags))
    status, report = ask(*check)
    findings = {f"{found['code']} {found.get('subject')}": found for found in report["findings"]}
    assert not findings.keys() & set(stated(path, "absent"))
    for line in stated(path, "witness"):
        code, subject, test = line.split(maxsplit=2)
        witness = findings[f"{code} {subject}"]["witness"]
        values = {name: exact(value) for name, value in witness["values"].items()}
        assert eval(test, {**values, "values": values, "trace": witness.get("trace", [])}), witness
    for line in stated(path, "refuse"):
        assert line in [f"{found['code']} {found['line']}" for found in report["findings"]]
        assert status == 2


@pytest.mark.parametrize("path", RULES, ids=name_of)
def test_rules(ask, path):
    assert_check(ask, path, "auto")
    for line in stated(path, "odds"):
        expression, entry = line.split(" => ")
        value, chance = entry.split()
        assert ask("odds", path, "--of", expression)[1]["distribution"].get(value, "0") == chance, line
    for line in stated(path, "result"):
        key, field, chance = line.split()
        assert ask("odds", path)[1]["results"][key][field] == chance, line
    for line in stated(path, "states"):
        assert ask("odds", path)[1]["states"] == int(line)
    for line in stated(path, "board"):
        name, key, number = line.split()
        (figure,) = [board[key] for board in ask("board", path)[1]["boards"] if board["name"] == name]
        assert (len(figure) if isinstance(figure, list) else figure) == int(number), line


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "engine"),
    [
        pytest.param(path, engine, id=f"{name_of(path)}-{engine}")
        for path in RULES
        for engine in (["z3"] if stated(path, "large") else ["z3", "explore"])
        if not stated(path, "refuse")
    ],
)
def test_each_engine_agrees(ask, path, engine):
    assert_check(ask, path, engine)


@pytest.mark.parametrize("path", TEXTS, ids=name_of)
def test_prose(ask, path):
    wanted = path.with_suffix(".expect").read_text(encoding="utf-8").splitlines()
    assert_findings(wanted, *ask("check", path, "--jobs", "1"), key="line")
