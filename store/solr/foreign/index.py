"""An index that another tool built. Its pages are only read, and decisions get fields of ours."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from threading import Lock
from typing import Any

from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.messages import Message
from pagesieve.store.batches import in_batches
from pagesieve.store.labels.decision import Decision
from pagesieve.store.labels.sets import PageKey, SetRule
from pagesieve.store.solr import fields
from pagesieve.store.solr.fields import Fields, IndexedPage
from pagesieve.store.solr.foreign.field_mapping import ADDED, FieldMapping
from pagesieve.store.solr.foreign.schema import Schema
from pagesieve.store.solr.foreign.unstored_values import HOST, host_in
from pagesieve.store.solr.foreign.update_safety import Inspection
from pagesieve.store.solr.index import (
    DECISIONS_A_REQUEST,
    EVERY_PAGE,
    KEYS_A_REQUEST,
    TEXTS_A_REQUEST,
    Index,
)
from pagesieve.store.solr.query import EVERYTHING, any_of, any_phrase, escaped
from pagesieve.store.solr.search.field_matcher import FieldMatcher
from pagesieve.store.solr.search.matcher import Matcher
from pagesieve.store.solr.server import PLAIN_SEARCH, SolrServer
from pagesieve.store.solr.session import SolrError
from pagesieve.store.solr.updates import CHANGED, DELETED, REFUSALS, UpdateResult

# Each is a clause, of which Solr allows a query 1,024.
_URLS_A_QUERY = 50
# As many as the portal takes. Far more make a regular expression that Solr refuses as too complex.
_SITES_A_PATTERN = 24
# A few pages are checked by themselves. But each such check walks the index's whole vocabulary,
# so after a few of them it is quicker to check all pages at once.
_FEW_PAGES = 20
_FEW_CHECKS = 3

_Change = tuple[IndexedPage, Decision]
"""A page as it was read, and the decision to write onto it."""


def not_ours(name: str) -> PagesieveError:
    """Make the error for adding or removing pages in another tool's index."""
    return PagesieveError(
        "Another tool built the index {name!r}, so pagesieve adds and removes no pages there."
        " Choose another with --index, or copy it into an index of pagesieve's with"
        " `solr copy {name} --index NEW`.",
        name=name,
    )


