"""What the benchmarks share: their arguments, and running pagesieve's commands in a scratch
workspace.
"""

import argparse
import compileall
import gzip
import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

import pagesieve

PROGRAM = Path(sys.executable).with_name("pagesieve")
Line = dict[str, Any]
RUNS = 3
"""A ratio of times is the median of so many runs, in each of which both sides take a turn."""


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "shared", type=lambda text: Path(text).absolute(), help="the folder with data/ and peers/"
    )
    parser.add_argument(
        "--workspace", type=Path, help="keep the workspace here, and reuse its indexes"
    )
    return parser


def read_lines(paths: Iterable[Path]) -> list[Line]:
    return [
        json.loads(line)
        for path in sorted(paths)
        for line in gzip.decompress(path.read_bytes()).splitlines()
    ]


def timed(*command: object, cwd: Path | None = None) -> tuple[float, str]:
    """Wall seconds and output of a whole command."""
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))[:200]} failed:\n{done.stderr[-2000:]}")
    return time.perf_counter() - start, done.stdout


def show_ratio(name: str, ours: Sequence[float], yardstick: Sequence[float]) -> None:
    """Print how many times as fast we were: the median of the runs, and each run's seconds."""
    runs = list(zip(ours, yardstick, strict=True))
    ratio = statistics.median(other / own for own, other in runs)
    seconds = ", ".join(f"{own:.1f} against {other:.1f}" for own, other in runs)
    print(f"{name}: {ratio:.1f} times as fast (seconds: {seconds})", flush=True)


def compile_pagesieve() -> None:
    """Compile a clone's bytecode, as pip does for an installed wheel."""
    for part in Path(pagesieve.__file__).parent.iterdir():
        if part.is_dir():
            compileall.compile_dir(part, quiet=1)


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.seconds, self.megabytes = 0.0, 0

    def __call__(self, *command: object) -> list[Line]:
        """Run a pagesieve command.

        Then `seconds` is its wall time, and `megabytes` the peak of all its processes.
        """
        done, self.megabytes = threading.Event(), 0
        watcher = threading.Thread(target=self._watch_memory, args=[done], daemon=True)
        watcher.start()
        self.seconds, output = timed(PROGRAM, *command, "--json", cwd=self.folder)
        done.set()
        watcher.join()
        return [json.loads(line) for line in output.split("\n") if line]

    def solr_url(self) -> str:
        """Start Solr and return its URL. Other programs find its password through NETRC."""
        (status,) = self("solr", "start")
        if status["password"]:
            netrc = self.folder / "netrc"
            netrc.touch(0o600)
            login = f"login {status['user']} password {status['password']}"
            netrc.write_text(f"machine 127.0.0.1 {login}")
            os.environ["NETRC"] = str(netrc)
        return str(status["url"])

    def _watch_memory(self, done: threading.Event) -> None:
        while not done.wait(0.5):
            with suppress(psutil.Error):
                commands = [
                    child
                    for child in psutil.Process().children()
                    if str(PROGRAM) in child.cmdline()
                ]
                processes = commands + [
                    below for child in commands for below in child.children(recursive=True)
                ]
                self.megabytes = max(
                    self.megabytes, sum(process.memory_info().rss for process in processes) >> 20
                )

    def write(self, lines: Iterable[Line]) -> Path:
        path = self.folder / "pages.jsonl"
        with path.open("w") as file:
            file.writelines(json.dumps(line) + "\n" for line in lines)
        return path

    def fill(self, index: str, *files: Path) -> None:
        if not self("solr", "start", "--index", index)[0]["indexes"][index]:
            self("import", *files, "--index", index)

    def train(self, name: str, *options: object) -> Line:
        (self.folder / ".pagesieve" / "models" / f"{name}.model").unlink(missing_ok=True)
        return self("train", name, *options)[0]

    def add_set(self, index: str, name: str, *rule: str) -> None:
        if name not in {found["name"] for found in self("sets", "list", "--index", index)}:
            self("sets", "add", name, *rule, "--index", index)

    def classify(self, model: str, lines: Iterable[Line]) -> list[Line]:
        return self("classify", self.write(lines), "--model", model, "--words", 0)


def plain_model(bench: Bench, shared: Path) -> Path:
    if not (model := bench.folder / "plain.pickle").exists():
        timed(
            sys.executable,
            shared / "peers/plain.py",
            "train",
            model,
            *shared.glob("data/de/train/*.gz"),
        )
    return model


@contextmanager
def workspace(kept: Path | None) -> Iterator[Bench]:
    compile_pagesieve()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench((kept or Path(scratch)).absolute())
        bench.folder.mkdir(exist_ok=True)
        try:
            yield bench
        finally:
            if not kept:
                bench("solr", "stop")


@contextmanager
def own_workspace(bench: Bench, name: str) -> Iterator[Bench]:
    """Give a workspace with labels, vectors and an index of its own, on the benchmark's Solr."""
    with tempfile.TemporaryDirectory() as folder:
        settings = f'solr = "{bench.solr_url()}"\nindex = "{name}-{time.time_ns()}"\n'
        Path(folder, "pagesieve.toml").write_text(settings)
        own = Bench(Path(folder))
        own("solr", "start")
        yield own


def run_trials(
    description: str | None, trials: Mapping[str, Callable[[Bench, Path], None]]
) -> None:
    """Those that the command line names, by default all. Each gets the shared folder."""
    parser = arguments(description)
    parser.add_argument(
        "trials", nargs="*", default=list(trials), help=f"any of {', '.join(trials)}"
    )
    asked = parser.parse_args()
    with workspace(asked.workspace) as bench:
        for trial in asked.trials:
            trials[trial](bench, asked.shared)
