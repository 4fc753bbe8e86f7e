"""Puts the web application together."""

from collections.abc import Iterator
from importlib import import_module
from importlib.metadata import version
from pkgutil import walk_packages

from fastapi import APIRouter, FastAPI, Request, Response
from starlette.exceptions import HTTPException

from pagesieve.app.web import pages
from pagesieve.app.web.cross_origin import CrossOriginMiddleware
from pagesieve.app.web.error_pages import answer_failure
from pagesieve.app.web.middleware import PrefixAndHeadersMiddleware
from pagesieve.app.web.server_workspace import ServedWorkspace
from pagesieve.app.web.theme.check import check_theme
from pagesieve.app.web.theme.theme import read_theme
from pagesieve.app.web.visit import Visit
from pagesieve.store.workspace import Workspace


def create_app(workspace: Workspace) -> FastAPI:
    """Make the application that serves this workspace."""
    app = FastAPI(
        title="pagesieve",
        version=version("pagesieve"),
        openapi_url=None,  # pages/api/service.py serves the document, to members only.
        redirect_slashes=False,
    )
    served_workspace = ServedWorkspace(workspace)
    app.state.workspace = served_workspace
    app.state.theme = read_theme(served_workspace)
    check_theme(app)

    # The one that is added last sees a request first.
    settings = served_workspace.settings.web
    app.add_middleware(CrossOriginMiddleware, origins=settings.origins)
    app.add_middleware(PrefixAndHeadersMiddleware, prefix=settings.prefix)

    for router in routers():
        app.include_router(router)

    @app.exception_handler(HTTPException)
    async def no_route(request: Request, error: HTTPException) -> Response:
        """Answer a request that fits no route. A route answers its own failures."""
        visit = Visit(request, served_workspace)
        return await answer_failure(visit, error)

    return app


def routers() -> Iterator[APIRouter]:
    """Find the routers in every module under pages/."""
    for module_info in walk_packages(pages.__path__, prefix=f"{pages.__name__}."):
        module = import_module(module_info.name)
        for value in vars(module).values():
            if isinstance(value, APIRouter):
                yield value
