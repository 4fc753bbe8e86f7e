"""Runs an action as a job: writes its progress and its end into the job's row."""

import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from contextvars import ContextVar
from copy import copy
from dataclasses import replace
from typing import TypeVar

import msgspec

from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.messages import Message
from pagesieve.store.jobs import Jobs, State
from pagesieve.store.progress import Progress
from pagesieve.store.solr.credentials import without_passwords
from pagesieve.store.workspace import Workspace

_Result = TypeVar("_Result")

EXPECTED_ERRORS = (PagesieveError, OSError, sqlite3.DatabaseError)
"""What an action raises without a bug, and what keeping a row may raise."""
_REPORT_SECONDS = 0.3

_CURRENT: ContextVar["JobRun | None"] = ContextVar("job", default=None)


def is_in_job() -> bool:
    """Tell whether this thread is running a job."""
    return _CURRENT.get() is not None


def current_job_id() -> int:
    """Return the id of this thread's job, or 0 if it has no row."""
    run = _CURRENT.get()
    return run.id if run else 0


def stop_if_cancelled() -> None:
    """Raise KeyboardInterrupt, as Ctrl-C would, if this thread's job has been cancelled.

    Every report of progress does so. Only an action that waits in silence has to call this.
    """
    if run := _CURRENT.get():
        run.stop_if_cancelled()


def storable(text: str) -> str:
    """Take passwords out of a text, and replace what is not Unicode, as in some file names."""
    return without_passwords(text).encode(errors="replace").decode()


class JobRun:
    """One run of an action. If its row cannot be written, the action goes on without.

    `make_row` gives the row's id. It is called only once the workspace has a database, so that an
    action which creates nothing does not turn a folder into a workspace.
    """

    def __init__(self, workspace: Workspace, make_row: Callable[[], int]) -> None:
        self._workspace = workspace
        self._jobs = Jobs(workspace.database, workspace.index_name)
        self._make_row = make_row
        self.id = 0
        self._holding = ExitStack()
        self._progress = Progress("")
        self._written_at = 0.0
        self._is_cancelled = False
        self._thread = threading.current_thread()

    def run(self, action: Callable[[Workspace], _Result]) -> _Result:
        """Call the action, and record how it ends. A result with a `failure` fails the job."""
        reporting = copy(self._workspace)  # Other threads may be using the caller's.
        reporting.progress = self._report

        before = _CURRENT.set(self)
        try:
            self._write_progress()
            result = action(reporting)
        except (KeyboardInterrupt, SystemExit):
            self._end("cancelled")
            if self._is_cancelled:  # Only the job is to stop, and not the program that called it.
                raise PagesieveError(
                    "The job {id} was cancelled. What it had finished is kept.", id=self.id
                ) from None
            raise
        except Exception as error:
            self._end("failed", _message_of(error))
            raise
        else:
            self._end_with(result)
            return result
        finally:
            _CURRENT.reset(before)
            self._holding.close()

    def stop_if_cancelled(self) -> None:
        """Interrupt the action if it has been cancelled, but only once, so that it can tidy up."""
        if self.id and not self._is_cancelled and self._jobs.is_asked_to_stop(self.id):
            self._is_cancelled = True
            raise KeyboardInterrupt

    def _report(self, progress: Progress) -> None:
        """Pass progress on to the caller. Write each new step, and otherwise only now and then."""
        self._workspace.progress(progress)

        is_new_step = progress.step != self._progress.step
        self._progress = progress
        if is_new_step or time.monotonic() - self._written_at > _REPORT_SECONDS:
            self._write_progress()
            stop_if_cancelled()

    def _write_progress(self) -> None:
        self._written_at = time.monotonic()
        progress = replace(
            self._progress,
            step=storable(self._progress.step),
            subject=storable(self._progress.subject),
        )
        with suppress(*EXPECTED_ERRORS):
            if not self.id:
                self._begin()
            if self.id:
                self._jobs.report(self.id, progress)

    def _begin(self) -> None:
        """Get a row, if the workspace has a database by now."""
        database = self._workspace.database
        # The lock belongs to the thread that takes it.
        if threading.current_thread() is not self._thread or not database.path.exists():
            return

        with ExitStack() as holding:
            with database.transaction():
                job_id = self._make_row()
                holding.enter_context(self._jobs.hold(job_id))
            self.id = job_id
            self._holding = holding.pop_all()

    def _end_with(self, result: object) -> None:
        failure: Message | None = getattr(result, "failure", None)
        state: State = "failed" if failure else "done"
        if self._is_cancelled:
            state = "cancelled"

        encoded = None
        with suppress(TypeError, ValueError):  # Such as a file name that is not Unicode.
            encoded = msgspec.json.encode(result, enc_hook=dict)
        self._end(state, failure, encoded)

    def _end(
        self, state: State, failure: Message | None = None, result: bytes | None = None
    ) -> None:
        self._write_progress()
        if self.id:
            stored_failure = _storable_message(failure) if failure else None
            with suppress(*EXPECTED_ERRORS):
                self._jobs.end(self.id, state, stored_failure, result)


def _message_of(error: Exception) -> Message:
    if isinstance(error, PagesieveError):
        return error.message
    return Message("The job has failed: {cause}", cause=f"{type(error).__name__}: {error}")


def _storable_message(message: Message) -> Message:
    arguments = dict(message.arguments)
    for name, value in arguments.items():
        if isinstance(value, Message):
            arguments[name] = _storable_message(value)
        elif isinstance(value, str):
            arguments[name] = storable(value)
    return Message(storable(message.id), **arguments)
