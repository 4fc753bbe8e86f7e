"""An index that another tool built: its pages are only read, and decisions go into fields of our own."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.decision import Decision
from pagesieve.store.sets import PageKey, SetRule
from pagesieve.store.solr import fields
from pagesieve.store.solr.fields import Fields, Held
from pagesieve.store.solr.index import EVERY_PAGE, Index, Updated
from pagesieve.store.solr.layout import ADDED, Layout
from pagesieve.store.solr.query import Query, Searched, any_of, escaped, parse_words
from pagesieve.store.solr.safety import HOST, Inspection, host_in
from pagesieve.store.solr.schema import Schema
from pagesieve.store.solr.server import PLAIN_SEARCH, SolrServer
from pagesieve.store.solr.session import SolrError

COPY_REMEDY = "copy it into an index of pagesieve's with `solr copy {} --index NEW`"
_URLS_A_QUERY = 50


def not_ours(name: str) -> PagesieveError:
    return PagesieveError(
        f"Another tool built the index {name!r}, so pagesieve adds and removes no pages there."
        f" Choose another with --index, or {COPY_REMEDY.format(name)}."
    )


class ForeignIndex(Index):
    def __init__(
        self, server: SolrServer, name: str, schema: Schema, layout: Layout, resends_host: bool | None = None
    ) -> None:
        super().__init__(server, name)
        self.schema, self.layout = schema, layout
        self.names = {"id": layout.key, "url": layout.url, "content": layout.text, **layout.added}
        self.names |= {"title": layout.title} if layout.title else {}
        self._resends_host = resends_host  # None until updates are known to be safe.

    def __reduce__(self) -> tuple[object, ...]:
        return ForeignIndex, (self.server, self.name, self.schema, self.layout, self._resends_host)

    @property
    def cache_name(self) -> str:
        mapping = repr((self.layout.key, self.layout.url, self.layout.title, self.layout.text))
        return f"{self.name}.{hashlib.blake2b(mapping.encode(), digest_size=6).hexdigest()}"

    @property
    def holds_decisions(self) -> bool:
        return len(self.layout.added) == len(ADDED)

    def select(self, query: str = "*:*", handler: str = "select", **params: Any) -> Any:
        return super().select(query, handler, **PLAIN_SEARCH | params)

    def read(self, found: Fields) -> Held | None:
        return self.layout.read(found)

    def parse(self, words: str) -> Query:
        title, text = (name if self.is_indexed(name) else "" for name in (self.layout.title, self.layout.text))
        if words.strip() and not (title or text):
            raise PagesieveError(
                f"The index {self.name!r} has not indexed {self.layout.text!r}, so it cannot be searched."
                f" Instead, {COPY_REMEDY.format(self.name)}."
            )
        return parse_words(words, Searched(escaped(title), "", escaped(text), ""))

    def on_sites(self, sites: Sequence[str]) -> str:
        """A page gets its site with its first verdict. Until then its URL has to do."""
        name = self.layout.url if self.is_indexed(self.layout.url) else self.layout.key
        if self._is_string(name):
            hosts = "|".join(map(escaped, sites))
            by_url = rf"{escaped(name)}:/https?:\/\/({hosts})([:\/].*)?/"
        elif name != self.layout.key:
            by_url = any_of(name, [f"{scheme}://{site}" for site in sites for scheme in ("http", "https")])
        else:
            by_url = "(*:* -*:*)"
        site = self.names.get("site")
        return f"{any_of(site, sites)} OR (+{by_url} -{site}:*)" if site else by_url

    def page_keys(self, rule: SetRule = EVERY_PAGE, words: str = "") -> Iterator[list[PageKey]]:
        for batch in self._scan(self.parse(words).match, rule, [self.layout.key, self.layout.url], 10_000):
            yield list(dict.fromkeys(held.key for held in self._read_all(batch)))

    def pages(self, rule: SetRule = EVERY_PAGE, text: bool = True) -> Iterator[list[Held]]:
        for batch in self._scan("*:*", rule, self.layout.wanted(text), 500 if text else 5000):
            if pages := self._read_all(batch, text):
                yield pages

    def get(self, urls: Sequence[str], text: bool = False) -> dict[str, Held]:
        missing, found = set(urls), dict[str, Held]()
        for candidates in self._keys_for(missing) if missing else ():
            for held in self.fetch(candidates, text):
                if held.page.url in missing:
                    missing.remove(held.page.url)
                    found[held.page.url] = held
            if not missing:
                break
        return found

    def fetch(self, ids: Sequence[str], text: bool = False) -> list[Held]:
        return self._read_all(self._newest(ids, self.layout.wanted(text)), text)

    def inspect(self) -> Inspection:
        return Inspection(self.server, self.name, self.schema, self.layout)

    def require_no_hazard(self, inspection: Inspection) -> None:
        if hazard := next(inspection.hazards(), None):
            raise PagesieveError(
                f"The index {self.name!r} cannot be updated safely: {hazard}, or {COPY_REMEDY.format(self.name)}."
            )

    def require_safe_updates(self) -> None:
        if self._resends_host is not None:
            return
        if self.holds_decisions:
            self.commit()  # Or a field that only uncommitted pages use would go unseen.
        self.require_no_hazard(inspection := self.inspect())
        if not self.holds_decisions:
            raise PagesieveError(f"The index {self.name!r} has no fields for verdicts yet. Add them with `solr setup`.")
        self._resends_host = inspection.resends_host

    def require_ours(self) -> None:
        raise not_ours(self.name)

    def change(self, decisions: Iterable[tuple[Held, Decision]]) -> Updated:
        updated = Updated({}, {})
        if wanted := list(decisions):
            self.require_safe_updates()
            self._change(wanted, updated, again=False)
        return updated

    def is_indexed(self, name: str) -> bool:
        return bool(name and (field := self.schema.find(name)) and field.indexed)

    def _change(self, wanted: Sequence[tuple[Held, Decision]], updated: Updated, again: bool) -> None:
        """Without a tolerant update chain Solr drops a batch at its first failure, so that is narrowed down."""
        newest = self._newest([held.id for held, _ in wanted], self.layout.wanted(text=False))
        by_key = {str(found[self.layout.key]): found for found in newest}
        due, documents = [], []
        for held, decision in wanted:
            found = by_key.get(held.id)
            if not found or not (now := self.layout.read(found)):
                updated.refused[held.id] = "deleted meanwhile"
            elif now.version != held.version:
                if not (again and now.decision == decision):  # Else it went in before the failure.
                    updated.refused[held.id] = "changed meanwhile"
            elif document := self._partial_update(found, now, decision):
                due.append((held, decision))
                documents.append(document)
        try:
            answer = self._update(documents)
        except SolrError as error:
            if error.status not in (400, 409):
                raise
            if len(due) == 1:
                updated.refused[due[0][0].id] = str(error)
            else:
                for half in (due[: len(due) // 2], due[len(due) // 2 :]):
                    self._change(half, updated, again=True)
        else:
            updated.refused.update(answer.refused)
            updated.versions.update(answer.versions)

    def _partial_update(self, found: Fields, held: Held, decision: Decision) -> Fields:
        """Empty where there is nothing to set, since Solr would take a bare key for the whole document."""
        sets = {self.names[name]: value for name, value in fields.differences(held.decision, decision).items()}
        if found.get(self.names["site"]) != held.page.site:
            sets[self.names["site"]] = {"set": held.page.site}
        if sets and self._resends_host:
            sets[HOST] = {"set": host_in(self.layout.address(found))}
        return sets and {self.layout.key: held.id, "_version_": held.version, **sets}

    def _keys_for(self, missing: set[str]) -> Iterator[list[str]]:
        """Keys that may be those of the URLs still `missing`, cheapest way first."""
        key, url = self.layout.key, self.layout.url

        def among(query: str) -> Iterator[list[str]]:
            for batch in self._scan(query, EVERY_PAGE, [key, url], 10_000):
                yield [held.id for held in self._read_all(batch) if held.page.url in missing]

        if self._is_string(key):
            yield sorted(missing)
        urls = sorted(missing) if self.is_indexed(url) else []
        for start in range(0, len(urls), _URLS_A_QUERY):
            yield from among(any_of(url, urls[start : start + _URLS_A_QUERY]))
        # The other tool may spell a URL in a way that no query foresees.
        yield from among("*:*")

    def _narrowing(self, rule: SetRule) -> list[str]:
        site = self.names.get("site")
        return [f"{any_of(site, rule.sites)} OR (*:* -{site}:*)"] if site and rule.sites else []

    def _is_string(self, name: str) -> bool:
        return bool((field := self.schema.find(name)) and field.kind == "StrField")

    def _read_all(self, batch: Iterable[Fields], prepare: bool = False) -> list[Held]:
        return [held for found in batch if (held := self.layout.read(found, prepare))]
