"""`rescore --watch` keeps judging what another program writes."""

import signal
import socket
from contextlib import closing

import pytest
from foreign_cores import CONFIG, Core, documents
from samples import labelled_pages
from solr_servers import VERSION
from watches import FLOOD, judged, until, watching

import pagesieve
from pagesieve.indexer.rescoring import due_pages
from pagesieve.store.labels.decision import Decision
from pagesieve.store.local_solr import launch
from pagesieve.store.local_solr.install import install
from pagesieve.store.solr.recent_writes import list_writes
from pagesieve.store.solr.server import SolrServer
from pagesieve.store.solr.session import SolrError

WORDS_ONLY = "starter-words"


@pytest.fixture
def nutch_schema(shared_data):
    return (shared_data / "formats/nutch/schema.xml").read_text(encoding="utf-8")


class OwnSolr:
    """A Solr that can be killed, and started again on its port."""

    def __init__(self, home):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}/solr"
        self._home = home
        launch.prepare(home)
        self._command = launch.java_command(install(VERSION), home, port, "512m")

    def start(self):
        self._server = launch.spawn(self._command, self._home)
        until(self._answers)

    def kill(self):
        self._server.process.kill()

    def close(self):
        self._server.end()

    def _answers(self):
        try:
            return SolrServer(self.url).about()
        except SolrError:
            return None


def crawled(count, seed=1):
    """Documents as Nutch sends them."""
    pages = documents(labelled_pages(count, seed))
    return [page | {"host": page["url"].split("/")[2]} for page in pages]


def send_uncommitted(server, name, body):
    server.session.json("POST", f"{name}/update", json=body)


def test_nutchs_pages_are_judged_across_a_crash_of_solr(tmp_path, nutch_schema):
    home = tmp_path / "solr"
    conf = home / "configsets" / "nutch" / "conf"
    with closing(OwnSolr(home)) as solr:
        solr.start()
        conf.mkdir(parents=True)
        (conf / "schema.xml").write_text(nutch_schema, encoding="utf-8")
        (conf / "solrconfig.xml").write_text(CONFIG.format(log="<updateLog/>", more=""))
        for words in ("stopwords", "synonyms", "protwords"):
            (conf / f"{words}.txt").touch()
        server = SolrServer(solr.url)
        server.admin("admin/cores", action="CREATE", name="nutch", configSet="nutch")
        core = Core(server, "nutch", tmp_path, conf)
        core.send(crawled(6))
        pagesieve.set_up_solr(core.workspace)

        with watching(core.workspace, model=WORDS_ONLY) as said:
            send_uncommitted(server, "nutch", crawled(30, seed=2))
            until(lambda: len(judged(core)) == 36)

            send_uncommitted(server, "nutch", crawled(5, seed=3))
            solr.kill()
            until(lambda: len(said) == 2)
            solr.start()
            until(lambda: len(said) == 3)

            town_hall = next(page for page in crawled(6) if "rathaus" in page["id"])
            assert not judged(core)[town_hall["id"]]["relevant"]
            send_uncommitted(server, "nutch", [town_hall | {"title": FLOOD, "content": FLOOD}])
            until(lambda: judged(core).get(town_hall["id"], {}).get("relevant"))
            # Killed in the middle of a commit, Solr itself may lose the last five pages.
            until(lambda: judged(core).keys() == core.find().keys())

        assert "keeps trying" in said[1]
        assert said[2:] == ["The watch works again."]
        assert len(core.find("host:example")) == len(core.find()) >= 36
        (job,) = pagesieve.list_jobs(core.workspace)
        assert (job.action, job.state) == ("watch", "cancelled")
        assert pagesieve.rescore(core.workspace).written == 0


@pytest.mark.parametrize("many", [5, 1000], ids=["all at once", "page by page"])
def test_bad_page_is_named_once_and_holds_up_no_other(foreign, nutch_schema, monkeypatch, many):
    monkeypatch.setattr(due_pages, "_MANY_AT_LEAST", many)
    core = foreign(crawled(3), schema=nutch_schema)
    pagesieve.set_up_solr(core.workspace)
    pagesieve.use_model(core.workspace, WORDS_ONLY)
    bad, *good = crawled(6, seed=2)
    core.send([bad | {"host": "elsewhere.test"}, *good, {"id": "no page"}])

    with watching(core.workspace) as said:
        until(lambda: len(judged(core)) == 8)
        core.send(crawled(1, seed=3))
        until(lambda: len(judged(core)) == 9)
        assert list(core.find("host:elsewhere.test")) == [bad["id"]]

        core.send([bad])
        until(lambda: len(judged(core)) == 10)

    (refusal,) = said[1:]
    assert bad["id"] in refusal
    assert "another host" in refusal


