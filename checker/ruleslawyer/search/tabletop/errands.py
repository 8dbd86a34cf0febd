"""Play with a purpose: each piece makes for the nearest spot from which it could do something, and does it.

Random steps seldom fetch a thing and bring it home in time. The spots are found by trial: the piece is put on one, and
the rules are asked what it could do there.
"""

from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

from ruleslawyer.core.declarations import Move
from ruleslawyer.core.flow import ACTIVE, COUNTER, ROUND
from ruleslawyer.core.types import Value
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.evaluate import domain, layout
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.search.compiled.game import CompiledGame
from ruleslawyer.search.tabletop.ground import Ground, ground_of
from ruleslawyer.search.tabletop.symmetry import holds_places, piece_runs
from ruleslawyer.search.tabletop.temper import goes_somewhere

_SQUADS = (1, 3, 100, 100, 100)
_SHARE_SINGLE_MINDED, _SHARE_OF_THE_RAREST, _SHARE_OF_OTHERS = 0.3, 0.9, 0.7
_SHARE_STANDING, _SHARE_POSTED, _SHARE_SPREADING = 0.2, 0.6, 0.7
_DULLNESS_OF_THE_HOST = 10
_CHANCE_OF_LOOKING_AGAIN = 0.25
_WORK_OF_A_TRIAL = 30


class Journeys(NamedTuple):
    """The actions of pieces in one configuration: those that take one somewhere, and the deeds that it may do there."""

    ground: Ground
    steps: list[Move]
    deeds: list[Move]
    actors: Mapping[Move, frozenset[Value]]


def journeys_of(world: Configuration, random: Random) -> Journeys | None:
    """`None` if no piece can be walked across a board or a field."""
    if not world.scenario.flow or (ground := ground_of(world, random)) is None:
        return None
    actions = [move for move in world.scenario.all(Move) if move.role == "written" and move.kind == "action"]
    actors = {
        move: pieces
        for move in actions
        if move.at and move.parameters and holds_places(move.parameters[0].type)
        if (pieces := frozenset(domain(move.parameters[0].type, world.frame()))) and pieces <= ground.slots.keys()
    }
    on_this_ground = (move for move in actors if move.takes_points == world.scenario.chooses_points)
    steps = [move for move in on_this_ground if len(move.parameters) == 2 and goes_somewhere(move)]
    deeds = [move for move in actors if move not in steps and not move.takes_points]
    return Journeys(ground, steps, deeds, actors) if steps else None


class _Errand(NamedTuple):
    """Without a deed, it is only to stand there."""

    deed: Move | None
    spot: Value


