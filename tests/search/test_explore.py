import subprocess
import sys
from fractions import Fraction
from textwrap import dedent
from unittest.mock import patch

import pytest

from ruleslawyer.interpreter.setups import starts
from ruleslawyer.limits import GaveUp
from ruleslawyer.search.explore import build_graph, explore, first_states
from ruleslawyer.search.graph import GOES_ON, NOWHERE
from ruleslawyer.search.space import Errand
from ruleslawyer.search.vectorised import sweep
from tests.search.oracles import WAYS, described, searching, worlds_of

COIN = """
players 3..4
state x: 0..2 = 0
action toss by 4:
    x = d6 mod 4
outcome up:
    when x > 0
    win 2 + x
"""

HARD_GAMES = {
    "several words": """
        state a[1..70]: bool = false
        state b[1..3, 1..9]: 0..1000 or none = none
        state i: 1..70 = 60
        event step:
            when i < 70
            a[i] = d2 == 1 and i > 65
            b[i mod 3 + 1, i mod 9 + 1] = if a[i - 1] then 1000 else i
            i += 1
    """,
    "huge and negative numbers": f"""
        state big[1..2]: -{10**30}..{10**30} or none = 1
        state edge: -{2**60}..{2**60} = -{2**60}
        state far[i: {2**61}..{2**61 + 1}]: bool = false
        event grow(i: 1..2):
            big[i] = big[i] * -{10**9}
            far[{2**61} + i - 1] = big[i] < edge * edge
        event turn:
            edge = -edge
        event lose:
            big[1] = none
    """,
    "odds beyond 64 bits": """
        state hits: 0..30 = 0
        state skill: 1..3 = 1
        event volley:
            when skill < 3
            hits = 0
            for shot in 1..26:
                let r = d6 until r != skill
                if r + d3 > skill + 4:
                    hits += 1
            hits = min(hits, 2)
            skill += 1
    """,
    "fractions, text, rows and points": """
        field 10 by 10
        state x: 0..6 = 0
        table mood(n: 0..6) on n gives word, share:
            ..2 -> "calm", 1/3
            3.. -> "wild", 2.5
        def half(n: real 0..20) = n / 2 + x
        event go(n: 0..3):
            when distance(point(x, n / 2), point(1, 1)) in 0..4 or mood(x).word == "wild"
            let row = if d2 == 1 then mood(x) else mood(n)
            x = floor(half(row.share * n)) mod 7
    """,
    "faults under until": """
        state x: 0..3 = 0
        table t on d6:
            1..2 -> 1
            4..6 -> 3
        event go:
            let r = t + x mod 2 - d2 until 6 / r > x + 1
            x = (x + r) mod 4
    """,
    "many starts": """
        setup s:
            choose p[1..2]: 1..5 by anyone
        state i: 0..3 = 0
        event go(n: 0..3):
            when p[n] > i
            i = (i + p[max(1, min(2, i))]) mod 4
    """,
}


def graph_by(way, text):
    (world,), setups, _ = worlds_of(dedent(text))
    errand = Errand(world, list(starts(world, setups)), 1_000, edges=True, chances=True)
    with searching(way):
        return described(explore(errand, first_states(world, errand.starts)))


@pytest.mark.usefixtures("each_way")
def test_a_graph_has_positions_of_players_and_exact_chances():
    (world,), _, _ = worlds_of(COIN)
    graph = build_graph(world, [{}], 3)
    assert (graph.players, list(graph.first_states), list(graph.owners)) == ((3, 4), [0], [1])
    odds = {
        NOWHERE if target == NOWHERE else graph.results[target] + 10: graph.chances[chance]
        for target, chance in zip(graph.targets, graph.chance_ids, strict=True)
    }
    sixth = Fraction(1, 6)
    assert odds == {GOES_ON + 10: sixth, 10: 2 * sixth, 11: 2 * sixth, NOWHERE: sixth}
    with pytest.raises(GaveUp, match="--max-states"):
        build_graph(world, [{}], 2)


@pytest.mark.parametrize("name", HARD_GAMES)
def test_the_fast_search_is_exact_with(name):
    plain, *fast = (graph_by(way, HARD_GAMES[name]) for way in WAYS)
    assert len(plain) > 3
    assert fast == [plain, plain]


def test_work_that_has_too_many_branches_is_done_in_smaller_slices():
    text = dedent(HARD_GAMES["many starts"]) + "event roll:\n    i = (i + d6) mod 4"
    with patch.object(sweep, "MOST_ROWS", 5):
        assert graph_by(WAYS[1], text) == graph_by(WAYS[0], text)


def test_a_small_game_does_not_import_numpy():
    program = f"""
import sys
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.equivalence.play import compare_play
from ruleslawyer.equivalence.seen import Both
from ruleslawyer.search.survey import survey
from ruleslawyer.typecheck.load import load_text
world = Configuration(load_text({COIN!r}))
verdict = compare_play(Both(world, world), Both([], []), 100)
print(survey(world, [], {{}}, 100).states, type(verdict).__name__, "numpy" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "3 Same False\n"
