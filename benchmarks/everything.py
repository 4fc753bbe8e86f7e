"""Times every command, API function and route on a small index and on one 100 times as large.

Pages, search words and files are drawn by --seed, which is new at each run unless it is given.
"""

import random
import re
import shutil
import sys
import tarfile
from pathlib import Path

import shell_scenarios as shell
import web_scenarios as web
from bench import arguments, read_lines, workspace
from shell_scenarios import Inputs, filling
from stopwatch import COMMANDS, FUNCTIONS, ROUTES, Stopwatch

import pagesieve
from pagesieve.app.demo.site import serve_town

_ONCE = [shell.starting, shell.without_index]
_SHELL = [
    shell.reading,
    shell.crawling,
    shell.copying,
    shell.editing,
    shell.labelling,
    shell.dictionaries,
    shell.models,
    shell.training,
    shell.accounts,
]
_WEB = [web.web_reading, web.web_members, web.web_editors, web.web_operators, web.web_trainers]
PARTS = {part.__name__: part for part in [filling, *_ONCE, *_SHELL, *_WEB]}


def draw(data: Path, size: int, seed: int, town: str) -> Inputs:
    # A kept index needs the same pages at each run. The small one holds the first of the large
    # one's.
    pages, chance = read_lines(data.glob("de/train/*.gz")), random.Random(seed)
    random.Random(0).shuffle(pages)
    asked = chance.sample([page for page in pages[:400] if page["relevant"] is not None], 20)
    words = chance.sample(
        re.findall(r"\b[A-Z][a-z]{5,}\b", " ".join(page["text"] for page in asked)), 8
    )
    with tarfile.open(data / "html/pages.tar.xz") as archive:
        html = archive.extractfile(
            chance.choice([entry for entry in archive if entry.name.endswith(".html")])
        )
        assert html
        pdf = chance.choice(sorted(data.glob("formats/pdf/*.pdf")))
        return Inputs(pages[:size], [page["url"] for page in asked], words, html.read(), pdf, town)


def measure(folder: Path, solr: str, given: Inputs, parts: list[str]) -> Stopwatch:
    watch = Stopwatch(folder)
    watch.write_settings(solr, given.town)
    home = folder / ".pagesieve"
    filled = folder / "filled"
    if parts and not filled.exists():
        parts = ["filling", *parts]

    for name in dict.fromkeys(parts):
        print(f"{folder.name}: {name}", file=sys.stderr, flush=True)
        shutil.rmtree(home, ignore_errors=True)
        if name == "filling":
            shutil.rmtree(filled, ignore_errors=True)
            filling(watch, given)
            shutil.copytree(home, filled)
            continue
        shutil.copytree(filled, home)
        try:
            PARTS[name](watch, given)
        except (LookupError, pagesieve.PagesieveError) as error:
            watch.fail(f"{name}: {error!r}")
    return watch


def show(small: Stopwatch, large: Stopwatch) -> None:
    """What needs no index was run only once."""
    print("| item | small, s | large, s | ratio | own CPU, s |\n|---|--:|--:|--:|--:|")
    for name, last in sorted((small.times | large.times).items(), key=lambda item: -item[1].wall):
        first, second = small.times.get(name), large.times.get(name)
        cells = [f"{x.wall:.3f}" if x else "" for x in (first, second)]
        ratio = f"{second.wall / first.wall:.1f}" if first and second else ""
        print(f"| `{name}` | {' | '.join(cells)} | {ratio} | {last.cpu:.2f} |")


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument(
        "--only", nargs="+", choices=PARTS, default=list(PARTS), help="run only these parts"
    )
    parser.add_argument(
        "--pages", type=int, nargs=2, default=[400, 40_000], metavar=("SMALL", "LARGE")
    )
    parser.add_argument("--seed", type=int, default=random.randrange(10_000))
    asked = parser.parse_args()
    with workspace(asked.workspace) as bench, serve_town() as town:
        solr, watches = bench.solr_url(), list[Stopwatch]()
        for size in asked.pages:
            given = draw(asked.shared / "data", size, asked.seed, town)
            parts = [name for name in asked.only if not (watches and PARTS[name] in _ONCE)]
            watches.append(measure(bench.folder / f"everything-{size}", solr, given, parts))
    print(f"Seed {asked.seed}.\n")
    show(*watches)
    failures = [failure for watch in watches for failure in watch.failures]
    if asked.only == list(PARTS):
        untimed = (COMMANDS | FUNCTIONS | ROUTES) - {
            name.partition(", ")[0] for name in watches[0].times
        }
        failures += [f"Not timed: {name}" for name in sorted(untimed)]
    sys.exit("\n".join(failures) or 0)
