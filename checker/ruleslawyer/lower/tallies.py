"""What play must keep count of because some expression asks for it."""

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.core.flow import ACTIVE
from ruleslawyer.core.reads import walk
from ruleslawyer.lower import build as b
from ruleslawyer.lower.program import Program, player_range
from ruleslawyer.lower.rewriting import free_variables, replaced, substituted
from ruleslawyer.model.catalogue import runs_of
from ruleslawyer.model.expressions import Progress

_MOST_COUNTED = 100
"""Where the rounds have no limit, `turns_passed` stops here, so that the game still has finitely many states."""


class Tallies:
    def __init__(self, program: Program) -> None:
        self._program = program
        self.openings: list[s.Line] = []
        """What must be noted as play begins."""

    def at_start(self, count: e.Expr, kind: ty.Type) -> e.Expr:
        """The count as it was when play began, for the locals and the active player of now. Until then, as it is."""
        program, span = self._program, count.span
        locals_ = free_variables(count)
        indexes = [b.present(b.local(variable)) for variable in locals_]
        if any(_is_active(node) for node in walk(count)):
            indexes.append(b.present(b.read(program.active, span=span)))
        types = [program.listable(index.type, span) for index in indexes]
        state = program.scratch(b.optional(b.counts(0, sum(run.most for run in runs_of(kind)), span)), span, types)

        def noted(*values: e.Expr) -> list[s.Line]:
            own = replaced(count, lambda node: values[-1] if _is_active(node) else None)
            return [b.assign(b.read(state, *values), substituted(own, dict(zip(locals_, values, strict=False))))]

        self.openings += b.for_all(types, noted, span)
        noted_count = b.read(state, *indexes)
        return b.choice(b.is_none(noted_count), count, b.present(noted_count))

    def completed(self, name: str) -> d.State:
        program = self._program
        return program.state(f"#{name}", b.counts(0, self._most(name), program.span), program.span)

    def _most(self, name: str) -> int:
        program = self._program
        rounds = _MOST_COUNTED if program.most_rounds is None else program.most_rounds
        if name == "completed_rounds" or program.written.players is None:
            return rounds
        players = program.extremes(player_range(program.players, program.span)[1])
        return max(_MOST_COUNTED, rounds * (players[1] if players else 1))

    def counting(self, name: str) -> list[s.Line]:
        if not any(isinstance(node, Progress) and node.name == name for node in self._program.nodes):
            return []
        count = b.read(self.completed(name))
        return b.branch(b.compare(count, "<", self._most(name)), [b.assign(count, 1, "+=")])

    def winners(self, outcome: d.Outcome) -> d.State:
        return self._program.state(f"{outcome.name}#won", ty.BOOL, outcome.span, [self._program.players])


def _is_active(node: object) -> bool:
    return isinstance(node, e.StateRef) and node.name == ACTIVE
