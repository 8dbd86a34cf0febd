import io

import pytest

from ruleslawyer.cli.main import run

CONVOY = """
    players red, blue
    type Kind = road | mined
    board block:
        map:
            "##m"
            "#.#"
        legend "m" as mined
    setup ends:
        choose start: tile by red
        require exits(start) == 1
        choose guards[1..2]: 1..30 by blue
        require guards[1] < guards[2]
        choose spare: 1..2 by blue if possible
        require spare > 2
    state truck: tile = start
    state seen[tile]: bool = false
    state fuel[Player]: 0..9 = 9
    action drive(next: tile) by red:
        when adjacent(truck, next)
        truck = next
        seen[next] = true
    event breakdown:
        fuel[red] = 0
    outcome stranded:
        when fuel[red] == 0
        win blue
"""


@pytest.fixture
def typed(monkeypatch, capsys):
    def typed(file, lines, *flags):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        assert run(["play", file, *flags]) == 0
        return [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]

    return typed


def test_setups_are_chosen_by_name_or_number_and_the_state_is_on_the_map(write, typed):
    shown = typed(write(CONVOY), ["a2", "5", "4", "6", "a1", "c9", "breakdown"])
    assert "1) A2 2) C2" in shown
    assert "That breaks `require guards[1] < guards[2]`." in shown
    assert "Blue chooses guards[1] = 5 and guards[2] = 6." in shown
    assert "Blue chooses spare = none." in shown
    assert "1 TE # m" in shown
    assert "T: truck (A1) S: start (A2) E: seen (A1) m: mined" in shown
    assert "fuel 0 9" in shown
    assert "Blue wins, after 2 moves." in shown


def test_undo_goes_back_through_the_setups(write, typed):
    shown = typed(write(CONVOY), ["undo", "1", "random", "undo", "undo", "2", "state"])
    assert shown.count("There is nothing to take back.") == 1
    assert shown.count("Taken back.") == 2
    assert "S: start (C2) m: mined" in shown
    assert "start C2" not in shown


def test_the_field_is_drawn_the_same_way_up_as_in_the_rulebook(bridge, typed):
    shown = typed(bridge, ["9 9", "9 18", "state"])
    rows = [line.strip("| ") for line in shown if line.startswith("|") and line.strip("| ")]
    assert rows[-2:] == ["S", "F"]


@pytest.mark.parametrize("nonsense", ["", "0", "99", "²", "wait", "wait 7", "(", "\x1b[2J", "9" * 5000])
def test_nonsense_changes_nothing(bridge, typed, nonsense):
    shown = typed(bridge, [nonsense, "9 9", "9 15", nonsense, "wait 1"])
    assert "1. Raider: wait(1) -> turn = 2" in shown
    assert "\x1b" not in "".join(shown)


def test_undo_at_a_roll_takes_back_only_that_move(bridge, typed):
    shown = typed(bridge, ["9 9", "9 15", "wait 1", "dice", "1", "undo", "1", "5"])
    assert "2. Raider: advance, rolling 5 -> it goes wrong" in shown
    assert "error[gap]: No row covers a roll of 5." in shown


def test_rules_happen_by_themselves_but_not_for_ever(write, typed):
    shown = typed(write("state on: bool = false\nrule flip:\n    on = not on\n"), [""])
    assert 50 < sum("By rule: flip" in line for line in shown) < 200


def test_without_input_a_witness_is_followed_to_its_end(bridge, typed):
    assert any("That is the whole witness." in line for line in typed(bridge, [], "--witness", "two-results:across"))


def test_the_witness_of_a_blocked_setup(write, typed):
    file = write("""
        players red, blue
        setup seats:
            choose first: 1..3 by red
            choose second: 1..3 by blue
            require second > first
    """)
    shown = typed(file, ["", ""], "--witness", "blocked-setup:seats")
    assert "Red chooses first = 3." in shown
    assert "error[blocked-setup]: There is no legal way to choose second." in shown


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--witness", "gap"], "code and subject"),
        (["--witness", "endless:game"], "no `endless` finding"),
        (["--witness", "gap:footing", "--games", "2"], "--games"),
        (["--format", "json"], "--seed"),
        (["--set", "nothing=1"], "no param"),
    ],
)
def test_calls_that_cannot_be_used(bridge, capsys, flags, message):
    assert run(["play", bridge, *flags]) == 2
    assert message in "".join(capsys.readouterr())
