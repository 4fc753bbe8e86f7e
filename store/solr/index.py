"""One index: reading its pages, and writing pages and decisions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from types import MappingProxyType
from typing import Any

import msgspec
import pysolr

from pagesieve.plugin.page import Page
from pagesieve.plugin.text.passages import opening_of
from pagesieve.plugin.text.words import normalise
from pagesieve.store.batches import batches, in_batches
from pagesieve.store.labels.decision import Decision
from pagesieve.store.labels.sets import PageKey, SetRule
from pagesieve.store.solr import fields
from pagesieve.store.solr.fields import Fields, IndexedPage, IndexedVector
from pagesieve.store.solr.query import EVERYTHING, NOTHING, any_of
from pagesieve.store.solr.search.field_matcher import FieldMatcher
from pagesieve.store.solr.search.matcher import Matcher, demanding
from pagesieve.store.solr.search.term_matcher import TermMatcher
from pagesieve.store.solr.search.terms import NO_TERMS, PageTerms
from pagesieve.store.solr.search.typed import read_typed
from pagesieve.store.solr.server import PLAIN_SEARCH, SolrServer
from pagesieve.store.solr.shards import Shards
from pagesieve.store.solr.updates import CHANGED, UpdateResult, Updates
from pagesieve.store.solr.upgrade.following import write_across_upgrade

WholePage = tuple[Page, Decision, datetime]
"""A page with its decision and the time it was first seen."""

EVERY_PAGE = SetRule()
_NO_VECTORS: Mapping[str, bytes] = MappingProxyType({})

# The size of a scan's batches. The more is read of each page, the fewer pages a request takes.
KEYS_A_REQUEST = 10_000
DECISIONS_A_REQUEST = 5_000
TEXTS_A_REQUEST = 500
_PAGES_A_WRITE = 100

# Macros are off, or `${…}` in a user's words would be expanded.
_AS_WRITTEN = {"expandMacros": "false", "indent": "false"}


class Index:
    """An index with pagesieve's own schema. `ForeignIndex` adapts it to another tool's.

    What needs a shard that is down raises SolrDown, and so does a write that may be lost.
    """

    def __init__(self, server: SolrServer, name: str, schema_version: int) -> None:
        self.server = server
        self.name = name
        self.set_schema(schema_version)
        session = server.session
        self._solr = pysolr.Solr(f"{server.url}/{name}", session=session, decoder=session)
        self._shards = Shards(server, name)

    def __reduce__(self) -> tuple[object, ...]:
        """Cross to a worker as plain data."""
        return Index, (self.server, self.name, self.schema_version)

    def set_schema(self, version: int) -> None:
        """Go by this schema from now on. An upgrade may bring another at any time."""
        self.schema_version = version
        """The number of our schema that it has. Another tool's index has 0."""
        lacking = () if self.has_search_fields else fields.SINCE_SCHEMA_2
        self.names = {field: field for field in fields.WHOLE if field not in lacking}
        """Solr's names for those of our fields that the index has."""

    # What the index offers

    @property
    def holds_decisions(self) -> bool:
        """Whether it has fields for decisions. Another tool's has none before `solr setup`."""
        return True

    @property
    def has_search_fields(self) -> bool:
        """Whether it has fields for terms, descriptions and vectors, which came with schema 2."""
        return self.schema_version >= 2

    @property
    def is_outdated(self) -> bool:
        """Whether it has an earlier schema of ours, so that `solr upgrade` would replace it."""
        return 0 < self.schema_version < fields.SCHEMA_VERSION

    @property
    def cache_name(self) -> str:
        """A name that differs wherever the same page of the same version could have other words."""
        return self.name

    def require_safe_updates(self) -> None:
        """Raise if writing a decision would lose or double anything. Our schema is made for it."""

    def require_ours(self) -> None:
        """Raise if another tool built the index, whose pages are then not ours to add or delete."""

    # Reading pages

    def count(self, rule: SetRule = EVERY_PAGE) -> int:
        """Count the pages that a scan for this rule reads."""
        return self.count_matches(EVERYTHING, self.site_filters(rule))

    def page_keys(self, rule: SetRule = EVERY_PAGE, words: str = "") -> Iterator[list[PageKey]]:
        """Yield URL and site of the pages that may meet the rule and have the words, in batches."""
        query = self.demanding(words)
        for batch in self.scan(query, fields.KEY, rows=KEYS_A_REQUEST, rule=rule):
            yield [(document["id"], document.get("site", "")) for document in batch]

    def pages(self, rule: SetRule = EVERY_PAGE, text: bool = True) -> Iterator[list[IndexedPage]]:
        """Yield every page that may meet the rule, in batches.

        Without `text`, a page has only its key, decision, version and `encoded`.
        """
        wanted = self.solr_names(fields.WHOLE if text else fields.SCORE)
        rows = TEXTS_A_REQUEST if text else DECISIONS_A_REQUEST
        for batch in self.scan(EVERYTHING, wanted, rows=rows, rule=rule):
            yield [fields.read(document) for document in batch]

    def pages_with_terms(self) -> Iterator[tuple[list[IndexedPage], dict[str, PageTerms]]]:
        """Yield every page in batches, each with the terms that the index holds, by URL."""
        if not self.has_search_fields:
            for pages in self.pages():
                yield pages, {}
            return

        for batch in self.scan(EVERYTHING, fields.WHOLE + fields.TERMS, rows=TEXTS_A_REQUEST):
            pages = []
            terms = {}
            for document in batch:
                indexed = fields.read(document)
                pages.append(indexed)
                # Another program may have changed the text, and left the terms as they were.
                if "text_terms" in document and indexed.digest == indexed.page.digest():
                    terms[indexed.page.url] = fields.read_terms(document)
            yield pages, terms

    def get(self, urls: Sequence[str], text: bool = False) -> dict[str, IndexedPage]:
        """Read the newest state of the pages with these URLs, committed or not."""
        return {indexed.page.url: indexed for indexed in self.fetch(urls, text)}

    def fetch(self, ids: Sequence[str], text: bool = False) -> list[IndexedPage]:
        """Read pages as `get` does, but by Solr's keys. With `text`, the pages are prepared."""
        wanted = self.solr_names(fields.WHOLE if text else fields.STATE)
        return [fields.read(document) for document in self._newest(ids, wanted)]

    def titles(self, urls: Sequence[str]) -> dict[str, str]:
        """Read the titles of the pages with these URLs, without their text."""
        ids = [indexed.id for indexed in self.get(urls).values()]
        documents = self._newest(ids, self.solr_names(["id", "url", "title"]))
        pages = [indexed.page for indexed in map(self.read, documents) if indexed]
        return {page.url: normalise(page.title) for page in pages}

    def descriptions(self, urls: Sequence[str]) -> dict[str, str]:
        """Read the descriptions of pages, by URL. Without search fields, it tells of no page."""
        if not self.has_search_fields:
            return {}
        documents = self._newest(urls, ["id", "description"])
        return {document["id"]: document.get("description", "") for document in documents}

    def vectors(self, urls: Sequence[str]) -> dict[str, IndexedVector]:
        """Read the vectors of those of the pages that have one, by URL."""
        if not self.has_search_fields:
            return {}

        found = {}
        for document in self._newest(urls, ["id", "type", "title", "content", "vector"]):
            if "vector" in document:
                page = fields.read(document).page
                found[page.url] = IndexedVector(opening_of(page), fields.read_vector(document))
        return found

    # Writing pages

    def add(
        self,
        pages: Iterable[WholePage],
        vectors: Mapping[str, bytes] = _NO_VECTORS,
        terms: Mapping[str, PageTerms] = NO_TERMS,
    ) -> dict[str, str]:
        """Write whole pages, each with the time it was first seen.

        `vectors` are by URL. A page with none there loses the one it had, and schema 1 takes none.
        So are `terms`, which are made here for a page with none there.
        Return the reason for each page that Solr refused.
        """
        self.require_ours()
        pages = list(pages)

        def documents_of(batch: Sequence[WholePage]) -> list[Fields]:
            documents = []
            for page, decision, first_seen in batch:
                document = fields.document(page, decision, first_seen)
                if self.has_search_fields:
                    document |= fields.search_fields(page, terms.get(page.url))
                    if page.url in vectors:
                        document |= fields.vector_fields(vectors[page.url])
                documents.append(document)
            return documents

        def write() -> dict[str, str]:
            refused: dict[str, str] = {}
            # The next pages get their terms while Solr takes these. If they have them already,
            # it is quicker to send as many at once as a request holds.
            some_at_a_time: Iterable[Sequence[WholePage]] = in_batches(pages, _PAGES_A_WRITE)
            if terms:
                some_at_a_time = batches(pages, lambda whole: len(whole[0].text))
            with ThreadPoolExecutor(1) as background:
                for documents in background.map(documents_of, some_at_a_time):
                    refused |= self.store_documents(documents)
            return refused

        return write_across_upgrade(self, write) if pages else {}

    def change(
        self,
        decisions: Iterable[tuple[IndexedPage, Decision]],
        vectors: Mapping[str, bytes] = _NO_VECTORS,
    ) -> UpdateResult:
        """Write the decisions that differ, except onto pages that changed since they were read.

        `vectors` are by URL, and go with their pages if the index has search fields.
        """
        if vectors and self.has_search_fields:
            updates = [
                fields.change(indexed, new, vectors.get(indexed.id))
                for indexed, new in decisions
                if new != indexed.decision or indexed.id in vectors
            ]
            return self._update(updates)

        differing = [(indexed, new) for indexed, new in decisions if new != indexed.decision]
        if not differing:
            return UpdateResult(refused={}, versions={})

        schema_decided_for = self.schema_version

        def write() -> UpdateResult:
            if self.schema_version == schema_decided_for:
                return self._write_changes(differing)
            # The pages have other versions now, and the caller may have vectors for them.
            refused = {indexed.id: CHANGED for indexed, _ in differing}
            return UpdateResult(refused=refused, versions={})

        return write_across_upgrade(self, write)

    def _write_changes(self, changes: Sequence[tuple[IndexedPage, Decision]]) -> UpdateResult:
        return self._update([fields.change(indexed, decision) for indexed, decision in changes])

    def delete(self, ids: Sequence[str]) -> None:
        """Delete the pages with these keys."""
        self.require_ours()
        if ids:
            write_across_upgrade(self, lambda: self._updates().delete(ids))

    def commit(self) -> None:
        """Make all that has been written searchable."""
        self._updates().commit()

    # Queries and documents in Solr's own terms, for the other modules of this folder

    def solr_names(self, names: Sequence[str]) -> list[str]:
        """Return Solr's names for those of the fields that it has. Every index has a score."""
        known = self.names
        return [known.get(name, name) for name in names if name in known or name == "score"]

    def searchable_name(self, field: str) -> str:
        """Return Solr's name of a field of text, or "" if words cannot be looked up in it."""
        return self.names.get(field, "")

    def matcher(self) -> Matcher:
        """Return what looks for words in this index's fields."""
        if self.has_search_fields:
            return TermMatcher()
        return FieldMatcher("title", "content", headings="headings", compounds="compounds")

    def demanding(self, words: str, fillers: bool = True) -> str:
        """Match the pages that hold every word or, without `fillers`, every one that says much."""
        typed = read_typed(words)
        if typed.is_empty:
            return NOTHING if words.strip() else EVERYTHING
        return demanding(self.matcher(), typed, fillers)

    def on_sites(self, sites: Sequence[str]) -> str:
        """Return a search's filter for the pages on any of these sites."""
        return any_of("site", sites)

    def site_filters(self, rule: SetRule) -> list[str]:
        """Return filters that spare reading pages which cannot be in a set.

        The rule itself has the last word.
        """
        return [any_of("site", rule.sites)] if rule.sites else []

    def read(self, document: Fields) -> IndexedPage | None:
        """Turn one of Solr's documents into a page. Return None if it is no page."""
        return fields.read(document)

    def select(self, query: str = EVERYTHING, handler: str = "select", **params: Any) -> Any:
        """Send a query, and return Solr's raw answer."""
        params |= _AS_WRITTEN
        return self._shards.read(lambda: self._solr.search(query, handler, **params).raw_response)

    def search(self, query: str, params: dict[str, Any]) -> Any:
        """Do as `select` does, but quicker, and whatever defaults the index's handler has.

        It posts JSON. pysolr would encode the parameters as a form, which is slow for a long query.
        """
        body = msgspec.json.encode({"params": {"q": query, **PLAIN_SEARCH, **params}})
        options = {
            "params": {"wt": "json", **_AS_WRITTEN},
            "data": body,
            "headers": {"Content-Type": "application/json"},
        }
        path = f"{self.name}/select"
        return self._shards.read(lambda: self.server.session.json("POST", path, **options))

    def count_matches(self, query: str, filters: Sequence[str] = ()) -> int:
        """Count the documents that match a query and all filters."""
        answer = self.search(query, {"fq": list(filters), "rows": 0})
        return int(answer["response"]["numFound"])

    def scan(
        self, query: str, wanted: Sequence[str], *, rows: int, rule: SetRule = EVERY_PAGE
    ) -> Iterator[list[Fields]]:
        """Yield the `wanted` fields of all documents that match and may meet the rule.

        They come in order of key, in batches of `rows`.
        """
        params: dict[str, Any] = {
            "fq": self.site_filters(rule),
            "fl": ",".join(wanted),
            "rows": rows,
            "sort": f"{self.names['id']} asc",
            "distrib.singlePass": "true",
        }

        def fetch(cursor: str) -> Any:
            return self.select(query, cursorMark=cursor, **params)

        # Solr prepares the next batch while the caller works on this one.
        with ThreadPoolExecutor(1) as background:
            answer = fetch("*")
            while batch := answer["response"]["docs"]:
                next_answer = background.submit(fetch, answer["nextCursorMark"])
                yield batch
                answer = next_answer.result()

    def stored_documents(self, ids: Sequence[str]) -> list[Fields]:
        """Read all that Solr stores of the documents with these keys, committed or not."""
        return self._newest(ids, ["*"])

    def store_documents(self, documents: list[Fields]) -> dict[str, str]:
        """Write whole documents as they are, and return the reason for each that Solr refused."""
        return self._update(documents).refused

    def _newest(self, ids: Sequence[str], wanted: Sequence[str]) -> list[Fields]:
        """Read documents with Solr's real-time get, which also sees what is not committed."""
        if not ids:
            return []

        params: dict[str, Any] = {
            "id": ids,
            "ids": "",  # This makes Solr answer with a list for a single page, too.
            "fl": ",".join(wanted),
            "shards.tolerant": "false",
        }
        answer = self.select(handler="get", **params)
        documents: list[Fields] = answer["response"]["docs"]
        return documents

    def _update(self, documents: list[Fields]) -> UpdateResult:
        return self._updates().send(documents)

    def _updates(self) -> Updates:
        # The digest stands for the text, and with it for the vector, but not for the description.
        compared = self.solr_names([*fields.STATE, "description"])
        if "_version_" not in compared:
            compared.append("_version_")

        return Updates(
            server=self.server,
            index=self.name,
            solr=self._solr,
            shards=self._shards,
            key=self.names["id"],
            compared=compared,
            newest=self._newest,
        )
