"""Games that play themselves."""

import json
import os
import re
from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given, settings

from ruleslawyer.cli.main import run
from ruleslawyer.interpreter.configurations import Pins
from ruleslawyer.play.matches import Matches
from ruleslawyer.play.tally import share_of, tally
from ruleslawyer.typecheck.load import load_text
from tests.odds.brute_force import brute_force, rules_of, tiny_games
from tests.support import RELEASED, command

BUNDLED = [
    path
    for path in sorted([*RELEASED.rglob("*.rules"), *RELEASED.rglob("*.md")])
    if re.search("^(outcome|setup) ", path.read_text(encoding="utf-8"), re.MULTILINE)
]


@pytest.fixture
def played(capsys):
    def played(file, *flags, status=0):
        assert run(["play", str(file), *map(str, flags), "--format", "json"]) == status
        return json.loads(capsys.readouterr().out)

    return played


def test_a_seed_gives_the_same_bytes_in_every_process(bridge):
    one, same, other = (
        command("play", bridge, "--seed", seed, env={**os.environ, "PYTHONHASHSEED": salt}).stdout
        for seed, salt in ((1, "1"), (1, "2"), (2, "1"))
    )
    assert one == same != other


@settings(max_examples=25, deadline=None, derandomize=True)
@given(tiny_games())
def test_tallies_agree_with_exact_odds(game):
    figures, _ = brute_force(game)
    counted = tally(Matches(load_text(rules_of(game)), Pins()), 150, 1, 40)
    for key, row in figures.items():
        chance = float(row["random"])
        assert abs(counted.shares[key].share - chance) <= 4 * (chance * (1 - chance) / 150) ** 0.5 + 0.02


def test_a_tally_has_intervals_and_counts_its_faults(bridge, played, capsys):
    data = played(bridge, "--games", 1500, status=1)
    run(["odds", bridge, "--format", "json"])
    exact = json.loads(capsys.readouterr().out)
    for key, row in data["results"].items():
        assert float(row["low"]) - 0.01 <= Fraction(exact["results"][key]["random"]) <= float(row["high"]) + 0.01
    assert abs(float(data["moves"]) - Fraction(exact["moves"])) < 0.1
    assert {finding["code"] for finding in data["findings"]} == {"gap", "two-results"}
    assert sum(finding["games"] for finding in data["findings"]) == data["results"]["none"]["games"]


def test_a_tally_checks_claims_and_spares_what_a_ruling_accepts(write, played):
    rules = "state n: 0..3 = 0\nrule add:\n    when n < 2\n    n += d2\nnever three: n == 3\n"
    (finding,) = played(write(rules), "--games", 400, status=1)["findings"]
    assert (finding["code"], finding["subject"], len(finding["witness"]["trace"])) == ("false-claim", "three", 2)
    assert 70 < finding["games"] < 130
    played(write(f"{rules}ruling fine:\n    accept false-claim three\n"), "--games", 400)


def test_a_tally_that_runs_out_of_time_has_the_games_so_far(write, played):
    file = write("state n: 0..1 = 0\nrule add:\n    when n == 0\n    n = 1\n")
    data = played(file, "--games", 10**9, "--timeout", 0.5, status=1)
    assert data["timed_out"] and 0 < data["games"] == data["results"]["none"]["games"]


def test_the_interval_is_wilsons():
    assert share_of(81, 263)[2:] == pytest.approx((0.2553, 0.3662), abs=5e-5)
    assert share_of(0, 20)[2:] == pytest.approx((0, 0.1611), abs=5e-5)


def test_a_game_without_an_end_is_stopped(write, played):
    file = write("state on: bool = false\nrule flip:\n    on = not on\n")
    data = played(file, "--seed", 1, "--max-moves", 7)
    assert (len(data["trace"]), data["finished"], data["result"]) == (7, False, "none")
    assert played(file, "--games", 3, "--max-moves", 7)["unfinished"] == 3


def test_a_game_that_meets_a_fault_has_status_1(write, played):
    data = played(write("state n: 0..2 = 0\nrule add:\n    n += 1\n"), "--seed", 1, status=1)
    assert [finding["code"] for finding in data["findings"]] == ["invalid-value"]


def test_params_are_picked_within_the_assumptions(write, played):
    file = write("""
        param teams: 2..4
        param side: real 24..72
        param exact: real 0..1
        assume not_three: teams != 3
        assume hard_to_hit: exact == 1/7
        field side by side
        setup spots:
            choose spot[1..teams]: point by anyone
            require spot[1].x >= exact
    """)
    picked = [played(file, "--seed", seed)["values"] for seed in range(6)]
    assert {values["teams"] for values in picked} == {2, 4}
    assert {values["exact"] for values in picked} == {"1/7"}
    assert played(file, "--seed", 1, "--set", "side=30")["values"]["side"] == 30


@pytest.mark.parametrize(("count", "side"), [(12, 24), (9, 10)], ids=["one by one", "only by the solver"])
def test_points_are_placed_where_chance_alone_would_fail(write, played, count, side):
    file = write(f"""
        field {side} by {side}
        setup spots:
            choose spot[1..{count}]: point by anyone
            require all(distance(spot[i], spot[j]) >= 5 for i in 1..{count} for j in 1..i - 1)
    """)
    points = [tuple(map(Fraction, point)) for point in played(file, "--seed", 1)["values"].values()]
    assert len(points) == count
    assert all((x - u) ** 2 + (y - v) ** 2 >= 25 for (x, y), (u, v) in combinations(points, 2))


def test_the_solver_takes_a_step_inside_a_loop_and_knows_when_there_is_no_place(write, played):
    file = write("""
        field 10 by 10
        setup spots:
            for i in 1..2:
                choose spot[i]: point by anyone
                require spot[i].x == i / 7 and (i == 1 or spot[i].y == spot[1].y)
            choose far: point by anyone if possible
            require distance(far, spot[1]) > 20
    """)
    values = played(file, "--seed", 1)["values"]
    assert (values["spot[2]"], values["far"]) == (["2/7", values["spot[1]"][1]], None)


def test_a_seed_plays_on_from_a_witness(bridge, played):
    data = played(bridge, "--witness", "two-results:across", "--seed", 1, status=1)
    assert data["state"] == {"turn": 4, "crossed": 3}


@pytest.mark.slow
@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.name)
def test_the_bundled_scenarios_play_to_their_end(played, path):
    for seed in range(3):
        assert played(path, "--seed", seed)["finished"]