class Errands:
    """Those of one game. Each kind of piece has a few that act, and some deeds that they care for."""

    def __init__(self, journeys: Journeys, world: Configuration, made: Mapping[Move, int], random: Random) -> None:
        self._journeys, self._ground, self._random = journeys, journeys.ground, random
        self._walkers = frozenset().union(*(journeys.actors[move] for move in journeys.steps))
        self._wishes: dict[Value, list[Move | None]] = {}
        for run in (list(run) for run in piece_runs(world) if self._walkers.issuperset(run) and run):
            if random.random() >= _SHARE_STANDING:
                wishes = self._some_wishes([deed for deed in journeys.deeds if run[0] in journeys.actors[deed]], made)
                self._wishes |= dict.fromkeys(random.sample(run, min(len(run), random.choice(_SQUADS))), wishes)
        self._spreads = random.random() < _SHARE_SPREADING
        self._errands: dict[Value, _Errand] = {}
        self._in_vain: set[tuple[Value, Move | None]] = set()
        self._done: set[tuple[Value, Move]] = set()
        self._counter = layout(world)[COUNTER, ()]
        self._clock = [at for name in (COUNTER, ACTIVE, ROUND) if (at := layout(world).get((name, ()))) is not None]
        self._moment: list[Value] = []
        self._waiting: list[Value] = []

    def _some_wishes(self, deeds: list[Move], made: Mapping[Move, int]) -> list[Move | None]:
        """Mostly the rarest first, and the scenario's own. Yet a common one may have to be done often to matter."""
        random = self._random
        if deeds and random.random() < _SHARE_SINGLE_MINDED:
            return [random.choice(deeds)]
        dullness = {deed: (1 + made.get(deed, 0)) * (_DULLNESS_OF_THE_HOST if deed.host else 1) for deed in deeds}
        deeds = sorted(deeds, key=lambda deed: dullness[deed] * random.uniform(1, 4))
        kept = [x for at, x in enumerate(deeds) if random.random() < (_SHARE_OF_OTHERS if at else _SHARE_OF_THE_RAREST)]
        return [*kept, *[None] * (random.random() < _SHARE_POSTED)]

    def option(self, game: CompiledGame, state: StateValues) -> LegalMove | None:
        """What some piece does next. With nothing left to do, the phase is ended if it can be."""
        moves = game.agenda(state).free_moves
        if not any(move in self._journeys.actors for move in moves):
            return None
        if (moment := [state[at] for at in self._clock]) != self._moment:
            self._moment, self._waiting = moment, list(self._wishes)
        while self._waiting:
            if option := self._option_of(self._waiting[-1], moves, game, state):
                return option
            self._waiting.pop()
        self._moment = []
        return next((x for move in moves if move.role == "end_phase" for x in game.options_of(move, state)), None)

    def _option_of(
        self, piece: Value, moves: Sequence[Move], game: CompiledGame, state: StateValues
    ) -> LegalMove | None:
        ground, journeys = self._ground, self._journeys
        if (here := ground.spot_of(piece, state)) is None:
            return None
        deeds = {deed: game.options_with(deed, piece, state) for deed in self._wishes[piece] if deed and deed in moves}
        steps = [move for move in journeys.steps if move in moves and piece in journeys.actors[move]]
        steps = [move for move in steps if self._may_go(move, piece, here, game, state)]
        if not steps and not any(deeds.values()):
            return None
        errand = self._errands.get(piece)
        if not (errand and errand.deed and self._could(errand.deed, piece, errand.spot, game, state)):
            if (errand := self._new_errand(piece, here, game, state)) is None:
                return None
            self._errands[piece] = errand
        if errand.deed and (options := deeds.get(errand.deed)):
            if (piece, errand.deed) not in self._done or self._random.random() < _CHANCE_OF_LOOKING_AGAIN:
                # It may now be able to do what it could not.
                self._done.add((piece, errand.deed))
                self._in_vain -= {(piece, deed) for deed in self._wishes[piece]}
                del self._errands[piece]
            return self._random.choice(options)
        if errand.deed and errand.deed not in moves and self._could(errand.deed, piece, here, game, state):
            return None
        return next((x for move in steps if (x := ground.step(game, move, piece, errand.spot, state))), None)

    def _may_go(self, move: Move, piece: Value, here: Value, game: CompiledGame, state: StateValues) -> bool:
        return bool(
            game.option(move, (piece, here), state) if move.takes_points else game.options_with(move, piece, state)
        )

    def _new_errand(self, piece: Value, here: Value, game: CompiledGame, state: StateValues) -> _Errand | None:
        taken = {errand for other, errand in self._errands.items() if other != piece and self._spreads}
        for deed in self._wishes[piece]:
            if (piece, deed) in self._in_vain and self._random.random() > _CHANCE_OF_LOOKING_AGAIN:
                continue
            if deed is None and (earlier := self._errands.get(piece)) and not earlier.deed:
                return earlier
            shared = None
            for errand in (_Errand(deed, spot) for spot in self._spots_for(deed, piece, here, game, state)):
                if errand not in taken:
                    return errand
                shared = shared or errand
            if shared:
                return shared
            self._in_vain.add((piece, deed))
        return None

    def _spots_for(
        self, deed: Move | None, piece: Value, here: Value, game: CompiledGame, state: StateValues
    ) -> Iterator[Value]:
        ground = self._ground
        if deed is None:
            fixed = (ground.spot_of(other, state) for other in ground.slots if other not in self._walkers)
            spots = [*(spot for spot in fixed if spot is not None), *ground.landmarks(game, state)]
            yield from sorted(spots, key=lambda spot: (1 + ground.distance(here, spot)) * self._random.uniform(1, 3))
        elif not self._could_anywhere(deed, piece, here, game, state):
            yield from (spot for spot in ground.spots_from(here, state) if self._could(deed, piece, spot, game, state))

    def _could_anywhere(self, deed: Move, piece: Value, here: Value, game: CompiledGame, state: StateValues) -> bool:
        """Such a deed is no reason to go somewhere, and may well undo another."""
        spots = self._ground.spots_from(here, state)
        return all(self._could(deed, piece, spots[at], game, state) for at in (0, len(spots) // 2, -1))

    def _could(self, deed: Move, piece: Value, spot: Value, game: CompiledGame, state: StateValues) -> bool:
        """If the piece stood there, and it were the phase for that."""
        supposed = list(state)
        for at in self._ground.slots[piece]:
            supposed[at] = spot
        if deed.at and state[self._counter] not in deed.at:
            supposed[self._counter] = min(deed.at)
        game.spend(_WORK_OF_A_TRIAL)
        return any(not option.fault for option in game.options_with(deed, piece, tuple(supposed)))
