"""A pytest plugin that forks the crawl's process from one that has loaded its modules and data.

Loading is most of the work in a crawl of a few pages, and the tests make hundreds of those. A
crawl that a test starts as a command or as a job gets its process in the usual way.
"""

import multiprocessing
import os
from contextlib import contextmanager
from multiprocessing import forkserver
from pathlib import Path

import pytest

from pagesieve.indexer.crawl import launch

FORK_SERVER = multiprocessing.get_context("forkserver")


@pytest.fixture(scope="session", autouse=True)
def _crawls_are_forked():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parent))
        FORK_SERVER.set_forkserver_preload(["forked_crawl_process"])
        forkserver.ensure_running()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(launch, "crawl_process", _forked_process)
        yield


@contextmanager
def _forked_process(log):
    from forked_crawl_process import crawl  # Slow to import.

    stdin, to_crawl = FORK_SERVER.Pipe(duplex=False)
    from_crawl, stdout = FORK_SERVER.Pipe(duplex=False)
    child = FORK_SERVER.Process(target=crawl, args=(stdin, stdout, log, dict(os.environ)))
    with stdin, stdout:
        child.start()

    try:
        with (
            to_crawl,
            from_crawl,
            open(to_crawl.fileno(), "wb", closefd=False) as writer,
            open(from_crawl.fileno(), "rb", closefd=False) as reader,
        ):
            yield writer, reader
    finally:
        child.join()
