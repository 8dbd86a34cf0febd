"""What version 0.1.0 gave must still be given. `calls.json` and `findings.json` are its answers.

One differs on purpose: `play --games` gave status 0 even when a game met a fault.
"""

import inspect
import json
import shlex
import shutil
from pathlib import Path

import pytest

import ruleslawyer

HERE = Path(__file__).parent
CALLS = json.loads((HERE / "calls.json").read_text())
FINDINGS = json.loads((HERE / "findings.json").read_text())
NEW_NOTES = [("unused", name) for name in ("target_token", "first_placer", "ambushers", "pairs")]
"""`unused` now covers setup variables too."""
QUICK = ("last-ferry.md", "last-ferry.md --as-written", "heist-ammo-stash.rules", "stealth-raid.rules")


def keys(data, path=""):
    if isinstance(data, list):
        return {key for item in data for key in keys(item, path)}
    if isinstance(data, dict):
        return {key for name, value in data.items() for key in (path + name, *keys(value, f"{path}{name}."))}
    return set()


@pytest.mark.parametrize("call", CALLS)
def test_a_call_keeps_its_status_and_its_keys(call, project):
    """Between them, the calls have every command and every option."""
    shutil.copytree(HERE / "project", project.top, dirs_exist_ok=True)
    ran = project.run(*shlex.split(call))
    assert ran.status == CALLS[call]["status"] and "No such option" not in ran.err, ran
    assert not CALLS[call]["keys"] or set(CALLS[call]["keys"]) <= keys(ran.json)


@pytest.mark.parametrize("call", [c if c in QUICK else pytest.param(c, marks=pytest.mark.slow) for c in FINDINGS])
def test_a_scenario_keeps_its_findings_and_their_ids(call, project):
    shutil.copytree(HERE / "rules", project.top, dirs_exist_ok=True)
    report = project.check(*call.split(), "--jobs", 1).json
    for kind, promised in FINDINGS[call].items():
        found = [each for each in report[kind] if (each["code"], each["subject"]) not in NEW_NOTES]
        assert sorted(f"{each['code']} {each['subject']} {each['id']}" for each in found) == promised


def test_the_library_keeps_its_names_and_keywords():
    shared = ["as_written", "settings", "board", "sources"]
    promised = {
        "check": ["paths", *shared, "max_states", "timeout"],
        "load": ["path", *shared],
        "odds": ["scenario", "of", "max_states", "timeout"],
        "Game": ["scenario", "seed", "setup"],
        "Move": ["name", "arguments", "kind", "by", "wording"],
        "Report": ["findings", "checks", "accepted", "files"],
        "Finding": ["code", "subject", "message", "span", "label", "related", "witness", "mend"],
        "Witness": ["values", "trace", "story"],
        "TraceStep": ["move", "arguments", "by", "rolls", "changes"],
        "Check": ["code", "subject", "verdict", "engine", "file"],
        "Refusal": ["findings"],
        "Scenario": [],
    }
    assert set(promised) <= set(ruleslawyer.__all__)
    for name, wanted in promised.items():
        assert list(inspect.signature(getattr(ruleslawyer, name)).parameters)[: len(wanted)] == wanted


def test_the_library_keeps_its_answers():
    folder = HERE / "project"
    given = {"as_written": True, "settings": {"lives": 1}, "board": folder / "bend.map", "sources": [folder / "texts"]}
    report = ruleslawyer.check(folder / "duel.rules", **given, max_states=9_999, timeout=500)
    (stuck,) = [finding for finding in report.findings if finding.code == "no-result"]
    assert (report.status, stuck.severity, stuck.subject, Path(stuck.file).name) == (1, "error", "game", "duel.rules")
    duel = ruleslawyer.load(folder / "duel.rules", **given)
    assert ruleslawyer.odds(duel)["results"]["red"]["random"] == "5/9"
    assert ruleslawyer.odds(duel, of="hits")["distribution"]["true"] == "1/3"
    game = ruleslawyer.Game(duel, seed=1)
    assert (duel.title, game.values["lives"], game.legal_moves()[0].by) == ("Duel", 1, "red")
    for step in stuck.witness.trace:
        game = game.apply(ruleslawyer.Move(step.move, step.arguments), step.rolls)
    assert (game.outcome, game.fault.code, game.state["shots"], game.rolls) == ("none", "no-result", 2, step.rolls)
    with pytest.raises(ruleslawyer.Refusal):
        ruleslawyer.load(folder / "missing.rules")


def test_the_library_keeps_its_attributes():
    promised = {
        "Report": "findings accepted checks status",
        "Finding": "code severity subject message mend file line column witness",
        "Witness": "values trace story",
        "TraceStep": "move arguments by rolls changes",
        "Check": "code subject verdict engine file",
        "Game": "values state legal_moves apply rolls outcome fault",
        "Move": "name arguments kind by wording",
    }
    folder = HERE / "project"
    report = ruleslawyer.check(folder / "duel.rules", as_written=True, sources=[folder / "texts"])
    game = ruleslawyer.Game(ruleslawyer.load(folder / "loot.rules"))
    witness = next(finding.witness for finding in report.findings if finding.code == "no-result")
    things = report, report.findings[0], witness, witness.trace[0], report.checks[0], game, game.legal_moves()[0]
    for thing, (kind, names) in zip(things, promised.items(), strict=True):
        assert isinstance(thing, getattr(ruleslawyer, kind))
        assert [name for name in names.split() if not hasattr(thing, name)] == []
