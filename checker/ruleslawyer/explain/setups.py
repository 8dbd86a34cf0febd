"""The findings of setups and routes."""

from ruleslawyer.core.declarations import Route, written_name
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.statements import Choose
from ruleslawyer.english import listed
from ruleslawyer.evidence import kinds as k
from ruleslawyer.evidence.example import Example
from ruleslawyer.explain.witness import frame_after, witness_for
from ruleslawyer.findings import Finding, Label
from ruleslawyer.interpreter.cases import case_of, setups_of
from ruleslawyer.interpreter.evaluate import evaluate
from ruleslawyer.interpreter.names import choice_text
from ruleslawyer.interpreter.replay import SetupReplay, replay_setups
from ruleslawyer.interpreter.setups import Step
from ruleslawyer.interpreter.tiles import allowed_tiles, board_of

_MOST_TILES_NAMED = 8


def _replayed(example: Example, scenario: Scenario) -> SetupReplay:
    case = case_of(scenario, example)
    return replay_setups(case.world, setups_of(scenario, example), case.choices)


def impossible(evidence: k.ImpossibleSetup, scenario: Scenario) -> Finding:
    # Options may each have a setup of that name.
    named = [each for each in scenario.written if evidence.setup in (each.name, written_name(each.name))]
    end, requirements = evidence.dead_end, evidence.requirements
    setup = next((each for each in named if end and each.extent.start <= end.start < each.extent.end), named[0])
    tests = listed(f"`{' '.join(test.text.split())}`" for _, test in requirements)
    none = "there is nothing to choose from" if setup.name in scenario.by_name else "every way comes to a dead end"
    cause = {0: none, 1: f"nothing meets {tests}"}.get(len(requirements), f"{tests} cannot hold together")
    return Finding(
        "impossible-setup",
        evidence.setup,
        f"`{evidence.setup}` cannot be completed: {cause}.",
        setup.span,
        related=tuple(Label(line, "this cannot be met") for line, _ in requirements[:1])
        + tuple(Label(line, "together with this") for line, _ in requirements[1:]),
        witness=witness_for(evidence.example, scenario),
        mend="Ease a requirement, or say with an `assume` what the setup needs. Until then, the rules that depend "
        "on this setup are not checked.",
    )


def blocked(evidence: k.BlockedSetup, scenario: Scenario) -> Finding:
    step = _replayed(evidence.example, scenario).end
    assert isinstance(step, Step) and isinstance(step.line, Choose)
    names = listed(blank.name for blank in step.blanks)
    if len(step.blanks) > len(step.line.targets):
        names = listed(target.name for target in step.line.targets)
    return Finding(
        "blocked-setup",
        evidence.example.setups[-1],
        f"An earlier choice or roll can leave no legal way to choose {names}.",
        step.line.span,
        "this can be left with no legal value",
        tuple(Label(line.span, "") for line in step.line.requires),
        witness_for(evidence.example, scenario, ending=[f"Now there is no legal way to choose {names}."]),
        "Restrict the earlier choice, ease this one, or add `if possible` and say what happens without it.",
    )


def open_choice(evidence: k.OpenChoice, scenario: Scenario) -> Finding:
    example, rival = evidence.example, dict(evidence.example.rival)
    steps = (step for step, _ in _replayed(example, scenario).taken)
    step = next(step for step in steps if any(blank.slot in rival for blank in step.blanks))
    assert isinstance(step.line, Choose)
    ending = f"It could as well have {choice_text(step, [rival[blank.slot] for blank in step.blanks])}."
    return Finding(
        "undecided",
        example.setups[-1],
        f"There can be more than one way to choose {listed(t.name for t in step.line.targets)}, and nobody is "
        "named to make the choice.",
        step.line.span,
        "who chooses?",
        witness=witness_for(example, scenario, ending=[ending]),
        mend="Add `by` and a player, or `at random`, or a requirement that leaves just one way.",
    )


def no_route(evidence: k.NoRoute, scenario: Scenario) -> Finding:
    route = scenario.get(Route, evidence.route)
    frame = frame_after(evidence.example, scenario, route.name)
    tiles, allowed = board_of(frame).tiles, allowed_tiles(route.via, route.span, frame)
    barred = [name for tile, name in enumerate(tiles) if allowed is not None and tile not in allowed]
    because = f", since it may not use {listed(barred, 'or')}" if 0 < len(barred) <= _MOST_TILES_NAMED else ""
    start, goal = (tiles[evaluate(end, frame)] for end in (route.start, route.goal))
    return Finding(
        "no-route",
        route.name,
        f"A legal setup can leave `{route.name}` with no way from its start to its goal.",
        route.span,
        witness=witness_for(evidence.example, scenario, ending=[f"No way leads from {start} to {goal}{because}."]),
        mend="Have the setup require that the ends are `connected`, or rule such boards out with an `assume`.",
    )
