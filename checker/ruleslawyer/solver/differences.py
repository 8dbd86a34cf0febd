"""Where two versions of the rules part, as conditions."""

from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Literal, NamedTuple

from ruleslawyer.core.statements import Choose, Let, Record
from ruleslawyer.core.types import NumberType, RangeType, Type, without_none
from ruleslawyer.interpreter.questions import Query
from ruleslawyer.limits import GaveUp
from ruleslawyer.solver.encoding import domains, odds
from ruleslawyer.solver.encoding.expressions import holds
from ruleslawyer.solver.encoding.scope import Held, Scope
from ruleslawyer.solver.encoding.setups import Setups, Step
from ruleslawyer.solver.encoding.values import Symbolic, equal
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.terms import Bool, all_of, any_of, both, either, implies, negate, same_truth

_NOT_GIVEN = ("", "")
_UNSET = Held(False, None)


def require_alike(ours: Sequence[Type], theirs: Sequence[Type]) -> None:
    def kinds(types: Sequence[Type]) -> list[type]:
        return [NumberType if isinstance(t, RangeType) else type(t) for t in map(without_none, types)]

    if kinds(ours) != kinds(theirs):
        raise GaveUp("The two versions take different kinds of value, so they cannot be compared.")


def chosen_alike(ours: Scope, theirs: Scope) -> Bool:
    same = []
    for slot in {**ours.choices, **theirs.choices}:
        one, other = ours.choices.get(slot, _UNSET), theirs.choices.get(slot, _UNSET)
        same += [same_truth(one.is_set, other.is_set), implies(one.is_set, equal(one.value, other.value))]
    names = {**ours.skipped, **theirs.skipped}
    return all_of([*same, *(same_truth(*(side.skipped.get(name, False) for side in (ours, theirs))) for name in names)])


def query_odds(query: Query, arguments: Sequence[Symbolic], scope: Scope) -> list[odds.Branch]:
    """That the arguments do not occur counts as a result of its own."""
    pairs = list(zip(query.parameters, arguments, strict=True))
    scope = scope.apart().inside(query.owner, {})
    fits = all_of(domains.is_member(value, parameter.type, scope) for parameter, value in pairs)
    scope = scope.inside(query.owner, {p: domains.fitted(value, p.type, scope.apart()) for p, value in pairs})
    occurs, ok = both(fits, holds(query.given, scope.under(fits))), scope.run.ok
    return [
        odds.Branch(both(ok, negate(occurs)), 1, None, _NOT_GIVEN),
        *(odds.Branch(met, 1, None, key) for key, met in scope.run.faults.items()),
        *(b._replace(when=both(ok, occurs, b.when)) for b in odds.odds_of_expression(query.value, scope)),
    ]


class Parting(NamedTuple):
    """If `condition` holds, the sides part at `step` of `side`: before it, or over what is `tried` there."""

    condition: Bool
    side: Setups
    step: Step
    tried: Literal["no", "values", "nothing"]


def _rolls(step: Step) -> bool:
    return isinstance(step.line, Let | Record) and step.line.value.rolls


def _is_open(step: Step) -> bool:
    return isinstance(step.line, Choose) or _rolls(step)


def _key(step: Step) -> Hashable:
    line = step.line
    names = (
        tuple(t.name for t in line.targets)
        if isinstance(line, Choose)
        else (line.variable if line else step.setup).name
    )
    return type(line).__name__, _rolls(step), names, step.outer


def _paired(ours: Sequence[Step], theirs: Sequence[Step]) -> Iterator[tuple[Step | None, Step | None]]:
    matcher = SequenceMatcher(None, list(map(_key, ours)), list(map(_key, theirs)), autojunk=False)
    for tag, start, end, other_start, other_end in matcher.get_opcodes():
        if tag == "equal":
            yield from zip(ours[start:end], theirs[other_start:other_end], strict=True)
        else:
            yield from zip_longest(ours[start:end], ())
            yield from zip_longest((), theirs[other_start:other_end])


