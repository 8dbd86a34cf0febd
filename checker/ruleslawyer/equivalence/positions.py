"""Two versions of a game in one position: how their moves and outcomes differ there, and where both lead."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import field
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from ruleslawyer.core.declarations import Setup, written_name
from ruleslawyer.equivalence.seen import Both, Failure, each, stored
from ruleslawyer.equivalence.seen_game import Entry, Landings, SeenGame
from ruleslawyer.equivalence.verdicts import Begins, Call, Difference, Divergence, Effect, Offer, Standing, View
from ruleslawyer.findings import Json
from ruleslawyer.interpreter.configuration import StateValues
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.interpreter.questions import Case, Played
from ruleslawyer.nodes import mutable
from ruleslawyer.search.setup_tree import Budget
from ruleslawyer.values.dice import scripted
from ruleslawyer.values.faults import DoesNotReplay, Fault, or_fault


class Position(NamedTuple):
    """What the same moves lead to on both sides. Before play has begun, the states are empty."""

    games: Both[SeenGame]
    states: Both[StateValues] = Both((), ())
    played: Both[tuple[Played, ...]] = Both((), ())
    before: "Position | None" = None
    depth: int = 0

    def after(self, states: Both[StateValues], played: Both[tuple[Played, ...]]) -> "Position":
        return Position(self.games, states, played, self, self.depth + bool(self.before))

    def cases(self) -> Both[Case]:
        steps, position = [], self
        while position.before:
            steps.append(_with_same_rolls(position.before, position))
            position = position.before
        traces = (tuple(played for step in reversed(steps) for played in step[side]) for side in (0, 1))
        return each(lambda own, trace: Case(own.game.world, own.game.choices, (), trace), self.games, Both(*traces))

    def divergence(self, setups: Both[Sequence[Setup]], difference: Difference) -> Divergence:
        return Divergence(self.cases(), setups, difference)


def _with_same_rolls(before: Position, position: Position) -> Both[tuple[Played, ...]]:
    """Wherever one side's rolls lead the other to its position too."""
    played = position.played
    if len(played.old) == len(played.new) == 1 and before.before and played.old[0].rolls != played.new[0].rolls:
        for (model,) in reversed(played):
            alike = each(lambda own, rolls=model.rolls: own[0]._replace(rolls=rolls), played)
            if all(each(_leads_to, before.games, before.states, alike, position.states)):
                return Both((alike.old,), (alike.new,))
    return played


def _leads_to(game: SeenGame, state: StateValues, played: Played, after: StateValues) -> bool:
    option = next(o for o in game.turn(state).options if (o.move.name, o.arguments) == played[:2])
    try:
        return game.game.branches(option, state, scripted(played.rolls)).rolls.get(after) == played.rolls
    except DoesNotReplay:
        return False


@mutable
class Meeting:
    position: Position
    differences: list[Difference] = field(default_factory=list)
    onward: list[Position] = field(default_factory=list)


def begin(games: Both[SeenGame], budget: Budget) -> Meeting:
    meeting = Meeting(Position(games))
    old, new = firsts = each(lambda own: or_fault(own.game.first_state), games)
    if isinstance(old, Fault) or isinstance(new, Fault):
        if not (isinstance(old, Fault) and isinstance(new, Fault)):
            meeting.differences.append(Begins(each(lambda f: Failure.of(f) if isinstance(f, Fault) else None, firsts)))
    elif any(game.side.world.scenario.flow for game in games):
        _land(meeting, None, {}, each(lambda game, first: game.opening(first, budget), games, firsts))
    else:
        meeting.differences += standings(games, Both(old, new))
        meeting.onward += [] if meeting.differences else [meeting.position.after(Both(old, new), Both((), ()))]
    return meeting


def standings(games: Both[SeenGame], states: Both[StateValues]) -> list[Standing]:
    old, new = each(lambda game, state: game.side.values(state), games, states)
    every = zip(games.new.side.elements, old, new, strict=True)
    return [Standing(element, Both(then, now)) for element, then, now in every if then != now]


def offers(games: Both[SeenGame], states: Both[StateValues], entries: Both[Mapping[Call, Entry]]) -> list[Offer]:
    """A move that is gone only because an outcome or a rule now comes first has not changed itself."""
    pairs = {call: Both(entries.old.get(call), entries.new.get(call)) for call in {**entries.new, **entries.old}}
    pairs = {call: pair for call, pair in pairs.items() if not _is_only_unlisted(call, pair, games, states)}
    differing = {call: (a, b) for call, (a, b) in pairs.items() if not (a and b) or a.manner != b.manner}
    endings = each(lambda game, state: game.side.ending(game.turn(state)), games, states)
    if endings.old.failure or endings.new.failure:
        differing = {call: pair for call, pair in differing.items() if any(e and not e.source for e in pair)}
    lowest = min((entry.rank for pair in differing.values() for entry in pair if entry), default=0)
    found = []
    for call, pair in differing.items() if not (endings.old.failure and endings.new.failure) else ():
        if causes := [(entry, game) for entry, game in zip(pair, games, strict=True) if entry and entry.rank == lowest]:
            manners = Both(*(entry.manner if entry else None for entry in pair))
            found.append(Offer(call, manners, endings, causes[-1][0].arguments(causes[-1][1].side.world)))
    return found


