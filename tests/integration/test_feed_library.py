"""The feed as feedparser, the library behind many feed readers, polls and reads it."""

import time
from calendar import timegm
from datetime import UTC, datetime

import feedparser
import pytest
from samples import labelled_pages, unlabelled

import pagesieve
from pagesieve.app.web.search import feed_hits

AWKWARD_TITLES = [
    "Müll & Abfall: <b>fett</b> &amp; &#228; ]]> \"doppelt\" 'einfach'",
    "<script>alert(1)</script>",
    "Wasser 💧 水 مياه",
    "3 < 5 > 4",
]


@pytest.fixture
def poll(web, monkeypatch):
    """Has the library fetch a feed by itself, and demands that it finds no fault in it."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def poll(address="/feed?relevant=false"):
        feed = feedparser.parse(web.url + address.removeprefix(web.url))
        assert not feed.bozo, feed.bozo_exception
        assert (feed.status, feed.version) == (200, "atom10")
        return feed

    return poll


def page(name, **fields):
    text = f"Die Stadt informiert über das Hochwasser, Teil {name}."
    return {"url": f"https://a.example/{name}", "title": name, "text": text} | fields


def as_time(parsed):
    return datetime.fromtimestamp(timegm(parsed), UTC)


def wait_for_the_next_second():
    """Pages arrive at whole seconds."""
    time.sleep(1 - time.time() % 1)


def links(feed):
    return {link.rel: link.href for link in feed.feed.links}


def test_feed_without_hits_is_a_feed(poll):
    feed = poll("/feed?q=Hochwasser")
    assert feed.entries == []
    assert feed.feed.id and feed.feed.updated_parsed
    assert "Hochwasser" in feed.feed.title


def test_awkward_text_and_addresses_arrive_as_they_are(fill, poll):
    pages = [page(f"t{number}", title=title) for number, title in enumerate(AWKWARD_TITLES)]
    pages.append(page("suche?a=1&copy=2&b=%C3%A4;c", title="Adresse"))
    markup = page("text", text="Hochwasser <img src=x> & mehr")
    unwritable = page("zeichen", title="a\x00b\x0bc\x1bd\ufffee\ufffff")
    fill([*pages, markup, unwritable])

    feed = poll("/feed?relevant=false&q=Hochwasser+-%3Cnie%3E%26%01")
    entries = {entry.id: entry for entry in feed.entries}
    assert len(entries) == len(pages) + 2
    for given in pages:
        entry = entries[given["url"]]
        assert (entry.title, entry.link) == (given["title"], given["url"])
        assert entry.title_detail.type == "text/plain"

    summary = entries[markup["url"]].summary_detail
    assert (summary.type, summary.value) == ("text/plain", markup["text"])
    assert entries[unwritable["url"]].title.replace(" ", "") == "abcdef"
    assert poll(links(feed)["self"]).feed.id == feed.feed.id


def test_dates_are_the_moments_that_the_pages_state(fill, poll):
    moments = {
        "2024-07-01T12:30:00+02:00": datetime(2024, 7, 1, 10, 30, tzinfo=UTC),
        "2024-07-01": datetime(2024, 6, 30, 22, tzinfo=UTC),
        "2024-01-15T08:00:00.250Z": datetime(2024, 1, 15, 8, tzinfo=UTC),
    }
    before = datetime.now(UTC).replace(microsecond=0)
    fill([page(f"d{number}", title=date, date=date) for number, date in enumerate(moments)])

    feed = poll()
    assert {entry.title: as_time(entry.published_parsed) for entry in feed.entries} == moments
    for part in (feed.feed, *feed.entries):
        assert before <= as_time(part.updated_parsed) <= datetime.now(UTC)


def test_second_poll_has_only_the_new_pages_as_new(workspace, fill, poll):
    pages = unlabelled(labelled_pages(45))
    fill(pages[:5])
    first = {entry.id: entry.updated for entry in poll().entries}

    pages[0]["text"] += " Die Frist ist verlängert."
    wait_for_the_next_second()
    fill(pages)
    pagesieve.label(workspace, pages[1]["url"], topics=["boden"])
    second = poll().entries

    assert {entry.id for entry in second[:40]} == {new["url"] for new in pages[5:]}
    assert {entry.id: entry.updated for entry in second[40:]} == first
    (labelled,) = [entry for entry in second if entry.id == pages[1]["url"]]
    assert [(tag.term, tag.label) for tag in labelled.tags] == [("boden", "Boden")]


def test_next_links_lead_to_each_page_once(fill, poll, monkeypatch):
    monkeypatch.setattr(feed_hits, "MAX_HITS", feed_hits.MIN_HITS)
    pages = unlabelled(labelled_pages(70))
    fill(pages)

    parts = [poll()]
    wait_for_the_next_second()
    fill([page("inzwischen")])
    while "next" in links(parts[-1]):
        parts.append(poll(links(parts[-1])["next"]))

    assert len(parts) == 3
    ids = [entry.id for part in parts for entry in part.entries]
    assert sorted(ids) == sorted(given["url"] for given in pages)
