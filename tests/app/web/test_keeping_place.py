"""Nobody loses their place, their typing or a new secret."""

import re
from urllib.parse import parse_qs, urlsplit

import lxml.html
import pytest
from playwright.sync_api import expect
from web_app import PASSWORD, assert_accessible, said

import pagesieve
from pagesieve.app.actions.labels.reports import list_complaints
from pagesieve.app.web.forms import SECRET_FIELDS
from pagesieve.app.web.short_memory import ShortMemory
from pagesieve.app.web.templating import HERE
from pagesieve.app.web.unsent_forms import MAX_CHARACTERS
from pagesieve.app.web.visit import own_path

BLACKLIST = "/training/blacklist"
NOT_SENT = "has not been sent yet"


def form_of(answer, action):
    """Read what a browser would send of a page's form."""
    [form] = lxml.html.fromstring(answer.text).xpath("//form[@action=$action]", action=action)
    return dict(form.form_values())


def sign_in(client, sign_in_page, name):
    form = form_of(sign_in_page, "/sign-in") | {"name": name, "password": PASSWORD}
    return client.post("/sign-in", data=form)


def end_sessions(web):
    web.workspace.database.execute("UPDATE credentials SET expires = 1 WHERE kind = 'session'")


def secret_on(answer):
    return re.search(r'class="secret">(.*?)<', answer.text)[1]


def test_signing_in_and_out_and_changing_the_language_keep_the_page(web):
    web.user("member")
    client = web.client()
    search = "/?q=L%C3%A4rm+%26+Luft&topic=boden&topic=wasser&page=2"
    [link] = lxml.html.fromstring(client.get(search).text).xpath("//a[.='Sign in']/@href")
    [german] = lxml.html.fromstring(client.get(link).text).xpath("//a[@lang='de']/@href")

    results = sign_in(client, client.get(german), "member")
    assert results.url == web.url + search
    assert "Abmelden" in results.text

    signed_out = client.post("/sign-out", data=form_of(results, "/sign-out"))
    assert signed_out.url == web.url + search
    signed_out_twice = client.post("/sign-out", data=form_of(results, "/sign-out"))
    assert "Sie sind abgemeldet" in signed_out_twice.text

    client.get("/nowhere?lang=en")
    assert '<html lang="en">' in client.get("/").text


def test_links_on_the_answer_to_a_form_lead_to_the_page_of_the_form(web):
    client = web.client("trainer")
    preview = client.submit("/training/sets/new", "/training/sets/new?a=1", preview="page")
    assert form_of(preview, "/sign-out")["back"] == "/training/sets/new?a=1"


@pytest.mark.parametrize(
    "path", ["//a.example", "/\\a.example", "https://a.example", "/../other", "/a/%2E%2e/../b"]
)
def test_no_return_leaves_the_application(path):
    assert own_path(path) == "/"


def test_report_comes_back_after_signing_in_and_is_sent_only_by_its_author(web, fill, browse):
    url = "https://stadt.example/fluss"
    fill([{"url": url, "title": "Fluss", "text": "Hochwasser am Fluss und in den Auen"}])
    page = browse(web, "member", f"/page?url={url}", viewport={"width": 360, "height": 740})
    page.get_by_text("Report a wrong verdict").click()
    page.get_by_label("Not relevant").check()
    page.get_by_label("Note for the trainers").fill("Nur <Werbung>")
    page.context.clear_cookies()
    page.get_by_role("button", name="Send the report").click()

    expect(page.get_by_text(NOT_SENT)).to_be_visible()
    assert "Werbung" not in page.url
    assert_accessible(page)
    page.get_by_label("Name").fill("member")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()

    expect(page.get_by_role("alert")).to_contain_text(NOT_SENT)
    expect(page.get_by_label("Not relevant")).to_be_checked()
    assert list_complaints(web.workspace) == []
    page.get_by_role("button", name="Send the report").click()
    expect(page.get_by_role("status")).to_contain_text("Thank you")
    assert [report.note for report in list_complaints(web.workspace)] == ["Nur <Werbung>"]


