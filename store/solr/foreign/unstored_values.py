"""Compares what another tool's pages hold with what Solr would rebuild from their stored fields.

The schema alone does not tell. A page may date from before a field was stored, and a copyField
target may also have been sent values of its own. Such a target keeps no values, only terms. It
survives an update if it has no term more often than its sources bring it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from urllib.parse import urlsplit

from pagesieve.plugin.messages import Message
from pagesieve.store.solr.fields import Fields
from pagesieve.store.solr.foreign.field_mapping import FieldMapping, values_of
from pagesieve.store.solr.foreign.schema import Field, Schema
from pagesieve.store.solr.foreign.terms import CoreTerms
from pagesieve.store.solr.query import EVERYTHING, any_of, escaped, quoted

HOST = "host"
"""The field in which Nutch indexes a URL's host without storing it."""
_VECTOR = "DenseVectorField"
_PAGES_A_REQUEST = 500
_TERMS_A_REQUEST = 200
_LONGEST_EXAMPLE = 80
"""How many characters of a value or a term are quoted in a hazard."""
_LONGEST_SORTABLE_TEXT = 1024
"""Where Solr cuts the docValues of a text."""


def host_in(address: str) -> str:
    """Return what Nutch writes into `host`."""
    try:
        return urlsplit(address).hostname or ""
    except ValueError:
        return ""


@dataclass(slots=True)
class Target:
    """A field that an update fills anew from others."""

    name: str
    declared: Field
    alike: list[str] = field(default_factory=list)
    """The sources that are indexed just as it is, so that Solr has counted their terms."""
    others: list[tuple[str, int | None]] = field(default_factory=list)
    """The other sources, each with the length at which its values are cut."""
    brought: Counter[str] = field(default_factory=Counter)
    """The terms that those others bring."""

    def values_from(self, page: Fields) -> list[str]:
        """List the values that the `others` copy into this field on one page."""
        values = []
        for name, max_chars in self.others:
            for value in values_of(page.get(name)):
                values.append(value[:max_chars])
        return values


