"""The studio as a designer uses it, in Chromium."""

import re
from pathlib import Path

import docx
import pytest

from ruleslawyer.service.bundled import starter

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=60_000)
pytestmark = pytest.mark.slow

TEXT = "# Raid\n\nThe toll is 2 coins. Roll a die for the weather. Nobody may swim.\n"
CITING = """scenario "Raid 🎲🎲"
source "raid.md"
section "Raid"
const toll = 2                @1
table weather on d6:          @2
    1..3 -> toll
    4..6 -> 0
ruling dearer:
    reword @3 "Nobody may wade."
"""
GAPPED = starter("hunt").replace("    4    -> 1\n", "")
CHASE = """scenario "Chase"
players fox, hound
areas den, wood, road
piece runner of fox in den
piece dog of hound in road
state steps_made: 0..3 = 0
action run(a: Area) by fox:
    when steps_made < 3 and a != runner.place
    move runner to a
    steps_made += 1
outcome caught:
    when steps_made == half(5)
    win hound
outcome away:
    when steps_made == 3
    win fox
"""
SECRET = """players smuggler, warden
state landing: 0..3 = 0 known to smuggler
play:
    choose cove: 1..3 by smuggler secretly
    landing = cove
    choose guess: 1..3 by warden
outcome over:
    at end
    win smuggler
"""
INCHES = """players gang, watch
field 20 by 10
piece thief of gang in point(5, 5):
    base 1
action sneak(p: point) by gang:
    when distance(thief, p) <= 4
    move thief to p
"""


@pytest.fixture
def opening(page, serve, folder):
    def opened(rules, **others):
        for name, text in {"a.rules": rules, **others}.items():
            (folder / name).write_text(text, encoding="utf-8")
        server = serve()
        page.goto(f"{server.studio.address}#file=a.rules")
        return server

    return opened


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def type_at_end(page, text):
    page.locator(".cm-content").focus()
    page.keyboard.press("Control+End")
    page.keyboard.type(text)


def test_the_first_page_drafts_pasted_and_dropped_text_and_copies_starters(page, serve, folder):
    page.goto(serve().studio.address)
    expect(page.get_by_role("button", name="The Heist")).to_be_visible()
    page.get_by_label("Your scenario's text").fill(
        "# Raid\n\n| D6 | Result |\n|---|---|\n| 1-3 | Rain |\n| 5-6 | Sun |\n"
    )
    press(page, "Check and draft")
    expect(page.locator(".cm-content")).to_contain_text('source "scenario.md"')
    expect(page.locator(".card").first).to_contain_text("Gap")
    page.locator(".brand").click()
    dropped = page.evaluate_handle(
        "text => { const d = new DataTransfer(); d.items.add(new File([text], 'My Raid.md')); return d }", TEXT
    )
    page.dispatch_event(".start", "drop", {"dataTransfer": dropped})
    expect(page.locator(".prose")).to_contain_text("Nobody may swim.")
    page.locator(".brand").click()
    press(page, "Plain")
    expect(page.locator(".cm-content")).to_contain_text("players seeker, keeper")
    assert {"scenario.rules", "My-Raid.md", "My-Raid.rules", "plain.rules"} <= {x.name for x in folder.iterdir()}


def test_sentences_and_rules_are_tied_and_the_editor_helps(page, opening):
    opening(CITING, **{"raid.md": TEXT})
    page.get_by_role("button", name="The toll is 2 coins.").press("Enter")
    expect(page.locator(".cm-activeLine")).to_contain_text("const toll")
    page.locator(".cm-line", has_text="4..6").click()
    expect(page.locator(".sentence.lit")).to_contain_text("Roll a die")
    expect(page.locator(".token-keyword", has_text="table")).to_be_visible()
    page.locator(".cm-line", has_text="const toll").hover(position={"x": 68, "y": 10})
    expect(page.locator(".hover")).to_contain_text("The toll is 2 coins.")
    type_at_end(page, "const fee = tol")
    expect(page.locator(".cm-tooltip-autocomplete")).to_contain_text("toll")
    expect(page.locator(".cm-lintRange-error")).to_have_text("tol")


def test_a_sentence_that_no_rule_covers_shows(page, opening):
    opening(CITING.partition("ruling")[0], **{"raid.md": TEXT})
    expect(page.locator(".sentence.open")).to_have_text("3Nobody may swim.")


def test_a_ready_ruling_is_applied_undone_and_saved(page, opening, folder):
    opening(GAPPED)
    page.locator(".ruling").first.click()
    expect(page.locator(".summary")).to_contain_text("No faults found")
    press(page, "Undo")
    page.locator(".ruling").first.click()
    page.keyboard.press("Control+s")
    expect(page.get_by_role("button", name="Saved")).to_be_visible()
    saved = (folder / "a.rules").read_text()
    assert saved.startswith(GAPPED)
    assert len(re.findall("^ruling ", saved, re.MULTILINE)) == 1


def test_a_case_is_stepped_through_and_played_on(page, opening):
    opening(CHASE)
    page.locator(".card", has_text="half").get_by_role("button", name="See the case").click()
    expect(page.locator(".sides section")).to_have_count(2)
    expect(page.locator(".chip.changed")).to_contain_text("runner")
    page.get_by_label("Step", exact=True).press("Home")
    expect(page.locator(".area", has_text="Den")).to_contain_text("runner")
    press(page, "Next")
    press(page, "Play from here")
    expect(page.locator(".facts:visible")).to_have_text("Steps made1")


def test_a_game_is_played_by_clicking_with_undo_or_against_chance(page, opening):
    opening(CHASE)
    press(page, "Play")
    page.get_by_label("wood", exact=True).click()
    expect(page.locator(".area", has_text="Wood")).to_contain_text("runner")
    press(page, "Undo")
    expect(page.locator(".area", has_text="Den")).to_contain_text("runner")
    page.get_by_label("You play").select_option("hound")
    expect(page.locator(".ending")).to_be_visible()