def _is_only_unlisted(call: Call, pair: Both[Entry | None], games: Both[SeenGame], states: Both[StateValues]) -> bool:
    """Points are only sampled, so one side may allow a move that it has not listed."""
    side, entry = (1, pair.old) if pair.old else (0, pair.new)
    if all(pair) or not (entry and isinstance(entry.source, LegalMove) and entry.source.move.takes_points):
        return False
    game, state = games[side], states[side]
    for move in game.game.agenda(state).rules + game.game.agenda(state).free_moves:
        if move.takes_points and written_name(move.name) == call.name:
            with suppress(ValueError):
                typed = zip(call.arguments, move.parameters, strict=True)
                if game.game.offered(move.name, tuple(stored(x, p.type, game.side.world) for x, p in typed), state):
                    return True
    return False


def meet(
    position: Position,
    budget: Budget,
    unchanged: Collection[str] = (),
    pick: Callable[[list[LegalMove]], list[LegalMove]] | None = None,
) -> Meeting:
    """A move that is `unchanged` does the same in equal states, so it is made only once. `pick` leaves moves out."""
    games, states = position.games, position.states
    entries = each(lambda game, state: game.entries(state, unchanged), games, states)
    meeting = Meeting(position, [*offers(games, states, entries)])
    shared = shared_moves(entries)
    picked = pick([both.new for both in shared.values()]) if pick and shared else None
    for call, (old, new) in shared.items():
        if picked is not None and new not in picked:
            continue
        after = games.new.follow(new, states.new, budget)
        if new.move.name in unchanged and states.old == states.new:
            ends = ((end, landing.trace) for end, landing in after.items() if not isinstance(end, Fault))
            meeting.onward += (position.after(Both(end, end), Both(trace, trace)) for end, trace in ends)
        else:
            arguments = entries.new[call].arguments(games.new.side.world)
            _land(meeting, call, arguments, Both(games.old.follow(old, states.old, budget), after))
    return meeting


def shared_moves(entries: Both[Mapping[Call, Entry]]) -> dict[Call, Both[LegalMove]]:
    sources = (
        (call, entries.old[call].source, entry.source) for call, entry in entries.new.items() if call in entries.old
    )
    return {call: Both(a, b) for call, a, b in sources if isinstance(a, LegalMove) and isinstance(b, LegalMove)}


def _land(meeting: Meeting, call: Call | None, arguments: Mapping[str, Json], landings: Both[Landings]) -> None:
    position, games = meeting.position, meeting.position.games
    alike: dict[View | Failure, Both[list[StateValues]]] = defaultdict(lambda: Both([], []))
    odds: Both[dict[View | Failure, Fraction]] = Both({}, {})
    for side in (1, 0):
        for end, landing in landings[side].items():
            view = games[side].view(end)
            odds[side][view] = odds[side].get(view, 0) + landing.chance
            alike[view][side].extend(() if isinstance(end, Fault) else (end,))
    if _faults_alike(odds.old) != _faults_alike(odds.new):
        before = View(games.new.side.values(position.states.new)) if call else None
        moves = each(lambda own: tuple(dict.fromkeys(p.move for end in own.values() for p in end.trace)), landings)
        meeting.differences.append(Effect(call, arguments, games.new.side.elements, before, odds, moves))

    def by_moves(side: int, state: StateValues) -> Hashable:
        return frozenset((own, entry.manner) for own, entry in games[side].entries(state).items())

    def by_rolls(side: int, state: StateValues) -> Hashable:
        return tuple(roll for played in landings[side][state].trace for roll in played.rolls)

    for ends in alike.values():
        for old, new in _coupled(ends, landings, (by_moves, by_rolls)):
            meeting.onward.append(
                position.after(Both(old, new), Both(landings.old[old].trace, landings.new[new].trace))
            )


def _faults_alike(odds: Mapping[View | Failure, Fraction]) -> dict[View | None, Fraction]:
    merged: dict[View | None, Fraction] = {view: chance for view, chance in odds.items() if isinstance(view, View)}
    return merged | {None: sum((chance for view, chance in odds.items() if isinstance(view, Failure)), Fraction(0))}


def _coupled(
    ends: Both[list[StateValues]], landings: Both[Landings], marks: Sequence[Callable[[int, StateValues], Hashable]]
) -> Iterator[tuple[StateValues, StateValues]]:
    """States that look alike may differ in what only one side keeps, such as a roll that is still to be used.

    Pairing all with all would prove the sides the same, but may set one roll against another. So they are first
    sorted by any mark that is as likely on both sides.
    """
    if not marks or min(map(len, ends)) <= 1:
        yield from product(*ends)
        return
    groups: dict[Hashable, Both[list[StateValues]]] = defaultdict(lambda: Both([], []))
    for side in (0, 1):
        for state in ends[side]:
            groups[marks[0](side, state)][side].append(state)

    def chance(states: Sequence[StateValues], own: Landings) -> Fraction:
        return sum((own[state].chance for state in states), Fraction(0))

    whole, parts = each(chance, ends, landings), [each(chance, group, landings) for group in groups.values()]
    is_even = all(part.old * whole.new == part.new * whole.old for part in parts)
    for group in groups.values() if is_even else (ends,):
        yield from _coupled(group, landings, marks[1:])
