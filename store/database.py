"""The workspace's SQLite database: opening it, and bringing its format up to date."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from pagesieve.plugin.errors import PagesieveError

# The format version is the number of these scripts that have run. A released one never changes.
_MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))


class Database:
    """Each thread gets a connection of its own. The file is created on first use."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()

    def query(self, sql: str, *values: object) -> list[Any]:
        return self._connection.execute(sql, values).fetchall()

    def execute(self, sql: str, *values: object) -> int:
        """Returns how many rows changed."""
        return self._connection.execute(sql, values).rowcount

    def execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> int:
        with self.transaction():
            return self._connection.executemany(sql, rows).rowcount

    def remember(self, key: str, value: str) -> None:
        self.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", key, value)

    def recall(self, key: str) -> str:
        """What was remembered, or "". Asking does not turn a folder into a workspace."""
        rows = self.path.exists() and self.query("SELECT value FROM state WHERE key = ?", key)
        return str(rows[0][0]) if rows else ""

    @contextmanager
    def transaction(self) -> Iterator[None]:
        connection = self._connection
        if connection.in_transaction:
            yield
            return
        connection.execute("BEGIN IMMEDIATE")
        with connection:
            yield

    @property
    def _connection(self) -> sqlite3.Connection:
        connection: sqlite3.Connection | None = getattr(self._local, "connection", None)
        if connection is None:
            connection = self._local.connection = self._open()
        return connection

    def _open(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        connection = sqlite3.connect(self.path, timeout=60, isolation_level=None)
        connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL")
        if self._version(connection) < len(_MIGRATIONS):
            with FileLock(self.path.with_suffix(".lock")):
                connection.execute("PRAGMA journal_mode = WAL")
                for version in range(self._version(connection), len(_MIGRATIONS)):
                    script = _MIGRATIONS[version].read_text(encoding="utf-8")
                    connection.executescript(f"BEGIN; {script}; PRAGMA user_version = {version + 1}; COMMIT")
        return connection

    def _version(self, connection: sqlite3.Connection) -> int:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > len(_MIGRATIONS):
            raise PagesieveError(f"{self.path} has format {version}, which a newer pagesieve wrote. Upgrade pagesieve.")
        return version
