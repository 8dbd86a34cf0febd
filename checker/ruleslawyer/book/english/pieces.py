"""Expressions about pieces, places and the sequence of play, and loose words."""

import re
from collections.abc import Callable
from typing import Any

from ruleslawyer.book.english import conditions, groups, values
from ruleslawyer.book.english import words as w
from ruleslawyer.book.english.context import WordingContext
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.core.declarations import Reading
from ruleslawyer.english import listed
from ruleslawyer.model import expressions as m
from ruleslawyer.model.declarations import Word

_PROGRESS = {
    "active": "the active player",
    "round": "the number of the round",
    "completed_rounds": "the number of rounds played",
    "completed_turns": "the number of turns played",
}
_LOOSE = {
    "half": "half of {}",
    "third": "a third of {}",
    "quarter": "a quarter of {}",
    "scores": "{} {is_} {}",
    "beats": "{} {is_} enough to beat {}",
    "majority": "{} {is_} a majority of {}",
    "up_to": "{} {is_} up to {}",
    "between": "{} {is_} between {} and {}",
    "within": "{0} {is_} within {2} of {1}",
    "apart": "{} and {} {are} {} apart",
    "from_edge": "{0} {is_} {2} from the {1} edge",
    "near": "{} {is_} near {}",
    "tiles_from": "the number of tiles from {} to {}",
    "next_to": "{} {is_} next to {}",
    "closer": "{0} {is_} closer to {2} than {1} is",
    "path_ends": "{} and {} {are} the ends of the longest path",
    "turns_passed": "the number of turns that have passed",
}
"""The built-in words, as loosely as a text would put them."""


def group(members: m.Group, voice: WordingContext, *, many: bool = True) -> str:
    """Without an article: "sacks in the depot"."""
    kind = voice.kind_of(members.it.type)
    inner = voice.calling(members.it, kind, f"that {kind}")
    told = [_qualifier(test, members.it, inner) for test in members.tests]
    others = [conditions.part(test, inner) for test, said in zip(members.tests, told, strict=True) if not said]
    where = f"for which {conditions.joined(others, 'and')}" if others else ""
    return " ".join(filter(None, (w.plural(kind) if many else kind, *told, where)))


def _qualifier(test: e.Expr, it: e.Variable, voice: WordingContext) -> str:
    """Such as "in the depot" or "not of the runner". Nothing for a test of another shape."""
    match test:
        case e.Not(inner) if said := _qualifier(inner, it, voice):
            return f"not {said}"
        case e.Compare(("==" | "!=" as sign,), (m.OwnerOf(e.Local(subject)), player)) if subject is it:
            return f"{'not ' * (sign == '!=')}belonging to {values.fitting(player, _players(voice), voice)}"
        case m.Inside(e.Local(subject)) | m.InZone(e.Local(subject)) | m.With(e.Local(subject)) if subject is it:
            return _whereabouts(test, voice)
    return ""


def _players(voice: WordingContext) -> ty.Type:
    return voice.scenario.players or ty.NUMBER


def _whereabouts(expr: m.Inside | m.InZone | m.With, voice: WordingContext) -> str:
    if isinstance(expr, m.With):
        if not voice.are_pieces(expr.right.type):
            return f"at {values.operand(expr.right, voice)}"
        return f"in the same place as {values.operand(expr.right, voice)}"
    if isinstance(expr, m.InZone):
        return f"in the {voice.term(expr.zone)} zone{values.for_arguments(expr.zone, expr.arguments, voice)}"
    region = expr.region
    if isinstance(region, e.Expr) and isinstance(ty.without_none(region.type), ty.EnumType):
        return f"on {w.a(values.value(region, voice).strip('“”'))} tile"
    if isinstance(region, e.Expr):
        return at(region, voice) if expr.by_place else values.operand(region, voice)
    if isinstance(region, ty.PlaceType) and region.tiles and not region.runs:
        return "on a tile" if expr.by_place else "a tile"
    some = w.a(group(region, voice, many=False) if isinstance(region, m.Group) else voice.kind_of(region))
    type_ = region.it.type if isinstance(region, m.Group) else region
    return f"{'held by' if voice.are_pieces(type_) else 'in'} {some}" if expr.by_place else some


