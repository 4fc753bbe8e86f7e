import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from pagesieve import PagesieveError, Workspace


def test_many_threads_can_create_one_workspace(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: len(Workspace(tmp_path).topics().by_id), range(8))) == {21}


def test_database_of_a_newer_format_is_refused(tmp_path):
    Workspace(tmp_path).topics()
    sqlite3.connect(tmp_path / ".pagesieve" / "workspace.db").execute("PRAGMA user_version = 99")
    with pytest.raises(PagesieveError, match="format 99"):
        Workspace(tmp_path).topics()


@pytest.mark.parametrize(("text", "cause"), [("solar = 1", "solar"), ("[crawl]\ndelay = -1", "delay"), ("=", "line 1")])
def test_fault_in_the_settings_is_named(tmp_path, text, cause):
    (tmp_path / "pagesieve.toml").write_text(text)
    with pytest.raises(PagesieveError, match=cause):
        Workspace(tmp_path)
