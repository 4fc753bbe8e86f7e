"""What the installed `crawl` does with pages and sites that came from the web application."""

import json

from websites import html, prose

import pagesieve
from pagesieve.indexer.http.private_addresses import PRIVATE


def test_stored_page_is_checked_again_and_not_doubled(
    workspace, shell, start_web, website, exported
):
    workspace.index(create=True)
    member = start_web(f'private_hosts = ["127.0.0.1:{website.port}"]').client("member")
    river = html("Fluss", prose("river"))
    website.pages = {
        "/": html("Start", "", "/fluss"),
        "/fluss": river,
        "/fluss?druck=1": river,
        "/pegel": html("Hochwasser"),
    }
    for path in ("/fluss?druck=1", "/pegel"):
        checked = member.submit("/check", "/check", url=website.url + path)
        member.submit(f"{checked.url}/store")
    assert len(exported()) == 2

    website.pages["/pegel"] = html("Niedrigwasser")
    shell("crawl", "--delay", "0")
    assert exported()[f"{website.url}/pegel"]["title"] == "Niedrigwasser"

    shell("crawl", website.url, "--delay", "0")
    assert exported().keys() == {website.url + path for path in ("/", "/fluss", "/pegel")}


def test_private_host_without_a_port_does_not_open_every_port(workspace, shell, websites, exported):
    listed = websites()
    unlisted = websites()
    with (workspace.folder / "pagesieve.toml").open("a") as settings:
        settings.write(f'[web]\nprivate_hosts = ["127.0.0.1", "127.0.0.1:{listed.port}"]\n')
    for name, website in {"listed": listed, "unlisted": unlisted}.items():
        website.pages = {"/": html(name)}
        pagesieve.add_site(workspace, name, [website.url], from_web=True)

    summary = json.loads(shell.fails_in_part("crawl", "--delay", "0", "--json"))

    assert summary["failing"] == {"unlisted": PRIVATE}
    assert summary["left_out"] == {PRIVATE: 1}
    assert not unlisted.visits
    assert exported().keys() == {f"{listed.url}/"}
