"""Changes to a setup, and to the order of the setups."""

from collections.abc import Callable, Collection, Iterator, Sequence
from fractions import Fraction
from functools import partial

from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import play_reads, reads
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.diff.changes import Change
from ruleslawyer.diff.versions import Versions, divergence_in
from ruleslawyer.diff.words import how_often, sentence, settings_words
from ruleslawyer.english import listed
from ruleslawyer.equivalence import verdicts as v
from ruleslawyer.equivalence.order import compare_order, swapped
from ruleslawyer.equivalence.seen import Both, each
from ruleslawyer.equivalence.setups import SetupComparison
from ruleslawyer.explain.seen import due_text, element_text, seen_text
from ruleslawyer.explain.witness import witness_of
from ruleslawyer.findings import Json
from ruleslawyer.interpreter.configuration import Choices
from ruleslawyer.interpreter.names import choice_text
from ruleslawyer.interpreter.values import to_json
from ruleslawyer.limits import GaveUp


def setup_change(
    versions: Versions, setup: Both[d.Setup], are_unchanged: Callable[[Sequence[d.Setup]], bool]
) -> Change | None:
    """`None` is a proof. Raises `GaveUp`."""
    needed = versions.reads(each(lambda own: [own], setup))
    setups = each(lambda read, own: read.setups[: read.setups.index(own) + 1], needed, setup)
    unchanged = all(are_unchanged(own[:-1]) for own in setups)
    divergence = divergence_in(SetupComparison(versions.pairs(needed), setups, versions.options, unchanged).run())
    if divergence is None:
        return None
    words = settings_words(each(lambda case: case.world, divergence.cases))
    where = f"in the setup `{setup.new.name}`" + (f" when {listed(words)}" if words else "")
    return _change(setup.new, sentence(where, _statement(divergence.difference)), divergence)


def order_changes(versions: Versions, told: Collection[str]) -> Iterator[Change]:
    """The order of two setups that do not read each other matters only if play, or some one rule, reads both."""
    new, moved = versions.scenarios.new, set(told)
    for swap in swapped(each(lambda scenario: scenario.all(d.Setup), versions.scenarios)):
        names = swap.first, swap.second
        if swap.first in moved or not _are_read_together(new, names):
            continue
        needed = versions.reads(each(lambda own, at=names: [own.by_name[name] for name in at], versions.scenarios))
        first = new.by_name[swap.first]
        try:
            divergence = divergence_in(compare_order(versions.pairs(needed), each(lambda r: r.setups, needed), swap))
        except GaveUp as reason:
            message = f"Could not tell whether it matters that `{swap.first}` now comes before `{swap.second}`."
            yield Change(swap.first, f"{message} {reason}", first.span, "unknown")
            continue
        if divergence:
            moved.add(swap.first)
            message = f"The setup `{swap.first}` now comes before `{swap.second}`, so who knows what has changed."
            yield _change(first, message, divergence)


def _are_read_together(scenario: Scenario, names: Collection[str]) -> bool:
    rules = (reads(scenario, rule) for rule in scenario.declarations if not isinstance(rule, d.Claim))
    return any(needed.names.issuperset(names) for needed in (play_reads(scenario), *rules))


def _change(setup: d.Declaration, message: str, divergence: v.Divergence) -> Change:
    tried: dict[str, Json] = {}
    rival: Choices = {}
    if isinstance(choice := divergence.difference, v.Choice):
        pairs = list(zip(choice.step.blanks, choice.values, strict=True))
        rival = {blank.slot: value for blank, value in pairs}
        tried = {blank.name: to_json(value, blank.type, choice.step.frame.world) for blank, value in pairs}
    old, new = each(partial(witness_of, values=tried, rival=rival), divergence.cases, divergence.setups)
    is_staged = bool(divergence.cases.new.choices or divergence.cases.new.world.board)
    return Change(setup.name, message, setup.span, witness=new, old_witness=old, is_staged=is_staged)


def _statement(difference: v.Difference) -> str:
    match difference:
        case v.Skipped(is_skipped=is_skipped):
            return f"all its steps are {'now' if is_skipped.new else 'no longer'} skipped"
        case v.Standing(element, values):
            return f"{element_text(element)} is now {seen_text(values.new)} instead of {seen_text(values.old)}"
        case v.NextStep(due):
            return f"at this point {due_text(due.new)}; before, {due_text(due.old)}"
    assert isinstance(difference, v.Choice)
    chosen, (old, new) = choice_text(difference.step, difference.values), difference.fates
    if isinstance(old, Fraction) and isinstance(new, Fraction):
        return f"the dice now give {chosen} {how_often(new, old)}"
    if "faulty" in (old, new):
        return f"choosing {chosen} {'now' if new == 'faulty' else 'no longer'} goes wrong"
    return f"choosing {chosen} is {'now' if new == 'allowed' else 'no longer'} allowed"
