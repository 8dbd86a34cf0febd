"""What a rule depends on, directly or not."""

from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

from ruleslawyer.builtins.table import BUILT_INS
from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.types import PlaceType, PointType, RangeType, TileType, is_continuous, without_none
from ruleslawyer.nodes import record

BOARD = "<board>"
"""Stands among the names that a rule reads if it depends on the board."""

_NOT_MEANING = {
    "span",
    "extent",
    "notes",
    "answers",
    "board",
    "accepts",
    "edits",
    "names",
    "at",
    "catalogue",
    "label",
    "resumes",
}


@cache
def _fields_to_follow(kind: type) -> tuple[str, ...] | None:
    """The last comes first. `None` for what is no node."""
    if not is_dataclass(kind):
        return None
    if issubclass(kind, e.Local | e.Literal):
        return ()
    # An expression's own type only repeats what its operands and the declarations that it names say.
    skipped = _NOT_MEANING | {"type"} if issubclass(kind, e.Expr) else _NOT_MEANING
    return tuple(field.name for field in reversed(fields(kind)) if field.name not in skipped)


def walk(root: object) -> Iterator[object]:
    """A node of the model (or a tuple of them) and all within it, in order. Names and wording are not followed."""
    pending: list[Any] = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, (tuple, list)):
            pending.extend(reversed(node))
        elif (names := _fields_to_follow(node.__class__)) is not None:
            yield node
            pending += [getattr(node, name) for name in names]


def named_in(root: object) -> set[str]:
    """The declarations that a node names itself."""
    names = set()
    for node in walk(root):
        match node:
            case (
                e.ConstRef(name) | e.SettingRef(name) | e.StateRef(name) | e.Call(name) | e.SetupRef(name) | s.Do(name)
            ):
                names.add(name)
            case e.Meets(name):
                names.add(name)
            case e.PathQuery(via=via) | d.Route(via=via):
                names.update((BOARD, via) if via else (BOARD,))
            case TileType() | PlaceType(tiles=True):
                names.add(BOARD)
            case e.Builtin(name) if read := BUILT_INS[name].reads:
                names.add(d.FIELD if read == "field" else BOARD)
            case PointType():
                names.add(d.FIELD)
            case d.Move(kind="action") | d.Outcome(result="win") | s.Choose(chooser=e.Expr()):
                names.add("Player")
    return names


def declared_ranges(scenario: Scenario) -> dict[RangeType, str]:
    """The ranges that stand as types, outside loops, each with the first declaration that has it."""
    found: dict[RangeType, str] = {}
    for each in sorted(scenario.declarations, key=lambda each: not isinstance(each, d.TypeDef)):
        types = [variable.type for variable in getattr(each, "parameters", ())]
        types += [each.type] if isinstance(each, d.TypeDef | d.Param | d.State) else []
        types += [index.type for index in each.indexes] if isinstance(each, d.State) else []
        targets = (node for node in walk(each) if isinstance(node, s.Target)) if isinstance(each, d.Setup) else ()
        types += [type_ for target in targets for type_ in (*target.shape, target.type)]
        for type_ in map(without_none, types):
            if isinstance(type_, RangeType) and not any(isinstance(node, e.Local) for node in walk(type_)):
                found.setdefault(type_, each.name)
    return found


@record
class Reads:
    """Everything that some rules depend on. Lists are in file order."""

    scenario: Scenario
    names: frozenset[str]

    def all(self, kind: type[d.Declaration]) -> list[str]:
        return [declaration.name for declaration in self.scenario.all(kind) if declaration.name in self.names]

    @property
    def setups(self) -> list[d.Setup]:
        return [setup for setup in self.scenario.all(d.Setup) if setup.name in self.names]

    @property
    def state(self) -> bool:
        return bool(self.all(d.State))

    @property
    def board(self) -> bool:
        return BOARD in self.names

    @property
    def open_readings(self) -> list[d.Reading]:
        return [r for r in self.scenario.all(d.Reading) if r.name in self.names and r.settled is None and not r.word]

    @property
    def open_words(self) -> list[d.Reading]:
        """These take their first meaning, unless a configuration's settings give another."""
        return [r for r in self.scenario.all(d.Reading) if r.name in self.names and r.settled is None and r.word]

    @property
    def continuous(self) -> bool:
        """Whether a real param or a continuous choice is among it."""
        types = [param.type for param in self.scenario.all(d.Param) if param.name in self.names]
        types += [node.type for node in walk(self.setups) if isinstance(node, s.Target)]
        return any(is_continuous(without_none(type_)) for type_ in types)


_DIRECT: WeakKeyDictionary[d.Declaration, set[str]] = WeakKeyDictionary()


def names_of(declaration: d.Declaration) -> set[str]:
    """`named_in`, remembered."""
    if declaration not in _DIRECT:
        _DIRECT[declaration] = named_in(declaration)
    return _DIRECT[declaration]


def reads(scenario: Scenario, *roots: object) -> Reads:
    """What the nodes depend on. A declaration among the roots counts as read."""
    pending: list[str] = []
    for root in roots:
        is_known = isinstance(root, d.Declaration) and scenario.by_name.get(root.name) is root
        pending.extend([root.name] if is_known and isinstance(root, d.Declaration) else named_in(root))
    found = set()
    while pending:
        name = pending.pop()
        if name not in found:
            found.add(name)
            if name in scenario.by_name:
                pending.extend(names_of(scenario.by_name[name]))
    return Reads(scenario, frozenset(found))


def play_reads(scenario: Scenario, extra: Iterable[object] = ()) -> Reads:
    """What play depends on: all state, moves and outcomes, with `extra`, such as claims about play."""
    return reads(scenario, *scenario.all(d.State), *scenario.all(d.Move), *scenario.all(d.Outcome), *extra)
