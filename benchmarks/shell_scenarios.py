"""What everything.py times on the command line and in Python."""

import json
import statistics
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bench import PROGRAM, Line, timed
from stopwatch import Stopwatch

import pagesieve


@dataclass(frozen=True)
class Inputs:
    """The `pages` of the index, and what is asked of it. `urls` are of labelled pages."""

    pages: list[Line]
    urls: list[str]
    words: list[str]
    html: bytes
    pdf: Path
    town: str


def filling(watch: Stopwatch, given: Inputs) -> None:
    """Makes what all other parts start from."""
    run, source = watch.command, watch.folder / "pages.jsonl"
    source.write_text("".join(json.dumps(page) + "\n" for page in given.pages))
    empty(watch)
    run("import", source)
    run("sets add laws --site law")
    run("sets add services --site leika")
    run("label services --irrelevant")
    run("dictionary build words")
    run("train own")
    # Only this model has pages left to be tested on.
    run("train laws --set laws --base none", note="one set")
    run("rescore --model own")
    run("jobs")
    with watch.timing("watch()", note="its first round"):
        pagesieve.watch(pagesieve.Workspace(watch.folder, progress=_stop_after_a_round))
    run("users add admin")
    run("sample draw check --model laws --site bundestag --size 20")


def _stop_after_a_round(progress: pagesieve.Progress) -> None:
    if progress.step.startswith("Watching,"):
        raise KeyboardInterrupt


def empty(watch: Stopwatch, name: str | None = None) -> None:
    index = pagesieve.Workspace(watch.folder).index(name, create=True)
    for keys in list(index.page_keys()):
        index.delete([page for page, _ in keys])
    index.commit()


def starting(watch: Stopwatch, given: Inputs) -> None:
    """Prints each command's time as a share of that for importing scikit-learn: medians of five
    turns.
    """
    files = {
        "page.html": given.html,
        "page.txt": given.pages[0]["text"].encode(),
        "page.pdf": given.pdf.read_bytes(),
    }
    commands: dict[str, list[object]] = {
        "import sklearn.svm": [sys.executable, "-c", "import sklearn.svm"]
    }
    commands |= {
        line: [PROGRAM, *line.split()]
        for line in ["--help", *(f"classify {name}" for name in files)]
    }
    for name, content in files.items():
        (watch.folder / name).write_bytes(content)
    turns = [
        [timed(*command, cwd=watch.folder)[0] for command in commands.values()] for _ in range(5)
    ]
    seconds = [statistics.median(taken) for taken in zip(*turns, strict=True)]
    for name, taken in zip(commands, seconds, strict=True):
        print(f"{name}: {taken:.2f} s, {taken / seconds[0]:.2f}", flush=True)


def without_index(watch: Stopwatch, given: Inputs) -> None:
    (file := watch.folder / "page.html").write_bytes(given.html)
    watch.command("classify", file)
    watch.call("classify_page", html=given.html.decode(errors="replace"))
    fresh = Stopwatch(watch.folder / ".pagesieve" / "fresh")
    fresh.folder.mkdir()
    fresh.times, fresh.failures = watch.times, watch.failures
    fresh.environment.pop("PAGESIEVE_SOLR", None)
    try:
        fresh.command("solr start")
        fresh.command("demo --no-serve")
    finally:
        fresh.command("solr stop")


def reading(watch: Stopwatch, given: Inputs) -> None:
    for line in (
        "overview",
        "solr status",
        "solr check",
        "solr setup",
        "solr upgrade",
        "solr take-over",
        "export",
        "labels conflicts",
        "sets list",
        "metrics",
    ):
        watch.command(line)
    watch.command("search", given.words[0])
    watch.command("why", given.urls[0])
    watch.call("count_labels")
    watch.call("metric_samples")


def crawling(watch: Stopwatch, given: Inputs) -> None:
    run = watch.command
    run("sites add town", given.town)
    run("sites set town --provider Town")
    run("sites export sites.csv")
    run("sites list")
    watch.call("edit_site", "town", [given.town], exclude=["/kultur/"])
    run("crawl town --delay 0")
    run("sites status")
    run("sites render town --off")
    run("remove town")
    run("remove town --undo")
    run("sites remove town")
    (seeds := watch.folder / "seeds.txt").write_text(given.town)
    run("sites import", seeds)


