"""Looking for the strongest consequence of a reading, in the setups and in play."""

from collections.abc import Sequence
from itertools import chain

from ruleslawyer.checks.context import CheckContext
from ruleslawyer.checks.reading_pairs import Rivals
from ruleslawyer.checks.reading_uses import ReadingUse
from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import play_reads
from ruleslawyer.equivalence.completion import compare_completion
from ruleslawyer.equivalence.consequences import Weighing
from ruleslawyer.equivalence.effort import until_spent
from ruleslawyer.equivalence.record import Record
from ruleslawyer.equivalence.same_dice import JointSetup
from ruleslawyer.equivalence.seen import Both, each
from ruleslawyer.equivalence.verdicts import Completion, Divergence
from ruleslawyer.interpreter.questions import Case
from ruleslawyer.limits import DEFAULT_MAX_STATES

_WORK_IN_ALL = 24_000
"""Moves for each search, shared among the readings and words of play."""
_LEAST_WORK, _MOST_WORK = 1_500, 4_000


def work_for(context: CheckContext) -> int:
    needed = play_reads(context.scenario)
    share = _WORK_IN_ALL // max(1, len(needed.open_readings) + len(needed.open_words))
    return max(1, min(_MOST_WORK, max(_LEAST_WORK, share)) * context.options.max_states // DEFAULT_MAX_STATES)


def weigh_play(context: CheckContext, reading: d.Reading, record: Record, *, is_played: bool) -> Weighing | None:
    """`None` if play does not depend on the reading."""
    needed = play_reads(context.scenario)
    if reading.name not in needed.names:
        return None
    rivals = Rivals(context, reading, needed)
    weighing = Weighing(
        rivals.every_pair, rivals.sample, needed.setups, work_for(context), context.pins.settings, record
    )
    if is_played:
        weighing.doubt = "The game is too large to go through."
    else:
        weighing.run()
    return weighing


def weigh_setups(context: CheckContext, reading: d.Reading, places: Sequence[ReadingUse], record: Record) -> None:
    """Whether one of these setups can be completed under one option only: at all, or after the same choices."""
    parted = record.best if record.best and record.best.cases.old.trace is None else None
    for place in places:
        setups = place.needed.setups
        if parted and place.needed.continuous and [*parted.setups.old] == setups:
            _ask_solver(context, parted, record)
            continue
        with until_spent(5 * work_for(context)) as budget:
            pairs = Rivals(context, reading, place.needed).sample()
            later = (each(Case, pair, own) for pair in pairs for own in JointSetup.of(pair, setups).prefixes(budget))
            for cases in chain((each(Case, pair) for pair in pairs), later):
                if not record.wants("setup"):
                    return
                record.add(compare_completion(cases, setups, budget, into_play=False))


def _ask_solver(context: CheckContext, parted: Divergence, record: Record) -> None:
    worlds = each(lambda case: case.world, parted.cases)
    with until_spent(1):
        can: Both[bool] = each(lambda world, own: context.engine.impossible(world, own) is None, worlds, parted.setups)
        if can.old != can.new:
            record.add(Divergence(each(Case, worlds), parted.setups, Completion(can), context.engine.name))
