"""Has Solr find pages by address, text, topic, pin or model, so that not every page is read."""

from collections.abc import Iterable, Iterator, Sequence

from pagesieve.plugin.page import Page
from pagesieve.store.labels.sets import PageKey
from pagesieve.store.solr import fields
from pagesieve.store.solr.fields import IndexedPage
from pagesieve.store.solr.foreign.index import ForeignIndex
from pagesieve.store.solr.index import KEYS_A_REQUEST, Index
from pagesieve.store.solr.query import LONGEST_PATTERN, NOTHING, any_of, escaped
from pagesieve.store.solr.session import SolrError

_PAGES_A_REQUEST = 400
_RELEVANT = "relevant:true"


def look_up_page(index: Index, url: str, id: str = "") -> IndexedPage | None:
    """Read one page with its text. `id` is that of its search hit, if it is known.

    Unlike `Index.get`, it never reads through a whole index, so anybody may be allowed to ask.
    """
    try:
        keys = [id] if id else _likely_keys(index, url)
        candidates = index.fetch(keys, text=True)
    except SolrError as error:
        if error.status == 400:  # The keys are numbers, and this is none.
            return None
        raise

    for indexed in candidates:
        if indexed.page.url == url:
            return indexed
    return None


def keys_near(index: Index, hosts: Iterable[str], sites: Iterable[str] = ()) -> Iterator[PageKey]:
    """Yield at least the pages of these sites, and of these hosts with their subdomains.

    Callers check each key themselves. A page may come twice.
    """
    if isinstance(index, ForeignIndex):
        for keys in index.page_keys():
            yield from keys
        return

    queries = [any_of("site", [site]) for site in sites]
    domains = {host.removeprefix("www.") for host in hosts}
    for domain in domains:
        queries.append(rf"id:/[a-z]+:\/\/([^\/]*\.)?{escaped(domain)}[:\/].*/")

    for query in queries:
        for batch in index.scan(query, fields.KEY, rows=KEYS_A_REQUEST):
            for document in batch:
                yield document["id"], document.get("site", "")


def files_named(index: Index, name: str) -> Iterator[IndexedPage]:
    """Find the documents with this file name, in whatever folder. They have only id and URL."""
    if isinstance(index, ForeignIndex):
        wanted = [index.mapping.key, index.mapping.url]
        searched = [field for field in wanted if index.is_string(field) and index.is_indexed(field)]
    else:
        wanted = ["id"]
        searched = ["id"]

    ending = escaped(f"/{name}"[-LONGEST_PATTERN:])
    clauses = [rf"{escaped(field)}:file\:*{ending}" for field in searched]
    query = " OR ".join(clauses) or NOTHING
    for batch in index.scan(query, wanted, rows=KEYS_A_REQUEST):
        for document in batch:
            if indexed := index.read(document):
                yield indexed


def with_digest(index: Index, digest: str) -> Iterator[list[IndexedPage]]:
    """Yield the pages whose text has this digest, in batches."""
    return _pages_matching(index, any_of("digest", [digest]))


def with_topics(index: Index, topics: Sequence[str]) -> Iterator[list[IndexedPage]]:
    """Yield the pages that hold any of these topics, in batches."""
    if index.holds_decisions:
        yield from _pages_matching(index, any_of(index.names["topics"], topics))


def pinned_pages(index: Index) -> Iterator[list[IndexedPage]]:
    """Yield the pages that a person has decided on, in batches."""
    field = escaped(index.names["pinned"])
    return _pages_matching(index, f"{field}:true")


def judged_by(index: Index, model: int) -> Iterator[list[IndexedPage]]:
    """Yield the pages that have this model's verdict, in batches."""
    return _pages_matching(index, _model_query(index, model))


def not_judged_by(index: Index, model: int) -> Iterator[list[IndexedPage]]:
    """Yield the pages that have another model's verdict or none, in batches."""
    return _pages_matching(index, f"*:* -{_model_query(index, model)}")


def count_judged_by_others(index: Index, model: int) -> int:
    """Count the pages that have another model's verdict."""
    field = escaped(index.names["model"])
    return index.count_matches(f"+{field}:[* TO *] -{_model_query(index, model)}")


def count_relevant_without_vector(index: Index) -> int:
    """Count the relevant pages that lack a vector, in an index that has search fields."""
    return index.count_matches(f"+{_RELEVANT} -encoded:true")


def _likely_keys(index: Index, url: str) -> list[str]:
    """Return the keys that a URL's page may have. In another tool's index it may not be the URL."""
    if not isinstance(index, ForeignIndex) or not index.is_indexed(index.mapping.url):
        return [url]

    key = index.mapping.key
    answer = index.select(any_of(index.mapping.url, [url]), fl=key)
    keys = [str(document[key]) for document in answer["response"]["docs"]]
    return keys or [url]


def _model_query(index: Index, model: int) -> str:
    return any_of(index.names["model"], [str(model)])


def _pages_matching(index: Index, query: str) -> Iterator[list[IndexedPage]]:
    """Yield the newest state of the pages in batches, without their text."""
    key = index.names["id"]
    for batch in index.scan(query, [key], rows=_PAGES_A_REQUEST):
        keys = [str(document[key]) for document in batch]
        yield index.fetch(keys)


def count_relevant(index: Index) -> int:
    """Count the relevant pages in an index of our own."""
    return index.count_matches(_RELEVANT)


def relevant_pages(index: Index) -> Iterator[list[Page]]:
    """Yield the relevant pages of an index of our own, with their text, in batches."""
    wanted = index.solr_names(fields.WHOLE)
    for batch in index.scan(_RELEVANT, wanted, rows=_PAGES_A_REQUEST):
        yield [fields.read(document).page for document in batch]
