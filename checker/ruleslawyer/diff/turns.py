"""Two versions of a game in one position: how their moves and outcomes differ there, and where both lead."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from ruleslawyer.core.declarations import Move, Outcome
from ruleslawyer.core.reads import reads
from ruleslawyer.core.types import Value
from ruleslawyer.diff.changes import Both, Contrast
from ruleslawyer.diff.versions import each
from ruleslawyer.diff.words import Chances, chances_json, fault_text, leads_to, shifts
from ruleslawyer.findings import Json
from ruleslawyer.interpreter.configuration import StateValues
from ruleslawyer.interpreter.distribution import Distribution
from ruleslawyer.interpreter.faults import Fault
from ruleslawyer.interpreter.game import DecisionPoint, Game, LegalMove
from ruleslawyer.interpreter.names import call_text, player_name, winner_names
from ruleslawyer.interpreter.play_parting import Side
from ruleslawyer.interpreter.questions import Played
from ruleslawyer.interpreter.values import variables_json

_GOES_WRONG = "goes wrong"
_ELSEWHERE = "a legal position"


class _Entry(NamedTuple):
    """A move that applies, or an outcome that holds. One of a lower `rank` keeps those above it from happening."""

    name: str
    rank: int
    manner: str
    arguments: Mapping[str, Json] = {}
    option: LegalMove | None = None


@dataclass
class Meeting:
    differences: dict[str, list[Contrast]] = field(default_factory=lambda: defaultdict(list))
    """By the name of the move or outcome. Their texts are clauses."""
    onward: list[tuple[Both[Played], Both[StateValues]]] = field(default_factory=list)


def first_states(sides: Both[Side], games: Both[Game]) -> tuple[Both[StateValues] | None, dict[str, str]]:
    """The first states, where they are alike; and else, for each variable that differs, a clause."""
    firsts = each(_first_state, games)
    if isinstance(firsts.old, Fault) or isinstance(firsts.new, Fault):
        if isinstance(firsts.old, Fault) and isinstance(firsts.new, Fault):
            return None, {}
        fault = firsts.new if isinstance(firsts.new, Fault) else firsts.old
        assert isinstance(fault, Fault)
        adverb = "no longer" if fault is firsts.new else "now"
        return None, {fault.subject: f"play can {adverb} begin, given what `{fault.subject}` starts as"}
    found: dict[str, str] = {}
    old, new = each(Side.view, sides, firsts)
    for (name, (_, declared)), then, now in zip(sides.new.shared.items(), old or (), new or (), strict=True):
        if then != now:
            found.setdefault(declared.name, f"`{name}` now starts as {now} instead of {then}")
    return None if found else Both(firsts.old, firsts.new), found


def _first_state(game: Game) -> StateValues | Fault:
    try:
        return game.first_state()
    except Fault as fault:
        return fault


def meet(
    sides: Both[Side], games: Both[Game], states: Both[StateValues], suspects: Collection[str], *, is_alike: bool
) -> Meeting:
    """If the sides store a state alike, a move that is not among the `suspects` need be made only once."""
    meeting, turns = Meeting(), each(Game.turn, games, states)
    if turns.old.fault and turns.new.fault:
        return meeting
    if turns.old.fault or turns.new.fault:
        turns = each(lambda turn: replace(turn, outcomes=()), turns)
    old, new = each(lambda side, turn: _entries(side, turn, suspects), sides, turns)
    differing = {call: (old.get(call), new.get(call)) for call in new | old if _key(old, call) != _key(new, call)}
    lowest = min((entry.rank for pair in differing.values() for entry in pair if entry), default=0)
    for call, pair in differing.items():
        if causes := [entry for entry in pair if entry and entry.rank == lowest]:
            text = _availability(call, Both(*pair), each(Side.ending, sides, turns))
            manners = [entry and entry.manner for entry in pair]
            meeting.differences[causes[0].name].append(Contrast(text, causes[-1].arguments, *manners))
    for call, entry in new.items():
        if entry.option and call in old and (before := old[call].option):
            _follow(meeting, sides, games, states, Both(before, entry.option), is_alike and entry.name not in suspects)
    return meeting


def _key(entries: Mapping[str, _Entry], call: str) -> str | None:
    return entries[call].manner if call in entries else None


def _entries(side: Side, turn: DecisionPoint, suspects: Collection[str]) -> dict[str, _Entry]:
    world, entries = side.world, {}
    if turn.fault:
        outcomes = sorted(world.scenario.all(Outcome), key=lambda outcome: outcome.name not in suspects)
        blamed = next((o for o in outcomes if turn.fault.subject in reads(world.scenario, o).names), outcomes[0])
        entries[f"`{blamed.name}`"] = _Entry(blamed.name, 3 * blamed.at_end, _GOES_WRONG)
    for outcome, arguments, result in turn.outcomes:
        gives = "no result" if result is None else "a draw" if result == "draw" else winner_names(result, world)
        call = call_text(outcome.name, outcome.parameters, arguments, world)
        entries[f"`{call}`"] = _Entry(outcome.name, 3 * outcome.at_end, gives, _values(outcome, arguments, side))
    for option in turn.options:
        kind = option.move.kind
        doer = "anyone" if option.by is None else player_name(option.by, world)
        manner = f"a move for {doer}" if kind == "action" else "a rule" if kind == "rule" else "an event"
        values = _values(option.move, option.arguments, side)
        entries[f"`{side.call(option)}`"] = _Entry(option.move.name, 1 if kind == "rule" else 2, manner, values, option)
    return entries


def _values(declared: Move | Outcome, arguments: Sequence[Value], side: Side) -> dict[str, Json]:
    return variables_json(dict(zip(declared.parameters, arguments, strict=True)), side.world)


def _availability(call: str, entries: Both[_Entry | None], endings: Both[str]) -> str:
    old, new = entries
    entry = new or old
    assert entry is not None
    if entry.option is None:
        consequence = f", so {endings.new} (before, {_in_the_past(endings.old)})" if endings.old != endings.new else ""
        if _GOES_WRONG in (old and old.manner, new and new.manner):
            return f"{call} {'now' if new and new.manner == _GOES_WRONG else 'no longer'} goes wrong"
        verb = "gives another result" if old and new else "now holds" if new else "no longer holds"
        return f"{call} {verb}{consequence}"
    if old and new:
        return f"{call} is now {new.manner} instead of {old.manner}"
    move = entry.option.move
    if move.kind == "rule":
        return f"{call} {'now' if new else 'no longer'} happens"
    if move.kind == "event":
        return f"{call} can {'now' if new else 'no longer'} happen"
    return f"{entry.manner.removeprefix('a move for ')} may {'now' if new else 'no longer'} do {call}"


def _in_the_past(ending: str) -> str:
    return ending.replace("play goes on", "it went on").replace("play stops", "it stopped").replace("goes", "went")


def _follow(
    meeting: Meeting,
    sides: Both[Side],
    games: Both[Game],
    states: Both[StateValues],
    options: Both[LegalMove],
    is_known: bool,
) -> None:
    move = options.new.move
    new = games.new.branches(options.new, states.new)
    branches = Both(new if is_known else games.old.branches(options.old, states.old), new)
    if not is_known and (odds := each(Side.odds, sides, branches)).old != odds.new:
        meeting.differences[move.name].append(_effect(sides, states.new, options.new, branches))
    alike = defaultdict(list)
    for result in branches.old:
        if not isinstance(result, Fault):
            alike[result if is_known else sides.old.view(result)].append(result)
    for result in new:
        for match in () if isinstance(result, Fault) else alike[result if is_known else sides.new.view(result)]:
            after = Both(match, result)
            played = each(
                lambda o, spread, state: Played(move.name, o.arguments, spread.rolls[state]), options, branches, after
            )
            meeting.onward.append((played, after))


def _effect(sides: Both[Side], state: StateValues, option: LegalMove, branches: Both[Distribution]) -> Contrast:
    """Told by the one variable whose odds have moved most, where there is one."""
    call, move = f"`{sides.new.call(option)}`", option.move
    standing = {f"{name} = {value}" for name, value in zip(sides.new.shared, sides.new.view(state) or (), strict=True)}
    views = each(lambda side, spread: {result: side.view(result) for result in spread}, sides, branches)
    aspects = (each(partial(_odds_of, list(sides.new.shared), at, move), branches, views) for at in _aspects(sides.new))
    before, after = next(aspect for aspect in aspects if _possible(aspect.old) != _possible(aspect.new))
    result = min(shifts(before, after), key=lambda result: (" = " in result, result in standing))
    if len(before) == len(after) == 1:
        text = f"{call} now leads to {next(iter(after))} instead of {next(iter(before))}"
    else:
        text = f"{call} {leads_to(result, after.get(result, 0), before.get(result, 0))}"
    return Contrast(text, _values(move, option.arguments, sides.new), chances_json(before), chances_json(after))


def _possible(chances: Chances) -> Chances:
    """All faults count alike."""
    return {result: chance for result, chance in chances.items() if " = " in result or result == _ELSEWHERE}


def _aspects(side: Side) -> Iterator[Collection[int]]:
    yield from ((at,) for at in range(len(side.shared)))
    yield range(len(side.shared))


def _odds_of(
    names: Sequence[str],
    places: Collection[int],
    move: Move,
    branches: Distribution,
    views: Mapping[Value, Sequence[str] | None],
) -> Chances:
    odds: dict[str, Fraction] = defaultdict(Fraction)
    for result, chance in branches.chances().items():
        if (view := views[result]) is None:
            odds[fault_text(result, move.name)] += chance
        else:
            odds[", ".join(f"{names[at]} = {view[at]}" for at in places) or _ELSEWHERE] += chance
    return dict(odds)
