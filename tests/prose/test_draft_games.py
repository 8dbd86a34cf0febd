"""Drafts of texts that tell of a game between sides."""

import random
from pathlib import Path

import pytest

from ruleslawyer.prose.draft.write import draft_of
from ruleslawyer.service import texts
from ruleslawyer.service.workspace import Workspace
from ruleslawyer.typecheck.load import load_text
from tests.prose.test_draft import drafted
from tests.prose.texts import read
from tests.support import check_file, check_text, keys

SCENARIOS = Path(__file__).with_name("scenarios")
# Each with its host, and the faults that its text has.
FAULTS = {
    "cattle-drive": ("inches", {"no-result game"}),
    "dead-drop": ("inches", {"tie roll_off", "no-result game"}),
    "demolition": ("inches", {"no-result game"}),
    "harvest-moon": (
        "inches",
        {"undecided place_mushroom", "blocked-setup place_mushroom", "overlap gathering_table", "left-behind Mushroom"},
    ),
    "hold-the-bridge": ("areas", {"no-result game", "two-results attacker_victory"}),
    "jailbreak": ("inches", set()),
    "king-of-the-hill": ("areas", {"tie play", "tie score_fighters_hill"}),
    "reactor-deck": ("tiles", {"no-result game", "left-behind Rod"}),
    "regicide": ("tiles", {"tie victory_2"}),
    "sewer-race": ("tiles", {"left-behind Key", "tie victory_2"}),
    "signal-fires": ("inches", {"gap special_rules_table", "tie victory"}),
    "supply-drop": ("inches", {"tie victory", "left-behind Crate"}),
    "the-last-watch": ("areas", {"overlap reinforcements_table"}),
    "the-pit": ("inches", {"tie play"}),
    "the-witness": ("areas", {"no-result game"}),
    "three-shrines": ("tiles", {"tie victory_2"}),
}
SMALL = "# Raid\n\nEach side has 1 model. The attacker takes the first turn. The game lasts 2 rounds. "


@pytest.mark.parametrize(
    ("rules", "faults"),
    [
        ("The attacker wins if the gate is opened. The defender wins if the gate is not opened.", set()),
        ("At the end of the game, the attacker wins if they hold the gate. Otherwise, the defender wins.", set()),
        (
            "Place 2 idols. At the end of the game, the attacker wins if all idols are broken. "
            "The defender wins if no idols are broken.",
            {"no-result game"},
        ),
        (
            "The attacker wins if the cart arrives home with at least one sack on it. "
            "If the cart arrives home without any sacks, the defender wins. Otherwise it is a draw.",
            set(),
        ),
        (
            "Place 3 idols. At the end of the game, the attacker wins if 2 or more idols are broken. "
            "At the end of the game, the defender wins if 2 or more idols are intact.",
            set(),
        ),
        (
            "Place 3 idols. At the end of the game, the attacker wins if 2 or more idols are burned. "
            "At the end of the game, the defender wins if 2 or more idols are blessed. Otherwise it is a draw.",
            set(),
        ),
        (
            "Place one idol. A model may carry the idol. The defender sets up. The player with the most idols wins.",
            {"tie victory", "left-behind Idol"},
        ),
    ],
)
def test_the_draft_of_a_game_has_the_faults_of_its_text(rules, faults):
    report = check_text(drafted(SMALL + rules))
    found = {f"{f.code} {f.subject}" for f in report.findings if f.severity != "note" and "timing" not in f.subject}
    assert found == faults


@pytest.mark.parametrize(
    ("sentence", "line"),
    [
        (
            "The attacker wins if at least half of their models escape.",
            "when count(Model of attacker in escaped) >= half(size(Model of attacker))",
        ),
        (
            "If two defending models are killed, the attacker wins.",
            "when scores(count(Model of defender in removed), 2)",
        ),
        ("The defender loses if they have no models left.", "when count(Model of defender) == 0\n    win attacker"),
        ("The first player to score 5 or more points wins. The defender is red.", "at once\n    when points[p] >= 5"),
        ("The side with the most points wins. The defender wins a tie.", "for p in Player) ties defender"),
        ("The defender wins if three or more attackers are in the tower.", "count(Model of attacker in tower) >= 3"),
    ],
)
def test_outcomes(sentence, line):
    draft = drafted(SMALL + sentence + " The defender sets up.")
    assert line in draft
    load_text(draft)


def test_a_game_cites_its_sentences_and_gives_a_pattern_for_the_rest(project):
    project.write("raid.md", SMALL + "A model may hide. The attacker wins if the defender has no models left.")
    assert project.run("draft", "raid.md")[0] == 0
    assert project.found() == [("not-transcribed", "A model may hide.")]
    assert "# TODO: A model may hide.\n# action NAME(m: Model of active):  @4" in Path("raid.rules").read_text()


def test_the_number_of_players_is_given_or_marked_as_assumed(project):
    project.write("raid.md", "The player with the most points wins.")
    assert "# Assumed: two sides.\nplayers red, blue\n" in project.run("draft", "raid.md", "-o", "-")[1]
    assert "players red, blue, green\n" in project.run("draft", "raid.md", "-o", "-", "--players", "3")[1]


