"""The table of jobs: each run of a long action, however it was started."""

import json
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

import psutil
from filelock import FileLock, Timeout

from pagesieve.plugin.errors import NotFound
from pagesieve.plugin.messages import Message
from pagesieve.store.database import Database, Unwritable
from pagesieve.store.progress import Progress

KEPT = 500
"""How many of the latest jobs of each action are kept. An older one stays as long as it runs."""
LONGEST_KEPT_DAYS = 90
"""For so long, each day's longest job of an action stays too, such as the nightly crawl."""
DIED = Message(
    "The job's process ended unexpectedly. What it had finished is kept. Start it again."
)
State = Literal["running", "done", "failed", "cancelled"]
Origin = Literal["web", "terminal", "script", "python"]
"""What has started a job. A "script" is a command without a terminal, as from a timer."""

_DAY = 86_400
_MAX_SQLITE_INTEGER = (1 << 63) - 1
_NO_LIMIT = -1
_COLUMNS = (
    "id, action, arguments, user, origin, then_page, process, state, stopping, error,"
    " started, ended, step, done, total, subject"
)
# The first of these arguments that a job has says what it works on.
_TARGET_ARGUMENTS = (
    "urls",
    "seeds",
    "files",
    "source",
    "folder",
    "name",
    "model",
    "target",
    "topic",
    "set",
)


@dataclass(frozen=True, slots=True)
class Job:
    """A call of the API function `action`."""

    id: int
    action: str
    arguments: dict[str, Any]
    user: str
    """The account on the web, or else the user of the system."""
    origin: Origin
    then: str
    """The web page that shows its result, if it has one of its own."""
    background: bool
    """Whether it has a process of its own. Any other job runs in that of its caller."""
    state: State
    stopping: bool
    """Whether it has been cancelled, and has not noticed yet."""
    progress: Progress
    error: str
    started: datetime
    ended: datetime | None

    @property
    def topic(self) -> str:
        """Its target, if that is a topic. People know it by its name."""
        if self.action not in ("merge_topics", "nest_topic", "review"):
            return ""
        return str(self.arguments.get("topic") or "")

    @property
    def is_dry_run(self) -> bool:
        return bool(self.arguments.get("dry_run"))

    @property
    def targets(self) -> list[str]:
        """What tells it from other jobs of its action, such as the sites of a crawl."""
        for name in _TARGET_ARGUMENTS:
            value = self.arguments.get(name)
            if value:
                values = value if isinstance(value, list) else [value]
                return [str(target) for target in values]
        return []


