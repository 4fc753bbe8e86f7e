"""Runs commands on valid input of a usual size, and of ten times that size.

    python benchmarks/large_inputs.py [CASE ...]

All input is generated, and crawls go to a server of this script. A command that passes the cap on
time or memory is ended. Seconds are by the clock. CPU seconds and memory are those of the command
and its processes, without Solr. Pages are judged by words alone, as encoding takes the same time
for each.
"""

import argparse
import io
import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from bench import Bench, own_workspace, workspace
from caps import Command, measure
from generated_input import (
    WORDS_A_PAGE,
    html,
    page_url,
    pages,
    text,
    vocabulary,
    write,
    write_csv,
    write_xlsx,
)
from warcio import StatusAndHeaders, WARCWriter

import pagesieve
from pagesieve.store.labels.labels import Label
from pagesieve.store.labels.sets import SetRule

SCALES = (1, 10)

INDEXED_PAGES = 1000
"""So many pages are in the index where another input is what grows."""
CRAWLED_PAGES = 50

Steps = Iterator[tuple[str, Command]]
"""The commands to measure, each with a name. Each has run before the next is asked for."""


@dataclass(frozen=True, slots=True)
class Case:
    """A kind of input. `steps` writes one of some size into a workspace, and uses it."""

    steps: Callable[[Bench, int], Steps]
    usual: int
    unit: str


