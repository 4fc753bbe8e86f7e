"""A message says what really happened, also after a double click or in a stale tab."""

import pytest
from web_app import said
from websites import html

import pagesieve

FLOOD = "Der Hochwasserschutz am Fluss wird verbessert. Die Auen schützen das Grundwasser."


@pytest.fixture
def web(start_web, workspace, website):
    workspace.index(create=True)
    website.pages["/fluss"] = html("Hochwasser", FLOOD)
    return start_web(f'private_hosts = ["127.0.0.1:{website.port}"]')


def test_stored_page_says_where_it_shows_and_other_tabs_say_that_it_is_stored(web, website):
    client = web.client("member")
    first, second = (client.submit("/check", url=f"{website.url}/fluss").url for _ in range(2))

    stored = said(client.submit(f"{first}/store", relevant="false", topics="boden"))
    assert "only when they search all pages" in stored
    assert "found now" not in stored

    for answer in (
        client.get(first),
        client.submit(f"{first}/discard"),
        client.submit(f"{first}/store", relevant="true"),
        client.submit(f"{second}/discard"),
    ):
        assert "already stored" in said(answer)
    assert "You have discarded this check" in said(client.submit(f"{second}/store"))
    assert "nothing has changed just now" in said(client.submit("/check/unknown/discard"))


def test_doing_a_thing_twice_says_that_nothing_has_changed(web):
    client = web.client("admin")
    web.user("member")
    client.submit("/account/tokens", name="script")
    pagesieve.remove(web.workspace, "https://stadt.example/a")

    for path, fields, second_time in [
        ("/saved", {"search": "q=Deich"}, "You have already saved this search"),
        ("/saved/1/rename", {"name": "Deiche"}, "already has this name"),
        ("/account/tokens/remove", {"name": "script"}, "had already ended"),
        ("/admin/users/role", {"name": "member", "role": "trainer"}, "already has this role"),
        ("/admin/users/remove", {"name": "member"}, "had already been removed"),
        ("/operations/restore", {"target": "https://stadt.example/a"}, "is not kept out"),
    ]:
        assert second_time not in said(client.submit(path, **fields))
        assert second_time in said(client.submit(path, **fields))


def test_page_that_was_let_back_waits_for_the_next_crawl(web, website):
    url, copy = f"{website.url}/fluss", f"{website.url}/kopie"
    website.pages["/"] = html("Start", "", "/fluss", "/kopie")
    pagesieve.add_site(web.workspace, "stadt", [website.url])
    pagesieve.crawl(web.workspace, delay=0)
    pagesieve.remove(web.workspace, url)
    website.pages["/kopie"] = website.pages["/fluss"]
    pagesieve.crawl(web.workspace, delay=0)
    assert "taken out" in pagesieve.why(web.workspace, copy).reason

    pagesieve.remove(web.workspace, "stadt")
    client = web.client("operator")
    restored = client.submit("/operations/restore", target=url)
    assert "stays out until you also let stadt back" in said(restored)

    restored = client.submit(
        "/operations/restore", f"/operations/missing?url={url}", target="stadt"
    )
    assert "waiting for the next crawl" in said(restored)
    for page in (website.url, url, copy):
        assert "waiting for the next crawl" in pagesieve.why(web.workspace, page).reason


def test_saved_search_names_its_merged_or_deleted_topic(web):
    client = web.client("member")
    for name in ("Bienen & Imker", "Kröten"):
        topic = pagesieve.add_topic(web.workspace, name)
        client.submit("/saved", search=f"topic={topic.id}")
    pagesieve.merge_topics(web.workspace, "bienen-imker", "boden")
    pagesieve.remove_topic(web.workspace, "kroeten")

    merged = "“Bienen & Imker” has been merged into “Soil”"
    deleted = "“Kröten” has been deleted"
    assert merged in said(client.get("/saved/1"))
    assert deleted in said(client.get("/saved/2"))
    overview = said(client.get("/saved"))
    assert merged in overview and deleted in overview
