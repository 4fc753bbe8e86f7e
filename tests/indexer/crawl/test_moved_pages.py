"""Pins, removals and `first_seen` belong to the page, not to its address."""

from datetime import UTC, datetime

import pytest
from samples import labelled_pages
from websites import Answer, articles, html, moved, prose, word

import pagesieve
from pagesieve.indexer.rescoring.pending_changes import apply_pending
from pagesieve.store.crawl.first_seen import FirstSeen
from pagesieve.store.labels.pending_changes import PendingChanges

OLD = "/artikel/1"
TEXT = prose((1, 0))
PAGE = html(word(1), TEXT)
REWRITTEN = html(word(1), prose("rewritten"))
GONE = Answer(status=404)
# Each is a list of nights. The page ends up at /a.
MOVES = {
    "redirect": [{OLD: moved("/a"), "/a": PAGE}],
    "redirect and a new text": [{OLD: moved("/a"), "/a": REWRITTEN}],
    "two redirects": [{OLD: moved("/b"), "/b": moved("/a", 302), "/a": REWRITTEN}],
    "moved twice": [
        {OLD: moved("/b"), "/b": PAGE},
        {OLD: GONE, "/b": moved("/a"), "/a": REWRITTEN},
    ],
    "twin": [{"/a": PAGE}],
    "twins that both change": [{"/a": PAGE}, {OLD: REWRITTEN, "/a": REWRITTEN}],
    "twin that is left alone and changes": [{"/a": PAGE}, {OLD: GONE, "/a": REWRITTEN}],
    "canonical": [
        {
            OLD: html(word(1), TEXT, head='<link rel="canonical" href="/a">'),
            "/a": html(word(1), f"{TEXT} Neu."),
        }
    ],
    "gone, and back elsewhere": [{OLD: GONE}, {"/a": PAGE}],
}


@pytest.fixture
def play(crawl, website):
    """Serves the changes night by night, and gives the paths that are indexed in the end."""
    website.pages = articles(6)
    crawl()

    def play(nights):
        for changes in nights:
            website.pages |= changes
            website.pages["/"] = html("Start", prose(("start", 0)), *website.pages)
            indexed = crawl()
        return indexed

    return play


@pytest.fixture
def held(workspace, website):
    return lambda path: workspace.index().get([website.url + path])[website.url + path]


def test_new_page_is_never_first_seen_before_its_crawl_began(website, play, held):
    for path in ("/a", "/b", "/c"):
        began = datetime.now(UTC)
        play([{path: html(path, prose(path))}])
        assert held(path).first_seen >= began


@pytest.mark.parametrize("move", MOVES)
def test_pin_promotion_and_first_seen_follow_the_page(workspace, website, crawl, play, held, move):
    pagesieve.label(workspace, website.url + OLD, relevant=True, topics=["boden"])
    pagesieve.promote(workspace, "Acker", [website.url + OLD])
    before = held(OLD)

    assert OLD not in play(MOVES[move])
    assert crawl.summary.relevant == pagesieve.overview(workspace).relevant

    assert workspace.promotions.ids_for(workspace.index(), "Acker") == [f"{website.url}/a"]

    after = held("/a")
    assert (after.decision.relevant, after.decision.topics) == (True, ("boden",))
    assert after.first_seen == before.first_seen
    assert workspace.labels().labelled_pages() == [f"{website.url}/a"]


@pytest.mark.parametrize("move", MOVES)
def test_removed_page_stays_out_until_it_is_let_back(workspace, website, play, move):
    pagesieve.remove(workspace, website.url + OLD)
    assert play(MOVES[move]) == articles(6).keys() - {OLD}
    pagesieve.restore(workspace, website.url + OLD)
    assert "/a" in play([{}])


@pytest.mark.parametrize(
    "night",
    [moved("/"), moved("/artikel/2"), articles(6)["/artikel/2"]],
    ids=["redirect to the home page", "redirect to another page", "the text of another page"],
)
def test_decisions_do_not_land_on_a_different_page(workspace, website, play, held, night):
    pagesieve.label(workspace, website.url + OLD, topics=["boden"])
    pagesieve.label(workspace, f"{website.url}/artikel/4", topics=["wasser"])
    pagesieve.remove(workspace, f"{website.url}/artikel/3")

    indexed = play([{"/artikel/3": night, "/artikel/4": night}, {}])

    assert indexed == articles(6).keys() - {"/artikel/3", "/artikel/4"}
    assert [path for path in indexed if held(path).decision.pinned] == [OLD]
    play([articles(6)])
    assert held("/artikel/4").decision.topics == ("wasser",)