def fill_index(bench: Bench, topics: int = 0) -> None:
    """Import some pages. With topics, they are labelled, and each topic has words of its own."""
    lines = pages(INDEXED_PAGES)
    if topics:
        for number, line in enumerate(lines):
            line["relevant"] = number % 4 > 0
            line["topics"] = []
            if line["relevant"]:
                topic = number // 4 % topics
                line["topics"] = [f"thema{topic}"]
                line["text"] += " " + text(topic + len(lines), WORDS_A_PAGE // 5)
    bench("import", bench.write(lines))


# What a crawl meets


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def serving(bench: Bench) -> Iterator[str]:
    """Serve the workspace's folder `site` on loopback, and yield its URL."""
    handler = partial(QuietHandler, directory=str(bench.folder / "site"))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def crawl(url: str) -> Command:
    return "crawl", url, "--delay", 0, "--max-pages", CRAWLED_PAGES


def links(count: int) -> str:
    items = (f'<li><a href="/a/{number}.html">{text(number, 4)}</a>' for number in range(count))
    return f"<ul>{''.join(items)}</ul>"


def crawl_page(bench: Bench, body: str) -> Steps:
    write(bench, "site/index.html", [html(body)])
    with serving(bench) as url:
        yield "crawl", crawl(url)


def page_with_text(bench: Bench, paragraphs: int) -> Steps:
    body = "".join(f"<p>{text(number, 50)}</p>" for number in range(paragraphs))
    yield from crawl_page(bench, body)
    yield "search", ("search", vocabulary()[0], vocabulary()[500])


def page_with_links(bench: Bench, count: int) -> Steps:
    yield from crawl_page(bench, links(count))


def nested_page(bench: Bench, depth: int) -> Steps:
    blocks = []
    for block in range(50):
        levels = (f"<div><p>{text(block * depth + level, 5)}</p>" for level in range(depth))
        blocks.append("".join(levels) + "</div>" * depth)
    yield from crawl_page(bench, "".join(blocks))


def sitemap(bench: Bench, count: int) -> Steps:
    with serving(bench) as url:
        entries = [
            f"<url><loc>{url}/a/{number}.html</loc><lastmod>2024-05-06</lastmod></url>"
            for number in range(count)
        ]
        write(bench, "site/sitemap.xml", ["<urlset>", *entries, "</urlset>"])
        write(bench, "site/robots.txt", [f"Sitemap: {url}/sitemap.xml"])
        write(bench, "site/index.html", [html(text(0, WORDS_A_PAGE))])
        yield "crawl", crawl(url)


def robots_txt(bench: Bench, count: int) -> Steps:
    rules = [f"Disallow: {'/*' * (number % 2)}/intern{number}/" for number in range(count)]
    write(bench, "site/robots.txt", ["User-agent: *", *rules])
    yield from crawl_page(bench, links(1000))


def feed(bench: Bench, count: int) -> Steps:
    items = [
        f"<item><title>{text(number, 6)}</title><link>/a/{number}.html</link>"
        f"<description>{text(number, 50)}</description>"
        "<pubDate>Mon, 06 May 2024 10:00:00 +0200</pubDate></item>"
        for number in range(count)
    ]
    write(bench, "site/feed.xml", ['<rss version="2.0"><channel>', *items, "</channel></rss>"])
    head = '<link rel="alternate" type="application/rss+xml" href="/feed.xml">'
    write(bench, "site/index.html", [html(text(0, WORDS_A_PAGE), head)])
    with serving(bench) as url:
        yield "crawl", crawl(url)


# Lists of sites


def site_urls(count: int) -> list[str]:
    return [f"https://amt{number}.example/" for number in range(count)]


def seed_list(bench: Bench, count: int) -> Steps:
    path = write(bench, "seeds.txt", site_urls(count))
    yield "sites import", ("sites", "import", path)
    yield "again", ("sites", "import", path)
    yield "sites status", ("sites", "status")
    yield "import of pages", ("import", bench.write(pages(INDEXED_PAGES)))

    write(bench, "site/index.html", [html(links(1000))])
    with serving(bench) as url:
        yield "crawl of one more site", crawl(url)


def nutch_filter(bench: Bench, count: int) -> Steps:
    rules = [rf"+^https?://([a-z0-9-]+\.)*amt{number}\.example/" for number in range(count)]
    seeds = write(bench, "seeds.txt", site_urls(count))
    path = write(bench, "regex-urlfilter.txt", [r"-(?i)\.(gif|jpg|png|css|js)$", *rules, "-."])
    yield "sites import", ("sites", "import", seeds, "--filter", path)
    yield "sites list", ("sites", "list")


def ingrid_lists(bench: Bench, count: int) -> Steps:
    urls = site_urls(count)
    metadata = [
        f"{url}\ttopic:\tthema{number % 20}\tprovider:\tamt{number % 50}"
        for number, url in enumerate(urls)
    ]
    write(bench, "lists/start/seed.txt", urls)
    write(bench, "lists/limit/seed.txt", urls)
    write(bench, "lists/exclude/seed.txt", [f"{url}archiv/20[01][0-9]" for url in urls])
    write(bench, "lists/metadata/seed.txt", metadata)
    yield "sites import", ("sites", "import", "lists")
    yield "again", ("sites", "import", "lists")
    yield "import of pages", ("import", bench.write(pages(INDEXED_PAGES)))
    yield "sets list", ("sets", "list")
    yield "labels conflicts", ("labels", "conflicts")


def site_sheet(bench: Bench, count: int) -> Steps:
    rows = [
        {"name": f"amt{number}", "start_urls": url, "provider": f"Kreis {number // 10}"}
        for number, url in enumerate(site_urls(count))
    ]
    yield "sites import", ("sites", "import", write_csv(bench, "sites.csv", rows))

    changed = [row | {"provider": f"Land{row['provider']}", "every": "7d"} for row in rows]
    yield "each row changed", ("sites", "import", write_csv(bench, "sites.csv", changed))


# Files of pages


def json_array(bench: Bench, count: int) -> Steps:
    yield "import", ("import", write(bench, "pages.json", [json.dumps(pages(count), indent=2)]))


def csv_of_pages(bench: Bench, count: int) -> Steps:
    yield "import", ("import", write_csv(bench, "pages.csv", pages(count)))


def workbook_of_pages(bench: Bench, count: int) -> Steps:
    yield "import", ("import", write_xlsx(bench, "pages.xlsx", pages(count)))


def warc(bench: Bench, count: int) -> Steps:
    path = bench.folder / "pages.warc.gz"
    with path.open("wb") as file:
        writer = WARCWriter(file)
        for page in pages(count):
            record = writer.create_warc_record(
                page["url"],
                "response",
                payload=io.BytesIO(html(f"<p>{page['text']}").encode()),
                http_headers=StatusAndHeaders(
                    "200 OK", [("Content-Type", "text/html")], protocol="HTTP/1.1"
                ),
            )
            writer.write_record(record)
    yield "import", ("import", path)


# What trainers and editors keep


def label_file(bench: Bench, count: int) -> Steps:
    fill_index(bench, topics=20)
    rows = [
        {"url": page_url(number), "relevant": "yes", "topics": f"thema{number % 20}"}
        for number in range(count)
    ]
    yield "labels import", ("labels", "import", write_csv(bench, "labels.csv", rows))
    yield "labels export", ("labels", "export", "exported.csv")
    yield "import of that", ("labels", "import", "exported.csv")


def dictionary(bench: Bench, count: int) -> Steps:
    fill_index(bench, topics=20)
    rows = [
        {"word": word, "class": f"thema{number % 20}"}
        for number, word in enumerate(vocabulary()[:count])
    ]
    path = write_csv(bench, "terms.csv", rows)
    yield "dictionary import", ("dictionary", "import", "terms", path, "--language", "de")
    yield "dictionary show", ("dictionary", "show", "terms", "--merged")
    yield "train", ("train", "model", "--dictionary", "terms", "--base", "none", "--words-only")


def blacklist(bench: Bench, count: int) -> Steps:
    fill_index(bench, topics=20)
    path = write(bench, "words.txt", vocabulary()[-count:])
    yield "blacklist add", ("blacklist", "add", "--file", path)
    yield "dictionary build", ("dictionary", "build", "terms")


def synonym_file(bench: Bench, count: int) -> Steps:
    fill_index(bench)
    words = vocabulary()
    rules = [f"{words[number]}, {words[-number - 1]}" for number in range(count)]
    yield "synonyms import", ("synonyms", "import", write(bench, "synonyms.txt", rules))
    yield "search", ("search", *words[:3])


def many_topics(bench: Bench, count: int) -> Steps:
    fill_index(bench, topics=count)
    yield "topics list", ("topics", "list")
    yield "train", ("train", "model", "--base", "none", "--words-only")
    yield "search", ("search", vocabulary()[0], "--topic", "thema0")


def many_sets(bench: Bench, count: int) -> Steps:
    fill_index(bench)
    space = pagesieve.Workspace(bench.folder)
    for number in range(count):
        rule = SetRule((f"/bereich{number}/",))
        page_set = space.sets.add(space.index_name, f"set{number}", rule)
        space.labels().label_set(page_set, Label(relevant=number % 2 == 0))

    yield "label", ("label", "set0", "--irrelevant")
    yield "sets list", ("sets", "list")
    yield "labels conflicts", ("labels", "conflicts")
    yield "labels export", ("labels", "export", "labels.csv")
    yield "train", ("train", "model", "--base", "none", "--words-only")


def long_query(bench: Bench, count: int) -> Steps:
    fill_index(bench)
    bench("encode")
    words = vocabulary()
    compounds = [words[number] + words[number + count] for number in range(count)]
    yield "search", ("search", *words[:count])
    yield "of unknown compounds", ("search", *compounds)


# Each usual size is that of a large real case, such as a state's portal with 300 sites.
CASES = {
    "text": Case(page_with_text, 1000, "paragraphs on a page"),
    "links": Case(page_with_links, 2000, "links on a page"),
    "nesting": Case(nested_page, 30, "levels of nesting"),
    "sitemap": Case(sitemap, 5000, "URLs in a sitemap"),
    "robots": Case(robots_txt, 400, "rules in robots.txt"),
    "feed": Case(feed, 100, "entries in a feed"),
    "seeds": Case(seed_list, 300, "seeds"),
    "nutch": Case(nutch_filter, 300, "Nutch seeds, with a rule each"),
    "ingrid": Case(ingrid_lists, 300, "lines in each InGrid list"),
    "sheet": Case(site_sheet, 300, "sites in a sheet"),
    "json": Case(json_array, 1000, "pages in a JSON array"),
    "csv": Case(csv_of_pages, 1000, "pages in CSV"),
    "workbook": Case(workbook_of_pages, 1000, "pages in XLSX"),
    "warc": Case(warc, 1000, "pages in WARC"),
    "labels": Case(label_file, 5000, "labels"),
    "dictionary": Case(dictionary, 2000, "terms in a dictionary"),
    "blacklist": Case(blacklist, 500, "blocked words"),
    "synonyms": Case(synonym_file, 1000, "rules for synonyms"),
    "topics": Case(many_topics, 20, "topics"),
    "sets": Case(many_sets, 50, "labelled sets"),
    "query": Case(long_query, 4, "words in a search"),
}


def run_case(shared: Bench, case: Case, scale: int) -> dict[str, str]:
    """Measure each step of a case in a new workspace."""
    with own_workspace(shared, "large") as bench:
        bench("models", "use", "starter-words")
        steps = case.steps(bench, case.usual * scale)
        return {name: measure(bench, command) for name, command in steps}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cases", nargs="*", default=list(CASES), help=f"any of {', '.join(CASES)}")
    parser.add_argument("--workspace", type=Path, help="use the Solr of this workspace")
    asked = parser.parse_args()

    print("| input | command | s | CPU s | peak MB | ten times: s | CPU s | peak MB |")
    print("|---|---|---|---|---|---|---|---|")
    with workspace(asked.workspace) as shared:
        for name in asked.cases:
            case = CASES[name]
            usual, large = (run_case(shared, case, scale) for scale in SCALES)
            for step in usual:
                row = f"| {case.usual:,} {case.unit} | {step} | {usual[step]} | {large[step]} |"
                print(row, flush=True)


if __name__ == "__main__":
    main()
