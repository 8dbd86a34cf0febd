"""Compiled games against the interpreter. RULESLAWYER_EXAMPLES tries more."""

import os
from itertools import islice
from random import Random

import pytest

from ruleslawyer.interpreter.game import Game
from ruleslawyer.interpreter.setups import starts
from ruleslawyer.search.compiled.game import CompiledGame, fairly, rolls_of
from ruleslawyer.search.goals import probed
from ruleslawyer.values.dice import scripted
from ruleslawyer.values.faults import Fault, or_fault
from tests.generators.games import game
from tests.search.oracles import worlds_of

EXAMPLES = int(os.environ.get("RULESLAWYER_EXAMPLES", "40"))


def assert_agree(world, choices, probes, random, moves=12):
    plain, quick = Game(world, choices), CompiledGame(world, choices)
    state = first = or_fault(plain.first_state)
    for _ in range(0 if isinstance(first, Fault) else moves):
        turn = plain.turn(state)
        assert quick.turn(state) == turn
        for key, query in probes.items():
            seen = {(goal[0] == "probe", arguments) for goal, arguments in probed(plain, {key: query}, state)}
            assert {(fault is None, arguments) for arguments, fault in quick.probe(query, state)} == seen
        after = None
        for option in random.sample(turn.options, min(3, len(turn.options))):
            branches = quick.branches(option, state)
            assert branches.chances() == plain.branches(option, state).chances()
            after, picked = quick.step(option, state, fairly(random))
            for result, rolls in [(after, rolls_of(picked)), *islice(branches.rolls.items(), 3)]:
                assert plain.branches(option, state, scripted(rolls)).rolls == {result: rolls}
        state = first if after is None or isinstance(after, Fault) else after


@pytest.mark.parametrize("seed", range(EXAMPLES))
def test_generated_games_play_alike(seed):
    random = Random(seed)
    worlds, setups, probes = worlds_of(game(seed))
    world = random.choice(worlds)
    for choices in islice(starts(world, setups), 2):
        assert_agree(world, choices, probes, random)


def test_a_test_that_is_moved_outwards_neither_hides_a_fault_nor_adds_one():
    (world,), _, _ = worlds_of(
        """
state n: 0..3 = 0
action hidden(a: 0..1, b: 0..1):
    when 1 / b > 0 and a > 5
    n = 1
action spared(a: 0..1, b: 0..1):
    when b > 5 and 1 / (a + n) > 0
    n = 2
players one, two
""".replace("):", ") by one:")
    )
    options = CompiledGame(world, {}).turn((0,)).options
    assert [(o.move.name, o.arguments, o.fault.code) for o in options] == [
        ("hidden", (0, 0), "invalid-value"),
        ("hidden", (1, 0), "invalid-value"),
    ]


def test_a_writers_text_is_never_source():
    words = "'); raise SystemExit #"
    (world,), _, _ = worlds_of(f'''
state n: 0..3 = 0
def say(k: 0..3) = if k == n then "{words}" else "no"
rule print(s: 0..1):
    when say(s) == "{words}"
    n += 1
''')
    assert [option.arguments for option in CompiledGame(world, {}).turn((1,)).options] == [(1,)]


def test_rules_that_nest_deeper_than_python_allows_still_play():
    loops = "".join(f"{'    ' * depth}for i{depth} in 1..1:\n" for depth in range(1, 26))
    (world,), _, _ = worlds_of(f"state n: 0..3 = 0\nrule deep:\n    when n == 0\n{loops}{'    ' * 26}n += d2\n")
    assert_agree(world, {}, {}, Random(1), moves=3)
