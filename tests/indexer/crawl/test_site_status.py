"""Each site's state after a crawl, on every face."""

import json
import re
import socket
import time
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from prometheus_client.parser import text_string_to_metric_families
from web_app import assert_accessible, finished, said
from websites import Answer, articles, html, moved, prose

import pagesieve
from pagesieve.app.cli.output.indexing import format_crawl
from pagesieve.indexer.crawl.plan import CrawlSummary
from pagesieve.indexer.crawl.site_health import SiteVisits
from pagesieve.store.crawl.history import KEPT, SiteCrawl, SiteHistory
from pagesieve.store.crawl.row import INDEXED, LEFT_OUT, UNREACHABLE, CrawlRow

ALERTS = Path(__file__).parents[3] / "examples" / "alerts.yml"


def answer_all(website, answer):
    website.pages = {"/robots.txt": Answer(status=404)}
    website.fallback = answer


def slow_down(website):
    pages = website.pages
    answer_all(website, lambda request: time.sleep(2.1) or pages.get(request.path, Answer("", 404)))


def break_pages(website, count):
    website.pages |= {f"/artikel/{number}": Answer(status=500) for number in range(1, count + 1)}


def lose_two_pages(website):
    del website.pages["/artikel/1"], website.pages["/artikel/2"]


def add_dead_links(website):
    website.pages["/artikel/1"] += "".join(f'<a href="/alt/{page}">alt</a>' for page in range(20))


# By site: what happens to it in the second night, and the state and cause that follow.
SECOND_NIGHT = {
    "down": (lambda website: website.close(), "failing", "connection refused"),
    "wall": (lambda website: answer_all(website, Answer(status=403)), "failing", "answered 403"),
    "half": (lambda website: break_pages(website, 4), "failing", "answered 500"),
    "slow": (slow_down, "failing", "slow: an answer takes"),
    "gone": (lambda website: answer_all(website, Answer(status=404)), "held", "answered 404"),
    "consent": (
        lambda website: answer_all(website, html("Datenschutz", prose("consent"))),
        "held",
        "many pages show one text",
    ),
    "moved": (
        lambda website: answer_all(website, moved(f"http://localhost:{website.port}/")),
        "held",
        "moved to http://localhost",
    ),
    "one-broken-page": (lambda website: break_pages(website, 1), "ok", ""),
    "dead-links": (add_dead_links, "ok", ""),
    "shrunk": (lose_two_pages, "ok", ""),
}
TROUBLED = {name: state for name, (_, state, _) in SECOND_NIGHT.items() if state != "ok"}


def samples(text):
    return [sample for family in text_string_to_metric_families(text) for sample in family.samples]


def states_in(metrics):
    return {
        sample.labels["site"]: sample.labels["state"]
        for sample in samples(metrics)
        if sample.name == "pagesieve_site_state" and sample.value
    }


def by_name(workspace):
    return {status.name: status for status in pagesieve.sites_status(workspace)}


def test_every_face_names_exactly_the_broken_sites(
    workspace, shell, websites, exported, start_web, browse
):
    sites = {name: websites() for name in SECOND_NIGHT}
    for name, website in sites.items():
        website.pages = articles(9, edition=name)
        pagesieve.add_site(workspace, name, [website.url])
    assert {status.state for status in pagesieve.sites_status(workspace)} == {"new"}
    assert pagesieve.crawl(workspace, delay=0).failure is None
    first_night = by_name(workspace)
    pages = exported()

    for name, (happen, _, _) in SECOND_NIGHT.items():
        happen(sites[name])
    crawl = shell.run("crawl", "--delay", "0")
    pagesieve.add_site(workspace, "added", ["https://www.example.org/"])

    assert crawl.returncode == 1
    assert f"(7): {', '.join(sorted(TROUBLED))}." in crawl.stderr.splitlines()[-1]
    assert "down has failed: connection refused." in crawl.stdout
    assert len(pages.keys() - exported().keys()) == 2

    lines = shell.json("sites", "status")
    states = {line["name"]: line["state"] for line in lines}
    assert list(states.values()) == 4 * ["failing"] + 3 * ["held"] + ["new"] + 3 * ["ok"]
    for name, status in by_name(workspace).items():
        _, state, cause = SECOND_NIGHT.get(name, (None, "new", ""))
        assert (status.state, status.cause[: len(cause)]) == (state, cause), name
        if name in TROUBLED:
            assert status.last_good_crawl == first_night[name].last_crawl < status.last_crawl
    shrunk = lines[8]
    assert (shrunk["name"], shrunk["pages"], shrunk["pages_change"]) == ("shrunk", 8, -2)
    assert [total["pages"] for total in shrunk["trend"]] == [10, 8]
    assert re.search(r"shrunk +ok +\d{4}-\S+ \S+ +8 +-2 ", shell("sites", "status"))

    metrics = shell("metrics")
    assert states_in(metrics) == states
    used_by_alerts = set(re.findall(r"pagesieve_\w+", ALERTS.read_text()))
    assert used_by_alerts <= {sample.name for sample in samples(metrics)}

    web = start_web()
    assert web.client().get("/metrics").status_code == 401
    assert states_in(web.api("operator").get("/metrics").text) == states
    assert states_in(start_web("public_metrics = true").client().get("/metrics").text) == states

    assert "failed or were held back: 7" in said(web.client("operator").get("/operations"))
    page = browse(web, "operator", "/operations/sites", locale="de-DE")
    assert_accessible(page)
    assert page.locator("tbody th a").all_inner_texts() == list(states)
    assert "Verbindung abgelehnt" in page.get_by_role("row", name="down").inner_text()
    assert "langsam: eine Antwort dauert 2," in page.get_by_role("row", name="slow").inner_text()

    (job, *_) = pagesieve.list_jobs(workspace)
    assert (job.action, job.state) == ("crawl", "failed")
    client = web.client("operator")
    assert "wall answered 403" in said(finished(client, client.get(f"/jobs/{job.id}")))


