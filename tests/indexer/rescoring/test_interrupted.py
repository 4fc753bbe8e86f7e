"""Things go wrong in the middle of a run. The progress callback is how a test gets there."""

import shutil
import signal
import subprocess
import sys

import psutil
import pytest
from distributed import LocalCluster
from samples import labelled_pages, write_lines
from websites import html

import pagesieve
from pagesieve.plugin.text.encoder_files import encoder_folder
from pagesieve.plugin.user_cache import user_cache
from pagesieve.store.local_solr.install import install
from pagesieve.store.local_solr.process import find
from pagesieve.store.local_solr.server import SOLR_VERSION

PAGES = 11_000
KILL_SELF = """
import os, pagesieve, time
def progress(now):
    time.sleep(1)
    if now.done >= 10_000:
        os.kill(os.getpid(), 9)
pagesieve.rescore(pagesieve.Workspace(progress=progress), model="contrary")
"""


def state(workspace):
    return {line["url"]: line for line in pagesieve.export_pages(workspace)}


@pytest.fixture(scope="module")
def _without_encoder(tmp_path_factory):
    """Hides the encoder. Or each relevant page would get a vector for search, which is slow."""
    install(SOLR_VERSION)
    cache = tmp_path_factory.mktemp("cache")
    for installed in user_cache().glob("*/"):
        if installed != encoder_folder():
            (cache / installed.name).symlink_to(installed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PAGESIEVE_CACHE", str(cache))
        yield


@pytest.fixture(scope="module")
def filled(tmp_path_factory, _without_encoder):
    """A workspace with a Solr of its own, and what its index holds under each model."""
    workspace = pagesieve.Workspace(tmp_path_factory.mktemp("rescore"))
    try:
        pagesieve.use_model(workspace, "starter-words")
        contrary = [page | {"relevant": not page["relevant"]} for page in labelled_pages()]
        others = [
            page | {"relevant": None, "topics": None} for page in labelled_pages(PAGES - 60, seed=2)
        ]
        pagesieve.import_pages(
            workspace, write_lines(workspace.folder / "pages.jsonl", contrary + others)
        )
        pagesieve.train(workspace, "contrary", base="none", words_only=True)
        before = state(workspace)
        pagesieve.rescore(workspace, model="contrary")
        yield workspace, before, state(workspace)
    finally:
        workspace.local_solr.stop()


@pytest.fixture
def workspace(filled):
    pagesieve.rescore(filled[0], model="starter-words")
    return filled[0]


def once_midway(workspace, action):
    def progress(now):
        if 5000 <= now.done < now.total and not done:
            done.append(action())

    done = []
    return pagesieve.Workspace(workspace.folder, progress=progress)


def test_going_back_restores_every_page(workspace, filled):
    assert state(workspace) == filled[1] != filled[2]


def test_killed_run_is_finished_by_the_next(workspace, filled):
    assert (
        subprocess.run([sys.executable, "-c", KILL_SELF], cwd=workspace.folder).returncode
        == -signal.SIGKILL
    )
    assert 0 < pagesieve.rescore(workspace).written < PAGES
    assert state(workspace) == filled[2]


def test_run_whose_solr_is_killed_is_finished_by_the_next(workspace, filled):
    with pytest.raises(pagesieve.PagesieveError, match="did not answer"):
        pagesieve.rescore(
            once_midway(workspace, find(workspace.local_solr.home).process.kill), model="contrary"
        )
    pagesieve.rescore(workspace)
    assert state(workspace) == filled[2]


def test_cluster_that_loses_a_worker_gives_the_local_result(workspace, filled):
    shutil.rmtree(workspace.home / "cache")
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        worker = psutil.Process(cluster.workers[0].pid)
        pagesieve.rescore(
            once_midway(workspace, worker.kill), model="contrary", cluster=cluster.scheduler_address
        )
    assert not worker.is_running() and state(workspace) == filled[2]


def test_crawl_and_delete_during_a_run_win(workspace, filled, website):
    page, gone = f"{website.url}/", max(filled[1])
    website.pages = {
        "/": html("Naturschutz", "Das Gewässer wird renaturiert, und das Hochwasser geht zurück.")
    }
    pagesieve.crawl(workspace, [page], delay=0)

    def meanwhile():
        assert pagesieve.search(workspace, "Hochwasser").total
        website.pages = {
            "/": html(
                "Standesamt", "Personalausweis, Elterngeld und Wahlschein gibt es im Rathaus."
            )
        }
        pagesieve.crawl(workspace, [page], delay=0)
        pagesieve.remove(workspace, gone)

    pagesieve.rescore(once_midway(workspace, meanwhile), model="contrary")
    after = state(workspace)
    crawled = after.pop(page)
    assert (crawled["title"], crawled["verdict"]["relevant"]) == ("Standesamt", True)
    assert after == {url: line for url, line in filled[2].items() if url != gone}
