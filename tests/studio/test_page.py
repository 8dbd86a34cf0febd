"""The studio as a designer uses it, in Chromium."""

import re
from pathlib import Path

import docx
import pytest

from ruleslawyer.service.bundled import starter
from tests.studio.driving import expect, press, type_at_end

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
SENTRY = f"""{INCHES}piece sentry of watch in point(15, 5):
    faces
piece hut in point(10, 5):
    shape 4 by 2
    blocks sight
zone lane: edge_distance(it, west) <= 3
"""
CORNERS = """players fox, hound
type Kind = grass | earth
board yard:
    map:
        "e#"
        "##"
    legend "e" as earth
setup den:
    choose hole: tile by fox
    require kind(hole) == earth
    choose bolt: tile by fox
    require next_to(hole, bolt)
"""


def test_the_first_page_drafts_pasted_and_dropped_text_and_copies_starters(page, serve, folder):
    page.goto(serve().studio.address)
    expect(page.get_by_role("group", name="The Heist")).to_be_visible()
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


def test_other_cards_stay_up_after_a_ruling(page, opening):
    opening(GAPPED + "table spare on d6:\n    1..5 -> 0\n")
    expect(page.locator(".rulings")).to_have_count(2)
    expect(page.locator(".waiting:visible")).to_have_count(0)
    page.route("**/job/check", lambda route: None)  # The next check never answers.
    page.locator(".card", has_text="spare").locator(".ruling").first.click()
    expect(page.locator(".cards:not([inert]) .card.error")).to_contain_text("from the last check")
    page.unroute("**/job/check")
    page.locator(".ruling").first.click()
    expect(page.locator(".in-force")).to_contain_text("Rulings in force: 2")
    expect(page.locator(".card.error")).to_have_count(0)


def test_a_case_is_stepped_through_and_played_on(page, opening):
    opening(CHASE)
    page.locator(".card.warning", has_text="half").get_by_role("button", name="See the case").click()
    expect(page.locator(".sides section .table")).to_have_count(2)
    first = page.locator(".sides section").first
    expect(first.locator(".chip.changed")).to_contain_text("runner")
    assert len(set(page.locator(".ending").all_inner_texts())) == 2
    page.get_by_label("Step", exact=True).press("Home")
    expect(first.locator(".area", has_text="Den")).to_contain_text("runner")
    press(page, "Next")
    first.get_by_role("button", name="Play from here").click()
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


def test_setting_up_is_left_to_chance_and_taken_back_in_one_step(page, opening):
    opening(starter("loot", "carry-loot"))
    press(page, "Play")
    press(page, "Set up at random")
    expect(page.locator(".moment")).to_contain_text("Round 1")
    expect(page.locator(".area", has_text="Woods").locator(".chip")).to_have_count(3)
    press(page, "Undo")
    expect(page.locator(".moment")).to_have_text("Setting up")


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
    expect(page.locator(".reach")).to_be_visible()
    inch = cloth.bounding_box()["width"] / 20
    cloth.click(position={"x": 18 * inch, "y": 5 * inch})
    expect(page.locator(".trouble:visible")).to_contain_text("do not allow that at (18, 5)")
    cloth.click(position={"x": 7 * inch, "y": 3 * inch})
    expect(page.locator(".log")).to_contain_text("(7, 7)")
    expect(page.locator(".trail")).to_have_count(1)
    press(page, "Zoom in")
    expect(page.locator(".grid text.below").last).not_to_have_text("20″")
    box = page.locator(".token circle").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 1.5, box["y"] + box["height"] / 2)
    expect(page.locator(".readout")).to_have_text("(8, 7)")
    page.get_by_label("Point").fill("7.25 6")
    page.keyboard.press("Enter")
    expect(page.locator(".log")).to_contain_text("(7.25, 6)")


def test_two_meanings_of_a_distance_are_drawn_on_the_table(page, opening):
    opening(SENTRY.replace("distance(thief, p) <= 4", "within(thief, p, 4)"))
    page.locator(".card", has_text="within").get_by_role("button", name="See the case").click()
    expect(page.locator(".sides .field")).to_have_count(2)
    for side in page.locator(".sides section").all():
        expect(side.locator(".measure.distance")).to_have_text("4″")
        expect(side.locator(".pin.barred" if "may not" in side.inner_text() else ".pin.allowed")).to_have_count(1)


