"""A server that sends no validators: the crawl itself must tell what has changed."""

import pytest
from websites import Answer, html, tagged, word

import pagesieve
from pagesieve.store.crawl.state import CrawlTable


@pytest.fixture
def town(website):
    pages = {f"/{number}": html(word(number)) for number in range(1, 4)}
    website.pages = {"/": html("Start", "", *pages)} | pages
    return set(website.pages)


def test_same_answer_is_not_read_again_but_a_changed_one_is(workspace, crawl, website, town):
    crawl()
    # Only reading a page renews the title in its row.
    workspace.database.execute("UPDATE crawl_urls SET title = 'unread'")
    website.pages["/2"] = html("Neuigkeit")

    assert crawl() == town
    table = CrawlTable(workspace.database, workspace.index_name)
    titles = [table.find(website.url + path).title for path in ("/1", "/2")]
    assert titles == ["unread", "Neuigkeit"]
    assert (crawl.summary.indexed, crawl.summary.written) == (4, 1)


def test_links_of_an_unchanged_page_are_followed(workspace, crawl, website, town):
    pagesieve.add_site(workspace, "town", [f"{website.url}/"], exclude=["/3$"])
    assert crawl(start=None) == town - {"/3"}

    pagesieve.edit_site(workspace, "town", [f"{website.url}/"], exclude=[])
    assert crawl(start=None) == town


def test_same_bytes_in_another_charset_are_read_again(crawl, website, exported):
    body = html("Gewässer").encode()
    website.pages["/"] = Answer(body, headers={"Content-Type": "text/html; charset=latin-1"})
    crawl()
    website.pages["/"] = Answer(body)
    crawl()
    assert exported()[f"{website.url}/"]["title"] == "Gewässer"


def test_page_returns_when_the_noindex_of_a_304_is_lifted(crawl, website, town):
    plain = website.pages["/1"] = tagged(html(word(1)))
    crawl()
    website.pages["/1"] = Answer(plain.body, headers=plain.headers | {"X-Robots-Tag": "noindex"})
    assert crawl() == town - {"/1"}

    website.pages["/1"] = plain
    assert crawl() == town


def test_unchanged_copy_gives_way_once_its_canonical_page_answers(crawl, website, town):
    copy = html(word(1), head='<link rel="canonical" href="/1">').replace("</p>", " Druck</p>")
    website.pages["/2"] = copy
    website.pages["/1"] = Answer(status=403)
    assert crawl() == town - {"/1"}

    website.pages["/1"] = html(word(1))
    assert crawl() == town - {"/2"}


@pytest.mark.parametrize("served", [tagged, Answer], ids=["304", "same bytes"])
def test_unchanged_page_and_its_new_twin_are_one_page(crawl, website, served):
    website.pages = {"/": html("Start", "", "/artikel/1"), "/artikel/1": served(html(word(1)))}
    crawl()
    website.pages |= {"/": html("Start", "", "/artikel/1", "/a"), "/a": html(word(1))}
    assert crawl() == {"/", "/a"}