class Jobs:
    """The jobs of one index."""

    def __init__(self, database: Database, index: str) -> None:
        self._database = database
        self._index = index

    def add(
        self,
        action: str,
        arguments: dict[str, Any],
        *,
        user: str,
        origin: Origin,
        started: float,
        then: str = "",
    ) -> int:
        """Record a running job, forget the oldest ones, and return the new id.

        It counts as dead unless the same transaction calls `set_process` or `hold`.
        """
        rows = self._database.query(
            "INSERT INTO jobs (index_name, action, arguments, user, origin, then_page, started)"
            " VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
            self._index,
            action,
            json.dumps(arguments),
            user,
            origin,
            then,
            started,
        )
        self._forget_oldest(action)
        id: int = rows[0][0]
        return id

    @contextmanager
    def hold(self, id: int) -> Iterator[None]:
        """Show that the job is alive, by a lock that ends with this process.

        Unlike the number of a process, it means the same in every container.
        """
        try:
            with FileLock(self._lock_file(id)):
                yield
        finally:
            self._lock_file(id).unlink(missing_ok=True)

    def set_process(self, id: int, pid: int) -> None:
        """Record which process runs the job."""
        started = _start_time(psutil.Process(pid))
        sql = "UPDATE jobs SET process = ?, process_started = ? WHERE id = ?"
        self._database.execute(sql, pid, started, id)

    def process(self, id: int) -> psutil.Process | None:
        """Return the job's own process, or None if it has none any more, or never had one."""
        sql = "SELECT process, process_started FROM jobs WHERE id = ? AND process != 0"
        for pid, started in self._database.query(sql, id):
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                is_same = abs(_start_time(process) - started) < 1  # Or its number is reused.
                if is_same and process.status() != psutil.STATUS_ZOMBIE:
                    return process
        return None

    def report(self, id: int, progress: Progress) -> None:
        """Record how far the job has come."""
        self._database.execute(
            "UPDATE jobs SET step = ?, done = ?, total = ?, subject = ? WHERE id = ?",
            progress.step,
            progress.done,
            progress.total,
            progress.subject,
            id,
        )

    def ask_to_stop(self, id: int) -> None:
        """Leave word for a running job that it is cancelled."""
        sql = "UPDATE jobs SET stopping = TRUE WHERE id = ? AND state = 'running'"
        self._database.execute(sql, id)

    def is_asked_to_stop(self, id: int) -> bool:
        return bool(self._database.query("SELECT 1 FROM jobs WHERE id = ? AND stopping", id))

    def end(
        self, id: int, state: State, failure: Message | None = None, result: bytes | None = None
    ) -> None:
        """Record how the job ended. If it has ended already, nothing changes."""
        self._database.execute(
            "UPDATE jobs SET state = ?, stopping = FALSE, error = ?, failure = ?, result = ?,"
            " ended = ? WHERE id = ? AND state = 'running'",
            state,
            str(failure) if failure else "",
            failure.to_json() if failure else None,
            result,
            time.time(),
            id,
        )

    def find(self, id: int) -> Job:
        """Return a job, or raise NotFound."""
        if 0 < id <= _MAX_SQLITE_INTEGER:
            jobs = self._select("id = ?", id)
            if jobs:
                return jobs[0]
        raise NotFound("There is no job {id}. Only the last {kept} are kept.", id=id, kept=KEPT)

    def latest(
        self, actions: Collection[str] | None = None, before: int = 0, limit: int | None = None
    ) -> list[Job]:
        """List the jobs of some actions or of all, newest first, and only below the id `before`."""
        condition = "id < ?"
        values: list[object] = [before or _MAX_SQLITE_INTEGER]
        if actions is not None:
            condition += " AND action IN (SELECT value FROM json_each(?))"
            values.append(json.dumps(list(actions)))
        return self._select(condition, *values, limit=limit)

    def running(self) -> list[Job]:
        """List the jobs that have not ended, newest first."""
        return self._select("state = 'running'")

    def last_of_each_action(self) -> list[Job]:
        """List each action's newest job that is done or has failed."""
        newest = (
            "SELECT max(id) FROM jobs WHERE index_name = ? AND state IN ('done', 'failed')"
            " GROUP BY action"
        )
        return self._select(f"id IN ({newest})", self._index)

    def actions(self) -> list[str]:
        """Name the actions that have jobs, in the order of the alphabet."""
        sql = "SELECT DISTINCT action FROM jobs WHERE index_name = ? ORDER BY action"
        return [action for (action,) in self._database.query(sql, self._index)]

    def result(self, id: int) -> bytes | None:
        """Return what the job's action returned, still encoded."""
        rows = self._database.query("SELECT result FROM jobs WHERE id = ?", id)
        result: bytes | None = rows[0][0]
        return result

    def failure(self, id: int) -> Message | None:
        """Return the message with which the job has failed. Old jobs have only its text."""
        rows = self._database.query("SELECT failure FROM jobs WHERE id = ?", id)
        stored = rows[0][0]
        return Message.from_json(stored) if stored else None

    def _select(self, condition: str, *values: object, limit: int | None = None) -> list[Job]:
        if not self._database.path.exists():  # Asking does not turn a folder into a workspace.
            return []

        with suppress(Unwritable, OSError):  # A read-only workspace shows them as they are.
            self._fail_dead_jobs()

        rows = self._database.query(
            f"SELECT {_COLUMNS} FROM jobs WHERE index_name = ? AND {condition}"
            " ORDER BY id DESC LIMIT ?",
            self._index,
            *values,
            _NO_LIMIT if limit is None else limit,
        )
        return [_job_of(row) for row in rows]

    def _fail_dead_jobs(self) -> None:
        """End the jobs whose process is gone. A killed one cannot say so itself."""
        for (id,) in self._database.query("SELECT id FROM jobs WHERE state = 'running'"):
            if not self.process(id) and not self._is_held(id):
                self.end(id, "failed", DIED)
                self._lock_file(id).unlink(missing_ok=True)

    def _is_held(self, id: int) -> bool:
        try:
            with FileLock(self._lock_file(id), timeout=0):
                return False
        except Timeout:
            return True

    def _lock_file(self, id: int) -> Path:
        return self._database.path.with_name(f"job-{id}.lock")

    def _forget_oldest(self, action: str) -> None:
        """Delete the jobs of an action that are neither among the latest nor a day's longest."""
        self._database.execute(
            """
            WITH ranked AS (
                SELECT id, started,
                    row_number() OVER (ORDER BY id DESC) AS by_age,
                    row_number() OVER (
                        PARTITION BY date(started, 'unixepoch') ORDER BY ended - started DESC
                    ) AS by_length
                FROM jobs WHERE index_name = ? AND action = ?
            )
            DELETE FROM jobs WHERE state != 'running' AND id IN (
                SELECT id FROM ranked WHERE by_age > ? AND (by_length > 1 OR started < ?)
            )
            """,
            self._index,
            action,
            KEPT,
            time.time() - LONGEST_KEPT_DAYS * _DAY,
        )


def _job_of(values: tuple[Any, ...]) -> Job:
    """Build a job from a row of _COLUMNS."""
    row = dict(zip(_COLUMNS.split(", "), values, strict=True))
    return Job(
        id=row["id"],
        action=row["action"],
        arguments=json.loads(row["arguments"]),
        user=row["user"],
        origin=row["origin"],
        then=row["then_page"].replace("{job}", str(row["id"])),
        background=bool(row["process"]),
        state=row["state"],
        stopping=bool(row["stopping"]),
        progress=Progress(row["step"], row["done"], row["total"], row["subject"]),
        error=row["error"],
        started=datetime.fromtimestamp(row["started"], UTC),
        ended=datetime.fromtimestamp(row["ended"], UTC) if row["ended"] else None,
    )


def _start_time(process: psutil.Process) -> float:
    """Return a process's start in seconds since boot, which setting the clock does not change."""
    return process.create_time() - psutil.boot_time()
