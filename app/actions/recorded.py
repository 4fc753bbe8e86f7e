"""Puts each call of a long action into the list of jobs."""

import getpass
import inspect
import math
import os
import time
from collections.abc import Callable, Collection, Mapping
from functools import partial, wraps
from itertools import islice
from typing import Any, ParamSpec, TypeVar

from pagesieve.app.actions.job_origin import current_origin
from pagesieve.app.actions.job_run import JobRun, is_in_job, storable
from pagesieve.store.jobs import Jobs
from pagesieve.store.solr.credentials import split_credentials
from pagesieve.store.workspace import Workspace

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")

# These arguments name a server, perhaps without a scheme or with any character in its password.
_SERVER_ARGUMENTS = ("source", "cluster")
# Of a longer list, a row has only the first items.
_LONGEST_LIST = 1000


def recorded(action: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    """Make a job of each call of an action, unless it is part of a job already.

    The action is a function of the Python API, with the parameter `workspace`. Its result may
    have a `failure`: a Message that makes the job a failed one.
    """
    signature = inspect.signature(action)

    @wraps(action)
    def run_as_job(*args: _Parameters.args, **kwargs: _Parameters.kwargs) -> _Result:
        if is_in_job():
            return action(*args, **kwargs)

        call = signature.bind(*args, **kwargs)
        workspace = call.arguments["workspace"]

        def call_with(reporting: Workspace) -> _Result:
            call.arguments["workspace"] = reporting
            return action(*call.args, **call.kwargs)

        make_row = partial(
            Jobs(workspace.database, workspace.index_name).add,
            action.__name__,
            _stored_arguments(call),
            user=_system_user(),
            origin=current_origin(),
            started=time.time(),
        )
        return JobRun(workspace, make_row).run(call_with)

    return run_as_job


def _stored_arguments(call: inspect.BoundArguments) -> dict[str, Any]:
    """Describe the arguments that differ from their defaults, as JSON and without passwords."""
    stored = {}
    for name, value in call.arguments.items():
        if name in _SERVER_ARGUMENTS and isinstance(value, str):
            value, _credentials = split_credentials(value)

        described = _described(value)
        default = call.signature.parameters[name].default
        if name != "workspace" and described != _described(default):
            stored[name] = described
    return stored


def _described(value: object) -> object:
    """Turn a value into JSON. An iterator is only named, since reading would use it up."""
    if isinstance(value, os.PathLike):
        value = os.fsdecode(value)

    if isinstance(value, str):
        return storable(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, Collection) and not isinstance(value, Mapping | bytes):
        return [_described(item) for item in islice(value, _LONGEST_LIST)]
    return f"<{type(value).__name__}>"


def _system_user() -> str:
    try:
        return storable(getpass.getuser())
    except (KeyError, OSError):  # In a container, a user may have no name.
        return ""