def copying(watch: Stopwatch, given: Inputs) -> None:
    source = pagesieve.Workspace(watch.folder).index_name
    empty(watch, f"{source}-copy")
    watch.command(f"solr copy {source} --index {source}-copy")

    with tempfile.TemporaryDirectory() as folder:
        watch.command("backup", saved := Path(folder, "backup"))
        fresh = Stopwatch(Path(folder))
        fresh.times, fresh.failures = watch.times, watch.failures
        fresh.environment.pop("PAGESIEVE_SOLR", None)
        try:
            fresh.command("restore --local", saved)
        finally:
            pagesieve.Workspace(folder).local_solr.stop()


def editing(watch: Stopwatch, given: Inputs) -> None:
    run, word = watch.command, given.words[0]
    run("synonyms add", f"{word}, Ersatzwort")
    for line in ("list", "export synonyms.txt", "remove 1", "import synonyms.txt"):
        run(f"synonyms {line}")
    run("promote add", word, *given.urls[:3])
    run("promote list")
    run("search", word, note="synonyms and promoted pages")
    run("promote remove", word)
    for line in ("list", "show", "export queries.csv"):
        run(f"statistics {line}")


def labelling(watch: Stopwatch, given: Inputs) -> None:
    run, url = watch.command, given.urls[1]
    run("sets add found --dry-run --query", given.words[1], note="search")
    watch.call("preview_set", sites=["law"])
    for line in (
        "sets show laws",
        "sets split",
        "sets rename services leika",
        "sets remove leika",
        "labels export l.csv",
        "labels import l.csv",
    ):
        run(line)
    run("label", url, "--relevant", note="page")
    run("label", url, "--clear", note="page")
    run("review --confirm", given.urls[2], note="page")
    watch.call("report_verdict", url, "admin", topics=["wasser", "boden"])
    watch.call("list_complaints")
    watch.call("dismiss_complaints", url)
    for line in (
        "list",
        "add Bees",
        "add Wasps",
        "rename bees Honey",
        "nest bees wasser",
        "merge wasps bees",
    ):
        run(f"topics {line}")
    run("topics remove bees")


def dictionaries(watch: Stopwatch, given: Inputs) -> None:
    word = given.words[2]
    for line in (
        "show words",
        "list",
        f"add-terms words {word}",
        f"remove-terms words {word}",
        "export words d.csv",
    ):
        watch.command(f"dictionary {line}")
    for line in ("dictionary import more d.csv", "dictionary remove more"):
        watch.command(line)
    for line in (f"add {word}", "list", f"remove {word}"):
        watch.command(f"blacklist {line}")


def models(watch: Stopwatch, given: Inputs) -> None:
    for line in (
        "list",
        "show own",
        "threshold own 0.7 strict",
        "export strict",
        "use starter",
        "remove strict",
    ):
        watch.command(f"models {line}")
    for line in ("models import strict.model", "sample list", "sample report check"):
        watch.command(line)
    drawn = pagesieve.report_sample(pagesieve.Workspace(watch.folder), "check").unlabelled[0]
    watch.command("sample answer check", drawn.url, "--relevant")
    watch.command("sample undo check")


def training(watch: Stopwatch, given: Inputs) -> None:
    watch.command(
        "train tree --algorithm tree --dictionary words --base none --set laws",
        note="tree on a set",
    )
    watch.command("train sport --describe", "Sportvereine und Wettkämpfe", note="a sentence")
    watch.command("models rules tree")
    watch.command("evaluate laws --report report.html")
    watch.command("compare --algorithm svm --method chi2")
    watch.command("review")
    watch.command("encode")


def accounts(watch: Stopwatch, given: Inputs) -> None:
    for line in ("add ada", "list", "role ada trainer", "password ada"):
        watch.command(f"users {line}")
    for line in (
        "tokens add ada script",
        "tokens list ada",
        "tokens remove ada script",
        "users remove ada",
    ):
        watch.command(line)
    watch.call("invite", "admin")
    with watch.timing("serve()"), suppress(KeyboardInterrupt):
        pagesieve.serve(pagesieve.Workspace(watch.folder), port=0, ready=interrupt)


def interrupt(url: str) -> None:
    raise KeyboardInterrupt
