"""The one namespace of declarations, setup variables and enum members."""

from collections.abc import Collection, Mapping, Sequence

from ruleslawyer.core import declarations as d
from ruleslawyer.core import statements as s
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.types import EnumType, Type
from ruleslawyer.findings import Label
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tree as t
from ruleslawyer.typecheck.context import Context, SetupVariable
from ruleslawyer.typecheck.lines import misplaced
from ruleslawyer.typecheck.references import a_kind
from ruleslawyer.typecheck.rulings import Entry
from ruleslawyer.typecheck.setups import variable_names
from ruleslawyer.typecheck.written_types import BUILT_IN_TYPES

_SHARE_WITH_MEMBERS = ("setup", "rule", "action", "event", "outcome", "claim", "board", "route", "ruling")
_GAME = "Nothing may be named `game`: reports use that word for the whole of play."


def declare_names(context: Context, entries: Mapping[str, Entry]) -> None:
    places = {name: entry.line.span for name, entry in entries.items()}
    context.kinds.update({name: _keyword(entry.line.head) for name, entry in entries.items()})
    if "game" in entries:
        context.errors.add(places["game"], _GAME)
    for entry in entries.values():
        if isinstance(entry.line.head, t.Setup):
            for name in variable_names(entry.line.block):
                if _is_free(context, name, context.kinds.get(name.text), places):
                    context.kinds[name.text], places[name.text] = "setup variable", name.span
        elif isinstance(entry.line.head, t.Reading):
            context.options[entry.name] = _options(context, entry)
    types = {name for name, kind in context.kinds.items() if kind == "type"}
    for entry in entries.values():
        if members := _members(entry.line.head, types):
            _declare_enum(context, entry.name, members, places)


def _keyword(head: t.Node) -> str:
    if isinstance(head, t.Move):
        return head.kind
    return "type" if isinstance(head, t.Players | t.Enum | t.TypeName) else type(head).__name__.lower()


def _is_free(context: Context, name: t.Name, taken_by: str | None, places: Mapping[str, Span]) -> bool:
    if name.text == "game":
        context.errors.add(name.span, _GAME)
    if taken_by:
        message = f"`{name.text}` is already the name of {a_kind(taken_by)}."
        here, there = name.span, places[name.text]
        if there.source is here.source and there.start > here.start:
            here, there, message = there, here, f"`{name.text}` is already the name of something else."
        context.errors.add(here, message, "Rename one of them.", related=Label(there, "it is also declared here"))
        context.doubled.add(name.text)
    return not taken_by


def _members(head: t.Node, types: Collection[str]) -> Sequence[t.Name]:
    match head:
        case t.Enum(members=members):
            return members
        case t.TypeName(type=t.Type(None, t.Name(text) as only, None)) if text not in (
            *types,
            *BUILT_IN_TYPES,
            "Player",
        ):
            return [only]
        case t.Players(players) if all(isinstance(player, t.Name) for player in players):
            names = [player for player in players if isinstance(player, t.Name)]
            return () if len(names) == 1 and names[0].text in types else names
    return ()


def _declare_enum(context: Context, name: str, members: Sequence[t.Name], places: dict[str, Span]) -> None:
    enum = context.enums[name] = EnumType(name, tuple(member.text for member in members))
    for member in members:
        kind = context.kinds.get(member.text)
        if member.text in context.members:
            kind = f"member of `{context.members[member.text].name}`"
        if name == "Player" and member.text == "draw":
            context.errors.add(member.span, "No player may be named `draw`: reports use that word for a drawn game.")
        if _is_free(context, member, None if kind in _SHARE_WITH_MEMBERS else kind, places):
            context.members[member.text], places[member.text] = enum, member.span


def _options(context: Context, entry: Entry) -> EnumType:
    options: dict[str, None] = {}
    for line in entry.line.block:
        if not isinstance(line.head, t.Option):
            misplaced(context.errors, line)
        elif line.head.name.text in options:
            context.errors.add(line.span, f"`{entry.name}` already has an option `{line.head.name.text}`.")
        else:
            options[line.head.name.text] = None
    return EnumType(entry.name, tuple(options))


def recall_names(context: Context, scenario: Scenario) -> None:
    """The names of a scenario that is already checked."""
    context.checked.update(scenario.by_name)
    for declaration in scenario.declarations:
        kind = type(declaration).__name__.lower()
        context.kinds[declaration.name] = {"typedef": "type", "boarddef": "board"}.get(kind, kind)
        match declaration:
            case d.TypeDef(type=EnumType() as enum):
                context.members.update(dict.fromkeys(enum.members, enum))
            case d.Reading():
                context.options[declaration.name] = declaration.type
            case d.Setup():
                _recall_variables(context, declaration, declaration.steps, ())


def _recall_variables(context: Context, setup: d.Setup, steps: Sequence[s.SetupStep], loops: tuple[Type, ...]) -> None:
    def recall(name: str, shape: tuple[Type, ...], type_: Type, if_possible: bool) -> None:
        context.kinds[name] = "setup variable"
        context.variables[name] = SetupVariable(setup.name, loops + shape, type_, if_possible, bool(setup.when))

    for step in steps:
        match step:
            case s.Record(variable):
                recall(variable.name, (), variable.type, False)
            case s.Choose(targets):
                for target in targets:
                    recall(target.name, target.shape, target.type, step.if_possible)
            case s.SetupLoop(variable, body):
                _recall_variables(context, setup, body, (*loops, variable.type))
