import re
import socket
import time
from urllib.parse import urlencode

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from lxml import etree, html
from web_app import assert_accessible

import pagesieve
from pagesieve.app.web.search.params import PATIENCE, SearchParams

DIKE = (
    "Der Deich schützt die Gewässer, die Auen und die Natur am Fluss"
    " vor dem Hochwasser und vor Schadstoffen."
)
TAX = "https://stadt.example/steuer"
HOSTILE = '<script>alert("Lärm")</script> ]]> & mehr'


def page(url, title, text, topics, **more):
    return {
        "url": url,
        "title": title,
        "text": text,
        "topics": topics,
        "relevant": bool(topics),
        "pinned": True,
    } | more


@pytest.fixture
def portal(fill, start_web):
    dikes = [
        page(f"https://land.example/{n}", f"Deich {n}", DIKE, ["wasser"], date=f"20{n}-06-01")
        for n in range(10, 22)
    ]
    fill(
        [
            *dikes,
            page(
                "https://stadt.example/plan",
                "Hochwasserschutzkonzept",
                DIKE,
                ["wasser", "bauen"],
                type="pdf",
            ),
            page(
                "https://stadt.example/laut?a=1&b=2",
                HOSTILE,
                f"Der Lärm der Straße. {HOSTILE}",
                ["laerm"],
            ),
            page(
                TAX,
                "Hundesteuer",
                "Die Hundesteuer wird beim Finanzamt bezahlt, auch nach einem Hochwasser.",
                [],
            ),
        ]
    )
    return start_web()


def titles(answer):
    return [
        link.text_content()
        for link in html.fromstring(answer.text).xpath("//ol[@class='hits']/li/h2/a")
    ]


def test_visitor_browses_searches_narrows_and_learns_why_without_javascript(portal, browse):
    page = browse(portal, java_script_enabled=False)
    seen = [page.url]

    def follow(name, role="link", **options):
        with page.expect_navigation():
            page.get_by_role(role, name=name, **options).first.click()
        seen.append(page.url)
        return page.locator("h1").inner_text()

    assert follow(portal.workspace.topics().by_id["laerm"].name("en")) == "1 hit"
    follow("Remove the filter")
    page.get_by_label("Search words").fill("Hohcwasser")
    assert follow("Search", "button") == "13 hits for “Hohcwasser”"
    assert follow("Hochwasser", exact=True) == "13 hits for “Hochwasser”"
    assert page.locator(".hits h2 mark").all_inner_texts() == ["Hochwasserschutzkonzept"]
    assert follow("Show 1 more hit in all pages").startswith("14 hits")
    follow("Newest first")
    assert page.locator(".hits time").first.inner_text() == "1 June 2021"
    follow("Next")
    assert page.locator(".hits > li").count() == 4
    page.get_by_text("Choose a period").click()
    page.get_by_label("From", exact=True).fill("2020-01-01")
    assert follow("Apply the period", "button").startswith("2 hits")
    follow("Remove the filter")
    assert follow("stadt.example", exact=True).startswith("2 hits")
    assert follow("PDF", exact=True).startswith("1 hit")
    assert follow("Why this page?") == "Why this page?" and page.locator(".weights.for li").count()

    checked = browse(portal, "member")  # axe-core itself needs JavaScript.
    for url in (seen[0], seen[3], seen[8], seen[-1], "why", "?q=" + "a+" * 41):
        checked.goto(url)
        assert_accessible(checked)


def test_released_addresses_keep_working(portal):
    client = portal.client()
    assert titles(client.get("/?q=Finanzamt&relevant=false")) == ["Hundesteuer"]
    assert titles(client.get("/?q=Finanzamt&relevant=false&relevant=true")) == []
    assert len(titles(client.get("/?q=&relevant=false&topic=wasser&page=2"))) == 3
    assert titles(client.get("/?topic=Wasser&topic=bauen")) == ["Hochwasserschutzkonzept"]


def test_subtopics_stand_under_their_parents(portal):
    assert portal.client().get("/").ok  # The server has now seen the topics as they were.
    portal.workspace.topics().nest("bauen", "wasser")
    cards = html.fromstring(portal.client().get("/").text).xpath("//ul[@class='topic-cards']/li")
    assert sorted(card.xpath(".//a/@href") for card in cards) == [
        ["/?topic=laerm"],
        ["/?topic=wasser", "/?topic=bauen"],
    ]


def test_crawled_text_stays_text_in_pages_and_feeds(portal):
    client = portal.client()
    found = client.get("/", params={"q": "alert Lärm"})
    assert titles(found) == [HOSTILE] and "<script>" not in found.text
    (address,) = html.fromstring(found.text).xpath("//link[@rel='alternate']/@href")
    feed = etree.fromstring(client.get(address).content)
    assert feed.findtext("{*}entry/{*}title") == HOSTILE
    assert feed.find("{*}entry/{*}link").get("href") == "https://stadt.example/laut?a=1&b=2"


def test_feed_puts_the_last_page_to_arrive_first(portal, fill):
    time.sleep(1)  # first_seen counts seconds.
    fill([page("https://neu.example/", "Neu", DIKE, ["wasser"], date="2001-01-01")])
    answer = portal.client().get("/feed?q=Deich&page=2")
    feed = etree.fromstring(answer.content)
    assert answer.headers["Content-Type"].startswith("application/atom+xml")
    assert [title.text for title in feed.findall("{*}entry/{*}title")][:3] == [
        "Neu",
        "Deich 21",
        "Deich 20",
    ]
    assert all(
        x.findtext(f"{{*}}{name}")
        for x in (feed, *feed.findall("{*}entry"))
        for name in ("id", "updated")
    )
    assert feed.find("{*}link[@rel='alternate']").get("href") == f"{portal.url}/?q=Deich"


