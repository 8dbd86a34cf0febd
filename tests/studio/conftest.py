import shutil
import threading

import pytest

from ruleslawyer.studio.server import Server

QUIET = """--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update
    --disable-sync"""
ONLY_LOOPBACK = "--host-resolver-rules=MAP *localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "opened").mkdir()
    return tmp_path / "opened"


@pytest.fixture
def serve(folder):
    """Starts a studio on the folder, and first stops the one before it."""
    running = []

    def stop():
        while running:
            server, thread = running.pop()
            server.stop()
            thread.join()

    def start(port=0):
        stop()
        server = Server(folder, port)
        running.append((server, thread := threading.Thread(target=server.run, daemon=True)))
        thread.start()
        return server

    start.stop = stop
    yield start
    stop()


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("There is no Chromium to open the studio in.")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        launched = driver.chromium.launch(executable_path=program, args=[*QUIET.split(), ONLY_LOOPBACK])
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    """Any script error fails the test."""
    context = browser.new_context(viewport={"width": 1440, "height": 900})
    context.set_default_timeout(60_000)
    opened, errors = context.new_page(), []
    opened.on("pageerror", lambda error: errors.append(error))
    yield opened
    context.close()
    assert not errors


@pytest.fixture
def opening(page, serve, folder):
    def opened(rules, **others):
        for name, text in {"a.rules": rules, **others}.items():
            (folder / name).write_text(text, encoding="utf-8")
        server = serve()
        page.goto(f"{server.studio.address}#file=a.rules")
        return server

    return opened
