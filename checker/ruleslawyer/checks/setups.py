"""Whether a setup can be completed, can be blocked, or leaves a choice to nobody."""

from collections.abc import Iterator, Sequence
from dataclasses import field, replace
from typing import Literal

from ruleslawyer.checks.context import CheckContext
from ruleslawyer.checks.queries import anything
from ruleslawyer.checks.scope import spot_checks
from ruleslawyer.checks.sweep import Ask, Sweep
from ruleslawyer.core.declarations import Setup
from ruleslawyer.core.reads import Reads, reads, walk
from ruleslawyer.core.statements import Choose
from ruleslawyer.core.types import is_continuous
from ruleslawyer.english import listed
from ruleslawyer.evidence.kinds import BlockedSetup, ImpossibleSetup, OpenChoice
from ruleslawyer.explain.faults import fault_finding
from ruleslawyer.explain.findings import explain, with_remark
from ruleslawyer.findings import Finding
from ruleslawyer.interpreter.cases import example_of
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.configurations import is_assumed, open_assumptions
from ruleslawyer.interpreter.evaluate import domain
from ruleslawyer.interpreter.questions import Case
from ruleslawyer.interpreter.replay import SetupReplay, replay_setups, shows
from ruleslawyer.interpreter.setups import Step
from ruleslawyer.limits import GaveUp
from ruleslawyer.nodes import mutable
from ruleslawyer.search.setup_tree import Budget
from ruleslawyer.values.faults import DoesNotReplay, Fault

_CASES_TO_CONFIRM = 2_000
_SPOT_CHECKS = 12


def check_setup(context: CheckContext, setup: Setup) -> None:
    check = _SetupCheck(context, setup, reads(context.scenario, setup))
    name, choices = setup.name, [node for node in walk(setup) if isinstance(node, Choose)]
    has_faults = check.ask("invalid-value", f"`{name}` always has its values", check.faults)
    if check.choice_meets_fault or not choices:
        return
    if not has_faults:
        check.ask("impossible-setup", f"`{name}` can be completed", check.impossible)
    check.ask("blocked-setup", f"an earlier choice can block `{name}`", check.blocked)
    if any(choice.chooser == "nobody" for choice in choices):
        check.ask("undecided", f"`{name}` leaves a choice to nobody", check.undecided)


