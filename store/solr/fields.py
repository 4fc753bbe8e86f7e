"""Solr's fields, and how pages and decisions map to and from them."""

import re
from array import array
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pagesieve.plugin.page import Page
from pagesieve.store.labels.decision import Decision
from pagesieve.store.solr.query import solr_time
from pagesieve.store.solr.search.terms import PageTerms, page_terms

Fields = dict[str, Any]
"""A document as Solr takes and gives it: values by field name."""

SCHEMA_VERSION = 2
SCHEMA = f"pagesieve-{SCHEMA_VERSION}"
"""The name of our newest schema and its configset. It tells our indexes from other tools'."""
KEY = ("id", "site")
DECISION = ("relevance", "model", "relevant", "topics", "pinned", "unclassified")
SCORE = (*KEY, *DECISION, "encoded", "_version_")
"""All that re-scoring compares."""
STATE = (*SCORE, "digest", "language", "unreadable", "type", "date", "first_seen")
"""All docValues, so reading them touches no stored text."""
TEXT = ("title", "headings", "emphasis", "content")
"""The stored text, in the order of `Page.zones`."""
WHOLE = (*STATE, *TEXT, "description")
"""All that it takes to write a page again, but for its vector."""
TERMS = ("title_terms", "text_terms")
"""What search looks in. It follows from the page."""
SINCE_SCHEMA_2 = ("encoded", "description")
"""Those of WHOLE that schema 1 lacks."""
WORDS = tuple(f"{zone}_words" for zone in TEXT)
"""The fields that hold the term vectors of each zone."""


@dataclass(frozen=True, slots=True)
class IndexedPage:
    """What the index holds for a page. `page` has no text unless that was asked for."""

    id: str
    """Solr's key. In our own indexes it is the page's URL."""
    page: Page
    decision: Decision
    digest: str
    version: int
    first_seen: datetime | None
    encoded: bool = False
    """Whether Solr holds a vector for it."""

    @property
    def key(self) -> tuple[str, str]:
        """The URL and the site."""
        return self.page.url, self.page.site


@dataclass(frozen=True, slots=True)
class IndexedVector:
    """The vector that the index holds for a page, and the text that it stands for."""

    opening: str
    vector: bytes


def schema_version(schema_name: str) -> int:
    """Return the number in the name of one of our schemas, and 0 for another tool's."""
    ours = re.fullmatch(r"pagesieve-(\d+)", schema_name)
    return int(ours[1]) if ours else 0


def read(fields: Fields) -> IndexedPage:
    """Turn a document of our own schema into a page."""
    # This runs for every page of a scan, and arguments by position are quicker than by keyword.
    get = fields.get
    page = Page(
        fields["id"],
        get("title", ""),
        get("content", ""),
        get("headings", ""),
        get("emphasis", ""),
        get("language", ""),
        get("site", ""),
        get("type", "html"),
        _read_date(get("date")),
        get("unreadable", ""),
        get("description", ""),
    )
    decision = read_decision(fields)
    return IndexedPage(
        fields["id"],
        page,
        decision,
        get("digest", ""),
        get("_version_", 0),
        _read_date(get("first_seen")),
        get("encoded", False),
    )


def read_decision(fields: Fields) -> Decision:
    """Read the decision from a document's fields."""
    get = fields.get
    topics = tuple(sorted(get("topics", ())))
    return Decision(
        get("relevance"),
        get("model"),
        get("relevant"),
        topics,
        get("pinned", False),
        get("unclassified"),
    )


def document(page: Page, decision: Decision, first_seen: datetime) -> Fields:
    """Turn a page into a whole document. Empty fields are left out."""
    fields = {
        "id": page.url,
        "url": page.url,
        "site": page.site,
        **dict(zip(TEXT, page.zones, strict=True)),
        "language": page.language,
        "unreadable": page.unreadable,
        "type": page.type,
        "date": _write_date(page.date),
        "first_seen": _write_date(first_seen),
        "digest": page.digest(),
        **{name: getattr(decision, name) for name in DECISION},
    }
    return {name: value for name, value in fields.items() if value not in (None, "", ())}


def search_fields(page: Page, terms: PageTerms | None = None) -> Fields:
    """Make the fields of a document that schema 1 lacks, but for its vector."""
    terms = terms or page_terms(page)
    fields = {
        "description": page.description,
        "title_terms": terms.title,
        "text_terms": terms.text,
    }
    return {name: value for name, value in fields.items() if value}


def read_terms(fields: Fields) -> PageTerms:
    """Read the terms of a document that has any."""
    return PageTerms(fields.get("title_terms", ""), fields["text_terms"])


def vector_fields(vector: bytes) -> Fields:
    """Make the fields that hold a kept vector, whose bytes are signed numbers."""
    return {"vector": array("b", vector).tolist(), "encoded": True}


def read_vector(fields: Fields) -> bytes:
    """Read a document's vector, as the workspace would keep it."""
    return array("b", fields["vector"]).tobytes()


def change(indexed: IndexedPage, decision: Decision, vector: bytes | None = None) -> Fields:
    """Make the partial update that writes a decision, and perhaps a vector.

    Its version lets a newer write win.
    """
    update = differences(indexed.decision, decision)
    if vector:
        for name, value in vector_fields(vector).items():
            update[name] = {"set": value}
    return {"id": indexed.id, "_version_": indexed.version, **update}


def differences(before: Decision, after: Decision) -> Fields:
    """Set only the fields that differ, as Solr then updates the score in place."""
    update: Fields = {}
    for name in DECISION:
        value = getattr(after, name)
        if value != getattr(before, name):
            update[name] = {"set": None if value == () else value}
    return update


def _read_date(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


def _write_date(date: datetime | None) -> str | None:
    if not date:
        return None
    return solr_time(date.replace(microsecond=0))
