"""Applies hosts, options, `amend` lines and rulings to what was written, before anything is given a type."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from ruleslawyer.core.declarations import FIELD, Accept, written_name
from ruleslawyer.findings import REFUSALS, SEVERITIES, Label
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.errors import rewritten
from ruleslawyer.syntax.nodes import nodes_in
from ruleslawyer.typecheck.catalogue import sort_name
from ruleslawyer.typecheck.context import Errors, Failed
from ruleslawyer.typecheck.entries import PLAY_KEY, Entry, all_hold, declared_name, with_lines
from ruleslawyer.typecheck.includes import Contents
from ruleslawyer.typecheck.lines import misplaced
from ruleslawyer.typecheck.options import amendment_under, can_share_a_name, with_options_applied

_AMENDABLE = (t.Def, t.Table, t.Setup, t.Board, t.Move, t.Procedure, t.Outcome, t.Reading, tt.Pieces, tt.Play, tt.Word)
_SHOWN = {FIELD: "The field", "Player": "`Player`, the type of the players,", PLAY_KEY: "`play`"}


class Draft:
    """The declarations and terms of a file and its includes, in order."""

    def __init__(self, contents: Contents, in_force: Collection[str], errors: Errors) -> None:
        self.errors = errors
        self.entries: dict[str, Entry] = {}
        self.terms: dict[str, t.Line] = {}
        self.headings: list[t.Line] = []
        """The `scenario`, `section`, `source` and `skip` lines."""
        self.word_rulings: list[tuple[t.Read, str]] = []
        """The `read` lines that name no reading, with their rulings. Loose words are known only once they are used."""
        self._keys: dict[str, list[str]] = {}
        self._changes: list[tuple[t.Line, tuple[str, ...]]] = []
        for line, section in contents.lines:
            if not isinstance(line.head, t.Ruling) or line.head.name.text in in_force:
                with suppress(Failed):
                    self._add(line, section, ())
        gone = _options_undone(contents, in_force)
        self._changes = [(line, options) for line, options in self._changes if gone.isdisjoint(options)]
        self._make_changes(None)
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
        self.entries, self.variants = with_options_applied(self.entries)

    def _add(self, line: t.Line, section: str | None, options: tuple[str, ...], ruling: Entry | None = None) -> None:
        head = line.head
        if options and isinstance(head, t.Ruling | t.Board | t.Players | t.Title | t.SourceLine | t.Use | tt.Host):
            raise self.errors.add(line.span, "This cannot stand under an option.", "Move it to the top level.")
        if name := declared_name(head):
            self._enter(Entry(name, line, section, (ruling.name,) if ruling else (), options=options))
            self._add_optional(line, section, options, ruling)
        elif isinstance(head, t.Amend | t.Drop) and not (options and isinstance(head, t.Drop)):
            self._changes.append((line, options))
        elif isinstance(head, t.Term):
            if (earlier := self.terms.get(head.word.value)) and earlier.layer == line.layer:
                first = Label(earlier.span, "it is first explained here")
                raise self.errors.add(line.span, f'The term "{head.word.value}" is explained twice.', related=first)
            self.terms[head.word.value] = earlier if earlier and earlier.layer < line.layer else line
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

    def _add_optional(self, line: t.Line, section: str | None, outer: tuple[str, ...], ruling: Entry | None) -> None:
        if isinstance(line.head, tt.OptionalRules):
            for inner in line.block:
                section = inner.head.heading.value if isinstance(inner.head, t.Section) else section
                with suppress(Failed):
                    self._add(replace(inner, layer=line.layer), section, (*outer, line.head.name.text), ruling)

    def _named(self, name: str) -> list[Entry]:
        return [self.entries[key] for key in self._keys.get(name, ()) if key in self.entries]

    def _enter(self, new: Entry) -> None:
        """The scenario's own replaces the host's: under an option, only while that holds."""
        name, old = new.name, self._named(new.name)
        if not old:
            self.entries[name], self._keys[name] = new, [name]
            return
        for other in old:
            is_shared = can_share_a_name(new.line.head) and type(other.line.head) is type(new.line.head)
            own = min(other, new, key=lambda entry: entry.line.layer)
            excludes = new.options and other.options and new.options != other.options
            if not (is_shared and excludes) and (other.line.layer == new.line.layer or (own.options and not is_shared)):
                head, shown = new.line.head, _SHOWN.get(name, f"`{name.rpartition('#')[2]}`")
                raise self.errors.add(
                    head.name.span if isinstance(head, t.Named) else new.line.span,
                    f"{shown} is declared twice.",
                    _advice_on_twins(other.line.head, head),
                    related=Label(other.line.span, "it is first declared here"),
                )
        every = [*old, new]
        every = [replace(x, unless=tuple(y.options for y in every if y.line.layer < x.line.layer)) for x in every]
        kept = [entry for entry in every if () not in entry.unless]
        if kept == every[-1:]:
            # It stands where its writer put it, which matters for a setup.
            self._put(name, old, [])
            old = []
        self._put(name, old, kept)

    def _put(self, name: str, old: Sequence[Entry], new: Sequence[Entry]) -> None:
        """Each new entry takes the place of an old one, while there are any."""
        keys = [name] if len(new) == 1 else [f"{name}#{number}" for number in range(1, len(new) + 1)]
        renamed = [replace(entry, name=key) for key, entry in zip(keys, new, strict=True)]
        successors = dict(zip((entry.name for entry in old), (*renamed, *[None] * len(old)), strict=False))
        kept = [successors.get(key, entry) for key, entry in self.entries.items()]
        self.entries = {entry.name: entry for entry in (*kept, *renamed[len(old) :]) if entry}
        self._keys[name] = keys

    def _make_changes(self, ruling: Entry | None) -> None:
        changes, self._changes = self._changes, []
        for line, options in changes:
            with suppress(Failed):
                self._change(line, options, ruling)

    def _change(self, line: t.Line, options: tuple[str, ...], ruling: Entry | None) -> None:
        head = line.head
        assert isinstance(head, t.Amend | t.Drop)
        if isinstance(head, t.AmendEvery):
            targets = self._every(head.name)
        else:
            targets = self._targets(self._amended(head.name) if isinstance(head, t.Amend) else head.name, ruling)
        for entry in targets:
            if isinstance(head, t.Drop):
                self._empty_option(entry.name)
                del self.entries[entry.name]
                continue
            if isinstance(entry.line.head, tt.OptionalRules) and not options:
                self._add_optional(replace(line, head=entry.line.head), entry.section, entry.options, ruling)
                self._touch(entry, ruling)
                self._make_changes(ruling)
                continue
            if not isinstance(entry.line.head, _AMENDABLE):
                message = f"`{head.name.text}` has no lines to add to."
                raise self.errors.add(head.name.span, message, "To replace it, declare it again in the ruling.")
            first, *rest = line.block
            added = [first if ruling else replace(first, notes=line.notes + first.notes), *rest]
            if options:
                added = amendment_under(all_hold(options, line.span), entry.line.head, added, self.errors)
            entry = with_lines(entry, [_added_by(inner, ruling.name) for inner in added] if ruling else added)
            self._touch(replace(entry, amended=entry.amended or not line.host), ruling)

    def _empty_option(self, name: str) -> None:
        """What stands under an option goes when that is dropped or replaced."""
        kept = (entry for entry in self.entries.values() if name not in entry.options)
        self.entries = {x.name: replace(x, unless=tuple(y for y in x.unless if name not in y)) for x in kept}

    def _amended(self, name: t.Name) -> t.Name:
        """The only sort of a `pieces` line stands for that line. Other names inside a declaration cannot."""
        for entry in () if self._named(name.text) else self.entries.values():
            head = entry.line.head
            if isinstance(head, tt.Pieces) and name.text in (x.text for x in map(sort_name, head.sorts) if x):
                if len(head.sorts) == 1:
                    return replace(name, text=head.name.text)
                message = f"`{name.text}` is one sort of `{head.name.text}`, and all its sorts have the same lines."
                mend = f"Write `amend {head.name.text}:`, or give `{name.text}` a `pieces` line of its own."
                raise self.errors.add(name.span, message, mend)
            inner = nodes_in(entry.line.block) if isinstance(head, tt.Play) else ()
            if any(isinstance(x, tt.Step | tt.Phase) and x.name.text == name.text for x in inner):
                mend = f"Write a `rule NAME before {name.text}:` or `after`, or declare `play:` again."
                raise self.errors.add(name.span, f"`{name.text}` is a part of `play:`, not a declaration.", mend)
        return name

    def _every(self, kind: t.Name) -> list[Entry]:
        if kind.text not in ("action", "event"):
            message = "Only every `action`, or every `event`, can be amended at once."
            raise self.errors.misspelt(kind, message, ("action", "event"))
        kinds = ("action", "reaction") if kind.text == "action" else ("event",)
        return [e for e in self.entries.values() if isinstance(e.line.head, t.Move) and e.line.head.kind in kinds]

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
                        dropped.append(written_name(self._targets(name, ruling)[0].name))
                        self._change(line, (), ruling)
                    case t.Read():
                        self._settle(head, ruling)
                    case t.Amend():
                        self._change(line, (), ruling)
                    case t.Term(word):
                        self.terms[word.value] = line
                    case t.Skip():
                        self.headings.append(line)
                    case t.Edit():
                        pass
                    case _:
                        self._declare(line, ruling, declared)
        self.entries[ruling.name] = replace(ruling, accepts=tuple(accepts), dropped=tuple(dropped))

    def _touch(self, entry: Entry, ruling: Entry | None) -> None:
        rulings = (*entry.rulings, ruling.name) if ruling else entry.rulings
        self.entries[entry.name] = replace(entry, rulings=tuple(dict.fromkeys(rulings)))

    def _declare(self, line: t.Line, ruling: Entry, declared: set[str]) -> None:
        name = declared_name(line.head)
        if name is None or isinstance(line.head, t.Ruling):
            inner = name is None and not isinstance(line.head, t.Title | t.Section | t.SourceLine | t.Use | tt.Host)
            raise misplaced(self.errors, line, "To add it to something, put it under `amend NAME:`." if inner else "")
        old = self._named(name)
        if old and (name in declared or isinstance(old[0].line.head, t.Ruling)):
            first = Label(old[0].line.span, "it is first declared here")
            raise self.errors.add(line.span, f"`{name}` is declared twice.", "Rename one of them.", related=first)
        declared.add(name)
        self._empty_option(name)
        new = Entry(name, line, old[0].section, old[0].rulings) if old else Entry(name, line, ruling.section)
        self._put(name, old, [replace(new, options=old[0].options) if len(old) == 1 else new])
        self._touch(self.entries[name], ruling)
        self._add_optional(line, new.section, (), ruling)
        self._make_changes(ruling)

    def _targets(self, name: t.Name, ruling: Entry | None) -> list[Entry]:
        entries = self._named(name.text) or self._named({"field": FIELD, "play": PLAY_KEY}.get(name.text, ""))
        if not entries:
            message = f"Nothing called `{name.text}` is declared{' before this ruling' if ruling else ''}."
            raise self.errors.misspelt(name, message, map(written_name, self.entries))
        if isinstance(entries[0].line.head, t.Ruling):
            raise self.errors.add(name.span, "A ruling cannot change another ruling, only what that one declares.")
        return entries

    def _accept(self, head: t.Accept) -> Accept:
        codes = [code for code in SEVERITIES if code not in REFUSALS]
        if head.code.text not in codes:
            raise self.errors.misspelt(
                head.code, f"`{head.code.text}` is not a finding that a ruling can accept.", codes
            )
        subject = head.subject.text if isinstance(head.subject, t.Name) else str(head.subject.value)
        return Accept(head.code.text, subject, head.span)

    def _settle(self, head: t.Read, ruling: Entry) -> None:
        entry = self.entries.get(head.reading.text)
        if entry is None or not isinstance(entry.line.head, t.Reading):
            self.word_rulings.append((head, ruling.name))
            return
        options = [line.head.name.text for line in entry.line.block if isinstance(line.head, t.Option)]
        if head.option.text not in options:
            raise self.errors.misspelt(head.option, f"`{entry.name}` has no option `{head.option.text}`.", options)
        self._touch(replace(entry, settled=options.index(head.option.text)), ruling)


def _options_undone(contents: Contents, in_force: Collection[str]) -> set[str]:
    """The names that are dropped, and the options that a ruling declares anew."""
    rulings = (x for x, _ in contents.lines if isinstance(x.head, t.Ruling) and x.head.name.text in in_force)
    anew = {x.head.name.text for each in rulings for x in each.block if isinstance(x.head, t.Drop | tt.OptionalRules)}
    return anew | {x.head.name.text for x, _ in contents.lines if isinstance(x.head, t.Drop)}


def _advice_on_twins(first: t.Node, second: t.Node) -> str:
    if isinstance(first, tt.Pieces) and isinstance(second, tt.Pieces):
        owners = {each.span.text for each in (*first.placings, *second.placings) if getattr(each, "word", "") == "of"}
        if len(owners) > 1:
            name = second.name.text
            return (
                f"For sides of different sizes, declare the larger number `for each Player`, and have a setup "
                f"`deploy` fewer, as in `deploy 2 {name} of PLAYER`. Or give each side's pieces a name of their own."
            )
    return "Rename one of them. To replace the first, put the second in a `ruling`."


def _added_by(line: t.Line, ruling: str) -> t.Line:
    return replace(line, ruling=ruling, block=tuple([_added_by(inner, ruling) for inner in line.block]))