def test_why_tells_visitors_nothing_about_missing_pages_and_only_members_get_more(portal):
    visitor, member = portal.client(), portal.client("member")
    assert "does not count as relevant" in visitor.get("/why", params={"url": TAX}).text
    for missing in (
        {"url": "https://stadt.example/geheim"},
        {"url": "https://stadt.example/geheim", "id": TAX},
        {},
    ):
        answer = visitor.get("/why", params=missing)
        assert answer.status_code == 404 and "does not know this page" in answer.text
    for path in ("/?q=Deich", f"/why?url={TAX}"):
        assert "/page?url=" in member.get(path).text and not re.search(
            "/page|/saved", visitor.get(path).text
        )
    assert 'name="search" value="q=Deich"' in member.get("/?q=Deich&page=2").text


def test_api_searches_all_pages_unless_asked_for_relevant_ones(portal):
    client = portal.client()
    assert client.get("/api/search?q=Hochwasser").json()["total"] == 14
    found = client.get(
        "/api/search?q=Hochwasser&relevant=true&topic=wasser&sort=newest&limit=2&offset=1"
    ).json()
    assert [hit["title"] for hit in found["hits"]] == ["Deich 20", "Deich 19"]
    assert (found["total"], found["types"]) == (13, {"html": 12, "pdf": 1})
    for bad in ("limit=101", "offset=10000", "topic=nichts", "from=gestern", "sort=id"):
        answer = client.get(f"/api/search?{bad}")
        assert answer.status_code == 400 and answer.json()["error"], bad
    described = portal.app.openapi()["paths"]["/api/search"]["get"]["parameters"]
    assert {"q", "topic", "limit"} <= {parameter["name"] for parameter in described}


NAMES = [
    "q",
    "relevant",
    "topic",
    "provider",
    "site",
    "type",
    "language",
    "any_topic",
    "strict",
    "from",
    "to",
    "since",
    "sort",
    "page",
    "limit",
    "url",
    "id",
]
ODD = [
    "*:*",
    "{!lucene}*:*",
    "${q}",
    'x" OR *:*',
    "0001-01-01",
    "9999-12-31",
    "0001-01-01T00:00+01:00",
    "9" * 30,
    "-1",
]
VALUES = (
    st.text(max_size=20) | st.text(':()"*{}!\\/$^~-+[] \0aAND', max_size=20) | st.sampled_from(ODD)
)


def test_no_parameter_is_syntax_or_breaks_the_server(portal):
    client = portal.client()

    @settings(max_examples=60, deadline=None)
    @given(
        st.lists(st.tuples(st.sampled_from(NAMES) | st.just("q"), VALUES), min_size=1, max_size=2)
    )
    @example([("q", "ab" * 700), ("site", "http://[")])
    @example([("q", " ".join(f"Wort{'x' * n}" for n in range(36)))])
    @example(
        [("from", "0001-01-01"), ("to", "9999-12-31"), ("since", "0001-01-01"), ("q", "\x01\ufffe")]
    )
    @example([("type", str(n)) for n in range(1100)])
    def check(pairs):
        answers = {
            path: client.get(f"{path}?{urlencode(pairs)}")
            for path in ("/", "/feed", "/why", "/api/search", "/api/suggest")
        }
        assert all(answer.status_code < 500 for answer in answers.values())
        if answers["/feed"].ok:
            etree.fromstring(answers["/feed"].content)

    check()
    for name in ("q", "site", "type"):
        for value in ODD[:4]:
            assert client.get("/api/search", params={name: value}).json()["hits"] == [], value


@given(
    st.builds(
        SearchParams,
        st.sampled_from(["", 'ä "b&c" -d']),
        st.booleans(),
        first_day=st.none() | st.dates(),
        any_topics=st.sampled_from([(), ("luft", "wasser")]),
        languages=st.sampled_from([(), ("de", "en")]),
        strict=st.booleans(),
    )
)
def test_search_survives_its_address(asked):
    assert SearchParams.parse(asked.query_string()) == asked


def test_portal_without_an_index_is_empty_and_names_no_other(start_web):
    answer = start_web().client().get("/")
    assert answer.ok and "no pages here yet" in answer.text


@pytest.mark.parametrize("hanging", [False, True])
def test_solr_that_is_down_or_hangs_gives_a_plain_503_soon(workspace, start_web, hanging):
    with socket.socket() as solr:
        solr.bind(("127.0.0.1", 0))
        if hanging:
            solr.listen()
        port = solr.getsockname()[1]
        client = start_web(
            workspace=pagesieve.Workspace(workspace.folder, solr=f"http://127.0.0.1:{port}")
        ).client()
        for path in ["/?q=Deich", "/", "/feed", f"/why?url={TAX}", "/api/search"][
            : 1 if hanging else None
        ]:
            answer = client.get(path, timeout=PATIENCE * 3)
            assert (
                answer.status_code == 503
                and "not available" in answer.text
                and str(port) not in answer.text
            )
