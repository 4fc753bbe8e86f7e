"""What holds for every request and answer: the path prefix and the security headers."""

from urllib.parse import unquote

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self';"
        " font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none';"
        " frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Opener-Policy": "same-origin",
}


class PrefixAndHeadersMiddleware:
    """Takes the prefix off a request's path, and adds the standard headers to its answer."""

    def __init__(self, app: ASGIApp, prefix: str) -> None:
        self._app = app
        self._prefix = unquote(prefix)  # As the path of a request is.

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return

        scope["path"] = self._route_path(scope["path"])
        if scope["method"] == "HEAD":
            # The server's own scope still says HEAD, so it leaves out the body.
            scope = {**scope, "method": "GET", "is_head": True}

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                _add_headers(message)
            await send(message)

        await self._app(scope, receive, send_with_headers)

    def _route_path(self, path: str) -> str:
        """Return the path as the routes spell it, without the prefix or a final slash."""
        # A proxy may pass the prefix on or take it off.
        if f"{path}/".startswith(f"{self._prefix}/"):
            path = path.removeprefix(self._prefix)
        return path.rstrip("/") or "/"


def _add_headers(response_start: Message) -> None:
    """Add the security headers, and a rule for caches unless the answer has its own."""
    headers = MutableHeaders(scope=response_start)
    headers.update(_SECURITY_HEADERS)
    headers.setdefault("Cache-Control", "private, no-cache")
