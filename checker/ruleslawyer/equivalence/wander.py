"""Random walks through the positions of two versions, for games that are too large to go through."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count, islice
from random import Random

from ruleslawyer.core.declarations import Param, Setup
from ruleslawyer.equivalence.guide import Guide, Pick
from ruleslawyer.equivalence.positions import Meeting, Position, begin, meet
from ruleslawyer.equivalence.seen import Both, each
from ruleslawyer.equivalence.seen_game import SeenGame
from ruleslawyer.equivalence.sides import sides_of
from ruleslawyer.equivalence.starts import paired_starts
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.search.setup_tree import Budget

_MOST_PAIRS = 8
_MOST_STARTS = 200
_MOST_DECISIONS = 200


def wander(
    pairs: Sequence[Both[Configuration]], setups: Both[Sequence[Setup]], budget: Budget, *, has_unchanged_setups: bool
) -> Iterator[Meeting]:
    """Each move that is made is compared exactly. It goes on until the budget raises `GaveUp`."""
    random = Random(0)
    tables = []
    for pair in _some(pairs, random):
        starts = list(islice(paired_starts(pair, setups, budget.spend, unchanged=has_unchanged_setups), _MOST_STARTS))
        tables += [(sides_of(pair), starts, Guide(pair.new, random))] if starts else []
    for number in count() if tables else ():
        budget.spend()
        sides, starts, guide = tables[number % len(tables)]
        games, pick = each(SeenGame, sides, random.choice(starts)), guide.new_game()
        yield (meeting := begin(games, budget))
        while meeting.onward and meeting.position.depth < _MOST_DECISIONS:
            budget.spend()
            for game in games:
                game.bill(budget)
            position = random.choice(meeting.onward)
            yield (meeting := meet(position, budget, pick=partial(_one, pick, position)))


def _some(pairs: Sequence[Both[Configuration]], random: Random) -> list[Both[Configuration]]:
    """Most are small and on boards that are drawn, since those games are quick. One is the largest."""

    def size(pair: Both[Configuration]) -> int:
        sizes = (own.name for own in pair.new.scenario.all(Param) if own.size_of)
        return max((pair.new.settings.get(name, 0) for name in sizes), default=0)

    ranked = sorted(pairs, key=lambda pair: (bool(pair.new.board and pair.new.board.generated), size(pair)))
    if len(ranked) <= _MOST_PAIRS:
        return ranked
    return [*random.sample(ranked[: 3 * _MOST_PAIRS], _MOST_PAIRS - 2), random.choice(ranked), max(ranked, key=size)]


def _one(pick: Pick, position: Position, moves: list[LegalMove]) -> list[LegalMove]:
    return [pick(moves, position.games.new, position.states.new)]