class RebuildCheck:
    """Checks the chosen pages of one core, and writes nothing. `fields` are those in use."""

    def __init__(
        self,
        terms: CoreTerms,
        schema: Schema,
        mapping: FieldMapping,
        fields: dict[str, Field],
        resends_host: bool,
    ) -> None:
        self._terms = terms
        self._schema = schema
        self._mapping = mapping
        self._fields = fields
        self._resends_host = resends_host

        self._stored: list[str] = []
        self._targets: list[Target] = []
        for name, declared in fields.items():
            if not declared.searchable or name == mapping.key:
                continue
            if declared.stored:
                self._stored.append(name)
            elif schema.sources_of(name) or self._is_resent(name):
                self._targets.append(self._target(name))

    def first_hazard(self, few_pages: bool) -> Message | None:
        """Return the first loss that is found, with its remedy."""
        for pages in self._batches():
            hazard = self._unstored_value(pages) or self._unrebuilt_value(pages)
            if hazard:
                return hazard

        # Only now are all terms counted that the sources bring.
        for target in self._targets:
            if target.declared.doc_values:
                continue
            term = self._lost_term(target, few_pages)
            if term is not None:
                return self._holds_more(target, _example(term))
        return None

    def _is_resent(self, name: str) -> bool:
        return self._resends_host and name == HOST

    def _target(self, name: str) -> Target:
        """Find the sources of a field, and sort them by whether Solr has counted their terms."""
        target = Target(name, self._fields[name])
        for copy in self._schema.copies:
            for source_name, source in self._fields.items():
                if not copy.joins(source_name, name):
                    continue
                if not copy.max_chars and _is_counted_alike(source, target.declared):
                    target.alike.append(source_name)
                else:
                    target.others.append((source_name, copy.max_chars or None))
        return target

    def _batches(self) -> Iterator[list[Fields]]:
        """Read the pages as an update would, and with each checked field whether it has content."""
        params = self._read_params()
        answer = self._terms.select(cursorMark="*", **params)
        while pages := answer["response"]["docs"]:
            yield pages
            answer = self._terms.select(cursorMark=answer["nextCursorMark"], **params)

    def _read_params(self) -> dict[str, object]:
        """Ask for all that Solr can give back, and for a flag for each checked field."""
        key = self._mapping.key
        params: dict[str, object] = {"rows": _PAGES_A_REQUEST, "sort": f"{key} asc"}
        wanted = ["*", key, self._mapping.url]
        wanted += [target.name for target in self._targets if target.declared.doc_values]

        checked = self._stored + [target.name for target in self._targets]
        for name in checked:
            flag = self._flag(name)
            if self._fields[name].kind == _VECTOR:
                # Solr does not tell which pages have one, so all must store it.
                params[flag] = EVERYTHING
            else:
                params[flag] = f"filter({escaped(name)}:*)"
            wanted.append(f"{flag}:exists(query(${flag}))")

        params["fl"] = wanted
        return params

    def _flag(self, name: str) -> str:
        """Name the made-up field that says whether a page has content in this one."""
        number = list(self._fields).index(name)
        return f"pagesieve_has_{number}"

    def _having(self, name: str, pages: list[Fields]) -> list[Fields]:
        """List those of the pages that have content in a field."""
        flag = self._flag(name)
        return [page for page in pages if page.get(flag)]

    def _unstored_value(self, pages: list[Fields]) -> Message | None:
        """Look for a page that has content in a stored field, and yet no stored value."""
        for name in self._stored:
            for page in self._having(name, pages):
                if name in page:
                    continue
                url = self._mapping.address(page)
                if self._fields[name].kind == _VECTOR:
                    return Message(
                        "{url} stores no vector {field!r}, but may have one. Store one",
                        url=url,
                        field=name,
                    )
                return Message(
                    "the field {field!r} was indexed before it was declared stored,"
                    " as on {url}. Index the pages again",
                    field=name,
                    url=url,
                )
        return None

    def _unrebuilt_value(self, pages: list[Fields]) -> Message | None:
        """Compare the targets' docValues. Of the other targets, count what the sources bring."""
        for target in self._targets:
            having = self._having(target.name, pages)
            if self._is_resent(target.name):
                hazard = self._check_hosts(target, having)
            elif target.declared.doc_values:
                hazard = self._check_doc_values(target, having)
            else:
                hazard = self._count_copied_terms(target, having)
            if hazard:
                return hazard
        return None

    def _check_hosts(self, target: Target, pages: list[Fields]) -> Message | None:
        """Look for a page whose `host` is not that of its URL, and count the hosts' terms."""
        key = self._mapping.key
        hosts = [host_in(self._mapping.address(page)) for page in pages]
        keys_by_host: defaultdict[str, list[str]] = defaultdict(list)
        for page, host in zip(pages, hosts, strict=True):
            keys_by_host[host].append(str(page[key]))

        for host, keys in keys_by_host.items():
            query = f"+{any_of(key, keys)} -{HOST}:{quoted(host)}"
            if not self._terms.select(query)["response"]["numFound"]:
                continue
            if host:
                return self._holds_more(target, Message("another host than {host}", host=host))
            return self._holds_more(target, Message("another host than its URL has"))

        self._count(target, [[host] for host in hosts])
        return None

    def _check_doc_values(self, target: Target, pages: list[Fields]) -> Message | None:
        """Look for a value of the target that no source brings."""
        for page in pages:
            brought = target.values_from(page)
            brought += [value[:_LONGEST_SORTABLE_TEXT] for value in brought]
            for value in values_of(page.get(target.name)):
                if value not in brought:
                    return self._holds_more(target, _example(value))
        return None

    def _count_copied_terms(self, target: Target, pages: list[Fields]) -> Message | None:
        """Count what the sources bring. Return a hazard if the target has no terms to compare."""
        if pages and target.declared.kind not in ("StrField", "TextField"):
            return Message(
                "the field {field!r} cannot be checked."
                ' Declare it docValues="true" and index the pages again',
                field=target.name,
            )
        self._count(target, [target.values_from(page) for page in pages])
        return None

    def _count(self, target: Target, values_by_page: list[list[str]]) -> None:
        """Add the terms of each page's values to those that the sources bring."""
        distinct = set(chain.from_iterable(values_by_page))
        if target.declared.kind == "StrField":
            terms_of = {value: [value] for value in distinct}
        else:
            terms_of = self._terms.analyse(target.name, distinct)

        for values in values_by_page:
            terms = []
            for value in values:
                terms += terms_of[value]
            target.brought.update(set(terms) if target.declared.omits_counts else terms)

    def _lost_term(self, target: Target, few_pages: bool) -> str | None:
        """Return a term that the target has more often than its sources bring it, if any."""
        doubtful = self._doubtful_terms(target, few_pages)
        while terms := list(islice(doubtful, _TERMS_A_REQUEST)):
            surplus = self._terms.surplus(target.name, target.alike, terms)
            for term, count in surplus.items():
                if count > target.brought[term]:
                    return term
        return None

    def _doubtful_terms(self, target: Target, few_pages: bool) -> Iterator[str]:
        """Yield the terms whose totals the sources do not explain. An exact count is slow."""
        totals: Iterable[tuple[str, int | None]]
        if few_pages:
            terms = self._terms.in_scope(target.name)
            known = self._terms.some_totals_beyond(target.name, target.alike, terms)
            totals = [(term, known.get(term)) for term in terms]
        else:
            totals = self._terms.totals_beyond(target.name, target.alike)
        return (term for term, total in totals if total != target.brought[term])

    def _holds_more(self, target: Target, example: str | Message) -> Message:
        """Word the hazard of a target that holds something which an update would not restore."""
        if self._is_resent(target.name):
            return Message(
                "the field {field!r} is indexed but not stored, and holds {example}."
                ' Declare it stored="true" and index the pages again',
                field=HOST,
                example=example,
            )
        return Message(
            "the field {field!r} is not stored and holds more than its copyFields bring,"
            " such as {example}. Send that to a stored source, and index the pages again",
            field=target.name,
            example=example,
        )


def _is_counted_alike(source: Field, target: Field) -> bool:
    """Tell whether Solr has counted in the source the very terms that it brings to the target."""
    if target.omits_counts or target.doc_values:
        return False
    is_counted = source.indexed and not source.omits_counts
    return is_counted and source.retrievable and source.type == target.type


def _example(value: str) -> str:
    return repr(value[:_LONGEST_EXAMPLE])
