"""Keeps each imported Nutch filter once, however many sites have it.

A filter often has a rule for each site, so a copy for each would grow with the square of them.
"""

import hashlib

import msgspec

from pagesieve.store.database import Database


class NutchFilters:
    """The filters of all indexes, each under its digest. None is ever changed or deleted."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._read: dict[str, tuple[str, ...]] = {}

    def add(self, rules: tuple[str, ...]) -> str:
        """Store a filter unless it is there, and return its digest."""
        encoded = msgspec.json.encode(rules)
        digest = hashlib.sha256(encoded).hexdigest()
        sql = "INSERT OR IGNORE INTO nutch_filters VALUES (?, ?)"
        self._database.execute(sql, digest, encoded.decode())
        return digest

    def rules(self, digest: str) -> tuple[str, ...]:
        """Return a filter's lines. All sites get the same tuple."""
        if digest not in self._read:
            sql = "SELECT rules FROM nutch_filters WHERE digest = ?"
            [(encoded,)] = self._database.query(sql, digest)
            self._read[digest] = msgspec.json.decode(encoded, type=tuple[str, ...])
        return self._read[digest]
