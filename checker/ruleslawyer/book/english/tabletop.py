"""What each declaration of the tabletop layer says."""

from collections.abc import Callable, Iterator
from typing import Any

from ruleslawyer.book.document import Block, Item, Items, Paragraph
from ruleslawyer.book.english import declarations as plain
from ruleslawyer.book.english import words as w
from ruleslawyer.book.english.conditions import condition
from ruleslawyer.book.english.context import WordingContext
from ruleslawyer.book.english.groups import any_value
from ruleslawyer.book.english.lines import instructions, provided
from ruleslawyer.book.english.pieces import at
from ruleslawyer.book.english.sequence import player
from ruleslawyer.book.english.values import fitting, value, wording
from ruleslawyer.book.marks import sentence
from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.core.expressions import Expr
from ruleslawyer.english import listed
from ruleslawyer.model import declarations as m


def who_may_look(known_to: m.KnownTo | None, what: str, voice: WordingContext) -> str:
    if isinstance(known_to, e.Expr):
        return f"only {player(known_to, voice)} may look at {what}"
    return {None: "", "nobody": f"nobody may look at {what}", "owner": f"only its owner may look at {what}"}[known_to]


def _places(declared: m.Places, voice: WordingContext) -> list[Block]:
    names = listed(f"the {w.words(name)}" for name in declared.places)
    if declared.on_table:
        return plain.say(f"mark {'these areas' if declared.places[1:] else 'this area'} on the table: {names}")
    piles = listed(w.a(f"“{w.words(name)}” pile") for name in declared.places)
    secret = who_may_look(declared.known_to, "what is in such a pile", voice)
    return plain.say(f"{'each player keeps' if declared.for_each_player else 'keep'} {piles} off the table", secret)


def _how_many(declared: m.Pieces, voice: WordingContext) -> str:
    flow = voice.scenario.flow
    runs = [run for run in flow.pieces if run.family == declared.name] if flow else []
    told = []
    for each in runs:
        noun, size, known = w.type_words(each.kind), each.run.size, voice.known(each.run.size)
        param = voice.scenario.by_name.get(size.name) if isinstance(size, e.SettingRef) else None
        if not known and isinstance(param, d.Param) and isinstance(param.type, ty.RangeType):
            told.append(f"{value(param.type.low, voice)} to {value(param.type.high, voice)} {w.plural(noun)}")
        elif known and known.value == 1:
            name = voice.literal(each.run.first, declared.it.type)
            told.append(name if name.startswith("the ") and "’s" not in name else w.a(noun))
        else:
            told.append(f"{value(size, voice)} {w.plural(noun)}")
    if len({each.owner for each in runs}) > 1:
        return f"each player has {listed(dict.fromkeys(told))}"
    return f"{f'{player(declared.owner, voice)} has' if declared.owner else 'you need'} {listed(told)}"


def _about_its_body(declared: m.Pieces, voice: WordingContext) -> Iterator[str]:
    body, ranges = declared.body, {x.name: x.type for x in declared.fields if isinstance(x.type, ty.RangeType)}

    def length(size: Expr | str) -> str:
        ends = (ranges[size].low, ranges[size].high) if isinstance(size, str) else (size,)
        told = " to ".join(value(end, voice) for end in ends)
        return f"{told} {'inch' if told == '1' else 'inches'}"

    if body.diameter:
        yield f"{'its base is' if body.is_base else 'it is round, and'} {length(body.diameter)} across"
    if body.width and body.depth:
        yield f"it is {length(body.width)} wide and {length(body.depth)} deep"
    if "facing" in body.picked:
        yield "it faces one of the eight points of the compass: north, unless its placer picks another"
    if body.blocks_sight:
        yield f"it blocks sight{'' if voice.known(body.blocks_sight) else f' if {condition(body.blocks_sight, voice)}'}"


