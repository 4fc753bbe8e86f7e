"""Search as JSON."""

from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
from fastapi import Query, Response

from pagesieve.app.web.access import VISITOR, routes
from pagesieve.app.web.languages import LANGUAGES
from pagesieve.app.web.search.params import SearchParams
from pagesieve.app.web.search_counting import count_search
from pagesieve.app.web.visit import CurrentVisit
from pagesieve.store.solr.search.result import SearchResult
from pagesieve.store.solr.search.search import SORTS

router = routes(VISITOR, "/api", in_api=True)


def _parameter(name: str, description: str, **schema: object) -> dict[str, Any]:
    """Describe a query parameter for the OpenAPI document."""
    return {"name": name, "in": "query", "schema": schema, "description": description}


def _repeated_parameter(name: str, description: str) -> dict[str, Any]:
    return _parameter(name, description, type="array", items={"type": "string"})


def _relevant(default: bool) -> dict[str, Any]:
    description = "true for relevant pages only, false for all pages."
    return _parameter("relevant", description, type="boolean", default=default)


# SearchParams reads these, as it does for the portal, so FastAPI has to be told about them.
_FILTERS = [
    _repeated_parameter("topic", "Only pages with all of these topics."),
    _repeated_parameter("any_topic", "Only pages with any of these topics."),
    _repeated_parameter("provider", "Only pages on the sites of any of these providers."),
    _repeated_parameter("site", "Only pages on any of these sites."),
    _repeated_parameter("type", "Only documents of any of these types, such as html or pdf."),
    _repeated_parameter("language", "Only pages in any of these languages, such as de or en."),
    _parameter("from", "Only pages dated this day or later.", type="string", format="date"),
    _parameter("to", "Only pages dated this day or earlier.", type="string", format="date"),
    _parameter(
        "since",
        "Only pages first indexed after this moment.",
        type="string",
        format="date-time",
    ),
]
_PARAMETERS = [
    _parameter("q", 'Words, "phrases" and -exclusions. None finds every page.', type="string"),
    _parameter("strict", "Only pages that hold all the words.", type="boolean", default=False),
    _relevant(default=False),
    *_FILTERS,
    _parameter(
        "sort",
        "newest is by the page's date, added by first_seen.",
        enum=list(SORTS),
        default="best",
    ),
    _parameter(
        "page",
        "Counts in steps of limit, unless offset is given.",
        type="integer",
        default=1,
    ),
]
_SUGGEST_PARAMETERS = [
    _parameter("q", "What has been typed so far.", type="string"),
    _relevant(default=True),
    *_FILTERS,
]


@dataclass(frozen=True, slots=True)
class Suggestions:
    """Searches that complete the last word typed, the most useful first. Each has hits."""

    suggestions: list[str]


@dataclass(frozen=True, slots=True)
class NamedTopic:
    """A topic. Hits and filters have its `id`, and `names` has its name in each language."""

    id: str
    names: dict[str, str]
    parent: str | None


@dataclass(frozen=True, slots=True)
class TopicList:
    """All topics, with or without pages."""

    topics: list[NamedTopic]


@router.get("/search", response_model=SearchResult, openapi_extra={"parameters": _PARAMETERS})
def search(
    visit: CurrentVisit,
    limit: Annotated[int, Query(ge=0, le=100, description="How many hits to return.")] = 10,
    offset: Annotated[int | None, Query(ge=0, description="How many hits to skip.")] = None,
    all_sites: Annotated[
        bool, Query(description="Count the hits of every site, not of the 100 most frequent.")
    ] = False,
) -> Response:
    """Search the index. Unlike the portal, and like the command, it searches all pages unless
    `relevant` is true.
    """
    # The last value of a parameter counts, so the one in front is only a default.
    params = SearchParams.parse(f"relevant=false&{visit.query_string}")
    result = params.run(visit.workspace, limit, offset, all_sites=all_sites)
    count_search(visit, params, result, offset)
    return Response(msgspec.json.encode(result), media_type="application/json")


@router.get("/suggest", openapi_extra={"parameters": _SUGGEST_PARAMETERS})
def suggest(visit: CurrentVisit) -> Suggestions:
    """Complete the last word. Like the portal, it reads only relevant pages unless `relevant` is
    false.
    """
    params = SearchParams.parse(visit.query_string).for_portal(visit.workspace)
    return Suggestions(params.suggestions(visit.workspace))


@router.get("/topics")
def topics(visit: CurrentVisit) -> TopicList:
    """List the topics, so that a search page can show their names."""
    named = []
    for topic in visit.topics.by_id.values():
        names = {language: topic.name(language) for language in LANGUAGES}
        named.append(NamedTopic(topic.id, names, topic.parent))
    return TopicList(named)
