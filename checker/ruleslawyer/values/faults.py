"""What stops an evaluation: a gap, an overlap, an invalid value and the like."""

from collections.abc import Callable, Mapping
from typing import Literal, TypeAlias, TypeVar

from ruleslawyer.evidence.example import Named
from ruleslawyer.findings import Finding, Json, Label
from ruleslawyer.sources import Span

T = TypeVar("T")
FaultCode: TypeAlias = Literal[
    "gap", "overlap", "invalid-value", "tie", "blocked-choice", "blocked-setup", "overloaded", "undecided",
]  # fmt: skip


class Fault(Exception):
    """Faults with one code and subject are equal, since they make one finding.

    `values` are the arguments and the roll of the table in which it happened, as JSON. `arguments` are typed.
    """

    tried: tuple[object, ...] = ()
    """Where `Step.legal` met it: the values that were being tested."""

    def __init__(
        self,
        code: FaultCode,
        subject: str,
        message: str,
        span: Span,
        related: tuple[Label, ...] = (),
        values: Mapping[str, Json] | None = None,
        arguments: Named = (),
    ) -> None:
        super().__init__(message)
        self.code, self.subject, self.message, self.span = code, subject, message, span
        self.related, self.values, self.arguments = related, dict(values or {}), arguments

    @property
    def key(self) -> tuple[str, str]:
        return self.code, self.subject

    @property
    def finding(self) -> Finding:
        """Bare, with no witness."""
        return Finding(self.code, self.subject, self.message, self.span, related=self.related)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Fault) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)


def or_fault(compute: Callable[[], T]) -> T | Fault:
    try:
        return compute()
    except Fault as fault:
        return fault


class NotSetYet(Fault):
    """A setup variable was read before its step."""


class DoesNotReplay(Exception):
    """A case that an engine proposed, or a user supplied, is not one that the rules allow."""
