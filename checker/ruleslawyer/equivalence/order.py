"""Setups that have changed places. Who chooses later knows more."""

from collections.abc import Hashable, Iterator, Sequence, Set
from itertools import combinations

from ruleslawyer.clock import OutOfTime
from ruleslawyer.core.declarations import Setup
from ruleslawyer.core.expressions import Literal
from ruleslawyer.core.reads import walk
from ruleslawyer.core.statements import Choose
from ruleslawyer.equivalence.effort import Pairs
from ruleslawyer.equivalence.seen import Both, each, seen
from ruleslawyer.equivalence.setups import due
from ruleslawyer.equivalence.starts import paired_starts
from ruleslawyer.equivalence.verdicts import Divergence, Same, Swapped, Unknown, Verdict
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.questions import Case
from ruleslawyer.interpreter.replay import replay_setups
from ruleslawyer.limits import GaveUp
from ruleslawyer.search.setup_tree import Budget

_MOST_CASES = 20_000
_CHANCE = ("random", None)


def swapped(setups: Both[Sequence[Setup]]) -> Iterator[Swapped]:
    before = [setup.name for setup in setups.old]
    for first, second in combinations([setup.name for setup in setups.new if setup.name in before], 2):
        if before.index(first) > before.index(second):
            yield Swapped(first, second)


def compare_order(pairs: Pairs, setups: Both[Sequence[Setup]], swap: Swapped) -> Verdict:
    """It matters unless one of the two takes no step, or all their steps fall to one chooser, or to chance."""
    budget = Budget(_MOST_CASES)
    try:
        for pair in pairs(False):
            for choices in paired_starts(pair, setups, budget.spend):
                cases = each(Case, pair, choices)
                taken = replay_setups(pair.new, setups.new, choices.new).taken
                dues = [
                    [due(step) for step, _ in taken if step.setup.name == name] for name in (swap.first, swap.second)
                ]
                if _matters(*({_CHANCE if d.kind == "roll" else (d.kind, d.chooser) for d in own} for own in dues)):
                    return Divergence(cases, setups, swap)
    except OutOfTime:
        raise
    except GaveUp as reason:
        return _as_written(pairs, setups, swap, str(reason))
    return Same()


def _matters(first: Set[Hashable], second: Set[Hashable]) -> bool:
    return bool(first and second) and len(first | second) > 1


def _as_written(pairs: Pairs, setups: Both[Sequence[Setup]], swap: Swapped, reason: str) -> Verdict:
    """For setups with too many cases to list: by the choosers that they name. A worked-out one may be anybody."""

    def choosers(setup: Setup, world: Configuration) -> Iterator[Hashable]:
        for node in walk(setup):
            if isinstance(node, Choose) and isinstance(node.chooser, Literal):
                yield "player", seen(node.chooser.value, node.chooser.type, world)
            elif isinstance(node, Choose):
                yield node.chooser, None
            elif getattr(node, "rolls", False):
                yield _CHANCE

    for pair in pairs(True):
        named = [setup for setup in setups.new if setup.name in (swap.first, swap.second)]
        if _matters(*(set(choosers(setup, pair.new)) for setup in named)):
            return Divergence(each(Case, pair), Both((), ()), swap)
        return Same()
    return Unknown(reason)