def partings(ours: Setups, theirs: Setups) -> Iterator[Parting]:
    """In the order of the steps. There is none just if the sides never part."""
    agreed: Bool = True
    for one, other in _paired(ours.steps, theirs.steps):
        if one and other:
            yield Parting(both(agreed, _differ_before(one, other)), ours, one, "no")
            if one.line is None and one.setup.name == other.setup.name:
                skips = (side.scope.skipped[one.setup.name] for side in (ours, theirs))
                yield Parting(both(agreed, one.is_sound, negate(same_truth(*skips))), ours, one, "no")
            for side, step, rival in ((ours, one, other), (theirs, other, one)) if _is_open(one) else ():
                yield Parting(both(agreed, step.is_due, _fares_better(step, rival)), side, step, "values")
                if step.passes is not False and rival.passes is False:
                    yield Parting(both(agreed, step.is_due, step.is_sound, step.is_stuck), side, step, "nothing")
            kept = (equal(held.value, other.blanks.get(slot, _UNSET).value) for slot, held in one.blanks.items())
            is_same = all_of(implies(held.is_set, same) for held, same in zip(one.blanks.values(), kept, strict=True))
            agreed = both(agreed, one.is_done, other.is_done, same_truth(one.passes, other.passes), is_same)
        else:
            side, lone = (ours, one) if one else (theirs, other)
            assert lone is not None
            yield Parting(both(agreed, lone.is_due, _is_open(lone) or negate(lone.is_sound)), side, lone, "no")
            agreed = both(agreed, lone.is_done)


def _differ_before(one: Step, other: Step) -> Bool:
    if _rolls(one):
        return negate(same_truth(one.is_due, other.is_due))
    goes_wrong = negate(same_truth(one.is_sound, other.is_sound))
    slots = {**one.blanks, **other.blanks}
    pairs = [(one.blanks.get(slot, _UNSET), other.blanks.get(slot, _UNSET)) for slot in slots]
    if isinstance(one.line, Choose) and isinstance(other.line, Choose):
        shared = [slot for slot in one.types if slot in other.types]
        require_alike([one.types[slot] for slot in shared], [other.types[slot] for slot in shared])
        words = [line.chooser if isinstance(line.chooser, str) else "" for line in (one.line, other.line)]
        same_chooser = words[0] == words[1] and equal(one.chooser, other.chooser)
        same_due = all_of(
            same_truth(a.is_set, b.is_set) for a, b in [*pairs, (Held(one.is_due, 0), Held(other.is_due, 0))]
        )
        differs = negate(both(same_due, implies(one.is_due, same_chooser)))
    else:
        differs = any_of(both(a.is_set, b.is_set, negate(equal(a.value, b.value))) for a, b in pairs)
    return either(goes_wrong, both(one.is_sound, differs))


def _fares_better(step: Step, rival: Step) -> Bool:
    """That the step's values are legal, but not for its rival, or have another chance there."""
    if isinstance(step.line, Let | Record) and isinstance(rival.line, Let | Record):
        (held,) = step.blanks.values()
        ours, theirs = odds.let_odds(step.line, step.scope.apart()), odds.let_odds(rival.line, rival.scope.apart())
        same = n.equal(odds.chance_of(held.value, None, ours), odds.chance_of(held.value, None, theirs))
        return both(step.offered, step.is_sound, negate(same))
    shared = [(slot, held) for slot, held in step.blanks.items() if slot in rival.blanks]
    scope = rival.scope.apart()
    fits = all_of(
        implies(held.is_set, domains.is_member(held.value, rival.types[slot], scope)) for slot, held in shared
    )
    is_same = all_of(implies(held.is_set, equal(held.value, rival.blanks[slot].value)) for slot, held in shared)
    return both(step.is_sound, step.legal, either(negate(fits), both(is_same, negate(rival.legal))))
