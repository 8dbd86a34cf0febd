"""Parts of a field as outlines: its zones, and where a piece may go. A part narrower than the grid may be missed."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from itertools import islice

from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.core.declarations import State
from ruleslawyer.core.reads import reads
from ruleslawyer.core.statements import Choose
from ruleslawyer.english import spoken
from ruleslawyer.findings import Json, Refusal
from ruleslawyer.interpreter.configuration import Configuration, Slot
from ruleslawyer.interpreter.evaluate import evaluate, field_size, layout
from ruleslawyer.interpreter.game import LegalMove, argument_lists
from ruleslawyer.interpreter.setups import Step
from ruleslawyer.interpreter.values import show
from ruleslawyer.limits import GaveUp
from ruleslawyer.lower.rewriting import replaced
from ruleslawyer.model.declarations import Zone
from ruleslawyer.play.position import Position
from ruleslawyer.search.compiled.game import CompiledGame
from ruleslawyer.typecheck.load import load_expression
from ruleslawyer.values.faults import Fault

_MOST_ZONES, _SQUARES = 12, 48
_ANY_POINT = "point(0, 0)"


def zones_of(position: Position, unseen: Collection[Slot] = ()) -> list[Json]:
    """A zone that cannot be asked of a bare point, or that turns on something `unseen`, is left out."""
    world, found = position.world, list[Json]()
    if "zones" not in world.memo:
        world.memo["zones"] = list(islice(_zones(world), _MOST_ZONES))
    for label, owner, point, test, read in world.memo["zones"]:
        state = {slot: position.state[at] for slot, at in layout(world).items() if position.state and slot[0] in read}
        if (read and not state) or any(slot in unseen for slot in state):
            continue
        if (key := (test, *state.values(), *position.choices.items())) not in world.memo:
            frame = world.frame(choices=position.choices, state=position.state)
            world.memo[key] = _outline(world, lambda at: evaluate(test, frame.binding(point, at)))  # noqa: B023
        if world.memo[key]:
            found.append({"name": label, "owner": owner, "outline": world.memo[key]})
    return found


def _zones(world: Configuration) -> Iterator[tuple[str, str, e.Variable, e.Expr, list[str]]]:
    scenario = world.scenario
    for zone in (each for each in scenario.written if isinstance(each, Zone) and scenario.field):
        point, types = e.Variable("it", ty.POINT, zone.span), [each.type for each in zone.parameters]

        def anywhere(node: object, point: e.Variable = point) -> e.Expr | None:
            is_asked = isinstance(node, e.Builtin) and (node.span.start, node.span.text) == (0, _ANY_POINT)
            return e.Local(point, type=ty.POINT, span=point.span) if is_asked else None

        with suppress(Refusal, Fault, GaveUp, KeyError):
            for values in argument_lists(zone.parameters, world.frame()):
                given = [show(value, type_, world) for value, type_ in zip(values, types, strict=True)]
                brackets = f"({', '.join(given)})" * bool(given)
                test = replaced(load_expression(f"{_ANY_POINT} in {zone.name}{brackets}", scenario), anywhere)
                owner = next((x for x, type_ in zip(given, types, strict=True) if type_ == scenario.players), "")
                yield f"{spoken(zone.name)} {brackets}".strip(), owner, point, test, reads(scenario, test).all(State)


def reach_of(position: Position, like: LegalMove) -> list[Json]:
    """The points that the move may take, with its other arguments as they are."""
    move, world = like.move, position.world
    game = CompiledGame(world, position.choices)

    def is_legal(at: ty.Point) -> bool:
        given = zip(like.arguments, move.parameters, strict=True)
        return (
            game.option(move, tuple(at if each.type == ty.POINT else x for x, each in given), position.state)
            is not None
        )

    return _outline(world, is_legal)


def room_for(step: Step) -> list[Json]:
    """The legal points of a choice of one point."""
    if not isinstance(step.line, Choose) or [ty.without_none(blank.type) for blank in step.blanks] != [ty.POINT]:
        return []
    return _outline(step.frame.world, lambda at: not step.broken((at,)))


def _outline(world: Configuration, holds: Callable[[ty.Point], bool]) -> list[Json]:
    from ruleslawyer.book.pictures.zones import outlines

    with suppress(Fault, KeyError):
        return [[[f"{x:g}", f"{y:g}"] for x, y in line] for line in outlines(*field_size(world), holds, _SQUARES)]
    return []
