import pytest

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=60_000)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def type_at_end(page, text):
    page.locator(".cm-content").focus()
    page.keyboard.press("Control+End")
    page.keyboard.type(text)
