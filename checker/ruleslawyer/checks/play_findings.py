"""The findings of play, each from a case that is replayed to see that it shows it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile

from ruleslawyer.checks.context import FAULT_CODES
from ruleslawyer.checks.faults import fault_finding
from ruleslawyer.core.declarations import Move, Outcome, Setup
from ruleslawyer.core.types import EnumType
from ruleslawyer.english import capitalized, listed
from ruleslawyer.findings import Finding, Label, Witness
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.faults import DoesNotReplay, Fault
from ruleslawyer.interpreter.game import DecisionPoint, Holding
from ruleslawyer.interpreter.questions import Case, Goal, Played
from ruleslawyer.interpreter.replay import Made, replay_play
from ruleslawyer.interpreter.witness import call_text, move_story, player_name, result_clause, winner_names, witness_of


def _turn_after(case: Case, setups: Sequence[Setup]) -> DecisionPoint:
    replay = replay_play(case.world, setups, case.choices, case.trace or ())
    return DecisionPoint(fault=replay.end) if isinstance(replay.end, Fault) else replay.game.turn(replay.end)


def _not_shown(goal: Goal) -> DoesNotReplay:
    return DoesNotReplay(f"The case that was proposed for {' '.join(goal)} does not show it.")


def confirm_happens(name: str, case: Case, setups: Sequence[Setup]) -> None:
    turn = _turn_after(case, setups)
    if name not in [option.move.name for option in turn.options] + [held.outcome.name for held in turn.outcomes]:
        raise _not_shown(("happens", name))


def never_happens(declaration: Move | Outcome) -> Finding:
    kind = declaration.kind if isinstance(declaration, Move) else "outcome"
    first = "a rule or an outcome always comes first" if isinstance(declaration, Move) else "the game is over by then"
    return Finding(
        "unreachable",
        declaration.name,
        f"The {kind} `{declaration.name}` can never happen.",
        declaration.span,
        related=tuple(Label(line.span, "") for line in declaration.when),
        mend=f"Check whether its conditions can hold together, and whether {first}.",
    )


def play_finding(goal: Goal, case: Case, setups: Sequence[Setup], loop: Sequence[Played]) -> Finding:
    turn, code = _turn_after(case, setups), goal[0]
    if code in FAULT_CODES:
        if turn.fault is None or turn.fault.key != goal:
            raise _not_shown(goal)
        witness = witness_of(case, setups)
        return fault_finding(turn.fault, replace(witness, values={**turn.fault.values, **witness.values}))
    if code in ("no-result", "two-results"):
        if turn.problem != goal:
            raise _not_shown(goal)
        return (_no_result if code == "no-result" else _two_results)(case, setups, turn)
    if code == "undecided":
        if len(turn.options) < 2 or (turn.options[0].move.kind, turn.options[0].move.name) != ("rule", goal[1]):
            raise _not_shown(goal)
        return _undecided(case, setups, turn)
    if not turn.options:
        raise _not_shown(goal)
    return _unending(goal, case, setups, loop)


def _held_text(held: Holding, world: Configuration) -> str:
    return call_text(held.outcome.name, held.outcome.parameters, held.arguments, world)


def _no_result(case: Case, setups: Sequence[Setup], turn: DecisionPoint) -> Finding:
    if not turn.outcomes:
        return Finding(
            "no-result",
            "game",
            "Play can come to a stop in which nobody can move and no outcome gives a result.",
            case.world.scenario.span,
            witness=witness_of(case, setups, ending=["Now nothing can happen, and nobody has won."]),
            mend="Add an outcome for this case, such as one with `at end`, or a move that lets play go on.",
        )
    outcome = turn.outcomes[0].outcome
    ending = f"Now {_held_text(turn.outcomes[0], case.world)} ends the game, and nothing says who has won."
    return Finding(
        "no-result",
        outcome.name,
        f"The game can end by `{outcome.name}` with no winner and no draw.",
        outcome.span,
        "the game stops here",
        witness=witness_of(case, setups, ending=[ending]),
        mend="Add an `at end` outcome that gives this case a winner or a draw.",
    )


def _two_results(case: Case, setups: Sequence[Setup], turn: DecisionPoint) -> Finding:
    world, giving = case.world, [held for held in turn.outcomes if held.result is not None]
    winners = [winner_names(result, world) for result in turn.results if result != "draw"]
    if "draw" in turn.results:
        message = f"The same game can be a draw and a win for {listed(winners)}."
    else:
        message = capitalized(f"{listed(winners)} can {'both' if len(winners) == 2 else 'all'} win the same game.")
    results: dict[Outcome, list[str]] = {}
    for held in giving:
        results.setdefault(held.outcome, []).append(result_clause(held.result, world))
    first, *others = (Label(outcome.span, f"{listed(dict.fromkeys(texts))} here") for outcome, texts in results.items())
    ending = listed(f"{result_clause(held.result, world)} by {_held_text(held, world)}" for held in giving)
    return Finding(
        "two-results",
        giving[0].outcome.name,
        message,
        first.span,
        first.text,
        tuple(others),
        witness_of(case, setups, ending=[f"Now {ending}."]),
        "Say which comes first, with a ruling that amends one of them."
        if others
        else "Say what happens when several players meet it at once.",
    )


def _undecided(case: Case, setups: Sequence[Setup], turn: DecisionPoint) -> Finding:
    first, *others = dict.fromkeys(option.move for option in turn.options)
    calls = listed(call_text(o.move.name, o.move.parameters, o.arguments, case.world) for o in turn.options)
    names = listed(f"`{move.name}`" for move in (first, *others))
    when = "Now" if case.trace else "At the start"
    what = f"The rules {names} can apply at once" if others else f"The rule {names} can apply in several ways at once"
    return Finding(
        "undecided",
        first.name,
        f"{what}. The order matters, and nobody is named to choose it.",
        first.span,
        "this applies",
        tuple(Label(move.span, "and so does this") for move in others),
        witness_of(case, setups, ending=[f"{when} {calls} apply, and what comes of it depends on which goes first."]),
        "Give them an order with `when` lines, or make it an action, so that a player chooses.",
    )


def _looped(case: Case, setups: Sequence[Setup], loop: Sequence[Played]) -> Sequence[Made]:
    trace = case.trace or ()
    made = replay_play(case.world, setups, case.choices, (*trace, *loop)).made[len(trace) :]
    if made and made[-1].after not in [move.before for move in made]:
        raise DoesNotReplay("The moves that were proposed as a circle do not come back.")
    return made


def _circle_witness(case: Case, setups: Sequence[Setup], made: Sequence[Made], opening: str) -> Witness:
    opening = f"From {'here' if case.trace else 'the start'}, {opening}"
    if not made:
        return witness_of(case, setups, ending=[f"{opening}."])
    start = len(case.trace or ()) + 1
    again = next(number for number, move in enumerate(made, start) if move.before == made[-1].after)
    moves = [f"{number}. {move_story(move, case.world)}" for number, move in enumerate(made, start)]
    return witness_of(case, setups, ending=[f"{opening}:", *moves, f"All is now as it was before move {again}."])


def _unending(goal: Goal, case: Case, setups: Sequence[Setup], loop: Sequence[Played]) -> Finding:
    code, subject = goal
    scenario, made = case.world.scenario, _looped(case, setups, loop)
    player = subject if isinstance(scenario.players, EnumType) else f"player {subject}"
    message, opening, mend = {
        "endless": (
            "Play can reach a point from which the game can never end.",
            "it never stops, whatever anyone does",
            "Add an outcome for this situation, or a move that leads out of it.",
        ),
        "stall": (
            f"{capitalized(player)} can keep the game going for ever, whatever the others and the dice do.",
            f"{player} can go round and round",
            f"Add a turn limit or a way to break the hold. If it is meant, say `accept stall {subject}` in a ruling.",
        ),
        "no-time-limit": (
            "Nothing makes the game end: if all sides go along with it, it lasts for ever.",
            "play can go round and round",
            "Add a turn limit, if the game needs one.",
        ),
    }[code]
    circle = dropwhile(lambda move: move.before != made[-1].after, made)
    own = [m.option.move for m in circle if m.option.by is not None and player_name(m.option.by, case.world) == player]
    span, label = (own[0].span, "this can be done again and again") if own else (scenario.span, "")
    return Finding(code, subject, message, span, label, (), _circle_witness(case, setups, made, opening), mend)