def test_expired_forms_of_several_tabs_come_back_once_and_to_their_browser_only(web):
    client = web.client("trainer")
    words = form_of(client.get(BLACKLIST), BLACKLIST) | {"words": "Musterstadt"}
    token = form_of(client.get("/account"), "/account/tokens") | {"name": "intranet"}
    end_sessions(web)

    client.post("/account/tokens", data=token)
    again = sign_in(client, client.post(BLACKLIST, data=words), "trainer")
    assert NOT_SENT in said(again)
    assert "Not sent yet" in said(again) and "did not work" not in said(again)
    assert form_of(again, BLACKLIST)["words"] == "Musterstadt"
    assert NOT_SENT not in said(client.get(BLACKLIST))
    assert "intranet</" not in web.client("trainer").get("/account").text
    assert form_of(client.get("/account"), "/account/tokens")["name"] == "intranet"

    # The first tab's token is that of the old session.
    stale = client.post(BLACKLIST, data=words)
    assert (stale.status_code, NOT_SENT in said(stale)) == (403, True)
    assert "did not work" not in said(stale)
    assert not pagesieve.get_blacklist(web.workspace)
    client.post(BLACKLIST, data=form_of(stale, BLACKLIST))
    assert len(pagesieve.get_blacklist(web.workspace)) == 1


def test_unsent_form_is_not_shown_to_the_next_user_of_the_browser(web):
    web.user("admin")
    client = web.client("trainer")
    words = form_of(client.get(BLACKLIST), BLACKLIST) | {"words": "Musterstadt"}
    end_sessions(web)

    for_other = sign_in(client, client.post(BLACKLIST, data=words), "admin")
    assert "Musterstadt" not in for_other.text
    assert NOT_SENT not in said(for_other)

    signed_out = client.post("/sign-out", data=form_of(for_other, "/sign-out"))
    assert "Musterstadt" in sign_in(client, signed_out, "trainer").text


def test_refused_form_comes_back_under_a_prefix_that_is_also_the_path_of_a_page(start_web):
    client = start_web('url = "http://portal.example/training/"').client("trainer")
    refused = client.submit(f"{BLACKLIST}/remove", BLACKLIST)
    assert "Tick the words" in said(refused)


@pytest.mark.parametrize(
    "headers",
    [{"Sec-Fetch-Site": "cross-site"}, {"Origin": "https://a.example"}, {"Origin": "null"}],
)
def test_form_of_another_site_is_not_kept(web, headers):
    web.user("trainer")
    client = web.client()
    form = {"back": BLACKLIST, "words": "Umwelt"}
    refused = client.post(BLACKLIST, data=form, headers=headers, allow_redirects=False)
    assert "Set-Cookie" not in refused.headers
    assert parse_qs(urlsplit(refused.headers["Location"]).query) == {"next": [BLACKLIST]}


def test_form_that_is_too_long_to_keep_is_said_to_be_lost(web):
    web.user("trainer")
    client = web.client()
    refused = client.submit(BLACKLIST, BLACKLIST, words="a" * MAX_CHARACTERS)
    assert "too long to keep" in said(sign_in(client, refused, "trainer"))


def test_every_field_for_a_password_is_a_secret():
    templates = " ".join(path.read_text() for path in (HERE / "templates").rglob("*.html"))
    fields = re.findall(r'ui\.input\(\s*"(\w+)"[^{}]*type="password"', templates)
    assert {*fields, "csrf"} == SECRET_FIELDS


def test_short_memory_is_bounded_and_expires():
    memory = ShortMemory(seconds=60, most_per_owner=2, most=3)
    places = [("a", 1), ("b", 1), ("b", 2), ("b", 3), ("c", 1)]
    for owner, key in places:
        memory.keep(owner, key, "value")
    assert [place for place in places if memory.find(*place)] == places[2:]

    expired = ShortMemory(seconds=0, most_per_owner=2, most=3)
    expired.keep("a", 1, "value")
    assert expired.find("a", 1) is None


@pytest.mark.parametrize(
    ("path", "fields", "advice"),
    [
        ("/account/tokens", {"name": "intranet"}, "revoke it and create a new one"),
        ("/admin/users", {"name": " Kim  Lee", "role": "member"}, "make a new one"),
        ("/admin/users/link", {"name": "admin"}, "make a new one"),
    ],
)
def test_new_secret_survives_reloading_and_sending_twice(web, path, fields, advice):
    client = web.client("admin")
    shown = client.submit(path, **fields)
    secret = secret_on(shown)
    assert secret_on(client.get(shown.url)) == secret
    assert secret_on(client.submit(path, **fields)) == secret

    other_session = web.client("admin").get(shown.url)
    assert secret not in other_session.text
    assert advice in said(other_session)


def test_link_ends_only_when_a_new_one_is_asked_for(web):
    client = web.client("admin")
    first = secret_on(client.submit("/admin/users", name="Kim", role="member"))
    user_page = client.get("/admin/users/edit?name=Kim")
    assert "A new one ends it" in said(user_page)
    assert web.client().get(first).ok

    second = secret_on(
        client.post("/admin/users/link", data=form_of(user_page, "/admin/users/link"))
    )
    assert [web.client().get(link).ok for link in (first, second)] == [False, True]
