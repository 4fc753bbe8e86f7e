"""What `why` says of meaning, of passages, and of the nearest labelled pages."""

import pytest
from council_minutes import TITLE, TREES, as_text, blocks
from samples import WORDS, labelled_pages

import pagesieve
from pagesieve.store.crawl.page_moves import PageMoves
from pagesieve.store.labels.labels import Label

URL = "https://a.example/fluss"
RIVER = {"url": URL, "title": "Hochwasser", "text": WORDS["wasser"], "language": "de"}
ENGLISH = {
    "url": "https://a.example/river",
    "title": "Protecting our rivers",
    "text": "The city restores river banks and wetlands to protect fish, birds and clean water.",
    "language": "en",
}


def nearest_urls(workspace, url=URL):
    return [page.url for page in pagesieve.why(workspace, url).nearest]


@pytest.fixture
def trained(workspace, fill):
    fill([*labelled_pages(18), RIVER])
    pagesieve.train(workspace, "own", base="none")
    pagesieve.rescore(workspace, model="own")


def test_page_in_another_language_is_explained_by_meaning_and_invented_pages(fill, shell, web):
    fill([ENGLISH])
    (found,) = shell.json("why", ENGLISH["url"])
    assert found["other_language"]
    assert found["meaning"] > 0
    assert [(page["url"], page["invented"]) for page in found["nearest"]] == [(None, True)] * 3

    printed = shell("why", ENGLISH["url"])
    assert "meaning alone judged it" in printed
    assert "an invented example" in printed

    public = web.client().get("/why", params={"url": ENGLISH["url"]}).text
    assert "judged by its meaning alone" in public
    for role, sees_them in [("member", False), ("trainer", True)]:
        stored = web.client(role).get("/page", params={"url": ENGLISH["url"]}).text
        assert ("An invented example" in stored) == sees_them
        assert ".example/1" not in stored
    assert "invented" not in public


def test_model_of_words_alone_has_no_meaning_and_no_nearest_pages(workspace, fill, shell):
    pagesieve.use_model(workspace, "starter-words")
    fill([RIVER])
    explanation = pagesieve.why(workspace, URL)
    assert (explanation.meaning, explanation.nearest) == (None, ())
    assert "the words settled it alone" in shell("why", URL)


def test_long_document_names_its_passage(workspace, fill, web):
    text = as_text(blocks()).decode()
    fill([{"url": URL, "title": TITLE, "text": text, "language": "de"}])
    assert pagesieve.why(workspace, URL).passage.title == f"TOP 6 {TREES}"
    assert f"section: TOP 6 {TREES}" in web.client().get("/why", params={"url": URL}).text


@pytest.mark.usefixtures("trained")
def test_nearest_pages_are_learned_ones_as_they_are_now(workspace, fill):
    first, second, third = nearest_urls(workspace)
    assert all("/wasser/" in url for url in (first, second, third))
    assert first not in nearest_urls(workspace, first)

    pagesieve.label(workspace, first, relevant=False, replace=True)
    pagesieve.clear_label(workspace, second)
    pagesieve.remove(workspace, third)
    fill([RIVER | {"url": f"{URL}-2", "relevant": True}])  # The model has not learned this one.

    nearest = pagesieve.why(workspace, URL).nearest
    assert (nearest[0].url, nearest[0].label) == (first, Label(False, pinned=("relevant",)))
    assert len(nearest) == 3
    assert {second, third, f"{URL}-2"}.isdisjoint(page.url for page in nearest)


@pytest.mark.usefixtures("trained")
def test_nearest_page_is_followed_to_its_new_address(workspace, fill):
    old, new = nearest_urls(workspace)[0], "https://a.example/neu"
    fill([RIVER | {"url": new, "title": "Umgezogen"}])
    moves = PageMoves(workspace.database, workspace.index_name)
    moves.add((old, "a.example"), (new, "a.example"), digest="", was_indexed=True)

    nearest = pagesieve.why(workspace, URL).nearest[0]
    assert (nearest.url, nearest.title) == (new, "Umgezogen")
    assert new not in nearest_urls(workspace, new)


def test_nearest_pages_come_from_sets_of_any_index_despite_blocked_words(
    workspace, second_index, fill
):
    pages = labelled_pages(18)
    fill([RIVER, *(page for page in pages if "/wasser/" not in page["url"])])
    fill([page for page in pages if "/wasser/" in page["url"]], into=second_index)
    pagesieve.add_set(workspace, "here")
    pagesieve.add_set(second_index, "there")
    pagesieve.block_words(workspace, ["Stadt", "Antrag", "Frist", "Bürger"])
    pagesieve.train(workspace, "own", base="none", sets=["there", "here"])
    pagesieve.rescore(workspace, model="own")

    assert ["/wasser/" in url for url in nearest_urls(workspace)] == [True] * 3


def test_why_keeps_no_vector(workspace, fill):
    fill([RIVER])
    workspace.database.execute("DELETE FROM vectors")
    assert len(nearest_urls(workspace)) == 3
    assert workspace.database.query("SELECT key FROM vectors") == []
