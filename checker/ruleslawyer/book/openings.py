"""Legal ways for a game to begin, chosen so that they make clear pictures."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product
from random import Random
from typing import NamedTuple

from ruleslawyer import clock
from ruleslawyer.book.pictures.canvas import Position as Spot
from ruleslawyer.book.pictures.zones import outlines
from ruleslawyer.core import declarations as d
from ruleslawyer.core import types as ty
from ruleslawyer.core.expressions import Variable
from ruleslawyer.core.reads import reads
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.explain.beats import point_of
from ruleslawyer.explain.table import pieces_of
from ruleslawyer.findings import Refusal
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.configurations import Pins
from ruleslawyer.interpreter.evaluate import domain, evaluate, field_size, layout
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.limits import GaveUp, OverLimit
from ruleslawyer.play.chance import Chance
from ruleslawyer.play.matches import Matches
from ruleslawyer.play.position import Position
from ruleslawyer.search.compiled.game import CompiledGame
from ruleslawyer.values.faults import Fault

_MOST_BEGUN, _MOST_STEPS = 400, 5_000
_THROWS = 200
_TRIES = 12
_WORK = (10, 1_000_000)
"""For a move on a field, at first and at last. To begin again is quicker than to prove that a piece has no place."""
_SIZES = ("width", "depth", "diameter")
_WIDEST_ZONE = 0.6
"""As a share of the table. To shade more would tell nothing."""
_MOST_PATCHES = 2


class Placing(NamedTuple):
    """A move that put a piece at a point, which is its last argument."""

    setup: str
    option: LegalMove
    before: StateValues


class Opening(NamedTuple):
    position: Position
    placings: Sequence[Placing]


class _Unwanted(Exception):
    """The dice have picked other optional rules."""


def opening(scenario: Scenario, pins: Pins, options: Sequence[str] = ()) -> Opening | None:
    """One in which these `option`s hold, and no other that the players would have to agree on."""
    wanted = [each for name in options if isinstance(each := scenario.by_name.get(name), d.Def)]
    optional = {name for each in scenario.written for name in each.options}
    agreed = {each.name: each.name in options for each in scenario.all(d.Param) if each.name in optional}
    settings = [*(_usual_settings(scenario, agreed, pieces) for pieces in (3, 1, 0)), agreed]
    for work, usual in product(_WORK, settings):
        with suppress(GaveUp, OverLimit, Refusal):
            every = [*scenario.all(d.Setup), *scenario.all(d.Route)]
            matches = Matches(scenario, replace(pins, settings={**usual, **pins.settings}), every)
            if found := _first_legal(matches, wanted, work):
                return found
    return None


def _usual_settings(scenario: Scenario, agreed: Mapping[str, ty.Value], pieces: int) -> Mapping[str, ty.Value]:
    """So many `pieces` more than the fewest, of each kind, and the fewest of anything else."""
    usual = dict(agreed)
    for param in scenario.all(d.Param):
        if isinstance(param.type, ty.RangeType) and not ty.is_continuous(param.type):
            with suppress(KeyError, Fault, OverLimit):
                values = domain(param.type, Configuration(scenario, usual).frame())
                usual[param.name] = values[min(len(values) // 2, pieces) if param.size_of else 0]
    return usual


def _first_legal(matches: Matches, wanted: Sequence[d.Def], work: int) -> Opening | None:
    chances = map(Chance, range(_MOST_BEGUN))
    for number in range(_TRIES if work == _WORK[0] else 1):
        with suppress(GaveUp, Fault, clock.Spent):
            for chance in chances:
                with suppress(_Unwanted):
                    if found := _set_up(matches.draw(chance.random).start, chance, wanted, work, is_close=number > 2):
                        return found
                    break
    return None


def _set_up(
    position: Position, chance: Chance, wanted: Sequence[d.Def], work: int, *, is_close: bool
) -> Opening | None:
    """Forces that keep close together leave more room for the other side, and for hiding from them."""
    while position.step:
        position = chance.step(position)
    if position.trouble:
        return None
    world, placings = position.world, list[Placing]()
    game = CompiledGame(world, position.choices)
    for _ in range(_MOST_STEPS):
        point = point_of(position.state, world)
        is_done = point is None or point.stage != "setup"
        if (is_done or (point and point.completes)) and any(_fails(x, game, position.state, is_done) for x in wanted):
            raise _Unwanted
        if point is None or is_done:
            return Opening(position, placings)
        if option := _placing(game, position.state, chance.random, placings[-1:] * is_close):
            placings.append(Placing(point.owner, option, position.state))
        elif options := position.turn.options:
            # To place a piece shows more than to stop, and a plain piece more than a special one.
            rank = min(map(_oddness, options))
            option = chance.random.choice([each for each in options if _oddness(each) == rank])
        else:
            return None
        with clock.allowance(work if placings else _WORK[-1]):
            position = position.after_move(option, chance.roller)
        if position.trouble:
            return None
    return None


def _oddness(option: LegalMove) -> tuple[bool, bool]:
    return not option.arguments, any(each is True for each in option.arguments)


def _fails(option: d.Def, game: CompiledGame, state: StateValues, is_done: bool) -> bool:
    """Only once the setups have chosen all that it reads."""
    read = reads(game.world.scenario, option).names
    if not is_done and any(state[at] is None for (name, _), at in layout(game.world).items() if name in read):
        return False
    return not evaluate(option.result, game.frame(option.name, (), (), state))


def _placing(game: CompiledGame, state: StateValues, random: Random, last: Sequence[Placing]) -> LegalMove | None:
    """Of many points, the legal one with the most room around it or, for a base, the nearest to the `last`."""
    agenda, size = game.agenda(state), None
    for move in (each for each in (*agenda.rules, *agenda.free_moves) if each.takes_points):
        found = game.point_move(move, state).at_random(1, random)
        if not found or move.parameters[-1].type != ty.POINT:
            return next(iter(found), None)
        size = field_size(game.world)
        others = [*map(partial(_modest, game, random), move.parameters, found[0].arguments[:-1])]
        points = [ty.Point(*(random.randint(0, int(side)) for side in size)) for _ in range(_THROWS)]
        figures = [piece.figure for piece in pieces_of(state, game.world) if piece.figure]
        boxes = [[*map(float, (*x.centre, x.across + x.radius, x.along + x.radius))] for x in figures]
        rooms = {point: _room(point, boxes, (float(size[0]), float(size[1]))) for point in points}
        points.sort(key=lambda point: -rooms[point])
        if last and last[0].option.move is move and not any(x.name in _SIZES for x in move.parameters):
            gaps = {point: math.dist(point, last[0].option.arguments[-1]) for point in points}
            bases = [x.centre for x in figures if not x.across]
            points.sort(key=lambda at: (any(math.dist(at, x) < max(size) / 20 for x in bases), gaps[at]))
        thrown = (game.option(move, (*others, point), state) for point in points)
        return next((each for each in thrown if each and not each.fault), found[0])
    return None


def _modest(game: CompiledGame, random: Random, parameter: Variable, given: ty.Value) -> ty.Value:
    """Terrain of a size that leaves room for the rest."""
    if parameter.name not in _SIZES or ty.is_continuous(parameter.type):
        return given
    side = min(field_size(game.world))
    return random.choice(
        [x for x in domain(parameter.type, game.world.frame()) if side / 9 <= x <= side / 6] or [given]
    )


def _room(point: ty.Point, boxes: Sequence[Sequence[float]], size: Spot) -> float:
    """Each box is a centre and how far it reaches, across and along."""
    x, y = map(float, point)
    apart = (max(abs(x - box[0]) - box[2], abs(y - box[1]) - box[3]) for box in boxes)
    return min([1.2 * min(x, y, size[0] - x, size[1] - y), *apart])


def zones(found: Opening) -> dict[int, list[list[Spot]]]:
    """By player: where the first of their pieces could go, if that is a small part of the table and holds them all."""
    world, groups = found.position.world, dict[tuple[int, str], list[Placing]]()
    owners = {piece.code: piece.run.owner for piece in pieces_of(found.position.state, world)}
    for each in found.placings:
        is_of_a_piece = isinstance(each.option.move.parameters[0].type, ty.PlaceType)
        if is_of_a_piece and (owner := owners.get(each.option.arguments[0])) is not None:
            groups.setdefault((owner, each.setup), []).append(each)
    game, shaded = CompiledGame(world, found.position.choices), dict[int, list[list[Spot]]]()
    for (owner, _), own in sorted(groups.items(), key=lambda entry: len(entry[1])):
        is_legal = partial(_is_legal, game, own[0])
        width, height = field_size(world)
        coarse = [ty.Point(width * x // 12, height * y // 12) for x in range(1, 12) for y in range(1, 12)]
        shaded.pop(owner, None)
        share = sum(map(is_legal, coarse)) / len(coarse)
        if share < _WIDEST_ZONE and all(is_legal(x.option.arguments[-1]) for x in own):
            # Only a thin zone needs the finer grid.
            shaded[owner] = [x for x in outlines(width, height, is_legal, 24 if share else 48) if not _is_speck(x)]
    return {owner: lines for owner, lines in sorted(shaded.items()) if 0 < len(lines) <= _MOST_PATCHES}


def _is_legal(game: CompiledGame, placing: Placing, point: ty.Point) -> bool:
    option = game.option(placing.option.move, (*placing.option.arguments[:-1], point), placing.before)
    return bool(option and not option.fault)


def _is_speck(line: Sequence[Spot]) -> bool:
    """Such as the hole that another base makes."""
    return all(max(along) - min(along) <= 3 for along in zip(*line, strict=True))