@pytest.mark.slow
@pytest.mark.parametrize("name", FAULTS)
def test_a_scenario_gets_the_host_of_its_text_and_plays(project, name):
    project.write("text.md", (SCENARIOS / f"{name}.md").read_text("utf-8"))
    assert f" {FAULTS[name][0]}, with" in project.run("draft", "text.md")[1]
    status, out = project.run("play", "text.rules", "--seed", "1", "--max-moves", "30")
    assert status in (0, 1) and "places" in out.replace("place ", "places ")


@pytest.mark.slow
@pytest.mark.parametrize("name", FAULTS)
def test_check_finds_the_faults_of_a_scenario_in_its_draft(project, name):
    project.write("text.md", (SCENARIOS / f"{name}.md").read_text("utf-8"))
    project.run("draft", "text.md")
    found = keys(check_file(Path("text.rules")))
    assert {key for key in found if not key.startswith("ambiguous ")} == FAULTS[name][1]


@pytest.mark.parametrize("ground", ["areas", "tiles", "inches"])
def test_any_mix_of_sentences_gives_a_draft_that_loads(ground):
    documents = [read(path.read_text("utf-8"), "text.md") for path in sorted(SCENARIOS.iterdir())]
    sentences, chance = [each.text.shown for text in documents for each in text.sentences], random.Random(ground)
    for _ in range(6):
        text = "\n\n".join(["# Mix", "The attacker deploys.", *chance.sample(sentences, 20)])
        draft = draft_of(read(text, "text.md"), "text.md", ground=ground).text
        assert f'use library "{ground}"' in draft and load_text(draft).flow


@pytest.mark.parametrize(
    ("sentence", "line"),
    [
        ("The defender loses if the queen is killed.", "the queen is one of the models of defender"),
        ("The defender wins if the spy is killed.", "the spy is one of the models of attacker"),
        ("To win, the attacker must escort the envoy to the gate.", "any(Model in gate where it.envoy_role)"),
        ('Place 2 idols 5" apart.', "require all(apart(it, other, 5) for other in Idol)"),
        ('Each player places 2 idols more than 3" from any edge.', "pieces 2 * 2 Idol"),
        ("Place 2 idols at least 3 tiles apart.", "require all(tiles_from(it, other) >= 3 for other in Idol)"),
        ("At the end of each round, roll a D6: on a 5 the game ends.", "if scores(d6, 5):\n        end"),
        ("The attacker wins if more than half of their models escape.", "2 * count(Model of attacker in escaped) >"),
        ("At the end of each round, the side with the most models in the ford gains 1 VP.", "let p = most(count("),
        ("\n\n| Idols broken | Result |\n|-|-|\n| 0-1 | Draw |\n| 2+ | Attacker wins |\n\n", "when idol_tally >= 2"),
        ("Gain 1 Fame for each enemy model killed. The side with the most Fame wins.", "most(score(p) for p in"),
        ("Each enemy model killed is worth 2 VP, and each model left is worth 1.", "(p) + score_model_left(p)"),
        ("The side with the most VP wins. If tied, the side with more models left wins.", "count(Model of p)) for p"),
        ("Gain 3 VP for each enemy model killed.", "= 3 * count(Model of opponent(p) in removed)"),
    ],
)
def test_sentences(sentence, line):
    draft = drafted(SMALL + sentence + " The defender sets up.")
    assert line in draft
    load_text(draft)


def test_points_with_a_source_that_cannot_be_read_are_left_to_the_host():
    draft = drafted(SMALL + "Gain 1 VP per enemy slain. Gain 2 VP for a good song. The side with the most VP wins.")
    assert "event scoring" in draft and "def score" not in draft


@pytest.mark.parametrize(
    "ending",
    [
        "The game ends when the bell tolls.",
        "After round 2, roll a D6. On a 4+ the game ends. If not, play one more round.",
    ],
)
def test_an_ending_that_is_no_plain_limit_does_not_make_a_game_endless(ending):
    draft = drafted(f"# Raid\n\nEach side has 1 model. {ending} The defender wins a tie. The attacker sets up.")
    assert keys(check_text(draft)).isdisjoint({"endless game", "stall attacker", "stall defender"}) and "end\n" in draft


def test_it_asks_only_what_the_text_does_not_say(project):
    def host(text, **given):
        project.write("raid.md", f"The attacker wins if the gate falls. {text}")
        draft = texts.draft(Workspace(), Path("raid.md"), Path("raid.rules"), **given)
        return draft.ground, "Assumed: it is played on" in draft.text

    assert host("") == ("areas", True)
    assert host("", ask_ground=lambda: "tiles") == ("tiles", False)
    assert host('Stay 3" apart.', ask_ground=lambda: "tiles") == ("inches", False)
    assert host('Stay 3" apart.', ground="areas") == ("areas", False)