def at(place: e.Expr, voice: WordingContext) -> str:
    """Such as "in the marsh", "on tile A1" or "held by the model"."""
    said, type_ = values.operand(place, voice), ty.without_none(place.type)
    if isinstance(place, m.PlaceOf) and place.part is None:
        return f"where {values.operand(place.piece, voice)} is"
    word = "on" if type_ == ty.TILE else "at" if type_ == ty.POINT else "in"
    return f"{'held by' if voice.are_pieces(type_) else word} {said}"


def _in_group(expr: m.InGroup, voice: WordingContext, negated: bool) -> str:
    piece, members = values.operand(expr.piece, voice), expr.group
    inner = voice.calling(members.it, voice.kind_of(members.it.type), piece)
    told = [_qualifier(test, members.it, inner) for test in members.tests]
    if negated or not all(told) or members.it.type != ty.without_none(expr.piece.type):
        return f"{piece} is {'not ' * negated}{w.a(group(members, voice, many=False))}"
    said = listed(told or ["on the table" if members.on_table else "anywhere"])
    said = f"is {said}".replace("is belonging", "belongs").replace("is not belonging", "does not belong")
    if not said.startswith("is"):
        said = re.sub(" and (?=(not )?(in|on|at|held|where) )", " and is ", said)
    return f"{piece} {said}"


def _is_somewhere(expr: m.Inside | m.InZone | m.With, voice: WordingContext, negated: bool) -> str:
    subject = expr.left if isinstance(expr, m.With) else expr.subject
    return f"{values.operand(subject, voice)} is {'not ' * negated}{_whereabouts(expr, voice)}"


def _query(expr: m.GroupQuery, voice: WordingContext) -> str:
    if expr.type == ty.BOOL:
        return values.whether(expr, voice)
    if expr.name == "the":
        return f"the one {group(expr.group, voice, many=False)}"
    which = {"count_at_start": " when play began", "count_in_game": " still in the game"}.get(expr.name, "")
    return f"the number of {group(expr.group, voice)}{which}"


def _there_is(expr: m.GroupQuery, voice: WordingContext, negated: bool) -> str:
    one = group(expr.group, voice, many=False)
    return f"there is {w.a(one) if (expr.name == 'any') != negated else f'no {one}'}"


def _owned(piece: e.Expr, noun: str, voice: WordingContext) -> str:
    return values.element(noun, [values.operand(piece, voice)], [piece.type], voice)


def _has_field(expr: m.FieldOf, voice: WordingContext, negated: bool) -> str:
    return conditions.flag(expr.name, [values.operand(expr.piece, voice)], voice, negated, kept=True)


def _meaning(expr: m.WordUse, voice: WordingContext) -> tuple[e.Expr, WordingContext] | None:
    """Where a ruling or --set has picked one."""
    reading = voice.scenario.by_name.get(expr.reading or "")
    picked = voice.world.settings.get(reading.name, reading.settled) if isinstance(reading, Reading) else 0
    if picked is None:
        return None
    inner = voice
    for parameter, argument in zip(expr.parameters, expr.arguments, strict=True):
        inner = inner.calling(parameter, w.words(parameter.name), values.operand(argument, voice))
    return expr.meanings[picked], inner


def _loosely(expr: m.WordUse, voice: WordingContext, negated: bool = False) -> str:
    told = [values.operand(argument, voice) for argument in expr.arguments]
    if expr.word == "size" and isinstance(expr.meanings[0], m.GroupQuery):
        return f"the number of {group(expr.meanings[0].group, voice)} in all"
    if expr.word in _LOOSE and not isinstance(voice.scenario.by_name.get(expr.word), Word):
        return _LOOSE[expr.word].format(*told, is_=f"is{' not' * negated}", are=f"are{' not' * negated}")
    name, of = f"“{w.words(expr.word)}”", f" for {listed(told)}" if told else ""
    return f"{name} {'does not apply' if negated else 'applies'}{of}" if expr.type == ty.BOOL else f"{name}{of}"


def _word(expr: m.WordUse, voice: WordingContext) -> str:
    if expr.type == ty.BOOL:
        return values.whether(expr, voice)
    meant = _meaning(expr, voice)
    return values.value(*meant) if meant else _loosely(expr, voice)


