"""What the type checker knows of a whole file: its names, what is checked so far, and the errors."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import field
from typing import TypeVar

from ruleslawyer import limits
from ruleslawyer.core import declarations as d
from ruleslawyer.core.types import EnumType, Number, Type
from ruleslawyer.english import did_you_mean, listed
from ruleslawyer.findings import Finding, Label
from ruleslawyer.model.catalogue import Catalogue
from ruleslawyer.model.declarations import PieceField
from ruleslawyer.nodes import mutable, record
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.errors import rewritten
from ruleslawyer.typecheck.entries import Entry
from ruleslawyer.typecheck.outline import Outline
from ruleslawyer.typecheck.words import Words

MOST_ERRORS = 50
D = TypeVar("D", bound=d.Declaration)


class Failed(Exception):
    """What was being checked has an error, which is already on record. What depends on it stays silent."""


@record
class SetupVariable:
    setup: str
    indexes: tuple[Type, ...]
    type: Type
    if_possible: bool
    skippable: bool


@mutable
class Summary:
    """What checking a declaration showed, directly or through what it uses."""

    reads: dict[str, None] = field(default_factory=dict)
    """The state, setup variables and continuous params among it, in order."""
    depth: int = 0
    runs: int = 0
    """How many procedures it runs, counting those that they run."""


class Errors:
    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.subject = ""
        self._said: set[object] = set()

    def misspelt(self, word: t.Name, message: str, known: Iterable[str], otherwise: str = "") -> Failed:
        """Offers the closest known word, or else the advice in `otherwise`."""
        # Looking is slow among thousands of names, and errors past the first few are not shown.
        hint = did_you_mean(word.text, map(d.written_name, known)) if len(self.findings) < MOST_ERRORS else ""
        return self.add(word.span, message + hint, rewritten(word.span, hint.split("`")[1]) if hint else otherwise)

    def add(
        self,
        span: Span,
        message: str,
        mend: str = "",
        *,
        code: str = "type",
        related: Label | None = None,
        once: bool = False,
    ) -> Failed:
        """Records an error. Raise the result to give up on the line. `once` is for a cause that shows often."""
        key = message if once else (message, span.source.name, span.start)
        if key not in self._said:
            self._said.add(key)
            labels = (related,) if related else ()
            self.findings.append(Finding(code, self.subject or span.source.name, message, span, "", labels, mend=mend))
        return Failed()


class Context:
    """Declarations are checked when first needed, so their order does not matter."""

    def __init__(self, errors: Errors) -> None:
        self.errors = errors
        self.kinds: dict[str, str] = {}
        """The keyword that declares each name, or `setup variable`."""
        self.doubled: set[str] = set()
        """Names that were given twice. Nobody can tell which is meant, so their uses are not checked."""
        self.enums: dict[str, EnumType] = {}
        self.members: dict[str, EnumType] = {}
        self.options: dict[str, EnumType] = {}
        """The type of each reading."""
        self.waiting: dict[str, Callable[[], d.Declaration]] = {}
        self.checked: dict[str, d.Declaration] = {}
        self.summaries: dict[str, Summary] = {}
        self.variables: dict[str, SetupVariable | None] = {}
        """The setup variables that are set by now. One with an error is `None`."""
        self.continuous: dict[str, str] = {}
        """Each param and setup variable that play may not read, with the continuous one that is the cause."""
        self.values: dict[str, Number] = {}
        """The constants that depend on nothing."""
        self.under_way: dict[str, Span] = {}
        """The declarations being checked, outermost first, each with the place that asked for it."""
        self.places: dict[str, str] = {}
        """The word for each name of an area or a pile. Like members, these may share a name with a move."""
        self.variants: dict[str, list[tuple[str, Entry]]] = {}
        """For a name that several options declare: what each calls it, with the entry that does."""
        self.lines: tuple[t.Line, ...] = ()
        self.sequence, self.words = Outline(), Words()
        self.acting: set[str] = set()
        """The setups that are part of play, and their variables."""
        self.piece_fields: dict[str, tuple[PieceField, ...]] = {}
        """Those of each family, as soon as they are checked, since its own `blocks sight` may read them."""
        self.has_places = self.has_secrets = False
        self.make_catalogue: Callable[[], Catalogue] | None = None
        self.known_catalogue: Catalogue | None = None
        self._depth = 0

    def catalogue(self, span: Span) -> Catalogue:
        if self.known_catalogue is None:
            make, self.make_catalogue = self.make_catalogue, None
            if make is None:
                message = "How many pieces there are cannot depend on pieces or places."
                raise Failed() if self.errors.findings else self.errors.add(span, message)
            self.known_catalogue = make()
        return self.known_catalogue

    def get(self, kind: type[D], name: str, span: Span) -> D:
        if name in self.under_way:
            raise self._circle(name, span)
        if name in self.waiting:
            self._check(name, span)
        declaration = self.checked.get(name)
        if not isinstance(declaration, kind):
            raise Failed
        return declaration

    def _check(self, name: str, span: Span) -> None:
        outer, self.errors.subject = self.errors.subject, "field" if name == d.FIELD else d.written_name(name)
        self.under_way[name] = span
        self.summaries[name] = Summary(depth=self._depth)
        try:
            with self.deeper(span):
                self.checked[name] = self.waiting.pop(name)()
        finally:
            self.summaries[name].depth -= self._depth
            self.errors.subject = outer
            del self.under_way[name]

    @contextmanager
    def deeper(self, span: Span, levels: int = 1) -> Iterator[None]:
        """Counts how deep an evaluation would go, so that no later pass runs out of stack."""
        self._depth += levels
        try:
            if self._depth > limits.EXPRESSION_DEPTH + limits.NESTING:
                message = (
                    f"With all that it uses, this is over the limit of {limits.EXPRESSION_DEPTH} operations in a row."
                )
                raise self.errors.add(span, message, code="input", once=True)
            if self.under_way:
                summary = self.summaries[next(reversed(self.under_way))]
                summary.depth = max(summary.depth, self._depth)
            yield
        finally:
            self._depth -= levels

    def _circle(self, name: str, span: Span) -> Failed:
        names = list(self.under_way)
        between = [f"`{other}`" for other in names[names.index(name) + 1 :]]
        through = f", through {listed(between)}" if between else ""
        mend = ""
        if self.kinds[name] in ("def", "table", "procedure"):
            mend = "Nothing may use itself. To repeat something, use `for`; to roll again, use `until`."
        return self.errors.add(span, f"`{name}` depends on itself{through}.", mend)
