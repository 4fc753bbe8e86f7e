"""What the tests of a backup during a crawl share, on every kind of Solr."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from samples import labelled_pages, write_lines
from websites import articles, html, prose, tagged

import pagesieve

SLOW_PAGE = "/artikel/12"


def stored(workspace):
    """Solr's documents by key, with every field that it gives but the version."""
    found = workspace.index().select(fl="*", rows=1000)["response"]["docs"]
    for document in found:
        del document["_version_"]
    return {document["id"]: document for document in found}


def decisions_of_people(workspace):
    """What no crawl could bring back."""
    labels = workspace.labels()
    own_index = workspace.index_name
    return {
        "labels": labels.on_pages(labels.labelled_pages()),
        "users": pagesieve.list_users(workspace),
        "models": [
            replace(model, made=model.made | {"index": model.made.get("index") == own_index})
            for model in pagesieve.list_models(workspace)
        ],
        "sites": [(site.name, site.starts) for site in pagesieve.list_sites(workspace)],
    }


def back_up_during_a_crawl(web, website, folder):
    """Back up while a crawl waits for its last page. Return what the backup must hold."""
    workspace = web.workspace
    pages = write_lines(workspace.folder / "pages.jsonl", labelled_pages(24))
    pagesieve.import_pages(workspace, pages)
    pagesieve.train(workspace, "mine", base="none", algorithm="nb")
    pagesieve.rescore(workspace, model="mine")
    pagesieve.add_user(workspace, "anna", password="a long enough password")
    pagesieve.add_site(workspace, "town", [website.url])
    website.pages = {path: tagged(page) for path, page in articles(12).items()}

    may_answer = threading.Event()
    last_page = website.pages[SLOW_PAGE]
    website.pages[SLOW_PAGE] = lambda _: may_answer.wait(100) and last_page

    def use_the_portal(_progress):
        assert "a.example" in web.client().get("/", params={"q": "Hochwasser"}).text

    with ThreadPoolExecutor(1) as background:
        crawling = background.submit(pagesieve.crawl, workspace, delay=0, max_seconds=120)
        try:
            pinned = f"{website.url}/artikel/1"
            while not (workspace.index().get([pinned]) or crawling.done()):
                may_answer.wait(0.1)
            pagesieve.label(workspace, pinned, relevant=True, topics=["boden"], pin=True)
            before = stored(workspace), decisions_of_people(workspace)

            pagesieve.backup(pagesieve.Workspace(workspace.folder, progress=use_the_portal), folder)
            assert not crawling.done()
        finally:
            may_answer.set()
        assert crawling.result().indexed == 13
    return before


def check_restored(workspace, website, before):
    """Check that all is back, and that the next crawl brings the index up to date."""
    pages, decisions = before
    restored = stored(workspace)
    assert pages.items() <= restored.items() and website.url + SLOW_PAGE not in restored
    assert decisions_of_people(workspace) == decisions

    jobs = {job.action: job for job in pagesieve.list_jobs(workspace)}
    assert (jobs["backup"].state, jobs["train"].state) == ("done", "done")
    assert "backup that was made while the job ran" in jobs["crawl"].error

    pinned = f"{website.url}/artikel/1"
    website.pages["/artikel/1"] = tagged(html("Neu", prose("new")))
    summary = pagesieve.crawl(workspace, delay=0, max_seconds=120)

    assert (summary.indexed, summary.waiting) == (13, 0)
    crawled = stored(workspace)
    assert crawled.keys() == pages.keys() | {website.url + path for path in website.pages}
    assert (crawled[pinned]["title"], crawled[pinned]["topics"]) == ("Neu", ["boden"])
    assert crawled[pinned]["first_seen"] == pages[pinned]["first_seen"]
