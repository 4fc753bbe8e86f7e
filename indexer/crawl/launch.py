"""Starts the crawl's process and relays its progress. Scrapy's reactor cannot run twice in one process."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pagesieve.indexer.crawl.plan import CrawlPlan, CrawlSummary
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.workspace import Progress


def run_crawl(plan: CrawlPlan, log: Path, progress: Callable[[Progress], None]) -> CrawlSummary:
    command = [sys.executable, "-P", "-m", "pagesieve.indexer.crawl.process"]
    pipe, one_thread = subprocess.PIPE, os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    # The crawl ends when its standard input closes, so it never outlives this process.
    with (
        log.open("wb") as errors,
        subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=errors, env=one_thread, start_new_session=True
        ) as child,
    ):
        assert child.stdin and child.stdout
        pickle.dump(plan, child.stdin)
        child.stdin.flush()
        with suppress(EOFError):
            while isinstance(message := pickle.load(child.stdout), Progress):
                progress(message)
            if isinstance(message, CrawlSummary):
                return message
            raise message
    raise PagesieveError(f"The crawl ended unexpectedly. {log} may say why.")
