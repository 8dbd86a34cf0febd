"""The prompt, through a real terminal."""

import os
import shlex
import sys

import pexpect

from tests.support import command


class Terminal:
    def __init__(self, *words):
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "1"}
        self.child = pexpect.spawn(
            sys.executable, ["-m", "ruleslawyer", *words], env=environment, encoding="utf-8", timeout=120
        )

    def upto(self, question):
        self.child.expect_exact(f"{question}> ")
        return self.child.before

    def type(self, text, question):
        self.child.sendline(text)
        return self.upto(question)

    def status(self):
        self.child.expect(pexpect.EOF)
        self.child.close()
        assert "Traceback" not in self.child.before
        return self.child.exitstatus


def test_a_game_with_points_typed_dice_and_undo(bridge):
    game = Terminal("play", bridge, "--own-dice")
    assert "Warden chooses first" in game.upto("first (x y)")
    assert "edge_distance(first) >= 3" in game.type("1 1", "first (x y)")
    assert "off the field" in game.type("100 10", "first (x y)")
    assert "F: first (10, 10.5)" in game.type("10, 10.5", "second (x y)")
    assert "The chests are 5 to 10 inches apart." in game.type("40 40", "second (x y)")
    menu = game.type("16 10", "move")
    assert "1) advance" in menu
    assert "The raider advances, for up to 3 turns." in menu
    game.type("1", "roll D6")
    assert "from 1 to 6" in game.type("7", "roll D6")
    assert "rolling 6 -> turn = 2, crossed = 2" in game.type("6", "move")
    assert "wait(2) -> turn = 4" in game.type("wait 2", "undo or quit")
    assert "Taken back." in game.type("undo", "move")
    game.type("advance", "roll D6")
    assert "Raider wins, after 2 moves." in game.type("3", "undo or quit")
    game.child.sendline("quit")
    assert game.status() == 0


def test_the_command_that_a_report_prints_steps_through_the_witness_and_plays_on(bridge):
    lines = command("check", bridge).stdout.splitlines()
    (line,) = [line for line in lines if "To step through it" in line and "two-results" in line]
    game = Terminal(*shlex.split(line.partition("ruleslawyer")[2]))
    assert "Enter follows the witness" in game.upto("move")
    game.type("", "move")
    game.type("", "move")
    ending = game.type("", "undo or quit")
    assert "That is the whole witness." in ending
    assert "raider wins and warden wins" in ending
    game.type("undo", "move")
    assert "Warden wins, after 3 moves." in game.type("wait(1)", "undo or quit")
    game.child.sendeof()
    assert game.status() == 0


def test_control_c_stops_without_a_traceback(bridge):
    game = Terminal("play", bridge)
    game.upto("first (x y)")
    game.child.sendintr()
    assert game.status() == 130
