"""The workbench says what really happened, also to a form that is sent twice or is out of date."""

import pytest
from samples import labelled_pages, unlabelled
from web_app import assert_accessible, press, said

import pagesieve
from pagesieve.store.labels.labels import Label

LABEL = "/training/labels/set"
PAGES = unlabelled(labelled_pages(6))


@pytest.fixture
def client(workspace, fill, web):
    fill(PAGES)
    pagesieve.add_set(workspace, "all")
    return web.client("trainer")


def test_labelling_a_set_counts_the_pages_that_keep_their_own(workspace, client):
    pagesieve.label(workspace, PAGES[0]["url"], relevant=False)
    pagesieve.label(workspace, PAGES[1]["url"], relevant=True)
    pagesieve.label(workspace, PAGES[2]["url"], topics=["boden"])

    answer = said(client.submit(LABEL, name="all", relevant="yes"))
    assert "keep a label of their own: 2." in answer
    assert "does not count, because their own or another set's says otherwise: 1." in answer
    answer = said(client.submit(LABEL, name="all", no_other_topics="true"))
    assert "keep a label of their own: 1." in answer


def test_pin_on_a_set_beats_a_label_that_only_teaches(workspace, fill):
    fill(labelled_pages(3))
    pagesieve.add_set(workspace, "all")
    assert pagesieve.label(workspace, "all", relevant=True).keep_own == 3
    assert pagesieve.label(workspace, "all", relevant=True, pin=True).keep_own == 0


def test_forms_that_are_sent_twice_or_change_nothing_say_so(client):
    form = {"name": "all", "relevant": "yes", "new_topics": "Imkerei & Bienen", "seen": "{}"}
    assert "New topics: Imkerei & Bienen." in said(client.submit(LABEL, **form))
    assert "is labelled" in said(client.submit(LABEL, **form))
    assert "Somebody has changed" in said(client.submit(LABEL, **form | {"relevant": "no"}))

    for path, fields, first, second in [
        ("labels/clear", {"name": "all"}, "is taken off", "nothing changed"),
        ("sets/new", {"name": "w", "urls": "/wasser/"}, "is saved", "was saved already"),
        ("sets/new", {"name": "bare"}, "holds all pages of the index", "was saved already"),
        ("sets/rename", {"name": "w", "new_name": "x"}, "now called x", "called x already"),
        ("blacklist", {"words": "Sachsen"}, "Blocked: sachsen", "blocked already"),
    ]:
        assert first in said(client.submit(f"/training/{path}", **fields))
        assert second in said(client.submit(f"/training/{path}", **fields))

    assert "Tick the words" in said(client.submit("/training/blacklist/remove"))
    assert "Tick at least one learner" in said(client.submit("/training/experiments"))


def test_set_is_renamed_in_the_browser_and_open_forms_still_reach_it(
    workspace, client, web, browse
):
    pagesieve.add_set(workspace, "other")
    pagesieve.add_topic(workspace, "Moore", parent="boden")
    page = browse(web, "trainer", "/training/sets/show?name=all")
    page.get_by_text("Rename the set").click()
    page.get_by_label("New name").fill("other")
    press(page, "Save the name", then="Choose another name")
    page.get_by_label("New name").fill("Alle Seiten")
    press(page, "Save the name", then="is now called Alle-Seiten")

    client.submit(LABEL, name="all", relevant="yes")
    assert pagesieve.get_set(workspace, "Alle-Seiten").label == Label(relevant=True)
    page.goto("training/labels/set?name=all")
    page.get_by_text("Give topics too").click()
    assert_accessible(page)
