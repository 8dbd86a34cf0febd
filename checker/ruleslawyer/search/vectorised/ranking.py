"""`most`, `least` and `ranking`, from keys that do not roll."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from ruleslawyer.core.types import Value
from ruleslawyer.search.vectorised import operations as op
from ruleslawyer.search.vectorised.batch import Batch
from ruleslawyer.search.vectorised.columns import Column, Mask, both, constant, either, negated, select
from ruleslawyer.search.vectorised.tabulate import tabulated


class Contender(NamedTuple):
    """It takes part in the rows of `mask`. No column has faults."""

    value: Column
    mask: Mask
    keys: Sequence[Column]


def best(contenders: Sequence[Contender], symbol: str, batch: Batch) -> tuple[Column, Mask]:
    """The winner, and the rows in which it is level with another."""
    (winner, has_any, keys), *others = contenders
    is_tie: Mask = False
    for other in others:
        is_better, is_level = _compared(symbol, other.keys, keys, batch)
        leads = both(other.mask, either(negated(has_any), is_better))
        is_tie = both(negated(leads), either(is_tie, both(other.mask, is_level)))
        winner, has_any = select(leads, other.value, winner), either(has_any, other.mask)
        keys = [select(leads, theirs, ours) for theirs, ours in zip(other.keys, keys, strict=True)]
    return winner, is_tie


def order(contenders: Sequence[Contender], batch: Batch) -> tuple[Column, Mask]:
    """All from the highest down, and the rows in which two are level."""
    count, ahead = len(contenders), [0] * len(contenders)
    is_tie: Mask = False
    for (at, one), (other_at, other) in combinations(enumerate(contenders), 2):
        is_better, is_level = _compared(">", one.keys, other.keys, batch)
        meet = both(one.mask, other.mask)
        ahead[other_at] = ahead[other_at] + both(meet, is_better)
        ahead[at] = ahead[at] + both(meet, negated(is_better))
        is_tie = either(is_tie, both(meet, is_level))
    places = [select(c.mask, Column(at, 0, count), constant(-1)) for c, at in zip(contenders, ahead, strict=True)]

    def arranged(given: tuple[Value, ...], _: object) -> tuple[Value, ...]:
        by_place = dict(zip(given[:count], given[count:], strict=True))
        return tuple(by_place[place] for place in sorted(by_place) if place >= 0)

    return tabulated("order", [*places, *(contender.value for contender in contenders)], batch, arranged), is_tie


def _compared(symbol: str, ours: Sequence[Column], theirs: Sequence[Column], batch: Batch) -> tuple[Mask, Mask]:
    """Where ours are better, and where they are level. Later keys break ties."""
    is_better: Mask = False
    is_level: Mask = True
    for one, other in zip(ours, theirs, strict=True):
        is_better = either(is_better, both(is_level, op.ordered(symbol, one, other, batch).truth()))
        is_level = both(is_level, op.ordered("==", one, other, batch).truth())
    return is_better, is_level
