import re
from pathlib import Path
from textwrap import dedent

import pytest

from ruleslawyer.book.document import Grid, Items
from ruleslawyer.book.english.declarations import describe
from ruleslawyer.book.english.grammar import GRAMMAR, voice_for
from ruleslawyer.book.english.values import value
from ruleslawyer.book.english.written import written as as_written
from ruleslawyer.book.marks import unmarked
from ruleslawyer.core.declarations import Declaration
from ruleslawyer.core.expressions import Expr
from ruleslawyer.core.reads import walk
from ruleslawyer.core.statements import Line
from ruleslawyer.core.types import NUMBER
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.typecheck.load import load, load_text
from tests.generators.games import game
from tests.support import RULES
from tests.test_constructs import written

STAGE = """
players red, raider
field 48 by 48
type Kind = road | dead_end
type Fighter = 1..3
type Cover = open | partial
board yard:
    map:
        "###"
param night: bool
param width: 1..9
const limit = 4
setup places:
    choose flag: point, camp: point by red
    choose gate: tile, well: tile by red
state turn: 0..9 = 0
state wounds: 0..9 = 0
state alarm: bool = false
state victor: Player or none = none
state pinned[Fighter]: bool = false
state load[Fighter]: 0..9 = 0
state cover: Cover = open
def drivable(t: tile) = kind(t) == road
table loot(r: 1..6) on r gives gold, gems:
    1..6 -> 1, 2
reading edge:
    inside: "Yes."
    outside: "No."
ruling settle:
    read edge as inside
"""
CONDITIONS = {
    "turn >= limit + 1": "the turn is 5 or more",
    "not (turn >= 3)": "the turn is less than 3",
    "3 < turn": "the turn is more than 3",
    "2 <= turn < 5": "the turn is at least 2 and less than 5",
    "not (2 <= turn < 5)": "the turn is less than 2 or at least 5",
    "wounds in (1, 3..4)": "the number of wounds is 1 or 3 to 4",
    "wounds not in (1, 2)": "the number of wounds is neither 1 nor 2",
    "turn mod 2 == 1": "the turn is odd",
    "(turn + 1) * 3 > width": "(the turn plus 1) times 3 is more than the width",
    "turn - (width - 1) == 2": "the turn minus (the width minus 1) is 2",
    "floor(turn / 2) == 1": "half of the turn, rounded down, is 1",
    "abs(turn - width) < -turn": "the difference between the turn and the width is less than minus the turn",
    "alarm and (night or turn == 1)": "alarm is marked and (you play with night or the turn is 1)",
    "not (alarm and night)": "alarm is not marked or you play without night",
    "alarm implies night": "if alarm is marked, then you play with night",
    "not (alarm implies night)": "alarm is marked, and yet you play without night",
    "alarm == night": "both or neither of these is so (alarm is marked; you play with night)",
    "victor == none": "the victor is not set",
    "victor != red": "the victor is not the red player",
    "cover < partial": "the cover comes before partial (in the order open, partial)",
    "all(pinned[f] for f in Fighter)": "every fighter is pinned",
    "all(not pinned[f] for f in Fighter)": "for every fighter, the fighter is not pinned",
    "not all(pinned[f] for f in Fighter)": "some fighter is not pinned",
    "not any(pinned[f] for f in Fighter)": "no fighter is pinned",
    "all(load[f] != 2 for f in Fighter)": "every fighter’s load differs from 2",
    "count(pinned[f] for f in Fighter) > 1": "the number of fighters that are pinned is more than 1",
    "sum(load[f] for f in Fighter) == 6": "the total, over every fighter, of the fighter’s load is 6",
    "load[2] > 0": "fighter 2’s load is more than 0",
    "loot(turn).gems == 2": "the gems entry in the loot table for the turn is 2",
    "kind(gate) != dead_end": "the gate is not a dead end tile",
    "steps(gate, well, drivable) >= 2": "the gate is at least 2 steps from the well over drivable tiles",
    "not connected(gate, well)": "there is no way from the gate to the well",
    "exits(gate) == 1 and adjacent(gate, well)": "the gate has exactly 1 exit and the gate is next to the well",
    "longest_path > 2": "the number of tiles on the longest path is more than 2",
    "distance(flag, camp) in 5..10": "the flag is 5 to 10 inches from the camp",
    "edge_distance(flag) > 1": "the flag is more than 1 inch from the nearest edge",
    "average(showing(5..6, reroll(1, 4d6))) > 1": (
        "the average of the number of dice in a 4D6 roll (re-roll once each die that shows 1) that show 5 to 6 "
        "is more than 1"
    ),
    "chance(d6 == d6) == 1/6": "the chance that a D6 roll is another D6 roll is 1/6 (16.7%)",
    "average(lowest(1, 2d6) + d66) > 3": "the average of (the lowest die of 2D6 plus a D66 roll) is more than 3",
    "if edge == inside then turn <= 8 else turn < 8": "the turn is 8 or less",
    "edge == outside or alarm": "alarm is marked",
}
STATEMENTS = {
    "turn += d3": "Raise the turn by a D3 roll.",
    "turn = min(9, turn + 2)": "Raise the turn by 2, to at most 9.",
    "turn = max(0, 2 - turn)": "The turn becomes the higher of 0 and (2 minus the turn).",
    "pinned[1] = false": "Fighter 1 is no longer pinned.",
    "alarm = not alarm": "Clear alarm if it is marked, and mark it if not.",
    "alarm = d6 > 4": "Alarm is now marked if a D6 roll is more than 4, and otherwise it is not.",
    "victor = none": "The victor is no longer set.",
    "let r = 2d6 until r != turn": "Roll 2D6. Roll again until the roll is not the turn.",
    "for f in Fighter:\n        load[f] = 0": "For each fighter in turn: The fighter’s load becomes 0.",
    "if edge == outside:\n        turn = 1\n    else:\n        turn = 2": "The turn becomes 2.",
}


