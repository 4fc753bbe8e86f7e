"""Tries each limit of the web application with input just below it, and with ten times as much.

The server is killed if a request takes 2 GiB or two minutes. The run fails if input below a limit
is refused, or input past it is not. Pages are fetched only from a loopback server of its own.
"""

import gzip
import random
import re
import shutil
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import msgspec
import psutil
import requests
from bench import Line, arguments, read_lines, workspace
from capped_server import CappedServer, print_heading
from shell_scenarios import empty
from stopwatch import Stopwatch

import pagesieve
from pagesieve.app.actions.jobs import ACTIONS
from pagesieve.store.editing.promotions import PageAddress
from pagesieve.store.jobs import KEPT, Jobs
from pagesieve.store.statistics.counts import CountedSearch, SearchCounts
from pagesieve.store.statistics.months import current_month

MIB = 1 << 20
NEARLY_8_MIB = 8 * MIB - 2000
"""It leaves room for a form's other fields."""


@dataclass(frozen=True)
class Inputs:
    """What the index holds, and what inputs are made of."""

    workspace: pagesieve.Workspace
    urls: list[str]
    words: list[str]
    """The different long words of the pages."""
    text: str
    website: str
    """The URL of the loopback server."""

    def text_of(self, size: int) -> str:
        """Return real text of about so many bytes. It is ASCII, so no encoding makes it longer."""
        return (self.text * (size // len(self.text) + 1))[:size]

    def phrases(self, count: int) -> list[str]:
        """Return so many different pairs of words."""
        chance = random.Random(count)
        found: dict[str, None] = {}
        while len(found) < count:
            found[" ".join(chance.sample(self.words, 2))] = None
        return list(found)


def unknown_urls(count: int) -> list[str]:
    return [f"https://site{n % 300}.example.org/umwelt/seite-{n}.html" for n in range(count)]


def table(header: str, rows: list[str], size: int = NEARLY_8_MIB) -> bytes:
    """Write as many whole rows as fit into so many bytes."""
    content = "\n".join([header, *rows, ""]).encode()[:size]
    return content.rpartition(b"\n")[0]


def at_once(count: int, send: Callable[[int], requests.Response]) -> requests.Response:
    """Send so many requests together, and return the answer with the highest status."""
    with ThreadPoolExecutor(count) as pool:
        return max(pool.map(send, range(count)), key=lambda answer: answer.status_code)


def request_sizes(server: CappedServer, given: Inputs) -> None:
    def classify(input: str, expect: int, **page: str) -> None:
        server.measure(input, expect, lambda: server.send("POST", "/api/classify", json=page))

    server.limit = "a body of 8 MiB"
    text = given.text_of(NEARLY_8_MIB)
    classify("classify 100 kB of text", 200, text=text[:100_000])
    classify("classify 8 MiB of text", 200, text=text)
    classify("classify 8 MiB of HTML", 200, html=_as_html(text)[:NEARLY_8_MIB])
    classify("classify 80 MiB of text", 413, text=text * 10)
    server.post("upload 80 MiB", "/training/labels/upload", 413, file=text.encode() * 10)
    server.measure(
        "a body of unstated size", 411, lambda: server.send("POST", "/check", data=iter([b"url="]))
    )

    server.limit = "128 KiB of headers"
    for kib, expect in ((120, 200), (1280, 400)):
        headers = {"X-Padding": "x" * (kib << 10)}
        server.measure(f"{kib:,} KiB", expect, partial(server.send, "GET", "/", headers=headers))
    server.get("a URL of 60 KiB", "/", 200, unused="x" * (60 << 10))
    server.get("a URL of 600 KiB", "/", 400, unused="x" * (600 << 10))


def strangers(server: CappedServer, given: Inputs) -> None:
    def post(input: str, expect: int, **options: object) -> None:
        send = partial(server.send_as_stranger, "POST", "/training/sets/new", **options)
        server.measure(input, expect, send)

    back = {"back": "/training/sets/new"}
    server.limit = "a form that waits for a sign-in"
    post("10,000 addresses", 303, data=back | {"pages": "\n".join(unknown_urls(10_000))})
    post("2 MiB of umlauts", 303, data=back | {"pages": "ä" * (2 * MIB // 6 - 10)})
    post("8 MiB of umlauts", 400, data=back | {"pages": "ä" * (NEARLY_8_MIB // 6)})
    post("an address of 16 KiB to go back to", 303, data={"back": "/?" + "a=b&" * 4096})

    server.limit = "20,000 fields in a form"
    headers = {"Accept-Language": "en"}
    for count, expect in ((19_990, 303), (200_000, 400)):
        fields = [("sites", f"site-{n}") for n in range(count)]
        post(f"{count:,} fields", expect, data=[*back.items(), *fields], headers=headers)
    parts = [("sites", (None, f"site-{n}")) for n in range(19_990)]
    post("19,990 fields beside a file", 303, data=back, files=parts)

    server.limit = "5 wrong passwords"
    sign_in = partial(server.send_form, "/sign-in", name="admin", password="a wrong password")
    server.measure("5 at once", 400, lambda: at_once(5, lambda _: sign_in()))
    server.measure("50 more at once", 429, lambda: at_once(50, lambda _: sign_in()))
    server.post("8 MiB as a password", "/sign-in", 400, name="ada", password="x" * NEARLY_8_MIB)

    server.limit = "1,000 connections"
    address = urlsplit(server.send("GET", "/logo").url)
    for count in (950, 3000):
        with ExitStack() as stack:
            for _ in range(count):
                stack.enter_context(socket.create_connection(("127.0.0.1", address.port or 0)))
            server.get(f"the start page beside {count:,} idle ones", "/")


def searching(server: CappedServer, given: Inputs) -> None:
    words = given.words
    server.limit = "40 words in a search"
    server.get("2 words, on a new server", "/", q=" ".join(words[:2]))
    server.get("4 words", "/", q=" ".join(words[2:6]))
    server.get("40 words", "/", q=" ".join(words[10:50]))
    server.get("40 mistyped words", "/", q=" ".join(word[:3] + word[4:] for word in words[50:90]))
    server.get("20 phrases", "/", q=" ".join(f'"{phrase}"' for phrase in given.phrases(20)))
    server.get("39 exclusions", "/", q=" -".join(words[90:130]))
    server.get("400 words", "/", 400, q=" ".join(word[:3] for word in words[:400]))
    searches = [" ".join(words[n : n + 3]) for n in range(200, 600, 4)]
    server.measure(
        "100 searches of 3 words at once",
        200,
        lambda: at_once(100, lambda n: server.send("GET", "/", params={"q": searches[n]})),
    )

    server.limit = "2,000 characters in a search"
    compounds = ["".join(words[n : n + 7]).capitalize()[:49] for n in range(0, 280, 7)]
    server.get("40 compounds of 49 letters", "/", q=" ".join(compounds))
    server.get("one word of 2,000 letters", "/", q="".join(words)[:2000])
    server.get("20,000 characters", "/", 400, q="".join(words)[:20_000])
    server.get("suggestions after 490 characters", "/api/suggest", q=" ".join(words)[:490])
    server.get("suggestions after 20,000 characters", "/api/suggest", q=" ".join(words)[:20_000])

    server.limit = "24 values of a filter"
    topics = list(islice(cycle(given.workspace.topics().by_id), 24))
    values = [f"{n}".ljust(255, "x") for n in range(240)]
    filters = dict.fromkeys(("site", "type"), values[:24])
    server.get("24 in each of three filters", "/", any_topic=topics, **filters)
    server.get("240 values", "/", 400, site=[value[:20] for value in values])

    server.limit = "100 hits an answer"
    server.get("limit=100", "/api/search", q=words[0], limit=100)
    server.get("limit=1000", "/api/search", 400, q=words[0], limit=1000)
    server.limit = "the first 10,000 hits"
    server.get("page 1,000", "/", relevant="false", page=1000)
    server.get("offset=100000", "/api/search", 400, offset=100_000)
    server.limit = "1,000 entries of a feed"
    server.get("all pages", "/feed", relevant="false")
    server.get("all pages with a common word", "/feed", relevant="false", q="der")


def members(server: CappedServer, given: Inputs) -> None:
    server.limit = "50 saved searches"
    searches = [urlencode({"q": " ".join(given.words[n : n + 40])}) for n in range(0, 2040, 40)]
    for search in searches[:49]:
        server.send_form("/saved", search=search)
    server.post("the 50th, of 40 words", "/saved", search=searches[49])
    server.get("the list of them", "/saved")
    server.post("the 51st", "/saved", 400, search=searches[50])

    server.limit = "a note of 1,000 characters"
    report = {"url": given.urls[0], "topics": ["wasser", "boden"], "back": "/check"}
    server.post("1,000 characters", "/page/report", note=given.text_of(1000), **report)
    server.post("10,000 characters", "/page/report", 400, note=given.text_of(10_000), **report)

    server.limit = "a name"
    name = given.text_of(NEARLY_8_MIB)
    server.post("8 MiB for a token", "/account/tokens", 400, name=name)
    server.post("8 MiB for a user", "/admin/users", 400, name=name, role="member")
    server.post("8 MiB for a topic", "/training/topics", 400, name=name)
    server.post("8 MiB for a saved search, which is cut", "/saved/1/rename", name=name)
    server.limit = "a description of 600 characters"
    server.post("6,000 characters", "/training/describe", 400, name="new", sentence=name[:6000])


def checking(server: CappedServer, given: Inputs) -> None:
    def check(input: str, path: str, expect: int = 303) -> requests.Response:
        return server.post(input, "/check", expect, url=given.website + path)

    server.limit = "a checked page of 32 MiB"
    check("100 kB", "/page/100000")
    draft = check("31 MiB", f"/page/{31 * MIB}").headers.get("Location", "/check")
    server.get("showing it", draft)
    check("320 MiB, packed", f"/packed/{320 * MIB}", 400)
    server.limit = "5 redirects"
    check("5", "/redirects/5")
    check("50", "/redirects/50", 400)
    server.limit = "20 seconds to fetch"
    check("200 seconds", "/slow/200", 400)

    server.limit = "4 checks at once"
    send = partial(server.send_form, "/check", url=f"{given.website}/slow/1")
    server.measure("4", 303, lambda: at_once(4, lambda _: send()))
    server.measure("40", 400, lambda: at_once(40, lambda _: send()))


def synonyms(server: CappedServer, given: Inputs) -> None:
    path = "/editing/synonyms"
    server.limit = "50 phrases in a rule"
    phrases = [phrase.ljust(100, "e") for phrase in given.phrases(500)]
    server.post("50 of 100 characters", f"{path}/save", rule=", ".join(phrases[:50]))
    server.post("500 words", f"{path}/save", 400, rule=", ".join(given.words[:500]))

    server.limit = "20,000 rules, 8 MiB"
    chance = random.Random(0)
    rules = [", ".join(chance.sample(given.words, 28)) for _ in range(19_990)]
    short_rules = [phrase.replace(" ", " => ") for phrase in given.phrases(200_000)]
    server.post("200,000 short rules", path, 400, file=table("", short_rules))
    server.post("19,990 rules of 28 words", path, file=table("", rules))
    server.get("the next search", "/", q=given.words[0])
    server.get("a search of 40 words", "/", q=" ".join(given.words[1:41]))
    server.get("the list", path)
    server.get("the download", f"{path}/download")
    server.post("one more rule", f"{path}/save", rule="Eins, Zwei")
    server.get("the search after that", "/", q=given.words[0])
    lacking = server.post("a file that lacks them", path, 200, file=b"Drei, Vier", compare="true")
    server.post("deleting them", f"{path}/delete", numbers=Stopwatch.field(lacking, "numbers"))


def promotions(server: CappedServer, given: Inputs) -> None:
    path = "/editing/promoted"
    chance = random.Random(0)
    *searches, last, too_many = given.phrases(2001)
    rows = []
    for words in searches:
        pages = [PageAddress(url, url) for url in chance.sample(given.urls[1:], 20)]
        rows.append((given.workspace.index_name, words, msgspec.json.encode(pages).decode()))
    with given.workspace.database.transaction():  # One by one, they would take many minutes.
        given.workspace.database.execute_many("INSERT INTO promotions VALUES (?, ?, ?)", rows)
        given.workspace.promotions.save(words, pages)

    server.limit = "2,000 searches with 20 promoted pages"
    server.get("a search, on a new server", "/", q=searches[0])
    server.post("the 2,000th", path, words=last, url=given.urls[0])
    server.get("the search after that", "/", q=searches[1])
    server.get("the list", path)
    server.get("why a page is shown", "/why", url=pages[0].url)
    server.post("the 2,001st", path, 400, words=too_many, url=given.urls[0])
    server.post("a 21st page", path, 400, words=searches[0], url=given.urls[0])
    server.post("2,000 characters", path, 400, words=given.text_of(2000), url=given.urls[0])


def statistics(server: CappedServer, given: Inputs) -> None:
    counts = SearchCounts(given.workspace.database, given.workspace.index_name)
    queries = given.phrases(20_000)
    this_month = current_month(given.workspace.settings.web)
    for month in [*(f"2025-{number:02}" for number in range(1, 12)), this_month]:
        counts.add({CountedSearch(month, "no_hits", query): 5 for query in queries})

    server.limit = "20,000 queries a month"
    server.get("the page, with 12 such months", "/editing/statistics")
    server.get("the page again", "/editing/statistics")
    server.get("the download of all", "/editing/statistics/download")


def label_files(server: CappedServer, given: Inputs) -> None:
    server.limit = "a file of labels of 8 MiB"
    rows = [f"{url},yes,wasser" for url in unknown_urls(140_000)]
    file = table("url,relevant,topics", rows)
    uploaded = server.post("130,000 rows", "/training/labels/upload", file=file)
    preview = server.get("its preview", uploaded.headers["Location"])
    confirmation = {name: Stopwatch.field(preview, name) for name in ("key", "fingerprint")}
    server.post("applying it", "/training/labels/changes", **confirmation)
    server.get("then the workbench", "/training")
    server.get("then the labels", "/training/labels")
    server.get("then the download", "/training/labels/download")

    server.limit = "10,000 labels an answer"
    server.get("limit=10000", "/api/labels", limit=10_000)
    server.get("limit=100000", "/api/labels", 400, limit=100_000)


def long_lists(server: CappedServer, given: Inputs) -> None:
    server.limit = "a form of 8 MiB"
    path = "/training/sets/new"
    for count in (10_000, 100_000):
        urls = "\n".join(given.urls[:100] + unknown_urls(count))
        server.post(f"a set of {count:,} addresses", path, name=f"list-{count}", pages=urls)
    patterns = "\n".join(given.urls[:100] + unknown_urls(1900))
    server.post("a set of 2,000 patterns", path, name="patterns", urls=patterns)
    server.get("then the sets", "/training/sets")

    words = [phrase.replace(" ", "") for phrase in given.phrases(330_000)]
    server.post("10,000 words to block", "/training/blacklist", words=" ".join(words[:10_000]))
    server.get("then the blacklist", "/training/blacklist")

    server.limit = "a dictionary of 8 MiB"
    path = "/training/dictionaries"
    file = table("word", words)
    server.post("330,000 words", f"{path}/upload", file=file, name="large", language="de")
    server.get("its page", f"{path}/large")
    server.get("the list", path)


def sites(server: CappedServer, given: Inputs) -> None:
    header = "name,start_urls,display_name,provider"
    rows = [
        f"site-{n},https://site{n}.example.org/,Amt {n},Kreis {n % 300}" for n in range(130_000)
    ]
    server.limit = "a sheet of sites of 8 MiB"
    for name, file in (("3,000", table(header, rows[:3000])), ("8 MiB of", table(header, rows))):
        server.post(f"{name} sites", "/operations/site-sheet", 200, file=file)
        server.get("then a search", "/", q=given.words[0])
        server.get("then their list", "/operations/sites")
        server.get("then one site", "/operations/sites/site-1")
        server.get("then the metrics", "/metrics")


def site_forms(server: CappedServer, given: Inputs) -> None:
    add = partial(server.post, path="/operations/sites")
    server.limit = "a display name of 200 characters"
    add("200", name="a", starts="a.example.org", display_name="x" * 200)
    add("2,000", expect=400, name="b", starts="b.example.org", display_name="x" * 2000)

    server.limit = "a form of 8 MiB"
    urls = "\n".join(unknown_urls(10_000))
    add("a site with 10,000 start URLs", name="starts", starts=urls)
    add("a site with 10,000 patterns", name="patterns", starts="c.example.org", exclude=urls)
    server.get("then its page", "/operations/sites/patterns")
    server.get("then their list", "/operations/sites")


def jobs(server: CappedServer, given: Inputs) -> None:
    stored = Jobs(given.workspace.database, given.workspace.index_name)
    names = [f"site-{n}" for n in range(30)]
    with given.workspace.database.transaction():
        for action in list(ACTIONS) * KEPT:
            id = stored.add(action, {"urls": names}, user="ada", origin="web", started=time.time())
            stored.end(id, "done")

    server.limit = "500 jobs of each kind"
    for path in ("/jobs", "/api/jobs", "/operations", "/metrics", "/training", "/training/review"):
        server.send("GET", path)
        server.get(f"`{path}`", path)

    server.limit = "4 jobs at once"
    server.send_form("/operations/sites", name="slow", starts=f"{given.website}/slow/200")
    crawl = partial(server.post, path="/operations/sites/crawl", names="slow")
    started = [crawl("a crawl", max_pages=1)]
    for model in ("one", "two", "three"):
        started.append(server.post("a training", "/training/train", name=model))
    server.post("a fifth job", "/training/train", 400, name="four")
    for job in started:
        server.send_form(f"{job.headers['Location']}/cancel")


PARTS = {
    part.__name__: part
    for part in (
        request_sizes,
        strangers,
        searching,
        members,
        checking,
        synonyms,
        promotions,
        statistics,
        label_files,
        long_lists,
        sites,
        site_forms,
        jobs,
    )
}


def _as_html(text: str) -> str:
    return "<title>Umwelt</title><p>" + text.replace(". ", ".<p>")


@contextmanager
def serve_website(text: str) -> Iterator[str]:
    """Serve /page/BYTES, /packed/BYTES, /redirects/COUNT and /slow/SECONDS on loopback."""
    html = _as_html(text[:MIB]).encode()
    packed_mebibyte = gzip.compress(b" " * MIB)
    closing = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            kind, _, number = self.path.strip("/").partition("/")
            amount = int(number or 0)
            headers = {"Content-Type": "text/html"}
            body = html[:10_000]
            if kind == "page":
                body = (html * (amount // len(html) + 1))[:amount]
            elif kind == "packed":
                headers["Content-Encoding"] = "gzip"
                body = packed_mebibyte * (amount // MIB)
            elif kind == "redirects" and amount:
                headers["Location"] = f"/redirects/{amount - 1}"
            elif kind == "slow":
                closing.wait(amount)

            with suppress(ConnectionError):
                self.send_response(302 if "Location" in headers else 200)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        closing.set()
        server.shutdown()


def fill(watch: Stopwatch, source: Path) -> None:
    """Make the index, and the workspace that each part gets a copy of."""
    empty(watch)
    watch.command("import", source)
    watch.command("users add admin")
    if watch.failures:
        sys.exit(1)
    shutil.copytree(watch.folder / ".pagesieve", watch.folder / "filled")


def run_part(watch: Stopwatch, name: str, pages: list[Line], text: str, website: str) -> None:
    """Run a part on a fresh copy of the workspace, and with a server of its own."""
    shutil.rmtree(watch.folder / ".pagesieve")
    shutil.copytree(watch.folder / "filled", watch.folder / ".pagesieve")
    words = sorted(set(re.findall(r"\b[A-Z][a-z]{7,14}\b", text)))
    random.Random(0).shuffle(words)
    urls = [page["url"] for page in pages]
    given = Inputs(pagesieve.Workspace(watch.folder), urls, words, text, website)

    with watch.serving("admin"):
        try:
            PARTS[name](CappedServer(watch), given)
        except (LookupError, psutil.Error) as error:  # An earlier request has failed.
            watch.fail(f"{name}: {error!r}")


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument(
        "--only", nargs="+", choices=PARTS, default=list(PARTS), help="run only these parts"
    )
    parser.add_argument("--pages", type=int, default=12_000, help="the size of the index")
    asked = parser.parse_args()

    pages = read_lines(asked.shared.glob("data/de/train/*.gz"))
    random.Random(0).shuffle(pages)
    text = " ".join(re.findall(r"[A-Za-z.]+", " ".join(page["text"] for page in pages[:3000])))
    pages = pages[: asked.pages]

    with workspace(asked.workspace) as bench, serve_website(text) as website:
        solr = bench.solr_url()  # It also tells the commands Solr's password.
        watch = Stopwatch(bench.folder / f"limits-{asked.pages}")
        watch.write_settings(solr, website)
        if not (watch.folder / "filled").exists():
            fill(watch, bench.write(pages))
        print_heading()
        for name in asked.only:
            run_part(watch, name, pages, text, website)
    sys.exit("\n".join(watch.failures) or 0)
