"""Checking a proposed case against the rules, step by step."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleslawyer.core.declarations import Param, Setup
from ruleslawyer.core.statements import Choose
from ruleslawyer.core.types import Value
from ruleslawyer.interpreter.configuration import Choices, Configuration, StateValues
from ruleslawyer.interpreter.evaluate import holds, is_member
from ruleslawyer.interpreter.game import Game, LegalMove
from ruleslawyer.interpreter.questions import Case, Played, Query
from ruleslawyer.interpreter.rolling import roll
from ruleslawyer.interpreter.setups import Completed, Stage, Step, begin
from ruleslawyer.nodes import record
from ruleslawyer.values.dice import scripted
from ruleslawyer.values.distribution import Distribution, certain
from ruleslawyer.values.faults import DoesNotReplay, Fault, or_fault


class Taken(NamedTuple):
    step: Step
    values: tuple[Value, ...]


@record
class SetupReplay:
    """The steps that were taken, and then the end, the first step that the case leaves open, or a fault."""

    taken: tuple[Taken, ...]
    end: Stage | Fault


class Made(NamedTuple):
    option: LegalMove
    rolls: tuple[int, ...]
    before: StateValues
    after: StateValues | Fault


@record
class PlayReplay:
    game: Game
    made: tuple[Made, ...]
    end: StateValues | Fault


def check_settings(world: Configuration) -> None:
    for param in world.scenario.all(Param):
        if param.name in world.settings and not is_member(world.settings[param.name], param.type, world.frame()):
            raise DoesNotReplay(f"`{param.name}` is outside its type.")


def replay_setups(world: Configuration, setups: Sequence[Setup], choices: Choices) -> SetupReplay:
    """That an `if possible` had no legal value is a claim about all values, which the engine answers for."""
    taken: list[Taken] = []
    check_settings(world)
    try:
        stage = begin(world, setups)
        while isinstance(stage, Step):
            stage.chooser()
            if any(blank.slot not in choices for blank in stage.blanks):
                break
            values = tuple(choices[blank.slot] for blank in stage.blanks)
            taken.append(Taken(stage, values))
            _check_step(stage, values)
            stage = stage.after(values)
    except Fault as fault:
        return SetupReplay(tuple(taken), fault)
    return SetupReplay(tuple(taken), stage)


def _check_step(step: Step, values: tuple[Value, ...]) -> None:
    if not isinstance(step.line, Choose):
        if values not in step.rolls().weights:
            raise DoesNotReplay(f"The dice cannot give that value of `{step.blanks[0].name}`.")
    elif step.line.if_possible and values and all(value is None for value in values):
        return
    elif outside := step.outside_type(values):
        raise DoesNotReplay(f"`{outside.name}` is outside its type.")
    elif broken := step.broken(values):
        raise DoesNotReplay(f"The choice breaks `{broken.span.text}`.")


def completed_choices(world: Configuration, setups: Sequence[Setup], choices: Choices) -> Choices:
    end = replay_setups(world, setups, choices).end
    if not isinstance(end, Completed):
        raise DoesNotReplay("The setup is not completed.")
    return end.choices


def replay_play(world: Configuration, setups: Sequence[Setup], choices: Choices, trace: Sequence[Played]) -> PlayReplay:
    """A case is replayed to confirm it and again to word it, so it goes on from the last one that it begins with."""
    replay: PlayReplay
    start, done, replay = world.memo.get("replay", (None, (), None))
    if start != (tuple(setups), choices) or tuple(trace[: len(done)]) != done:
        game = Game(world, completed_choices(world, setups, choices))
        done, replay = (), PlayReplay(game, (), or_fault(game.first_state))
    if made := tuple(_made(replay.game, replay.end, trace, len(done))):
        replay = PlayReplay(replay.game, replay.made + made, made[-1].after)
    world.memo["replay"] = (tuple(setups), dict(choices)), tuple(trace), replay
    return replay


def _made(game: Game, state: StateValues | Fault, trace: Sequence[Played], done: int) -> Iterator[Made]:
    shared: dict[LegalMove, LegalMove] = {}  # A very long game makes the same few moves.
    for number, played in enumerate(trace[done:], start=done + 1):
        if isinstance(state, Fault):
            raise DoesNotReplay(f"Play cannot go on to `{played.move}`: {state.message}")
        option = game.offered(played.move, tuple(played.arguments), state)
        if option is None:
            raise DoesNotReplay(f"Move {number}, `{played.move}`, is not allowed then.")
        branch = game.branches(option, state, scripted(played.rolls))
        (after,) = branch
        if branch.rolls[after] != tuple(played.rolls):
            raise DoesNotReplay(f"Move {number}, `{played.move}`, has more rolls than it needs.")
        yield Made(shared.setdefault(option, option), played.rolls, state, after)
        state = after


def query_results(
    query: Query, world: Configuration, choices: Choices, arguments: Sequence[Value], state: StateValues = ()
) -> Distribution | None:
    """What the query gives in one case, or `None` if its arguments do not occur."""
    frame = world.frame(query.owner, dict(zip(query.parameters, arguments, strict=True)), choices, state)
    try:
        if not all(is_member(value, parameter.type, frame) for parameter, value in frame.variables.items()):
            return None
        return roll(query.value, frame) if holds(query.given, frame) else None
    except Fault as fault:
        return certain(fault)


def replay_query(query: Query, case: Case) -> Distribution:
    """What the query gives in the case, at the end of its trace if it has one."""
    choices = completed_choices(case.world, query.setups, case.choices)
    state = () if case.trace is None else replay_play(case.world, query.setups, choices, case.trace).end
    results = None if isinstance(state, Fault) else query_results(query, case.world, choices, case.arguments, state)
    if results is None:
        raise DoesNotReplay(f"The case does not occur for `{query.owner}`.")
    return results


def shows(query: Query, case: Case | None) -> Case | None:
    """The case, once it is seen to make the query true. No case stays no case."""
    if case is not None and True not in replay_query(query, case).weights:
        raise DoesNotReplay(f"The case that was proposed for `{query.owner}` does not show it.")
    return case
