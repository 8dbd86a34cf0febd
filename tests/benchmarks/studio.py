"""How soon the studio answers an edit to The Heist, beside importing the libraries that any checker needs.

Times are seconds on Chromium's clock, from the edit to the mark or the card in the page, and the best of five. The
error is typed while the check of the edit before is still running.
"""

import shutil
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from ruleslawyer.studio.server import Server
from tests.studio.conftest import ONLY_LOOPBACK, QUIET

RUNS = 5
MARK = ".cm-activeLine :is(.cm-lintRange-error, .cm-lintPoint-error)"
CARD = ".cards:not([inert]) .card"
QUESTION = f"{CARD} .controls button"
WATCH = """selectors => {
    window.seconds = new Promise(done => addEventListener("keydown", ({timeStamp}) => {
        const times = selectors.map(() => 0);
        const observer = new MutationObserver(() => {
            selectors.forEach((selector, at) => {
                if (document.querySelector(selector)) times[at] ||= (performance.now() - timeStamp) / 1000;
            });
            if (times.every(Boolean)) done(times, observer.disconnect());
        });
        observer.observe(document.body, {subtree: true, childList: true, attributes: true});
    }, {once: true, capture: true}));
}"""


def importing():
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", "import lark, z3, networkx"], check=True)
    return time.perf_counter() - began


def measured(page, address):
    def after(key, *selectors):
        page.evaluate(WATCH, selectors)
        page.keyboard.press(key)
        return page.evaluate("window.seconds")

    page.goto(address)
    page.get_by_role("group", name="The Heist").get_by_role("button", name="Without rulings").click()
    page.locator(".cm-content").focus()
    page.keyboard.press("Control+End")
    page.keyboard.insert_text("const typed = 1 +")
    page.wait_for_selector(MARK)
    for _ in range(RUNS):
        time.sleep(1)  # For the check that was stopped to be gone.
        base = importing()
        found = after("2", CARD, QUESTION)
        yield base, *after("Backspace", MARK), *found


def main():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))))
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        server = Server(Path(folder), 0)
        (thread := threading.Thread(target=server.run)).start()
        try:
            page = driver.chromium.launch(executable_path=program, args=[*QUIET.split(), ONLY_LOOPBACK]).new_page()
            page.set_default_timeout(120_000)
            runs = list(measured(page, server.studio.address))
        finally:
            server.stop()
            thread.join()
    base, error, first, finding = map(min, zip(*runs, strict=True))
    print(f"importing lark, z3 and networkx: {base:.2f} s")
    print(f"a typing error is marked: {error:.2f} s, {error / base:.1f}×")
    print(f"the first finding: {first:.2f} s, {first / base:.1f}×")
    print(f"the first finding about the rules: {finding:.2f} s, {finding / base:.1f}×")


if __name__ == "__main__":
    main()
