"""The fields of a page, as `import` reads them from JSON or CSV and `export` writes them."""

import re
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from typing import Any

import msgspec

from pagesieve.indexer.extract.description import join_description
from pagesieve.indexer.extract.document import Skipped
from pagesieve.indexer.extract.html.reader import read_html
from pagesieve.indexer.sources.dates import AmbiguousDate, read_date
from pagesieve.indexer.sources.entries import NO_URL, Entry, Unusable
from pagesieve.indexer.sources.label_fields import (
    WRONG_TYPE,
    LabelKeys,
    clean_name,
    to_label,
    written_pins,
)
from pagesieve.indexer.tables.column_names import column_names, plain_name, shown_name
from pagesieve.indexer.tables.unused import NOTHING_UNUSED, Unused
from pagesieve.plugin.page import Page
from pagesieve.plugin.text.language import language_code
from pagesieve.store.crawl.typed_page import typed_page
from pagesieve.store.labels.labels import Label
from pagesieve.store.solr.fields import IndexedPage
from pagesieve.store.urls import BadUrl, host_of


class _PageKeys(LabelKeys):
    """The values of a page and its label, in all the types that they may be written in."""

    url: str = ""
    html: str | None = None
    title: str | int | float | None = None
    text: str | None = None
    content: str | None = None
    """What other programs call the text, or the HTML."""
    headings: str = ""
    emphasis: str = ""
    description: Any = None
    keywords: Any = None
    site: str = ""
    language: str | None = None
    type: str = "html"
    date: Any = None
    unreadable: str = ""
    """Why the document has nothing to judge, such as "links only"."""


KEYS = frozenset(_PageKeys.__struct_fields__)
CONTENT_KEYS = frozenset({"html", "title", "text", "content"})
"""A page needs at least one of these."""

# Export writes this key for other programs, so it is no news that import does not use it.
_VERDICT = "verdict"
_STARTS_WITH_TAG = re.compile(r"\s*<(?:!doctype|!--|\?xml|[a-z][a-z\d]*[\s/>])", re.IGNORECASE)


def to_entry(fields: dict[str, Any], place: str, need_url: bool = True) -> Entry:
    """Make a page and its label of a JSON object or a table's row. Raises Unusable."""
    known, unused = _sort_fields(fields)
    keys = _typed_keys(known)
    url = ""
    if keys.url or need_url:
        url = _page_id(keys.url)  # The one spelling of the URL, which is the page's id.
    page = _content(keys, url)

    site = clean_name(keys.site)
    if not site and url:
        site = host_of(url)

    date, date_problem = _date(keys.date, place)
    page = replace(
        page,
        title=_title(keys) or page.title,
        site=site,
        language=language_code(keys.language),
        type=clean_name(keys.type).lower() or "html",
        date=date or page.date,
        description=_description(keys) or page.description,
    )
    return Entry(page.prepared(), to_label(keys), unused, date_problem)


def is_meant_as_page(value: object, need_url: bool) -> bool:
    """Tell whether a JSON value has the keys of a page, be their values good or bad."""
    if not isinstance(value, dict):
        return False
    known, _ = _sort_fields(value)
    return not CONTENT_KEYS.isdisjoint(known) and ("url" in known or not need_url)


def _sort_fields(fields: dict[str, Any]) -> tuple[dict[str, Any], Unused]:
    """Give the values that we use by our keys, and name the others. A null is no value."""
    known = {}
    unused = []
    names = _key_names(tuple(fields))
    for (written, value), (key, is_borrowed) in zip(fields.items(), names, strict=True):
        if value is None or key == _VERDICT:
            continue
        # Under another program's name may stand something else, which must not cost the page.
        if key in KEYS and (not is_borrowed or _fits(key, value)):
            known[key] = value
        else:
            unused.append(shown_name(written))

    content = known.pop("content", None)
    if content and (known.get("text") or known.get("html")):
        unused.append("content")
    elif content and _STARTS_WITH_TAG.match(content):
        known["html"] = content
    elif content is not None:
        known["text"] = known.get("text") or content
    return known, Unused(columns=tuple(unused)) if unused else NOTHING_UNUSED


