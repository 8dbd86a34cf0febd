"""Which engine a comparison without play turns to, and when."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Protocol, TypeAlias

from ruleslawyer.clock import OutOfTime
from ruleslawyer.equivalence.seen import Both
from ruleslawyer.equivalence.verdicts import Divergence, Same, Unknown, Verdict
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.configurations import closings, is_assumed, open_assumptions
from ruleslawyer.interpreter.evaluate import is_member
from ruleslawyer.limits import GaveUp
from ruleslawyer.search.setup_tree import Budget

_STATES_A_CASE = 10

Pairs: TypeAlias = Callable[[bool], Iterable[Both[Configuration]]]
"""The configurations to compare. Given `True`, they may leave params open for the solver."""


class Effort(Protocol):
    @property
    def engine(self) -> str: ...
    @property
    def max_states(self) -> int: ...
    @property
    def effort(self) -> int: ...


class Unlike(Exception):
    """The solver cannot compare these, since it would take one side's values for the other's."""


def in_turn(
    effort: Effort, quick_cases: int, listing: Callable[[Budget], Verdict], solving: Callable[[], Verdict]
) -> Verdict:
    """A short listing, the solver, and a long listing, until one can tell. Either may raise `GaveUp`."""
    long = max(1, effort.max_states // _STATES_A_CASE)
    short = [] if effort.engine == "z3" else [min(quick_cases, effort.max_states)]
    reason = ""
    for cases in [long] if effort.engine == "explore" else [*short, None, long]:
        try:
            verdict = solving() if cases is None else listing(Budget(cases))
        except OutOfTime:
            raise
        except Unlike:
            reason = ""
        except GaveUp as stopped:
            # Where nothing can be listed, the solver's reason says more.
            reason = reason if reason and cases == long else str(stopped)
        else:
            return (
                replace(verdict, engine="z3") if cases is None and isinstance(verdict, Same | Divergence) else verdict
            )
    return Unknown(reason)


def one_pair(pair: Both[Configuration]) -> Pairs:
    """For two options of a reading, which leave the same params open."""

    def pairs(leave_open: bool) -> Iterable[Both[Configuration]]:
        if leave_open or not pair.new.open_params:
            return [pair]
        closed = (Both(beside(pair.old, new), new) for new in closings(pair.new))
        return (each for each in closed if is_assumed(each.old, open_assumptions(pair.old)))

    return pairs


def beside(world: Configuration, closed: Configuration) -> Configuration:
    """With the values that the other side has for its open params."""
    return world.closed({param.name: closed.settings[param.name] for param in world.open_params})


def closed_like(old: Configuration, new: Configuration) -> Both[Configuration]:
    """The old side gets the values that the solver has picked for the new one. Raises `GaveUp` if it bars them."""
    closed = beside(old, new)
    fits = all(is_member(closed.settings[param.name], param.type, closed.frame()) for param in old.open_params)
    if not (fits and is_assumed(closed, open_assumptions(old))):
        raise GaveUp("They differ for param values that only one version allows. Pin some with --set.")
    return Both(closed, new)


@contextmanager
def until_spent(work: int) -> Iterator[Budget]:
    """A stronger consequence is looked for only so far. Not to find one promises nothing."""
    try:
        yield Budget(work)
    except OutOfTime:
        raise
    except GaveUp:
        return
