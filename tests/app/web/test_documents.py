"""Imported documents are found on the portal, which never shows where they lie on the server."""

from urllib.parse import unquote

import pytest
from lxml import etree, html
from web_app import assert_accessible

import pagesieve

TEXT = "Das Hochwasser hat den Deich an der Flussaue beschädigt. Die Kläranlage ist überflutet."
PUBLIC = "https://stadt.example/dokumente"
PLAN = f"{PUBLIC}/2024/Deich%20S%C3%BCd.html"


@pytest.fixture
def folder(workspace, web):
    folder = workspace.folder / "geheim" / "berichte"
    (folder / "2024").mkdir(parents=True)
    (folder / "2024" / "Deich Süd.html").write_text(f"<title>Deichplan</title><p>{TEXT}</p>")
    (folder / "Deich Süd.html").write_text(f"<p>{TEXT} Ohne Titel.</p>")
    return folder


def everything_shown(web, role):
    """The search in all its forms, and the pages that its hits lead to."""
    client = web.client(role)
    paths = ["/", "/?q=Deich", "/feed", "/api/search"]
    about = "//a[contains(@href, '/why?') or contains(@href, '/page?')]/@href"
    paths += html.fromstring(client.get("/?q=Deich").text).xpath(about)
    if role:
        paths += ["/saved", "/saved/1"]
    answers = [client.get(path) for path in paths]
    assert len(answers) >= 6 and {answer.status_code for answer in answers} == {200}
    return unquote(" ".join(answer.text for answer in answers))


@pytest.mark.parametrize("public_url", [None, PUBLIC])
def test_no_visitor_or_member_sees_a_path(workspace, web, folder, fill, public_url):
    member = web.client("member")
    member.submit("/saved", search="")
    pagesieve.import_pages(workspace, [folder], public_url=public_url)
    fill([{"url": "file:///srv/geheim/exportiert.pdf", "text": TEXT}])

    hits = member.get("/api/search").json()["hits"]
    assert len({hit["url"] for hit in hits}) == 3
    reported = member.submit("/page/report", url=hits[0]["url"], note="Falsch")
    assert "Thank you" in reported.text
    assert pagesieve.list_complaints(workspace)
    shown = [everything_shown(web, None), everything_shown(web, "member")]
    for text in (*shown, reported.text, reported.url):
        assert "geheim" not in text and "file:" not in text


def test_a_guessed_path_is_not_confirmed(workspace, web, folder):
    pagesieve.import_pages(workspace, [folder])
    for name in ("Deich Süd.html", "fehlt.html"):
        guess = {"url": (folder / name).as_uri()}
        assert web.client().get("/why", params=guess).status_code == 404
        assert web.client("member").get("/page", params=guess).status_code == 400
    for url in ("document:", "document:0/*", 'document:0/" OR id:*', "document:0/" + "a" * 3000):
        assert web.client().get("/why", params={"url": url}).status_code == 404


def test_documents_get_their_public_address_later_and_keep_their_labels(web, folder, shell):
    shell("import", folder)
    shell("label", (folder / "2024" / "Deich Süd.html").as_uri(), "--topic", "strahlung")
    assert "no web address" in shell.fails("import", folder, "--public-url", "file:///srv")
    assert "one folder" in shell.fails("import", folder, folder.parent, "--public-url", PUBLIC)
    shell("import", folder, "--public-url", PUBLIC)
    shell("import", folder.parent)

    client = web.client()
    found = client.get("/api/search?topic=strahlung").json()
    assert [hit["url"] for hit in found["hits"]] == [PLAN]
    assert client.get("/api/search").json()["total"] == 2
    feed = etree.fromstring(client.get("/feed?topic=strahlung").content)
    assert feed.find("{*}entry/{*}link").get("href") == PLAN

    assert shell.json("why", PLAN)[0]["topics"] == ["strahlung"]
    shell("label", PLAN, "--topic", "boden")
    assert client.get("/api/search?topic=boden").json()["total"] == 1
    shell("remove", PLAN)
    assert client.get("/api/search").json()["total"] == 1


def test_a_document_that_is_not_on_the_web_has_no_dead_link(workspace, web, folder, browse):
    pagesieve.import_pages(workspace, [folder])
    page = browse(web, path="/?q=Deichplan")
    assert page.locator(".hits h2").inner_text() == "Deichplan"
    assert page.locator(".hits h2 a").count() == 0
    assert page.locator(".hits .address").inner_text() == "Deich Süd.html"
    assert_accessible(page)
    page.get_by_role("link", name="Why this page?").click()
    page.get_by_text("This page counts as relevant.").wait_for()
    assert "geheim" not in page.content()


def test_document_is_let_back_by_the_address_that_took_it_out(workspace, web, folder):
    pagesieve.import_pages(workspace, [folder])
    address = web.client().get("/api/search").json()["hits"][0]["url"]
    assert address.startswith("document:") and pagesieve.remove(workspace, address).pages == 1
    pagesieve.restore(workspace, address)
    pagesieve.import_pages(workspace, [folder])
    assert pagesieve.search(workspace).total == 2
