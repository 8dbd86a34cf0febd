"""Changes that need no search: to boards and enums, to the order of the setups, and what has come or gone."""

from collections.abc import Iterable

from ruleslawyer.boards.board import Board, Recipe
from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.types import EnumType, TileType
from ruleslawyer.diff.changes import Change
from ruleslawyer.diff.shapes import ordered_types
from ruleslawyer.english import capitalized, counted, listed
from ruleslawyer.equivalence.seen import Both, each
from ruleslawyer.model import declarations as m

_MOST_NAMED = 6
_NOUNS = {
    d.BoardDef: "board",
    d.TypeDef: "type",
    d.Odds: "figure",
    d.State: "state",
    d.Outcome: "outcome",
    m.ActingSetup: "setup",
    m.MomentRule: "rule",
}


def subject_of(name: str) -> str:
    return "field" if name == d.FIELD else name


def noun(declared: d.Declaration) -> str:
    """Such as "the table `footing`"."""
    if isinstance(declared, d.Field):
        return "the field"
    if isinstance(declared, m.Play):
        return "the sequence of play"
    kind = next((word for sort, word in _NOUNS.items() if isinstance(declared, sort)), type(declared).__name__.lower())
    return f"the {declared.kind if isinstance(declared, d.Move) else kind} `{declared.name}`"


def settled_option(reading: d.Reading) -> str | None:
    return None if reading.settled is None else reading.type.members[reading.settled]


def come_or_gone(declared: d.Declaration, *, is_new: bool) -> Change:
    message = capitalized(f"{noun(declared)} is {'new' if is_new else 'gone'}.")
    return Change(subject_of(declared.name), message, declared.span, "added" if is_new else "removed")


def _some(names: Iterable[str]) -> str:
    every = list(names)
    if len(every) > _MOST_NAMED:
        every[_MOST_NAMED - 1 :] = [f"{len(every) - _MOST_NAMED + 1} more"]
    return listed(every)


def enum_change(before: EnumType, after: EnumType, declared: d.Declaration) -> Change | None:
    gained = [f"`{member}`" for member in after.members if member not in before.members]
    lost = [f"`{member}`" for member in before.members if member not in after.members]
    parts = [f"{verb} {_some(members)}" for verb, members in (("gained", gained), ("lost", lost)) if members]
    message = capitalized(f"{noun(declared)} has {listed(parts)}.")
    return Change(declared.name, message, declared.span) if parts else None


def board_change(declared: Both[d.BoardDef], scenarios: Both[Scenario]) -> Change | None:
    old, new = declared.old.board, declared.new.board
    if isinstance(old, Board) and isinstance(new, Board):
        parts = [*_board_differences(Both(old, new), scenarios), *_sight_differences(Both(old, new), scenarios)]
    else:
        before, after = each(_summary, Both(old, new), scenarios)
        parts = [] if before == after else [f"it is now {after}, instead of {before}"]
    message = f"The board `{declared.new.name}` has changed: {'; '.join(parts)}."
    return Change(declared.new.name, message, declared.new.span) if parts else None


def _summary(board: Board | Recipe, scenario: Scenario) -> str:
    if isinstance(board, Board):
        return f"one board of {counted(len(board.tiles), 'tile')}"
    kinds = f" of {listed(sorted(scenario.kinds[kind] for kind in board.kinds))}" if scenario.kinds else ""
    return "any {}..{} tiles with {}..{} loops{}".format(*board.tiles, *board.loops, kinds)


def _sight_differences(boards: Both[Board], scenarios: Both[Scenario]) -> list[str]:
    old, new = each(lambda board, scenario: {scenario.kinds[kind] for kind in board.opaque}, boards, scenarios)
    changes = {"now": new - old, "no longer": old - new}
    return [f"sight is {word} blocked by {listed(sorted(kinds))}" for word, kinds in changes.items() if kinds]


def _board_differences(boards: Both[Board], scenarios: Both[Scenario]) -> list[str]:
    """A board that has only been moved on its map is the same."""

    def kinds_of(board: Board, scenario: Scenario) -> dict[str, str]:
        names = scenario.kinds or ("plain",)
        return {tile: names[kind] for tile, kind in zip(board.tiles, board.kinds, strict=True)}

    def links_of(board: Board) -> dict[frozenset[str], str]:
        return {
            frozenset((board.tiles[a], board.tiles[b])): f"{board.tiles[a]}-{board.tiles[b]}" for a, b in board.links
        }

    (old, new), links = each(kinds_of, boards, scenarios), each(links_of, boards)
    if not all(each(lambda scenario: scenario.kinds, scenarios)):
        old, new = dict.fromkeys(old, ""), dict.fromkeys(new, "")
    if boards.old.links == boards.new.links and [*old.values()] == [*new.values()]:
        return []
    kept = old.keys() & new.keys()
    groups = {
        "it gains": [tile for tile in new if tile not in old],
        "it loses": [tile for tile in old if tile not in new],
        "it now joins": [name for ends, name in links.new.items() if ends <= kept and ends not in links.old],
        "it no longer joins": [name for ends, name in links.old.items() if ends <= kept and ends not in links.new],
        "it has": [
            f"{tile} as {kind} instead of {old[tile]}" for tile, kind in new.items() if old.get(tile, kind) != kind
        ],
    }
    parts = [f"{verb} {_some(names)}" for verb, names in groups.items() if names]
    ordered = (type_ for node in walk(scenarios.new.declarations) for type_ in ordered_types(node))
    if not parts and any(isinstance(type_, TileType) for type_ in ordered):
        return ["its tiles come in another order, on which the rules depend"]
    return parts
