"""The search action, and the suggestions while a search is typed."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime

from pagesieve.app.actions.arguments import language_codes, listed, site_names
from pagesieve.app.actions.index.outdated import tell_if_outdated
from pagesieve.store.found_passages import FoundPassages
from pagesieve.store.solr.search.completion import completions
from pagesieve.store.solr.search.days import local_date
from pagesieve.store.solr.search.request import Search
from pagesieve.store.solr.search.result import Hit, SearchResult
from pagesieve.store.solr.search.search import search_index
from pagesieve.store.solr.upgrade.following import read_across_upgrade
from pagesieve.store.workspace import Workspace


def search(
    workspace: Workspace,
    words: str = "",
    *,
    strict: bool = False,
    relevant: bool = False,
    topics: Sequence[str] = (),
    any_topics: Sequence[str] = (),
    providers: Sequence[str] = (),
    sites: Sequence[str] = (),
    types: Sequence[str] = (),
    languages: Sequence[str] = (),
    first_day: date | None = None,
    last_day: date | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
    sort: str = "best",
    offset: int = 0,
    limit: int = 10,
    all_sites: bool = False,
) -> SearchResult:
    """Find the pages that fit the words best or, with `strict`, only those that hold them all.

    No words means every page. A hit has all the `topics`, and one each of the `any_topics`,
    `providers`, `sites`, `types` and `languages`. The days bound a page's own date in the portal's
    time zone, and `since` (after) and `until` (up to) bound when it was first indexed. `sort` is
    "best", "newest" (by the page's date) or "added" (by when it was first indexed). The result
    counts the hits of the 100 most frequent sites or, with `all_sites`, of all.
    """
    request = Search(
        words=words,
        strict=strict,
        relevant=relevant,
        topics=topics,
        any_topics=any_topics,
        providers=providers,
        sites=sites,
        types=types,
        languages=languages,
        first_day=first_day,
        last_day=last_day,
        since=since,
        until=until,
        sort=sort,
        offset=offset,
        limit=limit,
        all_sites=all_sites,
    )
    return run_search(workspace, request)


def run_search(workspace: Workspace, request: Search) -> SearchResult:
    """Do as `search` does, with its arguments in one piece."""
    request = _with_indexed_values(workspace, request)
    index = workspace.index()
    query = replace(
        request,
        synonyms=workspace.synonyms.rules(),
        promoted=workspace.promotions.ids_for(index, request.words),
    )
    passages = FoundPassages(workspace.database, index.name)
    result = read_across_upgrade(index, lambda: search_index(index, query, passages))
    tell_if_outdated(workspace, index)

    hits = tuple(_as_shown(hit, query) for hit in result.hits)
    counted_sites = [*result.sites, *result.choices.get("sites", ())]
    display_names = {site: query.site_directory.display_name(site) for site in counted_sites}
    return replace(result, hits=hits, site_display_names=display_names)


def suggest(workspace: Workspace, request: Search) -> list[str]:
    """Complete the last word of a search, from the pages that its filters allow."""
    index = workspace.index()
    request = _with_indexed_values(workspace, request)
    return read_across_upgrade(index, lambda: completions(index, request))


def _with_indexed_values(workspace: Workspace, request: Search) -> Search:
    """Turn the filters, as people write them, into the values that the index holds."""
    return replace(
        request,
        topics=_topic_ids(workspace, request.topics),
        any_topics=_topic_ids(workspace, request.any_topics),
        providers=listed(request.providers),
        site_directory=workspace.site_directory(),
        sites=site_names(request.sites),
        types=[document_type.lower() for document_type in listed(request.types)],
        languages=language_codes(request.languages),
        time_zone=workspace.settings.web.zone,
    )


def _topic_ids(workspace: Workspace, topics: Sequence[str]) -> list[str]:
    if not topics:
        return []
    known_topics = workspace.topics()
    return [known_topics.find(topic) for topic in listed(topics)]


def _as_shown(hit: Hit, request: Search) -> Hit:
    """Give a hit the names of its site and provider, and its date in the portal's time zone."""
    directory = request.site_directory
    return replace(
        hit,
        date=local_date(hit.date, request.time_zone) if hit.date else None,
        site_display_name=directory.display_name(hit.site),
        provider=directory.providers.get(hit.site, ""),
    )
