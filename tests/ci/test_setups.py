"""The hooks, the action and the samples of docs/ci.md."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.project.support import GAP, SOUND
from tests.support import ROOT

SAMPLES = dict(re.findall(r"```yaml\n# (\S+)\n(.*?)```", (ROOT / "docs/ci.md").read_text(encoding="utf-8"), re.DOTALL))
ACTION = (ROOT / "action.yml").read_text(encoding="utf-8")
CITING = f'source "story.md"\nquote "The ford is slippery"\n{SOUND}'


def run(*words, **environment):
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.run(words, env=os.environ | environment, timeout=1800, check=False, **output)


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed.")
def test_the_sample_workflows_pass_actionlint(project):
    """With the action in the same repository, its inputs and outputs are checked too."""
    workflows = {name: text for name, text in SAMPLES.items() if name.startswith(".github/")}
    project.commit({name: text.replace("OWNER/ruleslawyer@VERSION", "./action") for name, text in workflows.items()})
    project.write({"action/action.yml": ACTION})
    linted = run("actionlint")
    assert len(workflows) == 2 and linted.returncode == 0, linted.stdout
    project.edit("action/action.yml", "  against:", "  versus:")
    assert run("actionlint").returncode == 1


@pytest.mark.slow
def test_the_script_of_the_action(project, tmp_path):
    name = "my rules/$(touch x); a.rules"
    project.commit({name: SOUND, "other.rules": "table\n", "ruleslawyer.py": "raise SystemExit(9)\n"})
    project.write({name: GAP})
    files = {key: str(tmp_path / key) for key in ("GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT", "SARIF")}
    inputs = {"PYTHON": sys.executable, "PATHS": f"{name}\n", "AGAINST": "HEAD", "RUNNER_TEMP": str(tmp_path), **files}
    script = ("bash", "-eo", "pipefail", "-c", yaml.safe_load(ACTION)["runs"]["steps"][-1]["run"])
    ran = run(*script, OPTIONS="--jobs 1", **inputs)
    assert ran.returncode == 1 and ran.stdout.startswith(f"::error file={name},line=1"), ran.stdout
    summary, output, sarif = (Path(file).read_text(encoding="utf-8") for file in files.values())
    assert "On a roll of 5" in summary and '"ruleId": "gap"' in sarif and not (project.top / "x").exists()
    assert summary.startswith("## Rules check")
    assert summary.endswith(Path(output.strip().removeprefix("comment=")).read_text(encoding="utf-8"))
    assert run(*script, OPTIONS="--ignore gap", **inputs | {"SARIF": ""}).returncode == 0
    assert run(*script, OPTIONS="--ignore gap", **inputs | {"SARIF": "", "AGAINST": "nowhere"}).returncode == 2


@pytest.mark.slow
def test_the_script_for_gitlab(project):
    project.commit({"a.rules": SOUND})
    project.write({"a.rules": GAP})
    (job,) = yaml.safe_load(SAMPLES[".gitlab-ci.yml"]).values()
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    assert (
        run("bash", "-ec", "\n".join(job["script"]), PATH=path, CI_MERGE_REQUEST_DIFF_BASE_SHA="HEAD").returncode == 1
    )
    assert "On a roll of 5" in Path(job["artifacts"]["paths"][0]).read_text(encoding="utf-8")
    assert "<failure" in Path(job["artifacts"]["reports"]["junit"]).read_text(encoding="utf-8")


@pytest.mark.slow
def test_pre_commit_installs_and_runs_the_hooks(project, tmp_path):
    """Only the text is edited, and that breaks a rules file."""
    copy = tmp_path / "ruleslawyer"
    not_installed = shutil.ignore_patterns(".*", "tests", "build", "__pycache__", "*.egg-info")
    shutil.copytree(ROOT, copy, ignore=not_installed)
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", copy)
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-q", "-m", "Copy"]):
        project.git("-C", str(copy), *words)
    project.commit({"a.rules": CITING, "story.md": "# The ford\n\nThe ford is slippery.\n"})
    project.edit("story.md", "slippery", "dry")
    project.git("add", "-A")
    ran = run(
        sys.executable,
        "-m",
        "pre_commit",
        "try-repo",
        str(copy),
        PRE_COMMIT_HOME=str(tmp_path / "home"),
        PIP_NO_COMPILE="0",
    )
    assert ran.returncode == 1 and len(re.findall(r"ruleslawyer (check|diff)\.+Failed", ran.stdout)) == 2, ran.stdout
    assert "\nerror[broken-citation]" in ran.stdout and "\nnew error[broken-citation]" in ran.stdout, ran.stdout
    (sample,) = yaml.safe_load(SAMPLES[".pre-commit-config.yaml"])["repos"][0]["hooks"]
    assert f"hook id: {sample['id']}\n" in ran.stdout


def test_the_workflows_suit_private_repositories_and_current_runners():
    full = SAMPLES[".github/workflows/rules-in-full.yml"]
    assert yaml.safe_load(full)["permissions"]["actions"] == "read"
    assert "--edit-last" not in full and full.count("<!-- ruleslawyer -->") == 2
    used = re.findall(r"actions/(checkout|setup-python)@v(\d+)", ACTION + "".join(SAMPLES.values()))
    assert used and all(int(version) >= {"checkout": 5, "setup-python": 6}[name] for name, version in used)
