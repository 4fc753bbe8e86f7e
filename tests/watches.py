"""What the tests of `rescore --watch` share, on every kind of Solr."""

import importlib
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

import pagesieve
from pagesieve.store.progress import Notice

FLOOD = "Hochwasser Grundwasser Gewässer Abwasser Umwelt Naturschutz und der Klimaschutz"


def until(condition):
    deadline = time.monotonic() + 90
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


def judged(core):
    return {id: page for id, page in core.find().items() if "model" in page}


@contextmanager
def watching(workspace, **options):
    """Runs a watch in a thread, gives the list of what it says, and cancels it in the end."""
    said = []
    own = pagesieve.Workspace(
        workspace.folder, progress=lambda x: isinstance(x, Notice) and said.append(x.step)
    )
    module = importlib.import_module("pagesieve.app.actions.index.watch")
    with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor(1) as pool:
        patch.setattr(module, "PAUSE_SECONDS", 0.2)
        running = pool.submit(pagesieve.watch, own, **options)
        try:
            until(lambda: said or (running.done() and running.result()))
            yield said
        finally:
            for job in pagesieve.list_jobs(workspace):
                pagesieve.cancel_job(workspace, job.id)
        running.result()
