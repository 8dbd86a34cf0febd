"""Making a pair of random games short and small, while the same consequence still shows."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from ruleslawyer.core.declarations import Assumption, Param
from ruleslawyer.core.expressions import SettingRef
from ruleslawyer.core.reads import reads
from ruleslawyer.equivalence.allowed import is_allowed
from ruleslawyer.equivalence.record import Record
from ruleslawyer.equivalence.seeded import Decision, Spot, Table
from ruleslawyer.equivalence.seen import each
from ruleslawyer.interpreter.evaluate import domain
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.interpreter.replay import completed_choices
from ruleslawyer.limits import GaveUp
from ruleslawyer.search.setup_tree import Budget
from ruleslawyer.search.tabletop.symmetry import holds_places, piece_runs
from ruleslawyer.values.faults import DoesNotReplay


class Shortening:
    def __init__(self, table: Table, last: Spot, record: Record) -> None:
        assert record.best is not None
        self._table, self._way, self._record = table, last.way(), record
        self._consequence = record.best.consequence

    def run(self, work: int) -> None:
        for step in (self._leave_out_decisions, self._leave_out_pieces, self._leave_out_decisions):
            with suppress(GaveUp):
                step(Budget(work))

    def _leave_out_decisions(self, budget: Budget) -> None:
        """In ever shorter runs."""
        size = len(self._way)
        while size := size // 2:
            at = len(self._way) - size
            while at > 0:
                self._shows(self._table, self._way[at - 1], _decisions(self._way[at + size :]), budget)
                at = min(at, len(self._way)) - size

    def _leave_out_pieces(self, budget: Budget) -> None:
        """Those that do nothing: of all forces at once, or else of one after another."""
        world = self._table.pair.old
        names, needed = self._renumbering()
        fewer = {name: size for name, size in needed.items() if size < world.settings[name]}
        script = [decision.renamed(names) for decision in _decisions(self._way)]
        if fewer and not self._shows_at(fewer, script, budget) and len(fewer) > 1:
            for name, size in fewer.items():
                self._shows_at({name: size}, script, budget)

    def _renumbering(self) -> tuple[dict[int, int], dict[str, int]]:
        """New codes, with which the pieces that act come first among their kind; and how many of each force do."""
        world = self._table.pair.old
        acting = [
            value
            for decision in _decisions(self._way)
            for value, parameter in zip(decision.arguments, decision.move.parameters, strict=True)
            if decision.move.role == "written" and holds_places(parameter.type)
        ]
        names: dict[int, int] = {}
        needed: dict[str, int] = {}
        for pieces, codes in zip(
            world.scenario.flow.pieces if world.scenario.flow else (), piece_runs(world), strict=True
        ):
            used = list(dict.fromkeys(code for code in acting if code in codes))
            names.update(zip([*used, *(code for code in codes if code not in used)], codes, strict=True))
            if isinstance(size := pieces.run.size, SettingRef) and size.name not in self._table.pinned:
                fewest: int = domain(world.scenario.get(Param, size.name).type, world.frame())[0]
                needed[size.name] = max(needed.get(size.name, fewest), len(used))
        return names, needed

    def _shows_at(self, sizes: Mapping[str, int], script: Sequence[Decision], budget: Budget) -> bool:
        first, old = self._way[0], self._table
        pair = each(lambda world: world.closed(sizes), old.pair)
        scenario = pair.old.scenario
        assumptions = [own for own in scenario.all(Assumption) if reads(scenario, own).names & sizes.keys()]
        if not all(is_allowed(world, assumptions) for world in pair):
            return False
        try:
            choices = each(
                lambda world, own: completed_choices(world, old.setups, own.game.choices), pair, first.position.games
            )
        except DoesNotReplay:
            return False
        table = Table(pair, old.setups, old.pinned, old.true_dice)
        return self._shows(table, table.begin(choices, first.seed, budget), script, budget)

    def _shows(self, table: Table, start: Spot, script: Iterable[Decision], budget: Budget) -> bool:
        again = Record()
        for spot in table.spots(start, _scripted(iter(script)), budget):
            if not table.look(spot, again) or not again.wants(self._consequence):
                if again.best and again.best.consequence == self._consequence:
                    self._record.best, self._table, self._way = again.best, table, spot.way()
                    return True
                break
        return False


def _decisions(way: Iterable[Spot]) -> list[Decision]:
    return [spot.decision for spot in way if spot.decision]


def _scripted(script: Iterator[Decision]) -> Callable[[Sequence[LegalMove]], Decision | None]:
    """Passes over the decisions that are no longer legal."""

    def decide(options: Sequence[LegalMove]) -> Decision | None:
        legal = {option[:2] for option in options}
        return next((own for own in script if own[:2] in legal), None)

    return decide
