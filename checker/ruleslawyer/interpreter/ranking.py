"""`most`, `least` and `ranking`, from what each contender scores."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from itertools import permutations
from math import prod
from typing import TypeAlias

from ruleslawyer import clock
from ruleslawyer.core.expressions import Rank
from ruleslawyer.core.types import Value
from ruleslawyer.english import listed
from ruleslawyer.interpreter.configuration import Frame
from ruleslawyer.interpreter.values import show
from ruleslawyer.limits import GaveUp
from ruleslawyer.values.distribution import MOST_RESULTS, Distribution, certain
from ruleslawyer.values.faults import Fault

Group: TypeAlias = tuple[Value, ...]
Standing: TypeAlias = tuple[Group, ...]
"""The contenders in groups that are level, from the best down. For `most` and `least`, only the best group."""
_TOO_MANY = "These rolls can fall in too many orders to follow."


def ranked(
    expr: Rank,
    contenders: Group,
    score: Callable[[Value, Frame], Distribution],
    ties: Callable[[], Distribution],
    frame: Frame,
) -> Distribution:
    """`score` gives the tuple of a contender's keys."""
    if not contenders and expr.name != "ranking":
        raise frame.invalid(f"This takes the {expr.name} of nothing.", expr.span)
    contest = _Contest(expr, score, frame)
    if expr.ties is None:
        return contest.first_order(contenders).map(contest.result)
    return contest.standing(contenders).then(
        lambda groups: ties() if any(group[1:] for group in groups) else certain(contest.result(sum(groups, ())))
    )


class _Contest:
    def __init__(self, expr: Rank, score: Callable[[Value, Frame], Distribution], frame: Frame) -> None:
        self.expr, self.frame, self.score = expr, frame, score
        self.odds = cache(lambda contender: score(contender, frame.rolling(None)))
        self._orders: dict[Group, Distribution] = {}

    def result(self, order: Group) -> Value:
        return order if self.expr.name == "ranking" else order[0]

    def standing(self, group: Group) -> Distribution:
        """After one roll each. The first fault ends the rolling."""
        sound, scores = certain(None), {}
        for contender in group:
            score = self.score(contender, self.frame) if self.frame.roller else self.odds(contender)
            sound = sound.then(partial(_unless_faulty, score))
            if not (values := [value for value in score if not isinstance(value, Fault)]):
                return sound
            scores[contender] = score.keeping(values)
        # The standings bring rolls of their own.
        sound = Distribution(sound.weights, sound.total, {**sound.rolls, None: ()})
        return sound.then(lambda _: _standings(scores, self.expr.name))

    def first_order(self, group: Group) -> Distribution:
        """A lone contender still rolls."""
        return self.order(group) if group[1:] else self.standing(group).map(lambda _: group)

    def order(self, group: Group) -> Distribution:
        """Those who are level roll again among themselves, the best group first."""
        if not group[1:]:
            return certain(group)
        if self.frame.roller:
            return self._rolled_order(group)
        if group not in self._orders:
            self._orders[group] = self._even_order(group) or self._uneven_order(group)
        return self._orders[group]

    def _rolled_order(self, group: Group) -> Distribution:
        level: tuple[int, ...] = ()
        while ((group,)) in (standing := self.standing(group)).weights:
            level += standing.rolls[group,]
            if self._stay_level(group):
                return certain(self._tie(group), level)
        return certain(None, level).then(lambda _: standing.then(self._settled))

    def _uneven_order(self, group: Group) -> Distribution:
        standing = self.standing(group)
        if parted := [groups for groups in standing if groups != (group,)]:
            return standing.keeping(parted).then(self._settled)
        return certain(self._tie(group), standing.rolls[group,])

    def _even_order(self, group: Group) -> Distribution | None:
        """Where all roll alike, every order is as likely. Each comes about if its leaders roll best, one at a time."""
        first = self.odds(group[0])
        if len(first.weights) < 2 or first.faults or any(self.odds(c).weights != first.weights for c in group):
            return None
        worst, *_, best = sorted(first, reverse=self.expr.name == "least")
        places = len(group) if self.expr.name == "ranking" else 1
        if prod(range(len(group) - places + 1, len(group) + 1)) > MOST_RESULTS:
            raise GaveUp(_TOO_MANY)
        rolls = {
            order: tuple(
                roll
                for place, leader in enumerate(order[: len(group) - 1])
                for contender in group
                if contender not in order[:place]
                for roll in self.odds(contender).rolls[best if contender == leader else worst]
            )
            for order in permutations(group, places)
        }
        return Distribution(dict.fromkeys(rolls, 1), len(rolls), rolls)

    def _settled(self, groups: Standing) -> Distribution:
        def extended(group: Group, above: Group) -> Distribution:
            return self.order(group).map(lambda order: above + order)

        orders = certain(())
        for group in groups:
            orders = orders.then(partial(extended, group))
        return orders

    def _stay_level(self, group: Group) -> bool:
        return len({score for contender in group for score in self.odds(contender)}) == 1

    def _tie(self, group: Group) -> Fault:
        names = listed(show(contender, self.expr.clause.variable.type, self.frame.world) for contender in group)
        message = f"There is a tie between {names}, and rolling again can never break it."
        return Fault("tie", self.frame.owner, message, self.expr.span)


def _unless_faulty(score: Distribution, _: None) -> Distribution:
    return score.map(lambda _: None)


def _standings(scores: Mapping[Value, Distribution], name: str) -> Distribution:
    """Goes through the scores from the best down, and decides at each which of those who are left have it."""
    levels = sorted({level for score in scores.values() for level in score}, reverse=name != "least")
    left = {contender: score.total for contender, score in scores.items()}
    """The weight of each contender's scores below the level in hand."""
    last = {contender: max(score, key=levels.index) for contender, score in scores.items()}
    partial_standings: dict[Standing, tuple[int, dict[Value, Value]]] = {(): (1, {})}
    weights: dict[Standing, int] = {} if scores else {(): 1}
    rolls: dict[Standing, tuple[int, ...]] = {} if scores else {(): ()}
    for level in levels:
        clock.tick()
        able = [contender for contender, score in scores.items() if level in score.weights]
        for contender in able:
            left[contender] -= scores[contender].weights[level]
        following: dict[Standing, tuple[int, dict[Value, Value]]] = {}
        for groups, (weight, scored) in partial_standings.items():
            for group in _groups([contender for contender in able if contender not in scored], left):
                share = weight * prod(scores[contender].weights[level] for contender in group)
                after, known = (*groups, group) if group else groups, scored | dict.fromkeys(group, level)
                if len(known) == len(scores) or (group and name != "ranking"):
                    weights[after] = weights.get(after, 0) + share * prod(left[c] for c in scores if c not in known)
                    if after not in rolls:
                        rolls[after] = tuple(r for c in scores for r in scores[c].rolls[known.get(c, last[c])])
                else:
                    earlier, known = following.get(after, (0, known))
                    following[after] = earlier + share, known
            if len(following) + len(weights) > MOST_RESULTS:
                raise GaveUp(_TOO_MANY)
        partial_standings = following
    return Distribution(weights, sum(weights.values()), rolls)


def _groups(able: Sequence[Value], left: Mapping[Value, int]) -> list[Group]:
    """Every group that can have a score. One who can score no less must be in it."""
    groups: list[Group] = [()]
    for contender in able:
        groups = [*(groups if left[contender] else ()), *((*group, contender) for group in groups)]
        if len(groups) > MOST_RESULTS:
            raise GaveUp(_TOO_MANY)
    return groups
