"""Runs the web application."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from fastapi import FastAPI

from pagesieve.app.web.application import create_app
from pagesieve.app.web.slow_clients import TimedConnection
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.text.encoder_files import without_fetching
from pagesieve.store.solr.search.ranking import load_for_search
from pagesieve.store.solr.session import SolrDown
from pagesieve.store.statistics.counter import SearchCounter
from pagesieve.store.workspace import Workspace


def serve(
    workspace: Workspace,
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    ready: Callable[[str], None] = lambda _: None,
) -> None:
    """Serve the portal and the workbench until interrupted.

    `ready` gets its URL once it accepts connections.
    """
    _check_logo(workspace)
    workspace.models.require_encoder()
    with suppress(SolrDown):  # It may come up after us. Until then visitors get a 503.
        _prepare_index(workspace)

    threading.Thread(target=load_for_search, daemon=True).start()
    with _listen(host, port) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = http_server(create_app(workspace))

        bound_port = listener.getsockname()[1]  # For port 0, the system has chosen one.
        url_host = f"[{host}]" if _is_ipv6(host) else host
        ready(f"http://{url_host}:{bound_port}{workspace.settings.web.prefix}/")

        with suppress(KeyboardInterrupt), without_fetching():
            server.run([listener])


def http_server(app: FastAPI) -> uvicorn.Server:
    """Make the server that runs the application."""
    config = uvicorn.Config(
        app,
        http=TimedConnection,
        ws="none",
        lifespan="off",
        log_level="warning",
        access_log=False,  # It would have each visitor's address beside their query.
        server_header=False,
        timeout_graceful_shutdown=5,
    )
    return _CountingServer(config, app.state.workspace.search_counter)


class _CountingServer(uvicorn.Server):
    """Has the counts of searches written while it runs, and when it stops.

    That cannot wait until `run` returns: after SIGTERM, Uvicorn ends the process before.
    """

    def __init__(self, config: uvicorn.Config, counter: SearchCounter) -> None:
        super().__init__(config)
        self._counter = counter

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._counter.start()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await super().shutdown(sockets)
        self._counter.stop()


def _check_logo(workspace: Workspace) -> None:
    """Refuse to start if the settings name a logo that is not there."""
    logo = workspace.settings.web.logo
    if not logo:
        return

    path = workspace.folder / logo
    if not path.is_file():
        raise PagesieveError(
            "The logo {path} is no file. Correct it under [web] in the settings.",
            path=path,
        )


def _prepare_index(workspace: Workspace) -> None:
    """Check that the index opens. The default one is created, so a browser can start a crawl."""
    if workspace.index_name == workspace.settings.index:
        workspace.server().create_index(workspace.index_name)
    workspace.index()


def _listen(host: str, port: int) -> socket.socket:
    """Open the socket here rather than in Uvicorn, which would exit if the port is taken."""
    family = socket.AF_INET6 if _is_ipv6(host) else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        # Python repeats the address in brackets after the system's words.
        cause, _, _ = str(error.strerror).partition(" (")
        raise PagesieveError(
            "The portal cannot listen on {host}:{port}: {cause}. Choose another --port.",
            host=host,
            port=str(port),
            cause=cause,
        ) from None


def _is_ipv6(host: str) -> bool:
    return ":" in host
