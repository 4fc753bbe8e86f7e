import pytest
from web_app import assert_accessible

import pagesieve

PAGES = {
    "a.example/1": ("Lärmschutz an der Straße", "Die Lärmkarte zeigt den Verkehr.", True),
    "a.example/2": ("LÄRMSCHUTZ im Park", "Ruhe im Grünen.", True),
    "b.example/3": ("Lärmaktionsplan für lärmende Anlagen", "Der Plan nennt PM10.", True),
    "b.example/4": ("Lärmparty", "Die Hundesteuer steigt.", False),
}


@pytest.fixture
def portal(fill, start_web):
    fill(
        {"url": f"https://{url}", "title": title, "text": text, "relevant": relevant}
        | {"pinned": True}
        for url, (title, text, relevant) in PAGES.items()
    )
    return start_web()


def suggested(web, q, **filters):
    return web.client().get("/api/suggest", params={"q": q, **filters}).json()["suggestions"]


def test_last_word_is_completed_as_pages_spell_it(portal):
    for start in ("Lär", "laer", "lar"):
        assert suggested(portal, start) == [
            "Lärmschutz",
            "Lärmaktionsplan",
            "lärmende",
            "Lärmkarte",
        ]
    assert suggested(portal, "strass") == ["Straße"]
    assert suggested(portal, "pm1") == ["PM10"]
    assert suggested(portal, "Park lä") == ["Park LÄRMSCHUTZ"]
    assert suggested(portal, "wo Lärmakt") == ["wo Lärmaktionsplan"]
    for nothing in ("", "L", "Xylo", "Park Straß", '"Lärm"', "Lä" * 300, "Straße -Lärmsch"):
        assert suggested(portal, nothing) == [], nothing


def test_suggestions_come_only_from_pages_that_the_search_would_show(portal, start_web):
    assert suggested(portal, "Lärmp") == suggested(portal, "Hundes") == []
    assert suggested(portal, "Lärmp", relevant="false") == ["Lärmparty"]
    assert suggested(portal, "Lärm", site="b.example") == ["Lärmaktionsplan", "lärmende"]

    pagesieve.remove(portal.workspace, "https://b.example/3")
    assert suggested(portal, "Lärm") == ["Lärmschutz", "Lärmkarte"]

    closed = start_web("public = false")
    assert closed.client().get("/api/suggest?q=Lärm").status_code == 401
    assert "Lärmschutz" in closed.client("member").get("/api/suggest?q=Lärm").json()["suggestions"]


def test_another_tools_index_gets_suggestions_from_its_pages_alone(foreign, start_web):
    page = {"id": "/srv/deichbau", "url": "https://a.example/", "title": "Deichschau"}
    no_page = {"id": "7", "title": "Deichgeheimnis", "content": "Deichakte"}
    core = foreign([page | {"content": "Der Deichgraf kommt."}, no_page])
    assert suggested(start_web(workspace=core.workspace), "dei") == ["Deichschau", "Deichgraf"]


def test_suggestion_is_chosen_with_the_keyboard_or_the_mouse(portal, browse):
    page = browse(portal, path="/?q=&site=a.example")
    field = page.get_by_role("combobox", name="Search words")
    options = page.get_by_role("option")

    field.fill("laer")
    options.first.wait_for()
    assert options.all_inner_texts() == ["Lärmschutz", "Lärmkarte"]
    field.press("ArrowUp")
    assert_accessible(page)
    with page.expect_navigation():
        field.press("Enter")
    assert "for “Lärmkarte”" in page.locator("h1").inner_text() and "site=a.example" in page.url

    field.fill("stra")
    options.first.wait_for()
    field.press("Escape")
    assert (options.count(), field.input_value()) == (0, "stra")
    field.fill("par")
    with page.expect_navigation():
        options.first.click()
    assert "for “Park”" in page.locator("h1").inner_text()
