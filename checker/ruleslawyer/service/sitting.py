"""A game at a front end that keeps no game itself: the same answers always lead to the same position."""

from collections.abc import Sequence
from contextlib import suppress

from ruleslawyer.checks.choosing import refusal
from ruleslawyer.core import types as ty
from ruleslawyer.core.statements import Choose
from ruleslawyer.findings import Json, Refusal
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.interpreter.names import player_name
from ruleslawyer.interpreter.setups import Step
from ruleslawyer.interpreter.values import parse_value, show
from ruleslawyer.limits import GaveUp
from ruleslawyer.play.chance import Chance
from ruleslawyer.play.position import Position
from ruleslawyer.play.viewing import Viewer, viewer_at
from ruleslawyer.reports import menus, move_menus
from ruleslawyer.service.choices import players_of
from ruleslawyer.service.loading import Loaded
from ruleslawyer.service.misuse import Misuse
from ruleslawyer.service.offers import choice_offer, heading_of, move_offer
from ruleslawyer.service.play import opening
from ruleslawyer.service.regions import reach_of, room_for
from ruleslawyer.service.scenes import scene_of, table_of
from ruleslawyer.values.faults import Fault

RANDOM, SET_UP = "random", "set up"
Answer = int | str | Sequence[str] | tuple[int, str]
"""The number of an option, perhaps with another point for it; a value for each blank of a setup's step; `RANDOM`; or
`SET_UP`, which leaves the rest of setting up to chance.
"""
_MOST_UNASKED = 10_000


def _at_point(like: LegalMove, text: str, here: Position) -> LegalMove:
    """Only a few points are listed as options, but any other may be legal."""
    try:
        point = parse_value(text, ty.POINT, here.world)
    except ValueError as error:
        raise Misuse(str(error)) from None
    given = zip(like.arguments, like.move.parameters, strict=True)
    if found := here.offered(like.move.name, tuple(point if each.type == ty.POINT else x for x, each in given)):
        return found
    raise Misuse(f"The rules do not allow that at {show(point, ty.POINT, here.world)}.")


class Sitting:
    """`side` is the player who is asked: chance plays the others. Without one, everybody is asked."""

    def __init__(self, loaded: Loaded, seed: int, side: str = "", start: Position | None = None) -> None:
        self._seed, self._side, self._file = seed, side, loaded.file
        first = start or opening(loaded, seed).script[0]
        self._answers: list[Answer] = []
        self._positions = [self._on(first, Chance(seed))]

    def after(self, answers: Sequence[Answer]) -> dict[str, Json]:
        """Raises `Misuse` for an answer that is not legal."""
        here = self._reached(answers)
        viewer, before = self._viewer(here), self._positions[-2] if answers else None
        return {
            "table": table_of(here.world),
            "scene": scene_of(here, before or here, viewer, is_whole_story=True),
            "before": scene_of(before, before, viewer) if before else None,
            "viewer": viewer and ("everybody" if viewer.player is None else player_name(viewer.player, here.world)),
            "isSettingUp": here.is_setting_up,
            **self._offers(here),
        }

    def reach(self, answers: Sequence[Answer], number: int) -> list[Json]:
        """Where the option of that number may go, or else the one point that a setup asks for."""
        here = self._reached(answers)
        if here.step:
            return room_for(here.step)
        if not 0 <= number < len(options := self._options(here)):
            raise Misuse("That is not a legal move now.")
        return reach_of(here, options[number])

    def _reached(self, answers: Sequence[Answer]) -> Position:
        pairs = enumerate(zip(self._answers, answers, strict=False))
        same = next((at for at, (old, new) in pairs if old != new), min(len(self._answers), len(answers)))
        del self._answers[same:], self._positions[same + 1 :]
        for answer in answers[same:]:
            here, chance = self._positions[-1], self._chance()
            then = self._on(self._answered(here, answer, chance), chance)
            self._positions.append(then)
            self._answers.append(answer)
        return self._positions[-1]

    def _viewer(self, here: Position) -> Viewer | None:
        viewer, players = viewer_at(here), players_of(here.world.scenario)
        return Viewer(players.index(self._side)) if viewer and self._side in players else viewer

    def _chance(self) -> Chance:
        return Chance(self._seed * 1_000_003 + len(self._positions))

    def _is_mine(self, player: ty.Value, position: Position) -> bool:
        return not self._side or player is None or player_name(player, position.world) == self._side

    def _options(self, position: Position) -> list[LegalMove]:
        options = move_menus.menu_order(position)
        return [x for x in options if self._is_mine(x.by, position) and not (self._side and x.move.kind == "event")]

    def _is_asked(self, position: Position, chance: Chance) -> bool:
        if step := position.step:
            is_choice = isinstance(step.line, Choose) and step.line.chooser != "random"
            if not is_choice or not self._is_mine(step.chooser(), position):
                return False
            with suppress(GaveUp):
                if chance.chooser.pick(step) is None:
                    return False
            legal = chance.chooser.listed(step)
            return legal is None or sum(not isinstance(each, Fault) for each in legal) > 1
        return position.is_decision and bool(self._options(position))

    def _on(self, position: Position, chance: Chance) -> Position:
        for _ in range(_MOST_UNASKED):
            if position.is_over or self._is_asked(position, chance):
                return position
            position = chance.step(position)
        raise Refusal.of_file(self._file, f"Play has gone on for {_MOST_UNASKED:,} steps in which you have no say.")

    def _answered(self, here: Position, answer: Answer, chance: Chance) -> Position:
        if here.is_over:
            raise Misuse("The game is over.")
        if answer == RANDOM:
            return chance.step(here)
        if answer == SET_UP:
            for _ in range(_MOST_UNASKED):
                if (here := chance.go_on(chance.step(here))).is_over or not here.is_setting_up:
                    break
            return here
        if isinstance(answer, int):
            if here.step and 0 <= answer < len(listed := self._listed(here.step)):
                return here.after_values(listed[answer])
            if not here.step and 0 <= answer < len(options := self._options(here)):
                return here.after_move(options[answer], chance.roller)
        elif not here.step and len(answer) == 2 and isinstance(number := answer[0], int):
            if 0 <= number < len(options := self._options(here)):
                return here.after_move(_at_point(options[number], str(answer[1]), here), chance.roller)
        elif (step := here.step) and len(answer) == len(step.blanks):
            try:
                typed = zip(answer, step.blanks, strict=True)
                values = tuple(parse_value(text, blank.type, here.world) for text, blank in typed)
            except ValueError as error:
                raise Misuse(str(error)) from None
            with suppress(Fault):
                if reason := refusal(step, values):
                    raise Misuse(reason)
            return here.after_values(values)
        raise Misuse("That is not a legal move now.")

    def _listed(self, step: Step) -> list[tuple[ty.Value, ...]]:
        return [each for each in self._chance().chooser.listed(step) or () if not isinstance(each, Fault)]

    def _offers(self, here: Position) -> dict[str, Json]:
        if not (step := here.step):
            return {"options": [move_offer(each, here) for each in self._options(here)], "blanks": [], "question": ""}
        options: list[Json] = [choice_offer(step, values) for values in self._listed(step)]
        blanks: list[Json] = [] if options else [menus.question_for(blank, step) for blank in step.blanks]
        return {"options": options, "blanks": blanks, "question": ". ".join(heading_of(step))}
