"""Finds Solr and Java in the user's cache, and has them downloaded the first time."""

import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.messages import Message
from pagesieve.plugin.user_cache import user_cache

JAVA_VERSION = "21"


@dataclass(frozen=True)
class Installation:
    """Where one version of Solr and its Java are kept. Each folder appears whole or not at all."""

    cache: Path
    version: str

    @property
    def java_prefix(self) -> Path:
        return self.cache / f"java-{JAVA_VERSION}"

    @property
    def java(self) -> Path:
        return self.java_prefix / "lib" / "jvm" / "bin" / "java"

    @property
    def solr(self) -> Path:
        return self.cache / f"solr-{self.version}"

    @property
    def has_java(self) -> bool:
        return self.java.is_file()

    @property
    def has_solr(self) -> bool:
        return (self.solr / "server" / "start.jar").is_file()

    @property
    def is_complete(self) -> bool:
        return self.has_java and self.has_solr


def install(version: str) -> Installation:
    """Return this version of Solr, downloading whatever the cache lacks."""
    if not re.fullmatch(r"\d+\.\d+\.\d+", version):
        raise PagesieveError(
            "{version!r} is not a Solr version. Give all three numbers, as in 9.10.1.",
            version=version,
        )

    installation = Installation(user_cache(), version)
    if not installation.is_complete:
        _download(installation)
    return installation


def _download(installation: Installation) -> None:
    """Run the download, show its progress, and raise if it leaves anything missing."""
    failure = Message(
        "The download of Solr {version} was cut short. Run the command again.",
        version=installation.version,
    )
    with _start_download(installation) as child, _progress(installation) as show:
        assert child.stdout
        for line in child.stdout:
            if not line.startswith(b"{"):
                continue
            match json.loads(line):
                case {"done": done, "total": total}:
                    show(done, total)
                case {"error": message_id, "arguments": arguments}:
                    failure = Message(message_id, **arguments)

    if not installation.is_complete:
        raise PagesieveError(failure)


def _start_download(installation: Installation) -> subprocess.Popen[bytes]:
    """Start download.py in a process of its own.

    rattler's threads can crash an interpreter as it exits, and the caller may be inside an event
    loop.
    """
    command = [
        sys.executable,
        "-P",  # Keeps the workspace's files from shadowing modules.
        "-m",
        "pagesieve.store.local_solr.download",
        str(installation.cache),
        installation.version,
    ]
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )


@contextmanager
def _progress(installation: Installation) -> Iterator[Callable[[int, int], None]]:
    """Yield a function that shows the bytes downloaded. Nothing shows before its first call."""
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

    bar = Progress(
        BarColumn(),
        DownloadColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )

    def show(done: int, total: int) -> None:
        if not bar.task_ids:
            print(
                f"Installing Solr {installation.version} into {installation.cache}"
                f" (once, a download of {total / 1e6:.0f} MB).",
                file=sys.stderr,
                flush=True,
            )
            bar.add_task("", total=total)
            if sys.stderr.isatty():
                bar.start()
        bar.update(bar.task_ids[0], completed=done)

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()
