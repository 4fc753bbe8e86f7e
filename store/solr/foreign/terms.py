"""Asks one core of another tool's index about the terms in its fields."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from pagesieve.store.batches import in_batches
from pagesieve.store.solr.query import EVERYTHING, quoted
from pagesieve.store.solr.server import PLAIN_SEARCH, SolrServer

TERM_BY_TERM = {
    "facet": "true",
    "facet.method": "enum",
    "facet.sort": "index",
    "facet.enum.cache.minDf": 1 << 30,  # So high that Solr caches the pages of no term.
}
"""Makes a facet walk a field's terms one by one, for which Solr needs no memory."""

_TERMS_A_LIST = 50_000
_TERMS_A_LOOKUP = 5000
_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_SAMPLE_KEY = "0"
"""The key of the made-up document that Solr analyses."""
_UNCACHED = "{!lucene cache=false}"


@dataclass(frozen=True, slots=True)
class CoreTerms:
    """The terms of one core, on some of its pages."""

    server: SolrServer
    core: str
    key: str
    """The name of the field that Solr knows a document by."""
    scope: str
    """A filter that chooses the pages."""

    def select(self, query: str = EVERYTHING, /, **params: object) -> Any:
        """Search the chosen pages. Unless `rows` is given, the answer only counts them."""
        return self._ask("select", {"q": query, "fq": self.scope, "rows": 0, **params})

    def analyse(self, field: str, values: Iterable[str]) -> dict[str, list[str]]:
        """Return the terms that Solr would index for each value. Nothing is written."""
        sent_as = {value: _NOT_IN_XML.sub(" ", value) for value in values}
        if not sent_as:
            return {}

        answer = self.server.session.json(
            "POST",
            f"{self.core}/analysis/document",
            params={"wt": "json", "indent": "false", "json.nl": "arrarr"},
            data=self._sample_document(field, set(sent_as.values())),
            headers={"Content-Type": "application/xml; charset=utf-8"},
        )

        # Each level of the answer is a list of pairs of a name and its content.
        by_document = dict(answer["analysis"])
        by_field = dict(by_document[_SAMPLE_KEY])
        by_purpose = dict(by_field[field])
        stages_by_value = dict(by_purpose["index"])

        terms = {}
        for value, sent in sent_as.items():
            _, tokens = stages_by_value[sent][-1]  # What the last filter leaves is indexed.
            terms[value] = [token["text"] for token in tokens]
        return terms

    def in_scope(self, field: str) -> list[str]:
        """List the field's terms on the chosen pages."""
        params = {
            **TERM_BY_TERM,
            "facet.field": field,
            "facet.exists": "true",
            "facet.mincount": 1,
            "facet.limit": -1,
        }
        answer = self.select(**params)
        return list(answer["facet_counts"]["facet_fields"][field])

    def totals_beyond(self, field: str, others: Sequence[str]) -> Iterator[tuple[str, int]]:
        """Yield each term of the field, with how much more often it is there than in the others.

        These totals are quick to get, but cover the whole core and its deleted pages too.
        """
        params: dict[str, object] = {
            "terms": "true",
            "terms.fl": [field, *others],
            "terms.ttf": "true",  # The total term frequency: occurrences on all pages together.
            "terms.sort": "index",
            "terms.limit": _TERMS_A_LIST,
            "terms.lower.incl": "false",
        }
        while True:
            by_field = self._ask("terms", params)["terms"]
            if not by_field.get(field):
                return
            yield from _totals_beyond(by_field, field, others).items()
            params["terms.lower"] = max(by_field[field])

    def some_totals_beyond(
        self, field: str, others: Sequence[str], terms: Sequence[str]
    ) -> dict[str, int]:
        """Return `totals_beyond` for some terms. Those that a list cannot hold are left out."""
        totals: dict[str, int] = {}
        for some_terms in in_batches(terms, _TERMS_A_LOOKUP):
            params: dict[str, object] = {
                "terms": "true",
                "terms.fl": [field, *others],
                "terms.ttf": "true",
                "terms.list": ",".join(some_terms),
            }
            totals |= _totals_beyond(self._ask("terms", params)["terms"], field, others)
        return totals

    def surplus(self, field: str, others: Sequence[str], terms: list[str]) -> dict[str, int]:
        """Count exactly, on the chosen pages, how much more often the field has each term."""
        facets = {}
        for number, term in enumerate(terms):
            facets[f"term{number}"] = _surplus_facet(field, others, term)
        params = {"json.facet": json.dumps(facets)}
        buckets = self.select(**params)["facets"]
        analysed = self.analyse(field, terms)

        surplus = {}
        for number, term in enumerate(terms):
            bucket = buckets.get(f"term{number}", {})
            pages = bucket.get("alone", {}).get("count", 0)
            # termfreq() analyses its term, and so counts another one if it stems it further.
            occurrences = 0
            if analysed[term] == [term]:
                occurrences = round(bucket.get("beyond", 0))
            surplus[term] = max(pages, occurrences)
        return surplus

    def _sample_document(self, field: str, values: Iterable[str]) -> bytes:
        """Write the XML of one document that has all these values in a field."""
        documents = Element("docs")
        document = SubElement(documents, "doc")
        SubElement(document, "field", name=self.key).text = _SAMPLE_KEY
        for value in values:
            SubElement(document, "field", name=field).text = value
        xml: bytes = tostring(documents, "utf-8")
        return xml

    def _ask(self, handler: str, params: dict[str, object]) -> Any:
        """Send a request that this core answers alone."""
        form = {
            **PLAIN_SEARCH,
            **params,
            "distrib": "false",
            "expandMacros": "false",
            "wt": "json",
            "json.nl": "map",
            "indent": "false",
        }
        return self.server.session.json("POST", f"{self.core}/{handler}", data=form)


def _totals_beyond(by_field: dict[str, Any], field: str, others: Sequence[str]) -> dict[str, int]:
    """Take the other fields' totals from those of the field, in an answer of /terms."""
    totals = {}
    for term, counts in by_field[field].items():
        elsewhere = sum(by_field[other].get(term, {}).get("ttf", 0) for other in others)
        totals[term] = counts["ttf"] - elsewhere
    return totals


def _surplus_facet(field: str, others: Sequence[str], term: str) -> dict[str, Any]:
    """Make the facet that measures a term's surplus in two ways.

    "alone" counts the pages that have the term in the field and in none of the others. "beyond"
    adds up max(0, occurrences in the field - occurrences in the others) over the pages.
    """
    in_no_other = " ".join("-" + _has_term(other, term) for other in others)

    frequencies = [_frequency(other, term) for other in others]
    in_others = ",".join(["0", *frequencies])
    difference = f"sub({_frequency(field, term)},sum({in_others}))"

    return {
        "type": "query",
        "q": _UNCACHED + _has_term(field, term),
        "facet": {
            "alone": {"type": "query", "q": f"{_UNCACHED}*:* {in_no_other}"},
            "beyond": f"sum(max(0,{difference}))",
        },
    }


def _frequency(field: str, term: str) -> str:
    return f"termfreq({quoted(field)},{quoted(term)})"


def _has_term(field: str, term: str) -> str:
    """Match a term as it is in the index, without analysing it."""
    return "_query_:" + quoted(f"{{!raw f={quoted(field)} v={quoted(term)}}}")
