"""The why page says who decided each part of a verdict."""

import pytest
from samples import WORDS
from web_app import assert_accessible, said

import pagesieve

URL = "https://a.example/fluss"
BY_PROGRAM = "A program judged its relevance"


@pytest.fixture
def why(web, fill):
    fill([{"url": URL, "title": "Hochwasser", "text": WORDS["wasser"], "language": "de"}])
    return lambda url=URL: said(web.client().get("/why", params={"url": url}))


def test_each_topic_is_put_down_to_a_person_or_the_program(web, why, browse):
    workspace = web.workspace
    pagesieve.add_set(workspace, "examples")
    pagesieve.label(workspace, "examples", relevant=True, also_topics=["boden"], pin=False)
    assert "A person" not in why()

    pagesieve.add_topic(workspace, "Moore", parent="boden")
    pagesieve.add_topic(workspace, "Windkraft")
    pagesieve.rename_topic(workspace, "windkraft", "Energy from wind", language="en")
    pagesieve.label(workspace, URL, also_topics=["moore"], not_topics=["gentechnik", "windkraft"])
    pagesieve.promote(workspace, "Deich bauen", [URL])
    shown = why()
    assert BY_PROGRAM in shown
    assert "A person has set these topics: Moore Soil A program found these topics:" in shown
    assert "A person has ruled out these topics: Energy from wind Genetic" in shown
    assert "A person has put this page first for these searches: Deich bauen" in shown
    assert_accessible(browse(web, path=f"/why?url={URL}&lang=de"))


def test_pin_on_a_set_is_a_persons_decision(web, why):
    pagesieve.add_set(web.workspace, "alle")
    pagesieve.label(web.workspace, "alle", relevant=False, topics=[], pin=True)
    shown = why()
    assert "A person has decided this." in shown
    assert "it has none of the topics" in shown
    assert "holds, whatever these words say" in shown
    assert "A program" not in shown


def test_pin_of_another_workspace_is_not_put_down_to_the_program(web, why):
    pagesieve.label(web.workspace, URL, relevant=False)
    web.workspace.database.execute("DELETE FROM page_labels")
    assert "A person has decided its relevance, its topics or both." in why()
    assert "A program" not in why()


def test_page_without_a_verdict_says_why(web, why, fill):
    fill([{"url": f"{URL}/2", "title": "Seite 2", "text": "Seite 2", "language": "de"}])
    assert "The program cannot judge it: too little text." in why(f"{URL}/2")


def test_promoted_page_that_is_not_relevant_is_not_said_to_be_shown(web, why):
    pagesieve.label(web.workspace, URL, relevant=False)
    answer = web.client("trainer").submit("/editing/promoted", words="Deich", url=URL)
    assert "leaves out those that are not relevant (1 of 1)" in said(answer)
    assert "comes first only when you search all pages: Deich" in why()
