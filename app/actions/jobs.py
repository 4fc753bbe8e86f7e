"""Actions on jobs: starting one in the background, and following or cancelling any."""

import inspect
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, get_type_hints

import msgspec
import psutil

import pagesieve
from pagesieve.app.actions.arguments import listed
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.messages import Message
from pagesieve.store.jobs import Job, Jobs
from pagesieve.store.names import unknown
from pagesieve.store.workspace import Workspace

ACTIONS = {
    "build_dictionary": "trainer",
    "compare": "trainer",
    "draw_sample": "trainer",
    "evaluate": "trainer",
    "label": "trainer",
    "review": "trainer",
    "train": "trainer",
    "clear_label": "trainer",
    "remove_set": "trainer",
    "rescore": "trainer",
    "split_set": "trainer",
    "crawl": "operator",
    "encode": "operator",
    "remove": "operator",
    "upgrade_index": "operator",
    "merge_topics": "admin",
    "nest_topic": "admin",
}
"""What may run in the background, each with the role that it takes on the web."""
MAX_RUNNING = 4
"""How many jobs may run in the background. Those of commands and Python calls do not count."""
# Jobs come from the web. So they name no file and no scheduler, and crawl no faster than the
# settings say.
_FORBIDDEN_ARGUMENTS = {"workspace", "seeds", "cluster", "delay"}
# How long a cancelled job has to end by itself, before it is killed.
_GRACE_SECONDS = 3
_POLL_SECONDS = 0.1


def start_job(
    workspace: Workspace,
    action: str,
    arguments: Mapping[str, Any] | None = None,
    *,
    user: str = "",
    then: str = "",
) -> Job:
    """Run an API function in the background. If the user's same call runs, that is the job."""
    # The arguments as they will be read back from the job's row.
    stored_arguments = msgspec.json.decode(msgspec.json.encode(dict(arguments or {})))
    typed_arguments(action, stored_arguments)  # It raises for wrong ones.

    jobs = _jobs(workspace)
    with workspace.database.transaction():
        running = [job for job in jobs.running() if job.background]
        for job in running:
            if job.action == action and job.arguments == stored_arguments and job.user == user:
                return job
        if len(running) >= MAX_RUNNING:
            raise PagesieveError(
                "{limit} jobs are running, which is the limit. Wait for one, or cancel it.",
                limit=MAX_RUNNING,
            )
        job_id = jobs.add(
            action,
            stored_arguments,
            user=user,
            origin="web" if user else "python",
            started=time.time(),
            then=then,
        )
        process = _start_process(workspace, job_id)
        jobs.set_process(job_id, process.pid)

    threading.Thread(target=process.wait, daemon=True).start()  # Or it would stay as a zombie.
    return jobs.find(job_id)


def get_job(workspace: Workspace, id: int) -> Job:
    """Return a job. One whose process has died is marked as failed."""
    return _jobs(workspace).find(id)


def list_jobs(
    workspace: Workspace, *, actions: Iterable[str] | None = None, limit: int | None = None
) -> list[Job]:
    """List the index's jobs, newest first: up to `limit`, and only those of these `actions`."""
    return _jobs(workspace).latest(None if actions is None else listed(actions), limit=limit)


def job_result(workspace: Workspace, id: int) -> Any:
    """Return what the job's function returned, or None. A job that has failed may have a result."""
    job = get_job(workspace, id)
    result = _jobs(workspace).result(id)
    if not result:
        return None
    return msgspec.json.decode(
        result,
        type=_type_hints(job.action)["return"],
        dec_hook=lambda kind, value: kind(value),  # Such as a Counter from a dict.
    )


def job_error(workspace: Workspace, id: int) -> Message | None:
    """Return the message with which a job has failed."""
    job = get_job(workspace, id)
    return _jobs(workspace).failure(job.id)


def cancel_job(workspace: Workspace, id: int) -> Job:
    """Stop a job. What it has finished is kept.

    One that runs in a command or a Python program gets no signal, as the process is not its own.
    It stops when it next reports progress, and is `stopping` until then.
    """
    jobs = _jobs(workspace)
    job = jobs.find(id)
    if job.state != "running":
        return job

    process = jobs.process(id)
    if process:
        jobs.end(id, "cancelled")
        _end_process(process)
    else:
        jobs.ask_to_stop(id)
        _wait_for_end(jobs, id)
    return jobs.find(id)


def role_for(action: str) -> str:
    """Name the role that may see and cancel the jobs of an action."""
    return ACTIONS.get(action, "operator")


def typed_arguments(action: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """Convert the JSON arguments of an action to the types that its function takes."""
    if action not in ACTIONS:
        raise unknown("action", action, ACTIONS)
    hints = _type_hints(action)
    allowed = hints.keys() - _FORBIDDEN_ARGUMENTS - {"return"}

    typed = {}
    for name, value in given.items():
        if name not in allowed:
            raise unknown("argument", name, [known for known in hints if known in allowed])
        try:
            typed[name] = msgspec.convert(value, hints[name])
        except msgspec.ValidationError as error:
            raise PagesieveError(
                "The argument {name!r} is wrong: {cause}.", name=name, cause=error
            ) from None

    signature = inspect.signature(getattr(pagesieve, action))
    try:
        signature.bind(None, **typed)
    except TypeError as error:  # It reads like "missing a required argument: 'name'".
        raise PagesieveError(
            "The action {action!r} is {cause}.", action=action, cause=error
        ) from None
    return typed


def _end_process(process: psutil.Process) -> None:
    """Interrupt a job's own process, which leads its group, and kill the group if that fails."""
    with suppress(psutil.NoSuchProcess, ProcessLookupError):
        process.send_signal(signal.SIGINT)
        _, still_alive = psutil.wait_procs([process], _GRACE_SECONDS)
        if still_alive:
            os.killpg(process.pid, signal.SIGKILL)


def _wait_for_end(jobs: Jobs, id: int) -> None:
    """Give a job a moment to end."""
    deadline = time.monotonic() + _GRACE_SECONDS
    while jobs.find(id).state == "running" and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)


def _start_process(workspace: Workspace, job_id: int) -> subprocess.Popen[bytes]:
    program = [sys.executable, "-P", "-m", "pagesieve.app.actions.job_process"]
    arguments = [str(workspace.folder), workspace.index_name, str(job_id)]
    # The URL may hold a password, which the list of processes must not show.
    environment = os.environ | {"PAGESIEVE_SOLR": workspace.named_solr}
    with (workspace.home / "jobs.log").open("ab") as log:
        return subprocess.Popen(
            [*program, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=environment,
            start_new_session=True,
        )


def _type_hints(action: str) -> dict[str, Any]:
    return get_type_hints(getattr(pagesieve, action))


def _jobs(workspace: Workspace) -> Jobs:
    return Jobs(workspace.database, workspace.index_name)
