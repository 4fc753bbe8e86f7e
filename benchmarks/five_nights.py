"""Five nightly crawls of 300 loopback sites, of which some go down, move, slow down or put up a
wall.

Each morning, `sites status`, the page and the metrics must name exactly those, each in under a
second, and the index must have every good page. It exits with 1 if not.
"""

import asyncio
import json
import random
import re
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import requests
from bench import PROGRAM, Bench, arguments, timed, workspace
from prometheus_client.parser import text_string_to_metric_families

import pagesieve
from pagesieve.app.web.cookies import cookie_name
from pagesieve.store.accounts.credentials import Credentials

NIGHTS = 5
MAX_TIME = "90s"
FAULTS = (
    "refuses",
    "hangs",
    "503",
    "404",
    "moved",
    "slow",
    "403",
    "consent",
    "sign-in",
    "robots.txt",
)
SLOW_SECONDS = 3
# Of the sites, this share gets a fault each night. Of the faulty ones, this share recovers.
BREAKING = 0.04
RECOVERING = 0.5
WORDS = (  # noqa: SIM905
    "Stadt Rat Antrag Frist Bürger Amt Plan Bericht Gebühr Termin Straße Schule Haushalt Verein"
    " Abfall Gewässer Lärm Naturschutz prüft nennt plant fördert erklärt ändert meldet sucht die"
    " der das und für mit nach über neue alte große kleine jährlich heute künftig öffentlich"
).split()
CONSENT = "Bitte stimmen Sie der Verwendung von Cookies zu, um diese Seite zu sehen."


def html(title: str, text: str, links: str = "") -> str:
    return f"<title>{title}</title><nav>{links}</nav><main><p>{text}</p></main>"


@dataclass
class Website:
    """A site on a port of its own. Its last article is a dead link, as most sites have one."""

    name: str
    articles: int
    fault: str = ""
    port: int = 0
    server: asyncio.Server | None = field(default=None, repr=False)

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def text(self, path: str) -> str:
        return " ".join(random.Random(self.name + path).choices(WORDS, k=80)) + "."

    def paths(self) -> list[str]:
        return ["/", *(f"/artikel/{number}" for number in range(self.articles))]

    def answer(self, path: str) -> tuple[int, str, str]:
        """Return the status, any target of a redirect, and the body."""
        if self.fault in ("503", "404", "403"):
            return int(self.fault), "", ""
        if self.fault == "moved":
            return 301, f"http://localhost:{self.port}{path}", ""
        if path == "/robots.txt":
            return 200, "", "User-agent: *\nDisallow: /" if self.fault == "robots.txt" else ""
        if self.fault == "consent":
            return 200, "", html("Datenschutz", CONSENT)
        if self.fault == "sign-in" and path == "/anmelden":
            return 200, "", html("Anmeldung", "Bitte melden Sie sich mit Ihrem Kennwort an.")
        if self.fault == "sign-in":
            return 302, "/anmelden", ""
        if path not in self.paths():
            return 404, "", ""
        links = "".join(f'<a href="{link}">weiter</a>' for link in [*self.paths(), "/tot"])
        return 200, "", html(f"{self.name} {path}", self.text(path), links)

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, asyncio.IncompleteReadError):
            while request := await reader.readuntil(b"\r\n\r\n"):
                if self.fault == "hangs":
                    await reader.read()
                    break
                await asyncio.sleep(SLOW_SECONDS if self.fault == "slow" else 0.05)
                status, target, text = self.answer(request.split()[1].decode())
                body = text.encode()
                head = f"HTTP/1.1 {status} X\r\nContent-Type: text/html; charset=utf-8\r\n"
                head += f"Location: {target}\r\n" if target else ""
                writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        writer.close()

    async def open_or_close(self) -> None:
        """Listen, unless the site refuses connections tonight."""
        if self.fault == "refuses" and self.server:
            self.server.close()
            self.server = None
        elif self.fault != "refuses" and not self.server:
            self.server = await asyncio.start_server(self.serve, "127.0.0.1", self.port)
            self.port = self.server.sockets[0].getsockname()[1]


def change_overnight(sites: list[Website], chance: random.Random, faults: Iterator[str]) -> None:
    """Let some sites recover and others break. Those in order gain pages."""
    for site in sites:
        if site.fault and chance.random() < RECOVERING:
            site.fault = ""
        elif not site.fault and chance.random() < BREAKING:
            site.fault = next(faults)
        if not site.fault:
            site.articles += chance.randrange(3)


