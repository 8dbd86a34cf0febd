"""The checker's sentences, which quote names and code, in a player's words."""

import re
from collections.abc import Iterator

from ruleslawyer.book.english import words as w
from ruleslawyer.book.english.conditions import condition, flag
from ruleslawyer.book.english.context import WordingContext
from ruleslawyer.book.english.values import element, index_types, named, value
from ruleslawyer.book.marks import sentence, typed
from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.core.reads import walk
from ruleslawyer.core.statements import Record, Target
from ruleslawyer.interpreter.configuration import Slot
from ruleslawyer.interpreter.values import number_text, parse_value

# tests/book/test_situations.py fails if the checker stops saying one of these.
_REWORDED = {
    "It could as well have": "It could as well be",
    " is used here while it is none": " is needed here, but has not been set",
    " gives: nothing changes": " changes nothing",
    " gives: ": " leaves ",
    "` gives ": "` is ",
}
_VALUE = r"\([^()]*\)|-?[\w/]+(?:\.\d+)?"
_PIECE = re.compile(
    rf'(?P<text>"[^"]*")'
    rf"|`(?P<test>[^`]+)` is (?P<truth>true|false)\b"
    rf"|`(?P<code>[^`]+)`"
    rf"|(?P<name>[^\W\d]\w*)'*(?:\[(?P<indexes>[^\]]*)\])? = (?P<value>{_VALUE})"
    rf"|(?P<call>[^\W\d]\w*)[(\[](?P<arguments>[^()\[\]]*)[)\]]"
    rf"|(?P<word>\w+)"
)


def in_plain_words(message: str, voice: WordingContext, subject: str = "") -> str:
    """`subject` is the declaration whose variables the message may name."""
    declared = voice.scenario.by_name.get(subject)
    own = voice.introducing_all(getattr(declared, "parameters", ()))
    variables = {variable.name: phrase for variable, phrase in own.phrases.items()}

    def plain(match: re.Match[str]) -> str:
        if match["text"]:
            return f"“{match['text'][1:-1]}”"
        if match["test"]:
            return _test(match["test"], match["truth"] == "false", voice, declared)
        if match["code"]:
            return variables.get(match["code"]) or _code(match["code"], voice, declared)
        if match["name"]:
            return _setting(match, voice)
        if match["call"]:
            return _call(match["call"], match["arguments"], voice)
        word, rest = match["word"], match.string[match.end() :]
        if word in ("true", "false"):
            return voice.literal(word == "true", ty.BOOL)
        if rest.startswith(" is ") and (word in variables or (len(word) == 1 and word.islower())):
            return variables.get(word) or "one"
        players, before = getattr(voice.scenario.players, "members", ()), match.string[: match.start()].lower()
        if (name := word if word in players else word.lower()) in players and not before.endswith("the "):
            return voice.player(players.index(name))
        is_move = isinstance(voice.scenario.by_name.get(word), d.Move) and (not before or before.endswith(" may "))
        if word in voice.scenario.by_name and ("_" in word or before.endswith(" by ") or is_move):
            return voice.term(word)
        return w.words(word)

    for old, new in _REWORDED.items():
        message = message.replace(old, new)
    return sentence(_PIECE.sub(plain, typed(message)))


def argument(parameter: e.Variable, held: ty.Value, voice: WordingContext) -> str:
    """For the brackets after a move's name."""
    shown, noun = voice.cell(held, parameter.type), voice.introducing(parameter).nouns[parameter]
    is_bare = isinstance(held, bool) or shown[0].isdigit()
    return f"{noun.removeprefix('number of ')}: {shown}" if is_bare and len(noun) > 1 else shown


def _call(name: str, arguments: str, voice: WordingContext) -> str:
    try:
        pairs = zip(getattr(voice.scenario.by_name.get(name), "parameters", ()), arguments.split(","), strict=True)
        told = ", ".join(argument(p, parse_value(text, p.type, voice.world), voice) for p, text in pairs)
    except ValueError:
        told = w.words(arguments)
    return f"{voice.term(name)} ({told})"


def _found(code: str, voice: WordingContext, near: d.Declaration | None) -> Iterator[tuple[e.Expr, WordingContext]]:
    """Each expression that is written so, with a voice that knows its variables."""
    for declaration in (*([near] if near else ()), *voice.scenario.declarations):
        for node in walk(declaration):
            if isinstance(node, e.Expr) and node.span.text.split() == code.split():
                inner = list(walk(node))
                bound = {x.variable for x in inner if isinstance(x, e.Clause)}
                free = (x.variable for x in inner if isinstance(x, e.Local) and x.variable not in bound)
                yield node, voice.introducing_all(dict.fromkeys((*getattr(declaration, "parameters", ()), *free)))


