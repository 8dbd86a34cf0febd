"""Where two versions of a game part. They may be of two scenarios, so things are matched by name."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from ruleslawyer.core.declarations import Setup, State
from ruleslawyer.core.types import Value
from ruleslawyer.english import listed
from ruleslawyer.interpreter.configuration import Choices, Configuration, StateValues
from ruleslawyer.interpreter.distribution import Distribution
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.interpreter.faults import Fault, or_fault
from ruleslawyer.interpreter.game import DecisionPoint, Game, LegalMove
from ruleslawyer.interpreter.names import call_text, changes_text, player_name, winner_names
from ruleslawyer.interpreter.questions import Case, Played
from ruleslawyer.interpreter.replay import replay_play
from ruleslawyer.interpreter.setups import starts
from ruleslawyer.interpreter.values import element_name, show

Pair: TypeAlias = tuple[StateValues, StateValues]
_MOST_BRANCHES_TOLD = 3


class Divergence(NamedTuple):
    ours: str
    theirs: str


def _elements(world: Configuration) -> dict[str, tuple[int, State]]:
    elements = {}
    try:
        slots = layout(world)
    except Fault:
        slots = {}
    for (name, indexes), at in slots.items():
        state = world.scenario.get(State, name)
        elements[element_name(name, indexes, [index.type for index in state.indexes], world)] = at, state
    return elements


class Side:
    """One version, seen through the elements of the state that both versions have."""

    def __init__(self, world: Configuration, other_world: Configuration) -> None:
        self.world = world
        ours, theirs = _elements(world), _elements(other_world)
        self.shared = {name: ours[name] for name in sorted(ours) if name in theirs}

    def view(self, state: StateValues | Fault) -> tuple[str, ...] | None:
        """All faults look alike."""
        if isinstance(state, Fault):
            return None
        return tuple(show(state[at], declared.type, self.world) for at, declared in self.shared.values())

    def odds(self, branches: Distribution) -> dict[Hashable, Fraction]:
        odds: dict[Hashable, Fraction] = defaultdict(Fraction)
        for result, chance in branches.chances().items():
            odds[self.view(result)] += chance
        return odds

    def call(self, option: LegalMove) -> str:
        return call_text(option.move.name, option.move.parameters, option.arguments, self.world)

    def maker(self, option: LegalMove | None, call: str) -> str:
        if option is None:
            return f"{call} cannot happen"
        if option.move.kind != "action":
            return f"{call} {'happens by rule' if option.move.kind == 'rule' else 'may happen as an event'}"
        return f"{'anyone' if option.by is None else player_name(option.by, self.world)} may {call}"

    def ending(self, turn: DecisionPoint) -> str:
        if turn.options or turn.fault:
            return "play goes on" if turn.options else "an outcome goes wrong"
        results = sorted("a draw" if r == "draw" else f"a win for {winner_names(r, self.world)}" for r in turn.results)
        return f"play stops with {listed(results) if results else 'no result'}"

    def held(self, turn: DecisionPoint) -> str:
        calls = sorted(call_text(h.outcome.name, h.outcome.parameters, h.arguments, self.world) for h in turn.outcomes)
        return f"play stops by {listed(calls)}" if calls else "play stops by no outcome"

    def effect(self, call: str, state: StateValues, branches: Distribution, unlike: dict[Hashable, Fraction]) -> str:
        """Tells the branches whose odds are not those of the other side."""
        odds = self.odds(branches)
        differing = [result for result in branches if odds[self.view(result)] != unlike.get(self.view(result))]
        told = [
            ("a fault" if isinstance(result, Fault) else changes_text(state, result, self.world))
            + (f" (chance {branches.chance(result)})" if len(branches.weights) > 1 else "")
            for result in differing[:_MOST_BRANCHES_TOLD]
        ]
        return f"{call} gives: {'; or '.join(told)}{'; or more' if differing[_MOST_BRANCHES_TOLD:] else ''}"


class GamePair:
    """Two games played side by side."""

    def __init__(self, sides: tuple[Side, Side], choices: Choices, other_choices: Choices) -> None:
        self.one, self.other = sides
        self.game, self.other_game = Game(self.one.world, choices), Game(self.other.world, other_choices)

    def first(self) -> Pair | Divergence | None:
        """`None` if both first states meet a fault."""
        ours, theirs = or_fault(self.game.first_state), or_fault(self.other_game.first_state)
        if isinstance(ours, Fault) and isinstance(theirs, Fault):
            return None
        if isinstance(ours, Fault) or isinstance(theirs, Fault):
            return Divergence(*(f"play {'cannot begin' if isinstance(s, Fault) else 'begins'}" for s in (ours, theirs)))
        for name, one, other in zip(
            self.one.shared, self.one.view(ours) or (), self.other.view(theirs) or (), strict=True
        ):
            if one != other:
                return Divergence(f"play begins with {name} = {one}", f"play begins with {name} = {other}")
        return ours, theirs

    def onward(self, pair: Pair) -> list[tuple[Played, Pair]] | Divergence:
        """Each branch of the first side's moves, with where the two games then stand."""
        one, other = self.one, self.other
        turn, other_turn = self.game.turn(pair[0]), self.other_game.turn(pair[1])
        if one.ending(turn) != other.ending(other_turn):
            return Divergence(one.ending(turn), other.ending(other_turn))
        if one.held(turn) != other.held(other_turn):
            return Divergence(one.held(turn), other.held(other_turn))
        ours, theirs = {one.call(o): o for o in turn.options}, {other.call(o): o for o in other_turn.options}
        for call in ours | theirs:
            if one.maker(ours.get(call), call) != other.maker(theirs.get(call), call):
                return Divergence(one.maker(ours.get(call), call), other.maker(theirs.get(call), call))
        steps: list[tuple[Played, Pair]] = []
        for call, option in ours.items():
            branches, others = self.game.branches(option, pair[0]), self.other_game.branches(theirs[call], pair[1])
            odds, other_odds = one.odds(branches), other.odds(others)
            if odds != other_odds:
                return Divergence(
                    one.effect(call, pair[0], branches, other_odds), other.effect(call, pair[1], others, odds)
                )
            steps += self._paired(option, branches, others)
        return steps

    def _paired(self, option: LegalMove, branches: Distribution, others: Distribution) -> Iterator[tuple[Played, Pair]]:
        """Where several branches of the other side look alike, the one with the same rolls is taken."""
        alike: dict[Hashable, dict[tuple[int, ...], Value]] = defaultdict(dict)
        for result in others:
            alike[self.other.view(result)][others.rolls[result]] = result
        for result in branches:
            if not isinstance(result, Fault):
                rolls, matches = branches.rolls[result], alike[self.one.view(result)]
                match = matches.get(rolls, next(iter(matches.values())))
                yield Played(option.move.name, option.arguments, rolls), (result, match)


