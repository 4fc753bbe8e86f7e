"""Commands are killed, run at once, or find the disk full or read-only. Nothing stored may suffer.

PAGESIEVE_TEST_KILLS=all kills each command at every step, instead of at one of its last three.
"""

import json
import os
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, redirect_stdout
from importlib.resources import files
from io import BytesIO, TextIOWrapper
from pathlib import Path

import pytest
import requests
from loky import ProcessPoolExecutor
from samples import labelled_pages, unlabelled, write_lines

import pagesieve
from pagesieve import PagesieveError, Workspace
from pagesieve.app.cli.main import cli
from pagesieve.indexer.rescoring.slices import result_of
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.owner_record import OwnerRecord
from pagesieve.store.solr.session import SolrSession

PAGES = labelled_pages(36)
CONTRARY = [page | {"relevant": not page["relevant"]} for page in PAGES]
WRITING_TO_SOLR = [
    "import more.jsonl",
    "rescore --model contrary",
    "label b --relevant --pin",
    "label a --clear",
    f"label {PAGES[4]['url']} --topic boden",
    "labels import labels.csv",
    "sets remove a",
    "topics merge wasser abfall",
    "topics nest wasser boden",
    "remove b.example",
    f"remove {PAGES[4]['url']}",
    "solr copy {index}-second",
]
WRITING_AT_HOME = [
    "train new --base none --algorithm nb",
    "sets add found --query Rathaus",
    "sets split",
    "dictionary build best",
    "dictionary import hand words.csv --language de",
    "models import .pagesieve/models/contrary.model again",
    "models export contrary",
    "models use contrary",
    "models threshold contrary 0.9 strict",
    "users add anna --link",
]


def run(line):
    with redirect_stdout(TextIOWrapper(BytesIO())):
        cli(line.split(), standalone_mode=False)


def in_child(action):
    """The exit code of a fork, which spares each command its imports."""
    if not (child := os.fork()):
        try:
            os._exit(action() or 0)
        finally:
            sys.excepthook(*sys.exc_info())
            os._exit(255)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def run_until(line, last_step):
    """SIGKILL before that write to Solr, the database or a file.

    If there are fewer, returns how many.
    """
    steps = 0

    def step():
        nonlocal steps
        if (steps := steps + 1) == last_step:
            os.kill(os.getpid(), signal.SIGKILL)

    def connect(*arguments, connect=sqlite3.connect, **options):
        def trace(sql):
            # How often a job reports its progress depends on the clock.
            is_step = not sql.startswith(("SELECT", "PRAGMA", "UPDATE jobs"))
            if is_step and (verb := sql[:24]) != last[-1]:
                last.append(verb)
                step()

        connection, last = connect(*arguments, **options), [""]
        connection.set_trace_callback(trace)
        return connection

    def request(session, method, url, *arguments, request=SolrSession.request, **options):
        if "/update" in url:
            step()
        return request(session, method, url, *arguments, **options)

    sqlite3.connect, SolrSession.request, os.fsync = connect, request, lambda _: step()
    run(line)
    return steps


def state(workspace):
    """All that a user can see, and any litter."""
    workspace = Workspace(workspace.folder)
    assert workspace.database.query("PRAGMA integrity_check") == [("ok",)]
    return {
        "pages": [line | {"first_seen": None} for line in pagesieve.export_pages(workspace)],
        "models": [
            (model.name, model.id, model.in_use) for model in pagesieve.list_models(workspace)
        ],
        "sets": pagesieve.list_sets(workspace),
        "topics": pagesieve.list_topics(workspace),
        "dictionaries": [
            workspace.dictionaries.load(name) for name in workspace.dictionaries.names()
        ],
        "users": pagesieve.list_users(workspace),
        "litter": list(workspace.folder.rglob("*.part")),
    }


def is_true(workspace):
    return pagesieve.rescore(Workspace(workspace.folder), dry_run=True).written == 0


