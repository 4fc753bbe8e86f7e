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
    """List the settings and the files that they name, and apart what a backup cannot hold."""
    inside = [workspace.folder / FILE_NAME]
    outside = []
    for name in named_paths(workspace.settings):
        relative = Path(os.path.relpath(workspace.folder / name, workspace.folder))
        path = workspace.folder / relative
        if ".." in relative.parts or not path.exists():
            outside.append(name)
        elif path.is_dir():
            files, links = _theme_files(path)
            inside += files
            outside += [link.relative_to(workspace.folder).as_posix() for link in links]
        else:
            inside.append(path)
    return inside, outside


def _theme_files(theme: Path) -> tuple[list[Path], list[Path]]:
    """List a theme's files, and apart the links that are not followed.

    A link comes back as a file. The portal would then serve what it had refused as lying outside
    static/. So a link is followed only to a file within its own part of the theme.
    """
    files = []
    links = []
    for path in sorted(theme.rglob("*")):
        part = theme.resolve() / path.relative_to(theme).parts[0]
        if path.is_file() and path.resolve().is_relative_to(part):
            files.append(path)
        elif path.is_symlink():
            links.append(path)
    return files, links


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
