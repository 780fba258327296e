"""Drives the playground in Chromium, for its tests and its picture: python -m benchmarks.playground"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, expect, sync_playwright

from benchmarks.serving import Server

_PICTURE = Path(__file__).parent.parent / "docs" / "playground.png"
_DIALOGUE = [
    ("", "Find me an ethiopian restaurant in the centre"),
    ("Of course. Which day, and for how many?", "this friday, there will be four of us"),
    ("What time suits you?", "half past seven, and one of us is vegan"),
]


@contextmanager
def chromium() -> Iterator[Browser]:
    """The one on PATH, or else Playwright's own."""
    with sync_playwright() as playwright:
        options = ["--disable-gpu", "--disable-lcd-text"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=options)


def say(page: Page, user: str, system: str = "") -> None:
    turns = page.locator(".turn")
    count = turns.count()
    page.locator("#system").fill(system)
    page.locator("#user").fill(user)
    page.keyboard.press("Enter")
    expect(turns).to_have_count(count + 1, timeout=30_000)


def main() -> None:
    with TemporaryDirectory() as folder, Server(Path(folder)) as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1200, "height": 620})
        page.goto(f"http://127.0.0.1:{server.port}/")
        page.locator("#now").fill("2027-03-10T09:00")
        for system, user in _DIALOGUE:
            say(page, user, system)
        page.screenshot(path=_PICTURE)


if __name__ == "__main__":
    main()
