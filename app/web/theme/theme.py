"""Reads the theme's folder, and finds a static file there or among ours."""

import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.workspace import Workspace

_BUNDLED_FILES = {path.name: path for path in (Path(__file__).parents[1] / "static").iterdir()}
_SUBFOLDERS = {".html": "templates", ".css": "static"}
"""Where a file belongs, by its ending."""


@dataclass(frozen=True, slots=True)
class Theme:
    """The templates as they were at the start, and the static files as they are now."""

    folder: Path | None = None
    templates: tuple[tuple[str, str], ...] = ()
    """The name and the source of each."""

    def static_file(self, name: str) -> Path | None:
        """Find the theme's file of this name, or else ours."""
        return self._own_static_file(name) or _BUNDLED_FILES.get(name)

    def version(self, name: str) -> str:
        """Return a checksum of a static file, or "" if there is no such file."""
        path = self.static_file(name)
        if not path:
            return ""
        status = path.stat()
        return _checksum(path, status.st_ctime_ns, status.st_size)

    def asset(self, name: str) -> str:
        """Return a static file's path. It changes with the content, so browsers may keep it."""
        return f"/static/{name}?v={self.version(name)}"

    def _own_static_file(self, name: str) -> Path | None:
        """Find a file that is not hidden, and really lies in static/, wherever links may lead."""
        if not self.folder or any(part.startswith(".") for part in name.split("/")):
            return None

        # The name may be too long or hold a null, and links may form a loop.
        with suppress(OSError, ValueError, RuntimeError):
            static = (self.folder / "static").resolve()
            path = (static / name).resolve()
            if path.is_relative_to(static) and path.is_file():
                return path
        return None


def read_theme(workspace: Workspace) -> Theme:
    """Read the theme that the settings name. Without one, it is empty."""
    if not workspace.settings.web.theme:
        return Theme()

    folder = workspace.folder / workspace.settings.web.theme
    if not folder.is_dir():
        raise PagesieveError(
            "The theme {path} is no folder. Correct it under [web] in the settings.",
            path=folder,
        )
    for path in sorted(folder.iterdir()):
        if path.suffix in _SUBFOLDERS:
            raise PagesieveError(
                "{path} would have no effect there. Move it into {folder}.",
                path=path,
                folder=folder / _SUBFOLDERS[path.suffix],
            )

    templates = []
    for path in sorted(folder.glob("templates/**/[!.]*.html")):
        name = path.relative_to(folder / "templates").as_posix()
        templates.append((name, _read_template(path)))
    return Theme(folder, tuple(templates))


def _read_template(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise PagesieveError(
            "The template {path} is not UTF-8 text. Save it as UTF-8.", path=path
        ) from None
    except OSError as error:
        raise PagesieveError(
            "The template {path} cannot be read: {cause}.", path=path, cause=error.strerror
        ) from None


@lru_cache(maxsize=256)
def _checksum(path: Path, changed: int, size: int) -> str:
    """Read a file once for each time of change and size."""
    return f"{zlib.crc32(path.read_bytes()):x}"
