import re
import socket

from playwright.sync_api import expect
from samples import labelled_pages
from web_app import assert_accessible, finished, press, said

import pagesieve

A, B = "https://a.example/", "https://b.example/"


def test_operator_adds_a_site_edits_it_in_bulk_and_takes_it_off(web, browse, workspace, fill):
    page = browse(web, "operator", "/operations/new-site")
    page.get_by_label("Name").fill("a.example")
    page.get_by_label("Start URLs").fill(A)
    page.get_by_label("Shown to visitors as").fill("Amt <A>")
    page.get_by_label("Seconds between requests").fill("0,5")
    page.get_by_label("Time between crawls").fill("12 hours")
    press(page, "Add the site", "faster than the settings allow")
    page.get_by_label("Seconds between requests").fill("2,5")
    press(page, "Add the site", "The site is saved")
    expect(page.get_by_label("Shown to visitors as")).to_have_value("Amt <A>")
    expect(page.get_by_label("Time between crawls")).to_have_value("12h")

    page.goto("operations/site-sheet")
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as CSV").click()
    sheet = download.value.path().read_bytes().replace(b"12h", b"7d") + f"b,{B}\n".encode()
    upload = {"name": "sites.csv", "mimeType": "text/csv", "buffer": sheet}
    page.get_by_label("Table").set_input_files(upload)
    press(page, "Upload", "Sites added: 1. Changed: 1. Unchanged: 0.")
    expect(page.get_by_role("row", name="a.example every 12h 7d")).to_be_visible()

    fill(labelled_pages(3))
    page.get_by_role("link", name="a.example").click()
    page.get_by_text("Stop crawling this site").click()
    page.get_by_role("link", name="Take it off the list").click()
    assert_accessible(page)
    page.get_by_label("Take them out too").check()
    press(page, "Take it off the list", "The pages of a.example were taken out")
    assert [site.name for site in pagesieve.list_sites(workspace)] == ["b"]
    assert "a.example" not in pagesieve.overview(workspace).by_site

    page.get_by_role("button", name="Let it back").click()
    expect(page.get_by_label("Name")).to_have_value("a.example")
    expect(page.get_by_text("Add it to have it crawled")).to_be_visible()


def test_pages_of_a_site_off_the_list_can_still_be_taken_out(web, workspace, fill):
    pagesieve.add_site(workspace, "Bürgeramt", A)
    fill([{"url": f"{A}1", "site": "Bürgeramt", "text": "Das Rathaus ist am Montag geöffnet."}])
    client = web.client("operator")
    answer = client.submit("/operations/sites/Bürgeramt/forget")
    assert "Its pages in the index: 1." in said(answer)
    assert 'name="target" value="Bürgeramt"' in answer.text

    finished(client, client.submit("/operations/remove", target="Bürgeramt"))
    german = client.get("/operations/sites/Bürgeramt?lang=de")
    assert "Die Seiten von Bürgeramt wurden aus dem Index entfernt" in said(german)
    assert client.get("/operations/sites/other").status_code == 404


def test_site_shows_that_its_host_was_taken_out_and_lets_it_back(web, workspace, fill):
    fill([{"url": f"{A}1", "text": "Das Rathaus ist am Montag geöffnet."}])
    pagesieve.remove(workspace, "a.example")
    pagesieve.add_site(workspace, "town", A)
    client = web.client("operator")
    shown = said(client.get("/operations/sites/town"))
    assert "The pages of a.example were taken out" in shown and "In order" not in shown

    answer = client.submit("/operations/restore", "/operations/sites/town", target="a.example")
    assert "The next crawl may bring a.example back" in said(answer)
    assert "were taken out" not in said(answer)


def test_every_topic_and_a_site_with_a_slash_in_its_name_can_be_reached(web, workspace, fill):
    fill([{"url": f"{A}1", "site": "Amt/Luft", "text": "Das Rathaus ist am Montag geöffnet."}])
    topics = [f"Rubrik {first}{second}" for first in "abcdef" for second in "abcde"]
    for topic in topics:
        pagesieve.add_topic(workspace, topic)
    pagesieve.label(workspace, f"{A}1", topics=topics, pin=True)
    client = web.client("operator")

    assert re.findall(r"Rubrik \w+", said(client.get("/operations"))) == topics
    assert "/?site=Amt%2FLuft" in client.get("/operations/sites").text


def test_form_keeps_a_short_delay_from_the_command_line_and_clears_empty_fields(web, workspace):
    pagesieve.add_site(workspace, "a", A, provider="Land", delay=0.25, every_days=7)
    client = web.client("operator")
    assert 'value="0,25"' in client.get("/operations/sites/a?lang=de").text
    assert client.submit("/operations/sites/a/rules", starts=A, display_name="Amt", delay="0,25").ok
    (site,) = pagesieve.list_sites(workspace)
    assert (site.display_name, site.provider, site.delay, site.every_days) == ("Amt", "", 0.25, 0)


def test_form_keeps_a_stored_pattern_with_a_comma_whole(web, workspace):
    pagesieve.add_site(workspace, "a", A, exclude=["Presse, Archiv"])
    typed = "Presse, Archiv\r\n/alt/, /intern/"
    assert web.client("operator").submit("/operations/sites/a/rules", starts=A, exclude=typed).ok
    (site,) = pagesieve.list_sites(workspace)
    assert site.exclude == ("Presse, Archiv", "/alt/", "/intern/")


def test_upload_guards_new_start_urls_and_refuses_a_short_delay(web, workspace):
    pagesieve.add_site(workspace, "a", A, delay=0)
    pagesieve.add_site(workspace, "b", B)
    client = web.client("operator")

    def upload(rows):
        file = ("mine.csv", f"name,start_urls,delay\n{rows}")
        path = "/operations/site-sheet"
        return client.submit(path, back=path, files={"file": file})

    refused = upload(f"a,{A},0\nb,{B},0.5")
    assert refused.status_code == 400
    assert "mine.csv line 3: The site “b” would be crawled faster" in said(refused)

    assert upload(f"a,{A},0\nb,{B} {B}x/,\nc,c.example,").ok
    assert [site.from_web for site in pagesieve.list_sites(workspace)] == [False, True, True]


def test_site_can_be_taken_off_the_list_while_solr_is_away(start_web, workspace):
    pagesieve.add_site(workspace, "a", A)
    with socket.socket() as closed_port:
        closed_port.bind(("127.0.0.1", 0))
        solr = f"http://127.0.0.1:{closed_port.getsockname()[1]}/solr"
        away = pagesieve.Workspace(workspace.folder, index=workspace.index_name, solr=solr)
        client = start_web(workspace=away).client("operator")
        assert "cannot be counted" in said(client.get("/operations/sites/a/forget"))
        assert "a is off the list" in said(client.submit("/operations/sites/a/forget"))


def test_menu_marks_the_sites_on_each_of_their_pages(web):
    client = web.client("operator")
    for path in ("sites", "new-site", "site-sheet"):
        page = client.get(f"/operations/{path}").text
        assert '/operations/sites" aria-current="page"' in page
