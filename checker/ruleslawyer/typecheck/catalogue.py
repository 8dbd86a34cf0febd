"""Gives every area, pile and piece its code, before anything that speaks of one is checked."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import field, replace

from ruleslawyer import limits
from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.core.flow import PieceRun
from ruleslawyer.core.reads import walk
from ruleslawyer.english import spoken, whose
from ruleslawyer.model import is_tabletop
from ruleslawyer.model.catalogue import Catalogue, Family
from ruleslawyer.model.extremes import extremes
from ruleslawyer.nodes import mutable
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.errors import rewritten
from ruleslawyer.syntax.nodes import nodes_in, unbracketed
from ruleslawyer.typecheck.bodies import picked_fields
from ruleslawyer.typecheck.entries import Entry
from ruleslawyer.typecheck.scope import FIXED, Scope

BUILT_IN_PILES = ("aside", "removed")


@mutable
class _Lot:
    """A run that has no codes yet. `names` has one for each place that it can have."""

    word: str
    size: e.Expr
    names: list[str]
    family: str = ""
    owner: int | None = None
    is_value: bool = False
    run: ty.Run = field(init=False)


def sort_name(sort: tt.Sort) -> t.Name | None:
    name = sort.second or sort.first
    return name if isinstance(name, t.Name) else None


def for_each_word(head: tt.Pieces) -> t.Name | None:
    return next((placing for placing in head.placings if isinstance(placing, t.Name)), None)


def catalogue(scope: Scope, entries: Mapping[str, Entry]) -> Catalogue:
    maker = _Maker(scope.banning("A number of pieces", *FIXED, "continuous"))
    families = [(entry, head) for entry in entries.values() if isinstance(head := entry.line.head, tt.Pieces)]
    pieces = [lot for entry, head in families for lot in maker.pieces(entry, head)]
    piles = [_single(name, Span.of_file("")) for name in BUILT_IN_PILES]
    piles += maker.places(entries, tt.Piles)
    areas = maker.places(entries, tt.Areas)
    table = [_single("the field", Span.of_file(""))] if pieces and d.FIELD in entries else []
    lots = [*pieces, *piles, *areas, *table]
    names = tuple(name for lot in lots for name in lot.names)
    code = -len(names)
    for lot in lots:
        lot.run = ty.Run(code, len(lot.names), lot.size)
        code += len(lot.names)

    def type_of(name: str, among: Sequence[_Lot]) -> ty.PlaceType:
        return ty.PlaceType(name, tuple(lot.run for lot in among), False, names)

    words = dict.fromkeys(d.written_name(word) for lot in pieces for word in (lot.word, lot.family))
    kinds = {w: type_of(w, [x for x in pieces if w in map(d.written_name, (x.word, x.family))]) for w in words}
    sorts = [
        *((x, d.written_name(x.family)) for x in pieces),
        *((x, "pile") for x in piles),
        *((x, "Area") for x in areas),
    ]
    named = {lot.word: type_of(name, [lot]) for lot, name in sorts if lot.is_value}
    hands = {w: type_of("pile", [x for x in piles if x.word == w]) for w in (x.word for x in piles if not x.is_value)}

    def family(entry: Entry) -> Family:
        own, heads = [lot for lot in pieces if lot.family == entry.name], [line.head for line in entry.line.block]
        held = {name.text for head in heads if isinstance(head, tt.Holds) for name in _held_names(head)}
        return Family(
            entry.name,
            type_of(d.written_name(entry.name), own),
            tuple(PieceRun(_kind_of(lot), lot.family, lot.owner, lot.run) for lot in own),
            tuple(part.text for head in heads if isinstance(head, tt.Covers) for part in head.parts),
            (
                *(head.name.text for head in heads if isinstance(head, tt.PieceField)),
                *(x for head in heads for x in picked_fields(head)),
            ),
            type_of("piece", [x for x in pieces if held & {d.written_name(x.word), d.written_name(x.family)}]),
            any(isinstance(head, tt.BlocksSight) for head in heads),
        )

    lines = tuple(entry.line for entry in entries.values())
    has_tiles = any(isinstance(x, t.Board) or (isinstance(x, t.Name) and x.text == "tile") for x in nodes_in(lines))
    return Catalogue(
        tuple(family(entry) for entry, _ in families),
        kinds,
        named,
        hands,
        type_of("piece", pieces),
        type_of("pile", piles),
        type_of("Area", areas),
        type_of("place", table),
        piles[0].run.first,
        piles[1].run.first,
        has_tiles,
        tuple(maker.sizes),
        maker.first_player,
    )


def _kind_of(lot: _Lot) -> str:
    return d.written_name(lot.family if lot.is_value else lot.word)


def _held_names(head: tt.Holds) -> list[t.Name]:
    things = head.things.things if isinstance(head.things, t.Counted) else head.things
    return [node for node in nodes_in(things) if isinstance(node, t.Name)]


def _number(value: int, span: Span) -> e.Expr:
    return e.Literal(value, type=ty.NUMBER, span=span)


def _only_if(test: e.Expr | None, size: e.Expr, otherwise: e.Expr | None = None) -> e.Expr:
    if test is None:
        return size
    return e.Conditional(test, size, otherwise or _number(0, size.span), type=ty.NUMBER, span=size.span)


def _single(name: str, span: Span) -> _Lot:
    return _Lot(name, _number(1, span), [d.written_name(name)], is_value=True)


@mutable
class _Maker:
    scope: Scope
    sizes: list[d.Param] = field(default_factory=list)
    first_player: int = 0
    count: int = 0

    def players(self, word: t.Name) -> Iterator[tuple[int, str, e.Expr | None]]:
        """Each player that there can be, with a name, and the test of whether they play, unless they always do."""
        scope, span = self.scope, word.span
        if word.text != "Player":
            raise scope.error(span, "Only `Player` can follow `for each`.", rewritten(span, "Player"))
        players = scope.players(span)
        if isinstance(players, ty.EnumType):
            yield from ((player, name, None) for player, name in enumerate(players.members))
            return
        assert isinstance(players, ty.RangeType)
        low, high = self.extremes(players.low, span), self.extremes(players.high, span)
        self.first_player = low[0]
        for player in range(low[0], min(high[1], low[0] + limits.PIECES) + 1):
            operands = (players.low, _number(player, span), players.high)
            plays = e.Compare(("<=", "<="), operands, type=ty.BOOL, span=span)
            yield player, str(player), None if low[1] <= player <= high[0] else plays

    def extremes(self, value: e.Expr, span: Span) -> tuple[int, int]:
        found = extremes(value, self.scope.context.checked)
        if found is None or found[0] < 0 or any(is_tabletop(node) for node in walk(value)):
            message = "The checker must be able to tell that this is a whole number, from 0 up to some limit."
            raise self.scope.error(span, message, "Use a number, a range such as `1..6`, or a param with such a range.")
        return found

    def places(self, entries: Mapping[str, Entry], kind: type[tt.Areas | tt.Piles]) -> list[_Lot]:
        declarers: dict[str, list[Entry]] = {}
        for entry in entries.values():
            for name in entry.line.head.names if isinstance(entry.line.head, kind) else ():
                declarers.setdefault(name.text, []).append(entry)
        lots = []
        for text, (entry, *others) in declarers.items():
            head, span = entry.line.head, entry.line.span
            if isinstance(head, tt.Piles) and head.for_each:
                players = self.players(head.for_each)
                lots += [_Lot(text, _only_if(plays, _number(1, span)), [f"{text}[{p}]"]) for _, p, plays in players]
            elif text not in BUILT_IN_PILES or kind is tt.Areas:
                kinds = self.scope.context.kinds
                is_optional = entry.options and not others and all(kinds[name] == "param" for name in entry.options)
                test = self.scope.check(entry.condition) if is_optional and entry.condition else None
                lots.append(_Lot(text, _only_if(test, _number(1, span)), [text], is_value=True))
        return lots

    def pieces(self, entry: Entry, head: tt.Pieces) -> list[_Lot]:
        if not head.sorts:
            mend = f"Write `pieces 4 {head.name.text}`, or `piece {head.name.text}` for just one."
            raise self.scope.error(head.name.span, "Say how many of these there are.", mend)
        word = for_each_word(head)
        owners = list(self.players(word)) if word else [(self._fixed_owner(head), "", None)]
        lots = []
        for sort in head.sorts:
            name = sort_name(sort)
            if name is None:
                mend = "Write it like `6 Wood | 3 Wall`, or like `ace | king`."
                raise self.scope.error(sort.span, "Each sort of piece needs a name.", mend)
            text = entry.name if name.text == d.written_name(entry.name) else name.text
            for owner, player, plays in owners:
                size, most = self._size(entry, sort, text, player, plays)
                label = spoken(name.text) if sort.second else name.text
                label = f"{'player ' * player.isdigit()}{whose(player)} {label}" if player else label
                self.count += most
                if self.count > limits.PIECES:
                    raise self.scope.over_limit(sort.span, f"This is over the limit of {limits.PIECES:,} pieces.")
                names = [label] if most == 1 else [f"{label} {number}" for number in range(1, most + 1)]
                lots.append(_Lot(text, size, names, entry.name, owner, is_value=not sort.second and not word))
        return lots

    def _fixed_owner(self, head: tt.Pieces) -> int | None:
        """Any other owner is worked out in play."""
        for placing in head.placings:
            if isinstance(placing, tt.Placing) and placing.word == "of" and isinstance(placing.operand, t.Name):
                with suppress(KeyError, ValueError):
                    return self.scope.context.enums["Player"].members.index(placing.operand.text)
        return None

    def _size(self, entry: Entry, sort: tt.Sort, kind: str, player: str, plays: e.Expr | None) -> tuple[e.Expr, int]:
        """A range makes a param."""
        scope, span, count = self.scope, sort.span, unbracketed(sort.first)
        if not sort.second:
            return _only_if(plays, _number(1, span)), 1
        ends = (count.low, count.high) if isinstance(count, t.Interval) else (count, count)
        if ends[0] is None or ends[1] is None:
            raise scope.error(count.span, "A number of pieces needs both ends of its range, as in `1..6`.")
        low, high = (scope.number(end, "A number of pieces") for end in (ends[0], ends[1]))
        least, most = self.extremes(low, count.span)[0], self.extremes(high, count.span)[1]
        if least > most or most == 0:
            message = f"This range is empty: it runs from {least} to {most}." if least > most else "There are none."
            raise scope.error(count.span, message, "Put the lower number first." if least > most else "")
        if not isinstance(count, t.Interval):
            return _only_if(plays, high), most
        name, type_ = f"{kind}[{player}]" if player else kind, ty.RangeType(low, _only_if(plays, high, low))
        size = d.Param(name, type_, d.written_name(kind), span=entry.line.span, extent=entry.line.span)
        self.sizes.append(replace(size, section=entry.section, host=entry.line.host))
        return _only_if(plays, e.SettingRef(name, type=type_, span=span)), most