def test_site_is_judged_by_where_its_start_url_leads(workspace, websites):
    """Also in a crawl with --exclude, as a timer may have it."""
    names = ["front", "moved", "new-address", "removed-page", "given-up"]
    sites = {name: websites() for name in names}
    for name, website in sites.items():
        website.pages = articles(5, edition=name)
        pagesieve.add_site(workspace, name, [website.url])

    sites["front"].pages |= {"/": moved("/de/"), "/de/": Answer(status=503)}
    sites["front"].pages["/sitemap.xml"] = f"{sites['front'].url}/artikel/1"
    answer_all(sites["moved"], moved(sites["new-address"].url))
    sites["removed-page"].pages = {"/": html("Allein")}
    workspace.index(create=True)
    pagesieve.remove(workspace, sites["removed-page"].url + "/")
    sites["given-up"].pages["/artikel/5"] = Answer(status=503, headers={"Retry-After": 3600})

    summary = pagesieve.crawl(workspace, exclude=["/druck/"], delay=0, max_seconds=60)

    assert summary.failing == {
        "front": "answered 503",
        "given-up": "the server asked to come back later",
    }
    for name, status in by_name(workspace).items():
        assert status.state == ("failing" if name in summary.failing else "ok"), name


def test_crawl_from_urls_shows_in_the_status(workspace, websites, web):
    town, down = websites(), websites()
    town.pages = articles(1)
    down.close()
    pagesieve.add_site(workspace, "stadt", [town.url])

    pagesieve.crawl(workspace, [town.url, f"http://localhost:{down.port}/"], delay=0)

    states = {name: status.state for name, status in by_name(workspace).items()}
    assert states == {"localhost": "failing", "stadt": "ok"}
    assert "connection refused" in said(web.client("operator").get("/operations/sites/localhost"))

    # A mistyped URL does not stay on the list.
    SiteHistory(workspace.database, workspace.index_name).add([crawl_of(time.time(), "ok")])
    assert by_name(workspace).keys() == {"stadt"}


