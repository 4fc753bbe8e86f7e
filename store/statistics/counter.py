"""Counts searches in memory, and writes them in the background, so that no search waits."""

import logging
import sqlite3
import threading
from collections import Counter

from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.database import Database
from pagesieve.store.statistics.counts import CountedSearch, SearchCounts
from pagesieve.store.statistics.months import first_month_with_rare_queries
from pagesieve.store.statistics.rare_queries import erase_rare_queries, prepare_for_statistics
from pagesieve.store.workspace import Workspace

_SECONDS_BETWEEN_WRITES = 5
MAX_WAITING = 10_000
"""So many different searches wait to be written. Further ones count only in the month's total."""

_log = logging.getLogger("pagesieve.statistics")


class SearchCounter:
    """The one writer of the statistics. Any thread may call it."""

    def __init__(self, workspace: Workspace) -> None:
        self._settings = workspace.settings.web
        # Its connections are set up unlike the workspace's own.
        self._database = Database(workspace.database.path)
        self._counts = SearchCounts(self._database, workspace.index_name)

        self._waiting: Counter[CountedSearch] = Counter()
        self._counting = threading.Lock()
        self._writing = threading.Lock()
        self._is_failing = False
        self._stopping = threading.Event()

    def count(self, search: CountedSearch, times: int = 1) -> None:
        """Count a search, without touching the database."""
        with self._counting:
            if len(self._waiting) >= MAX_WAITING and search not in self._waiting:
                search = CountedSearch(search.month, search.outcome)
            self._waiting[search] += times

    def flush(self) -> None:
        """Write what waits, and erase the rare queries that are due.

        If the database is locked, full or read-only, both are left for the next time.
        """
        with self._writing:
            if not self._waiting and not self._database.path.exists():
                return
            try:
                prepare_for_statistics(self._database)
                self._write_waiting()
                erase_rare_queries(self._database, first_month_with_rare_queries(self._settings))
            except (sqlite3.Error, PagesieveError) as error:
                if not self._is_failing:
                    _log.warning("The search statistics cannot be updated for now: %s", error)
                self._is_failing = True
            else:
                self._is_failing = False

    def start(self) -> None:
        """Flush now and then, whether or not anybody searches."""
        threading.Thread(target=self._keep_flushing, daemon=True).start()

    def stop(self) -> None:
        """Flush for the last time."""
        self._stopping.set()
        self.flush()

    def _keep_flushing(self) -> None:
        while not self._stopping.wait(_SECONDS_BETWEEN_WRITES):
            self.flush()

    def _write_waiting(self) -> None:
        with self._counting:
            searches = self._waiting
            self._waiting = Counter()
        if not searches:
            return

        try:
            self._counts.add(searches)
        except Exception:
            for search, times in searches.items():
                self.count(search, times)
            raise
