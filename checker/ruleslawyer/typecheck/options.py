"""What stands under `option` counts only when it holds, and options that exclude each other may share names."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ruleslawyer.core.declarations import FIELD, written_name
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.typecheck.context import Errors
from ruleslawyer.typecheck.entries import Entry, guard_count

_SHAREABLE = (
    t.Const, t.Def, t.Table, t.State, t.Setup, t.Move, t.Procedure, t.Outcome, t.Claim, t.Odds, t.Route, t.Assume,
    t.Field, tt.Pieces, tt.Play, tt.Areas, tt.Piles,
)  # fmt: skip


def can_share_a_name(head: t.Node) -> bool:
    return isinstance(head, _SHAREABLE)


def amendment_under(test: t.Node, target: t.Node, lines: Sequence[t.Line], errors: Errors) -> list[t.Line]:
    """The lines of an `amend` that stands under an option, so that they do nothing without it."""
    if isinstance(target, tt.Pieces):
        return [replace(x, head=replace(x.head, option=test)) if isinstance(x.head, tt.Holds) else x for x in lines]
    guards, rest = lines[: guard_count(lines)], tuple(lines[guard_count(lines) :])
    timed = any(isinstance(line.head, t.Timing) for line in guards)
    if timed or (rest and not isinstance(target, t.Move | t.Procedure | t.Setup | tt.Play)):
        message = "Under an option, `amend` can add only conditions, statements, and the lines of a piece."
        raise errors.add(lines[0].span, message, "Declare it whole under each option instead.")
    added = [replace(line, head=_guard_under(test, line.head)) for line in guards]
    return [*added, t.Line(t.Branch("if", test, span=rest[0].span), rest[0].extent, block=rest)] if rest else added


def _guard_under(test: t.Node, head: t.Node) -> t.Node:
    span = head.span
    if isinstance(head, t.Condition):
        return replace(head, test=t.Binary(test, "implies", head.test, span=span))
    assert isinstance(head, tt.Spend)
    things = (
        head.things if isinstance(head.things, t.Counted) else t.Counted(t.Number(1, span=span), head.things, span=span)
    )
    amount = t.Conditional(test, things.count, t.Number(0, span=span), span=span)
    return replace(head, things=replace(things, count=amount))


def with_options_applied(entries: Mapping[str, Entry]) -> tuple[dict[str, Entry], dict[str, list[tuple[str, Entry]]]]:
    """The entries, and for each shared name its variants, each with the entry that declares it."""
    variants: dict[str, list[tuple[str, Entry]]] = defaultdict(list)
    for key, entry in entries.items():
        if isinstance(entry.line.head, t.Named) and key != entry.line.head.name.text:
            variants[written_name(key)].append((key, entry))
    setters: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries.values():
        for name in variable_names(entry.line) if isinstance(entry.line.head, t.Setup) and entry.options else ():
            setters[name.text].append(entry)
    for text, setups in setters.items():
        if len({entry.options for entry in setups}) == len(setups) > 1:
            variants[text] = [(f"{text}#{number}", entry) for number, entry in enumerate(setups, 1)]
    applied = {key: _guarded(_renamed(entry, variants)) for key, entry in entries.items()}
    return _with_one_field(applied), dict(variants)


def variable_names(setup: t.Line) -> list[t.Name]:
    """The names that a setup sets for others to read."""
    acts = has_statements(setup.block)
    names = [line.head.name for line in setup.block if isinstance(line.head, t.Let)]
    return sorted([*names, *chosen_names(setup.block, acts)], key=lambda name: name.span.start)


def chosen_names(lines: Sequence[t.Line], acts: bool) -> list[t.Name]:
    names = []
    for line in lines:
        if isinstance(line.head, t.Choose):
            names += [target.name for target in line.head.targets]
        elif is_setup_loop(line, acts):
            names += chosen_names(line.block, acts)
    return names


def has_statements(lines: Sequence[t.Line]) -> bool:
    return any(
        has_statements(line.block) or isinstance(line.head.type.values, t.Group)
        if isinstance(line.head, t.For)
        else not isinstance(line.head, t.Choose | t.Condition | t.Let)
        for line in lines
    )


def is_setup_loop(line: t.Line, acts: bool) -> bool:
    """Whether a `for` keeps what each round chooses. In a setup that acts, a `choose` with no index is local."""
    return isinstance(line.head, t.For) and (not acts or _chooses_by_index(line.block))


def _chooses_by_index(lines: Sequence[t.Line]) -> bool:
    return any(
        any(target.indexes for target in line.head.targets)
        if isinstance(line.head, t.Choose)
        else isinstance(line.head, t.For) and _chooses_by_index(line.block)
        for line in lines
    )


def _renamed(entry: Entry, variants: Mapping[str, Sequence[tuple[str, Entry]]]) -> Entry:
    """With the names that it declares changed to those of its variants."""
    own = {text: key for text, every in variants.items() for key, owner in every if owner.name == entry.name}

    def renamed(name: t.Name) -> t.Name:
        return replace(name, text=own.get(name.text, name.text))

    def in_setup(line: t.Line) -> t.Line:
        match head := line.head:
            case t.Choose(targets):
                head = replace(head, targets=tuple(replace(each, name=renamed(each.name)) for each in targets))
            case t.Let(name):
                head = replace(head, name=renamed(name))
        return replace(line, head=head, block=tuple(map(in_setup, line.block)))

    if not own or not isinstance(entry.line.head, t.Named):
        return entry
    line = in_setup(entry.line) if isinstance(entry.line.head, t.Setup) else entry.line
    return replace(entry, line=replace(line, head=replace(entry.line.head, name=renamed(entry.line.head.name))))


def _guarded(entry: Entry) -> Entry:
    """Declarations that have `when` lines get one more. The others ask the entry for its condition."""
    test, line = entry.condition, entry.line
    if test is None or not isinstance(line.head, t.Move | t.Outcome | t.Setup):
        return entry
    guard = t.Line(t.Condition("when", test, span=line.span), line.span)
    return replace(entry, line=replace(line, block=(guard, *line.block)))


def _with_one_field(entries: dict[str, Entry]) -> dict[str, Entry]:
    """There is one table, whose sides then depend on the options."""
    fields = [entries.pop(key) for key in list(entries) if written_name(key) == FIELD and key != FIELD]
    if not fields:
        return entries
    merged = fields[-1].line.head
    for entry in reversed(fields[:-1]):
        head, test = entry.line.head, entry.condition
        assert isinstance(head, t.Field) and isinstance(merged, t.Field) and test
        sides = zip((head.width, head.height), (merged.width, merged.height), strict=True)
        merged = t.Field(*(t.Conditional(test, own, other, span=head.span) for own, other in sides), span=head.span)
    return {**entries, FIELD: Entry(FIELD, replace(fields[0].line, head=merged), fields[0].section)}
