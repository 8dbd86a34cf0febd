"""What each name in a scenario stands for. It is read off the syntax tree, so it serves a file with errors too."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from typing import NamedTuple, TypeAlias

from ruleslawyer.library import path_of
from ruleslawyer.nodes import record
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.tokens import quote_width
from ruleslawyer.typecheck.catalogue import sort_name
from ruleslawyer.typecheck.options import variable_names


class Key(NamedTuple):
    """The same for all mentions of one thing."""

    text: str
    is_field: bool = False
    bound_at: tuple[str, int] | None = None
    """For a local: the file and the offset of its declaration."""


@record
class Mention:
    key: Key
    span: Span
    top: t.Line
    """The line at the left margin under which it stands."""
    declares: t.Line | None = None
    """The line, if this is a declaration."""

    @property
    def is_built_in(self) -> bool:
        return str(path_of(self.span.source)) != self.span.source.name


_Locals: TypeAlias = Mapping[str, Key]


def mentions_in(tops: Sequence[t.Line]) -> list[Mention]:
    return _Resolver(tops).mentions


def _declared(line: t.Line, parent: t.Node | None) -> Iterator[tuple[t.Name, bool]]:
    """The names that a line gives to the whole scenario, and whether each is a field."""
    names: list[t.Name | None] = [line.head.name] if isinstance(line.head, t.Named) else []
    match line.head:
        case tt.PieceField(name):
            yield name, True
        case t.Table(columns=columns) | tt.Covers(columns):
            yield from ((column, True) for column in columns)
        case t.Enum(members=members) | tt.Areas(members) | tt.Piles(members):
            names += members
        case t.Players(players):
            names += [player for player in players if isinstance(player, t.Name)]
        case tt.Pieces(sorts=sorts):
            names += map(sort_name, sorts)
        case t.Setup():
            names += variable_names(line)
        case tt.Phase(name) | tt.Step(name) | t.Option(name):
            names.append(name)
        case t.Assign(name) if isinstance(parent, tt.Word):
            names.append(name)
    yield from ((name, False) for name in names if name)


def _words(head: t.Node) -> list[t.Name | None]:
    """Where a word of the language, such as `round`, can stand as a name does."""
    match head:
        case t.Move(moment=t.Moment(name=word)) | t.Setup(moment=t.Moment(name=word)):
            return [word]
        case t.State(refill=t.Name() as word) | tt.PieceField(renewal=t.Name() as word) | t.AmendEvery(word):
            return [word]
        case t.Timing(name, of):
            return [name, of]
        case t.Ruling(kind=kind):
            return [kind]
    return []


class _Resolver:
    def __init__(self, tops: Sequence[t.Line]) -> None:
        self.declaring: dict[t.Name, tuple[Key, t.Line]] = {}
        self.lines: defaultdict[Key, list[t.Line]] = defaultdict(list)
        self.found: dict[tuple[str, int], Mention] = {}
        self.left_by: dict[t.Line, _Locals] = {}
        self.words: set[t.Name] = set()
        for top in tops:
            self._declare(top, None)
        # An `amend` sees the locals of what it amends, which may stand later.
        for _ in range(2):
            for self.top in tops:
                self._line(self.top, {})
        self.mentions = list(self.found.values())

    def _declare(self, line: t.Line, parent: t.Node | None) -> None:
        for name, is_field in _declared(line, parent):
            self.declaring[name] = Key(name.text, is_field), line
            self.lines[Key(name.text, is_field)].append(line)
        for inner in line.block:
            self._declare(inner, line.head)

    def _line(self, line: t.Line, outer: _Locals) -> _Locals:
        """Gives the locals of the line after it."""
        self.line, head, inside = line, line.head, dict(outer)
        self.words.update(word for word in _words(head) if word and not self._is_moment(word.text))
        if isinstance(head, t.Amend):
            for amended in sorted(self.lines.get(Key(head.name.text), ()), key=lambda each: -each.layer):
                inside |= self.left_by.get(amended, {})
        self._visit(head, inside)
        self._visit(line.notes, inside)
        block: _Locals = inside
        for inner in line.block:
            block = self._line(inner, block)
        self.left_by[line] = block
        return inside if isinstance(head, t.Let | t.Choose) else outer

    def _is_moment(self, text: str) -> bool:
        return any(
            isinstance(line.head, tt.Phase | tt.Step | t.Move | t.Setup) for line in self.lines.get(Key(text), ())
        )

    def _visit(self, node: object, scope: dict[str, Key]) -> None:
        """Adds to `scope` what the node binds for all that follows it."""
        match node:
            case tuple():
                for part in node:
                    self._visit(part, scope)
            case t.Name() if node in self.declaring:
                self._note(node.span, *self.declaring[node])
            case t.Name(text) if node not in self.words:
                self._note(node.span, scope.get(text) or Key(text))
            case t.Column(row, name):
                self._visit(row, scope)
                self._note(name.span, Key(name.text, is_field=True))
            case t.Parameter(name, values) | t.For(name, values):
                self._visit(values, scope)
                self._bind(name, scope)
            case t.Let(name, before, after) | t.Clause(name, before, after):
                self._visit(before, scope)
                self._bind(name, scope)
                self._visit(after, scope)
            case t.Target(name, indexes, values):
                self._visit((indexes, values), scope)
                self._bind(name, scope)
            case t.Generator(name, element, clauses):
                self._visit((name, clauses, element), dict(scope))
            case tt.WinTogether(winner, clauses):
                self._visit((clauses, winner), dict(scope))
            case t.Accept(subject=t.Text(text, span=span)) if Key(text) in self.lines:
                width = quote_width(span.text)
                self._note(Span(span.source, span.start + width, span.end - width), Key(text))
            case t.Accept(subject=subject):
                self._visit(subject, {})
            case t.Call(name, arguments) | t.Do(name, arguments):
                self._visit(name, {})
                self._visit(arguments, scope)
            case t.Node():
                self._visit(tuple(getattr(node, field.name) for field in fields(node)), scope)

    def _bind(self, name: t.Name, scope: dict[str, Key]) -> None:
        if name in self.declaring:
            self._visit(name, scope)
        else:
            scope[name.text] = Key(name.text, bound_at=(name.span.source.name, name.span.start))
            self._note(name.span, scope[name.text], self.line)

    def _note(self, span: Span, key: Key, declares: t.Line | None = None) -> None:
        self.found[span.source.name, span.start] = Mention(key, span, self.top, declares)
