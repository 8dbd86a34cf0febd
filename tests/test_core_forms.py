"""The engines agree on `Bind`, `Rank`, `Fail` and `Meets`. RULESLAWYER_EXAMPLES tries more games."""

import os
from unittest.mock import patch

import pytest

from ruleslawyer.interpreter.setups import starts
from ruleslawyer.search.explore import explore, first_states
from ruleslawyer.search.space import Errand
from ruleslawyer.typecheck.load import load_text
from tests.generators.games import game
from tests.generators.grafts import grafted
from tests.search import oracles
from tests.solver.play import test_agreement as solving


@pytest.mark.parametrize("seed", range(int(os.environ.get("RULESLAWYER_EXAMPLES", "12"))))
def test_the_searches_and_the_solver_agree(seed):
    with patch.object(oracles, "load_text", lambda text: grafted(load_text(text), seed)):
        (world, *_), setups, probes = oracles.worlds_of(game(seed))
        errand, found = Errand(world, list(starts(world, setups)), 150, probes, edges=True, chances=True), []
        for way in oracles.WAYS:
            with oracles.searching(way):
                space = explore(errand, first_states(world, errand.starts))
            if not space.is_whole:
                return
            found.append((oracles.described(space), set(space.sightings)))
        assert found[0] == found[1] == found[2]
        solving.compare(game(seed))
