"""The crawl's process: reads a plan from standard input, and reports on standard output."""

import gc
import logging
import math
import os
import pickle
import sqlite3
import sys
import time
from collections.abc import Callable

from pagesieve.indexer.extract.reader_pool import Readers
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.parent_process import end_with_parent

# The parent words these for the user. Any other error is a bug, whose traceback goes to the log.
_EXPECTED_ERRORS = (PagesieveError, sqlite3.Error, OSError)
# New objects between two garbage collections. At Python's default they run far more often.
_GC_THRESHOLD = 20_000
# How long a thread may keep Python's lock. At the default of 5 ms, the thread that counts words
# starves those that feed the readers and the encoder, and a core idles.
_SWITCH_SECONDS = 0.0015


def main() -> None:
    """Crawl, and send the parent pickles: progress, then the summary or an error."""
    gc.disable()  # Collections would take a fifth of the time for imports, and free nothing.
    to_parent = sys.stdout.buffer
    sys.stdout = sys.stderr  # A stray print must not get between the pickles.

    def send(message: object) -> None:
        to_parent.write(pickle.dumps(message))
        to_parent.flush()

    with Readers() as readers:
        readers.warm_up()
        result = _crawl(readers, send)

    if result is None:
        return
    if isinstance(result, BaseException) and not isinstance(result, _EXPECTED_ERRORS):
        raise result
    send(result)
    os._exit(0)


def _crawl(readers: Readers, send: Callable[[object], None]) -> object:
    """Run the spider. Returns its summary or error, or None if it could not be made."""
    started = time.time()

    # These load while the readers start.
    from scrapy.crawler import AsyncCrawlerProcess

    from pagesieve.indexer.crawl.scrapy_settings import scrapy_settings
    from pagesieve.indexer.crawl.spider import SiteSpider
    from pagesieve.store.workspace import Workspace

    plan = pickle.load(sys.stdin.buffer)
    end_with_parent()  # All state is on disk, so there is nothing to wind down.

    workspace = Workspace(plan.folder, index=plan.index, solr=plan.solr, progress=send)
    try:
        model = workspace.models.load(plan.model)
    except _EXPECTED_ERRORS as error:
        return error

    process = AsyncCrawlerProcess(scrapy_settings(workspace))
    crawler = process.create_crawler(SiteSpider)
    process.crawl(crawler, plan=plan, workspace=workspace, model=model, readers=readers)

    logging.disable(logging.INFO)  # Or Scrapy makes two records a page, only to drop them.
    gc.freeze()  # What has been loaded so far stays, so collections need not look at it.
    gc.set_threshold(_GC_THRESHOLD)
    gc.enable()
    sys.setswitchinterval(_SWITCH_SECONDS)
    _wait_for_second_after(started)
    process.start(install_signal_handlers=False)

    if isinstance(crawler.spider, SiteSpider):
        return crawler.spider.result
    return None


def _wait_for_second_after(started: float) -> None:
    """Wait, if loading has not taken until the next whole second.

    `first_seen` counts whole seconds. A page that this crawl finds must still come after all that
    happened before the crawl, or it is not taken for the new address of a page that has moved.
    """
    remaining = math.ceil(started) - time.time()
    time.sleep(max(remaining, 0))


if __name__ == "__main__":
    main()
