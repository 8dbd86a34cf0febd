"""Every pair of games with the same moves and the same rolls, under two options of one reading.

Where one has stopped, the other goes on in every way. So this shows whether the results can ever differ.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from ruleslawyer.core.declarations import Setup
from ruleslawyer.equivalence.play import unchanged_moves
from ruleslawyer.equivalence.positions import Position
from ruleslawyer.equivalence.record import Record
from ruleslawyer.equivalence.same_dice import JointSetup, Tape, every_roll
from ruleslawyer.equivalence.seen import Both, each
from ruleslawyer.equivalence.seen_game import SeenGame
from ruleslawyer.equivalence.sides import sides_of
from ruleslawyer.equivalence.verdicts import Ending
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.interpreter.questions import Played
from ruleslawyer.search.setup_tree import Budget
from ruleslawyer.values.distribution import Distribution
from ruleslawyer.values.faults import Fault, or_fault

T = TypeVar("T")


class _Node(NamedTuple):
    position: Position
    endings: Both[Ending | None] = Both(None, None)
    """A side that has one is over, and its state is forgotten."""
    tape: Tape = ()


class _Step(NamedTuple):
    after: StateValues | Fault
    played: tuple[Played, ...] = ()


def follow_every_game(pair: Both[Configuration], setups: Sequence[Setup], record: Record, budget: Budget) -> None:
    """Breadth first. Raises `GaveUp` when the budget is spent."""
    sides, unchanged, both_setups = sides_of(pair), unchanged_moves(pair), Both(setups, setups)
    queue: list[_Node] = []
    met: set[Hashable] = set()

    def keep(nodes: Iterable[_Node]) -> None:
        for node in nodes:
            budget.spend()
            if (key := (node.position.games, node.position.states, node.endings, node.tape)) not in met:
                met.add(key)
                queue.append(node)

    for choices in JointSetup.of(pair, setups).starts(budget):
        games = each(SeenGame, sides, choices)
        keep([_moved(_Node(Position(games)), each(lambda own: _Step(or_fault(own.game.first_state)), games))])
    for node in queue:
        position, (old, new) = node.position, node.endings
        if (old or new) and record.is_blocked(position, both_setups, Both(old and old.failure, new and new.failure)):
            continue
        if old and new:
            record.end_at(position, both_setups, Both(old, new))
            continue
        runs_on = each(
            lambda game, state, end: not end and _is_unseen(game, state), position.games, position.states, node.endings
        )
        for game in position.games:
            game.bill(budget)
        if not (old or new or any(runs_on)):
            record.look_at(position, both_setups)
        is_same_start = position.games.old.game.choices == position.games.new.game.choices
        keep(_onward(node, runs_on, unchanged if is_same_start else frozenset(), budget))


def _is_unseen(game: SeenGame, state: StateValues) -> bool:
    return game.runs_on(state) and not game.begins_round(state)


def _onward(node: _Node, runs_on: Both[bool], unchanged: frozenset[str], budget: Budget) -> Iterator[_Node]:
    games, states = node.position.games, node.position.states
    options = each(lambda game, state, end: () if end else game.turn(state).options, games, states, node.endings)
    theirs = {(option.move, option.arguments): option for option in options.new}
    shared = [Both(own, theirs[key]) for own in options.old if (key := (own.move, own.arguments)) in theirs]
    if any(runs_on) and not (all(runs_on) and shared and not node.tape):
        yield from _alone(node, 0 if runs_on.old else 1, budget)
    elif stopping := [side for side in (0, 1) if not options[side] and not node.endings[side]]:
        side = stopping[0]
        ending = games[side].side.ending(games[side].turn(states[side]))
        position = node.position.after(_with(states, side, ()), Both((), ()))
        yield _Node(position, _with(node.endings, side, ending))
    elif any(node.endings):
        yield from _alone(node._replace(tape=()), 1 if node.endings.old else 0, budget)
    else:
        for both in shared:
            is_alike = states.old == states.new and both.old.move.name in unchanged
            yield from _together(node._replace(tape=()), both, is_alike, budget)


def _together(node: _Node, options: Both[LegalMove], is_alike: bool, budget: Budget) -> Iterator[_Node]:
    games, states, name = node.position.games, node.position.states, options.old.move.name
    runs = each(lambda game, option, state: partial(game.game.branches, option, state), games, options, states)
    if is_alike:
        yield from (_moved(node, Both(step, step)) for step in _steps(options.old, runs.old()))
        return
    for ours, rolled, _ in every_roll(runs.old, name, (), budget):
        for theirs, _, _ in every_roll(runs.new, name, rolled, budget):
            yield _moved(node, Both(*_steps(options.old, ours), *_steps(options.new, theirs)))


def _alone(node: _Node, side: int, budget: Budget) -> Iterator[_Node]:
    """The old side leaves its rolls and its order of rules on the tape, and the new side takes them from there."""
    game, state = node.position.games[side], node.position.states[side]
    options, tape = game.turn(state).options, node.tape
    waiting = each(_Step, node.position.states)
    is_followed = side == 0 and not node.endings.new
    if side == 1 and (ordered := [(at, o) for at, entry in enumerate(tape) for o in options if entry == o[:2]]):
        at, option = ordered[0]
        options, tape = (option,), (*tape[:at], *tape[at + 1 :])
    for option in options:
        run = partial(game.game.branches, option, state)
        order: Tape = ((option.move, option.arguments),) if is_followed and len(options) > 1 else ()
        if not (is_followed or tape):
            yield from (_moved(node._replace(tape=()), _with(waiting, side, step)) for step in _steps(option, run()))
            continue
        for branch, rolled, left in every_roll(run, option.move.name, () if is_followed else tape, budget):
            (step,) = _steps(option, branch)
            yield _moved(
                node._replace(tape=(*tape, *order, *rolled) if is_followed else left), _with(waiting, side, step)
            )


def _steps(option: LegalMove, branches: Distribution) -> list[_Step]:
    return [_Step(after, (Played(option.move.name, option.arguments, branches.rolls[after]),)) for after in branches]


def _moved(node: _Node, steps: Both[_Step]) -> _Node:
    games = node.position.games
    states = each(lambda step: () if isinstance(step.after, Fault) else step.after, steps)
    endings = each(
        lambda game, step, end: game.side.ending(step.after) if isinstance(step.after, Fault) else end,
        games,
        steps,
        node.endings,
    )
    return _Node(node.position.after(states, Both(steps.old.played, steps.new.played)), endings, node.tape)


def _with(both: Both[T], side: int, value: T) -> Both[T]:
    return Both(both.old, value) if side else Both(value, both.new)
