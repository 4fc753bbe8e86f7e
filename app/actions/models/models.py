"""Actions on the workspace's models."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pagesieve.plugin.atomic_file import atomic_file
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.cache.model_summaries import model_summary
from pagesieve.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class ModelInfo:
    """What is known about a model."""

    name: str
    id: int
    """What the Solr field `model` holds for the pages that it judged."""
    in_use: bool
    relevance: bool
    """Whether it judges relevance. If not, it has no `threshold`."""
    threshold: float | None
    topics: tuple[str, ...]
    languages: tuple[str, ...]
    made: dict[str, Any]


def get_model(workspace: Workspace, name: str | None = None) -> ModelInfo:
    """Describe a model, by default the one in use."""
    in_use = workspace.models.in_use()
    name = name or in_use
    summary = model_summary(workspace, name)

    made = dict(summary.made)
    if made.get("sets"):
        made["sets"] = workspace.sets.present_names(made.get("index", ""), made["sets"])

    return ModelInfo(
        name=name,
        id=summary.id,
        in_use=name == in_use,
        relevance=summary.threshold is not None,
        threshold=summary.threshold,
        topics=summary.topics,
        languages=summary.languages,
        made=made,
    )


def list_models(workspace: Workspace) -> list[ModelInfo]:
    """Describe all models, by name."""
    return [get_model(workspace, name) for name in workspace.models.names()]


def use_model(workspace: Workspace, name: str) -> ModelInfo:
    """Judge the index with this model from now on. Pages keep their verdicts until a re-score."""
    add_topics_of(workspace, name)
    workspace.models.use(name)
    return get_model(workspace, name)


def add_topics_of(workspace: Workspace, model: str) -> None:
    """Put the topics that a model gives on the list."""
    topics = workspace.topics()
    for topic in workspace.models.load(model).topics:
        topics.find_or_add(topic)


def export_model(
    workspace: Workspace, name: str, file: str | os.PathLike[str] | None = None
) -> Path:
    """Copy a model to a file, by default NAME.model, for another workspace or a Scrapy project."""
    content = workspace.models.path(name).read_bytes()
    path = Path(file or f"{name}.model")
    if path.is_dir():
        path /= f"{name}.model"
    if path.is_file() and path.suffix != ".model":
        raise PagesieveError("{path} exists and is no model. Choose another file name.", path=path)
    with atomic_file(path) as copy:
        copy.write(content)
    return path


def import_model(
    workspace: Workspace, file: str | os.PathLike[str], name: str | None = None
) -> ModelInfo:
    """Add a model file to the workspace, by default under the file's name."""
    # Slow to import, and the other actions can do without.
    from pagesieve.plugin.model import Model

    name = name or Path(file).stem
    workspace.models.save(name, Model.load(file))
    return get_model(workspace, name)


def remove_model(workspace: Workspace, name: str) -> None:
    """Remove a model that no index has in use."""
    workspace.models.remove(name)
