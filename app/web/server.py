"""Runs the web application."""

import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from pagesieve.app.web.portal import create_app
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.workspace import Workspace


def serve(
    workspace: Workspace, *, host: str = "127.0.0.1", port: int = 8000, ready: Callable[[str], None] = lambda _: None
) -> None:
    """Serve the portal until interrupted. `ready` gets its URL once it accepts connections."""
    workspace.index()
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise PagesieveError(f"The portal cannot listen on {host}:{port}: {cause}. Choose another --port.") from None
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        config = uvicorn.Config(create_app(workspace), log_level="warning", server_header=False)
        ready(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/")
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
