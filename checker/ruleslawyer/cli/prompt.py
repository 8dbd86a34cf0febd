"""Playing at a prompt."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import TypeVar

from rich.console import Console

from ruleslawyer.checks.choosing import refusal
from ruleslawyer.core.statements import Choose
from ruleslawyer.core.types import Value
from ruleslawyer.english import did_you_mean
from ruleslawyer.findings import Finding
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.interpreter.names import player_name
from ruleslawyer.interpreter.setups import Step
from ruleslawyer.interpreter.values import parse_value
from ruleslawyer.limits import GaveUp
from ruleslawyer.play.chance import Chance
from ruleslawyer.play.position import Position
from ruleslawyer.play.viewing import Viewer, viewer_at
from ruleslawyer.reports import menus, move_menus, point_entry
from ruleslawyer.reports.figures import say
from ruleslawyer.reports.move_menus import words_of
from ruleslawyer.reports.play import print_ending, print_steps
from ruleslawyer.reports.position import print_position
from ruleslawyer.reports.text import printable
from ruleslawyer.values.dice import Pool, totals
from ruleslawyer.values.faults import Fault

T = TypeVar("T")
_COMMANDS = ("random", "auto", "undo", "state", "dice", "help", "quit")
_SHORT = {**{command[0]: command for command in _COMMANDS}, "?": "help", "exit": "quit", "back": "undo"}
_MOST_UNASKED = 100
_STEPS_A_MOVE = 20


class _Command(Exception):
    """`undo` or `quit`."""


class _ToChance(Exception):
    """`random` or `auto`."""


class _Unrolled(Exception):
    """`undo`, while a roll was asked for."""


class Prompt:
    """`script` begins with the first position. Any others are the steps of the witness of `finding`."""

    def __init__(
        self,
        script: Sequence[Position],
        finding: Finding | None,
        chance: Chance,
        console: Console,
        *,
        most_moves: int,
        own_dice: bool,
    ) -> None:
        self.position, self.chance, self.console = script[0], chance, console
        self.most_moves, self.own_dice = most_moves, own_dice
        self.scripted = dict(pairwise(script))
        self.finding, self.script_end = finding, script[-1]
        self.decisions: list[Position] = []
        """Where the player has been asked."""
        self.told = script[0]
        """All that led there has been printed."""
        self.looked: dict[Viewer, Position] = {}
        """In a game with secrets: how far each has been told."""
        self.viewer: Viewer | None = None
        self.is_lowered = script[0].world.scenario.flow is not None

    def run(self) -> None:
        if sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401  (It gives `input` line editing and a history.)
        say(self.console, "Type help to see what you can do.", "dim")
        self.arrive(self.position)
        while self.position.step and not self.finding and not self.own_dice and self.is_automatic():
            self.arrive(self.chance.step(self.position))
        if self.is_lowered and not self.own_dice:
            self.advance(self.position)
        while True:
            self.decisions.append(self.position)
            try:
                self.take_a_turn()
            except _Command as command:
                if str(command) == "quit":
                    return
                self.undo()

    def undo(self) -> None:
        here = self.decisions.pop()
        while self.decisions and self.decisions[-1] is here:
            self.decisions.pop()
        say(self.console, "Taken back." if self.decisions else "There is nothing to take back.")
        self.told = self.position = self.decisions.pop() if self.decisions else here

    def take_a_turn(self) -> None:
        try:
            try:
                self.decide()
            except _ToChance as command:
                if str(command) == "random":
                    self.advance(self.chance.step(self.position, self.roll))
                else:
                    for position in self.chance.play_on(self.position, self.most_moves):
                        self.arrive(position)
        except _Unrolled:
            self.told = self.position = self.decisions.pop()
            say(self.console, "Taken back.")
        except GaveUp as reason:
            say(self.console, str(reason), "yellow")

    def arrive(self, position: Position) -> None:
        self.position = position
        if self.finding and position is self.script_end:
            self.tell()
            say(self.console, f"That is the whole witness. {self.finding.message}", "bold yellow")

    def tell(self) -> None:
        since = self.told
        if self.position.world.scenario.secrets and not self.finding:
            since = self.hand_over() or since
        print_steps(since, self.position, self.console, with_ends=True, viewer=self.viewer)
        self.told = self.position

    def hand_over(self) -> Position | None:
        """Turns the screen to whoever is asked next. If that is somebody else, gives where they last looked."""
        here, last, self.viewer = self.position, self.viewer, viewer_at(self.position)
        if last:
            self.looked[last] = self.told
        if not self.viewer or self.viewer == last:
            return None
        who = "everybody" if self.viewer.player is None else player_name(self.viewer.player, here.world)
        if last and sys.stdin.isatty():
            self.console.clear()
            with suppress(EOFError):
                input(printable(f"The next screen is for {who}. Enter shows it> "))
        say(self.console, f"As {who} sees it:", "bold")
        since = self.looked.get(self.viewer)
        return since if since and here.made[: len(since.made)] == since.made else here.match.start

    def advance(self, position: Position) -> None:
        """Goes there, and on through whatever needs no decision."""
        if position is not self.position:
            self.arrive(position)
        for _ in range(_MOST_UNASKED * (_STEPS_A_MOVE if self.is_lowered else 1)):
            following, is_lowered = self.scripted.get(self.position), self.is_lowered and not self.position.step
            if (following and not is_lowered) or (self.finding and self.position is self.script_end):
                return
            if not self.is_automatic():
                return
            self.arrive(following or self.chance.step(self.position, self.roll))

    def is_automatic(self) -> bool:
        step, options = self.position.step, self.position.turn.options
        if step is None and self.is_lowered:
            return bool(options) and not self.position.is_decision
        if step is None:
            return len(options) == 1 and options[0].move.kind == "rule"
        if not isinstance(step.line, Choose) or step.line.chooser == "random":
            return True
        with suppress(GaveUp):
            found = self.chance.chooser.pick(step)
            if found is None or (step.line.if_possible and not isinstance(found, Fault) and set(found) <= {None}):
                return True
        legal = self.chance.chooser.listed(step)
        return legal is not None and (all(isinstance(x, Fault) for x in legal) or len(legal) == 1)

    def decide(self) -> None:
        here = self.position
        self.tell()
        self.console.print()
        print_position(here, self.console, viewer=self.viewer)
        if here.is_over:
            print_ending(here, self.console)
            self.ask("undo or quit", _only_commands)
        elif here.is_decision:
            chosen = self.pick_move()
            self.advance(here.after_move(chosen, self.roll) if chosen else self.scripted[here])
        elif self.is_automatic():
            self.offer_script()
            self.ask("Enter goes on", _only_enter)
            self.advance(self.scripted.get(here) or self.chance.step(here, self.roll))
        elif here.step:
            self.choose(here.step)

    def offer_script(self) -> None:
        if following := self.scripted.get(self.position):
            say(self.console, f"Enter follows the witness: {menus.step_text(following)}.", "yellow")

    def pick_move(self) -> LegalMove | None:
        """`None` follows the witness."""
        here = self.position
        every = options = move_menus.menu_order(here)
        while True:
            entries = move_menus.menu(options, here)
            move_menus.print_moves(entries, here, self.console)
            point_entry.print_hint(options, here, self.console)
            if options is every:
                self.offer_script()
            else:
                say(self.console, "Enter goes back to all the moves.", "dim")
            answer = self.ask(
                move_menus.question_for(options, here), partial(self.parse_move, entries, options is every)
            )
            if answer is None or len(answer) == 1:
                return answer[0] if answer else None
            options = answer or every

    def parse_move(self, entries: Sequence[move_menus.Entry], is_top: bool, text: str) -> list[LegalMove] | None:
        """The moves that are left: none to go back, and `None` to follow the witness."""
        if not text and (not is_top or self.position in self.scripted):
            return None if is_top else []
        options = [option for entry in entries for option in entry.options]
        picked = [each for n, each in enumerate(entries, 1) if words_of(text) in ([str(n)], words_of(each.label))]
        if not picked and (typed := point_entry.typed_move(text, options, self.position)):
            return [typed]
        found = picked[0].options if picked else move_menus.matching(text, options, self.position) if text else options
        if len(found) == 1 or (text and self.is_lowered and found):
            return found
        numbers = "1" if len(entries) == 1 else f"a number from 1 to {len(entries)}"
        raise ValueError(f"Type {numbers}, or help.{did_you_mean(text, [*(x.label for x in entries), *_COMMANDS])}")

    def choose(self, step: Step) -> None:
        here, legal = self.position, self.chance.chooser.listed(step)
        menus.print_choice(here, legal, self.console)
        self.offer_script()
        menu, values = menus.choice_menu(step, legal), tuple[Value, ...]()

        def parse(text: str) -> tuple[Value, ...] | None:
            """The values so far, or `None` to follow the witness."""
            if not text and here in self.scripted and not values:
                return None
            for number, entry in enumerate(menu, start=1):
                if words_of(text) in ([str(number)], words_of(menus.values_text(step, entry))):
                    return entry
            if not text or (menu and (len(step.blanks) > 1 or text.isdigit())):
                raise ValueError(f"Type {f'a number from 1 to {len(menu)}' if menu else 'a value'}, or random.")
            more = (*values, parse_value(text, step.blanks[len(values)].type, here.world))
            with suppress(Fault):
                if reason := refusal(step, more):
                    raise ValueError(reason)
            return more

        while len(values) < len(step.blanks):
            question = "choice" if menu else menus.question_for(step.blanks[len(values)], step)
            if (answer := self.ask(question, parse)) is None:
                self.advance(self.scripted[here])
                return
            values = answer
        self.advance(here.after_values(values))

    def roll(self, pool: Pool) -> int:
        def parse(text: str) -> int:
            possible = totals(pool).weights
            if not text:
                return self.chance.roller(pool)
            if text.lstrip("0") not in {str(total).lstrip("0") for total in possible}:
                raise ValueError(f"Type a result of {pool}, from {min(possible)} to {max(possible)}, or Enter.")
            return int(text)

        return self.ask(f"roll {pool}", parse, rolling=True) if self.own_dice else self.chance.roller(pool)

    def ask(self, question: str, parse: Callable[[str], T], *, rolling: bool = False) -> T:
        """Asks until `parse` stops raising `ValueError`. What it refuses may be a command."""
        while True:
            text = self.read(question, rolling)
            try:
                return parse(text)
            except ValueError as error:
                command = _SHORT.get(text.lower(), text.lower())
                if command == "help":
                    self.console.print(menus.HELP)
                elif command == "state":
                    print_position(self.position, self.console, whole=True, viewer=self.viewer)
                elif command == "dice":
                    self.own_dice = not self.own_dice
                    say(self.console, "You roll the dice." if self.own_dice else "The dice are rolled for you.")
                elif command in ("undo", "quit"):
                    raise (_Unrolled if rolling and command == "undo" else _Command)(command) from None
                elif command in ("random", "auto") and rolling:
                    return parse("")
                elif command in ("random", "auto") and not self.position.is_over:
                    raise _ToChance(command) from None
                else:
                    say(self.console, str(error), "yellow")

    def read(self, question: str, rolling: bool) -> str:
        """When input that is no terminal runs out, a witness is still followed to its end."""
        self.tell()
        sys.stdout.flush()
        try:
            text = input(printable(f"{question}> "))
        except (EOFError, UnicodeDecodeError):
            print()
            if self.position in self.scripted and not sys.stdin.isatty() and not rolling:
                return ""
            raise _Command("quit") from None
        if not sys.stdin.isatty():
            print(printable(text))
        return text.strip()


def _only_enter(text: str) -> None:
    if text:
        raise ValueError("Press Enter, or type help.")


def _only_commands(_: str) -> None:
    raise ValueError("The game is over. Type undo, state or quit.")
