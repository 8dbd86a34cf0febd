"""The one namespace of declarations, setup variables and enum members."""

from collections.abc import Collection, Mapping, Sequence

from ruleslawyer.core import declarations as d
from ruleslawyer.core.types import EnumType
from ruleslawyer.findings import Label
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.typecheck.catalogue import BUILT_IN_PILES, for_each_word, sort_name
from ruleslawyer.typecheck.context import Context
from ruleslawyer.typecheck.entries import Entry
from ruleslawyer.typecheck.lines import misplaced
from ruleslawyer.typecheck.options import variable_names
from ruleslawyer.typecheck.references import a_kind
from ruleslawyer.typecheck.written_types import BUILT_IN_TYPES

_SHARE_WITH_MEMBERS = ("setup", "rule", "action", "reaction", "event", "outcome", "claim", "board", "route", "ruling")
_GAME = "Nothing may be named `game`: reports use that word for the whole of play."


def declare_names(context: Context, entries: Mapping[str, Entry]) -> None:
    places = {name: entry.line.span for name, entry in entries.items()}
    context.kinds.update({name: _keyword(entry.line.head) for name, entry in entries.items()})
    if "game" in entries:
        context.errors.add(places["game"], _GAME)
    for entry in entries.values():
        if isinstance(entry.line.head, t.Setup):
            for name in variable_names(entry.line):
                if _is_free(context, name, context.kinds.get(name.text), places):
                    context.kinds[name.text], places[name.text] = "setup variable", name.span
        elif isinstance(entry.line.head, t.Reading):
            context.options[entry.name] = _options(context, entry)
    types = {name for name, kind in context.kinds.items() if kind == "type"}
    for entry in entries.values():
        if members := _members(entry.line.head, types):
            _declare_enum(context, entry.name, members, places)
    for shared, ((key, _), *_) in context.variants.items():
        context.kinds[shared], places[shared] = (
            context.kinds.get(key, "setup variable"),
            places.get(key, Span.of_file("")),
        )
    _declare_tabletop(context, entries, places)


def _declare_tabletop(context: Context, entries: Mapping[str, Entry], places: dict[str, Span]) -> None:
    context.lines = tuple(entry.line for entry in entries.values())
    context.sequence.note(context.lines)
    declarers: dict[str, Entry] = {}
    for entry in entries.values():
        head = entry.line.head
        context.has_places |= isinstance(head, tt.Pieces | tt.Areas | tt.Piles)
        if isinstance(head, tt.Word):
            context.words.own[entry.name] = entry.line
        for name, kind in _place_names(head):
            first, is_again = declarers.setdefault(name.text, entry), context.places.get(name.text) == kind
            if is_again and (first.options, first.line.layer) != (entry.options, entry.line.layer) and kind != "piece":
                continue
            if kind == "pile" and name.text in BUILT_IN_PILES:
                continue
            taken_by = context.places.get(name.text) or context.kinds.get(name.text)
            if name.text in context.members:
                taken_by = f"member of `{context.members[name.text].name}`"
            if _is_free(context, name, None if taken_by in _SHARE_WITH_MEMBERS else taken_by, places):
                context.places[name.text], places[name.text] = kind, name.span


def _place_names(head: t.Node) -> list[tuple[t.Name, str]]:
    if isinstance(head, tt.Areas | tt.Piles):
        return [(name, "area" if isinstance(head, tt.Areas) else "pile") for name in head.names]
    if not isinstance(head, tt.Pieces):
        return []
    names = [(sort_name(sort), "pieces" if sort.second or for_each_word(head) else "piece") for sort in head.sorts]
    return [(name, kind) for name, kind in names if name and name.text != d.written_name(head.name.text)]


def _keyword(head: t.Node) -> str:
    if isinstance(head, t.Move):
        return head.kind
    if isinstance(head, tt.OptionalRules):
        return "def" if head.test else "param"
    if isinstance(head, tt.Pieces):
        is_single = len(head.sorts) == 1 and not head.sorts[0].second and not for_each_word(head)
        return "piece" if is_single and head.sorts[0].span.text == head.name.span.text else "pieces"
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