def _word_holds(expr: m.WordUse, voice: WordingContext, negated: bool) -> str:
    meant = _meaning(expr, voice)
    return conditions.part(*meant, negated) if meant else _loosely(expr, voice, negated)


def _rank(expr: e.Rank, voice: WordingContext) -> str:
    variable = expr.clause.variable
    inner = (
        voice.calling(variable, "player", "the player") if variable.name == "active" else voice.introducing(variable)
    )
    only = f" for which {conditions.part(expr.clause.condition, inner)}" if expr.clause.condition else ""
    keys = ", and then ".join(values.operand(key, inner) for key in expr.keys)
    if expr.ties is None:
        ties = " (those who tie roll again)" if any(key.rolls for key in expr.keys) else ""
    elif isinstance(expr.ties, e.Fail) or (isinstance(expr.ties, e.Literal) and expr.ties.value is None):
        ties = ""
    else:
        ties = f" (on a tie, {values.fitting(expr.ties, variable.type, voice)})"
    if expr.name == "ranking":
        return f"the order of the {groups.member(variable, inner, many=True)}{only}, highest first, by {keys}{ties}"
    end = "highest" if expr.name == "most" else "lowest"
    return f"the {groups.member(variable, inner)}{only} that is {end} by {keys}{ties}"


_MEASURES = {
    "point": "{}",
    "distance": "the distance from {} to {}",
    "separation": "the distance from {} to {}",
    "edge_distance": "the distance of {} from the {} edge",
    "with": "{} {is_} touching {}",
    "on": "{} {is_} on {}",
    "crosses": "{0} {would} touch {2} on its straight way to {1}",
    "sees": "{} {can} see {}",
    "in_arc": "{1} {is_} within the {2}-degree arc of {0}",
    "centre": "the centre of the table",
    "corner": "the {} corner",
    "opposite": "the opposite of {}",
}


def _measure(expr: m.Measure, voice: WordingContext, negated: bool = False) -> str:
    told = [*(values.operand(operand, voice) for operand in expr.operands), "nearest"]
    verbs = (
        {"is_": "is not", "would": "would not", "can": "cannot"}
        if negated
        else {"is_": "is", "would": "would", "can": "can"}
    )
    return _MEASURES[expr.name].format(*told, **verbs)


CLAUSES: dict[type[e.Expr], Callable[[Any, WordingContext, bool], str]] = {
    **dict.fromkeys((m.Inside, m.InZone, m.With), _is_somewhere),
    m.Measure: _measure,
    m.InGroup: _in_group,
    m.GroupQuery: _there_is,
    m.FieldOf: _has_field,
    m.WordUse: _word_holds,
    m.Won: lambda x, voice, negated: f"{values.fitting(x.player, _players(voice), voice)} has {'not ' * negated}won",
    m.OutcomeHolds: lambda x, voice, negated: f"the ending {voice.term(x.name)} has {'not ' * negated}come about",
}
NOUNS: dict[type[e.Expr], Callable[[Any, WordingContext], str]] = {
    **dict.fromkeys(CLAUSES, lambda x, voice: values.whether(x, voice)),
    m.Measure: lambda x, voice: values.whether(x, voice) if x.type == ty.BOOL else _measure(x, voice),
    m.GroupQuery: _query,
    m.WordUse: _word,
    m.PlaceOf: lambda x, voice: _owned(x.piece, w.words(x.part or "place"), voice),
    m.OwnerOf: lambda x, voice: _owned(x.piece, "owner", voice),
    m.FieldOf: lambda x, voice: _owned(x.piece, values.named(x.name, x.type, voice), voice),
    m.PileOf: lambda x, voice: f"{values.fitting(x.player, _players(voice), voice)}’s {w.words(x.name)}",
    m.AsTile: lambda x, voice: values.value(x.place, voice),
    m.Separation: lambda x, voice: "the distance from {} to {}".format(
        *(values.operand(end, voice) for end in (x.left, x.right))
    ),
    m.Progress: lambda x, _: _PROGRESS[x.name],
    m.Opponent: lambda x, voice: f"{values.fitting(x.player, _players(voice), voice)}’s opponent",
    e.Rank: _rank,
    e.Fail: lambda _, __: "something that the rules do not say",
}
