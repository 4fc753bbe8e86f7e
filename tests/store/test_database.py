import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib.resources import files

import pytest

import pagesieve
from pagesieve import PagesieveError, Workspace
from pagesieve.store.crawl.row import GONE, CrawlRow
from pagesieve.store.crawl.state import CrawlTable
from pagesieve.store.dictionaries import Dictionary, Term


def test_many_threads_can_create_one_workspace(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: len(Workspace(tmp_path).topics().by_id), range(8))) == {21}


def test_database_of_a_newer_format_is_refused(tmp_path):
    Workspace(tmp_path).topics()
    sqlite3.connect(tmp_path / ".pagesieve" / "workspace.db").execute("PRAGMA user_version = 99")
    with pytest.raises(PagesieveError, match="format 99"):
        Workspace(tmp_path).topics()


def test_dictionary_in_a_database_of_format_1_keeps_its_terms_and_its_stemmer(tmp_path):
    term = {
        "term": "gewass",
        "marks": "wasser",
        "score": 1.5,
        "spelling": "gewässer",
        "pages": 7,
        "sites": 2,
    }
    content = {"name": "old", "method": "chi2", "language": "de", "pages": 9, "terms": [term]}
    (tmp_path / ".pagesieve").mkdir()
    with closing(
        sqlite3.connect(tmp_path / ".pagesieve" / "workspace.db", isolation_level=None)
    ) as database:
        database.executescript(
            (files("pagesieve.store") / "migrations" / "001.sql").read_text("utf-8")
        )
        database.execute(
            "INSERT INTO dictionaries VALUES ('old', ?)", [json.dumps(content, ensure_ascii=False)]
        )
        database.execute("PRAGMA user_version = 1")
    workspace = Workspace(tmp_path)
    assert pagesieve.get_dictionary(workspace, "old") == Dictionary(
        "old", "chi2", "de", 9, (Term(**term),), "de"
    )
    assert len(workspace.dictionaries.pages_of("old")) == 0
    assert (
        pagesieve.add_terms(workspace, "old", ["Bürgerinnen"]).dictionary.terms[-1].term
        == "burgerinn"
    )
    assert pagesieve.block_words(workspace, ["Sachsen"]) == ["sachsen"]


def test_crawl_table_of_format_6_keeps_its_rows_and_digests(tmp_path):
    url = "https://example.org/a"
    (tmp_path / ".pagesieve").mkdir()
    with closing(
        sqlite3.connect(tmp_path / ".pagesieve" / "workspace.db", isolation_level=None)
    ) as database:
        database.create_function("file_stems", 1, lambda pattern: "[]")
        for number in range(1, 7):
            script = files("pagesieve.store") / "migrations" / f"00{number}.sql"
            database.executescript(script.read_text("utf-8"))
        database.execute(
            "INSERT INTO crawl_urls (index_name, url, origin, run, waiting, site, state, reason,"
            " detail, is_sitemap, cost, parent_wording, digest, confirmed)"
            " VALUES ('i', ?, '', 1, 0, 's', 'left out', 'answered 404', '', 0, 0, '', 'abc', 5)",
            [url],
        )
        database.execute("PRAGMA user_version = 6")

    table = CrawlTable(Workspace(tmp_path).database, "i")
    row = CrawlRow(url, "s", "left out", "answered 404", digest="abc", confirmed=5)
    assert table.gone_with(["abc"]) == [row]

    where = f"index_name = 'i' AND digest = 'abc' AND reason IN {GONE}"
    plan = table.database.query(f"EXPLAIN QUERY PLAN SELECT 1 FROM crawl_urls WHERE {where}")
    assert "crawl_gone_digests" in str(plan)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("solar = 1", "solar"),
        ("[crawl]\ndelay = -1", "delay"),
        ("=", "line 1"),
        ("delay = 2", r"under \[crawl\]"),
        ('[web]\nsolr_memory = "2g"', "above all headings"),
        ("[crawl]\ndelay = 2\n[crawl]\nocr_minutes = 0", r"\[crawl\] is there twice"),
    ],
)
def test_fault_in_the_settings_is_named(tmp_path, text, cause):
    (tmp_path / "pagesieve.toml").write_text(text)
    with pytest.raises(PagesieveError, match=cause):
        Workspace(tmp_path)