def flat(blocks):
    texts = []
    for block in blocks:
        if isinstance(block, Items):
            texts += [f"{item.text} {flat(item.blocks)}" for item in block.items]
        else:
            texts += [" ".join(row) for row in (block.head, *block.rows)] if isinstance(block, Grid) else [block.text]
    return " ".join(unmarked(" ".join(texts)).split())


def told(scenario, name):
    return flat(describe(as_written(scenario).by_name[name], voice_for(Configuration(scenario), is_exact=True)))


@pytest.fixture(scope="module")
def stage():
    odds = [f"odds c{n}: {test}" for n, test in enumerate(CONDITIONS)]
    moves = [f"procedure s{n}:\n    {line}" for n, line in enumerate(STATEMENTS)]
    return load_text("\n".join([STAGE, *odds, *moves]))


@pytest.mark.parametrize(("number", "test"), list(enumerate(CONDITIONS)))
def test_conditions(stage, number, test):
    assert told(stage, f"c{number}") == f"The chance that {CONDITIONS[test]}."


@pytest.mark.parametrize(("number", "line"), list(enumerate(STATEMENTS)))
def test_statements(stage, number, line):
    assert told(stage, f"s{number}") == STATEMENTS[line]


def test_rounds_of_a_setup_speak_of_earlier_choices():
    scenario = load_text(
        dedent("""
        players red, blue
        field 48 by 48
        setup stashes:
            for i in 1..3:
                choose stash[i]: point by blue if possible
                require all(distance(stash[i], stash[j]) >= 6 for j in 1..i - 1)
        """)
    )
    assert told(scenario, "stashes") == (
        "In each round from 1 to 3: The blue player chooses a point for this stash. Make sure that this stash is at "
        "least 6 inches from every earlier stash. If no choice is legal, go without."
    )


SECRETS = """
players red, blue
piles hand for each Player known to owner
pieces 2 Token in hand[red]:
    number: 1..2 one each known to nobody
state plan: bool = false known to red
action peek(token: Token in hand[red]) by red:
    choose bold: bool by red secretly
    reveal token.number
    reveal hand
    reveal plan
    reveal bold
"""


def test_secrets_say_who_may_look():
    scenario = load_text(SECRETS)
    book = " ".join(told(scenario, each.name) for each in scenario.written)
    for words in ("Only its owner may look", "Nobody may look at its", "Only the red player may look", "in secret"):
        assert words in book
    assert "Show every player’s hand to all the players." in book


@pytest.mark.parametrize(
    ("base", "english"),
    [(Expr, GRAMMAR.nouns), (Line, GRAMMAR.lines), (Declaration, GRAMMAR.declarations)],
)
def test_every_construct_has_english_that_the_tests_reach(stage, base, english):
    harbour = load(Path(__file__).parent / "harbour.rules")
    assumed = load_text("param size: 1..3\nassume roomy: size > 1\nsetup lots:\n    let spare = d3")
    caravan, secrets = load(Path(__file__).parent / "caravan.rules"), load_text(SECRETS)
    measured = load_text("field 9 by 9\npiece cart in centre\npossible cornered: edge_distance(cart) <= 1")
    scenarios = (stage, harbour, assumed, caravan, secrets, measured)
    assert set(english) == written(base) <= {type(node) for scenario in scenarios for node in walk(scenario.written)}
    for scenario in scenarios:
        assert all(re.fullmatch("[^#_]+", told(scenario, each.name)) for each in scenario.written)


def test_an_unknown_construct_is_an_error(stage):
    class Novel(Expr):
        pass

    with pytest.raises(KeyError):
        value(Novel(type=NUMBER, span=stage.span), voice_for(Configuration(stage)))


@pytest.mark.parametrize("path", sorted(RULES.glob("*.rules")), ids=lambda path: path.stem)
def test_bundled_rules_read_without_code(path):
    scenario = load(path)
    for each in scenario.written:
        assert not re.search(r"[_=<>#\[\]`*]|\.\.", told(scenario, each.name))


def test_generated_games_read_without_code():
    for seed in range(25):
        scenario = load_text(game(seed))
        for name in scenario.by_name:
            assert not re.search(r"[_=<>\[\]`*]|\.\.", told(scenario, name))
