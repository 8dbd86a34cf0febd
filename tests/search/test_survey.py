from pathlib import Path
from textwrap import dedent

import pytest

from ruleslawyer.interpreter.replay import replay_query
from ruleslawyer.limits import OverLimit
from ruleslawyer.search.survey import survey
from tests.search.oracles import worlds_of

SKIRMISH = (Path(__file__).parents[1] / "benchmarks/data/skirmish.rules").read_text(encoding="utf-8")
RACE = """
    players red, blue
    state lap: 0..3 = 0
    outcome home:
        when lap == 3
        win red
"""


def surveyed(text, max_states=10_000, guided=(), **settings):
    (world,), setups, probes = worlds_of(dedent(text), **settings)
    return survey(world, setups, probes, max_states, guided=guided)


def problems(text):
    """Each with the length of its trace."""
    found = surveyed(text).found
    return {" ".join(goal): len(case.trace) for goal, case in found.items() if goal[0] not in ("happens", "probe")}


def race(*moves):
    return "\n".join(map(dedent, (RACE, *moves)))


RUN = "action run by red:\n    lap += 1"
REST = "action rest by {}:\n    pass"


@pytest.mark.usefixtures("each_way")
@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        ([RUN], {}),
        ([RUN, REST.format("red")], {"stall red": 0}),
        ([RUN, REST.format("blue")], {"no-time-limit game": 0}),
        ([RUN, REST.format("anyone")], {"stall red": 0}),
        ([RUN, REST.format("red"), "event push:\n    lap += 1"], {"no-time-limit game": 0}),
        ([RUN, REST.format("red"), "event rain:\n    pass"], {"stall red": 0}),
        (["action limp by red:\n    if d6 == 6:\n        lap += 1"], {}),
        (["action run by red:\n    lap = min(2, lap + 1)"], {"endless game": 0}),
        (["action run by red:\n    lap = if d6 == 1 then 9 else 0"], {"invalid-value run": 1}),
        (["action run by red:\n    when lap < 2\n    lap += 1"], {"no-result game": 2}),
        ([RUN, "outcome late:\n    when lap == 3\n    draw"], {"two-results home": 3}),
        ([RUN, "outcome off:\n    when lap == 2\n    end"], {"no-result off": 2}),
        ([RUN, "outcome odd:\n    when 1 / (2 - lap) > 5\n    draw"], {"invalid-value odd": 2}),
    ],
)
def test_ways_to_end_or_not(moves, expected):
    assert problems(race(*moves)) == expected


@pytest.mark.usefixtures("each_way")
@pytest.mark.parametrize(
    ("first", "second", "matters"),
    [
        ("x += 1", "x += 2", False),
        ("x += 1", "x = x * 2", True),
        ("x += d2", "x += d3", False),
        ("x = d2", "x = max(1, min(2, d3))", True),
        ("x = d2", "x = 3 - d2", False),
        ("x = min(9, x + 1)\n    a = d6 > 1", "x = x * 2", True),
        ("x = max(x, d2)\n    a = d3 > 1", "x = max(x, d3)\n    b = d2 > 1", False),
    ],
)
def test_the_order_of_rules(first, second, matters):
    text = (
        "state x: 0..18 = 0\nstate a: bool = false\nstate b: bool = false\n"
        f"rule one:\n    when not a\n    a = true\n    {first}\nrule two:\n    when not b\n    b = true\n    {second}\n"
    )
    assert problems(text) == ({"undecided one": 0} if matters else {})


@pytest.mark.usefixtures("each_way")
def test_a_fault_in_the_first_state_has_an_empty_trace():
    text = "setup s:\n    let r = d3\nstate x: 0..2 = r\nevent e:\n    x = 0"
    assert problems(text) == {"invalid-value x": 0}


@pytest.mark.usefixtures("each_way")
def test_a_fault_of_an_outcome_can_be_nearer_than_the_same_fault_of_a_move():
    text = """
        state x: 0..2 = 0
        table t(n: 0..2) on n:
            0 -> 0
        event go(n: 1..2):
            when x < 2
            x = n + t(x)
        outcome over:
            when x == 2 and t(x) == 0
            draw
    """
    assert problems(text) == {"gap t": 1}


@pytest.mark.usefixtures("each_way")
def test_the_limit_is_exact_and_nothing_is_ruled_out_beyond_it():
    whole, part = surveyed(race(RUN), 4), surveyed(race(RUN), 3)
    assert whole.rules_out(("endless", "game")) and not whole.shortfall
    assert not part.ruled_out - {("undecided", "*")}
    assert "--max-states" in part.shortfall


def test_very_wide_states_use_up_the_limit_sooner():
    text = "state a[1..900]: 0..1000000 = 0\nevent e(i: 1..20):\n    a[i] = 1"
    result = surveyed(text, 500_000)
    assert result.states < 500_000 and "so large" in result.shortfall and not result.rules_out(("invalid-value", "e"))


def test_too_many_setups_rule_nothing_out():
    result = surveyed("setup s:\n    choose n: 1..100000 by anyone\nstate x: bool = n > 99999\npossible p: x", 100)
    assert "setups" in result.shortfall and not result.rules_out(("probe", "p"))


def test_a_claim_over_real_numbers_is_left_open():
    result = surveyed("state x: 0..1 = 0\npossible p(r: real 0..1): r < x\npossible q: x == 1")
    assert result.rules_out(("probe", "q")) and not result.rules_out(("probe", "p")) and result.shortfall


@pytest.mark.usefixtures("each_way")
def test_a_limit_counts_only_where_play_meets_it():
    text = """
        state n: 0..5000 = 1
        event set(m: 0..1):
            when n > 10 or chance(dice(n, 6) > 3) > 0
            n = 1 + 4999 * m
        possible p: n {} 10 and chance(dice(n, 6) > 3) > 0
    """
    assert surveyed(text.format("<")).states == 2
    with pytest.raises(OverLimit):
        surveyed(text.format(">"))


def test_the_benchmark_game_has_its_known_size():
    result = surveyed(SKIRMISH, 100_000, teams=3, squad=1, loot=6)
    assert result.states == 88_872
    assert len(result.found["probe", "clean_sweep"].trace) == 31
    assert result.rules_out(("happens", "test_nerve"))


def test_the_guided_search_finds_a_deep_witness_the_same_every_time():
    (world,), setups, probes = worlds_of(SKIRMISH, teams=4, squad=3, loot=6)
    goal = ("probe", "clean_sweep")
    one, other = (survey(world, setups, probes, 1_000, guided=[goal]) for _ in range(2))
    assert replay_query(probes["clean_sweep"], one.found[goal]).only()
    assert one.found[goal].trace == other.found[goal].trace
    assert one.shortfall and not one.rules_out(("invalid-value", "drain"))


def test_the_guided_search_reaches_a_move_that_needs_many_things_at_once():
    text = """
        state lit[1..40]: bool = false
        event flip(i: 1..40):
            lit[i] = not lit[i]
        event blaze:
            when all(lit[i] for i in 1..40)
            pass
    """
    assert len(surveyed(text, 1_000, [("happens", "blaze")]).found["happens", "blaze"].trace) == 40