def _about_a_piece(declared: m.Pieces, voice: WordingContext) -> Iterator[str]:
    yield from _about_its_body(declared, voice)
    for field in (each for each in declared.fields if each.name not in declared.body.picked):
        name = voice.term(field.name)
        if field.initial is None:
            dealt = ", dealt at random so that no two have the same" if field.one_each else ", as the main rules give"
            yield f"its {name} is {any_value(field.type, voice)}{dealt}"
        elif field.type == ty.BOOL and (known := voice.known(field.initial)):
            yield f"it begins {'' if known.value else 'not '}marked as {name}"
        else:
            again = f", and again as each {field.refill} begins" if field.refill else ""
            yield f"set its {name} to {fitting(field.initial, field.type, voice)} at the start{again}"
        if field.known_to:
            yield who_may_look(field.known_to, f"its {name}", voice)
    for holds in declared.holds:
        noun, known = voice.kind_of(holds.kind), voice.known(holds.limit) if holds.limit else None
        limit = f"up to {value(holds.limit, voice)}" if holds.limit else "any number of"
        only = f", if {condition(holds.option, voice)}" if holds.option else ""
        yield f"it can hold {limit} {noun if known and known.value == 1 else w.plural(noun)}{only}"


def _pieces(declared: m.Pieces, voice: WordingContext) -> list[Block]:
    voice = voice.calling(declared.it, voice.kind_of(declared.it.type), "it")
    only = f"if {condition(declared.option, voice)}, " if declared.option else ""
    start = f", to begin {at(declared.place, voice)}" if declared.place else ""
    about = list(_about_a_piece(declared, voice))
    if about and voice.kind_of(declared.it.type):
        about[0] = f"for each {voice.kind_of(declared.it.type)}: {about[0]}"
    return plain.say("" if declared.host else only + _how_many(declared, voice) + start, *about)


def _zone(declared: m.Zone, voice: WordingContext) -> list[Block]:
    noun = "piece" if voice.scenario.flow and voice.scenario.flow.field else "place"
    inner = voice.calling(declared.it, noun, f"the {noun}")
    whose = f" for {listed(w.a(voice.nouns[each]) for each in declared.parameters)}" if declared.parameters else ""
    return plain.say(f"a {noun} is in the {voice.term(declared.name)} zone{whose} if {condition(declared.test, inner)}")


def _word(declared: m.Word, voice: WordingContext) -> list[Block]:
    meanings = zip(declared.meanings, declared.answers, strict=True)
    items = [Item(wording(answer, voice) or sentence(w.words(name))) for name, answer in meanings]
    return [Paragraph(f"“{w.title(declared.name)}” can mean:"), Items(items)]


def _state(declared: m.TabletopState, voice: WordingContext) -> list[Block]:
    again = f"set it so again as each {declared.refill} begins" if declared.refill else ""
    return [
        *plain.DECLARATIONS[d.State](declared, voice),
        *plain.say(again, who_may_look(declared.known_to, "it", voice)),
    ]


def _play(declared: m.Play, voice: WordingContext) -> list[Block]:
    only = plain.say(f"this is the order of play if {condition(declared.option, voice)}") if declared.option else []
    steps = instructions(declared.body, voice)[0]
    return [*only, Items(steps, 1)] if len(steps) > 1 else [*only, *plain.prose(steps)]


def _phased(declared: m.PhasedMove, voice: WordingContext) -> list[Block]:
    phases = f"in the {listed(map(w.words, declared.during), 'or')} phase" if declared.during else "in any phase"
    when = f"{phases}, whoever is active" if declared.is_reaction else phases
    return plain.move_blocks(declared, voice, [Item(sentence(when))], is_active=declared.taker == "active")


def _moment_rule(declared: m.MomentRule, voice: WordingContext) -> list[Block]:
    moment, named = plain.moment_text(declared.moment, voice), [w.a(voice.nouns[each]) for each in declared.parameters]
    if declared.moment.kind in ("remove", "move") and named:
        moment = moment.replace("a piece", named[0]) + "".join(f" to {place}" for place in named[1:])
    elif named:
        moment += f", for {listed(named)}"
    opening = [Item(sentence(f"{declared.word} {moment}")), *provided("only if", declared.when, voice)]
    return plain.with_steps(opening, instructions(declared.body, voice)[0])


DECLARATIONS: dict[type[d.Declaration], Callable[[Any, WordingContext], list[Block]]] = {
    m.Places: _places,
    m.Pieces: _pieces,
    m.Zone: _zone,
    m.Word: _word,
    m.TabletopState: _state,
    m.ActingSetup: lambda x, voice: plain.DECLARATIONS[d.Setup](x, voice),
    m.Play: _play,
    m.PhasedMove: _phased,
    m.MomentRule: _moment_rule,
    m.TimedOutcome: lambda x, voice: plain.DECLARATIONS[d.Outcome](x, voice),
}
