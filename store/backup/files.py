"""Which of a workspace's files go into a backup, besides its database."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pagesieve.store.settings import FILE_NAME, Settings
from pagesieve.store.workspace import Workspace


def named_paths(settings: Settings) -> list[str]:
    """List the files and folders that the settings name."""
    paths = [settings.solr_ca, settings.web.logo, settings.web.theme]
    return [path for path in paths if path]


def settings_files(workspace: Workspace) -> tuple[list[Path], list[str]]:
    """List the settings and the files that they name, and apart what is not in the workspace."""
    inside = [workspace.folder / FILE_NAME]
    outside = []
    for name in named_paths(workspace.settings):
        relative = Path(os.path.relpath(workspace.folder / name, workspace.folder))
        path = workspace.folder / relative
        if ".." in relative.parts or not path.exists():
            outside.append(name)
        elif path.is_dir():
            inside += [found for found in path.rglob("*") if found.is_file()]
        else:
            inside.append(path)
    return inside, outside


def model_files(workspace: Workspace) -> list[Path]:
    """List the files of the models, and of the retired ones."""
    return sorted((workspace.home / "models").rglob("*.model"))


def copy_files(workspace: Workspace, files: Iterable[Path], target: Path) -> None:
    """Copy files of the workspace to the same paths in another folder, unless they have gone."""
    for file in files:
        copy = target / file.relative_to(workspace.folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):
            modified = file.stat().st_mtime
            shutil.copyfile(file, copy)
            os.utime(copy, (modified, modified))
