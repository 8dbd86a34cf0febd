"""Whether statements can be seen, from what they read and write, to give the same in any order."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core.reads import walk
from ruleslawyer.lower.program import Program
from ruleslawyer.lower.script import Cut, Pick, Unordered, Wait


class Access(NamedTuple):
    state: str
    how: object
    """`read`, `write`, or something that two writes share just where they can be swapped."""
    own: int | None
    """Which index is the piece that a loop is at."""


class Effects:
    """`lowered` gives the core form of each def, table and procedure."""

    def __init__(self, program: Program, lowered: dict[str, d.Declaration]) -> None:
        self._program, self._lowered = program, lowered
        self._callees: dict[tuple[str, frozenset[int]], frozenset[Access]] = {}

    def commute(self, blocks: Sequence[Sequence[s.Line]]) -> bool:
        """A choice commutes with nothing, since the order settles what the chooser has seen."""
        if any(isinstance(node, Pick) and node.role != "draw" for node in walk(blocks)):
            return False
        accesses = [self._of(block, set()) for block in blocks]
        return not any(
            _clash(a._replace(own=None), b) for ones, others in combinations(accesses, 2) for a in ones for b in others
        )

    def rounds_commute(self, variable: e.Variable, body: Sequence[s.Line]) -> bool:
        """Of a loop: each round keeps to its own piece, or only adds to what no round reads."""
        has_claims = bool(self._program.written.all(d.Claim))
        # Where play waits or claims are judged, what has been done so far is seen.
        if any(isinstance(x, Wait) or (isinstance(x, Cut) and x.settled and has_claims) for x in walk(body)):
            return False
        accesses = self._of(body, {variable})
        return not any(_clash(a, b) for a in accesses for b in accesses)

    def is_certain(self, lines: Sequence[s.Line]) -> bool:
        """Whether they neither roll nor leave anything to be picked."""
        for node in walk(lines):
            if isinstance(node, Pick | Unordered | Wait) or (isinstance(node, e.Expr) and node.rolls):
                return False
            if isinstance(node, s.Do) and not self.is_certain(self._procedure(node.procedure).body):
                return False
        return True

    def _procedure(self, name: str) -> d.Procedure:
        procedure = self._program.made[name]
        assert isinstance(procedure, d.Procedure)
        return procedure

    def _of(self, root: object, same: set[e.Variable]) -> frozenset[Access]:
        hidden = {x.name for x in self._program.made.values() if isinstance(x, d.State) and x.role == "hidden"}
        return frozenset(access for access in self._accesses(root, same) if access.state not in hidden)

    def _accesses(self, root: object, same: set[e.Variable]) -> Iterator[Access]:
        def positions(values: Iterable[e.Expr]) -> list[int]:
            inner = (value.operand if isinstance(value, e.Present) else value for value in values)
            return [at for at, value in enumerate(inner) if isinstance(value, e.Local) and value.variable in same]

        targets: dict[int, object] = {}
        for node in walk(root):
            match node:
                case s.Let(variable, value) | e.Bind(variable, value):
                    same = same | {variable} if positions([value]) else same - {variable}
                case s.Assign(target):
                    targets[id(target)] = self._how(node)
                case e.StateRef(name, indexes):
                    yield Access(name, targets.pop(id(node), "read"), next(iter(positions(indexes)), None))
                case e.Call(name, arguments) | e.Meets(name, arguments) | s.Do(name, arguments):
                    yield from self._callee(name, frozenset(positions(arguments)))
                case e.PathQuery(via=str() as name):
                    yield from self._callee(name, frozenset())

    def _how(self, assign: s.Assign) -> object:
        if assign.operator == "=":
            return ("=", assign.value.value) if isinstance(assign.value, e.Literal) else "write"
        # Steps in both directions could leave the range in one order only.
        ends = self._program.extremes(assign.value)
        return assign.operator if ends and ends[0] >= 0 else "write"

    def _callee(self, name: str, positions: frozenset[int]) -> frozenset[Access]:
        if (name, positions) not in self._callees:
            callee = self._program.made.get(name) or self._lowered[name]
            assert isinstance(callee, d.Def | d.Table | d.Procedure)
            self._callees[name, positions] = self._of(callee, {callee.parameters[at] for at in positions})
        return self._callees[name, positions]


def _clash(one: Access, other: Access) -> bool:
    if one.state != other.state or (one.own is not None and one.own == other.own):
        return False
    return one.how != other.how or one.how == "write"
