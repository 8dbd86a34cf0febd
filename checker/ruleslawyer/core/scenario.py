"""A whole scenario: one file with everything that it includes."""

from functools import cached_property
from typing import Any, TypeVar

from ruleslawyer.core.declarations import FIELD, Declaration, Field, Move, Rivalry, TypeDef
from ruleslawyer.core.flow import Flow
from ruleslawyer.core.notes import Notes, Skip, SourceLine, Wording
from ruleslawyer.core.secrets import Secrets
from ruleslawyer.core.types import EnumType, Type
from ruleslawyer.nodes import node, record
from ruleslawyer.sources import Source, Span

D = TypeVar("D", bound=Declaration)


@record
class Section:
    heading: str
    notes: Notes
    span: Span


@record
class Term:
    word: str
    meaning: Wording
    notes: Notes
    span: Span


@node
class Scenario:
    title: str
    span: Span
    """The `scenario` line, or the start of the file. Findings about `game` point here."""
    notes: Notes
    declarations: tuple[Declaration, ...]
    """In file order, an included file's where its `use` stands. Names are unique."""
    sections: tuple[Section, ...] = ()
    terms: tuple[Term, ...] = ()
    skips: tuple[Skip, ...] = ()
    source_lines: tuple[SourceLine, ...] = ()
    files: tuple[Source, ...] = ()
    """The main file, then those that it includes."""
    flow: Flow | None = None
    """Only where the file uses pieces, `play:` or pauses: what its lowered state and moves stand for."""
    rivalries: tuple[Rivalry, ...] = ()
    secrets: Secrets | None = None
    """Only where the file has some. It then has a flow too, which holds all the setups that play reads."""
    surface: tuple[Declaration, ...] | None = None

    @property
    def written(self) -> tuple[Declaration, ...]:
        """The declarations as the writer stated them, before lowering. No engine reads these."""
        return self.declarations if self.surface is None else self.surface

    @cached_property
    def by_name(self) -> dict[str, Declaration]:
        return {declaration.name: declaration for declaration in self.declarations}

    @cached_property
    def _by_kind(self) -> dict[type, list[Any]]:
        return {}

    def all(self, kind: type[D]) -> list[D]:
        if kind not in self._by_kind:
            self._by_kind[kind] = [declaration for declaration in self.declarations if isinstance(declaration, kind)]
        return self._by_kind[kind].copy()

    def get(self, kind: type[D], name: str) -> D:
        declaration = self.by_name[name]
        assert isinstance(declaration, kind)
        return declaration

    @cached_property
    def players(self) -> Type | None:
        return self._type_named("Player")

    @property
    def kinds(self) -> tuple[str, ...]:
        """The members of the type `Kind`, if there is one."""
        kind = self._type_named("Kind")
        return kind.members if isinstance(kind, EnumType) else ()

    @property
    def field(self) -> Field | None:
        return self.get(Field, FIELD) if FIELD in self.by_name else None

    @cached_property
    def chooses_points(self) -> bool:
        """Whether some move takes a point, so that no search of play is whole."""
        return any(move.takes_points for move in self.all(Move))

    @property
    def rules_can_clash(self) -> bool:
        """Whether several rules, or several arguments of one, might apply at once."""
        rules = [move for move in self.all(Move) if move.kind == "rule"]
        return len(rules) > 1 or any(rule.parameters for rule in rules)

    def _type_named(self, name: str) -> Type | None:
        declaration = self.by_name.get(name)
        return declaration.type if isinstance(declaration, TypeDef) else None
