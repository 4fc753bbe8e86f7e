"""The starter's recipe on real web pages, and what corrections, a sentence and passages achieve.

All of it runs through pagesieve's own commands.
docs/measurements.md has the results.
"""

import json
import random
import shutil
import tarfile
from pathlib import Path
from urllib.parse import unquote

import numpy as np
from bench import Bench, Line, own_workspace, read_lines, run_trials
from quality import calibration_error, f1, relevance, report, topics

from pagesieve.plugin.starter.make import training_files

SUBJECTS = {
    "Sport": "Sport, Sportvereine, Wettkämpfe und Sportanlagen",
    "Verkehr": "Straßenverkehr, Radverkehr, Baustellen und Sperrungen",
    "Gesundheit": "Gesundheit, Krankheiten, Impfungen und medizinische Versorgung",
    "Kultur": "Kultur: Ausstellungen, Konzerte, Theater und Lesungen",
    "Bildung": "Bildung: Schulen, Unterricht und Kurse der Volkshochschule",
}
"""Editors' tags, each with a sentence. None of them helped to choose a constant."""
LABELS = 60
ROUNDS = 3
LEAST_TEST_PAGES = 20


def print_shares(name: str, truth: np.ndarray, found: np.ndarray) -> None:
    right = (truth & found).sum()
    precision = right / max(found.sum(), 1)
    recall = right / max(truth.sum(), 1)
    print(f"{name}: F1 {f1(truth, found):.3f}, precision {precision:.3f}, recall {recall:.3f}")


def print_quality(name: str, pages: list[Line], verdicts: list[Line]) -> None:
    """Print relevance, topics on the pages that have any and on all, and each frequent topic."""
    print_shares(f"{name}, relevance", *relevance(pages, verdicts))
    report("relevance", [relevance(pages, verdicts)])
    print(f"{name}, calibration error: {calibration_error(pages, verdicts):.3f}")

    names = sorted({topic for line in pages + verdicts for topic in line["topics"] or ()})
    truth, found = topics(pages, verdicts, names, with_topic=True)
    print_shares(f"{name}, topics of pages with a topic", truth, found)
    all_truth, all_found = topics(pages, verdicts, names)
    print_shares(f"{name}, topics of all pages", all_truth, all_found)
    for column in np.flatnonzero(truth.sum(axis=0) >= LEAST_TEST_PAGES):
        among_those = f1(truth[:, column], found[:, column])
        among_all = f1(all_truth[:, column], all_found[:, column])
        count = truth[:, column].sum()
        print(f"  {names[column]} ({count}): {among_those:.2f}; {among_all:.2f} of all", flush=True)


def town_sample(shared: Path) -> list[Line]:
    return read_lines([shared / "data/de/web/berlin-sample.jsonl.gz"])


def without_district(bench: Bench, shared: Path, site: str) -> str:
    """Train by the starter's recipe without one district, unless a kept workspace has that."""
    bench.fill("pages", *training_files(shared / "data", bench.folder))
    name = f"not-{site}"
    if not (bench.folder / f".pagesieve/models/{name}.model").exists():
        bench.add_set("pages", name, "--not-site", site)
        bench.train(name, "--set", name, "--base", "none")
    return name


def towns(bench: Bench, shared: Path) -> None:
    sample = town_sample(shared)
    pages: list[Line] = []
    verdicts: list[Line] = []
    for site in sorted({page["site"] for page in sample}):
        unseen = [page for page in sample if page["site"] == site]
        pages += unseen
        verdicts += bench.classify(without_district(bench, shared, site), unseen)
    print_quality("each district left out", pages, verdicts)
    print_quality("starter-words", sample, bench.classify("starter-words", sample))


def web_pages(bench: Bench, shared: Path) -> list[Line]:
    """Read the labelled pages of the open web, as HTML."""
    lines = (shared / "data/html/relevance.jsonl").read_bytes().splitlines()
    labels = {label.pop("file"): label for label in map(json.loads, lines)}
    folder = bench.folder / "html"
    folder.mkdir(exist_ok=True)
    with tarfile.open(shared / "data/html/pages.tar.xz") as archive:
        for member in archive:
            name = Path(member.name).name
            if name in labels:
                (folder / name).write_bytes(archive.extractfile(member).read())

    bench("import", folder, "--index", "web", "--model", "starter-words")
    pages = []
    for page in bench("export", "--index", "web"):
        name = unquote(Path(page["url"]).name)
        address = {"url": f"https://web.example/{len(pages)}", "site": "web"}
        pages.append(page | labels[name] | address)
    return pages


def open_web(bench: Bench, shared: Path) -> None:
    pages = web_pages(bench, shared)
    for model in ("starter", "starter-words"):
        verdicts = bench.classify(model, pages)
        print_quality(f"{model} on {len(pages)} pages", pages, verdicts)
    by_passage = [
        page["relevant"]
        for page, verdict in zip(pages, bench.classify("starter", pages), strict=True)
        if verdict["passage"]
    ]
    print(f"the labels of those that are found by a passage: {by_passage}", flush=True)


