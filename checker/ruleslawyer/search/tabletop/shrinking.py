"""Making a case that a random game met as short, and its game as small, as a little work allows."""

from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import pairwise

from ruleslawyer.core.declarations import Move
from ruleslawyer.core.types import Value
from ruleslawyer.interpreter.questions import Case, Played
from ruleslawyer.search.tabletop.following import Follower, Shown
from ruleslawyer.search.tabletop.symmetry import holds_places, piece_runs
from ruleslawyer.search.tabletop.table import Budget, FlowGame

Resize = Callable[[Case, Mapping[str, int]], FlowGame | None]
"""The case's game with these sizes instead, if there is one."""
Parts = Callable[[Shown], list[list[int]]]
"""Sets of moves that might be left out together, by their positions in the trace."""

_LEAST_WORK, _MOST_WORK = 2_000_000, 4_000_000
_REPLAYS = 20


class Shrinker:
    """`least` has the smallest value of each size that may change, and `False` for each option."""

    def __init__(self, follower: Follower, least: Mapping[str, int], resize: Resize) -> None:
        self._follow, self._least, self._resize = follower.follow, least, resize

    def shrunk(self, case: Case) -> Shown | None:
        """A case that takes long to play gets more work."""
        if (game := self._resize(case, {})) is None:
            return None
        before, trace = game.work, case.trace or ()
        if (shown := self._follow(game, trace, len(trace))) is None:
            return None
        work = min(max(_LEAST_WORK, _REPLAYS * (game.work - before)), _MOST_WORK)
        shown = self._shortened(shown, Budget(work // 2))
        return self._shortened(self._with_fewer_pieces(shown, Budget(work)), Budget(work))

    def _shortened(self, shown: Shown, budget: Budget) -> Shown:
        length = len(shown.trace) + 1
        while shown.stops and len(shown.trace) < length:
            length = len(shown.trace)
            budget.watch(shown.stops[0][1].game)
            for parts in (_detours, _rounds, _moves_of_a_kind, _moves_of_a_piece, _single_moves):
                shown = self._without_some(parts, shown, budget)
        return shown

    def _without_some(self, parts_of: Parts, shown: Shown, budget: Budget) -> Shown:
        """Leaves out many parts at a time, then fewer, from the end backwards."""
        parts = parts_of(shown)
        stretch = max(1, len(parts) // 2)
        while stretch:
            end = len(parts)
            while end > 0 and not budget.is_spent:
                first = max(0, end - stretch)
                if shorter := self._without({at for part in parts[first:end] for at in part}, shown):
                    shown, parts = shorter, parts_of(shorter)
                end = min(first, len(parts))
            stretch //= 2
        return shown

    def _without(self, left_out: Collection[int], shown: Shown) -> Shown | None:
        if not left_out or (first := min(left_out)) >= len(shown.stops):
            return None
        rest = [played for at, played in enumerate(shown.trace[first:], first) if at not in left_out]
        return self._follow(shown.stops[0][1].game, rest, len(shown.trace) - 1, shown.stops[: first + 1])

    def _with_fewer_pieces(self, shown: Shown, budget: Budget) -> Shown:
        def smaller(sizes: Mapping[str, int]) -> Shown | None:
            if (game := self._resize(shown.case, sizes)) is None:
                return None
            budget.watch(game)
            return self._follow(game, _busiest_first(shown.case), 2 * len(shown.trace))

        if all(shown.case.world.settings[name] == least for name, least in self._least.items()):
            return shown
        if smallest := smaller(self._least):
            return smallest
        for name, low in self._least.items():
            is_first = True
            while low < shown.case.world.settings[name] and not budget.is_spent:
                middle = low if is_first else (low + shown.case.world.settings[name]) // 2
                found, is_first = smaller({name: middle}), False
                shown, low = found or shown, low if found else middle + 1
        return shown


def _free_moves(shown: Shown) -> Iterator[tuple[int, Played]]:
    """The writer's actions and events."""
    for at, played in enumerate(shown.trace):
        move = shown.case.world.scenario.get(Move, played.move)
        if move.role == "written" and move.kind != "rule":
            yield at, played


def _grouped(shown: Shown, key: Callable[[Played], object]) -> list[list[int]]:
    groups: dict[object, list[int]] = {}
    for at, played in _free_moves(shown):
        groups.setdefault(key(played), []).append(at)
    return list(groups.values())


def _moves_of_a_kind(shown: Shown) -> list[list[int]]:
    return _grouped(shown, lambda played: played.move)


def _moves_of_a_piece(shown: Shown) -> list[list[int]]:
    return _grouped(shown, lambda played: played.arguments[:1])


def _single_moves(shown: Shown) -> list[list[int]]:
    return [[at] for at, _ in _free_moves(shown)]


def _rounds(shown: Shown) -> list[list[int]]:
    starts = [at for at, (state, trail) in enumerate(shown.stops) if trail.game.point(state).begins == "round"]
    return [list(range(first, end)) for first, end in pairwise(starts)]


def _detours(shown: Shown) -> list[list[int]]:
    """For each piece, its moves of one kind between two that are the same, as when it walks in a circle."""
    detours = []
    for own in _grouped(shown, lambda played: (played.move, played.arguments[:1])):
        kept: list[int] = []
        for at in own:
            again = [shown.trace[earlier].arguments for earlier in kept]
            arguments = shown.trace[at].arguments
            kept = kept[: again.index(arguments) + 1] if arguments in again else [*kept, at]
        detours.append([at for at in own if at not in kept])
    return [each for each in detours if each]


def _busiest_first(case: Case) -> list[Played]:
    """The trace with the pieces renamed, so that a smaller game lacks those that matter least."""
    scenario, trace = case.world.scenario, case.trace or ()
    weights: dict[Value, float] = {}
    for at, played in enumerate(trace):
        for value in played.arguments:
            weight = 1.0 if scenario.get(Move, played.move).role == "written" else 0.01
            weights[value] = weights.get(value, 0) + weight * (1 + at / len(trace))
    names = {
        old: new
        for run in piece_runs(case.world)
        for old, new in zip(sorted(run, key=lambda piece: -weights.get(piece, 0)), run, strict=True)
    }

    def renamed(played: Played) -> Played:
        typed = zip(played.arguments, scenario.get(Move, played.move).parameters, strict=True)
        return played._replace(arguments=tuple(names.get(a, a) if holds_places(p.type) else a for a, p in typed))

    return [renamed(played) for played in trace]
