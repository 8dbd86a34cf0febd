"""A writer's wording as one line of plain text."""

from ruleslawyer.core.declarations import Param
from ruleslawyer.core.expressions import Expr
from ruleslawyer.core.notes import Wording
from ruleslawyer.core.reads import reads
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.evaluate import evaluate
from ruleslawyer.interpreter.values import show
from ruleslawyer.values.faults import Fault


def wording_text(wording: Wording | None, world: Configuration) -> str:
    """A constant that has no value in this world stands as it was typed."""
    parts = [part if isinstance(part, str) else _printed(part, world) for part in (wording.parts if wording else ())]
    return " ".join("".join(parts).split())


def _printed(expr: Expr, world: Configuration) -> str:
    needed = reads(world.scenario, expr)
    settings = {*needed.all(Param), *(reading.name for reading in needed.open_readings)}
    if not settings <= world.settings.keys() or (needed.board and world.board is None):
        return expr.span.text
    try:
        value = evaluate(expr, world.frame())
    except Fault:
        return expr.span.text
    return value if isinstance(value, str) else show(value, expr.type, world)
