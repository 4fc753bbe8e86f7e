"""The workspace as a web server uses it."""

import time
from copy import copy
from typing import NamedTuple

from pagesieve.store.labels.topics import Topics, topics_stamp
from pagesieve.store.local_solr.password import read_credentials
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.open_index import open_index
from pagesieve.store.solr.server import SolrServer
from pagesieve.store.solr.session import SolrDown
from pagesieve.store.statistics.counter import SearchCounter
from pagesieve.store.workspace import Workspace

_FRESH_SECONDS = 2
"""How long an opened index is used before Solr is asked about it again."""


class _CachedTopics(NamedTuple):
    stamp: object
    topics: Topics


class _CachedIndex(NamedTuple):
    opened_at: float
    opened: Index


class ServedWorkspace(Workspace):
    """A workspace that keeps its topics, indexes and connections to Solr between requests.

    It never starts the local Solr, so no visitor can start one that the operator has stopped.
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.folder, index=workspace.index_name, solr=workspace.named_solr)
        self._server = super().server() if self.named_solr else None
        self._cached_indexes: dict[str, _CachedIndex] = {}
        self._cached_topics: _CachedTopics | None = None
        self.search_counter = SearchCounter(self)

    def topics(self) -> Topics:
        """Return the topics. Every page needs them, so they are only rebuilt after a change."""
        stamp = topics_stamp(self.database)
        cached = self._cached_topics
        if not cached or cached.stamp != stamp:
            cached = _CachedTopics(stamp, super().topics())
            self._cached_topics = cached

        # A caller may add topics to what it gets, which must not reach the cache.
        topics = copy(cached.topics)
        topics.by_id = dict(topics.by_id)
        topics.added = []
        return topics

    def server(self) -> SolrServer:
        """Return the kept server, or a new one if the local Solr has another port or password."""
        server = self._server
        if server and not server.local:
            # The URL may be that of the local Solr, which was not running when we first looked.
            if self.local_solr.is_named_by(self.named_solr):
                server = super().server()
                self._server = server
            return server

        url = self.local_solr.url()
        if not url:
            raise SolrDown("The local Solr is not running. Start it with `pagesieve solr start`.")

        home = self.local_solr.home
        if not server or server.url != url or server.credentials != read_credentials(home):
            server = SolrServer(url, home=home)
            self._server = server
        return server

    def index(self, name: str | None = None, create: bool = False) -> Index:
        """Open an index, or return the one that was opened a moment ago."""
        name = name or self.index_name
        if create:
            return super().index(name, create)

        cached = self._cached_indexes.get(name)
        if cached and time.monotonic() - cached.opened_at <= _FRESH_SECONDS:
            return cached.opened

        index = open_index(self.server(), name, self.settings.fields)
        self._cached_indexes[name] = _CachedIndex(time.monotonic(), index)
        return index
