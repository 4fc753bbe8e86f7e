"""A job's process: runs the call in its row, and writes progress and the result back."""

import gc
import signal
import sys
from contextlib import suppress

import pagesieve
from pagesieve.app.actions.job_run import EXPECTED_ERRORS, JobRun
from pagesieve.app.actions.jobs import typed_arguments
from pagesieve.store.jobs import Jobs
from pagesieve.store.workspace import Workspace

# A job makes many objects and few cycles, so it looks for those far less often than Python would.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def run_job(folder: str, index: str, job_id: int) -> None:
    # A server that runs in the background ignores Ctrl-C, and passes that on to its children.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)

    workspace = Workspace(folder, index=index)
    jobs = Jobs(workspace.database, index)
    with workspace.database.transaction():  # It waits until the row is committed.
        job = jobs.find(job_id)

    def call(reporting: Workspace) -> object:
        action = getattr(pagesieve, job.action)
        return action(reporting, **typed_arguments(job.action, job.arguments))

    # The row says how it has ended. Only a bug goes on into the log.
    with suppress(KeyboardInterrupt, *EXPECTED_ERRORS):
        JobRun(workspace, make_row=lambda: job_id).run(call)


if __name__ == "__main__":
    run_job(folder=sys.argv[1], index=sys.argv[2], job_id=int(sys.argv[3]))
