"""Each safety rule as a user meets it, in Chromium, against a studio that the test starts."""

import os
import re
import signal
from urllib.parse import urlsplit

import pytest

from ruleslawyer import limits
from ruleslawyer.service.bundled import starter
from tests.studio.driving import expect, press, type_at_end

pytestmark = pytest.mark.slow

GAPPED = starter("hunt").replace("    4    -> 1\n", "")


def drop(page, name, size):
    files = """([name, size]) => {
        const dropped = new DataTransfer();
        dropped.items.add(new File([new Uint8Array(size).fill(97)], name));
        return dropped;
    }"""
    page.dispatch_event(".start", "drop", {"dataTransfer": page.evaluate_handle(files, [name, size])})


def test_the_page_asks_nothing_of_any_address_but_the_one_on_loopback(page, opening):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    server = opening(GAPPED)
    expect(page.locator(".ruling").first).to_be_visible()
    press(page, "Book")
    expect(page.frame_locator("iframe").locator("h1")).to_be_visible()
    assert server.socket.getsockname()[0] == urlsplit(page.url).hostname == "127.0.0.1"
    assert all(url.startswith((server.studio.address, "data:")) for url in asked)


def test_an_address_without_the_token_or_with_an_old_one_opens_nothing(page, opening, serve, folder):
    server = opening("const a = 1\n")
    old, port = server.studio.address, server.socket.getsockname()[1]
    type_at_end(page, "# mine")
    serve(port)
    press(page, "Save")
    expect(page.locator(".notice")).to_contain_text("Open the whole address")
    assert (folder / "a.rules").read_text() == "const a = 1\n"
    for address in (f"http://127.0.0.1:{port}/", f"{old}file?name=a.rules"):
        assert page.goto(address).status == 403
        expect(page.locator("body")).to_contain_text("Open the whole address")


def test_another_host_name_and_another_origin_are_refused(page, serve, folder):
    """The browser is told that every name in `localhost` is 127.0.0.1, so both reach this studio."""
    address = serve().studio.address
    assert page.goto(address.replace("127.0.0.1", "other.localhost")).status == 403
    expect(page.locator("body")).to_contain_text("only at the address that it printed")
    elsewhere = address.replace("127.0.0.1", "localhost")
    form = f"<form method=post action='{address}document?name=a.md'><input name=a value=b><button>Send</button></form>"
    page.route(elsewhere, lambda route: route.fulfill(body=form, content_type="text/html"))
    page.goto(elsewhere)
    press(page, "Send")
    expect(page.locator("body")).to_contain_text("answers only its own page")
    assert not list(folder.iterdir())


def test_nothing_outside_the_folder_is_opened_or_written(page, opening, folder):
    (folder.parent / ".git").mkdir()  # So the commands would read the whole project.
    (folder.parent / "private.rules").write_text("const private = 1\n")
    (folder / "link.rules").symlink_to(folder.parent / "private.rules")
    address = opening('use "../private.rules"\n').studio.address
    expect(page.locator(".card")).to_contain_text("outside the folder")
    for name in ("../private.rules", "link.rules"):
        page.goto(f"{address}#file={name}")
        expect(page.locator(".trouble")).to_contain_text(f"{name}: This lies outside the folder")
    expect(page.get_by_role("button", name="link.rules")).to_have_count(0)
    drop(page, "../up.md", 5)
    expect(page.locator(".cm-content")).to_be_visible()
    assert (folder / "up.md").read_text() == "aaaaa"
    assert {path.name for path in folder.parent.iterdir()} == {".git", "opened", "private.rules"}


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_save_keeps_the_encoding_and_the_line_ends(page, serve, folder, encoding):
    text = "# The “café” is déjà vu, and the rôle is naïve.\r\nconst a = 1\r\n"
    (folder / "a.rules").write_bytes(text.encode(encoding))
    page.goto(f"{serve().studio.address}#file=a.rules")
    type_at_end(page, "# Été\n")
    press(page, "Save")
    expect(page.get_by_role("button", name="Saved")).to_be_visible()
    assert (folder / "a.rules").read_bytes() == f"{text}# Été\r\n".encode(encoding)


def test_a_save_that_fails_leaves_the_file_whole_and_the_typing_there(page, opening, folder, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    opening("const a = 1\n")
    with page.expect_response(lambda answer: "# mine" in (answer.request.post_data or "") and "unsaved" in answer.url):
        type_at_end(page, "# mine")
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        press(page, "Save")
        expect(page.locator(".notice")).to_contain_text(re.compile("Not saved.*No space left"))
    assert [path.read_text() for path in folder.iterdir() if path.is_file()] == ["const a = 1\n"]
    press(page, "Save")
    expect(page.get_by_role("button", name="Saved")).to_be_visible()
    assert (folder / "a.rules").read_text() == "const a = 1\n# mine"


def test_what_is_too_large_is_refused_with_its_limit(page, serve, folder, monkeypatch):
    monkeypatch.setattr(limits, "PROSE_FILE_BYTES", 1_000_000)
    (folder / "big.rules").write_text("#" * (limits.RULES_FILE_BYTES + 1))
    page.goto(f"{serve().studio.address}#file=big.rules")
    expect(page.locator(".trouble")).to_contain_text("limit of 2 MB")
    drop(page, "big.md", 1_000_001)
    expect(page.locator(".start .trouble")).to_contain_text("limit of 1 MB")
    assert [path.name for path in folder.iterdir()] == ["big.rules"]


def test_a_check_that_hangs_is_stopped_and_the_page_goes_on(page, opening):
    children = opening(GAPPED).studio.children
    expect(page.locator(".ruling").first).to_be_visible()
    expect(page.locator(".waiting:visible")).to_have_count(0)
    hung = children.by_job["check"].process
    os.kill(hung.pid, signal.SIGSTOP)
    children.seconds = 4
    type_at_end(page, "#")
    expect(page.locator(".trouble:visible")).to_contain_text("so it was stopped")
    hung.join(30)
    assert hung.exitcode is not None
    children.seconds = 120
    press(page, "Check again")
    expect(page.locator(".card").first).to_contain_text("Gap")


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
    page.get_by_role("group", name="The Heist").get_by_role("button", name="Without rulings").click()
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
