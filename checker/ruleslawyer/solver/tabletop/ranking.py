"""That play cannot go on for ever, at any size.

Where no move in a circle of points raises some count (or none lowers it), it can change only so often. So play that
goes round for ever does so with that count standing still, which rules out some moves. The rest are taken likewise,
until no circle is left.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from ruleslawyer import clock
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.smt import Undecided
from ruleslawyer.solver.logic.terms import Bool, Num, Term, both
from ruleslawyer.solver.tabletop.invariants import Invariants
from ruleslawyer.solver.tabletop.reach import Reach
from ruleslawyer.solver.tabletop.system import Edge


class _Step(NamedTuple):
    source: int
    target: int
    is_taken: Bool
    changes: Mapping[Num, Num]


E = TypeVar("E", Edge, _Step)


def must_end(invariants: Invariants) -> bool:
    circles = _circles(invariants.reach.edges)
    steps = [_Step(*edge[:3], invariants.changes(edge)) for circle in circles for edge in circle]
    # A move that changes nothing is a circle by itself, so it is worth all that is known to rule it out.
    steps = [s for s in steps if s.changes or s.source != s.target or not invariants.rule_out(s.source, s.is_taken)]
    try:
        return _runs_out(steps, invariants.reach)
    except Undecided:
        return False


def _circles(edges: Sequence[E]) -> Iterator[list[E]]:
    """The edges within each set of points that all lead to each other."""
    onward = {edge.source: {other.target for other in edges if other.source == edge.source} for edge in edges}
    for reached in onward.values():
        pending = list(reached)
        while pending:
            pending += (new := onward.get(pending.pop(), set()) - reached)
            reached |= new
    groups: dict[int, list[E]] = {}
    for edge in edges:
        if edge.source in onward.get(edge.target, ()):
            lowest = min(point for point in onward[edge.source] if edge.source in onward.get(point, ()))
            groups.setdefault(lowest, []).append(edge)
    return iter(groups.values())


def _runs_out(steps: Sequence[_Step], reach: Reach) -> bool:
    for circle in _circles(steps):
        if (steady := _one_way(circle, reach)) is None:
            return False
        still = []
        for step in circle:
            is_taken = both(step.is_taken, n.equal(step.changes.get(steady, 0), 0))
            if is_taken is step.is_taken or reach.may_hold(step.source, is_taken):
                others = {count: change for count, change in step.changes.items() if count is not steady}
                still.append(step._replace(is_taken=is_taken, changes=others))
        if not _runs_out(still, reach):
            return False
    return True


def _one_way(circle: Sequence[_Step], reach: Reach) -> Num | None:
    """A count that no step raises, or that none lowers. Those that change by plain numbers are tried first."""
    touches = Counter(count for step in circle for count in step.changes)
    plain = {count for step in circle for count, change in step.changes.items() if type(change) is not Term}
    order = sorted(touches, key=lambda count: (count not in plain, touches[count]))
    hopeful = [(count, sign) for count in order for sign in (1, -1)]
    while hopeful:
        clock.tick("proving that play ends")
        count, sign = hopeful.pop(0)
        for step in circle:
            rises = n.below(0, n.scale(step.changes.get(count, 0), sign))
            if reach.case(step.source, both(step.is_taken, rises)) is not None:
                break
        else:
            return count
    return None
