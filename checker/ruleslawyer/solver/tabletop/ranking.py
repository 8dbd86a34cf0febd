"""That play cannot go on for ever, at any size.

Where no move in a circle of points raises some count (or none lowers it), it can change only so often. So play that
goes round for ever does so with that count standing still, which rules out some moves. The rest are taken likewise,
until no circle is left.
"""

from collections.abc import Iterator, Sequence

from ruleslawyer import clock
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.rewrite import value_in
from ruleslawyer.solver.logic.terms import Num, both
from ruleslawyer.solver.tabletop.invariants import Invariants
from ruleslawyer.solver.tabletop.system import Edge


def must_end(edges: Sequence[Edge], invariants: Invariants) -> bool:
    """Raises `Undecided`."""
    counts = list(dict.fromkeys(measure.term() for measure in invariants.measures))
    possible = [edge for edge in edges if invariants.is_reached(edge.source) and invariants.is_reached(edge.target)]
    return _runs_out(possible, counts, invariants)


def _circles(edges: Sequence[Edge]) -> Iterator[list[Edge]]:
    """The edges within each set of points that all lead to each other."""
    onward = {edge.source: {other.target for other in edges if other.source == edge.source} for edge in edges}
    for reached in onward.values():
        pending = list(reached)
        while pending:
            pending += (new := onward.get(pending.pop(), set()) - reached)
            reached |= new
    groups: dict[int, list[Edge]] = {}
    for edge in edges:
        if edge.source in onward.get(edge.target, ()):
            lowest = min(point for point in onward[edge.source] if edge.source in onward.get(point, ()))
            groups.setdefault(lowest, []).append(edge)
    return iter(groups.values())


def _runs_out(edges: Sequence[Edge], counts: Sequence[Num], invariants: Invariants) -> bool:
    for circle in _circles(edges):
        changes = {count: [n.subtract(invariants.moved(edge, count), count) for edge in circle] for count in counts}
        changes = {count: each for count, each in changes.items() if any(_is_change(change) for change in each)}
        if (steady := _one_way(circle, changes, invariants)) is None:
            return False
        still = []
        for edge, change in zip(circle, changes[steady], strict=True):
            is_taken = both(edge.is_taken, n.equal(change, 0))
            if is_taken is edge.is_taken or invariants.allow(edge.source, is_taken) is not None:
                still.append(edge._replace(is_taken=is_taken))
        if not _runs_out(still, [count for count in changes if count is not steady], invariants):
            return False
    return True


def _one_way(circle: Sequence[Edge], changes: dict[Num, list[Num]], invariants: Invariants) -> Num | None:
    """A count that no edge raises, or that none lowers. Those that the fewest edges touch are tried first."""
    order = sorted(changes, key=lambda count: sum(_is_change(change) for change in changes[count]))
    hopeful = [(count, sign) for count in order for sign in (1, -1)]
    while hopeful:
        clock.tick("proving that play ends")
        count, sign = hopeful[0]
        for at, edge in enumerate(circle):
            rises = both(edge.is_taken, n.below(0, n.scale(changes[count][at], sign)))
            if (model := invariants.allow(edge.source, rises)) is not None:
                hopeful = [(c, s) for c, s in hopeful[1:] if s * value_in(model, changes[c][at]) <= 0]
                break
        else:
            return count
    return None


def _is_change(change: Num) -> bool:
    return (n.low_of(change), n.high_of(change)) != (0, 0)