def sides_of(world: Configuration, other_world: Configuration) -> tuple[Side, Side]:
    return Side(world, other_world), Side(other_world, world)


def matching_starts(ours: Sequence[Choices], theirs: Sequence[Choices]) -> Iterator[tuple[Choices, Choices]]:
    """The pairs that agree on every setup variable which both sides have."""
    shared = {slot for each in ours for slot in each} & {slot for each in theirs for slot in each}

    def key(choices: Choices) -> Hashable:
        return frozenset(item for item in choices.items() if item[0] in shared)

    by_key = defaultdict(list)
    for choices in theirs:
        by_key[key(choices)].append(choices)
    return ((choices, other) for choices in ours for other in by_key[key(choices)])


def play_parting(
    case: Case, setups: Sequence[Setup], other_world: Configuration, others: Sequence[Setup]
) -> Divergence | None:
    """What happens on each side at the end of the case's trace; `None` if they agree there. Raises `DoesNotReplay`."""
    replay = replay_play(case.world, setups, case.choices, case.trace or ())
    sides, choices = sides_of(case.world, other_world), replay.game.choices
    for other_choices in starts(other_world, others):
        if any(other_choices.get(slot, value) != value for slot, value in choices.items()):
            continue
        twins = GamePair(sides, choices, other_choices)
        pair = twins.first()
        if isinstance(pair, Divergence) and not replay.made:
            return pair
        for made in replay.made:
            steps = [] if pair is None or isinstance(pair, Divergence) else twins.onward(pair)
            move = made.option.move.name, made.option.arguments
            steps = [] if isinstance(steps, Divergence) else steps
            pair = next((after for step, after in steps if (step[:2], after[0]) == (move, made.after)), None)
        if pair and not isinstance(pair, Divergence) and isinstance(parted := twins.onward(pair), Divergence):
            return parted
    return None
