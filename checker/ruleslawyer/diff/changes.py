"""What a comparison reports. These are plain data."""

from collections.abc import Mapping
from dataclasses import field
from typing import Literal, NamedTuple, TypeAlias

from ruleslawyer.findings import Finding, Json, Witness
from ruleslawyer.nodes import record
from ruleslawyer.sources import Span

Kind: TypeAlias = Literal["changed", "added", "removed", "odds", "unknown"]
"""`unknown` stands among the changes so that a script cannot take a limit for "no change"."""
Verdict: TypeAlias = Literal["same", "changed", "sampled", "inconclusive"]
"""`same` is proved, for every case that both versions allow. `sampled` is the same on some generated boards."""


class Contrast(NamedTuple):
    """One case that differs, in words, and as the chance of each result before and after."""

    text: str
    values: Mapping[str, Json]
    before: Json
    after: Json


@record
class Change:
    subject: str
    message: str
    span: Span
    kind: Kind = "changed"
    witness: Witness | None = None
    old_witness: Witness | None = None
    """The same case, as the old version tells it."""
    cases: tuple[Contrast, ...] = ()
    more_cases: bool = False
    """Whether there may be others than `cases`."""
    is_staged: bool = False
    """Whether the witness has a board, a choice or a move, and so says more than the message."""
    because: tuple[str, ...] = ()
    """For a rule that was not edited itself: the edited ones that it uses."""
    is_helper: bool = False
    """Whether it is a def or a const that other rules use."""
    is_beyond: bool = False
    """Whether the witness comes about only through another change, so that the old version has no such game."""


@record
class Rewording:
    """A change to what players read. It is in the `source` text, and then `stale` if its rule is as it was."""

    subject: str
    message: str
    span: Span
    before: str
    after: str
    kind: Literal["wording", "source", "stale"] = "wording"


@record
class Compared:
    """The verdict on one rule that an edit could have touched."""

    subject: str
    verdict: Verdict
    file: str


@record
class Comparison:
    changes: tuple[Change, ...] = ()
    compared: tuple[Compared, ...] = ()
    remarks: tuple[str, ...] = ()
    """Edits that are worth a word, but change nothing in play."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    new_findings: tuple[Finding, ...] = ()
    fixed_findings: tuple[Finding, ...] = ()
    unchecked: tuple[Finding, ...] = ()
    """The checks that reach a limit in both versions. They may hide new findings."""
    files: tuple[str, ...] = ()
    """Those that were edited, or read an edited file."""
    has_rules: bool = False
    """Whether a scenario is among them. Of prose, only the findings are compared."""
    rewordings: tuple[Rewording, ...] = ()
