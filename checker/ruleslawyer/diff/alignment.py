"""Giving the old version the names and the order of the new one, wherever these alone mean nothing.

A wrong guess at a renaming hides no change, since the renamed rules are compared like all others.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Any

from ruleslawyer.core import declarations as d
from ruleslawyer.core.expressions import Variable
from ruleslawyer.core.reads import reads, walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.statements import Choose, Let, Record, Target
from ruleslawyer.core.types import EnumType, RowType
from ruleslawyer.diff.rewriting import rewritten, with_names
from ruleslawyer.diff.shapes import shape
from ruleslawyer.diff.written import written
from ruleslawyer.interpreter.setups import public_names

_ALIKE = 0.75
_MOST_COMPARED_CHARACTERS = 2_000


def renamed(old: Scenario, new: Scenario) -> tuple[Scenario, dict[str, str]]:
    """The old version in the new one's words, and the new name of all that has one."""
    names = _renamed_declarations(old, new)
    taken = _names(old)
    members: dict[str, tuple[str, ...]] = {}
    columns: dict[tuple[str, ...], tuple[str, ...]] = {}
    lets: dict[Variable, str] = {}
    labels: dict[str, str] = {}
    for before in old.declarations:
        match before, new.by_name.get(names.get(before.name, before.name)):
            case d.Setup(), d.Setup() as after:
                moved = _in_place(_variables(before), _variables(after))
                names |= {was: now for was, now in moved.items() if was not in _names(new) and now not in taken}
                lets |= {was.variable: now.variable.name for was, now in zip(_lets(before), _lets(after), strict=False)}
            case d.Table(), d.Table() as after:
                moved = _in_place(before.columns, after.columns)
                columns.setdefault(before.columns, tuple(moved.get(name, name) for name in before.columns))
                labels |= moved
            case (d.TypeDef(type=EnumType() as was) | d.Reading(type=was), after):
                if isinstance(now := getattr(after, "type", None), EnumType):
                    moved = _in_place(was.members, now.members)
                    members[was.name] = tuple(moved.get(name, name) for name in was.members)
                    labels |= moved
    records = [node.variable for node in walk(old.all(d.Setup)) if isinstance(node, Record)]
    lets |= {variable: names.get(variable.name, variable.name) for variable in records}
    orders = {frozenset(order): order for order in map(_targets, walk(new.all(d.Setup))) if order}

    def change(original: Any, node: Any) -> Any:
        match node:
            case Variable():
                return replace(node, name=lets.get(original, node.name))
            case EnumType():
                node = replace(node, members=members.get(node.name, node.members))
            case d.Table():
                node = replace(node, columns=columns.get(node.columns, node.columns))
            case RowType(cells):
                heads = tuple(name for name, _ in cells)
                return RowType(tuple(zip(columns.get(heads, heads), (type_ for _, type_ in cells), strict=True)))
            case Choose() if order := orders.get(frozenset(_targets(node))):
                return replace(node, targets=tuple(sorted(node.targets, key=lambda target: order.index(target.name))))
        return with_names(node, names)

    return rewritten(old, change), labels | names


def _names(scenario: Scenario) -> set[str]:
    return {*scenario.by_name, *written(scenario), *public_names(scenario.all(d.Setup))}


def _words(scenario: Scenario) -> set[str]:
    enums = [node for node in walk(scenario.declarations) if isinstance(node, EnumType)]
    columns = [name for table in scenario.all(d.Table) for name in table.columns]
    return {*_names(scenario), *columns, *(member for enum in enums for member in enum.members)}


def _renamed_declarations(old: Scenario, new: Scenario) -> dict[str, str]:
    old_names, new_names, blurred = _names(old), _names(new), _words(old) ^ _words(new)
    gone = [declared for declared in old.written if declared.name not in new_names and declared.name.isidentifier()]
    come = {declared.name: declared for declared in new.written if declared.name not in old_names}
    likeness = {each: _likeness(each, blurred) for each in (*gone, *come.values())}
    names: dict[str, str] = {}
    for is_match in (lambda was, now: likeness[was] == likeness[now], _reads_alike):
        for before in gone:
            fitting = (after for after in come.values() if type(after) is type(before) and is_match(before, after))
            if before.name not in names and (after := next(fitting, None)):
                names[before.name] = come.pop(after.name).name
    return names


def _likeness(declaration: d.Declaration, blurred: set[str]) -> object:
    return declaration.extent.text if isinstance(declaration, d.Ruling) else shape(declaration, blurred)


def _reads_alike(before: d.Declaration, after: d.Declaration) -> bool:
    """For a rule that was renamed and edited at once. One line says too little."""
    old, new = (each.extent.text[:_MOST_COMPARED_CHARACTERS].split() for each in (before, after))
    return "\n" in before.extent.text.strip() and SequenceMatcher(None, old, new, autojunk=False).ratio() > _ALIKE


def _in_place(before: Sequence[str], after: Sequence[str]) -> dict[str, str]:
    """The names that have given their place in a list to a new one."""
    if len(before) != len(after):
        return {}
    return {was: now for was, now in zip(before, after, strict=True) if was not in after and now not in before}


def _variables(setup: d.Setup) -> list[str]:
    nodes = [node for node in walk(setup) if isinstance(node, Target | Record)]
    return [node.name if isinstance(node, Target) else node.variable.name for node in nodes]


def _lets(setup: d.Setup) -> Iterator[Let]:
    return (node for node in walk(setup) if isinstance(node, Let) and node.value.rolls)


def _targets(node: object) -> list[str]:
    return [target.name for target in node.targets] if isinstance(node, Choose) else []


def in_order(old: Scenario, new: Scenario) -> Scenario:
    """A setup stays behind those that it reads."""
    places = {name: place for place, name in enumerate(new.by_name)}
    for setup in old.all(d.Setup):
        earlier = [places[name] for name in reads(old, setup).all(d.Setup) if name != setup.name and name in places]
        places[setup.name] = max([places.get(setup.name, -1), *earlier])
    ordered = sorted(old.declarations, key=lambda declaration: places.get(declaration.name, -1))
    return replace(old, declarations=tuple(ordered))
