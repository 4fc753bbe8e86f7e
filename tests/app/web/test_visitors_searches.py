"""The server counts what visitors search for, and editors act on it."""

import json
import sqlite3
from contextlib import closing

import pytest
from lxml import html
from web_app import Client, assert_accessible, press, said

import pagesieve

STATISTICS = "/editing/statistics"
URL = "https://a.example/0"


@pytest.fixture
def pages(workspace, fill):
    """Two pages of hits for "Sperrmüll"."""
    page = {
        "title": "Sperrmüll: alte Möbel entsorgen",
        "text": "Möbel, Matratzen, Schränke und Sessel holen wir als Sperrmüll ab.",
        "language": "de",
        "relevant": True,
        "topics": ["Große Abfälle"],
        "pinned": True,
    }
    pagesieve.add_topic(workspace, "Große Abfälle")
    fill(page | {"url": f"https://a.example/{number}"} for number in range(11))


def counted(web):
    web.app.state.workspace.search_counter.flush()
    return pagesieve.get_statistics(web.workspace)


def searches(web):
    return {row.query: row.searches for row in counted(web).queries}


def test_only_what_a_visitor_would_call_a_search_is_counted(web, pages, start_web):
    visitor = web.client()
    member = web.client("member")

    def follow(answer, text):
        [link] = html.fromstring(answer.text).xpath(f"//a[. = '{text}']/@href")
        return visitor.get(link)

    first = visitor.get("/?q=Sperrmüll")
    visitor.get("/api/search?q=+SPERRMÜLL+&page=1&offset=0")
    member.get("/?q=sperrmüll")
    web.api("trainer").get("/api/search?q=Sperrmüll")
    assert searches(web) == {"sperrmüll": 4}

    follow(follow(first, "Next"), "Previous")
    newest = follow(first, "Newest first")
    follow(newest, "Best first")
    for path in ("/", "/?q=", "/feed?q=Sperrmüll", "/api/suggest?q=Sperrmüll"):
        assert visitor.get(path).ok
    for view in ("offset=10", "page=2", "limit=0", "sort=newest"):
        assert visitor.get(f"/api/search?q=Sperrmüll&{view}").ok
    assert visitor.head("/?q=Sperrmüll").ok
    visitor.get("/?q=Sperrmüll", headers={"User-Agent": "Examplebot/2.1"})
    visitor.get("/?q=Sperrmüll", headers={"Sec-Purpose": "prefetch"})
    assert member.submit("/saved", search="q=Sperrmüll").ok
    web.client("trainer").get("/?q=Sperrmüll")
    pagesieve.search(web.workspace, "Sperrmüll")
    switched_off = start_web("statistics = false")
    switched_off.client().get("/?q=Sperrmüll")
    assert "switched off" in switched_off.client("trainer").get(STATISTICS).text
    assert counted(web).total.searches == 4

    [box] = html.fromstring(newest.text).find_class("search-box")
    visitor.get("/", params=dict(box.form_values(), q="Möbel"))
    assert searches(web) == {"sperrmüll": 4, "möbel": 1}


def test_narrowing_a_search_down_or_changing_the_language_is_no_new_search(web, pages):
    visitor = web.client()

    def follow_everything(address):
        page = html.fromstring(visitor.get(address).text)
        for link in page.xpath("//a[starts-with(@href, '/?')]/@href"):
            assert visitor.get(link).ok
        for form in page.xpath("//aside//form"):
            assert visitor.get("/", params=form.form_values()).ok

    follow_everything("/?q=Sperrmüll&site=a.example")
    statistics = counted(web)
    assert statistics.total.searches == 1
    assert statistics.topics[0].chosen == 1  # By its link beside the hits.

    follow_everything("/")
    statistics = counted(web)
    assert statistics.total.searches == 1
    assert statistics.topics[0].chosen == 2

    follow_everything("/?q=Möbel&topic=Große+Abfälle")
    assert searches(web) == {"sperrmüll": 1, "möbel": 1}


def test_no_hits_are_the_searches_that_an_editor_can_help(web, pages):
    pagesieve.promote(web.workspace, "Sofa loswerden", [URL])
    for search in (
        "q=Sperrmüll",
        "q=xqzvw",
        "q=Couch+wegwerfen",
        "q=Sofa+loswerden",
        "q=Möbel&type=pdf",
        "topic=Große+Abfälle",
    ):
        assert web.client().get(f"/api/search?{search}").ok

    statistics = counted(web)
    failed = [(row.query, row.no_hits, row.only_similar) for row in statistics.without_hits]
    assert failed == [("xqzvw", 1, 0), ("couch wegwerfen", 0, 1)]
    assert (statistics.total.searches, statistics.total.filtered_out) == (5, 1)
    [topic] = statistics.topics
    assert (topic.name, topic.searches, topic.chosen) == ("Große Abfälle", 4, 1)


def test_editor_goes_from_a_query_with_no_hits_to_a_synonym_or_a_promoted_page(web, pages, browse):
    for words in ("Sperrmüll", '"Xqz, vw" -Tonne', "<b>" + "x" * 90):
        web.client().get("/", params={"q": words})
    page = browse(web, "trainer", "/editing/synonyms")
    page.get_by_role("link", name="Statistics").click()
    page.get_by_role("rowheader", name="Große Abfälle").wait_for()
    assert page.get_by_role("link", name="Add a synonym <b>xxx").count() == 1
    assert_accessible(page)

    page.get_by_role("link", name='Promote a page "xqz').click()
    assert page.get_by_label("Search words").input_value() == '"xqz, vw" -tonne'
    page.go_back()
    page.get_by_role("link", name='Add a synonym "xqz').click()
    rule = page.get_by_label("New rule")
    rule.fill(rule.input_value() + "Sperrmüll")
    press(page, "Save the rule", "Saved:")
    [saved] = pagesieve.list_synonyms(web.workspace)
    assert (saved.typed, saved.found) == (("xqz, vw",), ("Sperrmüll",))

    page.goto(f"{web.url}{STATISTICS}?lang=de")
    page.get_by_role("heading", name="Anfragen ohne Treffer").wait_for()
    assert_accessible(page)

    trainer = web.client("trainer")
    table = trainer.get(f"{STATISTICS}/download?table=topics&lang=de").content.decode()
    assert ";Große Abfälle;1;0" in table
    assert "is no month" in said(trainer.get(f"{STATISTICS}?month=soon&lang=en"))


def test_server_searches_on_a_locked_database_and_keeps_only_counts_when_it_ends(
    workspace, pages, shell
):
    with shell.start("serve", "--port", "0", "--json") as server:
        try:
            visitor = Client(json.loads(server.stdout.readline())["url"].rstrip("/"))
            with closing(sqlite3.connect(workspace.database.path)) as writer:
                writer.execute("BEGIN IMMEDIATE")
                for words in ("Sperrmüll", "erika@example.org"):
                    assert visitor.get("/", params={"q": words}, timeout=50).ok
        finally:
            server.terminate()
        printed = "".join(server.communicate())

    [statistics] = shell.json("statistics", "show")
    assert statistics["total"]["searches"] == 2
    assert [row["query"] for row in statistics["queries"]] == ["sperrmüll"]
    assert "erika" not in printed
    for file in workspace.home.glob("workspace.db*"):
        assert b"erika" not in file.read_bytes()
