"""`diff` reports a difference just where brute force sees one. RULESLAWYER_EXAMPLES tries more edits of each file."""

import os
import re
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from ruleslawyer.boards.board import Board
from ruleslawyer.checks.options import CheckOptions
from ruleslawyer.checks.queries import value_query
from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import play_reads, reads
from ruleslawyer.diff import play
from ruleslawyer.diff.scenarios import compare_scenarios
from ruleslawyer.equivalence import setups, values
from ruleslawyer.equivalence.effort import one_pair
from ruleslawyer.equivalence.seen import Both
from ruleslawyer.findings import Refusal
from ruleslawyer.interpreter.configurations import Pins
from ruleslawyer.interpreter.game import Game
from ruleslawyer.interpreter.replay import completed_choices, query_results, replay_play
from ruleslawyer.interpreter.values import parse_value
from ruleslawyer.typecheck.load import load_text
from tests.diff import brute_force
from tests.diff.witnesses import case_of, setups_of
from tests.generators.games import game
from tests.support import RELEASED

OWN = sorted((Path(__file__).parent / "scenarios").glob("*.rules"))
BUNDLED = sorted(RELEASED.glob("*.rules"))
COMPARISONS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "=="}
NOT_RELEASED = r'""".*?"""|"[^"\n]*"|#[^\n]*|^ *(?:cite|skip|always|never|possible|example) [^\n]*'


def edits(text):
    """Each as its line number, a description and the edited text."""
    code = re.sub(NOT_RELEASED, lambda found: re.sub(r"[^\n]", "_", found[0]), text, flags=re.S | re.M)
    replacements = [(found, str(int(found[0]) + 1)) for found in re.finditer(r"(?:\b|(?<=\bd)|(?<=\dd))\d+", code)]
    replacements += [(found, COMPARISONS[found[0]]) for found in re.finditer(r"[<>=!]=|<|(?<!-)>", code)]
    replacements += [(found, "") for found in re.finditer(r"^ +(?:(?:when|require) .*|.* -> .*)\n", code, re.M)]
    for found, replacement in sorted(replacements, key=lambda pair: pair[0].span()):
        place, written = f"{code.count(chr(10), 0, found.start()) + 1}:{found.start()}", found[0].strip()[:30]
        name = f"{place} {written} to {replacement or 'nothing'}"
        yield name, text[: found.start()] + replacement + text[found.end() :]


def examples(usual):
    return int(os.environ.get("RULESLAWYER_EXAMPLES", usual))


def mutants(paths, sample):
    for path in paths:
        every = list(edits(path.read_text(encoding="utf-8")))
        for name, text in Random(path.name).sample(every, min(examples(sample), len(every))):
            yield pytest.param(path.read_text(encoding="utf-8"), text, path, id=f"{path.stem} {name}")


def check_mutant(original, text, path, options):
    old = load_text(original, str(path))
    try:
        new = load_text(text, str(path))
    except Refusal:
        pytest.skip("The edited file does not load.")
    drawn = [each.board for each in old.all(d.BoardDef) if isinstance(each.board, Board)]
    pins = Pins(boards=tuple(drawn[:1]) or None)
    seen, too_large = brute_force.differing(old, new, pins)
    changes = compare_scenarios(old, new, Both(pins, pins), options).changes
    reported = {change.subject: change for change in changes if change.kind not in ("odds", "unknown")}
    for change in reported.values():
        assert_replays(change, old, new)
    if too_large and not seen:
        pytest.skip(f"Brute force cannot list {', '.join(sorted(too_large))}.")
    assert bool(reported) == bool(seen), (seen, [change.message for change in changes])
    assert seen or not changes
    assert not reported or not all(change.is_beyond for change in reported.values())
    if not any(isinstance(new.by_name.get(name), d.Setup) or name == "<worlds>" for name in seen | too_large):
        valued = {each.name for each in new.declarations if isinstance(each, brute_force.VALUED | d.Route)}
        valued = {name for name in valued - too_large if not reads(new, new.by_name[name]).state}
        assert reported.keys() & valued == seen & valued


