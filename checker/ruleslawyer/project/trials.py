"""Trying the answers to a finding before they are offered.

A trial runs only the tasks that read what the ruling changes, within a budget of work. Where the finding's own task
does not fit, it runs on the params, readings and board of the witness alone.
"""

import math
import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ruleslawyer import clock, limits
from ruleslawyer.checks.combine import MAY_BE_WITHDRAWN
from ruleslawyer.checks.context import FAULT_CODES, GAME
from ruleslawyer.checks.run import CheckOptions, Part, Task, combine, tasks
from ruleslawyer.core.declarations import Claim, written_name
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.english import listed
from ruleslawyer.evidence.kinds import BrokenClaim
from ruleslawyer.findings import Finding, Fix, Key, Refusal
from ruleslawyer.fixes.proposals import INTENDED, Proposal, proposals
from ruleslawyer.fixes.written import Written
from ruleslawyer.interpreter.configurations import Pins
from ruleslawyer.nodes import mutable
from ruleslawyer.project.cited_text import cited_text
from ruleslawyer.project.loading import parse_scenario, pins_for
from ruleslawyer.project.settings import Settings
from ruleslawyer.syntax.markdown import is_markdown
from ruleslawyer.typecheck.load import ParsedScenario

_MOST_ANSWERS = 4
_OWN_WORK = 12_000
_OTHER_WORK = 6_000
"""In the units of `clock.spend`: each is about a third, or a sixth, of a second."""


def fixes_for(
    path: Path,
    parsed: ParsedScenario,
    scenario: Scenario,
    finding: Finding,
    known: Collection[Key],
    is_large: bool,
    settings: Settings,
) -> tuple[Fix, ...]:
    """`known` has the code and subject of every finding that the file has now. `is_large` is for a game in which a
    first look did not see all.
    """
    written = Written(parsed, scenario, cited_text(scenario, settings))
    trials = _Trials(path, finding, known, settings, written, is_large)
    fixes: dict[str, Fix] = {}
    tried: set[str] = set()
    for proposal in proposals(finding, trials.written):
        is_wanted = len(fixes) < _MOST_ANSWERS or proposal.is_sure
        if is_wanted and proposal.title not in fixes and proposal.text not in tried:
            tried.add(proposal.text)
            with suppress(*_failures()):
                if fix := trials.of(proposal):
                    fixes[proposal.title] = fix
    return tuple(fixes.values())


def _failures() -> tuple[type[Exception], ...]:
    """A ruling that the checker itself trips over is not offered, and must not cost the writer the report."""
    return (Refusal, limits.OverLimit, limits.GaveUp) if os.environ.get("RULESLAWYER_DEBUG") else (Exception,)


