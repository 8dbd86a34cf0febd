"""What one task works with, and the record that it keeps."""

from collections.abc import Iterable, Sequence
from dataclasses import field
from typing import NamedTuple

from ruleslawyer.checks.engines import EngineChain
from ruleslawyer.checks.options import CheckOptions
from ruleslawyer.checks.tabletop.notes import Later, Notes
from ruleslawyer.core.declarations import Assumption, Declaration, Setup
from ruleslawyer.core.reads import Reads
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.findings import Check, Finding, SlowPath, Verdict
from ruleslawyer.interpreter.configurations import Pins, with_assumptions
from ruleslawyer.nodes import mutable, record

FAULT_CODES = ("gap", "overlap", "invalid-value")
GAME = "game"


class Doubt(NamedTuple):
    """A question that was left open. `question` follows the word "whether"."""

    subject: str
    question: str
    reason: str
    code: str


@record
class Part:
    """The result of one task. It holds no part of the model, so that it can pass between processes."""

    owner: str
    findings: tuple[Finding, ...]
    checks: tuple[Check, ...]
    doubts: tuple[Doubt, ...]
    rests_on: frozenset[str]
    """The other setups and assumptions that it reads."""
    involves_play: bool
    play_meets_fault: bool
    is_pinned: bool
    play: Notes | None = None
    """What it has learnt of a game with a flow. `combine` draws the conclusions."""
    later: tuple[Later, ...] = ()
    """Work that it leaves for `run.run_later`."""
    slow_paths: tuple[SlowPath, ...] = ()


class Confidence(NamedTuple):
    """How far the absence of a finding can be trusted."""

    engine: str
    doubt: str = ""
    is_sampled: bool = False

    @property
    def verdict(self) -> Verdict:
        return "inconclusive" if self.doubt else "sampled" if self.is_sampled else "proved"


@mutable
class CheckContext:
    scenario: Scenario
    pins: Pins
    options: CheckOptions
    engine: EngineChain
    owner: str
    findings: list[Finding] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    rests_on: set[str] = field(default_factory=set)
    involves_play: bool = False
    play_meets_fault: bool = False
    play: Notes | None = None
    later: tuple[Later, ...] = ()

    def rest_on(self, needed: Reads) -> None:
        self.rests_on.update(foundations(needed) - {self.owner})

    def report(self, findings: Iterable[Finding], engine: str) -> None:
        for finding in findings:
            self.findings.append(finding)
            self.checks.append(Check(finding.code, finding.subject, "failed", engine))

    def none_found(self, code: str, subject: str, question: str, confidence: Confidence) -> None:
        """For a fault that one case would show."""
        self.checks.append(Check(code, subject, confidence.verdict, confidence.engine))
        if confidence.doubt:
            self.doubts.append(Doubt(subject, question, confidence.doubt, code))

    def conclude(
        self, code: str, subject: str, question: str, found: Sequence[Finding], confidence: Confidence
    ) -> None:
        if found:
            self.report(found, confidence.engine)
        else:
            self.none_found(code, subject, question, confidence)

    def case_found(self, code: str, subject: str, engine: str) -> None:
        """For something that should be possible, and is."""
        self.checks.append(Check(code, subject, "proved", engine))

    def no_case_found(self, finding: Finding, question: str, confidence: Confidence) -> None:
        """For something that should be possible. Only a proof that it is not makes the finding."""
        if confidence.verdict == "proved":
            self.report([finding], confidence.engine)
            return
        reason = confidence.doubt or "No board that was tried shows it, but generated boards are only samples."
        self.none_found(finding.code, finding.subject, question, confidence._replace(doubt=reason))

    def part(self) -> Part:
        return Part(
            self.owner,
            tuple(self.findings),
            tuple(self.checks),
            tuple(self.doubts),
            frozenset(self.rests_on),
            self.involves_play,
            self.play_meets_fault,
            bool(self.pins.settings or self.pins.boards),
            self.play,
            self.later,
        )


def foundations(needed: Reads) -> set[str]:
    """The setups and assumptions among what is read: if one leaves no case, all that reads it is trivially true."""
    whole = with_assumptions(needed)
    kinds: tuple[type[Declaration], ...] = (Setup, Assumption)
    return {name for kind in kinds for name in whole.all(kind)}
