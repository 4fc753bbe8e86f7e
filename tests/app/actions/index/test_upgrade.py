import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest
from samples import labelled_pages
from upgrades import add, check_upgrade_in_use, incomplete, stored, upgrade
from web_app import finished, said

import pagesieve
from pagesieve import PagesieveError
from pagesieve.indexer import upgrade as upgrading
from pagesieve.plugin.page import PAGE_BREAK
from pagesieve.store.solr import fields
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.server import successor_name
from pagesieve.store.solr.upgrade import note
from pagesieve.store.solr.upgrade.following import read_across_upgrade, write_across_upgrade
from pagesieve.store.solr.upgrade.switch import switch_for

KILLED_UPGRADE = """
import os, sys, pagesieve
def kill(progress):
    if progress.step == sys.argv[1] and progress.done >= int(sys.argv[2]):
        os.kill(os.getpid(), 9)
pagesieve.upgrade_index(pagesieve.Workspace(progress=kill))
"""


@pytest.fixture(autouse=True)
def _no_time_for_searches_to_end(monkeypatch):
    monkeypatch.setattr(upgrading, "_GRACE_SECONDS", 0.2)


@pytest.fixture
def pages(workspace, schema_1_index):
    """The pages that the workspace has in an index of schema 1."""
    pages = labelled_pages(9)
    add(workspace, pages)
    return pages


def kill_upgrade(workspace, step, done=0):
    command = [sys.executable, "-c", KILLED_UPGRADE, step, str(done)]
    assert subprocess.run(command, cwd=workspace.folder).returncode == -signal.SIGKILL


def rewritten(index, url, **changes):
    """A page as `Index.add` takes it."""
    indexed = index.get([url], text=True)[url]
    return replace(indexed.page, **changes), indexed.decision, indexed.first_seen


def test_old_index_says_what_it_is_missing_but_not_to_visitors(workspace, pages, shell, start_web):
    advice = shell.json("solr", "status")[0]["outdated"][workspace.index_name]
    assert "search by meaning" in advice and "`pagesieve solr upgrade`" in advice
    assert pagesieve.check_solr(workspace).blocked == [advice]
    assert pagesieve.overview(workspace).outdated == advice
    for line in ("search Stadt", "encode"):
        done = shell.run(*line.split())
        assert (done.returncode, done.stderr) == (0, f"{advice}\n")

    web = start_web()
    for path in ("/?q=Stadt", "/api/search?q=Stadt"):
        assert "upgrade" not in web.client().get(path).text
    operator = web.client("operator")
    assert "pagesieve solr upgrade" in operator.get("/operations").text

    assert "9" in said(finished(operator, operator.submit("/operations/upgrade")))
    assert pagesieve.overview(workspace).outdated == ""


def test_upgrade_loses_no_write_and_no_search(workspace, schema_1_index, solr_url):
    check_upgrade_in_use(workspace, solr_url)


def test_current_index_has_nothing_to_upgrade(workspace, fill, shell):
    fill([*labelled_pages(3), {"url": "https://a.example/no-words", "text": "…"}])
    before = stored(workspace, "*")
    assert "nothing to do" in shell("solr", "upgrade")
    assert stored(workspace, "*") == before


def test_killed_upgrade_resumes_and_takes_in_what_was_written_meanwhile(
    workspace, pages, schema_1_index
):
    name, index = workspace.index_name, schema_1_index
    office, decision, first_seen = rewritten(index, pages[2]["url"], type="pdf")
    files = [replace(office, url=f"https://z.example/{number:03}") for number in range(500)]
    index.add((file, decision, first_seen) for file in files)

    kill_upgrade(workspace, "Copying pages", done=200)
    assert [listed for listed in workspace.server().indexes() if name in listed] == [name]
    pagesieve.remove(workspace, pages[0]["url"])
    pagesieve.label(workspace, pages[5]["url"], relevant=True)
    scored = index.get([files[0].url])[files[0].url]
    index.change([(scored, replace(decision, relevance=0.125))])
    # Its digest stays the same.
    index.add([(replace(files[1], text=PAGE_BREAK + office.text), decision, first_seen)])
    index.commit()
    before = stored(workspace)

    summary = pagesieve.upgrade_index(workspace)
    assert summary.pages == 508 and summary.written < 400
    assert stored(workspace) == before
    assert incomplete(workspace) == set()


@pytest.mark.parametrize("step", ["Switching to the new index", "Deleting the old index"])
def test_upgrade_killed_at_the_switch_blocks_no_writer_for_good(
    workspace, pages, monkeypatch, step
):
    kill_upgrade(workspace, step)
    monkeypatch.setattr(note, "LAPSE_SECONDS", 0.5)
    add(workspace, labelled_pages(1, seed=2))
    monkeypatch.undo()
    before = stored(workspace)

    summary = pagesieve.upgrade_index(workspace)
    assert summary.upgraded and summary.written <= 1
    assert stored(workspace) == before and len(before) == 10
    assert workspace.server().schema_name(successor_name(workspace.index_name)) is None


