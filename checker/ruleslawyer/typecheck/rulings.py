"""Applies rulings to what was written, before anything is given a type."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ruleslawyer.core.declarations import FIELD, Accept
from ruleslawyer.findings import REFUSALS, SEVERITIES, Label
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.errors import rewritten
from ruleslawyer.typecheck.context import Errors, Failed
from ruleslawyer.typecheck.includes import Contents
from ruleslawyer.typecheck.lines import misplaced

_AMENDABLE = (t.Def, t.Table, t.Setup, t.Board, t.Move, t.Procedure, t.Outcome, t.Reading)


@dataclass(frozen=True)
class Entry:
    """A declaration as it stands after the rulings so far."""

    name: str
    line: t.Line
    section: str | None
    rulings: tuple[str, ...] = ()
    settled: int | None = None
    accepts: tuple[Accept, ...] = ()
    dropped: tuple[str, ...] = ()


def declared_name(head: t.Node) -> str | None:
    if isinstance(head, t.Named):
        return head.name.text
    return "Player" if isinstance(head, t.Players) else FIELD if isinstance(head, t.Field) else None


class Draft:
    """The declarations and terms of a file and its includes, in order."""

    def __init__(self, contents: Contents, in_force: Collection[str], errors: Errors) -> None:
        self.errors = errors
        self.entries: dict[str, Entry] = {}
        self.terms: dict[str, t.Line] = {}
        self.headings: list[t.Line] = []
        """The `scenario`, `section`, `source` and `skip` lines."""
        for line, section in contents.lines:
            if not isinstance(line.head, t.Ruling) or line.head.name.text in in_force:
                with suppress(Failed):
                    self._add(line, section)
        written = {name: entry.line for name, entry in self.entries.items()}
        for line in contents.rulings:
            entry = self.entries.get(declared_name(line.head) or "")
            if entry and entry.line is line:
                self._apply(entry)
        errors.subject = ""
        self.superseded = [
            line.extent
            for name, line in written.items()
            if name not in self.entries or self.entries[name].line.head is not line.head
        ]
        """Where the declarations stand that a ruling has replaced or dropped."""

    def _add(self, line: t.Line, section: str | None) -> None:
        head = line.head
        if name := declared_name(head):
            if name in self.entries:
                shown = {FIELD: "The field", "Player": "`Player`, the type of the players,"}.get(name, f"`{name}`")
                raise self.errors.add(
                    head.name.span if isinstance(head, t.Named) else line.span,
                    f"{shown} is declared twice.",
                    "Rename one of them. To replace the first, put the second in a `ruling`.",
                    related=Label(self.entries[name].line.span, "it is first declared here"),
                )
            self.entries[name] = Entry(name, line, section)
        elif isinstance(head, t.Term):
            if earlier := self.terms.get(head.word.value):
                first = Label(earlier.span, "it is first explained here")
                raise self.errors.add(line.span, f'The term "{head.word.value}" is explained twice.', related=first)
            self.terms[head.word.value] = line
        elif isinstance(head, t.Title | t.Section | t.SourceLine | t.Skip):
            self.headings.append(line)
        elif isinstance(head, t.Assign) and head.operator == "=" and not head.indexes:
            message = "At the top level, a value is named with `const`, or with `state` if it changes in play."
            raise self.errors.add(line.span, message, rewritten(line.span, f"const {line.span.text}"))
        elif isinstance(head, t.Option) and head.name.text in ("scenario", "section", "source", "use", "cite"):
            mend = rewritten(line.span, f"{head.name.text} {head.answer.span.text}")
            raise self.errors.add(line.span, f"`{head.name.text}` takes no `:` after it.", mend, code="syntax")
        else:
            raise misplaced(self.errors, line)

    def _apply(self, ruling: Entry) -> None:
        self.errors.subject = ruling.name
        accepts, dropped = [], []
        declared: set[str] = set()
        for line in ruling.line.block:
            with suppress(Failed):
                match head := line.head:
                    case t.Accept():
                        accepts.append(self._accept(head))
                    case t.Drop(name):
                        dropped.append(self.entries.pop(self._target(name).name).name)
                    case t.Read():
                        self._touch(self._settled(head), ruling)
                    case t.Amend(name):
                        self._touch(self._amended(name, line.block, ruling.name), ruling)
                    case t.Term(word):
                        self.terms[word.value] = line
                    case t.Skip():
                        self.headings.append(line)
                    case _:
                        self._declare(line, ruling, declared)
        self.entries[ruling.name] = replace(ruling, accepts=tuple(accepts), dropped=tuple(dropped))

    def _touch(self, entry: Entry, ruling: Entry) -> None:
        self.entries[entry.name] = replace(entry, rulings=tuple(dict.fromkeys((*entry.rulings, ruling.name))))

    def _declare(self, line: t.Line, ruling: Entry, declared: set[str]) -> None:
        name = declared_name(line.head)
        if name is None or isinstance(line.head, t.Ruling):
            inner = name is None and not isinstance(line.head, t.Title | t.Section | t.SourceLine | t.Use)
            raise misplaced(self.errors, line, "To add it to something, put it under `amend NAME:`." if inner else "")
        old = self.entries.get(name)
        if old and (name in declared or isinstance(old.line.head, t.Ruling)):
            first = Label(old.line.span, "it is first declared here")
            raise self.errors.add(line.span, f"`{name}` is declared twice.", "Rename one of them.", related=first)
        declared.add(name)
        self._touch(Entry(name, line, old.section, old.rulings) if old else Entry(name, line, ruling.section), ruling)

    def _target(self, name: t.Name) -> Entry:
        entry = self.entries.get(name.text) or self.entries.get({"field": FIELD}.get(name.text, ""))
        if entry is None:
            raise self.errors.misspelt(
                name, f"Nothing called `{name.text}` is declared before this ruling.", self.entries
            )
        if isinstance(entry.line.head, t.Ruling):
            raise self.errors.add(name.span, "A ruling cannot change another ruling, only what that one declares.")
        return entry

    def _accept(self, head: t.Accept) -> Accept:
        codes = [code for code in SEVERITIES if code not in REFUSALS]
        if head.code.text not in codes:
            raise self.errors.misspelt(
                head.code, f"`{head.code.text}` is not a finding that a ruling can accept.", codes
            )
        subject = head.subject.text if isinstance(head.subject, t.Name) else str(head.subject.value)
        return Accept(head.code.text, subject, head.span)

    def _settled(self, head: t.Read) -> Entry:
        entry = self._target(head.reading)
        if not isinstance(entry.line.head, t.Reading):
            raise self.errors.add(head.reading.span, f"`read` settles a reading, and `{entry.name}` is not one.")
        options = [line.head.name.text for line in entry.line.block if isinstance(line.head, t.Option)]
        if head.option.text not in options:
            raise self.errors.misspelt(head.option, f"`{entry.name}` has no option `{head.option.text}`.", options)
        return replace(entry, settled=options.index(head.option.text))

    def _amended(self, name: t.Name, lines: Sequence[t.Line], ruling: str) -> Entry:
        entry = self._target(name)
        if not isinstance(entry.line.head, _AMENDABLE):
            message = f"`{name.text}` has no lines to add to."
            raise self.errors.add(name.span, message, "To replace it, declare it again in the ruling.")
        added = [_added_by(line, ruling) for line in lines]
        old = entry.line.block
        old_guards, new_guards = _guards(old), _guards(added)
        block = (*old[:old_guards], *added[:new_guards], *old[old_guards:], *added[new_guards:])
        return replace(entry, line=replace(entry.line, block=block))


def _added_by(line: t.Line, ruling: str) -> t.Line:
    return replace(line, ruling=ruling, block=tuple([_added_by(inner, ruling) for inner in line.block]))


def _guards(lines: Sequence[t.Line]) -> int:
    """How many lines at the top are `when`, `given` or `at end`."""
    for position, line in enumerate(lines):
        match line.head:
            case t.Condition("when" | "given") | t.AtEnd():
                continue
        return position
    return len(lines)
