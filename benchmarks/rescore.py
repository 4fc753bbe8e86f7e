"""Re-scoring against the stock stack, on pages made from the German documents."""

import random
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from bench import (
    RUNS,
    Bench,
    Line,
    arguments,
    plain_model,
    read_lines,
    show_ratio,
    timed,
    workspace,
)

from pagesieve.plugin.starter.make import training_files


def pages(data: Path, count: int, length: int) -> Iterator[Line]:
    """Each page joins passages from documents with the same labels, so that it has a subject."""
    alike, chance = defaultdict(list), random.Random(0)
    documents = read_lines(data.glob("de/train/*.gz"))
    for document in documents:
        alike[document["relevant"], str(document["topics"])].append(document["text"])
    for number in range(count):
        first, text = chance.choice(documents), ""
        while len(text) < length:
            passage = chance.choice(alike[first["relevant"], str(first["topics"])])
            start = chance.randrange(max(1, len(passage) - 1000))
            text += passage[start : start + 1000] + "\n"
        yield {
            "url": f"https://site{number % 50}.example/{number}",
            "title": first["title"],
            "text": text[:length],
        }


def prepare(bench: Bench, data: Path, count: int, length: int) -> str:
    """The starter model has judged the index.

    The new one has learned from all its sources but one.
    """
    index = f"pages-{count}"
    if not bench("solr", "start", "--index", index)[0]["indexes"][index]:
        bench(
            "import",
            bench.write(pages(data, count, length)),
            "--index",
            index,
            "--model",
            "starter",
        )
        print(f"import, with the very first scoring: {bench.seconds:.0f} s", flush=True)
    if "new" not in {model["name"] for model in bench("models", "list")}:
        bench.fill("pages", *training_files(data, bench.folder))
        bench.add_set("pages", "most", "--not-site", "municipal-open-data")
        bench.train("new", "--set", "most", "--base", "none")
    return index


def one_run(bench: Bench, index: str) -> dict[str, float]:
    """Time a change of the model without the cache of counts, and the change back with it."""
    bench("rescore", "--model", "starter", "--index", index)  # The index may hold other verdicts.
    shutil.rmtree(bench.folder / ".pagesieve" / "cache" / index, ignore_errors=True)

    seconds = {}
    for cache, model in (("no cache", "new"), ("cached", "starter")):
        (done,) = bench("rescore", "--model", model, "--index", index)
        seconds[cache] = bench.seconds
        print(
            f"{cache}: {bench.seconds:.1f} s, {bench.megabytes} MB; relevance changed on"
            f" {done['gained'] + done['lost']} pages, topics on {done['topics_changed']}",
            flush=True,
        )
    return seconds


def stock_run(bench: Bench, shared: Path, index: str) -> float:
    plain = [sys.executable, shared / "peers/plain.py", "rescore", plain_model(bench, shared)]
    seconds, _ = timed(*plain, f"{bench.solr_url()}/{index}")
    return seconds


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--pages", type=int, default=200_000)
    parser.add_argument("--length", type=int, default=3000, help="characters a page")
    parser.add_argument("--prepare", action="store_true", help="only fill the index")
    parser.add_argument("--no-stock", action="store_true", help="leave out the stock stack")
    asked = parser.parse_args()
    with workspace(asked.workspace) as bench:
        index = prepare(bench, asked.shared / "data", asked.pages, asked.length)
        if asked.prepare:
            sys.exit()

        # The timed runs find every vector kept, so the encoding is timed by itself.
        bench("rescore", "--model", "new", "--index", index, "--dry-run")
        print(f"a dry run that encodes what `new` lacks: {bench.seconds:.1f} s", flush=True)

        ours = []
        stock = []
        for _ in range(RUNS):
            ours.append(one_run(bench, index))
            if not asked.no_stock:
                stock.append(stock_run(bench, asked.shared, index))

        if stock:
            for cache in ("no cache", "cached"):
                show_ratio(f"{cache}, against plain.py", [run[cache] for run in ours], stock)
