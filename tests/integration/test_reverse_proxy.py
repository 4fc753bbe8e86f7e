"""The web application behind a real nginx, with HTTPS and a path prefix, as the manual shows."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlsplit

import feedparser
import pytest
from integration.link_walk import addresses_in, walk
from integration.nginx import documented_lines, free_port, running_nginx
from label_sheets import Sheet
from playwright.sync_api import expect
from samples import labelled_pages
from web_app import PASSWORD, Client, Web, said

import pagesieve
from pagesieve.app.web.access import MAX_BODY
from pagesieve.store.accounts.credentials import Credentials
from pagesieve.store.urls import MAX_LENGTH

PAGES = labelled_pages(45)
both_ways = pytest.mark.parametrize("takes_prefix_off", [False, True], ids=["passed", "taken off"])


@dataclass
class Proxied:
    """The application as visitors reach it. `url` is the public address."""

    web: Web
    url: str
    ca_file: Path

    def client(self, role=None):
        client = Client(self.url)
        client.verify = str(self.ca_file)
        if role:
            self.web.user(role)
            client.submit("/sign-in", name=role, password=PASSWORD)
        return client


@pytest.fixture
def behind_nginx(workspace, fill, start_web, tmp_path):
    fill(PAGES)
    with ExitStack() as stack:

        def start(takes_prefix_off=False, prefix="/umwelt"):
            port = free_port()
            web = start_web(f'url = "https://127.0.0.1:{port}{prefix}/"')

            upstream = urlsplit(web.url).netloc + ("/" if takes_prefix_off else "")
            lines = documented_lines().replace("127.0.0.1:8000", upstream)
            lines = lines.replace("/umwelt", prefix)
            ca_file = stack.enter_context(running_nginx(tmp_path / "nginx", port, lines))
            return Proxied(web, f"https://127.0.0.1:{port}{quote(prefix)}", ca_file)

        yield start


def sign_in(page, role):
    page.get_by_label("Name").fill(role)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("button", name="Sign out").wait_for()


@both_ways
def test_visitor_and_trainer_work_in_the_browser(workspace, behind_nginx, browse, takes_prefix_off):
    portal = behind_nginx(takes_prefix_off)
    portal.web.user("trainer")
    page = browse(portal, ignore_https_errors=True, locale="de-DE")
    answers = []
    page.on("response", lambda answer: answers.append((answer.url, answer.status)))

    page.locator("#q").press_sequentially("Hochw")
    page.get_by_role("option", name="Hochwasser").first.click()
    page.wait_for_url("**/umwelt/?*q=Hochwasser*")
    page.get_by_role("link", name="English").click()
    expect(page.locator("#q")).to_have_value("Hochwasser")
    expect(page.locator("main a[href*='.example/wasser/']").first).to_be_visible()

    page.goto("training/sets/new")
    sign_in(page, "trainer")
    assert page.url == f"{portal.url}/training/sets/new"
    cookies = {(cookie["path"], cookie["secure"]) for cookie in page.context.cookies()}
    assert cookies == {("/umwelt", True)}

    page.get_by_label("/wasser/").check()
    page.locator(".count", has_text="15 pages").wait_for()
    page.get_by_role("button", name="Save the set").click()
    page.get_by_text("Give the set a name.").wait_for()
    page.get_by_label("Name").fill("Wasser")
    page.get_by_role("button", name="Save the set").click()
    page.get_by_text("The set Wasser is saved.").wait_for()

    page.goto("training/labels")
    page.get_by_text("Labels in a spreadsheet").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download all labels").click()
    sheet = Sheet(workspace.folder / "labels.csv", download.value.path().read_bytes())
    url = PAGES[0]["url"]
    page.locator("#file").set_input_files(sheet.edit(url, relevant="no").save())
    page.get_by_role("button", name="Upload labels").click()
    page.get_by_role("button", name="Confirm the changes").click()
    page.get_by_text("Labelled differently now: 1.").wait_for()
    assert workspace.labels().on_pages([url])[url].relevant is False

    page.goto("training/use")
    page.get_by_role("button", name="See what would change").click()
    page.get_by_text("The dry run itself has changed nothing.").wait_for()

    page.get_by_role("button", name="Sign out").click()
    page.get_by_text("You are signed out.").wait_for()
    assert [url for url, _ in answers if not url.startswith(f"{portal.url}/")] == []
    refused = [answer for answer in answers if answer[1] >= 400]
    assert refused == [(f"{portal.url}/training/sets/new", 400)]


@both_ways
def test_every_link_redirect_and_asset_stays_under_the_prefix(
    workspace, behind_nginx, website, takes_prefix_off
):
    pagesieve.add_set(workspace, "wasser", urls=["/wasser/"])
    pagesieve.add_site(workspace, "stadt", [f"{website.url}/"])
    portal = behind_nginx(takes_prefix_off)
    answers = [*walk(portal.client()), *walk(portal.client("admin"))]

    assert [answer.url for answer in answers if answer.status_code >= 400] == []
    addresses = {address for answer in answers for address in addresses_in(answer)}
    on_this_machine = {address for address in addresses if "//127.0.0.1" in address[:20]}
    allowed = (f"{portal.url}/", f"{website.url}/")
    assert [address for address in on_this_machine if not address.startswith(allowed)] == []

    paths = {urlsplit(answer.url).path.removeprefix("/umwelt") for answer in answers}
    assert paths > {"/feed", "/why", "/static/base.css", "/training/sets/show", "/admin/topics"}


@both_ways
def test_feed_api_and_invitation_name_the_public_address(workspace, behind_nginx, takes_prefix_off):
    portal = behind_nginx(takes_prefix_off)
    client = portal.client()

    feed = feedparser.parse(client.get("/feed?relevant=false").content)
    assert len(feed.entries) == len(PAGES)
    assert {link.href for link in feed.feed.links} == {
        f"{portal.url}/feed?relevant=false",
        f"{portal.url}/?relevant=false",
    }

    assert client.get("/api/search").json()["total"] == len(PAGES)
    assert client.get("/api/openapi.json").status_code == 401
    assert client.get("/metrics").status_code == 401  # Although nginx asks from loopback.
    token = Credentials(workspace.database, "token").issue(portal.web.user("trainer"))
    client.headers["Authorization"] = f"Bearer {token}"
    assert client.get("/api/openapi.json").json()["servers"] == [{"url": "/umwelt"}]
    assert client.get("/api/labels/file").text.count("https://") == len(PAGES)

    invited = portal.client("admin").submit("/admin/users", name="anna", role="member")
    assert f"{portal.url}/welcome?key=" in invited.text


def test_large_uploads_and_long_addresses_get_the_applications_answer(behind_nginx):
    portal = behind_nginx()
    trainer = portal.client("trainer")

    def upload(size):
        content = f"url,relevant\n{PAGES[0]['url']},no\n".encode() + b" " * size
        return said(trainer.submit("/training/labels/upload", files={"file": content}))

    assert "1 label will change." in upload(MAX_BODY - 1000)
    for _ in range(10):  # The refusal races with the rest of the upload.
        assert "more than 8 MiB" in upload(2 * MAX_BODY)

    # As a parameter it grows, and again in the redirect to the sign-in page.
    longest_url = ("https://a.example/" + "%C3%A4/" * MAX_LENGTH)[:MAX_LENGTH]
    answer = portal.client().get("/check", params={"url": longest_url})
    assert answer.status_code == 200
    assert answer.url.startswith(f"{portal.url}/sign-in?next=")


def test_prefix_may_have_an_umlaut(behind_nginx, browse):
    portal = behind_nginx(prefix="/gewässer")
    portal.web.user("member")
    page = browse(portal, path="/saved", ignore_https_errors=True)
    sign_in(page, "member")
    assert page.url == f"{portal.url}/saved"
