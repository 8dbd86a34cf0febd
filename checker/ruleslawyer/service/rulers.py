"""The distances and the lines of sight that the rules asked about on a field, for a front end to lay on it."""

import math
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ruleslawyer.builtins import inches
from ruleslawyer.core.declarations import Claim
from ruleslawyer.core.expressions import Builtin
from ruleslawyer.core.statements import Choose
from ruleslawyer.core.types import Point, Value
from ruleslawyer.evidence.example import Named
from ruleslawyer.explain.table import pieces_of
from ruleslawyer.findings import Json
from ruleslawyer.geometry.figures import COMPASS, Figure, Size, margin
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.evaluate import evaluate, field_size, first_broken
from ruleslawyer.interpreter.game import Game, LegalMove
from ruleslawyer.interpreter.replay import Made, Taken
from ruleslawyer.play.position import Position
from ruleslawyer.values.dice import scripted
from ruleslawyer.values.faults import Fault

_MOST_DRAWN = 5
_ARC_SHARE = 0.2
"""An arc has no end. This is how far it is drawn, as a share of the field's longer side."""
Spot = tuple[float, float]


class Asking(NamedTuple):
    """What is at issue in a position: a claim that is judged there, or a move that may or may not be legal."""

    about: Claim | LegalMove
    arguments: Named = ()


class _Ruler(NamedTuple):
    kind: str
    line: Sequence[Spot]
    label: str
    length: float = 0


def rulers_of(position: Position, since: Position | None, asking: Asking | None = None) -> list[Json]:
    """The steps since the earlier position are taken again, and the interpreter notes what it measures.

    Where one line of the rules measures to many pieces, only the nearest is kept.
    """
    if not position.world.scenario.field:
        return []
    log: list[tuple[Builtin, Sequence[Value]]] = []
    world = replace(position.world, memo={}, log=log)
    done = position.history[len(since.history) if since else 0 :]
    tried = asking.about.arguments if asking and isinstance(asking.about, LegalMove) else None
    for each in done if tried is None else ():
        with suppress(Fault):
            _again(each, position, world)
    with suppress(Fault, KeyError):
        _judge(position, world, asking)
    names = (
        {x.figure.centre: x.name for x in pieces_of(position.state or (), world) if x.figure} if position.state else {}
    )
    real = {*names, *_points_of(position, since, done), *(Point(*given) for node, given in log if node.name == "point")}
    real.update(x for x in tried or () if isinstance(x, Point))
    nearest: dict[object, _Ruler] = {}
    for node, given in log:
        # Whether any point is left is found by trying some, and nothing stands at those.
        if all(centre in real for centre in _centres(given)):
            for key, ruler in _rulers(node, given, field_size(world), names):
                if key not in nearest or ruler.length <= nearest[key].length:
                    nearest[key] = ruler
    distinct = {(ruler.kind, frozenset(ruler.line)): ruler for ruler in nearest.values()}
    return [
        {"kind": ruler.kind, "line": [[str(x), str(y)] for x, y in ruler.line], "label": ruler.label}
        for ruler in list(distinct.values())[-_MOST_DRAWN:]
    ]


def _again(done: Taken | Made, position: Position, world: Configuration) -> None:
    if isinstance(done, Made):
        game = Game(world, position.choices)
        game.option(done.option.move, done.option.arguments, done.before)
        game.branches(done.option, done.before, scripted(done.rolls))
    elif isinstance(done.step.line, Choose):
        frame = replace(done.step.frame, world=world).choosing(done.step.filled(done.values))
        first_broken(done.step.line.requires, frame)


def _judge(position: Position, world: Configuration, asking: Asking | None) -> None:
    if position.game and position.turn.outcomes:
        for held in position.turn.outcomes:
            Game(world, position.choices).holdings_of(held.outcome, position.state)
    if asking and isinstance(move := asking.about, LegalMove):
        Game(world, position.choices).option(move.move, move.arguments, position.state)
    elif asking and isinstance(claim := asking.about, Claim):
        given = dict(asking.arguments)
        variables = {each: given[each.name] for each in claim.parameters}
        evaluate(claim.test, world.frame(claim.name, variables, position.choices, position.state))


