"""Which sites a bare crawl visits, in what order, and how fast."""

import threading
from dataclasses import replace
from itertools import pairwise

import pytest
from websites import Answer, articles, html, prose, word

import pagesieve
from pagesieve.indexer.crawl.schedule import resting_until, rules_key
from pagesieve.store.crawl.history import SiteCrawl
from pagesieve.store.crawl.sites import Site, Sites

DAY = 24 * 3600


def add(workspace, name, url, **fields):
    Sites(workspace.database, workspace.index_name).add(Site(name, (url,), **fields))


def states(workspace):
    return {status.name: status.state for status in pagesieve.sites_status(workspace)}


def test_sites_have_their_own_delay_and_period(workspace, websites):
    town, county = websites(), websites()
    town.pages = articles(2)
    town.pages["/"] += '<a href="/archiv/">Archiv</a>'
    town.pages["/archiv/"] = html("Archiv", prose("archiv"))
    county.pages = articles(2, edition=1)
    add(workspace, "stadt", f"{town.url}/")
    add(workspace, "archiv", f"{town.url}/archiv/", every_days=30)
    add(workspace, "kreis", f"{county.url}/", every_days=7, delay=0.3)
    steps = []
    workspace.progress = steps.append

    assert pagesieve.crawl(workspace, delay=0).indexed == 7
    gaps = [later.time - earlier.time for earlier, later in pairwise(county.visits)]
    assert min(gaps) >= 0.3
    crawling = [step for step in steps if step.step == "Crawling"]
    assert crawling[-1].total >= crawling[-1].done == 7
    assert crawling[-1].subject == "archiv, kreis, stadt"

    town.visits.clear()
    county.visits.clear()
    summary = pagesieve.crawl(workspace, delay=0)
    assert (summary.not_due, summary.indexed, summary.removed) == (["archiv", "kreis"], 3, 0)
    assert not county.visits and "/archiv/" not in town.paths

    pagesieve.remove_site(workspace, "stadt")
    summary = pagesieve.crawl(workspace)
    assert (summary.fetched, summary.failure) == (0, None)
    assert states(workspace) == {"archiv": "ok", "kreis": "ok"}
    assert pagesieve.crawl(workspace, ["kreis"]).indexed == 3


WEEKLY = Site("stadt", ("https://stadt.example/",), every_days=7)
GOOD = SiteCrawl("stadt", 0, "ok", "", 10, 0, 0, 0.1, rules_key(WEEKLY), is_named=True)


def test_weekly_site_is_due_in_the_seventh_night_even_if_the_timer_is_early():
    assert 6.5 * DAY < resting_until(WEEKLY, [GOOD], pages=10) < 7 * DAY - 3600


@pytest.mark.parametrize(
    ("site", "last", "pages"),
    [
        (WEEKLY, replace(GOOD, state="failing"), 10),
        (WEEKLY, replace(GOOD, state="held"), 10),
        (WEEKLY, replace(GOOD, waiting=1), 10),
        (WEEKLY, GOOD, 0),
        (replace(WEEKLY, exclude=("/druck/",)), GOOD, 10),
        (replace(WEEKLY, render=True), GOOD, 10),
    ],
)
def test_site_is_due_at_once_if_it_is_not_known_to_be_in_order(site, last, pages):
    assert resting_until(site, [GOOD, last], pages) == 0


def test_known_pages_take_turns_with_a_backlog_of_new_urls(workspace, website, exported):
    website.pages = articles(40)
    add(workspace, "stadt", f"{website.url}/")
    pagesieve.crawl(workspace, delay=0.01, max_pages=4)
    workspace.database.execute("UPDATE crawl_urls SET fetched = fetched - ? WHERE fetched", DAY)

    website.pages["/"] = html("Start", prose("news"))
    summary = pagesieve.crawl(workspace, delay=0.01, max_pages=4)

    pages = exported()
    assert summary.waiting and len(pages) == 6
    assert pages[f"{website.url}/"]["text"] == prose("news")


def test_time_limit_starves_no_site(workspace, websites):
    """Beside the small sites stand an endless one on their host, and five whose pages hang."""
    shared = websites()
    shared.fallback = lambda request: html(
        word(len(request.path)),
        prose(request.path),
        *(f"{request.path}{number}" for number in range(9) if request.path.startswith("/a/")),
    )
    shared.pages["/robots.txt"] = Answer(status=404)
    add(workspace, "a-endless", f"{shared.url}/a/", delay=0.5)
    for number in range(20):
        add(workspace, f"small-{number}", f"{shared.url}/small-{number}/")

    over = threading.Event()
    for number in range(5):
        hanging = websites()
        hanging.pages = {"/robots.txt": Answer(status=404), "/sitemap.xml": Answer(status=404)}
        hanging.fallback = lambda request: over.wait(60) and ""
        starts = tuple(f"{hanging.url}/{page}" for page in range(16))
        Sites(workspace.database, workspace.index_name).add(Site(f"hangs-{number}", starts))

    try:
        for _ in range(6):
            summary = pagesieve.crawl(workspace, delay=0, max_seconds=7)
            if "new" not in states(workspace).values():
                break
    finally:
        over.set()

    assert summary.waiting
    for name, state in states(workspace).items():
        assert state == ("failing" if name.startswith("hangs") else "ok"), name