def test_write_that_is_under_way_at_the_switch_is_done_again(workspace, pages, schema_1_index):
    url = pages[0]["url"]
    page = rewritten(schema_1_index, url, text="Der Deich hält.")
    schemas = []

    def write():
        schemas.append(schema_1_index.schema_version)
        if len(schemas) == 1:
            pagesieve.upgrade_index(workspace)
        Index(schema_1_index.server, schema_1_index.name, schemas[-1]).add([page])

    write_across_upgrade(schema_1_index, write)
    assert schemas == [1, 2]
    assert "deich" in schema_1_index.stored_documents([url])[0]["text_terms"]


def test_query_for_the_old_schema_is_made_anew(workspace, pages, schema_1_index):
    def count():
        field = "compounds" if schema_1_index.is_outdated else "text_terms"
        return schema_1_index.count_matches(f"{field}:*")

    pagesieve.upgrade_index(workspace)
    assert read_across_upgrade(schema_1_index, count) == 9


def test_upgrade_that_stalled_before_the_switch_compares_again(workspace, pages, monkeypatch):
    def stall():
        """Stands for a laptop's sleep, in which a writer takes the upgrade for dead."""
        with monkeypatch.context() as patch:
            patch.setattr(note, "LAPSE_SECONDS", 0.1)
            workspace.index().delete([pages[0]["url"]])
        monkeypatch.setattr(note, "time", SimpleNamespace(time=lambda: time.time() + 60))

    monkeypatch.setattr(note, "_RENEWAL_SECONDS", 60)
    assert upgrade(workspace, {"Switching to the new index": stall}).pages == 8


def test_rescore_that_runs_across_the_switch_reaches_every_page(workspace, schema_1_index, fill):
    fill(labelled_pages(36))
    pagesieve.train(workspace, "own", base="none", algorithm="nb")

    with ThreadPoolExecutor(1) as background:
        runs = []

        def start_rescore():
            runs.append(background.submit(pagesieve.rescore, workspace, model="own"))
            time.sleep(1.5)

        upgrade(workspace, {"Switching to the new index": start_rescore})
    assert runs[0].result().pages == 36
    assert pagesieve.overview(workspace).by_model["own"].pages == 36


def test_second_upgrade_at_once_is_refused(workspace, pages, tmp_path_factory):
    other = pagesieve.Workspace(
        tmp_path_factory.mktemp("other"), index=workspace.index_name, solr=workspace.named_solr
    )

    def start_others():
        with pytest.raises(PagesieveError, match="Another upgrade"):
            pagesieve.upgrade_index(workspace)
        with pytest.raises(PagesieveError, match="Another workspace is upgrading"):
            pagesieve.upgrade_index(other)

    assert upgrade(workspace, {"Copying pages": start_others}).pages == 9


def test_relevant_pages_and_those_with_a_kept_vector_get_theirs(workspace, pages):
    workspace.database.execute("DELETE FROM vectors")
    pagesieve.add_set(workspace, "a", sites=["a.example"])
    pagesieve.encode(workspace, set="a")
    documents = stored(workspace).values()
    expected = {page["id"] for page in documents if page["relevant"] or page["site"] == "a.example"}

    summary = pagesieve.upgrade_index(workspace)
    assert set(stored(workspace, "id", "encoded:true")) == expected
    assert summary.encoded == len(expected) - 3 and len(expected) < 9


def test_upgrade_goes_on_without_the_encoder(workspace, pages, lose_encoder, shell):
    workspace.database.execute("DELETE FROM vectors")
    lose_encoder()
    assert "`pagesieve encode` adds them" in shell("solr", "upgrade")
    assert len(stored(workspace, "id", "text_terms:* -encoded:true")) == 9


def test_score_is_updated_in_place_after_the_upgrade(workspace, pages):
    pagesieve.upgrade_index(workspace)
    index, url = workspace.index(), pages[0]["url"]
    before = stored(workspace, "*,[docid]")[url]

    indexed = index.get([url])[url]
    index.change([(indexed, replace(indexed.decision, relevance=0.75, model=7))])
    index.commit()
    after = stored(workspace, "*,[docid]")[url]
    assert after == before | {"relevance": 0.75, "model": 7, "_version_": after["_version_"]}
    assert "vector" in after


def test_pages_of_schema_1_in_a_current_index_get_their_terms(workspace, fill):
    fill(labelled_pages(3))
    before = stored(workspace)
    workspace.index().store_documents(list(before.values()))  # As an old backup has them.

    assert pagesieve.upgrade_index(workspace).written == 3
    assert stored(workspace) == before
    assert incomplete(workspace) == set()


def test_upgrade_does_not_begin_without_room(workspace, pages, monkeypatch, tmp_path):
    server = workspace.server()
    server.home = tmp_path
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1_000_000))
    with pytest.raises(PagesieveError, match="has 1 MB free"):
        switch_for(server, workspace.index_name).create_successor()
    assert server.schema_name(successor_name(workspace.index_name)) is None


def test_missing_configset_is_named_and_leaves_the_index_to_be_created(workspace):
    server = workspace.server()
    with pytest.raises(PagesieveError, match="to `configsets/missing` in its Solr home"):
        server.create_index(workspace.index_name, configset="missing")
    assert workspace.index(create=True).schema_version == fields.SCHEMA_VERSION
