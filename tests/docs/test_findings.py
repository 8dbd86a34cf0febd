import json
import re

import pytest

from ruleslawyer.cli.main import run
from ruleslawyer.findings import SEVERITIES
from ruleslawyer.project.selection import ONLY_IF_SELECTED
from ruleslawyer.reports.explanations import explanation, explanations


def test_every_code_is_explained_with_its_severity():
    assert set(explanations()) == set(SEVERITIES)
    for code, severity in SEVERITIES.items():
        assert re.match(rf"An? {severity}: ", explanation(code).text)


@pytest.mark.parametrize("code", [code for code in SEVERITIES if code != "not-read"])  # its example would be a PDF
def test_the_example_gives_its_finding_and_no_other_fault(code, tmp_path, monkeypatch, capsys):
    blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```", explanation(code).text, re.MULTILINE | re.DOTALL))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "raid.rules").write_text(blocks.get("rules", ""))
    if code == "changed-source":
        (tmp_path / "raid.md").write_text(blocks["markdown"].replace("rider", "scout"))
        assert run(["confirm", "raid.rules"]) == 0
        capsys.readouterr()
    (tmp_path / "raid.md").write_text(blocks.get("markdown", ""))
    select = ["--select", code] if code in ONLY_IF_SELECTED else []
    run(["check", "raid.rules" if "rules" in blocks else "raid.md", "--format", "json", "--jobs", "1", *select])
    found = json.loads(capsys.readouterr().out)["findings"]
    assert {finding["code"] for finding in found if finding["severity"] != "note" or finding["code"] == code} == {code}


def test_explain_prints_the_entry(capsys):
    assert run(["explain", "error[gap]:"]) == 0
    assert "table weather on d6:" in capsys.readouterr().out
    assert run(["explain", "language"]) == 0
    assert "use library" in capsys.readouterr().out
    assert run(["explain", "gapp"]) == 2
    assert "Did you mean `gap`?" in capsys.readouterr().err