def test_pin_returns_from_a_page_that_stood_in_for_a_night(workspace, website, play, held):
    pagesieve.label(workspace, website.url + OLD, topics=["boden"])
    play([{OLD: moved("/wartung", 302), "/wartung": html("Wartung")}, {OLD: PAGE}])
    assert held(OLD).decision.topics == ("boden",) and not held("/wartung").decision.pinned


def test_pin_of_a_set_follows_the_page_and_ends_with_the_set(workspace, website, play, held):
    pagesieve.add_set(workspace, "articles", urls=["/artikel/"])
    pagesieve.label(workspace, "articles", topics=["boden"], pin=True)
    play(MOVES["twin"])
    assert (
        held("/a").decision.topics == ("boden",)
        and pagesieve.get_set(workspace, "articles").pages == 6
    )
    pagesieve.remove_set(workspace, "articles")
    assert not held("/a").decision.pinned


def test_old_address_stands_for_the_page(workspace, website, play, held, exported):
    file = workspace.folder / "labels.csv"
    pagesieve.label(workspace, website.url + OLD, topics=["boden"])
    pagesieve.export_labels(workspace, file)
    play(MOVES["redirect"])

    file.write_text(file.read_text().replace("boden", "wasser"))
    pagesieve.import_labels(workspace, file)
    assert held("/a").decision.topics == ("wasser",)
    assert pagesieve.settle(workspace, website.url + OLD, "confirm", topic="wasser").pages == 1
    pagesieve.clear_label(workspace, website.url + OLD)
    assert not held("/a").decision.pinned
    assert pagesieve.remove(workspace, website.url + OLD).pages == 1
    assert f"{website.url}/a" not in exported()


def test_pin_given_before_the_first_crawl_follows_a_redirect(workspace, website, play, held):
    pagesieve.label(workspace, f"{website.url}/kurz", topics=["boden"])
    play([{"/kurz": moved(OLD)}])
    assert held(OLD).decision.topics == ("boden",)


@pytest.mark.parametrize("command", ["rescore", "crawl"])
@pytest.mark.parametrize("target", ["page", "host"])
def test_removed_page_leaves_an_index_that_is_restored_from_a_backup(
    workspace, shell, website, play, exported, command, target
):
    index = workspace.index()
    backup = index.get([website.url + OLD], text=True).values()
    pagesieve.remove(workspace, website.url + OLD if target == "page" else "127.0.0.1")
    index.add((held.page, held.decision, held.first_seen) for held in backup)
    index.commit()

    shell.run(*(["rescore"] if command == "rescore" else ["crawl", website.url, "--delay", "0"]))
    assert website.url + OLD not in exported()


def test_control_sample_still_asks_about_a_page_that_has_moved(workspace, play):
    before = pagesieve.draw_sample(workspace, "check").unlabelled
    play(MOVES["redirect"])
    assert len(before) == 7 and pagesieve.report_sample(workspace, "check").unlabelled == before


def test_page_that_moves_to_another_site_stays_in_its_set(workspace, website, crawl):
    website.pages = articles(6) | {"/neu/": html("Neu", prose("neu"))}
    pagesieve.add_site(workspace, "stadt", [website.url])
    pagesieve.add_site(workspace, "neu", [f"{website.url}/neu/"])
    crawl(None)
    pagesieve.add_set(workspace, "town", sites=["stadt"])
    website.pages |= {OLD: moved("/neu/a"), "/neu/a": PAGE}
    crawl(None)

    in_set = {line["url"] for line in pagesieve.export_pages(workspace, set="town")}
    assert f"{website.url}/neu/a" in in_set
    assert len(in_set) == pagesieve.get_set(workspace, "town").pages == 7
    assert pagesieve.label(workspace, "town", relevant=False).pages == 7


def test_backdated_page_whose_model_is_gone_gets_that_of_its_own_index(
    workspace, second_index, fill, exported
):
    fill(labelled_pages(), second_index)
    pagesieve.train(second_index, "lost", base="none", algorithm="nb")
    pagesieve.train(second_index, "own", base="none")
    pagesieve.rescore(second_index, model="lost")
    pagesieve.use_model(second_index, "own")
    second_index.models.path("lost").unlink()

    index = second_index.index()
    url = min(exported(second_index))
    long_ago = datetime(2020, 1, 1, tzinfo=UTC)
    FirstSeen(workspace.database, index.name).remember({url: long_ago})
    PendingChanges(workspace.database, index.name).add("page", [url])
    apply_pending(workspace, index)

    indexed = index.get([url])[url]
    assert indexed.first_seen == long_ago
    assert indexed.decision.model == workspace.models.load("own").id
