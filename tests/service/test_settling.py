import io
import os
import re
from pathlib import Path

import pytest

from ruleslawyer.findings import Refusal
from ruleslawyer.fixes.cited import CitedText, Sentence
from ruleslawyer.fixes.proposals import INTENDED, proposals
from ruleslawyer.fixes.written import Written
from ruleslawyer.project import trials
from ruleslawyer.project.loading import parse_scenario
from ruleslawyer.service.analysis import analyse
from ruleslawyer.service.settling import Settling, offered
from ruleslawyer.service.workspace import Workspace
from tests.benchmarks.fixes import broken_promises, faults, measured, without_rulings
from tests.benchmarks.settling import settled
from tests.project.support import GAP
from tests.support import RULES

QUESTIONS = sorted(Path(__file__).with_name("questions").iterdir())
NO_END = """players red, blue
state lost: bool = false
action wait by red:
    lost = lost
action stray by red:
    lost = true
state home: bool = false
action arrive by red:
    when not lost
    home = true
outcome arrived:
    when home
    win blue
"""
STUCK = 'players red, blue\n"Café"\nstate gold: 0..2 = 0\naction dig by red:\n    when gold == 0\n    gold = d2\n'
STUCK += "outcome rich:\n    when gold == 2\n    win red\n"


@pytest.mark.parametrize("path", QUESTIONS, ids=lambda path: path.stem)
def test_each_answer_is_offered_and_does_what_it_says(path):
    """The lines of a file that begin with `# answer` give what is offered, but for the last answer of all."""
    workspace, text = without_rulings(path)
    analysis, shown = analyse(workspace, [path], baseline="ignore"), []
    for finding in [offered(analysis, each) for each in analysis.report.findings if each.severity != "note"]:
        assert finding.question.endswith("?") and finding.fixes[-1].title == INTENDED
        for fix in finding.fixes:
            assert not broken_promises(workspace, path, text, faults(analysis), finding, fix), fix.text
        shown += [f"# answer {finding.code} {finding.subject}: {fix.title}" for fix in finding.fixes[:-1]]
    assert shown == [line for line in text.splitlines() if line.startswith("# answer")]


@pytest.mark.slow
def test_nine_in_ten_findings_of_the_cases_have_an_answer_and_every_answer_keeps_its_word():
    total, answered, counts = measured([Path(__file__).parents[1] / "cases"])
    assert answered.total() >= 0.9 * total.total() > 0 and counts["broken"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(RULES.glob("*.rules")), ids=lambda path: path.stem)
def test_so_do_those_of_the_bundled_scenarios_and_every_answer_loads(path):
    total, answered, counts = measured([path], search=False)
    # No ruling is ready for the order of a `for` over pieces.
    unanswered = {"undecided": 1} if path.stem == "grab-the-cache" else {}
    assert total and total - answered == unanswered and counts["broken"] == 0


@pytest.mark.slow
def test_ready_rulings_alone_make_a_bundled_scenario_clean(project):
    rules = Path(__file__).parents[2] / "rules/search-for-spuck.rules"
    project.write(
        {"a.rules": without_rulings(rules)[1], f"{rules.stem}.md": rules.with_suffix(".md").read_text("utf-8")}
    )
    taken, left = settled(Path("a.rules"))
    assert taken and not left


def test_a_trial_that_runs_out_of_work_says_so_and_offers_only_what_is_sure(project, monkeypatch):
    project.write({"a.rules": GAP})
    monkeypatch.setattr(trials, "_OWN_WORK", 1)
    (finding,) = project.check().json["findings"]
    assert [(fix["tried_in_full"], "otherwise" in fix["text"]) for fix in finding["fixes"][:-1]] == [(False, True)] * 2


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\n"), ("cp1252", "\r")]
)
def test_a_fix_only_adds_to_the_file_as_it_was_saved(project, encoding, line_end):
    text = (STUCK + "outcome poor:\n    when gold > 0\n    win blue").replace("\n", line_end)
    Path("real.rules").write_bytes(text.encode(encoding))
    os.symlink("real.rules", "a.rules")
    (finding,) = project.check("a.rules").json["findings"]
    assert project.run("settle", "a.rules", "--finding", finding["id"], "--fix", 1).status == 0
    added = ("\n" + finding["fixes"][0]["text"]).replace("\n", line_end)
    assert Path("real.rules").read_bytes() == (text + added).encode(encoding) and "“" in added
    assert project.check("a.rules").status == 0