@mutable
class _Trials:
    path: Path
    finding: Finding
    known: Collection[Key]
    settings: Settings
    written: Written
    is_large: bool
    """Once a trial has run out of work, the next need not."""

    def of(self, proposal: Proposal) -> Fix | None:
        """`None` if the finding stays, or may. Raises `Refusal` if the ruling does not load."""
        if self.is_large and proposal.is_doubtful:
            return None
        parsed, fix = self._with(proposal.text), Fix(proposal.title, proposal.text, str(self.path))
        if proposal.title == INTENDED:
            parsed.check_types()
            # An impossible setup hides the findings that rest on it, until it is accepted.
            return replace(fix, tried_in_full=self.finding.code != "impossible-setup" and not self._hidden_claims())
        if self.is_large and self.written.scenario.flow and self.finding.code == "ambiguous":
            parsed.check_types()
            # What its other meanings bring is in the finding already.
            return replace(fix, tried_in_full=False)
        scenario = parsed.scenario()
        pins = pins_for(scenario, self.settings)
        own, others = self._tasks(scenario, pins, proposal.name)
        # The look at a game with a flow keeps to a budget of its own.
        units = math.inf if scenario.flow and [task.owner for task in own] == [GAME] else _OWN_WORK
        parts = [] if self.is_large else _run(own, units)
        if len(parts) < len(own):
            self.is_large, pins = True, self._narrowed(pins, scenario)
            own, others = self._tasks(scenario, pins, proposal.name)
            parts = _run(own, units)
        is_gone = len(parts) == len(own) and not any(
            doubt.code == self.finding.code for p in parts for doubt in p.doubts
        )
        if proposal.is_doubtful and (self.is_large or any(part.later for part in parts)):
            return None
        if self._stays(scenario, parts) or not (is_gone or proposal.is_sure):
            return None
        parts += _run(others, _OTHER_WORK) if len(parts) == len(own) else []
        if self._stays(scenario, parts):
            return None
        is_whole = (
            not self.is_large and len(parts) == len(own) + len(others) and not any(p.doubts or p.later for p in parts)
        )
        # That something never happens with the witness's params alone means little.
        unsaid = {"inconclusive", *(MAY_BE_WITHDRAWN if self.is_large else ())} - {"impossible-setup"}
        brought = [
            f"{finding.code} {finding.subject}"
            for finding in combine(scenario, parts).findings
            if finding.severity != "note" and _key(finding) not in self.known
            if finding.code not in unsaid or isinstance(finding.evidence, BrokenClaim)
        ]
        title = f"{fix.title} (This brings {listed(f'`{each}`' for each in brought)}.)" if brought else fix.title
        return replace(fix, title=title, tried_in_full=is_whole)

    def _hidden_claims(self) -> set[str]:
        """While play meets a fault, no `possible` claim is called false."""
        claims = self.written.scenario.all(Claim) if self.finding.code in FAULT_CODES else ()
        return {claim.name for claim in claims if claim.kind == "possible"}

    def _with(self, ruling: str) -> ParsedScenario:
        source = self.written.scenario.files[0]
        if not is_markdown(source.name):
            return self.written.parsed.with_rulings(ruling)
        # What comes before decides whether a fence opens a block.
        return parse_scenario(self.path, self.settings.with_text(self.path, source.text + ruling))

    def _stays(self, scenario: Scenario, parts: Sequence[Part]) -> bool:
        """Some findings of play are made only by `combine`, and it withholds others."""
        found = [*combine(scenario, parts).findings, *(finding for part in parts for finding in part.findings)]
        return _key(self.finding) in map(_key, found)

    def _tasks(self, scenario: Scenario, pins: Pins, ruling: str) -> tuple[list[Task], list[Task]]:
        """Those that would give the finding again, and the others that the ruling bears on."""
        every = tasks(scenario, pins, CheckOptions(self.settings.engine, self.settings.max_states))
        subject, before = self.finding.subject, self.written.scenario.by_name
        changed = {each.name for each in (*scenario.written, *scenario.declarations) if ruling in each.rulings}
        changed |= {written_name(name) for name in scenario.by_name.keys() - before.keys()}
        # Once a loose word is settled, its meaning stands in the declaration that used it.
        changed |= {name.partition(".")[0] for name in changed} | self._hidden_claims()
        own = [task for task in every if subject in map(written_name, task.subjects)]
        if not own and self.finding.code != "ambiguous":
            own = [task for task in every if task.owner == GAME]

        def is_affected(task: Task) -> bool:
            names = {written_name(name) for name in task.reads | task.subjects}
            return bool(names & changed) or bool(scenario.flow and task.owner == GAME)

        others = [task for task in every if task not in own and is_affected(task)]
        return own, sorted(others, key=lambda task: len(task.reads))

    def _narrowed(self, pins: Pins, scenario: Scenario) -> Pins:
        example = self.finding.witness and self.finding.witness.example
        if not example:
            return pins
        shown = {name: value for name, value in example.settings if name in scenario.by_name}
        shown.pop(self.finding.subject, None)
        return replace(
            pins, settings={**shown, **pins.settings}, boards=(example.board,) if example.board else pins.boards
        )


def _run(work: Sequence[Task], units: float) -> list[Part]:
    """The parts of the tasks that finish."""
    parts = []
    with suppress(clock.Spent), clock.allowance(units):
        for task in work:
            parts.append(task())
    return parts


def _key(finding: Finding) -> Key:
    return finding.code, finding.subject
