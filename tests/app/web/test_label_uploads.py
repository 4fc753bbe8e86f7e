"""Label files in the browser and in the JSON API."""

import pytest
from label_sheets import Sheet
from playwright.sync_api import expect
from samples import labelled_pages, unlabelled
from web_app import press

import pagesieve
from pagesieve.store.labels.labels import Label

PAGES = unlabelled(labelled_pages(9))
URLS = [page["url"] for page in PAGES]


@pytest.fixture
def sheet(workspace, fill, web):
    fill(PAGES)
    pagesieve.add_set(workspace, "all")
    pagesieve.label(workspace, "all", relevant=True)
    content = web.client("trainer").get("/training/labels/download").content
    return Sheet(workspace.folder / "meine.csv", content)


def choose(page, file):
    page.locator("details", has=page.locator("#file")).locator("summary").click()
    page.locator("#file").set_input_files(file)


def test_upload_shows_the_changes_and_stores_exactly_those(workspace, web, sheet, browse):
    pagesieve.label(workspace, "all", relevant=False)
    pagesieve.label(workspace, URLS[1], topics=["boden"])
    sheet.edit(URLS[0], topics="Streuobst").edit(URLS[1], topics="abfall")
    sheet.edit(URLS[2], topics="Soil")
    stamp = workspace.labels().stamp()
    page = browse(web, "trainer", "/training/labels")
    choose(page, sheet.save())

    press(page, "Upload labels", then="2 labels will change.")
    expect(page.get_by_text("New topics: Streuobst.")).to_be_visible()
    expect(page.get_by_role("region", name="also been changed here")).to_contain_text(URLS[1])
    assert workspace.labels().stamp() == stamp

    pagesieve.label(workspace, URLS[2], topics=["energie"])
    press(page, "Confirm the changes", then="The labels have changed since the preview")
    assert "streuobst" not in workspace.topics().by_id

    press(page, "Confirm the changes", then="Labelled differently now: 1.")
    assert workspace.labels().on_pages(URLS) == {
        URLS[0]: Label(topics=("streuobst",)),
        URLS[1]: Label(topics=("boden",), pinned=("topics",)),
        URLS[2]: Label(topics=("energie",), pinned=("topics",)),
    }


def test_mistyped_topic_is_corrected_in_german_without_javascript(workspace, web, sheet, browse):
    page = browse(web, "trainer", "/training/labels", locale="de-DE", java_script_enabled=False)
    choose(page, sheet.edit(URLS[0], topics="Luft, Klima").save())
    page.get_by_role("button", name="Einordnungen hochladen").click()
    expect(page.get_by_role("alert")).to_contain_text("meine.csv, Zeile")
    expect(page.get_by_role("alert")).to_contain_text("Meinten Sie „Luft und Klima“?")

    sheet.edit(URLS[0], topics="", not_topics="Boden")
    page.locator("#file").set_input_files(sheet.save())
    page.get_by_role("button", name="Einordnungen hochladen").click()
    expect(page.get_by_text("Nicht Boden")).to_be_visible()
    page.get_by_role("button", name="Änderungen bestätigen").click()
    expect(page.get_by_role("status")).to_contain_text("Jetzt anders eingeordnet: 1.")


def test_upload_waits_only_for_its_sender(web, sheet):
    files = {"file": sheet.save().read_bytes()}
    preview = web.client("trainer").submit("/training/labels/upload", files=files)
    assert "This file changes nothing." in preview.text
    assert "This upload has expired." in web.client("admin").get(preview.url).text


def test_api_previews_a_file_and_then_makes_those_changes(workspace, web, sheet):
    client = web.api("trainer")
    sheet = Sheet(sheet.path, client.get("/api/labels/file").content)
    pagesieve.label(workspace, "all", relevant=False)
    content = sheet.edit(URLS[0], topics="abfall").save().read_bytes()

    def send(**options):
        return client.post("/api/labels/file", content, params=options)

    preview = send(dry_run=True).json()
    assert [change["url"] for change in preview["changes"]] == [URLS[0]]
    assert send(fingerprint="another").status_code == 400
    assert workspace.labels().labelled_pages() == []
    assert send(fingerprint=preview["fingerprint"]).json()["changes"] == preview["changes"]
    assert workspace.labels().labelled_pages() == [URLS[0]]