def test_the_prompt_asks_the_gravest_first_and_can_skip_and_undo(project, monkeypatch):
    page = f"# Raid\n\n```rules\n{GAP}{STUCK}```\n"
    project.write({"a.md": page})
    monkeypatch.setattr("sys.stdin", io.StringIO("9\n2\nundo\ns\n3\n"))
    ran = project.run("settle", "a.md")
    assert ran.status == 1 and ran.out.index("Who wins") < ran.out.index("a roll of 5")
    added = Path("a.md").read_text().removeprefix(page)
    assert added.count("ruling") == 1 and "Roll again." in added
    assert project.check().found() == [("a.md", "no-result")]


def test_nothing_is_written_over_an_edit_or_for_a_wrong_call(project):
    project.write({"a.rules": GAP})
    for wrong in (["--fix", 1], ["--finding", "nothing", "--fix", 1], ["--finding", "gap:footing", "--fix", 9]):
        assert project.run("settle", "a.rules", *wrong).status == 2
    now = Settling.of(Workspace(), Path("a.rules"))
    project.write({"a.rules": GAP + "# More.\n"})
    with pytest.raises(Refusal, match="edited meanwhile"):
        now.write(offered(now.analysis, now.questions[0]).fixes[0])
    assert Path("a.rules").read_text() == GAP + "# More.\n"


def test_a_file_that_is_read_only_is_left_alone(project):
    project.write({"a.rules": GAP})
    Path("a.rules").chmod(0o444)
    ran = project.run("settle", "a.rules", "--finding", "gap:footing", "--fix", 1)
    assert ran.status == 2 and "read-only" in ran.out + ran.err and Path("a.rules").read_text() == GAP


def test_the_report_tells_the_gravest_in_full_and_the_rest_in_a_line(project):
    project.write({"a.rules": "".join(GAP.replace("footing", f"t{n}") for n in range(5)) + STUCK})
    brief, whole = project.run("check").out, project.run("check", "--all").out
    assert brief.startswith("error[no-result]: Who wins") and "3 more, which --all tells in full:" in brief
    assert (brief.count("To settle it"), brief.count("error["), whole.count("To settle it")) == (3, 6, 6)
    assert "To settle it" not in project.run("check", "--no-fixes").out


@pytest.mark.parametrize("path", QUESTIONS, ids=lambda path: path.stem)
def test_where_there_is_a_text_each_answer_has_a_sentence_with_no_name_from_the_model(path):
    parsed = parse_scenario(path, Workspace().settings)
    written = Written(parsed, parsed.scenario(), CitedText(last=Sentence("Rules", 1)))
    names = {*written.players, *(each.name for each in written.scenario.written)} - {"last", "near", "done"}
    for finding in [each for each in analyse(Workspace(), [path]).report.findings if each.severity != "note"]:
        for proposal in list(proposals(finding, written))[:-1]:
            wording, _, body = proposal.text.partition("\nruling ")
            sentences = re.findall(r'^    add @"Rules" 1 "([A-Z].*\.)"$', body, re.MULTILINE)
            assert sentences and names.isdisjoint(re.findall(r"\w+", " ".join([wording, *sentences]))), proposal.text


FORD = """# Ford

Roll for footing.

| D6 | Footing |
|---|---|
| 1-3 | Slip |
| 5-6 | Cross |

Half of the 5 mules are laden. The Scouts and the Drovers roll a die, and the higher wins. Half of 3 sacks are wet.
"""
FORD_RULES = """source "ford.md"
players scouts, drovers
section "Ford"
table footing on d6:  @3..4
    1..3 -> "Slip"
    5..6 -> "Cross"
setup mules:  @5
    choose laden: 0..5 by scouts
    require laden == half(5)
setup spare_mules:  @5
    choose idle: 0..5 by scouts
    require idle == 5 - half(5)
setup contest:
    let winner = most(d6 for p in Player)  @6
    choose prize: 1..2
setup sacks:  @7
    choose wet: 0..3 by scouts
    require wet == half(3)
"""


