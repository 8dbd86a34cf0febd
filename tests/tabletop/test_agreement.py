"""The lowering and the plain reference agree on generated scenarios. RULESLAWYER_EXAMPLES tries more."""

import os
from collections import Counter
from random import Random

import pytest

from ruleslawyer.findings import Refusal
from ruleslawyer.interpreter.renaming import renamed_all, renamed_state
from ruleslawyer.search.tabletop.symmetry import Symmetry, piece_runs
from ruleslawyer.values.faults import Fault
from tests.generators.tabletop import scenario
from tests.tabletop.sides import Lowered, Mishap, Playing, Reference
from tests.tabletop.walking import walk

EXAMPLES = int(os.environ.get("RULESLAWYER_EXAMPLES", "40"))


def test_players_see_the_same_game():
    compared = Counter()
    for seed in range(EXAMPLES):
        tree = scenario(seed)
        try:
            compared += walk(Reference(tree), Lowered(tree), Random(seed))
        except Refusal as refusal:
            # About one in five thousand compares pieces of two sorts, which is a mistake in any scenario.
            assert "never the same" in str(refusal)
        except AssertionError as difference:
            pytest.fail(f"Seed {seed}, with {tree.settings}:\n{tree}\n{difference}")
    assert compared["decision"] > 3 * EXAMPLES and compared["over"] > EXAMPLES / 4, compared


def ways_on(game, state, names, symmetry):
    """All that can happen next, with the pieces renamed. Of pieces that are alike, it does not say which are moved."""
    turn, ways = game.turn(state), Counter()
    for option in turn.options:
        move = option.move.name, option.by, renamed_all(option.arguments, option.move.parameters, names)
        for after, chance in game.branches(option, state).chances().items():
            ways[move, after if isinstance(after, Fault) else symmetry.likeness(after)] += chance
    return ways, turn.results, turn.fault


def test_renaming_interchangeable_pieces_changes_nothing():
    renamings = 0
    for seed in range(EXAMPLES // 2):
        lowered, random = Lowered(tree := scenario(seed)), Random(seed)
        node, runs, symmetry = lowered.start, piece_runs(lowered.world), Symmetry(lowered.world)
        names = {piece: run[at - 1] for run in runs for at, piece in enumerate(run)}
        for _ in range(30):
            if isinstance(node, Playing) and lowered.point(node).settled:
                renamed = renamed_state(node.state, names, lowered.world)
                renamings += renamed != node.state
                expected = ways_on(node.game, node.state, names, symmetry)
                assert ways_on(node.game, renamed, {}, symmetry) == expected, f"Seed {seed}:\n{tree}"
            following = [each for each, _ in lowered.after(node, None) if not isinstance(each, Mishap)]
            if not following:
                break
            node = random.choice(following)
    assert renamings > EXAMPLES / 8
