"""`matchbox demo`, played in Chromium."""

import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("chrome")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PATIENCE_MS = 120_000


@pytest.fixture
def page():
    if not CHROMIUM:
        pytest.skip("Chromium is not on PATH")
    command = [sys.executable, "-m", "matchbox", "demo", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            address = demo.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            with sync_playwright() as playwright:
                page = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE).new_page()
                page.goto(address)
                yield page
        finally:
            demo.terminate()


def test_a_member_plays_moves_by_touch_and_the_agent_answers(page, tmp_path):
    channel = page.locator("#channel-timeline")

    def tap(label, then):
        channel.get_by_role("button", name=label, exact=True).click(timeout=PATIENCE_MS)
        expect(channel).to_contain_text(then, timeout=PATIENCE_MS)

    tap("Play", then="Member A to move")
    ranks = "76" if "1. " in channel.inner_text() else "23"
    for number, file in enumerate("ah", 1):
        tap(file + ranks[0], then=f"Move from {file}{ranks[0]} to")
        tap(file + ranks[1], then="Pick a piece")
        expect(channel).to_contain_text(re.compile(rf"{number}\. (\S+ )?{file}{ranks[1]}"))
    expect(channel.get_by_role("img", name="Chess board")).to_be_visible()
    assert (tmp_path / "data/demo/matchbox.db").exists()
