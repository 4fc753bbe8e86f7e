"""Times this pagesieve and another one, such as the last release, in turns on the same pages.

Each program has its own workspaces and local Solr. A ratio is our time over the other's.

import, copy   Each run starts with a new workspace and a new Solr. We judge with starter-words,
               and the encoder is out of sight, or relevant pages would get a vector for search.
train, review  The encoder is on, and every page's vector is kept. Each run starts without caches,
               builds a dictionary as everything.py does, trains, and then asks for a review.
"""

import json
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bench import PROGRAM, arguments, timed
from everything import draw

from pagesieve.plugin.text.encoder_files import encoder_folder
from pagesieve.plugin.user_cache import user_cache

_WRITING = ("import", "copy")
_TRAINING = ("train", "review")

Seconds = dict[str, float]
"""The wall time of each trial."""


@dataclass(frozen=True)
class Runner:
    """Runs one program's commands in one workspace."""

    program: Path
    folder: Path
    cache: Path

    def __call__(self, *command: object) -> float:
        """Run a command, and return its seconds."""
        environment = ["env", "-u", "PAGESIEVE_SOLR", f"PAGESIEVE_CACHE={self.cache}"]
        seconds, _ = timed(*environment, self.program, *command, cwd=self.folder)
        return seconds

    def has_encoder(self) -> bool:
        """Tell whether the program knows of the encoder. Version 0.2.0 has only words."""
        _, usage = timed(self.program, "train", "--help")
        return "--words-only" in usage


@contextmanager
def started(program: Path, folder: Path, cache: Path) -> Iterator[Runner]:
    """Have a workspace's local Solr running meanwhile."""
    folder.mkdir(parents=True, exist_ok=True)
    run = Runner(program, folder, cache)
    try:
        run("solr", "start")
        yield run
    finally:
        run("solr", "stop")


def cache_without_encoder(folder: Path) -> Path:
    """Make a cache of links to all that the user's cache holds, but for the encoder."""
    folder.mkdir()
    for installed in user_cache().glob("*/"):
        if installed != encoder_folder():
            (folder / installed.name).symlink_to(installed)
    return folder


def time_writing(program: Path, pages: Path, cache: Path, trials: Sequence[str]) -> Seconds:
    """Import the pages into a new workspace, and copy its index."""
    with tempfile.TemporaryDirectory() as folder, started(program, Path(folder), cache) as run:
        model = ["--model", "starter-words"] if run.has_encoder() else []
        seconds = {"import": run("import", pages, *model)}
        if "copy" in trials:
            seconds["copy"] = run("solr", "copy", "pages", "--index", "copy", *model)
    return seconds


def fill(program: Path, folder: Path, pages: Path) -> None:
    """Give a workspace the pages and their vectors, unless an earlier call has."""
    done = folder / "filled"
    if done.exists():
        return
    with started(program, folder, user_cache()) as run:
        run("import", pages)
        if run.has_encoder():
            run("encode")
    done.touch()


def time_training(program: Path, folder: Path, trials: Sequence[str]) -> Seconds:
    """Train and review in a filled workspace, and put it back as it was."""
    with tempfile.TemporaryDirectory() as scratch:
        filled = Path(scratch, "filled")
        shutil.copytree(folder, filled)
        try:
            with started(program, folder, user_cache()) as run:
                run("dictionary", "build", "words")
                seconds = {"train": run("train", "own")}
                if "review" in trials:
                    seconds["review"] = run("review")
        finally:
            shutil.rmtree(folder)
            shutil.move(filled, folder)
    return seconds


def compare(
    measure: Callable[[Path], Seconds], other: Path, trials: Sequence[str], runs: int
) -> None:
    """Measure both programs in turns, and print a line for each trial."""
    ours = []
    theirs = []
    for _ in range(runs):
        theirs.append(measure(other))
        ours.append(measure(PROGRAM))
        print(f"other: {theirs[-1]}, this: {ours[-1]}", file=sys.stderr, flush=True)

    for trial in trials:
        our_seconds = statistics.median(run[trial] for run in ours)
        their_seconds = statistics.median(run[trial] for run in theirs)
        ratios = [own[trial] / their[trial] for own, their in zip(ours, theirs, strict=True)]
        each_ratio = ", ".join(f"{ratio:.2f}" for ratio in ratios)
        print(
            f"{trial}: {our_seconds:.1f} s against {their_seconds:.1f} s,"
            f" ratio {statistics.median(ratios):.2f} ({each_ratio})",
            flush=True,
        )


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("other", type=Path, help="the other pagesieve program")
    all_trials = [*_WRITING, *_TRAINING]
    parser.add_argument("--only", nargs="+", choices=all_trials, default=all_trials)
    parser.add_argument("--pages", type=int, default=40_000)
    parser.add_argument("--runs", type=int, default=3)
    asked = parser.parse_args()
    other = asked.other.absolute()

    with tempfile.TemporaryDirectory() as scratch:
        pages = Path(scratch, "pages.jsonl")
        drawn = draw(asked.shared / "data", asked.pages, seed=0, town="").pages
        pages.write_text("".join(json.dumps(page) + "\n" for page in drawn))

        writing = [trial for trial in _WRITING if trial in asked.only]
        if writing:
            cache = cache_without_encoder(Path(scratch, "cache"))
            compare(
                lambda program: time_writing(program, pages, cache, writing),
                other,
                writing,
                asked.runs,
            )

        training = [trial for trial in _TRAINING if trial in asked.only]
        if training:
            kept = (asked.workspace or Path(scratch)).absolute()
            folders = {other: kept / f"other-{asked.pages}", PROGRAM: kept / f"this-{asked.pages}"}
            for program, folder in folders.items():
                fill(program, folder, pages)
            compare(
                lambda program: time_training(program, folders[program], training),
                other,
                training,
                asked.runs,
            )


if __name__ == "__main__":
    main()
