import pytest

from ruleslawyer.checks.run import CheckOptions, tasks
from ruleslawyer.interpreter.pinning import pin
from ruleslawyer.typecheck.load import load_text
from tests.diff.test_tabletop import RUN

HEAD = "players red, blue\n"
GATE = """\
state holder: Player = blue
play:
    for 2 rounds:
        each player from red:
            if d6 >= 4:
                holder = {}
outcome seized:
    when holder == red
    win red
outcome relieved:
    at end
    win blue
"""
POSTS = """\
board line:
    link a, b, c, d
pieces 2 Post
setup posts:
    deploy Post by red
    require all(tiles_from(it, other) >= {} for other in Post)
"""


def checked(text, word, max_states=5_000_000, **settings):
    """The findings and the check of one word, without the rest of the file's."""
    scenario = load_text(text)
    every = tasks(scenario, pin(scenario, settings), CheckOptions(max_states=max_states))
    (part,) = [task() for task in every if word in task.subjects and task.owner != "game"]
    (check,) = [check for check in part.checks if check.subject == word]
    return [finding for finding in part.findings if finding.subject == word], check


@pytest.mark.parametrize(
    ("text", "word", "consequence", "severity"),
    [
        ("odds quorum(n: 1..5): half(n)\n", "quorum.half", "value", "note"),
        (GATE.format("active"), "seized.timing", "result", "warning"),
        (POSTS.format(3), "posts.tiles_from", "setup", "warning"),
        (POSTS.format(2), "posts.tiles_from", "setup", "warning"),
        (POSTS.format(1), "posts.tiles_from", "legal", "warning"),
    ],
)
def test_a_word_is_reported_with_its_consequence(text, word, consequence, severity):
    (found,), _ = checked(HEAD + text, word)
    assert (found.code, found.subject, found.consequence, found.severity) == ("ambiguous", word, consequence, severity)


@pytest.mark.parametrize(
    ("text", "word"), [("odds quorum(n: 1..5): half(2 * n)\n", "quorum.half"), (GATE.format("red"), "seized.timing")]
)
def test_a_word_that_makes_no_difference_is_not_reported(text, word):
    findings, check = checked(HEAD + text, word)
    assert not findings and check.verdict == "proved"


def test_other_words_keep_their_first_meaning_unless_it_is_set():
    text = HEAD + "odds o: if scores(2, 1) then 0 else half(3)\n"
    assert not checked(text, "o.half")[0] and checked(text, "o.half", **{"o.scores": "exactly"})[0]


def test_in_a_large_game_the_case_is_small_and_no_difference_is_only_bounded():
    (found,), _ = checked(RUN.replace("size(Sack)", "3"), "rich.half")
    assert found.consequence == "result" and found.witness.values["Model[runner]"] <= 2
    findings, check = checked(RUN.replace("half(size(Sack))", "size(Sack)"), "rich.size", 500_000)
    assert not findings and check.verdict == "bounded" and check.searched.games


def test_a_word_that_comes_to_the_same_at_sight_is_proved_harmless_at_every_size():
    findings, check = checked(RUN.replace("half(size(Sack))", "half(2 * price)"), "rich.half", 5_000)
    assert not findings and check.verdict == "proved"
