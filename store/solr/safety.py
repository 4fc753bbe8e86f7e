"""Finds what a partial update would lose or double in an index that another tool built.

Solr carries out such an update by reading the document's stored fields and docValues, and indexing those again.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from pagesieve.store.solr.layout import ADDED, PREFIX, Layout
from pagesieve.store.solr.query import any_of, escaped, quoted
from pagesieve.store.solr.schema import Field, Schema, matches
from pagesieve.store.solr.server import PLAIN_SEARCH, SolrServer
from pagesieve.store.solr.session import SolrError

OLDEST_SOLR = 9
HOST = "host"
_NUTCH_FIELDS = {HOST, "segment", "tstamp"}
_HOSTS_TRIED = 100
_REINDEX = 'Declare it stored="true" and index the pages again'
# These leave a document that has been through them once as it is.
_HARMLESS_STEP = re.compile(
    "LogUpdate|DistributedUpdate|RunUpdate|TolerantUpdate|UUIDUpdate|RemoveBlankField|FieldNameMutating|TrimField"
    r"|Parse\w+Field|AddSchemaFields|IgnoreCommitOptimize|NumFieldLimiting"
)


def host_in(address: str) -> str:
    """What Nutch writes into `host`."""
    try:
        return urlsplit(address).hostname or ""
    except ValueError:
        return ""


class Inspection:
    """Sees what has been committed, and writes nothing."""

    def __init__(self, server: SolrServer, index: str, schema: Schema, layout: Layout) -> None:
        self._server, self._index, self._schema, self._layout = server, index, schema, layout

    def hazards(self) -> Iterator[str]:
        """Each is a cause and its remedy, without the last full stop."""
        version = self._server.about()[0]
        if int(version.partition(".")[0]) < OLDEST_SOLR:
            yield f"Solr {version} is older than {OLDEST_SOLR}. Upgrade it"
            return
        if not ((field := self._schema.fields.get("_version_")) and field.retrievable):
            yield "it has no readable field '_version_', which lets a newer write win. Declare it and index again"
        if self._has_nested_documents():
            yield "it holds nested documents (field '_root_'), which an update would tear apart. Index them singly"
        for name in sorted(self.in_use.keys() - {"_version_", "_root_", "_nest_path_", "_nest_parent_"}):
            if (field := self._schema.find(name)) and (hazard := self._field_hazard(name, field)):
                yield hazard
        ours = self._layout.added.values() or [*ADDED, *(PREFIX + name for name in ADDED)]
        for source, target in self._schema.copies:
            if "*" in source and any(matches(source, name) for name in ours):
                yield f"the copyField from {source!r} would mix verdicts into {target!r}. Name its sources one by one"
        yield from self._config_hazards()

    @cached_property
    def in_use(self) -> dict[str, bool]:
        """The fields in the index's files, dynamic ones too, and whether a page was seen that does not store it."""
        found = defaultdict[str, bool](bool)
        for core in self._cores:
            for name, about in self._server.admin(f"{core}/admin/luke", numTerms=0).get("fields", {}).items():
                found[name] |= about.get("index") == "(unstored field)"
        return dict(found)

    @cached_property
    def resends_host(self) -> bool:
        """Whether `host` is Nutch's: not stored, but the host of the URL, as a sample of pages bears out."""
        schema, layout = self._schema, self._layout
        if not schema.fields.keys() >= _NUTCH_FIELDS or schema.fields[HOST].retrievable or HOST not in self.in_use:
            return False
        keys = defaultdict[str, list[str]](list)
        for found in self._select(f"{HOST}:*", rows=_HOSTS_TRIED, fl=f"{layout.key},{layout.url}")["response"]["docs"]:
            keys[host_in(layout.address(found))].append(str(found[layout.key]))
        return bool(keys) and not any(
            self._finds(f"+{any_of(layout.key, pages)} -{HOST}:{quoted(host)}") for host, pages in keys.items()
        )

    def _field_hazard(self, name: str, field: Field) -> str:
        sources = self._schema.sources_of(name)
        kept = (field.doc_values and field.doc_values_as_stored) or (field.stored and not self.in_use[name])
        if (kept and not sources) or (name == HOST and self.resends_host):
            return ""
        if field.searchable and not self._finds(f"{escaped(name)}:*"):
            return ""
        if not sources:
            if field.stored:
                return f"the field {name!r} was indexed before it was declared stored. Index the pages again"
            if field.doc_values:
                return f'an update would drop the docValues of the field {name!r}. Set useDocValuesAsStored="true"'
            return f"the field {name!r} is indexed but not stored, so an update would empty it. {_REINDEX}"
        if field.stored:
            return (
                f"the field {name!r} is stored and a copyField target, so an update would double or lose its content."
                ' Declare it stored="false" and index the pages again'
            )
        origins = [origin for source in sources for origin in self._schema.matching(source)]
        # A searchable source with content is checked by itself. Of any other, nothing tells whether it was sent.
        if lost := next((origin for origin in origins if not origin.stored and not origin.searchable), None):
            return f"the field {name!r} is copied from {lost.name!r}, which is not stored. {_REINDEX}"
        if all(origin.searchable for origin in origins) and "*" not in "".join(sources):
            without = " ".join(f"-{escaped(source)}:*" for source in sources)
            if self._finds(f"+{escaped(name)}:* {without}"):
                return f"the field {name!r} is not stored and holds more than its copyFields bring. Store its sources"
        return ""

    def _has_nested_documents(self) -> bool:
        """Every document has a `_root_`, but only a family shares one."""
        shared = {"field": "_root_", "mincount": 2, "limit": 1, "sort": "index", "method": "enum"}
        params = {f"facet.{name}": value for name, value in (shared | {"enum.cache.minDf": 1 << 30}).items()}
        return "_root_" in self.in_use and any(
            self._select("*:*", core, facet="true", distrib="false", **params)["facet_counts"]["facet_fields"]["_root_"]
            for core in self._cores
        )

    def _config_hazards(self) -> Iterator[str]:
        config = self._server.admin(f"{self._index}/config")["config"]
        if "updateLog" not in json.dumps(config):
            yield "it has no update log, which partial updates need. Add <updateLog/> to solrconfig.xml"
        handler = json.dumps([config.get("requestHandler", {}).get("/update"), config.get("initParams")])
        named = re.findall(r'"update\.chain": "([^"]+)"', handler)
        for chain in config.get("updateRequestProcessorChain", ()):
            if chain.get("name") in named or (not named and str(chain.get("default")).lower() == "true"):
                listed = re.findall(r"[^,\s]+", f"{chain.get('processor', '')},{chain.get('post-processor', '')}")
                steps = json.dumps([chain, *map(config.get("updateProcessor", {}).get, listed)])
                for step in re.findall(r'"class": "(?:[\w.]*\.)?(\w+)"', steps):
                    if not _HARMLESS_STEP.match(step):
                        yield f"its update chain runs {step}, which may alter other fields. Move that to a named chain"

    @cached_property
    def _cores(self) -> list[str]:
        return self._server.cores(self._index)

    def _finds(self, query: str) -> bool:
        try:
            return bool(self._select(query)["response"]["numFound"])
        except SolrError as error:
            if error.status in (400, 500):  # A type that cannot be asked may well have content.
                return True
            raise

    def _select(self, query: str, core: str = "", **params: object) -> Any:
        form = {"q": query, "rows": 0, **PLAIN_SEARCH, "wt": "json", "expandMacros": "false", **params}
        return self._server.session.json("POST", f"{core or self._index}/select", data=form)
