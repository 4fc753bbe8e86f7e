"""Sites' display names, and the filter by provider."""

import random
from collections import Counter
from urllib.parse import urlencode

import pytest
from lxml import etree, html
from web_app import assert_accessible, said

import pagesieve
from pagesieve.store.crawl.sites import Site, Sites

TOWN = 'Stadt <b>Ulm</b> & "Land" +1'


def name_site(workspace, name, display_name="", provider=""):
    site = Site(name, (f"https://{name}/",), display_name=display_name, provider=provider)
    Sites(workspace.database, workspace.index_name).add(site)


def pages_on(sites):
    return [
        {"url": f"https://{site}/{number}", "title": "Deich", "text": "Der Deich am Fluss."}
        | {"relevant": True, "topics": [], "pinned": True}
        for number, site in enumerate(sites)
    ]


@pytest.fixture
def portal(workspace, fill, start_web):
    fill(pages_on(["a.example", "a.example", "b.example", "c.example", "d.example"]))
    name_site(workspace, "a.example", "Umweltamt <i>", TOWN)
    name_site(workspace, "b.example", provider=TOWN)
    name_site(workspace, "c.example", "Öko-Institut", "Verein")
    return start_web()


def test_every_face_shows_the_names_and_filters_by_provider(portal, shell):
    client = portal.client("member")
    query = urlencode({"provider": TOWN, "site": "a.example"})

    page = html.fromstring(client.get(f"/?{query}").text)
    assert page.xpath("//p[@class='site']/text()") == [f"Umweltamt <i> · {TOWN}"] * 2
    assert page.xpath("//a[@class='chip']/text()") == [TOWN, "Umweltamt <i>"]
    assert "Umweltamt <i> 2 b.example 1" in " ".join(page.text_content().split())

    feed = etree.fromstring(client.get(f"/feed?{query}").content)
    assert feed.findtext("{*}title").startswith(f"{TOWN} · Umweltamt <i>")
    assert [name.text for name in feed.findall("{*}entry//{*}name")] == ["Umweltamt <i>"] * 2

    assert f"{TOWN} · Umweltamt <i>" in said(client.submit("/saved", search=query))

    found = client.get("/api/search?provider=Verein").json()
    assert (found["sites"], found["providers"]) == ({"c.example": 1}, {"Verein": 1})
    assert found["choices"] == {"providers": {TOWN: 3, "Verein": 1}}
    assert found["site_display_names"] == {"c.example": "Öko-Institut"}

    (hit,) = shell.json("search", "--provider", "Verein")
    assert (hit["site"], hit["site_display_name"]) == ("c.example", "Öko-Institut")
    assert hit["provider"] == "Verein"


def test_running_server_sees_a_change_at_once(portal, workspace, second_index):
    def providers():
        return portal.client().get("/api/search").json()["providers"]

    assert providers() == {TOWN: 3, "Verein": 1}
    name_site(workspace, "a.example", provider="Verein")
    name_site(second_index, "d.example", provider="Elsewhere")
    assert providers() == {"Verein": 3, TOWN: 1}

    Sites(workspace.database, workspace.index_name).remove("b.example")
    assert providers() == {"Verein": 3}
    refused = portal.client().get("/", params={"provider": TOWN, "lang": "de"})
    assert refused.status_code == 400
    assert "gibt es nicht. Zur Wahl stehen: Verein." in said(refused)


def test_former_name_of_a_provider_leads_to_the_present_one(portal, workspace):
    client = portal.client("member")
    client.submit("/saved", search="provider=Verein")
    pagesieve.set_site(workspace, "c.example", provider="Bund")
    pagesieve.set_site(workspace, "c.example", provider="Ökobund")

    page = html.fromstring(client.get("/?provider=Verein&provider=bund").text)
    assert page.xpath("//a[@class='chip']/text()") == ["Ökobund"]
    assert "https://c.example/3" in client.get("/feed?provider=Verein").text
    assert "no provider" not in said(client.get("/saved"))
    assert pagesieve.search(workspace, providers=["Verein"]).sites == {"c.example": 1}
    assert "Choose from: Ökobund, Stadt" in said(client.get("/?provider=Nobody"))

    # A name that is in use again means its new sites, and nothing once they have left.
    pagesieve.set_site(workspace, "b.example", provider="Verein")
    assert pagesieve.search(workspace, providers=["Verein"]).sites == {"b.example": 1}
    assert pagesieve.search(workspace, providers=[TOWN]).sites == {"a.example": 2}
    pagesieve.set_site(workspace, "b.example", provider="")
    assert client.get("/?provider=Verein").status_code == 400


def test_names_that_differ_in_letter_case_are_one_provider(portal, workspace):
    pagesieve.set_site(workspace, "a.example", provider="verein")
    found = pagesieve.search(workspace, providers=["VEREIN"])
    assert found.providers == {"Verein": 3}
    assert {hit.provider for hit in found.hits} == {"Verein"}

    pagesieve.set_site(workspace, "c.example", provider="verein")
    assert pagesieve.search(workspace, providers=["Verein"]).providers == {"verein": 3}


def test_all_of_300_sites_and_100_providers_are_counted_and_reached(
    workspace, fill, start_web, browse
):
    chance = random.Random(17)
    provider_of = {f"s{number}.example": f"Amt {number % 100:02}" for number in range(300)}
    sites = [*provider_of, *chance.choices(list(provider_of), k=40)]
    fill(pages_on(sites))
    for site, provider in provider_of.items():
        name_site(workspace, site, f"Ort {site}", provider)

    everything = pagesieve.search(workspace)
    assert everything.providers == Counter(provider_of[site] for site in sites)
    assert list(everything.sites.values()) == sorted(Counter(sites).values(), reverse=True)[:100]
    for _ in range(10):
        providers = chance.sample(sorted(everything.providers), 12)
        some_sites = chance.sample(list(provider_of), 24)
        found = pagesieve.search(workspace, providers=providers, sites=some_sites)
        on_sites = Counter(provider_of[site] for site in sites if site in some_sites)
        assert found.choices["providers"] == on_sites
        assert found.total == sum(on_sites[provider] for provider in providers)

    web = start_web()
    page = browse(web, path="/?q=Deich")
    page.get_by_role("link", name="All from A to Z : Site").click()
    page.get_by_text("Back to the hits").wait_for()
    assert page.locator(".counts a").count() == 300
    page.go_back()
    page.get_by_role("link", name="All from A to Z : Provider").click()
    page.get_by_role("link", name="Amt 99").click()
    page.get_by_role("link", name="All from A to Z : Provider").click()
    page.get_by_label("Amt 98").check()
    assert page.get_by_role("checkbox").count() == 100
    assert_accessible(page)
    with page.expect_navigation():
        page.get_by_role("button", name="Apply the choice").click()
    hits = everything.providers["Amt 98"] + everything.providers["Amt 99"]
    assert page.locator("h1").inner_text() == f"{hits} hits for “Deich”"

    too_many = web.client().get("/", params={"provider": list(everything.providers)[:25]})
    assert "up to 24 values, and 25 are chosen" in said(too_many)
