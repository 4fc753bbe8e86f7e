import pytest
from samples import labelled_pages

import pagesieve
from pagesieve import PagesieveError
from pagesieve.app.actions.editing.promotions import find_promotions
from pagesieve.store.crawl.page_moves import PageMoves
from pagesieve.store.editing import promotions

PAGES = labelled_pages(5)
A, B, C, D, E = (page["url"] for page in PAGES)


@pytest.fixture(autouse=True)
def _pages(fill):
    fill(PAGES)


def promoted(workspace, words):
    return workspace.promotions.ids_for(workspace.index(), words)


def test_pages_keep_the_order_that_editors_give_them(workspace, second_index):
    pagesieve.promote(workspace, "Gelber Sack", [A, B])
    pagesieve.promote(workspace, "sack GELBER", [C, A])
    assert promoted(workspace, "gelber sack") == [A, B, C]

    promotion = pagesieve.promote(workspace, "gelber sack", C.removeprefix("https://"), position=2)
    assert promotion.words == "Gelber Sack"
    assert promoted(workspace, "gelber sack") == [A, C, B]
    assert promoted(workspace, "Sack") == promoted(workspace, "") == []
    assert pagesieve.list_promotions(second_index) == []

    assert pagesieve.remove_promotion(workspace, "gelber sack", [A]) == [A]
    assert pagesieve.remove_promotion(workspace, "gelber sack") == [C, B]
    assert pagesieve.list_promotions(workspace) == []


def test_list_marks_the_pages_that_visitors_do_not_see(workspace, shell):
    pagesieve.label(workspace, A, relevant=True)
    pagesieve.label(workspace, B, relevant=False)
    assert f"2. {B} (not relevant" in shell("promote", "add", "Müll", A, B, C, D)
    pagesieve.remove(workspace, C)
    workspace.index().delete([D])

    [promotion] = shell.json("promote", "list")
    states = [page["state"] for page in promotion["pages"]]
    assert states == ["shown", "not relevant", "removed", "gone"]
    assert shell.json("promote", "remove", "Müll", C, D) == [{"removed": [C, D]}]


def test_bad_request_changes_nothing(workspace):
    pagesieve.promote(workspace, "Müll", [A])
    for words, urls, cause in [
        ("Müll", [B, "https://a.example/fehlt"], "fehlt is not in the index"),
        ("Müll", [B] * 21, "Up to 20 pages"),
        ("Müll", [], "Name the pages"),
        ("?!", [B], "no word to search for"),
        (A, [B], "is a URL"),
        ("Müll " * 41, [B], "up to 200 characters"),
    ]:
        with pytest.raises(PagesieveError, match=cause):
            pagesieve.promote(workspace, words, urls)
    with pytest.raises(PagesieveError, match="is not promoted for 'Müll'"):
        pagesieve.remove_promotion(workspace, "Müll", [A, B])
    assert promoted(workspace, "Müll") == [A]


def test_moved_page_is_listed_once_and_removed_by_either_address(workspace):
    pagesieve.promote(workspace, "Müll", [A, B, E])
    PageMoves(workspace.database, workspace.index_name).add((A, ""), (E, ""), "", was_indexed=True)
    assert promoted(workspace, "Müll") == [A, B, E]  # The old address is still a page.

    workspace.index().delete([A])
    assert promoted(workspace, "Müll") == [E, B]
    assert pagesieve.remove_promotion(workspace, "Müll", [A]) == [E]
    assert promoted(workspace, "Müll") == [B]


def test_promotions_are_joined_when_their_words_come_to_count_as_equal(workspace, monkeypatch):
    pagesieve.promote(workspace, "Müll", [A])
    pagesieve.promote(workspace, "Abfall", [B])

    monkeypatch.setattr(promotions, "query_key", lambda words: "all the same")
    later = pagesieve.Workspace(workspace.folder)
    assert promoted(later, "Abfall") == [A, B]
    pagesieve.remove_promotion(later, "Müll", [B])
    assert promoted(later, "Abfall") == [A]


def test_promotions_are_found_by_their_words_or_urls(workspace, fill):
    pages = labelled_pages(2)
    fill(pages)
    first, second = (page["url"] for page in pages)
    for words, url in (("Wald", first), ("Ökostrom", second), ("Abfall", first)):
        pagesieve.promote(workspace, words, [url])

    def found(text, limit):
        return [promotion.words for promotion in find_promotions(workspace, text, limit)]

    assert found("", limit=2) == ["Abfall", "Ökostrom"]
    assert found(" WALD ", limit=2) == ["Wald"]
    assert found(second, limit=2) == ["Ökostrom"]
