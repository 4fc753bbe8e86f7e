"""The list of jobs and a job's page, for jobs that the browser has not started."""

import re

from web_app import assert_accessible, said

import pagesieve
from pagesieve import Progress
from pagesieve.app.actions.recorded import recorded
from pagesieve.indexer.crawl.plan import CrawlSummary
from pagesieve.store.jobs import Jobs


@recorded
def crawl(workspace, urls=(), failing=()):
    """Leaves the row that a crawl would."""
    return CrawlSummary(indexed=4321, failing=dict.fromkeys(failing, "timed out"))


def test_crawl_with_a_failed_site_is_failed_and_shows_its_result(web):
    summary = crawl(web.workspace, ["town", "county"], failing=["county"])

    page = said(web.client("operator").get("/jobs/1"))
    assert "Failed" in page
    assert "Not all of it worked" in page
    assert "4,321" in page
    job = web.api("operator").get("/api/jobs/1").json()
    assert job["error"] == str(summary.failure)
    assert job["result"]["failing"] == {"county": "timed out"}
    assert web.client("trainer").get("/jobs/1").status_code == 403


def test_every_kept_job_can_be_reached(web):
    for _ in range(101):
        crawl(web.workspace)

    client = web.client("operator")
    first = client.get("/jobs").text
    older = client.get(re.search(r'href="([^"]+)" rel="next"', first)[1]).text
    ids = re.findall(r'href="/jobs/(\d+)"', first + older)
    assert ids == [str(id) for id in range(101, 0, -1)]
    assert 'rel="next"' not in older


def test_pages_name_the_sites_and_work_by_keyboard_on_a_phone(web, browse):
    crawl(web.workspace, ["town", "<b>county</b>", "c", "d", "e"], failing=["town"])
    crawl(web.workspace, ["https://example.org/" + "umwelt" * 20])
    jobs = Jobs(web.workspace.database, web.workspace.index_name)
    jobs.end(jobs.add("watch", {}, user="cron", origin="script", started=1e9), "done")
    running = jobs.add("crawl", {}, user="ada", origin="terminal", started=1e9)
    jobs.report(running, Progress("Crawling", 6, 40, subject="town, <i>village</i>"))

    with jobs.hold(running):
        phone = {"width": 360, "height": 740}
        page = browse(web, "operator", "/jobs", viewport=phone, locale="de-DE")
        assert "town, <b>county</b>, c (+2)" in page.inner_text("table")
        assert "Zeitplan oder Skript (cron)" in page.inner_text("table")
        assert_accessible(page)
        assert page.locator(".table").evaluate("table => table.scrollWidth <= table.clientWidth")
        assert page.get_by_role("columnheader").count() == 4
        assert page.get_by_role("cell", name="Fehlgeschlagen", exact=True).count() == 1
        assert page.locator("td").first.get_attribute("data-label") == "Status"

        page.get_by_label("Art des Auftrags").select_option("crawl")
        page.get_by_role("button", name="Diese Aufträge zeigen").press("Enter")
        page.wait_for_url("**/jobs?action=crawl")
        assert page.locator("tbody tr").count() == 3

        page.goto(f"{web.url}/jobs/{running}?lang=en")
        progress = " ".join(page.inner_text("#progress").split())
        assert progress == "Crawling: 6 of 40 town, <i>village</i>"
        assert_accessible(page)


def test_command_words_jobs_as_the_browser_does(workspace, shell):
    pagesieve.add_topic(workspace, "Lärm am Bau")
    jobs = Jobs(workspace.database, workspace.index_name)
    for action, arguments in (
        ("merge_topics", {"topic": "laerm-am-bau", "into": "luft"}),
        ("rescore", {"dry_run": True}),
    ):
        jobs.end(jobs.add(action, arguments, user="ada", origin="terminal", started=1e9), "done")

    listed = shell("jobs")
    assert "2001-09-09 03:46  done       merge_topics Lärm am Bau (" in listed  # 01:46 in UTC
    assert "rescore --dry-run (" in listed
