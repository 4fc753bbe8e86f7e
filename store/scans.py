"""What OCR has read, kept by the digest of a file so that no page is read twice.

It is kept only while an indexed page is made from it: see `ScanSources`.
"""

import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import msgspec

from pagesieve.store.database import Database


class ScannedLine(msgspec.Struct, frozen=True, array_like=True):
    """A line that OCR has read, and the height of its letters in points."""

    text: str
    size: float


class ScanText(msgspec.Struct, frozen=True):
    """The fields of a prepared page that OCR changes."""

    title: str
    text: str
    headings: str
    emphasis: str
    language: str | None
    unreadable: str


@dataclass(frozen=True, slots=True)
class KeptScans:
    """The pages and the texts of the scans that a workspace has read."""

    database: Database
    keep_new: bool = True
    """False leaves the workspace as it is."""

    def pages(self, digest: str) -> dict[int, list[ScannedLine]]:
        """Return the lines of each page that has been read, by its index."""
        rows = self._query("SELECT page, lines FROM scanned_pages WHERE digest = ?", digest)
        return {
            page: msgspec.json.decode(zlib.decompress(lines), type=list[ScannedLine])
            for page, lines in rows
        }

    def keep_page(self, digest: str, page: int, lines: list[ScannedLine]) -> None:
        self._keep("INSERT OR REPLACE INTO scanned_pages VALUES (?, ?, ?)", digest, page, lines)

    def text(self, digest: str, extractor_version: int) -> ScanText | None:
        """Return a scan's whole text, if this version of the extractor has made it."""
        rows = self._query(
            "SELECT text FROM scan_texts WHERE digest = ? AND extractor_version = ?",
            digest,
            extractor_version,
        )
        if not rows:
            return None
        return msgspec.json.decode(zlib.decompress(rows[0][0]), type=ScanText)

    def keep_text(self, digest: str, extractor_version: int, text: ScanText) -> None:
        sql = "INSERT OR REPLACE INTO scan_texts VALUES (?, ?, ?)"
        self._keep(sql, digest, extractor_version, text)

    def _query(self, sql: str, *values: object) -> list[Any]:
        if not self.database.path.exists():  # Asking must not turn a folder into a workspace.
            return []
        return self.database.query(sql, *values)

    def _keep(self, sql: str, digest: str, number: int, value: object) -> None:
        if self.keep_new:
            self.database.execute(sql, digest, number, zlib.compress(msgspec.json.encode(value)))


@dataclass(frozen=True, slots=True)
class ScanSources:
    """Which pages of one index are made from which scans."""

    database: Database
    index: str

    def note(self, url: str, digest: str) -> None:
        """Note that a page is about to be made from a scan, in place of any earlier one."""
        sql = "INSERT OR REPLACE INTO scan_sources VALUES (?, ?, ?, '')"
        self.database.execute(sql, self.index, url, digest)

    def page_digests(self) -> dict[str, str]:
        """Return the digest of each page that was made, by URL, or "" if it is not known yet."""
        sql = "SELECT url, page_digest FROM scan_sources WHERE index_name = ?"
        return dict(self.database.query(sql, self.index))

    def confirm(self, page_digests: Mapping[str, str]) -> None:
        """Note what the index holds for these pages."""
        sql = "UPDATE scan_sources SET page_digest = ? WHERE index_name = ? AND url = ?"
        rows = ((digest, self.index, url) for url, digest in page_digests.items())
        self.database.execute_many(sql, rows)

    def forget(self, urls: Iterable[str]) -> None:
        """Forget these pages, and erase the text of each scan that no page of any index is from."""
        self.database.query("PRAGMA secure_delete = ON")
        with self.database.transaction():
            sql = "DELETE FROM scan_sources WHERE index_name = ? AND url = ?"
            self.database.execute_many(sql, ((self.index, url) for url in urls))
            for table in ("scanned_pages", "scan_texts"):
                self.database.execute(
                    f"DELETE FROM {table} WHERE digest NOT IN (SELECT digest FROM scan_sources)"
                )
