"""Erases the queries that few have searched for, since those may tell who searched."""

from pagesieve.store.database import Database

COMMON_FROM = 5
"""A query with fewer searches in a month is rare."""

_BUSY_MILLISECONDS = 1000
"""Statistics can be written later. While emptying the log waits, it keeps all other writers out."""


def prepare_for_statistics(database: Database) -> None:
    """Make this thread's connection overwrite what it deletes, and wait only briefly for others."""
    database.query("PRAGMA secure_delete = ON")
    database.query(f"PRAGMA busy_timeout = {_BUSY_MILLISECONDS}")


def erase_rare_queries(database: Database, before_month: str) -> None:
    """Erase the rare queries of earlier months from the database and its log, for all indexes.

    While a long read keeps the log from being emptied, the months stay due for the next call.
    """
    due = "has_rare_queries AND month < ?"
    if not database.query(f"SELECT 1 FROM search_months WHERE {due}", before_month):
        return

    _rewrite_without_rare_queries(database, before_month)
    [(is_busy, _, _)] = database.query("PRAGMA wal_checkpoint(TRUNCATE)")
    if not is_busy:
        database.execute(f"UPDATE search_months SET has_rare_queries = 0 WHERE {due}", before_month)


def _rewrite_without_rare_queries(database: Database, before_month: str) -> None:
    """Write the whole table anew.

    `secure_delete` overwrites a deleted row, but not the copies that it left behind when it moved
    from one page of the file to another. Those go only with their pages.
    """
    with database.transaction():
        sql = "SELECT * FROM search_queries WHERE month >= ? OR searches >= ?"
        kept = database.query(sql, before_month, COMMON_FROM)
        database.execute("DELETE FROM search_queries")
        database.execute_many("INSERT INTO search_queries VALUES (?, ?, ?, ?, ?, ?, ?)", kept)
