"""The workspace's SQLite database: opening it, and bringing its format up to date."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from filelock import FileLock

from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.folders import RESTORE_NOTE, make_folder

# The format version is the number of these scripts that have run. A released one never changes.
_MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
DATABASE_FORMAT = len(_MIGRATIONS)
DATABASE_FILE = "workspace.db"
_DISK_FAULTS = (
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CANTOPEN,
)
# How long a write waits for that of another process.
_BUSY_SECONDS = 60


class Unwritable(PagesieveError, sqlite3.OperationalError):
    """The disk is full or read-only. That is the operator's to mend, and no visitor's fault."""


class Database:
    """The workspace's database. Each thread gets its own connection, and first use creates it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()

    def query(self, sql: str, *values: object) -> list[Any]:
        """Run a statement and return its rows. Reading works even where writing does not."""
        return self._reader().execute(sql, values).fetchall()

    def execute(self, sql: str, *values: object) -> int:
        """Run a statement, and return how many rows changed."""
        with self._reporting_disk_faults():
            return self._connection.execute(sql, values).rowcount

    def execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> int:
        """Run a statement for each row in one transaction, and return how many rows changed."""
        with self.transaction():
            return self._connection.executemany(sql, rows).rowcount

    def remember(self, key: str, value: str) -> None:
        """Store a value in `state`, the table for what has no table of its own.

        A key that is about one index is WHAT:INDEX, by which a restore can rename it.
        """
        self.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", key, value)

    def remember_once(self, key: str, value: str) -> None:
        """Store a value unless the key has one already."""
        self.execute("INSERT OR IGNORE INTO state VALUES (?, ?)", key, value)

    def forget(self, key: str) -> None:
        self.execute("DELETE FROM state WHERE key = ?", key)

    def recall(self, key: str) -> str:
        """Return what was remembered, or "". Asking does not turn a folder into a workspace."""
        if not self.path.exists():
            return ""
        rows = self.query("SELECT value FROM state WHERE key = ?", key)
        return str(rows[0][0]) if rows else ""

    def require_restored(self) -> None:
        """Raise if a restore has begun here, and has not yet brought the database."""
        if not self.path.exists() and self.path.with_name(RESTORE_NOTE).exists():
            raise PagesieveError(
                "This workspace is only partly restored. Wait for the restore, or run it again."
            )

    def copy_to(self, path: Path) -> None:
        """Write the database as of one moment to a new file. No writer waits for that."""
        with closing(sqlite3.connect(path)) as copy:
            self._reader().backup(copy)
            copy.execute("PRAGMA journal_mode = WAL")

    def close(self) -> None:
        """Close this thread's connection. With no other open, all is then in the one file."""
        connection: sqlite3.Connection | None = vars(self._local).pop("connection", None)
        if connection:
            with self._reporting_disk_faults(), closing(connection):
                # Closing does the same, but keeps quiet about a full disk.
                connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Keep other writers out, and commit all or nothing. An inner one joins the outer one."""
        connection = self._connection
        if connection.in_transaction:
            yield
            return
        with self._reporting_disk_faults(), connection:
            connection.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def _reporting_disk_faults(self) -> Iterator[None]:
        """Turn SQLite's errors about the disk into Unwritable."""
        try:
            yield
        except sqlite3.OperationalError as error:
            extended_code = getattr(error, "sqlite_errorcode", 0)
            primary_code = extended_code & 0xFF
            if primary_code not in _DISK_FAULTS:
                raise
            raise self._unwritable(error) from None

    def _unwritable(self, cause: object) -> Unwritable:
        return Unwritable(
            "{path} cannot be written: {cause}. Check the permissions and the free space.",
            path=self.path,
            cause=cause,
        )

    def _reader(self) -> sqlite3.Connection:
        """Return this thread's connection or, where nothing can be written, one that only reads."""
        try:
            return self._connection
        except Unwritable:
            return _open_read_only(self.path, _modification_times(self.path))

    @property
    def _connection(self) -> sqlite3.Connection:
        """This thread's connection, which is opened on first use."""
        connection: sqlite3.Connection | None = getattr(self._local, "connection", None)
        if connection is None:
            try:
                with self._reporting_disk_faults():
                    connection = self._open()
            except OSError as error:
                raise self._unwritable(error.strerror) from None
            self._local.connection = connection
        return connection

    def _open(self) -> sqlite3.Connection:
        """Connect for writing, and bring the format up to date."""
        self.require_restored()
        make_folder(self.path.parent)
        connection = sqlite3.connect(self.path, timeout=_BUSY_SECONDS, isolation_level=None)
        try:
            connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL")
            if _version(connection, self.path) < DATABASE_FORMAT:
                with FileLock(self.path.with_suffix(".lock")):
                    connection.execute("PRAGMA journal_mode = WAL")
                    _migrate(connection, self.path)
        except BaseException:
            connection.close()
            raise
        return connection


