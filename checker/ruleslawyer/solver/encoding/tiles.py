"""What rules ask about tiles, and about ways across the board."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from ruleslawyer import clock
from ruleslawyer.builtins.meanings import connected
from ruleslawyer.builtins.table import BUILT_INS
from ruleslawyer.core.declarations import Def
from ruleslawyer.interpreter import tiles as plain_tiles
from ruleslawyer.limits import GaveUp
from ruleslawyer.solver.encoding import calls
from ruleslawyer.solver.encoding.folding import gathered, split
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.terms import Bool, Num, Term, any_of, both, either, negate

if TYPE_CHECKING:
    from ruleslawyer.boards.board import Board
    from ruleslawyer.core.expressions import PathQuery
    from ruleslawyer.solver.encoding.scope import Scope
    from ruleslawyer.solver.encoding.values import Symbolic

_MOST_TILES = 500
"""With more, a table of every pair of tiles is too large."""


def _board(scope: Scope) -> Board:
    return plain_tiles.board_of(scope.world.frame())


def _options(tile: Num, board: Board) -> n.Options:
    return n.options_of(tile, len(board.tiles) + 1) or []


def _as_tiles(places: Sequence[Num], scope: Scope) -> list[Num]:
    """Any other place is invalid."""
    scope.invalid(any_of(n.below(place, 0) for place in places))
    return [n.greatest(place, 0) for place in places]


def _of_pair(key: object, answer: Callable[[int, int], Any], ends: Sequence[Num], scope: Scope) -> Symbolic:
    board, memo, (start, goal) = _board(scope), scope.world.memo, ends
    if type(start) is not Term or type(goal) is not Term:
        starts, goals = _options(start, board), _options(goal, board)
        return n.cases((both(here, there), answer(a, b)) for here, a in starts for there, b in goals)
    if len(board.tiles) > _MOST_TILES:
        raise GaveUp(f"With more than {_MOST_TILES} tiles, there are too many pairs of them to reason about.")
    if ("grid", key) not in memo:
        every = range(len(board.tiles))
        memo["grid", key] = n.Grid([[answer(a, b) for b in every] for a in every])
    return n.lookup(memo["grid", key], start, goal)


def fact(name: str, tiles: Sequence[Num], scope: Scope) -> Symbolic:
    """A built-in that reads the board, of one tile or two."""
    board, tiles = _board(scope), _as_tiles(tiles, scope)
    meaning = partial(BUILT_INS[name].meaning, board)
    if len(tiles) == 2:
        return _of_pair(name, meaning, tiles, scope)
    return n.cases((when, meaning(tile)) for when, tile in _options(tiles[0], board))


def _allowed(via: str, scope: Scope) -> list[Bool]:
    if known := split(
        lambda frame, _: plain_tiles.allowed_tiles(via, scope.world.scenario.span, frame), None, scope, 1
    ):
        ((_, allowed),) = known
        if isinstance(allowed, frozenset):
            return [tile in allowed for tile in range(len(_board(scope).tiles))]
    test = scope.world.scenario.get(Def, via)
    return [calls.results(test, calls.enter(test, (tile,), scope)) for tile in range(len(_board(scope).tiles))]


def answer(query: PathQuery, ends: Sequence[Num], scope: Scope) -> Symbolic:
    via, allowed, ends = query.via, None, _as_tiles(ends, scope)
    if via is not None:
        each = calls.remembered(("allowed", via, scope.owner), scope, lambda inner: _allowed(via, inner))
        if any(type(tile) is Term for tile in each):
            return _through_unknown(query, ends, each, scope)
        allowed = frozenset(tile for tile, is_allowed in enumerate(each) if is_allowed)
    return _through(query.name, ends, allowed, scope)


def _through(name: str, ends: Sequence[Num], allowed: frozenset[int] | None, scope: Scope) -> Symbolic:
    board = _board(scope)
    meaning = partial(BUILT_INS[name].meaning, board, allowed)
    if not ends:
        return meaning()
    if name != "steps":
        return _of_pair((name, allowed), meaning, ends, scope)
    scope.invalid(negate(_through("connected", ends, allowed, scope)))
    return _of_pair((name, allowed), lambda a, b: meaning(a, b) if connected(board, allowed, a, b) else 0, ends, scope)


def _through_unknown(query: PathQuery, ends: Sequence[Num], allowed: Sequence[Bool], scope: Scope) -> Symbolic:
    if query.name not in ("connected", "steps"):
        cases = split(lambda frame, plain: plain_tiles.answer(query, plain(tuple(ends)), frame), None, scope)
        if cases is None:
            raise GaveUp("The longest path depends on too many choices of where it may lead.")
        return gathered(cases, query.type, scope)
    board, (start, goal) = _board(scope), ends
    if type(start) is Term and type(goal) is not Term:
        start, goal = goal, start
    if (key := ("spreading", query.via, start)) not in scope.memo:
        scope.memo[key] = _spreading(start, allowed, board)
    layers, goals = scope.memo[key], _options(goal, board)
    joined = any_of(both(there, layers[-1][tile]) for there, tile in goals)
    if query.name == "connected":
        return joined
    scope.invalid(negate(joined))
    arrived = [any_of(both(there, layer[tile]) for there, tile in goals) for layer in layers]
    before = [False, *arrived]
    return n.select([(both(now, negate(before[length])), length) for length, now in enumerate(arrived)])


def _spreading(start: Num, allowed: Sequence[Bool], board: Board) -> list[list[Bool]]:
    """For each number of steps, whether each tile can be reached in no more."""
    if len(board.tiles) > _MOST_TILES // 2:
        raise GaveUp(f"With more than {_MOST_TILES // 2} tiles, there are too many ways that a choice can close.")
    layers = [[both(n.equal(start, tile), is_allowed) for tile, is_allowed in enumerate(allowed)]]
    for _ in range(sum(is_allowed is not False for is_allowed in allowed) - 1):
        clock.tick()
        last = layers[-1]
        entered = (any_of(last[other] for other in others) for others in board.neighbours)
        layers.append([either(was, both(may, now)) for was, may, now in zip(last, allowed, entered, strict=True)])
    return layers
