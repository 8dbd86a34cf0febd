import re

import pytest

from ruleslawyer.checks.run import find
from ruleslawyer.cli.main import run
from ruleslawyer.core.declarations import Param
from ruleslawyer.interpreter.pinning import pin
from ruleslawyer.service.bundled import bundled
from ruleslawyer.typecheck.load import load, load_text
from tests.support import check_file, check_text, keys


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("name", "title"), [("night-raid", "Night raid"), ('the "big" {one}', "The big one"), ("ß/été.rules", "Été")]
)
def test_a_new_scenario_is_clean(name, title, folder):
    assert run(["new", name]) == 0
    (path,) = folder.rglob("*.rules")
    assert load(path).title == title
    assert not check_file(path).findings


def test_the_edits_that_a_new_scenario_suggests_give_findings(folder):
    run(["new", "raid"])
    text = (folder / "raid.rules").read_text()
    assert keys(check_text(text.replace("    4    -> 1\n", ""))) == {"gap fortune"}
    assert keys(check_text(text.replace("    when relics < relics_needed\n", ""))) == {"two-results hoard"}


@pytest.mark.parametrize(
    ("kind", "old", "new", "found"),
    [
        ("hold-objectives", r" ties draw\n$", "", "tie most_points"),
        ("carry-loot", r'"A model that is removed.*?m.place', "", "left-behind Sack"),
        ("escort", r'"Otherwise.*', "", "no-result game"),
        ("break-through", r">= ceil\(mustered / 2\)", ">= half(mustered)", "ambiguous broken_through.half"),
        ("last-one-standing", r" ties draw\n$", "", "tie time_up"),
    ],
)
def test_a_starter_plays_cleanly_and_the_edit_that_it_suggests_gives_a_finding(kind, old, new, found, folder):
    assert run(["new", "raid", "--kind", kind]) == run(["play", "raid.rules", "--games", "20"]) == 0
    edited = load_text(re.sub(old, new, (folder / "raid.rules").read_text(), flags=re.DOTALL))
    sizes = {param.name: 1 + 2 * ("attacker" in param.name) for param in edited.all(Param)}
    assert find(edited, *found.split(), pin(edited, sizes), any_witness=True)


@pytest.mark.parametrize("arguments", [["new", "heist"], ["examples", "heist"], ["examples", "--all"]])
def test_nothing_is_overwritten(arguments, folder):
    (folder / "heist.rules").write_text("mine")
    assert run(arguments) == 2
    assert [path.read_text() for path in folder.iterdir()] == ["mine"]


@pytest.mark.parametrize("name", bundled())
def test_a_copied_example_loads_by_itself(name, folder):
    assert run(["examples", name, "--to", "here"]) == 0
    (path,) = folder.rglob(bundled()[name].path.name)
    assert load(path).title == bundled()[name].title


def test_examples_are_listed_with_their_titles(capsys):
    assert run(["examples"]) == 0
    assert "The Heist" in capsys.readouterr().out