@lru_cache(1)
def _open_read_only(path: Path, modification_times: tuple[int, ...]) -> sqlite3.Connection:
    """Open the database for all threads, without a lock or a new file beside it.

    The connection does not notice later writes. Those change the times, which opens a new one.
    """
    if not modification_times:  # There is no file, so it reads as an empty database.
        connection = _connect_temporary()
    elif _log_of(path).exists():
        # `immutable` would overlook the log.
        connection = _connect_shared(f"{path.as_uri()}?mode=ro&vfs=unix-none")
    else:
        connection = _connect_shared(f"{path.as_uri()}?immutable=1")
    # In exclusive mode SQLite reads the log without its shared-memory file.
    connection.execute("PRAGMA locking_mode = EXCLUSIVE")

    if _version(connection, path) < DATABASE_FORMAT:
        copy = _connect_temporary()
        with closing(connection):
            connection.backup(copy)
        _migrate(copy, path)
        connection = copy

    connection.execute("PRAGMA query_only = ON")
    return connection


def _connect_shared(uri: str) -> sqlite3.Connection:
    """Open a connection that several threads may use."""
    return sqlite3.connect(
        uri, uri=True, isolation_level=None, check_same_thread=False, cached_statements=0
    )


def _connect_temporary() -> sqlite3.Connection:
    """Open an empty database in a temporary file, which is what SQLite makes of no name."""
    return _connect_shared("")


def _log_of(path: Path) -> Path:
    """Name the database's write-ahead log."""
    return path.with_name(f"{path.name}-wal")


def _modification_times(path: Path) -> tuple[int, ...]:
    """List when the database and its log were last written, as far as they exist."""
    files = (path, _log_of(path))
    return tuple(file.stat().st_mtime_ns for file in files if file.exists())


def _migrate(connection: sqlite3.Connection, path: Path) -> None:
    """Run the scripts that the database still lacks, in one transaction.

    A script can read the format that the upgrade began with from `user_version`, which is 0 in a
    new workspace, and can look at the files beside the database with `file_stems(pattern)`.
    """
    lacking = _MIGRATIONS[_version(connection, path) :]
    if not lacking:  # Another process was quicker.
        return

    connection.create_function("file_stems", 1, partial(_file_stems, path.parent))
    script = ";\n".join(file.read_text(encoding="utf-8") for file in lacking)
    connection.executescript(f"BEGIN; {script}; PRAGMA user_version = {DATABASE_FORMAT}; COMMIT")


def _file_stems(folder: Path, pattern: str) -> str:
    """List the names of the files that match, without their suffix, as a JSON array."""
    return json.dumps([file.stem for file in folder.glob(pattern)])


def _version(connection: sqlite3.Connection, path: Path) -> int:
    """Read the format version, and refuse one from the future."""
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > DATABASE_FORMAT:
        raise PagesieveError(
            "{path} has format {version}, which a newer pagesieve wrote. Upgrade pagesieve.",
            path=path,
            version=version,
        )
    return version