def assert_replays(change, old, new):
    declared = new.by_name.get(change.subject)
    if (
        declared is None
        or isinstance(declared, d.BoardDef | d.Param | d.Assumption)
        or "has other entries" in change.message
    ):
        return
    witness = change.witness
    if change.is_beyond:
        shown(change, case_of(new, witness))
        return
    cases = [case_of(scenario, witness) for scenario in (old, new)]
    if witness.trace:
        # The same moves lead to the same position, but an edit may add or take away a throw of dice on the way.
        steps = [[replace(step, rolls=()) for step in one.trace] for one in (change.old_witness, witness)]
        assert steps[0] == steps[1]
        cases[0] = case_of(old, change.old_witness)
    if isinstance(declared, d.Setup):
        chains = [reads(side, side.by_name[declared.name], *setups_of(side, witness)).setups for side in (old, new)]
        worlds = Both(cases[0].world, cases[1].world)
        comparison = setups.SetupComparison(one_pair(worlds), Both(*chains), CheckOptions())
        assert comparison.along(worlds, {**cases[1].choices, **dict(witness.example.rival)})
    else:
        before, after = (shown(change, case) for case in cases)
        assert before != after, change.message


def shown(change, case):
    """What the interpreter makes of the witness on one side. Raises if it does not replay there."""
    scenario, witness = case.world.scenario, change.witness
    declared = scenario.by_name[change.subject]
    if case.trace is not None:
        replay = replay_play(
            case.world, play_reads(scenario, setups_of(scenario, witness)).setups, case.choices, case.trace
        )
        if isinstance(declared, brute_force.VALUED):
            return brute_force.results_of(declared, replay.game, replay.end)
        return replay.end if isinstance(declared, d.State) else brute_force.position(replay.game, replay.end)
    choices = completed_choices(
        case.world, reads(scenario, declared, *setups_of(scenario, witness)).setups, case.choices
    )
    if isinstance(declared, d.Route):
        return brute_force.results_of(declared, Game(case.world, choices))
    query = value_query(scenario, declared)
    arguments = [
        None if (given := witness.values[each.name]) is None else parse_value(given, each.type, case.world)
        for each in query.parameters
    ]
    results = query_results(query, case.world, choices, arguments)
    return results and results.chances()


@pytest.fixture(autouse=True)
def _without_the_odds_of_the_game(monkeypatch):
    monkeypatch.setattr("ruleslawyer.diff.scenarios.odds_changes", lambda *_: ([], []))


@pytest.mark.parametrize(("original", "text", "path"), list(mutants(OWN, 8)))
def test_an_edit_to_a_small_scenario(original, text, path):
    check_mutant(original, text, path, CheckOptions())


@pytest.mark.slow
@pytest.mark.parametrize(("original", "text", "path"), list(mutants(OWN, 8)))
def test_the_same_by_the_solver_and_the_fast_search(original, text, path, monkeypatch):
    for module, limit in ((values, "QUICK_CASES"), (setups, "QUICK_CASES"), (play, "QUICK_STATES")):
        monkeypatch.setattr(module, limit, 0)
    check_mutant(original, text, path, CheckOptions("z3"))


@pytest.mark.slow
@pytest.mark.parametrize(("original", "text", "path"), list(mutants(BUNDLED, 3)))
def test_an_edit_to_a_bundled_scenario(original, text, path):
    check_mutant(original, text, path, CheckOptions(max_states=200_000))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(examples(15)))
def test_an_edit_to_a_generated_game(seed, monkeypatch):
    monkeypatch.setattr(brute_force, "MOST_CASES", 500)
    original = game(seed)
    _, text = Random(seed).choice(list(edits(original)))
    check_mutant(original, text, "game.rules", CheckOptions(max_states=5_000))


def test_there_are_enough_edits_of_each_kind():
    names = [name for path in (*OWN, *BUNDLED) for name, _ in edits(path.read_text(encoding="utf-8"))]
    assert len(names) >= 200
    for kind in (r" \d+ to \d+$", " > to >=$", " -> .* to nothing$", " when .* to nothing$"):
        assert any(re.search(kind, name) for name in names), kind
