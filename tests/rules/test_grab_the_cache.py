import json
from fractions import Fraction
from math import comb

import pytest

from ruleslawyer.core.reads import play_reads
from ruleslawyer.interpreter.configurations import single_world
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.interpreter.game import Game
from ruleslawyer.interpreter.pinning import pin
from ruleslawyer.search.odds.rolls import roll_odds
from ruleslawyer.typecheck.load import load, read_manuscript
from tests.support import RULES, check_file, comes_back, command, finding, keys, verdict

CACHE = RULES / "grab-the-cache.rules"

MENDS = {
    "only_those_who_rolled": "ambiguous shared_subplot",
    "roll_off_for_terrain": "undecided first_piece",
    "keep_the_tank_open": "no-route way_to_the_tank",
    "drawn_players_settle_it": "ambiguous reroll",
    "leaving_ends_your_turns": "false-claim turns_go_to_fighters",
    "no_move_after_draining": "ambiguous draining_move",
    "winner_keeps_what_is_carried": "false-claim loot_is_settled",
    "nobody_left_is_a_draw": "no-result fight_is_over",
    "time_runs_out": "no-time-limit game",
}


@pytest.fixture(scope="module")
def scenario():
    return load(CACHE)


@pytest.fixture(scope="module")
def as_written():
    return check_file(CACHE, as_written=True, teams="3")


def cases(scenario, text, **settings):
    return roll_odds(scenario, text, pin(scenario, settings)).cases


def test_every_ruling_has_a_case():
    assert tuple(MENDS) == read_manuscript(CACHE).ruling_names


@pytest.mark.parametrize("ruling", MENDS)
def test_a_finding_comes_back_without_its_ruling(ruling):
    comes_back(CACHE, ruling, *MENDS[ruling].split(), teams="3")


@pytest.mark.slow
def test_the_rulings_leave_nothing():
    assert keys(check_file(CACHE), notes=True) == set()


@pytest.mark.slow
def test_the_findings_as_written(as_written):
    assert keys(as_written, notes=True) == set(MENDS.values())


@pytest.mark.slow
def test_it_takes_a_blast_to_leave_no_winner(as_written):
    story = finding(as_written, "no-result", "fight_is_over").witness.trace
    assert [step.move for step in story[-2:]] == ["blast", "share_out"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "check",
    [
        "false-claim loot_is_conserved",
        "false-claim teams_start_apart",
        "false-claim one_team_at_home",
        "blocked-setup corners",
        "endless game",
        "two-results game",
    ],
)
def test_what_is_sound_is_proved_as_written(as_written, check):
    assert verdict(as_written, *check.split()) == "proved"


def test_extra_caches_are_binomial(scenario):
    grid = {case.arguments[0]: case.chances for case in cases(scenario, "extra_caches")}
    assert grid == {n: {k: Fraction(comb(n, k) * 2 ** (n - k), 3**n) for k in range(n + 1)} for n in range(1, 7)}


def test_how_often_a_roll_off_is_drawn(scenario):
    drawn = [str(case.chances[True]) for case in cases(scenario, "roll_off_is_drawn")]
    assert drawn == ["73/648", "401/1296", "12487/23328"]


def test_who_rolls_again_decides_whether_a_seven_can_beat_two_twelves():
    scenario = load(CACHE, as_written=True)
    places, everyone, totals = (
        cases(scenario, "seven_beats_two_twelves", reroll=option)[0].chances.get(True, 0)
        for option in ("for_their_places", "by_everyone", "for_new_totals")
    )
    assert places == 0 < totals < everyone == Fraction(1, 3)


@pytest.mark.parametrize("teams", [3, 4])
def test_each_player_is_as_likely_to_go_first(scenario, teams):
    world = single_world(play_reads(scenario), pin(scenario, {"teams": str(teams)}))
    game = Game(world, {})
    state = game.first_state()
    (new_round,) = game.turn(state).options
    active = list(layout(world)).index(("active", ()))
    first = {after[active]: chance for after, chance in game.branches(new_round, state).chances().items()}
    assert first == dict.fromkeys(range(1, teams + 1), Fraction(1, teams))


@pytest.mark.parametrize("teams", [3, 4])
def test_it_plays_to_an_end(teams):
    played = command("play", CACHE, "--seed", 1, "--set", f"teams={teams}", "--format", "json")
    game = json.loads(played.stdout)
    assert (played.returncode, game["finished"]) == (0, True)
    assert str(game["result"]) in ("1", "2", "3", "4", "draw")