def test_watch_on_our_index_follows_changes_and_lets_others_work(workspace, fill, exported):
    pagesieve.use_model(workspace, WORDS_ONLY)
    pages = labelled_pages(9)
    fill(pages)
    first, second, _ = [page["url"] for page in pages if not page["relevant"]]
    index = workspace.index()

    def change(url):
        """Change a page's text, and leave its verdict."""
        update = {"id": url, "title": {"set": FLOOD}, "content": {"set": FLOOD}}
        send_uncommitted(index.server, index.name, [update])

    def decision(url):
        return index.get([url])[url].decision

    with watching(workspace):
        change(first)
        until(lambda: decision(first).relevant)
        pagesieve.label(workspace, first, relevant=False, pin=True)
        pagesieve.rescore(workspace)

        pagesieve.use_model(workspace, "starter")
        change(first)
        until(lambda: decision(first).model == workspace.models.load().id)
        assert not decision(first).relevant

    change(second)  # While no watch runs.
    with watching(workspace):
        until(lambda: decision(second).relevant)


def test_pages_are_checked_together_and_again_if_they_change(foreign, nutch_schema):
    first, second, third = crawled(3)
    odd = {"content": 'Es sind 1,5 m. "Deich" \\ a,b'}
    core = foreign([first | odd, second, third], schema=nutch_schema)
    pagesieve.set_up_solr(core.workspace)
    index = core.workspace.index()

    def write(page):
        return index.change((indexed, Decision(0.5)) for indexed in index.fetch([page["id"]]))

    index.expect_changes(list_writes(index, after=0))
    assert not write(first).refused

    core.send([second | {"text": "Aktenzeichen"}, third | {"text": "1,5"}])
    for page, lost in ((second, "'aktenzeichen'"), (third, "'1,5'")):
        with pytest.raises(pagesieve.PagesieveError, match=lost):
            write(page)


def test_page_that_shows_late_is_due_and_then_there_is_no_news(foreign):
    core = foreign()
    pagesieve.set_up_solr(core.workspace)
    index = core.workspace.index()
    due = due_pages.DuePages(core.workspace.database, index.name)
    pagesieve.rescore(core.workspace, model=WORDS_ONLY)

    writes = due.look(index)
    versions = due.versions(index)
    late = min(versions, key=versions.get)
    del versions[late]
    due.finish_round(writes, versions)

    found = []
    for _ in range(2):
        writes = due.look(index)
        assert due.is_news(writes)
        versions = due.versions(index)
        found += due.unseen(versions)
        due.finish_round(writes, versions)
    assert found == [late]
    assert not due.is_news(due.look(index))


def test_wrong_setup_ends_the_watch_at_once(foreign):
    workspace = foreign().workspace
    with pytest.raises(pagesieve.PagesieveError, match="solr setup"):
        pagesieve.watch(workspace)
    with pytest.raises(pagesieve.PagesieveError, match="no model 'nope'"):
        pagesieve.watch(workspace, model="nope")
    with pytest.raises(pagesieve.PagesieveError, match="no index 'typo'"):
        pagesieve.watch(pagesieve.Workspace(workspace.folder, index="typo"))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_command_waits_for_solr_and_ends_cleanly(workspace, shell, stop):
    pagesieve.use_model(workspace, WORDS_ONLY)
    with socket.socket() as nobody_listens:
        nobody_listens.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{nobody_listens.getsockname()[1]}/solr"
        with shell.start("rescore", "--watch", "--solr", url) as watch:
            assert "keeps trying" in watch.stderr.readline()
            watch.send_signal(stop)
            assert watch.communicate() == ("Stopped watching. Wrote 0 verdicts.\n", "")

    assert watch.returncode == 0
    assert [job.state for job in pagesieve.list_jobs(workspace)] == ["done"]
