"""A search's hits as an Atom feed."""

from datetime import UTC, datetime
from urllib.parse import urlencode
from xml.etree.ElementTree import Element, SubElement, tostring

from pagesieve.app.web.portal_name import portal_name
from pagesieve.app.web.search.feed_hits import FeedPart, FeedPosition
from pagesieve.app.web.search.names import search_name
from pagesieve.app.web.search.params import SearchParams
from pagesieve.app.web.search.passage_text import passage_text
from pagesieve.app.web.visit import Visit
from pagesieve.plugin.text.words import normalise
from pagesieve.store.public_urls import UNPUBLISHED_PREFIX
from pagesieve.store.solr.search.result import Hit

_NAMESPACE = "http://www.w3.org/2005/Atom"
_MEDIA_TYPE = "application/atom+xml"

_UNKNOWN_TIME = datetime.fromtimestamp(0, UTC)
"""Atom demands a time. Where the index has none, a fixed one keeps an entry from looking new."""


def render_atom(visit: Visit, params: SearchParams, part: FeedPart) -> bytes:
    """Write one part of a search's feed as an XML document."""
    name = portal_name(visit)
    query = params.query_string()
    feed_url = visit.full_url(f"/feed?{query}")
    search_url = visit.full_url(f"/?{query}")
    updated = max(map(_time_added, part.hits), default=_UNKNOWN_TIME)

    feed = Element("feed", {"xmlns": _NAMESPACE, "xml:lang": visit.language})
    _add(feed, "id", feed_url)
    _add(feed, "title", f"{search_name(visit, params)} – {name}")
    _add(feed, "updated", updated.isoformat())
    _add_author(feed, name)
    _add(feed, "link", rel="self", type=_MEDIA_TYPE, href=feed_url)
    _add(feed, "link", rel="alternate", type="text/html", href=search_url)
    if part.next:  # A paged feed, as in RFC 5005.
        older_url = _url_of_part(visit, params, part.next)
        _add(feed, "link", rel="next", type=_MEDIA_TYPE, href=older_url)

    for hit in part.hits:
        _add_entry(feed, visit, hit)

    document: bytes = tostring(feed, "utf-8", xml_declaration=True)
    return document


def _add_entry(feed: Element, visit: Visit, hit: Hit) -> None:
    entry = _add(feed, "entry")
    _add(entry, "id", hit.url)
    _add(entry, "title", hit.title or hit.url)
    _add(entry, "link", rel="alternate", href=_link(visit, hit))
    _add(entry, "updated", _time_added(hit).isoformat())
    if hit.date:
        # A day without a time begins at the portal's midnight. Other dates are in its zone.
        published = hit.date.replace(tzinfo=visit.workspace.settings.web.zone)
        _add(entry, "published", published.isoformat())
    _add_author(entry, hit.site_display_name or portal_name(visit))
    _add(entry, "summary", _summary(visit, hit))
    for topic in hit.topics:
        _add(entry, "category", term=topic, label=visit.topic_name(topic))


def _summary(visit: Visit, hit: Hit) -> str:
    """Return the hit's snippet, after the name of its relevant passage if it has one."""
    if not hit.passage:
        return hit.snippet
    label = visit._("Relevant section:")
    return f"{label} {passage_text(visit, hit.passage)} – {hit.snippet}"


def _add_author(parent: Element, name: str) -> None:
    author = _add(parent, "author")
    _add(author, "name", name)


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    """Add an element. Normalising takes out the characters that XML forbids."""
    clean_attributes = {name: normalise(value) for name, value in attributes.items()}
    element = SubElement(parent, tag, clean_attributes)
    element.text = normalise(text)
    return element


def _url_of_part(visit: Visit, params: SearchParams, start: FeedPosition) -> str:
    """Return the address of the part of the feed that starts at this position."""
    parameters = params.parameters()
    if start.until:
        parameters.append(("until", start.until.isoformat()))
    parameters.append(("skip", str(start.skip)))

    query = urlencode(parameters, safe=":")
    return visit.full_url(f"/feed?{query}")


def _link(visit: Visit, hit: Hit) -> str:
    """Return the link that Atom demands. Without a public URL, it is our page about it."""
    if hit.url.startswith(UNPUBLISHED_PREFIX):
        return visit.full_url("/why", url=hit.url)
    return hit.url


def _time_added(hit: Hit) -> datetime:
    return hit.first_seen or hit.date or _UNKNOWN_TIME
