"""The pages on which visitors search, and learn why a page was found."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated

from fastapi import HTTPException, Query, Response
from pydantic import AwareDatetime

from pagesieve.app.actions.index.public_addresses import (
    page_for_visitor,
    public_urls,
    readable,
    unpublished_document,
)
from pagesieve.app.actions.index.why import PublicExplanation, why_in_public
from pagesieve.app.web.access import VISITOR, routes
from pagesieve.app.web.search.atom import render_atom
from pagesieve.app.web.search.feed_hits import FeedPosition, feed_part
from pagesieve.app.web.search.names import provider_name
from pagesieve.app.web.search.params import PATIENCE, SearchParams, TooManyValues, existing_index
from pagesieve.app.web.search.result_page import HITS_PER_PAGE, ResultPage
from pagesieve.app.web.search_counting import count_search
from pagesieve.app.web.visit import CurrentVisit, Visit
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.public_urls import UNPUBLISHED_PREFIX
from pagesieve.store.solr.search.days import ReversedPeriod
from pagesieve.store.solr.search.search import MAX_DEPTH
from pagesieve.store.solr.session import SolrError, waiting_at_most
from pagesieve.store.urls import BadUrl
from pagesieve.store.workspace import Workspace

router = routes(VISITOR)

_HITS_ON_START_PAGE = 4

# The times that a feed's address may name.
_EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)
_LATEST = datetime(9999, 1, 1, tzinfo=UTC)


@router.get("/")
def portal(visit: CurrentVisit) -> Response:
    """Show the hits of a search, or the start page if the address has no search."""
    params = _search_params(visit).with_lone_topic_as_choice()
    index = existing_index(visit.workspace)

    is_start_page = all(name == "lang" for name in visit.request.query_params)
    if is_start_page:
        newest = replace(params, sort="newest").run(visit.workspace, _HITS_ON_START_PAGE)
        result_page = ResultPage(visit, params, newest, index)
        return visit.page("portal/start.html", result_page=result_page)

    try:
        result = params.run(visit.workspace, HITS_PER_PAGE)
    except SolrError:
        raise  # It is no fault of the search, and gets the usual error page.
    except PagesieveError as error:
        return _refused(visit, params, error)

    count_search(visit, params, result)
    result_page = ResultPage(visit, params, result, index)
    return visit.page("portal/results.html", result_page=result_page)


@router.get("/filter/{parameter}")
def all_values(visit: CurrentVisit, parameter: str) -> Response:
    """Show every value by which one filter can narrow a search down."""
    params = replace(_search_params(visit), page=1).with_lone_topic_as_choice()
    result = params.run(visit.workspace, limit=0, all_sites=True)
    result_page = ResultPage(visit, params, result, existing_index(visit.workspace))

    for facet in result_page.facets:
        if facet.parameter == parameter:
            return visit.page("portal/filter.html", result_page=result_page, facet=facet)
    raise HTTPException(404)


@router.get("/feed")
def feed(
    visit: CurrentVisit,
    until: Annotated[AwareDatetime | None, Query(ge=_EARLIEST, le=_LATEST)] = None,
    skip: Annotated[int, Query(ge=0, lt=MAX_DEPTH)] = 0,
) -> Response:
    """Answer with a search's Atom feed. `until` and `skip` lead to its older parts."""
    # A feed has its own order and parts, so these two are reset and stay out of its address.
    params = replace(_search_params(visit), sort="best", page=1)
    part = feed_part(visit.workspace, params, FeedPosition(until, skip))
    document = render_atom(visit, params, part)
    return Response(document, media_type="application/atom+xml; charset=utf-8")


@router.get("/why")
def why(visit: CurrentVisit, url: str = "", id: str = "") -> Response:
    """Show a page's verdict, and the words that counted most."""
    try:
        explanation = _explain_page(visit.workspace, url, id)
    except BadUrl:
        explanation = None

    status = 200 if explanation else 404
    return visit.page("portal/why.html", status, explanation=explanation)


@waiting_at_most(PATIENCE)
def _explain_page(workspace: Workspace, url: str, id: str) -> PublicExplanation | None:
    """Explain the page with this public address, without giving away the path of a file."""
    if not existing_index(workspace):
        return None

    if url.startswith(UNPUBLISHED_PREFIX):
        document = unpublished_document(workspace, url)
        explanation = why_in_public(workspace, document.page.url, id=document.id)
    else:
        indexed_url = page_for_visitor(workspace, url)
        explanation = why_in_public(workspace, indexed_url, id=id)
    if not explanation:
        return None

    address = public_urls(workspace).of(explanation.url)
    title = explanation.title or readable(address)
    return replace(explanation, url=address, title=title)


def _refused(visit: Visit, params: SearchParams, error: PagesieveError) -> Response:
    """Say why a search cannot be run, above the form in which that can be mended."""
    return visit.page(
        "portal/refused.html",
        status=400,
        params=params,
        message=error.message,
        is_about_period=isinstance(error, ReversedPeriod),
    )


def _search_params(visit: Visit) -> SearchParams:
    """Read the search in the request's address, with topics as ids and providers as named now."""
    try:
        params = SearchParams.parse(visit.query_string)
        topic_ids = {_topic_id(visit, topic) for topic in params.topics}
        any_topic_ids = {_topic_id(visit, topic) for topic in params.any_topics}
    except TooManyValues:
        raise  # A visitor has ticked them.
    except PagesieveError:
        raise PagesieveError(
            visit._("The address of this search is not valid. Please start a new search.")
        ) from None

    providers = {provider_name(visit, provider) for provider in params.providers}
    params = replace(
        params,
        topics=tuple(sorted(topic_ids)),
        any_topics=tuple(sorted(any_topic_ids)),
        providers=tuple(sorted(providers)),
    )
    return params.for_portal(visit.workspace)


def _topic_id(visit: Visit, name: str) -> str:
    """Find a topic. A deleted one is left for the search to refuse, which names it."""
    topic = visit.topics.id_for(name)
    return topic if visit.topics.is_removed(topic) else visit.topics.find(name)