@pytest.mark.slow
def test_ready_rulings_mend_the_text_in_its_own_words(project):
    project.write({"ford.md": FORD, "ford.rules": FORD_RULES})
    for finding, fix in ("gap:footing", 1), ("undecided:contest", 1), ("tie:contest", 3), ("ambiguous:mules.half", 4):
        assert project.run("settle", "ford.rules", "--finding", finding, "--fix", fix).status == 0
    assert project.check("ford.rules").status == 0
    assert project.run("mend", "ford.rules", "-o", "mended.md").status == 0
    mended = Path("mended.md").read_text()
    assert "| 1-3 | Slip |\n| 4 | Slip |\n| 5-6 | Cross |" in mended
    assert "are laden. Round down, here and throughout these rules. The Scouts" in mended
    assert "the higher wins. Any choice here is made by the Scouts. A tie goes to the Drovers. Half" in mended


def test_a_loose_word_of_one_sentence_is_one_question(project):
    project.write({"ford.md": FORD, "ford.rules": FORD_RULES})
    mules, sacks = [each for each in project.check("ford.rules").json["findings"] if each["code"] == "ambiguous"]
    assert (mules["subject"], sacks["subject"]) == ("mules.half", "sacks.half")
    assert "read mules.half as up\n    read spare_mules.half as up" in mules["fixes"][0]["text"]
    told = project.run("check", "ford.rules").out
    assert told.count("[ambiguous]") == 1 and re.search("The same goes for: “sacks”|and 1 more like it", told)


NEVER_OVER = """players red, blue
state gold: 0..2 = 0
action dig by red:
    gold = d2
outcome rich:
    when gold > 2
    win red
outcome poor:
    at end
    win blue
"""
LATE_FAULT = """players red, blue
state gold: 0..1 = 0
state spare: 0..1 = 1
play:
    for 1 rounds:
        gold = 1
        spare += 1
outcome rich:
    when gold == 1
    win red
outcome lucky:
    at end
    win blue
"""


def causes(project):
    findings = project.check().json["findings"]
    named = {each["id"]: f"{each['code']} {each['subject']}" for each in findings}
    return {named[each["id"]]: named[each["cause"]] for each in findings if "cause" in each}


def test_what_cannot_happen_in_a_game_that_never_ends_is_told_with_that(project):
    project.write({"a.rules": NEVER_OVER})
    assert causes(project) == dict.fromkeys(["unreachable rich", "unreachable poor"], "endless game")
    told = project.run("check", "--no-fixes").out
    assert "error[endless]" in told and "[unreachable]" not in told and "`rich` can never happen" in told
    assert "unreachable" not in [each.code for each in Settling.of(Workspace(), Path("a.rules")).questions]


def test_a_player_who_cannot_win_is_told_with_the_outcome_that_cannot_happen(project):
    project.write(
        {
            "a.rules": LATE_FAULT.replace("spare += 1", "spare = 0").replace(
                "    when gold == 1", "    at once\n    when gold > spare + 1"
            )
        }
    )
    assert causes(project) == {"cannot-win red": "unreachable rich"}


def test_to_judge_later_is_no_question_while_it_only_meets_a_known_fault(project):
    project.write({"a.rules": LATE_FAULT})
    assert "warning[ambiguous]" in project.run("check", "--no-fixes").out
    project.write({"a.rules": LATE_FAULT.replace("gold = 1", "gold = d2 - 1")})
    assert causes(project) == {"ambiguous rich.timing": "invalid-value play"}
    assert "warning" not in project.run("check", "--no-fixes").out


def test_the_ways_in_which_a_game_does_not_end_are_told_as_one(project):
    project.write({"a.rules": NO_END})
    assert {code for _, code in project.check().found()} >= {"endless", "stall"}
    told = project.run("check", "--no-fixes").out
    assert "error[endless]" in told and "[stall]" not in told and "Also: Red can keep the game going" in told
