"""What follows under each of two options of a reading, as a clause for each."""

from collections.abc import Mapping
from fractions import Fraction

from ruleslawyer.core.declarations import Move
from ruleslawyer.english import listed
from ruleslawyer.equivalence import verdicts as v
from ruleslawyer.equivalence.seen import Both, Failure, Seen, each
from ruleslawyer.explain import seen as words
from ruleslawyer.interpreter.names import choice_text
from ruleslawyer.interpreter.questions import Case

_MOST_RESULTS_TOLD = 4
_MOST_BRANCHES_TOLD = 3
_MOST_CHANGES_TOLD = 6
_PLAYS = {"random": "with random play", "best": "with best play", "low": "at the least", "high": "at the most"}
_FATES = {"allowed": "is allowed", "forbidden": "is not allowed", "faulty": "goes wrong"}


def clauses(divergence: v.Divergence) -> Both[str]:
    match difference := divergence.difference:
        case v.Values(name, answers=answers):
            return each(lambda own, other: _gives(name, own, other), answers, _swapped(answers))
        case v.Allowed(are_allowed):
            return each(lambda yes: f"the scenario {'can' if yes else 'cannot'} be played like this", are_allowed)
        case v.Settles(claim, _, is_possible, has_case):
            shown, lacking = ("can come about", "cannot") if is_possible else ("fails here", "always holds")
            return each(lambda yes: f"`{claim}` {shown}" if yes else f"it {lacking}", has_case)
        case v.NextStep(due):
            return each(words.due_text, due)
        case v.Choice(step, values, fates):
            return each(
                lambda fate: f"{choice_text(step, values)} {_FATES.get(fate) or f'has a chance of {fate}'}", fates
            )
        case v.Skipped(setup, is_skipped):
            return each(lambda yes: f"the setup `{setup}` {'is skipped' if yes else 'takes place'}", is_skipped)
        case v.Swapped(first, second):
            return Both(f"`{second}` comes first", f"`{first}` comes first")
        case v.Completion(can):
            return each(lambda yes: f"the setup {'can' if yes else 'cannot'} be completed", can)
        case v.Standing(element, values):
            opening = "play begins with " * (divergence.cases.new.trace == ())
            return each(lambda value: f"{opening}{words.element_text(element)} = {words.seen_text(value)}", values)
        case v.Begins(failures):
            return each(lambda failure: f"play {'cannot begin' if failure else 'begins'}", failures)
        case v.Offer():
            return _offer(difference)
        case v.Effect(odds=odds):
            return each(lambda own, other: _effect(difference, own, other), odds, _swapped(odds))
        case v.Results(endings):
            lengths = each(_events, divergence.cases)
            return each(_ended, endings, Both(lengths.old < lengths.new, lengths.new < lengths.old))
        case v.Figure(result, play, chances):
            what = "no clear result" if result is None else words.result_text(result)
            digits = next((n for n in range(1, 6) if len({f"{float(c):.{n}%}" for c in chances}) > 1), 6)
            return each(lambda chance: f"the chance of {what} is {float(chance):.{digits}%} {_PLAYS[play]}", chances)


def _swapped(both: Both[object]) -> Both[object]:
    return Both(both.new, both.old)


def _gives(name: str, own: v.Answer | None, other: v.Answer | None) -> str:
    def text(result: Seen) -> str:
        return "nothing valid" if isinstance(result, Failure) else words.seen_text(result)

    if own is None:
        return f"`{name}` does not apply"
    if len(own.odds) == 1:
        return f"`{name}` gives {text(next(iter(own.odds)))}"
    theirs = other.odds if other else {}
    differing = [result for result in {**own.odds, **theirs} if own.odds.get(result) != theirs.get(result)]
    differing = ["true"] if {*own.odds, *theirs} == {"true", "false"} else differing
    told = [result for result in differing if result in own.odds][:_MOST_RESULTS_TOLD] or differing[:1]
    return f"`{name}` gives {listed(f'{text(each)} {float(own.odds.get(each, 0)):.1%}' for each in told)} of the time"


def _events(case: Case) -> int:
    """How many steps of it are more than the sequence of play moving on."""
    return sum(bool(own.rolls) or case.world.scenario.get(Move, own.move).role != "flow" for own in case.trace or ())


def _ended(ending: v.Ending, is_sooner: bool) -> str:
    if is_sooner and not ending.failure:
        return f"play stops sooner, with {words.results_text(ending)}"
    return words.ending_text(ending)


def _offer(offer: v.Offer) -> Both[str]:
    call = words.call_text(offer.call)

    def manner(own: v.Manner | None, other: v.Manner | None) -> str:
        kind = (own or other or v.Manner("rule")).kind
        if kind in ("win", "draw", "end", "fault"):
            return f"{call} does not hold" if own is None else f"{call} holds, and gives {words.result_text(own)}"
        if offer.call.role == "flow":
            return "a new round begins" if own else "the round is not over"
        if kind == "action" or offer.call.role in ("choice", "open"):
            who = words.players_text(own) if own else words.players_text(other) if other and other.players else ""
            return f"{who or 'nobody'} may {'not ' * bool(who and not own)}{words.deed_text(offer.call)}"
        if offer.call.role == "order":
            return f"{call} {'may' if own else 'does not'} come next"
        if own is None:
            return f"{call} cannot happen"
        return f"{call} {'happens by rule' if kind == 'rule' else 'may happen as an event'}"

    if offer.endings.old != offer.endings.new:
        return each(words.ending_text, offer.endings)
    return each(manner, offer.manners, Both(offer.manners.new, offer.manners.old))


def _effect(
    effect: v.Effect, own: Mapping[v.View | Failure, Fraction], other: Mapping[v.View | Failure, Fraction]
) -> str:
    """Tells the branches whose odds are not those of the other side, by the values that are not the same in all."""
    views = [view for view in (*own, *other, effect.before) if isinstance(view, v.View)]
    varying = [at for at in range(len(effect.elements)) if len({view.values[at] for view in views}) > 1]

    def branch(view: v.View | Failure) -> str:
        if isinstance(view, Failure):
            return words.failure_text(view)
        changed = [at for at in varying if effect.before is None or effect.before.values[at] != view.values[at]]
        told = [f"{words.element_text(effect.elements[at])} = {words.seen_text(view.values[at])}" for at in changed]
        told[_MOST_CHANGES_TOLD:] = ["and more"] * (len(told) > _MOST_CHANGES_TOLD)
        if view.stopped_by is not None:
            results = frozenset(manner for _, manner in view.stopped_by if manner.kind != "end")
            told.append(words.ending_text(v.Ending(False, results)))
        return ", ".join(told) or "nothing changes"

    differing = [view for view in own if own[view] != other.get(view)] or list(own)
    told = [branch(view) + f" (chance {own[view]})" * (len(own) > 1) for view in differing[:_MOST_BRANCHES_TOLD]]
    more = "; or more" * (len(differing) > _MOST_BRANCHES_TOLD)
    return f"{cause_text(effect.call)} gives: {'; or '.join(told) or 'play that never comes to rest'}{more}"


def cause_text(call: v.Call | None, quote: str = "") -> str:
    """What leads somewhere."""
    if call is None or call.role == "flow":
        return "the start of the round" if call else "the start of play"
    if call.role in ("choice", "open", "end_phase"):
        verb, rest = words.deed_text(call, quote).split(" ", 1)
        return f"{ {'choose': 'choosing', 'stop': 'to stop', 'end': 'ending'}[verb] } {rest}"
    return f"{quote}{words.call_text(call)}{quote}"
