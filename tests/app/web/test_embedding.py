"""The portal as other websites and browsers use it."""

import pytest
from lxml import etree, html
from manual import examples
from web_app import assert_accessible, said
from websites import Answer

import pagesieve
from pagesieve.store.settings import read_settings

ALLOWED = "Access-Control-Allow-Origin"
PAGE = {
    "url": "https://a.example/",
    "title": "Lärmschutz",
    "text": "Der Lärm der Straße.",
    "topics": ["laerm"],
    "relevant": True,
    "pinned": True,
}


def origins_of(folder, origin):
    (folder / "pagesieve.toml").write_text(f"[web]\nallowed_origins = ['{origin}']")
    return read_settings(folder).web.origins


@pytest.mark.parametrize(
    ("written", "sent"),
    [
        ("HTTPS://WWW.Example.org/", "https://www.example.org"),
        ("https://müll.example:443", "https://xn--mll-hoa.example"),
        ("http://[::1]:3000", "http://[::1]:3000"),
    ],
)
def test_origin_is_spelt_as_browsers_send_it(tmp_path, written, sent):
    assert origins_of(tmp_path, written) == [sent]


@pytest.mark.parametrize(
    "origin",
    [
        "",
        "*",
        "null",
        "example.org",
        "https://*.example.org",
        "https://example.org/suche",
        "https://example.org:99999",
        "https://user@example.org",
        "https://a.example,b.example",
        "ftp://example.org",
    ],
)
def test_what_is_no_origin_is_refused(tmp_path, origin):
    with pytest.raises(pagesieve.PagesieveError, match="in allowed_origins is not an origin"):
        origins_of(tmp_path, origin)


def test_only_the_search_is_shared_and_only_with_listed_origins(web, start_web):
    origin = {"Origin": "https://town.example"}
    assert ALLOWED not in web.client().get("/api/search", headers=origin).headers

    shared = start_web('allowed_origins = ["https://town.example"]\nurl = "http://a.example/u"')
    client = shared.api("admin")
    for path in ("/api/search", "/api/search/?limit=x", "/api/suggest", "/api/topics"):
        headers = client.get(path, headers=origin).headers
        assert (headers[ALLOWED], headers["Vary"]) == ("https://town.example", "Origin")
        assert "Access-Control-Allow-Credentials" not in headers
        assert ALLOWED not in client.get(path, headers={"Origin": "http://town.example"}).headers
    for path in ("/", "/feed", "/api/health", "/api/models", "/api/openapi.json"):
        assert ALLOWED not in client.get(path, headers=origin).headers

    preflight = origin | {"Access-Control-Request-Method": "GET"}
    assert client.options("/api/search", headers=preflight).ok
    preflight["Access-Control-Request-Headers"] = "authorization"
    assert not client.options("/api/search", headers=preflight).ok


def test_latin_1_site_calls_the_api_and_searches_with_the_box(fill, start_web, websites, browse):
    fill([PAGE])
    listed, unlisted = websites(), websites()
    web = start_web(f'name = "Grün & <Gut> – Portal"\nallowed_origins = ["{listed.url}"]')
    page = browse(web, path="/embedding/search-box")
    assert_accessible(page)
    snippet = page.locator("#snippet").inner_text()
    document = f"<!doctype html><ul id='hits'></ul>{snippet}".encode("latin-1")
    for site in (listed, unlisted):
        site.pages["/"] = Answer(document, headers={"Content-Type": "text/html; charset=latin1"})

    def call(path, credentials="same-origin"):
        script = """([url, credentials]) =>
            fetch(url, {credentials}).then(answer => answer.status, () => "blocked")"""
        return page.evaluate(script, [web.url + path, credentials])

    page.goto(unlisted.url)
    assert call("/api/search") == "blocked"
    page.goto(listed.url)
    assert call("/api/search?from=gestern") == 400
    assert call("/api/search", credentials="include") == call("/api/health") == "blocked"

    (script,) = examples("developer.md", "js")
    script = script.replace("https://www.example.org/umwelt", web.url).replace("Hochwasser", "Lärm")
    page.evaluate(f"async () => {{ {script} }}")
    assert page.locator("#hits").inner_text() == "Lärmschutz (a.example)"

    assert page.evaluate("document.characterSet") == "windows-1252"
    page.get_by_label("Grün & <Gut> – Portal").fill("Lärm Straße")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert page.locator("h1").inner_text() == "1 hit for “Lärm Straße”"


def test_opensearch_and_the_box_have_the_public_address(fill, start_web):
    fill([PAGE])
    public = "https://portal.example/umwelt"
    web = start_web(f'url = "{public}/"\nname = "Luft & Wasser im Musterland"')
    client = web.client()
    assert f'<form action="{public}/"' in said(client.get("/embedding/search-box"))

    (link,) = html.fromstring(client.get("/").text).xpath("//link[@rel='search']")
    assert link.get("href") == "/umwelt/opensearch.xml"
    answer = client.get("/opensearch.xml")
    assert answer.headers["Content-Type"].startswith(link.get("type"))
    description = etree.fromstring(answer.content)
    assert description.findtext("{*}ShortName") == link.get("title") == "Luft & Wasser im"

    answers = {}
    for url in description.findall("{http://a9.com/-/spec/opensearch/1.1/}Url"):
        path = url.get("template").removeprefix(public).format(searchTerms="L%C3%A4rm")
        answers[url.get("type")] = client.get(path)
        assert answers[url.get("type")].headers["Content-Type"].startswith(url.get("type"))
    assert "1 hit" in said(answers["text/html"])
    assert answers["application/x-suggestions+json"].json() == ["Lärm", ["Lärmschutz", "Lärm"]]


def test_menu_leads_to_a_page_with_every_operation(web, browse):
    page = browse(web, "member", locale="de-DE")
    page.get_by_role("navigation").get_by_role("link", name="API").click()
    page.get_by_text("Die Schlüssel von Hit").click()
    assert page.get_by_text("site_display_name", exact=True).is_visible()
    assert_accessible(page)

    paths = web.api("member").get("/api/openapi.json").json()["paths"]
    operations = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    assert set(page.locator("h2").all_inner_texts()) == operations

    for_visitors = said(web.client().get("/embedding/api"))
    assert "GET /api/suggest" in for_visitors and "/api/models" not in for_visitors
    assert "provider string, repeatable" in for_visitors and "offset integer How" in for_visitors
    assert "hits list of Hit" in for_visitors and "in English" not in for_visitors
    assert "sind auf Englisch" in said(web.client().get("/embedding/api?lang=de"))


def test_api_names_the_topics(web):
    web.workspace.topics().nest("bauen", "wasser")
    topics = {topic["id"]: topic for topic in web.client().get("/api/topics").json()["topics"]}
    assert topics["wasser"]["names"] == {"de": "Wasser", "en": "Water"}
    assert topics["bauen"]["parent"] == "wasser"
