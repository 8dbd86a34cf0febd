"""A game at a front end that keeps no game itself: the same answers always lead to the same position."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from ruleslawyer.checks.choosing import refusal
from ruleslawyer.core import types as ty
from ruleslawyer.core.declarations import Reading
from ruleslawyer.core.statements import Choose
from ruleslawyer.english import capitalized
from ruleslawyer.findings import Finding, Json, Refusal
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.interpreter.names import move_name, player_name
from ruleslawyer.interpreter.setups import Step
from ruleslawyer.interpreter.values import parse_value, show
from ruleslawyer.interpreter.wording import wording_text
from ruleslawyer.limits import GaveUp
from ruleslawyer.play.chance import Chance
from ruleslawyer.play.position import Position
from ruleslawyer.play.viewing import Viewer, viewer_at
from ruleslawyer.reports import menus, move_menus
from ruleslawyer.service.choices import players_of
from ruleslawyer.service.loading import Loaded
from ruleslawyer.service.misuse import Misuse
from ruleslawyer.service.play import opening
from ruleslawyer.service.scenes import scene_of, table_of
from ruleslawyer.values.faults import DoesNotReplay, Fault

RANDOM = "random"
Answer = int | str | Sequence[str] | tuple[int, str]
"""The number of an option, perhaps with another point for it; `RANDOM`; or a value for each blank of a setup's step."""
_MOST_UNASKED = 10_000


def stops_of(loaded: Loaded, finding: Finding) -> list[Position]:
    """The positions of a witness that are worth a look: each before a move or a choice, and the last."""
    script = opening(loaded, 0, finding).script
    stops = [here for here, then in pairwise(script) if here.step or here.is_decision or then.moves > here.moves]
    return [*stops, script[-1]]


def case_of(loaded: Loaded, finding: Finding) -> dict[str, Json]:
    """Its steps, if it has a setup or play; and otherwise, or for a route, the pictures that the book draws."""
    from ruleslawyer.book.situations import Situation

    example = finding.witness and finding.witness.example
    case: dict[str, Json] = {"steps": [], "pictures": [], "meanings": {}}
    if isinstance(reading := loaded.scenario.by_name.get(finding.subject), Reading):
        answers = (wording_text(answer, Configuration(loaded.scenario)) for answer in reading.answers)
        case["meanings"] = dict(zip(reading.type.members, answers, strict=True))
    if example and (example.trace is not None or example.choices):
        stops = stops_of(loaded, finding)
        case["table"] = table_of(stops[0].world)
        case["steps"] = [scene_of(stops[0]), *(scene_of(here, before) for before, here in pairwise(stops))]
    if example and (example.trace is None or finding.code == "no-route"):
        with suppress(DoesNotReplay):
            pictures = Situation(finding, loaded.scenario).pictures()
            case["pictures"] = [{"svg": each.svg, "description": each.description} for each in pictures]
    return case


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

    def __init__(self, loaded: Loaded, seed: int, side: str = "", start: tuple[Finding, int] | None = None) -> None:
        self._seed, self._side, self._file = seed, side, loaded.file
        first = stops_of(loaded, start[0])[start[1]] if start else opening(loaded, seed).script[0]
        self._answers: list[Answer] = []
        self._positions = [self._on(first, Chance(seed))]

    def after(self, answers: Sequence[Answer]) -> dict[str, Json]:
        """Raises `Misuse` for an answer that is not legal."""
        pairs = enumerate(zip(self._answers, answers, strict=False))
        same = next((at for at, (old, new) in pairs if old != new), min(len(self._answers), len(answers)))
        del self._answers[same:], self._positions[same + 1 :]
        for answer in answers[same:]:
            here, chance = self._positions[-1], self._chance()
            then = self._on(self._answered(here, answer, chance), chance)
            self._positions.append(then)
            self._answers.append(answer)
        here = self._positions[-1]
        viewer = self._viewer(here)
        return {
            "table": table_of(here.world),
            "scene": scene_of(here, viewer=viewer),
            "before": scene_of(before := self._positions[-2], before, viewer) if answers else None,
            "viewer": viewer and ("everybody" if viewer.player is None else player_name(viewer.player, here.world)),
            **(self._choice(here.step) if here.step else self._moves(here)),
        }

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

    def _choice(self, step: Step) -> dict[str, Json]:
        world, player = step.frame.world, step.chooser()
        who = "Choose" if player is None else f"{capitalized(player_name(player, world))} chooses"
        heading = f"{who} {', '.join(blank.name for blank in step.blanks)}"
        wording = wording_text(step.line.notes.wording or step.setup.notes.wording, world)
        options: list[Json] = [
            {
                "group": heading,
                "wording": wording,
                "label": menus.values_text(step, values),
                "targets": [show(x, blank.type, world) for x, blank in zip(values, step.blanks, strict=True)],
            }
            for values in self._listed(step)
        ]
        blanks: list[Json] = [] if options else [menus.question_for(blank, step) for blank in step.blanks]
        return {"options": options, "blanks": blanks, "question": f"{heading}. {wording}"}

    def _moves(self, here: Position) -> dict[str, Json]:
        world, options = here.world, list[Json]()
        for option in self._options(here):
            move, who = option.move, "" if option.by is None else f"{capitalized(player_name(option.by, world))}: "
            given = [
                (show(x, each.type, world), each.type)
                for x, each in zip(option.arguments, move.parameters, strict=True)
            ]
            name = move_name(move).replace("_", " ")
            plain = " → ".join(text for text, _ in given) or capitalized(name)
            options.append(
                {
                    "group": who + name if who else capitalized(name),
                    "wording": wording_text(move.notes.wording, world),
                    "label": plain if move.role in ("written", "end_phase") else move_menus.option_text(option, here),
                    "targets": [text for text, type_ in given if type_ != ty.POINT],
                    "takesPoint": sum(each.type == ty.POINT for each in move.parameters) == 1,
                }
            )
        return {"options": options, "blanks": [], "question": ""}
