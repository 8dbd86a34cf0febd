"""The book that is printed from the rules of a scenario for a library host."""

import re

import pytest

from ruleslawyer.book.compose import compose
from ruleslawyer.book.edition import editions
from ruleslawyer.book.writers.markdown import markdown
from ruleslawyer.project.settings import Settings
from ruleslawyer.typecheck.load import read_manuscript
from tests.book.reading import in_print

pytestmark = pytest.mark.slow

MINE = """
players red, blue
type Kind = floor | shaft
host:
    use library "tiles"
    board mine:
        map:
            "s#"
        legend "s" as shaft
    pieces 1 Model for each Player:
        actions: 1 each turn
        holds up to 1 Token
    const game_length = 1
    drop fight

section "Gems"
pieces Token = 1 Gem
setup gems:
    deploy Gem to tile at random
amend walk:
    when kind(t) == floor
option lucky:
    const to_hit = 4
rule collapse(m: Model) after round:
    if d6 > to_hit:
        remove m

section "Victory"
outcome rich:
    at end
    win if any(any(Gem in m) for m in Model of red in shaft) then red else blue

"Where does a gem go? It is dropped."
ruling dropped:
    rule let_go(m: Model) before remove:
        move Gem in m to m.place
"""


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    path = tmp_path_factory.mktemp("mine") / "mine.rules"
    path.write_text(MINE)
    return compose(editions([read_manuscript(path)], Settings(jobs=1, max_states=20_000)))


def test_a_condition_added_to_the_hosts_action_does_not_say_that_nothing_changes(mine):
    assert "This is as in the main rules, and also: Only if the tile is a floor tile." in in_print(mine)
    assert "Nothing changes" not in in_print(mine)


def test_tiles_are_called_tiles(mine):
    assert "the gem is on a tile" in in_print(mine)
    assert "belongs to the red player and is on a shaft tile" in in_print(mine)


def test_the_numbers_are_the_scenarios_own_and_name_their_option(mine):
    assert "Numbers in these rules: to hit 4 with lucky." in " ".join(in_print(mine).split())


def test_a_rule_that_a_last_ruling_adds_is_not_among_the_endings(mine):
    text = markdown(mine, "pictures")[0]
    assert text.index("Let go") < text.index("</a>How the game ends")


def test_a_rule_on_a_moment_has_a_situation_with_its_steps_under_headings(mine):
    text = markdown(mine, "pictures")[0].partition("How it comes up.")[2]
    assert re.search(r"- Setting up:\n+ +- Red places", text)
