"""Changes in the play of a game with pieces or a sequence of play, put down to the writer's declarations."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import field, replace
from fractions import Fraction

from ruleslawyer.checks.queries import value_query
from ruleslawyer.clock import OutOfTime
from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import reads
from ruleslawyer.diff.changes import Change
from ruleslawyer.diff.positions import told
from ruleslawyer.diff.versions import NOTHING_IN_COMMON, Versions
from ruleslawyer.diff.written import uses, written
from ruleslawyer.equivalence import verdicts as v
from ruleslawyer.equivalence.play import PlayWalk, figure_differences
from ruleslawyer.equivalence.positions import Meeting
from ruleslawyer.equivalence.seen import Both, Failure, Seen, each
from ruleslawyer.equivalence.starts import paired_starts
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.limits import GaveUp
from ruleslawyer.model.declarations import PLAY
from ruleslawyer.nodes import mutable
from ruleslawyer.search.setup_tree import Budget

_STATES_A_STEP = 100
"""A step of two lowered games side by side costs about as much as searching this many states."""
_TOO_LARGE = "The game is too large to go through, and random games showed no difference. --max-states tries more."
_HIDDEN = "The games were compared only up to the other changes. Compare this edit by itself to be sure."
_VALUES = d.Const | d.Def | d.Table | d.Reading | d.TypeDef


@mutable
class TabletopComparison:
    versions: Versions
    edited: Sequence[str]
    """The writer's declarations that play may depend on, and that are not known to be as they were."""
    figures: Sequence[str]
    """Defs and `odds` that read state, that play does not use, and that an edit may have touched."""
    are_unchanged: Callable[[Sequence[d.Setup]], bool]
    changes: dict[str, Change] = field(default_factory=dict)
    doubt: str = ""
    """Why what is `left` may have changed too. With none, it is the same."""
    telling_worlds: list[Both[Configuration]] = field(default_factory=list)

    def __post_init__(self) -> None:
        playing = d.State | d.Move | d.Outcome
        roots = each(
            lambda own: [rule for rule in own.declarations if isinstance(rule, playing) or rule.name in self.figures],
            self.versions.scenarios,
        )
        self._needed = self.versions.reads(roots)
        self._setups: Both[Sequence[d.Setup]] = each(lambda read: read.setups, self._needed)
        self._unchanged = all(map(self.are_unchanged, self._setups))
        self._written = each(written, self.versions.scenarios)
        self.entangled: set[str] = set()
        """Edited rules that had a part in a difference which was put down to another."""
        self._has_parted = False

    @property
    def left(self) -> list[str]:
        shown = {name for change in self.changes.values() for name in (change.subject, *change.because)}
        return [name for name in (*self.edited, *self.figures) if name not in shown]

    def run(self) -> None:
        """The shortest cases first; then random games, at all sizes; then as many positions as there is room for."""
        most = max(1, self.versions.options.max_states // _STATES_A_STEP)
        for meetings, share in ((self._in_order, 10), (self._at_random, 1), (self._in_order, 2)):
            budget = Budget(max(1, most // share))
            try:
                for meeting in meetings(budget):
                    self._note(meeting)
                    if not self.left:
                        return
            except OutOfTime:
                raise
            except GaveUp as reason:
                self.doubt = _TOO_LARGE if budget.left < 0 else str(reason)
            else:
                if meetings == self._in_order:
                    self.doubt = _HIDDEN * self._has_parted
                    return

    def _in_order(self, budget: Budget) -> Iterator[Meeting]:
        have_met = self._unchanged
        for pair in self.versions.closed_worlds(self._needed):
            walk = PlayWalk(pair, budget)
            for meeting in walk.openings(paired_starts(pair, self._setups, budget.spend, unchanged=self._unchanged)):
                have_met = True
                yield meeting
            yield from walk.meetings()
        if not have_met:
            raise GaveUp(NOTHING_IN_COMMON)

    def _at_random(self, budget: Budget) -> Iterator[Meeting]:
        from ruleslawyer.equivalence.wander import wander

        pairs = list(self.versions.closed_worlds(self._needed))
        return wander(pairs, self._setups, budget, has_unchanged_setups=self._unchanged)

    def _note(self, meeting: Meeting) -> None:
        by_rule: dict[str, tuple[tuple[str, ...], list[v.Difference]]] = {}
        self._has_parted |= bool(meeting.differences)
        for difference in meeting.differences:
            name, because = self._blamed(difference)
            by_rule.setdefault(name, (because, []))[1].append(difference)
        for name in self.figures if meeting.position.before else ():
            queries = each(value_query, self.versions.scenarios, self.versions.declared(name))
            if name not in self.changes and (found := list(figure_differences(queries, meeting.position))):
                by_rule[name] = self._edited_among(self._uses([name]) - {name}), [*found]
        for name, (because, differences) in by_rule.items():
            if name not in self.changes:
                declared = each(lambda own, name=name: own.get(name), self._written)
                change = told(name, declared, differences, meeting.position, self._setups)
                self.changes[name] = replace(change, because=because)
                self.telling_worlds.append(each(lambda game: game.side.world, meeting.position.games))

    def _blamed(self, difference: v.Difference) -> tuple[str, tuple[str, ...]]:
        """An edited rule that has a part in it; or else the rule that shows it, and the edited ones behind that."""
        showing, read = self._showing(difference)
        edited = [name for name in showing if name in self.edited and not self._is_value(name)]
        behind = self._edited_among(read)
        if edited:
            self.entangled.update(edited[1:], behind)
            return edited[0], ()
        known = [name for name in showing if any(name in own for own in self._written)]
        using = [name for name in known if name != PLAY and self._edited_among(self._uses([name]))]
        because = behind or tuple(self.edited)
        if len(because) == 1 and not self._is_value(because[0]) and not using:
            return because[0], ()
        return (using or known or [PLAY])[0], because

    def _showing(self, difference: v.Difference) -> tuple[list[str], set[str]]:
        """The writer's declarations that are at work in it, the likeliest cause first, and all that they read."""
        match difference:
            case v.Offer(call, manners):
                # Whose move it is, and whether a phase can be ended, is mostly the sequence's doing.
                names = [PLAY, call.name] if call.role == "end_phase" or all(manners) else [call.name, PLAY]
                return names, self._uses([call.name])
            case v.Effect(call, odds=odds, moves=moves):
                views = [view for own, other in (odds, odds[::-1]) for view in own if own[view] != other.get(view)]
                stops = sorted({held.name for view in views for held, _ in getattr(view, "stopped_by", None) or ()})
                faults = [view.subject for view in views if not isinstance(view, v.View)]
                made = [*([call.name] if call else []), *map(d.written_name, (*moves.new, *moves.old))]
                rules = [name for name in made if name != PLAY]
                values = each(_odds_of_values, odds)
                first = [*stops, PLAY] if values.old == values.new else []
                names = list(dict.fromkeys([*first, *rules, *faults, *stops, PLAY]))
                read = (
                    reads(own, *map(own.by_name.get, at))
                    for own, at in zip(self.versions.scenarios, moves, strict=True)
                )
                return names, {d.written_name(name) for own in read for name in own.names}
            case v.Begins(failures):
                return [failure.subject for failure in failures if failure], set()
        return [PLAY], set()

    def _uses(self, names: Collection[str]) -> set[str]:
        return {used for name in names for own in self.versions.scenarios for used in uses(name, own)}

    def _edited_among(self, names: Collection[str]) -> tuple[str, ...]:
        return tuple(name for name in self.edited if name in names)

    def _is_value(self, name: str) -> bool:
        return any(isinstance(own.get(name), _VALUES) for own in self._written)


def _odds_of_values(odds: Mapping[v.View | Failure, Fraction]) -> dict[Seen, Fraction]:
    """Whether play stops or not."""
    merged: dict[Seen, Fraction] = defaultdict(Fraction)
    for view, chance in odds.items():
        merged[view.values if isinstance(view, v.View) else None] += chance
    return merged
