"""What rules ask about ways across the board."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ruleslawyer.builtins.meanings import Invalid
from ruleslawyer.builtins.table import BUILT_INS
from ruleslawyer.core.declarations import Def
from ruleslawyer.interpreter import calls
from ruleslawyer.interpreter.configuration import board_of as board_of

if TYPE_CHECKING:
    from ruleslawyer.core.expressions import PathQuery
    from ruleslawyer.core.types import Value
    from ruleslawyer.interpreter.configuration import Frame
    from ruleslawyer.sources import Span


def allowed_tiles(via: str | None, span: Span, frame: Frame) -> frozenset[int] | None:
    """The tiles for which the def holds. It is evaluated for every tile of the board."""
    if via is None:
        return None
    memo, key = calls.memo_for(via, frame), ("allowed", via)
    if key in memo:
        remembered: frozenset[int] = memo[key]
        return remembered
    test = frame.world.scenario.get(Def, via)
    every = range(len(board_of(frame).tiles))
    allowed = frozenset(tile for tile in every if calls.results(test, calls.enter(test, (tile,), span, frame)).only())
    memo[key] = allowed
    return allowed


def answer(query: PathQuery, ends: Sequence[int], frame: Frame) -> Value:
    return answer_within(query, ends, allowed_tiles(query.via, query.span, frame), frame)


def answer_within(query: PathQuery, ends: Sequence[int], allowed: frozenset[int] | None, frame: Frame) -> Value:
    try:
        return BUILT_INS[query.name].of((board_of(frame), allowed), ends)
    except Invalid as reason:
        raise frame.invalid(str(reason), query.span) from None
