"""What a check reports. These are plain data: reports print them, and the library returns them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from ruleslawyer.evidence.example import Example
from ruleslawyer.evidence.kinds import Evidence, FaultMet, Searched
from ruleslawyer.sources import Span

Severity: TypeAlias = Literal["error", "warning", "note"]
Verdict: TypeAlias = Literal["proved", "failed", "sampled", "bounded", "inconclusive"]
Consequence: TypeAlias = Literal["result", "setup", "odds", "legal", "value"]
Key: TypeAlias = tuple[str, str]
"""The code and the subject of a finding."""
Json: TypeAlias = "bool | int | str | list[Json] | dict[str, Json] | None"

REFUSALS = ("syntax", "type", "input")
_ERRORS = """gap overlap invalid-value impossible-setup blocked-setup no-route no-result two-results endless false-claim
    broken-citation changed-source tie blocked-choice overloaded"""
_WARNINGS = """unreachable undecided stall vacuous-claim ambiguous inconclusive dangling-reference numbering
    number-mismatch conflicting-number wrong-sum wrong-odds left-behind"""
_NOTES = """no-time-limit harmless-reading unused unused-accept missing-tie missing-rounding term-drift vague
    repeated-sentence not-transcribed not-read cannot-win never-seen"""
SEVERITIES: Mapping[str, Severity] = {
    **dict.fromkeys((*REFUSALS, *_ERRORS.split()), "error"),
    **dict.fromkeys(_WARNINGS.split(), "warning"),
    **dict.fromkeys(_NOTES.split(), "note"),
}


@dataclass(frozen=True)
class Label:
    """A second place that a finding points at."""

    span: Span
    text: str
    is_quotation: bool = False
    """The place is a sentence of the source text, to be read whole."""


@dataclass(frozen=True)
class TraceStep:
    """One move of a witness. `changes` maps what changed, such as `carried[2]`, to its new value."""

    move: str
    arguments: Mapping[str, Json]
    by: Json
    rolls: tuple[int, ...]
    changes: Mapping[str, Json]


@dataclass(frozen=True)
class Witness:
    """A case that one could set up on a table.

    `story` tells it in game terms, a line at a time; lines that start with a space are a drawing, not to be wrapped.
    `board` holds the tiles and links of a generated board, which has no other record.
    """

    values: Mapping[str, Json] = field(default_factory=dict)
    trace: tuple[TraceStep, ...] | None = None
    story: tuple[str, ...] = ()
    board: Mapping[str, Json] | None = None
    scenario: str = ""
    """The file whose check found it. The finding's own place may be in a file that this one includes."""
    sides: Mapping[str, str] = field(default_factory=dict)
    """For a reading: what follows in this case under each of two options."""
    ending: tuple[str, ...] = ()
    """The last lines of the story, which tell what comes of the case."""
    example: Example | None = field(default=None, compare=False, repr=False)
    """The case that all this was made from. A witness in prose has none."""


@dataclass(frozen=True)
class Fix:
    """A ruling that settles a finding, when `text` is put at the end of `file`."""

    title: str
    text: str
    file: str
    tried_in_full: bool = True
    """Otherwise the game was too large: it may bring a finding that `title` does not name."""


@dataclass(frozen=True)
class Finding:
    code: str
    subject: str
    message: str
    span: Span
    label: str = ""
    related: tuple[Label, ...] = ()
    witness: Witness | None = None
    mend: str = ""
    unsure: bool = False
    """A doubtful finding in prose is only a note, whatever its code."""
    host: bool = False
    """Its cause lies wholly in the host game."""
    consequence: Consequence | None = None
    """For `ambiguous`: the strongest that was found."""
    is_slight: bool = False
    """A loose word that changes only values, or only whether a known fault is met, is only a note."""
    is_quiet: bool = False
    """It is shown only if its code is selected."""
    also: tuple[str, ...] = ()
    """The subjects of other findings with the same cause, for which it stands."""
    cause: Key | None = None
    """Another finding of its file, from which it only follows."""
    question: str = field(default="", compare=False)
    """What a player who met it would ask."""
    fixes: tuple[Fix, ...] = field(default=(), compare=False)
    evidence: Evidence | FaultMet | None = field(default=None, compare=False, repr=False)

    @property
    def severity(self) -> Severity:
        return "note" if self.unsure or self.is_slight else SEVERITIES[self.code]

    @property
    def file(self) -> str:
        return self.span.source.name

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column


@dataclass(frozen=True)
class Check:
    """One question that was asked of a file, and how it was answered."""

    code: str
    subject: str
    verdict: Verdict
    engine: str
    file: str = ""
    searched: Searched | None = None
    """How far the search went, where the verdict is `bounded`."""


class SlowPath(NamedTuple):
    """Something that made a search of play slow. It changes no verdict."""

    subject: str
    file: str
    line: int
    reason: str


@dataclass(frozen=True)
class Report:
    findings: tuple[Finding, ...] = ()
    checks: tuple[Check, ...] = ()
    accepted: tuple[Finding, ...] = ()
    """Findings that a ruling accepts or a comment silences. They do not count."""
    files: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()
    """Documents in the folders that could not be checked."""
    known: int = 0
    """How many of `accepted` are there only because a baseline lists them."""
    slow_paths: tuple[SlowPath, ...] = ()

    @property
    def status(self) -> int:
        """The exit status: 2 if some input could not be used, 1 for an error or warning, else 0."""
        if any(finding.code in REFUSALS for finding in self.findings):
            return 2
        return int(any(finding.severity != "note" for finding in self.findings))

    def __add__(self, other: "Report") -> "Report":
        return Report(
            self.findings + other.findings,
            self.checks + other.checks,
            self.accepted + other.accepted,
            self.files + other.files,
            self.unread + other.unread,
            self.known + other.known,
            self.slow_paths + other.slow_paths,
        )


class Refusal(Exception):
    """The input cannot be used. `findings` say where and why, with the code `syntax`, `type` or `input`."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = tuple(findings)
        super().__init__(self.findings)

    def __str__(self) -> str:
        return "\n".join(f"{f.file}:{f.line}:{f.column}: {f.message}" for f in self.findings)

    @classmethod
    def of_file(cls, name: str, message: str) -> "Refusal":
        return cls([Finding("input", name, message, Span.of_file(name))])
