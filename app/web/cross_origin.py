"""Lets scripts on the listed websites read the answers of the search API (CORS)."""

from collections.abc import Sequence

from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

_SHARED_PATHS = frozenset({"/api/search", "/api/suggest", "/api/topics"})


class CrossOriginMiddleware:
    """Applies CORS, without cookies or tokens, to what a search page needs and to nothing else."""

    def __init__(self, app: ASGIApp, origins: Sequence[str]) -> None:
        self._app = app
        self._app_with_cors = CORSMiddleware(app, allow_origins=origins, allow_methods=["GET"])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app_with_cors if scope["path"] in _SHARED_PATHS else self._app
        await app(scope, receive, send)
