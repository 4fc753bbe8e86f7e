"""The table of jobs: long work that runs in a process of its own."""

import json
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

import psutil

from pagesieve.plugin.errors import NotFound
from pagesieve.plugin.messages import Message
from pagesieve.store.database import Database
from pagesieve.store.progress import Progress

KEPT = 500
"""How many of the latest jobs are kept. An older one stays as long as it runs."""
DIED = Message(
    "The job's process ended unexpectedly. What it had finished is kept. Start it again."
)
State = Literal["running", "done", "failed", "cancelled"]

_MAX_SQLITE_INTEGER = (1 << 63) - 1
_COLUMNS = "id, action, arguments, user, then_page, state, error, started, ended, step, done, total"


@dataclass(frozen=True, slots=True)
class Job:
    """A call of the API function `action`."""

    id: int
    action: str
    arguments: dict[str, Any]
    user: str
    then: str
    """The web page that shows its result, if it has one of its own."""
    state: State
    progress: Progress
    error: str
    started: datetime
    ended: datetime | None


class Jobs:
    """The jobs of one index."""

    def __init__(self, database: Database, index: str) -> None:
        self._database = database
        self._index = index

    def add(self, action: str, arguments: dict[str, Any], user: str, then: str) -> int:
        """Record a running job, forget the oldest ones, and return the new id."""
        rows = self._database.query(
            "INSERT INTO jobs (index_name, action, arguments, user, then_page, started)"
            " VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
            self._index,
            action,
            json.dumps(arguments),
            user,
            then,
            time.time(),
        )
        id: int = rows[0][0]
        self._database.execute("DELETE FROM jobs WHERE id <= ? AND state != 'running'", id - KEPT)
        return id

    def set_process(self, id: int, pid: int) -> None:
        """Record which process runs the job."""
        started = _start_time(psutil.Process(pid))
        sql = "UPDATE jobs SET process = ?, process_started = ? WHERE id = ?"
        self._database.execute(sql, pid, started, id)

    def process(self, id: int) -> psutil.Process | None:
        """Return the job's process, or None once it has ended, even if its number is reused."""
        sql = "SELECT process, process_started FROM jobs WHERE id = ?"
        [(pid, started)] = self._database.query(sql, id)
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            is_same = abs(_start_time(process) - started) < 1
            if is_same and process.status() != psutil.STATUS_ZOMBIE:
                return process
        return None

    def report(self, id: int, progress: Progress) -> None:
        """Record how far the job has come."""
        sql = "UPDATE jobs SET step = ?, done = ?, total = ? WHERE id = ?"
        self._database.execute(sql, progress.step, progress.done, progress.total, id)

    def end(self, id: int, state: State, error: str = "", result: bytes | None = None) -> None:
        """Record how the job ended. If it has ended already, nothing changes."""
        sql = (
            "UPDATE jobs SET state = ?, error = ?, result = ?, ended = ?"
            " WHERE id = ? AND state = 'running'"
        )
        self._database.execute(sql, state, error, result, time.time(), id)

    def find(self, id: int) -> Job:
        """Return a job, or raise NotFound."""
        if 0 < id <= _MAX_SQLITE_INTEGER:
            jobs = self._select("id = ?", id)
            if jobs:
                return jobs[0]
        raise NotFound("There is no job {id}. Only the last {kept} are kept.", id=id, kept=KEPT)

    def latest(self) -> list[Job]:
        """List the jobs, newest first."""
        return self._select("TRUE")

    def result(self, id: int) -> bytes | None:
        """Return what the job's action returned, still encoded."""
        rows = self._database.query("SELECT result FROM jobs WHERE id = ?", id)
        result: bytes | None = rows[0][0]
        return result

    def _select(self, condition: str, *values: object) -> list[Job]:
        self._fail_dead_jobs()
        sql = f"SELECT {_COLUMNS} FROM jobs WHERE index_name = ? AND {condition} ORDER BY id DESC"
        rows = self._database.query(sql, self._index, *values)
        return [_job_of(row) for row in rows]

    def _fail_dead_jobs(self) -> None:
        """End the jobs whose process is gone. A killed one cannot say so itself."""
        for (id,) in self._database.query("SELECT id FROM jobs WHERE state = 'running'"):
            if not self.process(id):
                self.end(id, "failed", str(DIED))


def _job_of(row: tuple[Any, ...]) -> Job:
    """Build a job from a row of _COLUMNS."""
    id, action, arguments, user, then, state, error, started, ended, step, done, total = row
    return Job(
        id=id,
        action=action,
        arguments=json.loads(arguments),
        user=user,
        then=then.replace("{job}", str(id)),
        state=state,
        progress=Progress(step, done, total),
        error=error,
        started=datetime.fromtimestamp(started, UTC),
        ended=datetime.fromtimestamp(ended, UTC) if ended else None,
    )


def _start_time(process: psutil.Process) -> float:
    """Return a process's start in seconds since boot, which setting the clock does not change."""
    return process.create_time() - psutil.boot_time()
