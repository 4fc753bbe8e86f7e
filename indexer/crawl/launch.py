"""Starts the crawl's own process, as Scrapy's reactor cannot run twice in one."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from pagesieve.indexer.crawl.plan import CrawlPlan, CrawlSummary
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.progress import Progress


def run_crawl(plan: CrawlPlan, log: Path, progress: Callable[[Progress], None]) -> CrawlSummary:
    """Run a crawl, relay its progress, and return its summary or raise its error."""
    with crawl_process(log) as (to_crawl, from_crawl):
        pickle.dump(plan, to_crawl)
        to_crawl.flush()

        with suppress(EOFError):
            while True:
                message = pickle.load(from_crawl)
                if isinstance(message, Progress):
                    progress(message)
                elif isinstance(message, CrawlSummary):
                    return message
                else:
                    raise message

    raise PagesieveError("The crawl ended unexpectedly. {log} may say why.", log=log)


@contextmanager
def crawl_process(log: Path) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """Start the process, and give its standard input and output.

    It ends when its standard input closes, so it never outlives this process.
    """
    with (
        log.open("wb") as log_file,
        subprocess.Popen(
            [sys.executable, "-P", "-m", "pagesieve.indexer.crawl.process"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log_file,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,
        ) as child,
    ):
        assert child.stdin and child.stdout
        yield child.stdin, child.stdout
