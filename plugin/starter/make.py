"""Makes the bundled models with pagesieve's own commands. docs/measurements.md credits the data.

usage: python -m pagesieve.plugin.starter.make DATA, the folder that holds de/train and de/web
"""

import argparse
import gzip
import json
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from pagesieve.plugin.model import Model
from pagesieve.plugin.page import Page
from pagesieve.plugin.starter import STARTER, STARTER_WORDS
from pagesieve.plugin.starter.written_pages import PAGES, VECTORS, written_pages
from pagesieve.plugin.text.encoder import encode
from pagesieve.plugin.text.passages import opening_of

TOWN_LABELS = Path(__file__).with_name("town-labels.jsonl")
"""Model-made labels for some pages of berlin-unlabelled, by URL."""
_PROGRAM = Path(sys.executable).with_name("pagesieve")


def training_files(data: Path, scratch: Path) -> list[Path]:
    """List the files of labelled pages. One of them is put together in `scratch`."""
    labels = {}
    for line in TOWN_LABELS.read_bytes().splitlines():
        label = json.loads(line)
        labels[label["url"]] = label

    town_pages = scratch / "town-pages.jsonl"
    unlabelled = data / "de/web/berlin-unlabelled.jsonl.gz"
    with gzip.open(unlabelled) as lines, town_pages.open("w") as out:
        for line in lines:
            page = json.loads(line)
            if page["url"] in labels:
                print(json.dumps(page | labels[page["url"]]), file=out)

    documents = sorted(data.glob("de/train/*.jsonl.gz"))
    return [*documents, data / "de/web/berlin-train.jsonl.gz", town_pages, PAGES]


def make_starter(data: Path, workspace: Path) -> None:
    """Train on all the files, with the default options."""

    def pagesieve(*arguments: str | Path) -> None:
        subprocess.run([_PROGRAM, *arguments], cwd=workspace, check=True)

    try:
        pagesieve("import", *training_files(data, workspace), "--model", "starter-words")
        pagesieve("train", "new", "--base", "none")
        pagesieve("models", "export", "new", STARTER)
    finally:
        pagesieve("solr", "stop")


def make_starter_words() -> None:
    """Take the meaning out of the starter, and with it the figures, which no longer hold."""
    starter = Model.load(STARTER)
    made = msgspec.structs.replace(starter.made, words_only=True, validation=None)
    replace(starter.words_alone(), made=made).save(STARTER_WORDS)


def make_written_vectors() -> None:
    pages = [Page(title=page.title, text=page.text).prepared() for page in written_pages()]
    np.save(VECTORS, encode([opening_of(page) for page in pages]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data.resolve()

    with tempfile.TemporaryDirectory() as workspace:
        make_starter(data, Path(workspace))
    make_starter_words()
    make_written_vectors()


if __name__ == "__main__":
    main()
