"""Every run of a long action is a job, however it was started."""

import json
import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from manual import ROOT
from samples import labelled_pages, write_lines

import pagesieve
from pagesieve import PagesieveError, Progress
from pagesieve.app.actions import jobs as job_actions
from pagesieve.app.actions.recorded import recorded
from pagesieve.app.cli.progress import ProgressLine
from pagesieve.plugin.messages import Message
from pagesieve.store import jobs as job_store


@recorded
def work(workspace, do=lambda workspace: None, source="", files=()):
    return do(workspace)


@pytest.fixture
def bare(tmp_path):
    """A workspace with a database, and no Solr."""
    workspace = pagesieve.Workspace(tmp_path)
    workspace.topics()
    return workspace


def until(condition):
    deadline = time.monotonic() + 90
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def test_calls_are_jobs_whose_results_can_be_read_and_shown(workspace, fill, second_index, web):
    results = [
        fill(labelled_pages()),
        pagesieve.rescore(workspace, model="starter-words"),
        pagesieve.build_dictionary(workspace, "best", size=10),
        pagesieve.train(workspace, "own", base="none", words_only=True),
        pagesieve.evaluate(workspace, "starter-words"),
        pagesieve.compare(workspace, learners=[pagesieve.Method("nb")]),
        pagesieve.encode(workspace),
        pagesieve.upgrade_index(workspace),
        pagesieve.nest_topic(workspace, "wasser", None),
        pagesieve.remove(workspace, labelled_pages()[0]["url"]),
    ]

    jobs = pagesieve.list_jobs(workspace)[::-1]
    assert {(job.state, job.origin, job.background) for job in jobs} == {("done", "python", False)}
    assert jobs[1].arguments == {"model": "starter-words"}
    client = web.client("admin")
    for job, result in zip(jobs, results, strict=True):
        assert type(pagesieve.job_result(workspace, job.id)) is type(result)
        assert "Python program" in client.get(f"/jobs/{job.id}").text
        assert client.get(f"/api/jobs/{job.id}").json()["result"]

    copied = pagesieve.copy_index(second_index, workspace.index_name)
    (job,) = pagesieve.list_jobs(second_index)
    assert pagesieve.job_result(second_index, job.id) == copied


def test_failed_command_is_a_failed_job_with_its_result(workspace, shell):
    write_lines(workspace.folder / "pages.jsonl", [*labelled_pages(2), {"url": "nonsense"}])
    done = shell.run("import", "pages.jsonl", "--model", "starter-words", input="")
    assert done.returncode == 1
    line = done.stderr.splitlines()[-1]

    (job,) = shell.json("jobs")
    assert (job["state"], job["origin"], job["error"]) == ("failed", "script", line)
    assert pagesieve.job_result(workspace, job["id"]).indexed == 2
    assert "failed     import_pages pages.jsonl (script" in shell("jobs")


def test_killed_command_is_a_failed_job(workspace, shell, website):
    website.fallback = lambda _: time.sleep(30)
    with shell.start(
        "crawl", website.url, "--max-time", "60s", "--model", "starter-words"
    ) as crawl:
        (job,) = until(lambda: pagesieve.list_jobs(workspace))
        assert (job.state, job.targets) == ("running", [website.url])
        crawl.send_signal(signal.SIGKILL)

    assert "ended unexpectedly" in pagesieve.get_job(workspace, job.id).error
    assert not list(workspace.home.glob("job-*"))


def test_action_inside_another_is_no_job_of_its_own(bare):
    work(bare, work)
    assert len(pagesieve.list_jobs(bare)) == 1


def test_progress_reaches_the_caller_and_the_row(bare):
    progress = Progress("Crawling", 3, 10, subject="town, county")
    seen = []
    bare.progress = seen.append
    work(bare, lambda workspace: workspace.progress(progress))
    assert seen == [progress] == [job.progress for job in pagesieve.list_jobs(bare)]


def test_progress_line_names_the_subject_as_text_and_does_not_repeat_itself(monkeypatch, capsys):
    monkeypatch.setattr("pagesieve.app.cli.progress._SECONDS_BETWEEN_LOG_LINES", -1)
    line = ProgressLine()
    line.update(Progress("Crawling", 3, 10, subject="town\x1b[2J"))
    line.update(Progress("Crawling", 3, 10, subject="town\x1b[2J"))
    assert capsys.readouterr().err == "Crawling: 3 of 10 (town [2J)\n"


@pytest.mark.parametrize(
    ("error", "state", "text"),
    [
        (KeyboardInterrupt(), "cancelled", ""),
        (PagesieveError("No {url}.", url="http://me:secret@host/"), "failed", "No http://host/."),
        (KeyError("{odd}"), "failed", "The job has failed: KeyError: '{odd}'"),
    ],
)
def test_error_reaches_the_caller_and_the_row(bare, error, state, text):
    def fail(_workspace):
        raise error

    with pytest.raises(type(error)):
        work(bare, fail)
    (job,) = pagesieve.list_jobs(bare)
    assert (job.state, job.error) == (state, text)