def _points_of(position: Position, since: Position | None, done: Sequence[Taken | Made]) -> Iterator[Point]:
    states = (*position.state, *(since.state if since else ()))
    arguments = (x for each in done if isinstance(each, Made) for x in each.option.arguments)
    return (x for x in (*states, *position.choices.values(), *arguments) if isinstance(x, Point))


def _centres(given: Collection[Value]) -> list[Point]:
    return [x.centre if isinstance(x, Figure) else x for x in given if isinstance(x, Figure | Point)]


def _rulers(
    node: Builtin, given: Sequence[Value], size: Size, names: dict[Point, str]
) -> Iterator[tuple[object, _Ruler]]:
    """Each with what it is one answer to."""
    arguments: list[Value] = [Figure(x) if isinstance(x, Point) else x for x in given]
    match node.name, arguments:
        case "gap" | "distance", [Figure() as one, Figure() as other] if one.centre != other.centre:
            gap = inches.separation(one, other)
            length = math.sqrt(gap.square) - float(gap.less)
            yield node, _Ruler("distance", _between(one, other), _inches(length), length)
        case "margin" | "edge_distance", [Figure() as one, *edge]:
            side = edge[0] if edge and edge[0] is not None else min(range(4), key=lambda x: margin(size, one, x))
            (east, north), length = COMPASS[side], float(margin(size, one, side))
            x, y = _spot(one)
            x, y = x + east * float(one.across + one.radius), y + north * float(one.along + one.radius)
            yield node, _Ruler("distance", [(x, y), (x + east * length, y + north * length)], _inches(length), length)
        case "hides", [blocker, Figure() as one, Figure() as other]:
            is_hidden, line = inches.hides(blocker, one, other), [_spot(one), _spot(other)]
            label = f"{names.get(blocker.centre, 'something')} in the way" if is_hidden else "in sight"
            yield frozenset(line), _Ruler("blocked" if is_hidden else "sight", line, label, not is_hidden)
        case "in_arc", [Figure() as one, facing, Figure(), degrees] if degrees < 360:
            (x, y), ahead = _spot(one), math.atan2(*reversed(COMPASS[facing]))
            reach = _ARC_SHARE * float(max(size))
            angles = (ahead + math.radians(degrees * (n / 12 - 0.5)) for n in range(13))
            line = [(x, y), *((x + reach * math.cos(a), y + reach * math.sin(a)) for a in angles)]
            yield (node, one), _Ruler("arc", line, f"{degrees}°")


def _spot(figure: Figure) -> Spot:
    return float(figure.centre.x), float(figure.centre.y)


def _between(one: Figure, other: Figure) -> list[Spot]:
    """From rim to rim, by the shortest way."""

    def ends(a: float, reach_a: float, b: float, reach_b: float) -> tuple[float, float]:
        low, high = max(a - reach_a, b - reach_b), min(a + reach_a, b + reach_b)
        return ((low + high) / 2,) * 2 if low <= high else (high, low) if a < b else (low, high)

    (ax, ay), (bx, by) = _spot(one), _spot(other)
    x1, x2 = ends(ax, float(one.across), bx, float(other.across))
    y1, y2 = ends(ay, float(one.along), by, float(other.along))
    apart = math.hypot(x2 - x1, y2 - y1) or 1
    shares = min(1, float(one.radius) / apart), max(0, 1 - float(other.radius) / apart)
    return [(x1 + (x2 - x1) * share, y1 + (y2 - y1) * share) for share in shares]


def _inches(length: float) -> str:
    """Where a rule turns on exactly 6, a rounded 6.004 must not pass for it."""
    shown = round(length, 2)
    return f"{shown:g}″" if math.isclose(shown, length, abs_tol=1e-9) else f"≈{shown:.2f}″"