@mutable
class _SetupCheck:
    context: CheckContext
    setup: Setup
    needed: Reads
    choice_meets_fault: bool = False
    spot_checked: set[str] = field(default_factory=set)
    """Codes that were looked for at only some values of a param, so that finding none proves nothing."""

    @property
    def setups(self) -> list[Setup]:
        every = self.needed.setups
        return every[: every.index(self.setup) + 1]

    def ask(self, code: str, question: str, ask: Ask) -> bool:
        sweep = Sweep(self.context, self.needed)
        found = sweep.findings(ask, spot_check=code not in ("impossible-setup", "blocked-setup"))
        if found or code not in self.spot_checked:
            self.context.conclude(code, self.setup.name, question, found, sweep.confidence)
        return bool(found)

    def faults(self, world: Configuration) -> Iterator[Finding]:
        for case in self.context.engine.setup_faults(world, self.setups):
            replay = replay_setups(case.world, self.setups, case.choices)
            met = _faults_met(replay)
            if not met:
                raise DoesNotReplay(f"`{self.setup.name}` meets no fault in the case that was proposed.")
            self.choice_meets_fault |= _is_met_by_choice(replay)
            yield from (fault_finding(fault, case, self.setups, rolls=rolls) for fault, rolls in met)

    def impossible(self, world: Configuration) -> Iterator[Finding]:
        clash = self.context.engine.impossible(world, self.setups)
        if clash is None:
            return
        requirements = tuple((line.span, line.test.span) for line in clash.requirements)
        evidence = ImpossibleSetup(example_of(Case(clash.case.world)), self.setup.name, requirements)
        yield with_remark(explain(evidence, world.scenario), self._threshold(world, "impossible"))

    def blocked(self, world: Configuration) -> Iterator[Finding]:
        case = self.context.engine.blocked(world, self.setups)
        if case and not self._can_complete(case.world):
            if world.open_params:
                self.spot_checked.add("blocked-setup")
            case = next(filter(None, map(self._blocked_elsewhere, self._spots(world))), None)
        if case is None:
            return
        _confirm_stuck(replay_setups(case.world, self.setups, case.choices))
        finding = explain(BlockedSetup(example_of(case, self.setups)), world.scenario)
        yield with_remark(finding, self._threshold(world, "blocked"))

    def _spots(self, world: Configuration) -> list[Configuration]:
        """Where the solver's case is one of an impossible setup, another value of a param may still show a block."""
        return [spot for spot in spot_checks(world, _SPOT_CHECKS) if is_assumed(spot, open_assumptions(world))]

    def _blocked_elsewhere(self, world: Configuration) -> Case | None:
        return self.context.engine.blocked(world, self.setups) if self._can_complete(world) else None

    def _can_complete(self, world: Configuration) -> bool:
        query = anything(self.setup.name, self.setup.span, self.setups)
        return shows(query, self.context.engine.satisfy(world, query)) is not None

    def _threshold(self, world: Configuration, kind: Literal["impossible", "blocked"]) -> str:
        if not world.open_params:
            return ""
        sentence = None
        if self.context.options.engine != "explore":
            from ruleslawyer.solver.threshold import threshold

            try:
                sentence = threshold(world, self.setups, kind)
            except GaveUp:
                sentence = None
        names = listed(f"`{param.name}`" for param in world.open_params)
        return sentence or f"It may depend on {names}."

    def undecided(self, world: Configuration) -> Iterator[Finding]:
        cases = self.context.engine.undecided(world, self.setups)
        if cases is None:
            return
        one, other = (replay_setups(case.world, self.setups, case.choices).taken for case in cases)
        parted = [at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a.values != b.values]
        step = one[parted[0]].step if parted else None
        if step is None or not isinstance(step.line, Choose) or step.line.chooser != "nobody":
            raise DoesNotReplay(f"The cases that were proposed leave no choice of `{self.setup.name}` to nobody.")
        case = replace(cases[0], choices=step.filled(one[parted[0]].values))
        rival = dict(zip((blank.slot for blank in step.blanks), other[parted[0]].values, strict=True))
        yield explain(OpenChoice(example_of(case, self.setups, rival=rival)), world.scenario)


def _faults_met(replay: SetupReplay) -> Sequence[tuple[Fault, tuple[int, ...]]]:
    """With the rolls that lead to each."""
    end = replay.end
    if not isinstance(end, Step):
        return [(end, ())] if isinstance(end, Fault) else []
    try:
        if not isinstance(end.line, Choose):
            results = end.rolls()
            return [(fault, results.rolls[fault]) for fault in results.faults]
        for blank in end.blanks:
            if not is_continuous(blank.type):
                domain(blank.type, end.frame)
    except Fault as fault:
        return [(fault, ())]
    return []


def _is_met_by_choice(replay: SetupReplay) -> bool:
    if not replay.taken or not isinstance(replay.taken[-1].step.line, Choose):
        return False
    step, values = replay.taken[-1]
    try:
        if any(value is not None for value in values):
            step.broken(values)
    except Fault:
        return True
    return False


def _confirm_stuck(replay: SetupReplay) -> None:
    """That it has no legal value is a claim about all values: the interpreter tries as many as it soon can."""
    step = replay.end
    if not isinstance(step, Step) or not isinstance(step.line, Choose):
        raise DoesNotReplay("The case that was proposed does not stop at a choice.")
    try:
        if next(step.legal(Budget(_CASES_TO_CONFIRM).spend), None) is not None:
            raise DoesNotReplay("The choice that was said to be blocked has a legal value.")
    except GaveUp:
        pass