@given(st.text("1/#@: x", max_size=8), st.sampled_from(["", "https://"]))
def test_no_password_of_a_server_is_stored(bare, start, scheme):
    work(bare, source=f"{scheme}me:1{start}secret@host/solr/nutch")
    assert pagesieve.list_jobs(bare)[0].arguments == {"source": f"{scheme}host/solr/nutch"}


def test_any_argument_can_be_stored_and_no_iterator_is_used_up(bare):
    pages = iter(["a"])
    work(bare, files=[Path("caf\udce9"), "http://me:secret@host/", pages, float("inf")])
    (job,) = pagesieve.list_jobs(bare)
    assert job.targets == ["caf?", "http://host/", "<list_iterator>", "inf"]
    assert list(pages) == ["a"]


def test_folder_becomes_a_workspace_only_if_the_action_makes_it_one(tmp_path):
    workspace = pagesieve.Workspace(tmp_path)
    work(workspace)
    assert pagesieve.list_jobs(workspace) == []
    assert not workspace.home.exists()

    work(workspace, lambda workspace: workspace.topics())
    assert [job.state for job in pagesieve.list_jobs(workspace)] == ["done"]


def test_action_runs_and_jobs_are_listed_where_nothing_can_be_written(bare):
    dead = job_store.Jobs(bare.database, "pages").add("crawl", {}, user="", origin="web", started=0)
    bare.database.execute("PRAGMA query_only = ON")
    assert work(bare, lambda _: "result") == "result"
    assert [job.id for job in pagesieve.list_jobs(bare)] == [dead]


def test_cancelling_stops_the_action_and_not_its_program(bare, monkeypatch):
    def go_on(workspace):
        for _ in range(1000):
            workspace.progress(Progress("Crawling"))
            time.sleep(0.02)

    monkeypatch.setattr(job_actions, "MAX_RUNNING", 1)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work, bare, go_on)
        (job,) = until(lambda: pagesieve.list_jobs(bare))
        # It takes none of the places in the background.
        background = pagesieve.start_job(bare, "rescore", {"model": "none", "dry_run": True})
        pagesieve.cancel_job(bare, job.id)
        with pytest.raises(PagesieveError, match="was cancelled"):
            running.result()

    until(lambda: pagesieve.get_job(bare, background.id).state == "failed")
    states = [(job.action, job.state) for job in pagesieve.list_jobs(bare)]
    assert states == [("rescore", "failed"), ("work", "cancelled")]


def test_frequent_jobs_push_out_neither_another_action_nor_a_days_longest(bare, monkeypatch):
    monkeypatch.setattr(job_store, "KEPT", 3)
    jobs = job_store.Jobs(bare.database, "pages")

    def add(action, days_ago, seconds):
        started = (time.time() // 86_400 - days_ago) * 86_400
        id = jobs.add(action, {}, user="", origin="script", started=started)
        sql = "UPDATE jobs SET state = 'done', ended = started + ? WHERE id = ?"
        bare.database.execute(sql, seconds, id)
        return id

    add("crawl", days_ago=100, seconds=3600)
    training = add("train", days_ago=100, seconds=1)
    nightly = add("crawl", days_ago=1, seconds=3600)
    small = [add("crawl", days_ago=1, seconds=1) for _ in range(10)]
    assert sorted(job.id for job in jobs.latest()) == [training, nightly, *small[-3:]]


def test_failed_job_of_format_8_keeps_its_message(tmp_path):
    workspace = pagesieve.Workspace(tmp_path)
    workspace.home.mkdir()
    message = Message("The sample {name!r} exists. Choose another name.", name="a")
    with closing(sqlite3.connect(workspace.database.path)) as old, old:
        old.create_function("file_stems", 1, lambda _: json.dumps([]))
        for script in sorted((ROOT / "store" / "migrations").glob("*.sql"))[:8]:
            old.executescript(script.read_text())
        old.execute("PRAGMA user_version = 8")
        old.execute(
            "INSERT INTO jobs (index_name, action, arguments, user, then_page, started, state,"
            " result) VALUES ('pages', 'draw_sample', '{}', 'ada', '', 1, 'failed', ?)",
            [message.to_json()],
        )

    (job,) = pagesieve.list_jobs(workspace)
    assert job.origin == "web"
    assert job_actions.job_error(workspace, job.id) == message
    assert pagesieve.job_result(workspace, job.id) is None


def test_jobs_are_listed_by_action_and_up_to_a_limit(bare):
    jobs = job_store.Jobs(bare.database, "pages")
    ids = []
    for action in ("crawl", "train", "crawl", "review"):
        ids.append(jobs.add(action, {}, user="", origin="script", started=time.time()))
        jobs.end(ids[-1], "done")

    def listed(**options):
        return [job.id for job in pagesieve.list_jobs(bare, **options)]

    assert listed(actions=["crawl", "train"], limit=2) == [ids[2], ids[1]]
    assert listed(actions=[]) == []
    assert [job.id for job in jobs.last_of_each_action()] == [ids[3], ids[2], ids[1]]
