"""A job's process: runs the call in its row, and writes progress and the result back."""

import gc
import signal
import sqlite3
import sys
import time

import msgspec

import pagesieve
from pagesieve.app.actions.jobs import typed_arguments
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.jobs import Jobs
from pagesieve.store.progress import Progress
from pagesieve.store.workspace import Workspace

_REPORT_SECONDS = 0.3
# A job makes many objects and few cycles, so it looks for those far less often than Python would.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


class ProgressWriter:
    """Writes a job's progress into its row: each new step, and otherwise only now and then."""

    def __init__(self, jobs: Jobs, job_id: int) -> None:
        self._jobs = jobs
        self._job_id = job_id
        self._step = ""
        self._written = 0.0

    def __call__(self, progress: Progress) -> None:
        now = time.monotonic()
        if progress.step != self._step or now - self._written > _REPORT_SECONDS:
            self._step = progress.step
            self._written = now
            self._jobs.report(self._job_id, progress)


def run_job(folder: str, index: str, job_id: int) -> None:
    # A server that runs in the background ignores Ctrl-C, and passes that on to its children.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)

    workspace = Workspace(folder, index=index)
    jobs = Jobs(workspace.database, index)
    workspace.progress = ProgressWriter(jobs, job_id)
    try:
        with workspace.database.transaction():  # It waits until the row is committed.
            job = jobs.find(job_id)
        action = getattr(pagesieve, job.action)
        result = action(workspace, **typed_arguments(job.action, job.arguments))
        jobs.end(job_id, "done", result=msgspec.json.encode(result, enc_hook=dict))
    except KeyboardInterrupt:
        jobs.end(job_id, "cancelled")
    except PagesieveError as error:
        # The message's id and arguments go where the result would, for the web to translate.
        jobs.end(job_id, "failed", str(error), result=error.message.to_json())
    except (OSError, sqlite3.DatabaseError) as error:
        jobs.end(job_id, "failed", str(error))


if __name__ == "__main__":
    run_job(folder=sys.argv[1], index=sys.argv[2], job_id=int(sys.argv[3]))
