"""The portal: the page on which visitors search."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pagesieve.app.searching import search
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.solr.search import MAX_DEPTH, Hit
from pagesieve.store.solr.session import SolrError
from pagesieve.store.workspace import Workspace

_HERE = Path(__file__).parent
_HITS = 10
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src data:; form-action 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


def _pieces(hit: Hit) -> Iterator[tuple[str, str]]:
    """The snippet as pairs of plain and highlighted text."""
    done = 0
    for start, end in hit.highlights:
        yield hit.snippet[done:start], hit.snippet[start:end]
        done = end
    yield hit.snippet[done:], ""


def create_app(workspace: Workspace) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.mount("/static", StaticFiles(directory=_HERE / "static"))
    templates = Environment(loader=FileSystemLoader(_HERE / "templates"), autoescape=True, undefined=StrictUndefined)
    templates.filters |= {"pieces": _pieces, "number": lambda number: f"{number:,}".replace(",", ".")}

    @app.exception_handler(404)
    @app.exception_handler(RequestValidationError)
    def bad_address(request: Request, error: Exception) -> HTMLResponse:
        status = getattr(error, "status_code", 400)
        html = templates.get_template("portal.html").render(q="", relevant=True, chosen=[], result=None, status=status)
        return HTMLResponse(html, status, _HEADERS)

    @app.get("/")
    def portal(
        q: str = "",
        relevant: Annotated[list[bool], Query()] = [True],  # noqa: B006
        topic: Annotated[list[str], Query()] = [],  # noqa: B006
        page: Annotated[int, Query(ge=1, le=MAX_DEPTH // _HITS)] = 1,
    ) -> HTMLResponse:
        # An unticked box sends nothing, so the form sends "false" first and the box adds "true".
        only_relevant = relevant[-1]
        state = {"q": q, "relevant": str(only_relevant).lower(), "topic": topic}
        topics = workspace.topics().by_id
        context: dict[str, Any] = {
            "q": q,
            "relevant": only_relevant,
            "chosen": topic,
            "page": page,
            "link": lambda **changes: "?" + urlencode(state | changes, doseq=True),
            "name": lambda id: topics[id].name("de") if id in topics else id,
        }
        result, status = None, 200
        try:
            offset = (page - 1) * _HITS
            result = search(workspace, q, relevant=only_relevant, topics=topic, offset=offset, limit=_HITS)
        except PagesieveError as error:
            status = 503 if isinstance(error, SolrError) else 400
            logging.getLogger(__name__).log(logging.ERROR if status == 503 else logging.INFO, "%s", error)
        more = result and page * _HITS < min(result.total, MAX_DEPTH)
        html = templates.get_template("portal.html").render(context, result=result, status=status, more=more)
        return HTMLResponse(html, status, _HEADERS)

    return app
