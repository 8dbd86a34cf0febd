"""What the sequence of play has, which rules need to know before it is checked."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import field
from typing import TYPE_CHECKING

from ruleslawyer.nodes import mutable
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.nodes import nodes_in

if TYPE_CHECKING:
    from ruleslawyer.typecheck.scope import Scope

_LINES = {
    "phase": "phase movement",
    "turn": "each player from red:",
    "round": "for 6 rounds:",
    "numbered round": "for 6 rounds:",
}


@mutable
class Outline:
    exists: bool = False
    has: set[str] = field(default_factory=set)
    phases: list[str] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)

    def note(self, lines: Iterable[t.Line]) -> None:
        for node in nodes_in(tuple(line for line in lines if isinstance(line.head, tt.Play))):
            self.exists = True
            match node:
                case tt.Phase(name):
                    self.has.add("phase")
                    self.phases.append(name.text)
                case tt.Step(name):
                    self.steps.append(name.text)
                case tt.Turns():
                    self.has.add("turn")
                case tt.Rounds(count):
                    self.has.update(("round", "numbered round") if count else ("round",))

    def require(self, scope: Scope, what: str, span: Span) -> None:
        if what not in self.has:
            where = "`play:` has none" if self.exists else "there is no `play:`"
            mend = f"Add a line such as `{_LINES[what]}` under `play:`."
            raise scope.error(span, f"This needs a {what}, and {where}.", mend)
