"""Asking one question in every combination of params, readings and boards."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias, TypeVar

from ruleslawyer.boards.board import Board
from ruleslawyer.checks.context import CheckContext, Confidence
from ruleslawyer.checks.scope import spot_checks
from ruleslawyer.clock import OutOfTime
from ruleslawyer.core.declarations import Assumption
from ruleslawyer.core.reads import Reads
from ruleslawyer.explain.scope import scope_of, scoped, settings_text, spared_at, trimmed
from ruleslawyer.findings import Finding
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.configurations import is_assumed, open_assumptions, recipe_of, with_assumptions, worlds
from ruleslawyer.limits import GaveUp

T = TypeVar("T")
Ask: TypeAlias = Callable[[Configuration], Iterable[Finding]]
Key: TypeAlias = tuple[str, str]

MOST_DOUBTS = 3
"""Worlds tend to be alike, and each that is too hard uses up a whole limit."""


class Sweep:
    def __init__(self, context: CheckContext, needed: Reads, *, leave_open: bool = True) -> None:
        self._inquiry, self._needed, self._leave_open = context, with_assumptions(needed), leave_open
        self._doubts: list[str] = []
        self._is_sampled = self._is_stopped = False
        self.hits: dict[Key, list[tuple[Configuration, Finding]]] = {}
        self.tried: list[Configuration] = []
        self.is_whole = False
        """Whether every world was tried."""
        context.engine.reset()

    @property
    def confidence(self) -> Confidence:
        return Confidence(self._inquiry.engine.name, self._doubts[0] if self._doubts else "", self._is_sampled)

    def answers(self, ask: Callable[[Configuration], T]) -> Iterator[tuple[Configuration, T]]:
        """Leaves out the worlds in which `ask` gives up."""
        try:
            for world in worlds(self._needed, self._inquiry.pins, leave_open=self._leave_open):
                self._is_sampled |= bool(world.board and world.board.generated)
                try:
                    answer = ask(world)
                except OutOfTime:
                    raise
                except GaveUp as reason:
                    self._doubts.append(with_place(str(reason), world))
                    if len(self._doubts) == MOST_DOUBTS:
                        return
                    continue
                finally:
                    world.memo.clear()
                self.tried.append(world)
                yield world, answer
                if self._is_stopped:
                    self._doubts.append("The check stopped at the finding that was asked for.")
                    return
            self.is_whole = not self._doubts
        except GaveUp as reason:
            self._doubts.append(str(reason))

    def first(self, ask: Callable[[Configuration], T | None]) -> tuple[Configuration, T] | None:
        return next(((world, answer) for world, answer in self.answers(ask) if answer is not None), None)

    def findings(self, ask: Ask, *, spot_check: bool = True) -> list[Finding]:
        """One for each code and subject, with the smallest witness, saying in which worlds it shows."""
        for world, found in self.answers(lambda world: list(ask(world))):
            self.record(world, found)
        return [self.summed_up(each, ask, spot_check=spot_check) for each in self.hits.values()]

    def record(self, world: Configuration, found: Iterable[Finding]) -> None:
        for finding in found:
            self.hits.setdefault((finding.code, finding.subject), []).append((world, finding))
        self._is_stopped = self._inquiry.options.stop_at in self.hits

    def summed_up(
        self, hits: Sequence[tuple[Configuration, Finding]], ask: Ask, *, spot_check: bool = False
    ) -> Finding:
        world, finding = min(hits, key=lambda hit: _size(*hit))
        scope = scope_of([world for world, _ in hits], self.tried, self.is_whole)
        if not scope.sentence and spot_check:
            spared = next((spot for spot in spot_checks(world) if self._is_spared(spot, finding, ask)), None)
            scope = spared_at(spared, [param.name for param in world.open_params]) if spared else scope
        is_generated = world.board and world.board.generated
        finding = self.shrunk(world, finding, ask) if is_generated else trimmed(world, finding, hits, self.tried)
        return scoped(finding, scope)

    def shrunk(self, world: Configuration, finding: Finding, ask: Ask) -> Finding:
        return self.smallest(world, finding, lambda smaller: _again(finding, ask(smaller)))

    def smallest(self, world: Configuration, found: T, ask: Callable[[Configuration], T | None]) -> T:
        """What is found on the smallest generated board on which anything still is."""
        if not (world.board and world.board.generated):
            return found
        from ruleslawyer.boards.generate import shrink

        shown = {world.board: found}

        def still_fails(board: Board) -> bool:
            try:
                if self.allows(world.on(board)) and (again := ask(world.on(board))):
                    shown[board] = again
            except GaveUp:
                return False
            return board in shown

        try:
            return shown[shrink(world.board, recipe_of(world.board, world.scenario), still_fails)]
        except OutOfTime:
            return next(reversed(shown.values()))

    def allows(self, world: Configuration) -> bool:
        waiting = open_assumptions(world)
        every = world.scenario.all(Assumption)
        return is_assumed(world, [a for a in every if a.name in self._needed.names and a not in waiting])

    def _is_spared(self, world: Configuration, finding: Finding, ask: Ask) -> bool:
        try:
            return self.allows(world) and _again(finding, ask(world)) is None
        except GaveUp:
            return False


def _again(finding: Finding, others: Iterable[Finding]) -> Finding | None:
    return next((other for other in others if (other.code, other.subject) == (finding.code, finding.subject)), None)


def _size(world: Configuration, finding: Finding) -> tuple[bool, int]:
    """A board that the writer drew is easier to recognise than a generated one."""
    trace = finding.witness.trace if finding.witness else None
    return bool(world.board and world.board.generated), len(trace or ())


def with_place(reason: str, world: Configuration) -> str:
    places = [f"on the board `{world.board.name}`"] if world.board else []
    places += [f"when {settings_text(world, list(world.settings))}"] if world.settings else []
    return f"{reason} That was {' '.join(places)}." if places else reason
