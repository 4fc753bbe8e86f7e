"""A member's saved searches, and what is new in them."""

from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import Depends, Form, Query, Response
from pydantic import AwareDatetime

from pagesieve.app.actions.accounts import saved_searches
from pagesieve.app.actions.accounts.saved_searches import Horizon
from pagesieve.app.web.access import routes
from pagesieve.app.web.forms import Text
from pagesieve.app.web.search.names import search_name
from pagesieve.app.web.search.params import SearchParams
from pagesieve.app.web.translation import translate
from pagesieve.app.web.visit import CurrentVisit, Visit
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.accounts.saved_searches import SavedSearch
from pagesieve.store.solr.search.result import Hit
from pagesieve.store.solr.search.search import MAX_DEPTH
from pagesieve.store.solr.session import SolrError

router = routes("member", "/saved")

_HITS_IN_OVERVIEW = 3
_HITS_PER_PAGE = 20
_LAST_PAGE = MAX_DEPTH // _HITS_PER_PAGE
_MAX_QUERY_LENGTH = 4000
"""The most characters that the query string of a saved search may have."""


@dataclass(frozen=True, slots=True)
class News:
    """The hits that a saved search has gained since it was last marked as seen."""

    saved: SavedSearch
    total: int = 0
    hits: tuple[Hit, ...] = ()
    problem: str = ""
    """Why the search no longer works, as when its topic was deleted."""
    merges: tuple[str, ...] = ()
    """What has become of each of its topics that was merged into another."""


async def _sent_query_string(visit: CurrentVisit) -> str:
    """Read the form's field `search`.

    An empty one is the search for all relevant pages, and FastAPI would take it for a missing one.
    """
    form = await visit.request.form()
    query_string = form.get("search")
    if not isinstance(query_string, str) or len(query_string) > _MAX_QUERY_LENGTH:
        raise PagesieveError(visit._("This search cannot be saved."))
    return query_string


@router.get("")
def list_searches(visit: CurrentVisit) -> Response:
    """Show the user's saved searches, those with new pages first."""
    searches = saved_searches.list_saved_searches(visit.workspace, visit.signed_in)
    all_news = [_find_news(visit, saved, _HITS_IN_OVERVIEW) for saved in searches]
    all_news.sort(key=lambda news: news.total == 0)
    return visit.page("members/searches.html", all_news=all_news)


@router.post("")
def save_search(
    visit: CurrentVisit,
    query_string: Annotated[str, Depends(_sent_query_string)],
) -> Response:
    """Save a search under a name that describes it."""
    params = replace(SearchParams.parse(query_string), since=None, page=1, strict=False)
    # This also sees to it that a search which cannot be run is not kept.
    has_hits = replace(params, strict=True).run(visit.workspace, limit=0).total > 0
    has_only_similar_hits = not has_hits and params.run(visit.workspace, limit=0).total > 0

    earlier = saved_searches.list_saved_searches(visit.workspace, visit.signed_in)
    name = search_name(visit, params)
    saved = saved_searches.save_search(
        visit.workspace,
        visit.signed_in,
        name,
        params.query_string(),
    )
    notice = visit._("“%(name)s” is saved. New pages for it will appear here.", name=saved.name)
    if saved in earlier:
        notice = visit._("You have already saved this search, as “%(name)s”.", name=saved.name)
    elif has_only_similar_hits:
        notice = visit._(
            "“%(name)s” is saved. Only new pages with all of its words will appear here,"
            " and no page has them all so far. Fewer words would find more.",
            name=saved.name,
        )
    return visit.redirect("/saved", notice)


@router.get("/{id}")
def show_search(
    visit: CurrentVisit,
    id: int,
    page: Annotated[int, Query(ge=1, le=_LAST_PAGE)] = 1,
    newest: AwareDatetime | None = None,
    arrivals: int = 0,
) -> Response:
    """List the new hits of one saved search."""
    saved = saved_searches.saved_search(visit.workspace, visit.signed_in, id)

    # The horizon is how far "mark as seen" reaches. Later pages of the list keep the first
    # one's, as newer arrivals are not on them.
    horizon = Horizon(newest, arrivals) if newest else saved_searches.horizon(visit.workspace)

    news = _find_news(visit, saved, _HITS_PER_PAGE, page)
    reachable_hits = min(news.total, MAX_DEPTH)
    params = SearchParams.parse(saved.search)
    return visit.page(
        "members/search.html",
        news=news,
        about=search_name(visit, params),
        all_hits=replace(params, strict=bool(params.q)).query_string() or "q=",
        horizon=horizon,
        page=page,
        more=page * _HITS_PER_PAGE < reachable_hits,
    )


@router.post("/{id}/seen")
def mark_seen(
    visit: CurrentVisit,
    id: int,
    newest: Annotated[AwareDatetime, Form()],
    arrivals: Annotated[int, Form()],
) -> Response:
    horizon = Horizon(newest, arrivals)
    saved_searches.mark_seen(visit.workspace, visit.signed_in, id, horizon)
    return visit.redirect("/saved", visit._("The pages are marked as seen."))


@router.post("/{id}/rename")
def rename_search(visit: CurrentVisit, id: int, name: Text = "") -> Response:
    before = saved_searches.saved_search(visit.workspace, visit.signed_in, id)
    saved_searches.rename_saved_search(visit.workspace, visit.signed_in, id, name)

    if saved_searches.saved_search(visit.workspace, visit.signed_in, id).name == before.name:
        notice = visit._("The search already has this name. Nothing has changed.")
    else:
        notice = visit._("The search has its new name.")
    return visit.redirect(f"/saved/{id}", notice)


@router.post("/{id}/delete")
def remove_search(visit: CurrentVisit, id: int) -> Response:
    saved_searches.remove_saved_search(visit.workspace, visit.signed_in, id)
    return visit.redirect("/saved", visit._("The saved search is deleted."))


def _find_news(visit: Visit, saved: SavedSearch, limit: int, page: int = 1) -> News:
    """Run a saved search, strictly, over the pages that have arrived since it was last seen."""
    try:
        params = SearchParams.parse(saved.search)
        _require_topics(visit, params)
        params = replace(params, since=saved.seen, sort="added", page=page, strict=True)
        result = params.run(visit.workspace, limit)
    except SolrError:
        raise  # It is no fault of this search, and gets the usual error page.
    except PagesieveError as error:
        return News(saved, problem=translate(error.message, visit.language))
    return News(saved, total=result.total, hits=result.hits, merges=_merges(visit, params))


def _require_topics(visit: Visit, params: SearchParams) -> None:
    """Refuse a search for a topic that has been deleted."""
    for topic in (*params.topics, *params.any_topics):
        if visit.topics.id_for(topic) not in visit.topics.by_id:
            raise PagesieveError(
                visit._(
                    "The topic “%(name)s” has been deleted. Save a new search without it.",
                    name=visit.topic_name(topic),
                )
            )


def _merges(visit: Visit, params: SearchParams) -> tuple[str, ...]:
    """Say for each merged topic of a search which one it finds now."""
    sentences = []
    for topic in (*params.topics, *params.any_topics):
        surviving = visit.topics.surviving(topic)
        if surviving != topic:
            sentence = visit._(
                "The topic “%(old)s” has been merged into “%(new)s”, which this search now covers.",
                old=visit.topic_name(topic),
                new=visit.topic_name(surviving),
            )
            sentences.append(sentence)
    return tuple(sentences)
