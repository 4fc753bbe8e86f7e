import time

from playwright.sync_api import expect
from samples import labelled_pages
from web_app import assert_accessible, press
from websites import Answer, town

import pagesieve


def test_operator_adds_crawls_explains_cancels_and_re_scores(workspace, start_web, browse, website):
    with (workspace.folder / "pagesieve.toml").open("a") as settings:
        settings.write("[crawl]\ndelay = 0\n")
    workspace.index(create=True)
    website.pages = town(8)
    web = start_web(f'private_hosts = ["127.0.0.1:{website.port}"]')
    page = browse(web, "operator", "/operations")
    assert_accessible(page)
    page.get_by_role("link", name="Add a site and crawl it").click()
    page.get_by_role("link", name="Add a site", exact=True).click()
    page.get_by_label("Name").fill("Stadt Musterau")
    page.get_by_label("Start URLs").fill("no address")
    press(page, "Add the site", "is not a web address")
    expect(page.get_by_label("Name")).to_have_value("Stadt Musterau")
    page.get_by_label("Start URLs").fill(website.url)
    page.get_by_text("Rules", exact=True).click()
    page.get_by_label("Follow no URL").fill("/7")
    press(page, "Add the site", "The site is saved")
    press(page, "Crawl this site", "Pages up to date")
    page.get_by_role("link", name="Go to the sites").click()
    expect(page.get_by_role("row", name="Stadt-Musterau In order")).to_be_visible()
    page.get_by_role("link", name="Overview").click()
    expect(page.get_by_role("row", name="Stadt-Musterau 7")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("link", name="Find a URL").click()
    page.get_by_label("URL", exact=True).fill(f"{website.url}/7")
    press(page, "Look it up", "excluded by /7")
    page.get_by_label("URL", exact=True).fill(f"{website.url}/6")
    press(page, "Look it up", "In the index")
    page.get_by_text("Take this page out").click()
    press(page, "Take it out", "Pages taken out: 1")
    assert pagesieve.overview(workspace).pages == 6

    website.pages["/"] = lambda _: time.sleep(60) or Answer()
    page.goto("operations/sites")
    press(page, "Crawl all sites", "You can leave this page")
    page.reload()
    press(page, "Cancel the job", "Cancelled")
    page.goto("operations/rescore")
    assert_accessible(page)
    page.get_by_role("button", name="Re-score now").click()
    page.get_by_text("Done", exact=True).wait_for()
    page.goto("jobs")
    assert_accessible(page)
    assert [job.state for job in pagesieve.list_jobs(workspace)] == [
        "done",
        "cancelled",
        "done",
        "done",
    ]


def test_administrator_renames_nests_and_merges_topics(web, browse, fill, workspace):
    fill(page | {"pinned": True} for page in labelled_pages(9))
    page = browse(web, "admin", "/admin/topics")
    assert_accessible(page)
    page.get_by_label("Name").fill("Cycles")
    press(page, "Add the topic", "The topic is saved")
    page.get_by_label("German name").fill("Kreisläufe")
    page.get_by_role("button", name="Save the names").click()
    page.get_by_role("link", name="Water").click()
    page.get_by_label("Part of").select_option("cycles")
    press(page, "Move the topic", "Pages brought up to date: 3")
    page.goto("admin/topics/abfall")
    page.get_by_text("Merge it into another topic").click()
    page.get_by_label("Merge into").select_option("wasser")
    press(page, "Merge for good", "Pages brought up to date")
    assert pagesieve.search(workspace, topics=["Kreisläufe"]).total == 6


def test_edit_keeps_imported_rules_and_guards_a_new_address(web, workspace):
    (workspace.folder / "seeds.txt").write_text("https://a.example/\n")
    (workspace.folder / "filter.txt").write_text("-\\.gif$\n+.\n")
    pagesieve.import_sites(
        workspace, workspace.folder / "seeds.txt", filter=workspace.folder / "filter.txt"
    )
    client = web.client("operator")
    for starts, guarded in (
        ("https://a.example/", False),
        ("https://a.example/\nhttps://b.example/", True),
    ):
        assert client.submit("/operations/sites/a.example/rules", starts=starts, exclude="/alt/").ok
        (site,) = pagesieve.list_sites(workspace)
        assert (len(site.nutch_rules), site.exclude, site.from_web) == (2, ("/alt/",), guarded)


def test_overview_counts_what_the_model_in_use_has_not_judged(workspace, fill, shell):
    fill(labelled_pages())
    pagesieve.train(workspace, "new", base="none")
    pagesieve.add_set(workspace, "first", sites=["a.example"])
    pagesieve.rescore(workspace, model="new", set="first")
    found = pagesieve.overview(workspace)
    assert {name: total.pages for name, total in found.by_model.items()} == {
        "starter": 39,
        "new": 21,
    }
    assert (found.stale, found.by_site["a.example"].relevant) == (39, 14)
    assert "has not judged 39" in shell("overview")