def test_each_player_sees_only_their_own_secrets(page, opening):
    opening(SECRET)
    press(page, "Play")
    expect(page.locator(".facts")).to_contain_text("Landing")
    page.locator(".moves button").last.click()
    press(page, "Show it")
    expect(page.get_by_text("As warden sees it.")).to_be_visible()
    expect(page.locator(".log")).to_contain_text("in secret")
    assert "3" not in page.locator(".log").inner_text()
    expect(page.locator(".facts")).to_have_count(0)


def test_a_piece_goes_to_the_point_that_is_clicked(page, opening):
    opening(INCHES)
    press(page, "Play")
    cloth = page.locator(".cloth")
    expect(cloth).to_be_visible()
    inch = cloth.bounding_box()["width"] / 20
    cloth.click(position={"x": 18 * inch, "y": 5 * inch})
    expect(page.locator(".trouble:visible")).to_contain_text("do not allow that at (18, 5)")
    cloth.click(position={"x": 7 * inch, "y": 3 * inch})
    expect(page.locator(".log")).to_contain_text("(7, 7)")


def test_odds_follow_the_params_beside_them(page, opening):
    opening("param needed: 2..6\nodds hit: d6 >= needed\n")
    press(page, "Odds")
    expect(page.locator(".chart tr").first).to_contain_text("83.3%")
    page.get_by_label("Needed").select_option("6")
    expect(page.locator(".chart tr").first).to_contain_text("16.7%")


def test_the_book_the_card_and_the_mended_text_are_previewed_and_downloaded(page, opening):
    def downloaded(control):
        with page.expect_download() as download:
            control.click()
        return Path(download.value.path()).read_bytes()

    opening(CITING, **{"raid.md": TEXT})
    press(page, "Book")
    expect(page.frame_locator("iframe").locator("h1")).to_contain_text("Raid")
    assert downloaded(page.get_by_role("button", name="Download as PDF")).startswith(b"%PDF")
    page.get_by_label("Show").select_option("card")
    assert b"Raid" in downloaded(page.get_by_role("link", name="Download a-card.html"))
    page.get_by_label("Show").select_option("raid.md")
    expect(page.locator(".preview")).to_contain_text("Nobody may wade.")
    assert downloaded(page.get_by_role("link", name="Download raid-mended.md")).decode() == TEXT.replace("swim", "wade")


def test_markup_in_a_file_stays_text_and_the_policy_stops_scripts(page, opening):
    markup = "<b id=bold>loud</b>"
    opening(GAPPED.replace("What a bold search turns up.", markup))
    expect(page.locator(".prose")).to_contain_text(markup)
    press(page, "Book")
    expect(page.frame_locator("iframe").locator("body")).to_contain_text(markup)
    assert not any(frame.locator("#bold").count() for frame in page.frames)
    page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")
    assert page.evaluate("window.ran") is None


def test_typing_outlasts_a_reload_and_a_restart(page, opening, serve, folder):
    opening("const a = 1\n")
    with page.expect_response(lambda answer: "# first" in (answer.request.post_data or "") and "unsaved" in answer.url):
        type_at_end(page, "# first")
    page.reload()
    expect(page.locator(".cm-content")).to_contain_text("# first")
    server = serve()  # On another port, where the browser has stored nothing.
    port = server.socket.getsockname()[1]
    page.goto(f"{server.studio.address}#file=a.rules")
    expect(page.locator(".cm-content")).to_contain_text("# first")
    serve.stop()
    type_at_end(page, ", then with no server")
    expect(page.locator(".notice")).to_contain_text("not answering")
    page.goto(f"{serve(port).studio.address}#file=a.rules")
    expect(page.locator(".cm-content")).to_contain_text("# first, then with no server")
    assert (folder / "a.rules").read_text() == "const a = 1\n"


def test_a_file_that_changed_on_disk_is_not_overwritten_unasked(page, opening, folder):
    opening("const a = 1\n")
    type_at_end(page, "# mine")
    (folder / "a.rules").write_text("const theirs = 2\n")
    press(page, "Save")
    expect(page.locator(".notice")).to_contain_text("changed on disk")
    assert (folder / "a.rules").read_text() == "const theirs = 2\n"
    press(page, "Overwrite it with mine")
    expect(page.get_by_role("button", name="Saved")).to_be_visible()
    assert (folder / "a.rules").read_text() == "const a = 1\n# mine"


def test_an_edit_kills_the_old_check_and_the_page_outlives_one_that_dies(page, serve):
    server = serve()
    page.goto(server.studio.address)
    press(page, "The Heist")
    expect(page.locator(".card").first).to_be_visible()
    first = server.studio.children.by_job["check"].process
    type_at_end(page, "#")
    first.join(30)
    assert first.exitcode is not None
    expect(page.locator(".cards:not([inert]) .card").first).to_be_visible()
    server.studio.children.by_job["check"].process.kill()
    expect(page.locator(".trouble:visible")).to_contain_text("stopped unexpectedly")
    press(page, "Check again")
    expect(page.locator(".waiting:visible").first).to_contain_text("Checking")


def test_a_word_file_is_shown_and_drafted(page, serve, folder):
    document = docx.Document()
    document.add_heading("Raid")
    document.add_paragraph("The toll is 2 coins.")
    document.save(folder / "raid.docx")
    page.goto(serve().studio.address)
    press(page, "raid.docx")
    expect(page.locator(".prose")).to_contain_text("The toll is 2 coins.")
    press(page, "Draft rules from this text")
    expect(page.locator(".cm-content")).to_contain_text('source "raid.docx"')
