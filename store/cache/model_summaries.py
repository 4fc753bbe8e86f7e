"""What is known about a model without loading it.

Only a cache: stale, damaged or deleted, it changes no result.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from pagesieve.plugin.atomic_file import atomic_file
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.model_records import record_of
from pagesieve.store.workspace import Workspace

FORMAT = 3


class ModelSummary(msgspec.Struct, frozen=True):
    """What the list of models shows about one."""

    file: tuple[int, int]
    """The time and size of the model's file, which tell whether the summary is current."""
    id: int
    threshold: float | None
    """None for a model that does not judge relevance."""
    topics: tuple[str, ...]
    languages: tuple[str, ...]
    made: dict[str, Any]
    """The model's record, in the form that users see."""


def model_summary(workspace: Workspace, name: str) -> ModelSummary:
    """Summarise a model. It is loaded only if the cache has no current summary."""
    stat = workspace.models.path(name).stat()
    time_and_size = (stat.st_mtime_ns, stat.st_size)
    path = workspace.home / "cache" / f"{name}.model-{FORMAT}.json"
    cached = _read_summary(path)
    if cached is not None and cached.file == time_and_size:
        return cached

    model = workspace.models.load(name)
    knows_relevance = model.outputs != model.topics
    summary = ModelSummary(
        file=time_and_size,
        id=model.id,
        threshold=float(model.thresholds[0]) if knows_relevance else None,
        topics=model.topics,
        languages=model.languages,
        made=record_of(model).as_dict(),
    )
    _write_summary(path, summary)
    return summary


def model_with_id(workspace: Workspace, id: int | None) -> str | None:
    """Name the model that Solr's `model` field refers to, if the workspace has it."""
    # Several names may share an id, and then the one in use is meant.
    names = dict.fromkeys([workspace.models.in_use(), *workspace.models.names()])
    for name in names:
        if model_summary(workspace, name).id == id:
            return name
    return None


def _read_summary(path: Path) -> ModelSummary | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=ModelSummary)
    except (OSError, ValueError, msgspec.MsgspecError):
        return None


def _write_summary(path: Path, summary: ModelSummary) -> None:
    # A workspace that is read-only, or not there yet, goes without.
    with suppress(OSError, PagesieveError):
        path.parent.mkdir(exist_ok=True)
        with atomic_file(path) as file:
            file.write(msgspec.json.encode(summary))