def test_a_table_shows_its_zones_facing_and_the_sight_line_of_a_claim(page, opening):
    opening(SENTRY + "never spotted: sees(sentry, thief) and in_arc(sentry, thief, 90)\n")
    page.locator(".card", has_text="spotted").get_by_role("button", name="See the case").click()
    expect(page.locator(".zone")).to_have_text("Lane")
    expect(page.locator(".terrain text")).to_have_text("hut")
    expect(page.locator(".measure.sight")).to_have_text("in sight")
    expect(page.locator(".measure.arc")).to_have_text("90°")
    expect(page.locator(".token title", has_text="sentry")).to_contain_text("facing north")
    expect(page.locator(".facing")).to_have_attribute("transform", re.compile(r"rotate\(-90\)"))


def test_a_choice_that_one_meaning_bars_is_marked_on_the_board(page, opening):
    opening(CORNERS)
    page.locator(".card", has_text="corner").get_by_role("button", name="See the case").click()
    expect(page.locator(".sides .board")).to_have_count(2)
    expect(page.locator(".tile.allowed text")).to_have_text("B2")
    expect(page.locator(".tile.barred text")).to_have_text("B2")
    page.locator(".panel:visible .ruling").first.click()
    expect(page.locator(".in-force")).to_contain_text("Rulings in force: 1")
    expect(page.locator(".summary")).to_be_visible()
    expect(page.locator(".card", has_text="corner")).to_have_count(0)


def test_an_example_opens_without_its_rulings_or_with_them(page, serve, folder):
    def open_example(how):
        page.locator(".brand").click()
        page.get_by_role("group", name="The Last Ferry").get_by_role("button", name=how).click()

    page.goto(serve().studio.address)
    open_example("Without rulings")
    for question in ("ferry leave", "riverbank"):
        page.locator(".card", has_text=question).locator(".ruling").first.click()
    expect(page.locator(".in-force")).to_contain_text("Rulings in force: 2")
    open_example("With rulings")
    expect(page.locator(".summary")).to_contain_text("No faults found")
    open_example("With rulings")
    page.get_by_label("As written").check()
    page.reload()
    expect(page.locator(".card", has_text="ferry leave").locator(".ruled")).to_contain_text("at the end of turn 6")
    press(page, "Check with the rulings")
    expect(page.locator(".summary")).to_contain_text("No faults found")
    assert {path.name for path in folder.glob("l*")} == {"last-ferry", "last-ferry-unsettled"}


def test_fields_and_locals_are_completed_and_a_roll_shows_its_odds(page, opening):
    opening(
        'scenario "🎲"\nodds hit: 2d6 >= 7\nplayers a, b\nareas yard\npiece spy of a in yard:\n    wounds: 0..2 = 0\n'
    )
    page.locator(".cm-line", has_text="odds hit").locator(".token-number").first.hover()
    expect(page.locator(".hover")).to_contain_text("58.3%")
    type_at_end(page, "action hurt(amount: 1..2) by b:\n    spy.")
    offered = page.locator(".cm-tooltip-autocomplete .cm-completionLabel")
    expect(offered).to_have_text(["owner", "place", "wounds", "x", "y"])
    page.keyboard.type("wounds += amo")
    expect(offered.first).to_have_text("amount")
    offered.first.click()
    expect(page.locator(".cm-activeLine")).to_contain_text("spy.wounds += amount")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_panel_fits_a_tablet_and_is_reached_by_keyboard(page, opening, scheme):
    page.set_viewport_size({"width": 768, "height": 1024})
    page.emulate_media(color_scheme=scheme)
    opening(CHASE)
    expect(page.locator(".summary")).to_be_visible()
    page.locator(".card.warning", has_text="half").get_by_role("button", name="See the case").press("Enter")
    expect(page.locator(".sides")).to_be_visible()
    page.locator(".cm-content").focus()
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    for shown in (".card", ".sides .table", ".game .table", ".chart", "iframe"):
        page.keyboard.press("Enter")
        expect(page.locator(shown).first).to_be_visible()
        assert page.evaluate(
            "[document.body, ...document.querySelectorAll('.panel')].every(x => x.scrollWidth <= x.clientWidth)"
        )
        page.keyboard.press("Tab")
    red = int(re.findall(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0])
    assert (red < 64) == (scheme == "dark")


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
