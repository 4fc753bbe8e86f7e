"""Several values in one filter, languages, and strict searches."""

from urllib.parse import urlencode

import pytest
from lxml import html
from web_app import assert_accessible, said

import pagesieve

PAGES = [
    ("a.example", "de", "html", ["wasser", "luft"]),
    ("a.example", "de", "pdf", ["wasser"]),
    ("a.example", "en", "html", ["luft"]),
    ("b.example", "de", "html", ["wasser"]),
    ("b.example", "fr", "html", ["laerm"]),
    ("c.example", "de", "pdf", ["laerm"]),
]


@pytest.fixture
def portal(fill, start_web):
    fill(
        {"url": f"https://{site}/{number}", "title": "Deich", "text": "Der Deich am Fluss."}
        | {"language": language, "type": type, "topics": topics, "relevant": True, "pinned": True}
        for number, (site, language, type, topics) in enumerate(PAGES)
    )
    return start_web()


def test_counts_are_those_of_the_hits_and_choices_leave_out_their_own_filter(portal):
    def search(query):
        return portal.client().get(f"/api/search?q=Deich&{query}").json()

    everything = search("")
    assert (everything["languages"], everything["choices"]) == ({"de": 4, "en": 1, "fr": 1}, {})
    assert search("topic=wasser&topic=luft")["total"] == 1
    assert search("any_topic=Wasser&any_topic=luft")["total"] == 4
    assert search("language=EN-gb&language=fr")["total"] == 2
    assert "not the code of a language" in search("language=Deutsch")["error"]

    assert list(search("site=c.example")["choices"]["sites"].values()) == [3, 2, 1]
    found = search("site=a.example&language=de")
    assert (found["sites"], found["languages"]) == ({"a.example": 2}, {"de": 2})
    assert found["choices"] == {
        "sites": {"a.example": 2, "b.example": 1, "c.example": 1},
        "languages": {"de": 2, "en": 1},
    }


def test_every_link_with_a_count_leads_to_so_many_hits(portal):
    client = portal.client()
    for search in ("q=Deich", "topic=wasser", "topic=wasser&topic=luft", "site=a.example&type=pdf"):
        page = html.fromstring(client.get(f"/?{search}").text)
        items = page.xpath("//aside//li[a and span]")
        assert items
        for item in items:
            heading = html.fromstring(client.get(item[0].get("href")).text).findtext(".//h1")
            assert heading.split()[0] == item[1].text, item[0].get("href")


def test_visitor_adds_and_drops_values_without_javascript(portal, browse):
    page = browse(portal, path="/?topic=wasser", java_script_enabled=False)
    air, water = (portal.workspace.topics().by_id[id].name("en") for id in ("luft", "wasser"))

    def apply(facet, *, add=(), drop=()):
        form = page.get_by_role("form", name=facet)
        for name in (*add, *drop):
            form.get_by_role("checkbox", name=name).set_checked(name in add)
        with page.expect_navigation():
            form.get_by_role("button").click()
        return page.locator("h1").inner_text()

    assert apply("Topic", add=[f"{air} 2"]) == "4 hits"
    with page.expect_navigation():
        page.get_by_role("link", name="English", exact=True).click()
    assert apply("Language of the page", add=["German 3"]) == "4 hits"
    with_choices = page.url
    assert apply("Topic", drop=[f"{water} 3"]) == "2 hits"
    assert apply("Topic", drop=[air]) == "5 hits"
    assert apply("Language of the page", drop=["German", "English"]) == "6 hits"
    assert_accessible(browse(portal, path=with_choices.removeprefix(portal.url)))


def test_other_values_are_offered_where_the_chosen_one_has_no_hits(portal):
    page = said(portal.client().get("/?site=c.example&type=html"))
    assert "No hits" in page and "c.example 0 a.example 2 b.example 2" in page


def test_languages_are_offered_by_name_and_only_where_there_is_a_choice(portal):
    client = portal.client()
    assert "Language of the page" not in client.get("/?type=pdf").text
    assert "Deutsch 4 Englisch 1 Französisch 1" in said(client.get("/?q=Deich&lang=de"))


