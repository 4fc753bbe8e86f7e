"""The pages for people who build the search into another website, and for browsers."""

from fastapi import Response
from fastapi.responses import JSONResponse
from markupsafe import escape

from pagesieve.app.web.access import VISITOR, routes
from pagesieve.app.web.api_docs.openapi import openapi_document
from pagesieve.app.web.api_docs.operations import list_operations
from pagesieve.app.web.portal_name import portal_name
from pagesieve.app.web.search import opensearch
from pagesieve.app.web.search.params import SearchParams
from pagesieve.app.web.visit import CurrentVisit

router = routes(VISITOR)

# Without accept-charset, a browser would send the words in the encoding of the other site.
_SEARCH_BOX = """\
<form action="{url}" method="get" accept-charset="UTF-8" role="search">
  <label>{label} <input type="search" name="q" maxlength="500"></label>
  <button type="submit">{button}</button>
</form>"""


@router.get("/embedding/api")
def api_documentation(visit: CurrentVisit) -> Response:
    """Show the API's operations. Visitors see only those that need no token."""
    document = openapi_document(visit.request.app, visit.workspace.settings.web)
    operations = list_operations(document)
    if not visit.user:
        operations = [operation for operation in operations if not operation.role]
    return visit.page("embedding/api.html", operations=operations)


@router.get("/embedding/search-box")
def search_box(visit: CurrentVisit) -> Response:
    """Show a form to paste into another site. It is ASCII, and so fits a page of any encoding."""
    html = _SEARCH_BOX.format(
        url=escape(visit.full_url("/")),
        label=escape(portal_name(visit)),
        button=escape(visit._("Find")),
    )
    snippet = html.encode("ascii", "xmlcharrefreplace").decode()
    return visit.page("embedding/search_box.html", snippet=snippet)


@router.get("/opensearch.xml")
def opensearch_description(visit: CurrentVisit) -> Response:
    document = opensearch.render_description(visit)
    return Response(document, media_type=f"{opensearch.DESCRIPTION_TYPE}; charset=utf-8")


@router.get("/opensearch/suggest")
def opensearch_suggestions(visit: CurrentVisit, q: str = "") -> Response:
    """Answer as a browser's address bar expects it: what was typed, then the suggestions."""
    params = SearchParams.parse(visit.query_string).for_portal(visit.workspace)
    suggestions = params.suggestions(visit.workspace)
    return JSONResponse([q, suggestions], media_type=opensearch.SUGGESTIONS_TYPE)
