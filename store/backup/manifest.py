"""The layout of a backup, and its manifest: what it holds, with a checksum for every file."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePosixPath, PureWindowsPath

import msgspec

from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.database import DATABASE_FILE, DATABASE_FORMAT
from pagesieve.store.folders import HOME
from pagesieve.store.names import checked_name
from pagesieve.store.settings import FILE_NAME
from pagesieve.store.solr.fields import SCHEMA_VERSION
from pagesieve.store.solr.owner_record import Owner

FORMAT = 1
MANIFEST = "manifest.json"
MANIFEST_CHECKSUM = "manifest.sha256"
WORKSPACE = "workspace"
"""The folder with the workspace's files, each at the path that it has there."""
SETTINGS = f"{WORKSPACE}/{FILE_NAME}"
DATABASE = f"{WORKSPACE}/{HOME}/{DATABASE_FILE}"


@dataclass(frozen=True, slots=True)
class SavedFile:
    """One file of a backup."""

    sha256: str
    modified: float
    """When it was last written. Models are listed by their age."""


@dataclass(frozen=True, slots=True)
class SavedIndex:
    """One index of a backup."""

    schema: int
    """The number of its schema when the backup began."""
    pages: int
    owners: list[Owner]


@dataclass(frozen=True, slots=True)
class Manifest:
    """What a backup holds."""

    format: int
    database_format: int
    created: datetime
    workspace_id: str
    indexes: dict[str, SavedIndex]
    foreign_indexes: list[str]
    """The indexes that another tool built, whose pages it does not hold."""
    outside_files: list[str]
    """What the backup lacks: files outside the workspace, and some links in the theme."""
    files: dict[str, SavedFile]
    """By their paths in the backup."""


@dataclass(frozen=True, slots=True)
class _AnyManifest:
    """The part of a manifest that every format has."""

    format: int


def pages_path(index: str) -> str:
    """Name the file with the pages of an index."""
    return f"indexes/{index}.db"


def checksum(path: Path) -> str:
    """Compute a file's SHA-256."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def describe_files(folder: Path) -> dict[str, SavedFile]:
    """List all files below a folder, as the manifest does."""
    files = {}
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            name = path.relative_to(folder).as_posix()
            files[name] = SavedFile(checksum(path), path.stat().st_mtime)
    return files


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Write the manifest, and its own checksum as `sha256sum` would."""
    text = msgspec.json.format(msgspec.json.encode(manifest))
    (folder / MANIFEST).write_bytes(text)
    (folder / MANIFEST_CHECKSUM).write_bytes(_checksum_line(folder))


def read_checked(folder: Path) -> Manifest:
    """Read a backup's manifest, and raise unless the backup is whole and of a known format."""
    if not (folder / MANIFEST).is_file():
        raise PagesieveError(
            "{folder} is no backup, as it has no {manifest}. Name the folder of a whole backup.",
            folder=folder,
            manifest=MANIFEST,
        )

    manifest = _read_manifest(folder)
    has_newer_schema = any(index.schema > SCHEMA_VERSION for index in manifest.indexes.values())
    if has_newer_schema or manifest.database_format > DATABASE_FORMAT:
        raise _too_new(folder)

    needed = [SETTINGS, DATABASE]
    needed += [pages_path(checked_name("index", name)) for name in manifest.indexes]
    if not set(needed) <= manifest.files.keys() or not all(map(_stays_inside, manifest.files)):
        raise _damaged(folder, MANIFEST)

    for name, saved in manifest.files.items():
        if not _is_plain_file(folder, name) or checksum(folder / name) != saved.sha256:
            raise _damaged(folder, name)
    return manifest


def _read_manifest(folder: Path) -> Manifest:
    """Decode the manifest. Its format is looked at first, as a newer one may differ in all else."""
    text = (folder / MANIFEST).read_bytes()
    try:
        if msgspec.json.decode(text, type=_AnyManifest).format > FORMAT:
            raise _too_new(folder)
        manifest = msgspec.json.decode(text, type=Manifest)
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise _damaged(folder, MANIFEST) from None

    if not _is_plain_file(folder, MANIFEST_CHECKSUM):
        raise _damaged(folder, MANIFEST_CHECKSUM)
    if (folder / MANIFEST_CHECKSUM).read_bytes() != _checksum_line(folder):
        raise _damaged(folder, MANIFEST)
    return manifest


def _checksum_line(folder: Path) -> bytes:
    return f"{checksum(folder / MANIFEST)}  {MANIFEST}\n".encode()


def _stays_inside(name: str) -> bool:
    """Tell whether a path is plainly spelt, and leads only downwards on every system."""
    if name != PurePosixPath(name).as_posix() or "\0" in name:
        return False
    on_windows = PureWindowsPath(name)  # It parts at either kind of slash.
    return not any(part == ".." or PureWindowsPath(part).anchor for part in on_windows.parts)


def _is_plain_file(folder: Path, name: str) -> bool:
    """Tell whether the backup itself has a file, and no link leads elsewhere for it."""
    path = folder.resolve() / name
    return path.is_file() and path.resolve() == path


def _damaged(folder: Path, name: str) -> PagesieveError:
    return PagesieveError(
        "The backup {folder} is damaged: {name} is missing or has changed. Use another backup.",
        folder=folder,
        name=name,
    )


def _too_new(folder: Path) -> PagesieveError:
    return PagesieveError(
        "A newer pagesieve made the backup {folder}. Upgrade pagesieve.", folder=folder
    )