def ten_parts(bench: Bench, shared: Path) -> None:
    """Each document is made of pages of one district, and judged by the model without that."""
    sample = town_sample(shared)
    chance = random.Random(0)
    relevant = [page for page in sample if page["relevant"]]
    found: dict[tuple[str, bool], list[bool]] = {}
    for site in sorted({page["site"] for page in relevant}):
        harmless = [page for page in sample if page["site"] == site and page["relevant"] is False]
        documents = {}
        for number, page in enumerate(page for page in relevant if page["site"] == site):
            without = chance.sample(harmless, 10)
            with_one = chance.sample([page, *chance.sample(harmless, 9)], 10)
            for style in ("minutes", "plain"):
                documents[style, True, number] = as_document(with_one, style)
                documents[style, False, number] = as_document(without, style)

        verdicts = bench.classify(without_district(bench, shared, site), documents.values())
        for (style, has_one, _), verdict in zip(documents, verdicts, strict=True):
            found.setdefault((style, has_one), []).append(bool(verdict["relevant"]))

    for (style, has_one), answers in found.items():
        kind = "one relevant part" if has_one else "none"
        print(f"{style}, {kind}: {np.mean(answers):.2f} of {len(answers)} found", flush=True)


def as_document(pages: list[Line], style: str) -> Line:
    """Join pages as numbered items of minutes, or with nothing that marks them."""
    if style == "plain":
        text = "\n".join(f"{page['title']}\n{page['text']}" for page in pages)
        return {"url": "https://town.example/plain", "title": "Mitteilungen", "text": text}
    items = [f"TOP {n}: {page['title']}\n{page['text']}" for n, page in enumerate(pages, 1)]
    return {"url": "https://town.example/rat", "title": "Niederschrift", "text": "\n".join(items)}


def errors(bench: Bench, model: str, pages: list[Line]) -> int:
    truth, found = relevance(pages, bench.classify(model, pages))
    return int((truth != found).sum())


def corrected(bench: Bench, name: str, pages: list[Line], base: Path) -> tuple[int, int, int]:
    """Label what review asks about. Count all errors, then those on the rest before and after."""
    rest = {page["url"]: page for page in pages if page["relevant"] is not None}
    with own_workspace(bench, name) as own:
        own("models", "import", base, "base")
        own("models", "use", "base")
        unlabelled = [page | {"relevant": None, "topics": None} for page in rest.values()]
        own("import", own.write(unlabelled))
        at_first = errors(own, "base", list(rest.values()))

        for _ in range(ROUNDS):
            items = own("review", "--limit", LABELS // ROUNDS)
            asked = [rest.pop(item["url"]) for item in items if item["kind"] == "unlabelled"]
            own("import", own.write(page | {"topics": None} for page in asked))
        own.train("new")
        remaining = list(rest.values())
        return at_first, errors(own, "base", remaining), errors(own, "new", remaining)


def corrections(bench: Bench, shared: Path) -> None:
    """Five sites that the model has never seen, the last with a model that knows no town."""
    starter = Path(bench("models", "export", "starter", bench.folder / "starter.model")[0]["file"])
    tests = read_lines(shared.glob("data/de/test/*.gz"))
    sites = {
        site: ([page for page in tests if page["site"] == site], starter)
        for site in ("admin.ch", "foerderdatenbank", "tenders")
    }
    sites["web"] = (web_pages(bench, shared), starter)

    bench.fill("pages", *training_files(shared / "data", bench.folder))
    documents = ["bundestag", "law", "leika", "municipal-open-data", "swiss-open-data"]
    bench.add_set("pages", "documents", *(word for site in documents for word in ("--site", site)))
    bench.train("documents", "--set", "documents", "--base", "none")
    no_town = shutil.copy(bench.folder / ".pagesieve/models/documents.model", bench.folder)
    sites["berlin"] = (town_sample(shared), Path(no_town))

    results = []
    for name, (pages, base) in sites.items():
        results.append(corrected(bench, name.replace(".", "-"), pages, base))
        print(f"{name}: errors of all, and of the rest before and after: {results[-1]}", flush=True)
    at_first, before, after = np.array(results).T
    print(f"mean share that is left of all errors: {np.mean(after / at_first.clip(1)):.2f}")
    has_any = before > 0
    print(f"of those on the rest: {np.mean(after[has_any] / before[has_any]):.2f}", flush=True)


def described(bench: Bench, shared: Path) -> None:
    source = shared / "data/de/web/berlin-unlabelled.jsonl.gz"
    tags = {page["url"]: page["publisher_labels"] for page in read_lines([source])}
    bench.fill("unlabelled", source)
    bench("encode", "--index", "unlabelled")

    shares = []
    for tag, sentence in SUBJECTS.items():
        bench.train(tag, "--describe", sentence, "--index", "unlabelled")
        verdicts = bench("classify", source, "--model", tag, "--words", 0)
        best = sorted(verdicts, key=lambda verdict: -(verdict["relevance"] or 0))[:50]
        shares.append(np.mean([tag in tags[verdict["url"]] for verdict in best]))
        truth = np.array([tag in tags[verdict["url"]] for verdict in verdicts])
        found = np.array([bool(verdict["relevant"]) for verdict in verdicts])
        print_shares(f"{tag}: {shares[-1]:.2f} of the best 50; at its threshold", truth, found)
    print(f"mean of the best 50: {np.mean(shares):.3f}", flush=True)


if __name__ == "__main__":
    trials = {
        "towns": towns,
        "open-web": open_web,
        "ten-parts": ten_parts,
        "corrections": corrections,
        "described": described,
    }
    run_trials(__doc__, trials)
