import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

PAGES = [
    ("Hochwasser <script>alert(1)</script>", "Das Hochwasser <img src=x> am Fluss.", True, ["wasser"]),
    ("Fluglärm", "Lärm stört auch bei Hochwasser.", True, ["laermerschuetterung"]),
    ("Hundesteuer", "Die Steuer gilt auch bei Hochwasser.", False, []),
]


@pytest.fixture
def portal(shell, fill):
    fill(
        {"url": f"https://a.example/{n}", "title": title, "text": text, "relevant": relevant}
        | {"topics": topics, "pinned": True}
        for n, (title, text, relevant, topics) in enumerate(PAGES)
    )
    with shell.start("serve", "--port", "0", "--json") as server:
        yield json.loads(server.stdout.readline())["url"]
        server.terminate()


@pytest.fixture
def page():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not program:
        pytest.skip("No Chromium or Chrome is on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program).new_page()


def test_visitor_searches_switches_and_filters(portal, page):
    page.goto(portal)
    page.get_by_role("searchbox").fill("hochwasser")
    page.get_by_role("button", name="Suchen").click()
    expect(page.locator("article")).to_have_count(2)
    expect(page.locator("mark").first).to_have_text("Hochwasser")
    expect(page.locator("article").first).to_contain_text("<script>alert(1)</script>")
    expect(page.locator("article img, article script")).to_have_count(0)

    page.get_by_label("Nur umweltrelevante Seiten").uncheck()
    page.get_by_role("button", name="Suchen").click()
    expect(page.locator("article")).to_have_count(3)

    page.get_by_role("link", name="Lärm und Erschütterungen").click()
    expect(page.locator("article h3")).to_have_text(["Fluglärm"])


def test_busy_port_is_one_line(portal, shell):
    assert "Choose another --port" in shell.fails("serve", "--port", portal.rstrip("/").rpartition(":")[2])
