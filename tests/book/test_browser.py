"""The HTML in a real browser."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from ruleslawyer.book.report import report_html
from ruleslawyer.book.writers.html import html
from ruleslawyer.checks.run import check_scenario
from ruleslawyer.typecheck.load import load

playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")

HARBOUR = Path(__file__).parent / "harbour.rules"
WIDE = f"""
scenario "{"Long" * 30}"
"{"word" * 60}"
table wide on d6 gives {", ".join(f"column{n}" for n in range(14))}:
    1..6 -> {", ".join(["1"] * 14)}
board strip:
    map:
        "{"#" * 60}"
"""


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
        program = next(found, driver.chromium.executable_path)
        if not Path(program).exists():
            pytest.skip("There is no Chromium to open the book in.")
        launched = driver.chromium.launch(executable_path=program)
        yield launched
        launched.close()


@pytest.fixture(params=["one scenario", "several", "report"])
def page_file(request, harbour, book_of, tmp_path):
    if request.param == "report":
        scenario = load(HARBOUR, as_written=True)
        source = report_html(check_scenario(scenario), lambda _: scenario)
    else:
        more = book_of(WIDE).chapters if request.param == "several" else ()
        source = html(replace(harbour, chapters=[*harbour.chapters, *more]))
    (tmp_path / "page.html").write_text(source, encoding="utf-8")
    return tmp_path / "page.html"


@pytest.mark.slow
def test_no_errors_no_requests_no_sideways_scrolling_and_every_link_lands(browser, page_file):
    for width in (1400, 360):
        page, problems, requests = browser.new_page(viewport={"width": width, "height": 800}), [], []
        page.on("console", problems.append)
        page.on("pageerror", problems.append)
        page.on("request", requests.append)
        page.goto(page_file.as_uri())
        page.locator("summary").first.click()
        assert page.locator("details[open] > div").first.is_visible()
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        lost = "[...document.links].filter(a => !document.getElementById(decodeURIComponent(a.hash.slice(1))))"
        assert page.evaluate(f"{lost}.map(a => a.href)") == []
        assert page.locator("svg").count() > 0
        assert [request.url for request in requests] == [page_file.as_uri()]
        assert problems == []
        page.close()


@pytest.mark.slow
def test_the_contents_lead_to_their_sections(browser, harbour):
    page = browser.new_page(viewport={"width": 360, "height": 700})
    page.set_content(html(harbour))
    page.locator("nav").get_by_text("Frequently asked questions").click()
    playwright.expect(page.get_by_role("heading", name="Frequently asked questions")).to_be_in_viewport()