@lru_cache(64)  # The lines of a file mostly have the same keys.
def _key_names(written: tuple[str, ...]) -> list[tuple[str, bool]]:
    """Give our name for each key, and whether it has one that other programs use."""
    names = column_names(written, KEYS)
    return [
        (name, name == "content" or name != plain_name(key))
        for key, name in zip(written, names, strict=True)
    ]


def _fits(key: str, value: object) -> bool:
    try:
        keys = _typed_keys({key: value})
        if key in LabelKeys.__struct_fields__:
            to_label(keys)
    except Unusable:
        return False
    return True


def _typed_keys(fields: dict[str, Any]) -> _PageKeys:
    """Check the types of the values."""
    try:
        return msgspec.convert(fields, _PageKeys)
    except msgspec.ValidationError as error:
        # msgspec calls the key `title` "`$.title`".
        detail = str(error).replace("`$.", "`")
        raise Unusable(WRONG_TYPE, detail) from None


def _page_id(url: str) -> str:
    try:
        return typed_page(url)
    except BadUrl:
        detail = repr(url[:100]) if url else ""
        raise Unusable(NO_URL, detail) from None


def _content(keys: _PageKeys, url: str) -> Page:
    """Make a page of the HTML or, where there is none, of the title and text."""
    if keys.html is None and keys.title is None and keys.text is None:
        raise Unusable("no html, title or text")

    if keys.html:
        try:
            return read_html(keys.html, url).page
        except Skipped as skipped:
            raise Unusable(str(skipped)) from None

    return Page(
        url=url,
        title=_title(keys),
        text=keys.text or "",
        headings=keys.headings,
        emphasis=keys.emphasis,
        unreadable=clean_name(keys.unreadable),
    )


def _title(keys: _PageKeys) -> str:
    return "" if keys.title is None else str(keys.title)


def _description(keys: _PageKeys) -> str:
    """Join the description and the keywords."""
    lines = "\n".join(_texts_in(keys.description)).split("\n")
    keywords = ", ".join(_texts_in(keys.keywords))
    return join_description(*lines, keywords)


def _texts_in(value: object) -> list[str]:
    """Take a text, or the texts of a list. Anything else is no reason to refuse a page."""
    values = value if isinstance(value, list) else [value]
    return [text for text in values if isinstance(text, str)]


def _date(value: object, place: str) -> tuple[datetime | None, str]:
    """Read a date, or else say what is wrong with it. That is no reason to refuse a page."""
    text = "" if value is None else str(value).strip()
    if not text:
        return None, ""
    try:
        return read_date(text), ""
    except AmbiguousDate:
        fault = "is ambiguous"
    except ValueError:
        fault = "is unclear"
    return None, f"{place}: the date {text[:40]!r} {fault}; write it like 2024-12-31"


def to_export_record(indexed: IndexedPage, label: Label) -> dict[str, Any]:
    """Write a page, its label and its verdict as the JSON object of one line.

    `verdict` is the decision: the model's verdict with pins applied.
    It is nested, where import ignores it, so that it never turns into a label.
    """
    page = indexed.page
    decision = indexed.decision
    return {
        "url": page.url,
        "site": page.site,
        "title": page.title,
        "text": page.text,
        "headings": page.headings,
        "emphasis": page.emphasis,
        "description": page.description,
        "language": page.language,
        "type": page.type,
        "date": page.date.isoformat() if page.date else None,
        "unreadable": page.unreadable or None,
        "relevant": label.relevant,
        "topics": None if label.topics is None else list(label.topics),
        "also_topics": list(label.also_topics),
        "not_topics": list(label.not_topics),
        "pinned": written_pins(label),
        "withdrawn": list(label.withdrawn),
        "verdict": {
            "relevance": decision.relevance,
            "relevant": decision.relevant,
            "topics": list(decision.topics),
            "unclassified": decision.unclassified,
        },
    }