@contextmanager
def operators_browser(bench: Bench) -> Iterator[Callable[[str], tuple[float, str]]]:
    """Serve the portal, and give a function that times a page and returns its text."""
    own = pagesieve.Workspace(bench.folder)
    user = pagesieve.add_user(own, "betrieb", role="admin", password="a password for this run")
    session = {cookie_name(own, "session"): Credentials(own.database, "session").issue(user)}
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]

    def get(path: str) -> tuple[float, str]:
        began = time.perf_counter()
        answer = requests.get(f"http://127.0.0.1:{port}{path}", cookies=session)
        answer.raise_for_status()
        return time.perf_counter() - began, answer.text

    command = [PROGRAM, "serve", "--port", str(port)]
    with subprocess.Popen(command, cwd=bench.folder, stdout=subprocess.DEVNULL) as server:
        try:
            yield get
        finally:
            server.terminate()


def named_by_status(lines: str) -> set[str]:
    statuses = map(json.loads, lines.splitlines())
    return {status["name"] for status in statuses if status["state"] != "ok"}


def named_by_page(page: str) -> set[str]:
    rows = re.findall(r'href="/operations/sites/([\w-]+)".*?class="tag (\w+)"', page, re.DOTALL)
    return {name for name, colour in rows if colour != "green"}


def named_by_metrics(text: str) -> set[str]:
    names = set()
    for family in text_string_to_metric_families(text):
        for name, labels, value, *_ in family.samples:
            if name == "pagesieve_site_state" and value and labels["state"] != "ok":
                names.add(labels["site"])
    return names


def check_morning(
    bench: Bench, get: Callable[[str], tuple[float, str]], broken: set[str]
) -> list[str]:
    """Ask each face which sites have broken, print the times, and list what is wrong."""
    faces = {
        "sites status": (
            timed(PROGRAM, "sites", "status", "--json", cwd=bench.folder),
            named_by_status,
        ),
        "page": (get("/operations/sites"), named_by_page),
        "metrics": (timed(PROGRAM, "metrics", cwd=bench.folder), named_by_metrics),
        "/metrics": (get("/metrics"), named_by_metrics),
    }
    problems = []
    for face, ((seconds, text), read_names) in faces.items():
        named = read_names(text)
        print(f"  {face}: {len(named)} named in {seconds:.2f} s", flush=True)
        if named != broken:
            problems.append(f"{face} is wrong about {', '.join(sorted(named ^ broken))}")
        if seconds >= 1:
            problems.append(f"{face} took {seconds:.2f} s")
    return problems


def run_nights(bench: Bench, count: int, seed: int) -> list[str]:
    chance = random.Random(seed)
    faults = iter(FAULTS * count)
    sizes = [1, 2, 5, 10, 20, 40]
    sites = [Website(f"amt-{number}", chance.choice(sizes)) for number in range(count)]
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()

    def set_up_servers() -> None:
        for site in sites:
            asyncio.run_coroutine_threadsafe(site.open_or_close(), loop).result()

    set_up_servers()
    own = pagesieve.Workspace(bench.folder)
    for site in sites:
        pagesieve.add_site(own, site.name, [site.url])

    problems = []
    reached: set[str] = set()
    with operators_browser(bench) as get:
        for night in range(1, NIGHTS + 1):
            if night > 1:
                change_overnight(sites, chance, faults)
                set_up_servers()
            broken = {site.name for site in sites if site.fault}

            began = time.perf_counter()
            command = [PROGRAM, "crawl", "--max-time", MAX_TIME]
            crawl = subprocess.run(command, cwd=bench.folder, capture_output=True, text=True)
            seconds = time.perf_counter() - began

            texts = {page["url"]: page["text"] for page in bench("export")}
            good = {site.url + path: site.text(path) for site in sites for path in site.paths()}
            missing = {url for url, text in good.items() if texts.get(url) != text}
            lost = sorted(missing & reached)
            reached |= good.keys() - missing
            kinds = len({site.fault for site in sites if site.fault})
            print(
                f"night {night}: {len(broken)} sites broken in {kinds} ways; crawl {seconds:.0f} s,"
                f" exit {crawl.returncode}; {len(good):,} good pages, {len(lost)} lost,"
                f" {len(missing) - len(lost)} not reached,"
                f" {len(texts.keys() - good.keys())} others indexed"
            )

            found = check_morning(bench, get, broken)
            if lost:
                found.append(f"lost {lost[0]} and {len(lost) - 1} more")
            if len(missing) > len(lost):
                found.append(f"did not reach {min(missing - reached)} within the time limit")
            if bool(crawl.returncode) != bool(broken):
                found.append(f"the crawl's exit status is {crawl.returncode}: {crawl.stderr}")
            problems += [f"night {night}: {problem}" for problem in found]
    return problems


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--sites", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    asked = parser.parse_args()
    with workspace(asked.workspace) as bench:
        problems = run_nights(bench, asked.sites, asked.seed)
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
