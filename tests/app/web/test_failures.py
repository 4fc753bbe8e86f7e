"""What the pages say when an entry is bad, an address is malformed, or Solr is away."""

import re
import socket

import lxml.html
from fastapi.routing import iter_route_contexts
from web_app import said

import pagesieve


def alert_of(answer):
    return lxml.html.fromstring(answer.text).xpath("normalize-space(//*[@role='alert'])")


def test_bad_entry_is_named_by_its_label_and_stays_in_sight(web):
    client = web.client("admin")

    no_role = client.submit("/admin/users", "/admin/users", name="Kim")
    assert "Choose one of the options under “Role”." in alert_of(no_role)

    page = "/training/experiments"
    assert "Tick" in alert_of(client.submit(page, page))
    numbers = client.submit(page, page, algorithms="svm", size="viele", max_pages=-1)
    assert "Enter a whole number under “Terms for each class”." in alert_of(numbers)
    assert "Enter at least 2 under “Learn from at most this many pages”." in alert_of(numbers)
    assert lxml.html.fromstring(numbers.text).xpath("//details[@open]//input[@value='viele']")

    german = client.submit("/check", "/check?lang=de")
    assert "Füllen Sie das Feld „Adresse der Seite“ aus." in alert_of(german)


def test_malformed_id_in_any_path_is_not_found(web):
    client = web.client("admin")
    statuses = {}
    for route in iter_route_contexts(web.app.routes):
        if "GET" in route.methods and "{" in route.path:
            for id in ("abc", "9" * 30, "- !", "%00"):
                path = re.sub(r"\{.*?\}", id, route.path)
                statuses[path] = client.get(path).status_code
    assert {path: status for path, status in statuses.items() if status != 404} == {}


def test_damaged_query_names_no_parameter(web):
    answer = web.client("member").get("/saved/1?page=x")
    assert (answer.status_code, "incomplete or damaged" in answer.text) == (400, True)


def test_stopped_local_solr_shows_its_remedy_to_operators_only(start_web, tmp_path, monkeypatch):
    monkeypatch.delenv("PAGESIEVE_SOLR", raising=False)
    (tmp_path / "local").mkdir()
    (tmp_path / "local" / "pagesieve.toml").touch()
    web = start_web(workspace=pagesieve.Workspace(tmp_path / "local"))

    for role, sees_remedy in [(None, False), ("trainer", False), ("operator", True)]:
        answer = web.client(role).get("/?q=Deich")
        assert answer.status_code == 503
        assert ("pagesieve solr start" in answer.text) == sees_remedy
        assert ("try again later" in answer.text) != sees_remedy


def test_outside_solr_that_is_away_shows_no_password_and_loses_no_form(workspace, start_web):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        away = pagesieve.Workspace(workspace.folder, solr=f"http://kim:geheim@{address}/solr")
        web = start_web(workspace=away)

        shown = said(web.client("admin").get("/operations"))
        assert f"Solr at http://{address}/solr did not answer" in shown
        assert "Start it on its server" in shown
        assert "geheim" not in shown

        url = "https://stadt.example/"
        answer = web.client("member").submit("/page/report", f"/page?url={url}", url=url, note="Ja")
        [form] = lxml.html.fromstring(answer.text).xpath("//form[@action='/page/report']")
        assert (answer.status_code, form.fields["note"]) == (503, "Ja")
        assert address not in answer.text
