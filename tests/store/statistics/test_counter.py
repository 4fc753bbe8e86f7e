"""The counts reach the database, stay within bounds, and lose their rare queries."""

import random
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

import pagesieve
from pagesieve.store.settings import WebSettings
from pagesieve.store.statistics import counter as counter_module
from pagesieve.store.statistics import counts, months, rare_queries
from pagesieve.store.statistics.counter import SearchCounter
from pagesieve.store.statistics.counts import CountedSearch, SearchCounts

LONG_AGO = "2020-01"
NOT_YET_OVER = "2999-01"


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """Needs no Solr."""
    monkeypatch.setattr(rare_queries, "_BUSY_MILLISECONDS", 10)
    return pagesieve.Workspace(tmp_path)


def stored(workspace):
    return SearchCounts(workspace.database, workspace.index_name)


def in_files(workspace):
    return b"".join(file.read_bytes() for file in workspace.home.iterdir() if file.is_file())


def connect(workspace):
    return closing(sqlite3.connect(workspace.database.path, isolation_level=None))


def test_rare_queries_leave_no_trace_in_the_files_and_the_totals_stay(workspace):
    workspace.database.query("PRAGMA secure_delete = ON")
    draw = random.Random(0)
    common = set()
    searches = {}
    for _ in range(10_000):  # So many that rows move between the pages of the file.
        start = draw.randbytes(draw.randrange(4, 12)).hex()
        if draw.random() < 0.1:
            common.add(start)
            searches[CountedSearch(LONG_AGO, "hits", start)] = 5
        else:
            searches[CountedSearch(LONG_AGO, "no_hits", f"{start} geheim")] = 4
    stored(workspace).add(searches)
    stored(workspace).add({CountedSearch(NOT_YET_OVER, "hits", "neu"): 1})
    before = stored(workspace).months()
    assert b"geheim" in in_files(workspace)

    SearchCounter(workspace).flush()

    assert b"geheim" not in in_files(workspace)
    assert {row.query for row in stored(workspace).queries(LONG_AGO)} == common
    assert [row.query for row in stored(workspace).queries(NOT_YET_OVER)] == ["neu"]
    assert stored(workspace).months() == before


def test_erasing_is_finished_once_a_long_read_has_ended(workspace):
    stored(workspace).add({CountedSearch(LONG_AGO, "hits", "geheim"): 1})
    counter = SearchCounter(workspace)
    with connect(workspace) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM state").fetchall()
        counter.flush()
    assert b"geheim" in in_files(workspace)

    counter.flush()
    assert b"geheim" not in in_files(workspace)


def test_rare_queries_are_erased_with_counting_off_and_nobody_there(workspace, monkeypatch):
    monkeypatch.setattr(counter_module, "_SECONDS_BETWEEN_WRITES", 0.01)
    stored(workspace).add({CountedSearch(LONG_AGO, "hits", "geheim"): 1})
    (workspace.folder / "pagesieve.toml").write_text("[web]\nstatistics = false")

    counter = SearchCounter(pagesieve.Workspace(workspace.folder))
    counter.start()
    deadline = time.monotonic() + 30
    while stored(workspace).queries(LONG_AGO):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    counter.stop()


def test_counts_wait_while_the_database_is_locked_and_due_queries_are_hidden(workspace, caplog):
    stored(workspace).add({CountedSearch(LONG_AGO, "hits", "geheim"): 1})
    counter = SearchCounter(workspace)
    with connect(workspace) as writer:
        writer.execute("BEGIN IMMEDIATE")
        for _ in range(2):
            counter.count(CountedSearch(NOT_YET_OVER, "hits", "lärm"))
            counter.flush()
        assert len(caplog.records) == 1
        assert pagesieve.get_statistics(workspace, LONG_AGO).queries == []

    counter.flush()
    assert [row.searches for row in stored(workspace).queries(NOT_YET_OVER)] == [2]


@pytest.mark.parametrize(
    ("broken", "mended"),
    [("max_page_count = 1", "max_page_count = 100000"), ("query_only = 1", "query_only = 0")],
)
def test_counts_wait_while_the_database_is_full_or_read_only(workspace, broken, mended):
    counter = SearchCounter(workspace)
    for number in range(500):
        counter.count(CountedSearch(NOT_YET_OVER, "hits", f"wort {number}"))

    counter._database.query(f"PRAGMA {broken}")
    counter.flush()
    assert stored(workspace).months() == []

    counter._database.query(f"PRAGMA {mended}")
    counter.flush()
    assert [month.searches for month in stored(workspace).months()] == [500]


def test_flood_of_different_queries_is_bounded_and_spares_the_common_ones(workspace, monkeypatch):
    monkeypatch.setattr(counter_module, "MAX_WAITING", 30)
    monkeypatch.setattr(counts, "MAX_ROWS", 50)
    counter = SearchCounter(workspace)
    counter.count(CountedSearch(NOT_YET_OVER, "hits", "lärm"), times=2)
    for number in range(1, 501):
        counter.count(CountedSearch(NOT_YET_OVER, "no_hits", f"q{number}", (f"t{number}",)))
        assert len(counter._waiting) <= 31
        if number % 100 == 0:
            counter.flush()

    queries = stored(workspace).queries(NOT_YET_OVER)
    assert len(queries) == len(stored(workspace).topics(NOT_YET_OVER)) == 50
    assert queries[0].query == "lärm"
    assert [(month.searches, month.no_hits) for month in stored(workspace).months()] == [(502, 500)]


@pytest.mark.parametrize(
    ("day", "zone", "current", "first_with_rare"),
    [
        (30, "UTC", "2027-01", "2026-12"),
        (30, "Europe/Berlin", "2027-01", "2027-01"),
        (31, "UTC", "2027-01", "2027-01"),
        (31, "Europe/Berlin", "2027-02", "2027-01"),
    ],
)
def test_months_begin_and_expire_in_the_portals_time_zone(
    monkeypatch, day, zone, current, first_with_rare
):
    now = datetime(2027, 1, day, 23, 30, tzinfo=UTC)
    monkeypatch.setattr(months, "datetime", SimpleNamespace(now=now.astimezone))
    settings = WebSettings(time_zone=zone)
    assert months.current_month(settings) == current
    assert months.first_month_with_rare_queries(settings) == first_with_rare


def test_reading_the_statistics_of_another_index_shows_none(workspace):
    stored(workspace).add({CountedSearch(NOT_YET_OVER, "hits", "lärm"): 1})
    assert pagesieve.list_statistics(pagesieve.Workspace(workspace.folder, index="other")) == []