class ForeignIndex(Index):
    """Another tool's index. `mapping` says which of its fields hold the pages and the decisions."""

    def __init__(
        self, server: SolrServer, name: str, schema: Schema, mapping: FieldMapping
    ) -> None:
        super().__init__(server, name, schema_version=0)
        self.schema = schema
        self.mapping = mapping
        self.names = {
            "id": mapping.key,
            "url": mapping.url,
            "content": mapping.text,
            **mapping.added,
        }
        if mapping.title:
            self.names["title"] = mapping.title

        # What the checks before a write have found so far.
        self._check_lock = Lock()
        self._resends_host = False
        self._safe_up_to = -1  # Every page up to this version is known to survive an update.
        self._small_checks = 0
        self._expects_few_changes = False
        self._expected: Mapping[str, int] = {}
        self._safe_versions: Mapping[str, int] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return ForeignIndex, (self.server, self.name, self.schema, self.mapping)

    # What the index offers

    @property
    def holds_decisions(self) -> bool:
        return len(self.mapping.added) == len(ADDED)

    @property
    def cache_name(self) -> str:
        mapping = self.mapping
        read_from = repr((mapping.key, mapping.url, mapping.title, mapping.text))
        digest = hashlib.blake2b(read_from.encode(), digest_size=6).hexdigest()
        return f"{self.name}.{digest}"

    @property
    def has_sortable_versions(self) -> bool:
        """Whether pages can be sorted by when they were last written."""
        version = self.schema.fields.get("_version_")
        return version is not None and version.searchable

    def is_indexed(self, name: str) -> bool:
        """Tell whether there is such a field, and Solr has indexed its terms."""
        if not name:
            return False
        field = self.schema.find(name)
        return field is not None and field.indexed

    def is_string(self, name: str) -> bool:
        """Tell whether there is such a field, and Solr keeps each of its values as one term."""
        field = self.schema.find(name)
        return field is not None and field.kind == "StrField"

    def require_ours(self) -> None:
        raise not_ours(self.name)

    # Reading pages

    def page_keys(self, rule: SetRule = EVERY_PAGE, words: str = "") -> Iterator[list[PageKey]]:
        for pages in self._scan_addresses(self.demanding(words), rule):
            # Several documents may stand for one URL.
            yield list(dict.fromkeys(indexed.key for indexed in pages))

    def pages(self, rule: SetRule = EVERY_PAGE, text: bool = True) -> Iterator[list[IndexedPage]]:
        rows = TEXTS_A_REQUEST if text else DECISIONS_A_REQUEST
        for batch in self.scan(EVERYTHING, self.mapping.wanted(text), rows=rows, rule=rule):
            pages = self._read_all(batch, prepare=text)
            if pages:
                yield pages

    def get(self, urls: Sequence[str], text: bool = False) -> dict[str, IndexedPage]:
        missing = set(urls)
        if not missing:
            return {}

        found = {}
        for keys in self._candidate_keys(missing):
            for indexed in self.fetch(keys, text):
                url = indexed.page.url
                if url in missing:
                    missing.remove(url)
                    found[url] = indexed
            if not missing:
                break
        return found

    def fetch(self, ids: Sequence[str], text: bool = False) -> list[IndexedPage]:
        documents = self._newest(ids, self.mapping.wanted(text))
        return self._read_all(documents, prepare=text)

    def _candidate_keys(self, missing: set[str]) -> Iterator[list[str]]:
        """Yield keys that may be those of the URLs, cheapest way first.

        Between batches, the caller takes the URLs that it has found out of `missing`.
        """

        def keys_among(query: str) -> Iterator[list[str]]:
            for pages in self._scan_addresses(query):
                yield [indexed.id for indexed in pages if indexed.page.url in missing]

        if self.is_string(self.mapping.key):
            yield sorted(missing)

        if self.is_indexed(self.mapping.url):
            for some_urls in in_batches(sorted(missing), _URLS_A_QUERY):
                yield from keys_among(any_phrase(self.mapping.url, some_urls))

        # The other tool may spell a URL in a way that no query foresees.
        yield from keys_among(EVERYTHING)

    def _scan_addresses(
        self, query: str, rule: SetRule = EVERY_PAGE
    ) -> Iterator[list[IndexedPage]]:
        """Yield the pages that match in batches, with only their key, URL and site."""
        wanted = [self.mapping.key, self.mapping.url]
        for batch in self.scan(query, wanted, rows=KEYS_A_REQUEST, rule=rule):
            yield self._read_all(batch)

    def _read_all(self, documents: Iterable[Fields], prepare: bool = False) -> list[IndexedPage]:
        """Turn documents into pages, and leave out those that are none."""
        pages = []
        for document in documents:
            if indexed := self.mapping.read(document, prepare):
                pages.append(indexed)
        return pages

    # Checking that a write harms nothing

    def inspect(self) -> Inspection:
        """Begin a fresh look at what an update would harm."""
        return Inspection(self.server, self.name, self.schema, self.mapping)

    def require_no_hazard(self, hazards: Iterator[Message]) -> None:
        """Raise with the first of the hazards, if there is one."""
        hazard = next(hazards, None)
        if hazard:
            raise PagesieveError(
                "The index {name!r} cannot be updated safely: {hazard}, or copy it into an index"
                " of pagesieve's with `solr copy {name} --index NEW`.",
                name=self.name,
                hazard=hazard,
            )

    def require_safe_updates(self) -> None:
        """Check the index as a whole. `change` also checks each page before it writes it."""
        if not self.holds_decisions:
            self.require_no_hazard(self.inspect().hazards())
            raise PagesieveError(
                "The index {name!r} has no fields for verdicts yet. Add them with `solr setup`.",
                name=self.name,
            )

        self.commit()  # Or a field that only uncommitted pages use would go unseen.
        self.require_no_hazard(self.inspect().index_hazards())

    def expect_changes(self, versions: Mapping[str, int]) -> None:
        """Never check all pages from now on. The next write checks these, which are committed."""
        self._expects_few_changes = True
        self._expected = versions

    def _check_expected(self) -> None:
        """Check the expected pages in one go. If one is unsafe, each write checks its own."""
        expected, self._expected = self._expected, {}
        inspection = self.inspect()
        if next(inspection.hazards(list(expected)), None) is None:
            self._safe_versions = expected
            self._resends_host = inspection.resends_host

    def _is_known_safe(self, indexed: IndexedPage) -> bool:
        is_checked = indexed.version == self._safe_versions.get(indexed.id)
        return is_checked or indexed.version <= self._safe_up_to

    def _require_harmless(self, pages: Sequence[IndexedPage]) -> None:
        """Raise unless an update would leave all else in these pages as it is."""
        if not self.holds_decisions:
            self.require_safe_updates()

        if pages and self._expected:
            self._check_expected()

        unchecked = [indexed.id for indexed in pages if not self._is_known_safe(indexed)]
        if not unchecked:
            return

        self.commit()  # An inspection sees only what is committed.
        inspection = self.inspect()
        is_small = len(unchecked) <= _FEW_PAGES and self._small_checks < _FEW_CHECKS
        if is_small or self._expects_few_changes:
            self.require_no_hazard(inspection.hazards(unchecked))
            self._small_checks += 1
        else:
            self.require_no_hazard(inspection.hazards())
            self._safe_up_to = inspection.newest_version
            self._small_checks = 0
        self._resends_host = inspection.resends_host

    # Writing decisions

    def _write_changes(self, changes: Sequence[_Change]) -> UpdateResult:
        with self._check_lock:
            self._require_harmless([indexed for indexed, _ in changes])
        result = UpdateResult(refused={}, versions={})
        self._write(changes, result, is_retry=False)
        return result

    def _write(self, changes: Sequence[_Change], result: UpdateResult, is_retry: bool) -> None:
        """Write decisions, and note in `result` what became of them.

        Without a tolerant update chain, Solr drops a batch at its first failure. So a batch that
        fails is halved until the page to blame is alone.
        """
        due, documents = self._due_updates(changes, result, is_retry)
        try:
            written = self._update(documents)
        except SolrError as error:
            if error.status not in REFUSALS:
                raise
            if len(due) == 1:
                indexed, _ = due[0]
                result.refused[indexed.id] = str(error)
            else:
                middle = len(due) // 2
                self._write(due[:middle], result, is_retry=True)
                self._write(due[middle:], result, is_retry=True)
        else:
            result.refused.update(written.refused)
            result.versions.update(written.versions)

    def _due_updates(
        self, changes: Sequence[_Change], result: UpdateResult, is_retry: bool
    ) -> tuple[list[_Change], list[Fields]]:
        """Return the changes that are still to be written, and the partial update for each.

        Pages that have changed or gone since they were read are refused in `result`.
        """
        keys = [indexed.id for indexed, _ in changes]
        newest = self._newest(keys, self.mapping.wanted(text=False))
        stored_by_key = {str(stored[self.mapping.key]): stored for stored in newest}

        due = []
        documents = []
        for indexed, decision in changes:
            stored = stored_by_key.get(indexed.id)
            current = self.mapping.read(stored) if stored else None
            if not stored or not current:
                result.refused[indexed.id] = DELETED
            elif current.version != indexed.version:
                went_in_before_failure = is_retry and current.decision == decision
                if not went_in_before_failure:
                    result.refused[indexed.id] = CHANGED
            elif document := self._partial_update(stored, current, decision):
                due.append((indexed, decision))
                documents.append(document)
        return due, documents

    def _partial_update(self, stored: Fields, indexed: IndexedPage, decision: Decision) -> Fields:
        """Make the update that writes a decision.

        It is empty where there is nothing to set: Solr would take a bare key for a whole document.
        """
        differences = fields.differences(indexed.decision, decision)
        update = {self.names[name]: value for name, value in differences.items()}

        site_field = self.names["site"]
        if stored.get(site_field) != indexed.page.site:
            update[site_field] = {"set": indexed.page.site}
        if not update:
            return {}

        if self._resends_host:
            update[HOST] = {"set": host_in(self.mapping.address(stored))}
        return {self.mapping.key: indexed.id, "_version_": indexed.version, **update}

    # Queries and documents in Solr's own terms

    def select(self, query: str = EVERYTHING, handler: str = "select", **params: Any) -> Any:
        plain_params = PLAIN_SEARCH | params
        return super().select(query, handler, **plain_params)

    def read(self, document: Fields) -> IndexedPage | None:
        return self.mapping.read(document)

    def searchable_name(self, field: str) -> str:
        name = self.names.get(field, "")
        return name if self.is_indexed(name) else ""

    def matcher(self) -> Matcher:
        title = self.searchable_name("title")
        text = self.searchable_name("content")
        if not title and not text:
            raise PagesieveError(
                "The index {name!r} has not indexed {field!r}, so it cannot be searched. Instead,"
                " copy it into an index of pagesieve's with `solr copy {name} --index NEW`.",
                name=self.name,
                field=self.mapping.text,
            )
        return FieldMatcher(title=escaped(title), content=escaped(text))

    def site_filters(self, rule: SetRule) -> list[str]:
        """Let pages pass that are on the rule's sites, or have no site yet."""
        site = self.names.get("site")
        if not site or not rule.sites:
            return []
        return [f"{any_of(site, rule.sites)} OR (*:* -{site}:*)"]

    def on_sites(self, sites: Sequence[str]) -> str:
        """Match pages by site. A page gets one with its first verdict: until then, by its URL."""
        site = self.names.get("site")
        if not site:
            return self._on_hosts(sites, among=EVERYTHING)

        by_url = self._on_hosts(sites, among=f"*:* -{site}:*")
        return f"{any_of(site, sites)} OR (+{by_url} -{site}:*)"

    def _on_hosts(self, hosts: Sequence[str], among: str) -> str:
        """Match the pages whose URL has one of these hosts, at least `among` those of a query."""
        key = self.mapping.key
        if len(hosts) > _SITES_A_PATTERN:
            wanted = set(hosts)
            keys: list[str] = []
            for pages in self._scan_addresses(among):
                keys.extend(indexed.id for indexed in pages if indexed.page.site in wanted)
            return any_of(key, keys)

        field = self.mapping.url if self.is_indexed(self.mapping.url) else key
        if self.is_string(field):
            any_host = "|".join(map(escaped, hosts))
            return rf"{escaped(field)}:/https?:\/\/({any_host})([:\/].*)?/"
        if field == key:
            return "(*:* -*:*)"  # No page, in a form that also works inside another query.

        # The URL is indexed as words, so its start is a phrase.
        origins = []
        for host in hosts:
            origins += [f"http://{host}", f"https://{host}"]
        return any_phrase(field, origins)
