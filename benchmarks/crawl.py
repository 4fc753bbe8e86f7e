"""Crawling: against the stock stack on real pages, on one large site, on many sites at the
default delay, and with the browser.
"""

import asyncio
import json
import multiprocessing
import random
import socket
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench import RUNS, Bench, own_workspace, plain_model, run_trials, show_ratio, timed

SYLLABLES = [a + b for a in "bdfgklmnprstwz" for b in ("a", "e", "i", "o", "u", "an", "er", "ung")]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def new_index(bench: Bench, name: str) -> tuple[str, str]:
    index = f"{name}-{time.time_ns()}"
    bench("solr", "start", "--index", index)
    return index, f"{bench.solr_url()}/{index}"


@contextmanager
def real_site(shared: Path) -> Iterator[str]:
    """Serve the archived real pages, three copies of each, and give the site's URL."""
    port = free_port()
    archive = shared / "data/html/pages.tar.xz"
    command = [sys.executable, shared / "peers/site.py", archive, str(port), "3"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as site:
        try:
            assert site.stdout
            site.stdout.readline()
            yield f"http://127.0.0.1:{port}/"
        finally:
            site.terminate()


def stock(bench: Bench, shared: Path) -> None:
    """Each crawls into an empty index of one Solr, which a crawl has warmed up.

    Each of ours has a new workspace, since one that has kept the vectors would encode nothing.
    """
    plain = [sys.executable, shared / "peers/plain.py", "crawl", plain_model(bench, shared)]
    seconds = defaultdict(list)
    with real_site(shared) as url:
        with own_workspace(bench, "cold") as own:
            pages = own("crawl", url, "--delay", 0)[0]["indexed"]
        print(f"{pages} pages on a cold Solr: {own.seconds:.1f} s, {own.megabytes} MB", flush=True)

        for _ in range(RUNS):
            with own_workspace(bench, "ours") as own:
                for crawl in ("first", "second"):
                    own("crawl", url, "--delay", 0)
                    seconds[crawl].append(own.seconds)
            with own_workspace(bench, "words") as own:
                own("crawl", url, "--delay", 0, "--model", "starter-words")
                seconds["words"].append(own.seconds)

            _, index_url = new_index(bench, "plain")
            taken, _ = timed(*plain, index_url, url)
            seconds["plain"].append(taken)

    show_ratio("starter, against plain.py", seconds["first"], seconds["plain"])
    show_ratio("starter-words, against plain.py", seconds["words"], seconds["plain"])
    show_ratio("second crawl, against the first", seconds["second"], seconds["first"])


def small_page(number: int, pages: int) -> bytes:
    chance = random.Random(number)
    words = " ".join("".join(chance.choices(SYLLABLES, k=2)) for _ in range(60))
    targets = [
        *range(5),
        *range(4 * number + 1, min(4 * number + 5, pages)),
        chance.randrange(pages),
    ]
    links = "".join(f'<a href="/{target or ""}">mehr</a>' for target in targets)
    return f"<title>{words[:30]}</title><nav>{links}</nav><main><p>{words}</p></main>".encode()


def as_shell(page: bytes) -> bytes:
    """Make a page that is empty until its script has run."""
    markup = json.dumps(page.decode()).replace("<", "\\u003c")
    return f"<body><script>document.body.innerHTML = {markup}</script>".encode()


def serve_small_sites(ports: list[int], pages: int, shells: bool) -> None:
    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        while line := await reader.readline():
            await reader.readuntil(b"\r\n\r\n")
            path, port = line.split()[1][1:] or b"0", writer.get_extra_info("sockname")[1]
            body = small_page(int(path), pages) if path.isdigit() else b""
            body = body.replace(b"</p>", b" %d</p>" % port)
            if body and shells:
                body = as_shell(body)
            head = (
                b"HTTP/1.1 %d x\r\nContent-Type: text/html\r\nETag:"
                b' "1"\r\nContent-Length: %d\r\n\r\n'
            )
            writer.write(head % (200 if body else 404, len(body)) + body)

    async def run() -> None:
        servers = [await asyncio.start_server(answer, "127.0.0.1", port) for port in ports]
        await servers[0].serve_forever()

    asyncio.run(run())


@contextmanager
def small_sites(count: int, pages: int, shells: bool = False) -> Iterator[list[str]]:
    ports = sorted({free_port() for _ in range(2 * count)})[:count]
    server = multiprocessing.Process(
        target=serve_small_sites, args=(ports, pages, shells), daemon=True
    )
    server.start()
    try:
        yield [f"http://127.0.0.1:{port}/" for port in ports]
    finally:
        server.terminate()


def large(bench: Bench, shared: Path) -> None:
    """Memory is that of all pagesieve's processes together, without Solr."""
    for pages in (10_000, 100_000):
        with small_sites(1, pages) as (url,):
            indexed = bench("crawl", url, "--delay", 0, "--index", new_index(bench, "large")[0])[0][
                "indexed"
            ]
        print(
            f"{indexed:,} pages: {indexed / bench.seconds:.0f} a second, {bench.megabytes} MB",
            flush=True,
        )


def many(bench: Bench, shared: Path) -> None:
    with small_sites(50, 10) as urls:
        pages = bench("crawl", *urls, "--index", new_index(bench, "many")[0])[0]["indexed"]
    print(f"50 sites at the default delay: {pages} pages in {bench.seconds:.1f} s")


def rendered(bench: Bench, shared: Path) -> None:
    for pages in (20, 200):
        with small_sites(1, pages, shells=True) as (url,), own_workspace(bench, "rendered") as own:
            own("sites", "add", "app", url, "--render")
            indexed = own("crawl", "--delay", 0)[0]["indexed"]
        print(f"{indexed} rendered pages: {own.seconds:.1f} s", flush=True)


if __name__ == "__main__":
    run_trials(__doc__, {"stock": stock, "large": large, "many": many, "rendered": rendered})