def test_site_from_a_bare_domain_goes_by_the_host_that_has_its_pages(
    workspace, website, monkeypatch
):
    """The website is the proxy for both hosts."""
    monkeypatch.setenv("http_proxy", website.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    website.pages["http://stadt.example/"] = moved("http://www.stadt.example/")
    website.pages["http://www.stadt.example/"] = html("Start")

    pagesieve.crawl(workspace, ["http://stadt.example/"], delay=0, max_seconds=60)

    (status,) = pagesieve.sites_status(workspace)
    assert (status.name, status.state, status.trend[0].pages) == ("www.stadt.example", "ok", 1)
    assert status.answer_seconds


def test_list_marks_a_site_that_was_taken_out_and_reaches_those_not_on_it(workspace, fill, web):
    fill([{"url": f"https://amt{number}.example/", "text": prose(number)} for number in range(30)])
    pagesieve.add_site(workspace, "stadt", ["https://stadt.example/"])
    pagesieve.remove(workspace, "stadt")
    client = web.client("operator")

    listed = said(client.get("/operations/sites"))
    assert "stadt Taken out Let it back" in listed
    assert all(f"amt{number}.example 1" in listed for number in range(30))
    assert "stadt" not in pagesieve.metrics(workspace)

    answer = client.submit("/operations/restore", back="/operations/sites", target="stadt")
    assert "stadt Waiting for a crawl" in said(answer)


def test_status_and_metrics_answer_while_solr_is_away(tmp_path, shell):
    assert "no sites" in shell.run("sites", "status").stderr
    assert not (tmp_path / ".pagesieve").exists()

    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        solr = f"http://127.0.0.1:{unused.getsockname()[1]}/solr"
        workspace = pagesieve.Workspace(tmp_path, solr=solr)
        pagesieve.add_site(workspace, "stadt", ["https://stadt.example/"])
        SiteHistory(workspace.database, "pages").add([crawl_of(1, "ok")])

        status = shell.run("sites", "status", "--json", "--solr", solr)
        assert 'pagesieve_solr_up{index="pages"} 0.0' in pagesieve.metrics(workspace)

    assert json.loads(status.stdout)["pages"] == 12
    assert "Solr does not answer" in status.stderr
    assert not pagesieve.Workspace(tmp_path).local_solr.url()


def crawl_of(night, state, answer_seconds=0.1):
    return SiteCrawl("stadt", night, state, "", 12, 3, 0, answer_seconds, "", is_named=True)


@given(st.lists(st.sampled_from(["ok", "failing", "failing", "held"]), min_size=1, max_size=40))
def test_history_keeps_the_latest_crawls_and_the_last_good_one(tmp_path_factory, states):
    workspace = pagesieve.Workspace(tmp_path_factory.getbasetemp() / "history")
    workspace.database.execute("DELETE FROM site_crawls")
    history = SiteHistory(workspace.database, "pages")
    history.add(crawl_of(night, state) for night, state in enumerate(states))

    nights = list(range(len(states)))
    good = [night for night in nights if states[night] == "ok"]
    kept = [crawl.began for crawl in history.by_site()["stadt"]]
    assert kept == sorted({*nights[-KEPT:], *good[-1:]})


@pytest.mark.parametrize(
    ("earlier", "seconds", "state"),
    [
        ([], 9, "ok"),
        ([("ok", 0.01)], 1.5, "ok"),
        ([("ok", 1)], 4, "ok"),
        ([("ok", 0.3)] + 6 * [("failing", 3)], 3, "failing"),
        ([("ok", 0.3)] + 7 * [("failing", 3)], 3, "ok"),
    ],
)
def test_site_is_slow_only_by_its_own_measure_and_only_for_a_week(earlier, seconds, state):
    visits = SiteVisits(answer_seconds=seconds)
    visits.count(CrawlRow("https://stadt.example/", "stadt", INDEXED), 5, is_on_start_server=True)
    crawls = [crawl_of(night, *crawl) for night, crawl in enumerate(earlier)]
    assert visits.judge(crawls)[0] == state


@pytest.mark.parametrize(("is_on_start_server", "state"), [(True, "failing"), (False, "ok")])
def test_new_urls_that_do_not_answer_count_only_on_the_sites_own_server(is_on_start_server, state):
    visits = SiteVisits(good=5)
    dead = CrawlRow("https://stadt.example/1", "stadt", UNREACHABLE, "unknown host")
    visits.count(dead, 20, is_on_start_server)
    assert visits.judge([])[0] == state


@pytest.mark.parametrize(
    ("state", "reason", "good", "waited_in_vain", "cause"),
    [
        (UNREACHABLE, "answered 403", 0, 0, "answered 403"),
        (UNREACHABLE, "answered 403", 1, 0, ""),
        (UNREACHABLE, "the server keeps failing", 100, 0, "the server keeps failing"),
        (LEFT_OUT, "answered 404", 0, 0, ""),
        (LEFT_OUT, "redirect", 0, 30, "timed out"),
        (LEFT_OUT, "redirect", 1, 30, ""),
    ],
)
def test_site_that_was_not_crawled_to_its_end_is_judged_by_its_new_urls(
    state, reason, good, waited_in_vain, cause
):
    visits = SiteVisits(good=good, waiting=100, waited_in_vain=waited_in_vain)
    visits.count(CrawlRow("https://stadt.example/1", "stadt", state, reason), 5, True)
    assert visits.judge([])[1] == cause


def test_crawl_with_no_site_due_says_only_that():
    assert format_crawl(CrawlSummary(not_due=["stadt"])) == "Nothing was crawled. Not due: stadt."


def test_members_dead_page_does_not_fail_a_night_in_which_no_site_is_due():
    summary = CrawlSummary(not_due=["stadt"], kept=Counter({"connection refused": 1}))
    assert summary.failure is None


def test_old_button_lets_no_loss_through_and_a_site_let_back_is_waiting(workspace, fill, web):
    fill([{"url": "https://stadt.example/", "text": prose(1), "site": "stadt"}])
    pagesieve.add_site(workspace, "stadt", ["https://stadt.example/"])
    history = SiteHistory(workspace.database, workspace.index_name)
    client = web.client("operator")

    def remove_as_seen_in(night):
        form = {"names": "stadt", "allow_removals": "true", "seen": night}
        return client.submit("/operations/sites/crawl", back="/operations/sites/stadt", **form)

    history.add([crawl_of(1, "held"), crawl_of(2, "ok"), crawl_of(3, "held")])
    assert "nothing was removed" in said(remove_as_seen_in(1))
    assert 'name="seen" value="3.0"' in client.get("/operations/sites/stadt").text
    history.add([crawl_of(4, "ok")])
    assert "nothing was removed" in said(remove_as_seen_in(4))
    assert [job for job in pagesieve.list_jobs(workspace) if job.action == "crawl"] == []

    pagesieve.remove(workspace, "stadt")
    pagesieve.restore(workspace, "stadt")
    assert by_name(workspace)["stadt"].state == "new"