def test_command_filters_by_language_and_any_topic(portal, shell):
    options = ["--language", "de", "--any-topic", "luft", "--any-topic", "laerm", "--strict"]
    hits = shell.json("search", "Deich", *options)
    assert sorted((hit["site"], hit["match"]) for hit in hits) == [
        ("a.example", "words"),
        ("c.example", "words"),
    ]
    assert shell("search", "Deich", "--language", "it") == "No hits.\n"


def test_keyboard_reaches_the_first_filter_with_three_presses_of_tab(portal, browse):
    page = browse(portal, path="/?q=Deich")
    assert page.get_by_role("link", name="Narrow down").is_visible()
    for key in ("Tab", "Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    assert page.locator("#filters :focus").inner_text() == "Only pages with all the words"


def test_period_that_ends_before_it_starts_is_named_and_can_be_mended(portal, shell):
    client = portal.client()
    search = "q=Deich&site=a.example&from=2024-12-31&to=2024-01-01"
    for path, days in (
        ("/", "31 Dec 2024 is after 1 Jan 2024"),
        ("/feed", "31 Dec 2024 is after 1 Jan 2024"),
        ("/api/search", "2024-12-31 is after 2024-01-01"),
    ):
        answer = client.get(f"{path}?{search}")
        assert answer.status_code == 400
        assert f"The period ends before it starts: {days}." in said(answer)

    german = client.get(f"/?{search}&lang=de")
    assert "Der Zeitraum endet, bevor er beginnt: 31.12.2024 liegt nach 01.01.2024" in said(german)
    fields = html.fromstring(german.text).forms[0].form_values()
    assert urlencode([field for field in fields if field[0] != "page"]) == search

    assert "ends before it starts" in shell.fails(
        "search", "--from", "2024-12-31", "--to", "2024-01-01"
    )


@pytest.mark.parametrize(
    ("language", "names"),
    [("de", ["Abfall", "Bauen", "Wasser"]), ("en", ["Building", "Waste", "Water"])],
)
def test_topics_are_sorted_by_the_names_that_are_shown(fill, start_web, language, names):
    ids = ["abfall", "bauen", "wasser"]
    page = {"url": "https://a.example/", "text": "Deich", "relevant": True, "pinned": True}
    fill([page | {"topics": ids}, page | {"url": "https://b.example/", "topics": ["wasser"]}])
    web = start_web()

    def shown(query, path):
        return html.fromstring(web.client().get(f"/?lang={language}{query}").text).xpath(path)

    all_chosen = "".join(f"&topic={id}" for id in ids)
    assert shown("", "//ul[@class='topic-cards']//strong/text()") == names
    assert shown("&q=", "//aside//a[contains(@href, 'any_topic')]/text()") == names
    assert shown(all_chosen, "//span[@class='tag green']/text()") == names
    assert shown(all_chosen, "//a[@class='chip']/text()") == names
    assert shown(all_chosen, "//title/text()")[0].startswith(" · ".join(names))
    why = html.fromstring(web.client().get(f"/why?lang={language}&url={page['url']}").text)
    assert why.xpath("//a[@class='tag green']/text()") == names


def test_search_for_a_deleted_topic_names_it_and_keeps_the_words(portal):
    pagesieve.add_topic(portal.workspace, "Imkerei & Bienen")
    pagesieve.remove_topic(portal.workspace, "imkerei-bienen")
    for path in ("/feed?topic=", "/?topic=", "/?q=Deich&any_topic="):
        answer = portal.client().get(f"{path}imkerei-bienen")
        assert answer.status_code == 400
        assert "The topic “Imkerei & Bienen” has been deleted." in said(answer)
    assert html.fromstring(answer.text).xpath("//input[@name='q']/@value") == ["Deich"]


def test_unreadable_day_is_answered_with_an_example(portal):
    answer = portal.client().get("/api/search?q=Deich&from=gestern")
    assert answer.status_code == 400 and "Write it like 2024-12-31" in said(answer)


def test_heading_puts_no_second_quotes_around_a_phrase(portal):
    def heading(words):
        answer = portal.client().get("/", params={"q": words})
        return html.fromstring(answer.text).findtext(".//h1/span")

    assert heading("Deich") == "for “Deich”"
    assert heading('"Deich am Fluss"') == 'for "Deich am Fluss"'