def _test(code: str, negated: bool, voice: WordingContext, near: d.Declaration | None) -> str:
    if code not in voice.scenario.by_name and (found := next(_found(code, voice, near), None)):
        return condition(*found, negated)
    return flag(code, (), voice, negated)


def _code(code: str, voice: WordingContext, near: d.Declaration | None) -> str:
    if declared := voice.scenario.by_name.get(code):
        is_amount = isinstance(declared, d.Const | d.Def | d.Param | d.State)
        type_ = getattr(getattr(declared, "result", getattr(declared, "value", declared)), "type", ty.BOOL)
        return f"the {named(code, type_, voice)}" if is_amount and type_ != ty.BOOL else voice.term(code)
    if found := next(_found(code, voice, near), None):
        return f"“{condition(*found)}”" if found[0].type == ty.BOOL else value(*found)
    return w.words(re.sub(r"\[(.*)\]", r" (\1)", code))


def variable_type(name: str, voice: WordingContext) -> ty.Type | None:
    """Of a state or a setup variable."""
    declared = voice.scenario.by_name.get(name)
    if isinstance(declared, d.State):
        return declared.type
    nodes = walk(voice.scenario.all(d.Setup))
    chosen = (x if isinstance(x, Target) else x.variable for x in nodes if isinstance(x, Target | Record))
    return next((each.type for each in chosen if each.name == name), None)


def _element_of(
    name: str, indexes: tuple[ty.Value, ...], type_: ty.Type, voice: WordingContext
) -> tuple[str, list[str]]:
    """Such as "the red player’s score", and its owners."""
    types = index_types(name, voice) if indexes and variable_type(name, voice) else [ty.NUMBER] * len(indexes)
    owners = [
        f"{voice.kind_of(of)} {x}" if isinstance(of, ty.RangeType) and of.name else voice.literal(x, of)
        for x, of in zip(indexes, types, strict=True)
    ]
    return element(named(name, type_, voice), owners, types, voice), owners


def standing(name: str, indexes: tuple[ty.Value, ...], held: ty.Value, type_: ty.Type, voice: WordingContext) -> str:
    """That a variable has a value."""
    what, owners = _element_of(name, indexes, type_, voice)
    if isinstance(held, bool):
        return flag(name, owners, voice, not held, kept=True)
    said = "not set" if held is None else voice.literal(held, type_)
    if held is not None and ty.without_none(type_) == ty.TILE:
        said = said.replace("tile ", "on ", 1)
    return f"{what} is {f'at {_spot(held)}' if isinstance(held, ty.Point) else said}"


def _spot(point: ty.Point) -> str:
    """As the picture beside it is marked."""
    return f"({number_text(point.x)}″, {number_text(point.y)}″)"


def left_at(name: str, indexes: tuple[ty.Value, ...], held: ty.Value, type_: ty.Type, voice: WordingContext) -> str:
    """The same after "that leaves", where any name will do: "hold at 3", "alarm marked"."""
    owners = [owner.removeprefix("the ").strip("“”") for owner in _element_of(name, indexes, type_, voice)[1]]
    what = voice.term(name) + (f" ({', '.join(owners)})" if owners else "")
    if isinstance(held, bool) or held is None:
        return f"{what} {'marked' if held else 'cleared'}"
    is_named = isinstance(ty.without_none(type_), ty.EnumType) or voice.kind_of(type_) == "player"
    return f"{what} {'as' if is_named or name.endswith('_at') else 'at'} {voice.literal(held, type_)}"


def _parsed(match: re.Match[str], voice: WordingContext) -> tuple[Slot, ty.Value, ty.Type] | None:
    name, type_ = match["name"], variable_type(match["name"], voice)
    if type_ is None:
        return None
    try:
        held = None if match["value"] == "none" else parse_value(match["value"], type_, voice.world)
        texts = match["indexes"].split(",") if match["indexes"] else []
        indexes = tuple(parse_value(x, of, voice.world) for x, of in zip(texts, index_types(name, voice), strict=True))
    except ValueError:
        return None
    return (name, indexes), held, type_


def _setting(match: re.Match[str], voice: WordingContext) -> str:
    if (parsed := _parsed(match, voice)) is None:
        return f"{w.words(match['name'])} is {w.words(match['value'])}"
    slot, held, type_ = parsed
    if isinstance(voice.scenario.by_name.get(slot[0]), d.State):
        return left_at(*slot, held, type_, voice)
    shown = _spot(held) if isinstance(held, ty.Point) else voice.literal(held, type_)
    return f"{shown} for {_element_of(*slot, type_, voice)[0]}"
