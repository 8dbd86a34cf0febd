"""For a mission card: when in a game each section of the writer's text comes up."""

from collections.abc import Iterator, Sequence

from ruleslawyer.book.cited import Cited
from ruleslawyer.book.document import Grid
from ruleslawyer.book.marks import capitalized, typed
from ruleslawyer.book.parts.plan import Plan
from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import named_in, walk
from ruleslawyer.model import declarations as m
from ruleslawyer.model import statements as ms

_Moment = tuple[str, str]
"""Its kind and its name. The kinds of a turn, a round and the game begin with `before` or `after`."""
_EDGES = {
    "before game": "Before the first turn",
    "before round": "As a round begins",
    "before turn": "As a turn begins",
    "after turn": "As a turn ends",
    "after round": "As a round ends",
    "after game": "After the game",
}


def sequence_of_play(plan: Plan, cited: Cited) -> list[Grid]:
    """Only the scenario's own rules. A phase or a step has its name only if the text uses it."""
    plays = [each for each in plan.scenario.all(m.Play) if not each.options]
    if not plays:
        return []
    order = {("before game", ""): _EDGES["before game"], **dict(_moments(plays[0].body, cited, "In each round"))}
    order["after game", ""] = _EDGES["after game"]
    rows: dict[str, dict[str, None]] = {label: {} for label in order.values()}
    for each in (each for each in plan.declarations if not each.host):
        headings = dict.fromkeys(typed(sentence.heading) for sentence in cited.first(each) if sentence.heading)
        for moment in _when(each, plan, list(order), set()):
            rows[order[moment]] |= headings
    filled = [[label, "; ".join(own)] for label, own in rows.items() if own]
    return [Grid(["When", "See"], filled)] if filled else []


def _moments(lines: Sequence[object], cited: Cited, within: str) -> Iterator[tuple[_Moment, str]]:
    for line in lines:
        if isinstance(line, ms.Rounds | ms.Turns):
            unit = "round" if isinstance(line, ms.Rounds) else "turn"
            yield (f"before {unit}", ""), _EDGES[f"before {unit}"]
            yield from _moments(line.body, cited, "In a player’s turn" if unit == "turn" else within)
            yield (f"after {unit}", ""), _EDGES[f"after {unit}"]
        elif isinstance(line, ms.Phase | ms.Step):
            kind, name = type(line).__name__.lower(), cited.phrase(line.name)
            told = f"{name} phase" if kind == "phase" and not name.endswith("phase") else name
            yield (kind, line.name), capitalized(told) if name else within
        else:
            yield from _moments([x for x in walk(line) if isinstance(x, ms.Phase | ms.Step)], cited, within)


def _when(rule: d.Declaration, plan: Plan, every: Sequence[_Moment], seen: set[str]) -> list[_Moment]:
    """A procedure comes up with what calls it, and a rule on a move with that move."""
    seen, causes, found = seen | {rule.name}, list[d.Declaration](), list[_Moment]()
    match rule:
        case m.PhasedMove(during=during):
            found = [each for each in every if each[0] == "phase" and (not during or each[1] in during)]
        case m.MomentRule(moment=m.Moment("doing", name)):
            causes = [plan.scenario.by_name[name]] if name in plan.scenario.by_name else []
        case m.MomentRule(moment=m.Moment(kind, name), word=word):
            found = [(kind, name) if name else (f"{word} {kind}", "")]
        case m.TimedOutcome(moment=m.Moment(kind, name)):
            found = [(kind, name) if name else (f"after {kind}", "")]
        case d.Procedure():
            causes = [each for each in plan.scenario.declarations if rule.name in named_in(each)]
    found += [x for cause in causes if cause.name not in seen for x in _when(cause, plan, every, seen)]
    return [each for each in found if each in every]
