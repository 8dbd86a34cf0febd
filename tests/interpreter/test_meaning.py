"""What expressions and play mean, case by case."""

import pickle
from fractions import Fraction
from textwrap import dedent

import pytest

from ruleslawyer.core.reads import play_reads, reads
from ruleslawyer.explain.witness import witness_of
from ruleslawyer.interpreter.cases import case_of
from ruleslawyer.interpreter.configurations import Pins, single_world
from ruleslawyer.interpreter.game import Game
from ruleslawyer.interpreter.questions import Played
from ruleslawyer.interpreter.replay import replay_play, replay_setups
from ruleslawyer.interpreter.rolling import roll
from ruleslawyer.interpreter.setups import starts
from ruleslawyer.typecheck.load import load_expression, load_text
from ruleslawyer.values.faults import DoesNotReplay, Fault
from tests.support import check_text, finding

SETTING = load_text("""
field 30 by 20
type Cover = open | partial | hard
type Kind = road | vent
board loop:
    link a, b, c, d, a
    link d, e
    mark b as vent
def dry(t: tile) = kind(t) != vent
def leaf(t: tile) = exits(t) == 1
def nobody(n: 1..2) = if n == 1 then none else n
def narrow(n: 1..3):
    given n != 2
    return n
def other_than(n: 1..2):
    let r = d2 until r != n
    return r
def hopeless:
    let r = d6 until r > 6
    return r
def doubled:
    let r = d2
    return r + r
table pair(n: 1..2) on n gives left, right:
    1 -> 10, 20
    2 -> 30, 40
""")


def chances(text):
    expr = load_expression(text, SETTING)
    return roll(expr, single_world(reads(SETTING, expr), Pins()).frame("asker")).chances()


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.1 + 0.2", Fraction(3, 10)),
        ("-7 mod 3", 2),
        ("7 mod -3", -2),
        ("3.5 mod 2", Fraction(3, 2)),
        ("floor(-1/2) + ceil(1/2) + abs(-3)", 3),
        ("2.5 in 2..5", True),
        ("3 not in (1, 2)", True),
        ("1 < 2 < 2", False),
        ("false implies false implies false", True),
        ("false and 1 / narrow(2) > 0", False),
        ("true or narrow(2) > 0", True),
        ("partial < hard", True),
        ("nobody(1) == none", True),
        ("pair(2).left", 30),
        ("count(i < j for i in 1..3 for j in 1..3)", 3),
        ("sum(i for i in 3..1)", 0),
        ("all(false for i in 3..1)", True),
        ("distance(point(0, 0), point(3, 4)) == 5", True),
        ("distance(point(0, 0), point(1, 1)) in 1.4142..1.4143", True),
        ("distance(point(0, 0), point(1, 1)) > -2", True),
        ("edge_distance(point(27, 10))", 3),
        ("longest_path", 5),
        ("longest_path(dry)", 3),
        ("max(steps(x, y) for x in tile for y in tile)", 3),
        ("count(longest_ends(x, y) for x in tile for y in tile if x < y)", 2),
        ("any(connected(x, x, dry) for x in tile if not dry(x))", False),
        ("chance(d66 == 37)", 0),
        ("average(highest(1, 2d6))", Fraction(161, 36)),
        ("other_than(1)", 2),
    ],
)
def test_value(text, value):
    assert chances(text) == {value: 1}


def test_every_evaluation_is_a_new_roll_and_a_let_keeps_one():
    assert set(chances("d2 + d2")) == {2, 3, 4}
    assert set(chances("doubled")) == {2, 4}
    assert chances("2 <= d6 <= 3")[True] == Fraction(1, 3)


@pytest.mark.parametrize(
    ("text", "blamed"),
    [
        ("1 / (narrow(1) - 1)", "asker"),
        ("narrow(2)", "asker"),
        ("narrow(pair(1).left)", "asker"),
        ("nobody(1) + 1", "asker"),
        ("min(i for i in 3..1)", "asker"),
        ("max(steps(x, y, leaf) for x in tile for y in tile)", "asker"),
        ("hopeless", "hopeless"),
    ],
)
def test_invalid_value(text, blamed):
    ((fault, _),) = chances(text).items()
    assert isinstance(fault, Fault)
    assert fault.key == ("invalid-value", blamed)


def opened(text):
    scenario = load_text(dedent(text))
    needed = play_reads(scenario)
    return single_world(needed, Pins()), needed.setups


TURNS = """
    players red, blue
    state n: 0..9 = 0
    action go by red:
        when n < 3
        n += d2
    event nudge:
        when n < 2
        n += 1
    rule slide:
        when n in (2, 4)
        n += 1
    outcome over:
        when n == 4
        end
    outcome late:
        at end
        win blue
"""


@pytest.mark.parametrize(
    ("n", "moves", "outcomes"),
    [(0, ["go", "nudge"], []), (2, ["slide"], []), (3, [], ["late"]), (4, [], ["over", "late"])],
)
def test_outcomes_come_before_rules_and_rules_before_choices(n, moves, outcomes):
    turn = Game(opened(TURNS)[0], {}).turn((n,))
    assert [option.move.name for option in turn.options] == moves
    assert [held.outcome.name for held in turn.outcomes] == outcomes


@pytest.mark.parametrize(
    "trace", [[Played("slide")], [Played("go")], [Played("go", (), (3,))], [Played("nudge", (), (1,))]]
)
def test_a_trace_that_the_rules_do_not_allow_is_refused(trace):
    with pytest.raises(DoesNotReplay):
        replay_play(opened(TURNS)[0], [], {}, trace)


HIDING = """
    players red, blue
    param extra: bool
    setup hiding:
        let spare = d2
        for i in 1..2:
            choose spot[i]: 1..3 by red
            require all(spot[j] < spot[i] for j in 1..i - 1)
        choose last: 1..3 by blue if possible
        require last > spot[2]
    setup bonus:
        when extra
        choose gift: 1..2 at random
    state n: 0..9 = spare + (if last == none or gift != none then 0 else 3)
    action go(k: 1..2) by red:
        when n < 6
        n += k + d2
    never seven: n == 7
"""


def test_setups_are_completed_in_every_legal_way():
    world, setups = opened(HIDING.replace("param extra: bool", "const extra = false"))
    ways = [(c["spot", (1,)], c["spot", (2,)], c["last", ()]) for c in starts(world, setups) if c["spare", ()] == 1]
    assert ways == [(1, 2, 3), (1, 3, None), (2, 3, None)]
    with pytest.raises(DoesNotReplay):
        replay_setups(world, setups, {("spare", ()): 1, ("spot", (1,)): 2, ("spot", (2,)): 2})


def test_a_witness_turns_back_into_its_case():
    witness = finding(check_text(HIDING), "false-claim", "seven").witness
    scenario = load_text(dedent(HIDING))
    again = witness_of(case_of(scenario, pickle.loads(pickle.dumps(witness)).example), play_reads(scenario).setups)
    assert (again.values, again.trace) == (witness.values, witness.trace)
