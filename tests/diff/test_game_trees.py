"""`diff` says "no change" only of two versions with the same game tree. RULESLAWYER_EXAMPLES is the number of edits."""

import os
from collections import Counter
from itertools import count
from random import Random

import pytest

from ruleslawyer.diff.scenarios import compare_scenarios
from ruleslawyer.findings import Refusal
from ruleslawyer.typecheck.load import load_text
from tests.diff import game_trees
from tests.generators.edits import edited, picks, text_of

EDITS = int(os.environ.get("RULESLAWYER_EXAMPLES", 80))
EDITS_OF_EACH = 12


def loaded(text):
    try:
        return load_text(text)
    except Refusal:
        return None


def versions(family):
    """Pairs that load, each with its text and the old one's tree."""
    for seed in count():
        random = Random(seed)
        picked = picks(family, random)
        if old := loaded(old_text := text_of(family, picked)):
            game_trees.number.cache_clear()
            tree = game_trees.tree_of(old)
            texts = (text_of(family, edited(family, picked, random)) for _ in range(EDITS_OF_EACH))
            for text in dict.fromkeys(texts):
                if text != old_text and (new := loaded(text)):
                    yield old_text, text, old, new, tree


@pytest.mark.parametrize(("family", "share"), [("plain", 0.95), ("tabletop", 0.05)])
def test_no_change_is_never_wrong(family, share, monkeypatch):
    monkeypatch.setattr("ruleslawyer.diff.scenarios.odds_changes", lambda *_: ([], []))
    tally, wrong = Counter(), []
    for _, (old_text, text, old, new, tree) in zip(
        range(max(20, round(EDITS * share))), versions(family), strict=False
    ):
        try:
            kinds = {change.kind for change in compare_scenarios(old, new).changes}
        except Exception as error:  # One edit must not end a long run.
            kinds = {repr(error)}
        said = "no change" if not kinds else "change" if kinds & {"changed", "added", "removed"} else kinds.pop()
        # Only "no change" is a promise about the whole tree, so a long run spares itself most of the others.
        are_equal = game_trees.tree_of(new) == tree if said != "change" or tally.total() < 500 else None
        tally[said, {True: "equal trees", False: "other trees", None: "not unfolded"}[are_equal]] += 1
        if said not in ("change", "unknown") and not (said == "no change" and are_equal):
            wrong.append(f"{said}:\n{old_text}\n--- became ---\n{text}")
            print(wrong[-1], flush=True)
        if tally.total() % 500 == 0:
            print(family, tally.total(), dict(tally), flush=True)
    print(family, tally.total(), dict(sorted(tally.items())))
    assert not wrong, wrong[0]
    assert tally["no change", "equal trees"] and tally["change", "other trees"]
