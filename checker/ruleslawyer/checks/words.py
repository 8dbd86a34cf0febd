"""The loose words of a game with pieces. If it is too large to go through, they share the games that are played."""

from collections.abc import Iterator, Sequence
from itertools import chain
from random import Random

from ruleslawyer.checks.context import CheckContext
from ruleslawyer.checks.reading_consequences import work_for
from ruleslawyer.checks.readings import check_reading
from ruleslawyer.checks.tabletop.endgames import judge_endgames
from ruleslawyer.checks.tabletop.family import Family
from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import Reads, play_reads, reads
from ruleslawyer.equivalence.effort import until_spent
from ruleslawyer.equivalence.play import PlayWalk
from ruleslawyer.equivalence.scouting import Scouting
from ruleslawyer.equivalence.seen import Both
from ruleslawyer.equivalence.starts import paired_starts
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.limits import DEFAULT_MAX_STATES

_WORLDS = 18
_MORE_PIECES = (1, 7, 3, 7, 5, 0)
"""Than the fewest, in one configuration after another."""
_WORK_IN_A_WORLD = 10_000
_WORK_FOR_A_WORD = 40_000


def check_words(context: CheckContext, words: Sequence[d.Reading]) -> None:
    scenario, needed = context.scenario, play_reads(context.scenario)
    before_play = reads(scenario, *needed.setups, *scenario.all(d.State), *scenario.all(d.Assumption)).names
    in_moves = [word for word in words if word.name in needed.names - before_play]
    records = {}
    if in_moves and _is_large(context, needed):
        scale = context.options.max_states / DEFAULT_MAX_STATES
        scouting = Scouting(in_moves, needed.setups, int(_WORK_FOR_A_WORD * scale), context.pins.settings)
        records = dict(scouting.run(_worlds(context, needed), int(_WORK_IN_A_WORLD * scale)))
        if scenario.chooses_points:
            judge_endgames(Family(needed, context.pins), in_moves, records, scale)
    for word in words:
        check_reading(context, word, records.get(word.name))
    # A witness stands whatever else is wrong, and one word's setups are not the others'.
    context.rests_on.clear()


def _is_large(context: CheckContext, needed: Reads) -> bool:
    """Whether going through its positions, at all sizes, takes more work than a word is given."""
    setups, is_whole = Both(needed.setups, needed.setups), False
    with until_spent(work_for(context)) as budget:
        for world in Family(needed, context.pins).worlds({}):
            if world.open_params:
                return False
            walk = PlayWalk(pair := Both(world, world), budget)
            for _ in chain(walk.openings(paired_starts(pair, setups, budget.spend, unchanged=True)), walk.meetings()):
                pass
        is_whole = True
    return not is_whole


def _worlds(context: CheckContext, needed: Reads) -> Iterator[Configuration]:
    """On several boards. Small games go further for the same work, but some words matter only in a crowd."""
    family, random = Family(needed, context.pins), Random(0)
    smallest, largest = family.smallest(), family.largest()
    small = [{name: min(size + more, largest[name]) for name, size in smallest.items()} for more in _MORE_PIECES]
    for number, sizes in enumerate([*(small * _WORLDS)[: _WORLDS - 1], largest]):
        if world := family.drawn(sizes, random, is_first=number in (0, _WORLDS - 1)):
            yield world
