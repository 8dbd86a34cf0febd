"""Saying what now happens in a position, and what did before."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction

from ruleslawyer.diff.changes import Contrast
from ruleslawyer.diff.contrasts import statement
from ruleslawyer.diff.words import Chances, chances_json, leads_to, result_text, shifts, shown
from ruleslawyer.english import listed
from ruleslawyer.equivalence import verdicts as v
from ruleslawyer.equivalence.seen import Both, Failure, Seen, each
from ruleslawyer.explain import seen as words
from ruleslawyer.explain.sides import cause_text
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.names import call_text
from ruleslawyer.interpreter.values import variables_json

_ELSEWHERE = "a legal position"
_STOPPING = -1
"""Stands among the positions of a view's values for the outcomes that stopped play."""


def clause(difference: v.Difference, worlds: Both[Configuration]) -> Contrast:
    """Its text is a clause."""
    match difference:
        case v.Standing(element, values):
            then, now = map(words.seen_text, values)
            return Contrast(f"`{words.element_text(element)}` now starts as {now} instead of {then}", {}, None, None)
        case v.Begins(failures):
            adverb, subject = "no longer" if failures.new else "now", next(f.subject for f in failures if f)
            return Contrast(f"play can {adverb} begin, given what `{subject}` starts as", {}, None, None)
        case v.Offer(manners=manners):
            return Contrast(_availability(difference), difference.arguments, *(m and _manner(m) for m in manners))
        case v.Values(name, parameters, arguments, answers):
            side = 0 if arguments.new is None else 1
            given, odds = arguments[side] or (), each(lambda own: own and shown(own.odds, name), answers)
            about = variables_json(dict(zip(parameters[side], given, strict=True)), worlds[side])
            text = statement(odds, call_text(name, parameters[side], given, worlds[side]))
            return Contrast(text, about, *map(chances_json, odds))
    assert isinstance(difference, v.Effect)
    return _effect(difference)


def _manner(manner: v.Manner) -> str:
    if manner.kind in ("action", "win"):
        return "a move for " * (manner.kind == "action") + words.players_text(manner)
    return {"rule": "a rule", "event": "an event", "fault": "goes wrong"}.get(manner.kind) or words.result_text(manner)


def _availability(offer: v.Offer) -> str:
    (old, new), call = offer.manners, f"`{words.call_text(offer.call)}`"
    manner, now = new or old, "now" if new else "no longer"
    assert manner is not None
    if "fault" in (old and old.kind, new and new.kind):
        return f"{call} {'now' if new and new.kind == 'fault' else 'no longer'} goes wrong"
    if manner.kind in ("win", "draw", "end"):
        before, after = each(words.ending_text, offer.endings)
        before = before.replace("play goes on", "it went on").replace("play stops", "it stopped")
        consequence = f", so {after} (before, {before})" if offer.endings.old != offer.endings.new else ""
        return f"{call} {'gives another result' if old and new else f'{now} holds'}{consequence}"
    if offer.call.role == "flow":
        return f"a new round {now} begins"
    if offer.call.role == "order":
        return f"it {now} matters whether {call} comes next"
    if offer.call.role == "open" and not (old and new):
        return f"it is {now} left open whether to {words.deed_text(offer.call, '`')}"
    if old and new:
        return f"{cause_text(offer.call, '`')} is now {_manner(new)} instead of {_manner(old)}"
    if manner.kind == "action" or offer.call.role != "written":
        who = "the host" if manner.kind == "event" else words.players_text(manner)
        return f"{who} may {now} {words.deed_text(offer.call, '`')}"
    return f"{call} {now} happens" if manner.kind == "rule" else f"{call} can {now} happen"


def _effect(effect: v.Effect) -> Contrast:
    """Told by the one variable whose odds have moved most, where there is one."""
    cause, owner = cause_text(effect.call, "`"), effect.call.name if effect.call else ""
    first = (
        _STOPPING if any(isinstance(x, v.View) and x.stopped_by is not None for own in effect.odds for x in own) else 0
    )
    every = tuple(range(first, len(effect.elements)))
    aspects = [*((at,) for at in every), every]
    parts = ((at, each(lambda own, at=at: _odds_of(at, own), effect.odds)) for at in aspects)
    at, odds = next((part for part in parts if _possible(part[1].old) != _possible(part[1].new)), ((), None))
    if odds is None:
        return Contrast(f"the chance that the rules never come to rest after {cause} has changed", {}, None, None)
    before, after = each(lambda own: _worded(own, at, effect, owner), odds)
    standing = (
        next(iter(_worded(_odds_of(at, {effect.before: Fraction(1)}), at, effect, owner))) if effect.before else ""
    )
    faults = {result_text(key, owner) for own in odds for key in own if isinstance(key, Failure)}
    result = min(shifts(before, after), key=lambda result: (result not in faults, result == standing))
    if len(before) == len(after) == 1:
        text = f"{cause} now leads to {next(iter(after))} instead of {next(iter(before))}"
    else:
        text = f"{cause} {leads_to(result, after.get(result, 0), before.get(result, 0))}"
    return Contrast(text, effect.arguments, chances_json(before), chances_json(after))


_Part = tuple[Seen, ...] | Failure


def _odds_of(places: Collection[int], odds: Mapping[v.View | Failure, Fraction]) -> dict[_Part, Fraction]:
    merged: dict[_Part, Fraction] = defaultdict(Fraction)
    for view, chance in odds.items():
        if isinstance(view, Failure):
            merged[view] += chance
        else:
            merged[tuple(view.stopped_by if at == _STOPPING else view.values[at] for at in places)] += chance
    return merged


def _possible(odds: Mapping[_Part, Fraction]) -> dict[_Part, Fraction]:
    """All faults count alike."""
    return {part: chance for part, chance in odds.items() if not isinstance(part, Failure)}


def _worded(odds: Mapping[_Part, Fraction], places: Collection[int], effect: v.Effect, owner: str) -> Chances:
    def told(part: tuple[Seen, ...]) -> Iterator[str]:
        for at, value in zip(places, part, strict=True):
            if at != _STOPPING:
                yield f"{words.element_text(effect.elements[at])} = {words.seen_text(value)}"
            elif isinstance(value, frozenset):
                yield (
                    listed(sorted(f"{words.result_text(m)} by `{call.name}`" for call, m in value))
                    if value
                    else "no result"
                )
            else:
                yield "further play"

    chances: dict[str, Fraction] = defaultdict(Fraction)
    for part, chance in odds.items():
        chances[result_text(part, owner) if isinstance(part, Failure) else ", ".join(told(part)) or _ELSEWHERE] += (
            chance
        )
    return dict(chances)
