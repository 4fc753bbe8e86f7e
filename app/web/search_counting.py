"""Decides which requests are a visitor's search, and what is noted of them."""

import re
from collections import Counter
from collections.abc import Sequence

from pagesieve.app.web.search.params import SearchParams
from pagesieve.app.web.visit import Visit
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.solr.search.result import Hit, SearchResult
from pagesieve.store.statistics.counter import SearchCounter
from pagesieve.store.statistics.counts import CountedSearch, Outcome
from pagesieve.store.statistics.months import current_month
from pagesieve.store.statistics.query_text import text_to_keep

# Visitors are not told apart. So the links beside the hits say, by a parameter, that their search
# has been counted. Otherwise one visitor's clicks would make a rare query a common one.
SAME_SEARCH = ("page", "1")
"""Any number will do, as a new search names no page."""
TOPIC_CHOSEN = ("new", "topic")
"""The words have been counted, but not the topic."""

_ROBOT = re.compile("bot/|crawler|spider", re.IGNORECASE)
_BEST_HITS = 5
"""So many hits tell what a search is about. Those further down often have a word by chance."""


def count_search(
    visit: Visit, params: SearchParams, result: SearchResult, offset: int | None = None
) -> None:
    """Count a search that has been answered, if a visitor would call it one."""
    settings = visit.workspace.settings.web
    if not settings.statistics or not _is_from_visitor(visit):
        return
    is_mere_count = result.total and not result.hits
    if offset or is_mere_count or _is_another_view(visit, params):
        return

    try:
        chosen = {visit.topics.find(topic) for topic in (*params.topics, *params.any_topics)}
    except PagesieveError:  # Before the first crawl, the search itself refuses no topic.
        return
    has_new_words = params.q and TOPIC_CHOSEN not in visit.request.query_params.items()
    if not has_new_words and not chosen:
        return

    search = CountedSearch(
        month=current_month(settings),
        outcome=_outcome(params, result) if has_new_words else None,
        query=text_to_keep(params.q) if has_new_words else "",
        topics=tuple(sorted(chosen or _topics_of(result.hits[:_BEST_HITS]))),
        topics_were_chosen=bool(chosen),
    )
    search_counter(visit).count(search)


def search_counter(visit: Visit) -> SearchCounter:
    """Return the counter of the server that has this visit."""
    counter: SearchCounter = visit.request.app.state.workspace.search_counter
    return counter


def _is_from_visitor(visit: Visit) -> bool:
    """Tell a visitor from a program that only looks, and from an editor who tries a search."""
    headers = visit.request.headers
    if visit.request.scope.get("is_head") or "prefetch" in headers.get("sec-purpose", ""):
        return False
    if _ROBOT.search(headers.get("user-agent", "")):
        return False
    # With a token, another site searches for its own visitors, whoever has made the token.
    return bool(visit.bearer) or not visit.may("trainer")


def _is_another_view(visit: Visit, params: SearchParams) -> bool:
    """Recognise a search that is shown again: another page, order or filter of it."""
    if visit.is_api:
        return params.page > 1 or params.sort != "best"
    return "page" in visit.request.query_params or visit.refusal is not None


def _outcome(params: SearchParams, result: SearchResult) -> Outcome:
    """Tell how a search went. One with filters says nothing about what the portal lacks."""
    has_filters = params != SearchParams(q=params.q, relevant=params.relevant, sort=params.sort)
    if has_filters:
        return "hits" if result.total else "filtered_out"
    if not result.total:
        return "no_hits"

    # In the order by date, the pages with the words need not be among the first.
    is_answered = any(hit.match == "words" or hit.promoted for hit in result.hits)
    return "hits" if is_answered or params.sort != "best" else "only_similar"


def _topics_of(hits: Sequence[Hit]) -> set[str]:
    """Find the topics that at least half of the hits have."""
    counts = Counter(topic for hit in hits for topic in hit.topics)
    return {topic for topic, count in counts.items() if count >= len(hits) / 2}
