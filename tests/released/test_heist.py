import json
from collections import Counter
from itertools import product

import pytest

from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.interpreter.game import Game
from ruleslawyer.typecheck.load import load, read_manuscript
from tests.support import RELEASED, check_file, comes_back, command, finding, keys, verdict

HEIST = RELEASED / "heist.rules"

MENDS = {
    "one_vent_at_least": "false-claim cargo_has_a_way_out",
    "farthest_apart": "ambiguous longest",
    "measure_legal_tiles": "no-route apc_route",
    "attacker_breaks_ties": "undecided rooms",
    "ends_need_a_free_side": "false-claim rooms_can_be_joined",
    "overflow_stops_short": "false-claim forces_start_together",
    "attacker_picks_overflow": "undecided overflow",
    "closer_by_legal_tiles": "ambiguous closer",
    "apc_starts_at_home": "undecided apc_placement",
    "marker_is_not_cargo": "undecided steering",
    "both_tiles_count": "ambiguous apc_tile",
    "returned_to_the_hold": "ambiguous returned_token",
    "push_through": "stall attacker",
    "front_is_enough": "ambiguous reach",
    "arrival_wins_at_once": "ambiguous arrival",
    "draw_at_once": "ambiguous draw_timing",
}


@pytest.fixture(scope="module")
def as_written():
    return check_file(HEIST, as_written=True)


def test_every_ruling_has_a_case():
    assert tuple(MENDS) == read_manuscript(HEIST).ruling_names


@pytest.mark.parametrize("ruling", MENDS)
def test_a_finding_comes_back_without_its_ruling(ruling):
    comes_back(HEIST, ruling, *MENDS[ruling].split())


def test_a_cut_route_can_leave_neither_side_a_way_to_end_the_game():
    comes_back(HEIST, "measure_legal_tiles", "endless", "game")


@pytest.mark.slow
def test_the_findings_as_written(as_written):
    mended_on_the_way = {"false-claim apc_can_drive_on", "endless game", "stall defender"}
    assert keys(as_written, notes=True) == {*MENDS.values(), *mended_on_the_way, "unused target_token"}


@pytest.mark.slow
def test_the_stall_is_a_blockade_and_the_dead_end_is_a_cut_route(as_written):
    def changes(code, subject):
        trace = finding(as_written, code, subject).witness.trace
        return {name: value for step in trace for name, value in step.changes.items()}

    assert changes("stall", "attacker")["squad_at"] in ("front", "rear")
    assert "cut_off" not in changes("stall", "attacker")
    assert changes("endless", "game")["cut_off"]


@pytest.mark.slow
@pytest.mark.parametrize("claim", ["cargo_is_conserved", "one_result_at_destination", "apc_fills_two_tiles"])
def test_what_is_sound_is_proved_as_written(as_written, claim):
    assert verdict(as_written, "false-claim", claim) == "proved"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "subject", "board"),
    [("undecided", "rooms", "tee"), ("ambiguous", "longest", "loops"), ("no-route", "apc_route", "pod_in_the_way")],
)
def test_each_drawn_board_shows_its_fault(as_written, code, subject, board):
    assert finding(as_written, code, subject).witness.values["board"] == board


def test_the_70_ways_to_share_out_the_cargo_split_35_1_34_at_the_destination():
    world = Configuration(load(HEIST))
    game = Game(world, {})
    first = dict(zip(layout(world), game.first_state(), strict=True))
    phases = world.scenario.by_name["Phase"].type.members
    first |= {("to_go", ()): 1, ("phase", ()): phases.index("victory_check")}
    places = [(name, ()) for name in ("hold", "stolen", "dropped", "recovered", "vented")]
    results = Counter()
    for tokens in product(range(5), repeat=5):
        if sum(tokens) == 4:
            state = first | dict(zip(places, tokens, strict=True))
            (held,) = game.turn(tuple(state.values())).outcomes
            results[held.outcome.name] += 1
    assert results == {"cargo_arrives": 35, "cargo_is_gone": 1, "empty_hold": 34}


@pytest.mark.parametrize("seed", [1, 2])
def test_it_plays_to_an_end(seed):
    played = command("play", HEIST, "--seed", seed, "--format", "json")
    game = json.loads(played.stdout)
    assert (played.returncode, game["finished"]) == (0, True)
    assert game["result"] in ("defender", "attacker", "draw")
