"""A verdict on each rule that an edit may have touched.

A rule whose shape is the same, and which uses only rules that are the same, is the same: no search is needed. Each of
the others gets a case in which it differs, a proof that there is none, or the reason why neither was found.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ruleslawyer import clock
from ruleslawyer.checks.queries import value_query
from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import named_in, play_reads, reads
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.types import EnumType
from ruleslawyer.diff import fixtures, measures
from ruleslawyer.diff.changes import Change, Verdict
from ruleslawyer.diff.contrasts import described
from ruleslawyer.diff.play import PlayComparison, Suspects
from ruleslawyer.diff.proofs import Prover
from ruleslawyer.diff.setups import setup_change
from ruleslawyer.diff.shapes import shape
from ruleslawyer.diff.versions import Versions, divergence_in
from ruleslawyer.diff.written import written
from ruleslawyer.english import capitalized
from ruleslawyer.equivalence.allowed import all_of
from ruleslawyer.equivalence.seen import Both, each
from ruleslawyer.equivalence.values import Formula, ValueComparison, of_query
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.questions import Query
from ruleslawyer.limits import GaveUp, OverLimit

_Valued = d.Const | d.Def | d.Table | d.Odds
_Playing = d.State | d.Move | d.Outcome


class Judge:
    def __init__(self, versions: Versions) -> None:
        self._versions, self._known = versions, dict[str, bool]()
        self._judged: set[str] = set()
        self._unchanged_setups: set[str] = set()
        """One that is still being judged is not among them."""
        self.changes: dict[str, Change] = {}
        self.verdicts: dict[str, Verdict] = {}
        self.telling_worlds: list[Both[Configuration]] = []
        old, new = versions.scenarios
        self._names = list(dict.fromkeys([*new.by_name, *old.by_name]))

    def judge_all(self) -> None:
        self._judge_assumptions()
        for name in self._names:
            self._judge(name)
        if any(scenario.flow for scenario in self._versions.scenarios):
            self._keep_what_is_written()
        else:
            self._judge_play()
        for name, change in self.changes.items():
            is_helper = isinstance(self._versions.declared(name).new, d.Def | d.Const) and self._is_read(name)
            self.changes[name] = replace(change, because=self._causes(name), is_helper=is_helper)
        order = sorted(self.changes, key=lambda name: (bool(self.changes[name].because), self._names.index(name)))
        self.changes = {name: self.changes[name] for name in order}

    # What a rule may take for granted about those that it names.

    def is_same(self, name: str) -> bool:
        """Params, setup variables and the board are inputs: rules are compared where both sides have the same."""
        if name not in self._known:
            self._known[name] = self._is_same(name)
        return self._known[name]

    def _is_same(self, name: str) -> bool:
        old, new = self._versions.declared(name)
        match old, new:
            case (None, None) | (d.Param(), d.Param()) | (d.Setup(), d.Setup()):
                return True
            case d.Reading(), d.Reading():
                return fixtures.settled_option(old) == fixtures.settled_option(new)
            case d.State(), d.State():
                return self._is_untouched(Both((old.indexes, old.type), (new.indexes, new.type)))
            case d.TypeDef(type=EnumType(members=before)), d.TypeDef(type=EnumType(members=after)):
                return set(before) == set(after)
        self._judge(name)
        return self.verdicts.get(name) == "same" or self._is_untouched(self._versions.declared(name))

    def _is_untouched(self, nodes: Both[object]) -> bool:
        own = {getattr(nodes.new, "name", "")}
        return shape(nodes.old) == shape(nodes.new) and all(map(self.is_same, named_in(nodes.new) - own))

    def _is_untouched_midway(self, name: str) -> bool:
        """What reads a setup is compared on finished setups only, but a setup may use it before it is finished."""
        old, new = self._versions.declared(name)
        if new is None or shape(old) != shape(new):
            return False

        def is_as_before(other: str) -> bool:
            sides = zip(self._versions.scenarios, self._versions.declared(other), strict=True)
            is_midway = any(rule and not isinstance(rule, d.Setup) and reads(own, rule).setups for own, rule in sides)
            return self._is_untouched_midway(other) if is_midway else self.is_same(other)

        return all(map(is_as_before, named_in(new) - {name}))

    def are_unchanged(self, setups: Sequence[d.Setup]) -> bool:
        for setup in setups:
            self._judge(setup.name)
        return all(setup.name in self._unchanged_setups for setup in setups)

    def _reads_state(self, name: str) -> bool:
        sides = zip(self._versions.scenarios, self._versions.declared(name), strict=True)
        return any(reads(scenario, declared).state for scenario, declared in sides if declared)

    def _is_read(self, name: str) -> bool:
        return any(
            name in named_in(rule)
            for side in self._versions.scenarios
            for rule in side.declarations
            if not isinstance(rule, d.Claim)
        )

    def _causes(self, name: str) -> tuple[str, ...]:
        def is_edited(other: str) -> bool:
            old, new = self._versions.declared(other)
            if isinstance(old, d.State) and isinstance(new, d.State) and other != name:
                return shape((old.indexes, old.type)) != shape((new.indexes, new.type))
            return shape(old) != shape(new)

        new = self._versions.scenarios.new
        if is_edited(name) or name not in new.by_name:
            return ()
        used, pending = set[str](), [name]
        while pending:
            for other in named_in(new.by_name[pending.pop()]) - used:
                used.add(other)
                pending += [other] if other in new.by_name and not self.is_same(other) else []
        edited = [other for other in self._names if other in used and is_edited(other) and not self.is_same(other)]
        return tuple(map(fixtures.subject_of, edited))

    # Verdicts.

    def _judge(self, name: str) -> None:
        if name in self._judged:
            return
        self._judged.add(name)
        old, new = declared = self._versions.declared(name)
        if isinstance(old, d.BoardDef) and isinstance(new, d.BoardDef):
            if change := fixtures.board_change(Both(old, new), self._versions.scenarios):
                self.record(name, change)
        elif old is None or new is None or not _are_comparable(old, new):
            self._judge_lone(name)
        elif isinstance(new, d.TypeDef | d.Reading):
            match getattr(old, "type", None), new.type:
                case EnumType() as before, EnumType() as after if change := fixtures.enum_change(before, after, new):
                    self.record(name, change)
        elif isinstance(old, d.State) and isinstance(new, d.State):
            if not self._is_untouched(Both(old.indexes, new.indexes)):
                entries = each(measures.of_entries, declared)
                self._attempt(new, partial(self._formula_change, self._versions, entries, Both(old, new)))
        elif isinstance(old, d.Setup) and isinstance(new, d.Setup):
            if not self._is_untouched_midway(name):
                self._attempt(new, partial(setup_change, self._versions, Both(old, new), self.are_unchanged))
            self._unchanged_setups |= {name} if self.verdicts.get(name, "same") == "same" else set()
        elif self._is_untouched(declared) or self._reads_state(name):
            return
        elif isinstance(new, _Valued | d.Route | d.Param | d.Field):
            self._attempt(
                new, partial(self._formula_change, self._versions, self._formulas(Both(old, new)), Both(old, new))
            )

    def _judge_lone(self, name: str) -> None:
        """A def that other rules use is a way of writing them: what its coming or going does shows in those."""
        old, new = self._versions.declared(name)
        if not (old and new) and all(name in written(scenario) for scenario in self._versions.scenarios):
            return
        for declared in filter(None, (old, new)):
            stands_alone = isinstance(declared, d.Def | d.Table) and not self._is_read(name)
            if stands_alone or isinstance(declared, d.Setup | d.Route | d.BoardDef | d.Param | d.State | d.Field):
                change = fixtures.come_or_gone(declared, is_new=declared is new)
                if old and new:
                    other = "has other parameters" if type(old) is type(new) else f"has become {fixtures.noun(new)}"
                    change = Change(name, capitalized(f"{fixtures.noun(old)} {other}."), new.span)
                self.record(name, change)

    def _formulas(self, declared: Both[Any]) -> Both[Formula]:
        for kind, formula in ((d.Route, measures.of_route), (d.Param, measures.of_param), (d.Field, measures.of_field)):
            if isinstance(declared.new, kind):
                return each(formula, declared)
        are_tables = all(isinstance(table, d.Table) for table in declared)
        by_roll = are_tables and self._is_untouched(each(lambda table: (table.parameters, table.subject), declared))
        queries = each(value_query, self._versions.scenarios, declared)
        return each(lambda query, own: of_query(query, [own], own if by_roll else None), queries, declared)

    def _formula_change(
        self, versions: Versions, formulas: Both[Formula], declared: Both[d.Declaration]
    ) -> Change | None:
        needed = versions.reads(each(lambda formula: formula.roots, formulas))
        setups = each(lambda read: read.setups, needed)
        unchanged = self.are_unchanged(setups.new) and len(setups.old) == len(setups.new)
        comparison = ValueComparison(versions.pairs(needed), formulas, setups, versions.options, unchanged, True)
        return described(comparison, declared) if divergence_in(comparison.run()) else None

    def _judge_assumptions(self) -> None:
        """Together, since one may take over from another; and in the worlds that they leave out, too."""
        scenarios = self._versions.scenarios
        every = [rule for side in reversed(scenarios) for rule in side.all(d.Assumption)]
        edited = next((rule for rule in every if not self._is_untouched(self._versions.declared(rule.name))), None)
        if edited is None:
            return

        def formula(scenario: Scenario) -> Formula:
            test = all_of([assumption.test for assumption in scenario.all(d.Assumption)], edited.span)
            return of_query(Query(edited.name, (), (), test), [test])

        def unassuming(scenario: Scenario) -> Scenario:
            kept = tuple(rule for rule in scenario.declarations if not isinstance(rule, d.Assumption))
            return replace(scenario, declarations=kept)

        versions = replace(self._versions, scenarios=each(unassuming, scenarios))
        self._attempt(edited, partial(self._formula_change, versions, each(formula, scenarios), Both(edited, edited)))

    def _attempt(self, rule: d.Declaration, find: Callable[[], Change | None]) -> None:
        try:
            clock.tick(f"comparing {rule.name}")
            change = find()
        except (GaveUp, OverLimit) as reason:
            change = unknown(rule, str(reason))
        self.record(rule.name, change)

    def record(self, name: str, change: Change | None, roots: Iterable[str] = ()) -> None:
        if change:
            self.changes[name], self.verdicts[name] = change, "inconclusive" if change.kind == "unknown" else "changed"
        else:
            self.verdicts[name] = "sampled" if self._versions.samples_boards([name, *roots]) else "same"

    def _keep_what_is_written(self) -> None:
        """What lowering has made was judged only for the sake of the rules that use it."""
        names = {name for scenario in self._versions.scenarios for name in written(scenario)}
        self.changes = {name: change for name, change in self.changes.items() if name in names}
        self.verdicts = {name: verdict for name, verdict in self.verdicts.items() if name in names}

    def touched(self) -> list[str]:
        """The names, of the core, that are not known to be the same or to have changed."""
        declared = self._versions.declared
        return [name for name in self._names if name not in self.changes and not self._is_untouched(declared(name))]

    def suspects(self) -> Suspects:
        declared, scenarios, touched = self._versions.declared, self._versions.scenarios, self.touched()
        in_play = play_reads(scenarios.old).names | play_reads(scenarios.new).names
        rules = [name for name in touched if any(isinstance(rule, _Playing) for rule in declared(name))]
        alike = [name for name in touched if _are_comparable(*declared(name))]
        valued = [name for name in alike if isinstance(declared(name).new, _Valued) and self._reads_state(name)]
        return Suspects(rules, [n for n in valued if n in in_play], [n for n in valued if n not in in_play])

    def _judge_play(self) -> None:
        declared, scenarios = self._versions.declared, self._versions.scenarios
        in_play = play_reads(scenarios.old).names | play_reads(scenarios.new).names
        suspects = self.suspects()
        if not (suspects.rules or suspects.figures):
            return
        hunt = PlayComparison(self._versions, suspects, self.are_unchanged, Prover(self._versions, self.is_same).proves)
        hunt.run()
        self.telling_worlds = hunt.telling_worlds
        for name in dict.fromkeys((*suspects.rules, *suspects.figures, *hunt.changes)):
            old, new = declared(name)
            is_open = name in hunt.left and hunt.doubts
            change = unknown(new or old, hunt.doubts[0]) if is_open else hunt.changes.get(name)
            if name not in self.changes:
                self.record(name, change, () if name in hunt.proved else in_play)


def _are_comparable(old: Any, new: Any) -> bool:
    if isinstance(old, _Valued) and isinstance(new, _Valued):
        return len(getattr(old, "parameters", ())) == len(getattr(new, "parameters", ()))
    return type(old) is type(new)


def unknown(rule: Any, reason: str) -> Change:
    message = f"Could not tell whether {fixtures.noun(rule)} has changed. {reason}"
    return Change(fixtures.subject_of(rule.name), message, rule.span, "unknown")