@pytest.fixture
def stocked(workspace, fill, monkeypatch):
    """Labelled pages, a pinned set, another set and a second model."""
    monkeypatch.chdir(workspace.folder)
    fill(CONTRARY)
    pagesieve.train(workspace, "contrary", base="none", algorithm="nb")
    for name in "ab":
        pagesieve.add_set(workspace, name, sites=[f"{name}.example"])
    pagesieve.label(workspace, "a", relevant=False, topics=["wasser"], pin=True)
    return workspace


def test_killed_command_is_finished_by_the_same_command(stocked, second_index, fill, subtests):
    fill(unlabelled(labelled_pages(6, seed=3)), second_index)
    stocked.database.forget(
        f"index:{second_index.index_name}"
    )  # Only a source, which no merge changes.
    write_lines(
        Path("more.jsonl"),
        [page | {"pinned": True} for page in PAGES[:3] + labelled_pages(6, seed=2)],
    )
    Path("labels.csv").write_text(
        f"url,relevant,pinned\n{PAGES[4]['url']},no,yes\n{PAGES[5]['url']},yes,yes\n"
    )
    Path("words.csv").write_text("word\nGewässer\nAbfall\n")
    index, saved = stocked.index(), stocked.folder / "saved"
    held = [(x.page, x.decision, x.first_seen) for batch in index.pages() for x in batch]
    with closing(sqlite3.connect(stocked.database.path)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    shutil.copytree(stocked.home, saved, ignore=shutil.ignore_patterns("*-wal", "*-shm", "cache"))

    record = OwnerRecord(index.server, index.name)
    (owner,) = record.read()

    def reset(solr):
        record.save(owner)
        shutil.rmtree(stocked.home)
        shutil.copytree(saved, stocked.home)
        Path("contrary.model").unlink(missing_ok=True)
        if solr:
            index.delete([page for keys in index.page_keys() for page, _ in keys])
            index.add(held)
            index.commit()

    for template in WRITING_AT_HOME + WRITING_TO_SOLR:
        line, solr = template.format(index=index.name), template in WRITING_TO_SOLR
        with subtests.test(line):
            reset(solr)
            steps, expected = in_child(lambda line=line: run_until(line, 0)), state(stocked)
            assert 0 < steps < 255
            every = os.environ.get("PAGESIEVE_TEST_KILLS") == "all"
            for step in (
                range(1, steps + 1)
                if every
                else [max(1, steps - random.Random(template).randrange(3))]
            ):
                reset(solr)
                assert (
                    in_child(lambda line=line, step=step: run_until(line, step)) == -signal.SIGKILL
                ), (step, steps)
                try:
                    run(line)
                except PagesieveError as error:
                    assert "exists" in str(error) or "is taken" in str(error)
                assert state(stocked) == expected, f"step {step} of {steps}"


def format_1(folder):
    (folder / ".pagesieve").mkdir(parents=True)
    with closing(
        sqlite3.connect(folder / ".pagesieve" / "workspace.db", isolation_level=None)
    ) as database:
        script = (files("pagesieve.store") / "migrations" / "001.sql").read_text("utf-8")
        database.executescript(
            f"PRAGMA journal_mode = WAL; BEGIN; {script}; PRAGMA user_version = 1; COMMIT"
        )
        database.execute("INSERT INTO topics (id) VALUES ('mine')")
    return folder


@pytest.mark.parametrize("step", random.Random(1).sample(range(1, 25), 5))
def test_killed_migration_is_finished_by_the_next_command(tmp_path, monkeypatch, step):
    monkeypatch.chdir(format_1(tmp_path))
    assert in_child(lambda: run_until("topics list", step)) == -signal.SIGKILL
    assert (
        "mine" in Workspace().topics().by_id
        and pagesieve.add_user(Workspace(), "anna").role == "admin"
    )


def at_once(workspace, *actions):
    """What each gave or raised."""
    with ThreadPoolExecutor(len(actions)) as pool:
        running = [pool.submit(action, Workspace(workspace.folder)) for action in actions]
    return [one.exception() or one.result() for one in running]


def test_first_commands_can_run_at_once(workspace):
    paths = [
        write_lines(workspace.folder / f"{seed}.jsonl", labelled_pages(6, seed))
        for seed in range(4)
    ]
    done = at_once(
        workspace,
        *(lambda own, path=path: pagesieve.import_pages(own, path).indexed for path in paths),
    )
    assert done == [6] * 4 and workspace.index().count() == 24


def test_of_two_trainings_under_one_name_one_is_refused(stocked):
    done = at_once(
        stocked, *[lambda own: pagesieve.train(own, "new", base="none", algorithm="nb")] * 2
    )
    (refused,) = [one for one in done if isinstance(one, Exception)]
    assert "is taken" in str(refused) and stocked.models.load("new").topics


def before_first_write(monkeypatch, action):
    """Runs `action` after a command has decided on its pages, and before Solr has them."""
    update, pending = Index._update, [action]

    def late(index, documents):
        if documents and pending:
            pending.pop()()
        return update(index, documents)

    monkeypatch.setattr(Index, "_update", late)


def test_later_of_two_rescores_wins_on_every_page(stocked, monkeypatch):
    with ThreadPoolExecutor(1) as pool:

        def start_another():
            other = pool.submit(pagesieve.rescore, Workspace(), model="starter")
            wait([other], timeout=1)

        before_first_write(monkeypatch, start_another)
        pagesieve.rescore(Workspace(), model="contrary")
    assert stocked.models.in_use() == "starter" and is_true(stocked)


@pytest.mark.parametrize("line", ["import more.jsonl", "rescore --model contrary"])
@pytest.mark.parametrize("other", ["topics merge wasser boden", "label b --topic boden --pin"])
def test_labels_and_topics_that_change_under_a_command_hold(stocked, monkeypatch, line, other):
    write_lines(Path("more.jsonl"), labelled_pages(9, seed=2))
    before_first_write(monkeypatch, lambda: run(other))
    run(line)
    assert is_true(stocked)


def without_room():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


@pytest.mark.parametrize("version", ["format 1", "current"])
def test_workspace_that_cannot_be_written_can_be_read(tmp_path, monkeypatch, version):
    monkeypatch.chdir(format_1(tmp_path))
    assert version == "format 1" or in_child(lambda: run("topics add unsaved")) == 0

    def use():
        without_room()
        topics = Workspace().topics().by_id
        assert "mine" in topics and ("unsaved" in topics) == (version == "current")
        assert pagesieve.list_users(Workspace()) == []
        with pytest.raises(PagesieveError, match=r"cannot be written.*free space"):
            pagesieve.add_topic(Workspace(), "new")

    assert in_child(use) == 0
    assert "new" not in Workspace().topics().by_id


def test_new_home_is_private_and_an_old_one_keeps_its_mode(tmp_path):
    workspace = Workspace(tmp_path)
    workspace.topics()
    assert workspace.home.stat().st_mode & 0o777 == 0o700
    workspace.home.chmod(0o750)
    Workspace(tmp_path).topics()
    assert workspace.home.stat().st_mode & 0o777 == 0o750


def test_portal_runs_where_nothing_can_be_written(workspace, fill, shell):
    fill(PAGES)
    command = [
        "sh",
        "-c",
        'trap "" XFSZ; ulimit -f 0; exec "$0" serve --port 0 --json',
        shell.program,
    ]
    with subprocess.Popen(
        command, cwd=workspace.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as portal:
        try:
            answer = requests.get(json.loads(portal.stdout.readline())["url"], {"q": "Rathaus"})
        finally:
            portal.kill()
    assert answer.ok and "a.example" in answer.text


def test_lost_worker_gives_one_line():
    with ProcessPoolExecutor(1) as pool, pytest.raises(PagesieveError, match="same command"):
        result_of(pool.submit(os._exit, 1))
