"""The exact distribution of an expression, or of a def, table or `odds` for each list of its arguments."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from ruleslawyer import clock, limits
from ruleslawyer.core.declarations import Def, Move, Odds, State, Table
from ruleslawyer.core.expressions import Call, Local, Variable
from ruleslawyer.core.notes import Notes
from ruleslawyer.core.reads import Reads, reads, walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.statements import Target
from ruleslawyer.core.types import BoolType, Type, Value, is_continuous, is_numeric, without_none
from ruleslawyer.findings import Finding, Refusal
from ruleslawyer.interpreter.configuration import Choices, Configuration, StateValues
from ruleslawyer.interpreter.configurations import Pins, single_world
from ruleslawyer.interpreter.evaluate import domain
from ruleslawyer.interpreter.game import Game, argument_lists
from ruleslawyer.interpreter.questions import Query
from ruleslawyer.interpreter.replay import query_results
from ruleslawyer.nodes import record
from ruleslawyer.search.odds.first_positions import first_positions
from ruleslawyer.search.odds.opening import Opening, Start
from ruleslawyer.sources import Span
from ruleslawyer.typecheck.load import load_expression
from ruleslawyer.values.faults import Fault
from ruleslawyer.values.unbounded import Unbounded, least_of, tails

_Position = tuple[Choices, StateValues]
NO_SCENARIO = Scenario("", Span.of_file("--of"), Notes(), ())


class Mishap(NamedTuple):
    """A fault that some of the rolls meet."""

    finding: Finding
    chance: Fraction


@record
class Distribution:
    """`chances` is in the order of the values, but true comes first and none last. With `mishaps` they add up to 1."""

    arguments: tuple[Value, ...]
    chances: dict[Value, Fraction]
    mishaps: tuple[Mishap, ...]
    mean: Fraction | None


@record
class RollOdds:
    """There is one case for each list of arguments that the `given` lines allow."""

    title: str
    world: Configuration
    type: Type
    parameters: tuple[Variable, ...]
    cases: tuple[Distribution, ...]
    setups: tuple[str, ...]
    """The setups that were played at random first."""
    reads_state: bool
    """Whether state is read. It is taken as it is when play begins."""


def roll_odds(scenario: Scenario, text: str, pins: Pins, max_states: int = limits.DEFAULT_MAX_STATES) -> RollOdds:
    """`text` is an expression, or the bare name of something that takes arguments. Raises `Refusal` and `GaveUp`."""
    scenario = _with_odds_as_defs(scenario)
    query = _query(scenario, text.strip())
    needed = reads(scenario, query.value)
    if needed.state:
        setting_up = [move for move in scenario.all(Move) if _sets_up(move, scenario)]
        needed = reads(scenario, query.value, *scenario.all(State), *setting_up)
    _require_finite(query, needed)
    world = single_world(needed, pins)
    ends = list(_beginnings(world, needed, max_states))
    cases = [_distribution(query, world, arguments, ends) for arguments in _arguments(query, world)]
    if not any(case.chances or case.mishaps for case in cases):
        raise Refusal([Finding("input", query.owner, "Its `given` lines leave no case to work out.", query.value.span)])
    return RollOdds(
        " ".join(text.split()),
        world,
        query.value.type,
        query.parameters,
        tuple(case for case in cases if case.chances or case.mishaps),
        tuple(setup.name for setup in needed.setups),
        needed.state,
    )


def _sets_up(move: Move, scenario: Scenario) -> bool:
    return scenario.flow is not None and any(scenario.flow.points[at].stage == "setup" for at in move.at or ())


def _with_odds_as_defs(scenario: Scenario) -> Scenario:
    """Rules cannot use an `odds`, but a question can."""
    declarations = [
        Def(each.name, each.parameters, (), (), each.value, span=each.span, extent=each.extent)
        if isinstance(each, Odds)
        else each
        for each in scenario.declarations
    ]
    return replace(scenario, declarations=tuple(declarations))


def _query(scenario: Scenario, text: str) -> Query:
    named = scenario.by_name.get(text)
    if not isinstance(named, Def | Table) or not named.parameters:
        return Query("--of", (), (), load_expression(text, scenario))
    arguments = tuple(Local(parameter, type=parameter.type, span=parameter.span) for parameter in named.parameters)
    type_ = named.result.type if isinstance(named, Def) else named.type
    return Query(text, named.parameters, named.given, Call(text, arguments, type=type_, span=named.span, rolls=True))


def _require_finite(query: Query, needed: Reads) -> None:
    for parameter in query.parameters:
        if is_continuous(parameter.type):
            call = f"{query.owner}({', '.join(each.name for each in query.parameters)})"
            message = f"`{parameter.name}` has too many values for a grid. Ask for `{call}` with values put in."
            raise Refusal([Finding("input", query.owner, message, parameter.span)])
    for node in walk(needed.setups):
        if isinstance(node, Target) and is_continuous(node.type):
            message = f"This depends on `{node.name}`, which has endlessly many values, so it has no exact odds."
            raise Refusal([Finding("input", node.name, message, node.span)])


def _arguments(query: Query, world: Configuration) -> Iterator[tuple[Value, ...]]:
    frame = world.frame(query.owner)
    try:
        count = math.prod(len(domain(parameter.type, frame)) for parameter in query.parameters)
    except Fault as fault:
        raise Refusal([Finding("type", query.owner, fault.message, fault.span)]) from None
    if count > limits.GRID_CASES:
        message = f"A grid of {count:,} cases is over the limit of {limits.GRID_CASES:,}. Put values in for arguments."
        raise Refusal([Finding("input", query.owner, message, query.value.span)])
    return argument_lists(query.parameters, frame)


def _beginnings(world: Configuration, needed: Reads, max_states: int) -> Iterator[tuple[_Position | Finding, Fraction]]:
    opening = Opening(world, needed.setups, max_states)
    for end, chance in opening.ends():
        if not isinstance(end, Start):
            yield end.finding, chance
        elif not needed.state:
            yield (opening.starts[end.number], ()), chance
        else:
            game = Game(world, opening.starts[end.number])
            for state, share in first_positions(game, max_states).items():
                yield state.finding if isinstance(state, Fault) else (game.choices, state), chance * share


def _distribution(
    query: Query,
    world: Configuration,
    arguments: tuple[Value, ...],
    beginnings: Sequence[tuple[_Position | Finding, Fraction]],
) -> Distribution:
    chances: dict[Value, Fraction] = {}
    mishaps: dict[tuple[str, str], Mishap] = {}

    def note(finding: Finding, chance: Fraction) -> None:
        first, so_far = mishaps.get((finding.code, finding.subject), (finding, Fraction(0)))
        mishaps[finding.code, finding.subject] = Mishap(first, so_far + chance)

    for position, share in beginnings:
        clock.tick()
        if isinstance(position, Finding):
            note(position, share)
            continue
        spread = query_results(query, world, position[0], arguments, position[1])
        for result, chance in spread.chances().items() if spread else ():
            if isinstance(result, Fault):
                note(result.finding, share * chance)
            else:
                chances[result] = chances.get(result, 0) + share * chance
    # A `given` that reads a setup may rule out some beginnings, and the rest then share the whole.
    total = 1 if len(beginnings) == 1 else sum(chances.values()) + sum(each.chance for each in mishaps.values())
    for value, tail in tails(chances).items():
        chance = chances.pop(value)
        chances[tail] = chances.get(tail, 0) + chance
    chances = {value: chances[value] / total for value in in_order(list(chances), query.value.type)}
    means: list[tuple[Value, Fraction]] = [
        (value.mean if isinstance(value, Unbounded) else value, chance) for value, chance in chances.items()
    ]
    has_mean = is_numeric(without_none(query.value.type)) and not mishaps and all(m is not None for m, _ in means)
    return Distribution(
        arguments,
        chances,
        tuple(Mishap(finding, chance / total) for finding, chance in mishaps.values()),
        sum((mean * chance for mean, chance in means), Fraction(0)) if has_mean else None,
    )


def in_order(values: Sequence[Value], type_: Type) -> list[Value]:
    """Texts and rows stay in the order in which the dice first give them."""
    present = [value for value in values if value is not None]
    if not any(isinstance(value, str | tuple) for value in present):
        present.sort(key=least_of, reverse=isinstance(without_none(type_), BoolType))
    return [*present, None] if len(present) < len(values) else present
