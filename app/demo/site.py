"""The website of the fictional town of Musterau, served on loopback for the demo to crawl."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from html import unescape
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

TOWN = Path(__file__).with_name("town")

# Folder and display name, in the order of the main menu.
SECTIONS = {
    "aktuelles": "Aktuelles",
    "rathaus": "Rathaus und Service",
    "familie": "Familie und Soziales",
    "kultur": "Kultur und Sport",
    "stadtleben": "Stadtleben",
    "verkehr": "Verkehr",
    "umwelt": "Umwelt und Klima",
    "abfall": "Abfall und Recycling",
}
_HIDDEN_SECTION = "intern"  # It is not in the main menu, and robots.txt forbids it.

_POLL_SECONDS = 0.05  # How long the server may take to notice that it is to stop.


class _Page(NamedTuple):
    """A page of the town, before the layout is put around it."""

    path: str
    title: str
    body: str = ""  # Empty for a section's overview, which the layout generates.


@contextmanager
def serve_town(port: int = 0) -> Iterator[str]:
    """Serve the town on 127.0.0.1, and yield its base URL, which ends in a slash.

    Port 0 takes a free port.
    """
    with _TownServer(port) as server:
        thread = Thread(
            target=server.serve_forever,
            kwargs={"poll_interval": _POLL_SECONDS},
            name="demo-town",
            daemon=True,
        )
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


class _TownServer(ThreadingHTTPServer):
    """Holds the whole site in memory."""

    def __init__(self, port: int) -> None:
        self.bodies = _render_site()
        super().__init__(("127.0.0.1", port), _TownHandler)


class _TownHandler(BaseHTTPRequestHandler):
    """Answers the requests on one connection."""

    server: _TownServer
    protocol_version = "HTTP/1.1"
    # Headers and body are two writes: with Nagle's algorithm, each kept-alive request would stall
    # for 40 ms.
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):  # A crawler that hangs up deserves no traceback.
            super().handle()

    def do_GET(self) -> None:
        path, _, _query = self.path.partition("?")
        body = self.server.bodies.get(path)
        if body is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return

        media_type = "text/plain" if path == "/robots.txt" else "text/html"
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{media_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()

        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, format: str, *args: object) -> None:
        """Keep the requests out of the demo's output."""


def _render_site() -> dict[str, bytes]:
    """Return everything that the site serves, by URL path."""
    templates = Environment(
        loader=FileSystemLoader(TOWN),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    layout = templates.get_template("layout.jinja")

    home = _read_page(TOWN / "index.html", "/")
    texts = {"/": layout.render(page=home, sections=SECTIONS, section=None, menu=[])}

    for section in (*SECTIONS, _HIDDEN_SECTION):
        files = sorted((TOWN / section).glob("*.html"))
        menu = [_read_page(file, f"/{section}/{file.name}") for file in files]

        pages = list(menu)
        if section in SECTIONS:
            overview = _Page(f"/{section}/", SECTIONS[section])
            pages.append(overview)
        for page in pages:
            texts[page.path] = layout.render(
                page=page, sections=SECTIONS, section=section, menu=menu
            )

    texts["/robots.txt"] = (TOWN / "robots.txt").read_text(encoding="utf-8")
    return {path: text.encode() for path, text in texts.items()}


def _read_page(file: Path, path: str) -> _Page:
    """Read a page's body, which opens with its title as a heading."""
    body = file.read_text(encoding="utf-8")
    heading, _, _rest = body.removeprefix("<h1>").partition("</h1>")
    return _Page(path, unescape(heading), body)
