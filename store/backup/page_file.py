"""The file with the pages of one index: Solr's documents, each as compressed JSON, in SQLite."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self

import msgspec

from pagesieve.store.solr.fields import Fields

_CREATE = """
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    CREATE TABLE pages (id TEXT PRIMARY KEY, version INTEGER NOT NULL, document BLOB NOT NULL);
"""
# The quickest level, as the portal and a crawl need the processor too.
_COMPRESSION = 1


class PageFile:
    """The pages of one index, each with the version that it had in Solr."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    @classmethod
    def create(cls, path: Path) -> Self:
        """Make an empty file. It has no journal, as a backup that breaks off is thrown away."""
        path.parent.mkdir(exist_ok=True)
        connection = sqlite3.connect(path)
        connection.executescript(_CREATE)
        return cls(connection)

    @classmethod
    def read(cls, path: Path) -> Self:
        """Open a file without writing to it or beside it."""
        return cls(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True))

    def close(self) -> None:
        self._connection.close()

    def count(self) -> int:
        return int(self._connection.execute("SELECT count(*) FROM pages").fetchone()[0])

    def versions(self, after: str, up_to: str) -> dict[str, int]:
        """Return the versions of the pages in a range of keys."""
        sql = "SELECT id, version FROM pages WHERE id > ? AND id <= ?"
        return dict(self._connection.execute(sql, (after, up_to)))

    def documents(self) -> Iterator[Fields]:
        """Yield every document, ready to be written to Solr."""
        for (packed,) in self._connection.execute("SELECT document FROM pages"):
            yield msgspec.json.decode(zlib.decompress(packed))

    def store(self, documents: Iterable[Fields]) -> None:
        """Add documents as Solr gives them, or replace those with their keys."""
        rows = []
        for document in documents:
            version = document.pop("_version_")
            packed = zlib.compress(msgspec.json.encode(document), _COMPRESSION)
            rows.append((document["id"], version, packed))

        with self._connection:
            self._connection.executemany("INSERT OR REPLACE INTO pages VALUES (?, ?, ?)", rows)

    def delete(self, ids: Iterable[str]) -> None:
        with self._connection:
            self._connection.executemany("DELETE FROM pages WHERE id = ?", zip(ids))
