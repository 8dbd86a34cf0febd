"""The findings of play."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile

from ruleslawyer.core.declarations import Outcome, Setup, Watch, written_name
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.types import EnumType
from ruleslawyer.english import capitalized, listed
from ruleslawyer.evidence import kinds as k
from ruleslawyer.evidence.example import Example
from ruleslawyer.explain.story import chosen_text, count_moves, picks_first_player, play_story
from ruleslawyer.explain.witness import witness_for, witness_of
from ruleslawyer.findings import Finding, Label, Witness
from ruleslawyer.interpreter.cases import case_of, setups_of
from ruleslawyer.interpreter.game import DecisionPoint
from ruleslawyer.interpreter.names import move_text, outcome_text, player_name, result_clause, winner_names
from ruleslawyer.interpreter.questions import Case
from ruleslawyer.interpreter.replay import Made, replay_play
from ruleslawyer.interpreter.values import show
from ruleslawyer.values.faults import Fault

_MOST_NAMED = 6


def _at_the_end(example: Example, scenario: Scenario) -> tuple[Case, list[Setup], DecisionPoint]:
    case, setups = case_of(scenario, example), setups_of(scenario, example)
    replay = replay_play(case.world, setups, case.choices, case.trace or ())
    assert not isinstance(replay.end, Fault)
    return case, setups, replay.game.turn(replay.end)


def stopped(evidence: k.Stopped, scenario: Scenario) -> Finding:
    case, setups, turn = _at_the_end(evidence.example, scenario)
    return (_two_results if turn.results else _no_result)(case, setups, turn)


def _no_result(case: Case, setups: Sequence[Setup], turn: DecisionPoint) -> Finding:
    scenario = case.world.scenario
    if not turn.outcomes and scenario.flow and scenario.flow.has_sequence:
        return Finding(
            "no-result",
            "game",
            "Play can come to its end with no winner and no draw.",
            next(
                (each.span for each in scenario.written if written_name(each.name) == "play" and not each.host),
                scenario.span,
            ),
            "who wins when this is over?",
            witness=witness_of(case, setups, ending=["No outcome holds, so nobody has won."]),
            mend="Add an outcome with `at end` that gives this case a winner or a draw.",
        )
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
    ending = f"Now {outcome_text(turn.outcomes[0], case.world)} ends the game, and nothing says who has won."
    return Finding(
        "no-result",
        written_name(outcome.name),
        f"The game can end by `{written_name(outcome.name)}` with no winner and no draw.",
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
    ending = listed(f"{result_clause(held.result, world)} by {outcome_text(held, world)}" for held in giving)
    return Finding(
        "two-results",
        written_name(giving[0].outcome.name),
        message,
        first.span,
        first.text,
        tuple(others),
        witness_of(case, setups, ending=[f"Now {ending}."]),
        "Say which comes first, with a ruling that amends one of them."
        if others
        else "Say what happens when several players meet it at once.",
    )


def undecided(evidence: k.Undecided, scenario: Scenario) -> Finding:
    case, setups, turn = _at_the_end(evidence.example, scenario)
    first, *others = dict.fromkeys(option.move for option in turn.options)
    if first.role == "open" or (first.role == "order" and first.parameters):
        return _left_to_nobody(case, setups, turn)
    calls = listed(move_text(o.move, o.arguments, case.world) for o in turn.options)
    names = listed(f"`{written_name(move.name)}`" for move in (first, *others))
    mend = "Give them an order with `when` lines, or make it an action, so that a player chooses."
    if first.role == "order":
        mend = "Make them one rule, or set one off `after` the other."
    when = "Now" if case.trace else "At the start"
    what = f"The rules {names} can apply at once" if others else f"The rule {names} can apply in several ways at once"
    return Finding(
        "undecided",
        written_name(first.name),
        f"{what}. The order matters, and nobody is named to choose it.",
        first.span,
        "this applies",
        tuple(Label(move.span, "and so does this") for move in others),
        witness_of(case, setups, ending=[f"{when} {calls} apply, and what comes of it depends on which goes first."]),
        mend,
    )


def _left_to_nobody(case: Case, setups: Sequence[Setup], turn: DecisionPoint) -> Finding:
    move, world = turn.options[0].move, case.world
    name = written_name(move.name)
    shown = [chosen_text(each.move, each.arguments, world, named=False) for each in turn.options]
    could = listed([*shown[:_MOST_NAMED], *[f"{len(shown) - _MOST_NAMED} others"] * (len(shown) > _MOST_NAMED)], "or")
    if move.role == "order":
        message = f"`{name}` deals with several pieces. Their order matters, and nobody is named to choose it."
        label, ending = "which comes first?", f"Now {could} could come first, and what follows depends on which does."
        mend = "Have a player `choose` them one at a time, or make the rule the same in any order."
    elif picks_first_player(move, world):
        message, label = "Nobody is named to go first.", "who begins?"
        ending, mend = f"Now {could} could go first.", "Name who begins with `from`, or have the players roll for it."
    else:
        message = f"`{name}` can go more than one way, and nobody is named to make the choice."
        label, ending = "who chooses?", f"Now it could be {could}."
        mend = "Add `by` and a player, or `at random`, or a condition that leaves just one way."
    return Finding(
        "undecided", name, message, move.span, label, witness=witness_of(case, setups, ending=[ending]), mend=mend
    )


def _circle_witness(case: Case, setups: Sequence[Setup], made: Sequence[Made], opening: str) -> Witness:
    """`made` are the case's moves, and then the circle's."""
    start = len(case.trace or ())
    opening = f"From {'here' if case.trace else 'the start'}, {opening}"
    if not made[start:]:
        return witness_of(case, setups, ending=[f"{opening}."])
    again = next(at for at, move in enumerate(made) if at >= start and move.before == made[-1].after)
    moves = play_story(made, case.world, start, with_ends=True)
    before = (
        f" before move {count_moves(made[:again], case.world) + 1}" if count_moves(made[again:], case.world) else ""
    )
    return witness_of(
        case, setups, ending=[f"{opening}:" if moves else f"{opening}.", *moves, f"All is now as it was{before}."]
    )


def unending(evidence: k.Unending, scenario: Scenario) -> Finding:
    code, subject, trace = evidence.code, evidence.subject, evidence.example.trace or ()
    case, setups = case_of(scenario, evidence.example), setups_of(scenario, evidence.example)
    made = replay_play(case.world, setups, case.choices, (*trace, *evidence.loop)).made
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
    circle = dropwhile(lambda move: move.before != made[-1].after, made[len(trace) :])
    theirs = (m.option for m in circle if m.option.move.role != "end_phase")
    own = [each.move for each in theirs if each.by is not None and player_name(each.by, case.world) == player]
    span, label = (own[0].span, "this can be done again and again") if own else (scenario.span, "")
    return Finding(code, subject, message, span, label, (), _circle_witness(case, setups, made, opening), mend)


def watched(evidence: k.Watched, scenario: Scenario) -> Finding:
    watch = scenario.get(Watch, evidence.watch)
    message, label, mend = {
        "left-behind": (
            f"No rule says where `{watch.subject}` goes when its holder is removed.",
            "this can be held when its holder is removed",
            "Add a rule `before remove` that moves it: to where its holder stood, or to a pile if it is lost.",
        ),
        "no-route": (
            f"A legal setup can leave `{watch.subject}` with no way from its start to its goal.",
            "",
            "Have the setup require that the ends are `connected`, or rule such boards out with an `assume`.",
        ),
    }[watch.code]
    witness = witness_for(replace(evidence.example, arguments=()), scenario, ending=_stranded(evidence, scenario))
    return Finding(watch.code, watch.subject, message, watch.span, label, witness=witness, mend=mend)


def _stranded(evidence: k.Watched, scenario: Scenario) -> list[str]:
    watch = scenario.get(Watch, evidence.watch)
    if watch.code != "left-behind" or not watch.parameters:
        return []
    piece = show(evidence.example.arguments[0][1], watch.parameters[0].type, case_of(scenario, evidence.example).world)
    return [f"{capitalized(piece)} has left the table with its holder."]
