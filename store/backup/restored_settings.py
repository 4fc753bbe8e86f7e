"""The settings of a restored workspace: the backup's, with the Solr and the index that it gets."""

import re
import tomllib
from pathlib import Path

import msgspec

from pagesieve.store.backup.files import named_paths
from pagesieve.store.backup.manifest import SETTINGS, WORKSPACE
from pagesieve.store.settings import FILE_NAME, read_settings

# No section has a setting of these names. Only a text in triple quotes goes on over several lines.
_SETTING = r"""(?m)^[ \t]*["']?%s["']?[ \t]*=[ \t]*(("{3}|'{3})[\s\S]*?\2)?.*\n?"""


def restored_settings(backup: Path, solr: str, index: str) -> bytes:
    """Return the backup's settings with this Solr and index, and with paths that still hold."""
    saved = read_settings(backup / WORKSPACE)
    content = (backup / SETTINGS).read_bytes()
    for name in named_paths(saved):
        content = content.replace(name.encode(), _path_after_restore(backup, name).encode())

    if index != saved.index:
        content = _with_setting(content, "index", index)
    if solr != saved.solr:
        content = _with_setting(content, "solr", solr)
    return content


def _path_after_restore(backup: Path, name: str) -> str:
    """Make an absolute path relative if the backup has the file, as it moves with the workspace."""
    path = Path(name)
    if path.is_absolute():
        for old_workspace in reversed(path.parents):
            relative = path.relative_to(old_workspace)
            if (backup / WORKSPACE / relative).is_file():
                return str(relative)
    return name


def names_only_the_target(folder: Path) -> bool:
    """Tell whether a folder's settings say where a restore is to go, and nothing else."""
    return _written_in(folder) in ({"solr"}, {"index"}, {"solr", "index"})


def names_an_index(folder: Path) -> bool:
    """Tell whether a folder's settings name an index."""
    return "index" in _written_in(folder)


def _written_in(folder: Path) -> set[str]:
    """List the settings and sections that a folder's file spells out."""
    path = folder / FILE_NAME
    if not path.exists():
        return set()
    return set(tomllib.loads(path.read_text(encoding="utf-8-sig")))


def _with_setting(content: bytes, name: str, value: str) -> bytes:
    other_lines = re.sub(_SETTING % name, "", content.decode("utf-8-sig"))
    quoted = msgspec.json.encode(value).decode()
    return f"{name} = {quoted}\n{other_lines}".encode()
